//! Projects' locks that point at a team, for its members and for those who only have its address.

use super::records::{Team, TeamSkill, entry_id, team_key, team_of};
use super::store;
use super::visit::bring;
use crate::api::Problem;
use crate::lock::{Locked, Provider};
use crate::state::{Entry, Record, Version};
use crate::write::Transaction;
use crate::{Call, Result, Yard};

impl Yard {
    /// A team that has this version's files: its own team, or one that it was shared with.
    pub(crate) fn team_provider(&self, version: &Version) -> Result<Option<Provider>> {
        let mut skills = self.state.named::<TeamSkill>(&version.name)?;
        skills.sort_by_key(|skill| team_of(&version.entry) != Some(&skill.team));
        let holding = skills.into_iter().find(|skill| skill.listed.with_tree(&version.tree).is_some());
        let team = holding.map_or(Ok(None), |skill| self.state.get::<Team>(&skill.team))?;
        Ok(team.map(|team| Provider::of_team(&self.config, team.url)))
    }

    /// Whether a team has `locked` as a standing version, and `version` as an earlier one.
    pub(crate) fn is_ahead_in_team(&self, locked: &Locked, version: &Version) -> Result<bool> {
        Ok(self.state.named::<TeamSkill>(&version.name)?.iter().any(|TeamSkill { listed, .. }| {
            let pair = listed.with_tree(&locked.tree).zip(listed.with_tree(&version.tree));
            pair.is_some_and(|(theirs, ours)| theirs.withdrawn.is_none() && theirs.number > ours.number)
        }))
    }
}

/// Brings locked versions into the repository from one team, and answers for each whether that worked.
pub fn obtain(call: &Call, url: &str, wanted: &[(&String, &Locked)]) -> Result<Vec<Result<()>>> {
    let mut store = store::open(call, url)?;
    let (catalogue, team) = (store.read()?.unwrap_or_default(), call.team(url)?);
    let obtain = |(name, locked): &(&String, &Locked)| {
        let listed = catalogue.skills.get(*name).cloned().unwrap_or_default();
        let release = listed.with_tree(&locked.tree).ok_or_else(|| lacks(url))?;
        bring(call, &mut *store, name, release)?;
        let skill = TeamSkill { team: team.key.clone(), name: (*name).clone(), listed };
        let known = call.state.get::<TeamSkill>(&skill.key())?;
        let is_current = Some(catalogue.revision) >= team.revision;
        if is_current && known.is_none_or(|known| skill.listed.continues(&known.listed)) {
            if call.state.get::<Team>(&team.key)?.is_none() {
                call.state.put_unlogged(&team)?;
            }
            call.state.put_unlogged(&skill)?;
        }
        Ok(())
    };
    Ok(wanted.iter().map(obtain).collect())
}

/// Stores anew those of these versions that the team has.
pub fn fetch_again(call: &Call, url: &str, versions: &[Version]) -> Result<()> {
    let mut store = store::open(call, url)?;
    let catalogue = store.read()?.unwrap_or_default();
    for Version { name, tree, .. } in versions {
        if let Some(release) = catalogue.skills.get(name).and_then(|listed| listed.with_tree(tree)) {
            // One that the team has lost too is named among the losses.
            let _ = call.repo.for_one_call(|| store.fetch(name, release).and_then(|()| call.repo.save()));
        }
    }
    Ok(())
}

fn lacks(url: &str) -> Problem {
    let hint = "Ask a teammate who has it to share it again, or to vendor it.";
    problem!("version_unavailable", "{url} does not have it.", hint, url = url)
}

impl Transaction<'_> {
    /// Records a version that a lock brought from a team, and moves nobody else. None if the team is not known
    /// to have it: a lock's word alone makes nothing a team's.
    pub fn admit_from_team(&mut self, name: &str, locked: &Locked) -> Result<Option<Version>> {
        let Provider::Team { url } = &locked.source else { return Ok(None) };
        let key = team_key(url);
        let Some(skill) = self.state.get::<TeamSkill>(&entry_id(&key, name))? else { return Ok(None) };
        let Some(release) = skill.listed.with_tree(&locked.tree) else { return Ok(None) };
        self.add_release(&skill, release)?;
        let old = self.state.get::<Entry>(&skill.key())?;
        let latest = old.as_ref().map_or(Ok(None), |entry| self.head_version(entry))?;
        let is_followed = self.team_remote(&key)?.is_some() || self.is_global_name(name)?;
        if latest.is_none_or(|latest| !is_followed && latest.order < release.number) {
            let entry = old.unwrap_or_else(|| Entry { is_guest: true, ..skill.new_entry() });
            self.put(&Entry { head: Some(release.head()), ..entry })?;
            self.earlier.remove(name);
        }
        self.state.get(&Version::key_of(&skill.key(), &release.number.to_string()))
    }

    /// A locked version that nobody else could get can be got from the team, once it is shared.
    pub(super) fn point_locks_at(&mut self, skills: &[TeamSkill]) -> Result<()> {
        for (project, manifest) in self.scopes()?.manifests() {
            for skill in skills {
                if let Some(old) = manifest.locked(&skill.name).filter(|locked| !locked.is_portable())
                    && let Some(version) = self.version_with(&skill.name, &old.head())?
                    && let Some(source @ Provider::Team { .. }) = self.team_provider(&version)?
                {
                    let new = Locked { source, commit: None, path: None, upstream_name: None, ..old.clone() };
                    self.set_locked(project, &skill.name, Some(old.clone()), Some(new));
                }
            }
        }
        Ok(())
    }
}
