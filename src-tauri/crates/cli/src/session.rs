//! What every command is given: the open library, and the ways to answer.

use crate::arguments::Flags;
use crate::print::{self, Page};
use crate::progress::Meter;
use crate::terminal::at_terminal;
use crate::{ask, interrupt};
use serde::Serialize;
use skillyard_core::api::{Actor, Code, Consent, FixKind, OnFlagged, Outcome, Problem, Severity};
use skillyard_core::{Config, Options, Result, Runnable, Yard};
use std::cell::RefCell;
use std::process::ExitCode;
use std::sync::Arc;

/// An `Err` is printed as the command's failure; an exit code means that it has answered.
pub type Done = Result<ExitCode>;

pub struct Session {
    pub yard: Yard,
    pub flags: Flags,
    /// Those that were printed, for the questions that may follow the command.
    pub warnings: RefCell<Vec<Problem>>,
}

impl Session {
    pub fn open(flags: Flags) -> Result<Self> {
        let yard = Yard::open(Config::of_this_process(Actor::CommandLine)?)?;
        Ok(Self { yard, flags, warnings: RefCell::default() })
    }

    /// For a server, which opens the library itself and acts for its callers.
    pub fn serving(&self, actor: Actor) -> Result<Config> {
        if self.flags.dry_run || self.flags.move_aside || self.flags.approve {
            let message = t!("A server takes none of --dry-run, --move-aside and --approve.");
            return Err(Problem::error(Code::NotForServers, message, t!("Leave the flag out.")).into());
        }
        Config::of_this_process(actor)
    }

    pub fn read<O: Runnable>(&self, request: O) -> Result<O::Output> {
        self.run(request, Options::default())
    }

    /// Reads on another core while `work` goes on.
    pub fn read_beside<O: Runnable, T>(
        &self,
        request: O,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<(O::Output, T)> {
        let reading = std::thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(move || Yard::open(Config::of_this_process(Actor::CommandLine)?)?.run(request))?;
        let done = work();
        let read = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((read?, done?))
    }

    /// If it is refused for a flagged skill or for want of approval, a person at the terminal is asked.
    pub fn write<O: Runnable>(&self, request: O) -> Result<O::Output> {
        self.write_answered(request, self.unasked_on_flagged())
    }

    /// As `write`, when the person has been asked about flagged skills already.
    pub fn write_answered<O: Runnable>(&self, request: O, mut on_flagged: OnFlagged) -> Result<O::Output> {
        let mut consent = match self.flags {
            Flags { approve: true, .. } => Consent::All,
            Flags { yes: true, .. } => Consent::FirstUse,
            _ => Consent::None,
        };
        let mut approved = Vec::new();
        loop {
            let error = match self.run(request.clone(), self.options(consent, on_flagged.clone())) {
                Err(error) if self.asks() => error,
                answer => return answer,
            };
            let Problem { code, fixes, .. } = error.problem();
            let mut requests = fixes.first().map(|fix| fix.approves.clone()).unwrap_or_default();
            requests.retain(|request| !approved.contains(&request.tree));
            if requests.is_empty() {
                return Err(error);
            }
            let can_leave_out = fixes.iter().any(|fix| fix.kind == FixKind::LeaveOut);
            if *code != Code::Flagged {
                ask::for_approval(&requests)?;
            } else if !ask::about_flagged(&requests, can_leave_out)? {
                on_flagged = OnFlagged::LeaveOut(requests.drain(..).map(|request| request.name).collect());
            }
            approved.extend(requests.into_iter().map(|request| request.tree));
            consent = Consent::Trees(approved.clone());
        }
    }

    pub fn write_with<O: Runnable>(&self, request: O, consent: Consent) -> Result<O::Output> {
        self.run(request, self.options(consent, self.unasked_on_flagged()))
    }

    fn unasked_on_flagged(&self) -> OnFlagged {
        if self.asks() { OnFlagged::Ask } else { OnFlagged::Accept }
    }

    fn options(&self, consent: Consent, on_flagged: OnFlagged) -> Options {
        let mut options = Options::default();
        options.dry_run = self.flags.dry_run;
        options.move_aside = self.flags.move_aside;
        options.consent = consent;
        options.on_flagged = on_flagged;
        options
    }

    /// What a write would do.
    pub fn rehearse<O: Runnable>(&self, request: O) -> Result<O::Output> {
        let mut options = Options::default();
        options.dry_run = true;
        self.run(request, options)
    }

    fn run<O: Runnable>(&self, request: O, mut options: Options) -> Result<O::Output> {
        let meter = Arc::new(Meter::default());
        let reporter = meter.clone();
        options.progress = Some(Arc::new(move |progress| reporter.show(&progress)));
        let output = interrupt::cancellable(|cancelled| {
            options.cancelled = cancelled;
            self.yard.run_with(request, &options)
        });
        meter.clear();
        if let Some(notice) = self.yard.take_notice() {
            Page::stderr().with(|page| page.problem(&notice)).print()?;
        }
        output
    }

    /// Whether a person is there, and wants to be asked.
    pub fn asks(&self) -> bool {
        let Flags { json, yes, dry_run, .. } = self.flags;
        !(json || yes || dry_run) && at_terminal()
    }

    /// Prints `value` as JSON, or else what `text` writes.
    pub fn answer(&self, value: &impl Serialize, text: impl FnOnce(&mut Page)) -> Done {
        if self.flags.json {
            print::json(value)?;
        } else {
            Page::stdout().with(text).print()?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// For a run, whose standard output is the agent's. Once the terminal is gone, it must still be put away.
    pub fn aside(&self, text: impl FnOnce(&mut Page)) {
        if !self.flags.json {
            let _ = Page::stderr().with(text).print();
        }
    }

    /// Answers, and fails if any of `problems` is an error.
    pub fn verdict(
        &self,
        value: &impl Serialize,
        problems: &[Problem],
        text: impl FnOnce(&mut Page),
    ) -> Done {
        self.answer(value, text)?;
        let failed = problems.iter().any(|problem| problem.severity == Severity::Error);
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    /// Runs a write whose outcome says it all.
    pub fn change(&self, request: impl Runnable<Output = Outcome>) -> Done {
        let outcome = self.write(request)?;
        self.changed(&outcome, &outcome, |_| {})
    }

    /// Answers for a write: its outcome, then what `more` adds, then its warnings and failures.
    pub fn changed(&self, value: &impl Serialize, outcome: &Outcome, more: impl FnOnce(&mut Page)) -> Done {
        self.report(value, outcome, |page| {
            page.outcome(outcome);
            more(page);
        })
    }

    /// As `changed`, for a command that tells the outcome in its own words.
    pub fn report(&self, value: &impl Serialize, outcome: &Outcome, text: impl FnOnce(&mut Page)) -> Done {
        if self.flags.json {
            let mut document = serde_json::to_value(value)?;
            if let Some(first) = outcome.failures.first() {
                document["error"] = serde_json::to_value(first)?;
            }
            print::json(&document)?;
        } else {
            Page::stdout().with(text).print()?;
            Page::stderr().with(|page| page.troubles(outcome)).print()?;
            self.warnings.borrow_mut().extend(outcome.warnings.iter().cloned());
        }
        if outcome.changed && !outcome.dry_run {
            // Nobody asked for this, so its troubles are left for `clean` and `doctor` to tell.
            let _ = self.yard.run(skillyard_core::api::Collect { if_due: true, delete: Vec::new() });
        }
        Ok(if outcome.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
