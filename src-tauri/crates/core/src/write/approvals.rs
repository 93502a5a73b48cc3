//! Recording approvals, and holding back what has none.

use super::transaction::Transaction;
use super::{Need, flagged, locks, team_list};
use crate::Result;
use crate::api::{
    self, Access, Actor, ApprovalRequest, Code, Consent, Direction, OnFlagged, Operation, Origin, Problem,
    Rights,
};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Target, assignments};
use crate::deploy::waiting::{self, needs_approval};
use crate::library::rights::accepted::{self, Accepted};
use crate::library::{Library, origin_of, rights};
use crate::storage::contents;
use crate::storage::files::Listing;
use crate::storage::state::{Approval, Draft, Install, Mark, Placement, Record, Scope, Version, VersionRef};
use std::collections::BTreeSet;
use std::path::Path;

/// Approves all that a version asks for, and with a project as `scope` its use there.
pub fn approve(transaction: &mut Transaction, name: &str, version: &VersionRef, scope: &Scope) -> Result<()> {
    accept_scripts(transaction, name, &version.tree)?;
    accept_findings(transaction, name, &version.tree)?;
    approve_rights(transaction, name, version, scope)
}

/// What the user wrote needs no approval. A project that waits for its first use of a write skill goes on waiting.
pub fn approve_as_own(transaction: &mut Transaction, name: &str, version: &VersionRef) -> Result<()> {
    let begins_to_write = rights::asks_for_more(transaction.library(), name, &version.tree)?
        .is_some_and(|it| it.access.is_some());
    approve(transaction, name, version, &None)?;
    if begins_to_write {
        for (project, manifest) in transaction.scopes()?.manifests() {
            if manifest.skills.contains_key(name) {
                approve_rights(transaction, name, version, &Some(project.to_owned()))?;
            }
        }
    }
    Ok(())
}

pub fn accept_scripts(transaction: &mut Transaction, name: &str, tree: &str) -> Result<()> {
    let library = transaction.library();
    let accepted = accepted::accepted(library, name)?;
    if accepted.scripts || rights::asked(library, name, tree)?.scripts.is_empty() {
        return Ok(());
    }
    transaction.put(&Accepted { scripts: true, ..accepted })
}

pub fn accept_findings(transaction: &mut Transaction, name: &str, tree: &str) -> Result<()> {
    let library = transaction.library();
    let accepted = accepted::accepted(library, name)?;
    let findings = &accepted.findings | &rights::asked(library, name, tree)?.finding_keys;
    if findings == accepted.findings {
        return Ok(());
    }
    transaction.put(&Accepted { findings, ..accepted })
}

fn approve_rights(
    transaction: &mut Transaction,
    name: &str,
    version: &VersionRef,
    scope: &Scope,
) -> Result<()> {
    let library = transaction.library();
    let rights = rights::rights(library, name, &version.tree)?;
    let time = (library.config.clock)();
    let approval =
        |scope, rights| Approval { name: name.to_owned(), scope, version: version.clone(), rights, time };
    let approved = rights::approved_rights(library, name)?;
    if contents::rights::beyond(&rights, &approved).is_some() {
        transaction
            .put(&approval(None, crate::storage::contents::rights::joined(approved, rights.clone())))?;
    }
    let own = library.state.get::<Approval>(&Approval::key_of(name, scope))?;
    if scope.is_some() && rights.access > own.map_or(Access::Read, |own| own.rights.access) {
        transaction.put(&approval(scope.clone(), rights))?;
    }
    Ok(())
}

/// A library from before approvals keeps the links that it has.
pub fn approve_what_is_linked(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    let done = Mark { key: "approvals".to_owned(), value: String::new() };
    if library.state.get::<Mark>(&done.key)?.is_none() {
        for Placement { name, scope, version } in library.state.all()? {
            if library.state.get::<Install>(&name)?.is_some() {
                approve(transaction, &name, &version, &scope)?;
            }
        }
    }
    library.state.put_unlogged(&done)
}

/// For one skill, or for all.
pub fn forget_approvals_in(transaction: &mut Transaction, project: &Path, name: Option<&str>) -> Result<()> {
    let library = transaction.library();
    let approvals: Vec<Approval> =
        name.map_or_else(|| library.state.all(), |name| library.state.named(name))?;
    let mut there = approvals.iter().filter(|approval| approval.scope.as_deref() == Some(project));
    there.try_for_each(|approval| transaction.delete::<Approval>(&approval.key()))
}

