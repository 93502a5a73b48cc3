//! Finds all that the repository has of one file of a skill, whether or not anything still refers to it.

use crate::Result;
use crate::deploy::folders::aside;
use crate::library::privacy::{names, tokens_in};
use crate::library::{Library, drafts};
use crate::storage::files::{self, Listing, is_within};
use crate::storage::repo::hash_file;
use crate::storage::state::{Place, Version};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The trees of the skill that have something at `path`.
pub fn trees_of(library: &Library, name: &str, path: &str) -> Result<BTreeMap<String, Listing>> {
    let repo = &library.repo;
    let versions = library.state.named::<Version>(name)?.into_iter().map(|version| version.tree);
    let mut known: BTreeSet<_> = versions.collect();
    known.extend(repo.snapshot_trees()?.into_iter().filter(|(of, _)| of == name).map(|(_, tree)| tree));
    // A source that was only looked at and a publish that was refused leave trees too. Their header tells whose.
    let is_called_so = |tree: &str| {
        let reading =
            repo.skill_file(tree).ok().and_then(|bytes| skillyard_skill::read(&bytes, "other").ok());
        reading.is_some_and(|reading| reading.skill.name == name)
    };
    let mut trees = BTreeMap::new();
    for tree in repo.all_trees()? {
        if repo.id_at(&tree, path)?.is_some() && (known.contains(&tree) || is_called_so(&tree)) {
            trees.insert(tree.clone(), repo.listing(&tree)?);
        }
    }
    Ok(trees)
}

/// Each file at or under `path` with each content that the repository has of it.
pub fn contents_at<'a>(
    library: &Library,
    name: &str,
    path: &str,
    trees: impl Iterator<Item = &'a Listing>,
) -> Result<BTreeSet<(String, String)>> {
    let mut found: BTreeSet<_> =
        trees.flatten().map(|(file, blob)| (file.clone(), blob.id.clone())).collect();
    found.extend(library.state.draft_files_in_log(name)?);
    for folder in folders_of(library, name)? {
        for file in files::walk(&folder, path, &library.config.home).files {
            found.extend(hash_file(&folder.join(&file)).ok().map(|blob| (file, blob)));
        }
    }
    found.retain(|(file, blob)| is_within(file, path) && library.repo.has(blob));
    Ok(found)
}

/// A script that had a token and was mended is part of the skill. Then only its contents with tokens stay in `found`.
pub fn spare_mended_file(
    library: &Library,
    name: &str,
    path: &str,
    found: &mut BTreeSet<(String, String)>,
) -> Result<bool> {
    let latest = library.latest(name)?.map_or(Ok(None), |latest| library.repo.id_at(&latest.tree, path))?;
    let Some(latest) = latest.filter(|_| path != SKILL_FILE && !names::is_for_credentials(path)) else {
        return Ok(false);
    };
    let mut with_tokens = BTreeSet::new();
    for (file, blob) in found.iter().filter(|(file, _)| file == path) {
        if !tokens_in(file, library.repo.reader(blob)?)?.is_empty() {
            with_tokens.insert((file.clone(), blob.clone()));
        }
    }
    let is_mended = !with_tokens.is_empty() && with_tokens.iter().all(|(_, blob)| *blob != latest);
    if is_mended {
        *found = with_tokens;
    }
    Ok(is_mended)
}

/// The draft, and the working folders wherever they are.
pub fn folders_of(library: &Library, name: &str) -> Result<Vec<PathBuf>> {
    let places = library.state.named::<Place>(name)?.into_iter().filter(|place| place.work.is_some());
    let asides = aside::of(&library.config, name).into_iter().map(|aside| aside.folder());
    let all = [drafts::folder(library, name)].into_iter().chain(places.map(|place| place.path)).chain(asides);
    Ok(all.filter(|folder| folder.is_dir()).collect())
}
