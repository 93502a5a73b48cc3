//! Tells another version of the same skill from a namesake, which must never get its local files.

use crate::Result;
use crate::api::Origin;
use crate::library::sources::ADOPTED;
use crate::library::{Library, origin_of};
use crate::storage::state::{Base, SkillRecord, Version, VersionRef, Work};
use std::collections::BTreeSet;

/// The skills that have this version or that it is based on, and those trees.
fn kin_of(library: &Library, name: &str, tree: &str) -> Result<BTreeSet<String>> {
    let mut kin = BTreeSet::from([tree.to_owned()]);
    let versions = library.state.mentioning::<Version>(Some(name), tree)?;
    for version in versions.into_iter().filter(|version| version.tree == tree) {
        // Any skill that the user edits or writes under this name has the same id.
        let is_own = origin_of(&version.entry) == Origin::Custom;
        let base = if is_own && version.base.is_none() { base_since(library, &version)? } else { None };
        kin.extend((!is_own || version.base.is_none()).then(|| version.entry.clone()));
        kin.extend(version.base.or(base).into_iter().flat_map(|base| [base.entry, base.tree]));
        kin.extend(version.parent);
    }
    // Unrelated skills are adopted under one id, each after the other was removed.
    kin.retain(|it| !it.is_empty() && it.split(':').next() != Some(ADOPTED));
    Ok(kin)
}

/// A skill that the user wrote gets a base when it takes in a teammate's changes.
fn base_since(library: &Library, version: &Version) -> Result<Option<Base>> {
    let Some((base, own)) =
        library.own_base(&version.name)?.zip(library.state.get::<SkillRecord>(&version.entry)?)
    else {
        return Ok(None);
    };
    Ok(library.ancestry(&own)?.iter().any(|it| it.tree == version.tree).then_some(base))
}

/// What is recorded of a folder that is given this version.
pub fn work_at(library: &Library, name: &str, version: &VersionRef) -> Result<Work> {
    Ok(Work {
        base: version.clone(),
        kin: kin_of(library, name, &version.tree)?,
        spared: BTreeSet::new(),
        build: None,
        is_unnamed: false,
    })
}

pub fn is_kin(library: &Library, name: &str, old: &Work, new: &Work) -> Result<bool> {
    // What was recorded outlasts an undo, and what is known now includes a source that was added since.
    Ok(!old.kin.is_disjoint(&new.kin) || !kin_of(library, name, &old.base.tree)?.is_disjoint(&new.kin))
}
