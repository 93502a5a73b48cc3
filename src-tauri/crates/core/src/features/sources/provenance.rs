//! Where other managers say that a skill came from: the lock files of `npx skills`, and `gh skill`'s header keys.

use super::scan::ROOT;
use crate::api::Skipped;
use crate::config::paths;
use crate::library::Library;
use crate::storage::files::{self, Listing};
use crate::storage::repo::Repo;
use crate::storage::state::{Scope, path_key};
use crate::{Config, Result};
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;
use sha2::{Digest, Sha256};
use skillyard_fetch::{Location, git_location, index_location};
use skillyard_skill::{SKILL_FILE, Skill, decode, link_name, metadata};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub struct Provenance {
    pub location: Location,
    /// The skill's folder in the source.
    pub path: Option<String>,
    /// A git tree id or a [`content_hash`] of the files as they were in the source.
    pub hash: Option<String>,
}

/// The keys that `gh skill` adds under `metadata`.
pub fn from_header(config: &Config, text: &str) -> Option<Provenance> {
    if let Some(path) = metadata(text, "local-path") {
        let location = Location::Local { path: paths::resolve(&config.absolute(Path::new(&path))) };
        return Some(Provenance { location, path: None, hash: None });
    }
    // Unless pinned, the ref is only what was the latest then, and following it would find no update.
    let reference = metadata(text, "github-pinned").and_then(|_| metadata(text, "github-ref"));
    let reference =
        reference.as_deref().map(|it| it.trim_start_matches("refs/heads/").trim_start_matches("refs/tags/"));
    let location = git_location(&metadata(text, "github-repo")?, reference, &config.env)?;
    Some(Provenance {
        location,
        path: metadata(text, "github-path"),
        hash: metadata(text, "github-tree-sha"),
    })
}

/// The lock files of `npx skills` for a scope.
#[derive(Default)]
pub struct Locks {
    read: Vec<(PathBuf, Value)>,
    pub unreadable: Vec<Skipped>,
}

impl Locks {
    pub fn of(config: &Config, scope: &Scope) -> Self {
        let in_state_home =
            config.env.get("XDG_STATE_HOME").map(|home| Path::new(home).join("skills/.skill-lock.json"));
        let paths = match scope {
            Some(project) => vec![project.join("skills-lock.json")],
            None => {
                in_state_home.into_iter().chain([config.user_home.join(".agents/.skill-lock.json")]).collect()
            }
        };
        let mut locks = Self::default();
        for path in paths.into_iter().filter(|path| path.exists()) {
            let parse = |text: String| CstRootNode::parse(&text, &Default::default()).ok()?.to_serde_value();
            match files::read_settings(&path).ok().and_then(|bytes| decode(&bytes).valid()).and_then(parse) {
                Some(lock) => locks.read.push((path, lock)),
                None => {
                    let reason = phrase!(
                        "It cannot be read as JSON, so the sources that it records are not recovered. Fix it before you adopt."
                    );
                    locks.unreadable.push(Skipped::new(path_key(&path), reason.to_owned()));
                }
            }
        }
        locks
    }

    pub fn names(&self) -> std::collections::BTreeSet<String> {
        let skills = self.read.iter().filter_map(|(_, lock)| lock["skills"].as_object());
        skills.flat_map(|skills| skills.keys()).filter_map(|key| link_name(key)).collect()
    }

    pub fn provenance(&self, config: &Config, name: &str) -> Option<Provenance> {
        self.read.iter().find_map(|(path, lock)| {
            let (_, entry) = lock["skills"]
                .as_object()?
                .iter()
                .find(|(key, _)| link_name(key).as_deref() == Some(name))?;
            from_entry(config, path.parent()?, entry)
        })
    }
}

fn from_entry(config: &Config, lock_folder: &Path, entry: &Value) -> Option<Provenance> {
    let text =
        |keys: &[&str]| keys.iter().find_map(|key| entry[*key].as_str().filter(|text| !text.is_empty()));
    let location = match text(&["sourceType"])? {
        "local" => Location::Local { path: paths::resolve(&lock_folder.join(text(&["source"])?)) },
        "well-known" => index_location(text(&["sourceBaseUrl"]), text(&["sourceUrl"]))?,
        "github" => git_location(text(&["source", "sourceUrl"])?, text(&["ref", "pinnedRef"]), &config.env)?,
        "gitlab" | "git" => git_location(text(&["sourceUrl", "source"])?, text(&["ref"]), &config.env)?,
        _ => return None,
    };
    let path =
        text(&["skillPath"]).map(|file| file.rsplit_once('/').map_or(ROOT, |(folder, _)| folder).to_owned());
    // For a project's well-known skill the hash is of the installed files, which is as good.
    Some(Provenance { location, path, hash: text(&["skillFolderHash", "computedHash"]).map(String::from) })
}

/// What a skill says and holds. `gh skill` rewrites the header and drops execute bits, so its copies are
/// compared by this.
#[derive(PartialEq)]
pub struct Meaning(Skill, Vec<(String, String)>);

impl Meaning {
    pub fn of(repo: &Repo, tree: &str, name: &str) -> Result<Self> {
        let mut skill = skillyard_skill::read(&repo.skill_file(tree)?, name)?.skill;
        (skill.body, skill.body_line) = (skill.body.trim().to_owned(), 0);
        let others = repo.listing(tree)?.into_iter().filter(|(path, _)| path != SKILL_FILE);
        Ok(Self(skill, others.map(|(path, blob)| (path, blob.id)).collect()))
    }
}

/// Whether `copy` is what `gh skill` made of `original`, with no edit since.
pub fn is_rewritten_from(library: &Library, copy: &str, original: &str, name: &str) -> Result<bool> {
    let is_rewritten = |tree| -> Result<bool> {
        Ok(from_header(&library.config, &String::from_utf8_lossy(&library.repo.skill_file(tree)?)).is_some())
    };
    Ok(is_rewritten(copy)?
        && !is_rewritten(original)?
        && Meaning::of(&library.repo, copy, name)? == Meaning::of(&library.repo, original, name)?)
}

/// Whether `tree` has exactly the files that `hash` was taken of.
pub fn has_hash(repo: &Repo, tree: &str, hash: &str) -> Result<bool> {
    Ok(tree == hash || hash.len() == 64 && content_hash(repo, &repo.listing(tree)?)? == hash)
}

/// The hash of `npx skills`: each path and its bytes, in the order of JavaScript's `localeCompare`.
pub fn content_hash(repo: &Repo, files: &Listing) -> Result<String> {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let rank = |c: char| PUNCTUATION.find(c).unwrap_or(c.to_ascii_lowercase() as usize + PUNCTUATION.len());
    let mut contents = Vec::from_iter(files);
    contents.sort_by_cached_key(|(path, _)| -> (Vec<_>, Vec<_>) {
        path.chars().map(|c| (rank(c), c.is_uppercase())).unzip()
    });
    let mut hasher = Sha256::new();
    for (path, blob) in contents {
        hasher.update(path);
        repo.copy_to(&blob.id, &mut hasher)?;
    }
    Ok(format!("{:x}", hasher.finalize()))
}
