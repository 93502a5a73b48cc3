use crate::arguments::examples;
use crate::print::{accent, dim, good, local_time, plain, strong, warn};
use crate::session::{Done, Session};
use clap::Args;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, Actor, Problem};
use std::path::Path;

#[derive(Args)]
#[command(after_help = examples(&["lint release-notes", "lint ./skills", "lint release-notes --fix"]))]
pub struct Lint {
    /// A folder or file, or a skill: its draft if it has one
    #[arg(value_name = "PATH|NAME")]
    target: String,
    /// Mend what has one right answer, in the skill's draft; starts one if needed
    #[arg(long)]
    fix: bool,
}

impl Lint {
    pub fn run(self, session: &Session) -> Done {
        let fixed = if self.fix { self.mend(session)? } else { Vec::new() };
        let mut problems = session.read(api::Lint { target: self.target.clone() })?.problems;
        let is_fixed = |problem: &Problem| fixed.iter().any(|fixed| fixed.code == problem.code);
        problems.retain(|problem| !(session.flags.dry_run && is_fixed(problem)));
        let mut document = json!({ "problems": problems });
        if self.fix {
            document["fixed"] = json!(fixed);
        }
        session.verdict(&document, &problems, |page| {
            let label = if session.flags.dry_run { accent("would fix:") } else { good("fixed:") };
            fixed.iter().for_each(|problem| page.line([label.clone(), plain(&problem.message)]));
            page.findings(&problems, "No problems");
            if !self.fix
                && !Path::new(&self.target).exists()
                && problems.iter().any(|problem| problem.fixable)
            {
                page.next("Some can be mended for you:", &["lint", &self.target, "--fix"]);
            }
        })
    }

    /// Returns the problems that it mended.
    fn mend(&self, session: &Session) -> Result<Vec<Problem>> {
        let skill = match session.read(api::Show { skill: self.target.clone(), version: None }) {
            Err(_) if Path::new(&self.target).exists() => {
                let hint = "Import it with `skillyard add`, then give its name.";
                return Err(Problem::error("not_in_library", "--fix writes only to drafts.", hint).into());
            }
            found => found?.skill,
        };
        let (name, path) = (skill.name, String::from("SKILL.md"));
        let version = skill.has_draft.then(|| "draft".into());
        let file = session.read(api::ReadFile { skill: skill.id.clone(), path: path.clone(), version })?;
        let (mut text, mut fixed) = (file.text.unwrap_or_default(), Vec::<Problem>::new());
        // One fix can uncover the next problem, so the text is checked again after each.
        loop {
            let checked =
                session.read(api::CheckText { name: name.clone(), text: text.clone(), files: Vec::new() })?;
            let untried =
                |problem: &Problem| problem.fixable && fixed.iter().all(|fixed| fixed.code != problem.code);
            let Some(problem) = checked.problems.into_iter().find(untried) else { break };
            text = session.read(api::FixText { name: name.clone(), text, code: problem.code.clone() })?.text;
            fixed.push(problem);
        }
        if !fixed.is_empty() && !session.flags.dry_run {
            session.write(api::Edit { skill: skill.id })?;
            session.write(api::SaveFile { name, path, text, expected: None })?;
        }
        Ok(fixed)
    }
}

#[derive(Args)]
#[command(after_help = examples(&["doctor", "doctor --fix"]))]
pub struct Doctor {
    /// Mend missing, dangling and outdated links, and restore missing drafts
    #[arg(long)]
    fix: bool,
}

impl Doctor {
    pub fn run(self, session: &Session) -> Done {
        let repaired = self.fix.then(|| session.write(api::Repair {})).transpose()?;
        let mut problems = session.read(api::Doctor {})?.problems;
        let mut document = json!({});
        if let Some(outcome) = &repaired {
            let unreported = |failure: &&Problem| problems.iter().all(|problem| problem.path != failure.path);
            let failures: Vec<Problem> = outcome.failures.iter().filter(unreported).cloned().collect();
            problems.extend(failures);
            document = json!(outcome);
        }
        document["problems"] = json!(problems);
        session.verdict(&document, &problems, |page| {
            if let Some(outcome) = repaired.as_ref().filter(|outcome| outcome.changed) {
                page.outcome(outcome);
                page.problems(&outcome.warnings);
            }
            page.findings(&problems, "Every link is as it should be");
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["log", "log --limit 100"]))]
pub struct Log {
    /// How many operations to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Only those before this one
    #[arg(long, value_name = "ID")]
    before: Option<i64>,
}

impl Log {
    pub fn run(self, session: &Session) -> Done {
        let log = session.read(api::GetLog { limit: Some(self.limit), before: self.before })?;
        session.answer(&log, |page| {
            page.table(log.operations.iter().map(|operation| {
                let actor = match operation.actor {
                    Actor::Window => "window",
                    Actor::CommandLine => "command line",
                    Actor::Skillyard => "automatic",
                };
                let (time, undone) = (dim(local_time(operation.time)), warn("undone").when(operation.undone));
                [strong(format!("{:>2}", operation.id)), time, dim(actor), undone, plain(&operation.summary)]
            }));
            match log.operations.last() {
                Some(oldest) if log.more => {
                    page.next("Earlier:", &["log", "--before", &oldest.id.to_string()])
                }
                Some(_) => {}
                None => page.line([dim("Nothing has been done yet.")]),
            }
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["undo", "undo 12"]))]
pub struct Undo {
    /// The operation's number in the log. Undoing an undo does it again
    #[arg(value_name = "ID")]
    operation: Option<i64>,
}

impl Undo {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::Undo { operation: self.operation })
    }
}
