use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, short};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::{self, Code, FilePurged, Problem};

#[derive(Args)]
#[command(after_help = examples(&["allow mail tests/server.pem", "allow mail tests/server.pem --off"]))]
pub struct Allow {
    /// The skill
    name: String,
    /// The file's path inside the skill. A new secret in it is held back again
    path: String,
    /// Hold it back again. Copies that were sent stay
    #[arg(long)]
    off: bool,
}

impl Allow {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::AllowFile { skill: self.name, path: self.path, off: self.off })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["purge mail .env --dry-run", "purge mail .env --yes"]))]
pub struct Purge {
    /// The skill
    name: String,
    /// A file or a folder, by its path inside the skill. SKILL.md stays, without its secrets
    path: String,
}

impl Purge {
    pub fn run(self, session: &Session) -> Done {
        let request = api::Purge { skill: self.name, path: self.path };
        if !session.flags.yes && !session.flags.dry_run {
            let planned = session.rehearse(request.clone())?;
            if !session.asks() {
                let message = t!(
                    "Purging {path} from {name} cannot be undone.",
                    path = planned.path,
                    name = planned.name
                );
                return Err(
                    Problem::error(Code::ConfirmationNeeded, message, t!("Add --yes to go ahead.")).into()
                );
            }
            Page::stdout().with(|page| describe(page, &planned)).print()?;
            ask::confirm(
                &t!(
                    "Purge {path} from {name}? It cannot be undone.",
                    path = planned.path,
                    name = planned.name
                ),
                false,
            )?;
        }
        let purged = session.write(request)?;
        session.changed(&purged, &purged.outcome, |page| page.indented(|page| describe(page, &purged)))
    }
}

fn describe(page: &mut Page, purged: &FilePurged) {
    let snapshots = if purged.snapshots > 0 {
        plural!(purged.snapshots, "{count} snapshot", "{count} snapshots")
    } else {
        String::new()
    };
    page.facts([
        (t!("Versions"), purged.versions.join(", ")),
        (t!("Also from"), snapshots),
        (t!("Stays local"), purged.stays.iter().map(|file| short(file)).collect::<Vec<_>>().join(", ")),
    ]);
}
