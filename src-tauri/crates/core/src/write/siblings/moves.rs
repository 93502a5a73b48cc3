//! When a scope gets another version of a skill, it gets the siblings that only that version needs.
//!
//! What the old version needed already, the user may have declined.

use super::{comes_along, install_beside, is_kept_out};
use crate::Result;
use crate::api::{Actor, Code, Direction, FixKind, Problem};
use crate::deploy::folders::wanted::{self, Target};
use crate::deploy::vendor;
use crate::library::privacy::leaving;
use crate::library::{notices, rights, siblings};
use crate::storage::lockfile::Locked;
use crate::storage::manifest::Declared;
use crate::storage::state::{Install, Placement, Scope, SkillRecord};
use crate::write::{Transaction, flagged, locks};
use std::path::Path;

pub struct Brought {
    name: String,
    needer: String,
    scope: Scope,
}

struct Move {
    name: String,
    scope: Scope,
    from: String,
    to: String,
}

/// Safe to repeat.
pub fn follow_moves(transaction: &mut Transaction) -> Result<Vec<Brought>> {
    let library = transaction.library();
    let is_news =
        transaction.direction == Direction::Did && !transaction.restores && !transaction.keeps_locks;
    let mut brought = Vec::new();
    if !is_news || transaction.actor == Actor::Skillyard {
        return Ok(brought);
    }
    for Move { name, scope, from, to } in moves(transaction)? {
        let Some(install) = library.state.get::<Install>(&name)? else { continue };
        let mut passed = siblings::needed_so_far(library, &name, &from);
        passed.push(name.clone());
        let mut waiting = Vec::from_iter(library.active_skill(&name)?.map(|entry| (entry, to)));
        while let Some((needer, tree)) = waiting.pop() {
            // A version that this Library lacks, or has lost, is reported elsewhere.
            for (sibling, is_needed) in siblings::siblings_of(library, &needer, &tree).unwrap_or_default() {
                if !is_needed || passed.contains(&sibling.name) {
                    continue;
                }
                passed.push(sibling.name.clone());
                if bring(
                    transaction,
                    &Install { name: needer.name.clone(), ..install.clone() },
                    &sibling,
                    &scope,
                )? {
                    let name = sibling.name.clone();
                    brought.push(Brought { name, needer: needer.name.clone(), scope: scope.clone() });
                    waiting.extend(sibling.tree().map(|tree| (sibling.clone(), tree.to_owned())));
                }
            }
        }
    }
    Ok(brought)
}

fn moves(transaction: &Transaction) -> Result<Vec<Move>> {
    let library = transaction.library();
    let mut moves = Vec::new();
    for name in transaction.affected.all() {
        let Some(had) = library.state.get::<Placement>(&Placement::key_of(&name, &None))? else { continue };
        let first = wanted::versions(library, &*transaction.scopes()?, &name)?.into_iter().next();
        if let Some(Target::Version(version)) = first.filter(|it| it.scope.is_none()).and_then(|it| it.target)
        {
            moves.push(Move { name, scope: None, from: had.version.tree, to: version.tree });
        }
    }
    for (project, edits) in &transaction.changes.locks {
        for (name, edit) in edits {
            if let Some((before, after)) = edit.before.clone().zip(edit.after.clone()) {
                let scope = Some(project.clone());
                moves.push(Move { name: name.clone(), scope, from: before.tree, to: after.tree });
            }
        }
    }
    moves.retain(|it| it.from != it.to);
    Ok(moves)
}

/// Whether the scope has it now.
fn bring(
    transaction: &mut Transaction,
    needer: &Install,
    sibling: &SkillRecord,
    scope: &Scope,
) -> Result<bool> {
    let name = &sibling.name;
    if flagged::leaves_out(transaction, name) || is_kept_out(transaction, &needer.name, sibling)? {
        return Ok(false);
    }
    let before = transaction.library().state.get::<Install>(name)?;
    transaction.brought_along.extend(before.is_none().then(|| name.clone()));
    let mut is_new = false;
    if before.is_some_and(|install| !install.enabled) {
        transaction.warn_once(stays_disabled(name, &needer.name));
    } else {
        is_new = install_beside(transaction, needer, sibling, scope.is_none())?;
    }
    if let Some(project) = scope
        && !transaction.manifest(project)?.skills.contains_key(name)
    {
        transaction.declare(project, name, Some(Declared { pin: None }))?;
        is_new = true;
    }
    if is_new {
        transaction.warn_once(comes_along(name, &needer.name));
    }
    Ok(true)
}

/// A clone without Skillyard has only what is committed. Ask once the siblings are locked, and approved if they can be.
pub fn vendor_along(transaction: &mut Transaction, brought: &[Brought]) -> Result<()> {
    let library = transaction.library();
    for Brought { name, needer, scope } in brought {
        let Some(project) = scope else { continue };
        let manifest = transaction.manifest(project)?;
        let is_committed = manifest.locked(needer).is_some_and(|locked| locked.vendored.is_some());
        let Some(locked) = manifest.locked(name).filter(|it| is_committed && it.vendored.is_none()) else {
            continue;
        };
        // Agents get a vendored folder, whatever waits.
        if rights::is_approved(library, name, &locked.tree, scope)?
            && leaving::objection(library, name, &locked.head())?.is_none()
        {
            let vendored = Some(vendor::describe(library, name, &locked.tree, Vec::new())?);
            let after = Locked { vendored, ..locked.clone() };
            locks::set_locked(transaction, project, name, Some(locked.clone()), Some(after));
        } else {
            transaction.warn_once(not_vendored(name, needer, project));
        }
    }
    Ok(())
}

fn stays_disabled(name: &str, needer: &str) -> Problem {
    let message = phrase!("{other} now needs {name}, which you have disabled.");
    let problem = problem!(Code::StillNeeded, message, "", name = name, other = needer).about(name);
    Problem { fixes: notices::disabled(name).fixes, ..problem }
}

fn not_vendored(name: &str, needer: &str, project: &Path) -> Problem {
    let message = phrase!("{other} is committed with {path}, but {name}, which it now needs, is not.");
    let problem =
        problem!(Code::StillNeeded, message, "", name = name, other = needer, path = project.display());
    problem.with_fix(FixKind::Vendor, vendor::vendoring(project, name)).about(name)
}
