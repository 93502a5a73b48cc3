//! How the skills in the Library continue in their source, and taking a new version from there.

pub mod behind;
pub mod commits;
pub mod contents;
pub mod forecast;
pub mod lfs;
pub mod needs;

mod renames;

pub use commits::place_commits;
pub use lfs::add_trees_with_pointers;

use super::provenance;
use super::scan::{self, Candidate, ROOT, Scanned};
use crate::Result;
use crate::api::{Code, Origin};
use crate::config::network::with_network;
use crate::library::{Library, sources};
use crate::storage::files::is_within;
use crate::storage::state::{
    Adoption, Base, Commits, Draft, EditedCopy, Install, Offer, Record, SkillRecord, Upstream, Version,
    VersionRef,
};
use crate::storage::valid::is_id;
use crate::write::versions::{self, renamed_tree};
use crate::write::{Call, Transaction, joining, merging};
use skillyard_fetch::{Context, Location};
use skillyard_skill::{Quotable, Quote};
use std::collections::{HashMap, HashSet};

/// Pairs each entry with what it is in the source now: the skill of its name at its place, else the one of
/// its name that moved, else the one that was renamed at its place.
fn by_name_or_place<'a>(entries: &[SkillRecord], scanned: &'a Scanned) -> Vec<Option<&'a Candidate>> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    scanned.candidates.iter().for_each(|it| by_name.entry(it.name.as_str()).or_default().push(it));
    let by_path: HashMap<_, _> = scanned.candidates.iter().map(|it| (it.path.as_str(), it)).collect();
    let places: HashSet<_> =
        entries.iter().map(|entry| (entry.name_upstream(), entry.path.as_deref())).collect();
    let names: HashSet<_> = entries.iter().map(SkillRecord::name_upstream).collect();
    let successor = |entry: &SkillRecord| {
        let name = entry.name_upstream();
        let path = entry.path.as_deref();
        let at_its_place = path.and_then(|path| by_path.get(path)).copied();
        if let Some(same) = at_its_place.filter(|candidate| candidate.name == name) {
            return Some(same);
        }
        // A scan of one folder cannot tell that a skill has left another.
        let was_looked_for = path.is_none_or(|path| is_within(path, &scanned.start));
        let is_unclaimed = |it: &&Candidate| {
            !places.contains(&(name, Some(it.path.as_str()))) && !entry.namesakes.contains(&it.path)
        };
        let moved =
            by_name.get(name).into_iter().flatten().copied().filter(|_| was_looked_for).find(is_unclaimed);
        moved.or(at_its_place.filter(|candidate| !names.contains(candidate.name.as_str())))
    };
    entries.iter().map(successor).collect()
}

/// Whether the scan passed over the entry's place, so that its absence proves nothing.
pub fn skipped_reason(entry: &SkillRecord, scanned: &Scanned) -> Option<Quote> {
    let path = entry.path.as_deref()?;
    let concerns = |skipped: &str| {
        let (folder, file) = skipped.rsplit_once('/').unwrap_or((ROOT, skipped));
        is_within(path, skipped) || folder == path && file.eq_ignore_ascii_case(skillyard_skill::SKILL_FILE)
    };
    scanned.skipped.iter().find(|skipped| concerns(&skipped.path)).map(|skipped| skipped.wording.quote())
}

/// What each entry is in the source now. One that has neither its name nor its place is known by its text.
pub fn successors<'a>(
    library: &Library,
    entries: &[SkillRecord],
    scanned: &'a Scanned,
) -> Result<Vec<Option<&'a Candidate>>> {
    let mut found = by_name_or_place(entries, scanned);
    renames::follow(library, entries, scanned, &mut found)?;
    Ok(found)
}

