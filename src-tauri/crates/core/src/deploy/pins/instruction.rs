//! Tells Claude Code's model which version to take, where its settings cannot hide the other.
//!
//! It reads settings only where it starts and at a repository's top, but rules in every folder above. Hiding the name
//! at the top would take the skill from the rest of the repository, and from each new worktree.

use super::stand_in::StandIn;
use crate::Result;
use crate::agents::claude;
use crate::storage::files::{self, Flush, Staging};
use crate::storage::user_git::main_checkout;
use std::path::{Path, PathBuf};

const FILE: &str = "versions.md";

pub struct Instruction {
    project: PathBuf,
    /// None if the project needs none.
    text: Option<String>,
}

impl Instruction {
    pub fn new<'a>(project: &Path, stand_ins: impl Iterator<Item = &'a StandIn>) -> Self {
        let own = stand_ins.filter(|it| it.hides_from.iter().any(|agent| agent == claude::ID));
        let lines: Vec<_> = own.map(line).collect();
        let is_needed = !lines.is_empty() && main_checkout(project).as_deref() != Some(project);
        Self { project: project.to_owned(), text: is_needed.then(|| lines.concat()) }
    }

    fn folder(&self) -> PathBuf {
        self.project.join(claude::FOLDER).join("rules/skillyard-pins")
    }

    pub fn is_in_step(&self) -> bool {
        fs_err::read(self.folder().join(FILE)).ok().as_deref() == self.text.as_deref().map(str::as_bytes)
    }

    /// Safe to repeat.
    pub fn write(&self) -> Result<()> {
        let folder = self.folder();
        let staged = Staging::beside(&folder)?;
        let Some(text) = &self.text else {
            files::discard(&folder)?;
            return Ok(files::remove_empty_parents(&folder, &self.project)?);
        };
        if self.is_in_step() {
            return Ok(());
        }
        if folder.is_dir() {
            return files::rewrite_file(&folder.join(FILE), text.as_bytes());
        }
        fs_err::write(staged.inner(".gitignore")?, "*\n")?;
        fs_err::write(staged.inner(FILE)?, text)?;
        Flush::all_of(&staged)?;
        Ok(files::put_in_place(&*staged, &folder)?)
    }
}

fn line(StandIn { name, listed_as, .. }: &StandIn) -> String {
    format!("- This project's version of the skill `{name}` is `{listed_as}`. Use that one, and no other.\n")
}
