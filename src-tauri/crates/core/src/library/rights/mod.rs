//! What versions ask for, and which of them the user has approved.

pub mod accepted;

use crate::Result;
use crate::api::{Access, MoreRights, Rights};
use crate::library::Library;
use crate::library::teams::withdrawals;
use crate::storage::contents::rights;
use crate::storage::index::Summary;
use crate::storage::state::{Approval, Placement, Scope, Version, VersionRef, Worktree, path_key};
use std::collections::BTreeSet;

/// All of a version that may need approval.
pub struct Asked {
    pub rights: Rights,
    pub scripts: Vec<String>,
    pub finding_keys: BTreeSet<String>,
}

impl Asked {
    pub fn needs_no_approval(&self) -> bool {
        self.rights == Rights::default() && self.scripts.is_empty() && self.finding_keys.is_empty()
    }
}

pub fn asked(library: &Library, name: &str, tree: &str) -> Result<Asked> {
    let Summary { rights, scripts, finding_keys, .. } = library.index.summary(&library.repo, tree, name)?;
    Ok(Asked { rights, scripts, finding_keys })
}

pub fn rights(library: &Library, name: &str, tree: &str) -> Result<Rights> {
    Ok(library.index.summary(&library.repo, tree, name)?.rights)
}

pub fn approved_rights(library: &Library, name: &str) -> Result<Rights> {
    Ok(library.state.get::<Approval>(&Approval::key_of(name, &None))?.map(|it| it.rights).unwrap_or_default())
}

/// A first script counts, whatever the header says of access.
pub fn asks_for_more(library: &Library, name: &str, tree: &str) -> Result<Option<MoreRights>> {
    let asked = asked(library, name, tree)?;
    let mut more = rights::beyond(&asked.rights, &approved_rights(library, name)?);
    if !asked.scripts.is_empty() && !accepted::accepted(library, name)?.scripts {
        more.get_or_insert_default().scripts = asked.scripts;
    }
    Ok(more)
}

/// A skill that says it writes is approved for each project too. "May write" is a guess, and blocks none.
pub fn is_approved(library: &Library, name: &str, tree: &str, scope: &Scope) -> Result<bool> {
    let asked = asked(library, name, tree)?;
    if asked.needs_no_approval() {
        return Ok(true);
    }
    let needs_own = scope.is_some() && asked.rights.access == Access::Write;
    Ok(rights::beyond(&asked.rights, &approved_rights(library, name)?).is_none()
        && accepted::accepted(library, name)?.covers(&asked)
        && (!needs_own || is_approved_in(library, name, scope)?))
}

/// Whether going from one tree to another adds a right, a first script or a finding that has no approval.
pub fn gains_unapproved(library: &Library, name: &str, before: &str, after: &str) -> Result<bool> {
    let before = asked(library, name, before)?;
    let after = asked(library, name, after)?;
    let rights = rights::joined(approved_rights(library, name)?, before.rights.clone());
    let mut accepted = accepted::accepted(library, name)?;
    accepted.add(before);
    Ok(rights::beyond(&after.rights, &rights).is_some() || !accepted.covers(&after))
}

/// Whether something that waits for approval in a version of the user's is also in one that it was made
/// from. Then it is not their edit, though they publish it.
pub fn inherits_unapproved(library: &Library, version: &Version) -> Result<bool> {
    let Version { name, tree, parent, base, .. } = version;
    // Going back to an agent's version does not approve it.
    let is_others = library
        .state
        .mentioning::<Version>(Some(name), tree)?
        .iter()
        .any(|it| it.tree == *tree && it.is_by_others);
    let origins = parent.iter().chain(base.iter().map(|base| &base.tree)).chain(is_others.then_some(tree));
    let more = asks_for_more(library, name, tree)?.unwrap_or_default();
    let findings = &asked(library, name, tree)?.finding_keys - &accepted::accepted(library, name)?.findings;
    for origin in origins.filter(|origin| library.repo.has(origin)) {
        let theirs = asks_for_more(library, name, origin)?.unwrap_or_default();
        if rights::overlaps(&more, &theirs)
            || !findings.is_disjoint(&asked(library, name, origin)?.finding_keys)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A worktree is the same project.
fn is_approved_in(library: &Library, name: &str, scope: &Scope) -> Result<bool> {
    let has_own = |scope: &Scope| -> Result<bool> {
        Ok(library.state.get::<Approval>(&Approval::key_of(name, scope))?.is_some())
    };
    let worktree = library.state.get::<Worktree>(&path_key(scope.as_deref().unwrap_or("".as_ref())))?;
    let project = worktree.map(|worktree| worktree.project);
    Ok(has_own(scope)? || project.is_some() && has_own(&project)?)
}

/// What a scope has while the version that it wants waits: what it had, or if it `follows`, the newest
/// approved one.
pub fn stand_in(library: &Library, name: &str, scope: &Scope, follows: bool) -> Result<Option<VersionRef>> {
    let entries = library.entries(name)?;
    let mut candidates = Vec::new();
    if let Some(last) = library.state.get::<Placement>(&Placement::key_of(name, scope))?
        && library.owner(&entries, &last.version.tree)?.is_some()
    {
        candidates.push(last.version);
    }
    if let Some(holder) = entries.first().filter(|_| follows) {
        candidates.extend(library.versions(holder)?.iter().map(|version| version.head()));
        let base = library.own_base(name)?.filter(|base| library.repo.has(&base.tree));
        candidates.extend(base.map(|base| VersionRef { label: base.label, tree: base.tree }));
    }
    for candidate in candidates {
        let is_withdrawn = follows && withdrawals::withdrawal(library, name, &candidate.tree)?.is_some();
        if !is_withdrawn && is_approved(library, name, &candidate.tree, scope)? {
            return Ok(Some(candidate));
        }
    }
    Ok(None)
}
