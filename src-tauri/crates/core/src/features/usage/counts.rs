//! How often each skill was used.

use super::naming::Naming;
use super::{reading, switch};
use crate::Result;
use crate::agents::Roster;
use crate::api::{self, SkillUses, Uses};
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::storage::state::{Install, Record, SkillRecord, path_key};
use crate::storage::tally::{Tally, Use};
use crate::write::Call;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

const DAY: i64 = 24 * 60 * 60;

pub fn get(call: &Call, request: api::GetUses) -> Result<Uses> {
    let library = call.library();
    let counted = switch::with_tally(library, |tally, notice| {
        let mut uses = counted(library, tally, &request)?;
        uses.problems.extend(notice);
        Ok(uses)
    })?;
    Ok(counted.unwrap_or_default())
}

/// Of all time, and only of the skills that were used.
pub fn count(library: &Library) -> Result<Uses> {
    let request = api::GetUses { only_used: true, ..Default::default() };
    Ok(switch::with_tally(library, |tally, _| counted(library, tally, &request))?.unwrap_or_default())
}

fn counted(library: &Library, tally: &Tally, request: &api::GetUses) -> Result<Uses> {
    let survey = reading::catch_up(library, tally)?;
    let scopes = Scopes::load(library)?;
    let mut naming = Naming::new(library, &scopes)?;
    let since = request.days.map_or(i64::MIN, |days| (library.config.clock)() - i64::from(days) * DAY);
    let mut skills = BTreeMap::<String, SkillUses>::new();
    tally.each_since(since, |one| {
        let one = naming.as_now(one)?;
        add(skills.entry(one.skill.clone()).or_default(), &one, &naming);
        Ok(())
    })?;
    let managed = library.state.names(&[SkillRecord::KIND])?;
    // A name that only ever failed is one that the model made up.
    skills.retain(|name, skill| {
        skill.uses.is_some() || managed.contains(name) || request.skill.as_ref() == Some(name)
    });
    let installs: HashMap<_, _> =
        library.state.all::<Install>()?.into_iter().map(|it| (it.name.clone(), it)).collect();
    if let Some(typed) = &request.skill {
        let name = library.find(typed).map(|entry| entry.name);
        let name =
            name.or_else(|unknown| skills.contains_key(typed).then(|| typed.clone()).ok_or(unknown))?;
        skills = [(name.clone(), skills.remove(&name).unwrap_or_default())].into();
    } else if !request.only_used {
        installs.keys().for_each(|name| _ = skills.entry(name.clone()).or_default());
    }
    let describe = |(name, skill): (String, SkillUses)| {
        let agents = installs.get(&name).map_or(&[][..], |install| &install.agents);
        let is_known = scopes.roster.chosen(agents).any(|agent| agent.profile.transcripts.is_some());
        SkillUses {
            managed: managed.contains(&name),
            uses: skill.uses.or(is_known.then_some(0)),
            unknown_for: unknown_for(&scopes.roster, agents),
            name,
            ..skill
        }
    };
    let mut skills: Vec<_> = skills.into_iter().map(describe).collect();
    if request.unused {
        skills
            .retain(|skill| skill.uses == Some(0) && installs.get(&skill.name).is_some_and(|it| it.enabled));
    }
    skills.sort_by_key(|skill| Reverse((skill.uses, skill.last_used)));
    Ok(Uses {
        counting: true,
        since: tally.since()?,
        read: survey.read,
        unknown_for: unknown_for(&scopes.roster, &[]),
        skills,
        problems: survey.problems,
    })
}

fn add(skill: &mut SkillUses, one: &Use, naming: &Naming) {
    if one.failed {
        skill.failed += 1;
        return;
    }
    *skill.uses.get_or_insert(0) += 1;
    skill.by_user += u64::from(one.manner.is_by_user());
    skill.last_used = Some(one.time);
    *skill.by_agent.entry(one.agent.clone()).or_default() += 1;
    if let Some(version) = &one.version {
        *skill.by_version.entry(version.clone()).or_default() += 1;
    }
    if let Some(folder) = &one.project {
        *skill.by_project.entry(path_key(naming.project_of(folder))).or_default() += 1;
    }
}

fn unknown_for(roster: &Roster, agents: &[String]) -> Vec<String> {
    roster.chosen(agents).filter(|it| it.profile.transcripts.is_none()).map(|it| it.title.clone()).collect()
}
