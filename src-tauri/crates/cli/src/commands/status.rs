use crate::arguments::examples;
use crate::print::{Page, dim, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Changes};

/// Of changed folders and of new ones. A first run can find hundreds.
const FOLDERS_SHOWN: usize = 8;

#[derive(Args)]
#[command(after_help = examples(&["status"]))]
pub struct Status {}

impl Status {
    pub fn run(self, session: &Session) -> Done {
        let agents = session.read(api::ListAgents {})?.agents;
        let (problems, (changes, overview, skills)) = session.read_beside(api::Doctor {}, || {
            let changes = session.read(api::GetChanges {})?;
            Ok((changes, session.read(api::GetOverview {})?, session.read(api::List::default())?.skills))
        })?;
        let updates = skills.iter().filter(|skill| skill.update_available).map(|skill| skill.name.clone());
        let of_teams = session.read(api::ListTeamUpdates {})?.updates.into_iter().map(|update| update.name);
        let mut updates: Vec<_> = updates.chain(of_teams).collect();
        updates.dedup();
        let teams = session.read(api::ListTeams { team: None })?.teams;
        let drafts: Vec<_> =
            skills.iter().filter(|skill| skill.draft_changed).map(|skill| &*skill.name).collect();
        let agents: Vec<_> = agents.into_iter().filter(|agent| agent.chosen).map(|agent| agent.id).collect();
        let problems = problems.problems;
        let remotes = session.read(api::ListRemotes {})?.remotes;
        let status = json!({
            "active": overview.active, "agents": agents, "drafts": drafts, "updates": updates, "home": overview.home,
            "problems": problems, "remotes": remotes, "changed": changes.changed, "new": changes.new,
        });
        session.answer(&status, |page| {
            let active = overview.active.len();
            let all = skills.len();
            page.line([
                strong(t!("Skills: {active} active", active)),
                dim(t!("of {all} in the Library", all)),
            ]);
            page.facts([
                (t!("Agents"), agents.join(", ")),
                (t!("Unpublished"), drafts.join(", ")),
                (t!("Updates"), updates.join(", ")),
                (t!("Library"), short(&overview.home)),
            ]);
            in_agents_folders(page, &changes);
            if !remotes.is_empty() {
                page.gap();
                page.remotes(&remotes);
            }
            for team in teams.iter().filter(|team| !team.pull_requests.is_empty()) {
                page.gap();
                page.pull_requests(&team.pull_requests);
            }
            for required in problems.iter().filter(|problem| problem.code == api::Code::RequiredOff) {
                page.problem(required);
            }
            if !problems.is_empty() {
                page.next(
                    &plural!(problems.len(), "{count} problem to look at:", "{count} problems to look at:"),
                    &["doctor"],
                );
            }
        })
    }
}

fn in_agents_folders(page: &mut Page, Changes { changed, new, problems }: &Changes) {
    if changed.is_empty() && new.is_empty() && problems.is_empty() {
        return;
    }
    page.gap();
    page.changed_folders(&changed[..changed.len().min(FOLDERS_SHOWN)]);
    if changed.len() > FOLDERS_SHOWN {
        page.next(&t!("and {count} more with changes:", count = changed.len() - FOLDERS_SHOWN), &["changes"]);
    }
    page.new_folders(&new[..new.len().min(FOLDERS_SHOWN)]);
    if new.len() > FOLDERS_SHOWN {
        page.next(&t!("and {count} more that are new:", count = new.len() - FOLDERS_SHOWN), &["adopt"]);
    }
    if !problems.is_empty() {
        page.next(
            &plural!(
                problems.len(),
                "{count} folder could not be looked at:",
                "{count} folders could not be looked at:"
            ),
            &["changes"],
        );
    }
}
