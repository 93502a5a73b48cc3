//! Which skills a request is for. This estimates what a model would pick; no model is asked.

pub(crate) mod phrases;
mod profile;
mod table;
pub(crate) mod terms;
mod words;

use std::cmp::Reverse;

pub use profile::{Outline, Profile};
pub use table::Table;

/// How many words a reason names.
const WORDS_SHOWN: usize = 5;

/// A skill with less than this share of the best score is no rival to it.
const FAR_BEHIND: f32 = 0.4;

/// A score of this much is shown as 0.5.
const HALF_WAY: f32 = 4.0;

/// A likeness below this is what any two texts have.
const UNRELATED: f32 = 0.1;

/// A likeness that makes a match with no word in common.
const ALIKE: f32 = 0.45;

/// What a likeness of 1 adds, as a multiple of the best score for words.
const MEANING_WEIGHT: f32 = 1.0;

/// With this share of the best score, another skill is about as often the right one.
const TOSS_UP: f32 = 0.9;

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// Its place among the skills that were ranked.
    pub index: usize,
    pub name: String,
    /// 1 for a trigger, and else between 0 and 1.
    pub score: f32,
    /// The declared trigger that the request contains.
    pub trigger: Option<String>,
    /// The request's words that are in its name or description, most telling first.
    pub in_description: Vec<String>,
    /// Those that are only in its instructions.
    pub in_body: Vec<String>,
    /// It is close enough in meaning to match for that alone.
    pub by_meaning: bool,
    /// It is one of several at the top that are too close to tell apart.
    pub is_toss_up: bool,
}

/// The skills that match, best first: those with a trigger in the request, by priority, and then the others.
///
/// `likeness` is empty, or holds for each profile the cosine between request and skill by a sentence model.
pub fn rank(request: &str, profiles: &[&Profile], likeness: &[f32]) -> Vec<Match> {
    rank_by_phrases(request, profiles, likeness, &[])
}

/// The places of the skills with the most of the request's words, whether they match or not.
pub fn nearest_by_words(request: &str, profiles: &[&Profile], count: usize) -> Vec<usize> {
    let evidence = words::weigh(request, profiles).evidence;
    let mut places: Vec<_> = (0..profiles.len()).filter(|&at| evidence[at].score > 0.0).collect();
    places.sort_by(|&a, &b| evidence[b].score.total_cmp(&evidence[a].score));
    places.truncate(count);
    places
}

/// As [`rank`], with each skill's likeness by its closest phrase. That orders matches, and makes none.
pub fn rank_by_phrases(
    request: &str,
    profiles: &[&Profile],
    likeness: &[f32],
    by_phrase: &[f32],
) -> Vec<Match> {
    let lower = request.to_lowercase();
    let weighing = words::weigh(request, profiles);
    let best_by_words = weighing.evidence.iter().map(|evidence| evidence.score).fold(HALF_WAY, f32::max);
    let is_convincing = |at: usize| weighing.evidence[at].is_convincing(profiles[at], profiles.len());
    let convincing =
        (0..profiles.len()).filter(|&at| is_convincing(at)).map(|at| weighing.evidence[at].score);
    // Once the request is known to be about some skill, one that scores still higher is not left out.
    let best_convincing = convincing.reduce(f32::max).unwrap_or(f32::INFINITY);
    let mut found = Vec::new();
    for (index, (profile, evidence)) in profiles.iter().zip(&weighing.evidence).enumerate() {
        let triggers = profile.triggers.iter().filter(|trigger| lower.contains(&trigger.to_lowercase()));
        let trigger = triggers.max_by_key(|trigger| trigger.len()).cloned();
        let likeness = likeness.get(index).copied().unwrap_or_default();
        let by_meaning = likeness >= ALIKE;
        if trigger.is_some() || by_meaning || evidence.score > best_convincing || is_convincing(index) {
            let likeness = likeness.max(by_phrase.get(index).copied().unwrap_or_default());
            let weight = evidence.score + MEANING_WEIGHT * best_by_words * (likeness - UNRELATED).max(0.0);
            let score = if trigger.is_some() { 1.0 } else { weight / (weight + HALF_WAY) };
            let (name, in_description, in_body, is_toss_up) = Default::default();
            found.push((
                weight,
                Match { index, name, score, trigger, in_description, in_body, by_meaning, is_toss_up },
            ));
        }
    }
    let best = found.iter().map(|(weight, _)| *weight).fold(0.0, f32::max);
    found.retain(|(weight, it)| it.trigger.is_some() || *weight >= best * FAR_BEHIND);
    let priority = |it: &Match| Reverse(profiles[it.index].priority);
    let by_trigger = |it: &Match| (it.trigger.is_none(), it.trigger.is_some().then(|| priority(it)));
    found.sort_by(|(a_weight, a), (b_weight, b)| {
        by_trigger(a)
            .cmp(&by_trigger(b))
            .then(b_weight.total_cmp(a_weight))
            .then(priority(a).cmp(&priority(b)))
    });
    let is_close = |(weight, it): &&(f32, Match)| {
        by_trigger(it) == by_trigger(&found[0].1) && *weight >= found[0].0 * TOSS_UP
    };
    if let close @ 2.. = found.iter().take_while(is_close).count() {
        found[..close].iter_mut().for_each(|(_, it)| it.is_toss_up = true);
    }
    let mut found: Vec<_> =
        found.into_iter().map(|(_, it)| Match { name: profiles[it.index].name.clone(), ..it }).collect();
    let mut places = vec![None; profiles.len()];
    found.iter().enumerate().for_each(|(place, it)| places[it.index] = Some(place));
    let mut hits = weighing.hits(|at| places[at].is_some());
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    for (hit, place) in hits.iter().filter_map(|hit| Some((hit, places[hit.at]?))) {
        let words = if hit.is_in_head { &mut found[place].in_description } else { &mut found[place].in_body };
        if words.len() < WORDS_SHOWN {
            words.push(hit.word.to_owned());
        }
    }
    found
}
