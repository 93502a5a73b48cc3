//! Git's ignore rules, for the skills in a folder or for a version.

use crate::storage::files::{Listing, read_settings};
use crate::storage::repo::Repo;
use crate::{Config, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use skillyard_skill::decode;
use std::path::{Path, PathBuf};

const FILE: &str = ".gitignore";

/// The rules of each file, with the folder that they are about. The first that has a say decides.
#[derive(Default)]
pub struct Ignoring(Vec<(PathBuf, Gitignore)>);

/// The folders among `paths` that have rules, the deepest first.
fn folders_with_rules<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let parents = paths.filter_map(|path| path.strip_suffix(FILE));
    let mut folders: Vec<_> = parents.filter(|parent| parent.is_empty() || parent.ends_with('/')).collect();
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
    folders
}

impl Ignoring {
    /// The rules among `files`, which are all that `root` holds, and those of the git `checkout` that it lies in.
    pub fn on_disk(config: &Config, root: &Path, files: &[String], checkout: Option<&Path>) -> Self {
        let mut ignoring = Self::default();
        let mut add = |folder: &Path, file: PathBuf| {
            if let Ok(bytes) = read_settings(&file) {
                ignoring.add(folder, &bytes);
            }
        };
        for folder in folders_with_rules(files.iter()) {
            add(&root.join(folder), root.join(folder).join(FILE));
        }
        if let Some(checkout) = checkout {
            for above in root.ancestors().skip(1).take_while(|above| above.starts_with(checkout)) {
                add(above, above.join(FILE));
            }
            add(checkout, checkout.join(".git/info/exclude"));
            add(checkout, users_rules(config));
        }
        ignoring
    }

    /// Paths are relative to the version.
    pub fn in_version(repo: &Repo, files: &Listing) -> Result<Self> {
        let mut ignoring = Self::default();
        for folder in folders_with_rules(files.keys()) {
            ignoring.add(Path::new(folder), &repo.read(&files[&format!("{folder}{FILE}")].id)?);
        }
        Ok(ignoring)
    }

    fn add(&mut self, folder: &Path, bytes: &[u8]) {
        let mut rules = GitignoreBuilder::new("");
        for line in decode(bytes).valid().unwrap_or_default().lines() {
            // A line that is no pattern is passed over, as git does.
            let _ = rules.add_line(None, line);
        }
        self.0.extend(rules.build().ok().map(|rules| (folder.to_owned(), rules)));
    }

    /// Rules from above that exclude the whole `skill` say nothing of which of its files are private.
    pub fn excludes(&self, skill: &Path, path: &str) -> bool {
        let verdict = |(folder, rules): &(PathBuf, Gitignore), file: &Path| {
            let found = rules.matched_path_or_any_parents(file.strip_prefix(folder).ok()?, false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        let (file, any_file) = (skill.join(path), skill.join("any file"));
        let mut telling = self
            .0
            .iter()
            .filter(|rules| rules.0.starts_with(skill) || verdict(rules, &any_file) != Some(true));
        telling.find_map(|rules| verdict(rules, &file)).unwrap_or(false)
    }
}

/// The file that git's `core.excludesFile` names.
fn users_rules(config: &Config) -> PathBuf {
    let base = config.env.get("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let folder = base.map_or_else(|| config.user_home.join(".config"), PathBuf::from).join("git");
    let named = |file: PathBuf| git2::Config::open(&file).ok()?.get_string("core.excludesFile").ok();
    let named = [config.user_home.join(".gitconfig"), folder.join("config")].into_iter().find_map(named);
    named.map_or_else(|| folder.join("ignore"), |path| config.absolute(path.as_ref()))
}
