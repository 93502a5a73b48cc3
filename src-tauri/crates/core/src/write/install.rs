//! Taking skills into use, under their own names or others.

use super::transaction::Transaction;
use super::versions::{self, renamed_tree};
use super::{Need, approvals, flagged, team_list, team_undo};
use crate::Result;
use crate::agents::Roster;
use crate::api::{Code, Origin, Problem};
use crate::library::teams::withdrawals::all_withdrawn;
use crate::library::teams::{self, team_of};
use crate::library::{Library, sources, valid_name};
use crate::storage::state::{Adoption, Install, SkillRecord, Source, Version, VersionRef};
use std::collections::HashSet;

#[derive(Default)]
pub struct InstallAs {
    pub no_global: bool,
    pub agents: Vec<String>,
    pub replace: bool,
    pub alias: Option<String>,
    /// Part of a larger action, which a skill that can never hold its name should not stop.
    pub in_passing: bool,
}

/// Returns the entries, with an alias in place of its original.
pub fn install_all(
    transaction: &mut Transaction,
    mut entries: Vec<SkillRecord>,
    how: &InstallAs,
) -> Result<Vec<SkillRecord>> {
    let library = transaction.library();
    let agents = Roster::load(&library.config, &library.state)?.checked(&how.agents)?;
    versions::first_install(transaction)?;
    if let Some(alias) = &how.alias {
        let [original] = &entries[..] else {
            refuse!(
                Code::OneAlias,
                "Only one skill at a time can get another name, and you chose {count}.",
                "Choose one.",
                count = entries.len()
            );
        };
        entries = vec![add_alias(transaction, original, alias)?];
    }
    entries.retain(|entry| !flagged::leaves_out(transaction, &entry.name));
    let mut names = HashSet::new();
    let mut taken = Vec::new();
    for entry in &entries {
        let name = &entry.name;
        let existing = library.state.get::<Install>(name)?;
        let holder = library.active_skill(name)?.filter(|holder| holder.id != entry.id);
        let withdrawn = teams::is_withdrawn(entry).then(|| all_withdrawn(name));
        if let Some(problem) = withdrawn.or(cannot_hold(entry, holder.as_ref(), !names.insert(name))) {
            if !how.in_passing {
                return Err(problem.into());
            }
            transaction.warn(problem);
            continue;
        }
        if let Some(holder) = holder.as_ref().filter(|_| existing.is_some() && !how.replace) {
            taken.push(name_taken(transaction.library(), holder)?);
            continue;
        }
        let mut install = existing.unwrap_or_else(|| Install::new(entry, true));
        (install.chosen, install.enabled, install.global) = (entry.id.clone(), true, !how.no_global);
        if holder.is_some() {
            install.pin = None;
            // The user chooses another skill, as with a first install. It gains nothing.
            if let Some(tree) = entry.tree().filter(|_| approvals::is_users_choice(transaction)) {
                approvals::accept_scripts(transaction, name, tree)?;
            }
        }
        if !agents.is_empty() {
            install.agents = agents.clone();
            transaction.delete_named::<Adoption>(name)?;
        }
        if how.no_global && library.is_core(entry)? {
            transaction.warn(core_is_global(name));
        }
        transaction.put(&install)?;
        team_list::claim_from_lists(transaction, name)?;
        transaction.affect(name, Need::Link);
    }
    if !taken.is_empty() {
        let first = taken.remove(0);
        return Err(first.with_details(taken).into());
    }
    Ok(entries)
}

/// A shadowed skill returns with the flags of its name. Another source's namesake does not: the user
/// never chose it.
pub fn remove_entry(transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
    let library = transaction.library();
    let was_holder = library.holds_its_name(entry)?;
    transaction.delete::<SkillRecord>(&entry.id)?;
    team_undo::stop_sharing(transaction, entry)?;
    if was_holder
        && library.active_skill(&entry.name)?.is_some_and(|next| next.origin == entry.origin || next.is_guest)
    {
        transaction.delete::<Install>(&entry.name)?;
    }
    Ok(())
}

/// Installs a skill that a project asks for, unless its name is installed.
pub fn install_for_projects(transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
    let library = transaction.library();
    versions::first_install(transaction)?;
    if library.state.get::<Install>(&entry.name)?.is_none() {
        let holder = library.active_skill(&entry.name)?.filter(|holder| holder.origin < entry.origin);
        let entry = holder.as_ref().unwrap_or(entry);
        if let Some(problem) = cannot_hold(entry, None, false) {
            return Err(problem.into());
        }
        transaction.put(&Install::new(entry, false))?;
    }
    Ok(())
}

