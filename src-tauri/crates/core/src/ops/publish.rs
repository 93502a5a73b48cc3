//! From a draft, or an old version, to the next version.

use crate::api::{self, ApprovalRequest, Origin, Problem, PublishPreview, Published, Usage, Wording};
use crate::catalog::{DRAFT, origin_of};
use crate::links::Scopes;
use crate::state::{Base, Draft, Head, Install};
use crate::write::Transaction;
use crate::{Call, Result, Yard, health};

/// The tree that a draft would be published as, and its problems.
fn examine(yard: &Yard, draft: &Draft) -> Result<(String, Vec<Problem>)> {
    let name = &draft.name;
    if let Some(missing) = health::missing_draft(yard, name) {
        return Err(missing.into());
    }
    // Before it is stored, which would take long.
    let skill_file = yard.config.draft(name).join(skillyard_skill::SKILL_FILE);
    if skill_file.metadata().is_ok_and(|it| it.len() > skillyard_skill::MAX_SKILL_FILE_BYTES) {
        return Err(health::too_large().about(name).into());
    }
    let files = yard.mended_draft(name)?;
    let tree = yard.repo.write_tree(&files)?;
    let mut problems: Vec<_> = draft.conflicts.keys().map(|path| health::conflict(name, path)).collect();
    if let Some(same) =
        yard.followed_by(draft)?.filter(|followed| followed.tree == tree && problems.is_empty())
        && !yard.has_merged_team(draft)?
    {
        let message = "The draft of {name} is the same as version {version}.";
        problems.push(
            problem!("unchanged", message, "Change something first.", name = name, version = same.label)
                .about(name),
        );
    }
    problems.extend(crate::remotes::team::warnings::built_on_withdrawn(yard, name)?);
    problems.extend(health::of_files(&yard.repo, name, &files)?);
    problems.extend(yard.read_draft(name)?.1.into_iter().map(|skipped| {
        let problem = problem!(
            "left_out",
            "{path} is left out. {reason}",
            "",
            path = skipped.path,
            reason = skipped.reason
        );
        problem.warning().about(name).at(skipped.path)
    }));
    Ok((tree, problems))
}

/// The scopes that follow the latest version, and those that do not.
fn moving_and_staying(yard: &Yard, scopes: &Scopes, name: &str) -> Result<(Vec<Usage>, Vec<Usage>)> {
    let is_disabled = yard.state.get::<Install>(name)?.is_some_and(|install| !install.enabled);
    let usages = yard.usages(scopes, name)?.into_iter().filter(|_| !is_disabled);
    let entries = yard.entries(name)?;
    let (mut moving, mut staying) = (Vec::new(), Vec::new());
    for usage in usages {
        let locked = usage.project.as_deref().and_then(|project| scopes.manifest(project)?.locked(name));
        let has_another_skill = match locked {
            Some(locked) => {
                yard.version_with(name, &locked.head())?.is_none()
                    || yard.followed(&entries, &locked.tree)? != entries.first()
            }
            None => false,
        };
        let stays = usage.pin.is_some() || usage.trying_draft || has_another_skill;
        if stays { staying.push(usage) } else { moving.push(usage) }
    }
    Ok((moving, staying))
}

pub fn preview(call: &Call, request: api::PreviewPublish) -> Result<PublishPreview> {
    let draft = call.require_draft(&request.name)?;
    let name = draft.name.clone();
    let (tree, mut problems) = examine(call, &draft)?;
    let scopes = Scopes::load(call)?;
    problems.extend(call.overridden_pins(&scopes, &name)?);
    let (mut moves, stays) = moving_and_staying(call, &scopes, &name)?;
    let is_first = call.own_version(&name)?.is_none();
    if call.state.get::<Install>(&name)?.is_none() {
        moves.retain(|_| is_first);
        if is_first && !draft.trials.contains(&None) {
            let links = scopes.folders(&None, &[]).into_keys().map(|folder| folder.join(&name)).collect();
            moves.insert(0, Usage { links, ..Usage::default() });
        }
    }
    let shadowed = call.holder(&name)?.filter(|holder| is_first && holder.origin != Origin::Custom);
    let next = Head { label: call.number_for(&name, &tree)?.to_string(), tree: tree.clone() };
    let is_installed = call.state.get::<Install>(&name)?.is_some();
    let approval = Some(call.request(&name, &next, None)?).filter(|it| is_installed && it.more.is_some());
    let projects = moves.iter().filter_map(|usage| usage.project.clone()).collect();
    let global = moves.iter().any(|usage| usage.project.is_none());
    Ok(PublishPreview {
        version: next.label,
        approval: approval.filter(|_| !moves.is_empty()).map(|it| ApprovalRequest { global, projects, ..it }),
        diff: call.diff(call.followed_by(&draft)?, Head { label: DRAFT.to_owned(), tree: tree.clone() })?,
        shadows: shadowed.map(|holder| holder.id),
        name,
        tree,
        problems,
        moves,
        stays,
    })
}

