use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, plain};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["share rota --to acme --dry-run", "share rota --to acme", "share rota --stop"]))]
pub struct Share {
    /// The skill. All its published versions go, with their notes, and later ones follow at each sync
    name: String,
    /// The team's remote [default: your only team]
    #[arg(long, value_name = "REMOTE")]
    to: Option<String>,
    /// Send no later versions. The team keeps those that it has
    #[arg(long)]
    stop: bool,
}

impl Share {
    pub fn run(self, session: &Session) -> Done {
        let skill = self.name;
        let team = self.to;
        if self.stop {
            return session.change(api::StopSharing { skill, team });
        }
        // A share with no team, or no such skill, goes straight to its refusal.
        if session.asks() && session.read(api::ListRemotes {})?.remotes.iter().any(|remote| remote.team) {
            let planned = session.rehearse(api::Share { skill: skill.clone(), team: team.clone() })?;
            Page::stdout().with(|page| describe(page, &planned)).print()?;
            let question = format!("Send every published version of {skill}? They cannot be called back.");
            ask::confirm(&question, true)?;
        }
        let shared = session.write(api::Share { skill, team })?;
        session.changed(&shared, &shared.outcome, |page| page.indented(|page| describe(page, &shared)))
    }
}

fn describe(page: &mut Page, shared: &api::Shared) {
    for (label, items) in
        [("Versions:", &shared.sent), ("Files:", &shared.files), ("Waiting:", &shared.unsent)]
    {
        if !items.is_empty() {
            page.line([dim(label), plain(items.join(", "))]);
        }
    }
}
