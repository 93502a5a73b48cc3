//! After the state is lost, the links on disk prove what was installed, for whom, and at which version.

use super::Recovery;
use crate::agents::Agent;
use crate::api::Actor;
use crate::files::children;
use crate::links::{Occupant, Scopes, occupant};
use crate::manifest::folder_name;
use crate::state::{Draft, Install, Link, Placement, Project, Settings, Version, path_key};
use crate::write::Transaction;
use crate::{Call, Options, Result, Yard, store};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A link of ours, and the version that it gives. None for the draft.
type Found = (Link, Option<Version>);

/// Finishes a recovery, if there is one to finish. Agents go on seeing what they saw.
pub fn restore(yard: &Yard) -> Result<()> {
    let unfinished = || Ok::<_, crate::Error>(yard.state.get::<Recovery>("")?.filter(|it| !it.is_finished));
    if unfinished()?.is_none() {
        return Ok(());
    }
    let call = Call { yard, options: &Options::default(), action: "recover" };
    let mut transaction = call.begin_as(Actor::Skillyard)?;
    let Some(mut recovery) = unfinished()? else { return Ok(()) };
    if !recovery.is_whole {
        restore_projects(yard)?;
        let scopes = Scopes::load(yard)?;
        let found = links_on_disk(yard, &scopes)?;
        let usual = restore_settings(yard, &scopes, &found)?;
        for (name, links) in &found {
            restore_skill(&mut transaction, &scopes, &usual, name, links)?;
        }
    }
    recovery.is_finished = true;
    yard.state.put_unlogged(&recovery)?;
    transaction.keeps_locks = true;
    transaction.irreversible();
    transaction.commit(wording!("Made the library's database anew"))?;
    yard.notice.set(Some(recovery.notice()));
    Ok(())
}

/// A link whose record outlived its project's would be removed as unwanted.
fn restore_projects(yard: &Yard) -> Result<()> {
    let paths: BTreeSet<_> = yard.state.all::<Link>()?.into_iter().filter_map(|link| link.scope).collect();
    for path in paths {
        if yard.state.get::<Project>(&path_key(&path))?.is_none() {
            yard.state.put_unlogged(&Project { path, made_manifest: false, stage: None })?;
        }
    }
    Ok(())
}

fn links_on_disk(yard: &Yard, scopes: &Scopes) -> Result<BTreeMap<String, Vec<Found>>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for (folder, scope) in scopes.readable_folders() {
        for path in children(&folder) {
            let name = folder_name(&path);
            let stored = |version: &Version| store::folder(&yard.config, &name, &version.head());
            let mut versions = yard.state.named::<Version>(&name)?.into_iter();
            let (version, copy) = match occupant(yard, &path)? {
                Occupant::OurLink(target) if target == yard.config.draft(&name) => (None, None),
                Occupant::OurLink(target) => match versions.find(|version| stored(version) == target) {
                    None => continue,
                    version => (version, None),
                },
                Occupant::OurCopy(tree) => match versions.rfind(|version| version.tree == tree) {
                    None => continue,
                    version => (version, Some(tree)),
                },
                _ => continue,
            };
            let target = version.as_ref().map_or_else(|| yard.config.draft(&name), stored);
            let link = Link { name: name.clone(), scope: scope.clone(), path, target, copy };
            found.entry(name).or_default().push((link, version));
        }
    }
    Ok(found)
}

/// The agents that get these links. Of those that share a folder, the detected ones, or else the first.
fn agents_of<'a>(scopes: &Scopes, links: impl Iterator<Item = &'a Link>) -> Vec<String> {
    let mut ids = BTreeSet::new();
    for link in links {
        let reads = |agent: &&Agent| {
            let folder = agent.folder_in(link.scope.as_deref());
            folder.is_some_and(|folder| Some(&*scopes.resolve(folder)) == link.path.parent())
        };
        let chosen: Vec<_> = scopes.roster.chosen(&[]).filter(reads).collect();
        let first = chosen.is_empty().then(|| scopes.roster.agents.iter().find(reads)).flatten();
        ids.extend(chosen.into_iter().chain(first).map(|agent| agent.id.clone()));
    }
    ids.into_iter().collect()
}

fn global(links: &[Found]) -> impl Iterator<Item = &Link> {
    links.iter().map(|(link, _)| link).filter(|link| link.scope.is_none())
}

/// Returns the default agents: those that most skills have.
fn restore_settings(
    yard: &Yard,
    scopes: &Scopes,
    found: &BTreeMap<String, Vec<Found>>,
) -> Result<Vec<String>> {
    let mut settings = scopes.roster.settings.clone();
    let mut counts = BTreeMap::<_, usize>::new();
    for agents in found.values().map(|links| agents_of(scopes, global(links))).filter(|it| !it.is_empty()) {
        *counts.entry(agents).or_default() += 1;
    }
    if yard.state.get::<Settings>("")?.is_none()
        && let Some((agents, _)) = counts.into_iter().max_by_key(|(agents, count)| (*count, agents.len()))
    {
        let copies = found.values().flat_map(|links| global(links)).filter(|link| link.copy.is_some());
        (settings.agents, settings.copies) = (agents, agents_of(scopes, copies).into_iter().collect());
        yard.state.put_unlogged(&settings)?;
    }
    Ok(settings.agents)
}

fn restore_skill(
    transaction: &mut Transaction,
    scopes: &Scopes,
    usual: &[String],
    name: &str,
    links: &[Found],
) -> Result<()> {
    for (link, version) in links {
        transaction.state.put_unlogged(link)?;
        let scope = link.scope.clone();
        if let Some(version) = version.as_ref().map(Version::head) {
            // It could not have been linked otherwise.
            transaction.approve(name, &version, &scope)?;
            transaction.state.put_unlogged(&Placement { name: name.to_owned(), scope, version })?;
        } else if let Some(mut draft) = transaction.state.get::<Draft>(name)? {
            draft.trials.insert(scope);
            transaction.put(&draft)?;
        }
    }
    let Some(holder) = transaction.holder(name)?.filter(|holder| holder.head.is_some()) else {
        return Ok(());
    };
    if transaction.state.get::<Install>(name)?.is_some() {
        return Ok(());
    }
    let linked = links.iter().find_map(|(link, version)| version.as_ref().filter(|_| link.scope.is_none()));
    let mut install = Install::new(&holder, global(links).next().is_some());
    install.chosen = linked.map_or(holder.id, |version| version.entry.clone());
    let agents = agents_of(scopes, global(links));
    let folders = scopes.folders(&None, if agents.is_empty() { usual } else { &agents });
    let others = global(links).filter_map(|link| link.path.parent()).filter(|it| !folders.contains_key(*it));
    install.extra_folders = others.map(|folder| (None, Path::to_owned(folder))).collect();
    if scopes.folders(&None, usual) != folders {
        install.agents = agents;
    }
    transaction.put(&install)?;
    let latest = transaction.holder(name)?.and_then(|holder| holder.head);
    install.pin =
        linked.filter(|version| Some(version.head()) != latest).map(|version| version.label.clone());
    transaction.put(&install)
}
