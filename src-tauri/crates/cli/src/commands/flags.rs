use crate::arguments::{Switch, examples};
use crate::ask;
use crate::session::{Done, Session};
use crate::words::message_of;
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem};

/// How `install` and `add --install` put a skill to use.
#[derive(Args, Clone)]
pub struct Placement {
    /// Give it only to the projects that declare it
    #[arg(long)]
    pub no_global: bool,
    /// Give it to this agent instead of the default ones; can be repeated
    #[arg(long = "agent", short, value_name = "ID", value_delimiter = ',')]
    pub agents: Vec<String>,
    /// If another skill has this name, use this one instead
    #[arg(long, conflicts_with = "alias")]
    pub replace: bool,
    /// Install it under another name
    #[arg(long = "as", value_name = "OTHER_NAME")]
    pub alias: Option<String>,
}

impl Placement {
    pub fn is_given(&self) -> bool {
        self.no_global || !self.agents.is_empty() || self.replace || self.alias.is_some()
    }

    /// Runs `install`. If the name is taken, asks a person what to do about it and runs it again.
    pub fn settle_name<T>(mut self, session: &Session, install: impl Fn(Self) -> Result<T>) -> Result<T> {
        let mut problem = match install(self.clone()) {
            Err(error) if name_is_taken(error.problem()) => error.into_problem(),
            other => return other,
        };
        if !session.asks() {
            problem.hint =
                t!("Add --replace to use this one instead, or --as OTHER_NAME to keep both.").into();
            return Err(problem.into());
        }
        match ask::one_of(
            &message_of(&problem),
            &[t!("Replace it"), t!("Keep both, with another name for this one")],
        )? {
            0 => (self.replace, self.alias) = (true, None),
            _ => self.alias = Some(ask::text(t!("Another name"))?),
        }
        install(self)
    }
}

fn name_is_taken(problem: &Problem) -> bool {
    problem.code == Code::NameTaken || problem.details.iter().any(name_is_taken)
}

#[derive(Args)]
#[command(after_help = examples(&[
    "install pdf-extract csv-analysis",
    "install code-review --agent claude-code --agent codex",
    "install translate --no-global",
]))]
pub struct Install {
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    placement: Placement,
}

impl Install {
    pub fn run(self, session: &Session) -> Done {
        let names = self.names.skills;
        let outcome =
            self.placement.settle_name(session, |Placement { no_global, agents, replace, alias }| {
                session.write(api::Install { skills: names.clone(), no_global, agents, replace, alias })
            })?;
        session.changed(&outcome, &outcome, |_| {})
    }
}

#[derive(Args)]
struct Names {
    /// Skills, by name or by id
    #[arg(required = true, value_name = "NAME")]
    skills: Vec<String>,
}

#[derive(Args)]
#[command(after_help = examples(&["uninstall pdf-extract"]))]
pub struct Uninstall {
    #[command(flatten)]
    names: Names,
}

impl Uninstall {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::Uninstall { skills: self.names.skills })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["enable pdf-extract csv-analysis"]))]
pub struct Enable {
    #[command(flatten)]
    names: Names,
}

impl Enable {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetEnabled { skills: self.names.skills, on: true })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["disable pdf-extract csv-analysis"]))]
pub struct Disable {
    #[command(flatten)]
    names: Names,
}

impl Disable {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetEnabled { skills: self.names.skills, on: false })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["global pdf-extract off"]))]
pub struct Global {
    #[command(flatten)]
    names: Names,
    /// Whether agents have them in all projects
    state: Switch,
}

impl Global {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::SetGlobal { skills: self.names.skills, on: self.state == Switch::On })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["remove old-skill"]))]
pub struct Remove {
    #[command(flatten)]
    names: Names,
}

impl Remove {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::Remove { skills: self.names.skills })
    }
}
