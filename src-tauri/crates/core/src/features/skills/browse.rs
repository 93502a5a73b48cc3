//! Listing, searching, sorting into categories and removing.

use super::rows;
use crate::Result;
use crate::agents::Roster;
use crate::api::{self, Origin, Outcome, Overview, Skill, Skills, Wording};
use crate::deploy::folders::Scopes;
use crate::library::{Library, names_of, sources};
use crate::storage::manifest;
use crate::storage::state::{Category, Draft, Settings, Source};
use crate::write::{Call, install, siblings, team_undo, versions};
use std::collections::HashSet;

pub fn overview(call: &Call, _: api::GetOverview) -> Result<Overview> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let rows = rows::rows(library)?;
    let is_declared = |name| scopes.manifests().any(|(_, manifest)| manifest.skills.contains_key(name));
    let is_global = |skill: &Skill| skill.global && (!skill.withdrawn || skill.pinned.is_some());
    let active =
        rows.skills().filter(|skill| skill.enabled && (is_global(skill) || is_declared(&skill.name)));
    let active = active.map(|skill| skill.name.clone()).collect();
    let used: HashSet<_> = rows.skills().filter_map(|skill| skill.source_id.as_ref()).collect();
    let sources = library.state.all::<Source>()?;
    let mut sources: Vec<_> =
        sources.iter().filter(|it| used.contains(&it.id)).map(sources::describe).collect();
    sources.sort_by_cached_key(|source| source.label.to_lowercase());
    Ok(Overview {
        welcomed: library.state.get::<Settings>("")?.is_some(),
        active,
        updates: sources::current_offers(library)?.len(),
        sources,
        categories: skillyard_skill::CATEGORIES.iter().map(|category| category.to_string()).collect(),
        home: library.config.home.clone(),
        user_home: library.config.user_home.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
    })
}

pub fn list(call: &Call, request: api::List) -> Result<Skills> {
    let library = call.library();
    let category = request.category.map(|category| category.trim().to_lowercase());
    let tag = request.tag.map(|tag| tag.trim().to_lowercase());
    let set = request.set.map(|set| set.trim().to_lowercase());
    let given = request.agent.map(|agent| agent_test(library, agent)).transpose()?;
    let project =
        request.project.map(|typed| manifest::read(&library.config.absolute(&typed))).transpose()?;
    let is_wanted = |skill: &&Skill| {
        (skill.installed || !request.installed)
            && category.as_ref().is_none_or(|category| skill.category == *category)
            && request.access.is_none_or(|access| skill.access == access)
            && tag.as_ref().is_none_or(|tag| skill.tags.contains(tag))
            && set.as_ref().is_none_or(|set| skill.sets.contains(set))
            && (skill.favourite || !request.favourite)
            && given.as_ref().is_none_or(|is_given| is_given(skill))
            && project
                .as_ref()
                .is_none_or(|it| skill.shadowed_by.is_none() && it.skills.contains_key(&skill.name))
    };
    let mut found = marked(library, rows::rows(library)?.skills().filter(is_wanted).cloned().collect())?;
    found.skills.retain(|skill| skill.changed || !request.changed);
    Ok(found)
}

fn agent_test(library: &Library, typed: String) -> Result<impl Fn(&Skill) -> bool> {
    let roster = Roster::load(&library.config, &library.state)?;
    let id = roster.checked(&[typed])?.remove(0);
    Ok(move |skill: &Skill| skill.enabled && roster.chosen(&skill.chosen_agents).any(|agent| agent.id == id))
}

pub fn search(call: &Call, request: api::Search) -> Result<Skills> {
    let library = call.library();
    let limit = request.limit.unwrap_or(usize::MAX);
    marked(library, rows::rows(library)?.search(library, &request.text)?.take(limit).cloned().collect())
}

/// By the last look at their folders, since a list reads records alone.
fn marked(library: &Library, mut skills: Vec<Skill>) -> Result<Skills> {
    let changed = library.index.changed_names()?;
    skills.iter_mut().for_each(|skill| skill.changed = skill.installed && changed.contains(&skill.name));
    Ok(Skills { skills })
}

pub fn search_ids(call: &Call, request: api::SearchIds) -> Result<Vec<String>> {
    let library = call.library();
    Ok(rows::rows(library)?.search(library, &request.text)?.map(|skill| skill.id.clone()).collect())
}

pub fn set_category(call: &Call, request: api::SetCategory) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let names = names_of(&transaction.library().find_all(&request.skills)?);
    let category = request.category.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
    for name in &names {
        match category.clone() {
            Some(category) => transaction.put(&Category { name: name.clone(), category })?,
            None => transaction.delete::<Category>(name)?,
        }
    }
    transaction.commit(match category {
        Some(category) => Wording::counted(
            &names,
            phrase!("Put {name} in {category}"),
            phrase!("Put {count} skills in {category}"),
        )
        .with("category", &category),
        None => Wording::counted(
            &names,
            phrase!("Reset the category of {name}"),
            phrase!("Reset the category of {count} skills"),
        ),
    })
}

pub fn remove(call: &Call, request: api::Remove) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entries = library.find_all(&request.skills)?;
    for entry in &entries {
        team_undo::refuse_removal_from_team(transaction.library(), entry)?;
        if entry.origin == Origin::Custom && library.state.get::<Draft>(&entry.name)?.is_some() {
            versions::discard_draft(&mut transaction, &entry.name)?;
        }
        install::remove_entry(&mut transaction, entry)?;
    }
    let names = names_of(&entries);
    install::warn_of_projects_without(&mut transaction, &names)?;
    siblings::warn_of_needers(&mut transaction, &names, None)?;
    team_undo::warn_of_what_has_left(&mut transaction)?;
    transaction.commit(Wording::counted(&names, phrase!("Removed {name}"), phrase!("Removed {count} skills")))
}

pub fn remove_source(call: &Call, request: api::RemoveSource) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let source = sources::find(library, &request.source)?;
    let entries = sources::skills_from(library, &source.id)?;
    entries.iter().try_for_each(|entry| install::remove_entry(&mut transaction, entry))?;
    install::warn_of_projects_without(&mut transaction, &names_of(&entries))?;
    transaction.commit(wording!("Removed the source {source}", source = sources::describe(&source).label))
}
