//! From records to what front ends are shown.

use crate::api::{self, Fields, Origin, Skill, SourceKind, Usage};
use crate::catalog::{CORE, DRAFT, sort_by_precedence};
use crate::folders::{Assignment, Scopes, Target, assignments};
use crate::index::Card;
use crate::remotes::team::{Sharing, Team, team_of};
use crate::rows::FEW_NAMES;
use crate::state::{Category, Draft, Entry, Install, Offer, Record, Source};
use crate::{Result, Yard};
use skillyard_fetch::Location;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub fn source(source: &Source) -> api::Source {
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

/// Shows `skill` as a card describes it. A category that the user chose stays.
pub fn describe(skill: &mut Skill, card: Card) {
    if !skill.category_chosen {
        (skill.category, skill.category_inferred) = (card.category, card.category_inferred);
    }
    (skill.title, skill.description, skill.icon) = (card.title, card.description, card.icon);
    (skill.triggers, skill.required_tools) = (card.triggers, card.required_tools);
    skill.access = card.rights.access;
    (skill.declared_version, skill.has_errors, skill.findings) =
        (card.declared_version, card.has_errors, card.findings);
}

impl Yard {
    /// The records about one name, or about all, by key.
    fn by_key<R: Record>(&self, name: Option<&str>) -> Result<HashMap<String, R>> {
        let records: Vec<R> = name.map_or_else(|| self.state.all(), |name| self.state.named(name))?;
        Ok(records.into_iter().map(|record| (record.key(), record)).collect())
    }

    /// The skills of one name, or all, in name order. Each comes with the tree that it is shown from.
    pub(crate) fn skills(&self, name: Option<&str>) -> Result<Vec<(Skill, String)>> {
        let installs = self.by_key::<Install>(name)?;
        let (categories, drafts) = (self.by_key::<Category>(name)?, self.by_key::<Draft>(name)?);
        let (offers, sources) = (self.by_key::<Offer>(name)?, self.by_key::<Source>(None)?);
        let (teams, mut shared_with) = (self.by_key::<Team>(None)?, HashMap::<_, Vec<_>>::new());
        let team_names = teams.keys().map(|key| Ok((key.as_str(), self.team_name(key)?)));
        let team_names = team_names.collect::<Result<HashMap<_, _>>>()?;
        for Sharing { team, entry, .. } in self.by_key::<Sharing>(name)?.into_values() {
            shared_with.entry(entry).or_default().push(self.team_name(&team)?);
        }
        shared_with.values_mut().for_each(|teams| teams.sort());
        let mut groups = BTreeMap::<String, Vec<Entry>>::new();
        for entry in name.map_or_else(|| self.state.all::<Entry>(), |name| self.state.named(name))? {
            groups.entry(entry.name.clone()).or_default().push(entry);
        }
        groups.iter_mut().for_each(|(name, group)| sort_by_precedence(group, installs.get(name)));
        let mut draft_trees = HashMap::new();
        for name in drafts.keys() {
            draft_trees.insert(name.as_str(), self.shown_draft_tree(name)?);
        }
        let tree_of =
            |entry: &Entry| entry.tree().or(draft_trees.get(&*entry.name).map(|it| &**it)).map(String::from);
        let placed = groups.values().flat_map(|group| (0..group.len()).map(move |at| (group, at)));
        let rows: Vec<_> = placed.filter_map(|(group, at)| Some((group, at, tree_of(&group[at])?))).collect();
        let keys: Vec<_> =
            rows.iter().map(|(group, _, tree)| (tree.as_str(), group[0].name.as_str())).collect();
        let cards = self.index.cards(&self.repo, &keys)?;

        let mut skills = Vec::with_capacity(rows.len());
        for ((group, at, tree), card) in rows.into_iter().zip(cards) {
            let entry = &group[at];
            let install = installs.get(&entry.name).filter(|_| at == 0);
            let chosen = categories.get(&entry.name).map(|chosen| chosen.category.clone());
            let draft = drafts.get(&entry.name).filter(|_| at == 0 || entry.origin == Origin::Custom);
            let draft_changed = match draft {
                Some(draft) => self.followed_by(draft)?.is_none_or(|it| it.tree != draft_trees[&*entry.name]),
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
                withdrawn: entry.is_withdrawn(),
                shared_with: shared_with.remove(&entry.id).unwrap_or_default(),
                source_id: entry.source.clone(),
                source_path: entry.path.clone(),
                plugin: entry.plugin.clone(),
                version: entry.head.as_ref().map_or(DRAFT, |head| &head.label).to_owned(),
                installed: install.is_some(),
                enabled: install.is_some_and(|install| install.enabled),
                pinned: self.pin_label(&entry.name, install.and_then(|install| install.pin.as_ref()))?,
                shadowed_by: (at > 0).then(|| group[0].id.clone()),
                shadows: group.get(at + 1).map(|next| next.id.clone()),
                has_draft: draft.is_some(),
                nested: entry.nested,
                update_available: offers.get(&entry.id).is_some_and(|offer| offer.is_current(entry)),
                gone_upstream: entry.gone_upstream && team.is_none(),
                draft_changed,
                ..Skill::default()
            };
            describe(&mut skill, card);
            skill.global = install.is_some_and(|install| install.global || skill.category == CORE);
            skills.push((skill, tree));
        }
        Ok(skills)
    }

    /// The skills with these ids, in name order.
    pub(crate) fn skills_of(&self, entries: &[Entry]) -> Result<Vec<Skill>> {
        let ids: HashSet<_> = entries.iter().map(|entry| &entry.id).collect();
        let names: BTreeSet<_> = entries.iter().map(|entry| Some(entry.name.as_str())).collect();
        let mut skills = Vec::new();
        for name in if names.len() <= FEW_NAMES { names } else { [None].into() } {
            skills.extend(self.skills(name)?.into_iter().map(|(skill, _)| skill));
        }
        skills.retain(|skill| ids.contains(&skill.id));
        Ok(skills)
    }

    pub(crate) fn usages(&self, scopes: &Scopes, name: &str) -> Result<Vec<Usage>> {
        let assignments = assignments(self, scopes, name)?;
        let usage = |assignment: &Assignment| {
            Ok(Usage {
                project_id: assignment.scope.as_deref().map(|project| scopes.project_id(project)),
                project: assignment.scope.clone(),
                pin: self.pin_label(name, assignment.pin.as_ref())?,
                trying_draft: assignment.target == Some(Target::Draft),
                version: assignment.target.as_ref().map(|target| target.label().to_owned()),
                tree: assignment.target.as_ref().and_then(Target::tree).map(String::from),
                links: assignment.paths().cloned().collect(),
            })
        };
        assignments.iter().map(usage).collect()
    }
}
