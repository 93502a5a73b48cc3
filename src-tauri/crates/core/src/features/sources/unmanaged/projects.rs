//! The folders that agents have worked in, by their own settings.

use crate::Config;
use crate::agents::PROFILES;
use crate::config::paths::resolve;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// With the folder that the command was given in. Settings that cannot be read name none.
pub fn worked_in(config: &Config) -> BTreeSet<PathBuf> {
    let named = PROFILES.iter().flat_map(|profile| (profile.worked_in)(config));
    let here = config.cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&config.cwd);
    let named = named.map(PathBuf::from).chain([here.to_owned(), config.cwd.clone()]);
    let user_home = resolve(&config.user_home);
    let folders = named.filter(|path| path.is_absolute() && path.is_dir()).map(|path| resolve(&path));
    folders.filter(|path| *path != user_home && !path.starts_with(&config.home)).collect()
}
