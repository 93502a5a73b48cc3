//! An operation in the making. Reads through it see its changes; dropping it changes nothing.

mod affected;
mod commit;
mod manifests;

pub use affected::{Affected, Need};

use super::call::Call;
use crate::Result;
use crate::api::{Actor, ApprovalRequest, Code, Consent, Direction, OnFlagged, Problem};
use crate::deploy::folders::{Ahead, Scopes};
use crate::library::{Library, drafts};
use crate::storage::backups;
use crate::storage::files::{Blob, Listing};
use crate::storage::state::{
    Backup, Changes, Edit, Install, OwnAgent, Project, Record, Settings, SkillRecord, note,
};
use crate::storage::steps::{Report, Step};
use crate::storage::write_lock::WriteLock;
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Transaction<'a> {
    pub(super) call: &'a Call<'a>,
    // Declared before the lock, so that a rollback happens while it is held.
    pub(super) sql: rusqlite::Transaction<'a>,
    pub lock: WriteLock,
    pub changes: Changes,
    pub affected: Affected,
    /// The skills of each name as they were, for the names whose latest version may have changed.
    pub earlier: BTreeMap<String, Vec<SkillRecord>>,
    /// The project that the operation is about.
    pub project: Option<PathBuf>,
    pub consent: Consent,
    pub on_flagged: OnFlagged,
    /// The flagged versions that the user must be asked about.
    pub(super) flagged: Vec<ApprovalRequest>,
    /// The skills that it installs only because another version of some skill needs them.
    pub brought_along: BTreeSet<String>,
    /// Leave every lock as it is.
    pub keeps_locks: bool,
    /// Others' versions arrive by it, and a lock that git tracks must not change under the user's next pull.
    pub spares_committed_locks: bool,
    /// Its installs were made on another of the user's machines.
    pub restores: bool,
    /// Whether its work may reach outside our home.
    pub(super) reaches_out: bool,
    /// Work on disk beyond what follows from the changes.
    pub steps: Vec<Step>,
    pub ahead: Ahead,
    pub(super) report: Report,
    pub direction: Direction,
    pub(super) actor: Actor,
    pub(super) is_irreversible: bool,
    pub(super) scopes: RefCell<Option<Rc<Scopes>>>,
    /// Those whose manifests in `scopes` are out of date.
    pub(super) edited_projects: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Transaction<'a> {
    pub fn library(&self) -> &'a Library {
        self.call.library()
    }

    pub fn is_dry_run(&self) -> bool {
        self.call.options.dry_run
    }

    pub fn warn(&mut self, problem: Problem) {
        self.report.warnings.push(if problem.is_error() { problem.warning() } else { problem });
    }

    /// It changes something that no undo can restore, and is logged all the same.
    pub fn irreversible(&mut self) {
        self.is_irreversible = true;
    }

    pub fn warn_once(&mut self, problem: Problem) {
        if self.report.warnings.iter().all(|warning| warning.message != problem.message) {
            self.warn(problem);
        }
    }

    /// Nobody asked for this operation, so it is logged as Skillyard's, and a plain undo passes over it.
    pub fn by_itself(&mut self) {
        self.actor = Actor::Skillyard;
    }

    pub fn affect(&mut self, name: &str, need: Need) {
        self.affected.add(name, need);
    }

    pub fn put<R: Record>(&mut self, record: &R) -> Result<()> {
        self.set_json(R::KIND, &record.key(), Some(serde_json::to_value(record)?))
    }

    pub fn delete<R: Record>(&mut self, key: &str) -> Result<()> {
        self.set_json(R::KIND, key, None)
    }

    /// All of one kind about a skill.
    pub fn delete_named<R: Record>(&mut self, name: &str) -> Result<()> {
        self.library().state.named::<R>(name)?.iter().try_for_each(|record| self.delete::<R>(&record.key()))
    }

    pub fn set_json(&mut self, kind: &str, key: &str, after: Option<Value>) -> Result<()> {
        let library = self.library();
        let before = library.state.get_json::<Value>(kind, key)?;
        let name = after.as_ref().or(before.as_ref()).and_then(|value| value.get("name")?.as_str());
        if let Some(name) = name {
            self.affect(name, Need::Replan);
            if [SkillRecord::KIND, Install::KIND].contains(&kind) && !self.earlier.contains_key(name) {
                self.earlier.insert(name.to_owned(), library.entries(name)?);
            }
        }
        if [Project::KIND, Settings::KIND, OwnAgent::KIND].contains(&kind) {
            self.forget_scopes();
        }
        library.state.set_json(kind, key, name.unwrap_or_default(), after.as_ref())?;
        note(&mut self.changes.records, kind.to_owned(), key, Edit { before, after });
        Ok(())
    }

    /// This operation's edits to records of one kind.
    pub fn edits<R: Record>(&self) -> Result<Vec<Edit<R>>> {
        let edits = self.changes.records.get(R::KIND).into_iter().flat_map(|edits| edits.values());
        let typed = |value: &Option<Value>| value.as_ref().map(R::deserialize).transpose();
        edits.map(|edit| Ok(Edit { before: typed(&edit.before)?, after: typed(&edit.after)? })).collect()
    }

    /// Moves something of the user's to a backup. An undo brings it back.
    pub fn move_aside(&mut self, name: &str, original: &Path) -> Result<()> {
        let backup = backups::backup_for(&self.library().config, original);
        let message = phrase!("{path} goes to {backup}.");
        let hint = phrase!("Undo brings it back.");
        let moved =
            problem!(Code::MovedAside, message, hint, path = original.display(), backup = backup.display());
        self.warn(moved.note().about(name).at(original));
        self.put(&Backup { name: name.to_owned(), original: original.to_owned(), backup, adopted_as: None })
    }

    /// A draft's files as they will be.
    pub fn draft_files(&self, name: &str) -> Result<Listing> {
        let library = self.library();
        drafts::refuse_twin_draft(library, name)?;
        let mut files = drafts::read_draft(library, name)?.0;
        for (path, edit) in self.changes.drafts.get(name).into_iter().flatten() {
            match &edit.after {
                Some(blob) => files.insert(path.clone(), blob.clone()),
                None => files.remove(path),
            };
        }
        Ok(files)
    }

    /// Changes a draft from `before`, which [`Self::draft_files`] gave, to `after`.
    pub fn change_draft(&mut self, name: &str, before: &Listing, after: &Listing) {
        for path in before.keys().chain(after.keys()).collect::<BTreeSet<_>>() {
            let file = |files: &Listing| -> Option<Blob> { files.get(path).cloned() };
            note(
                &mut self.changes.drafts,
                name.to_owned(),
                path,
                Edit { before: file(before), after: file(after) },
            );
        }
    }
}
