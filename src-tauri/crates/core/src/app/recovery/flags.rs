//! After the state is lost, agents' folders prove what was installed, for whom, and at which version.

use crate::agents::Agent;
use crate::api::Actor;
use crate::config::paths;
use crate::deploy::folders::{Scopes, held_version, readers, work_found};
use crate::deploy::upgrade;
use crate::library::Library;
use crate::library::recovered::Recovery;
use crate::storage::files::{aim_of, children};
use crate::storage::manifest::folder_name;
use crate::storage::state::{
    Adoption, Draft, Install, Place, Placement, Project, Record, Scope, Settings, Version, Worktree, path_key,
};
use crate::write::{Call, Transaction, approvals};
use crate::{Error, Options, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A folder or link of ours, and the version that it gives. None for the draft.
type Found = (Place, Option<Version>);

/// Finishes a recovery, if there is one to finish. Agents go on seeing what they saw.
pub fn restore(library: &Library) -> Result<()> {
    let unfinished = || Ok::<_, Error>(library.state.get::<Recovery>("")?.filter(|it| !it.is_finished));
    if unfinished()?.is_none() {
        return Ok(());
    }
    let options = Options::default();
    let call = Call::new(library, &options, "recover");
    let mut transaction = call.begin_as(Actor::Skillyard)?;
    let Some(mut recovery) = unfinished()? else { return Ok(()) };
    if !recovery.is_whole {
        restore_projects(library)?;
        let scopes = Scopes::load(library)?;
        let found = on_disk(library, &scopes)?;
        restore_settings(library, &scopes, &found)?;
        let scopes = Scopes::load(library)?;
        for (name, places) in &found {
            restore_skill(&mut transaction, &scopes, name, places)?;
        }
    }
    recovery.is_finished = true;
    library.state.put_unlogged(&recovery)?;
    transaction.keeps_locks = true;
    transaction.irreversible();
    transaction.commit(wording!("Rebuilt the Library's database"))?;
    library.attempts.notice.set(Some(recovery.notice()));
    Ok(())
}

/// A folder whose record outlived its project's would be taken away as unwanted.
fn restore_projects(library: &Library) -> Result<()> {
    let paths: BTreeSet<_> = library.state.all::<Place>()?.into_iter().filter_map(|it| it.scope).collect();
    for path in paths {
        let key = path_key(&path);
        if library.state.get::<Project>(&key)?.is_none() && library.state.get::<Worktree>(&key)?.is_none() {
            library.state.put_unlogged(&Project { path, made_manifest: false, stage: None })?;
        }
    }
    Ok(())
}

fn on_disk(library: &Library, scopes: &Scopes) -> Result<BTreeMap<String, Vec<Found>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let folders = scopes.readable_folders();
    for (folder, scope) in &folders {
        for path in children(folder) {
            let name = folder_name(&path);
            let target = aim_of(&path);
            let is_draft = target.as_ref() == Some(&library.config.draft(&name));
            let in_store = upgrade::version_linked_at(library, &path);
            let version = match &in_store {
                Some(version) => library.version_with(&name, version)?,
                None if is_draft => None,
                None => held_version(library, &name, &path)?,
            };
            if version.is_none() && !is_draft {
                continue;
            }
            let is_our_link = in_store.is_some()
                || target
                    .as_ref()
                    .and_then(|it| folders.get(it.parent()?))
                    .is_some_and(|other| other == scope);
            let work = version
                .as_ref()
                .filter(|_| !is_our_link)
                .map(|it| work_found(library, &name, &it.head(), &path));
            let target = target.map(|aim| if work.is_some() { paths::resolve(&aim) } else { aim });
            let place =
                Place { name: name.clone(), scope: scope.clone(), path, target, work: work.transpose()? };
            found.entry(name).or_default().push((place, version));
        }
    }
    Ok(found)
}

fn global(found: &[Found]) -> Vec<(Scope, PathBuf)> {
    found
        .iter()
        .filter(|(place, _)| place.scope.is_none())
        .map(|(place, _)| (None, place.path.clone()))
        .collect()
}

