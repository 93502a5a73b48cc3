//! Making the Library agree with a team's catalogue. It goes by what the Library has, so it is safe to repeat.

use super::session::TeamSession;
use super::{ends_the_sync, following, renames};
use crate::Result;
use crate::api::{Code, OnFlagged, Outcome, Problem, Wording};
use crate::features::skills;
use crate::library::teams::{self, Release, TeamSkill};
use crate::library::{Library, drafts, origin_of, remotes};
use crate::storage::state::{Install, Record, SkillRecord, Version, VersionRef};
use crate::write::{self, Need, Transaction, merging, team_list};
use std::collections::BTreeSet;

const MAX_NOTES_CHARS: usize = 10_000;

const MAX_AUTHOR_CHARS: usize = 100;

fn has_release(library: &Library, skill: &TeamSkill, release: &Release) -> Result<bool> {
    let version =
        library.state.get::<Version>(&Version::key_of(&skill.key(), &release.number.to_string()))?;
    Ok(version.is_some_and(|version| version.tree == release.tree))
}

/// Downloads outside the lock. Returns the versions that cannot be used, by name and number.
pub fn bring_all(
    session: &mut TeamSession,
    skills: &[TeamSkill],
    told: &mut Vec<Problem>,
) -> Result<BTreeSet<(String, u64)>> {
    let mut unusable = BTreeSet::new();
    for skill in skills {
        if skill.listed.renamed_to.is_some()
            && session.call.library().state.get::<SkillRecord>(&skill.key())?.is_none()
        {
            continue;
        }
        for release in &skill.listed.versions {
            session.call.options.stop_if_cancelled()?;
            if has_release(session.call.library(), skill, release)? {
                continue;
            }
            let Err(error) = session.bring(&skill.name, release) else { continue };
            if ends_the_sync(&error) {
                return Err(error);
            }
            unusable.insert((skill.name.clone(), release.number));
            let message = phrase!("Version {version} of {name} in {team} is skipped. {cause}");
            let name = &skill.name;
            let team = &session.remote.id;
            let cause = error.problem().cause();
            let hint = phrase!("The team can withdraw it.");
            let problem = problem!(
                Code::InvalidTeamSkill,
                message,
                hint,
                version = release.number,
                name = name,
                team = team,
                cause = cause
            );
            told.extend(release.withdrawn.is_none().then(|| problem.about(name)));
        }
    }
    Ok(unusable)
}

/// Returns the outcome, and the names of the skills that others changed.
pub fn receive(session: &mut TeamSession, mut told: Vec<Problem>) -> Result<(Outcome, Vec<String>)> {
    renames::follow(session)?;
    let skills = session.skills();
    told.extend(renames::not_followed(session)?);
    told.append(&mut session.told);
    let unusable = bring_all(session, &skills, &mut told)?;
    let mut transaction = session.call.begin()?;
    // One flagged version must not stop a sync.
    transaction.on_flagged = OnFlagged::Hold;
    // It may have been removed during the download.
    remotes::remote(transaction.library(), &session.remote.id)?;
    session.team.ahead.clear();
    transaction.library().state.put_unlogged(&session.team)?;
    transaction.spares_committed_locks = true;
    let mut received = Vec::new();
    for skill in &skills {
        let usable =
            skill.listed.versions.iter().filter(|it| !unusable.contains(&(skill.name.clone(), it.number)));
        if mirror(&mut transaction, skill, &usable.collect::<Vec<_>>())? {
            received.push(skill.name.clone());
        }
    }
    renames::merge_into_followed(session, &mut transaction)?;
    let installs_changed = team_list::follow_list(&mut transaction, session.remote)?;
    if received.is_empty() && session.renamed.is_empty() && !installs_changed {
        // The echo of what the user sent is nothing that they would want to undo.
        transaction.by_itself();
    }
    write::reconcile(&mut transaction)?;
    let names = skills.iter().map(|skill| skill.name.clone()).collect();
    write::locks::point_at_teams(&mut transaction, &names, None)?;
    let scopes = transaction.scopes()?;
    told.extend(session.team.passed_over.values().cloned());
    told.extend(skills::unaccepted(transaction.library(), session.remote)?);
    for skill in skills.iter().filter(|it| it.listed.versions.iter().any(|it| it.withdrawn.is_some())) {
        told.extend(skills::withdrawn_in_use(transaction.library(), &scopes, &skill.name)?);
    }
    told.into_iter().for_each(|problem| transaction.warn(problem));
    let wording = if received.is_empty() {
        wording!("Synced with {team}")
    } else {
        Wording::counted(
            &received,
            phrase!("Received {name} from {team}"),
            phrase!("Received {count} skills from {team}"),
        )
    };
    let mut outcome = transaction.commit(wording.with("team", &session.remote.id))?;
    for (name, renaming) in session.renamed.drain(..) {
        outcome.add_earlier(renaming);
        received.extend((!received.contains(&name)).then_some(name));
    }
    Ok((outcome, received))
}

