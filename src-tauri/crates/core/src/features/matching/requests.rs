//! The requests that an author says a skill should and should not match, and how its versions do on them.

use super::as_listed::Rivals;
use crate::Result;
use crate::api::{self, Code, Outcome, RequestResult, RequestResults, Wording};
use crate::library::enabled::Contender;
use crate::library::{DRAFT, comparing, privacy};
use crate::storage::state::{SavedRequest, SavedRequests, VersionRef};
use crate::write::Call;
use skillyard_skill::Skill;

/// Requests are told apart by their words, whatever the spaces between.
fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn change(
    call: &Call,
    skill: &str,
    wording: Wording,
    edit: impl FnOnce(&mut Vec<SavedRequest>) -> Result<()>,
) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(skill)?.name;
    let mut requests =
        library.state.get::<SavedRequests>(&name)?.map(|saved| saved.requests).unwrap_or_default();
    edit(&mut requests)?;
    transaction.put(&SavedRequests { name: name.clone(), requests })?;
    transaction.commit(wording.with("name", &name))
}

pub fn save(call: &Call, request: api::SaveRequest) -> Result<Outcome> {
    let text = tidy(&request.text);
    let should_match = request.should_match;
    if text.is_empty() {
        refuse!(Code::EmptyRequest, "The request is empty.", "Write what a user would ask their agent.");
    }
    privacy::refuse_tokens_in(&text)?;
    let wording = if should_match {
        wording!("Saved a request that {name} should match")
    } else {
        wording!("Saved a request that {name} should not match")
    };
    change(call, &request.skill, wording, |requests| {
        match requests.iter_mut().find(|saved| saved.text == text) {
            Some(saved) => saved.should_match = should_match,
            None => requests.push(SavedRequest { text, should_match }),
        }
        Ok(())
    })
}

pub fn forget(call: &Call, request: api::ForgetRequest) -> Result<Outcome> {
    let text = tidy(&request.text);
    change(call, &request.skill, wording!("Forgot a request of {name}"), |requests| {
        let Some(at) = requests.iter().position(|saved| saved.text == text) else {
            refuse!(
                Code::UnknownRequest,
                "\"{text}\" is not among the saved requests.",
                "Give its whole text.",
                text = text
            );
        };
        requests.remove(at);
        Ok(())
    })
}

pub fn results(call: &Call, request: api::GetRequestResults) -> Result<RequestResults> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let (from, to) =
        comparing::versions_to_compare(library, &entry, request.from.as_deref(), request.to.as_deref())?;
    compare(call, &entry.name, from, to)
}

pub fn compare(call: &Call, name: &str, from: Option<VersionRef>, to: VersionRef) -> Result<RequestResults> {
    let read = |version: &VersionRef| {
        Contender { name: name.to_owned(), tree: version.tree.clone() }.read(&call.library().repo)
    };
    let requests = judge(call, name, from.as_ref().map(read).transpose()?, read(&to)?)?;
    Ok(RequestResults { from: from.map(|from| from.label), to: to.label, requests })
}

pub fn of_text(call: &Call, request: api::RankText) -> Result<RequestResults> {
    let name = call.library().find(&request.name)?.name;
    let mut skill =
        skillyard_skill::read(request.text.as_bytes(), &name).map(|it| it.skill).unwrap_or_default();
    skill.name = name.clone();
    Ok(RequestResults { from: None, to: DRAFT.to_owned(), requests: judge(call, &name, None, skill)? })
}

fn judge(call: &Call, name: &str, old: Option<Skill>, new: Skill) -> Result<Vec<RequestResult>> {
    let saved =
        call.library().state.get::<SavedRequests>(name)?.map(|saved| saved.requests).unwrap_or_default();
    if saved.is_empty() {
        return Ok(Vec::new());
    }
    let rivals = Rivals::of(call, name)?;
    let mut before = old.map(|old| rivals.verdicts(old, &saved)).transpose()?.into_iter().flatten();
    let after = rivals.verdicts(new, &saved)?;
    let result = |(SavedRequest { text, should_match }, to)| RequestResult {
        text,
        should_match,
        from: before.next(),
        to,
    };
    Ok(saved.into_iter().zip(after).map(result).collect())
}
