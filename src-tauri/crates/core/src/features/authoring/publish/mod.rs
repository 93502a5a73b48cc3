//! From a draft, working folders' changes or an old version, to the next version.

mod gather;

use super::draft_files;
use crate::Result;
use crate::api::{
    self, ApprovalRequest, Code, Origin, Problem, PublishPreview, Published, Usage, Wording, unless_damaged,
};
use crate::deploy::folders::look::Look;
use crate::deploy::folders::wanted::{Target, with_worktrees};
use crate::deploy::folders::{self, Scopes};
use crate::deploy::{pins, waiting};
use crate::features::{skills, testing};
use crate::library::locks::latest;
use crate::library::privacy::{self, leaving, notices};
use crate::library::teams::{lineage, withdrawals};
use crate::library::{DRAFT, Library, drafts, lost, merge, numbering, origin_of, rights};
use crate::storage::contents::builds::BUILDS;
use crate::storage::files::{self, Listing};
use crate::storage::index::Sign;
use crate::storage::manifest::MANIFEST;
use crate::storage::state::{Base, Draft, Filed, Install, SkillRecord, Taken, Version, VersionRef};
use crate::write::{self, Call, Transaction, projects, serving, versions};
use gather::{Choice, Gathered, gather};

/// What would be published, and its problems.
struct Examined {
    /// Without a draft, the one that editing the skill would start.
    draft: Draft,
    has_draft: bool,
    /// A new script lacked its execute bit, or a build an edit.
    is_amended: bool,
    tree: String,
    gathered: Gathered,
    problems: Vec<Problem>,
}

/// The files that changes are merged into, and what had to be left out of them.
fn starting_point(library: &Library, draft: &Draft, has_draft: bool) -> Result<(Listing, Vec<Problem>)> {
    let name = &draft.name;
    if !has_draft {
        let followed =
            library.followed_by(draft)?.map(|head| library.repo.listing(&head.tree)).transpose()?;
        return Ok((followed.unwrap_or_default(), Vec::new()));
    }
    if let Some(missing) = drafts::missing_draft(library, name) {
        return Err(missing.into());
    }
    // Before it is stored, which would take long.
    let skill_file = drafts::folder(library, name).join(skillyard_skill::SKILL_FILE);
    if skill_file.metadata().is_ok_and(|it| it.len() > skillyard_skill::MAX_SKILL_FILE_BYTES) {
        return Err(drafts::too_large().about(name).into());
    }
    let left_out =
        drafts::read_draft(library, name)?.1.into_iter().map(|api::Skipped { path, wording, .. }| {
            let problem =
                problem!(Code::LeftOut, "{path} is left out. {reason}", "", path = path, reason = wording);
            problem.warning().about(name).at(path)
        });
    Ok((drafts::mended_draft(library, name)?, left_out.collect()))
}

/// The published files with the update that the draft has taken in since, which is no edit of the user's.
fn with_update(library: &Library, draft: &Draft, mut published: Listing) -> Result<Listing> {
    let old = library.leading_version(&draft.name)?.and_then(|own| own.base);
    if let Some((old, new)) = old.zip(draft.base.as_ref())
        && let (Ok(old), Ok(new)) = (library.repo.listing(&old.tree), library.repo.listing(&new.tree))
    {
        merge::into_files(&library.repo, &mut published, &mut Default::default(), [&old, &new])?;
    }
    Ok(published)
}

