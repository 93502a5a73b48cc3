//! Bringing the skills that are already in agents' folders under management.

use crate::api::{self, Adopted, Origin, Skipped, UnmanagedSkills, Wording};
use crate::catalog::names_of;
use crate::files::{is_occupied, resolve};
use crate::links::{Occupant, Scopes, occupant};
use crate::manifest::Declared;
use crate::scan::source_at;
use crate::state::{EditedCopy, Entry, Head, Install, Source, Version, path_key};
use crate::unmanaged::{self, Copies};
use crate::write::{Step, Transaction, renamed_tree};
use crate::{Call, Result, Yard};
use skillyard_skill::link_name;
use std::collections::BTreeSet;
use std::path::Path;

/// The source of skills whose origin nobody recorded.
const ADOPTED: &str = "adopted";

pub fn find(call: &Call, _: api::FindUnmanaged) -> Result<UnmanagedSkills> {
    let (found, skipped) = unmanaged::find(call, &Scopes::load(call)?)?;
    let show = |copies: Copies| api::Unmanaged {
        name: copies.name,
        description: copies.description,
        paths: copies.places.into_iter().map(|(_, path)| path).collect(),
        source: copies.provenance.map(|provenance| provenance.location.address()),
    };
    Ok(UnmanagedSkills { skills: found.into_iter().map(show).collect(), skipped })
}

fn is_named(yard: &Yard, copies: &Copies, typed: &str) -> bool {
    let path = yard.config.absolute(Path::new(typed));
    // The last part may be a link, which is the thing to adopt.
    let place = path.parent().zip(path.file_name()).map(|(folder, name)| resolve(folder).join(name));
    copies.places.iter().any(|(_, it)| Some(it) == place.as_ref())
        || link_name(typed).as_ref() == Some(&copies.name)
}

pub fn adopt(call: &Call, request: api::Adopt) -> Result<Adopted> {
    if request.skills.is_empty() && !request.all {
        refuse!("nothing_chosen", "No skill was named.", "Name at least one.");
    }
    let mut transaction = call.begin()?;
    // Read under the lock, so that what is moved away is what was stored.
    let (mut found, mut skipped) = unmanaged::find(call, &transaction.scopes()?)?;
    if !request.all {
        if let Some(typed) =
            request.skills.iter().find(|typed| !found.iter().any(|it| is_named(call, it, typed)))
        {
            let hint = "`skillyard adopt --list` shows what can be adopted.";
            refuse!(
                "not_unmanaged",
                "No agent's folder has an unmanaged skill \"{name}\".",
                hint,
                name = typed
            );
        }
        found.retain(|copies| request.skills.iter().any(|typed| is_named(call, copies, typed)));
        skipped.retain(|it| {
            found.iter().flat_map(|it| &it.places).any(|(_, place)| Path::new(&it.path).starts_with(place))
        });
    }
    if !found.is_empty() {
        transaction.welcome()?;
    }
    let scopes = transaction.scopes()?;
    let mut entries = Vec::new();
    for copies in &found {
        match way(&transaction, copies, !request.all)? {
            Way::Leave(reason) => skipped.push(Skipped { path: path_key(&copies.places[0].1), reason }),
            way => entries.push(take(&mut transaction, &scopes, copies, &way)?),
        }
    }
    let skills = transaction.skills_of(&entries)?;
    let wording = match entries.is_empty() {
        true => wording!("There was nothing to adopt"),
        false => Wording::counted(&names_of(&entries), "Adopted {name}", "Adopted {count} skills"),
    };
    Ok(Adopted { skills, skipped, outcome: transaction.commit(wording)? })
}

/// The inner error says why the copies were left where they are.
pub fn adopt_into_project(
    transaction: &mut Transaction,
    scopes: &Scopes,
    copies: &Copies,
) -> Result<Result<(), String>> {
    match way(transaction, copies, false)? {
        Way::Leave(reason) => Ok(Err(reason)),
        way => take(transaction, scopes, copies, &way).map(|_| Ok(())),
    }
}

