//! An operation in the making. Reads through it see its changes; dropping it changes nothing.

use super::{Lock, Report, Step, finish_pending};
use crate::api::{Actor, ApprovalRequest, Consent, Direction, OnFlagged, Problem};
use crate::files::{Blob, Listing};
use crate::folders::Scopes;
use crate::recovery::DAMAGED;
use crate::state::{Backup, Changes, Edit, Entry, Install, OwnAgent, Project, Record, Settings, note};
use crate::{Call, Result, Yard, pins};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub struct Transaction<'a> {
    pub(super) call: &'a Call<'a>,
    // Declared before the lock, so that a rollback happens while it is held.
    pub(super) sql: rusqlite::Transaction<'a>,
    pub lock: Lock,
    pub changes: Changes,
    /// The skills whose folders may change.
    pub(super) touched: BTreeSet<String>,
    /// Those for which a new place that is blocked refuses the whole operation.
    pub(super) insisted: BTreeSet<String>,
    /// Those that the user asked for at a version that must be approved, or the whole operation is refused.
    pub(super) demanded: BTreeSet<String>,
    /// The skills of each name as they were, for the names whose latest version may have changed.
    pub earlier: BTreeMap<String, Vec<Entry>>,
    /// The project that the operation is about.
    pub project: Option<PathBuf>,
    pub consent: Consent,
    pub on_flagged: OnFlagged,
    /// The flagged versions that the user must be asked about.
    pub(super) flagged: Vec<ApprovalRequest>,
    /// Leave every lock as it is.
    pub keeps_locks: bool,
    /// Its installs were made on another of the user's machines.
    pub restores: bool,
    /// Whether its work may reach outside our home.
    pub(super) reaches_out: bool,
    /// Work on disk beyond what follows from the changes.
    pub steps: Vec<Step>,
    pub(super) report: Report,
    pub direction: Direction,
    pub(super) actor: Actor,
    pub(super) is_irreversible: bool,
    pub(super) scopes: RefCell<Option<Rc<Scopes>>>,
}

impl Call<'_> {
    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        let mut transaction = self.begin_as(self.config.actor)?;
        if self.options.in_background {
            transaction.by_itself();
        }
        Ok(transaction)
    }

    /// What Skillyard does by itself leaves agents' folders to the next write.
    pub(crate) fn begin_as(&self, actor: Actor) -> Result<Transaction<'_>> {
        let lock = Lock::take(&self.config)?;
        self.refuse_stale_state()?;
        self.note_write();
        if actor == Actor::Agent {
            // Under the lock, so that nothing gets through once a permission is taken back.
            self.require_permission()?;
        }
        let mut report = Report::default();
        if !self.options.dry_run && actor != Actor::Skillyard {
            // An earlier operation's troubles are worth hearing of, but are not this one's failure.
            let mut earlier = finish_pending(self, &lock, true)?;
            // Only a call that fails with it has a damaged database made anew.
            if let Some(damage) = earlier.failures.iter().find(|failure| failure.code == DAMAGED) {
                return Err(damage.clone().into());
            }
            // So that this operation finds in a working folder what was written into its stand-in.
            if !pins::names_held(self)?.is_empty() {
                pins::keep_in_step(self, &lock, &Scopes::load(self)?, &BTreeSet::new(), &mut earlier)?;
            }
            report.warnings =
                earlier.warnings.into_iter().chain(earlier.failures).map(Problem::warning).collect();
        }
        Ok(Transaction {
            call: self,
            sql: self.state.begin()?,
            lock,
            changes: Changes::default(),
            touched: BTreeSet::new(),
            insisted: BTreeSet::new(),
            demanded: BTreeSet::new(),
            earlier: BTreeMap::new(),
            project: None,
            consent: self.options.consent.clone(),
            on_flagged: self.options.on_flagged.clone(),
            flagged: Vec::new(),
            keeps_locks: false,
            restores: false,
            reaches_out: actor != Actor::Skillyard,
            steps: Vec::new(),
            report,
            direction: Direction::Did,
            actor,
            is_irreversible: false,
            scopes: RefCell::default(),
        })
    }
}

impl Deref for Transaction<'_> {
    type Target = Yard;

    fn deref(&self) -> &Yard {
        self.call.yard
    }
}

impl Transaction<'_> {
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

    /// Like [`Self::insist_on`], and refuses a version that waits for approval.
    pub fn demand(&mut self, name: &str) {
        self.insist_on(name);
        self.demanded.insert(name.to_owned());
    }

    pub fn touch(&mut self, name: &str) {
        self.touched.insert(name.to_owned());
    }

    /// The user asked for this skill's folders, so they get all of them or none.
    pub fn insist_on(&mut self, name: &str) {
        self.touch(name);
        self.insisted.insert(name.to_owned());
    }

    pub fn put<R: Record>(&mut self, record: &R) -> Result<()> {
        self.set_json(R::KIND, &record.key(), Some(serde_json::to_value(record)?))
    }

    pub fn delete<R: Record>(&mut self, key: &str) -> Result<()> {
        self.set_json(R::KIND, key, None)
    }

    /// All of one kind about a skill.
    pub fn delete_named<R: Record>(&mut self, name: &str) -> Result<()> {
        self.state.named::<R>(name)?.iter().try_for_each(|record| self.delete::<R>(&record.key()))
    }

    pub fn set_json(&mut self, kind: &str, key: &str, after: Option<Value>) -> Result<()> {
        let before = self.state.get_json::<Value>(kind, key)?;
        let name = after.as_ref().or(before.as_ref()).and_then(|value| value.get("name")?.as_str());
        if let Some(name) = name {
            self.touch(name);
            if [Entry::KIND, Install::KIND].contains(&kind) && !self.earlier.contains_key(name) {
                self.earlier.insert(name.to_owned(), self.entries(name)?);
            }
        }
        if [Project::KIND, Settings::KIND, OwnAgent::KIND].contains(&kind) {
            self.forget_scopes();
        }
        self.state.set_json(kind, key, name.unwrap_or_default(), after.as_ref())?;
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
        let backup = self.config.backup_for(original);
        let (message, hint) = ("{path} goes to {backup}.", "Undo brings it back.");
        let moved =
            problem!("moved_aside", message, hint, path = original.display(), backup = backup.display());
        self.warn(moved.note().about(name).at(original));
        self.put(&Backup { name: name.to_owned(), original: original.to_owned(), backup, adopted_as: None })
    }

    /// A draft's files as they will be.
    pub fn draft_files(&self, name: &str) -> Result<Listing> {
        self.refuse_twin_draft(name)?;
        let mut files = self.read_draft(name)?.0;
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
