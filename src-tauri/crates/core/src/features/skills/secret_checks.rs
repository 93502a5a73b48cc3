//! Secrets that the Library holds, in versions or in snapshots.

use crate::Result;
use crate::api::Problem;
use crate::library::Library;
use crate::library::privacy::{leaving, notices};
use crate::storage::index::Secret;
use crate::storage::state::Version;
use std::collections::{BTreeMap, BTreeSet};

/// A tree of a skill, with its label unless it is a snapshot.
type Kept = (String, String, Option<String>);

/// Snapshots never leave this machine, and going through all of them takes too long to do after each change.
pub fn of_library(library: &Library, with_snapshots: bool) -> Result<Vec<Problem>> {
    let mut kept = of_versions(library, library.state.all()?)?;
    if with_snapshots {
        let snapshots = library.repo.snapshot_trees().unwrap_or_default();
        kept.extend(snapshots.into_iter().map(|(name, tree)| (name, tree, None)));
    }
    problems(library, kept)
}

pub fn of_skill(library: &Library, name: &str) -> Result<Vec<Problem>> {
    problems(library, of_versions(library, library.state.named(name)?)?)
}

fn of_versions(library: &Library, versions: Vec<Version>) -> Result<Vec<Kept>> {
    let mut kept = Vec::new();
    for version in versions {
        if version.commit.is_none() || !leaving::is_authors(library, &version)? {
            kept.push((version.name, version.tree, Some(version.label)));
        }
    }
    Ok(kept)
}

fn problems(library: &Library, kept: Vec<Kept>) -> Result<Vec<Problem>> {
    leaving::read_ahead(library, &kept.iter().map(|(_, tree, _)| tree.as_str()).collect::<BTreeSet<_>>())?;
    let found = library.index.all_secrets()?;
    let mut by_file = BTreeMap::<(String, String), (Vec<Secret>, Vec<String>)>::new();
    for (name, tree, label) in kept {
        let Some(secrets) = found.get(&tree) else { continue };
        for same_file in
            leaving::still_held(library, &name, secrets.clone())?.chunk_by(|a, b| a.path == b.path)
        {
            let (secrets, labels) = by_file.entry((name.clone(), same_file[0].path.clone())).or_default();
            // The lines are those of the latest version that has it.
            if label.is_some() || secrets.is_empty() {
                *secrets = same_file.to_vec();
            }
            labels.extend(label.clone().filter(|label| !labels.contains(label)));
        }
    }
    let describe = |((name, _), (secrets, labels)): (&(String, String), &(Vec<_>, Vec<_>))| {
        notices::in_library(name, secrets, labels)
    };
    Ok(by_file.iter().map(describe).collect())
}
