//! One merge with one commit of the remote, as one operation.

use super::layout::Snapshot;
use super::merge::{Clashes, merge, merge_map};
use super::rivals::{self, Answers, Rivals};
use super::sync_base::{Rewind, SyncBase};
use super::synced_skill::SyncedSkill;
use super::{take, teams};
use crate::Result;
use crate::api::{Code, Outcome, Problem, Wording};
use crate::library::Library;
use crate::library::privacy::Purged;
use crate::library::remotes::{self, Remote};
use crate::storage::state::Record;
use crate::write::{self, Call, Transaction, install};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Round {
    pub outcome: Option<Outcome>,
    pub received: Vec<String>,
    pub sent: Vec<String>,
    /// To be pushed.
    pub commit: Option<String>,
    /// If there are any, nothing was done: their sources must be asked first, without the lock.
    pub open: Vec<Rivals>,
}

pub fn run(call: &Call, remote: &Remote, tip: Option<String>, answers: &Answers) -> Result<Round> {
    let library = call.library();
    let mut transaction = call.begin()?;
    transaction.restores = true;
    // It may have been removed during the fetch.
    if remotes::remote(library, &remote.id)?.url != remote.url {
        return Ok(Round::default());
    }
    let mut sync_base = SyncBase::of(library, remote)?;
    let theirs = Snapshot::open(&library.repo, remote, tip.as_deref())?;
    let base = Snapshot::open(
        &library.repo,
        remote,
        base_commit(&mut transaction, remote, &mut sync_base, &theirs, tip.as_deref())?.as_deref(),
    )?;
    if base.has_skills()? && !theirs.has_skills()? {
        return Err(emptied(remote).into());
    }
    let rewinds = sync_base.rewinds(library)?;
    let operation = library.state.latest_operation()?;
    let mut names = names_to_compare(call.library(), &sync_base, &base, &theirs, &rewinds)?;
    names.extend(rivals::names_in_standoff(transaction.library())?);

    let mut round = Round::default();
    let mut taken = Rewind { url: remote.url.clone(), after: operation, ..Rewind::default() };
    let mut compared = Vec::new();
    let mut purges = theirs.purges.clone();
    for name in names {
        call.options.stop_if_cancelled()?;
        let purged = library.state.named::<Purged>(&name)?;
        let there = theirs.synced(&name)?;
        there.iter().try_for_each(|there| there.note_purges(library, &purged, &mut purges))?;
        let as_here =
            |synced: Option<SyncedSkill>| synced.map(|it| it.without_purged(call, &purged)).transpose();
        let then = as_here(base.synced(&name)?)?;
        let ours = SyncedSkill::of(library, &name)?;
        // Skillyard never deletes a synced skill, so one that is gone was lost, and is sent again.
        let mut other = as_here(there.clone())?.or_else(|| then.clone()).unwrap_or_default();
        let mut then = then.unwrap_or_default();
        if then.choices.labelling != other.choices.labelling && theirs.lacks_labelling(&name)? {
            other.choices.labelling = then.choices.labelling.clone();
        }
        then.choices = rewinds.iter().fold(then.choices, |then, it| it.choices(&name, then));
        let mut ruling = rivals::judge_rivals(&mut transaction, &name, &mut then, [&ours, &other], answers)?;
        round.open.append(&mut ruling.open);
        if !round.open.is_empty() {
            continue;
        }
        let (merged, clashes) = merge(&name, &then.choices, [&ours, &other], &ruling);
        let arriving: Vec<_> = merged
            .needed()
            .filter(|(id, it)| ours.versions.get(*id).is_none_or(|old| old.label != it.label))
            .collect();
        arriving.iter().try_for_each(|(_, version)| theirs.check_files(&name, &version.tree))?;
        if merged != ours {
            take::take_skill(&mut transaction, &name, &ours, &merged)?;
        }
        tell_of(&mut transaction, &name, &clashes);
        if merged.choices != ours.choices || !arriving.is_empty() {
            round.received.push(name.clone());
        }
        let mut left_there = other.choices.skills;
        left_there.retain(|id, _| ruling.kept_apart.contains(id));
        compared.push((name, ours.choices, there, merged, left_there));
    }
    if !round.open.is_empty() {
        return Ok(round);
    }
    let their_teams = theirs.teams.clone().unwrap_or_default();
    let base_teams = rewinds.iter().fold(base.teams.clone().unwrap_or_default(), |teams, it| it.teams(teams));
    let our_teams = teams::of(library, &base_teams.clone().into_iter().chain(their_teams.clone()).collect())?;
    let merged_teams = merge_map([&base_teams, &our_teams, &their_teams], |_, theirs| theirs.cloned());
    teams::take(&mut transaction, &our_teams, &merged_teams)?;
    install::warn_of_projects_without(&mut transaction, &round.received)?;
    write::reconcile(&mut transaction)?;

    // What goes out is read back from the Library, so the remote never says what this machine does not.
    let mut outgoing = Vec::new();
    let mut waiting = Vec::new();
    sync_base.held.clear();
    for (name, before, there, merged, left_there) in compared {
        let mut synced = SyncedSkill { choices: SyncedSkill::of(library, &name)?.choices, ..merged };
        if synced.choices != before {
            taken.names.insert(name.clone(), [before, synced.choices.clone()]);
        }
        synced.choices.skills.extend(left_there);
        let there = there.unwrap_or_default();
        let (fit, objections) = synced.fit_to_leave(library, &name, &there)?;
        sync_base.held.extend((!objections.is_empty()).then(|| name.clone()));
        let Some(synced) = fit else {
            waiting.extend(objections);
            continue;
        };
        objections.into_iter().for_each(|objection| transaction.warn(objection));
        if synced != there {
            round.sent.push(name.clone());
            outgoing.push((name, synced));
        }
    }
    if !outgoing.is_empty() || merged_teams != their_teams {
        let message = match &round.sent[..] {
            [name] => format!("Sync {name}"),
            names => format!("Sync {} skills", names.len()),
        };
        let tree = theirs.with(&outgoing, merged_teams.clone(), purges)?;
        round.commit = Some(library.repo.commit_onto(&library.config, tip.as_deref(), &tree, &message)?);
    } else if theirs.teams.is_none() && waiting.is_empty() {
        let hint = phrase!("Check the address, or sync on the machine that has your skills first.");
        refuse!(Code::EmptyRemote, "{url} is empty, and so is this Library.", hint, url = remote.url);
    }

    sync_base.operation = Some(operation).filter(|_| round.commit.is_none());
    (sync_base.commit, sync_base.sent) = (tip, round.commit.clone().map(|commit| (commit, operation)));
    library.state.put_unlogged(&sync_base)?;
    rewinds.iter().try_for_each(|rewind| library.state.delete_unlogged(rewind))?;
    if !transaction.changes.is_empty() {
        taken.teams = [our_teams, merged_teams];
        library.state.put_unlogged(&taken)?;
        transaction.delete::<Rewind>(&taken.key())?;
    }
    let mut outcome = transaction.commit(summary(&round.received).with("remote", &remote.id))?;
    outcome.failures.extend(waiting);
    round.outcome =
        Some(outcome).filter(|it| it.changed || !it.warnings.is_empty() || !it.failures.is_empty());
    Ok(round)
}