/// The default agents are those that most skills have.
fn restore_settings(library: &Library, scopes: &Scopes, found: &BTreeMap<String, Vec<Found>>) -> Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for places in found.values().map(|found| global(found)).filter(|places| !places.is_empty()) {
        *counts.entry(readers(scopes, &places)).or_default() += 1;
    }
    if library.state.get::<Settings>("")?.is_none()
        && let Some((agents, _)) = counts.into_iter().max_by_key(|(agents, count)| (*count, agents.len()))
    {
        let chosen = || scopes.roster.chosen(&agents);
        let ids = chosen().map(|agent| agent.id.clone()).collect();
        let copies =
            chosen().filter(|it| has_copies(library, scopes, it, found)).map(|it| it.id.clone()).collect();
        library.state.put_unlogged(&Settings { agents: ids, copies, ..scopes.roster.settings.clone() })?;
    }
    Ok(())
}

/// Whether an agent has a real folder wherever it would have got a link, which only `agents copies` explains.
fn has_copies(
    library: &Library,
    scopes: &Scopes,
    agent: &Agent,
    found: &BTreeMap<String, Vec<Found>>,
) -> bool {
    let Some(folder) = agent.folder_in(None).filter(|_| !agent.profile.ignores_links) else { return false };
    let folder = scopes.resolve(folder);
    let mut second_places = Vec::new();
    let needs_folders = |version: &Version| {
        let summary = library.index.summary(&library.repo, &version.tree, &version.name).unwrap_or_default();
        !summary.builds.is_empty() || !summary.main_modules.is_empty()
    };
    for places in found.values().filter(|it| !it.iter().flat_map(|(_, version)| version).any(needs_folders)) {
        let real = places.iter().filter(|(place, _)| place.scope.is_none() && place.work.is_some());
        let best = real.map(|(place, _)| scopes.preference(&None, &place.path)).min();
        let own = places.iter().map(|(place, _)| place).find(|place| place.path.parent() == Some(&folder));
        second_places
            .extend(own.filter(|own| best.is_some_and(|it| it < scopes.preference(&None, &own.path))));
    }
    !second_places.is_empty() && second_places.iter().all(|place| place.target.is_none())
}

fn restore_skill(transaction: &mut Transaction, scopes: &Scopes, name: &str, found: &[Found]) -> Result<()> {
    let library = transaction.library();
    for (place, version) in found {
        if library.state.get::<Place>(&place.key())?.is_none() {
            library.state.put_unlogged(place)?;
        }
        let scope = place.scope.clone();
        if let Some(version) = version.as_ref().map(Version::head) {
            // Agents have it already.
            approvals::approve(transaction, name, &version, &scope)?;
            library.state.put_unlogged(&Placement { name: name.to_owned(), scope, version })?;
        } else if let Some(mut draft) = library.state.get::<Draft>(name)? {
            draft.trials.insert(scope);
            transaction.put(&draft)?;
        }
    }
    let Some(holder) = library.active_skill(name)?.filter(|holder| holder.head.is_some()) else {
        return Ok(());
    };
    if library.state.get::<Install>(name)?.is_some() {
        return Ok(());
    }
    let places = global(found);
    let had = found.iter().find_map(|(place, version)| version.as_ref().filter(|_| place.scope.is_none()));
    let mut install = Install::new(&holder, !places.is_empty());
    install.chosen = had.map_or(holder.id, |version| version.entry.clone());
    if !places.is_empty() {
        install.agents = readers(scopes, &places);
        let paths: Vec<_> = places.into_iter().map(|(_, path)| path).collect();
        let is_exclusive = !scopes.is_usual(&None, &install.agents, &paths);
        transaction.put(&Adoption { name: name.to_owned(), scope: None, paths, is_exclusive })?;
    }
    transaction.put(&install)?;
    let latest = library.active_skill(name)?.and_then(|holder| holder.head);
    install.pin = had.filter(|version| Some(version.head()) != latest).map(|version| version.label.clone());
    transaction.put(&install)
}
