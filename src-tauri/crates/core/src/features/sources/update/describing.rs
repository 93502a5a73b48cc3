//! What an update would do, for the user to decide on.

use crate::Result;
use crate::api::AvailableUpdate;
use crate::deploy::folders::Scopes;
use crate::features::sources::upstream::{forecast, lfs, needs};
use crate::library::Library;
use crate::library::rights::{self, accepted};
use crate::storage::state::{Install, Offer, SkillRecord, VersionRef};
use std::collections::BTreeSet;

pub fn describe(
    library: &Library,
    scopes: &Scopes,
    entry: &SkillRecord,
    offer: &Offer,
) -> Result<AvailableUpdate> {
    let install = library.state.get::<Install>(&entry.name)?;
    let is_installed = install.is_some();
    let new_tree = offer.to.as_ref().map(|to| to.tree.as_str()).filter(|tree| *tree != offer.from);
    let known = if is_installed {
        accepted::accepted(library, &entry.name)?.findings
    } else {
        rights::asked(library, &entry.name, &offer.from)?.finding_keys
    };
    let new_findings =
        new_tree.map_or(Ok(Vec::new()), |it| accepted::findings_beyond(library, &entry.name, it, &known))?;
    let is_edited = library.own_base(&entry.name)?.is_some_and(|base| base.entry == entry.id)
        || library.head_version(entry)?.is_some_and(|version| version.edited.is_some());
    let pinned =
        scopes.manifests().filter(|(_, it)| it.skills.get(&entry.name).is_some_and(|it| it.pin.is_some()));
    let declared = |tree| {
        library.index.summary(&library.repo, tree, &entry.name).map(|summary| summary.declared_version)
    };
    let (declared_from, declared_to) = match (declared(&offer.from)?, new_tree.map(declared).transpose()?) {
        (from, Some(Some(to))) if from.as_ref() != Some(&to) => (from, Some(to)),
        _ => (None, None),
    };
    Ok(AvailableUpdate {
        id: entry.id.clone(),
        name: entry.name.clone(),
        source_id: entry.source.clone().unwrap_or_default(),
        from: entry.head.clone().unwrap_or_else(|| VersionRef::imported(&offer.from)).label,
        to: offer.to.as_ref().map(|to| VersionRef::imported(&to.tree).label),
        moved_to: offer.to.as_ref().filter(|to| to.moved_from(entry)).map(|to| to.path.clone()),
        renamed_to: offer.to.as_ref().map(|to| to.name.clone()).filter(|name| name != entry.name_upstream()),
        commits: offer.commits.latest.clone(),
        commit_count: offer.commits.count,
        warnings: lfs::warnings_of(offer),
        brings: Vec::from_iter(needs::brings(library, entry, offer)?),
        declared_from,
        declared_to,
        changed_files: new_tree.map_or(0, |tree| changed_files(library, &offer.from, tree)),
        conflicts: new_tree
            .map_or(Ok(Vec::new()), |tree| forecast::conflicts_with(library, scopes, entry, tree))?,
        pinned_globally: install.is_some_and(|it| it.pin.is_some()) && library.is_global_name(&entry.name)?,
        asks_for_more: new_tree
            .filter(|_| is_installed)
            .map_or(Ok(None), |it| rights::asks_for_more(library, &entry.name, it))?,
        new_findings,
        merges: is_edited && new_tree.is_some(),
        pinned: pinned.map(|(project, _)| scopes.project_id(project)).collect(),
    })
}

/// A damaged version counts as empty, since an update is one way to mend it.
fn changed_files(library: &Library, from: &str, to: &str) -> usize {
    let [old, new] = [from, to].map(|tree| library.repo.listing(tree).unwrap_or_default());
    old.keys()
        .chain(new.keys())
        .filter(|path| old.get(*path) != new.get(*path))
        .collect::<BTreeSet<_>>()
        .len()
}

pub fn describe_all(library: &Library, offers: &[(SkillRecord, Offer)]) -> Result<Vec<AvailableUpdate>> {
    let scopes = Scopes::load(library)?;
    offers.iter().map(|(entry, offer)| describe(library, &scopes, entry, offer)).collect()
}
