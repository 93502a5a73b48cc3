//! Copies that have to be fetched: on remotes, and in the sources of imported skills.

use super::mend::Mending;
use super::nearby::{Offering, known_listings};
use crate::api::Problem;
use crate::files::{self, is_within};
use crate::remotes::team::{self, Team};
use crate::scan::{ROOT, with_network};
use crate::state::Entry;
use crate::{Call, Error, Result};
use skillyard_fetch::bucket::Address;
use skillyard_fetch::{Branch, Fetched, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

impl Mending<'_> {
    /// Takes no lock. Returns a warning for each place that could not be asked.
    pub fn ask_elsewhere(&mut self, call: &Call) -> Result<Vec<Problem>> {
        let mut warnings = Vec::new();
        let mut urls: Vec<_> = call.remotes()?.into_iter().map(|remote| remote.url).collect();
        for team in call.state.all::<Team>()? {
            urls.extend(Some(team.url).filter(|url| !urls.contains(url)));
        }
        for url in urls {
            if self.damage.lacks_something() || !self.wanted()?.is_empty() {
                let asked = self.ask_remote(call, &url);
                warnings.extend(unasked(call, &url, asked)?);
                self.restore()?;
            }
        }
        let mut by_source = BTreeMap::<_, (Location, Vec<Entry>)>::new();
        for version in self.wanted()? {
            let Some(entry) = call.state.get::<Entry>(&version.entry)? else { continue };
            let Some(location) = call.location_of(&entry)? else { continue };
            let at_commit = match (&location, version.commit) {
                (Location::Git { url, .. }, Some(commit)) => {
                    Some(Location::Git { url: url.clone(), reference: Some(commit) })
                }
                _ => None,
            };
            // After a force-push the commit is gone, but the same files may still be there.
            for (is_last_resort, location) in
                at_commit.map(|it| (false, it)).into_iter().chain([(true, location)])
            {
                let key = (is_last_resort, location.address());
                by_source.entry(key).or_insert((location, Vec::new())).1.push(entry.clone());
            }
        }
        for ((is_last_resort, address), (location, mut entries)) in by_source {
            let wanted: BTreeSet<_> = self.wanted()?.into_iter().map(|version| version.entry).collect();
            entries.retain(|entry| wanted.contains(&entry.id));
            if entries.is_empty() {
                continue;
            }
            match with_network(&call.config, call.options, |it| {
                skillyard_fetch::fetch_location(&location, it)
            }) {
                Ok(fetched) => self.take_from(&fetched, &entries)?,
                Err(error) => {
                    warnings.extend(unasked(call, &address, Err(error))?.filter(|_| is_last_resort))
                }
            }
        }
        Ok(warnings)
    }

    fn ask_remote(&mut self, call: &Call, url: &str) -> Result<()> {
        if Address::is_meant(url) {
            call.repo.reopen()?;
            return team::fetch_again(call, url, &self.wanted()?);
        }
        self.supplies.add_fetched(&call.config, |git_dir| {
            with_network(&call.config, call.options, |it| {
                Branch::look_up(url, git_dir, it)?.fetch(None, git_dir, &git_dir.join("objects"), it)
            })
        })
    }

    fn take_from(&mut self, fetched: &Fetched, entries: &[Entry]) -> Result<()> {
        let root = &fetched.root;
        let all =
            if root.is_dir() { files::walk(root, "", &self.yard.config.home).files } else { Vec::new() };
        for entry in entries {
            let known = known_listings(self.yard, &self.repo, &entry.name)?;
            let mut offering =
                Offering { supplies: &mut self.supplies, missing: &self.missing, name: &entry.name, known };
            // It may have been elsewhere in the source at that time.
            let namesakes = all.iter().filter_map(|path| Some(path.rsplit_once('/')?.0));
            let namesakes =
                namesakes.filter(|folder| folder.rsplit('/').next() == Some(entry.name_upstream()));
            for path in namesakes.chain([entry.path.as_deref().unwrap_or(ROOT)]).collect::<BTreeSet<_>>() {
                offering.files(files_at(root, &all, path), entry.name_upstream())?;
            }
        }
        self.restore()
    }
}

/// Of the skill at `path` in a source, which is a folder or a single file.
fn files_at(root: &Path, all: &[String], path: &str) -> Vec<(String, std::path::PathBuf)> {
    let single = if root.is_file() { root.to_owned() } else { root.join(path) };
    if single.is_file() {
        return vec![(skillyard_skill::SKILL_FILE.to_owned(), single)];
    }
    let start = if path == ROOT { 0 } else { path.len() + 1 };
    let inside = all.iter().filter(|file| path == ROOT || is_within(file, path));
    inside.filter_map(|file| Some((file.get(start..)?.to_owned(), root.join(file)))).collect()
}

fn unasked(call: &Call, address: &str, asked: Result<(), Error>) -> Result<Option<Problem>> {
    call.options.stop_if_cancelled()?;
    let message = "{address} may have what is missing, and could not be asked. {cause}";
    let hint = "Mend again once it can be reached.";
    Ok(asked.err().map(|error| {
        problem!("not_asked", message, hint, address = address, cause = error.problem().message)
    }))
}
