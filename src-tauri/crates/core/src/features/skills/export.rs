//! Writing a skill out, as a folder or a zip.

use crate::Result;
use crate::api::{self, Code, Exported};
use crate::library::privacy::{leaving, notices};
use crate::library::{DRAFT, comparing, drafts, siblings};
use crate::storage::files::{Flush, is_occupied, move_path};
use crate::write::Call;
use skillyard_skill::Phrase;

pub fn export(call: &Call, request: api::Export) -> Result<Exported> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let version = comparing::version_at(library, &entry, request.version.as_deref())?;
    leaving::require_clear(library, &entry.name, &version)?;
    let files = library.repo.listing(&version.tree)?;
    let to = library.config.absolute(&request.to);
    let is_zip =
        to.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip") || it.eq_ignore_ascii_case("skill"));
    let path = if is_zip { to.clone() } else { to.join(&entry.name) };
    if is_occupied(&path) {
        let hint = phrase!("Choose another place, or move that away.");
        return Err(problem!(Code::Exists, "{path} already exists.", hint, path = path.display())
            .at(path)
            .into());
    }
    let mut exported =
        Exported { path: path.clone(), files: files.keys().cloned().collect(), warnings: Vec::new() };
    if version.label == DRAFT {
        exported.warnings.extend(notices::left_out(
            &entry.name,
            &drafts::draft_paths(library, &entry.name)?.private,
            Phrase::NONE,
        ));
    }
    let needed = siblings::needed_siblings(library, &entry.name, &version.tree)?;
    if !needed.is_empty() {
        let message = phrase!("{name} needs {names} beside it.");
        let hint = phrase!("Export those to the same place.");
        let problem =
            problem!(Code::SiblingNeeded, message, hint, name = entry.name, names = needed.join(", "));
        exported.warnings.push(problem.warning().about(&entry.name));
    }
    if call.options.dry_run {
        return Ok(exported);
    }
    leaving::note_departure(library, &entry.name, &version.tree, path.display())?;
    let staging = tempfile::tempdir_in(library.config.scratch())?;
    let staged = staging.path().join(&entry.name);
    if is_zip {
        if let Err(error) = skillyard_fetch::write_zip(&staged, &entry.name, library.repo.zip_entries(&files))
        {
            // Damage is told as that, and not as a zip that could not be written.
            files.values().try_for_each(|blob| library.repo.require_intact(blob))?;
            return Err(error.into());
        }
    } else {
        library.repo.write_out(&files, &staged)?;
    }
    Flush::all_of(&staged)?;
    move_path(&staged, &path)?;
    Ok(exported)
}
