//! Single calls of skills, and what was said around one.

use super::naming::Naming;
use super::{reading, switch};
use crate::Result;
use crate::agents::transcript::Exchange;
use crate::agents::{Profile, kind_of};
use crate::api::{self, CallDetail, Run, SkillCall, UseHistory, WeekOfUse};
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::storage::tally::Use;
use crate::write::Call;

const WEEK: i64 = 7 * 24 * 60 * 60;

/// 1970 began on a Thursday.
const FIRST_MONDAY: i64 = 4 * 24 * 60 * 60;

const FEWEST_WEEKS: i64 = 12;
const MOST_WEEKS: i64 = 52;
const RECENT_CALLS: usize = 20;
const LONGEST_TEXT: usize = 4000;

/// Oldest first.
fn calls(library: &Library, since: i64, is_wanted: impl Fn(&Use) -> bool) -> Result<Vec<SkillCall>> {
    let found = switch::with_tally(library, |tally, _| {
        reading::catch_up(library, tally)?;
        let scopes = Scopes::load(library)?;
        let mut naming = Naming::new(library, &scopes)?;
        let mut found = Vec::new();
        tally.each_since(since, |one| {
            let one = naming.as_now(one)?;
            if is_wanted(&one) {
                let Use { id, skill, agent, time, project, version, failed, manner, in_subagent, .. } = one;
                let agent_name = scopes.roster.titles(std::slice::from_ref(&agent));
                let by_user = manner.is_by_user();
                found.push(SkillCall {
                    id,
                    skill,
                    agent,
                    agent_name,
                    time,
                    project,
                    version,
                    failed,
                    by_user,
                    in_subagent,
                });
            }
            Ok(())
        })?;
        Ok(found)
    })?;
    Ok(found.unwrap_or_default())
}

pub fn history(call: &Call, request: api::GetUseHistory) -> Result<UseHistory> {
    let library = call.library();
    let name = library.find(&request.skill).map_or(request.skill, |entry| entry.name);
    let calls = calls(library, i64::MIN, |one| one.skill == name)?;
    let week_of = |time: i64| (time - FIRST_MONDAY).div_euclid(WEEK);
    let now = week_of((library.config.clock)());
    let length =
        calls.first().map_or(0, |first| now - week_of(first.time) + 1).clamp(FEWEST_WEEKS, MOST_WEEKS);
    let week = |week: i64| WeekOfUse {
        start: week * WEEK + FIRST_MONDAY,
        uses: calls.iter().filter(|call| !call.failed && week_of(call.time) == week).count() as u64,
    };
    let weeks = (now - length + 1..=now).map(week).collect();
    Ok(UseHistory { weeks, calls: calls.into_iter().rev().take(RECENT_CALLS).collect() })
}

/// Those that its agent made in its project while it ran. A script may have started any agent.
pub fn of_run(library: &Library, run: &Run) -> Result<Vec<SkillCall>> {
    let end = run.duration_ms.map_or(i64::MAX, |took| run.started + took.div_ceil(1000) as i64 + 1);
    let is_there = |one: &Use| one.project.as_ref().is_some_and(|folder| folder.starts_with(&run.project));
    let mut found = calls(library, run.started, |one| one.time <= end && is_there(one))?;
    let is_an_agent = Scopes::load(library)?.roster.agents.iter().any(|agent| agent.title == run.agent);
    found.retain(|call| !is_an_agent || call.agent_name == run.agent);
    Ok(found)
}

pub fn detail(call: &Call, request: api::GetCallDetail) -> Result<CallDetail> {
    let one =
        switch::with_tally(call.library(), |tally, _| tally.get(&request.agent, &request.id))?.flatten();
    let Some((one, transcripts)) =
        one.filter(|it| it.record.exists()).zip(Profile::of(kind_of(&request.agent)).transcripts)
    else {
        return Ok(CallDetail::default());
    };
    let Exchange { request, arguments, result } = (transcripts.exchange)(&one)?;
    let cut = |text: Option<String>| text.map(|text| text.trim().chars().take(LONGEST_TEXT).collect());
    Ok(CallDetail { available: true, request: cut(request), arguments: cut(arguments), result: cut(result) })
}
