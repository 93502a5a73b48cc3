//! Listing, searching, sorting into categories and removing.

use crate::api::{self, Origin, Outcome, Overview, Skill, Skills, Wording};
use crate::catalog::names_of;
use crate::files::resolve;
use crate::folders::Scopes;
use crate::state::{Category, Draft, Entry, Settings, Source, path_key};
use crate::{Call, Result, Yard, present};
use std::collections::HashSet;
use std::path::Path;

pub fn overview(call: &Call, _: api::GetOverview) -> Result<Overview> {
    let scopes = Scopes::load(call)?;
    let rows = call.rows()?;
    let is_declared = |name| scopes.manifests().any(|(_, manifest)| manifest.skills.contains_key(name));
    let is_global = |skill: &Skill| skill.global && (!skill.withdrawn || skill.pinned.is_some());
    let active =
        rows.skills().filter(|skill| skill.enabled && (is_global(skill) || is_declared(&skill.name)));
    let active = active.map(|skill| skill.name.clone()).collect();
    let used: HashSet<_> = rows.skills().filter_map(|skill| skill.source_id.as_ref()).collect();
    let sources = call.state.all::<Source>()?;
    let mut sources: Vec<_> =
        sources.iter().filter(|it| used.contains(&it.id)).map(present::source).collect();
    sources.sort_by_cached_key(|source| source.label.to_lowercase());
    Ok(Overview {
        welcomed: call.state.get::<Settings>("")?.is_some(),
        active,
        updates: call.current_offers()?.len(),
        sources,
        categories: skillyard_skill::CATEGORIES.iter().map(|category| category.to_string()).collect(),
        home: call.config.home.clone(),
        user_home: call.config.user_home.clone(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
    })
}

pub fn list(call: &Call, request: api::List) -> Result<Skills> {
    let category = request.category.map(|category| category.trim().to_lowercase());
    let is_wanted = |skill: &&Skill| {
        (skill.installed || !request.installed)
            && category.as_ref().is_none_or(|category| skill.category == *category)
            && request.access.is_none_or(|access| skill.access == access)
    };
    marked(call, call.rows()?.skills().filter(is_wanted).cloned().collect())
}

pub fn search(call: &Call, request: api::Search) -> Result<Skills> {
    let limit = request.limit.unwrap_or(usize::MAX);
    marked(call, call.rows()?.search(call, &request.text)?.take(limit).cloned().collect())
}

/// By the last look at their folders, since a list reads records alone.
fn marked(yard: &Yard, mut skills: Vec<Skill>) -> Result<Skills> {
    let changed = yard.index.changed_names()?;
    skills.iter_mut().for_each(|skill| skill.changed = skill.installed && changed.contains(&skill.name));
    Ok(Skills { skills })
}

pub fn search_ids(call: &Call, request: api::SearchIds) -> Result<Vec<String>> {
    Ok(call.rows()?.search(call, &request.text)?.map(|skill| skill.id.clone()).collect())
}

pub fn set_category(call: &Call, request: api::SetCategory) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let names = names_of(&transaction.find_all(&request.skills)?);
    let category = request.category.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty());
    for name in &names {
        match category.clone() {
            Some(category) => transaction.put(&Category { name: name.clone(), category })?,
            None => transaction.delete::<Category>(name)?,
        }
    }
    transaction.commit(match category {
        Some(category) => {
            Wording::counted(&names, "Put {name} in {category}", "Put {count} skills in {category}")
                .with("category", category)
        }
        None => {
            Wording::counted(&names, "Reset the category of {name}", "Reset the category of {count} skills")
        }
    })
}

pub fn remove(call: &Call, request: api::Remove) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entries = transaction.find_all(&request.skills)?;
    for entry in &entries {
        transaction.refuse_removal_from_team(entry)?;
        if entry.origin == Origin::Custom && transaction.state.get::<Draft>(&entry.name)?.is_some() {
            transaction.discard_draft(&entry.name)?;
        }
        transaction.remove_entry(entry)?;
    }
    let names = names_of(&entries);
    transaction.warn_of_projects_without(&names)?;
    transaction.warn_of_needers(&names, None)?;
    transaction.warn_of_what_has_left()?;
    transaction.commit(Wording::counted(&names, "Removed {name}", "Removed {count} skills"))
}

pub fn remove_source(call: &Call, request: api::RemoveSource) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let source = transaction.find_source(&request.source)?;
    let entries = transaction.entries_from(&source.id)?;
    entries.iter().try_for_each(|entry| transaction.remove_entry(entry))?;
    transaction.warn_of_projects_without(&names_of(&entries))?;
    transaction.commit(wording!("Removed the source {source}", source = present::source(&source).label))
}

impl Yard {
    /// The sources that some skill is from. The others are kept only for an undo.
    pub(crate) fn sources(&self) -> Result<Vec<Source>> {
        let used: HashSet<_> =
            self.state.all::<Entry>()?.into_iter().filter_map(|entry| entry.source).collect();
        Ok(self.state.all::<Source>()?.into_iter().filter(|source| used.contains(&source.id)).collect())
    }

    pub(crate) fn entries_from(&self, source: &str) -> Result<Vec<Entry>> {
        let entries = self.state.mentioning::<Entry>(None, source)?.into_iter();
        Ok(entries.filter(|entry| entry.source.as_deref() == Some(source)).collect())
    }

    /// By id, address, folder or label.
    pub(crate) fn find_source(&self, typed: &str) -> Result<Source> {
        let folder = path_key(&resolve(&self.config.absolute(Path::new(typed))));
        let (mut exact, mut labelled, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for source in self.sources()? {
            let shown = present::source(&source);
            if shown.id == typed || shown.address == typed || shown.address == folder {
                exact.push(source);
            } else if shown.label.eq_ignore_ascii_case(typed) {
                labelled.push(source);
            } else {
                others.push(shown.label);
            }
        }
        let mut found = if exact.is_empty() { labelled } else { exact };
        let hint = "`skillyard source list` shows the sources and their ids.";
        match found.len() {
            0 => Err(problem!("unknown_source", "There is no source \"{source}\".", hint, source = typed)
                .or_suggest(typed, others.iter().map(String::as_str))
                .into()),
            1 => Ok(found.remove(0)),
            _ => {
                refuse!("ambiguous_source", "Several sources are called \"{source}\".", hint, source = typed)
            }
        }
    }
}
