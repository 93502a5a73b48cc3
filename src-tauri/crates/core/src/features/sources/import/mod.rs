//! Looking into a source, and taking skills from it.

mod choice;

use super::scan::{self, Candidate, Scanned, without_builds};
use super::upstream::{self, contents};
use super::whole;
use crate::Result;
use crate::api::{self, Added, Code, Companions, Found, FoundPreview, FoundStatus, Problem, Scan, Wording};
use crate::config::network::with_network;
use crate::deploy::folders::Ahead;
use crate::features::skills;
use crate::library::{Library, drafts, names_of, privacy, sources};
use crate::storage::state::{Install, SkillRecord};
use crate::storage::{index, repo};
use crate::write::install::{self, InstallAs};
use crate::write::{Call, Transaction, joining, siblings};
use choice::{choose, nested_left_out};
use std::collections::{HashMap, HashSet};

fn fetch_and_scan(call: &Call, source: &str) -> Result<Scanned> {
    let fetched = with_network(&call.library().config, call.options, |context| {
        skillyard_fetch::fetch(source, context)
    })?;
    // Locks and remotes get the address.
    if privacy::has_known_token(&fetched.location.address()) {
        let hint = phrase!("Download it yourself and add the file, or use an address without the token.");
        refuse!(Code::SecretInAddress, "That address has a token in its path, so it is not recorded.", hint);
    }
    let scanned = scan::scan(call, &fetched, fetched.subpath.as_deref().unwrap_or_default())?;
    if !scanned.candidates.is_empty() {
        return Ok(scanned);
    }
    let source = sources::describe(&scanned.source).address;
    let Some(first) = scanned.skipped.first() else {
        let hint = phrase!("Choose the folder of a skill, or one that holds such folders.");
        refuse!(
            Code::NoSkills,
            "{source} has no SKILL.md, and no Markdown file with a name and a description.",
            hint,
            source = source
        );
    };
    let unusable =
        scanned.skipped.iter().skip(1).map(|it| Problem::new(Code::Skipped, it.wording.clone()).at(&it.path));
    let message = phrase!("{source} has no usable SKILL.md. {path}: {reason}");
    let problem =
        problem!(Code::NoSkills, message, "", source = source, path = first.path, reason = first.wording);
    Err(problem.with_details(unusable.collect()).into())
}

/// The Library's entries from this source, by the path of the candidate that continues them.
fn known<'a>(library: &Library, scanned: &'a Scanned) -> Result<HashMap<&'a str, Vec<SkillRecord>>> {
    let entries = sources::skills_from(library, &scanned.source.id)?;
    let mut known = HashMap::<_, Vec<_>>::new();
    for (successor, entry) in upstream::successors(library, &entries, scanned)?.into_iter().zip(entries) {
        if let Some(candidate) = successor {
            known.entry(candidate.path.as_str()).or_default().push(entry);
        }
    }
    Ok(known)
}

pub fn scan(call: &Call, request: api::ScanSource) -> Result<Scan> {
    let library = call.library();
    let scanned = fetch_and_scan(call, &request.source)?;
    let selected: HashSet<_> = choose(&scanned, &[])?.into_iter().map(|candidate| &candidate.path).collect();
    let known = known(library, &scanned)?;
    library.index.keep_summaries(scanned.candidates.iter().filter_map(Candidate::summary))?;
    let keys: Vec<_> = without_builds(&scanned).map(|it| (it.tree.as_str(), it.name.as_str())).collect();
    let mut found = Vec::new();
    for (candidate, summary) in without_builds(&scanned).zip(library.index.summaries(&library.repo, &keys)?) {
        let own = known.get(candidate.path.as_str()).map(Vec::as_slice).unwrap_or_default();
        let status = match own.first() {
            None => FoundStatus::New,
            Some(entry) if upstream::upstream(library, entry, candidate, &scanned)?.differs_from(entry) => {
                FoundStatus::Changed
            }
            Some(_) => FoundStatus::Same,
        };
        let namesake = library.entries(&candidate.name)?.into_iter().find(|entry| !own.contains(entry));
        let Candidate { name, path, tree, plugin, nested, .. } = candidate.clone();
        found.push(Found {
            selected: selected.contains(&path),
            same_name: namesake.map(|entry| entry.id),
            description: summary.description,
            category: summary.category,
            findings: summary.findings,
            name,
            path,
            plugin,
            tree,
            nested,
            status,
        });
    }
    let id = repo::hash(&serde_json::to_vec(&scanned)?)?;
    library.repo.shelve(&id)?;
    library.index.keep_scan(&id, &scanned)?;
    let warnings = without_builds(&scanned).flat_map(|candidate| candidate.warnings.clone()).collect();
    Ok(Scan { id, source: sources::describe(&scanned.source), found, skipped: scanned.skipped, warnings })
}

pub fn preview(call: &Call, request: api::PreviewFound) -> Result<FoundPreview> {
    let library = call.library();
    library.repo.take_up(None)?;
    let files = library.repo.listing(&request.tree)?;
    let body = skillyard_skill::read(&library.repo.skill_file(&request.tree)?, &request.name)?.skill.body;
    Ok(FoundPreview {
        body,
        review: index::review(&library.repo, &files)?,
        files: files.into_keys().collect(),
    })
}

