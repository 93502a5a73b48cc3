//! Projects' locks that point at a team, for its members and for those who only have its address.

use super::session::bring;
use super::{receive, store};
use crate::Result;
use crate::api::{Code, Problem};
use crate::library::teams::{self, Team, TeamSkill, entry_id, team_key};
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::manifest::Manifest;
use crate::storage::state::{Record, SkillRecord, Version};
use crate::write::{Call, Transaction, purge};
use std::collections::BTreeMap;

/// Brings locked versions into the repository from one team, and answers for each whether that worked.
pub fn obtain(call: &Call, url: &str, wanted: &[(&String, &Locked)]) -> Result<Vec<Result<()>>> {
    let library = call.library();
    let mut store = store::open(call, url)?;
    let catalogue = store.read()?.unwrap_or_default();
    let team = teams::team(library, url)?;
    let obtain = |(name, locked): &(&String, &Locked)| {
        let listed = catalogue.skills.get(*name).cloned().unwrap_or_default();
        let release = listed.with_tree(&locked.tree).ok_or_else(|| lacks(url))?;
        bring(library, &mut *store, name, release)?;
        let skill = TeamSkill { team: team.key.clone(), name: (*name).clone(), listed };
        let known = library.state.get::<TeamSkill>(&skill.key())?;
        let is_current = Some(catalogue.revision) >= team.revision;
        if is_current && known.is_none_or(|known| skill.listed.continues(&known.listed)) {
            if library.state.get::<Team>(&team.key)?.is_none() {
                library.state.put_unlogged(&team)?;
            }
            library.state.put_unlogged(&skill)?;
        }
        Ok(())
    };
    Ok(wanted.iter().map(obtain).collect())
}

/// Stores anew those of these versions that the team has.
pub fn fetch_again(call: &Call, url: &str, versions: &[Version]) -> Result<()> {
    let library = call.library();
    let mut store = store::open(call, url)?;
    let catalogue = store.read()?.unwrap_or_default();
    for Version { name, tree, .. } in versions {
        if let Some(release) = catalogue.skills.get(name).and_then(|listed| listed.with_tree(tree)) {
            // One that the team has lost too is named among the losses.
            let _ =
                library.repo.for_one_call(|| store.fetch(name, release).and_then(|()| library.repo.save()));
        }
    }
    Ok(())
}

fn lacks(url: &str) -> Problem {
    let hint = phrase!("Ask a teammate who has it to share it again, or to commit a copy with the project.");
    problem!(Code::VersionUnavailable, "{url} does not have it.", hint, url = url)
}

/// Records a version that a lock brought from a team, and moves nobody else. None if the team is not known
/// to have it: a lock's word alone makes nothing a team's.
pub fn admit_from_team(
    transaction: &mut Transaction,
    name: &str,
    locked: &Locked,
) -> Result<Option<Version>> {
    let library = transaction.library();
    let Provider::Team { url } = &locked.source else { return Ok(None) };
    let key = team_key(url);
    let Some(skill) = library.state.get::<TeamSkill>(&entry_id(&key, name))? else { return Ok(None) };
    let Some(release) = skill.listed.with_tree(&locked.tree) else { return Ok(None) };
    receive::add_release(transaction, &skill, release)?;
    let old = library.state.get::<SkillRecord>(&skill.key())?;
    let latest = old.as_ref().map_or(Ok(None), |entry| library.head_version(entry))?;
    let is_followed = teams::team_remote(library, &key)?.is_some() || library.is_global_name(name)?;
    if latest.is_none_or(|latest| !is_followed && latest.order < release.number) {
        let entry = old.unwrap_or_else(|| SkillRecord { is_guest: true, ..skill.new_entry() });
        transaction.put(&SkillRecord { head: Some(release.head()), ..entry })?;
        transaction.earlier.remove(name);
    }
    library.state.get(&Version::key_of(&skill.key(), &release.number.to_string()))
}

/// Reads again what each team says of a lock's skills. A Library that has their files would otherwise never ask.
pub fn hear_of_withdrawals(call: &Call, manifest: &Manifest) -> Result<Vec<Problem>> {
    let library = call.library();
    let mut by_team = BTreeMap::<_, Vec<_>>::new();
    for (name, locked) in &manifest.lock {
        if let Provider::Team { url } = &locked.source
            && library.state.get::<TeamSkill>(&entry_id(&team_key(url), name))?.is_some()
        {
            by_team.entry(url).or_default().push((name, locked));
        }
    }
    if by_team.is_empty() {
        return Ok(Vec::new());
    }
    let unheard = by_team.into_iter().filter_map(|(url, wanted)| {
        let message = phrase!("Whether the team has withdrawn a locked version is not known. {cause}");
        Some(problem!(
            Code::Offline,
            message,
            "",
            cause = obtain(call, url, &wanted).err()?.problem().cause()
        ))
    });
    let unheard = unheard.map(Problem::warning).collect();
    if !call.options.dry_run {
        purge::erase_what_came_back(library)?;
    }
    Ok(unheard)
}
