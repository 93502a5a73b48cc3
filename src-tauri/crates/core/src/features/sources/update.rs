//! Checking sources for new versions, and taking them.

use super::scan::{self, Scanned};
use super::upstream::{self, behind, commits, contents, forecast, lfs, needs, skipped_reason};
use crate::Result;
use crate::api::{self, AvailableUpdate, MergeConflict, NewInSource, Problem, Updated, Updates, Wording};
use crate::config::network::with_network;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::assignments;
use crate::features::skills::hidden_update;
use crate::library::rights::{self, accepted};
use crate::library::{Library, drafts, noticing, sources};
use crate::storage::contents::is_markdown;
use crate::storage::state::{Commits, Draft, Install, Offer, SkillRecord, Source, VersionRef};
use crate::write::{self, Call, Transaction, flagged, folders, joining};
use skillyard_fetch::{Context, Fetched, Location};
use std::collections::{BTreeSet, HashMap};

/// Enough to hide each other's waiting, and few enough not to be throttled.
const FETCHES_AT_ONCE: usize = 4;

#[derive(Default)]
struct Checked {
    scans: Vec<Scanned>,
    /// By entry.
    commits: HashMap<String, Commits>,
    failures: Vec<Problem>,
}

fn fetch_all(call: &Call, sources: Vec<Source>) -> Result<Checked> {
    let (config, options) = (&call.library().config, call.options);
    let fetch = |location: &Location| {
        with_network(config, options, |it| skillyard_fetch::fetch_with_pointers(location, it))
    };
    let sources: Vec<_> =
        sources.into_iter().filter_map(|source| Some((source.id, source.location?))).collect();
    let mut checked = Checked::default();
    for batch in sources.chunks(FETCHES_AT_ONCE) {
        let fetched: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|(_, location)| scope.spawn(|| fetch(location))).collect();
            threads
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        for ((id, _), fetched) in batch.iter().zip(fetched) {
            match fetched.and_then(|fetched| scan_with_large_files(call, id, &fetched)) {
                Ok(scanned) => {
                    checked.commits.extend(commits::commits_in(call, &scanned)?);
                    checked.scans.push(scanned);
                }
                Err(error) => checked.failures.push(error.into_problem()),
            }
            options.stop_if_cancelled()?;
        }
    }
    Ok(checked)
}

/// Git LFS files are downloaded only once a skill in the Library turns out to lack one.
fn scan_with_large_files(call: &Call, source: &str, with_pointers: &Fetched) -> Result<Scanned> {
    let library = call.library();
    let scanned = scan_again(call, source, with_pointers)?;
    if with_pointers.large_files.is_empty() {
        return Ok(scanned);
    }
    let entries = sources::skills_from(library, source)?;
    for (entry, successor) in entries.iter().zip(upstream::successors(library, &entries, &scanned)?) {
        if !upstream::offer(library, entry, successor, &scanned)?.pointers.is_empty() {
            let fetch = |it: &Context| skillyard_fetch::fetch_location(&with_pointers.location, it);
            return scan_again(call, source, &with_network(&library.config, call.options, fetch)?);
        }
    }
    Ok(scanned)
}

fn scan_again(call: &Call, source: &str, fetched: &Fetched) -> Result<Scanned> {
    let mut scanned = scan::scan(call, fetched, "")?;
    scanned.source.id = source.to_owned();
    upstream::find_originals(call, source, &fetched.location)?;
    // A scan of the whole source passes over single files, which were added by their own address.
    for path in sources::skills_from(call.library(), source)?.into_iter().filter_map(|entry| entry.path) {
        if is_markdown(&path)
            && fetched.root.join(&path).is_file()
            && scanned.candidates.iter().all(|it| it.path != path)
        {
            let single = scan::scan(call, fetched, &path)?;
            scanned.candidates.extend(single.candidates);
            scanned.candidates.sort_by(|a, b| a.name.cmp(&b.name));
            scanned.skipped.extend(single.skipped);
        }
    }
    Ok(scanned)
}

