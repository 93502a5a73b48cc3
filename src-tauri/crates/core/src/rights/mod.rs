//! What versions ask for, and which of them the user has approved.

mod accepted;
mod asked;
mod waiting;

pub use accepted::Accepted;
pub use waiting::{NEEDS_APPROVAL, needs_approval, told};

use crate::api::{Access, MoreRights, Rights};
use crate::index::Card;
use crate::state::{Approval, Head, Placement, Scope, Version, Worktree, path_key};
use crate::{Result, Yard};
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

impl Yard {
    pub(crate) fn asked(&self, name: &str, tree: &str) -> Result<Asked> {
        let Card { rights, scripts, finding_keys, .. } = self.index.card(&self.repo, tree, name)?;
        Ok(Asked { rights, scripts, finding_keys })
    }

    pub(crate) fn rights(&self, name: &str, tree: &str) -> Result<Rights> {
        Ok(self.index.card(&self.repo, tree, name)?.rights)
    }

    pub(crate) fn approved_rights(&self, name: &str) -> Result<Rights> {
        Ok(self
            .state
            .get::<Approval>(&Approval::key_of(name, &None))?
            .map(|it| it.rights)
            .unwrap_or_default())
    }

    /// A first script counts, whatever the header says of access.
    pub(crate) fn asks_for_more(&self, name: &str, tree: &str) -> Result<Option<MoreRights>> {
        let asked = self.asked(name, tree)?;
        let mut more = asked.rights.beyond(&self.approved_rights(name)?);
        if !asked.scripts.is_empty() && !self.accepted(name)?.scripts {
            more.get_or_insert_default().scripts = asked.scripts;
        }
        Ok(more)
    }

    /// A skill that says it writes is approved for each project too. "May write" is a guess, and blocks none.
    pub(crate) fn is_approved(&self, name: &str, tree: &str, scope: &Scope) -> Result<bool> {
        let asked = self.asked(name, tree)?;
        if asked.needs_no_approval() {
            return Ok(true);
        }
        let needs_own = scope.is_some() && asked.rights.access == Access::Write;
        Ok(asked.rights.beyond(&self.approved_rights(name)?).is_none()
            && self.accepted(name)?.covers(&asked)
            && (!needs_own || self.is_approved_in(name, scope)?))
    }

    /// Whether going from one tree to another adds a right, a first script or a finding that has no approval.
    pub(crate) fn gains_unapproved(&self, name: &str, before: &str, after: &str) -> Result<bool> {
        let before = self.asked(name, before)?;
        let after = self.asked(name, after)?;
        let rights = self.approved_rights(name)?.joined(before.rights.clone());
        let mut accepted = self.accepted(name)?;
        accepted.add(before);
        Ok(after.rights.beyond(&rights).is_some() || !accepted.covers(&after))
    }

    /// Whether something that waits for approval in a version of the user's is also in one that it was made
    /// from. Then it is not their edit, though they publish it.
    pub(crate) fn inherits_unapproved(&self, version: &Version) -> Result<bool> {
        let Version { name, tree, parent, base, .. } = version;
        // Going back to an agent's version does not approve it.
        let is_others = self
            .state
            .mentioning::<Version>(Some(name), tree)?
            .iter()
            .any(|it| it.tree == *tree && it.is_by_others);
        let origins =
            parent.iter().chain(base.iter().map(|base| &base.tree)).chain(is_others.then_some(tree));
        let more = self.asks_for_more(name, tree)?.unwrap_or_default();
        let findings = &self.asked(name, tree)?.finding_keys - &self.accepted(name)?.findings;
        for origin in origins.filter(|origin| self.repo.has(origin)) {
            let theirs = self.asks_for_more(name, origin)?.unwrap_or_default();
            if more.overlaps(&theirs) || !findings.is_disjoint(&self.asked(name, origin)?.finding_keys) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A worktree is the same project.
    fn is_approved_in(&self, name: &str, scope: &Scope) -> Result<bool> {
        let has_own = |scope: &Scope| -> Result<bool> {
            Ok(self.state.get::<Approval>(&Approval::key_of(name, scope))?.is_some())
        };
        let worktree = self.state.get::<Worktree>(&path_key(scope.as_deref().unwrap_or("".as_ref())))?;
        let project = worktree.map(|worktree| worktree.project);
        Ok(has_own(scope)? || project.is_some() && has_own(&project)?)
    }

    /// What a scope has while the version that it wants waits: what it had, or if it `follows`, the newest
    /// approved one.
    pub(crate) fn stand_in(&self, name: &str, scope: &Scope, follows: bool) -> Result<Option<Head>> {
        let entries = self.entries(name)?;
        let mut candidates = Vec::new();
        if let Some(last) = self.state.get::<Placement>(&Placement::key_of(name, scope))?
            && self.owner(&entries, &last.version.tree)?.is_some()
        {
            candidates.push(last.version);
        }
        if let Some(holder) = entries.first().filter(|_| follows) {
            candidates.extend(self.versions(holder)?.iter().map(|version| version.head()));
            let base = self.own_base(name)?.filter(|base| self.repo.has(&base.tree));
            candidates.extend(base.map(|base| Head { label: base.label, tree: base.tree }));
        }
        for candidate in candidates {
            let is_withdrawn = follows && self.withdrawal(name, &candidate.tree)?.is_some();
            if !is_withdrawn && self.is_approved(name, &candidate.tree, scope)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
