//! The step that takes a draft and the working folders to the new name. It is safe to repeat.

use crate::Result;
use crate::api::Code;
use crate::deploy::folders::{self, Staged, aside};
use crate::library::Library;
use crate::library::drafts::{self, snapshots};
use crate::storage::files::{self, Listing};
use crate::storage::state::{Draft, Rename};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::write::versions::set_name;
use skillyard_skill::SKILL_FILE;

pub fn carry_out(library: &Library, lock: &WriteLock, rename: &Rename, report: &mut Report) -> Result<()> {
    if library.state.get::<Draft>(&rename.to)?.is_some() {
        move_draft(library, lock, rename)?;
        if let Some(folder) = drafts::own_folder(library, &rename.to).filter(|it| !it.ends_with(&rename.to)) {
            let message =
                phrase!("Your folder {path} keeps its name, and other tools expect it to be {name}.");
            let hint = phrase!("Rename it, and choose it again with `skillyard edit --folder`.");
            let note = problem!(Code::NameMismatch, message, hint, path = folder.display(), name = rename.to);
            report.warnings.push(note.note().about(&rename.to));
        }
    }
    // The folders are set aside only for a moment, which is not worth telling.
    let mut leaving = Report::default();
    folders::reconcile(library, lock, &[rename.from.clone()].into(), &[], &Staged::default(), &mut leaving)?;
    report.failures.extend(leaving.failures);
    aside::hand_over(&library.config, rename)
}

fn move_draft(library: &Library, lock: &WriteLock, Rename { from, to, .. }: &Rename) -> Result<()> {
    let old = library.config.draft(from);
    let new = library.config.draft(to);
    drafts::make_room(&library.config, to)?;
    if drafts::is_draft(&library.config, &old) && !files::is_occupied(&new) {
        files::rename(&old, &new)?;
    }
    snapshots::keep_spares(library, from, &Listing::new())?;
    let before = drafts::read_draft(library, to)?.0;
    let Some(skill_file) = before.get(SKILL_FILE) else { return Ok(()) };
    let is_renamed =
        skillyard_skill::read(&library.repo.read(&skill_file.id)?, from).is_ok_and(|it| it.skill.name == *to);
    let mut after = drafts::mended_draft(library, to)?;
    // A header that cannot be read stays as it is, and checking the draft says what is wrong with its name.
    if is_renamed || set_name(&library.repo, &mut after, to).is_err() {
        return snapshots::snapshot(library, lock, to);
    }
    after.retain(|path, blob| before.get(path) != Some(blob));
    drafts::write_draft(
        library,
        lock,
        to,
        &after.into_iter().map(|(path, blob)| (path, Some(blob))).collect(),
    )
}
