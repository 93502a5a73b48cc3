//! Getting the versions that a project's lock names into the Library, and proving that they are those.

use crate::Result;
use crate::api::{Code, Problem};
use crate::config::network::with_network;
use crate::deploy::vendor;
use crate::features::sources::{ROOT, source_at};
use crate::features::{self, remotes};
use crate::library::locks::latest;
use crate::library::sources::{self, succession};
use crate::library::teams::{self, Team};
use crate::library::{Library, numbering};
use crate::storage::lockfile::{LOCK, Locked, Provider};
use crate::storage::manifest::{Manifest, folder_name};
use crate::storage::state::{Base, Draft, LastNumber, Placement, SkillRecord, Source, Version, VersionRef};
use crate::write::versions::{self, renamed_tree};
use crate::write::{Call, Transaction};
use skillyard_fetch::{Fetched, Location};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Default)]
pub struct Obtained {
    /// Their files are in the repository now.
    pub versions: Vec<(String, Locked)>,
    pub failures: Vec<Problem>,
}

/// The locked versions that the Library lacks.
pub fn lacking<'a>(library: &Library, manifest: &'a Manifest) -> Result<Vec<(&'a String, &'a Locked)>> {
    let mut lacking = Vec::new();
    for (name, locked) in manifest.skills.keys().filter_map(|name| Some((name, manifest.locked(name)?))) {
        let has_skill = library.active_skill(name)?.is_some_and(|holder| holder.head.is_some());
        if !has_skill || library.version_with(name, &locked.head())?.is_none() {
            lacking.push((name, locked));
        }
    }
    Ok(lacking)
}

/// From the project itself, if it is vendored.
fn has_or_takes(library: &Library, project: &Path, name: &str, locked: &Locked) -> Result<bool> {
    Ok(vendor::is_intact(library, project, name, locked)?
        || has_files_of(library, locked)
        || vendor::take_from_git(library, project, name, locked)?)
}

fn has_files_of(library: &Library, locked: &Locked) -> bool {
    library.repo.listing(&locked.tree).is_ok_and(|files| {
        files.contains_key(skillyard_skill::SKILL_FILE)
            && files.values().all(|blob| library.repo.has(&blob.id))
    })
}

/// The addresses that a sync would contact and that no skill in the Library is from.
pub fn new_sources(library: &Library, project: &Path, manifest: &Manifest) -> Result<BTreeSet<String>> {
    let mut addresses = BTreeSet::new();
    for (_, locked) in lacking(library, manifest)? {
        if locked.vendored.is_none()
            && !matches!(locked.source, Provider::Project { .. })
            && !has_files_of(library, locked)
        {
            addresses.extend(locked.source.address(project));
        }
    }
    if !addresses.is_empty() {
        for location in sources::all(library)?.into_iter().filter_map(|source| source.location) {
            addresses.remove(&location.address());
        }
        let teams = library.state.all::<Team>()?.into_iter().map(|team| team.url);
        for url in teams.chain(teams::team_remotes(library)?.into_iter().map(|remote| remote.url)) {
            addresses.remove(&url);
        }
    }
    Ok(addresses)
}

