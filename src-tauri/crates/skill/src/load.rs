//! Skills from the disk.

use crate::{Code, Quotable};
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{MAX_SKILL_FILE_BYTES, Problem, SKILL_FILE, Skill, read};

/// Why a file gave no skill.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    pub path: PathBuf,
    pub problem: Problem,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.problem)
    }
}

impl std::error::Error for LoadError {}

/// What a folder holds. One bad file does not keep the others out.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// In the order of their paths.
    pub skills: Vec<Skill>,
    pub errors: Vec<LoadError>,
}

fn unreadable(path: &Path, cause: impl Quotable) -> LoadError {
    let hint = phrase!("Check that it exists and that you may read it.");
    LoadError {
        path: path.to_owned(),
        problem: Problem::error(Code::Io, wording!("It cannot be read: {cause}.", cause = cause), hint),
    }
}

fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE))
}

/// Loads a `SKILL.md`, or any Markdown file that is written as one.
pub fn load_file(path: impl AsRef<Path>) -> Result<Skill, LoadError> {
    let path = path.as_ref();
    let mut bytes = Vec::new();
    let read_all = |file: File| file.take(MAX_SKILL_FILE_BYTES + 1).read_to_end(&mut bytes);
    File::open(path).and_then(read_all).map_err(|cause| unreadable(path, cause))?;
    let absolute = std::path::absolute(path).map_err(|cause| unreadable(path, cause))?;
    let called =
        if is_skill_file(path) { absolute.parent().and_then(Path::file_name) } else { path.file_stem() };
    match read(&bytes, &called.map(OsStr::to_string_lossy).unwrap_or_default()) {
        Ok(reading) => Ok(Skill { path: Some(path.to_owned()), ..reading.skill }),
        Err(problem) => Err(LoadError { path: path.to_owned(), problem }),
    }
}

/// Loads each `SKILL.md` at any depth, through links too, but none inside another skill. Where there is
/// none, it loads the Markdown files that have a name and a description.
pub fn load_directory(path: impl AsRef<Path>) -> Loaded {
    let mut loaded = Loaded::default();
    let mut skill_files = Vec::new();
    let mut documents = Vec::new();
    // A skill's own file comes first, so that the rest of its folder can be passed over.
    let walk = WalkDir::new(&path)
        .follow_links(true)
        .sort_by_key(|it| (!is_skill_file(it.path()), it.file_name().to_owned()));
    let mut entries =
        walk.into_iter().filter_entry(|it| it.file_name() != ".git" && it.file_name() != "node_modules");
    while let Some(entry) = entries.next() {
        match entry {
            Err(error) => loaded.errors.push(unreadable(error.path().unwrap_or(path.as_ref()), &error)),
            Ok(entry) if !entry.file_type().is_file() => {}
            Ok(entry) if is_skill_file(entry.path()) => {
                skill_files.push(entry.into_path());
                entries.skip_current_dir();
            }
            Ok(entry) if entry.path().extension().is_some_and(|it| it == "md") => {
                documents.push(entry.into_path())
            }
            Ok(_) => {}
        }
    }
    for file in if skill_files.is_empty() { documents } else { skill_files } {
        match load_file(&file) {
            Ok(skill)
                if !is_skill_file(&file)
                    && (skill.declared_name.is_none() || skill.description.is_empty()) => {}
            Ok(skill) => loaded.skills.push(skill),
            Err(error) => loaded.errors.push(error),
        }
    }
    loaded
}
