//! One call on the Library.

use super::pending::finish_pending;
use super::permissions;
use super::transaction::{Affected, Transaction};
use crate::api::{self, Actor, Code, Direction, Operation, Outcome, Problem, Wording};
use crate::deploy::folders::Scopes;
use crate::deploy::pins;
use crate::library::Library;
use crate::storage::state::{Changes, State};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::{Options, Result};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub struct Call<'a> {
    library: &'a Library,
    pub(crate) options: &'a Options,
    pub(crate) action: &'static str,
}

impl<'a> Call<'a> {
    /// Makes the record follow what was just done to the keyring, so it is too late to cancel.
    pub(crate) fn commit_irreversible(
        &self,
        wording: Wording,
        warnings: Vec<Problem>,
        change: impl FnOnce(&State) -> Result<()>,
    ) -> Result<Outcome> {
        let library = self.library();
        let options = Options { dry_run: self.options.dry_run, ..Options::default() };
        let call = Call::new(library, &options, self.action);
        let mut transaction = call.begin()?;
        transaction.irreversible();
        change(&library.state)?;
        warnings.into_iter().for_each(|warning| transaction.warn(warning));
        transaction.commit(wording)
    }

    pub(crate) fn note_write(&self) {
        self.library().attempts.writes.update(|writes| writes + u64::from(!self.options.dry_run));
    }

    pub(crate) fn begin(&self) -> Result<Transaction<'_>> {
        let mut transaction = self.begin_as(self.library().config.actor)?;
        if self.options.in_background {
            transaction.by_itself();
        }
        Ok(transaction)
    }

    /// What Skillyard does by itself leaves agents' folders to the next write.
    pub(crate) fn begin_as(&self, actor: Actor) -> Result<Transaction<'_>> {
        let library = self.library();
        let lock = WriteLock::take(&library.config)?;
        refuse_stale_state(library)?;
        self.note_write();
        if actor == Actor::Agent {
            // Under the lock, so that nothing gets through once a permission is taken back.
            permissions::require_permission(self)?;
        }
        let mut report = Report::default();
        if !self.options.dry_run && actor != Actor::Skillyard {
            // An earlier operation's troubles are worth hearing of, but are not this one's failure.
            let mut earlier = finish_pending(library, &lock, true)?;
            // Only a call that fails with it has a damaged database made anew.
            if let Some(damage) =
                earlier.failures.iter().find(|failure| failure.code == Code::DatabaseDamaged)
            {
                return Err(damage.clone().into());
            }
            // So that this operation finds in a working folder what was written into its stand-in.
            if !pins::names_held(library)?.is_empty() {
                pins::keep_in_step(library, &lock, &Scopes::load(library)?, &BTreeSet::new(), &mut earlier)?;
            }
            report.warnings =
                earlier.warnings.into_iter().chain(earlier.failures).map(Problem::warning).collect();
        }
        Ok(Transaction {
            ahead: Default::default(),
            call: self,
            sql: library.state.begin()?,
            lock,
            changes: Changes::default(),
            affected: Affected::default(),
            earlier: BTreeMap::new(),
            project: None,
            consent: self.options.consent.clone(),
            on_flagged: self.options.on_flagged.clone(),
            flagged: Vec::new(),
            brought_along: Default::default(),
            keeps_locks: false,
            spares_committed_locks: actor == Actor::Skillyard || self.action == api::SyncRemotes::NAME,
            restores: false,
            reaches_out: actor != Actor::Skillyard,
            steps: Vec::new(),
            report,
            direction: Direction::Did,
            actor,
            is_irreversible: false,
            scopes: RefCell::default(),
            edited_projects: RefCell::default(),
        })
    }

    pub(crate) fn new(library: &'a Library, options: &'a Options, action: &'static str) -> Self {
        Self { library, options, action }
    }

    pub(crate) fn library(&self) -> &'a Library {
        self.library
    }
}

/// Call it with the lock held: nobody replaces the state without that.
fn refuse_stale_state(library: &Library) -> Result<()> {
    if library.state.is_stale() {
        refuse!(Code::DatabaseDamaged, "The Library's database was replaced just now.", "Try again.");
    }
    Ok(())
}
