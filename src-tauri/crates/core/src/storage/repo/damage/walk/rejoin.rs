//! Makes a whole history of what is left of one of ours. Each commit of those only adds or replaces, so what one
//! has lost can be taken from the one before it.

use super::{Commit, Walk};
use crate::Result;
use crate::storage::repo::save::NewTip;
use crate::storage::repo::trees::Entries;
use crate::storage::repo::{FOLDER, VERSIONS};
use git2::{ObjectType, Oid};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What is left of a ref's commits, oldest first.
pub struct Remains {
    pub reference: &'static str,
    commits: Vec<Commit>,
}

impl Remains {
    /// How far down a version or a snapshot is. Each is kept whole or not at all.
    fn depth(&self) -> usize {
        if self.reference == VERSIONS { 4 } else { 2 }
    }
}

fn date_of(commit: &Commit) -> i64 {
    let text = String::from_utf8_lossy(&commit.rest);
    let date = text.lines().next().and_then(|author| author.rsplit(' ').nth(1)?.parse().ok());
    date.unwrap_or_default()
}

impl Walk<'_> {
    /// Newest first, for as long as they can be read.
    fn chain(&mut self, tip: Option<Oid>) -> Result<Vec<Commit>> {
        let mut chain = Vec::new();
        let mut next = tip;
        while let Some(commit) = next.map_or(Ok(None), |id| self.commit(id))? {
            next = commit.parents.first().copied();
            chain.push(commit);
        }
        Ok(chain)
    }

    /// Remotes' commits are in the repository too.
    fn belongs_to(&mut self, reference: &str, chain: &[Commit]) -> Result<bool> {
        for commit in chain {
            if let Some(top) = self.entries(commit.tree)? {
                let has = |name: &str| top.contains_key(name.as_bytes());
                let own = if reference == VERSIONS { has("skills") } else { has("drafts") || has("changes") };
                return Ok(own && has("format"));
            }
        }
        Ok(false)
    }

    /// The last commit of each line that the repository has, whether or not a ref leads to it.
    fn last_commits(&mut self) -> Result<Vec<Oid>> {
        let mut ids = BTreeSet::new();
        self.repo.0.odb()?.foreach(|id| {
            ids.insert(*id);
            true
        })?;
        ids.retain(|id| self.repo.kind_of(*id) == Some(ObjectType::Commit));
        for id in ids.clone() {
            for parent in self.commit(id)?.into_iter().flat_map(|commit| commit.parents) {
                ids.remove(&parent);
            }
        }
        Ok(ids.into_iter().collect())
    }

    /// With `is_cut`, or if the way from `tip` ends early, the commits that nothing leads to any more are looked for.
    pub fn remains(&mut self, reference: &'static str, tip: Option<&str>, is_cut: bool) -> Result<Remains> {
        let mut reached = self.chain(tip.map(Oid::from_str).transpose()?)?;
        let mut parts = Vec::new();
        if is_cut || reached.last().is_none_or(|oldest| !oldest.parents.is_empty()) {
            for last in self.last_commits()? {
                let chain = self.chain(Some(last))?;
                if self.belongs_to(reference, &chain)? {
                    parts.push(chain);
                }
            }
        }
        // A crash leaves a commit beside the line, and a rewrite leaves a copy of it.
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        let mut ids: HashSet<_> = reached.iter().map(|commit| commit.id).collect();
        let mut texts: HashSet<_> = reached.iter().map(|commit| commit.rest.clone()).collect();
        for part in &mut parts {
            if part.iter().any(|commit| ids.contains(&commit.id)) {
                part.clear();
            }
            ids.extend(part.iter().map(|commit| commit.id));
            part.retain(|commit| !texts.contains(&commit.rest));
            texts.extend(part.iter().map(|commit| commit.rest.clone()));
        }
        // Nothing but their dates says in which order the parts came.
        parts.sort_by_key(|part| part.last().map(|oldest| (!oldest.parents.is_empty(), date_of(oldest))));
        reached.reverse();
        let commits = parts.into_iter().flat_map(|part| part.into_iter().rev()).chain(reached).collect();
        Ok(Remains { reference, commits })
    }

    /// The versions or snapshots that lack something, each with its path and its tree.
    pub fn broken_in(&mut self, remains: &Remains) -> Result<BTreeSet<(String, String)>> {
        let mut broken = BTreeSet::new();
        let mut seen = HashSet::new();
        let mut unread: Vec<_> =
            remains.commits.iter().map(|it| (String::new(), it.tree, remains.depth())).collect();
        while let Some((path, tree, depth)) = unread.pop() {
            if self.has_all_of((tree, FOLDER), 0)? || !seen.insert((path.clone(), tree)) {
                continue;
            }
            if depth == 0 {
                broken.insert((path, tree.to_string()));
                continue;
            }
            for (name, (id, mode)) in self.entries(tree)?.unwrap_or_default() {
                let inner = format!("{path}/{}", String::from_utf8_lossy(&name));
                unread.extend((mode == FOLDER).then_some((inner, id, depth - 1)));
            }
        }
        Ok(broken)
    }

    /// `earlier` with all that is whole of `tree`.
    fn overlaid(
        &mut self,
        earlier: Option<Oid>,
        tree: Oid,
        depth: usize,
        done: &mut Overlays,
    ) -> Result<Option<Oid>> {
        if earlier == Some(tree) || earlier.is_some_and(|earlier| done.get(&earlier) == Some(&tree)) {
            return Ok(earlier);
        }
        let mut all: Entries = earlier.map(|id| self.repo.tree(id)).transpose()?.unwrap_or_default();
        for (name, (id, mode)) in self.entries(tree)?.unwrap_or_default() {
            if mode == FOLDER && depth > 1 {
                let inner = self.overlaid(all.get(&name).map(|(id, _)| *id), id, depth - 1, done)?;
                all.extend(inner.map(|inner| (name, (inner, FOLDER))));
            } else if self.has_all_of((id, mode), 0)? {
                all.insert(name, (id, mode));
            }
        }
        let result = (!all.is_empty()).then(|| self.repo.write_entries(all)).transpose()?;
        done.extend(result.map(|result| (result, tree)));
        Ok(result)
    }

    /// A history that lacks nothing keeps its ids. None if nothing is left.
    pub fn rejoin(&mut self, remains: &Remains) -> Result<Option<NewTip>> {
        let mut tree = None;
        let mut tip = None;
        let mut done = Overlays::new();
        for commit in &remains.commits {
            tree = self.overlaid(tree, commit.tree, remains.depth(), &mut done)?;
            let Some(tree) = tree else { continue };
            let parent = tip.map(|parent| format!("parent {parent}\n")).unwrap_or_default();
            let text = [format!("tree {tree}\n{parent}").as_bytes(), &commit.rest].concat();
            tip = Some(self.repo.write_object(ObjectType::Commit, &text)?);
        }
        Ok(tip.map(|commit| NewTip { reference: remains.reference.to_owned(), commit }))
    }
}

/// For each tree that was made, the one that was laid over it last.
type Overlays = HashMap<Oid, Oid>;
