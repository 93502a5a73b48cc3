//! `skillyard.lock`: exactly which version of each skill a project has, and where a teammate gets it.

mod provider;

pub use provider::Provider;

use crate::api::Code;
use crate::storage::files::{self, leads_out};
use crate::storage::manifest::Declared;
use crate::storage::state::{self, Edit, VersionRef};
use crate::storage::{jsonc, valid};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use skillyard_skill::{Quotable, Quote, link_name};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub const LOCK: &str = "skillyard.lock";

const FORMAT: u64 = 1;

pub type Entries = BTreeMap<String, Locked>;

#[derive(Serialize, Deserialize)]
struct Written {
    format: u64,
    skills: Entries,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Locked {
    pub version: String,
    /// Tells a manifest that was unpinned by hand from one that followed all along.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
    pub tree: String,
    pub source: Provider,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Its folder or file in the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// What the source calls it, if it is under an alias.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream_name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vendored: Option<Vendored>,
}

impl Locked {
    pub fn head(&self) -> VersionRef {
        VersionRef { label: self.version.clone(), tree: self.tree.clone() }
    }

    /// Whether it is a version that the manifest's entry allows.
    pub fn serves(&self, declared: &Declared) -> bool {
        match &declared.pin {
            Some(pin) => pin.strip_prefix('v').unwrap_or(pin) == self.version || *pin == self.tree,
            None => !self.pinned,
        }
    }

    /// Whether a teammate can get this very version.
    pub fn is_portable(&self) -> bool {
        self.vendored.is_some()
            || match self.source {
                Provider::Custom | Provider::Local => false,
                Provider::Git { .. } => self.commit.is_some(),
                _ => true,
            }
    }

    /// A lock comes from other people, and its values go into paths and to git.
    fn fault(&self, name: &str) -> Option<&'static str> {
        let is_id = |id: &String| valid::is_id(id);
        let folder = if let Provider::Project { folder } = &self.source { Some(folder) } else { None };
        let vendored = self.vendored.iter().flat_map(|vendored| &vendored.folders);
        [
            (link_name(name).as_deref() != Some(name), "name"),
            (!valid::is_label(&self.version), "version"),
            (!is_id(&self.tree), "tree"),
            (!self.commit.iter().all(is_id), "commit"),
            (self.path.iter().chain(folder).chain(vendored).any(|path| leads_out(path)), "path"),
        ]
        .into_iter()
        .find_map(|(is_faulty, key)| is_faulty.then_some(key))
    }

    /// Its copy is where the first release put it, and no agent looks.
    pub fn is_vendored_out_of_sight(&self) -> bool {
        self.vendored.as_ref().is_some_and(|vendored| vendored.folders.is_empty())
    }
}

/// Empty if there is no lock.
pub fn read(project: &Path) -> Result<Entries> {
    let path = project.join(LOCK);
    if !path.exists() {
        return Ok(Entries::new());
    }
    let invalid = |cause: Quote| -> Error {
        let hint = phrase!(
            "Restore it from git or delete it, then sync the project. Until then, the folders stay as they are."
        );
        problem!(
            Code::InvalidLock,
            "{path} cannot be read: {cause}.",
            hint,
            path = path.display(),
            cause = cause
        )
        .at(&path)
        .into()
    };
    let value = jsonc::read(&files::read_settings(&path)?).map_err(invalid)?;
    if value["format"].as_u64().is_some_and(|format| format > FORMAT) {
        return Err(state::too_new(&path));
    }
    let Written { skills, .. } = serde_json::from_value(value).map_err(|error| invalid(error.quote()))?;
    match skills.iter().find_map(|(name, locked)| Some((name, locked.fault(name)?))) {
        Some((name, key)) => Err(invalid(
            wording!("the {key} of {name} is not valid", key = key, name = format!("{name:?}")).quote(),
        )),
        None => Ok(skills),
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Vendored {
    /// The tree id covers execute bits too, which a checkout on Windows does not have.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub executable: BTreeSet<String>,
    /// Relative to the project. The first release has none here, and keeps its copy in `.skillyard/skills`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub folders: Vec<String>,
    /// The project's git had them before Skillyard did, so no file in them is kept from it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub adopted: bool,
}

/// Safe to repeat.
pub fn write(project: &Path, edits: &BTreeMap<String, Edit<Locked>>) -> Result<()> {
    let old = read(project)?;
    let mut skills = old.clone();
    for (name, edit) in edits {
        match &edit.after {
            Some(locked) => skills.insert(name.clone(), locked.clone()),
            None => skills.remove(name),
        };
    }
    if skills == old {
        Ok(())
    } else if skills.is_empty() {
        Ok(files::remove_file(project.join(LOCK))?)
    } else {
        let text = serde_json::to_string_pretty(&Written { format: FORMAT, skills })? + "\n";
        files::rewrite_file(&project.join(LOCK), text.as_bytes())
    }
}
