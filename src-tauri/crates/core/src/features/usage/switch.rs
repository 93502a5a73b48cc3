//! Opening the tally, and the switch that erases it.

use crate::Result;
use crate::api::{self, Code, Outcome, Problem};
use crate::library::Library;
use crate::storage::state::Mark;
use crate::storage::tally::{TALLY, Tally};
use crate::storage::{backups, files};
use crate::write::Call;
use std::path::PathBuf;

const OFF: &str = "not_counting";

pub fn path(library: &Library) -> PathBuf {
    library.config.home.join(TALLY)
}

/// Readings take turns by a lock of their own, so that no write waits for one.
fn take_turn(library: &Library) -> Result<fs_err::File> {
    let lock =
        fs_err::File::options().create(true).append(true).open(library.config.home.join("usage.lock"))?;
    lock.file().lock()?;
    Ok(lock)
}

/// None while counting is off. A damaged tally goes to a backup, and `work` is told so.
pub fn with_tally<T>(
    library: &Library,
    work: impl Fn(&Tally, Option<Problem>) -> Result<T>,
) -> Result<Option<T>> {
    let _turn = take_turn(library)?;
    let path = path(library);
    if library.state.get::<Mark>(OFF)?.is_some() {
        // The switch may have been cut short.
        return erase(library).map(|()| None);
    }
    match Tally::open(&path).and_then(|tally| work(&tally, None)) {
        Err(error) if error.is_damage() && crate::storage::state::check(&path).is_err() => {
            let backup = backups::backup_for(&library.config, &path);
            files::move_path(&path, &backup)?;
            let message = phrase!(
                "The tally of uses was damaged, and starts again from the records that agents still have."
            );
            let hint = phrase!("The old one is at {backup}.");
            let notice = problem!(Code::KeptInBackup, message, hint, backup = backup.display());
            work(&Tally::open(&path)?, Some(notice.warning())).map(Some)
        }
        done => done.map(Some),
    }
}

fn erase(library: &Library) -> Result<()> {
    let tally = path(library);
    let copies = files::children(&library.config.backups()).into_iter().map(|folder| folder.join(TALLY));
    let all = [tally.with_extension("db-journal"), tally].into_iter().chain(copies);
    Ok(all.filter(|file| file.exists()).try_for_each(files::remove_file)?)
}

pub fn set(call: &Call, request: api::SetCounting) -> Result<Outcome> {
    let library = call.library();
    let _turn = take_turn(library)?;
    let mark = Mark { key: OFF.to_owned(), value: String::new() };
    if request.on {
        let wording = wording!("Started counting uses");
        return call.commit_irreversible(wording, Vec::new(), |state| state.delete_unlogged(&mark));
    }
    let wording = wording!("Stopped counting uses, and erased the tally");
    let outcome = call.commit_irreversible(wording, Vec::new(), |state| state.put_unlogged(&mark))?;
    if !call.options.dry_run {
        erase(library)?;
    }
    Ok(outcome)
}
