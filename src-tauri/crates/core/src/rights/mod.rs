//! What versions ask for, and which of them the user has approved.

mod asked;
mod waiting;

pub use waiting::{NEEDS_APPROVAL, needs_approval};

use crate::api::{Access, MoreRights, Rights};
use crate::state::{Approval, Head, Placement, Scope, Worktree, path_key};
use crate::{Result, Yard};

impl Yard {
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

    pub(crate) fn asks_for_more(&self, name: &str, tree: &str) -> Result<Option<MoreRights>> {
        Ok(self.rights(name, tree)?.beyond(&self.approved_rights(name)?))
    }

    /// A skill that says it writes is approved for each project too. "May write" is a guess, and blocks none.
    pub(crate) fn is_approved(&self, name: &str, tree: &str, scope: &Scope) -> Result<bool> {
        let rights = self.rights(name, tree)?;
        if rights == Rights::default() {
            return Ok(true);
        }
        let needs_own = scope.is_some() && rights.access == Access::Write;
        Ok(rights.beyond(&self.approved_rights(name)?).is_none()
            && (!needs_own || self.is_approved_in(name, scope)?))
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
