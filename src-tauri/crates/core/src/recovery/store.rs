//! A store that is gone, or whose files have rotted.

use crate::files::{is_occupied, move_path};
use crate::state::{Link, Placement};
use crate::write::{Lock, Transaction};
use crate::{Config, Result, Yard, repo, store};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn set_aside(config: &Config, path: &Path) -> Result<PathBuf> {
    let backup = config.backup_for(path);
    move_path(path, &backup)?;
    Ok(backup)
}

/// If the whole store is gone, unpacks what links point to. Mending the links sees to single folders.
pub fn refill(yard: &Yard) -> Result<()> {
    let top = yard.config.store();
    if top.is_dir() {
        return Ok(());
    }
    let _lock = Lock::take(&yard.config)?;
    if is_occupied(&top) && !top.is_dir() {
        set_aside(&yard.config, &top)?;
    }
    let linked: BTreeSet<_> = yard.state.all::<Link>()?.into_iter().map(|link| link.target).collect();
    for Placement { name, version, .. } in yard.state.all()? {
        if linked.contains(&store::folder(&yard.config, &name, &version)) {
            store::unpack(&yard.config, &yard.repo, &name, &version)?;
        }
    }
    Ok(fs_err::create_dir_all(top)?)
}

/// Moves to a backup whatever is wrong in a skill's store folders and was no edit: a file in the place of a
/// folder, or content that changed while its date did not. Only reading every file finds that.
pub fn set_aside_rot(transaction: &mut Transaction, name: &str) -> Result<()> {
    let placements = transaction.state.named::<Placement>(name)?;
    for version in placements.into_iter().map(|it| it.version).collect::<BTreeSet<_>>() {
        let folder = store::folder(&transaction.config, name, &version);
        let blocking = folder.ancestors().take(2).filter(|path| is_occupied(path) && !path.is_dir());
        let mut rotten: Vec<_> = blocking.map(Path::to_owned).collect();
        for (path, blob) in transaction.repo.listing(&version.tree)? {
            let path = folder.join(path);
            let time = path.symlink_metadata().and_then(|metadata| metadata.modified());
            if time.is_ok_and(|time| time == store::untouched_time())
                && repo::hash(&fs_err::read(&path)?)? != blob.id
            {
                rotten.push(path);
            }
        }
        for path in rotten {
            let backup = match transaction.is_dry_run() {
                true => transaction.config.backup_for(&path),
                false => set_aside(&transaction.config, &path)?,
            };
            let (message, hint) =
                ("{path} was damaged, and is unpacked again.", "What was there goes to {backup}.");
            let problem =
                problem!("store_damaged", message, hint, path = path.display(), backup = backup.display());
            transaction.warn(problem.about(name));
        }
    }
    Ok(())
}
