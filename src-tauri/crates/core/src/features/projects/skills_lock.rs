//! Taking over a project that `npx skills` set up, from its `skills-lock.json`.

use super::{declare, restore};
use crate::api::{self, Code, Outcome, Wording};
use crate::config::network::with_network;
use crate::config::paths::resolve;
use crate::features::sources::{self, Locks, Provenance, ROOT};
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::state::VersionRef;
use crate::write::{Call, locks, projects, versions};
use crate::{Error, Result};
use skillyard_fetch::{Fetched, Location};
use std::collections::BTreeMap;
use std::path::Path;

struct Upstream {
    location: Location,
    locked: Locked,
    /// It is what the file's hash was taken of.
    is_as_recorded: bool,
}

fn find(call: &Call, project: &Path, fetched: &Fetched, name: &str, from: &Provenance) -> Result<Upstream> {
    let library = call.library();
    let start = from
        .path
        .as_deref()
        .filter(|path| *path != ROOT && !path.contains("..") && fetched.root.join(path).is_dir());
    let found = sources::scan(call, fetched, start.unwrap_or_default())?
        .candidates
        .into_iter()
        .find(|it| it.name == name);
    let Some(found) = found else {
        refuse!(
            Code::NotInSource,
            "{source} has no skill called \"{name}\".",
            "",
            source = from.location.label(),
            name = name
        );
    };
    let is_as_recorded = from
        .hash
        .as_ref()
        .map_or(Ok(true), |hash| sources::has_hash(&library.repo, &found.as_written, hash))?;
    let VersionRef { label, tree } = VersionRef::imported(&found.tree);
    let source = Provider::of(&library.config, project, from.location.clone());
    let commit = fetched.commit.clone();
    let path = Some(found.path);
    let locked = Locked {
        version: label,
        pinned: false,
        tree,
        source,
        commit,
        path,
        upstream_name: None,
        vendored: None,
    };
    Ok(Upstream { location: from.location.clone(), locked, is_as_recorded })
}

fn fetch_all(call: &Call, project: &Path, locks: &Locks) -> Result<BTreeMap<String, Result<Upstream>>> {
    let library = call.library();
    let mut sources = BTreeMap::new();
    let mut found = BTreeMap::new();
    for name in locks.names() {
        let Some(from) = locks.provenance(&library.config, &name) else {
            let unknown =
                problem!(Code::UnknownSource, "Its kind of source is not one that Skillyard fetches.", "");
            found.insert(name, Err(unknown.into()));
            continue;
        };
        let fetched = sources.entry(from.location.address()).or_insert_with(|| {
            with_network(&library.config, call.options, |it| {
                skillyard_fetch::fetch_location(&from.location, it)
            })
        });
        call.options.stop_if_cancelled()?;
        let upstream =
            fetched.as_ref().map_err(Error::clone).and_then(|it| find(call, project, it, &name, &from));
        found.insert(name, upstream);
    }
    Ok(found)
}

pub fn import(call: &Call, request: api::ImportLock) -> Result<Outcome> {
    let library = call.library();
    let project = resolve(&library.config.absolute(&request.project));
    let scope = Some(project.clone());
    let path = project.join("skills-lock.json");
    let locks = Locks::of(&library.config, &scope);
    if locks.names().is_empty() {
        let (message, hint) = match (path.exists(), locks.unreadable.is_empty()) {
            (false, _) => {
                (phrase!("{path} is missing."), phrase!("Give the folder that `npx skills` was run in."))
            }
            (true, false) => {
                (phrase!("{path} cannot be read as JSON."), phrase!("Fix it, or restore it from git."))
            }
            (true, true) => {
                (phrase!("{path} lists no skill."), phrase!("Add skills with `skillyard project add`."))
            }
        };
        return Err(problem!(Code::NoSkills, message, hint, path = path.display()).at(&path).into());
    }
    let upstreams = fetch_all(call, &project, &locks)?;

    let mut transaction = call.begin()?;
    projects::enlist(&mut transaction, &project)?;
    versions::first_install(&mut transaction)?;
    let scopes = transaction.scopes()?;
    let mut installed = sources::find(call, &scopes)?.0;
    installed.iter_mut().for_each(|copies| copies.places.retain(|(place, _)| *place == scope));
    let mut names = Vec::new();
    let mut failures = Vec::new();
    for (name, upstream) in upstreams {
        let copies = installed.iter().find(|copies| copies.name == name && !copies.places.is_empty());
        if copies.is_none() && transaction.manifest(&project)?.skills.contains_key(&name) {
            continue;
        }
        let about = |code, message, hint| problem!(code, message, hint, name = name).about(&name).at(&path);
        match (upstream, copies) {
            (upstream, Some(copies)) => {
                // The files that the project has are what it gets. Fetching only finds their commit.
                match upstream.ok().filter(|upstream| upstream.locked.tree == copies.tree) {
                    Some(it) => drop(restore::admit_from(&mut transaction, &project, &name, &it.locked, Some(it.location))?),
                    None => transaction.warn(about(
                        Code::NotPortable,
                        phrase!("The project's copy of {name} was kept, but its source could not give the same files."),
                        phrase!("Commit a copy with the project, so that teammates get it too."),
                    )),
                }
                sources::adopt_into_project(&mut transaction, &scopes, copies)?;
            }
            (Ok(upstream), None) => {
                let version = restore::admit_from(
                    &mut transaction,
                    &project,
                    &name,
                    &upstream.locked,
                    Some(upstream.location),
                )?;
                let entry = library.find(&name)?;
                projects::add_to_project(&mut transaction, &project, &entry, None)?;
                let manifest = transaction.manifest(&project)?;
                locks::lock_at(&mut transaction, &project, &manifest, &version)?;
                if !upstream.is_as_recorded {
                    let message = phrase!(
                        "{name} has changed in its source since it was recorded, so the project gets today's."
                    );
                    transaction.warn(about(
                        Code::ChangedUpstream,
                        message,
                        phrase!("The file names no commit to go back to."),
                    ));
                }
            }
            (Err(error), None) => {
                let problem = error.problem();
                let failure = problem!(
                    problem.code,
                    "{name} was not imported. {cause}",
                    "{hint}",
                    name = name,
                    cause = problem.cause(),
                    hint = problem.next_step()
                );
                failures.push(failure.about(&name));
                continue;
            }
        }
        names.push(name);
    }
    if names.is_empty() && !failures.is_empty() {
        return Err(failures.remove(0).with_details(failures).into());
    }
    let wording = Wording::counted(
        &names,
        phrase!("Imported {name} into {project}"),
        phrase!("Imported {count} skills into {project}"),
    );
    let mut outcome = declare::commit_in(transaction, &project, wording)?;
    outcome.failures.extend(failures);
    Ok(outcome)
}
