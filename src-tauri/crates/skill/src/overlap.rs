//! Skills that compete for the same requests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::Skill;
use crate::matching::terms::term_set;

/// Two descriptions are near-identical if they share this much of their words.
const NEARLY_ALL: f32 = 0.8;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// The trigger that they share, or `None` if their descriptions are near-identical.
    pub trigger: Option<String>,
    /// In the order of a prompt: higher priority first.
    pub skills: Vec<String>,
    /// The first has a higher priority than all the others.
    pub is_settled: bool,
}

/// Shared triggers, and then near-identical descriptions.
pub fn overlaps(skills: &[&Skill]) -> Vec<Overlap> {
    let mut by_trigger = BTreeMap::<_, BTreeSet<_>>::new();
    for (at, skill) in skills.iter().enumerate() {
        skill
            .triggers
            .iter()
            .for_each(|trigger| _ = by_trigger.entry(trigger.to_lowercase()).or_default().insert(at));
    }
    let shared = by_trigger.into_iter().map(|(trigger, group)| (Some(trigger), Vec::from_iter(group)));
    let groups = shared.chain(alike(skills).into_iter().map(|group| (None, group)));
    let overlap = |(trigger, mut group): (Option<String>, Vec<usize>)| {
        group.sort_by_key(|&at| Reverse(skills[at].priority));
        let is_settled = skills[group[0]].priority > skills[*group.get(1)?].priority;
        Some(Overlap {
            trigger,
            skills: group.iter().map(|&at| skills[at].name.clone()).collect(),
            is_settled,
        })
    };
    groups.filter_map(overlap).collect()
}

/// Groups each description with the first that it is near-identical to.
fn alike(skills: &[&Skill]) -> Vec<Vec<usize>> {
    let sets: Vec<_> = skills.iter().map(|skill| term_set(&skill.description)).collect();
    let mut frequency = HashMap::<_, usize>::new();
    sets.iter().flatten().for_each(|term| *frequency.entry(term).or_default() += 1);
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    let mut firsts_with = HashMap::<_, Vec<usize>>::new();
    for (at, set) in sets.iter().enumerate() {
        // Sets so alike must share one of their rarest few terms, which spares comparing all pairs.
        let mut rarest: Vec<_> = set.iter().collect();
        rarest.sort_by_key(|term| (frequency[term], **term));
        rarest.truncate(set.len() - (set.len() as f32 * NEARLY_ALL) as usize + 1);
        let is_alike = |&other: &usize| {
            set.intersection(&sets[other]).count() as f32
                >= set.union(&sets[other]).count() as f32 * NEARLY_ALL
        };
        let first =
            rarest.iter().filter_map(|term| firsts_with.get(term)).flatten().copied().filter(is_alike).min();
        groups.entry(first.unwrap_or(at)).or_default().push(at);
        rarest
            .into_iter()
            .filter(|_| first.is_none())
            .for_each(|term| firsts_with.entry(term).or_default().push(at));
    }
    groups.into_values().collect()
}
