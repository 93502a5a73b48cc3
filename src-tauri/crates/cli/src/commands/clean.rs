use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, plain, short};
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
            let (folders, leftovers, packed) =
                (collected.folders.len(), collected.leftovers, collected.packed);
            let is_dry = collected.outcome.dry_run;
            let counts = if is_dry {
                [
                    (
                        folders > 0,
                        plural!(
                            folders,
                            "{count} set-aside folder to delete",
                            "{count} set-aside folders to delete"
                        ),
                    ),
                    (
                        leftovers > 0,
                        plural!(leftovers, "{count} leftover to remove", "{count} leftovers to remove"),
                    ),
                    (
                        packed > 0,
                        plural!(packed, "{count} git object to pack", "{count} git objects to pack"),
                    ),
                ]
            } else {
                [
                    (
                        folders > 0,
                        plural!(
                            folders,
                            "{count} set-aside folder deleted",
                            "{count} set-aside folders deleted"
                        ),
                    ),
                    (
                        leftovers > 0,
                        plural!(leftovers, "{count} leftover removed", "{count} leftovers removed"),
                    ),
                    (packed > 0, plural!(packed, "{count} git object packed", "{count} git objects packed")),
                ]
            };
            page.indented(|page| {
                for (_, text) in counts.into_iter().filter(|(applies, _)| *applies) {
                    page.line([dim(text)]);
                }
                if collected.freed_bytes > 0 {
                    let size = HumanBytes(collected.freed_bytes);
                    page.line([dim(if is_dry {
                        t!("At least {size} to free", size)
                    } else {
                        t!("{size} freed", size)
                    })]);
                }
            });
            page.set_aside(&collected.set_aside);
            if !collected.set_aside.is_empty() {
                page.next(t!("Delete one for good:"), &["clean", "--delete", "NAME"]);
            }
        })
    }
}

/// The paths of exactly the folders that the person saw, and agreed to lose.
fn confirmed(session: &Session, delete: Vec<String>) -> Result<Vec<String>> {
    let folders = session.rehearse(api::Collect { if_due: false, delete })?.folders;

    if !session.asks() {
        let message = plural!(
            folders.len(),
            "Deleting {count} set-aside folder cannot be undone.",
            "Deleting {count} set-aside folders cannot be undone."
        );
        return Err(Problem::error(Code::ConfirmationNeeded, message, t!("Add --yes to go ahead.")).into());
    }
    Page::stdout()
        .with(|page| folders.iter().for_each(|folder| page.line([plain(short(folder))])))
        .print()?;
    let question = plural!(
        folders.len(),
        "Delete {count} set-aside folder, changes and local files included? It cannot be undone.",
        "Delete {count} set-aside folders, changes and local files included? It cannot be undone."
    );
    ask::confirm(&question, false)?;
    Ok(folders.iter().map(|folder| folder.to_string_lossy().into_owned()).collect())
}
