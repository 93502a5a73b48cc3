//! Which versions of a shared skill may go to its team.

use super::repair::notices::damaged_version;
use crate::Result;
use crate::api::{self, Code, FixKind, Origin};
use crate::library::Library;
use crate::library::privacy::leaving;
use crate::library::teams::{Listed, lineage};
use crate::storage::state::{Draft, SkillRecord, Version};

/// The versions of `entry` that `team` lacks. Refused if the latest is held back, or would bury one that it does
/// not build on. Earlier ones of either kind are left out.
pub fn sendable(library: &Library, entry: &SkillRecord, listed: &Listed, team: &str) -> Result<Vec<Version>> {
    let name = &entry.name;
    let lineage = lineage::lineage(library, entry, listed)?;
    let taken_in = lineage.builds_on - u64::from(lineage.amended.is_some());
    let Some(theirs) = listed.standing_after(taken_in).filter(|_| !lineage.unsent.is_empty()) else {
        let mut sendable = Vec::new();
        for (version, _) in lineage.unsent.into_iter().filter(|(_, on)| listed.standing_after(*on).is_none())
        {
            let objection = if library.repo.seems_intact(&version.tree) {
                leaving::objection(library, name, &version.head())?
            } else {
                Some(damaged_version(library, name, &version.label, &version.tree)?.into_failure())
            };
            match objection {
                Some(objection) if entry.head == Some(version.head()) => return Err(objection.into()),
                Some(_) => {}
                None => sendable.push(version),
            }
        }
        return Ok(sendable);
    };
    let fault = |code, message, hint| {
        problem!(
            code,
            message,
            hint,
            name = name,
            team = team,
            version = theirs.number,
            author = theirs.author
        )
        .about(name)
    };
    let stop = api::StopSharing { skills: vec![name.clone()], team: Some(team.to_owned()) };
    let message =
        phrase!("{team} has version {version} of {name}, by {author}, and yours does not build on it.");
    Err(match entry.origin {
        _ if lineage.builds_on == 0 => fault(
            Code::NameTakenInTeam,
            phrase!("{team} has another skill called {name}, by {author}."),
            phrase!("Yours was not sent. Give a copy another name with `skillyard install {name} --as NAME`, and share that."),
        ),
        Origin::Custom if library.state.get::<Draft>(name)?.is_some_and(|draft| !draft.conflicts.is_empty()) => {
            fault(Code::BehindTeam, message, phrase!("Yours waits until you have run `skillyard resolve {name}`, and published."))
        }
        Origin::Custom if library.own_base(name)?.is_some_and(|base| base.tree == theirs.tree) => {
            fault(Code::BehindTeam, message, phrase!("Your draft has both sets of changes. Publish it, and it goes to the team."))
                .with_fix(FixKind::Publish, api::Publish { name: name.clone(), ..Default::default() })
        }
        Origin::Custom => fault(Code::BehindTeam, message, phrase!("Yours waits until you have merged theirs and published that."))
            .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.clone() }),
        _ => fault(Code::BehindTeam, message, phrase!("Yours was not sent. Make the change in the team's skill instead."))
            .with_fix(FixKind::StopSharing, stop),
    }
    .into())
}
