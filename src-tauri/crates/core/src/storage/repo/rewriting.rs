//! Searching and rewriting the repository's history, for a purge.
//!
//! A version is `skills/SHARD/ID/LABEL` on the branch, and a snapshot is `drafts/NAME` or `changes/NAME`.

use super::save::NewTip;
use super::{FOLDER, Repo, SNAPSHOTS, VERSIONS};
use crate::Result;
use crate::storage::state::with_ids_replaced;
use crate::storage::write_lock::WriteLock;
use git2::{ObjectType, Oid, Sort};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Each ref, with how many folders down it has skills' trees.
const HISTORIES: [(&str, usize); 2] = [(VERSIONS, 4), (SNAPSHOTS, 2)];

impl Repo {
    /// Oldest first.
    fn commits_to(&self, tip: Option<Oid>) -> Result<Vec<Oid>> {
        let mut walk = self.0.revwalk()?;
        walk.set_sorting(Sort::TOPOLOGICAL | Sort::REVERSE)?;
        tip.map_or(Ok(()), |tip| walk.push(tip))?;
        Ok(walk.collect::<Result<_, _>>()?)
    }

    fn commits_of(&self, reference: &str) -> Result<Vec<Oid>> {
        self.commits_to(self.tip(reference)?.map(|tip| tip.id()))
    }

    /// Shows `visit` the path and id of each entry in the commits' trees, `depth` folders down at most. A folder that
    /// is the same at the same path is gone through once.
    fn go_through(
        &self,
        commits: &[Oid],
        depth: usize,
        mut session: impl FnMut(&[String], Oid),
    ) -> Result<()> {
        let mut seen = HashSet::new();
        for commit in commits {
            let mut unread = vec![(Vec::new(), self.0.find_commit(*commit)?.tree_id())];
            while let Some((folder, tree)) = unread.pop() {
                for (name, (id, mode)) in self.tree(tree)? {
                    let path = [&folder[..], &[String::from_utf8_lossy(&name).into_owned()]].concat();
                    if seen.insert((path.join("/"), id)) {
                        session(&path, id);
                        unread.extend((mode == FOLDER && path.len() < depth).then_some((path, id)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Each state of each draft and working folder that was kept, with the skill's name.
    pub fn snapshot_trees(&self) -> Result<Vec<(String, String)>> {
        let mut trees = Vec::new();
        self.go_through(&self.commits_of(SNAPSHOTS)?, 2, |path, id| {
            if let [_, name] = path {
                trees.push((name.clone(), id.to_string()));
            }
        })?;
        Ok(trees)
    }

    /// Whether or not anything refers to them.
    pub fn all_trees(&self) -> Result<BTreeSet<String>> {
        let odb = self.0.odb()?;
        let ids = self.pieces().into_iter().flat_map(|piece| piece.ids);
        let trees = ids.filter(|id| odb.read_header(*id).is_ok_and(|(_, kind)| kind == ObjectType::Tree));
        Ok(trees.map(|id| id.to_string()).collect())
    }

    /// For each of `blobs` that a version or a snapshot has: the skills' names, with its path in each.
    pub fn found_in_library(
        &self,
        blobs: &BTreeSet<String>,
    ) -> Result<BTreeMap<String, BTreeSet<(String, String)>>> {
        let mut found = BTreeMap::<_, BTreeSet<_>>::new();
        for (reference, depth) in HISTORIES {
            self.go_through(&self.commits_of(reference)?, usize::MAX, |path, id| {
                if path.len() > depth && blobs.contains(&id.to_string()) {
                    let name = if reference == VERSIONS { name_in(&path[2]) } else { &path[1] };
                    found
                        .entry(id.to_string())
                        .or_default()
                        .insert((name.to_owned(), path[depth..].join("/")));
                }
            })?;
        }
        Ok(found)
    }

    /// Whether `commit` or one before it has any of `blobs`, which need not be here any more.
    pub fn history_has(&self, commit: &str, blobs: &BTreeSet<String>) -> Result<bool> {
        let mut is_found = false;
        let commits = self.commits_to(Some(Oid::from_str(commit)?))?;
        self.go_through(&commits, usize::MAX, |_, id| is_found |= blobs.contains(&id.to_string()))?;
        Ok(is_found)
    }

    /// Puts its twin in the place of each tree, in all commits. Authors, times and messages stay.
    pub fn rewrite_history(&self, _: &WriteLock, twins: &BTreeMap<String, String>) -> Result<()> {
        for (reference, depth) in HISTORIES {
            let commits = self.commits_of(reference)?;
            let mut rewritten = BTreeMap::new();
            let mut folders = HashMap::new();
            for id in &commits {
                let commit = self.0.find_commit(*id)?;
                let tree = self.with_twins(commit.tree_id(), depth, twins, &mut folders)?;
                rewritten.insert(commit.tree_id().to_string(), tree.to_string());
                let header =
                    with_ids_replaced(&String::from_utf8_lossy(commit.raw_header_bytes()), &rewritten);
                let bytes = [header.as_bytes(), b"\n", commit.message_raw_bytes()].concat();
                rewritten.insert(id.to_string(), self.write_object(ObjectType::Commit, &bytes)?.to_string());
            }
            if let Some(old) = commits.last() {
                let commit = Oid::from_str(&rewritten[&old.to_string()])?;
                self.save_with((commit != *old).then(|| NewTip { reference: reference.to_owned(), commit }))?;
            }
        }
        Ok(())
    }

    fn with_twins(
        &self,
        tree: Oid,
        depth: usize,
        twins: &BTreeMap<String, String>,
        done: &mut HashMap<Oid, Oid>,
    ) -> Result<Oid> {
        if let Some(twin) = done.get(&tree) {
            return Ok(*twin);
        }
        let mut entries = self.tree(tree)?;
        for (id, mode) in entries.values_mut() {
            *id = match (*mode == FOLDER, depth) {
                (true, 1) => twins.get(&id.to_string()).map_or(Ok(*id), |twin| Oid::from_str(twin))?,
                (true, _) => self.with_twins(*id, depth - 1, twins, done)?,
                // A version's record, which names trees.
                (false, 1) => {
                    let record = String::from_utf8_lossy(&self.read(&id.to_string())?).into_owned();
                    self.write_object(ObjectType::Blob, with_ids_replaced(&record, twins).as_bytes())?
                }
                (false, _) => *id,
            };
        }
        let twin = self.write_entries(entries)?;
        done.insert(tree, twin);
        Ok(twin)
    }
}

/// A skill's id as the branch spells it: `team+KEY+NAME`, or else `ORIGIN+NAME` and perhaps more.
fn name_in(id: &str) -> &str {
    id.split('+').nth(if id.starts_with("team+") { 2 } else { 1 }).unwrap_or(id)
}
