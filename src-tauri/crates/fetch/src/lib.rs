//! Turns a source of skills into a folder on disk.
#![allow(dead_code)]

mod error;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

pub use error::Error;

pub struct Context<'a> {
    pub home: &'a Path,
    pub cwd: &'a Path,
    pub env: &'a BTreeMap<String, String>,
    pub scratch: &'a Path,
    pub progress: &'a (dyn Fn(u64, Option<u64>) + Sync),
    pub cancelled: &'a AtomicBool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Location {
    Local { path: PathBuf },
    Git { url: String, reference: Option<String> },
    Download { url: String },
    Index { url: String },
}

impl Location {
    pub fn label(&self) -> String {
        self.address().rsplit('/').next().unwrap_or_default().to_owned()
    }

    pub fn address(&self) -> String {
        match self {
            Self::Local { path } => path.display().to_string(),
            Self::Git { url, .. } | Self::Download { url } | Self::Index { url } => url.clone(),
        }
    }
}

#[derive(Debug)]
pub struct Fetched {
    pub location: Location,
    pub root: PathBuf,
    pub root_name: String,
    pub subpath: Option<String>,
    pub skills: Vec<String>,
    pub commit: Option<String>,
    pub groups: Vec<(String, String)>,
    pub notes: Vec<(String, String)>,
    temp: Option<tempfile::TempDir>,
}

pub struct Listing {
    pub name: String,
    pub source: String,
    pub repository: String,
    pub installs: Option<u64>,
}

fn unsupported() -> Error {
    Error::new("unsupported", "Only local folders and files can be read.", "Give a path.")
}

pub fn fetch(source: &str, context: &Context) -> Result<Fetched, Error> {
    let path =
        source.strip_prefix("~/").map_or_else(|| context.cwd.join(source), |rest| context.home.join(rest));
    fetch_location(&Location::Local { path }, context)
}

pub fn fetch_location(location: &Location, _context: &Context) -> Result<Fetched, Error> {
    let Location::Local { path } = location else { return Err(unsupported()) };
    let root = dunce::canonicalize(path).map_err(|cause| Error::io("read", path.display(), cause))?;
    let location = Location::Local { path: root.clone() };
    let root_name = location.label();
    let (skills, groups, notes) = Default::default();
    Ok(Fetched { location, root, root_name, subpath: None, skills, commit: None, groups, notes, temp: None })
}

pub fn git_location(
    _source: &str,
    _reference: Option<&str>,
    _env: &BTreeMap<String, String>,
) -> Option<Location> {
    None
}

pub fn search_directory(_query: &str, _context: &Context) -> Result<Vec<Listing>, Error> {
    Err(unsupported())
}

pub fn write_zip(_to: &Path, _folder_name: &str, _files: &[(&str, &[u8], bool)]) -> Result<(), Error> {
    Err(unsupported())
}
