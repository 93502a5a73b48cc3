//! Two machines published the same skill without knowing of each other. One version is not in the latest.

use crate::api::{self, FixKind, Problem};
use crate::files::Listing;
use crate::merge::into_draft;
use crate::state::{Draft, Record, records};
use crate::write::Transaction;
use crate::{Result, Yard};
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

records! {
    Fork "fork" |it| format!("{}@{}", it.name, it.other), &it.name;
}

impl Yard {
    pub(crate) fn fork_offers(&self, name: &str) -> Result<Vec<Problem>> {
        let mut offers = Vec::new();
        for fork in self.state.named::<Fork>(name)? {
            if let Some((other, latest)) = self.labelled(name, &fork.other)?.zip(self.own_version(name)?) {
                let message = "Two of your machines published {name} at the same time. Version {latest} lacks the changes of version {other}.";
                let hint = "Merge them into a draft, and publish that.";
                let offer = problem!(
                    "forked",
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
}

impl Transaction<'_> {
    /// Returns the draft, if there was anything to merge into it.
    pub fn merge_forks(&mut self, name: &str) -> Result<Option<Draft>> {
        let mut merged = None;
        for fork in self.state.named::<Fork>(name)? {
            let mut draft = self.open_draft(&self.find(name)?)?;
            let base = fork.base.as_ref().map_or(Ok(Listing::new()), |tree| self.repo.listing(tree))?;
            let other = self.repo.listing(&fork.other)?;
            into_draft(self, &mut draft, &base, &other)?;
            self.delete::<Fork>(&fork.key())?;
            merged = Some(draft);
        }
        Ok(merged)
    }
}
