//! Translates the core's sentences, and those that they quote.

use super::{filled, is_english, translated};
use skillyard_core::api::{Direction, Problem, Wording};

pub fn message_of(problem: &Problem) -> String {
    said(&problem.message, &problem.wording)
}

pub fn hint_of(problem: &Problem) -> String {
    unless_changed(&problem.hint, || fill(&problem.wording.hint, &problem.wording))
}

/// `english` in the user's language, given the wording that came with it.
pub fn said(english: &str, wording: &Wording) -> String {
    unless_changed(english, || text_of(wording))
}

pub fn summary_of(english: &str, wording: &Wording, direction: Direction) -> String {
    unless_changed(english, || match direction {
        Direction::Did => text_of(wording),
        Direction::Undid => t!("Undone: {summary}", summary = text_of(wording)),
        Direction::Redid => t!("Redone: {summary}", summary = text_of(wording)),
    })
}

pub fn text_of(wording: &Wording) -> String {
    fill(&wording.message, wording)
}

/// A text that is no longer what its wording says, as when a secret was taken out of it, stays as it is.
fn unless_changed(text: &str, say: impl Fn() -> String) -> String {
    if !is_english() && super::in_english(&say) == text { say() } else { text.to_owned() }
}

fn fill(template: &str, wording: &Wording) -> String {
    let values = wording.values.iter().map(|(slot, value)| {
        let value = match wording.quoted.get(slot) {
            Some(inner) => said(value, inner),
            None if slot == "verbs" && !is_english() => permissions(value),
            None => value.clone(),
        };
        (slot.as_str(), value)
    });
    filled(translated(template), &values.collect::<Vec<_>>())
}

/// The core sends them as an English list.
fn permissions(english: &str) -> String {
    let verbs = [key!("install"), key!("edit"), key!("publish")];
    let named = verbs.into_iter().filter(|verb| english.contains(verb));
    named.map(translated).collect::<Vec<_>>().join("、")
}
