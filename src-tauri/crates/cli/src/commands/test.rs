use crate::arguments::examples;
use crate::print::{Page, junit};
use crate::session::{Done, Session};
use crate::{ask, interrupt};
use clap::{ArgGroup, Args};
use skillyard_core::api::{
    self, Code, Problem, RunKind, SkillPart, TestOptions, TestResult, TestVerdict, Tested,
};
use skillyard_core::{Result, Runnable};
use std::path::PathBuf;
use std::process::ExitCode;

/// With nobody to ask, more starts of the agent than this need --yes or --limit.
const UNASKED: usize = 60;

#[derive(Args)]
struct Running {
    /// The agent's model [default: the agent's]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// How often each case is run on each version [default: 3]
    #[arg(long, value_name = "N", value_parser = from_one_to(100))]
    runs: Option<usize>,
    /// Start the agent at most N times, judging included
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Give tasks your MCP servers, and the connections that the skill names
    #[arg(long)]
    connect: bool,
    /// The time for one run [default: 120 for a trigger case, 600 for a task]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
    /// How many runs go at once [default: 3]
    #[arg(long, value_name = "N", value_parser = from_one_to(16))]
    jobs: Option<usize>,
}

fn from_one_to(most: u64) -> clap::builder::RangedU64ValueParser<usize> {
    (1..=most).into()
}

impl Running {
    fn options(self) -> TestOptions {
        let Self { model, runs, limit, connect, timeout, jobs } = self;
        TestOptions { model, runs, limit, connect, timeout, jobs, ..TestOptions::default() }
    }
}

/// Shows the plan, asks, and then runs it. None in a dry run, which has then been answered.
fn run_when_agreed<O: Runnable<Output = Tested>>(
    session: &Session,
    mut options: TestOptions,
    request: impl Fn(TestOptions) -> O,
) -> Result<Option<TestResult>> {
    interrupt::also_on_termination();
    let plan = session.rehearse(request(options.clone()))?.plan;
    if session.flags.dry_run {
        return session.answer(&plan, |page| page.test_plan(&plan)).map(|_| None);
    }
    Page::stderr().with(|page| page.test_plan(&plan)).print()?;
    let starts = plan.runs + plan.questions;
    if session.asks() {
        let is_plain = plan.approval.is_none();
        ask::confirm(
            if is_plain { t!("Start?") } else { t!("Approve that for this test, and start?") },
            is_plain,
        )?;
    } else if starts > UNASKED && !session.flags.yes && options.limit.is_none() {
        let message = t!(
            "This would start {agent} up to {starts} times, at your cost.",
            agent = plan.agent_name,
            starts
        );
        return Err(Problem::error(Code::ConfirmationNeeded, message, t!("Add --yes, or --limit N.")).into());
    }
    if session.asks() || session.flags.approve {
        options.approval = plan.approval;
    } else if plan.approval.is_some() {
        let hint = t!("Add --approve, or run only the trigger cases with --triggers.");
        let problem = Problem::error(
            Code::UnapprovedCode,
            t!("This test would run code that you have not approved."),
            hint,
        );
        return Err(Problem { details: plan.unapproved, ..problem }.into());
    }
    Ok(session.write(request(options))?.result)
}

#[derive(Args)]
#[command(after_help = examples(&[
    "test translate --agent claude-code --triggers",
    "test translate 2 draft --agent claude-code --runs 2 --limit 200",
    "test translate none 2 --agent claude-code --unless-worse --junit results.xml",
    "test translate --import evals.json",
    "test translate --results",
    "test translate --results 1 --run 3",
]))]
#[command(group(ArgGroup::new("action").required(true).args(["agent", "import", "results", "delete"])))]
pub struct Test {
    /// The skill
    name: String,
    /// One or two of: a version, draft, none. The verdict is on the second [default: the draft, or else the latest]
    #[arg(value_name = "V", num_args = ..=2, requires = "agent")]
    versions: Vec<String>,
    /// Run the cases with claude-code, codex, gemini-cli or opencode
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Only the trigger cases
    #[arg(long, conflicts_with = "tasks")]
    triggers: bool,
    /// Only the tasks
    #[arg(long)]
    tasks: bool,
    /// Run trigger cases without your other skills
    #[arg(long)]
    alone: bool,
    #[command(flatten)]
    running: Running,
    /// Write the results to FILE as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Exit 0 though runs fail, unless the second version is worse or a run errs
    #[arg(long, requires = "versions")]
    unless_worse: bool,
    /// Add the cases of an eval file to the draft
    #[arg(long, value_name = "FILE")]
    import: Option<PathBuf>,
    /// List earlier tests, or show one
    #[arg(long, value_name = "TEST")]
    results: Option<Option<u32>>,
    /// Show the transcripts of these runs of that test
    #[arg(long, value_name = "N", requires = "results", value_delimiter = ',')]
    run: Vec<usize>,
    /// Delete a test's results and transcripts
    #[arg(long, value_name = "TEST")]
    delete: Option<u32>,
}