pub fn publish(call: &Call, request: api::Publish) -> Result<Published> {
    let mut transaction = call.begin()?;
    let draft = transaction.require_draft(&request.name)?;
    let name = &draft.name;
    let (tree, problems) = examine(&transaction, &draft)?;
    if request.tree.is_some_and(|seen| seen != tree) {
        refuse!(
            "draft_changed",
            "The draft of {name} changed after you looked at it.",
            "Look at it again.",
            name = name
        );
    }
    let (mut errors, warnings): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_error);
    if errors.first().is_some_and(|first| errors.len() == 1 || first.code == "unchanged") {
        return Err(errors.remove(0).into());
    }
    if !errors.is_empty() {
        let message = "{name} cannot be published: it has {count} errors.";
        return Err(problem!(
            "cannot_publish",
            message,
            "Mend them first.",
            name = name,
            count = errors.len()
        )
        .with_details(errors)
        .into());
    }
    warnings.into_iter().for_each(|warning| transaction.warn(warning));
    if !transaction.is_dry_run() {
        // A draft that goes missing comes back from its last snapshot, which must not be older than this.
        transaction.snapshot(&transaction.lock, name)?;
    }
    let wording = wording!("Published {name} as version {version}");
    finish(transaction, name, &tree, &request.notes, draft.base.clone(), wording)
}

pub fn rollback(call: &Call, request: api::Rollback) -> Result<Published> {
    let mut transaction = call.begin()?;
    let entry = transaction.find(&request.skill)?;
    let (name, old) = (&entry.name, transaction.require_version(&entry, &request.version)?);
    if transaction.holder(name)?.is_some_and(|holder| holder.tree() == Some(&old.tree)) {
        let message = "The latest version of {name} is the same as version {version}.";
        refuse!("unchanged", message, "Choose another version.", name = name, version = old.label);
    }
    let base = match origin_of(&old.entry) {
        Origin::Custom => old.base,
        _ => Some(Base { entry: old.entry, label: old.label.clone(), tree: old.tree.clone() }),
    };
    if let Some(draft) = transaction.state.get::<Draft>(name)? {
        let tree = transaction.draft_tree(name)?;
        if draft.conflicts.is_empty() && transaction.followed_by(&draft)?.is_some_and(|it| it.tree == tree) {
            let before = transaction.draft_files(name)?;
            transaction.change_draft(name, &before, &call.repo.listing(&old.tree)?);
            transaction.put(&Draft { base: base.clone(), ..draft })?;
        } else {
            let message = "The draft of {name} has unpublished edits, so it was not rolled back.";
            transaction.warn(
                problem!(
                    "draft_kept",
                    message,
                    "Discard it to go on from the restored version.",
                    name = name
                )
                .about(name),
            );
        }
    }
    let notes = if request.notes.trim().is_empty() {
        format!("Back to version {}.", old.label)
    } else {
        request.notes
    };
    let wording = wording!("Rolled {name} back to {old}, as version {version}", old = old.label);
    finish(transaction, name, &old.tree, &notes, base, wording)
}

/// `wording` may use `{name}` and `{version}`.
fn finish(
    mut transaction: Transaction,
    name: &str,
    tree: &str,
    notes: &str,
    base: Option<Base>,
    wording: Wording,
) -> Result<Published> {
    let version = transaction.number_for(name, tree)?.to_string();
    transaction.add_own_version(name, tree, notes, base)?;
    transaction.settle()?;
    transaction.warn_of_overridden_pins(&[name.to_owned()])?;
    let (mut moved, mut stayed) = moving_and_staying(&transaction, &transaction.scopes()?, name)?;
    moved.retain(|usage| usage.version.is_some());
    stayed.extend(moved.extract_if(.., |usage| usage.version.as_ref() != Some(&version)));
    let outcome = transaction.commit(wording.with("name", name).with("version", &version))?;
    Ok(Published { name: name.to_owned(), version, moved, stayed, outcome })
}
