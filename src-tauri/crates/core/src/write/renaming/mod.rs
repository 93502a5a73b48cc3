//! Gives a skill another name. Agents go by the name in the header, so each version gets a twin that says the new one.
//!
//! The old versions stay in the Library, as those of a removed skill do, since locks on other branches name them.

mod on_disk;
mod projects;
mod twins;

pub use on_disk::carry_out;

use super::forks::Fork;
use super::{Need, Transaction};
use crate::Result;
use crate::api::{Code, OnFlagged, Origin, Problem};
use crate::deploy::servers::ServerApproval;
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::privacy::{Allowed, Purged};
use crate::library::rights::accepted::Accepted;
use crate::library::teams::{Provided, Sharing, team_of};
use crate::library::{Library, drafts, former_names};
use crate::storage::state::{
    Adoption, Approval, Category, Draft, Install, MarkedLocal, Place, Placement, Record, Rename,
    SavedRequests, SkillRecord,
};
use twins::Twins;

/// The skill that holds a name, with the imported one that it is an edit of.
pub fn with_original(library: &Library, holder: SkillRecord) -> Result<Vec<SkillRecord>> {
    let base = library.own_base(&holder.name)?.filter(|base| base.entry != holder.id);
    let original = base.map_or(Ok(None), |base| library.state.get::<SkillRecord>(&base.entry))?;
    let original = original.filter(|it| it.origin == Origin::Imported && it.name == holder.name);
    Ok(original.into_iter().chain([holder]).collect())
}

/// What would be lost or left behind if it were renamed now. A team's skill called `to` is no obstacle here.
pub fn obstacle(transaction: &Transaction, from: &str, to: &str) -> Result<Option<Problem>> {
    let library = transaction.library();
    let is_taken = library.entries(to)?.iter().any(|entry| entry.origin != Origin::Team);
    if is_taken || library.state.get::<Install>(to)?.is_some() || library.state.get::<Draft>(to)?.is_some() {
        return Ok(Some(name_in_use(to)));
    }
    drafts::refuse_twin_draft(library, to)?;
    if let Some(draft) = library.state.get::<Draft>(from)? {
        let conflict = draft.conflicts.keys().next().map(|path| drafts::conflict(from, path));
        if let Some(problem) = conflict.or(drafts::missing_draft(library, from)) {
            return Ok(Some(problem.with_hint(phrase!("Deal with that first."))));
        }
    }
    if !library.state.named::<Fork>(from)?.is_empty() {
        let message = phrase!("A version of {name} from another machine waits to be merged.");
        return Ok(Some(problem!(Code::Forked, message, "Deal with that first.", name = from)));
    }
    let scopes = transaction.scopes()?;
    for Place { scope, path, .. } in library.state.named(from)? {
        if scopes.is_unreadable(&scope) || scopes.is_away(&scope, &path) {
            let message = phrase!("{path} cannot be reached, and would keep the old name.");
            let hint = phrase!("Connect its drive, or fix or forget its project.");
            return Ok(Some(problem!(Code::FolderAway, message, hint, path = path.display())));
        }
        if scopes.runs.uses(from, &scope) {
            let message = phrase!("A running agent is using {name}.");
            return Ok(Some(problem!(Code::HeldByRun, message, "Wait for the run to end.", name = from)));
        }
    }
    Ok(None)
}

pub fn name_in_use(name: &str) -> Problem {
    problem!(Code::NameInUse, "The Library has a skill called {name}.", "Choose another name.", name = name)
}

/// `entries` share one name, each after those that it is based on. A team's must be there under `to` already.
pub fn rename(transaction: &mut Transaction, entries: &[SkillRecord], to: &str) -> Result<()> {
    let library = transaction.library();
    let from = &entries[0].name;
    // Whatever waits for approval goes on waiting.
    transaction.on_flagged = OnFlagged::Hold;
    let holder = library.active_skill(from)?.filter(|holder| entries.iter().any(|it| it.id == holder.id));
    let twins = Twins::make(transaction, entries, to)?;
    let use_in_projects = projects::rename_in_projects(transaction, &twins, holder.is_some())?;
    carry_approvals(transaction, &twins)?;
    let install = library.state.get::<Install>(from)?;
    if let Some(holder) = &holder {
        carry_choices(transaction, &twins)?;
        if let Some(install) = install.clone() {
            let pin = install.pin.as_ref().map(|pin| twins.pin(library, pin, None)).transpose()?;
            let chosen = twins.rename.twin_of(&holder.id);
            transaction.put(&Install { name: to.to_owned(), chosen, pin, ..install })?;
        }
    } else if let Some(install) = install.clone().filter(|_| use_in_projects.has_moved) {
        let chosen = twins.rename.twin_of(&entries[0].id);
        transaction.put(&Install { name: to.to_owned(), chosen, global: false, pin: None, ..install })?;
    }
    for entry in entries {
        transaction.delete::<SkillRecord>(&entry.id)?;
    }
    carry_sharing(transaction, &twins)?;
    if holder.is_some() {
        // A project that has another skill of the old name keeps that.
        match install.zip(library.active_skill(from)?).filter(|_| use_in_projects.has_stayed) {
            Some((install, other)) => {
                transaction.put(&Install { chosen: other.id, global: false, pin: None, ..install })?
            }
            None => transaction.delete::<Install>(from)?,
        }
    }
    note(transaction, twins.rename)
}

