//! The sources of imported skills, and what they offer.

pub mod succession;

use crate::Result;
use crate::api::{self, Code, Origin, SourceKind};
use crate::config::paths::resolve;
use crate::library::Library;
use crate::storage::state::{Offer, SkillRecord, Source, path_key};
use skillyard_fetch::Location;
use std::collections::HashSet;
use std::path::Path;

/// The sources that some skill is from. The others are kept only for an undo.
pub fn all(library: &Library) -> Result<Vec<Source>> {
    let used: HashSet<_> =
        library.state.all::<SkillRecord>()?.into_iter().filter_map(|entry| entry.source).collect();
    Ok(library.state.all::<Source>()?.into_iter().filter(|source| used.contains(&source.id)).collect())
}

/// The source of skills whose origin nobody recorded.
pub const ADOPTED: &str = "adopted";

pub fn skills_from(library: &Library, source: &str) -> Result<Vec<SkillRecord>> {
    let entries = library.state.mentioning::<SkillRecord>(None, source)?.into_iter();
    Ok(entries.filter(|entry| entry.source.as_deref() == Some(source)).collect())
}

/// By id, address, folder or label.
pub fn find(library: &Library, typed: &str) -> Result<Source> {
    let folder = path_key(&resolve(&library.config.absolute(Path::new(typed))));
    let mut exact = Vec::new();
    let mut labelled = Vec::new();
    let mut others = Vec::new();
    for source in all(library)? {
        let shown = describe(&source);
        if shown.id == typed || shown.address == typed || shown.address == folder {
            exact.push(source);
        } else if shown.label.eq_ignore_ascii_case(typed) {
            labelled.push(source);
        } else {
            others.push(shown.label);
        }
    }
    let mut found = if exact.is_empty() { labelled } else { exact };
    let hint = phrase!("`skillyard source list` shows the sources and their ids.");
    match found.len() {
        0 => Err(problem!(Code::UnknownSource, "There is no source \"{source}\".", hint, source = typed)
            .or_suggest(typed, others.iter().map(String::as_str))
            .into()),
        1 => Ok(found.remove(0)),
        _ => {
            refuse!(Code::AmbiguousSource, "Several sources are called \"{source}\".", hint, source = typed)
        }
    }
}

pub fn describe(source: &Source) -> api::Source {
    let kind = match &source.location {
        Some(Location::Local { .. }) => SourceKind::Local,
        Some(Location::Git { .. }) => SourceKind::Git,
        Some(Location::Download { .. }) => SourceKind::Download,
        Some(Location::Index { .. }) => SourceKind::Index,
        None if source.project.is_some() => SourceKind::Project,
        None if source.elsewhere.is_some() => SourceKind::Elsewhere,
        None => SourceKind::Adopted,
    };
    let label =
        source.location.as_ref().map(Location::label).or(source.project.clone()).or(source.elsewhere.clone());
    let label = label.unwrap_or_else(|| "Adopted".to_owned());
    let address = source.location.as_ref().map_or_else(|| source.id.clone(), Location::address);
    api::Source { id: source.id.clone(), kind, label, address, commit: source.commit.clone() }
}

/// Of the [`Mark`] that holds a commit's date. It counts only where the source has not told the order.
pub fn commit_key(commit: &str) -> String {
    format!("commit:{commit}")
}

pub fn current_offers(library: &Library) -> Result<Vec<(SkillRecord, Offer)>> {
    let mut current = Vec::new();
    for offer in library.state.all::<Offer>()? {
        let entry = library.state.get::<SkillRecord>(&offer.entry)?.filter(|entry| offer.is_current(entry));
        current.extend(entry.map(|entry| (entry, offer)));
    }
    current.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
    Ok(current)
}

pub fn new_entry(library: &Library, source: &str, name: &str) -> Result<SkillRecord> {
    let arrival = library.entries(name)?.iter().map(|entry| entry.arrival + 1).max().unwrap_or(0);
    let entry = SkillRecord::new(free_id(library, source, name)?, name, Origin::Imported);
    Ok(SkillRecord { source: Some(source.to_owned()), arrival, ..entry })
}

/// An id for a new entry that no other has.
pub fn free_id(library: &Library, source: &str, name: &str) -> Result<String> {
    let mut id = format!("{source}:{name}");
    for number in 2.. {
        if library.state.get::<SkillRecord>(&id)?.is_none() {
            break;
        }
        id = format!("{source}:{name}:{number}");
    }
    Ok(id)
}
