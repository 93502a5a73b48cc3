//! Questions about skills for the model of one of the user's agents.

use super::SHORTLIST;
use super::rank::{field_of, listed, rank};
use crate::Result;
use crate::api::{self, Asked, Contradiction, Contradictions, Matches};
use crate::features::headless::{Answer, Driver};
use crate::library::comparing;
use crate::library::enabled::Contender;
use crate::write::Call;
use serde_json::{Value, json};
use std::sync::Arc;

const CHOOSE: &str = r#"A user made the request below to a coding agent. Which one of the skills should the agent use?
Reply as {"name": "the skill's name, or null if none fits", "reason": "one sentence, in the request's language"}."#;

const COMPARE: &str = r#"An agent may be given both of the skills below at once. Do their instructions contradict each other, so that it could not follow both?
Reply as {"contradict": true or false, "reason": "one sentence", "points": [{"first": "an exact quote from the first", "second": "an exact quote from the second", "why": "one sentence"}]}."#;

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().trim().to_owned()
}

pub fn choose(call: &Call, request: api::AskMatch) -> Result<Matches> {
    let library = call.library();
    let api::AskMatch { text: asked, agent, model, library: is_whole_library, limit, words_only } = request;
    let driver = Driver::new(call, &agent, model)?;
    let limit = limit.unwrap_or(SHORTLIST);
    let ranking = api::MatchText {
        text: asked.clone(),
        library: is_whole_library,
        limit: Some(limit.max(SHORTLIST)),
        words_only,
    };
    let mut found = rank(call, ranking)?;

    // A skill that words alone would not show may still be the one.
    let field = field_of(library, is_whole_library)?;
    let profiles: Vec<_> = field.profiles.iter().map(Arc::as_ref).collect();
    let near = skillyard_skill::nearest_by_words(&asked, &profiles, SHORTLIST);
    let mut candidates: Vec<_> = found.matches.iter().take(SHORTLIST).cloned().collect();
    for at in near.into_iter().chain(if profiles.len() <= SHORTLIST { 0..profiles.len() } else { 0..0 }) {
        if candidates.len() < SHORTLIST && candidates.iter().all(|it| it.name != field.contenders[at].name) {
            candidates.push(listed(library, &field, at, Default::default())?);
        }
    }
    if !candidates.is_empty() {
        // By name, so that our own order does not sway it.
        candidates.sort_by(|one, other| one.name.cmp(&other.name));
        let skills: Vec<_> =
            candidates.iter().map(|it| json!({ "name": it.name, "description": it.description })).collect();
        let Answer { value, reply } = driver.ask(CHOOSE, &json!({ "request": asked, "skills": skills }))?;
        let named = value.get("name").map_or(reply.trim().to_owned(), text);
        let chosen = candidates.into_iter().find(|it| it.name == named);
        let choice = chosen.as_ref().map(|it| it.name.clone());
        if let Some(chosen) = chosen {
            let wording = match text(&value["reason"]) {
                reason if reason.is_empty() => wording!("{agent} chose it", agent = driver.title),
                reason => wording!("{agent} chose it: {reason}", agent = driver.title, reason = reason),
            };
            found.matches.retain(|it| it.name != chosen.name);
            found.matches.insert(0, api::Match { reason: wording.english(), wording, ..chosen });
            found.matches.iter_mut().for_each(|it| it.toss_up = false);
        }
        found.asked =
            Some(Asked { agent_name: driver.title, choice, reply: value.get("reason").map_or(reply, text) });
    }
    found.matches.truncate(limit);
    Ok(found)
}

pub fn contradictions(call: &Call, request: api::AskContradictions) -> Result<Contradictions> {
    let library = call.library();
    let driver = Driver::new(call, &request.agent, request.model)?;
    let read = |skill: &str| {
        let entry = library.find(skill)?;
        Contender { tree: comparing::version_at(library, &entry, None)?.tree, name: entry.name }
            .read(&library.repo)
    };
    let first = read(&request.first)?;
    let second = read(&request.second)?;
    let [one, other] = [&first, &second].map(|it| json!({ "name": it.name, "instructions": it.body }));
    let Answer { value, reply } = driver.ask(COMPARE, &json!({ "first": one, "second": other }))?;

    let bare = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let is_in = |quote: &str, body: &str| !bare(quote).is_empty() && bare(body).contains(&bare(quote));
    let point = |it: &Value| Contradiction {
        first: text(&it["first"]),
        second: text(&it["second"]),
        why: text(&it["why"]),
    };
    let mut points: Vec<_> = value["points"].as_array().into_iter().flatten().map(point).collect();
    points.retain(|it| is_in(&it.first, &first.body) && is_in(&it.second, &second.body));
    Ok(Contradictions {
        agent_name: driver.title,
        reason: value.get("reason").map_or(reply, text),
        contradict: value["contradict"].as_bool().filter(|said| *said != points.is_empty()),
        points,
    })
}
