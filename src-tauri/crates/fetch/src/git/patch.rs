//! Patches as `git apply` takes them.

use crate::Code;
use crate::error::{Error, Result};
use git2::build::TreeUpdateBuilder;
use git2::{DiffFormat, DiffOptions, FileMode, Odb, Repository};

/// Each side is the file's bytes and whether it is executable, or None where there is no such file.
pub struct FileEdit {
    pub path: String,
    pub before: Option<(Vec<u8>, bool)>,
    pub after: Option<(Vec<u8>, bool)>,
}

pub fn patch(edits: &[FileEdit]) -> Result<String> {
    edits.iter().map(of_file).collect::<Result<_, _>>().map_err(|cause| {
        Error::new(
            Code::GitFailed,
            wording!("No patch could be made: {cause}.", cause = cause),
            phrase!("Try again."),
        )
    })
}

fn of_file(edit: &FileEdit) -> Result<String, git2::Error> {
    let objects = Odb::new()?;
    objects.add_new_mempack_backend(1)?;
    let repository = Repository::from_odb(objects)?;
    let empty = repository.find_tree(repository.treebuilder(None)?.write()?)?;
    let tree_with = |side: &Option<(Vec<u8>, bool)>| {
        let mut update = TreeUpdateBuilder::new();
        if let Some((bytes, executable)) = side {
            let mode = if *executable { FileMode::BlobExecutable } else { FileMode::Blob };
            update.upsert(&edit.path, repository.blob(bytes)?, mode);
        }
        repository.find_tree(update.create_updated(&repository, &empty)?)
    };
    // The patch is text, so any other encoding goes in as binary.
    let is_text = edit.before.iter().chain(&edit.after).all(|(bytes, _)| str::from_utf8(bytes).is_ok());
    let mut options = DiffOptions::new();
    options.show_binary(true).force_binary(!is_text).id_abbrev(40);
    let diff = repository.diff_tree_to_tree(
        Some(&tree_with(&edit.before)?),
        Some(&tree_with(&edit.after)?),
        Some(&mut options),
    )?;
    let mut text = String::new();
    diff.print(DiffFormat::Patch, |_, _, line| {
        text.extend(Some(line.origin()).filter(|sign| "+- ".contains(*sign)));
        text += &String::from_utf8_lossy(line.content());
        true
    })?;
    Ok(text)
}