/// Records what each scan offers. Returns the skills that could not be read upstream.
fn record(library: &Library, checked: &Checked) -> Result<Vec<Problem>> {
    let mut unreadable = Vec::new();
    for scanned in &checked.scans {
        library.state.put_unlogged(&scanned.source)?;
        contents::note_contents(library, scanned)?;
        let entries = sources::skills_from(library, &scanned.source.id)?;
        for (entry, successor) in entries.iter().zip(upstream::successors(library, &entries, scanned)?) {
            let commits = checked.commits.get(&entry.id).cloned().unwrap_or_default();
            let offer = Offer { commits, ..upstream::offer(library, entry, successor, scanned)? };
            let reason = skipped_reason(entry, scanned).filter(|_| offer.to.is_none());
            let lost = lfs::would_lose(library, &offer);
            if reason.is_none() && lost.is_empty() && offer.is_current(entry) {
                library.state.put_unlogged(&offer)?;
            } else {
                library.state.delete_unlogged(&offer)?;
            }
            if !lost.is_empty() {
                let message = "The update of {name} is held back, since it would replace a file with its Git LFS pointer.";
                let held =
                    problem!("lfs_unavailable", message, "Your version stays as it is.", name = entry.name);
                unreadable.push(held.warning().about(&entry.name).with_details(lost));
            }
            unreadable.extend(reason.map(|reason| {
                let (message, hint) =
                    ("{name} cannot be read in its source. {reason}", "Your version stays as it is.");
                problem!("unreadable_upstream", message, hint, name = entry.name, reason = reason)
                    .warning()
                    .about(&entry.name)
            }));
        }
    }
    Ok(unreadable)
}