/// How a skill can come in without changing what any agent sees.
#[derive(PartialEq)]
enum Way {
    /// Under its own name.
    Hold,
    /// Beside another skill of its name, as the version that its projects are pinned to.
    Pin,
    Alias(String),
    Leave(String),
}

fn way(yard: &Yard, copies: &Copies, was_named: bool) -> Result<Way> {
    let name = &copies.name;
    let install = yard.state.get::<Install>(name)?;
    let is_in_use =
        |holder: &Entry| holder.head.is_some() && (holder.origin < Origin::Imported || install.is_some());
    let is_same = |holder: &Entry| {
        holder.tree() == Some(&copies.tree) && install.as_ref().is_none_or(|it| it.pin.is_none())
    };
    let rival = yard.holder(name)?.filter(|holder| is_in_use(holder) && !is_same(holder));
    let way = match rival.map(|rival| (rival.origin == Origin::Builtin, copies.is_global())) {
        None | Some((true, true)) => Way::Hold,
        Some((false, false)) => Way::Pin,
        Some(_) if was_named => {
            let mut aliases = (2..).map(|number| format!("{name}-{number}"));
            let is_free = |alias: &String| {
                yard.holder(alias).is_ok_and(|holder| holder.is_none())
                    && copies.places.iter().all(|(_, place)| !is_occupied(&place.with_file_name(alias)))
            };
            return Ok(Way::Alias(aliases.by_ref().take(1000).find(is_free).unwrap_or_else(|| name.clone())));
        }
        Some(_) => {
            return Ok(Way::Leave(format!(
                "Another skill is installed as {name}. Adopt this one by its path to give it an alias."
            )));
        }
    };
    for link in copies.places.iter().map(|(_, place)| place.with_file_name(name)) {
        if copies.places.iter().all(|(_, place)| *place != link)
            && occupant(yard, &link)? == Occupant::Foreign
        {
            return Ok(Way::Leave(format!(
                "Its link would go to {}, where something else is.",
                link.display()
            )));
        }
    }
    Ok(way)
}

/// The entry with this content, made now unless the Library has it.
fn store(transaction: &mut Transaction, copies: &Copies, way: &Way) -> Result<Entry> {
    let (name, tree) = match way {
        Way::Alias(alias) => (alias, renamed_tree(&transaction.repo, &copies.tree, alias)?),
        _ => (&copies.name, copies.tree.clone()),
    };
    let entries = transaction.entries(name)?;
    let can_hold = |entry: &Entry| *way == Way::Pin || entry.origin == entries[0].origin;
    if let Some(same) = entries.iter().find(|entry| entry.tree() == Some(&tree) && can_hold(entry)) {
        return Ok(same.clone());
    }
    let provenance = copies.provenance.as_ref();
    let unknown =
        || Source { id: ADOPTED.to_owned(), location: None, commit: None, project: None, elsewhere: None };
    let source = provenance.map_or_else(unknown, |it| source_at(it.location.clone(), None));
    if transaction.state.get::<Source>(&source.id)?.is_none() {
        transaction.state.put_unlogged(&source)?;
    }
    let head = Head::imported(&tree);
    let entry = Entry {
        head: Some(head.clone()),
        path: provenance.and_then(|it| it.path.clone()),
        upstream_name: Some(copies.name.clone()).filter(|original| original != name),
        ..transaction.new_entry(&source.id, name)?
    };
    let edited =
        provenance.filter(|_| copies.looks_edited).map(|it| EditedCopy { original_hash: it.hash.clone() });
    transaction.add_version(&entry, &head, Version { edited, ..Version::default() })?;
    transaction.put(&entry)?;
    Ok(entry)
}

