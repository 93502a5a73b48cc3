use crate::arguments::examples;
use crate::print::{count, dim};
use crate::session::{Done, Session};
use clap::Args;
use indicatif::HumanBytes;
use skillyard_core::api;

#[derive(Args)]
#[command(after_help = examples(&["clean --dry-run", "clean"]))]
pub struct Clean {}

impl Clean {
    pub fn run(self, session: &Session) -> Done {
        let collected = session.write(api::Collect::default())?;
        session.changed(&collected, &collected.outcome, |page| {
            let counts = [
                (collected.folders.len(), "unused folder", "to remove", "removed"),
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
        })
    }
}