fn examine(library: &Library, scopes: &Scopes, skill: &str, choice: &Choice) -> Result<Examined> {
    let (draft, no_draft) = match drafts::require_draft(library, skill) {
        Ok(draft) => (draft, None),
        Err(error) if error.problem().code == Code::NoDraft => {
            let entry = library.find(&library.find(skill)?.name)?;
            let base = library.leading_version(&entry.name)?.map_or_else(|| entry.as_base(), |own| own.base);
            (Draft::new(&entry.name, base), Some(error))
        }
        Err(error) => return Err(error),
    };
    let name = &draft.name;
    let has_draft = no_draft.is_none();
    let (files, left_out) = starting_point(library, &draft, has_draft)?;
    let mut gathered = gather(library, scopes, &draft, files, choice)?;
    if let Some(error) = no_draft.filter(|_| gathered.folders.is_empty()) {
        return Err(error);
    }
    let before = library.followed_by(&draft)?.and_then(|head| library.repo.listing(&head.tree).ok());
    let before = before.unwrap_or_default();
    let as_gathered = gathered.files.clone();
    if before.keys().any(|path| files::is_within(path, BUILDS)) {
        merge::carry_edits(
            &library.repo,
            &with_update(library, &draft, before.clone())?,
            &mut gathered.files,
        )?;
    }
    draft_files::mark_scripts(&library.repo, &mut gathered.files, &before)?;
    let is_amended = gathered.files != as_gathered;
    let tree = library.repo.write_tree(&gathered.files)?;
    let mut problems: Vec<_> = draft.conflicts.keys().map(|path| drafts::conflict(name, path)).collect();
    problems.append(&mut gathered.conflicts);
    if let Some(same) =
        library.followed_by(&draft)?.filter(|followed| followed.tree == tree && problems.is_empty())
        && !lineage::has_merged_team(library, &draft)?
        && !lost::is_remnant(library, name, &same)?
    {
        problems.push(unchanged(name, has_draft, &same, &gathered));
    }
    problems.extend(withdrawals::built_on_withdrawn(library, name)?);
    problems.extend(skills::of_files(library, name, &gathered.files)?);
    problems.extend(left_out);
    problems.extend(notices::left_out(
        name,
        &gathered.private,
        phrase!("To publish it, include it by name."),
    ));
    problems.extend(new_secrets(library, &draft, &gathered)?);
    Ok(Examined { draft, has_draft, is_amended, tree, gathered, problems })
}

/// The user's work on a skill as it is now, published or not.
pub fn latest_work(library: &Library, name: &str) -> Result<Option<Listing>> {
    match examine(library, &Scopes::load(library)?, name, &Choice::default()) {
        Ok(examined) => match examined.problems.into_iter().find(|it| it.code == Code::UnresolvedConflict) {
            Some(conflict) => Err(conflict.into()),
            None => Ok(Some(examined.gathered.files)),
        },
        Err(error) if error.problem().code == Code::NoDraft => {
            library.leading_version(name)?.map(|own| library.repo.listing(&own.tree)).transpose()
        }
        Err(error) => Err(error),
    }
}

/// Only the files that differ are read, so a large skill is no slower to publish.
fn new_secrets(library: &Library, draft: &Draft, gathered: &Gathered) -> Result<Option<Problem>> {
    let before = library
        .followed_by(draft)?
        .and_then(|head| library.repo.listing(&head.tree).ok())
        .unwrap_or_default();
    let differs = |path: &str| before.get(path) != gathered.files.get(path);
    let mut secrets = leaving::secrets_among(&library.repo, &gathered.files, differs)?;
    // Naming such a file allows it.
    secrets.retain(|secret| secret.sign != Sign::Ignored);
    Ok(notices::will_be_held(&draft.name, &leaving::still_held(library, &draft.name, secrets)?))
}

fn unchanged(name: &str, has_draft: bool, same: &VersionRef, gathered: &Gathered) -> Problem {
    let message = if has_draft {
        phrase!("The draft of {name} is the same as version {version}.")
    } else {
        phrase!("That would be the same as version {version} of {name}.")
    };
    let is_left_out = gathered.folders.iter().any(|folder| !folder.taken && !folder.changed.is_empty());
    let hint = if is_left_out {
        phrase!("Choose the folder whose changes are to be published.")
    } else {
        phrase!("Change something first.")
    };
    let problem = problem!(Code::Unchanged, message, hint, name = name, version = same.label).about(name);
    match gathered.taken.first() {
        Some((look, _)) => folders::notices::with_ways_out(problem, &look.place),
        None => problem,
    }
}

