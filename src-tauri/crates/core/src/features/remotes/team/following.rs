//! A member whose own versions the team all has goes on with the team's later ones.

use crate::Result;
use crate::library::drafts;
use crate::library::teams::{TeamSkill, lineage};
use crate::storage::state::{Draft, SkillRecord};
use crate::write::{Transaction, approvals, merging};

/// `of_team` is the team's skill in the Library, as it is now.
pub fn follow(transaction: &mut Transaction, skill: &TeamSkill, of_team: &SkillRecord) -> Result<()> {
    let library = transaction.library();
    let own = library.state.get::<SkillRecord>(&SkillRecord::custom_id(&skill.name))?;
    let Some((own, latest)) = own.zip(of_team.as_base()) else { return Ok(()) };
    let Some(own_tree) = own.tree().map(String::from) else { return Ok(()) };
    let lineage = lineage::lineage(library, &own, &skill.listed)?;
    let number: u64 = latest.label.parse().unwrap_or_default();
    let has_more = !of_team.gone_upstream && number >= lineage.builds_on && latest.tree != own_tree;
    if own.follows_team || lineage.builds_on == 0 || !lineage.unsent.is_empty() || !has_more {
        return Ok(());
    }

    // From the user's own files, since a reviewer may have changed them before the merge.
    let merged_up_to = library.own_base(&skill.name)?.and_then(|base| base.label.parse().ok());
    if let Some(mut draft) = library.state.get::<Draft>(&skill.name)?
        && merged_up_to <= Some(lineage.builds_on)
    {
        let before = transaction.draft_files(&skill.name)?;
        let theirs = library.repo.listing(&latest.tree)?;
        draft.base = Some(latest);
        merging::into_draft(transaction, &mut draft, &library.repo.listing(&own_tree)?, &theirs)?;
        approvals::stop_trying_if_it_gained(transaction, &mut draft, &before)?;
        if transaction.draft_files(&skill.name)? != theirs || !draft.conflicts.is_empty() {
            transaction.warn(drafts::merged(&draft));
        }
    }
    transaction.put(&SkillRecord { follows_team: true, ..own })
}