/// Returns the versions that still wait.
pub fn approve_what_is_covered(transaction: &mut Transaction) -> Result<Vec<ApprovalRequest>> {
    let library = transaction.library();
    if transaction.affected.is_empty() {
        return Ok(Vec::new());
    }
    let scopes = transaction.scopes()?;
    let moves = !transaction.keeps_locks;
    let mut waiting = Vec::new();
    approve_what_the_user_publishes(transaction)?;
    let installed = follow_installs(transaction, &scopes)?;
    transaction.flagged.clear();
    for name in transaction.affected.all() {
        let is_new = installed.contains(&name);
        let mut requests = waiting::waiting(library, &scopes, &name, moves)?;
        if !requests.is_empty() && is_new {
            for request in waiting::waiting(library, &scopes, &name, false)? {
                approve_by_install(transaction, &name, &waiting::version_in(&request))?;
                tell_of_install(transaction, &request)?;
            }
            requests = waiting::waiting(library, &scopes, &name, moves)?;
        }
        if requests.iter().any(|it| !it.findings.is_empty()) || has_new_findings(transaction, &name)? {
            flagged::settle_findings(transaction, &scopes, &name, is_new)?;
            requests = waiting::waiting(library, &scopes, &name, moves)?;
        }
        if !requests.is_empty() && transaction.consent != Consent::None {
            requests.iter().try_for_each(|request| take_consent(transaction, request))?;
            requests = waiting::waiting(library, &scopes, &name, moves)?;
        }
        waiting.extend(requests);
        record_guess(transaction, &scopes, &name)?;
    }
    if transaction.changes.records.contains_key(Accepted::KIND) {
        locks::relock(transaction)?;
    }
    Ok(waiting)
}

fn approve_what_the_user_publishes(transaction: &mut Transaction) -> Result<()> {
    let library = transaction.library();
    if !publishes(transaction) {
        return Ok(());
    }
    if transaction.on_flagged == OnFlagged::Ask {
        // The preview has asked.
        transaction.on_flagged = OnFlagged::Hold;
    }
    for edit in transaction.edits::<Version>()? {
        let (None, Some(version)) = (edit.before, edit.after) else { continue };
        if !is_users_choice(transaction) || rights::inherits_unapproved(library, &version)? {
            transaction.put(&Version { is_by_others: true, ..version })?;
        } else if library.state.get::<Install>(&version.name)?.is_some() {
            approve_as_own(transaction, &version.name, &version.head())?;
        }
    }
    Ok(())
}

fn publishes(transaction: &Transaction) -> bool {
    [api::Publish::NAME, api::Rollback::NAME].contains(&transaction.call.action)
}

/// In the latest version of an installed skill that this operation changes.
fn has_new_findings(transaction: &Transaction, name: &str) -> Result<bool> {
    let library = transaction.library();
    if !transaction.earlier.contains_key(name) || library.state.get::<Install>(name)?.is_none() {
        return Ok(false);
    }
    let Some(latest) = library.latest(name)? else { return Ok(false) };
    Ok(!rights::asked(library, name, &latest.tree)?
        .finding_keys
        .is_subset(&accepted::accepted(library, name)?.findings))
}

/// Lists what a skill brings that the user did not pick from the Library by itself.
fn tell_of_install(transaction: &mut Transaction, request: &ApprovalRequest) -> Result<()> {
    let ApprovalRequest { name, tree, rights, scripts, .. } = request;
    let is_worth_telling = match transaction.project {
        // Skills that write, or may, are told of with their approval for the project.
        Some(_) => {
            let has_power = !(rights.tools.is_empty() && rights.connects.is_empty() && scripts.is_empty());
            rights.access == Access::Read && has_power
        }
        None => !scripts.is_empty() && team_list::is_installed_by_list(transaction, name)?,
    };
    if is_worth_telling
        && is_by_user(transaction)
        && rights::asks_for_more(transaction.library(), name, tree)?.is_none()
    {
        tell_of_approval(transaction, &ApprovalRequest { findings: Vec::new(), ..request.clone() });
    }
    Ok(())
}

