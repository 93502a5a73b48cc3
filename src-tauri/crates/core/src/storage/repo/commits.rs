//! Commits that are exchanged with remotes, and the trees in them.

use super::save::NewTip;
use super::{EXECUTABLE, FILE, FOLDER, Graft, MAX_BYTES, MAX_FILES, Repo, trees};
use crate::api::Code;
use crate::storage::files;
use crate::{Config, Result};
use git2::{ObjectType, Oid, Signature, Time};
use skillyard_skill::{MAX_SKILL_FILE_BYTES, Quotable, SKILL_FILE};
use std::collections::BTreeMap;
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
        let bytes = self.object(Oid::from_str(commit)?, ObjectType::Commit)?;
        let id = bytes.strip_prefix(b"tree ").and_then(|rest| rest.get(..40)).unwrap_or_default();
        Ok(Oid::from_str(&String::from_utf8_lossy(id))?.to_string())
    }

    pub fn entries(&self, tree: &str) -> Result<BTreeMap<String, Item>> {
        let item = |(name, (id, mode)): (Vec<u8>, (Oid, i32))| {
            (
                String::from_utf8_lossy(&name).into_owned(),
                Item { id: id.to_string(), is_folder: mode == FOLDER },
            )
        };
        Ok(self.tree(Oid::from_str(tree)?)?.into_iter().map(item).collect())
    }

    pub fn id_at(&self, tree: &str, path: &str) -> Result<Option<String>> {
        Ok(self.descend(Oid::from_str(tree)?, path)?.map(|(id, _)| id.to_string()))
    }

    /// `tree` without the paths in `removals`, and then with `puts`.
    pub fn edited(&self, tree: Option<&str>, puts: &[Graft], removals: &[String]) -> Result<String> {
        let mut tree = tree.map(Oid::from_str).transpose()?;
        for path in removals {
            tree = tree.map(|tree| self.write_entries(self.without(tree, path)?)).transpose()?;
        }
        let puts = puts.iter().map(|(path, id, mode)| (path.as_str(), id.as_str(), *mode));
        Ok(self.graft(tree, puts.collect())?.to_string())
    }

    /// A commit that no ref points to.
    pub fn commit_onto(
        &self,
        config: &Config,
        parent: Option<&str>,
        tree: &str,
        message: &str,
    ) -> Result<String> {
        self.commit_by(config, &anonymous_author(config)?, parent, tree, message)
    }

    /// `author` is a name, and an address in angle brackets.
    pub fn commit_by(
        &self,
        config: &Config,
        author: &str,
        parent: Option<&str>,
        tree: &str,
        message: &str,
    ) -> Result<String> {
        self.claim(tree)?;
        let parent = parent.map(|id| format!("parent {id}\n")).unwrap_or_default();
        let author = format!("{author} {} +0000", (config.clock)().max(0));
        let message = message.replace('\0', "");
        let text = format!("tree {tree}\n{parent}author {author}\ncommitter {author}\n\n{message}");
        Ok(self.write_object(ObjectType::Commit, text.as_bytes())?.to_string())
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

    /// Holds `commit` in place of those that it builds on.
    pub fn keep(&self, prefix: &str, commit: &str) -> Result<()> {
        self.save_with(Some(NewTip {
            reference: format!("{prefix}/{commit}"),
            commit: Oid::from_str(commit)?,
        }))?;
        for older in self.kept(prefix)? {
            if older != commit && self.leads_to(&older, commit)? {
                self.remove_ref(&format!("{prefix}/{older}"))?;
            }
        }
        Ok(())
    }

    /// Each with the commit that it holds.
    pub fn references_under(&self, prefix: &str) -> Result<Vec<(String, String)>> {
        let references = self.0.references_glob(&format!("{prefix}/*"))?.flatten();
        Ok(references.filter_map(|it| Some((it.name().ok()?.to_owned(), it.target()?.to_string()))).collect())
    }

    /// The reverse of [`Self::keep`].
    pub fn let_go(&self, prefix: &str, commit: &str) -> Result<()> {
        self.remove_ref(&format!("{prefix}/{commit}"))?;
        Ok(files::flush_names()?)
    }

    /// libgit2 would take a lock for it, which a crash leaves behind. So it is asked only for a packed ref.
    pub fn remove_ref(&self, name: &str) -> Result<()> {
        let file = self.0.path().join(name);
        if file.exists() {
            files::remove_file(file)?;
        }
        self.0.find_reference(name).map_or(Ok(()), |mut packed| Ok(packed.delete()?))
    }

    /// Refuses a tree from elsewhere unless it is a skill within the limits, and safe to unpack.
    pub fn checked_skill_tree(&self, tree: &str) -> Result<()> {
        let refuse = |cause: &dyn Quotable| -> Result<()> {
            refuse!(
                Code::UnsafeSkill,
                "The skill cannot be used: {cause}.",
                "Fix it where it comes from.",
                cause = cause
            )
        };
        let root = Oid::from_str(tree)?;
        let mut files = 0;
        let mut folders = 0;
        let mut bytes = 0;
        let mut has_skill_file = false;
        let mut unread = vec![root];
        while let Some(folder) = unread.pop() {
            let Some(entries) = trees::parsed(&self.object(folder, ObjectType::Tree)?) else {
                return refuse(&phrase!("a folder is damaged, or has two files of one name"));
            };
            for (name, (id, mode)) in entries {
                let name = str::from_utf8(&name).map_err(git2::Error::from)?;
                if !is_plain_name(name) {
                    return refuse(
                        &wording!("it has a file called {name}", name = format!("{name:?}")).quote(),
                    );
                }
                if mode == FOLDER {
                    folders += 1;
                    unread.push(id);
                } else if [FILE, EXECUTABLE].contains(&mode) {
                    let size = self.size(&id.to_string())?;
                    (files, bytes) = (files + 1, bytes + size);
                    has_skill_file |= folder == root && name == SKILL_FILE && size <= MAX_SKILL_FILE_BYTES;
                } else {
                    return refuse(
                        &wording!("{name} is a link or a submodule", name = format!("{name:?}")).quote(),
                    );
                }
                if files.max(folders) > MAX_FILES || bytes > MAX_BYTES {
                    return refuse(&phrase!("it has more than 20,000 files or 500 MiB"));
                }
            }
        }
        if has_skill_file { Ok(()) } else { refuse(&phrase!("it has no SKILL.md of at most 2 MiB")) }
    }
}

fn is_plain_name(name: &str) -> bool {
    Path::new(name).components().eq([Component::Normal(name.as_ref())]) && !name.eq_ignore_ascii_case(".git")
}

pub(super) fn signature(config: &Config) -> Result<Signature<'static>> {
    let sign = |name: &str| {
        Signature::new(&name.replace('\n', " "), "skillyard@localhost", &Time::new((config.clock)(), 0))
    };
    Ok(sign(&config.author).or_else(|_| sign("Skillyard"))?)
}

/// The user's name, with no address of theirs.
pub fn anonymous_author(config: &Config) -> Result<String> {
    Ok(signature(config)?.to_string())
}
