//! The flags that every command takes, and argument types that several commands share.

use clap::builder::{StyledStr, Styles};
use clap::{Args, ValueEnum};
use skillyard_core::api::{Code, Problem};
use skillyard_core::{Result, nearest_project};
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Options of every command")]
pub struct Flags {
    /// Print one JSON document, and ask nothing
    #[arg(long, global = true)]
    pub json: bool,
    /// Do not ask first. It never replaces your own files or approves more rights
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// Say what would change, and change nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// If a folder or file is in a skill's way, move it to a backup
    #[arg(long, global = true)]
    pub move_aside: bool,
    /// Approve the versions that ask for more rights than you approved before
    #[arg(long, global = true)]
    pub approve: bool,
}

/// clap lists commands under one heading, which is hard to read with this many.
pub const GROUPS: &[(&str, &[&str])] = &[
    (key!("Browse"), &["status", "list", "search", "show", "review", "category"]),
    (key!("See what agents see"), &["prompt", "why", "match", "model"]),
    (key!("Keep it small"), &["usage", "tidy", "manual", "conflicts", "set", "tag", "note", "favourite"]),
    (
        key!("Get skills"),
        &["add", "discover", "adopt", "update", "source", "server", "export", "site", "remove"],
    ),
    (key!("Use them"), &["install", "uninstall", "enable", "disable", "global", "pin", "unpin", "agents"]),
    (key!("Working folders"), &["changes", "open", "local", "revert", "edits", "forget"]),
    (key!("Projects"), &["project", "stage", "approve"]),
    (key!("Connect accounts"), &["connect", "connections"]),
    (key!("Run agents"), &["run", "answer", "handoff"]),
    (
        key!("Write"),
        &[
            "new",
            "edit",
            "drafts",
            "rename",
            "duplicate",
            "lint",
            "try",
            "publish",
            "discard",
            "merge",
            "resolve",
        ],
    ),
    (key!("Test"), &["cases", "requests", "test", "improve"]),
    (key!("Sync and share"), &["remote", "sync", "share", "team", "propose"]),
    (key!("Open to agents and scripts"), &["mcp", "serve"]),
    (key!("Secrets"), &["allow", "purge"]),
    (key!("Look back"), &["history", "diff", "rollback", "log", "undo", "doctor", "clean"]),
    (key!("Set up your shell"), &["completions", "man"]),
];

pub fn examples(commands: &[&str]) -> StyledStr {
    let heading = *Styles::default().get_header();
    let lines: String = commands.iter().map(|command| format!("\n  skillyard {command}")).collect();
    format!("{heading}{}:{heading:#}{lines}", key!("Examples")).into()
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

/// `NAME` or `NAME@VERSION`.
#[derive(Clone)]
pub struct Versioned {
    pub skill: String,
    pub version: Option<String>,
}

impl FromStr for Versioned {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text.rsplit_once('@') {
            None => Ok(Self { skill: text.into(), version: None }),
            Some(("", _) | (_, "")) => Err(t!("write it as NAME@VERSION, such as pdf-extract@2")),
            Some((skill, version)) => Ok(Self { skill: skill.into(), version: Some(version.into()) }),
        }
    }
}

#[derive(Args)]
pub struct InProject {
    /// The project's folder [default: the nearest folder upward with a skillyard.json]
    #[arg(long, value_name = "DIR", global = true)]
    pub project: Option<PathBuf>,
}

impl InProject {
    pub fn find(&self) -> Option<PathBuf> {
        self.project.clone().or_else(|| nearest_project(&std::env::current_dir().ok()?))
    }

    pub fn folder(&self) -> Result<PathBuf> {
        self.find().ok_or_else(|| no_project(t!("Pass --project DIR, or run `skillyard project init` here.")))
    }
}

/// A project, or the global scope.
#[derive(Args)]
pub struct Scope {
    #[command(flatten)]
    in_project: InProject,
    /// Globally, instead of in one project
    #[arg(long, conflicts_with = "project")]
    global: bool,
}

impl Scope {
    pub fn project(&self) -> Result<Option<PathBuf>> {
        if self.global {
            return Ok(None);
        }
        let hint = t!("Pass --global or --project DIR, or run `skillyard project init` here.");
        self.in_project.find().map(Some).ok_or_else(|| no_project(hint))
    }
}

fn no_project(hint: &str) -> skillyard_core::Error {
    Problem::error(Code::NoProject, t!("There is no skillyard.json in this folder or any above it."), hint)
        .into()
}
