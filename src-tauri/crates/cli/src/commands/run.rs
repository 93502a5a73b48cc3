use crate::arguments::{InProject, examples};
use crate::attendant::Attendant;
use crate::child;
use crate::print::{self, good, plain};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem, RunState};
use skillyard_core::run::{Ending, Launch, Request, Series};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process;
use std::process::ExitCode;
use std::time::Duration;

/// As `timeout` exits.
const TIMED_OUT: i32 = 124;

#[derive(Args)]
#[command(after_help = examples(&[
    "run -- claude",
    "run --stage gather --input topic=batteries --asset brief.pdf -- claude -p 'Do your task.'",
    "run --stage write --dry-run -- codex",
    "run --all --unattended -- claude -p 'Do your task.'",
]))]
pub struct Run {
    #[command(flatten)]
    in_project: InProject,
    /// Only this stage's skills, beside the global ones [default: the stage in use, if any]
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
    /// Run every stage in order, and stop at one that fails
    #[arg(long, conflicts_with = "stage")]
    all: bool,
    /// With --all, go on at the stage where the last one stopped
    #[arg(long, requires = "all")]
    resume: bool,
    /// For cron and CI: nothing waits for you. Skills that write need `approve --unattended`, or --approve
    #[arg(long)]
    unattended: bool,
    /// How long a headless agent's write waits for your answer [default: 120]
    #[arg(long, value_name = "SECONDS", conflicts_with = "unattended", value_parser = clap::value_parser!(u64).range(..=3600))]
    wait: Option<u64>,
    /// A value for one of the project's inputs
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = input)]
    inputs: Vec<(String, String)>,
    /// A file that the agent may read with get_asset_content
    #[arg(long = "asset", value_name = "FILE")]
    assets: Vec<PathBuf>,
    /// The agent, or any other program, and its arguments
    #[arg(last = true, required = true, value_name = "AGENT")]
    command: Vec<OsString>,
}

fn input(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or(t!("write it as NAME=VALUE, such as topic=batteries"))?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Run {
    pub fn run(mut self, session: &Session) -> Done {
        let request = Request {
            project: self.in_project.folder()?,
            stage: self.stage,
            inputs: self.inputs,
            assets: self.assets,
            program: self.command.remove(0),
            arguments: self.command,
            is_at_terminal: io::stdin().is_terminal(),
            is_unattended: self.unattended,
            wait: self.wait.map(Duration::from_secs),
            earlier: None,
        };
        if self.unattended && session.flags.approve && !session.flags.dry_run {
            session.write(api::ApproveUnattended {
                project: request.project.clone(),
                off: false,
                seen: None,
            })?;
        }
        let library = session.yard.as_ref();
        let mut attendant = Attendant::new(session);
        if self.all {
            return run_all(session, &mut attendant, Series::new(library, request, self.resume)?);
        }
        if session.flags.dry_run {
            let plan = skillyard_core::run::plan_run(library, &request)?;
            return session.answer(&plan, |page| page.run_plan(&plan));
        }
        let launch = skillyard_core::run::start_run(library, &request)?;
        let (ending, has_failed) = see_through(session, &mut attendant, launch, self.unattended)?;
        exit_as(ending, has_failed && self.unattended)
    }
}

fn run_all(session: &Session, attendant: &mut Attendant, mut series: Series) -> Done {
    let plans = series.plans()?;
    if session.flags.dry_run {
        return session
            .answer(&json!({ "stages": plans }), |page| plans.iter().for_each(|it| page.run_plan(it)));
    }
    while let Some(request) = series.next_request()? {
        if let Some(signal) = child::interruption() {
            exit_as(Ending::Signalled(signal), true);
        }
        let launch = skillyard_core::run::start_run(session.yard.as_ref(), &request)?;
        let id = launch.id;
        series.note(id)?;
        let (ending, has_failed) = see_through(session, attendant, launch, true)?;
        let missing = series.note(id)?;
        session.aside(|page| page.problems(missing.as_slice()));
        if has_failed || missing.is_some() {
            let message = t!(
                "The stage {stage} did not finish, so none after it was run.",
                stage = request.stage.unwrap_or_default()
            );
            let hint = t!("To go on there, give the same command with --resume.");
            session.aside(|page| page.problem(&Problem::error(Code::StageFailed, message, hint)));
            exit_as(ending, true);
        }
    }
    session.aside(|page| page.line([good("✓"), plain(t!("Every stage is done"))]));
    Ok(ExitCode::SUCCESS)
}

/// Gives how the agent ended, and whether the run failed.
fn see_through(
    session: &Session,
    attendant: &mut Attendant,
    mut launch: Launch,
    must_finish: bool,
) -> Result<(Ending, bool)> {
    let id = launch.id;
    let plan = launch.plan.clone();
    session.aside(|page| page.run_begins(id, &plan));
    let timeout = plan.timeout_ms.map(Duration::from_millis);
    let ended =
        child::supervise(&mut launch.command, timeout, || attendant.look(id, plan.asks_before_writes));
    // Claude Code exits with 0 on Ctrl-C.
    let ended = ended.map(|ending| match (ending, child::interruption()) {
        (Ending::Exited(0), Some(signal)) if must_finish => Ending::Signalled(signal),
        _ => ending,
    });
    let finished = launch.finish(*ended.as_ref().unwrap_or(&Ending::NotStarted));
    let ending = ended.map_err(|cause| {
        let message = t!("{program} could not be started: {cause}.", cause, program = plan.program.display());
        Problem::error(Code::ProgramFailed, message, t!("Check that it starts by itself."))
    })?;

    let (run, troubles) = finished.map_or_else(|it| (None, vec![it.into_problem()]), |it| (Some(it.0), it.1));
    let has_failed = run.as_ref().is_none_or(|run| run.state != RunState::Succeeded);
    if session.flags.json {
        let warnings = [plan.warnings.clone(), troubles.clone()].concat();
        let _ = print::json_aside(&json!({ "run": run, "warnings": warnings }));
    }
    session.aside(|page| {
        page.problems(&troubles);
        if ending == Ending::TimedOut {
            let limit = print::duration(plan.timeout_ms.unwrap_or_default());
            let message =
                t!("{agent} was ended, since the stage's {limit} were up.", limit, agent = plan.agent);
            page.problem(&Problem::error(
                Code::TimedOut,
                message,
                t!("Raise its timeout_ms in skillyard.json."),
            ));
        } else if ending == Ending::Exited(0) && run.is_some() && has_failed {
            let what = t!("{agent} reports that it could not do its task. For why:", agent = plan.agent);
            page.next(&what, &["log", "--run", &id.to_string()]);
        }
    });
    Ok((ending, has_failed))
}

fn exit_as(ending: Ending, must_fail: bool) -> ! {
    process::exit(match ending {
        Ending::Exited(0) => i32::from(must_fail),
        Ending::Exited(code) => code,
        Ending::Signalled(signal) => {
            child::die_of(signal);
            128 + signal
        }
        Ending::TimedOut => TIMED_OUT,
        Ending::NotStarted => 1,
    })
}
