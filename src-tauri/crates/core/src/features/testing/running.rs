//! Carrying out a plan, and keeping each run as soon as it has ended.

use super::plan::{Plan, Round};
use super::trial::Trial;
use super::{approval, furnishing, results};
use crate::Result;
use crate::api::{self, Code, Phase, Problem, TestOptions, TestPlan, TestResult, Tested};
use crate::features::headless::{Driver, is_lasting};
use crate::library::{noticing, test_results};
use crate::storage::test_results::{Heading, Proposal, StoredArm, StoredTest};
use crate::write::Call;
use std::path::Path;
use std::sync::mpsc;

const JOBS: usize = 3;
const MOST_JOBS: usize = 16;

/// After so many errors in a row, the rest would most likely only cost money.
const ERRORS_IN_A_ROW: usize = 6;

pub fn test(call: &Call, request: api::RunTest) -> Result<Tested> {
    let library = call.library();
    let options = &request.options;
    let driver = Driver::new(call, &request.agent, options.model.clone())?;
    let mut plan = Plan::new(library, &request.skill, &request.versions)?;
    plan.schedule(options, |_| true)?;
    let view = plan.view(library, &driver, options)?;
    if call.options.dry_run {
        return Ok(Tested { plan: view, result: None });
    }
    require_approval(&view, options)?;
    Ok(Tested { result: Some(carry_out(call, &plan, &view, driver, options, None)?), plan: view })
}

pub(super) fn require_approval(view: &TestPlan, options: &TestOptions) -> Result<()> {
    if view.approval.is_some() && view.approval != options.approval {
        let hint = phrase!("Approve it for this test, or run only the trigger cases.");
        let problem =
            problem!(Code::UnapprovedCode, "This test would run code that you have not approved.", hint);
        return Err(problem.with_details(view.unapproved.clone()).into());
    }
    Ok(())
}

pub(super) fn carry_out(
    call: &Call,
    plan: &Plan,
    view: &TestPlan,
    mut driver: Driver,
    options: &TestOptions,
    proposal: Option<Proposal>,
) -> Result<TestResult> {
    let library = call.library();
    let name = &plan.entry.name;
    driver.closed.extend(furnishing::other_copies(library, plan, &driver)?);
    if options.connect {
        driver.connect(call, &approval::connections(library, plan)?)?;
    }
    let scratch = tempfile::tempdir_in(library.config.scratch())?;
    let case_files = scratch.path().join(name);
    library.repo.write_out(&plan.files, &case_files)?;
    let mut arms = Vec::new();
    for arm in &plan.arms {
        let subject = arm.tree.as_ref().map(|_| results::subject_of(library, &arm.files)).transpose()?;
        arms.push(StoredArm { version: arm.version.clone(), subject });
    }
    let mut heading = Heading {
        time: (library.config.clock)(),
        agent: driver.id.clone(),
        agent_name: driver.title.clone(),
        alone: options.alone,
        planned: view.runs,
        arms,
        cases: plan.cases.clone(),
        cases_id: plan.cases_id.clone(),
        notes: view.notes.clone(),
        stopped: None,
        proposal,
    };
    let next = test_results::of(library, name)?.first().map_or(1, |last| last.id + 1);
    let stored = StoredTest::create(&library.config, name, next, &heading)?;

    let mut session = Session {
        call,
        plan,
        driver: &driver,
        options,
        stored: &stored,
        case_files: &case_files,
        started: 0,
        finished: 0,
        errors_in_a_row: 0,
    };
    if let Err(error) = session.run_all() {
        heading.stopped = Some(match error.into_problem() {
            Problem { code: Code::Cancelled, .. } => {
                problem!(Code::Cancelled, "You stopped this test.", "").note()
            }
            problem => problem,
        });
        stored.put_heading(&heading)?;
    }
    noticing::announce(library);
    results::whole(library, name, &stored)
}

struct Session<'a> {
    call: &'a Call<'a>,
    plan: &'a Plan,
    driver: &'a Driver,
    options: &'a TestOptions,
    stored: &'a StoredTest,
    case_files: &'a Path,
    started: usize,
    finished: usize,
    errors_in_a_row: usize,
}

impl Session<'_> {
    /// The arms take turns, and turns at going first. Only one is on the disk at a time, so none can see another.
    fn run_all(&mut self) -> Result<()> {
        self.report();
        let mut arms: Vec<_> = (0..self.plan.arms.len()).collect();
        for rounds in self.plan.rounds.chunks(self.options.jobs.unwrap_or(JOBS).clamp(1, MOST_JOBS)) {
            arms.iter().try_for_each(|arm| self.run_at_once(rounds, *arm))?;
            arms.reverse();
        }
        Ok(())
    }

    fn report(&self) {
        let total = self.plan.rounds.len() * self.plan.arms.len();
        self.call.options.report(Phase::Testing, self.finished as u64, Some(total as u64));
    }

    fn run_at_once(&mut self, rounds: &[Round], arm: usize) -> Result<()> {
        let Self { plan, driver, options, case_files, .. } = *self;
        let mut trials = Vec::new();
        for &round in rounds {
            let workspace = furnishing::furnish(
                self.call.library(),
                plan,
                driver,
                &plan.arms[arm],
                round,
                options.alone,
            )?;
            self.started += 1;
            trials.push(Trial {
                plan,
                driver,
                options,
                case_files,
                workspace,
                round,
                arm,
                number: self.started,
            });
        }
        let mut stop = Ok(());
        std::thread::scope(|scope| {
            let (sender, ended) = mpsc::channel();
            for trial in trials {
                let sender = sender.clone();
                scope.spawn(move || sender.send(trial.run()).is_ok());
            }
            drop(sender);
            // What is under way is paid for, so it is kept whatever becomes of the others.
            for ran in ended {
                let kept = ran.and_then(|(run, transcript)| {
                    self.stored.add_run(&run, &transcript)?;
                    self.go_on_after(run.error)
                });
                stop = stop.clone().and(kept);
            }
        });
        stop
    }

    fn go_on_after(&mut self, error: Option<Problem>) -> Result<()> {
        self.finished += 1;
        self.report();
        self.errors_in_a_row = if error.is_some() { self.errors_in_a_row + 1 } else { 0 };
        match error.filter(|error| is_lasting(error) || self.errors_in_a_row >= ERRORS_IN_A_ROW) {
            Some(error) => Err(error.into()),
            None => Ok(()),
        }
    }
}
