//! The files of the user's own remote.
//!
//! `library/SHARD/NAME/record.json` is a `SyncedSkill`, and the folders beside it are its versions, by tree id.

use super::privacy::Purges;
use super::synced_skill::SyncedSkill;
use super::teams::Teams;
use crate::api::Code;
use crate::library::remotes::Remote;
use crate::storage::jsonc;
use crate::storage::repo::{FILE, FOLDER, Graft, Item, Repo};
use crate::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skillyard_skill::{Quotable, link_name};
use std::collections::{BTreeMap, BTreeSet};

const FORMAT: u64 = 1;

const MARKER: &str = "skillyard-library.json";

const SKILLS: &str = "library";

#[derive(Serialize, Deserialize)]
struct Marker {
    format: u64,
    teams: Teams,
    #[serde(default, skip_serializing_if = "Purges::is_empty")]
    purged: Purges,
}

/// The remote at one commit.
pub struct Snapshot<'a> {
    repo: &'a Repo,
    remote: &'a Remote,
    tree: Option<String>,
    /// None if no library was ever written there.
    pub teams: Option<Teams>,
    pub purges: Purges,
}

fn folder(name: &str) -> String {
    format!("{SKILLS}/{:02x}/{name}", Sha256::digest(name)[0])
}

impl<'a> Snapshot<'a> {
    pub fn open(repo: &'a Repo, remote: &'a Remote, commit: Option<&str>) -> Result<Self> {
        let tree = commit.map(|commit| repo.tree_of(commit)).transpose()?;
        let mut snapshot = Self { repo, remote, tree, teams: None, purges: Purges::new() };
        if snapshot.json::<serde_json::Value>(MARKER)?.and_then(|it| it["format"].as_u64()) > Some(FORMAT) {
            let hint = phrase!("Update Skillyard on this machine. Nothing was changed, here or there.");
            refuse!(Code::NewerFormat, "{url} was written by a newer Skillyard.", hint, url = remote.url);
        }
        if let Some(marker) = snapshot.json::<Marker>(MARKER)? {
            (snapshot.teams, snapshot.purges) = (Some(marker.teams), marker.purged);
        }
        Ok(snapshot)
    }

    /// A file that a host does not put into a new repository.
    pub fn foreign_file(&self) -> Result<Option<String>> {
        let is_usual =
            |name: &String| pattern!(r"(?i)\A(readme|licen[cs]e|\.git[a-z]+)(\.\w+)?\z").is_match(name);
        Ok(self.entries(self.tree.as_ref())?.into_keys().find(|name| !is_usual(name)))
    }

    pub fn unreadable(&self, path: &str, cause: impl Quotable) -> Error {
        let hint = phrase!("Nothing was changed. Revert the commit that broke it in a clone, and push that.");
        let message = if cause.quote().text.ends_with('.') {
            phrase!("{path} in {url} cannot be read: {cause}")
        } else {
            phrase!("{path} in {url} cannot be read: {cause}.")
        };
        problem!(Code::RemoteUnreadable, message, hint, path = path, url = self.remote.url, cause = cause)
            .into()
    }

    fn find(&self, path: &str) -> Result<Option<String>> {
        self.tree.as_ref().map_or(Ok(None), |tree| self.repo.id_at(tree, path))
    }

    fn entries(&self, tree: Option<&String>) -> Result<BTreeMap<String, Item>> {
        tree.map_or(Ok(BTreeMap::new()), |tree| self.repo.entries(tree))
    }

    fn json<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let Some(id) = self.find(path)? else { return Ok(None) };
        let value = jsonc::read(&self.repo.read(&id)?).map_err(|cause| self.unreadable(path, cause))?;
        serde_json::from_value(value).map(Some).map_err(|cause| self.unreadable(path, cause))
    }

    pub fn has_skills(&self) -> Result<bool> {
        Ok(self.find(SKILLS)?.is_some())
    }

    pub fn synced(&self, name: &str) -> Result<Option<SyncedSkill>> {
        let path = format!("{}/record.json", folder(name));
        let synced = self.json::<SyncedSkill>(&path)?;
        synced
            .as_ref()
            .and_then(|synced| synced.fault(name))
            .map_or(Ok(synced), |cause| Err(self.unreadable(&path, cause)))
    }

    /// The first release drops what it does not know when it writes a skill's record.
    pub fn lacks_labelling(&self, name: &str) -> Result<bool> {
        let record = self.json::<serde_json::Value>(&format!("{}/record.json", folder(name)))?;
        Ok(record.is_some_and(|record| record["labelling"].is_null()))
    }

    /// Refuses a version whose files are missing, or are not safe to unpack.
    pub fn check_files(&self, name: &str, tree: &str) -> Result<()> {
        let unreadable =
            |error: Error| self.unreadable(&format!("{}/{tree}", folder(name)), error.problem().cause());
        self.repo.checked_skill_tree(tree).map_err(unreadable)
    }

    /// The names whose synced skills are not the same in `other`; without it, all.
    pub fn names_unlike(&self, other: Option<&Self>) -> Result<BTreeSet<String>> {
        let differing = |trees: [Option<String>; 2]| -> Result<Vec<(String, [Option<String>; 2])>> {
            let sides = [self.entries(trees[0].as_ref())?, self.entries(trees[1].as_ref())?];
            let names: BTreeSet<_> = sides.iter().flat_map(BTreeMap::keys).collect();
            let folders = |name| {
                sides.each_ref().map(|side| side.get(name).filter(|it| it.is_folder).map(|it| it.id.clone()))
            };
            Ok(names
                .into_iter()
                .map(|name| (name.clone(), folders(name)))
                .filter(|(_, [one, two])| one != two)
                .collect())
        };
        let mut names = BTreeSet::new();
        for (_, shards) in differing([self.find(SKILLS)?, other.map_or(Ok(None), |it| it.find(SKILLS))?])? {
            names.extend(differing(shards)?.into_iter().map(|(name, _)| name));
        }
        names.retain(|name| link_name(name).as_ref() == Some(name));
        Ok(names)
    }

    /// This snapshot's tree with these synced skills and teams. Whatever else it has stays.
    pub fn with(
        &self,
        synced_skills: &[(String, SyncedSkill)],
        teams: Teams,
        purged: Purges,
    ) -> Result<String> {
        let file = |path: String, text: String| -> Result<Graft> {
            Ok((path, self.repo.write((text + "\n").as_bytes(), false)?.id, FILE))
        };
        // Their folders have the trees as they were before.
        let removals: Vec<_> = synced_skills
            .iter()
            .filter(|(name, _)| purged.contains_key(name))
            .map(|(name, _)| folder(name))
            .collect();
        let mut grafts = vec![file(
            MARKER.to_owned(),
            serde_json::to_string_pretty(&Marker { format: FORMAT, teams, purged })?,
        )?];
        for (name, synced) in synced_skills {
            let folder = folder(name);
            grafts.push(file(format!("{folder}/record.json"), serde_json::to_string_pretty(synced)?)?);
            grafts.extend(
                synced.versions.values().map(|it| (format!("{folder}/{}", it.tree), it.tree.clone(), FOLDER)),
            );
        }
        self.repo.edited(self.tree.as_deref(), &grafts, &removals)
    }
}
