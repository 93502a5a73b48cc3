//! Named groups of skills. Each skill says which sets it is in, so a set travels with its skills.

use super::labels::{edit, valid_label};
use crate::Result;
use crate::api::{self, Code, Outcome, SkillSet, SkillSets, Wording};
use crate::features::projects;
use crate::library::labels::Labels;
use crate::library::{Library, names_of};
use crate::storage::state::Install;
use crate::write::install::{self, InstallAs};
use crate::write::{Call, Transaction, siblings};
use std::collections::BTreeMap;

/// Without the skills that have left the Library.
fn all(library: &Library) -> Result<Vec<SkillSet>> {
    let mut sets = BTreeMap::new();
    for Labels { name: skill, sets: joined, .. } in library.state.all()? {
        if joined.is_empty() || library.entries(&skill)?.is_empty() {
            continue;
        }
        for (name, in_use) in joined {
            let set = sets.entry(name.clone()).or_insert(SkillSet { name, skills: Vec::new(), in_use });
            set.in_use |= in_use;
            set.skills.push(skill.clone());
        }
    }
    sets.values_mut().for_each(|set| set.skills.sort());
    Ok(sets.into_values().collect())
}

fn find(library: &Library, typed: &str) -> Result<SkillSet> {
    let name = valid_label(typed)?;
    let sets = all(library)?;
    let unknown = problem!(
        Code::UnknownSet,
        "There is no set called {name}.",
        "`skillyard set list` shows the sets.",
        name = name
    );
    let unknown = unknown.or_suggest(&name, sets.iter().map(|set| set.name.as_str()));
    Ok(sets.into_iter().find(|set| set.name == name).ok_or(unknown)?)
}

pub fn list(call: &Call, _: api::ListSets) -> Result<SkillSets> {
    Ok(SkillSets { sets: all(call.library())? })
}

pub fn set_members(call: &Call, request: api::SetMembers) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let set = valid_label(&request.set)?;
    let names = match request.skills.is_empty() && !request.on {
        true => find(library, &set)?.skills,
        false => names_of(&library.find_all(&request.skills)?),
    };
    let wording = if request.on {
        let in_use = all(library)?.iter().any(|it| it.name == set && it.in_use);
        edit(&mut transaction, &names, |labels| _ = labels.sets.insert(set.clone(), in_use))?;
        Wording::counted(
            &names,
            phrase!("Put {name} in the set {set}"),
            phrase!("Put {count} skills in the set {set}"),
        )
    } else {
        find(library, &set)?;
        edit(&mut transaction, &names, |labels| _ = labels.sets.remove(&set))?;
        Wording::counted(
            &names,
            phrase!("Took {name} out of the set {set}"),
            phrase!("Took {count} skills out of the set {set}"),
        )
    };
    transaction.commit(wording.with("set", &set))
}

pub fn switch(call: &Call, request: api::UseSet) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let next = request.set.map(|typed| find(library, &typed)).transpose()?;
    if let Some((set, project)) = next.as_ref().zip(request.project) {
        let (project, _) = projects::declare_in(&mut transaction, &project, &set.skills)?;
        return projects::commit_in(
            transaction,
            &project,
            wording!("Added the set {set} to {project}", set = set.name),
        );
    }
    let staying = next.as_ref().map(|set| set.skills.clone()).unwrap_or_default();
    let mut leaving = Vec::new();
    for last in all(library)?.into_iter().filter(|set| set.in_use) {
        edit(&mut transaction, &last.skills, |labels| _ = labels.sets.insert(last.name.clone(), false))?;
        leaving.extend(last.skills.into_iter().filter(|name| !staying.contains(name)));
    }
    turn_off(&mut transaction, &leaving)?;
    let Some(set) = next else { return transaction.commit(wording!("Turned the set in use off")) };
    edit(&mut transaction, &set.skills, |labels| _ = labels.sets.insert(set.name.clone(), true))?;
    let how = InstallAs { in_passing: true, ..InstallAs::default() };
    install::install_all(&mut transaction, library.find_all(&set.skills)?, &how)?;
    siblings::supply_siblings(&mut transaction, &set.skills, &[])?;
    transaction.commit(wording!("Switched to the set {set}", set = set.name))
}

/// The projects that declare one of them keep it.
fn turn_off(transaction: &mut Transaction, names: &[String]) -> Result<()> {
    let library = transaction.library();
    let scopes = transaction.scopes()?;
    for name in names {
        let Some(install) = library.state.get::<Install>(name)? else { continue };
        if scopes.manifests().any(|(_, manifest)| manifest.skills.contains_key(name)) {
            transaction.put(&Install { global: false, ..install })?;
        } else {
            transaction.put(&Install { enabled: false, ..install })?;
        }
    }
    siblings::warn_of_needers(transaction, names, None)
}
