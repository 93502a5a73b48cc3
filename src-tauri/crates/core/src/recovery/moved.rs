//! Records hold whole paths. When the user's home folder is renamed or copied, with ours in it, they follow.

use crate::files::resolve;
use crate::folders::aside;
use crate::state::{Mark, Place, path_key};
use crate::write::Lock;
use crate::{Result, Yard};
use std::path::{Path, PathBuf};

const HOME: &str = "home";

/// Where our home was when the records were written. The first release says so only in its links' targets.
fn earlier_home(yard: &Yard) -> Result<Option<PathBuf>> {
    if let Some(mark) = yard.state.get::<Mark>(HOME)? {
        return Ok(Some(mark.value.into()));
    }
    let targets = yard.state.all::<Place>()?.into_iter().filter_map(|place| place.target);
    let mut stores = targets.filter_map(|target| Some(target.ancestors().nth(2)?.to_owned()));
    Ok(stores.find(|it| it.ends_with("store")).and_then(|store| Some(store.parent()?.to_owned())))
}

pub fn follow(yard: &Yard) -> Result<()> {
    let (home, user_home) = (&yard.config.home, resolve(&yard.config.user_home));
    let now = Mark { key: HOME.to_owned(), value: path_key(home) };
    if yard.state.get(HOME)?.as_ref() == Some(&now) {
        return Ok(());
    }
    let _lock = Lock::take(&yard.config)?;
    let transaction = yard.state.begin()?;
    if let Some(earlier) = earlier_home(yard)?.filter(|earlier| earlier != home) {
        let below = home.strip_prefix(&user_home).ok().filter(|below| earlier.ends_with(below));
        let old_user_home = below.and_then(|below| earlier.ancestors().nth(below.iter().count()));
        // Otherwise only ours has moved.
        let (from, to) = match old_user_home.filter(|old| old.parent().is_some()) {
            Some(old) => (old, user_home.as_path()),
            None => (earlier.as_path(), home.as_path()),
        };
        let moved = |path: &Path| match path.strip_prefix(from) {
            // The second test is for a run that was cut short, where one home lies in the other.
            Ok(rest) if !(to.starts_with(from) && path.starts_with(to)) => to.iter().chain(rest).collect(),
            _ => path.to_owned(),
        };
        for name in aside::names(&yard.config) {
            aside::of(&yard.config, &name).into_iter().try_for_each(|aside| aside.moved(moved).save())?;
        }
        yard.state.move_paths(from, to)?;
    }
    yard.state.put_unlogged(&now)?;
    Ok(transaction.commit()?)
}
