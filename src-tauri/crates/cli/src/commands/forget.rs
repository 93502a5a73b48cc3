use super::changes::names_a_folder;
use crate::arguments::examples;
use crate::print::dim;
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&["forget pdf-extract", "forget ~/.claude/skills/notes", "forget --all"]))]
pub struct Forget {
    /// Skills, or the paths of new folders that `changes` should no longer offer
    #[arg(value_name = "NAME|PATH", required_unless_present = "all")]
    targets: Vec<String>,
    /// Every skill
    #[arg(long, conflicts_with = "targets")]
    all: bool,
}

impl Forget {
    pub fn run(self, session: &Session) -> Done {
        let (folders, skills): (Vec<_>, Vec<_>) = self.targets.into_iter().partition(|it| names_a_folder(it));
        let folders = folders.into_iter().map(PathBuf::from).collect();
        let outcome = session.write(api::Forget { skills, all: self.all, folders })?;
        session.changed(&outcome, &outcome, |page| {
            if outcome.changed {
                page.indented(|page| {
                    page.line([dim(t!("The folders stay as they are, and agents keep them."))])
                });
            }
        })
    }
}
