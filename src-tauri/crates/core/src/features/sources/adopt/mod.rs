//! Bringing the skills that are already in agents' folders under management, where they are and as they are.

mod take;

use super::unmanaged::{self, Copies};
use crate::api::{self, Adopted, Code, FoundProject, Origin, Skipped, UnmanagedSkills, Wording};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::look::local_entries;
use crate::deploy::folders::wanted::{Target, assignments};
use crate::features::skills;
use crate::library::{Library, names_of};
use crate::storage::manifest::folder_name;
use crate::storage::state::{Install, SkillRecord, Source, VersionRef, path_key};
use crate::write::{Call, Transaction, projects, versions};
use crate::{Error, Result};
use skillyard_skill::{Quotable, link_name};
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use take::take;

/// The share of lines that two texts have in common.
const MOSTLY: f32 = 0.85;

pub fn find(call: &Call, request: api::FindUnmanaged) -> Result<UnmanagedSkills> {
    let library = call.library();
    let mut scopes = Scopes::load(library)?;
    let projects = found_projects(library, &scopes)?;
    for project in &request.projects {
        scopes.assume_project(&resolve(&library.config.absolute(project)));
    }
    let (found, skipped) = unmanaged::find(call, &scopes)?;
    let mut skills = Vec::new();
    for copies in &found {
        let known = copies.known.as_ref();
        let source = known.and_then(|(entry, _)| entry.source.as_deref());
        let source =
            source.map_or(Ok(None), |id| library.state.get::<Source>(id))?.and_then(|it| it.location);
        let base = library.repo.listing(copies.base_tree())?;
        let local = copies.places.iter().flat_map(|(_, path)| local_entries(path, &base).flatten());
        skills.push(api::Unmanaged {
            name: copies.name.clone(),
            description: copies.description.clone(),
            paths: copies.paths().cloned().collect(),
            source: source.or(copies.provenance.clone().map(|it| it.location)).map(|it| it.address()),
            version: known.map(|(_, version)| version.label.clone()),
            differs_from: rivals(&found, copies).flat_map(Copies::paths).cloned().collect(),
            differs_from_installed: installed_rival(library, &scopes, copies)?.is_some(),
            local: local.collect::<BTreeSet<_>>().into_iter().collect(),
        });
    }
    Ok(UnmanagedSkills { skills, skipped, projects })
}

fn found_projects(library: &Library, scopes: &Scopes) -> Result<Vec<FoundProject>> {
    let managed = unmanaged::managed_paths(library)?;
    let global = scopes.readable_folders_in(&None);
    let mut projects = Vec::new();
    for path in unmanaged::worked_in(&library.config) {
        if scopes.projects.contains_key(&path) || scopes.worktrees.contains_key(&path) {
            continue;
        }
        let folders = &scopes.readable_folders_in(&Some(path.clone())) - &global;
        let skills = folders.iter().flat_map(|folder| unmanaged::paths_in(library, &managed, folder));
        let skills: BTreeSet<_> = skills.map(|skill| folder_name(&skill)).collect();
        if !skills.is_empty() {
            projects.push(FoundProject { path, skills: skills.into_iter().collect() });
        }
    }
    Ok(projects)
}

/// Other copies of the same name that agents have in one of the same scopes.
fn rivals<'a>(found: &'a [Copies], copies: &'a Copies) -> impl Iterator<Item = &'a Copies> {
    let shares_scope = |other: &Copies| other.scopes().any(|scope| copies.scopes().any(|own| own == scope));
    found.iter().filter(move |it| it.name == copies.name && it.places != copies.places && shares_scope(it))
}

/// The other version that Skillyard gives, or would give, agents where these copies are.
fn installed_rival(library: &Library, scopes: &Scopes, copies: &Copies) -> Result<Option<VersionRef>> {
    let name = &copies.name;
    let holder = library.active_skill(name)?.filter(|holder| holder.head.is_some());
    // A built-in skill makes way for the user's.
    let Some(holder) = holder.filter(|holder| holder.origin != Origin::Builtin) else { return Ok(None) };
    let differs = |version: &VersionRef| version.tree != copies.base_tree();
    for assignment in assignments(library, scopes, name)? {
        if let Some(Target::Version(version)) = assignment.target
            && copies.scopes().any(|scope| *scope == assignment.scope)
            && differs(&version)
        {
            return Ok(Some(version));
        }
    }
    let is_in_use = holder.origin < Origin::Imported || library.state.get::<Install>(name)?.is_some();
    Ok(holder.head.filter(|head| is_in_use && copies.is_global() && copies.known.is_none() && differs(head)))
}

/// The Library's skill of this name, if the copies are mostly its text and nothing else says what they are.
fn edited_from(library: &Library, copies: &Copies) -> Result<Option<VersionRef>> {
    let Some(latest) =
        library.latest(&copies.name)?.filter(|_| copies.known.is_none() && copies.provenance.is_none())
    else {
        return Ok(None);
    };
    let [old, new] = [&latest.tree, &copies.tree].map(|tree| library.repo.skill_file(tree));
    let [old, new] = [old?, new?].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(&old, &new);
    Ok((diff.ratio() >= MOSTLY).then_some(latest))
}

/// A skill of the user's own would take the name from the one that agents have.
pub fn can_be_own(library: &Library, name: &str) -> Result<bool> {
    Ok(library.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?.is_none()
        && library.state.get::<Install>(name)?.is_none())
}

fn is_at(scopes: &Scopes, library: &Library, copies: &Copies, typed: &str) -> bool {
    let path = scopes.resolve_parent(&library.config.absolute(Path::new(typed)));
    copies.paths().any(|place| *place == path)
}

