//! Two machines published the same skill without knowing of each other. One version is not in the latest.

use super::merging::into_draft;
use super::transaction::Transaction;
use super::versions;
use crate::Result;
use crate::api::{self, Code, FixKind, Problem};
use crate::library::Library;
use crate::storage::files::Listing;
use crate::storage::state::{Draft, Record};
use serde::{Deserialize, Serialize};

/// Stands until the user merges or dismisses it, on any machine.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fork {
    pub name: String,
    /// The tree whose changes the latest version lacks.
    pub other: String,
    /// The tree that both began with.
    pub base: Option<String>,
}

crate::storage::state::records! {
    Fork "fork" |it| format!("{}@{}", it.name, it.other), &it.name;
}

pub fn fork_offers(library: &Library, name: &str) -> Result<Vec<Problem>> {
    let mut offers = Vec::new();
    for fork in library.state.named::<Fork>(name)? {
        if let Some((other, latest)) = library.labelled(name, &fork.other)?.zip(library.own_version(name)?) {
            let message = phrase!(
                "Two of your machines published {name} at the same time. Version {latest} lacks the changes of version {other}."
            );
            let hint = phrase!("Merge them into a draft, and publish that.");
            let offer = problem!(
                Code::Forked,
                message,
                hint,
                name = name,
                latest = latest.label,
                other = other.label
            );
            offers.push(
                (offer.warning().about(name))
                    .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.to_owned() })
                    .with_fix(FixKind::SkipMerge, api::SkipMerge { name: name.to_owned() }),
            );
        }
    }
    Ok(offers)
}

/// Returns the draft, if there was anything to merge into it.
pub fn merge_forks(transaction: &mut Transaction, name: &str) -> Result<Option<Draft>> {
    let library = transaction.library();
    let mut merged = None;
    for fork in library.state.named::<Fork>(name)? {
        let mut draft = versions::open_draft(transaction, &library.find(name)?)?;
        let base = fork.base.as_ref().map_or(Ok(Listing::new()), |tree| library.repo.listing(tree))?;
        let other = library.repo.listing(&fork.other)?;
        into_draft(transaction, &mut draft, &base, &other)?;
        transaction.delete::<Fork>(&fork.key())?;
        merged = Some(draft);
    }
    Ok(merged)
}