/// One agent for each folder that the copies are in, the default ones first. Empty if those are the defaults.
fn readers(scopes: &Scopes, copies: &Copies) -> Vec<String> {
    let defaults = &scopes.roster.settings.agents;
    let mut ids = BTreeSet::new();
    for (scope, place) in &copies.places {
        let is_here = |folder: Option<_>| folder.is_some_and(|it| place.starts_with(scopes.resolve(it)));
        let mut agents: Vec<_> = scopes.roster.agents.iter().collect();
        agents.retain(|it| {
            is_here(it.folder_in(scope.as_deref())) || is_here(it.other_folder_in(scope.as_deref()))
        });
        let best = agents
            .into_iter()
            .max_by_key(|it| (ids.contains(&it.id), defaults.contains(&it.id), it.is_detected()));
        ids.extend(best.map(|agent| agent.id.clone()));
    }
    if ids.iter().eq(defaults.iter().collect::<BTreeSet<_>>()) {
        Vec::new()
    } else {
        ids.into_iter().collect()
    }
}

fn take(transaction: &mut Transaction, scopes: &Scopes, copies: &Copies, way: &Way) -> Result<Entry> {
    let entry = store(transaction, copies, way)?;
    let (name, version) = (&entry.name, transaction.version_at(&entry, None)?);
    let existing = transaction.state.get::<Install>(name)?;
    let mut install = existing
        .unwrap_or_else(|| Install { agents: readers(scopes, copies), ..Install::new(&entry, false) });
    if *way != Way::Pin {
        install.chosen = entry.id.clone();
    }
    if copies.is_global() {
        (install.global, install.pin) = (true, None);
    }
    install.enabled = true;
    for (scope, place) in &copies.places {
        let folder = (scope.clone(), place.parent().unwrap_or(place).to_owned());
        if !scopes.folders(scope, &install.agents).contains_key(&folder.1)
            && !install.extra_folders.contains(&folder)
        {
            install.extra_folders.push(folder);
        }
        if let Some(project) = scope {
            transaction.declare(
                project,
                name,
                Some(Declared { pin: (*way == Way::Pin).then(|| version.label.clone()) }),
            )?;
            let adopted = transaction.require_version(&entry, &version.label)?;
            transaction.lock_at(project, &transaction.manifest(project)?, &adopted)?;
        }
        // Agents have it already.
        transaction.approve(name, &version, scope)?;
        if is_tracked(place) {
            let message = "{path} is committed in git, and is now a link into the Library.";
            let hint =
                "Take it out of git with `git rm -r --cached`, so that the link is not committed, or undo.";
            transaction
                .warn(problem!("tracked", message, hint, path = place.display()).about(name).at(place));
        }
        transaction.steps.push(Step::Carry {
            name: name.clone(),
            version: version.clone(),
            from: resolve(place),
        });
        let backup = transaction.move_aside(name, place, Some(version.clone()))?.backup;
        if !place.is_symlink() && place.join(".git").exists() {
            let (message, hint) = (
                "{path} is a git repository, and its history is not adopted.",
                "It stays whole in {backup}.",
            );
            transaction.warn(
                problem!("own_repository", message, hint, path = place.display(), backup = backup.display())
                    .about(name),
            );
        }
    }
    transaction.put(&install)?;
    if matches!(way, Way::Alias(_)) {
        let message = "Another skill is installed as {name}, so this one is now called {alias}.";
        transaction.warn(problem!("aliased", message, "", name = copies.name, alias = name).about(name));
        // Its place is free now for the skill that holds the name.
        transaction.touch(&copies.name);
    }
    transaction.warn_of_overridden_pins(std::slice::from_ref(name))?;
    Ok(entry)
}

fn is_tracked(place: &Path) -> bool {
    let tracked = || {
        let repository = git2::Repository::discover(place.parent()?).ok()?;
        let relative = place.strip_prefix(resolve(repository.workdir()?)).ok()?;
        repository.head().ok()?.peel_to_tree().ok()?.get_path(relative).ok().map(drop)
    };
    tracked().is_some()
}
