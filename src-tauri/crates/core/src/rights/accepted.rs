//! What the user has accepted of a skill's files: that it has scripts, and the lines that its review flags.

use super::Asked;
use crate::api::Finding;
use crate::index;
use crate::recovery::unless_damaged;
use crate::state::{Install, Mark, Placement, Record, records};
use crate::write::Lock;
use crate::{Result, Yard};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Accepted {
    pub name: String,
    pub scripts: bool,
    /// By [`Finding::key`].
    pub findings: BTreeSet<String>,
}

records! {
    Accepted "accepted" |it| it.name.clone(), &it.name;
}

impl Finding {
    /// The same in every version that has this text in this file, on whichever line.
    pub(crate) fn key(&self) -> String {
        let hash = Sha256::digest(format!("{}\n{}\n{}", self.rule, self.path, self.excerpt));
        format!("{hash:x}")[..32].to_owned()
    }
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

impl Yard {
    pub(crate) fn accepted(&self, name: &str) -> Result<Accepted> {
        Ok(self.state.get(name)?.unwrap_or_else(|| Accepted { name: name.to_owned(), ..Accepted::default() }))
    }

    /// The findings of a version that are not among the `known` keys.
    pub(crate) fn findings_beyond(
        &self,
        name: &str,
        tree: &str,
        known: &BTreeSet<String>,
    ) -> Result<Vec<Finding>> {
        if self.asked(name, tree)?.finding_keys.is_subset(known) {
            return Ok(Vec::new());
        }
        // A damaged version is given to no agent.
        let review =
            unless_damaged(self.repo.listing(tree).and_then(|files| index::review(&self.repo, &files)))?;
        let mut findings = review.map(|review| review.findings).unwrap_or_default();
        findings.retain(|finding| !known.contains(&finding.key()));
        Ok(findings)
    }

    /// The first release held nothing back for scripts or findings, so what it installed counts as accepted.
    pub(crate) fn accept_what_is_installed(&self) -> Result<()> {
        let done = Mark { key: "accepted".to_owned(), value: String::new() };
        if self.state.get::<Mark>(&done.key)?.is_some() {
            return Ok(());
        }
        let _lock = Lock::take(&self.config)?;
        let transaction = self.state.begin()?;
        // Mending a damaged database drops marks, and must not let a version through that waits.
        if self.state.all::<Accepted>()?.is_empty() {
            for Install { name, .. } in self.state.all()? {
                self.accept_versions_in_use(&name)?;
            }
        }
        self.state.put_unlogged(&done)?;
        Ok(transaction.commit()?)
    }

    fn accept_versions_in_use(&self, name: &str) -> Result<()> {
        let mut accepted = self.accepted(name)?;
        let placed = self.state.named::<Placement>(name)?.into_iter().map(|placement| placement.version);
        for version in placed.chain(self.latest(name)?) {
            // A version that cannot be read must not keep the Library from opening.
            if let Ok(asked) = self.asked(name, &version.tree) {
                accepted.add(asked);
            }
        }
        if accepted.scripts || !accepted.findings.is_empty() {
            self.state.put_unlogged(&accepted)?;
        }
        Ok(())
    }
}
