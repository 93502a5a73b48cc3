//! Matches what the user wrote against the remote's real branches and tags.

use crate::Code;
use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::source::{Reading, Repository};

pub enum Wanted {
    /// A full name, as the remote lists it.
    Ref(String),
    /// Hex digits, perhaps abbreviated.
    Commit(String),
}

pub struct Choice {
    pub wanted: Wanted,
    /// The name to record. Nothing means the default branch.
    pub reference: Option<String>,
    pub reading: Reading,
}

pub struct Refs<'a> {
    names: BTreeSet<&'a str>,
    head: Option<&'a str>,
}

/// The name as it is recorded.
pub fn short_name(name: &str) -> Option<String> {
    let short = name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/tags/")).unwrap_or(name);
    (short != "HEAD").then(|| short.to_owned())
}

impl<'a> Refs<'a> {
    /// Reads the output of `git ls-remote --symref`.
    pub fn parse(listing: &'a str) -> Self {
        let lines = listing.lines().filter_map(|line| line.split_once('\t'));
        let head =
            lines.clone().filter(|(_, name)| *name == "HEAD").find_map(|(to, _)| to.strip_prefix("ref: "));
        Self { names: lines.map(|(_, name)| name).collect(), head }
    }

    pub fn choose(&self, repository: &Repository) -> Result<Choice> {
        let default = [Reading::named("HEAD")];
        let readings = if repository.readings.is_empty() { &default[..] } else { &repository.readings };
        for reading in readings {
            let Some(full) = self.find(&reading.reference) else { continue };
            let reference = match short_name(&reading.reference) {
                // A page's URL has to name a branch, so the default one there is not a choice.
                Some(_) if repository.from_page && self.head == Some(full) => None,
                // A tag that shares its name with a branch keeps its full name.
                Some(short) if self.find(&short) != Some(full) => Some(full.to_owned()),
                short => short,
            };
            return Ok(Choice { wanted: Wanted::Ref(full.to_owned()), reference, reading: reading.clone() });
        }
        let is_commit =
            |id: &str| (7..=40).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some(reading) = readings.iter().find(|reading| is_commit(&reading.reference)) {
            let id = reading.reference.clone();
            return Ok(Choice {
                wanted: Wanted::Commit(id.clone()),
                reference: Some(id),
                reading: reading.clone(),
            });
        }
        let url = &repository.remote.url;
        if self.names.is_empty() {
            return Err(Error::new(
                Code::Empty,
                wording!("{url} has no commits.", url = url),
                phrase!("Push the skills to it first."),
            ));
        }
        let shortest = readings.iter().min_by_key(|reading| reading.reference.len()).unwrap_or(&default[0]);
        Err(no_such_reference(url, &shortest.reference, &self.branches().take(8).collect::<Vec<_>>()))
    }

    fn find(&self, name: &str) -> Option<&'a str> {
        let mut candidates = vec![name.to_owned(), format!("refs/heads/{name}"), format!("refs/tags/{name}")];
        // A bare repository's HEAD often names a branch that nobody ever pushed.
        if name == "HEAD" {
            let only = self.branches().next().filter(|_| self.branches().count() == 1);
            candidates
                .extend(["main", "master"].into_iter().chain(only).map(|name| format!("refs/heads/{name}")));
        }
        candidates.iter().find_map(|candidate| self.names.get(candidate.as_str()).copied())
    }

    fn branches(&self) -> impl Iterator<Item = &'a str> {
        self.names.iter().filter_map(|name| name.strip_prefix("refs/heads/"))
    }
}

pub fn no_such_reference(url: &str, name: &str, branches: &[&str]) -> Error {
    let hint = match branches {
        [] => phrase!("Check the name, or leave it out for the default branch.").into(),
        _ => wording!(
            "Name another after a #. Its branches include {branches}.",
            branches = branches.join(", ")
        ),
    };
    Error::new(
        Code::NoSuchRef,
        wording!("{url} has no branch, tag or commit called {name}.", url = url, name = format!("{name:?}")),
        hint,
    )
}