/// Uninstalling forgets approvals. Returns the names that this operation installs.
fn follow_installs(transaction: &mut Transaction, scopes: &Scopes) -> Result<BTreeSet<String>> {
    let library = transaction.library();
    let mut installed = BTreeSet::new();
    for edit in transaction.edits::<Install>()? {
        match (edit.before, edit.after) {
            (None, Some(Install { name, .. }))
                if transaction.changes.rename.as_ref().is_some_and(|it| it.to == name) => {}
            (None, Some(Install { name, global, .. })) if transaction.direction == Direction::Did => {
                let is_idle = !global && assignments(library, scopes, &name)?.is_empty();
                if is_idle && let Some(latest) = library.active_skill(&name)?.and_then(|holder| holder.head) {
                    approve_by_install(transaction, &name, &latest)?;
                }
                installed.insert(name);
            }
            (Some(Install { name, .. }), None) => {
                for approval in library.state.named::<Approval>(&name)? {
                    transaction.delete::<Approval>(&approval.key())?;
                }
                transaction.delete_named::<Accepted>(&name)?;
            }
            _ => {}
        }
    }
    Ok(installed)
}

/// The user who installs a skill approves what it starts with, but for its findings. An agent, a checkout,
/// a team's list or a version that brings it along approves only what gives it no power.
fn approve_by_install(transaction: &mut Transaction, name: &str, version: &VersionRef) -> Result<()> {
    let library = transaction.library();
    if library.version_with(name, version)?.is_some_and(|it| origin_of(&it.entry) == Origin::Builtin) {
        return approve(transaction, name, version, &None);
    }
    let Rights { access, tools, connects, .. } = rights::rights(library, name, &version.tree)?;
    let is_powerless = access != Access::Write && tools.is_empty() && connects.is_empty();
    let is_asked_for = !transaction.brought_along.contains(name);
    let is_chosen =
        is_asked_for && is_users_choice(transaction) && !team_list::is_installed_by_list(transaction, name)?;
    if !is_chosen && !is_powerless {
        return Ok(());
    }
    let may_accept_scripts = is_users_choice(transaction)
        || transaction.actor == Actor::Agent && came_with_scripts(library, name)?;
    if is_asked_for && may_accept_scripts {
        accept_scripts(transaction, name, &version.tree)?;
    }
    approve_rights(transaction, name, version, &None)
}

/// It had scripts when the user took it into the Library. Otherwise an agent could let a first script
/// through by installing the skill again.
fn came_with_scripts(library: &Library, name: &str) -> Result<bool> {
    let Some(holder) = library.active_skill(name)?.filter(|holder| holder.origin != Origin::Custom) else {
        return Ok(false);
    };
    let Some(first) = library.versions(&holder)?.pop() else { return Ok(false) };
    Ok(!rights::asked(library, name, &first.tree)?.scripts.is_empty())
}

/// For a version that the user approved on another machine. They must be here to see it listed.
pub fn approve_as_elsewhere(transaction: &mut Transaction, name: &str, version: &VersionRef) -> Result<()> {
    let library = transaction.library();
    if is_by_user(transaction) && !rights::is_approved(library, name, &version.tree, &None)? {
        tell_of_approval(transaction, &waiting::request(library, name, version, None)?);
        approve(transaction, name, version, &None)?;
    }
    Ok(())
}

pub fn is_by_user(transaction: &Transaction) -> bool {
    ![Actor::Agent, Actor::Skillyard].contains(&transaction.actor)
}

/// Whether the user is here, and chose what the operation installs or publishes. What another machine
/// installed may well be waiting for approval there, and what comes over HTTP is a program's work.
pub fn is_users_choice(transaction: &Transaction) -> bool {
    is_by_user(transaction)
        && !transaction.restores
        && !(publishes(transaction) && transaction.actor == Actor::Http)
}

pub fn has_consent_to(transaction: &Transaction, request: &ApprovalRequest) -> bool {
    match &transaction.consent {
        Consent::None => false,
        Consent::FirstUse => waiting::is_first_use(request),
        Consent::Trees(trees) => trees.contains(&request.tree),
        Consent::All => true,
    }
}

fn take_consent(transaction: &mut Transaction, request: &ApprovalRequest) -> Result<()> {
    let projects = request.projects.iter().filter(|project| is_about(transaction, project, request)).cloned();
    let global = (request.global && transaction.project.is_none()).then_some(None);
    let scopes: Vec<Scope> = projects.map(Some).chain(global).collect();
    if has_consent_to(transaction, request) && is_by_user(transaction) && !scopes.is_empty() {
        scopes.iter().try_for_each(|scope| {
            approve(transaction, &request.name, &waiting::version_in(request), scope)
        })?;
        tell_of_approval(transaction, request);
    }
    Ok(())
}

/// Consent to one project's use of a skill says nothing of another project that merely declares it.
fn is_about(transaction: &Transaction, project: &Path, request: &ApprovalRequest) -> bool {
    match &transaction.project {
        Some(own) => own == project,
        None => request.more.is_some() || transaction.consent != Consent::FirstUse,
    }
}

