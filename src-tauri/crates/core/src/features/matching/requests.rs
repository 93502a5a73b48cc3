//! The requests that an author says a skill should and should not match, and how its versions do on them.

use super::{Field, Ranking};
use crate::Result;
use crate::api::{self, Code, Outcome, RequestResult, RequestResults, Verdict, Wording};
use crate::library::enabled::{self, Contender};
use crate::library::{comparing, privacy};
use crate::storage::state::{SavedRequest, SavedRequests, VersionRef};
use crate::write::Call;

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
    let library = call.library();
    let saved = library.state.get::<SavedRequests>(name)?.map(|saved| saved.requests).unwrap_or_default();
    let mut requests = Vec::new();
    if !saved.is_empty() {
        let mut rivals = enabled::enabled_versions(library)?;
        rivals.retain(|rival| rival.name != name);
        let with = |version: &VersionRef| {
            let own = Contender { name: name.to_owned(), tree: version.tree.clone() };
            Ranking::new(
                call,
                Field::new(library, [&rivals[..], &[own]].concat(), rivals.len())?.into(),
                false,
            )
        };
        let old = from.as_ref().map(with).transpose()?;
        let new = with(&to)?;
        for SavedRequest { text, should_match } in saved {
            let verdict = |ranking: &Ranking| -> Result<Verdict> {
                let found = ranking.rank(&text)?;
                let rank = found.iter().position(|it| it.name == name).map(|at| at + 1);
                let beaten_by = found.into_iter().next().map(|best| best.name).filter(|best| best != name);
                Ok(Verdict { passed: rank.is_some() == should_match, rank, beaten_by })
            };
            let from = old.as_ref().map(verdict).transpose()?;
            let to = verdict(&new)?;
            requests.push(RequestResult { text, should_match, from, to });
        }
    }
    Ok(RequestResults { from: from.map(|from| from.label), to: to.label, requests })
}
