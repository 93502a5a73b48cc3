//! Checking sources for new versions, and taking them.

use crate::api::{self, AvailableUpdate, MergeConflict, Problem, Updated, Updates, Wording};
use crate::folders::{Scopes, assignments};
use crate::remotes::team::warnings::hidden_update;
use crate::scan::{Scanned, is_markdown, with_network};
use crate::state::{Draft, Entry, Head, Install, Offer, Source};
use crate::upstream::{skipped_reason, successors};
use crate::write::Transaction;
use crate::{Call, Result, Yard, health, present};
use skillyard_fetch::{Fetched, Location};

/// Enough to hide each other's waiting, and few enough not to be throttled.
const FETCHES_AT_ONCE: usize = 4;

#[derive(Default)]
struct Checked {
    scans: Vec<Scanned>,
    failures: Vec<Problem>,
}

fn fetch_all(call: &Call, sources: Vec<Source>) -> Result<Checked> {
    let (config, options) = (&call.config, call.options);
    let fetch = |location: &Location| {
        with_network(config, options, |it| skillyard_fetch::fetch_location(location, it))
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
            match fetched.and_then(|fetched| scan_again(call, id, &fetched)) {
                Ok(scanned) => checked.scans.push(scanned),
                Err(error) => checked.failures.push(error.into_problem()),
            }
            options.stop_if_cancelled()?;
        }
    }
    Ok(checked)
}

fn scan_again(call: &Call, source: &str, fetched: &Fetched) -> Result<Scanned> {
    let mut scanned = call.scan(fetched, "")?;
    scanned.source.id = source.to_owned();
    call.find_originals(source, &fetched.location)?;
    // A scan of the whole source passes over single files, which were added by their own address.
    for path in call.entries_from(source)?.into_iter().filter_map(|entry| entry.path) {
        if is_markdown(&path)
            && fetched.root.join(&path).is_file()
            && scanned.candidates.iter().all(|it| it.path != path)
        {
            let single = call.scan(fetched, &path)?;
            scanned.candidates.extend(single.candidates);
            scanned.candidates.sort_by(|a, b| a.name.cmp(&b.name));
            scanned.skipped.extend(single.skipped);
        }
    }
    Ok(scanned)
}

