//! Codex lists each real folder, so it would list a skill twice in a project that has it beside the global one.
//!
//! While the two folders hold the same, an entry in the user's `config.toml` turns the project's off. While they hold
//! different versions, one turns the global one off. Codex heeds no such entry in a project's own file.

use super::look::{Look, is_as_base};
use super::scopes::Scopes;
use crate::agents::codex::Switches;
use crate::agents::{self, ConfigFile, Found};
use crate::api::{Code, Problem, repairable};
use crate::config::paths::resolve;
use crate::deploy::pins;
use crate::library::Library;
use crate::storage::manifest::folder_name;
use crate::storage::state::{Install, Place, Record, path_key};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A `config.toml` that has entries of ours. They are taken back also after `CODEX_HOME` has moved.
#[derive(Serialize, Deserialize)]
struct SwitchFile {
    path: PathBuf,
    found: Found,
}

crate::storage::state::records! {
    SwitchFile "switch_file" |it| path_key(&it.path), "";
}

/// A folder that Codex is to pass over, and the global one of its skill. Each is given by its resolved `SKILL.md`.
struct Double {
    name: String,
    file: PathBuf,
    global: PathBuf,
}

/// How one `config.toml` differs from what is wanted. Both lists are of `SKILL.md` files, with their skills' names.
struct Edit {
    record: SwitchFile,
    missing: BTreeMap<PathBuf, String>,
    stale: BTreeMap<PathBuf, String>,
    /// The file as it is to be.
    edited: Result<ConfigFile>,
    keeps_any: bool,
}

fn doubles_of(library: &Library, scopes: &Scopes, name: &str) -> Result<Vec<Double>> {
    let Some(install) = library.state.get::<Install>(name)? else { return Ok(Vec::new()) };
    let Some(codex) = scopes.roster.chosen(&install.agents).find(|agent| agent.id == agents::codex::ID)
    else {
        return Ok(Vec::new());
    };
    let places = library.state.named::<Place>(name)?;
    let folders: BTreeMap<_, _> =
        places.iter().filter(|it| it.work.is_some()).map(|it| (&it.path, it)).collect();
    let read_by_codex = places.iter().filter(|place| scopes.reads(codex, &place.scope, &place.path));
    let (global, in_projects): (Vec<&Place>, Vec<&Place>) = read_by_codex
        .filter_map(|place| {
            let folder = if place.work.is_some() { place } else { *folders.get(place.target.as_ref()?)? };
            (resolve(&place.path) == resolve(&folder.path)).then_some(folder)
        })
        .partition(|folder| folder.scope.is_none());
    let Some(global) = global.first().filter(|_| !in_projects.is_empty()) else { return Ok(Vec::new()) };
    let global_file = resolve(&global.path).join(SKILL_FILE);
    // Codex passes over a SKILL.md that is a link.
    let is_listed = global_file.symlink_metadata().is_ok_and(|found| found.is_file());
    let Some(look) = Look::at(library, global).ok().flatten().filter(|it| is_listed && it.changed.is_empty())
    else {
        return Ok(Vec::new());
    };
    let mut doubles = Vec::new();
    for place in in_projects {
        let file = resolve(&place.path).join(SKILL_FILE);
        // One with changes or local files is not the same, and Codex must reach those.
        if let Some(work) = &place.work
            && work.base.tree == look.work.base.tree
            && file != global_file
            && is_as_base(&library.repo, name, &place.path, work)
        {
            doubles.push(Double { name: name.to_owned(), file, global: global_file.clone() });
        }
    }
    Ok(doubles)
}

fn doubles<'a>(
    library: &Library,
    scopes: &Scopes,
    names: impl Iterator<Item = &'a String>,
) -> Result<Vec<Double>> {
    let mut doubles = Vec::new();
    for name in names.filter(|name| scopes.is_in_a_project(library, name)) {
        let contested = pins::turned_off_for_codex(library, scopes, name)?;
        if contested.is_empty() {
            doubles.append(&mut doubles_of(library, scopes, name)?);
        }
        doubles.extend(contested.into_iter().map(|file| Double {
            name: name.clone(),
            global: file.clone(),
            file,
        }));
    }
    Ok(doubles)
}

/// Whether an entry of the user's own is about this skill.
pub fn user_has_set(library: &Library, scopes: &Scopes, name: &str, file: &Path) -> bool {
    let config = agents::codex::CONFIG.path(&library.config, &scopes.roster.settings.env, None);
    Switches::read(&config).is_ok_and(|switches| switches.user_has_set(name, &[file]))
}

fn name_at(library: &Library, file: &Path) -> Result<String> {
    let folder = file.parent().unwrap_or(file);
    Ok(library.state.get::<Place>(&path_key(folder))?.map_or_else(|| folder_name(folder), |place| place.name))
}

