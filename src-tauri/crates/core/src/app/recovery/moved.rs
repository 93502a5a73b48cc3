//! Records hold whole paths. When the user's home folder is renamed or copied, with ours in it, they follow.

use crate::Result;
use crate::config::paths::resolve;
use crate::deploy::folders::aside;
use crate::library::Library;
use crate::storage::state::{Mark, Place, path_key};
use crate::storage::write_lock::WriteLock;
use std::path::{Path, PathBuf};

const HOME: &str = "home";

/// Where our home was when the records were written. The first release says so only in its links' targets.
fn earlier_home(library: &Library) -> Result<Option<PathBuf>> {
    if let Some(mark) = library.state.get::<Mark>(HOME)? {
        return Ok(Some(mark.value.into()));
    }
    let targets = library.state.all::<Place>()?.into_iter().filter_map(|place| place.target);
    let mut stores = targets.filter_map(|target| Some(target.ancestors().nth(2)?.to_owned()));
    Ok(stores.find(|it| it.ends_with("store")).and_then(|store| Some(store.parent()?.to_owned())))
}

pub fn follow(library: &Library) -> Result<()> {
    let home = &library.config.home;
    let user_home = resolve(&library.config.user_home);
    let now = Mark { key: HOME.to_owned(), value: path_key(home) };
    if library.state.get(HOME)?.as_ref() == Some(&now) {
        return Ok(());
    }
    let _lock = WriteLock::take(&library.config)?;
    let transaction = library.state.begin()?;
    if let Some(earlier) = earlier_home(library)?.filter(|earlier| earlier != home) {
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
        for name in aside::names(&library.config) {
            aside::of(&library.config, &name).into_iter().try_for_each(|aside| aside.moved(moved).save())?;
        }
        library.state.move_paths(from, to)?;
    }
    library.state.put_unlogged(&now)?;
    Ok(transaction.commit()?)
}
