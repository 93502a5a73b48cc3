use super::versions::with_version;
use crate::arguments::{Versioned, examples};
use crate::print::{Page, accent, dim, good, plain, strong, warn};
use crate::session::{Done, Session};
use crate::words::said;
use clap::{Args, Subcommand};
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&[
    "team",
    "team mark rota",
    "team mark deploy --for backend",
    "team require rota",
    "team groups backend",
    "team accept",
    "team withdraw rota@3 --reason 'Skips weekends'",
    "team review on",
]))]
pub struct Team {
    #[command(subcommand)]
    action: Option<Action>,
    /// The team's remote [default: your only team, or the one that has the skill]
    #[arg(long, value_name = "REMOTE", global = true)]
    team: Option<String>,
    #[command(flatten)]
    route: Route,
}

#[derive(Args)]
pub struct Route {
    /// Send it as a branch, for a pull request. Later changes to the same skills go that way too
    #[arg(long, global = true)]
    review: bool,
    /// Push to the team's main branch again
    #[arg(long, global = true, conflicts_with = "review")]
    no_review: bool,
}

impl Route {
    pub fn chosen(&self) -> Option<bool> {
        (self.review || self.no_review).then_some(self.review)
    }
}

#[derive(Args)]
struct Marks {
    /// The team's skills
    #[arg(value_name = "NAME", required = true)]
    skills: Vec<String>,
    /// Only for this group; can be repeated
    #[arg(long = "for", value_name = "GROUP")]
    groups: Vec<String>,
}

#[derive(Subcommand)]
enum Action {
    /// Show each team's skills, whom they are installed for, and what you share
    List,
    /// Let the team's list install skills for you, now and later
    Accept {
        /// Stop, and uninstall what the list installed
        #[arg(long)]
        off: bool,
    },
    /// Choose the groups that you are in
    Groups {
        /// All your groups
        #[arg(value_name = "GROUP", required_unless_present = "none")]
        groups: Vec<String>,
        /// Be in no group
        #[arg(long, conflicts_with = "groups")]
        none: bool,
    },
    /// Have skills installed for everyone, or for groups
    Mark(Marks),
    /// Take skills off the list, for all or for some groups
    Unmark(Marks),
    /// Have skills installed, and tell members when one is off
    Require {
        #[command(flatten)]
        marks: Marks,
        /// Leave them on the list, and no longer require them
        #[arg(long, conflicts_with = "groups")]
        off: bool,
    },
    /// Make pull requests the rule for every change, or end that
    Review {
        /// Turning it off needs a pull request too
        #[arg(value_parser = ["on", "off"])]
        state: String,
    },
    /// Stop waiting for a pull request that was turned down
    Dismiss {
        /// Its branch, as `team` shows it
        branch: String,
    },
    /// Move members off a version; pins keep it, with a warning
    Withdraw {
        /// The skill, and the team's number of the version
        #[arg(value_name = "NAME@VERSION", value_parser = with_version)]
        skill: Versioned,
        /// What is wrong with it
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Offer a withdrawn version again
    Restore {
        /// The skill, and the team's number of the version
        #[arg(value_name = "NAME@VERSION", value_parser = with_version)]
        skill: Versioned,
    },
}

impl Team {
    pub fn run(self, session: &Session) -> Done {
        let team = self.team;
        let review = self.route.chosen();
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let teams = session.read(api::ListTeams { team })?;
                session.answer(&teams, |page| {
                    teams.teams.iter().for_each(|team| show(page, team));
                    if teams.teams.is_empty() {
                        page.next(
                            t!("You are in no team. Join one:"),
                            &["remote", "add", "NAME", "URL", "--team"],
                        );
                    }
                })
            }
            Action::Accept { off } => {
                session.change(api::SetMembership { team, accept: Some(!off), groups: None })
            }
            Action::Groups { groups, .. } => {
                session.change(api::SetMembership { team, accept: None, groups: Some(groups) })
            }
            Action::Mark(Marks { skills, groups }) => {
                session.change(api::MarkSkills { skills, on: true, groups, required: None, team, review })
            }
            Action::Unmark(Marks { skills, groups }) => {
                session.change(api::MarkSkills { skills, on: false, groups, required: None, team, review })
            }
            Action::Require { marks: Marks { skills, groups }, off } => session.change(api::MarkSkills {
                skills,
                on: true,
                groups,
                required: Some(!off),
                team,
                review,
            }),
            Action::Review { state } => session.change(api::SetReview { on: state == "on", team, review }),
            Action::Dismiss { branch } => session.change(api::DismissPull { branch }),
            Action::Withdraw { skill: Versioned { skill, version }, reason } => session
                .change(api::Withdraw { skill, version: version.unwrap_or_default(), reason, team, review }),
            Action::Restore { skill: Versioned { skill, version } } => session
                .change(api::RestoreWithdrawn { skill, version: version.unwrap_or_default(), team, review }),
        }
    }
}

fn show(page: &mut Page, team: &api::Team) {
    page.gap();
    page.line([strong(&team.name), dim(&team.url)]);
    page.indented(|page| {
        page.table(team.skills.iter().map(|skill| {
            let groups = skill.installed_for.join(", ");
            let groups =
                if skill.required { t!("required for {groups}", groups) } else { t!("for {groups}", groups) };
            [
                strong(&skill.name),
                skill.version.as_ref().map_or(warn(t!("withdrawn")), accent),
                dim(&skill.author),
                if skill.for_me { good(groups) } else { plain(groups) }.when(!skill.installed_for.is_empty()),
            ]
        }));
        if team.skills.is_empty() {
            page.next(t!("No skill is known yet. Look for some:"), &["sync", &team.name]);
        }
        page.gap();
        let sharing = team.sharing.iter().map(|shared| {
            if shared.unsent.is_empty() {
                shared.name.clone()
            } else {
                t!("{name} (not sent: {versions})", name = shared.name, versions = shared.unsent.join(", "))
            }
        });
        let waiting = team.waiting.iter().map(|request| said(&request.summary, &request.wording));
        page.facts([
            (t!("Its list"), if team.accepted { t!("accepted") } else { t!("not accepted") }.to_owned()),
            (
                t!("Its rule"),
                if team.review { t!("every change goes by pull request") } else { "" }.to_owned(),
            ),
            (t!("Its groups"), team.groups.join(", ")),
            (t!("Your groups"), team.my_groups.join(", ")),
            (t!("You share"), sharing.collect::<Vec<_>>().join(", ")),
            (t!("Next sync"), waiting.collect::<Vec<_>>().join(t!("; "))),
        ]);
        page.pull_requests(&team.pull_requests);
        let held = team.sharing.iter().flat_map(|shared| &shared.held);
        page.problems(&held.chain(&team.problems).cloned().collect::<Vec<_>>());
    });
}
