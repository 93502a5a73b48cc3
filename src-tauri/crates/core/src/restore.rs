//! Getting the versions that a project's lock names into the Library, and proving that they are those.

use crate::api::Problem;
use crate::lock::{LOCK, Locked, Provider, vendor};
use crate::manifest::{Manifest, folder_name};
use crate::remotes::team;
use crate::scan::{ROOT, source_at, with_network};
use crate::state::{Base, Draft, Entry, Head, LastNumber, Placement, Source, Version};
use crate::write::{Transaction, renamed_tree};
use crate::{Call, Result, Yard, health};
use skillyard_fetch::{Fetched, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Default)]
pub struct Obtained {
    /// Their files are in the repository now.
    pub versions: Vec<(String, Locked)>,
    pub failures: Vec<Problem>,
}

impl Yard {
    /// The locked versions that the Library lacks.
    pub(crate) fn lacking<'a>(&self, manifest: &'a Manifest) -> Result<Vec<(&'a String, &'a Locked)>> {
        let mut lacking = Vec::new();
        for (name, locked) in manifest.skills.keys().filter_map(|name| Some((name, manifest.locked(name)?))) {
            let has_skill = self.holder(name)?.is_some_and(|holder| holder.head.is_some());
            if !has_skill || self.version_with(name, &locked.head())?.is_none() {
                lacking.push((name, locked));
            }
        }
        Ok(lacking)
    }

    /// From the project itself, if it is vendored.
    fn has_or_takes(&self, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
        Ok(vendor::is_intact(self, project, name, locked)?
            || self.has_files_of(locked)
            || vendor::take_from_git(self, project, name, locked)?)
    }

    fn has_files_of(&self, locked: &Locked) -> bool {
        self.repo.listing(&locked.tree).is_ok_and(|files| {
            files.contains_key(skillyard_skill::SKILL_FILE)
                && files.values().all(|blob| self.repo.has(&blob.id))
        })
    }

    /// The addresses that a sync would contact and that no skill in the Library is from.
    pub(crate) fn new_sources(&self, project: &Path, manifest: &Manifest) -> Result<BTreeSet<String>> {
        let mut addresses = BTreeSet::new();
        for (_, locked) in self.lacking(manifest)? {
            if locked.vendored.is_none()
                && !matches!(locked.source, Provider::Project { .. })
                && !self.has_files_of(locked)
            {
                addresses.extend(locked.source.address(project));
            }
        }
        if !addresses.is_empty() {
            for location in self.sources()?.into_iter().filter_map(|source| source.location) {
                addresses.remove(&location.address());
            }
            let teams = self.state.all::<team::Team>()?.into_iter().map(|team| team.url);
            for url in teams.chain(self.team_remotes()?.into_iter().map(|remote| remote.url)) {
                addresses.remove(&url);
            }
        }
        Ok(addresses)
    }
}

/// Fetches each commit once, and nothing from the addresses in `avoid`. Takes no lock.
pub fn obtain(
    call: &Call,
    project: &Path,
    manifest: &Manifest,
    avoid: &BTreeSet<String>,
) -> Result<Obtained> {
    let mut obtained = Obtained::default();
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for (name, locked) in call.lacking(manifest)? {
        if call.has_or_takes(project, name, locked)? {
            obtained.versions.push((name.clone(), locked.clone()));
        } else if locked.vendored.is_some() {
            obtained.failures.push(health::vendored_changed(project, name, locked));
        } else if locked.source.address(project).is_some_and(|address| !avoid.contains(&address)) {
            wanted.entry((&locked.source, &locked.commit)).or_default().push((name, locked));
        } else {
            obtained.failures.push(health::lacking(call, project, name, locked)?);
        }
    }
    for ((provider, commit), skills) in wanted {
        if let Provider::Team { url } = provider {
            let results =
                team::obtain(call, url, &skills).unwrap_or_else(|error| vec![Err(error); skills.len()]);
            call.options.stop_if_cancelled()?;
            for ((name, locked), result) in skills.into_iter().zip(results) {
                match result {
                    Ok(()) => obtained.versions.push((name.clone(), locked.clone())),
                    Err(error) => obtained.failures.push(unreachable(name, locked, error.problem())),
                }
            }
            continue;
        }
        let Some(location) = provider.location(project) else { continue };
        let address = location.address();
        let fetch = |location| {
            with_network(&call.config, call.options, |it| skillyard_fetch::fetch_location(location, it))
        };
        let at_commit = match (&location, commit) {
            (Location::Git { url, .. }, Some(commit)) => {
                Location::Git { url: url.clone(), reference: Some(commit.clone()) }
            }
            _ => location.clone(),
        };
        // After a force-push the commit is gone, but the same files may still be there.
        let fetched = fetch(&at_commit).or_else(|error| match error.problem().code.as_str() {
            "no_such_ref" if at_commit != location => fetch(&location),
            _ => Err(error),
        });
        if fetched.is_ok() {
            // The versions can be used without it.
            let _ = call.place_commits(&location, &commits_to_compare(call, &location, &skills)?);
        }
        call.options.stop_if_cancelled()?;
        for (name, locked) in skills {
            match fetched.as_ref().map_err(Clone::clone).and_then(|it| trees_in(call, it, name, locked)) {
                Ok(trees) if trees.contains(&locked.tree) => {
                    obtained.versions.push((name.clone(), locked.clone()))
                }
                Ok(trees) => obtained
                    .failures
                    .push(mismatch(name, locked, &address, trees.first()).at(project.join(LOCK))),
                Err(error) => obtained.failures.push(unreachable(name, locked, error.problem())),
            }
        }
    }
    Ok(obtained)
}

