//! Which skills a request is for. This estimates what a model would pick; no model is asked.

mod profile;
pub(crate) mod terms;
mod words;

use std::cmp::Reverse;

pub use profile::Profile;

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
const MEANING_WEIGHT: f32 = 0.6;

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
}

/// The skills that match, best first: those with a trigger in the request, by priority, and then the others.
///
/// `likeness` is empty, or holds for each profile the cosine between request and skill by a sentence model.
pub fn rank(request: &str, profiles: &[&Profile], likeness: &[f32]) -> Vec<Match> {
    let lower = request.to_lowercase();
    let weighing = words::weigh(request, profiles);
    let best_by_words = weighing.evidence.iter().map(|evidence| evidence.score).fold(HALF_WAY, f32::max);
    let mut found = Vec::new();
    for (index, (profile, evidence)) in profiles.iter().zip(&weighing.evidence).enumerate() {
        let triggers = profile.triggers.iter().filter(|trigger| lower.contains(&trigger.to_lowercase()));
        let trigger = triggers.max_by_key(|trigger| trigger.len()).cloned();
        let likeness = likeness.get(index).copied().unwrap_or_default();
        let by_meaning = likeness >= ALIKE;
        if trigger.is_some() || by_meaning || evidence.is_convincing(profile, profiles.len()) {
            let weight = evidence.score + MEANING_WEIGHT * best_by_words * (likeness - UNRELATED).max(0.0);
            let score = if trigger.is_some() { 1.0 } else { weight / (weight + HALF_WAY) };
            let (name, in_description, in_body) = Default::default();
            found.push((weight, Match { index, name, score, trigger, in_description, in_body, by_meaning }));
        }
    }
    let best = found.iter().map(|(weight, _)| *weight).fold(0.0, f32::max);
    found.retain(|(weight, it)| it.trigger.is_some() || *weight >= best * FAR_BEHIND);
    let priority = |it: &Match| Reverse(profiles[it.index].priority);
    found.sort_by(|(a_weight, a), (b_weight, b)| {
        let by_trigger = |it: &Match| (it.trigger.is_none(), it.trigger.is_some().then(|| priority(it)));
        by_trigger(a)
            .cmp(&by_trigger(b))
            .then(b_weight.total_cmp(a_weight))
            .then(priority(a).cmp(&priority(b)))
    });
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
