//! One run of one case on one arm.

use super::checking::{self, Work};
use super::furnishing;
use super::plan::{Plan, Round};
use crate::Result;
use crate::agents::headless::Liberty;
use crate::agents::transcript::base_folder;
use crate::api::{Code, Problem, RunKind, RunOutcome, RunStep, RunTranscript, TestOptions, TestRun};
use crate::features::headless::{Driver, Job, Ran, Workspace};
use crate::library::{cases, privacy};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::Duration;

const TRIGGER_SECONDS: u64 = 120;
const TASK_SECONDS: u64 = 600;
const KEPT_OF_A_STEP: usize = 16_000;

pub struct Trial<'a> {
    pub plan: &'a Plan,
    pub driver: &'a Driver,
    pub options: &'a TestOptions,
    /// A copy of the files that the cases come with, where the agent cannot read it.
    pub case_files: &'a Path,
    pub workspace: Workspace,
    pub round: Round,
    pub arm: usize,
    pub number: usize,
}

impl Trial<'_> {
    /// Fails only if it is cancelled, or for a fault of our own.
    pub fn run(self) -> Result<(TestRun, RunTranscript)> {
        let name = &self.plan.entry.name;
        let case = &self.plan.cases[self.round.case];
        let is_task = self.round.kind == RunKind::Task;
        let inputs = furnishing::inputs(self.plan, self.round);
        let mut prompt = case.prompt.clone();
        if !inputs.is_empty() {
            prompt = format!("{prompt}\n\nFiles: {}", case.files.join(", "));
        }
        let job = Job {
            prompt: &prompt,
            liberty: if is_task { Liberty::Work } else { Liberty::Choose },
            skill: name,
            with_builtins: !is_task && !self.options.alone,
            timeout: Duration::from_secs(self.options.timeout.unwrap_or(if is_task {
                TASK_SECONDS
            } else {
                TRIGGER_SECONDS
            })),
        };
        let Ran { account, error, took } = self.driver.run(&self.workspace, &job)?;
        let skills = || account.steps.iter().filter_map(|step| step.skill.as_ref());
        let picked = skills().find(|skill| *skill == name).or(skills().next()).cloned();
        let mut error = error.or_else(|| account.steps.iter().find_map(|step| self.look_outside(step)));
        let mut transcript =
            RunTranscript { answer: account.answer().to_owned(), steps: account.steps, ..Default::default() };
        let mut passed = Some(picked.as_ref() == Some(name)) == case.should_trigger;
        let mut met = Vec::new();
        if is_task {
            let paths = checking::paths_in(self.driver, &self.workspace);
            transcript.files = checking::outputs(&self.workspace, &paths, &inputs);
            let script =
                |path: &str| self.case_files.join(cases::located(&self.plan.files, path).unwrap_or_default());
            let work = Work {
                driver: self.driver,
                workspace: &self.workspace,
                case,
                transcript: &transcript,
                paths: &paths,
                script: &script,
            };
            match error.is_none().then(|| work.check()) {
                Some(Ok(results)) => (met, transcript.evidence) = results.into_iter().unzip(),
                Some(Err(cancel)) if cancel.problem().code == Code::Cancelled => return Err(cancel),
                Some(Err(failure)) => error = Some(failure.into_problem()),
                None => {}
            }
            passed = met.iter().all(|met| *met == Some(true));
        }
        let run = TestRun {
            number: self.number,
            case: self.round.case,
            arm: self.arm,
            kind: self.round.kind,
            outcome: match error {
                Some(_) => RunOutcome::Error,
                None if passed => RunOutcome::Passed,
                None => RunOutcome::Failed,
            },
            picked,
            met,
            error,
            refused: if is_task { account.refused } else { 0 },
            model: account.model,
            tokens: account.tokens,
            seconds: took.as_millis() as f64 / 1000.0,
        };
        Ok((self.driver.blanking.hide_in(&run)?, self.fit_to_keep(transcript)?))
    }

    /// The user's own rules can let an agent out of its folder. What it then read may have been the answers.
    fn look_outside(&self, step: &RunStep) -> Option<Problem> {
        let loaded_from = step.skill.as_ref().and_then(|_| base_folder(&step.output));
        let is_named = |folder: &&PathBuf| {
            step.input.contains(&format!("{}{MAIN_SEPARATOR}", folder.display()))
                || loaded_from.is_some_and(|it| Path::new(it).starts_with(folder))
        };
        let folder = self.driver.closed.iter().find(is_named).filter(|_| !step.failed)?;
        let message =
            phrase!("The agent reached into {path}, which has other versions or the expected answers.");
        Some(problem!(Code::SawOutside, message, "The run is not counted.", path = folder.display()))
    }

    fn fit_to_keep(&self, transcript: RunTranscript) -> Result<RunTranscript> {
        let mut kept = self.driver.blanking.hide_in(&transcript)?;
        let steps = kept.steps.iter_mut().flat_map(|step| [&mut step.input, &mut step.output]);
        for text in steps {
            text.truncate(text.floor_char_boundary(KEPT_OF_A_STEP));
            *text = privacy::blanked(text);
        }
        let files = kept.files.iter_mut().flat_map(|file| &mut file.text);
        for text in files.chain(&mut kept.evidence).chain([&mut kept.answer]) {
            *text = privacy::blanked(text);
        }
        Ok(kept)
    }
}
