//! Checking sources for new versions, and taking them.

mod describing;
mod fetching;
mod selection;
mod taking;

pub use taking::apply;

use crate::Result;
use crate::api::{self, NewInSource, Updates};
use crate::features::sources::upstream::contents;
use crate::library::noticing;
use crate::storage::state::Mark;
use crate::write::Call;
use fetching::{fetch_all, record};
use selection::Selection;

pub fn check(call: &Call, request: api::CheckUpdates) -> Result<Updates> {
    let library = call.library();
    let selection = Selection::new(library, &[], &request.sources)?;
    let checked = fetch_all(call, selection.to_fetch(library)?)?;
    let mut problems = checked.failures.clone();
    let transaction = library.state.begin()?;
    problems.extend(record(library, &checked)?);
    if checked.failures.is_empty() {
        library.state.put_unlogged(&Mark { key: selection::CHECKED.to_owned(), value: String::new() })?;
    }
    let updates = Updates { problems, ..selection.updates(library)? };
    if !call.options.dry_run {
        library.repo.save()?;
        transaction.commit()?;
        noticing::announce(library);
    }
    Ok(updates)
}

pub fn pending(call: &Call, _: api::PendingUpdates) -> Result<Updates> {
    let library = call.library();
    Selection::new(library, &[], &[])?.updates(library)
}

pub fn dismiss_new(call: &Call, request: api::DismissNew) -> Result<Vec<NewInSource>> {
    let library = call.library();
    let transaction = library.state.begin()?;
    let new = contents::new_in(library, &Selection::new(library, &[], &request.sources)?.sources)?;
    if !call.options.dry_run {
        new.iter().try_for_each(|it| contents::dismiss_new_in(library, &it.source.id))?;
        transaction.commit()?;
        noticing::announce(library);
    }
    Ok(new)
}
