//! From a draft, working folders' changes or an old version, to the next version.

mod gather;

use crate::api::{self, ApprovalRequest, Origin, Problem, PublishPreview, Published, Usage, Wording};
use crate::catalog::{DRAFT, origin_of};
use crate::files::Listing;
use crate::folders::look::Look;
use crate::folders::{Scopes, Target, notices, with_worktrees};
use crate::manifest::MANIFEST;
use crate::privacy::{self, leaving};
use crate::recovery::unless_damaged;
use crate::state::{Base, Draft, Filed, Head, Install, Taken, Version};
use crate::write::Transaction;
use crate::{Call, Result, Yard, health};
use gather::{Choice, Gathered, gather};

/// What would be published, and its problems.
struct Examined {
    /// Without a draft, the one that editing the skill would start.
    draft: Draft,
    has_draft: bool,
    tree: String,
    gathered: Gathered,
    problems: Vec<Problem>,
}

/// The files that changes are merged into, and what had to be left out of them.
fn starting_point(yard: &Yard, draft: &Draft, has_draft: bool) -> Result<(Listing, Vec<Problem>)> {
    let name = &draft.name;
    if !has_draft {
        let followed = yard.followed_by(draft)?.map(|head| yard.repo.listing(&head.tree)).transpose()?;
        return Ok((followed.unwrap_or_default(), Vec::new()));
    }
    if let Some(missing) = health::missing_draft(yard, name) {
        return Err(missing.into());
    }
    // Before it is stored, which would take long.
    let skill_file = yard.config.draft(name).join(skillyard_skill::SKILL_FILE);
    if skill_file.metadata().is_ok_and(|it| it.len() > skillyard_skill::MAX_SKILL_FILE_BYTES) {
        return Err(health::too_large().about(name).into());
    }
    let left_out = yard.read_draft(name)?.1.into_iter().map(|api::Skipped { path, reason }| {
        let problem = problem!("left_out", "{path} is left out. {reason}", "", path = path, reason = reason);
        problem.warning().about(name).at(path)
    });
    Ok((yard.mended_draft(name)?, left_out.collect()))
}

fn examine(yard: &Yard, skill: &str, choice: &Choice) -> Result<Examined> {
    let (draft, no_draft) = match yard.require_draft(skill) {
        Ok(draft) => (draft, None),
        Err(error) if error.problem().code == "no_draft" => {
            let entry = yard.find(&yard.find(skill)?.name)?;
            let base = yard.own_version(&entry.name)?.map_or_else(|| entry.as_base(), |own| own.base);
            (Draft::new(&entry.name, base), Some(error))
        }
        Err(error) => return Err(error),
    };
    let (name, has_draft) = (&draft.name, no_draft.is_none());
    let (files, left_out) = starting_point(yard, &draft, has_draft)?;
    let mut gathered = gather(yard, &draft, files, choice)?;
    if let Some(error) = no_draft.filter(|_| gathered.folders.is_empty()) {
        return Err(error);
    }
    if let Some(before) = yard.followed_by(&draft)?.and_then(|head| yard.repo.listing(&head.tree).ok()) {
        crate::whole::builds::carry_edits(&yard.repo, &before, &mut gathered.files)?;
    }
    let tree = yard.repo.write_tree(&gathered.files)?;
    let mut problems: Vec<_> = draft.conflicts.keys().map(|path| health::conflict(name, path)).collect();
    problems.append(&mut gathered.conflicts);
    if let Some(same) =
        yard.followed_by(&draft)?.filter(|followed| followed.tree == tree && problems.is_empty())
        && !yard.has_merged_team(&draft)?
        && !yard.is_remnant(name, &same)?
    {
        problems.push(unchanged(name, has_draft, &same, &gathered));
    }
    problems.extend(crate::remotes::team::warnings::built_on_withdrawn(yard, name)?);
    problems.extend(health::of_files(&yard.repo, name, &gathered.files)?);
    problems.extend(left_out);
    problems.extend(privacy::notices::left_out(
        name,
        &gathered.private,
        "To publish it, include it by name.",
    ));
    problems.extend(new_secrets(yard, &draft, &gathered)?);
    Ok(Examined { draft, has_draft, tree, gathered, problems })
}

/// Only the files that differ are read, so a large skill is no slower to publish.
fn new_secrets(yard: &Yard, draft: &Draft, gathered: &Gathered) -> Result<Option<Problem>> {
    let before =
        yard.followed_by(draft)?.and_then(|head| yard.repo.listing(&head.tree).ok()).unwrap_or_default();
    let differs = |path: &str| before.get(path) != gathered.files.get(path);
    let mut secrets = leaving::secrets_among(&yard.repo, &gathered.files, differs)?;
    // Naming such a file allows it.
    secrets.retain(|secret| secret.sign != leaving::Sign::Ignored);
    Ok(privacy::notices::will_be_held(&draft.name, &leaving::still_held(yard, &draft.name, secrets)?))
}