/// Fetches each commit once, and nothing from the addresses in `avoid`. Takes no lock.
pub fn obtain(
    call: &Call,
    project: &Path,
    manifest: &Manifest,
    avoid: &BTreeSet<String>,
) -> Result<Obtained> {
    let library = call.library();
    let mut obtained = Obtained::default();
    let mut wanted = BTreeMap::<_, Vec<_>>::new();
    for (name, locked) in lacking(library, manifest)? {
        if has_or_takes(library, project, name, locked)? {
            obtained.versions.push((name.clone(), locked.clone()));
        } else if locked.vendored.is_some() {
            obtained.failures.push(vendor::vendored_changed(project, name, locked));
        } else if locked.source.address(project).is_some_and(|address| !avoid.contains(&address)) {
            wanted.entry((&locked.source, &locked.commit)).or_default().push((name, locked));
        } else {
            obtained.failures.push(vendor::lacking(library, project, name, locked)?);
        }
    }
    for ((provider, commit), skills) in wanted {
        if let Provider::Team { url } = provider {
            let results =
                remotes::obtain(call, url, &skills).unwrap_or_else(|error| vec![Err(error); skills.len()]);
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
            with_network(&library.config, call.options, |it| skillyard_fetch::fetch_location(location, it))
        };
        let at_commit = match (&location, commit) {
            (Location::Git { url, .. }, Some(commit)) => {
                Location::Git { url: url.clone(), reference: Some(commit.clone()) }
            }
            _ => location.clone(),
        };
        // After a force-push the commit is gone, but the same files may still be there.
        let fetched = fetch(&at_commit).or_else(|error| match error.problem().code {
            Code::NoSuchRef if at_commit != location => fetch(&location),
            _ => Err(error),
        });
        if fetched.is_ok() {
            // The versions can be used without it.
            let _ = features::sources::place_commits(
                call,
                &location,
                &commits_to_compare(library, &location, &skills)?,
            );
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
    library: &Library,
    location: &Location,
    skills: &[(&String, &Locked)],
) -> Result<BTreeSet<String>> {
    let mut commits = BTreeSet::new();
    for (name, locked) in skills {
        commits.extend(locked.commit.clone());
        for entry in library.entries(name)? {
            if succession::location_of(library, &entry)?
                .is_some_and(|own| own.address() == location.address())
            {
                commits.extend(library.versions(&entry)?.into_iter().filter_map(|version| version.commit));
            }
        }
    }
    Ok(commits)
}

/// What the source's skills of this name come to. The skill may have moved since the commit was first seen.
fn trees_in(call: &Call, fetched: &Fetched, name: &str, locked: &Locked) -> Result<Vec<String>> {
    let library = call.library();
    let upstream_name = locked.upstream_name.as_deref().unwrap_or(name);
    let path = locked.path.as_deref().filter(|path| *path != ROOT && fetched.root.join(path).exists());
    let mut trees = Vec::new();
    for start in path.into_iter().chain([""]) {
        for found in features::sources::scan(call, fetched, start)?.candidates {
            if found.name == upstream_name || locked.path.as_ref() == Some(&found.path) {
                // A lock may name the folder as its author wrote it, as those of the first release all do.
                for tree in [found.tree, found.as_written] {
                    trees.push(if found.name == name {
                        tree
                    } else {
                        renamed_tree(&library.repo, &tree, name)?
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
        let mut files = library.repo.listing(tree)?;
        files.values_mut().for_each(|blob| blob.executable = false);
        trees.push(library.repo.write_tree(&files)?);
    }
    features::sources::add_trees_with_pointers(library, fetched, name, &locked.tree, &mut trees)?;
    Ok(trees)
}

fn mismatch(name: &str, locked: &Locked, source: &str, found: Option<&String>) -> Problem {
    let (code, message) = match found {
        Some(_) => (
            Code::TreeMismatch,
            phrase!(
                "The files of {name} in {source} are not the ones that the project locked ({found} instead of {tree})."
            ),
        ),
        None => (Code::VersionUnavailable, phrase!("{source} no longer has {name}.")),
    };
    let hint = phrase!(
        "It was not used. Ask a teammate who has the locked version to commit a copy with the project, \
 or add the source and run `skillyard project update {name}`."
    );
    let found = found.cloned().unwrap_or_default();
    problem!(code, message, hint, name = name, source = source, found = found, tree = locked.tree).about(name)
}

fn unreachable(name: &str, locked: &Locked, cause: &Problem) -> Problem {
    let message = phrase!("Version {version} of {name} could not be fetched. {cause}");
    let version = &locked.version;
    let hint = cause.next_step();
    let cause = cause.cause();
    problem!(
        Code::VersionUnavailable,
        message,
        "{hint}",
        name = name,
        version = version,
        cause = cause,
        hint = hint
    )
    .about(name)
}

/// Records a version that a project brought. It takes no name from another skill, and moves nobody else.
pub fn admit(transaction: &mut Transaction, project: &Path, name: &str, locked: &Locked) -> Result<Version> {
    match remotes::admit_from_team(transaction, name, locked)? {
        Some(version) => Ok(version),
        None => admit_from(transaction, project, name, locked, locked.source.location(project)),
    }
}

/// The vendored versions that a pull has brought, which need no fetching.
pub fn admit_vendored(transaction: &mut Transaction, project: &Path) -> Result<()> {
    let library = transaction.library();
    let manifest = transaction.manifest(project)?;
    for (name, locked) in lacking(library, &manifest)?.into_iter().filter(|(_, it)| it.vendored.is_some()) {
        if has_or_takes(library, project, name, locked)? {
            admit(transaction, project, name, locked)?;
        }
    }
    Ok(())
}

pub fn admit_from(
    transaction: &mut Transaction,
    project: &Path,
    name: &str,
    locked: &Locked,
    fetchable: Option<Location>,
) -> Result<Version> {
    let library = transaction.library();
    let source = fetchable.clone().map_or_else(|| source_of_project(project), |it| source_at(it, None));
    if library.state.get::<Source>(&source.id)?.is_none() {
        library.state.put_unlogged(&source)?;
    }
    let entries = library.entries(name)?;
    let is_same = |entry: &&SkillRecord| {
        entry.source.as_ref() == Some(&source.id)
            && !locked.path.iter().any(|it| entry.namesakes.contains(it))
    };
    let existing = entries.iter().find(is_same).cloned();
    let is_new = existing.is_none();
    let mut entry = existing.unwrap_or(SkillRecord {
        path: locked.path.clone(),
        upstream_name: locked.upstream_name.clone(),
        is_guest: !entries.is_empty(),
        ..sources::new_entry(library, &source.id, name)?
    });
    // A teammate's own skill keeps their number, unless another branch gave that to other files.
    let taken = library.state.get::<Version>(&Version::key_of(&entry.id, &locked.version))?;
    let keeps_label = fetchable.is_none() && taken.is_none_or(|taken| taken.tree == locked.tree);
    let head = if keeps_label { locked.head() } else { VersionRef::imported(&locked.tree) };
    // Without commits or numbers to compare, what a project has today is the best guess at the latest.
    let is_latest = match library.head_version(&entry)? {
        Some(latest) if locked.commit.is_some() || locked.source == Provider::Custom => {
            latest::is_ahead(library, locked, &latest)?
        }
        _ => true,
    };
    // A teammate's version goes on from what the project had, so its folders keep their local files.
    let last = library.state.get::<Placement>(&Placement::key_of(name, &Some(project.to_owned())))?;
    let parent = last.filter(|_| locked.source == Provider::Custom).map(|last| last.version.tree);
    versions::add_version(
        transaction,
        &entry,
        &head,
        Version { commit: locked.commit.clone(), parent, ..Version::default() },
    )?;
    if is_new || is_latest && !(library.is_global_name(name)? && library.holds_its_name(&entry)?) {
        entry.head = Some(head.clone());
        transaction.put(&entry)?;
        transaction.earlier.remove(name);
    }
    if locked.source == Provider::Custom {
        continue_from(transaction, project, &entry, locked)?;
    }
    library.require_version(&entry, &head.tree)
}

/// A teammate's number is not given out here again. If they built on the user's own version, that is
/// noted as the base, so that their change can be merged into it.
fn continue_from(
    transaction: &mut Transaction,
    project: &Path,
    theirs: &SkillRecord,
    locked: &Locked,
) -> Result<()> {
    let library = transaction.library();
    let name = &theirs.name;
    if let Ok(number) = locked.version.parse::<u32>().map(u64::from)
        && number >= numbering::next_number(library, name)?
    {
        library.state.put_unlogged(&LastNumber { name: name.clone(), number })?;
    }
    let last = library.state.get::<Placement>(&Placement::key_of(name, &Some(project.to_owned())))?;
    if let Some((own, Placement { version, .. })) =
        library.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?.zip(last)
        // After an undone sync, what the project had last is this very version.
        && let Some(shared) = library.versions(&own)?.into_iter().find(|it| [&it.tree, &locked.tree].contains(&&version.tree))
        && latest::is_ahead(library, locked, &shared)?
        && library.own_base(name)?.is_none_or(|base| base.entry == theirs.id)
    {
        let base = Base::new(theirs.id.clone(), shared.label, shared.tree);
        let draft = versions::open_draft(transaction, &own)?;
        transaction.put(&Draft { base: Some(base), ..draft })?;
    }
    Ok(())
}

fn source_of_project(project: &Path) -> Source {
    let Source { id, .. } = source_at(Location::Local { path: project.to_owned() }, None);
    Source {
        id: format!("project-{id}"),
        location: None,
        commit: None,
        project: Some(folder_name(project)),
        elsewhere: None,
    }
}