/// What the source has for `entry`, be that news or not.
pub fn offer(
    library: &Library,
    entry: &SkillRecord,
    successor: Option<&Candidate>,
    scanned: &Scanned,
) -> Result<Offer> {
    let to = successor.map(|candidate| upstream(library, entry, candidate, scanned)).transpose()?;
    let pointers =
        successor.zip(to.as_ref()).map(|(candidate, to)| lfs::pointer_notices(library, candidate, &to.tree));
    let changed = successor.filter(|_| to.as_ref().is_some_and(|to| to.differs_from(entry)));
    let needs = changed.map(|candidate| needs::in_source(library, entry, candidate, scanned));
    Ok(Offer {
        needs: needs.transpose()?.unwrap_or_default(),
        entry: entry.id.clone(),
        name: entry.name.clone(),
        from: entry.tree().unwrap_or_default().to_owned(),
        pointers: pointers.transpose()?.unwrap_or_default(),
        to,
        commits: Commits::default(),
    })
}

/// What `entry` would become by taking `candidate`.
pub fn upstream(
    library: &Library,
    entry: &SkillRecord,
    candidate: &Candidate,
    scanned: &Scanned,
) -> Result<Upstream> {
    let has_pointers = candidate.warnings.iter().any(|warning| warning.code == Code::LfsPointer);
    let named = |tree: &String| {
        let current = entry.tree().filter(|_| has_pointers);
        let tree =
            current.map_or_else(|| Ok(tree.clone()), |it| lfs::with_known_contents(library, tree, it))?;
        if candidate.name == entry.name { Ok(tree) } else { renamed_tree(&library.repo, &tree, &entry.name) }
    };
    // An adopted copy is compared with what its author wrote.
    let whole = named(&candidate.tree)?;
    let as_written = named(&candidate.as_written)?;
    let mut tree = as_written.clone();
    // A copy that was adopted with edits differs from a source that has not changed.
    if let Some(mut version) = library.head_version(entry)?
        && let Some(edited) = &mut version.edited
        && let Some(hash) = &edited.original_hash
        && (*hash == tree || provenance::has_hash(&library.repo, &candidate.as_written, hash)?)
    {
        // Now the untouched files are known, and a later update can merge against them.
        edited.original_hash = Some(std::mem::replace(&mut tree, version.tree.clone()));
        library.state.put_unlogged(&version)?;
    }
    if let Some(current) = entry.tree().filter(|current| *current != tree)
        && provenance::is_rewritten_from(library, current, &tree, &entry.name)?
    {
        tree = current.to_owned();
        // Whatever the times suggested, it has no edits.
        if let Some(version) = library.head_version(entry)? {
            library.state.put_unlogged(&Version { edited: None, ..version })?;
        }
    }
    let is_adopted = || library.state.named::<Adoption>(&entry.name).map(|places| !places.is_empty());
    if tree == as_written && tree != whole && !(entry.tree() == Some(&tree) && is_adopted()?) {
        tree = whole;
    }
    let Candidate { name, path, plugin, nested, .. } = candidate.clone();
    // Candidates are sorted by name.
    let from_name = scanned.candidates[scanned.candidates.partition_point(|it| it.name < name)..].iter();
    let namesakes = from_name
        .take_while(|it| it.name == name)
        .map(|it| it.path.clone())
        .filter(|it| *it != path)
        .collect();
    Ok(Upstream { name, tree, path, plugin, nested, namesakes, commit: scanned.source.commit.clone() })
}

/// Other tools record only the tree id of what they installed. With its files, an adopted copy's edits are
/// known, and an update merges with just those.
pub fn find_originals(call: &Call, source: &str, location: &Location) -> Result<()> {
    let library = call.library();
    let Location::Git { url, .. } = location else { return Ok(()) };
    let mut unknown = Vec::new();
    for entry in sources::skills_from(library, source)? {
        let Some(version) = library.head_version(&entry)? else { continue };
        let hash = version.edited.as_ref().and_then(|edited| edited.original_hash.clone());
        unknown.extend(hash.filter(|hash| is_id(hash)).map(|hash| (version, hash)));
    }
    let missing = unknown.iter().map(|(_, hash)| hash.clone()).filter(|hash| !library.repo.has(hash));
    let missing: Vec<_> = missing.collect();
    // Without them, every difference is the user's to judge.
    let fetch = |context: &Context| skillyard_fetch::fetch_trees(url, &missing, context);
    let fetched =
        (!missing.is_empty()).then(|| with_network(&library.config, call.options, fetch).ok()).flatten();
    for (version, mut original) in unknown {
        if let Some(folder) = fetched.as_ref().map(|it| it.path().join(&original)).filter(|it| it.is_dir()) {
            let found = scan::scan_folder(call, &folder, &version.name, "", None)?.0;
            original = found.into_iter().find(|it| it.path == ROOT).map_or(original, |it| it.as_written);
        }
        if library.repo.has(&original) {
            let is_untouched =
                provenance::is_rewritten_from(library, &version.tree, &original, &version.name)?;
            let edited = (!is_untouched).then_some(EditedCopy { original_hash: Some(original) });
            library.state.put_unlogged(&Version { edited, ..version })?;
        }
    }
    Ok(())
}