/// The locked commits, and those of the Library's versions of the same skills.
fn commits_to_compare(
    yard: &Yard,
    location: &Location,
    skills: &[(&String, &Locked)],
) -> Result<BTreeSet<String>> {
    let mut commits = BTreeSet::new();
    for (name, locked) in skills {
        commits.extend(locked.commit.clone());
        for entry in yard.entries(name)? {
            if yard.location_of(&entry)?.is_some_and(|own| own.address() == location.address()) {
                commits.extend(yard.versions(&entry)?.into_iter().filter_map(|version| version.commit));
            }
        }
    }
    Ok(commits)
}

/// What the source's skills of this name come to. The skill may have moved since the commit was first seen.
fn trees_in(call: &Call, fetched: &Fetched, name: &str, locked: &Locked) -> Result<Vec<String>> {
    let upstream_name = locked.upstream_name.as_deref().unwrap_or(name);
    let path = locked.path.as_deref().filter(|path| *path != ROOT && fetched.root.join(path).exists());
    let mut trees = Vec::new();
    for start in path.into_iter().chain([""]) {
        for found in call.scan(fetched, start)?.candidates {
            if found.name == upstream_name || locked.path.as_ref() == Some(&found.path) {
                // A lock may name the folder as its author wrote it, as those of the first release all do.
                for tree in [found.tree, found.as_written] {
                    trees.push(if found.name == name {
                        tree
                    } else {
                        renamed_tree(&call.repo, &tree, name)?
                    });
                }
            }
        }
        if trees.contains(&locked.tree) {
            return Ok(trees);
        }
    }
    // The first release gave the scripts in a zip file from Windows no execute bits, and its locks say so.
    for tree in trees.clone().iter().filter(|_| locked.commit.is_none()) {
        let mut files = call.repo.listing(tree)?;
        files.values_mut().for_each(|blob| blob.executable = false);
        trees.push(call.repo.write_tree(&files)?);
    }
    call.add_trees_with_pointers(fetched, name, &locked.tree, &mut trees)?;
    Ok(trees)
}

fn mismatch(name: &str, locked: &Locked, source: &str, found: Option<&String>) -> Problem {
    let (code, message) = match found {
        Some(_) => ("tree_mismatch", "{name} from {source} has the tree {found}, and the lock says {tree}."),
        None => ("version_unavailable", "{source} no longer has {name}."),
    };
    let hint = "It was not used. Ask a teammate who has the locked version to vendor it, or add the source \
        and run `skillyard project update {name}`.";
    let found = found.cloned().unwrap_or_default();
    problem!(code, message, hint, name = name, source = source, found = found, tree = locked.tree).about(name)
}

fn unreachable(name: &str, locked: &Locked, cause: &Problem) -> Problem {
    let message = "Version {version} of {name} could not be fetched. {cause}";
    let (version, hint, cause) = (&locked.version, &cause.hint, &cause.message);
    problem!(
        "version_unavailable",
        message,
        "{hint}",
        name = name,
        version = version,
        cause = cause,
        hint = hint
    )
    .about(name)
}

