//! The skills that ship inside the binary.

use include_dir::{Dir, include_dir};
use std::hash::Hash;

#[derive(Clone, Hash)]
pub struct Builtin {
    pub name: String,
    pub files: Vec<(String, &'static [u8])>,
}

static SKILLS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../skills");

pub fn embedded() -> Vec<Builtin> {
    let builtin = |top: &'static Dir| {
        let mut files = Vec::new();
        let mut folders = vec![top];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let parts: Vec<_> = file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
                files.push((parts.join("/"), file.contents()));
            }
        }
        Builtin { name: top.path().to_string_lossy().into_owned(), files }
    };
    SKILLS.dirs().map(builtin).collect()
}
