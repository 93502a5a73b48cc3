use super::draft::hand_over;
use crate::arguments::examples;
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["rename line-count lines"]))]
pub struct Rename {
    /// A skill of your own, or an imported one. If you share it, your teammates' copies follow
    name: String,
    /// Its new name
    new: String,
}

impl Rename {
    pub fn run(self, session: &Session) -> Done {
        let renamed = session.write(api::Rename { skill: self.name, to: self.new })?;
        session.changed(&renamed, &renamed.outcome, |_| {})
    }
}

#[derive(Args)]
#[command(after_help = examples(&["duplicate pdf-extract invoice-extract"]))]
pub struct Duplicate {
    /// The skill whose draft, or else latest version, is copied
    name: String,
    /// The name of the copy, which starts as a draft
    new: String,
    /// Print the draft's folder
    #[arg(long)]
    path: bool,
}

impl Duplicate {
    pub fn run(self, session: &Session) -> Done {
        hand_over(
            session,
            &session.write(api::Duplicate { skill: self.name, to: self.new })?,
            self.path,
            None,
        )
    }
}
