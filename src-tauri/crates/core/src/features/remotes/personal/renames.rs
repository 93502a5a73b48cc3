//! Takes a rename to the user's other machines.

use super::layout::Snapshot;
use super::sync_base::SyncBase;
use super::synced_skill::SyncedSkill;
use crate::Result;
use crate::api::{Code, Origin, Outcome, Problem};
use crate::library::Library;
use crate::library::remotes::Remote;
use crate::storage::state::SkillRecord;
use crate::write::versions::renamed_tree;
use crate::write::{Call, renaming};

/// Before the merge, which would take it for one skill removed and another added. Gives each new name too.
pub fn follow_renames(call: &Call, remote: &Remote, tip: Option<&str>) -> Result<Vec<(String, Outcome)>> {
    let library = call.library();
    let theirs = Snapshot::open(&library.repo, remote, tip)?;
    let base = Snapshot::open(&library.repo, remote, SyncBase::of(library, remote)?.commit.as_deref())?;
    let mut outcomes = Vec::new();
    // A machine that has never synced has nothing of the remote's to rename.
    if base.teams.is_none() || call.options.dry_run {
        return Ok(outcomes);
    }
    for name in theirs.names_unlike(Some(&base))? {
        let Some(synced) = theirs.synced(&name)?.filter(|synced| !synced.choices.skills.is_empty()) else {
            continue;
        };
        let Some(holder) = known_by_former_name(library, &name, &synced)? else { continue };
        let old = holder.name.clone();
        let mut transaction = call.begin()?;
        if library.entries(&name)?.iter().any(|entry| entry.origin != Origin::Team) {
            continue;
        }
        if let Some(obstacle) = renaming::obstacle(&transaction, &old, &name)? {
            let message = phrase!(
                "Another of your machines renamed {old} to {name}, and this one cannot follow yet. {cause}"
            );
            let hint = obstacle.next_step();
            refuse!(
                obstacle.code,
                message,
                "{hint}",
                old = old,
                name = name,
                cause = obstacle.cause(),
                hint = hint
            );
        }
        renaming::rename(&mut transaction, &renaming::with_original(library, holder)?, &name)?;
        let wording = wording!("Another of your machines renamed {old} to {name}", old = old, name = name);
        transaction.warn(Problem::new(Code::Renamed, wording.clone()).note().about(&name));
        outcomes.push((name, transaction.commit(wording)?));
    }
    Ok(outcomes)
}

/// The Library's skill that has a version of `synced`, but for its name.
fn known_by_former_name(library: &Library, name: &str, synced: &SyncedSkill) -> Result<Option<SkillRecord>> {
    for former in &synced.former_names {
        let entries = library.entries(former)?;
        let Some(own) = entries.into_iter().find(|it| matches!(it.origin, Origin::Custom | Origin::Imported))
        else {
            continue;
        };
        for version in library.ancestry(&own)? {
            let twin = renamed_tree(&library.repo, &version.tree, name).unwrap_or_default();
            if synced.versions.values().any(|theirs| theirs.tree == twin) {
                return Ok(Some(own));
            }
        }
    }
    Ok(None)
}
