//! Writing a skill out, as a folder or a zip.

use crate::api::{self, Exported};
use crate::files::{is_occupied, move_path};
use crate::{Call, Result};

pub fn export(call: &Call, request: api::Export) -> Result<Exported> {
    let entry = call.find(&request.skill)?;
    let files = call.files_at(&entry, request.version.as_deref())?;
    let to = call.config.absolute(&request.to);
    let is_zip =
        to.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip") || it.eq_ignore_ascii_case("skill"));
    let path = if is_zip { to.clone() } else { to.join(&entry.name) };
    if is_occupied(&path) {
        let hint = "Choose another place, or move that away.";
        return Err(problem!("exists", "{path} already exists.", hint, path = path.display())
            .at(path)
            .into());
    }
    if call.options.dry_run {
        return Ok(Exported { path });
    }
    let staging = tempfile::tempdir_in(call.config.scratch())?;
    let staged = staging.path().join(&entry.name);
    if is_zip {
        let contents = call.repo.contents(&files)?;
        let files: Vec<_> =
            contents.iter().map(|(path, bytes, executable)| (&**path, &**bytes, *executable)).collect();
        skillyard_fetch::write_zip(&staged, &entry.name, &files)?;
    } else {
        call.repo.write_out(&files, &staged)?;
    }
    move_path(&staged, &path)?;
    Ok(Exported { path })
}