fn describe(
    library: &Library,
    scopes: &Scopes,
    entry: &SkillRecord,
    offer: &Offer,
) -> Result<AvailableUpdate> {
    let install = library.state.get::<Install>(&entry.name)?;
    let is_installed = install.is_some();
    let new_tree = offer.to.as_ref().map(|to| to.tree.as_str()).filter(|tree| *tree != offer.from);
    let known = match is_installed {
        true => accepted::accepted(library, &entry.name)?.findings,
        false => rights::asked(library, &entry.name, &offer.from)?.finding_keys,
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

fn describe_all(library: &Library, offers: &[(SkillRecord, Offer)]) -> Result<Vec<AvailableUpdate>> {
    let scopes = Scopes::load(library)?;
    offers.iter().map(|(entry, offer)| describe(library, &scopes, entry, offer)).collect()
}

/// What the user asked about. With nothing named, that is everything.
struct Selection {
    sources: Vec<Source>,
    entries: Vec<SkillRecord>,
}

impl Selection {
    fn new(library: &Library, skills: &[String], sources: &[String]) -> Result<Self> {
        if skills.is_empty() && sources.is_empty() {
            return Ok(Self { sources: sources::all(library)?, entries: Vec::new() });
        }
        let mut entries = Vec::new();
        for skill in skills {
            let found = library.find(skill)?;
            // A name stands for the imported skill, also when the user's own version shadows it.
            let mut named = if found.id == *skill && found.source.is_some() {
                vec![found.clone()]
            } else {
                library.entries(&found.name)?
            };
            named.retain(|entry| entry.source.is_some());
            if named.is_empty() {
                let hint = "Only imported skills have one. A team's come with a sync, and built-in ones with Skillyard.";
                refuse!("no_source", "{name} has no source to update from.", hint, name = found.name);
            }
            entries.extend(named);
        }
        Ok(Self {
            sources: sources.iter().map(|source| sources::find(library, source)).collect::<Result<_>>()?,
            entries,
        })
    }

    fn to_fetch(&self, library: &Library) -> Result<Vec<Source>> {
        let is_needed = |source: &Source| {
            self.sources.iter().any(|chosen| chosen.id == source.id)
                || self.entries.iter().any(|entry| entry.source.as_ref() == Some(&source.id))
        };
        Ok(sources::all(library)?.into_iter().filter(is_needed).collect())
    }

    fn offers(&self, library: &Library) -> Result<Vec<(SkillRecord, Offer)>> {
        let mut offers = sources::current_offers(library)?;
        offers.retain(|(entry, _)| self.has(entry));
        Ok(offers)
    }

    fn has(&self, entry: &SkillRecord) -> bool {
        self.entries.iter().any(|chosen| chosen.id == entry.id)
            || self.sources.iter().any(|source| entry.source.as_ref() == Some(&source.id))
    }

    /// Of the skills that have no new update.
    fn behind(&self, library: &Library, offers: &[(SkillRecord, Offer)]) -> Result<Vec<Problem>> {
        let offered: BTreeSet<_> = offers.iter().map(|(entry, _)| &entry.id).collect();
        let mut entries = library.state.all::<SkillRecord>()?;
        entries.retain(|entry| self.has(entry) && !offered.contains(&entry.id));
        behind::behind(library, &entries)
    }

    fn updates(&self, library: &Library) -> Result<Updates> {
        let offers = self.offers(library)?;
        Ok(Updates {
            updates: describe_all(library, &offers)?,
            problems: Vec::new(),
            new: contents::new_in(library, &self.sources)?,
            behind: self.behind(library, &offers)?,
        })
    }
}

pub fn check(call: &Call, request: api::CheckUpdates) -> Result<Updates> {
    let library = call.library();
    let selection = Selection::new(library, &[], &request.sources)?;
    let checked = fetch_all(call, selection.to_fetch(library)?)?;
    let mut problems = checked.failures.clone();
    let transaction = library.state.begin()?;
    problems.extend(record(library, &checked)?);
    let updates = Updates { problems, ..selection.updates(library)? };
    if !call.options.dry_run {
        library.repo.save()?;
        transaction.commit()?;
        noticing::announce(library);
    }
    Ok(updates)
}

pub fn pending(call: &Call, _: api::PendingUpdates) -> Result<Updates> {
    let library = call.library();
    Selection::new(library, &[], &[])?.updates(library)
}

pub fn dismiss_new(call: &Call, request: api::DismissNew) -> Result<Vec<NewInSource>> {
    let library = call.library();
    let transaction = library.state.begin()?;
    let new = contents::new_in(library, &Selection::new(library, &[], &request.sources)?.sources)?;
    if !call.options.dry_run {
        new.iter().try_for_each(|it| contents::dismiss_new_in(library, &it.source.id))?;
        transaction.commit()?;
        noticing::announce(library);
    }
    Ok(new)
}

pub fn apply(call: &Call, request: api::Update) -> Result<Updated> {
    let library = call.library();
    let selection = Selection::new(library, &request.skills, &request.sources)?;
    let mut checked =
        if request.checked { Checked::default() } else { fetch_all(call, selection.to_fetch(library)?)? };
    if checked.scans.is_empty() && !checked.failures.is_empty() {
        let first = checked.failures.remove(0);
        return Err(first.with_details(checked.failures).into());
    }

    let mut transaction = call.begin()?;
    let unreadable = record(library, &checked)?;
    let has_failures = !checked.failures.is_empty();
    let has_doubts = !unreadable.is_empty();
    unreadable.into_iter().for_each(|problem| transaction.warn(problem));
    let mut offers = selection.offers(library)?;
    if !request.checked {
        // What an earlier check found in a source that has just failed may be out of date.
        offers
            .retain(|(entry, _)| checked.scans.iter().any(|it| entry.source.as_ref() == Some(&it.source.id)));
    }
    for entry in &selection.entries {
        let source = library.state.get::<Source>(entry.source.as_deref().unwrap_or_default())?;
        if let Some(source) = source.filter(|source| source.location.is_none()) {
            let message = "It is not known where {name} came from, so it cannot be updated.";
            let hint = "Add its source, and install that skill in place of the one in {source}.";
            transaction.warn(problem!(
                "no_source",
                message,
                hint,
                name = entry.name,
                source = sources::describe(&source).label
            ));
        }
    }
    let behind = selection.behind(library, &offers)?;
    offers.retain(|(entry, _)| !flagged::leaves_out(&mut transaction, &entry.name));
    let updated = describe_all(library, &offers)?;
    let (mut merged, mut conflicts, mut taken, mut before) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (mut entry, offer) in offers {
        lfs::warnings_of(&offer).into_iter().for_each(|warning| transaction.warn(warning));
        let Some(upstream) = offer.to else {
            transaction.put(&SkillRecord { gone_upstream: true, ..entry })?;
            continue;
        };
        if let Some(draft) = upstream::take_upstream(&mut transaction, &mut entry, &upstream)? {
            conflicts.extend(
                draft.conflicts.into_keys().map(|path| MergeConflict { name: draft.name.clone(), path }),
            );
            merged.push(draft.name);
        }
        joining::join_twins(&mut transaction, &entry.name)?;
        taken.push(entry);
        before.push(offer.from);
    }
    // Only now, since a sibling may have been renamed by the same update.
    taken
        .iter()
        .zip(before)
        .try_for_each(|(entry, before)| needs::meet_new_needs(&mut transaction, entry, &before))?;
    let mut undelivered = undelivered(&mut transaction, &taken, &merged)?;
    for name in &undelivered {
        let files =
            library.state.get::<Draft>(name)?.into_iter().flat_map(|draft| draft.conflicts.into_keys());
        let found: Vec<_> = files.map(|path| MergeConflict { name: name.clone(), path }).collect();
        conflicts.retain(|conflict| conflict.name != *name);
        conflicts.extend(found);
    }
    for problem in behind {
        undelivered.extend(problem.skill.clone());
        transaction.warn(problem);
    }
    let new = contents::new_in(library, &selection.sources)?;
    let wording = match summary(&updated, &undelivered, has_failures) {
        _ if has_doubts && !has_failures && updated.is_empty() => wording!("Nothing was updated"),
        wording => wording,
    };
    let mut outcome = transaction.commit(wording)?;
    // That a folder cannot be written shows only now.
    for name in outcome.failures.iter().filter_map(|failure| failure.skill.clone()) {
        if updated.iter().any(|update| update.name == name) && !undelivered.contains(&name) {
            undelivered.push(name);
            outcome.wording = summary(&updated, &undelivered, has_failures);
            outcome.summary = outcome.wording.summary(outcome.direction);
            if let Some(id) = outcome.operation {
                library.state.reword(id, &outcome.wording)?;
            }
        }
    }
    outcome.failures.extend(checked.failures);
    Ok(Updated { updated, merged, conflicts, undelivered, new, outcome })
}

/// The installed names whose agents stay with the text that they had, each with a warning that says why.
fn undelivered(
    transaction: &mut Transaction,
    updated: &[SkillRecord],
    merged: &[String],
) -> Result<Vec<String>> {
    let library = transaction.library();
    let waiting = write::reconcile(transaction)?;
    let plan = folders::plan_folders(transaction)?;
    folders::send_conflicts_to_drafts(transaction, &plan)?;
    let (scopes, mut names) = (transaction.scopes()?, Vec::new());
    for entry in updated {
        let name = &entry.name;
        let mut given = assignments(library, &scopes, name)?;
        given.retain(|it| it.target.is_some());
        // The global folders are what agents have nearly everywhere, so no project makes up for them.
        given.truncate(if given.first().is_some_and(|it| it.scope.is_none()) { 1 } else { given.len() });
        let is_given = given.iter().flat_map(|it| &it.target).any(|target| target.tree() == entry.tree());
        let mut kept_out = plan.stuck.iter().map(|stuck| &stuck.place).chain(&plan.blocked);
        let is_held_up = kept_out.any(|place| place.name == *name)
            || plan.held.iter().any(|note| note.skill.as_ref() == Some(name))
            || waiting.iter().any(|request| request.name == *name);
        if !is_held_up && (is_given || given.is_empty()) {
            continue;
        }
        names.push(name.clone());
        let reason = hidden_update(library, name)?.or(joining::kept_out_by_adopted(library, entry)?);
        let fault = |message, hint| problem!("not_delivered", message, hint, name = name).about(name);
        let reason = match (reason, library.state.get::<Draft>(name)?) {
            (Some(reason), _) => reason,
            // Committing tells of these.
            _ if is_held_up => continue,
            (None, Some(draft)) if merged.contains(name) => drafts::merged(&draft),
            _ if library.holds_its_name(entry)? => fault(
                "Your agents stay at the version of {name} that they are held at.",
                "Unpin it to follow.",
            ),
            _ => fault(
                "Your agents have another {name} than the one that was updated.",
                "Install this one in its place.",
            ),
        };
        transaction.warn(reason);
    }
    Ok(names)
}

/// `undelivered` may also name skills whose update was taken earlier.
fn summary(updated: &[AvailableUpdate], undelivered: &[String], has_failures: bool) -> Wording {
    let names = |is_gone: bool| -> Vec<_> {
        updated.iter().filter(|it| it.to.is_none() == is_gone).map(|it| it.name.clone()).collect()
    };
    let (taken, gone) = (names(false), names(true));
    let waiting = taken.iter().filter(|name| undelivered.contains(name)).count();
    match &taken[..] {
        [] if !gone.is_empty() => Wording::counted(
            &gone,
            "Kept {name}, which was deleted from its source",
            "Kept {count} skills that were deleted from their sources",
        ),
        [] if has_failures => wording!("The sources that could be fetched have no updates"),
        [] if !undelivered.is_empty() => Wording::counted(
            undelivered,
            "Nothing new, but your agents still lack the last update of {name}",
            "Nothing new, but your agents still lack the last updates of {count} skills",
        ),
        [] => wording!("Everything is up to date"),
        _ if waiting == 0 => Wording::counted(&taken, "Updated {name}", "Updated {count} skills"),
        [only] => wording!("Fetched a new version of {name}, which your agents do not have yet", name = only),
        _ => wording!(
            "Fetched new versions of {count} skills. Your agents do not have {waiting} of them yet",
            count = taken.len(),
            waiting = waiting
        ),
    }
}
