//! A new `state.db`: from what can be read of the old one, and from the repository.

use super::{companion, put_in_place};
use crate::library::recovered::Recovery;
use crate::storage::backups;
use crate::storage::databases::STATE;
use crate::storage::files::{children, is_occupied, move_path};
use crate::storage::repo::{Repo, VERSIONS};
use crate::storage::state::{Salvage, State};
use crate::storage::write_lock::WriteLock;
use crate::write::{history, repair};
use crate::{Config, Result};

/// The old file stays in its place until the new one is whole, so a failure loses nothing.
pub fn make(config: &Config, repo: &Repo, lock: &WriteLock) -> Result<()> {
    repair::mend_without_records(config, repo, lock)?;
    let path = config.home.join(STATE);
    let kept = is_occupied(&path).then(|| backups::backup_for(config, &path));
    let salvage = if kept.is_some() { Salvage::read(&path)? } else { Salvage::default() };
    let is_first =
        kept.is_none() && repo.find(VERSIONS, "skills")?.is_none() && children(&config.drafts()).is_empty();
    let staging = tempfile::tempdir_in(config.scratch())?;
    let staged = staging.path().join(STATE);
    State::create(&staged, |state| {
        let is_whole = salvage.has_all_records;
        if !is_whole {
            history::recover(config, repo, state)?;
        }
        salvage.write_to(state)?;
        let recovery = Recovery { kept: kept.clone(), is_whole, is_finished: false };
        if is_first { Ok(()) } else { state.put_unlogged(&recovery) }
    })?;
    if let Some(kept) = kept {
        for suffix in ["", "-wal"].into_iter().filter(|suffix| is_occupied(&companion(&path, suffix))) {
            move_path(&companion(&path, suffix), &companion(&kept, suffix))?;
        }
    }
    put_in_place(&staged, &path)
}