/// What an earlier scan saw, if its files are still there.
fn scanned_earlier(library: &Library, id: &str) -> Result<Scanned> {
    library.repo.take_up(Some(id))?;
    let is_at_hand = |scanned: &Scanned| scanned.candidates.iter().all(|it| library.repo.has(&it.tree));
    let Some(scanned) = library.index.scan(id)?.filter(is_at_hand) else {
        refuse!(Code::ScanExpired, "The list of that source's skills has expired.", "Add the source again.");
    };
    Ok(scanned)
}

pub fn companions(call: &Call, request: api::GetCompanions) -> Result<Companions> {
    let scanned = scanned_earlier(call.library(), &request.scan)?;
    let chosen = choose(&scanned, &request.skills)?;
    Ok(Companions { companions: choice::companions(call.library(), &scanned, &chosen, &request.without)? })
}

pub fn add(call: &Call, request: api::Add) -> Result<Added> {
    let library = call.library();
    let scanned = if request.scanned {
        scanned_earlier(call.library(), &request.source)?
    } else {
        fetch_and_scan(call, &request.source)?
    };
    let mut chosen = choose(&scanned, &request.skills)?;
    library.index.keep_summaries(chosen.iter().filter_map(|candidate| candidate.summary()))?;
    // Those that were made whole have no summary yet, and are best read on all cores.
    let unread =
        chosen.iter().filter(|it| it.summary().is_none()).map(|it| (it.tree.as_str(), it.name.as_str()));
    library.index.summaries(&library.repo, &Vec::from_iter(unread))?;
    let asked_for = chosen.len();
    let companions = choice::companions(library, &scanned, &chosen, &request.without)?;
    let taken: HashSet<_> = companions.iter().filter(|it| it.taken).map(|it| &it.path).collect();
    chosen.extend(scanned.candidates.iter().filter(|candidate| taken.contains(&candidate.path)));
    let mut notes = choice::notes_on(&companions);
    notes.extend(nested_left_out(&scanned, &chosen, &request));

    let mut transaction = call.begin()?;
    library.state.put_unlogged(&scanned.source)?;
    let mut known = known(library, &scanned)?;
    if request.install && !request.no_global && !transaction.is_dry_run() {
        let new = chosen.iter().filter(|candidate| !known.contains_key(candidate.path.as_str()));
        transaction.ahead = Ahead::start(library, new.map(|candidate| candidate.tree.clone()).collect())?;
    }
    let mut entries = Vec::new();
    let mut warnings = Vec::new();
    for candidate in chosen {
        let own = known.remove(candidate.path.as_str()).unwrap_or_default();
        // The user asked for no update of a companion that they have.
        match own.first().filter(|_| entries.len() >= asked_for) {
            Some(had) => entries.push(had.clone()),
            None => {
                entries.push(import(&mut transaction, &scanned, candidate, own)?);
                warnings.extend(candidate.warnings.iter().cloned());
            }
        }
    }
    whole::condensed(warnings).into_iter().chain(notes).for_each(|note| transaction.warn(note));
    contents::note_contents(library, &scanned)?;
    if request.install {
        let api::Add { no_global, agents, replace, alias, .. } = request;
        let mut referred = entries.split_off(asked_for);
        let how = InstallAs { no_global, agents, replace, alias, in_passing: true };
        entries = install::install_all(&mut transaction, entries, &how)?;
        // One that the user has already stays as they have it, unless it is needed.
        referred.retain(|entry| library.state.get::<Install>(&entry.name).is_ok_and(|it| it.is_none()));
        entries.extend(install::install_all(
            &mut transaction,
            referred,
            &InstallAs { alias: None, replace: false, ..how },
        )?);
        let declined: Vec<_> = companions.into_iter().filter(|it| !it.taken).map(|it| it.name).collect();
        siblings::supply_siblings(&mut transaction, &names_of(&entries), &declined)?;
    }
    let (one, many) = if request.install {
        (
            phrase!("Added and installed {name} from {source}"),
            phrase!("Added and installed {count} skills from {source}"),
        )
    } else {
        (phrase!("Added {name} from {source}"), phrase!("Added {count} skills from {source}"))
    };
    let wording = Wording::counted(&names_of(&entries), one, many)
        .with("source", &sources::describe(&scanned.source).label);
    let skills = skills::skills_of(library, &entries)?;
    Ok(Added { skills, skipped: scanned.skipped, outcome: transaction.commit(wording)? })
}

/// Brings `own`, the entries that a candidate continues, up to date; without any, makes one.
fn import(
    transaction: &mut Transaction,
    scanned: &Scanned,
    candidate: &Candidate,
    mut own: Vec<SkillRecord>,
) -> Result<SkillRecord> {
    let library = transaction.library();
    let name = &candidate.name;
    if own.is_empty() {
        own.push(upstream::new_entry(transaction, &scanned.source.id, name)?);
    }
    for entry in &mut own {
        entry.is_guest = false;
        let mut upstream = upstream::upstream(library, entry, candidate, scanned)?;
        // An adopted copy is made whole when the user adds its source.
        if upstream.tree == candidate.as_written {
            upstream.tree = candidate.tree.clone();
        }
        if let Some(draft) = upstream::take_upstream(transaction, entry, &upstream)? {
            transaction.warn(drafts::merged(&draft));
        }
    }
    joining::join_twins(transaction, name)?;
    joining::kept_out_by_adopted(library, &own[0])?.into_iter().for_each(|problem| transaction.warn(problem));
    Ok(own.remove(0))
}
