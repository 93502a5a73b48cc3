//! The tally keeps names and numbers as they were. This gives them as they are now.

use crate::Result;
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::library::former_names::{self, FormerNames};
use crate::storage::state::{Version, Worktree};
use crate::storage::tally::Use;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct Naming<'a> {
    library: &'a Library,
    renamed: HashMap<String, String>,
    versions: HashMap<String, Vec<Version>>,
    /// Each project's folder and worktrees, with the project.
    projects: HashMap<PathBuf, PathBuf>,
}

impl<'a> Naming<'a> {
    pub fn new(library: &'a Library, scopes: &Scopes) -> Result<Self> {
        let mut renamed = HashMap::new();
        for FormerNames { name, former } in library.state.all()? {
            for old in former {
                if former_names::is_vacant(library, &old)? && !library.entries(&name)?.is_empty() {
                    renamed.insert(old, name.clone());
                }
            }
        }
        let worktrees = library.state.all::<Worktree>()?.into_iter().map(|it| (it.path, it.project));
        let projects = worktrees.chain(scopes.projects.keys().map(|it| (it.clone(), it.clone()))).collect();
        Ok(Self { library, renamed, versions: HashMap::new(), projects })
    }

    pub fn as_now(&mut self, mut one: Use) -> Result<Use> {
        if let Some(name) = self.renamed.get(&one.skill) {
            one.skill = name.clone();
        }
        if !self.versions.contains_key(&one.skill) {
            self.versions.insert(one.skill.clone(), self.library.state.named(&one.skill)?);
        }
        let is_renumbered =
            |it: &&Version| it.renumbered_from == one.version && Some(&it.tree) == one.tree.as_ref();
        if let Some(version) = self.versions[&one.skill].iter().find(is_renumbered) {
            one.version = Some(version.label.clone());
        }
        Ok(one)
    }

    /// The known project that has this folder, or else the folder.
    pub fn project_of<'b>(&'b self, folder: &'b Path) -> &'b Path {
        folder.ancestors().find_map(|above| self.projects.get(above)).map_or(folder, PathBuf::as_path)
    }
}
