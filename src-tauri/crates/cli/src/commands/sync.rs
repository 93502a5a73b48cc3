use crate::arguments::examples;
use crate::print::{self, Page};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["sync", "sync acme --dry-run"]))]
pub struct Sync {
    /// Only these remotes
    remotes: Vec<String>,
    /// Send what waits for a team as branches, for pull requests
    #[arg(long)]
    review: bool,
}

impl Sync {
    pub fn run(self, session: &Session) -> Done {
        let synced = session.write(api::SyncRemotes { remotes: self.remotes, review: self.review })?;
        let failure = synced
            .remotes
            .iter()
            .find_map(|remote| remote.problem.as_ref().or_else(|| remote.outcome.as_ref()?.failures.first()));
        if session.flags.json {
            let mut document = serde_json::to_value(&synced)?;
            if let Some(failure) = failure {
                document["error"] = serde_json::to_value(failure)?;
            }
            print::json(&document)?;
        } else {
            for remote in &synced.remotes {
                Page::stdout().with(|page| page.synced(remote, session.flags.dry_run)).print()?;
                Page::stderr().with(|page| page.sync_troubles(remote)).print()?;
            }
        }
        Ok(if failure.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
