//! What the agent finds in a run's folder, and what it must not find anywhere.

use super::plan::{Arm, Plan, Round, without_cases};
use crate::Result;
use crate::agents::listing::{Entry, Place};
use crate::api::RunKind;
use crate::config::paths::resolve;
use crate::features::headless::{Driver, Workspace};
use crate::library::{Library, cases, drafts, siblings};
use crate::storage::cases::{is_case_file, scripts_of};
use crate::storage::contents::builds::{as_built, key_of};
use crate::storage::files::{self, Listing, is_within};
use crate::storage::state::{self, Source};
use skillyard_fetch::Location;
use skillyard_skill::SKILL_FILE;
use std::path::{Path, PathBuf};

/// A pinned version is listed as `NAME@VERSION`.
fn is_namesake(entry: &Entry, name: &str) -> bool {
    entry.name.split('@').next() == Some(name) || entry.folder().ends_with(name)
}

/// Every other copy of the skill, since each has another version or the expected answers.
pub fn other_copies(library: &Library, plan: &Plan, driver: &Driver) -> Result<Vec<PathBuf>> {
    let name = &plan.entry.name;
    let listed = driver.listing.entries.iter().chain(&driver.listing.unlisted);
    let mut copies: Vec<_> = listed
        .filter(|it| it.place != Place::Builtin && is_namesake(it, name))
        .map(|it| it.folder().to_owned())
        .collect();
    copies.extend(library.state.named::<state::Place>(name)?.into_iter().map(|place| place.path));
    copies.extend(drafts::own_folder(library, name));
    for entry in library.entries(name)? {
        let source = entry.source.map(|id| library.state.get::<Source>(&id)).transpose()?.flatten();
        if let Some(Location::Local { path }) = source.and_then(|source| source.location) {
            copies.extend(entry.path.map(|inside| path.join(inside)));
        }
    }
    let mut copies: Vec<_> = copies
        .iter()
        .map(|it| resolve(it))
        .filter(|it| it.is_dir() && !it.starts_with(&library.config.home))
        .collect();
    copies.sort();
    copies.dedup();
    Ok(copies)
}

/// A case's files, at the paths that it names them by.
pub fn inputs(plan: &Plan, round: Round) -> Listing {
    let case = &plan.cases[round.case];
    let scripts: Vec<_> =
        plan.cases.iter().flat_map(scripts_of).filter_map(|path| cases::located(&plan.files, path)).collect();
    let mut inputs = Listing::new();
    for (named, found) in
        case.files.iter().filter_map(|named| Some((named, cases::located(&plan.files, named)?)))
    {
        let inside = plan
            .files
            .iter()
            .filter(|(path, _)| is_within(path, &found) && !is_case_file(path) && !scripts.contains(path));
        inputs.extend(inside.map(|(path, blob)| (format!("{named}{}", &path[found.len()..]), blob.clone())));
    }
    // An agent would take these for the project's own settings and hooks.
    inputs.retain(|path, _| {
        !pattern!(
            r"(?i)\A(?:\.(?:claude|codex|gemini|opencode|agents|mcp\.json|env)(?:/|\z)|opencode\.jsonc?\z)"
        )
        .is_match(path)
    });
    inputs
}

pub fn furnish(
    library: &Library,
    plan: &Plan,
    driver: &Driver,
    arm: &Arm,
    round: Round,
    alone: bool,
) -> Result<Workspace> {
    let name = &plan.entry.name;
    let workspace = driver.workspace(|folder| library.repo.write_out(&inputs(plan, round), folder))?;
    let skills = workspace.folder().join(driver.headless.skills_folder);
    fs_err::create_dir_all(&skills)?;
    if let Some(tree) = &arm.tree {
        place(library, driver, name, &arm.files, &skills.join(name))?;
        for sibling in
            siblings::needed_siblings(library, name, tree)?.iter().filter(|_| round.kind == RunKind::Task)
        {
            if let Some(latest) = library.latest(sibling)?.filter(|_| sibling != name) {
                place(
                    library,
                    driver,
                    sibling,
                    &without_cases(&library.repo.listing(&latest.tree)?),
                    &skills.join(sibling),
                )?;
            }
        }
    }
    if round.kind == RunKind::Trigger && !alone {
        // The run ends when one is picked, so its other files are never missed.
        for rival in
            driver.listing.entries.iter().filter(|it| it.place != Place::Builtin && !is_namesake(it, name))
        {
            let folder = skills.join(rival.name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-"));
            fs_err::create_dir_all(&folder)?;
            if !folder.ends_with(name) {
                fs_err::write(folder.join(SKILL_FILE), &rival.content)?;
            }
        }
    }
    Ok(workspace)
}

fn place(library: &Library, driver: &Driver, name: &str, files: &Listing, folder: &Path) -> Result<()> {
    let build =
        files.keys().filter_map(|path| key_of(path)).find(|key| driver.build_keys.iter().any(|it| it == key));
    library.repo.write_out(&as_built(files.clone(), build), folder)?;
    // A path to its installed folder would lead to another version.
    let installed = format!(r"(?:~|\$HOME|\$\{{HOME\}})/\.[\w/-]+/skills/{}/", regex::escape(name));
    let installed = regex::Regex::new(&installed).expect("the name is escaped");
    let file = folder.join(SKILL_FILE);
    if let Some(text) = files::exact_text(fs_err::read(&file)?).filter(|text| installed.is_match(text)) {
        fs_err::write(
            file,
            &*installed.replace_all(&text, regex::NoExpand(&format!("{}/", folder.display()))),
        )?;
    }
    Ok(())
}