fn cannot_hold(entry: &SkillRecord, holder: Option<&SkillRecord>, is_repeated: bool) -> Option<Problem> {
    let name = &entry.name;
    let problem = match holder {
        _ if entry.head.is_none() => {
            problem!(Code::NotPublished, "{name} is only a draft.", "Publish it first.", name = name)
        }
        _ if is_repeated => problem!(
            Code::NameRepeated,
            "Several of these skills are called {name}, and only one can be installed under that name.",
            "Install {id} under another name.",
            name = name,
            id = entry.id,
        ),
        Some(holder) if holder.origin < entry.origin && !holder.is_guest => problem!(
            Code::Shadowed,
            "This {name} is not in use. Your agents get {holder} instead.",
            "Remove that one, or install this one under another name.",
            name = name,
            holder = holder.id,
        ),
        _ => return None,
    };
    Some(problem.about(name))
}

fn name_taken(library: &Library, holder: &SkillRecord) -> Result<Problem> {
    let source = library.state.get::<Source>(holder.source.as_deref().unwrap_or_default())?;
    let team = team_of(&holder.id).map(|key| teams::team_name(library, key)).transpose()?;
    let source = team.or(source.map(|source| sources::describe(&source).label)).unwrap_or_default();
    let message = phrase!("{name} is already installed, from {source}.");
    let hint = phrase!("Replace it, or install this one under another name.");
    Ok(problem!(Code::NameTaken, message, hint, name = holder.name, source = source).about(&holder.name))
}

/// A second entry for a skill, under another name. It follows the same source.
pub fn add_alias(transaction: &mut Transaction, original: &SkillRecord, typed: &str) -> Result<SkillRecord> {
    let library = transaction.library();
    let name = valid_name(typed)?;
    let is_same_skill = |other: &SkillRecord| {
        other.origin != Origin::Custom
            && (other.origin, &other.source, &other.path, other.name_upstream())
                == (original.origin, &original.source, &original.path, original.name_upstream())
    };
    match library.active_skill(&name)? {
        Some(holder) if is_same_skill(&holder) => return Ok(holder),
        Some(_) => refuse!(
            Code::NameInUse,
            "The Library has a skill called {name}.",
            "Choose a different name for it.",
            name = name
        ),
        None => {}
    }
    let Some(head) = &original.head else {
        refuse!(Code::NotPublished, "{name} is only a draft.", "Publish it first.", name = original.name);
    };
    let tree = renamed_tree(&library.repo, &head.tree, &name)?;
    let (id, head) = match &original.source {
        Some(source) => (sources::free_id(library, source, &name)?, VersionRef::imported(&tree)),
        None if original.origin == Origin::Builtin => {
            (format!("builtin:{name}"), VersionRef { tree, ..head.clone() })
        }
        None => {
            return versions::add_own_version(
                transaction,
                &name,
                &tree,
                &format!("A copy of {}.", original.name),
                None,
            );
        }
    };
    let upstream_name = Some(original.name_upstream().to_owned());
    let entry = SkillRecord { id, name, upstream_name, head: Some(head.clone()), ..original.clone() };
    versions::add_version(
        transaction,
        &entry,
        &head,
        library.head_version(original)?.unwrap_or_else(Version::default),
    )?;
    transaction.put(&entry)?;
    // One that lost its name to another source goes on under the alias alone.
    if library
        .active_skill(&original.name)?
        .is_some_and(|it| it.origin == original.origin && it.id != original.id)
    {
        transaction.delete::<SkillRecord>(&original.id)?;
    }
    Ok(entry)
}

/// Names the projects that declare one of these skills and will not get it any more.
pub fn warn_of_projects_without(transaction: &mut Transaction, names: &[String]) -> Result<()> {
    let library = transaction.library();
    let scopes = transaction.scopes()?;
    for (project, manifest) in scopes.manifests() {
        for name in names.iter().filter(|name| manifest.skills.contains_key(*name)) {
            if library.state.get::<Install>(name)?.is_none() || library.active_skill(name)?.is_none() {
                let message = phrase!("{project} declares {name}, and no longer gets it.");
                let hint = phrase!("Undo, or take it out of the project.");
                let problem = problem!(
                    Code::StillDeclared,
                    message,
                    hint,
                    project = scopes.project_id(project),
                    name = name
                );
                transaction.warn(problem.about(name).at(project));
            }
        }
    }
    Ok(())
}

pub fn core_is_global(name: &str) -> Problem {
    let hint = phrase!("Disable it, or give it another category.");
    problem!(Code::CoreIsGlobal, "{name} is a core skill, and those are always global.", hint, name = name)
        .about(name)
}
