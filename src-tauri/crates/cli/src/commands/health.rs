use crate::arguments::examples;
use crate::print::{dim, local_time, plain, run_in_brief, strong, warn};
use crate::session::{Done, Session};
use crate::words::summary_of;
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Actor, Problem};

#[derive(Args)]
#[command(after_help = examples(&["doctor", "doctor --fix"]))]
pub struct Doctor {
    /// Fix a damaged Library, and missing or outdated folders, links and drafts
    #[arg(long)]
    fix: bool,
}

impl Doctor {
    pub fn run(self, session: &Session) -> Done {
        let repaired = self.fix.then(|| session.write(api::Repair {})).transpose()?;
        if !self.fix {
            // What it finds, `Doctor` then tells of. Fixing reads every file anyway.
            session.read(api::CheckRepository {})?;
        }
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
            if let Some(outcome) = &repaired {
                if outcome.changed {
                    page.outcome(outcome);
                }
                // Finishing an earlier change counts as none, and may still set a folder aside.
                let is_news =
                    |it: &&Problem| outcome.changed || problems.iter().all(|problem| problem.code != it.code);
                outcome.warnings.iter().filter(is_news).for_each(|warning| page.problem(warning));
            }
            page.findings(&problems, t!("Every folder and link is as it should be"));
        })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["log", "log --limit 100", "log --run 12"]))]
pub struct Log {
    /// How many operations to show
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    limit: u32,
    /// Only those before this one
    #[arg(long, value_name = "ID")]
    before: Option<i64>,
    /// Show this run, with its task and each use of its tools
    #[arg(long, value_name = "ID", conflicts_with_all = ["limit", "before"])]
    run: Option<i64>,
}

impl Log {
    pub fn run(self, session: &Session) -> Done {
        if let Some(run) = self.run {
            let detail = session.read(api::GetRun { run })?;
            return session.answer(&detail, |page| page.run_detail(&detail));
        }
        let log = session.read(api::GetLog { limit: Some(self.limit), before: self.before })?;
        session.answer(&log, |page| {
            page.table(log.operations.iter().map(|operation| {
                let actor = match operation.actor {
                    Actor::Window => t!("window"),
                    Actor::CommandLine => t!("command line"),
                    Actor::Skillyard => t!("automatic"),
                    Actor::Agent => t!("agent"),
                    Actor::Http => "HTTP",
                };
                let time = dim(local_time(operation.time));
                let undone = warn(t!("undone")).when(operation.undone);
                let summary = summary_of(&operation.summary, &operation.wording, operation.direction);
                let summary = match &operation.run {
                    Some(run) => t!("{summary}: {run}", summary, run = run_in_brief(run)),
                    None => summary,
                };
                [strong(format!("{:>2}", operation.id)), time, dim(actor), undone, plain(summary)]
            }));
            for operation in log.operations.iter().filter(|it| !it.from_team.is_empty()) {
                page.gap();
                page.line([strong(t!("From your team, in operation {id}:", id = operation.id))]);
                page.indented(|page| page.team_changes(&operation.from_team));
            }
            match log.operations.last() {
                Some(oldest) if log.more => {
                    page.next(t!("Earlier:"), &["log", "--before", &oldest.id.to_string()])
                }
                Some(_) => {}
                None => page.line([dim(t!("Nothing has been done yet."))]),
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
