//! Folders, Markdown files and archives on this machine.

use crate::Code;
use std::io::ErrorKind;
use std::path::Path;

use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::{Fetched, Location, archive, output};

pub fn fetch(path: &Path, job: &Job) -> Result<Fetched> {
    let mut path = dunce::canonicalize(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::new(
            Code::NotFound,
            wording!("{path} does not exist.", path = path.display()),
            phrase!("Check the path. For a repository, give owner/repo or its URL."),
        ),
        _ => Error::io(cannot::READ, path.display(), cause),
    })?;
    // A manifest stands for the folder that it describes.
    if path.is_file() && path.parent().is_some_and(|folder| folder.ends_with(".claude-plugin")) {
        path.pop();
        path.pop();
    }
    let location = Location::Local { path: path.clone() };
    let name = location.label();
    let source = location.address();
    if path.is_dir() {
        return Ok(Fetched::new(location, path, name, None));
    }
    // Opening a pipe or a device could wait for ever.
    let format = if path.is_file() { archive::format(&archive::head(&path)?) } else { None };
    if let Some(format) = format {
        let temp = job.temp_dir()?;
        let unpacked = archive::unpack(&path, format, temp.path(), &source, job)?;
        let name = unpacked.wrapper.unwrap_or_else(|| archive::stem(&name).unwrap_or(&name).to_owned());
        return Ok(Fetched {
            notes: unpacked.notes,
            ..Fetched::new(location, unpacked.root, name, Some(temp))
        });
    }
    if path.is_file() && markdown_stem(&name).is_some() {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let name = name_for_file(&name, &folder);
        return Ok(Fetched::new(location, path, name, None));
    }
    if archive::stem(&name).is_some() {
        return Err(output::damaged(&source, phrase!("it is not a zip or tar file")));
    }
    Err(Error::new(
        Code::Unsupported,
        wording!("{source} is not a folder, a Markdown file, or a zip or tar.gz archive.", source = source),
        phrase!("If it is an archive of another kind, unpack it and add the folder."),
    ))
}

pub fn markdown_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    ["md", "markdown"].contains(&extension.to_ascii_lowercase().as_str()).then_some(stem)
}

/// A `SKILL.md` is named for its folder, any other file for itself.
pub fn name_for_file(name: &str, folder: &str) -> String {
    let stem = markdown_stem(name).unwrap_or(name);
    if stem.eq_ignore_ascii_case("skill") && !folder.is_empty() { folder } else { stem }.to_owned()
}
