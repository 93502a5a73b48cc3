//! Where things are in a team's repository. Released ones must keep opening.

use crate::library::teams::{Release, Wish};
use serde::{Deserialize, Serialize};

pub const SKILLS: &str = "skills";
/// A folder for each skill, and in it a file for each change that came by pull request. No two of those touch one
/// file, as they would the catalogue, so they merge in any order.
pub const REQUESTS: &str = "skillyard-changes";
/// Apart from the catalogue, from which the first release drops what it does not know.
pub const RULES: &str = "skillyard-rules.json";

pub fn folder(name: &str) -> String {
    format!("{SKILLS}/{name}")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Requested {
    /// Describes the change that the same commit makes to the skill's folder.
    Version(Release),
    Rename {
        to: String,
    },
    #[serde(untagged)]
    Wish(Wish),
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub review: bool,
}
