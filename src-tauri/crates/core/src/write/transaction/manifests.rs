//! Manifests as an operation will leave them.

use super::Transaction;
use crate::deploy::folders::{Scopes, wanted};
use crate::library::siblings;
use crate::storage::manifest::{self, Declared, Manifest, place_of};
use crate::storage::state::{Edit, Project, Record, note, path_key};
use crate::storage::{jsonc, lockfile};
use crate::write::Need;
use crate::{Error, Result};
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use std::path::Path;
use std::rc::Rc;

impl Transaction<'_> {
    /// With the edits to its parts, but not those to its skills.
    fn manifest_file(&self, project: &Path) -> Result<CstRootNode> {
        let edits = self.changes.records.get(Project::KIND).and_then(|edits| edits.get(&path_key(project)));
        let is_new = edits.is_some_and(|edit| edit.before.is_none());
        let root = if is_new { manifest::open_or_blank(project)? } else { manifest::open(project)? };
        let parts = self.changes.manifest_parts.get(project).into_iter().flatten();
        manifest::with_parts(project, root, parts.map(|(part, edit)| (part, &edit.after)))
    }

    /// The whole file as JSON, but for the edits to its skills.
    pub fn manifest_value(&self, project: &Path) -> Result<Value> {
        Ok(self.manifest_file(project)?.to_serde_value().unwrap_or_default())
    }

    pub fn manifest(&self, project: &Path) -> Result<Manifest> {
        let mut manifest = Manifest::from_value(project, &self.manifest_value(project)?)?;
        for (name, edit) in self.changes.manifests.get(project).into_iter().flatten() {
            match &edit.after {
                Some(declared) => manifest.skills.insert(name.clone(), declared.clone()),
                None => manifest.skills.remove(name),
            };
        }
        manifest.lock = lockfile::read(project)?;
        for (name, edit) in self.changes.locks.get(project).into_iter().flatten() {
            match &edit.after {
                Some(locked) => manifest.lock.insert(name.clone(), locked.clone()),
                None => manifest.lock.remove(name),
            };
        }
        Ok(manifest)
    }

    pub fn declare(&mut self, project: &Path, name: &str, after: Option<Declared>) -> Result<()> {
        let before = self.manifest(project)?.skills.remove(name);
        self.affect(name, Need::Replan);
        self.refresh_project(project);
        note(&mut self.changes.manifests, project.to_owned(), name, Edit { before, after });
        Ok(())
    }

    pub fn set_part(&mut self, project: &Path, part: &str, value: Option<&Value>) -> Result<()> {
        let root = self.manifest_file(project)?;
        let (object, key) = place_of(&root, part);
        jsonc::set(&object, key, value);
        self.set_part_text(project, part, jsonc::text_of(&object, key))
    }

    pub fn part_text(&self, project: &Path, part: &str) -> Result<Option<String>> {
        let root = self.manifest_file(project)?;
        let (object, key) = place_of(&root, part);
        Ok(jsonc::text_of(&object, key))
    }

    /// Parts are logged as text, so that an undo brings their comments back too.
    pub fn set_part_text(&mut self, project: &Path, part: &str, after: Option<String>) -> Result<()> {
        let before = self.part_text(project, part)?;
        self.affected.add_all(wanted::names_in(self.library(), project)?);
        self.refresh_project(project);
        note(&mut self.changes.manifest_parts, project.to_owned(), part, Edit { before, after });
        Ok(())
    }

    /// Agents and projects as they will be. They are read once, and after that only what this transaction edits.
    pub fn scopes(&self) -> Result<Rc<Scopes>> {
        let library = self.library();
        let mut edited = self.edited_projects.take();
        let mut scopes = match self.scopes.take() {
            Some(known) => known,
            None => {
                let scopes = Scopes::load(library)?;
                for (project, manifest) in &scopes.projects {
                    if manifest.is_err() || self.changes.edits_files_of(project) {
                        edited.insert(project.clone());
                    }
                }
                Rc::new(scopes)
            }
        };
        edited.retain(|project| scopes.projects.contains_key(project));
        for project in edited {
            let mut manifest = self.manifest(&project).map_err(Error::into_problem);
            if let Ok(manifest) = &mut manifest {
                siblings::complete_stages(library, manifest)?;
            }
            Rc::make_mut(&mut scopes).projects.insert(project, manifest);
        }
        self.scopes.replace(Some(scopes.clone()));
        Ok(scopes)
    }

    /// After an edit to its manifest or its lock.
    pub fn refresh_project(&mut self, project: &Path) {
        self.edited_projects.get_mut().insert(project.to_owned());
    }

    /// After a change to which agents or projects there are.
    pub fn forget_scopes(&mut self) {
        self.scopes.take();
    }
}
