//! One agent, ready to be started many times and from several threads.

mod asking;

pub use asking::Answer;

use super::{Workspace, failure, program_of};
use crate::agents::AgentEnvironment;
use crate::agents::headless::{Account, Errand, Headless, Liberty};
use crate::agents::listing::{Listing, Place};
use crate::api::{self, Actor, Code, Problem};
use crate::deploy::connections;
use crate::features::preview::Preview;
use crate::features::runs::{Blanking, RUN_VARIABLE};
use crate::storage::files;
use crate::write::Call;
use crate::{Options, Result, features};
use skillyard_fetch::Program;
use skillyard_skill::decode;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(15);
const MOST_OUTPUT: u64 = 64 << 20;

/// An agent that has used this many tools and asked for no skill is doing the job without one.
const TOOLS_BEFORE_A_SKILL: usize = 8;

pub struct Driver {
    pub id: String,
    pub title: String,
    pub headless: &'static Headless,
    pub build_keys: Vec<String>,
    /// What it lists outside all projects.
    pub listing: Listing,
    /// Folders that it must not read.
    pub closed: Vec<PathBuf>,
    pub blanking: Blanking,
    pub options: Options,
    program: PathBuf,
    model: Option<String>,
    environment: AgentEnvironment,
    /// The variables of the connections that were asked for. None if none was.
    connections: Option<Vec<(String, String)>>,
}

pub struct Job<'a> {
    pub prompt: &'a str,
    pub liberty: Liberty,
    pub skill: &'a str,
    pub with_builtins: bool,
    pub timeout: Duration,
}

pub struct Ran {
    pub account: Account,
    pub error: Option<Problem>,
    pub took: Duration,
}

impl Driver {
    pub fn new(call: &Call, agent: &str, model: Option<String>) -> Result<Self> {
        let library = call.library();
        if library.config.actor == Actor::Agent {
            refuse!(Code::NotAllowed, "Only the user can have Skillyard start an agent.", "");
        }
        let preview = Preview::new(library, &api::GetSight { model: model.clone(), ..Default::default() })?;
        let agent = preview.agents(Some(&agent.to_owned()))?[0];
        let Some(headless) = agent.profile.headless.filter(|_| agent.home.is_none()) else {
            let hint = phrase!("Choose claude-code, codex, gemini-cli or opencode.");
            refuse!(Code::NoAgent, "Skillyard cannot start {agent}.", hint, agent = agent.title);
        };
        let Some(program) = program_of(&library.config, agent) else {
            refuse!(
                Code::AgentNotFound,
                "{agent} is not on the PATH.",
                "Install it, or choose another agent.",
                agent = agent.title
            );
        };
        let id = agent.id.clone();
        let title = agent.title.clone();
        let build_keys = agent.build_keys().map(String::from).collect();
        let listing = preview.listing(agent);
        let mut environment = preview.into_environment();
        let mut withheld = connections::variables(library)?;
        withheld.extend([RUN_VARIABLE, "SKILLYARD_TOKEN"].map(String::from));
        let secrets: Vec<_> = withheld.iter().filter_map(|name| environment.env.remove(name)).collect();
        // They would aim the agent's git at the user's repository.
        environment
            .env
            .retain(|name, _| !["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"].contains(&name.as_str()));
        Ok(Self {
            id,
            title,
            headless,
            build_keys,
            listing,
            closed: vec![library.config.home.clone()],
            blanking: Blanking::of(&secrets),
            options: call.options.clone(),
            program,
            model: model.filter(|model| !model.trim().is_empty()),
            environment,
            connections: None,
        })
    }

    /// Tasks get these connections, and the user's MCP servers.
    pub fn connect(&mut self, call: &Call, names: &[String]) -> Result<()> {
        let handover = features::connections::handover(call.library(), names)?;
        if let Some(problem) = handover.problems.into_iter().next() {
            return Err(problem.into());
        }
        let variables: Vec<_> =
            handover.variables.into_iter().map(|(name, it)| (name, it.expose().to_owned())).collect();
        self.blanking = Blanking::of(variables.iter().map(|(_, secret)| secret));
        self.connections = Some(variables);
        Ok(())
    }

    pub fn workspace(&self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<Workspace> {
        Workspace::new(&self.environment, fill)
    }

    /// Any program, with the agent's variables and none of a connection.
    pub fn command(&self, program: &Path, workspace: &Workspace) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(&self.environment.env)
            .env("PWD", workspace.folder())
            .current_dir(workspace.folder());
        command
    }