impl Test {
    pub fn run(self, session: &Session) -> Done {
        let skill = self.name;
        if let Some(file) = self.import {
            let added = session.write(api::ImportCases { skill, file })?;
            return session.changed(&added, &added.outcome, |_| {});
        }
        if let Some(test) = self.delete {
            return session.change(api::DeleteTest { skill, test });
        }
        // A path that cannot be written must not come to light after the runs are paid for.
        let report = self.junit.filter(|_| !session.flags.dry_run).map(fs_err::File::create).transpose()?;
        let result = match (self.agent, self.results.flatten()) {
            (Some(agent), _) => {
                let only = [(self.triggers, RunKind::Trigger), (self.tasks, RunKind::Task)]
                    .into_iter()
                    .find(|(is_on, _)| *is_on);
                let options = TestOptions {
                    only: only.map(|(_, kind)| kind),
                    alone: self.alone,
                    ..self.running.options()
                };
                let request = |options| api::RunTest {
                    skill: skill.clone(),
                    agent: agent.clone(),
                    versions: self.versions.clone(),
                    options,
                };
                let Some(result) = run_when_agreed(session, options, request)? else {
                    return Ok(ExitCode::SUCCESS);
                };
                result
            }
            (None, Some(test)) => session.read(api::GetTest { skill: skill.clone(), test })?,
            (None, None) => {
                let found = session.read(api::GetTests { skill: skill.clone() })?;
                return session.answer(&found, |page| page.tests(&skill, &found));
            }
        };
        if let Some(file) = report {
            junit(file, &skill, &result)?;
        }
        if !self.run.is_empty() {
            let read = |run: &usize| {
                session.read(api::GetRunTranscript { skill: skill.clone(), test: result.id, run: *run })
            };
            let transcripts = self.run.iter().map(read).collect::<Result<Vec<_>>>()?;
            return session.answer(&serde_json::json!({ "transcripts": transcripts }), |page| {
                self.run
                    .iter()
                    .zip(&transcripts)
                    .for_each(|(run, transcript)| page.transcript(&result, *run, transcript));
            });
        }
        session.answer(&result, |page| page.test_result(&skill, &result))?;
        let has_failed = match &result.comparison {
            // Fewer than six cases can give no verdict, and a gate that cannot fail is none.
            Some(it) if self.unless_worse && it.better + it.worse + it.same < 6 => it.worse > it.better,
            Some(comparison) if self.unless_worse => comparison.verdict == TestVerdict::Worse,
            _ => result.arms.iter().any(|arm| arm.failed > 0),
        };
        Ok(if self.results.is_none() && (has_failed || !is_whole(&result)) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

fn is_whole(result: &TestResult) -> bool {
    result.finished == result.planned && result.arms.iter().all(|arm| arm.errors == 0)
}

#[derive(Args)]
#[command(after_help = examples(&[
    "improve translate --agent claude-code",
    "improve translate --agent claude-code --instructions",
    "improve translate --apply 2",
]))]
#[command(group(ArgGroup::new("action").required(true).args(["agent", "apply"])))]
pub struct Improve {
    /// The skill
    name: String,
    /// The agent that the test ran with
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Rewrite the instructions from failed tasks, instead of the description
    #[arg(long)]
    instructions: bool,
    #[command(flatten)]
    running: Running,
    /// Write the proposal of this test into the draft
    #[arg(long, value_name = "TEST")]
    apply: Option<u32>,
}

impl Improve {
    pub fn run(self, session: &Session) -> Done {
        let skill = self.name;
        if let Some(test) = self.apply {
            return session.change(api::ApplyProposal { skill, test });
        }
        let agent = self.agent.unwrap_or_default();
        let part = if self.instructions { SkillPart::Instructions } else { SkillPart::Description };
        let request = |options| api::Improve { skill: skill.clone(), agent: agent.clone(), part, options };
        let Some(result) = run_when_agreed(session, self.running.options(), request)? else {
            return Ok(ExitCode::SUCCESS);
        };
        session.answer(&result, |page| page.test_result(&skill, &result))?;
        Ok(if is_whole(&result) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
