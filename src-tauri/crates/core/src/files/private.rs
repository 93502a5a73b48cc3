//! The files of a skill's folder that go into a version only if the user names them.

use ignore::gitignore::Gitignore;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Private {
    /// By its name.
    Credentials,
    /// The folder's own ignore rules exclude it.
    Ignored,
    /// What running a skill leaves: a database, a log, a virtual environment.
    State,
}

fn holds_credentials(name: &str) -> bool {
    let is_example = pattern!(r"(?i)[._-](example|sample|template|dist|defaults?)(\.|$)").is_match(name);
    let by_name = pattern!(
        r"(?ix) ^(
            \.env(\..*|rc)? | .+\.env | \.(netrc|npmrc|pypirc|pgpass|git-credentials)
            | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | .+\.(pem|key|p12|pfx|keystore|token)
            | \.?(.+[._-])?(credentials?|secrets?|token|api[_-]?keys?|cookies)(\.(json|ya?ml|toml|txt|ini|pickle))?
            | (client_secret|service[_-]account).*\.json
        )$"
    );
    by_name.is_match(name) && !is_example
}

fn is_state(name: &str) -> bool {
    pattern!(r"(?i)\.((db|sqlite3?)(-wal|-shm|-journal)?|log)$").is_match(name)
}

/// Those of `files`, all that `folder` holds, that are private.
pub fn private_files(folder: &Path, files: &[String]) -> BTreeMap<String, Private> {
    let folders_with = |name: &'static str| {
        let parents = files.iter().filter_map(move |path| path.strip_suffix(name));
        parents.filter(|parent| parent.is_empty() || parent.ends_with('/'))
    };
    let environments: Vec<_> = folders_with("pyvenv.cfg").filter(|parent| !parent.is_empty()).collect();
    // A line that is no pattern is passed over, as git does.
    let rules_in = |parent: &str| Gitignore::new(folder.join(parent).join(".gitignore")).0;
    let mut rules: Vec<_> = folders_with(".gitignore").map(|parent| (parent, rules_in(parent))).collect();
    rules.sort_by_key(|(parent, _)| std::cmp::Reverse(parent.len()));
    let is_ignored = |path: &str| {
        let verdicts = rules.iter().filter_map(|(parent, rules)| {
            Some(rules.matched_path_or_any_parents(path.strip_prefix(parent)?, false))
        });
        verdicts.into_iter().find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    };
    let kind_of = |path: &String| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let kind = if environments.iter().any(|parent| path.starts_with(parent)) {
            Private::State
        } else if holds_credentials(name) {
            Private::Credentials
        } else if is_state(name) {
            Private::State
        } else if is_ignored(path) && !path.eq_ignore_ascii_case(skillyard_skill::SKILL_FILE) {
            Private::Ignored
        } else {
            return None;
        };
        Some((path.clone(), kind))
    };
    files.iter().filter_map(kind_of).collect()
}
