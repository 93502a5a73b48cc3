//! Reads what the user typed or pasted. Nothing here uses the network.

mod command;
mod directory;
mod hosts;
mod remote;

use crate::Code;
use skillyard_skill::Phrase;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use url::Url;

pub use directory::is_site_name;
pub use hosts::is_github_name;
pub use remote::Remote;

use crate::Context;
use crate::error::{Error, Result};
use crate::location::decode;

type Env = BTreeMap<String, String>;

pub struct Request {
    pub target: Target,
    /// From the flags of a pasted command, or from `@skill` after a path.
    pub skills: Vec<String>,
}

pub enum Target {
    Local(PathBuf),
    Git(Repository),
    /// Only the server can tell what this is.
    Web {
        url: Url,
        or_repository: Option<Repository>,
    },
}

#[derive(PartialEq)]
pub struct Repository {
    pub remote: Remote,
    /// The ways to read the text after the repository, best first. Empty for the default branch.
    pub readings: Vec<Reading>,
    /// Whether the readings come from the URL of a page on the host's site.
    pub from_page: bool,
    pub path: Option<String>,
    pub skill: Option<String>,
}

/// Ref names may hold `/` and `@`, so only the remote's own list shows where one ends.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub reference: String,
    pub path: Option<String>,
    pub skill: Option<String>,
}

impl Reading {
    pub fn named(reference: &str) -> Self {
        Self { reference: reference.to_owned(), path: None, skill: None }
    }

    /// From what follows a `#`: a ref, or `ref@skill`.
    fn from_fragment(fragment: &str) -> Vec<Self> {
        let mut readings = vec![Self::named(&decode(fragment))];
        if let Some((reference, skill)) = fragment.rsplit_once('@') {
            let reference = if reference.is_empty() { "HEAD" } else { reference };
            let skill = Some(decode(skill)).filter(|skill| !skill.is_empty());
            readings.push(Self { skill, ..Self::named(&decode(reference)) });
        }
        readings.retain(|reading| !reading.reference.is_empty());
        readings
    }
}

impl Repository {
    fn new(url: &str, fragment: &str) -> Option<Self> {
        let readings = Reading::from_fragment(fragment);
        Some(Self { remote: Remote::parse(url)?, readings, from_page: false, path: None, skill: None })
    }

    /// Updates and locks go by the recorded address, so it must be read as this same repository.
    fn reads_back(&self, env: &Env) -> bool {
        let url = &self.remote.url;
        let is_same = |again: Self| again.remote.url == *url && again.readings.is_empty();
        url.starts_with("file:") || repository(url, None, env).is_some_and(is_same)
    }
}

pub fn parse(text: &str, context: &Context) -> Result<Request> {
    let text = unquote(text.trim());
    let pasted = if local_path(text, context).exists() { None } else { command::parse(text)? };
    let (mut text, mut skills) = pasted.unwrap_or_else(|| (text.to_owned(), Vec::new()));
    if text.is_empty() {
        return Err(Error::new(Code::InvalidSource, phrase!("No source was given."), HINT));
    }
    if let Some((url, skill)) = directory::site_of(&text, context.env)
        && !local_path(&text, context).exists()
    {
        skills.extend(skill);
        return Ok(Request { target: Target::Web { url, or_repository: None }, skills });
    }
    if let Some((path, skill)) = text.rsplit_once('@')
        && path.contains(std::path::is_separator)
        && !skill.is_empty()
        && !skill.contains(['/', '\\', '#'])
        && !path.ends_with(std::path::is_separator)
        && local_path(path, context).exists()
        && !local_path(&text, context).exists()
    {
        skills.push(skill.to_owned());
        text.truncate(path.len());
    }
    let target = match target(&text, context) {
        Some(Target::Git(repository)) if !repository.reads_back(context.env) => None,
        Some(Target::Web { url, or_repository }) => {
            Some(Target::Web { url, or_repository: or_repository.filter(|it| it.reads_back(context.env)) })
        }
        other => other,
    };
    let target = target.ok_or_else(|| not_understood(&text))?;
    Ok(Request { target, skills })
}

/// Reads text that is known to name a repository, such as an entry in a lock file.
pub fn repository(text: &str, reference: Option<&str>, env: &Env) -> Option<Repository> {
    let mut repository = match hosts::parse(text.trim(), env)? {
        Target::Git(repository) => repository,
        Target::Web { or_repository, .. } => or_repository?,
        Target::Local(_) => return None,
    };
    if let Some(reference) = reference.filter(|reference| !reference.is_empty()) {
        (repository.readings, repository.from_page) = (vec![Reading::named(reference)], false);
    }
    Some(repository)
}

pub fn web_url(text: &str) -> Result<Url> {
    Url::parse(text)
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()))
        .ok_or_else(|| not_understood(text))
}

const HINT: Phrase =
    phrase!("Give a folder, a file, owner/repo, or the URL of a repository, an archive or a site.");

pub fn not_understood(text: &str) -> Error {
    // In text that did not parse, anything between a colon and an @ may be a password.
    let shown =
        text.rsplit_once('@').filter(|(login, _)| login.contains(':')).map(|(_, rest)| format!("...@{rest}"));
    let shown = shown.as_deref().unwrap_or(text).split('?').next().unwrap_or_default();
    Error::new(
        Code::InvalidSource,
        wording!("{text} is not a source of skills.", text = format!("{shown:?}")),
        HINT,
    )
}

fn target(text: &str, context: &Context) -> Option<Target> {
    let path = local_path(text, context);
    if path.exists() && !is_bare_repository(&path) {
        return Some(Target::Local(path));
    }
    let (before, fragment) =
        if path.exists() { (text, "") } else { text.rsplit_once('#').unwrap_or((text, "")) };
    let repository = local_path(before, context);
    if !before.is_empty() && is_repository(&repository) {
        let url = Url::from_file_path(dunce::canonicalize(repository).ok()?).ok()?;
        return Repository::new(url.as_str(), fragment).map(Target::Git);
    }
    let is_plainly_a_path = text.starts_with(['.', '~', '/', '\\'])
        || matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
    if is_plainly_a_path {
        return Some(Target::Local(path));
    }
    // What is no address at all was most likely a mistyped path.
    hosts::parse(text, context.env).or_else(|| (!text.contains([':', '?'])).then_some(Target::Local(path)))
}

fn local_path(text: &str, context: &Context) -> PathBuf {
    match text.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with(std::path::is_separator) => {
            context.home.join(rest.trim_start_matches(std::path::is_separator))
        }
        _ => context.cwd.join(text),
    }
}

/// File managers put quotes around a copied path.
fn unquote(text: &str) -> &str {
    ['"', '\'', '`'].iter().find_map(|quote| text.strip_prefix(*quote)?.strip_suffix(*quote)).unwrap_or(text)
}

fn is_bare_repository(path: &Path) -> bool {
    path.join("HEAD").is_file() && path.join("objects").is_dir() && path.join("refs").is_dir()
}

fn is_repository(path: &Path) -> bool {
    is_bare_repository(path) || path.join(".git").exists()
}
