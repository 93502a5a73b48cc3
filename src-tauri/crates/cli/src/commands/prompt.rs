use crate::arguments::{InProject, examples};
use crate::print::{self, Page};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem};
use std::fs::File;
use std::io;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&[
    "prompt --agent claude-code",
    "prompt --agent codex --project ~/report --stage gather --text",
    "prompt --base system.md",
    "prompt --base system.md --activate translate --json",
]))]
#[command(mut_group("Start", |group| group.requires("agent").conflicts_with_all(["base", "activate"])))]
pub struct Prompt {
    /// Show the skills that this agent lists to its model, instead of composing a prompt
    #[arg(long, value_name = "ID", conflicts_with_all = ["base", "activate"])]
    agent: Option<String>,
    #[command(flatten)]
    start: Start,
    /// Print the agent's listing itself, instead of a table
    #[arg(long, requires = "agent", conflicts_with_all = ["base", "activate"])]
    text: bool,
    /// The base prompt, in UTF-8; - reads standard input
    #[arg(long, value_name = "FILE")]
    base: Option<PathBuf>,
    /// Use this skill; can be repeated [default: every active global skill]
    #[arg(long, value_name = "NAME", num_args = 1..)]
    activate: Option<Vec<String>>,
    /// The tools that your agent has, to be told of missing ones [default: the usual ones, and programs on PATH]
    #[arg(long, value_name = "TOOL,...", value_delimiter = ',', conflicts_with = "agent")]
    tools: Option<Vec<String>>,
}

/// Where and how an agent is started.
#[derive(Args)]
pub struct Start {
    /// The folder that the agent is started in [default: the nearest folder upward with a skillyard.json]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Outside any project
    #[arg(long, conflicts_with_all = ["project", "stage"])]
    global: bool,
    /// Of the project's skills, only this stage's
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
    /// The model, which sets Claude Code's budget [default: the agent's]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The listing's budget: characters for Claude Code, tokens for Codex [default: the agent's]
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
}

impl Start {
    pub fn request(self, agent: Option<String>) -> api::GetSight {
        let Self { project, global, stage, model, budget } = self;
        api::GetSight {
            agent,
            project: InProject { project }.find().filter(|_| !global),
            stage,
            model,
            budget,
        }
    }
}

impl Prompt {
    pub fn run(self, session: &Session) -> Done {
        if self.agent.is_some() { self.preview(session) } else { self.compose(session) }
    }

    fn preview(self, session: &Session) -> Done {
        let sight = session.read(self.start.request(self.agent))?;
        if !self.text || session.flags.json {
            return session.answer(&sight, |page| page.sight(&sight));
        }
        print::exact(&sight.text.lines().flat_map(|line| [line, "\n"]).collect::<String>())?;
        Page::stderr().with(|page| page.sight_summary(&sight)).print()?;
        Ok(ExitCode::SUCCESS)
    }

    fn compose(self, session: &Session) -> Done {
        let base = self.base.as_deref().map(read).transpose()?.unwrap_or_default();
        let composed = session.read(api::Compose { base, activate: self.activate, tools: self.tools })?;
        if session.flags.json {
            return session.answer(&composed, |_| {});
        }
        let ending = if composed.text.is_empty() || composed.text.ends_with('\n') { "" } else { "\n" };
        print::exact(&format!("{}{ending}", composed.text))?;
        let facts = [
            (t!("Required tools"), composed.required_tools.join(", ")),
            (t!("Missing tools"), composed.missing_tools.join(", ")),
            (t!("Tokens"), composed.tokens.to_string()),
        ];
        Page::stderr().with(|page| page.facts(facts)).print()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn read(file: &Path) -> Result<String> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        let message = t!("The base prompt {file} cannot be read: {cause}", cause, file = file.display());
        Problem::error(Code::Unreadable, message, t!("Give --base a text file that is saved as UTF-8."))
    };
    let mut bytes = Vec::new();
    let read = if file == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        File::open(file).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|cause| unreadable(&cause))?;
    Ok(skillyard_skill::decode(&bytes).valid().ok_or_else(|| unreadable(&t!("it is not text")))?)
}
