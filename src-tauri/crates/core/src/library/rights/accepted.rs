//! What the user has accepted of a skill's files: that it has scripts, and the lines that its review flags.

use super::Asked;
use crate::Result;
use crate::api::{Finding, unless_damaged};
use crate::library::{Library, rights};
use crate::storage::state::{Install, Mark, Placement, Record};
use crate::storage::write_lock::WriteLock;
use crate::storage::{contents, index};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Accepted {
    pub name: String,
    pub scripts: bool,
    /// By [`Finding::key`].
    pub findings: BTreeSet<String>,
}

crate::storage::state::records! {
    Accepted "accepted" |it| it.name.clone(), &it.name;
}

impl Accepted {
    pub fn covers(&self, asked: &Asked) -> bool {
        (self.scripts || asked.scripts.is_empty()) && asked.finding_keys.is_subset(&self.findings)
    }

    pub fn add(&mut self, asked: Asked) {
        self.scripts |= !asked.scripts.is_empty();
        self.findings.extend(asked.finding_keys);
    }
}

pub fn accepted(library: &Library, name: &str) -> Result<Accepted> {
    Ok(library.state.get(name)?.unwrap_or_else(|| Accepted { name: name.to_owned(), ..Accepted::default() }))
}

/// The findings of a version that are not among the `known` keys.
pub fn findings_beyond(
    library: &Library,
    name: &str,
    tree: &str,
    known: &BTreeSet<String>,
) -> Result<Vec<Finding>> {
    if rights::asked(library, name, tree)?.finding_keys.is_subset(known) {
        return Ok(Vec::new());
    }
    // A damaged version is given to no agent.
    let review =
        unless_damaged(library.repo.listing(tree).and_then(|files| index::review(&library.repo, &files)))?;
    let mut findings = review.map(|review| review.findings).unwrap_or_default();
    findings.retain(|finding| !known.contains(&contents::rights::finding_key(finding)));
    Ok(findings)
}

/// The first release held nothing back for scripts or findings, so what it installed counts as accepted.
pub fn accept_what_is_installed(library: &Library) -> Result<()> {
    let done = Mark { key: "accepted".to_owned(), value: String::new() };
    if library.state.get::<Mark>(&done.key)?.is_some() {
        return Ok(());
    }
    let _lock = WriteLock::take(&library.config)?;
    let transaction = library.state.begin()?;
    // Mending a damaged database drops marks, and must not let a version through that waits.
    if library.state.all::<Accepted>()?.is_empty() {
        for Install { name, .. } in library.state.all()? {
            accept_versions_in_use(library, &name)?;
        }
    }
    library.state.put_unlogged(&done)?;
    Ok(transaction.commit()?)
}

fn accept_versions_in_use(library: &Library, name: &str) -> Result<()> {
    let mut accepted = accepted(library, name)?;
    let placed = library.state.named::<Placement>(name)?.into_iter().map(|placement| placement.version);
    for version in placed.chain(library.latest(name)?) {
        // A version that cannot be read must not keep the Library from opening.
        if let Ok(asked) = rights::asked(library, name, &version.tree) {
            accepted.add(asked);
        }
    }
    if accepted.scripts || !accepted.findings.is_empty() {
        library.state.put_unlogged(&accepted)?;
    }
    Ok(())
}
