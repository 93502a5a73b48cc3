use crate::arguments::{Switch, examples};
use crate::print::{dim, good, plain, short, strong};
use crate::session::{Done, Session};
use crate::words::applying;
use clap::{Args, Subcommand};
use skillyard_core::api::{self, Agent};
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&[
    "agents list --all",
    "agents use claude-code codex",
    "agents assign code-review claude-code",
    "agents add 'My bot' ~/bot/skills",
]))]
pub struct Agents {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the agents that are chosen or found on this machine
    List {
        /// Every agent that Skillyard knows
        #[arg(long)]
        all: bool,
    },
    /// Choose the agents that get skills by default
    Use {
        /// Without any, the ones found on this machine
        #[arg(value_name = "ID", value_delimiter = ',')]
        agents: Vec<String>,
    },
    /// Choose the agents that get one skill
    Assign {
        /// The skill
        name: String,
        /// Without any, the default ones
        #[arg(value_name = "ID", value_delimiter = ',')]
        agents: Vec<String>,
    },
    /// Give skills to one more agent, or take them from it
    Give {
        /// The agent
        id: String,
        /// The skills
        #[arg(required = true, value_name = "NAME")]
        skills: Vec<String>,
        /// Take them from it
        #[arg(long)]
        off: bool,
    },
    /// Add a folder of your own as an agent
    Add {
        /// What to call it
        name: String,
        /// Where its global skills go
        folder: PathBuf,
        /// Where a project's skills go, relative to the project
        #[arg(long, value_name = "DIR")]
        project_folder: Option<String>,
    },
    /// Give skills to the agents in another home folder, such as one inside WSL
    AddHome {
        /// A short name, shown beside these agents' names
        name: String,
        /// The home folder
        folder: PathBuf,
        /// Without any, the agents found there
        #[arg(value_name = "ID", value_delimiter = ',')]
        agents: Vec<String>,
    },
    /// Remove an agent that you added, and take its skills away
    Remove {
        /// The agent
        id: String,
    },
    /// Give an agent real folders of its own, instead of links to another agent's
    Copies {
        /// The agent
        id: String,
        /// Whether it gets its own
        state: Switch,
    },
}

impl Agents {
    pub fn run(self, session: &Session) -> Done {
        match self.action.unwrap_or(Action::List { all: false }) {
            Action::List { all } => list(session, all),
            Action::Use { agents } => session.change(api::ChooseAgents { agents }),
            Action::Assign { name, agents } => session.change(api::SetSkillAgents { skill: name, agents }),
            Action::Add { name, folder, project_folder } => {
                session.change(api::AddAgent { name, folder, project_folder })
            }
            Action::AddHome { name, folder, agents } => session.change(api::AddHome { name, folder, agents }),
            Action::Give { id, skills, off } => {
                session.change(api::GiveToAgent { skills, agent: id, on: !off })
            }
            Action::Remove { id } => session.change(api::RemoveAgent { agent: id }),
            Action::Copies { id, state } => {
                session.change(api::SetAgentCopies { agent: id, on: state == Switch::On })
            }
        }
    }
}

fn list(session: &Session, all: bool) -> Done {
    let mut found = session.read(api::ListAgents {})?;
    let known = found.agents.len();
    found.agents.retain(|agent| all || agent.chosen || agent.detected || agent.custom);
    session.answer(&found, |page| {
        page.columns(found.agents.iter().map(|agent| {
            let mark = if agent.chosen { good("●") } else { dim("·") };
            let folder = agent.folder.as_deref().map_or(t!("projects only").into(), short);
            [mark, strong(&agent.id), plain(&agent.name), plain(folder), dim(remarks(agent))]
        }));
        page.gap();
        page.line([dim(t!("● gets skills by default"))]);
        if !all {
            page.next(&t!("See all {known}:", known), &["agents", "list", "--all"]);
        }
    })
}

fn remarks(agent: &Agent) -> String {
    let shared = t!("shared with {agents}", agents = agent.shares_with.join(", "));
    let remarks = [
        (agent.detected, t!("found")),
        (agent.custom && agent.home.is_none(), t!("your own")),
        (agent.copies, t!("gets copies")),
        (!agent.shares_with.is_empty(), &*shared),
    ];
    applying(remarks)
}
