//! Merging another version into a skill's draft.

use super::transaction::Transaction;
use super::{approvals, versions};
use crate::Result;
use crate::api::Origin;
use crate::library::lost;
use crate::library::merge::into_files;
use crate::storage::files::Listing;
use crate::storage::state::{Base, Draft, SkillRecord};

/// Merges what changed from `base` to `theirs` into a draft, and saves the draft's record.
pub fn into_draft(
    transaction: &mut Transaction,
    draft: &mut Draft,
    base: &Listing,
    theirs: &Listing,
) -> Result<()> {
    let library = transaction.library();
    let before = transaction.draft_files(&draft.name)?;
    let mut files = before.clone();
    // As it would be published, so that a byte order mark is no edit. If it cannot be read, lines merge as they are.
    let _ = library.repo.mend(&mut files, &draft.name);
    into_files(&library.repo, &mut files, &mut draft.conflicts, [base, theirs])?;
    transaction.change_draft(&draft.name, &before, &files);
    transaction.put(draft)
}

/// Brings `original`'s latest version into the user's own work that is based on an older one, if there is any.
pub fn into_own(transaction: &mut Transaction, original: &SkillRecord) -> Result<Option<Draft>> {
    let library = transaction.library();
    let (Some(base), Some(latest)) = (library.own_base(&original.name)?, original.as_base()) else {
        return Ok(None);
    };
    if base.entry != original.id || base.tree == latest.tree {
        return Ok(None);
    }
    let mut draft = versions::open_draft(transaction, original)?;
    let number = |label: &str| label.parse::<u64>().ok();
    let without = number(&base.label)
        .filter(|from| original.origin == Origin::Team && Some(*from) > number(&latest.label));
    // The base of an adopted copy may never have been seen. Then every difference is the user's to judge.
    let base = lost::surviving(library, &original.name, &base.tree)?;
    let base = if library.repo.seems_intact(&base) { library.repo.listing(&base)? } else { Listing::new() };
    let theirs = library.repo.listing(&latest.tree)?;
    draft.base = Some(Base { without, ..latest });
    let before = transaction.draft_files(&draft.name)?;
    into_draft(transaction, &mut draft, &base, &theirs)?;
    approvals::stop_trying_if_it_gained(transaction, &mut draft, &before)?;
    Ok(Some(draft))
}
