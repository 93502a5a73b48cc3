//! The hand-off file. Its URLs are secrets, so no error repeats anything of it but names.

use crate::api::Code;
use crate::storage::files::{is_occupied, replace_file};
use crate::storage::state::{self, VersionRef};
use crate::storage::{jsonc, valid};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_fetch::bundle::digest;
use skillyard_skill::{Phrase, link_name};
use std::io::Read;
use std::path::Path;

/// Marks the file as ours, and holds its format's number.
const MARKER: &str = "skillyard_handoff";

const FORMAT: u64 = 1;

const MAX_BYTES: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
pub struct Handoff {
    pub stage: Option<String>,
    /// Seconds since 1970.
    pub expires: i64,
    /// In name order.
    pub skills: Vec<Handed>,
}

#[derive(Serialize, Deserialize)]
pub struct Handed {
    pub name: String,
    pub version: String,
    pub tree: String,
    pub digest: String,
    pub url: String,
}

impl Handed {
    pub fn head(&self) -> VersionRef {
        VersionRef { label: self.version.clone(), tree: self.tree.clone() }
    }

    /// Its values go into paths and to git.
    fn is_valid(&self) -> bool {
        link_name(&self.name).as_ref() == Some(&self.name)
            && valid::is_label(&self.version)
            && valid::is_id(&self.tree)
            && reqwest::Url::parse(&self.url).is_ok_and(|url| ["http", "https"].contains(&url.scheme()))
    }
}

/// Null unless it is JSON.
fn document(path: &Path) -> Result<Value> {
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    Ok(jsonc::read(&bytes).unwrap_or_default())
}

/// Only an earlier hand-off may be replaced.
pub fn require_free(path: &Path) -> Result<()> {
    if is_occupied(path) && !(path.is_file() && document(path)?[MARKER] == FORMAT) {
        let message = phrase!("{path} already exists.");
        let hint = phrase!("Choose another name, or move that away.");
        return Err(problem!(Code::Exists, message, hint, path = path.display()).at(path).into());
    }
    Ok(())
}

impl Handoff {
    /// It shows damage and edits. It is no signature: whoever can write the file can make another.
    fn checksum(&self) -> Result<String> {
        Ok(digest(&serde_json::to_vec(self)?))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let Self { stage, expires, skills } = self;
        let checksum = self.checksum()?;
        let document = serde_json::json!({ MARKER: FORMAT, "stage": stage, "expires": expires, "skills": skills, "checksum": checksum });
        // A temporary file is for its owner alone from the start, and stays so.
        replace_file(path, path.parent().unwrap_or(path), format!("{document:#}\n").as_bytes(), |_| Ok(()))
    }

    pub fn read(path: &Path, now: i64) -> Result<Self> {
        let refusal = |code, message: Phrase| -> Error {
            let hint = phrase!("Nothing was changed. Make a new one with `skillyard handoff create`.");
            problem!(code, message, hint, path = path.display()).at(path).into()
        };
        let document = document(path)?;
        match document[MARKER].as_u64() {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(state::too_new(path)),
            _ => {
                return Err(refusal(
                    Code::InvalidHandoff,
                    phrase!("{path} is not a hand-off file, or only part of one."),
                ));
            }
        }
        let is_intact = |it: &Self| {
            it.checksum().is_ok_and(|checksum| document["checksum"] == checksum)
                && it.skills.iter().all(Handed::is_valid)
                && it.skills.is_sorted_by(|a, b| a.name < b.name)
        };
        match Self::deserialize(&document).ok().filter(is_intact) {
            None => Err(refusal(Code::InvalidHandoff, phrase!("{path} was changed after it was written."))),
            Some(it) if it.expires <= now => Err(refusal(
                Code::HandoffExpired,
                phrase!("{path} has expired: a hand-off is valid for an hour."),
            )),
            Some(it) => Ok(it),
        }
    }
}