/// The scopes that follow the latest version, and those that do not.
fn moving_and_staying(library: &Library, scopes: &Scopes, name: &str) -> Result<(Vec<Usage>, Vec<Usage>)> {
    let is_disabled = library.state.get::<Install>(name)?.is_some_and(|install| !install.enabled);
    let usages = skills::usages(library, scopes, name)?.into_iter().filter(|_| !is_disabled);
    let entries = library.entries(name)?;
    let mut moving = Vec::new();
    let mut staying = Vec::new();
    for usage in usages {
        let locked = usage.project.as_deref().and_then(|project| scopes.manifest(project)?.locked(name));
        let has_another_skill = match locked {
            Some(locked) => {
                library.version_with(name, &locked.head())?.is_none()
                    || latest::followed(library, &entries, &locked.tree)? != entries.first()
            }
            None => false,
        };
        let stays = usage.pin.is_some() || usage.trying_draft || has_another_skill;
        if stays { staying.push(usage) } else { moving.push(usage) }
    }
    Ok((moving, staying))
}

pub fn preview(call: &Call, request: api::PreviewPublish) -> Result<PublishPreview> {
    let library = call.library();
    let api::PreviewPublish { name, from, include, exclude } = request;
    let scopes = Scopes::load(library)?;
    let Examined { draft, tree, gathered, mut problems, .. } =
        examine(library, &scopes, &name, &Choice { from, include, exclude })?;
    let name = draft.name.clone();
    let (mut moves, mut stays) = moving_and_staying(library, &scopes, &name)?;
    let is_first = library.own_version(&name)?.is_none();
    if library.state.get::<Install>(&name)?.is_none() {
        moves.retain(|_| is_first);
        if is_first && !draft.trials.contains(&None) {
            let links = scopes.folders(&None, &[]).into_iter().map(|folder| folder.join(&name)).collect();
            moves.insert(0, Usage { links, ..Usage::default() });
        }
    }
    let shadowed = library.active_skill(&name)?.filter(|holder| is_first && holder.origin != Origin::Custom);
    let next =
        VersionRef { label: numbering::number_for(library, &name, &tree)?.to_string(), tree: tree.clone() };
    problems.extend(pins::after_publish(library, &scopes, &name, &next)?);
    let is_installed = library.state.get::<Install>(&name)?.is_some();
    let parent = library.own_version(&name)?.map(|version| version.tree);
    let planned = Version {
        name: name.clone(),
        tree: tree.clone(),
        parent,
        base: draft.base.clone(),
        ..Version::default()
    };
    let own = Version { entry: SkillRecord::custom_id(&name), label: next.label.clone(), ..planned.clone() };
    for (project, manifest) in scopes.manifests() {
        let is_here = |usage: &Usage| usage.project.as_deref() == Some(project);
        if let Some(locked) = manifest.locked(&name).filter(|_| moves.iter().any(is_here))
            && write::locks::would_strand(library, project, locked, &own)?
        {
            stays.extend(moves.extract_if(.., |usage| is_here(usage)));
            problems.push(write::locks::stays_for_teammates(&scopes, project, locked, &own));
        }
    }
    let mut approval = None;
    if rights::inherits_unapproved(library, &planned)? {
        // Installing it approves all but its findings.
        approval = Some(waiting::request(library, &name, &next, None)?)
            .filter(|it| is_installed || !it.findings.is_empty());
    }
    let projects = moves.iter().filter_map(|usage| usage.project.clone()).collect();
    let global = moves.iter().any(|usage| usage.project.is_none());
    Ok(PublishPreview {
        version: next.label,
        tests: testing::of_files(library, &name, &library.repo.listing(&tree)?)?,
        approval: approval.filter(|_| !moves.is_empty()).map(|it| ApprovalRequest { global, projects, ..it }),
        diff: serving::diff_for_caller(
            call,
            &name,
            library.followed_by(&draft)?,
            VersionRef { label: DRAFT.to_owned(), tree: tree.clone() },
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
    let Examined { draft, has_draft, is_amended, tree, gathered, problems } =
        examine(transaction.library(), &*transaction.scopes()?, &request.name, &choice)?;
    let name = &draft.name;
    if request.tree.is_some_and(|seen| seen != tree) {
        refuse!(
            Code::DraftChanged,
            "{name} changed after you looked at it.",
            "Look at it again.",
            name = name
        );
    }
    let (mut errors, warnings): (Vec<_>, Vec<_>) = problems.into_iter().partition(Problem::is_error);
    if errors.first().is_some_and(|first| errors.len() == 1 || first.code == Code::Unchanged) {
        return Err(errors.remove(0).into());
    }
    if !errors.is_empty() {
        let message = phrase!("{name} cannot be published: it has {count} errors.");
        return Err(problem!(
            Code::CannotPublish,
            message,
            "Fix them first.",
            name = name,
            count = errors.len()
        )
        .with_details(errors)
        .into());
    }
    warnings.into_iter().for_each(|warning| transaction.warn(warning));
    if has_draft && (is_amended || !gathered.taken.is_empty()) {
        let before = transaction.draft_files(name)?;
        transaction.change_draft(name, &before, &gathered.files);
    }
    for file in gathered.local.iter().filter(|file| file.included && file.private) {
        versions::allow_though_ignored(&mut transaction, name, &file.path)?;
    }
    transaction.delete_named::<Taken>(name)?;
    // Work that was done in a worktree is to be committed there, so its lock has to move.
    for path in gathered.taken.iter().filter_map(|(look, _)| look.place.scope.as_ref()) {
        if transaction.scopes()?.worktrees.contains_key(path) && path.join(MANIFEST).exists() {
            projects::enlist(&mut transaction, path)?;
            transaction.project = None;
        }
    }
    let wording = wording!("Published {name} as version {version}");
    finish(transaction, name, &tree, &request.notes, draft.base.clone(), gathered.taken, wording)
}

pub fn rollback(call: &Call, request: api::Rollback) -> Result<Published> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    let name = &entry.name;
    let old = library.require_version(&entry, &request.version)?;
    if library.active_skill(name)?.is_some_and(|holder| holder.tree() == Some(&old.tree)) {
        let message = phrase!("The latest version of {name} is the same as version {version}.");
        refuse!(Code::Unchanged, message, "Choose another version.", name = name, version = old.label);
    }
    let base = match origin_of(&old.entry) {
        Origin::Custom => old.base,
        _ => Some(Base::new(old.entry, old.label.clone(), old.tree.clone())),
    };
    if let Some(draft) = library.state.get::<Draft>(name)? {
        let tree = drafts::draft_tree(library, name)?;
        if draft.conflicts.is_empty() && library.followed_by(&draft)?.is_some_and(|it| it.tree == tree) {
            let before = transaction.draft_files(name)?;
            transaction.change_draft(name, &before, &library.repo.listing(&old.tree)?);
            transaction.put(&Draft { base: base.clone(), ..draft })?;
        } else {
            let message = phrase!("The draft of {name} has unpublished edits, so it was not rolled back.");
            transaction.warn(
                problem!(
                    Code::DraftKept,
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
    let library = transaction.library();
    privacy::refuse_tokens_in(notes)?;
    let version = numbering::number_for(library, name, tree)?.to_string();
    let before =
        library.latest(name)?.map_or(Ok(None), |head| unless_damaged(library.repo.listing(&head.tree)))?;
    let mut added: Vec<_> = library.repo.listing(tree)?.into_keys().collect();
    added.retain(|path| before.as_ref().is_none_or(|before| !before.contains_key(path)));
    versions::add_own_version(&mut transaction, name, tree, notes, base)?;
    write::reconcile(&mut transaction)?;
    let (mut moved, mut stayed) = moving_and_staying(library, &*transaction.scopes()?, name)?;
    moved.retain(|usage| usage.version.is_some());
    stayed.extend(moved.extract_if(.., |usage| usage.version.as_ref() != Some(&version)));
    let next = VersionRef { label: version.clone(), tree: tree.to_owned() };
    let assigned = with_worktrees(library, &*transaction.scopes()?, name)?;
    for (look, files) in &taken {
        // A folder that stays at its version keeps its changes, which are no less the user's for being published.
        let target =
            assigned.iter().find(|it| it.scope == look.place.scope).and_then(|it| it.target.as_ref());
        if target.and_then(Target::tree) == Some(tree) {
            let before = Filed { base: look.work.base.clone(), files: library.repo.write_tree(files)? };
            write::folders::refile(
                &mut transaction,
                &look.place,
                before,
                Filed { base: next.clone(), files: tree.to_owned() },
            );
        }
    }
    let taken_from = taken.into_iter().map(|(look, _)| look.place.path).collect();
    let outcome = transaction.commit(wording.with("name", &name).with("version", &version))?;
    Ok(Published { name: name.to_owned(), version, added, taken_from, moved, stayed, outcome })
}
