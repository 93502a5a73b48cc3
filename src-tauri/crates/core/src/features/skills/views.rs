//! From records to what front ends are shown.

use super::rows::FEW_NAMES;
use crate::Result;
use crate::api::{Fields, Origin, Skill, Usage};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Assignment, Target, assignments};
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::teams::{self, Sharing, Team, team_of};
use crate::library::{CORE, DRAFT, Library, drafts, sort_by_precedence};
use crate::storage::index::Summary;
use crate::storage::state::{Category, Draft, Install, Offer, Record, SkillRecord, Source};
use crate::write::serving;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub fn fields(skill: &skillyard_skill::Skill) -> Fields {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    let has_own_title = skill.title != *skill.declared_name.as_ref().unwrap_or(&skill.name);
    Fields {
        name: text(&skill.declared_name),
        description: skill.description.clone(),
        title: if has_own_title { skill.title.clone() } else { String::new() },
        category: text(&skill.category),
        icon: text(&skill.icon),
        author: text(&skill.author),
        version: text(&skill.version),
        license: text(&skill.license),
        access: text(&skill.access),
        priority: if skill.priority == 0 { String::new() } else { skill.priority.to_string() },
        triggers: skill.triggers.clone(),
        required_tools: skill.required_tools.clone(),
        allowed_tools: skill.allowed_tools.clone(),
        connects: skill.connects.clone(),
    }
}

/// Shows `skill` as a summary describes it. A category that the user chose stays.
pub fn describe(skill: &mut Skill, summary: Summary) {
    if !skill.category_chosen {
        (skill.category, skill.category_inferred) = (summary.category, summary.category_inferred);
    }
    (skill.title, skill.description, skill.icon) = (summary.title, summary.description, summary.icon);
    (skill.triggers, skill.required_tools) = (summary.triggers, summary.required_tools);
    skill.access = summary.rights.access;
    (skill.declared_version, skill.has_errors, skill.findings) =
        (summary.declared_version, summary.has_errors, summary.findings);
}

/// The records about one name, or about all, by key.
fn by_key<R: Record>(library: &Library, name: Option<&str>) -> Result<HashMap<String, R>> {
    let records: Vec<R> = name.map_or_else(|| library.state.all(), |name| library.state.named(name))?;
    Ok(records.into_iter().map(|record| (record.key(), record)).collect())
}