    /// What goes wrong with the agent is in the answer. Only a cancel or a failure of our own is an error.
    pub fn run(&self, workspace: &Workspace, job: &Job) -> Result<Ran> {
        let connections = self.connections.as_ref().filter(|_| job.liberty == Liberty::Work);
        let found = self.listing.entries.iter().chain(&self.listing.unlisted);
        let global_skills: Vec<_> =
            found.filter(|it| it.place != Place::Builtin).map(|it| it.file.clone()).collect();
        let private = workspace.private().join("settings");
        fs_err::create_dir(&private)?;
        let launch = (self.headless.launch)(&Errand {
            environment: &self.environment,
            liberty: job.liberty,
            private: &private,
            skill: job.skill,
            with_builtins: job.with_builtins,
            with_servers: connections.is_some(),
            global_skills: &global_skills,
            closed: &self.closed,
        })?;
        let mut command = self.command(&self.program, workspace);
        command.args(launch.arguments).args(self.model.iter().map(|model| format!("--model={model}")));
        command.envs(launch.variables).envs(connections.into_iter().flatten().cloned());

        let mut account = Account::default();
        let began = Instant::now();
        let take_line = |line: &[u8]| {
            if let Ok(event) = serde_json::from_slice(line) {
                (self.headless.read)(&event, &mut account);
            }
            job.liberty == Liberty::Choose && has_chosen(&account)
        };
        let error = match self.supervise(command, &self.title, workspace, job.prompt, job.timeout, take_line)
        {
            Err(error) if error.problem().code == Code::Cancelled => return Err(error),
            Err(error) => Some(
                account
                    .error
                    .as_ref()
                    .map_or(error.into_problem(), |said| failure::reported(&self.title, said)),
            ),
            Ok(None) => None,
            Ok(Some((status, complaint))) => match &account.error {
                Some(said) => Some(failure::reported(&self.title, said)),
                None if !status.success() => {
                    Some(failure::reported(&self.title, &format!("{complaint} ({status})")))
                }
                None => (!account.is_finished).then(|| failure::unfinished(&self.title)),
            },
        };
        account.model = account.model.or(self.model.clone()).or(launch.model).or(self.listing.model.clone());
        Ok(Ran { account, error, took: began.elapsed() })
    }

    /// Gives how it ended, with the last of its standard error. None if `take_line` had seen enough before that.
    pub fn supervise(
        &self,
        mut command: Command,
        title: &str,
        workspace: &Workspace,
        input: &str,
        timeout: Duration,
        mut take_line: impl FnMut(&[u8]) -> bool,
    ) -> Result<Option<(ExitStatus, String)>> {
        self.options.stop_if_cancelled()?;
        // Files, not pipes: what it leaves running would hold a pipe open.
        let [stdin, stdout, stderr] =
            ["input", "output", "errors"].map(|name| workspace.private().join(name));
        fs_err::write(&stdin, input)?;
        command.stdin(fs_err::File::open(&stdin)?.into_file());
        command
            .stdout(fs_err::File::create(&stdout)?.into_file())
            .stderr(fs_err::File::create(&stderr)?.into_file());
        let mut output = BufReader::new(fs_err::File::open(&stdout)?);
        let mut program = Program::start(command).map_err(|cause| failure::not_started(title, cause))?;
        let began = Instant::now();
        let mut line = Vec::new();
        loop {
            let status = program.status()?;
            if fs_err::metadata(&stdout)?.len() + fs_err::metadata(&stderr)?.len() > MOST_OUTPUT {
                refuse!(
                    Code::AgentFailed,
                    "{program} printed too much, and was stopped.",
                    "",
                    program = title
                );
            }
            let mut is_enough = false;
            while output.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
                is_enough |= take_line(&std::mem::take(&mut line));
            }
            if is_enough {
                return Ok(None);
            }
            if let Some(status) = status {
                take_line(&line);
                let errors = files::read_up_to(&stderr, MOST_OUTPUT)?;
                let errors = decode(&errors).text;
                let last: Vec<_> = errors.lines().filter(|line| !line.trim().is_empty()).collect();
                return Ok(Some((status, last[last.len().saturating_sub(2)..].join("\n"))));
            }
            self.options.stop_if_cancelled()?;
            if began.elapsed() > timeout {
                // Gemini CLI tries again and again, and says why only there.
                let errors = files::read_up_to(&stderr, MOST_OUTPUT)?;
                let errors = decode(&errors).text;
                let mut reported = errors.lines().map(|line| failure::reported(title, line));
                let limit = reported.find(|it| it.code == Code::RateLimited).filter(|_| title == self.title);
                return Err(limit.unwrap_or_else(|| failure::timed_out(title, timeout)).into());
            }
            std::thread::sleep(PAUSE);
        }
    }
}

fn has_chosen(account: &Account) -> bool {
    account.steps.iter().any(|step| step.skill.is_some())
        || account.steps.iter().filter(|step| step.tool.is_some()).count() >= TOOLS_BEFORE_A_SKILL
}
