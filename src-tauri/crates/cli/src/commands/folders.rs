use crate::arguments::{InProject, examples};
use crate::print;
use crate::session::{Done, Session};
use crate::terminal::at_terminal;
use clap::Args;
use serde_json::json;
use skillyard_core::api::{self, Code, Problem};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["revert pdf-extract SKILL.md", "revert pdf-extract"]))]
pub struct Revert {
    /// The skill
    name: String,
    /// Paths inside the skill [default: every changed file]
    #[arg(value_name = "FILE")]
    files: Vec<String>,
    /// Only in this working folder [default: in all]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Revert {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::Revert { skill: self.name, folder: self.folder, files: self.files })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["local pdf-extract references/tables.md", "local pdf-extract references/tables.md --off"]))]
pub struct Local {
    /// The skill
    name: String,
    /// Paths inside the skill
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Treat them as the skill's files again
    #[arg(long)]
    off: bool,
}

impl Local {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::MarkLocal { skill: self.name, files: self.files, on: !self.off })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["open pdf-extract", "open pdf-extract --path"]))]
pub struct Open {
    /// The skill. In a project, its folder there comes first
    name: String,
    /// Print the folder instead, as it does without a terminal
    #[arg(long)]
    path: bool,
    #[command(flatten)]
    in_project: InProject,
}

impl Open {
    pub fn run(self, session: &Session) -> Done {
        let folders = session.read(api::GetFolders { skill: self.name.clone() })?.folders;
        let Some(folder) = nearest(&folders, self.in_project.find(), |folder| folder.project.as_deref())
        else {
            let message = t!("No agent has a folder of {name}.", name = self.name);
            let hint = t!("`skillyard why {name}` says why.", name = self.name);
            return Err(Problem::error(Code::NoFolder, message, hint).into());
        };
        if session.flags.json {
            print::json(&json!({ "path": folder.path }))?;
            return Ok(ExitCode::SUCCESS);
        }
        print::exact(&format!("{}\n", folder.path.display()))?;
        if at_terminal() && !self.path && !session.flags.dry_run {
            open::that_detached(&folder.path).map_err(|cause| {
                let message = t!("No file manager could be started: {cause}", cause);
                Problem::error(Code::NoFileManager, message, t!("Add --path to only print the folder."))
            })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// The folder that is in the project `here`, or else the global one, or else the first.
pub fn nearest<T>(folders: &[T], here: Option<PathBuf>, project: impl Fn(&T) -> Option<&Path>) -> Option<&T> {
    let here = here.and_then(|here| here.canonicalize().ok());
    folders.iter().min_by_key(|folder| match project(folder) {
        Some(project) if here.is_some() && project.canonicalize().ok() == here => 0,
        None => 1,
        Some(_) => 2,
    })
}