impl Transaction<'_> {
    /// Records a version that a project brought. It takes no name from another skill, and moves nobody else.
    pub fn admit(&mut self, project: &Path, name: &str, locked: &Locked) -> Result<Version> {
        match self.admit_from_team(name, locked)? {
            Some(version) => Ok(version),
            None => self.admit_from(project, name, locked, locked.source.location(project)),
        }
    }

    /// The vendored versions that a pull has brought, which need no fetching.
    pub fn admit_vendored(&mut self, project: &Path) -> Result<()> {
        let manifest = self.manifest(project)?;
        for (name, locked) in self.lacking(&manifest)?.into_iter().filter(|(_, it)| it.vendored.is_some()) {
            if self.has_or_takes(project, name, locked)? {
                self.admit(project, name, locked)?;
            }
        }
        Ok(())
    }

    pub fn admit_from(
        &mut self,
        project: &Path,
        name: &str,
        locked: &Locked,
        fetchable: Option<Location>,
    ) -> Result<Version> {
        let source = fetchable.clone().map_or_else(|| Source::of_project(project), |it| source_at(it, None));
        if self.state.get::<Source>(&source.id)?.is_none() {
            self.state.put_unlogged(&source)?;
        }
        let entries = self.entries(name)?;
        let is_same = |entry: &&Entry| {
            entry.source.as_ref() == Some(&source.id)
                && !locked.path.iter().any(|it| entry.namesakes.contains(it))
        };
        let existing = entries.iter().find(is_same).cloned();
        let is_new = existing.is_none();
        let mut entry = existing.unwrap_or(Entry {
            path: locked.path.clone(),
            upstream_name: locked.upstream_name.clone(),
            is_guest: !entries.is_empty(),
            ..self.new_entry(&source.id, name)?
        });
        // A teammate's own skill keeps their number, unless another branch gave that to other files.
        let taken = self.state.get::<Version>(&Version::key_of(&entry.id, &locked.version))?;
        let keeps_label = fetchable.is_none() && taken.is_none_or(|taken| taken.tree == locked.tree);
        let head = if keeps_label { locked.head() } else { Head::imported(&locked.tree) };
        // Without commits or numbers to compare, what a project has today is the best guess at the latest.
        let is_latest = match self.head_version(&entry)? {
            Some(latest) if locked.commit.is_some() || locked.source == Provider::Custom => {
                self.is_ahead(locked, &latest)?
            }
            _ => true,
        };
        // A teammate's version goes on from what the project had, so its folders keep their local files.
        let last = self.state.get::<Placement>(&Placement::key_of(name, &Some(project.to_owned())))?;
        let parent = last.filter(|_| locked.source == Provider::Custom).map(|last| last.version.tree);
        self.add_version(
            &entry,
            &head,
            Version { commit: locked.commit.clone(), parent, ..Version::default() },
        )?;
        if is_new || is_latest && !(self.is_global_name(name)? && self.holds_its_name(&entry)?) {
            entry.head = Some(head.clone());
            self.put(&entry)?;
            self.earlier.remove(name);
        }
        if locked.source == Provider::Custom {
            self.continue_from(project, &entry, locked)?;
        }
        self.require_version(&entry, &head.tree)
    }

    /// A teammate's number is not given out here again. If they built on the user's own version, that is
    /// noted as the base, so that their change can be merged into it.
    fn continue_from(&mut self, project: &Path, theirs: &Entry, locked: &Locked) -> Result<()> {
        let name = &theirs.name;
        if let Ok(number) = locked.version.parse::<u32>().map(u64::from)
            && number >= self.next_number(name)?
        {
            self.state.put_unlogged(&LastNumber { name: name.clone(), number })?;
        }
        let last = self.state.get::<Placement>(&Placement::key_of(name, &Some(project.to_owned())))?;
        if let Some((own, Placement { version, .. })) =
            self.state.get::<Entry>(&Entry::custom_id(name))?.zip(last)
            // After an undone sync, what the project had last is this very version.
            && let Some(shared) = self.versions(&own)?.into_iter().find(|it| [&it.tree, &locked.tree].contains(&&version.tree))
            && self.is_ahead(locked, &shared)?
            && self.own_base(name)?.is_none_or(|base| base.entry == theirs.id)
        {
            let base = Base { entry: theirs.id.clone(), label: shared.label, tree: shared.tree };
            let draft = self.open_draft(&own)?;
            self.put(&Draft { base: Some(base), ..draft })?;
        }
        Ok(())
    }
}

impl Source {
    fn of_project(project: &Path) -> Self {
        let Self { id, .. } = source_at(Location::Local { path: project.to_owned() }, None);
        Self {
            id: format!("project-{id}"),
            location: None,
            commit: None,
            project: Some(folder_name(project)),
            elsewhere: None,
        }
    }
}