/// The skills that either side has changed since `base`.
fn names_to_compare(
    library: &Library,
    sync_base: &SyncBase,
    base: &Snapshot,
    theirs: &Snapshot,
    rewinds: &[Rewind],
) -> Result<BTreeSet<String>> {
    let mut names = sync_base.names_to_send(library)?;
    if sync_base.operation.is_none() {
        names.extend(theirs.names_unlike(None)?);
    }
    names.extend(theirs.names_unlike(Some(base))?);
    names.extend(rewinds.iter().flat_map(|rewind| rewind.names.keys().cloned()));
    Ok(names)
}

fn summary(received: &[String]) -> Wording {
    match received {
        [] => wording!("Synced with {remote}"),
        _ => Wording::counted(
            received,
            phrase!("Synced {name} with {remote}"),
            phrase!("Synced {count} skills with {remote}"),
        ),
    }
}

/// The last synced commit, or of a remote that has gone back in time, the last that it still has.
fn base_commit(
    transaction: &mut Transaction,
    remote: &Remote,
    sync_base: &mut SyncBase,
    theirs: &Snapshot,
    tip: Option<&str>,
) -> Result<Option<String>> {
    let library = transaction.library();
    tip.map_or(Ok(()), |tip| sync_base.confirm(library, tip))?;
    if theirs.teams.is_none() {
        if Snapshot::open(&library.repo, remote, sync_base.commit.as_deref())?.teams.is_some() {
            return Err(emptied(remote).into());
        }
        if let Some(file) = theirs.foreign_file()? {
            let message = phrase!("{url} is not one of your libraries: it has {file}.");
            let hint = phrase!(
                "Nothing was sent. Use an empty repository, or if it is a team's, remove the remote and add it as that."
            );
            refuse!(Code::NotALibrary, message, hint, url = remote.url, file = file);
        }
    }
    let Some((commit, tip)) = sync_base.commit.as_deref().zip(tip) else { return Ok(None) };
    let base = library.repo.common_ancestor(commit, tip)?;
    if base.as_deref() != Some(commit) {
        sync_base.operation = None;
        let message = phrase!("The history of {url} was rewritten, so what it has lost is sent again.");
        transaction.warn(problem!(Code::RewoundRemote, message, "", url = remote.url));
    }
    Ok(base)
}

fn emptied(remote: &Remote) -> Problem {
    let hint = phrase!(
        "Nothing was changed. To fill it again from this machine, remove the remote {name} and add it anew."
    );
    problem!(
        Code::EmptyRemote,
        "{url} had your Library, and no longer does.",
        hint,
        url = remote.url,
        name = remote.id
    )
}

fn tell_of(transaction: &mut Transaction, name: &str, clashes: &Clashes) {
    if clashes.gave_way {
        let message =
            phrase!("A setting of {name} was changed on another machine too, and that one synced first.");
        transaction.warn(
            problem!(Code::GaveWay, message, "Set it again if you want yours.", name = name).about(name),
        );
    }
    if clashes.rescued {
        let message = phrase!("{name} was removed on one machine and changed on another, so it stays.");
        transaction.warn(
            problem!(Code::RemovalOverruled, message, "Remove it again if you like.", name = name)
                .about(name),
        );
    }
}
