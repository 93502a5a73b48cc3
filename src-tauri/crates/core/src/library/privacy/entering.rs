//! Which files on this machine stay out of versions and snapshots, unless the user names them.

use super::ignoring::Ignoring;
use super::records::{Allowed, Purged};
use super::tokens::{Token, tokens_in};
use super::{leaving, names};
use crate::config::paths::{resolve, with_slashes};
use crate::library::Library;
use crate::storage::files::steps;
use crate::storage::repo::hash_file;
use crate::storage::user_git::tracked_files;
use crate::{Config, Result};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::OnceLock;

#[derive(Debug, Clone, PartialEq)]
pub enum Private {
    /// By its name.
    Credentials,
    Token(Token),
    /// Ignore rules exclude it, and git does not track it.
    Ignored,
    /// What running a skill leaves: a database, a log, a virtual environment.
    State,
    Purged,
}

impl Private {
    pub fn is_secret(&self) -> bool {
        !matches!(self, Self::Ignored | Self::State)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Folder {
    /// Agents run skills in it.
    Working,
    Draft,
    /// A source on this machine.
    Local,
    /// What its author has committed or packed.
    Fetched,
}

/// For the skills in one folder.
pub struct Screen<'a> {
    config: &'a Config,
    kind: Folder,
    root: &'a Path,
    /// All that `root` holds.
    files: &'a [String],
    checkout: Option<&'a Path>,
    purged: Vec<Purged>,
    allowed: Vec<Allowed>,
    environments: Vec<&'a str>,
    ignoring: OnceLock<Ignoring>,
    tracked: OnceLock<HashSet<String>>,
}

impl<'a> Screen<'a> {
    pub fn new(library: &'a Library, kind: Folder, root: &'a Path, files: &'a [String]) -> Result<Self> {
        let config = &library.config;
        // A repository of dotfiles may have Skillyard's home in it, and knows nothing of what is in there.
        let mut above = root.ancestors().take_while(|above| *above != config.home);
        let environments = files.iter().filter_map(|path| path.strip_suffix("pyvenv.cfg"));
        Ok(Self {
            config,
            kind,
            root,
            files,
            checkout: above.find(|above| above.join(".git").exists()),
            purged: library.state.all()?,
            allowed: if kind == Folder::Local { library.state.all()? } else { Vec::new() },
            environments: environments.filter(|folder| folder.ends_with('/')).collect(),
            ignoring: OnceLock::new(),
            tracked: OnceLock::new(),
        })
    }

    /// Of the skill `name` at the root: those that are private among the files that are `new` to it.
    pub fn private_files(&self, name: &str, new: impl Fn(&str) -> bool) -> BTreeMap<String, Private> {
        let new = self.files.iter().filter(|path| new(path));
        new.filter_map(|path| Some((path.clone(), self.judge(name, "", path)?))).collect()
    }

    /// `prefix` leads from the root to the skill `name`, and `path` from there to the file.
    pub fn judge(&self, name: &str, prefix: &str, path: &str) -> Option<Private> {
        if path.eq_ignore_ascii_case(SKILL_FILE) {
            return None;
        }
        let file = self.root.join(prefix).join(path);
        let mut purged = self.purged.iter().filter(|it| it.name == name && it.path == path);
        if purged.any(|it| hash_file(&file).is_ok_and(|id| id == it.blob)) {
            return Some(Private::Purged);
        }
        if self.kind == Folder::Fetched {
            return None;
        }
        let private = self.judge_place(prefix, path).or_else(|| self.judge_target(prefix, path))?;
        Some(private).filter(|_| !self.is_allowed(name, path, &file))
    }

    pub fn is_kept_from_git(&self, path: &str) -> bool {
        path != SKILL_FILE && self.is_ignored("", path) && !self.tracked().contains(path)
    }

    /// A link is as private as what it leads to.
    fn judge_target(&self, prefix: &str, path: &str) -> Option<Private> {
        steps(&format!("{prefix}{path}")).find(|step| self.root.join(step).is_symlink())?;
        let target = resolve(&self.root.join(prefix).join(path));
        let target = with_slashes(target.strip_prefix(resolve(self.root)).ok()?);
        match target.strip_prefix(prefix) {
            Some(SKILL_FILE) => None,
            Some(inside) => self.judge_place(prefix, inside),
            None => self.judge_place("", &target),
        }
    }

    /// A source has no publish in which to name a file, so there the user allows it.
    fn is_allowed(&self, name: &str, path: &str, file: &Path) -> bool {
        let allowed = self.allowed.iter().find(|it| it.name == name && it.path == path);
        allowed.is_some_and(|allowed| {
            let secrets = leaving::secrets_on_disk(path, file);
            secrets
                .is_ok_and(|secrets| secrets.iter().all(|it| allowed.fingerprints.contains(&it.fingerprint)))
        })
    }

    fn judge_place(&self, prefix: &str, path: &str) -> Option<Private> {
        let from_root = format!("{prefix}{path}");
        let file = self.root.join(&from_root);
        let is_tracked = || self.tracked().contains(&from_root);
        // Credentials in the user's own repository of dotfiles are still theirs alone.
        let is_authors = || self.kind == Folder::Local && is_tracked();
        if self.environments.iter().any(|folder| from_root.starts_with(folder)) && !is_tracked() {
            return Some(Private::State);
        }
        if names::is_for_credentials(path) && !is_authors() {
            return Some(Private::Credentials);
        }
        let other = if self.kind == Folder::Working && names::is_for_state(path) {
            Some(Private::State)
        } else {
            self.is_ignored(prefix, path).then_some(Private::Ignored)
        };
        if other.is_some() && !is_tracked() {
            return other;
        }
        // A file that cannot be read cannot be stored either, and that is reported.
        let tokens = std::fs::File::open(&file).and_then(|content| tokens_in(path, content));
        tokens.ok()?.into_iter().next().filter(|_| !is_authors()).map(Private::Token)
    }

    /// A plain folder of skills may be an unpacked archive, where a rule is no sign that a file is the user's.
    fn is_ignored(&self, prefix: &str, path: &str) -> bool {
        let read = || Ignoring::on_disk(self.config, self.root, self.files, self.checkout);
        let has_rules = self.kind != Folder::Local || self.checkout.is_some();
        has_rules && self.ignoring.get_or_init(read).excludes(&self.root.join(prefix), path)
    }

    fn tracked(&self) -> &HashSet<String> {
        self.tracked.get_or_init(|| match self.checkout {
            Some(_) => tracked_files(self.config, self.root, self.root).into_iter().collect(),
            None => HashSet::new(),
        })
    }
}
