//! Skills that compete for the same requests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::Skill;
use crate::matching::terms::{Term, term_set};

/// Two descriptions are near-identical if they share this much of their words.
const NEARLY_ALL: f32 = 0.8;

/// Shorter instructions are alike by chance.
const FEWEST_BODY_TERMS: usize = 30;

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
    let descriptions: Vec<_> = skills.iter().map(|skill| term_set(&skill.description)).collect();
    let groups = shared.chain(alike(&descriptions).into_iter().map(|group| (None, group)));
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

/// The groups of skills with nearly the same description or nearly the same instructions, as places in `skills`.
pub fn look_alikes(skills: &[&Skill]) -> Vec<Vec<usize>> {
    let descriptions: Vec<_> = skills.iter().map(|skill| term_set(&skill.description)).collect();
    let long_enough =
        |body: HashSet<Term>| if body.len() < FEWEST_BODY_TERMS { HashSet::new() } else { body };
    let bodies: Vec<_> = skills.iter().map(|skill| long_enough(term_set(&skill.body))).collect();
    let mut joined = Vec::<BTreeSet<usize>>::new();
    for group in alike(&descriptions).into_iter().chain(alike(&bodies)).filter(|group| group.len() > 1) {
        let touched = joined.extract_if(.., |other| group.iter().any(|at| other.contains(at))).flatten();
        let whole = touched.chain(group.iter().copied()).collect();
        joined.push(whole);
    }
    joined.into_iter().map(Vec::from_iter).collect()
}

/// Groups each set with the first that it is near-identical to.
fn alike(sets: &[HashSet<Term>]) -> Vec<Vec<usize>> {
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
            let other = &sets[other];
            // Each term that the other lacks counts against it, so most pairs end after a few.
            let allowed = set.len() - (set.len() as f32 * NEARLY_ALL) as usize;
            set.difference(other).nth(allowed).is_none()
                && set.intersection(other).count() as f32 >= set.union(other).count() as f32 * NEARLY_ALL
        };
        let near: BTreeSet<_> =
            rarest.iter().filter_map(|term| firsts_with.get(term)).flatten().copied().collect();
        let first = near.into_iter().find(is_alike);
        groups.entry(first.unwrap_or(at)).or_default().push(at);
        rarest
            .into_iter()
            .filter(|_| first.is_none())
            .for_each(|term| firsts_with.entry(term).or_default().push(at));
    }
    groups.into_values().collect()
}
