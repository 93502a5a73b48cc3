//! What an agent does differently from one that only reads the folders in `agents.tsv`.

use super::claude::{self, Permission};
use super::environment::Layers;
use super::headless::Headless;
use super::launch::{Addition, ToolServer};
use super::listing::Rules;
use super::mcp_files::Format;
use super::transcript::Transcripts;
use super::{Unwatched, codex, cursor, gemini, opencode, others};
use crate::{Config, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const PROFILES: [&Profile; 9] = [
    &claude::PROFILE,
    &codex::PROFILE,
    &gemini::PROFILE,
    &opencode::PROFILE,
    &cursor::PROFILE,
    &others::COPILOT,
    &others::ANTIGRAVITY,
    &others::KIRO,
    &others::OPENCLAW,
];

#[derive(Debug)]
pub struct Profile {
    /// As in `agents.tsv`.
    pub id: &'static str,
    /// The command that starts it.
    pub program: Option<&'static str>,
    /// The word before a prompt that it is to answer, and then end.
    pub prompt_option: Option<&'static str>,
    /// A second folder of its own, in the home folder.
    pub other_folder: Option<&'static str>,
    pub other_project_folder: Option<&'static str>,
    /// Other agents' folders, such as `.claude`, whose skills it reads too.
    pub borrows: &'static [&'static str],
    pub borrows_in_project: &'static [&'static str],
    /// Variables that each have it pass over some of those.
    pub stops_borrowing: &'static [(&'static str, &'static [&'static str])],
    pub ignores_links: bool,
    pub listing: Option<&'static Rules>,
    pub manual_only: Option<ManualOnly>,
    pub transcripts: Option<&'static Transcripts>,
    pub headless: Option<&'static Headless>,
    pub mcp: Option<&'static Format>,
    pub pinning: Pinning,
    /// The folder in a project for the stand-ins that `pinning` needs.
    pub stand_ins: Option<&'static str>,
    /// Without it, a run's tools are found by the run's variable, if Skillyard is among the agent's servers.
    pub connect_tools: Option<fn(&Config, ToolServer) -> Result<Addition>>,
    pub unwatched: Option<&'static Unwatched>,
    /// The folders that it has worked in, by its own settings.
    pub worked_in: fn(&Config) -> Vec<String>,
}

/// How a project's version of a skill is made to win over a global one.
#[derive(Debug)]
pub enum Pinning {
    /// It prefers the project's, or no way is known.
    Nothing,
    /// The project's settings hide the name, and a stand-in lists the version under another.
    HideName(&'static NameHiding),
    /// The global skill is turned off, and each other known project gets a stand-in for it.
    TurnOffGlobal,
}

/// How a skill is kept from the model, while the user can still call it.
#[derive(Debug)]
pub enum ManualOnly {
    /// A rule for its name in the user's settings, which are found by the variables that move agents' folders.
    Rule {
        file: fn(&Config, &BTreeMap<String, String>) -> PathBuf,
        hiding: &'static NameHiding,
        rule: &'static str,
        /// Whether these settings keep a name from the model, by whatever rule.
        hides: fn(&Layers, &str) -> bool,
    },
    /// A [policy](codex::policy) in its folder.
    Policy,
}

#[derive(Debug)]
pub struct NameHiding {
    /// The keys that lead to the object with a rule for each name.
    pub section: &'static [&'static str],
    /// The rule that hides one.
    pub rule: &'static str,
    /// The files in a project that Skillyard may edit, the best first.
    pub own_files: &'static [&'static str],
    /// From its global folder and a project to its other settings, those that win last.
    pub other_files: fn(&Path, &Path) -> Vec<PathBuf>,
    /// From its settings, a name and another name to the permissions that the other must get.
    pub carried_over: fn(&[Value], &str, &str) -> Vec<Permission>,
}

impl Profile {
    pub const PLAIN: Self = Self {
        id: "",
        program: None,
        prompt_option: None,
        other_folder: None,
        other_project_folder: None,
        borrows: &[],
        borrows_in_project: &[],
        stops_borrowing: &[],
        ignores_links: false,
        listing: None,
        manual_only: None,
        transcripts: None,
        headless: None,
        mcp: None,
        pinning: Pinning::Nothing,
        stand_ins: None,
        connect_tools: None,
        unwatched: None,
        worked_in: |_| Vec::new(),
    };

    pub fn of(agent: &str) -> &'static Self {
        PROFILES.into_iter().find(|profile| profile.id == agent).unwrap_or(&Self::PLAIN)
    }

    pub fn name_hiding(&self) -> Option<&'static NameHiding> {
        match self.pinning {
            Pinning::HideName(hiding) => Some(hiding),
            _ => None,
        }
    }

    pub fn turns_off_global(&self) -> bool {
        matches!(self.pinning, Pinning::TurnOffGlobal)
    }
}
