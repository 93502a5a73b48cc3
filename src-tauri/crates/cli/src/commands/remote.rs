use crate::arguments::{Switch, examples};
use crate::session::{Done, Session};
use clap::{Args, Subcommand};
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&[
    "remote add home git@github.com:you/skills.git",
    "remote add acme https://git.example.com/acme/skills.git --team",
    "remote background home off",
]))]
pub struct Remote {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the remotes, and how their last sync went
    List,
    /// Add a remote. Nothing is sent or fetched until you sync
    Add {
        /// What you want to call it
        name: String,
        /// A git repository, or for a team s3://BUCKET/PREFIX too
        url: String,
        /// A team's remote, which gets only the skills that you share to it
        #[arg(long)]
        team: bool,
        /// Do not sync it in the background
        #[arg(long)]
        manual: bool,
    },
    /// Choose whether the open window syncs a remote by itself
    Background {
        /// The remote
        name: String,
        /// On or off
        switch: Switch,
    },
    /// Forget a remote. Nothing there is changed
    #[command(alias = "rm")]
    Remove {
        /// The remote
        name: String,
    },
}

impl Remote {
    pub fn run(self, session: &Session) -> Done {
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let remotes = session.read(api::ListRemotes {})?;
                session.answer(&remotes, |page| page.remotes(&remotes.remotes))
            }
            Action::Add { name, url, team, manual } => {
                let outcome = session.write(api::AddRemote { name, url, team, manual })?;
                session.changed(&outcome, &outcome, |page| {
                    if !outcome.dry_run {
                        page.next(t!("Now sync with it:"), &["sync"]);
                    }
                })
            }
            Action::Background { name, switch } => {
                session.change(api::SetRemote { name, background: switch == Switch::On })
            }
            Action::Remove { name } => session.change(api::RemoveRemote { name }),
        }
    }
}
