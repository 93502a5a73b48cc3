//! Downloading what the Library lacks of a hand-off, and linking all of it or nothing.

use super::file::{Handed, Handoff};
use crate::api::{self, Code, HandoffApplied, ReceivedSkill, Wording};
use crate::config::network::with_network;
use crate::features::projects;
use crate::library::siblings;
use crate::storage::lockfile::{Locked, Provider};
use crate::storage::state::{Install, Mark, Scope, Version, path_key};
use crate::write::{self, Call, Need, Transaction, locks, versions};
use crate::{Error, Result};
use skillyard_fetch::bundle;
use std::collections::BTreeSet;
use std::path::Path;

/// What the Library calls the source of these versions.
const SOURCE: &str = "Hand-off";

fn download(call: &Call, lacking: &[&Handed]) -> Result<()> {
    let library = call.library();
    let urls: Vec<_> = lacking.iter().map(|it| it.url.as_str()).collect();
    let bundles =
        with_network(&library.config, call.options, |it| bundle::download(&urls, it)).map_err(explain)?;
    for (skill, path) in lacking.iter().zip(bundles) {
        let source = format!("{}@{}", skill.name, skill.version);
        library.repo.unbundle(
            fs_err::File::open(&*path)?.file(),
            Some(&skill.digest),
            &skill.tree,
            &source,
        )?;
    }
    Ok(())
}

fn explain(error: Error) -> Error {
    let cause = error.problem();
    // Amazon answers 400 once the session that signed a URL has ended.
    if ![Code::Denied, Code::NotFound].contains(&cause.code) && !cause.message.contains("answered 400") {
        return error;
    }
    let hint = phrase!(
        "Nothing was changed. The hand-off or the credentials that signed it may have expired: make a new one."
    );
    problem!(Code::HandoffRefused, "The store refused the hand-off. {cause}", hint, cause = cause.cause())
        .into()
}

fn receive(transaction: &mut Transaction, skill: &Handed) -> Result<Version> {
    let library = transaction.library();
    let has_skill = library.active_skill(&skill.name)?.is_some_and(|holder| holder.head.is_some());
    if let Some(known) = library.version_with(&skill.name, &skill.head())?.filter(|_| has_skill) {
        return Ok(known);
    }
    let locked = Locked {
        version: skill.version.clone(),
        pinned: false,
        tree: skill.tree.clone(),
        source: Provider::Local,
        commit: None,
        path: None,
        upstream_name: None,
        vendored: None,
    };
    projects::admit_from(transaction, Path::new(SOURCE), &skill.name, &locked, None)
}

/// Returns whether the scope did not ask for this skill before.
fn give(transaction: &mut Transaction, version: &Version, scope: &Scope) -> Result<bool> {
    let library = transaction.library();
    let name = &version.name;
    let holder = library.find(name)?;
    let manifest = scope.as_ref().map(|project| transaction.manifest(project)).transpose()?;
    let pin = Some(library.pin_for(version.clone(), manifest.as_ref())?);
    versions::first_install(transaction)?;
    let before = library.state.get::<Install>(name)?;
    let install = Install { enabled: true, ..before.clone().unwrap_or_else(|| Install::new(&holder, false)) };
    transaction.affect(name, Need::Approved);
    let Some((project, manifest)) = scope.as_ref().zip(manifest) else {
        transaction.put(&Install { global: true, pin, ..install })?;
        return Ok(before.is_none_or(|it| !it.global));
    };
    transaction.put(&install)?;
    // A checkout that locks these very files stays as it is.
    if manifest.locked(name).is_none_or(|locked| locked.tree != version.tree) {
        write::projects::add_to_project(transaction, project, &holder, pin)?;
        locks::lock_at(transaction, project, &transaction.manifest(project)?, version)?;
    }
    Ok(!manifest.skills.contains_key(name))
}

fn take_back(transaction: &mut Transaction, name: &str, scope: &Scope) -> Result<()> {
    match (scope, transaction.library().state.get::<Install>(name)?) {
        (Some(project), _) => {
            transaction.declare(project, name, None)?;
            projects::take_out_of_stages(transaction, project, name)
        }
        (None, Some(install)) => transaction.put(&Install { global: false, pin: None, ..install }),
        (None, None) => Ok(()),
    }
}

/// What one hand-off added to a scope goes when the next one is without it.
fn replace_handed(
    transaction: &mut Transaction,
    scope: &Scope,
    handed: &[String],
    mut added: BTreeSet<String>,
) -> Result<()> {
    let key = format!("handoff:{}", scope.as_deref().map(path_key).unwrap_or_default());
    let earlier = transaction.library().state.get::<Mark>(&key)?.map(|mark| mark.value).unwrap_or_default();
    for name in earlier.lines().map(String::from) {
        if handed.contains(&name) {
            added.insert(name);
        } else {
            take_back(transaction, &name, scope)?;
        }
    }
    match Vec::from_iter(added).join("\n") {
        value if value.is_empty() => transaction.delete::<Mark>(&key),
        value => transaction.put(&Mark { key, value }),
    }
}

/// A checkout is narrowed to the stage, unless that would leave out something that was handed off.
fn narrow_to(
    transaction: &mut Transaction,
    project: &Path,
    stage: Option<String>,
    handed: &[String],
) -> Result<()> {
    let mut manifest = transaction.manifest(project)?;
    siblings::complete_stages(transaction.library(), &mut manifest)?;
    let has_all =
        |id: &String| manifest.stage(id).is_ok_and(|it| handed.iter().all(|name| it.skills.contains(name)));
    manifest.skills.keys().for_each(|name| transaction.affect(name, Need::Replan));
    projects::use_stage(transaction, project, stage.filter(has_all))
}

pub fn apply(call: &Call, request: api::ApplyHandoff) -> Result<HandoffApplied> {
    let library = call.library();
    let handoff = Handoff::read(&library.config.absolute(&request.file), (library.config.clock)())?;
    let lacking: Vec<_> =
        handoff.skills.iter().filter(|it| library.repo.checked_skill_tree(&it.tree).is_err()).collect();
    if !lacking.is_empty() {
        download(call, &lacking)?;
    }

    let mut transaction = call.begin()?;
    let scope =
        request.project.map(|project| write::projects::enlist(&mut transaction, &project)).transpose()?;
    let names: Vec<_> = handoff.skills.iter().map(|it| it.name.clone()).collect();
    let mut added = BTreeSet::new();
    for skill in &handoff.skills {
        let version = receive(&mut transaction, skill)?;
        if give(&mut transaction, &version, &scope)? {
            added.insert(skill.name.clone());
        }
    }
    replace_handed(&mut transaction, &scope, &names, added)?;
    if let Some(project) = &scope {
        narrow_to(&mut transaction, project, handoff.stage.clone(), &names)?;
    }
    write::reconcile(&mut transaction)?;
    let outcome = transaction.commit(Wording::counted(
        &names,
        phrase!("Imported {name} from a hand-off file"),
        phrase!("Imported {count} skills from a hand-off file"),
    ))?;
    let show = |it: &Handed| ReceivedSkill {
        name: it.name.clone(),
        version: it.version.clone(),
        downloaded: lacking.iter().any(|lacked| lacked.name == it.name),
    };
    Ok(HandoffApplied { outcome, skills: handoff.skills.iter().map(show).collect() })
}