pub fn refuse_if_shared(rename: &Rename) -> Result<()> {
    let Rename { from, to, .. } = rename;
    if rename.is_shared {
        let hint = phrase!("Rename it back instead, so that they follow.");
        refuse!(Code::NotUndoable, "Your team knows {old} as {name} now.", hint, old = from, name = to);
    }
    Ok(())
}

/// For an undo, once the records are as they were before `rename`.
pub fn take_back(transaction: &mut Transaction, rename: Rename) -> Result<()> {
    let to = &rename.to;
    if transaction.library().state.get::<Draft>(to)?.is_some() {
        let hint = phrase!("Rename it back instead.");
        refuse!(Code::ChangedSince, "A draft of {name} was started since.", hint, name = to);
    }
    note(transaction, rename.reversed())
}

fn note(transaction: &mut Transaction, rename: Rename) -> Result<()> {
    let library = transaction.library();
    let mut former = former_names::of(library, &rename.from)?;
    former.insert(rename.from.clone());
    former_names::add(library, &rename.to, former)?;
    transaction.affect(&rename.from, Need::Replan);
    transaction.affect(&rename.to, Need::Replan);
    transaction.changes.rename = Some(rename);
    Ok(())
}

/// The records of one kind about the old name, each as `renamed` gives it.
fn copy<R: Record>(transaction: &mut Transaction, from: &str, renamed: impl Fn(R) -> R) -> Result<()> {
    let records = transaction.library().state.named::<R>(from)?;
    records.into_iter().try_for_each(|record| transaction.put(&renamed(record)))
}

fn carry_approvals(transaction: &mut Transaction, twins: &Twins) -> Result<()> {
    let library = transaction.library();
    let Rename { from, to, .. } = &twins.rename;
    copy(transaction, from, |it: Approval| Approval {
        name: to.clone(),
        version: twins.head(&it.version),
        ..it
    })?;
    copy(transaction, from, |it: Accepted| Accepted { name: to.clone(), ..it })?;
    copy(transaction, from, |it: ServerApproval| ServerApproval { name: to.clone(), ..it })?;
    // What agents have while a later version waits.
    for placement in library.state.named::<Placement>(from)? {
        let version = twins.head(&placement.version);
        library.state.put_unlogged(&Placement { name: to.clone(), version, ..placement })?;
    }
    Ok(())
}

fn carry_choices(transaction: &mut Transaction, twins: &Twins) -> Result<()> {
    let library = transaction.library();
    let Rename { from, to, .. } = &twins.rename;
    copy(transaction, from, |it: Category| Category { name: to.clone(), ..it })?;
    copy(transaction, from, |it: SavedRequests| SavedRequests { name: to.clone(), ..it })?;
    copy(transaction, from, |it: Labels| Labels { name: to.clone(), ..it })?;
    copy(transaction, from, |it: Manual| Manual { name: to.clone(), ..it })?;
    copy(transaction, from, |it: MarkedLocal| MarkedLocal { name: to.clone(), ..it })?;
    copy(transaction, from, |it: Allowed| Allowed { name: to.clone(), ..it })?;
    copy(transaction, from, |it: Adoption| {
        let paths = it.paths.iter().map(|path| path.with_file_name(to)).collect();
        Adoption { name: to.clone(), paths, ..it }
    })?;
    copy(transaction, from, |it: Draft| {
        let base = it.base.as_ref().and_then(|base| twins.base(base));
        Draft { name: to.clone(), base, ..it }
    })?;
    transaction.delete_named::<Category>(from)?;
    transaction.delete_named::<SavedRequests>(from)?;
    transaction.delete_named::<Labels>(from)?;
    transaction.delete_named::<Manual>(from)?;
    transaction.delete_named::<MarkedLocal>(from)?;
    transaction.delete_named::<Draft>(from)?;
    for purged in library.state.named::<Purged>(from)? {
        library.state.put_unlogged(&Purged { name: to.clone(), ..purged })?;
    }
    Ok(())
}

fn carry_sharing(transaction: &mut Transaction, twins: &Twins) -> Result<()> {
    let state = &transaction.library().state;
    let rename = &twins.rename;
    for sharing in state.named::<Sharing>(&rename.from)? {
        if let Some(entry) = rename.twins.get(&sharing.entry).cloned() {
            transaction.delete::<Sharing>(&sharing.key())?;
            transaction.put(&Sharing { name: rename.to.clone(), entry, ..sharing })?;
        }
    }
    for provided in state.named::<Provided>(&rename.from)? {
        if rename.twins.keys().any(|id| team_of(id) == Some(&provided.team)) {
            transaction.delete::<Provided>(&provided.key())?;
            transaction.put(&Provided { name: rename.to.clone(), ..provided })?;
        }
    }
    Ok(())
}