fn tell_of_approval(transaction: &mut Transaction, request: &ApprovalRequest) {
    let hint = phrase!("The agent, not Skillyard, enforces permissions as it runs.");
    let name = &request.name;
    let version = &request.version;
    let approved = problem!(
        Code::Approved,
        "Version {version} of {name} is approved.",
        hint,
        name = name,
        version = version
    );
    transaction.warn(approved.note().about(name).with_details(waiting::details_of(request)));
}

/// Shows and records what a skill that may write brings to the operation's project.
fn record_guess(transaction: &mut Transaction, scopes: &Scopes, name: &str) -> Result<()> {
    let library = transaction.library();
    let scope = transaction.project.clone();
    if scope.is_none() || !is_by_user(transaction) {
        return Ok(());
    }
    let assignment = assignments(library, scopes, name)?.into_iter().find(|it| it.scope == scope);
    if let Some(Target::Version(version)) = assignment.and_then(|it| it.target)
        && rights::rights(library, name, &version.tree)?.access == Access::MayWrite
        && library.state.get::<Approval>(&Approval::key_of(name, &scope))?.is_none()
    {
        tell_of_approval(transaction, &waiting::request(library, name, &version, scope.clone())?);
        approve(transaction, name, &version, &scope)?;
    }
    Ok(())
}

/// Agents get a tried draft as it is, so trying ends when someone else's change adds what needs approval.
pub fn stop_trying_if_it_gained(
    transaction: &mut Transaction,
    draft: &mut Draft,
    before: &Listing,
) -> Result<()> {
    let library = transaction.library();
    if draft.trials.is_empty() {
        return Ok(());
    }
    let name = draft.name.clone();
    let after = library.repo.write_tree(&transaction.draft_files(&name)?)?;
    if !rights::gains_unapproved(library, &name, &library.repo.write_tree(before)?, &after)? {
        return Ok(());
    }
    let message =
        phrase!("The draft of {name} is no longer tried: what was merged into it needs your approval.");
    let hint = phrase!("Look at the draft, and then try it again or publish it.");
    transaction.warn(problem!(Code::TrialStopped, message, hint, name = name).about(&name));
    draft.trials.clear();
    transaction.put(draft)
}

/// Refuses if the user asked for a version that waits, and else warns of each.
pub fn hold_back(transaction: &mut Transaction, waiting: Vec<ApprovalRequest>) -> Result<()> {
    if let Some(question) = flagged::question_about_flagged(transaction) {
        return refuse_until_answered(transaction, question);
    }
    let mut refused = Vec::new();
    let names: BTreeSet<_> =
        waiting.iter().map(|it| &it.name).filter(|it| transaction.affected.has(it, Need::Approved)).collect();
    for name in names {
        let is_here = |it: &ApprovalRequest| {
            transaction.project.as_ref().map_or(it.global, |own| it.projects.contains(own))
        };
        refused.extend(
            waiting::waiting(transaction.library(), &*transaction.scopes()?, name, false)?
                .into_iter()
                .filter(is_here),
        );
    }
    if !refused.is_empty() {
        return refuse_until_answered(transaction, refusal(refused));
    }
    waiting.into_iter().for_each(|request| transaction.warn(needs_approval(request)));
    Ok(())
}

/// What was fetched is kept, for the user to read and so that their answer fetches nothing again. A scan
/// keeps its own.
fn refuse_until_answered(transaction: &Transaction, question: Problem) -> Result<()> {
    if !transaction.is_dry_run() && transaction.call.action != api::Add::NAME {
        transaction.library().repo.save()?;
    }
    Err(question.into())
}

/// Its one fix approves them all. [`crate::Yard::run_with`] makes that the refused operation, tried again.
fn refusal(requests: Vec<ApprovalRequest>) -> Problem {
    let mut each: Vec<_> = requests.iter().cloned().map(needs_approval).collect();
    let mut fixes = std::mem::take(&mut each[0].fixes);
    fixes.iter_mut().for_each(|fix| fix.approves = requests.clone());
    each.iter_mut().for_each(|problem| problem.fixes.clear());
    let whole = match each.len() {
        1 => each.remove(0),
        count => problem!(
            Code::NeedsApproval,
            "{count} of these skills need your approval.",
            "Nothing was changed.",
            count = count
        )
        .with_details(each),
    };
    Problem { fixes, ..whole }
}
