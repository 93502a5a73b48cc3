//! Links among drafts and in them that lead a tried draft to files which are not its own.

use crate::storage::files::{aim_of, children, remove_link};
use crate::{Config, Result};
use std::path::{Path, PathBuf};

/// Beside an agent's folder that is on another disk than the home.
pub const NEARBY: &str = ".skillyard-aside";

pub fn is_lent(config: &Config, path: &Path) -> bool {
    aim_of(path).is_some_and(|aim| {
        aim.starts_with(config.aside())
            || aim.starts_with(config.lent_siblings())
            || aim.iter().any(|part| part == NEARBY)
    })
}

/// Whether `folder` has a draft's files. A link to the installed skill of its name has none.
pub fn is_draft(config: &Config, folder: &Path) -> bool {
    folder.is_dir() && !is_lent(config, folder)
}

/// The folders of the drafts in the home.
pub fn in_home(config: &Config) -> Vec<PathBuf> {
    children(&config.drafts()).into_iter().filter(|folder| !is_lent(config, folder)).collect()
}

/// Frees the place of a draft in the home, if a link to the installed skill has it.
pub fn make_room(config: &Config, name: &str) -> Result<()> {
    let place = config.draft(name);
    if is_lent(config, &place) {
        remove_link(&place)?;
    }
    Ok(())
}
