use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, count, dim, plain, short};
use crate::session::{Done, Session};
use clap::Args;
use indicatif::HumanBytes;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem};

#[derive(Args)]
#[command(after_help = examples(&["clean --dry-run", "clean", "clean --delete csv-analysis --yes"]))]
pub struct Clean {
    /// Delete for good the set-aside folders of this skill, or the one at this path
    #[arg(long, value_name = "NAME|PATH", num_args = 1..)]
    delete: Vec<String>,
}

impl Clean {
    pub fn run(self, session: &Session) -> Done {
        let needs_no_question = self.delete.is_empty() || session.flags.yes || session.flags.dry_run;
        let delete = if needs_no_question { self.delete } else { confirmed(session, self.delete)? };
        let collected = session.write(api::Collect { if_due: false, delete })?;
        session.changed(&collected, &collected.outcome, |page| {
            let counts = [
                (collected.folders.len(), "set-aside folder", "to delete", "deleted"),
                (collected.leftovers, "leftover", "to remove", "removed"),
                (collected.packed, "git object", "to pack", "packed"),
            ];
            let is_dry = collected.outcome.dry_run;
            page.indented(|page| {
                for (number, noun, to_do, done) in counts.into_iter().filter(|(number, ..)| *number > 0) {
                    page.line([dim(count(number, noun)), dim(if is_dry { to_do } else { done })]);
                }
                if collected.freed_bytes > 0 {
                    let size = HumanBytes(collected.freed_bytes);
                    page.line([dim(if is_dry {
                        format!("At least {size} to free")
                    } else {
                        format!("{size} freed")
                    })]);
                }
            });
            page.set_aside(&collected.set_aside);
            if !collected.set_aside.is_empty() {
                page.next("Delete one for good:", &["clean", "--delete", "NAME"]);
            }
        })
    }
}

/// The paths of exactly the folders that the person saw, and agreed to lose.
fn confirmed(session: &Session, delete: Vec<String>) -> Result<Vec<String>> {
    let folders = session.rehearse(api::Collect { if_due: false, delete })?.folders;
    let what = count(folders.len(), "set-aside folder");
    if !session.asks() {
        let message = format!("Deleting {what} cannot be undone.");
        return Err(Problem::error(Code::ConfirmationNeeded, message, "Add --yes to go ahead.").into());
    }
    Page::stdout()
        .with(|page| folders.iter().for_each(|folder| page.line([plain(short(folder))])))
        .print()?;
    ask::confirm(&format!("Delete {what}, changes and local files included? It cannot be undone."), false)?;
    Ok(folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect())
}