/// Records what each scan offers. Returns the skills that could not be read upstream.
fn record(yard: &Yard, scans: &[Scanned]) -> Result<Vec<Problem>> {
    let mut unreadable = Vec::new();
    for scanned in scans {
        yard.state.put_unlogged(&scanned.source)?;
        let entries = yard.entries_from(&scanned.source.id)?;
        for (entry, successor) in entries.iter().zip(successors(&entries, scanned)) {
            let to = successor.map(|candidate| yard.upstream(entry, candidate, scanned)).transpose()?;
            let reason = skipped_reason(entry, scanned).filter(|_| to.is_none());
            let from = entry.tree().unwrap_or_default().to_owned();
            let offer = Offer { entry: entry.id.clone(), name: entry.name.clone(), from, to };
            if reason.is_none() && offer.is_current(entry) {
                yard.state.put_unlogged(&offer)?;
            } else {
                yard.state.delete_unlogged(&offer)?;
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

fn describe(yard: &Yard, scopes: &Scopes, entry: &Entry, offer: &Offer) -> Result<AvailableUpdate> {
    let is_installed = yard.state.get::<Install>(&entry.name)?.is_some();
    let new_tree = offer.to.as_ref().map(|to| to.tree.as_str()).filter(|tree| *tree != offer.from);
    let known = match is_installed {
        true => yard.accepted(&entry.name)?.findings,
        false => yard.asked(&entry.name, &offer.from)?.finding_keys,
    };
    let new_findings = new_tree.map_or(Ok(Vec::new()), |it| yard.findings_beyond(&entry.name, it, &known))?;
    let is_edited = yard.own_base(&entry.name)?.is_some_and(|base| base.entry == entry.id)
        || yard.head_version(entry)?.is_some_and(|version| version.edited.is_some());
    let pinned =
        scopes.manifests().filter(|(_, it)| it.skills.get(&entry.name).is_some_and(|it| it.pin.is_some()));
    Ok(AvailableUpdate {
        id: entry.id.clone(),
        name: entry.name.clone(),
        source_id: entry.source.clone().unwrap_or_default(),
        from: entry.head.clone().unwrap_or_else(|| Head::imported(&offer.from)).label,
        to: offer.to.as_ref().map(|to| Head::imported(&to.tree).label),
        moved_to: offer.to.as_ref().filter(|to| to.moved_from(entry)).map(|to| to.path.clone()),
        asks_for_more: new_tree
            .filter(|_| is_installed)
            .map_or(Ok(None), |it| yard.asks_for_more(&entry.name, it))?,
        new_findings,
        merges: is_edited && new_tree.is_some(),
        pinned: pinned.map(|(project, _)| scopes.project_id(project)).collect(),
    })
}

fn describe_all(yard: &Yard, offers: &[(Entry, Offer)]) -> Result<Vec<AvailableUpdate>> {
    let scopes = Scopes::load(yard)?;
    offers.iter().map(|(entry, offer)| describe(yard, &scopes, entry, offer)).collect()
}

/// What the user asked about. With nothing named, that is everything.
struct Selection {
    sources: Vec<Source>,
    entries: Vec<Entry>,
}

impl Selection {
    fn new(yard: &Yard, skills: &[String], sources: &[String]) -> Result<Self> {
        if skills.is_empty() && sources.is_empty() {
            return Ok(Self { sources: yard.sources()?, entries: Vec::new() });
        }
        let mut entries = Vec::new();
        for skill in skills {
            let found = yard.find(skill)?;
            // A name stands for the imported skill, also when the user's own version shadows it.
            let mut named = if found.id == *skill && found.source.is_some() {
                vec![found.clone()]
            } else {
                yard.entries(&found.name)?
            };
            named.retain(|entry| entry.source.is_some());
            if named.is_empty() {
                let hint = "Only imported skills have one. A team's come with a sync, and built-in ones with Skillyard.";
                refuse!("no_source", "{name} has no source to update from.", hint, name = found.name);
            }
            entries.extend(named);
        }
        Ok(Self {
            sources: sources.iter().map(|source| yard.find_source(source)).collect::<Result<_>>()?,
            entries,
        })
    }

    fn to_fetch(&self, yard: &Yard) -> Result<Vec<Source>> {
        let is_needed = |source: &Source| {
            self.sources.iter().any(|chosen| chosen.id == source.id)
                || self.entries.iter().any(|entry| entry.source.as_ref() == Some(&source.id))
        };
        Ok(yard.sources()?.into_iter().filter(is_needed).collect())
    }

    fn offers(&self, yard: &Yard) -> Result<Vec<(Entry, Offer)>> {
        let mut offers = yard.current_offers()?;
        offers.retain(|(entry, _)| {
            self.entries.iter().any(|chosen| chosen.id == entry.id)
                || self.sources.iter().any(|source| entry.source.as_ref() == Some(&source.id))
        });
        Ok(offers)
    }
}

pub fn check(call: &Call, request: api::CheckUpdates) -> Result<Updates> {
    let selection = Selection::new(call, &[], &request.sources)?;
    let Checked { scans, failures: mut problems } = fetch_all(call, selection.to_fetch(call)?)?;
    let transaction = call.state.begin()?;
    problems.extend(record(call, &scans)?);
    let updates = describe_all(call, &selection.offers(call)?)?;
    if !call.options.dry_run {
        call.repo.save()?;
        transaction.commit()?;
        crate::write::announce(call);
    }
    Ok(Updates { updates, problems })
}

pub fn pending(call: &Call, _: api::PendingUpdates) -> Result<Updates> {
    Ok(Updates { updates: describe_all(call, &call.current_offers()?)?, problems: Vec::new() })
}

pub fn apply(call: &Call, request: api::Update) -> Result<Updated> {
    let selection = Selection::new(call, &request.skills, &request.sources)?;
    let mut checked =
        if request.checked { Checked::default() } else { fetch_all(call, selection.to_fetch(call)?)? };
    if checked.scans.is_empty() && !checked.failures.is_empty() {
        let first = checked.failures.remove(0);
        return Err(first.with_details(checked.failures).into());
    }

    let mut transaction = call.begin()?;
    record(&transaction, &checked.scans)?.into_iter().for_each(|problem| transaction.warn(problem));
    let mut offers = selection.offers(&transaction)?;
    if !request.checked {
        // What an earlier check found in a source that has just failed may be out of date.
        offers
            .retain(|(entry, _)| checked.scans.iter().any(|it| entry.source.as_ref() == Some(&it.source.id)));
    }
    for entry in &selection.entries {
        let source = transaction.state.get::<Source>(entry.source.as_deref().unwrap_or_default())?;
        if let Some(source) = source.filter(|source| source.location.is_none()) {
            let message = "It is not known where {name} came from, so it cannot be updated.";
            let hint = "Add its source, and install that skill in place of the one in {source}.";
            transaction.warn(problem!(
                "no_source",
                message,
                hint,
                name = entry.name,
                source = present::source(&source).label
            ));
        }
    }
    offers.retain(|(entry, _)| !transaction.leaves_out(&entry.name));
    let updated = describe_all(&transaction, &offers)?;
    let (mut merged, mut conflicts, mut taken) = (Vec::new(), Vec::new(), Vec::new());
    for (mut entry, offer) in offers {
        let Some(upstream) = offer.to else {
            transaction.put(&Entry { gone_upstream: true, ..entry })?;
            continue;
        };
        if let Some(draft) = transaction.take_upstream(&mut entry, &upstream)? {
            conflicts.extend(
                draft.conflicts.into_keys().map(|path| MergeConflict { name: draft.name.clone(), path }),
            );
            merged.push(draft.name);
        }
        transaction.join_twins(&entry.name)?;
        taken.push(entry);
    }
    let mut undelivered = undelivered(&mut transaction, &taken, &merged)?;
    for name in &undelivered {
        let files =
            transaction.state.get::<Draft>(name)?.into_iter().flat_map(|draft| draft.conflicts.into_keys());
        let found: Vec<_> = files.map(|path| MergeConflict { name: name.clone(), path }).collect();
        conflicts.retain(|conflict| conflict.name != *name);
        conflicts.extend(found);
    }
    let has_failures = !checked.failures.is_empty();
    let wording = summary(&updated, &undelivered, has_failures);
    let mut outcome = transaction.commit(wording)?;
    // That a folder cannot be written shows only now.
    for name in outcome.failures.iter().filter_map(|failure| failure.skill.clone()) {
        if updated.iter().any(|update| update.name == name) && !undelivered.contains(&name) {
            undelivered.push(name);
            outcome.wording = summary(&updated, &undelivered, has_failures);
            outcome.summary = outcome.wording.summary(outcome.direction);
        }
    }
    outcome.failures.extend(checked.failures);
    Ok(Updated { updated, merged, conflicts, undelivered, outcome })
}

/// The installed names whose agents stay with the text that they had, each with a warning that says why.
fn undelivered(transaction: &mut Transaction, updated: &[Entry], merged: &[String]) -> Result<Vec<String>> {
    let waiting = transaction.settle()?;
    let plan = transaction.plan_folders()?;
    transaction.send_conflicts_to_drafts(&plan)?;
    let (scopes, mut names) = (transaction.scopes()?, Vec::new());
    for entry in updated {
        let name = &entry.name;
        let given: Vec<_> =
            assignments(transaction, &scopes, name)?.into_iter().filter_map(|it| it.target).collect();
        let is_given = given.iter().any(|target| target.tree() == entry.tree());
        let is_held_up = plan.stuck.iter().any(|stuck| stuck.place.name == *name)
            || waiting.iter().any(|request| request.name == *name);
        if !is_held_up && (is_given || given.is_empty()) {
            continue;
        }
        names.push(name.clone());
        let reason = hidden_update(transaction, name)?.or(transaction.kept_out_by_adopted(entry)?);
        let fault = |message, hint| problem!("not_delivered", message, hint, name = name).about(name);
        let reason = match (reason, transaction.state.get::<Draft>(name)?) {
            (Some(reason), _) => reason,
            // Committing tells of these.
            _ if is_held_up => continue,
            (None, Some(draft)) if merged.contains(name) => health::merged(&draft),
            _ if transaction.holds_its_name(entry)? => fault(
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

fn summary(updated: &[AvailableUpdate], undelivered: &[String], has_failures: bool) -> Wording {
    match updated {
        [] if has_failures => wording!("The sources that could be fetched have no updates"),
        [] => wording!("Everything is up to date"),
        [gone] if gone.to.is_none() => {
            wording!("Kept {name}, which was deleted from its source", name = gone.name)
        }
        _ if undelivered.is_empty() => {
            let names: Vec<_> = updated.iter().map(|update| update.name.clone()).collect();
            Wording::counted(&names, "Updated {name}", "Updated {count} skills")
        }
        [only] => {
            wording!("Fetched a new version of {name}, which your agents do not have yet", name = only.name)
        }
        _ => wording!(
            "Fetched new versions of {count} skills. Your agents do not have {waiting} of them yet",
            count = updated.len(),
            waiting = undelivered.len()
        ),
    }
}
