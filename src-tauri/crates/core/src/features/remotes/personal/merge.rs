//! Merges two synced skills key by key. Where both changed a key, whoever synced first keeps it.

use super::labelling::Labelling;
use super::rivals::Ruling;
use super::synced_skill::{Choices, Flags, SyncedSkill, identity, is_own, number};
use crate::storage::state::{SkillRecord, Version};
use std::collections::{BTreeMap, BTreeSet};

/// None if both sides changed it, and differently.
fn pick<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base || ours == theirs { Some(theirs) } else { (theirs == base).then_some(ours) }
}

/// `settle` decides a key that both sides changed.
pub fn merge_map<T: Clone + PartialEq>(
    [base, ours, theirs]: [&BTreeMap<String, T>; 3],
    mut settle: impl FnMut(Option<&T>, Option<&T>) -> Option<T>,
) -> BTreeMap<String, T> {
    let keys: BTreeSet<_> = ours.keys().chain(theirs.keys()).collect();
    let merged = |key: &String| {
        let ours = ours.get(key);
        let theirs = theirs.get(key);
        let value =
            pick(base.get(key), ours, theirs).map_or_else(|| settle(ours, theirs), Option::<&T>::cloned);
        Some((key.clone(), value?))
    };
    keys.into_iter().filter_map(merged).collect()
}

/// What the user should hear of.
#[derive(Default)]
pub struct Clashes {
    /// A choice of ours gave way to theirs.
    pub gave_way: bool,
    /// One side removed a skill that the other changed, so it stays.
    pub rescued: bool,
}

impl Clashes {
    pub fn pick<T: Clone + PartialEq>(&mut self, base: Option<&T>, ours: &T, theirs: &T) -> T {
        let picked = pick(base, Some(ours), Some(theirs)).flatten();
        self.gave_way |= picked.is_none();
        picked.unwrap_or(theirs).clone()
    }
}

/// `is_later` compares two versions, by their identities.
pub fn merge_choices(
    [base, ours, theirs]: [&Choices; 3],
    is_later: impl Fn(&str, &str) -> bool,
) -> (Choices, Clashes) {
    let mut clashes = Clashes::default();
    let skills =
        merge_map([&base.skills, &ours.skills, &theirs.skills], |ours, theirs| match (ours, theirs) {
            (Some(ours), Some(theirs)) if is_later(&ours.latest, &theirs.latest) => Some(ours.clone()),
            _ => {
                clashes.rescued |= ours.is_none() || theirs.is_none();
                theirs.or(ours).cloned()
            }
        });
    let flags = match (base.flags.as_ref(), &ours.flags, &theirs.flags) {
        (base, Some(ours), Some(theirs)) => Some(Flags {
            chosen: clashes.pick(base.map(|it| &it.chosen), &ours.chosen, &theirs.chosen),
            enabled: clashes.pick(base.map(|it| &it.enabled), &ours.enabled, &theirs.enabled),
            global: clashes.pick(base.map(|it| &it.global), &ours.global, &theirs.global),
            pin: clashes.pick(Some(base.map_or(&None, |it| &it.pin)), &ours.pin, &theirs.pin),
        }),
        // They went with the skill, and come back with it.
        (_, ours, theirs) if clashes.rescued => theirs.clone().or(ours.clone()),
        (_, ours, theirs) => clashes.pick(Some(&base.flags), ours, theirs),
    };
    let choices = Choices {
        skills,
        flags,
        category: clashes.pick(Some(&base.category), &ours.category, &theirs.category),
        labelling: Labelling::merged([&base.labelling, &ours.labelling, &theirs.labelling], &mut clashes),
        requests: merge_map([&base.requests, &ours.requests, &theirs.requests], |ours, theirs| {
            theirs.or(ours).copied()
        }),
        forks: merge_map([&base.forks, &ours.forks, &theirs.forks], |_, theirs| theirs.cloned()),
        provided: merge_map([&base.provided, &ours.provided, &theirs.provided], |_, theirs| theirs.copied()),
    };
    (choices, clashes)
}

