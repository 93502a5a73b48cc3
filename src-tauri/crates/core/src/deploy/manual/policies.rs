//! Codex's policy in the working folders of manual-only skills.

use crate::Result;
use crate::agents::codex::policy::{self, POLICY_FILE};
use crate::api::Code;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::project_git::Tracked;
use crate::library::Library;
use crate::storage::files::{self, Staging, exact_text, read_settings};
use crate::storage::state::Place;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn working_folders(library: &Library, names: &BTreeSet<String>) -> Result<Vec<Place>> {
    let places = names.iter().map(|name| library.state.named::<Place>(name)).collect::<Result<Vec<_>>>()?;
    Ok(places.into_iter().flatten().filter(|place| place.work.is_some() && place.is_there()).collect())
}

pub fn all_folders(library: &Library, names: &BTreeSet<String>) -> Result<BTreeSet<PathBuf>> {
    Ok(working_folders(library, names)?.into_iter().map(|place| place.path).collect())
}

/// Not those that a repository of the user's or of a project's has: the policy would show there as a change.
pub fn folders(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<BTreeSet<PathBuf>> {
    let mut tracked = Tracked::default();
    let mut places = working_folders(library, names)?;
    places.retain(|place| place.target.is_none() && !tracked.has(library, scopes, place));
    Ok(places.into_iter().map(|place| place.path).collect())
}

/// The working folders of a skill that get no policy.
pub fn unmarkable(library: &Library, scopes: &Scopes, name: &str) -> Result<BTreeSet<PathBuf>> {
    let names = [name.to_owned()].into();
    Ok(&all_folders(library, &names)? - &folders(library, scopes, &names)?)
}

fn text_in(folder: &Path) -> Result<Option<String>> {
    let file = folder.join(POLICY_FILE);
    let is_behind_link = file.ancestors().take(2).any(Path::is_symlink);
    Ok(match file.exists() {
        _ if is_behind_link => None,
        true => exact_text(read_settings(&file)?),
        false => Some(String::new()),
    })
}

pub fn lacks(folder: &Path) -> bool {
    !text_in(folder).ok().flatten().is_some_and(|text| policy::is_explicit(&text))
}

pub fn set(folder: &Path, is_on: bool) -> Result<()> {
    let file = folder.join(POLICY_FILE);
    if !is_on {
        // If the policy's folder was on its way out at a crash, this clears what is left of it.
        file.parent().map(Staging::beside).transpose()?;
        match policy::original(&file) {
            Some(original) if original.is_empty() => {
                // In one step with its folder, or a power cut could leave that behind.
                let alone_in = file.parent().filter(|parent| files::children(parent) == [file.clone()]);
                return Ok(alone_in.map_or_else(|| files::remove_file(&file), files::discard)?);
            }
            Some(original) => files::rewrite_file(&file, original.as_bytes())?,
            None => return Ok(()),
        }
        // A write that was cut short has left something beside it.
        Staging::beside(&file)?;
        return Ok(files::remove_empty_parents(&file, folder)?);
    }
    if !lacks(folder) {
        return Ok(());
    }
    let Some(marked) = text_in(folder)?.and_then(|text| policy::marked(&text)) else {
        refuse!(
            Code::InvalidSettings,
            "{path} is not laid out so that a policy can be added.",
            "",
            path = file.display()
        );
    };
    files::rewrite_file(&file, marked.as_bytes())
}