/// Every entry of ours is checked, whatever the `names`: its folder may have been written to since.
fn plan_file(
    library: &Library,
    scopes: &Scopes,
    path: &Path,
    names: &BTreeSet<String>,
    is_in_use: bool,
) -> Result<Option<Edit>> {
    let recorded = library.state.get::<SwitchFile>(&path_key(path))?;
    let mut wanted = doubles(library, scopes, names.iter().filter(|_| is_in_use))?;
    if wanted.is_empty() && !Switches::may_be_in(path) {
        return Ok(None);
    }
    let switches = Switches::read(path)?;
    let mut stale = BTreeMap::new();
    for file in switches.ours() {
        stale.insert(file.clone(), name_at(library, file)?);
    }
    let others: BTreeSet<_> = stale.values().filter(|name| is_in_use && !names.contains(*name)).collect();
    wanted.append(&mut doubles(library, scopes, others.into_iter())?);
    // If the user has turned the global one off, Codex would be left with neither.
    wanted.retain(|it| !switches.user_has_set(&it.name, &[&it.file, &it.global]));
    let wanted: BTreeMap<_, _> = wanted.into_iter().map(|it| (it.file, it.name)).collect();
    let mut missing = wanted.clone();
    missing.retain(|file, _| stale.remove(file).is_none());
    if missing.is_empty() && stale.is_empty() {
        return Ok(None);
    }
    let is_first = switches.ours().next().is_none();
    let found = recorded.filter(|_| !is_first).map_or_else(|| switches.found(), |it| it.found);
    let files: Vec<_> = wanted.keys().map(PathBuf::as_path).collect();
    let edited = switches.with_only(&files, &found);
    let record = SwitchFile { path: path.to_owned(), found };
    Ok(Some(Edit { record, missing, stale, edited, keeps_any: !files.is_empty() }))
}

/// By the path of each file that is not as it should be.
fn plan(
    library: &Library,
    scopes: &Scopes,
    names: &BTreeSet<String>,
) -> Result<Vec<(PathBuf, Result<Edit>)>> {
    let in_use = agents::codex::CONFIG.path(&library.config, &scopes.roster.settings.env, None);
    let mut paths: Vec<_> = library.state.all::<SwitchFile>()?.into_iter().map(|it| it.path).collect();
    paths.retain(|path| *path != in_use && resolve(path) != resolve(&in_use));
    paths.push(in_use.clone());
    let planned = |path: PathBuf| {
        let edit = plan_file(library, scopes, &path, names, path == in_use).transpose()?;
        Some((path, edit))
    };
    Ok(paths.into_iter().filter_map(planned).collect())
}

fn unusable(path: &Path, error: &Error) -> Problem {
    let message = phrase!(
        "{path} was left as it is, so Codex may list a project's skill twice, or not at all: {cause}."
    );
    let problem = error.problem();
    let cause = problem.wording.value("cause").unwrap_or_else(|| problem.cause());
    let hint = phrase!("Correct that, then run `skillyard doctor --fix`.");
    repairable(problem!(Code::CodexConfigUnusable, message, hint, path = path.display(), cause = cause))
        .warning()
        .at(path)
}

/// Safe to repeat. A file that may not be edited is only warned of.
pub fn keep_in_step(
    library: &Library,
    _: &WriteLock,
    scopes: &Scopes,
    names: &BTreeSet<String>,
    report: &mut Report,
) -> Result<()> {
    for (path, edit) in plan(library, scopes, names)? {
        match edit.and_then(|edit| Ok((edit.edited?, edit.record, edit.keeps_any))) {
            Ok((file, record, keeps_any)) => {
                // Recorded first and forgotten last, so that no crash leaves entries in a file that is not known.
                library.state.put_unlogged(&record)?;
                match file.save(true) {
                    Ok(()) if keeps_any => {}
                    Ok(()) => library.state.delete_unlogged(&record)?,
                    Err(error) => report.failures.push(error.into_problem()),
                }
            }
            Err(error) => report.warnings.push(unusable(&path, &error)),
        }
    }
    // A crash may have come between a file's last entry and its record.
    let recorded = library.state.all::<SwitchFile>()?;
    recorded
        .iter()
        .filter(|it| !Switches::may_be_in(&it.path))
        .try_for_each(|it| library.state.delete_unlogged(it))
}

/// Where the entries for these skills, or any that are there, are not as they should be.
pub fn problems(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (config, edit) in plan(library, scopes, names)? {
        let (missing, stale) = match edit.and_then(|edit| edit.edited.map(|_| (edit.missing, edit.stale))) {
            Ok(differences) => differences,
            Err(error) => {
                problems.push(unusable(&config, &error));
                continue;
            }
        };
        let twice = phrase!(
            "Codex lists both the global {name} and a project's. The one at {path} should be hidden from it."
        );
        let off = phrase!(
            "{config} still hides the {name} at {path} from Codex, though no project needs that now."
        );
        for (files, code, message) in
            [(missing, Code::ListedTwice, twice), (stale, Code::CodexSwitchStale, off)]
        {
            for (file, name) in files {
                let folder = file.parent().unwrap_or(&file);
                let problem = problem!(code, message, "Skillyard can fix this for you.", name = name);
                let problem = problem.with("path", folder.display()).with("config", config.display());
                problems.push(repairable(problem.warning().about(&name).at(folder)));
            }
        }
    }
    Ok(problems)
}