/// The skills of one name, or all, in name order. Each comes with the tree that it is shown from.
pub fn describe_all(library: &Library, name: Option<&str>) -> Result<Vec<(Skill, String)>> {
    let installs = by_key::<Install>(library, name)?;
    let categories = by_key::<Category>(library, name)?;
    let labels = by_key::<Labels>(library, name)?;
    let manual = by_key::<Manual>(library, name)?;
    let drafts = by_key::<Draft>(library, name)?;
    let offers = by_key::<Offer>(library, name)?;
    let sources = by_key::<Source>(library, None)?;
    let (teams, mut shared_with) = (by_key::<Team>(library, None)?, HashMap::<_, Vec<_>>::new());
    let team_names = teams.keys().map(|key| Ok((key.as_str(), teams::team_name(library, key)?)));
    let team_names = team_names.collect::<Result<HashMap<_, _>>>()?;
    for Sharing { team, entry, .. } in by_key::<Sharing>(library, name)?.into_values() {
        shared_with.entry(entry).or_default().push(teams::team_name(library, &team)?);
    }
    shared_with.values_mut().for_each(|teams| teams.sort());
    let mut groups = BTreeMap::<String, Vec<SkillRecord>>::new();
    for entry in name.map_or_else(|| library.state.all::<SkillRecord>(), |name| library.state.named(name))? {
        groups.entry(entry.name.clone()).or_default().push(entry);
    }
    groups.iter_mut().for_each(|(name, group)| sort_by_precedence(group, installs.get(name)));
    let mut draft_trees = HashMap::new();
    for name in drafts.keys() {
        draft_trees.insert(name.as_str(), drafts::shown_draft_tree(library, name)?);
    }
    let tree_of = |entry: &SkillRecord| {
        entry.tree().or(draft_trees.get(&*entry.name).map(|it| &**it)).map(String::from)
    };
    let placed = groups.values().flat_map(|group| (0..group.len()).map(move |at| (group, at)));
    let rows: Vec<_> = placed.filter_map(|(group, at)| Some((group, at, tree_of(&group[at])?))).collect();
    let keys: Vec<_> = rows.iter().map(|(group, _, tree)| (tree.as_str(), group[0].name.as_str())).collect();
    let summaries = library.index.summaries(&library.repo, &keys)?;

    let mut skills = Vec::with_capacity(rows.len());
    for ((group, at, tree), summary) in rows.into_iter().zip(summaries) {
        let entry = &group[at];
        let install = installs.get(&entry.name).filter(|_| at == 0);
        let chosen = categories.get(&entry.name).map(|chosen| chosen.category.clone());
        let draft = drafts.get(&entry.name).filter(|_| at == 0 || entry.origin == Origin::Custom);
        let draft_changed = match draft {
            Some(draft) => library.followed_by(draft)?.is_none_or(|it| it.tree != draft_trees[&*entry.name]),
            None => false,
        };
        let team = team_of(&entry.id);
        let mut skill = Skill {
            id: entry.id.clone(),
            name: entry.name.clone(),
            category_chosen: chosen.is_some(),
            category: chosen.unwrap_or_default(),
            origin: entry.origin,
            source: entry
                .source
                .as_ref()
                .and_then(|id| Some(sources.get(id)?.location.as_ref()?.address()))
                .or_else(|| Some(teams.get(team?)?.url.clone())),
            team: team.map(|key| team_names.get(key).map_or(key, String::as_str).to_owned()),
            withdrawn: teams::is_withdrawn(entry),
            shared_with: shared_with.remove(&entry.id).unwrap_or_default(),
            source_id: entry.source.clone(),
            source_path: entry.path.clone(),
            plugin: entry.plugin.clone(),
            version: entry.head.as_ref().map_or(DRAFT, |head| &head.label).to_owned(),
            installed: install.is_some(),
            enabled: install.is_some_and(|install| install.enabled),
            pinned: library.pin_label(&entry.name, install.and_then(|install| install.pin.as_ref()))?,
            shadowed_by: (at > 0).then(|| group[0].id.clone()),
            shadows: group.get(at + 1).map(|next| next.id.clone()),
            has_draft: draft.is_some(),
            nested: entry.nested,
            update_available: offers.get(&entry.id).is_some_and(|offer| offer.is_current(entry)),
            gone_upstream: entry.gone_upstream && team.is_none(),
            draft_changed,
            ..Skill::default()
        };
        describe(&mut skill, summary);
        skill.manual = install.is_some() && manual.contains_key(&entry.name);
        skill.chosen_agents = install.map(|install| install.agents.clone()).unwrap_or_default();
        if let Some(labels) = labels.get(&entry.name).filter(|_| at == 0) {
            skill.favourite = labels.is_favourite;
            skill.tags = labels.tags.iter().cloned().collect();
            skill.sets = labels.sets.keys().cloned().collect();
            if !serving::is_served(library) {
                skill.note = labels.note.clone();
            }
        }
        skill.global = install.is_some_and(|install| install.global || skill.category == CORE);
        skills.push((skill, tree));
    }
    Ok(skills)
}

/// The skills with these ids, in name order.
pub fn skills_of(library: &Library, entries: &[SkillRecord]) -> Result<Vec<Skill>> {
    let ids: HashSet<_> = entries.iter().map(|entry| &entry.id).collect();
    let names: BTreeSet<_> = entries.iter().map(|entry| Some(entry.name.as_str())).collect();
    let mut skills = Vec::new();
    for name in if names.len() <= FEW_NAMES { names } else { [None].into() } {
        skills.extend(describe_all(library, name)?.into_iter().map(|(skill, _)| skill));
    }
    skills.retain(|skill| ids.contains(&skill.id));
    Ok(skills)
}

pub fn usages(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Usage>> {
    let assignments = assignments(library, scopes, name)?;
    let usage = |assignment: &Assignment| {
        Ok(Usage {
            project_id: assignment.scope.as_deref().map(|project| scopes.project_id(project)),
            project: assignment.scope.clone(),
            pin: library.pin_label(name, assignment.pin.as_ref())?,
            trying_draft: assignment.target == Some(Target::Draft),
            version: assignment.target.as_ref().map(|target| target.label().to_owned()),
            tree: assignment.target.as_ref().and_then(Target::tree).map(String::from),
            links: assignment.paths().cloned().collect(),
        })
    };
    assignments.iter().map(usage).collect()
}
