use crate::arguments::{InProject, Switch, examples};
use crate::ask;
use crate::print::{Page, dim, plain, short, strong};
use crate::session::{Done, Session};
use crate::words::said;
use clap::Args;
use skillyard_core::api::{self, Budget, ClashKind, TidyPlan};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["tidy --agent claude-code --dry-run", "tidy --agent claude-code --keep translate"]))]
pub struct Tidy {
    /// The agent [default: the first default one]
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Leave this skill as it is; can be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    keep: Vec<String>,
    /// Count this project's skills too [default: the nearest folder upward with a skillyard.json]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The model, which sets Claude Code's budget [default: the agent's]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The listing's budget: characters for Claude Code, tokens for Codex [default: the agent's]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

impl Tidy {
    pub fn run(self, session: &Session) -> Done {
        let Self { agent, keep, project, model, budget } = self;
        let request = api::Tidy { agent, project: InProject { project }.find(), model, budget, keep };
        if session.asks() {
            let plan = session.rehearse(request.clone())?.plan;
            if !plan.steps.is_empty() {
                Page::stdout()
                    .with(|page| show(page, &plan))
                    .with(|page| page.problems(&plan.problems))
                    .print()?;
                ask::confirm(
                    &plural!(plan.steps.len(), "Change this skill?", "Change these {count} skills?"),
                    true,
                )?;
            }
        }
        let tidied = session.write(request)?;
        session.report(&tidied, &tidied.outcome, |page| {
            if !session.asks() {
                show(page, &tidied.plan);
            }
            page.outcome(&tidied.outcome);
        })
    }
}

fn show(page: &mut Page, plan: &TidyPlan) {
    page.table(plan.steps.iter().map(|step| {
        let action = step
            .project
            .as_deref()
            .map_or(t!("manual-only").into(), |it| t!("moves to {project}", project = short(it)));
        [
            strong(&step.skill),
            plain(action),
            dim(format!("-{}", step.saves)),
            dim(said(&step.reason, &step.wording)),
        ]
    }));
    if let Some(budget) = &plan.budget {
        page.gap();
        page.budget(budget, None);
        if !plan.steps.is_empty() {
            let mut after: Budget = budget.clone();
            (after.wanted, after.used) = (plan.after, plan.after);
            page.budget(&after, Some(t!("after tidying")));
        }
    }
}

#[derive(Args)]
#[command(after_help = examples(&["manual translate on", "manual translate off"]))]
pub struct Manual {
    /// Skills, also those that Skillyard does not manage
    #[arg(required = true, value_name = "NAME")]
    skills: Vec<String>,
    /// Whether only you can call them
    state: Switch,
}

impl Manual {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetManual { skills: self.skills, on: self.state == Switch::On })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["conflicts", "conflicts formal-tone translate --ask claude-code"]))]
pub struct Conflicts {
    /// Two skills, for --ask
    #[arg(value_name = "NAME", num_args = 2, requires = "ask")]
    names: Vec<String>,
    /// Ask this agent's model whether their instructions contradict each other
    #[arg(long, value_name = "AGENT", requires = "names")]
    ask: Option<String>,
    /// That agent's model [default: the agent's]
    #[arg(long, value_name = "NAME", requires = "ask")]
    model: Option<String>,
}

impl Conflicts {
    pub fn run(self, session: &Session) -> Done {
        if let (Some(agent), Ok([first, second])) = (self.ask, <[String; 2]>::try_from(self.names)) {
            let request = api::AskContradictions {
                first: first.clone(),
                second: second.clone(),
                agent,
                model: self.model,
            };
            let said = session.read(request)?;
            return session.answer(&said, |page| {
                let agent = &said.agent_name;
                let finding = match said.contradict {
                    Some(true) => t!("{agent} finds that they contradict each other:", agent),
                    Some(false) => t!("{agent} finds no contradiction:", agent),
                    None => t!("{agent} gave no answer that the two texts bear out:", agent),
                };
                page.line([strong(finding), plain(&said.reason)]);
                for point in &said.points {
                    page.gap();
                    page.line([strong(&first), plain(&point.first)]);
                    page.line([strong(&second), plain(&point.second)]);
                    page.line([dim(&point.why)]);
                }
            });
        }
        let found = session.read(api::FindClashes {})?;
        session.answer(&found, |page| {
            for conflict in &found.conflicts {
                let title = match conflict.kind {
                    ClashKind::NearIdentical => t!("Nearly the same"),
                    ClashKind::SharedTrigger => t!("A shared trigger:"),
                    ClashKind::Competing => t!("They compete for:"),
                };
                page.gap();
                page.line([strong(title), plain(conflict.shared.join(", "))]);
                page.indented(|page| {
                    page.table(conflict.skills.iter().map(|it| [plain(&it.name), dim(&it.description)]))
                });
            }
            page.gap();
            match found.conflicts.first() {
                Some(first) => {
                    page.next(t!("Make one manual-only:"), &["manual", &first.skills[0].name, "on"])
                }
                None => page.line([plain(t!("No enabled skills conflict."))]),
            }
        })
    }
}
