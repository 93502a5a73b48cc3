//! How often skills were used.

use super::Page;
use super::text::*;
use skillyard_core::api::{CallDetail, SkillCall, SkillUses, UseHistory, Uses};
use std::collections::BTreeMap;

const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

fn figure(skill: &SkillUses) -> String {
    skill.uses.map_or(t!("unknown").into(), |uses| uses.to_string())
}

fn shares(counts: &BTreeMap<String, u64>, label: impl Fn(&str) -> String) -> String {
    counts.iter().map(|(key, uses)| format!("{}: {uses}", label(key))).collect::<Vec<_>>().join(", ")
}

impl Page {
    pub fn uses(&mut self, uses: &Uses) {
        if !uses.counting {
            return self.next(t!("Uses are not counted. To count them:"), &["usage", "--on"]);
        }
        let heading = [t!("Skill"), t!("Uses"), t!("Last used"), "", t!("Agents")].map(dim);
        let rows = uses.skills.iter().map(|skill| {
            [
                strong(&skill.name),
                plain(figure(skill)),
                plain(skill.last_used.map(local_date).unwrap_or_default()),
                warn(t!("not managed")).when(!skill.managed),
                dim(shares(&skill.by_agent, str::to_owned)),
            ]
        });
        if uses.skills.is_empty() {
            self.line([plain(t!("None."))]);
        } else {
            self.table([heading].into_iter().chain(rows));
        }
        self.what_is_read(uses, &uses.unknown_for);
    }

    pub fn uses_of_one(&mut self, uses: &Uses, history: &UseHistory, details: &[CallDetail]) {
        let skill = &uses.skills[0];
        let most = history.weeks.iter().map(|week| week.uses).max().unwrap_or(0).max(1);
        let bar = |uses: u64| if uses == 0 { '·' } else { BARS[(uses * 8).div_ceil(most) as usize - 1] };
        let unless_none = |count: u64| if count == 0 { String::new() } else { count.to_string() };
        self.line([strong(&skill.name)]);
        self.facts([
            (t!("Uses"), figure(skill)),
            (t!("Called by you"), unless_none(skill.by_user)),
            (t!("Failed calls"), unless_none(skill.failed)),
            (t!("Agents"), shares(&skill.by_agent, str::to_owned)),
            (t!("Versions"), shares(&skill.by_version, str::to_owned)),
            (t!("Projects"), shares(&skill.by_project, |path| short(path.as_ref()))),
            (t!("By week"), history.weeks.iter().map(|week| bar(week.uses)).collect()),
        ]);
        self.gap();
        if details.is_empty() {
            self.skill_calls(&history.calls);
        }
        for (call, detail) in history.calls.iter().zip(details) {
            let text = |text: &Option<String>| text.as_deref().map(one_line).unwrap_or_default();
            self.skill_calls(std::slice::from_ref(call));
            self.indented(|page| match detail.available {
                true => page.facts([
                    (t!("Request"), text(&detail.request)),
                    (t!("Arguments"), text(&detail.arguments)),
                    (t!("Result"), text(&detail.result)),
                ]),
                false => page.line([dim(t!("The agent has deleted its record."))]),
            });
        }
        self.what_is_read(uses, &skill.unknown_for);
    }

    pub fn skill_calls(&mut self, calls: &[SkillCall]) {
        self.table(calls.iter().map(|call| {
            let caller = match (call.by_user, call.in_subagent) {
                (true, _) => t!("by you"),
                (_, true) => t!("by a sub-agent"),
                _ => t!("by the model"),
            };
            [
                dim(local_time(call.time)),
                strong(
                    call.version
                        .as_ref()
                        .map_or(call.skill.clone(), |version| format!("{}@{version}", call.skill)),
                ),
                plain(&call.agent_name),
                plain(caller),
                bad(t!("failed")).when(call.failed),
                dim(call.project.as_deref().map(short).unwrap_or_default()),
            ]
        }));
    }

    fn what_is_read(&mut self, uses: &Uses, unknown_for: &[String]) {
        self.gap();
        if !unknown_for.is_empty() {
            self.line([plain(t!("Use is unknown for {agents}.", agents = unknown_for.join(", ")))]);
        }
        let agents: Vec<_> = uses.read.iter().map(|it| it.agent_name.as_str()).collect();
        let agents = agents.join(", ");
        self.line([dim(match uses.since.map(local_date) {
            Some(date) => t!("Read from the local records of {agents}, since {date}.", agents, date),
            None => t!("Read from the local records of {agents}.", agents),
        })]);
        self.next(
            t!("Nothing that was said is kept or sent. To stop, and erase the counts:"),
            &["usage", "--off"],
        );
        self.problems(&uses.problems);
    }
}