pub fn adopt(call: &Call, request: api::Adopt) -> Result<Adopted> {
    let library = call.library();
    if request.skills.is_empty() && !request.all {
        refuse!(Code::NothingChosen, "No skill was named.", "Name at least one.");
    }
    let mut transaction = call.begin()?;
    for project in &request.projects {
        projects::enlist(&mut transaction, project)?;
    }
    transaction.project = None;
    let scopes = transaction.scopes()?;
    let (found, mut skipped) = unmanaged::find(call, &scopes)?;
    let is_named = |copies: &Copies, typed: &str| link_name(typed).as_ref() == Some(&copies.name);
    for typed in &request.skills {
        if !found.iter().any(|copies| is_named(copies, typed) || is_at(&scopes, library, copies, typed)) {
            return Err(not_unmanaged(library, typed, &skipped));
        }
    }
    let by_path = |copies: &Copies| request.skills.iter().any(|typed| is_at(&scopes, library, copies, typed));
    let by_name = |copies: &Copies| request.skills.iter().any(|typed| is_named(copies, typed));
    let mut chosen: Vec<_> = found.iter().filter(|it| request.all || by_path(it) || by_name(it)).collect();
    chosen.sort_by_key(|copies| !by_path(copies));
    if !request.all {
        skipped.retain(|it| {
            chosen.iter().flat_map(|it| it.paths()).any(|path| Path::new(&it.path).starts_with(path))
        });
    }
    if !chosen.is_empty() {
        versions::fix_default_agents(&mut transaction)?;
    }

    let scopes = transaction.scopes()?;
    let mut entries = Vec::new();
    let mut done = BTreeSet::new();
    for copies in chosen {
        if copies.paths().any(|path| done.contains(path)) {
            continue;
        }
        let others: Vec<_> = rivals(&found, copies).collect();
        let mut rival = installed_rival(library, &scopes, copies)?;
        if rival.is_none() && by_path(copies) {
            rival = edited_from(library, copies)?;
        }
        let path = path_key(&copies.places[0].1);
        if let Some(other) = others.first().filter(|_| !by_path(copies)) {
            let message = phrase!("{path} and {other} are different copies of {name}.");
            let hint = phrase!("Compare them, and adopt the folder that the Library should keep.");
            let name = &copies.name;
            let other = &other.places[0].1;
            let compare = api::GetFolderDiff { folder: path.clone().into(), against: Some(other.clone()) };
            let choice = problem!(
                Code::CopiesDiffer,
                message,
                hint,
                path = path,
                other = other.display(),
                name = name
            );
            if !request.all {
                let mut choice = choice.about(name).with_fix(api::FixKind::Compare, compare);
                for copy in [copies].into_iter().chain(others.iter().copied()) {
                    let skills = vec![path_key(&copy.places[0].1)];
                    choice = choice
                        .with_fix(api::FixKind::Adopt, api::Adopt { skills, all: false, ..request.clone() });
                }
                return Err(choice.into());
            }
            let reason = wording!(
                "It differs from {path}. Adopt the folder that the Library should keep.",
                path = other.display()
            )
            .quote();
            skipped.push(Skipped::new(path, reason));
        } else if rival.is_some() && !by_path(copies) && !by_name(copies) {
            let name = &copies.name;
            let reason = wording!(
                "Your agents already have another {name}. If you adopt this folder, it shows as changes to that skill.",
                name = name
            )
            .quote();
            skipped.push(Skipped::new(path, reason));
        } else {
            let places = others.iter().chain([&copies]).flat_map(|it| it.places.clone()).collect::<Vec<_>>();
            entries.push(take(&mut transaction, &scopes, copies, &places, rival, request.own)?);
            done.extend(places.into_iter().map(|(_, path)| path));
        }
    }
    let skills = skills::skills_of(library, &entries)?;
    let names: Vec<_> = names_of(&entries).into_iter().collect::<BTreeSet<_>>().into_iter().collect();
    let wording = match (names.is_empty(), request.own) {
        (true, _) => wording!("There was nothing to adopt"),
        (false, true) => Wording::counted(
            &names,
            phrase!("Made {name} your own skill"),
            phrase!("Made {count} skills your own"),
        ),
        (false, false) => {
            Wording::counted(&names, phrase!("Adopted {name}"), phrase!("Adopted {count} skills"))
        }
    };
    Ok(Adopted { skills, skipped, outcome: transaction.commit(wording)? })
}

fn not_unmanaged(library: &Library, typed: &str, skipped: &[Skipped]) -> Error {
    let path = resolve(&library.config.absolute(Path::new(typed)));
    let is_meant = |it: &&Skipped| {
        Path::new(&it.path).parent().is_some_and(|folder| resolve(folder) == path || folder.ends_with(typed))
    };
    match skipped.iter().find(is_meant) {
        Some(it) => problem!(
            Code::NotUnmanaged,
            "{path} cannot be used. {reason}",
            "",
            path = it.path,
            reason = it.wording
        ),
        None => problem!(
            Code::NotUnmanaged,
            "No agent's folder has an unmanaged skill \"{name}\".",
            "`skillyard adopt --list` shows what can be adopted.",
            name = typed
        ),
    }
    .into()
}

/// Copies that differ from what the project gets show as changes to that.
pub fn adopt_into_project(transaction: &mut Transaction, scopes: &Scopes, copies: &Copies) -> Result<()> {
    let rival = installed_rival(transaction.library(), scopes, copies)?;
    take(transaction, scopes, copies, &copies.places, rival, false).map(drop)
}
