//! A member whose own versions the team all has goes on with the team's later ones.

use crate::Result;
use crate::library::drafts;
use crate::library::teams::{TeamSkill, lineage};
use crate::storage::state::{Base, Draft, SkillRecord};
use crate::write::{Transaction, approvals, merging, versions};

/// `of_team` is the team's skill in the Library, as it is now. Gives whether the user begins to follow it.
pub fn follow(transaction: &mut Transaction, skill: &TeamSkill, of_team: &SkillRecord) -> Result<bool> {
    let library = transaction.library();
    let own = library.state.get::<SkillRecord>(&SkillRecord::custom_id(&skill.name))?;
    let Some((own, latest)) = own.zip(of_team.as_base()) else { return Ok(false) };
    let Some(own_tree) = own.tree().map(String::from) else { return Ok(false) };
    let lineage = lineage::lineage(library, &own, &skill.listed)?;
    let number: u64 = latest.label.parse().unwrap_or_default();
    let has_more = !of_team.gone_upstream && number >= lineage.builds_on && latest.tree != own_tree;
    if own.follows_team || lineage.builds_on == 0 || !has_more {
        return Ok(false);
    }
    let draft = library.state.get::<Draft>(&skill.name)?;
    let base = draft.as_ref().and_then(|draft| draft.base.as_ref()).filter(|base| base.entry == of_team.id);
    let merged: u64 = base.and_then(|base| base.label.parse().ok()).unwrap_or_default();
    // A reviewer's change is merged from the files that were sent, which are no version of the team's.
    if let Some(sent) = lineage.amended.as_ref().filter(|_| merged < lineage.builds_on)
        && (draft.is_some() || !lineage.unsent.is_empty())
    {
        merge_into_draft(transaction, &own, sent, latest)?;
    }
    if lineage.unsent.is_empty() {
        transaction.put(&SkillRecord { follows_team: true, ..own })?;
    }
    Ok(lineage.unsent.is_empty())
}

fn merge_into_draft(
    transaction: &mut Transaction,
    own: &SkillRecord,
    sent: &str,
    latest: Base,
) -> Result<()> {
    let repo = &transaction.library().repo;
    let mut draft = versions::open_draft(transaction, own)?;
    let before = transaction.draft_files(&own.name)?;
    let theirs = repo.listing(&latest.tree)?;
    draft.base = Some(latest);
    merging::into_draft(transaction, &mut draft, &repo.listing(sent)?, &theirs)?;
    approvals::stop_trying_if_it_gained(transaction, &mut draft, &before)?;
    if transaction.draft_files(&own.name)? != theirs || !draft.conflicts.is_empty() {
        transaction.warn(drafts::merged(&draft));
    }
    Ok(())
}
