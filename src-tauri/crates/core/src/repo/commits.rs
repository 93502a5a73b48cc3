//! Commits that are exchanged with remotes, and the trees in them.

use super::{FOLDER, Graft, MAX_BYTES, MAX_FILES, Repo};
use crate::{Config, Result};
use git2::{ObjectType, Oid, Signature, Time, Tree};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

/// What a tree holds directly.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub id: String,
    pub is_folder: bool,
}

impl Repo {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn tree_of(&self, commit: &str) -> Result<String> {
        Ok(self.0.find_commit(Oid::from_str(commit)?)?.tree_id().to_string())
    }

    pub fn entries(&self, tree: &str) -> Result<BTreeMap<String, Item>> {
        let tree = self.0.find_tree(Oid::from_str(tree)?)?;
        let item = |entry: git2::TreeEntry| {
            let name = String::from_utf8_lossy(entry.name_bytes()).into_owned();
            (name, Item { id: entry.id().to_string(), is_folder: entry.filemode() == FOLDER })
        };
        Ok(tree.iter().map(item).collect())
    }

    pub fn id_at(&self, tree: &str, path: &str) -> Result<Option<String>> {
        let tree = self.0.find_tree(Oid::from_str(tree)?)?;
        Ok(tree.get_path(Path::new(path)).ok().map(|entry| entry.id().to_string()))
    }

    /// `tree` without the paths in `removals`, and then with `puts`.
    pub fn edited(&self, tree: Option<&str>, puts: &[Graft], removals: &[String]) -> Result<String> {
        let mut tree = tree.map(|id| self.0.find_tree(Oid::from_str(id)?)).transpose()?;
        for path in removals {
            tree = tree.map(|tree| self.without(&tree, path)).transpose()?;
        }
        let puts = puts.iter().map(|(path, id, mode)| (path.as_str(), id.as_str(), *mode));
        Ok(self.graft(tree.as_ref(), puts.collect())?.to_string())
    }

    fn without(&self, tree: &Tree, path: &str) -> Result<Tree<'_>> {
        let mut builder = self.0.treebuilder(Some(tree))?;
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        if let Some(entry) =
            tree.get_name(first).filter(|entry| rest.is_empty() || entry.filemode() == FOLDER)
        {
            let inner = (!rest.is_empty()).then(|| self.without(&self.0.find_tree(entry.id())?, rest));
            match inner.transpose()?.filter(|inner| !inner.is_empty()) {
                Some(inner) => drop(builder.insert(first, inner.id(), FOLDER)?),
                None => builder.remove(first)?,
            }
        }
        Ok(self.0.find_tree(builder.write()?)?)
    }

    /// A commit that no ref points to.
    pub fn commit_onto(
        &self,
        config: &Config,
        parent: Option<&str>,
        tree: &str,
        message: &str,
    ) -> Result<String> {
        let parent = parent.map(|id| self.0.find_commit(Oid::from_str(id)?)).transpose()?;
        let (author, tree) = (signature(config)?, self.0.find_tree(Oid::from_str(tree)?)?);
        let parents: Vec<_> = parent.iter().collect();
        Ok(self.0.commit(None, &author, &author, &message.replace('\0', ""), &tree, &parents)?.to_string())
    }

    pub fn common_ancestor(&self, one: &str, other: &str) -> Result<Option<String>> {
        match self.0.merge_base(Oid::from_str(one)?, Oid::from_str(other)?) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => Ok(None),
            found => Ok(Some(found?.to_string())),
        }
    }

    /// Whether `later` is `commit`, or builds on it.
    pub fn leads_to(&self, commit: &str, later: &str) -> Result<bool> {
        Ok(self.common_ancestor(commit, later)?.as_deref() == Some(commit))
    }

    /// The commits that [`Self::keep`] holds under `prefix`.
    pub fn kept(&self, prefix: &str) -> Result<Vec<String>> {
        let references = self.0.references_glob(&format!("{prefix}/*"))?.flatten();
        Ok(references.filter_map(|reference| Some(reference.target()?.to_string())).collect())
    }

    /// Holds `commit` in place of those that it builds on. A ref is named for its commit, so a lock that a
    /// crash left is in the way of no later one.
    pub fn keep(&self, prefix: &str, commit: &str) -> Result<()> {
        self.0.reference(&format!("{prefix}/{commit}"), Oid::from_str(commit)?, true, "")?;
        for older in self.kept(prefix)? {
            if older != commit && self.leads_to(&older, commit)? {
                self.0.find_reference(&format!("{prefix}/{older}"))?.delete()?;
            }
        }
        Ok(())
    }

    /// Refuses a tree from elsewhere unless it is a skill within the limits, and safe to unpack.
    pub fn checked_skill_tree(&self, tree: &str) -> Result<()> {
        let refuse = |cause: &str| -> Result<()> {
            refuse!(
                "unsafe_skill",
                "The skill cannot be used: {cause}.",
                "Mend it where it comes from.",
                cause = cause
            )
        };
        let (odb, root) = (self.0.odb()?, Oid::from_str(tree)?);
        let (mut files, mut folders, mut bytes, mut has_skill_file) = (0, 0, 0, false);
        let mut unread = vec![root];
        while let Some(id) = unread.pop() {
            let mut names = BTreeSet::new();
            for entry in &self.0.find_tree(id)? {
                let name = entry.name()?;
                if !is_plain_name(name) || !names.insert(name.to_owned()) {
                    return refuse(&format!("it has a file called {name:?}"));
                }
                if entry.filemode() == FOLDER {
                    folders += 1;
                    unread.push(entry.id());
                } else if [super::FILE, super::EXECUTABLE].contains(&entry.filemode())
                    && let (size, ObjectType::Blob) = odb.read_header(entry.id())?
                {
                    (files, bytes) = (files + 1, bytes + size as u64);
                    has_skill_file |= id == root && name == SKILL_FILE && size as u64 <= MAX_SKILL_FILE_BYTES;
                } else {
                    return refuse(&format!("{name:?} is a link or a submodule"));
                }
                if files.max(folders) > MAX_FILES || bytes > MAX_BYTES {
                    return refuse("it has more than 20,000 files or 500 MiB");
                }
            }
        }
        if has_skill_file { Ok(()) } else { refuse("it has no SKILL.md of at most 2 MiB") }
    }
}

fn is_plain_name(name: &str) -> bool {
    Path::new(name).components().eq([Component::Normal(name.as_ref())]) && !name.eq_ignore_ascii_case(".git")
}

pub(super) fn signature(config: &Config) -> Result<Signature<'static>> {
    let sign = |name| Signature::new(name, "skillyard@localhost", &Time::new((config.clock)(), 0));
    Ok(sign(&config.author).or_else(|_| sign("Skillyard"))?)
}