/// The remote's numbers stand. From the first of ours that it has given to another version, ours get
/// numbers that neither side has used, in the order that they had.
fn merge_versions(ours: &SyncedSkill, theirs: &SyncedSkill) -> (BTreeMap<String, Version>, u64) {
    let own = |synced: &SyncedSkill| {
        synced.versions.values().filter(|it| is_own(it)).map(number).collect::<BTreeSet<_>>()
    };
    let taken = own(theirs);
    let mut last =
        own(ours).iter().chain(&taken).copied().fold(ours.last_number.max(theirs.last_number), u64::max);
    let mut unsent: Vec<_> =
        ours.versions.iter().filter(|(id, _)| !theirs.versions.contains_key(*id)).collect();
    unsent.sort_by_key(|(_, version)| number(version));
    let mut versions = theirs.versions.clone();
    let mut has_collided = false;
    for (id, version) in unsent {
        let mut version = version.clone();
        has_collided |= is_own(&version) && taken.contains(&number(&version));
        if has_collided && is_own(&version) {
            last += 1;
            let old = std::mem::replace(&mut version.label, last.to_string());
            version.renumbered_from.get_or_insert(old);
            version.order = last;
        }
        versions.insert(id.clone(), version);
    }
    (versions, last)
}

/// Each machine counts a skill's versions by itself, so the newer of two may not have the higher place.
fn put_last(versions: &mut BTreeMap<String, Version>, newer: &str) {
    let entry = versions.get(newer).map(|version| &version.entry);
    let others = versions.iter().filter(|(id, it)| Some(&it.entry) == entry && *id != newer);
    let last = others.map(|(_, version)| version.order).max().unwrap_or(0);
    if let Some(version) = versions.get_mut(newer) {
        version.order = version.order.max(last.saturating_add(1));
    }
}

pub fn merge(
    name: &str,
    base: &Choices,
    [ours, theirs]: [&SyncedSkill; 2],
    ruling: &Ruling,
) -> (SyncedSkill, Clashes) {
    let (mut versions, last_number) = merge_versions(ours, theirs);
    for newer in &ruling.newer {
        put_last(&mut versions, newer);
    }
    let age = |id: &str| versions.get(id).filter(|it| is_own(it)).map(number);
    let is_later = |one: &str, other: &str| ruling.stay.contains(one) || age(one) > age(other);
    let (mut choices, clashes) = merge_choices([base, &ours.choices, &theirs.choices], is_later);
    // Neither side had seen the other's latest version, so neither has the other's changes.
    if let Some((mine, other)) = ours.own(name).zip(theirs.own(name))
        && !theirs.versions.contains_key(&identity(mine))
        && !ours.versions.contains_key(&identity(other))
        // One that was here at the last sync is gone because the user undid it.
        && base.skills.get(&other.entry).is_none_or(|skill| skill.latest != identity(other))
        && let Some(skill) = choices.skills.get_mut(&SkillRecord::custom_id(name))
    {
        let (later, earlier) =
            if age(&identity(mine)) > age(&identity(other)) { (mine, other) } else { (other, mine) };
        skill.latest = identity(later);
        let shared = theirs.versions.iter().filter(|(id, it)| is_own(it) && ours.versions.contains_key(*id));
        let start =
            shared.map(|(_, version)| version).max_by_key(|version| number(version)).map(|it| &it.tree);
        // Two first versions may be edits of one original.
        let original = earlier
            .base
            .as_ref()
            .map(|base| &base.tree)
            .filter(|tree| versions.values().any(|it| it.tree == **tree));
        if later.tree != earlier.tree {
            choices.forks.insert(earlier.tree.clone(), start.or(original).cloned());
        }
    }
    let approved = &ours.approved | &theirs.approved;
    let waiting = &(&ours.waiting | &theirs.waiting) - &approved;
    let former_names = &ours.former_names | &theirs.former_names;
    (SyncedSkill { choices, versions, last_number, approved, waiting, former_names }, clashes)
}