pub fn add_release(transaction: &mut Transaction, skill: &TeamSkill, release: &Release) -> Result<()> {
    if has_release(transaction.library(), skill, release)? {
        return Ok(());
    }
    let VersionRef { label, tree } = release.head();
    transaction.put(&Version {
        entry: skill.key(),
        name: skill.name.clone(),
        label,
        tree,
        order: release.number,
        notes: release.notes.chars().take(MAX_NOTES_CHARS).collect(),
        author: release.author.chars().take(MAX_AUTHOR_CHARS).collect(),
        time: release.time,
        ..Version::default()
    })
}

/// After a team started over, what the Library still has of its old numbers goes by its files.
fn relabel_lost_versions(
    transaction: &mut Transaction,
    skill: &TeamSkill,
    entry: &SkillRecord,
) -> Result<()> {
    for version in transaction.library().versions(entry)?.into_iter().filter(|version| version.order > 0) {
        if skill.listed.numbered(version.order).is_none_or(|release| release.tree != version.tree) {
            transaction.delete::<Version>(&version.key())?;
            transaction.put(&Version {
                label: VersionRef::imported(&version.tree).label,
                order: 0,
                ..version
            })?;
        }
    }
    Ok(())
}

/// Whether the skill's latest version is now one that is news to the user.
pub fn mirror(transaction: &mut Transaction, skill: &TeamSkill, usable: &[&Release]) -> Result<bool> {
    let library = transaction.library();
    let name = &skill.name;
    let old = library.state.get::<SkillRecord>(&skill.key())?;
    let mut entry = old.clone().unwrap_or_else(|| skill.new_entry());
    if library.state.get::<TeamSkill>(&entry.id)?.as_ref() != Some(skill) {
        library.state.put_unlogged(skill)?;
        relabel_lost_versions(transaction, skill, &entry)?;
        // A withdrawal may bear on what stands in for a version that waits.
        transaction.affect(name, Need::Replan);
    }
    if old.is_none() && skill.listed.renamed_to.is_some() {
        return Ok(false);
    }
    usable.iter().try_for_each(|release| add_release(transaction, skill, release))?;
    let standing = usable.iter().rfind(|release| release.withdrawn.is_none());
    let Some(latest) = standing.or(usable.last()) else { return Ok(false) };
    // With nothing standing it stays where its followers are, so that a restored version moves them.
    let has_head = library.head_version(&entry)?.is_some_and(|it| Some(it.head()) == entry.head);
    if standing.is_some() || !has_head {
        entry.head = Some(latest.head());
    }
    (entry.gone_upstream, entry.is_guest) = (standing.is_none(), false);
    if old.as_ref() == Some(&entry) {
        // The user's own may have come from another of their machines since.
        if following::follow(transaction, skill, &entry)? {
            merge_if_newer(transaction, &entry)?;
        }
        return Ok(false);
    }
    let entries = library.entries(name)?;
    let is_installed = library.state.get::<Install>(name)?.is_some();
    let is_own = entries.iter().any(|it| origin_of(&it.id) != entry.origin && it.tree() == entry.tree());
    if old.is_none() {
        entry.arrival = entries.iter().map(|it| it.arrival + 1).max().unwrap_or(0);
    }
    transaction.put(&entry)?;
    if let Some(before) =
        entries.first().filter(|it| it.id == entry.id && is_installed && !teams::is_withdrawn(it))
        && let Some(release) = before.tree().and_then(|tree| skill.listed.with_tree(tree))
    {
        skills::moved_off(name, release).into_iter().for_each(|note| transaction.warn(note));
    }
    if let Some(before) = entries.first().filter(|it| it.id != entry.id && is_installed && !is_own)
        && library.holds_its_name(&entry)?
    {
        let message = phrase!("Agents now get the team's {name} in place of {other}.");
        let hint = phrase!("To keep that one, pin its version, or install it under another name.");
        transaction.warn(problem!(Code::Shadowed, message, hint, name = name, other = before.id).about(name));
    }
    following::follow(transaction, skill, &entry)?;
    merge_if_newer(transaction, &entry)?;
    Ok(!is_own || entry.gone_upstream)
}

/// Going back to an earlier version is offered among the skill's problems, not done unasked.
pub fn merge_if_newer(transaction: &mut Transaction, entry: &SkillRecord) -> Result<()> {
    let number = |label: &str| label.parse::<u64>().ok();
    let base = transaction.library().own_base(&entry.name)?.and_then(|base| number(&base.label));
    let latest = entry.head.as_ref().and_then(|head| number(&head.label));
    if !entry.gone_upstream
        && base.zip(latest).is_some_and(|(base, latest)| base < latest)
        && let Some(draft) = merging::into_own(transaction, entry)?
    {
        let library = transaction.library();
        let theirs = entry.tree().map(|tree| library.repo.listing(tree)).transpose()?;
        let is_just_theirs =
            draft.conflicts.is_empty() && theirs == Some(transaction.draft_files(&entry.name)?);
        if !is_just_theirs || library.leading_version(&entry.name)?.is_some() {
            transaction.warn(drafts::merged(&draft));
        }
    }
    Ok(())
}
