//! How a skill's versions rank on its trigger cases. This asks no agent, so it costs nothing.

use super::as_listed::Rivals;
use crate::Result;
use crate::api::{self, RequestResult, RequestResults, TestCase};
use crate::library::enabled::Contender;
use crate::library::{DRAFT, cases, comparing};
use crate::storage::state::VersionRef;
use crate::write::Call;
use skillyard_skill::Skill;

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
    let library = call.library();
    let files = library.repo.listing(&cases::newest(library, &library.find(name)?)?.tree)?;
    let mut saved = cases::of(library, name, &files)?.cases;
    saved.retain(|case| case.should_trigger.is_some());
    if saved.is_empty() {
        return Ok(Vec::new());
    }
    let rivals = Rivals::of(call, name)?;
    let mut before = old.map(|old| rivals.verdicts(old, &saved)).transpose()?.into_iter().flatten();
    let after = rivals.verdicts(new, &saved)?;
    let result = |(case, to): (TestCase, _)| RequestResult {
        text: case.prompt,
        should_match: case.should_trigger == Some(true),
        private: case.file.is_none(),
        from: before.next(),
        to,
    };
    Ok(saved.into_iter().zip(after).map(result).collect())
}
