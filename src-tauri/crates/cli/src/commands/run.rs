use crate::arguments::{InProject, examples};
use crate::child;
use crate::print::{self, Page, dim, plain, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Code, Problem};
use skillyard_core::run::{Ending, Request};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process;
use std::time::Duration;

/// As `timeout` exits.
const TIMED_OUT: i32 = 124;

#[derive(Args)]
#[command(after_help = examples(&[
    "run -- claude",
    "run --stage gather --input topic=batteries --asset brief.pdf -- claude -p 'Do your task.'",
    "run --stage write --dry-run -- codex",
]))]
pub struct Run {
    #[command(flatten)]
    in_project: InProject,
    /// Only this stage's skills, beside the global ones [default: the stage in use, if any]
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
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
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as topic=batteries")?;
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
        };
        if session.flags.dry_run {
            let plan = skillyard_core::run::plan_run(session.yard.as_ref(), &request)?;
            return session.answer(&plan, |page| page.run_plan(&plan));
        }
        let mut launch = skillyard_core::run::start_run(session.yard.as_ref(), &request)?;
        let id = launch.id;
        let plan = launch.plan.clone();
        let is_plain = !session.flags.json;
        // Standard output is the agent's. And once the terminal is gone, the run must still be put away.
        let say = |words: &dyn Fn(&mut Page)| _ = is_plain && Page::stderr().with(words).print().is_ok();
        say(&|page| page.run_begins(id, &plan));
        let mut told = BTreeSet::new();
        let tell_of_questions = || {
            let open = session.yard.run(api::ListQuestions {}).map(|it| it.questions).unwrap_or_default();
            for question in open.iter().filter(|it| it.run == id && child::is_free() && told.insert(it.id)) {
                say(&|page| page.question(question));
            }
        };
        let ended = child::supervise(
            &mut launch.command,
            plan.timeout_ms.map(Duration::from_millis),
            tell_of_questions,
        );
        let finished = launch.finish(*ended.as_ref().unwrap_or(&Ending::NotStarted));
        let ending = ended.map_err(|cause| {
            let message = format!("{} could not be started: {cause}.", plan.program.display());
            Problem::error(Code::ProgramFailed, message, "Check that it starts by itself.")
        })?;
        let (run, troubles) =
            finished.map_or_else(|it| (None, vec![it.into_problem()]), |it| (Some(it.0), it.1));
        if !is_plain {
            let _ = print::json_aside(
                &json!({ "run": run, "warnings": ([plan.warnings.clone(), troubles.clone()].concat()) }),
            );
        }
        say(&|page| {
            page.problems(&troubles);
            if ending == Ending::TimedOut {
                let limit = print::duration(plan.timeout_ms.unwrap_or_default());
                let message = format!("{} was ended, since the stage's {limit} were up.", plan.agent);
                page.problem(&Problem::error(
                    Code::TimedOut,
                    message,
                    "Raise its timeout_ms in skillyard.json.",
                ));
            }
        });
        process::exit(match ending {
            Ending::Exited(code) => code,
            Ending::Signalled(signal) => {
                child::die_of(signal);
                128 + signal
            }
            Ending::TimedOut => TIMED_OUT,
            Ending::NotStarted => 1,
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["answer", "answer 1 'Only this quarter'", "answer 2 --decline"]))]
pub struct Answer {
    /// The question's number. Without it, lists those that wait
    #[arg(value_name = "ID", requires = "reply")]
    question: Option<i64>,
    /// The answer, or the number of one of its choices
    #[arg(group = "reply", allow_negative_numbers = true)]
    answer: Option<String>,
    /// Tell the agent that you will not answer
    #[arg(long, group = "reply", requires = "question")]
    decline: bool,
}

impl Answer {
    pub fn run(self, session: &Session) -> Done {
        let Some(question) = self.question else {
            let open = session.read(api::ListQuestions {})?;
            return session.answer(&open, |page| {
                for question in &open.questions {
                    page.gap();
                    page.question(question);
                }
                if open.questions.is_empty() {
                    page.line([dim("No agent is waiting for an answer.")]);
                }
            });
        };
        let question = session.write(api::AnswerQuestion { question, answer: self.answer })?;
        let done = match (session.flags.dry_run, self.decline) {
            (true, true) => "Would decline:",
            (true, false) => "Would answer:",
            (false, true) => "Declined:",
            (false, false) => "Answered:",
        };
        session.answer(&question, |page| page.line([strong(done), plain(&question.text)]))
    }
}