/// For a skill that the Library does not have from this source yet.
pub fn new_entry(transaction: &mut Transaction, source: &str, name: &str) -> Result<SkillRecord> {
    let library = transaction.library();
    let is_builtin = library.active_skill(name)?.is_some_and(|it| it.origin == Origin::Builtin);
    if is_builtin && library.state.get::<Install>(name)?.is_some() {
        let message =
            phrase!("{name} takes the place of the built-in skill of that name, which is installed.");
        let hint = phrase!("Remove it to get the built-in back.");
        transaction.warn(problem!(Code::ShadowsBuiltin, message, hint, name = name).about(name));
    }
    sources::new_entry(library, source, name)
}

/// Makes `upstream` the entry's latest version. Returns the draft that the change was merged into, if any.
pub fn take_upstream(
    transaction: &mut Transaction,
    entry: &mut SkillRecord,
    upstream: &Upstream,
) -> Result<Option<Draft>> {
    if entry.tree() != Some(&upstream.tree) {
        keep_adopted_edits(transaction, entry)?;
    }
    let head = VersionRef::imported(&upstream.tree);
    let leads_here = |offer: &Offer| offer.to.as_ref().is_some_and(|to| to.tree == upstream.tree);
    let offer = transaction.library().state.get::<Offer>(&entry.id)?.filter(leads_here);
    let notes = offer.map(|offer| offer.commits.notes()).unwrap_or_default();
    versions::add_version(
        transaction,
        entry,
        &head,
        Version { commit: upstream.commit.clone(), notes, ..Version::default() },
    )?;
    entry.head = Some(head);
    (entry.path, entry.namesakes) = (Some(upstream.path.clone()), upstream.namesakes.clone());
    entry.upstream_name = Some(upstream.name.clone()).filter(|name| *name != entry.name);
    (entry.plugin, entry.nested, entry.gone_upstream) = (upstream.plugin.clone(), upstream.nested, false);
    transaction.put(entry)?;
    merging::into_own(transaction, entry)
}

/// Edits that came in with an adopted copy become changes of its folders, or else the user's own version, so
/// that the update merges with them instead of replacing them.
fn keep_adopted_edits(transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
    let library = transaction.library();
    let Some(Version { edited: Some(edited), tree, name, .. }) = library.head_version(entry)? else {
        return Ok(());
    };
    if library
        .active_skill(&name)?
        .is_some_and(|holder| holder.id != entry.id && holder.origin != Origin::Custom)
    {
        return Ok(());
    }
    let untouched = edited.original_hash.unwrap_or_default();
    if library.repo.has(&untouched) && joining::is_only_in_global_folders(library, entry)? {
        let original = VersionRef::imported(&untouched);
        versions::add_version(transaction, entry, &original, Version::default())?;
        return joining::rebase_folders(transaction, &name, &VersionRef::imported(&tree), &original);
    }
    let original = Base::new(entry.id.clone(), "original".to_owned(), untouched);
    if library.own_version(&name)?.is_none() {
        let install = library.state.get::<Install>(&name)?;
        versions::add_own_version(
            transaction,
            &name,
            &tree,
            "The edits that it had when it was adopted.",
            Some(original.clone()),
        )?;
        // This is no wish to install it.
        transaction.set_json(Install::KIND, &name, install.map(serde_json::to_value).transpose()?)?;
    }
    if library.own_base(&name)? == entry.as_base() {
        let draft = versions::open_draft(transaction, entry)?;
        transaction.put(&Draft { base: Some(original), ..draft })?;
    }
    Ok(())
}