fn unchanged(name: &str, has_draft: bool, same: &Head, gathered: &Gathered) -> Problem {
    let message = match has_draft {
        true => "The draft of {name} is the same as version {version}.",
        false => "That would be the same as version {version} of {name}.",
    };
    let is_left_out = gathered.folders.iter().any(|folder| !folder.taken && !folder.changed.is_empty());
    let hint = if is_left_out {
        "Choose the folder whose changes are to be published."
    } else {
        "Change something first."
    };
    let problem = problem!("unchanged", message, hint, name = name, version = same.label).about(name);
    match gathered.taken.first() {
        Some((look, _)) => notices::with_ways_out(problem, &look.place),
        None => problem,
    }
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
    let api::PreviewPublish { name, from, include, exclude } = request;
    let Examined { draft, tree, gathered, mut problems, .. } =
        examine(call, &name, &Choice { from, include, exclude })?;
    let name = draft.name.clone();
    let scopes = Scopes::load(call)?;
    let (mut moves, stays) = moving_and_staying(call, &scopes, &name)?;
    let is_first = call.own_version(&name)?.is_none();
    if call.state.get::<Install>(&name)?.is_none() {
        moves.retain(|_| is_first);
        if is_first && !draft.trials.contains(&None) {
            let links = scopes.folders(&None, &[]).into_iter().map(|folder| folder.join(&name)).collect();
            moves.insert(0, Usage { links, ..Usage::default() });
        }
    }
    let shadowed = call.holder(&name)?.filter(|holder| is_first && holder.origin != Origin::Custom);
    let next = Head { label: call.number_for(&name, &tree)?.to_string(), tree: tree.clone() };
    problems.extend(crate::pins::after_publish(call, &scopes, &name, &next)?);
    let is_installed = call.state.get::<Install>(&name)?.is_some();
    let parent = call.own_version(&name)?.map(|version| version.tree);
    let planned = Version {
        name: name.clone(),
        tree: tree.clone(),
        parent,
        base: draft.base.clone(),
        ..Version::default()
    };
    let mut approval = None;
    if call.inherits_unapproved(&planned)? {
        // Installing it approves all but its findings.
        approval =
            Some(call.request(&name, &next, None)?).filter(|it| is_installed || !it.findings.is_empty());
    }
    let projects = moves.iter().filter_map(|usage| usage.project.clone()).collect();
    let global = moves.iter().any(|usage| usage.project.is_none());
    Ok(PublishPreview {
        version: next.label,
        approval: approval.filter(|_| !moves.is_empty()).map(|it| ApprovalRequest { global, projects, ..it }),
        diff: call.diff_for_caller(
            &name,
            call.followed_by(&draft)?,
            Head { label: DRAFT.to_owned(), tree: tree.clone() },
        )?,
        shadows: shadowed.map(|holder| holder.id),
        name,
        tree,
        problems,
        moves,
        stays,
        folders: gathered.folders,
        local: gathered.local,
    })
}

pub fn publish(call: &Call, request: api::Publish) -> Result<Published> {
    let mut transaction = call.begin()?;
    let choice = Choice { from: request.from, include: request.include, exclude: request.exclude };
    let Examined { draft, has_draft, tree, gathered, problems } =
        examine(&transaction, &request.name, &choice)?;
    let name = &draft.name;
    if request.tree.is_some_and(|seen| seen != tree) {
        refuse!("draft_changed", "{name} changed after you looked at it.", "Look at it again.", name = name);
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
    if has_draft && !gathered.taken.is_empty() {
        let before = transaction.draft_files(name)?;
        transaction.change_draft(name, &before, &gathered.files);
    }
    for file in gathered.local.iter().filter(|file| file.included && file.private) {
        leaving::allow_though_ignored(&mut transaction, name, &file.path)?;
    }
    transaction.delete_named::<Taken>(name)?;
    // Work that was done in a worktree is to be committed there, so its lock has to move.
    let scopes = transaction.scopes()?;
    for path in gathered.taken.iter().filter_map(|(look, _)| look.place.scope.as_ref()) {
        if scopes.worktrees.contains_key(path) && path.join(MANIFEST).exists() {
            transaction.enlist(path)?;
            transaction.project = None;
        }
    }
    let wording = wording!("Published {name} as version {version}");
    finish(transaction, name, &tree, &request.notes, draft.base.clone(), gathered.taken, wording)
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
    finish(transaction, name, &old.tree, &notes, base, Vec::new(), wording)
}

/// `wording` may use `{name}` and `{version}`. `taken` are the folders whose files went into `tree`.
fn finish(
    mut transaction: Transaction,
    name: &str,
    tree: &str,
    notes: &str,
    base: Option<Base>,
    taken: Vec<(Look, Listing)>,
    wording: Wording,
) -> Result<Published> {
    privacy::refuse_tokens_in(notes)?;
    let version = transaction.number_for(name, tree)?.to_string();
    let before = transaction
        .latest(name)?
        .map_or(Ok(None), |head| unless_damaged(transaction.repo.listing(&head.tree)))?;
    let mut added: Vec<_> = transaction.repo.listing(tree)?.into_keys().collect();
    added.retain(|path| before.as_ref().is_none_or(|before| !before.contains_key(path)));
    transaction.add_own_version(name, tree, notes, base)?;
    transaction.settle()?;
    let (mut moved, mut stayed) = moving_and_staying(&transaction, &*transaction.scopes()?, name)?;
    moved.retain(|usage| usage.version.is_some());
    stayed.extend(moved.extract_if(.., |usage| usage.version.as_ref() != Some(&version)));
    let next = Head { label: version.clone(), tree: tree.to_owned() };
    let assigned = with_worktrees(&transaction, &*transaction.scopes()?, name)?;
    for (look, files) in &taken {
        // A folder that stays at its version keeps its changes, which are no less the user's for being published.
        let target =
            assigned.iter().find(|it| it.scope == look.place.scope).and_then(|it| it.target.as_ref());
        if target.and_then(Target::tree) == Some(tree) {
            let before = Filed { base: look.work.base.clone(), files: transaction.repo.write_tree(files)? };
            transaction.refile(&look.place, before, Filed { base: next.clone(), files: tree.to_owned() });
        }
    }
    let taken_from = taken.into_iter().map(|(look, _)| look.place.path).collect();
    let outcome = transaction.commit(wording.with("name", name).with("version", &version))?;
    Ok(Published { name: name.to_owned(), version, added, taken_from, moved, stayed, outcome })
}
