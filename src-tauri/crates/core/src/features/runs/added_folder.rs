//! Claude Code gets a run's skills from a folder of the run's own, whatever the project's links are. A skill that has
//! a rival goes in as `NAME@VERSION`, and its plain name is hidden.
//!
//! The folder lies in the project, since Claude Code asks at each start whether to trust one anywhere else, and by
//! default goes on without it.

use super::plan::Plan;
use super::tools;
use crate::Result;
use crate::agents::claude::launch_settings::{GivenSettings, Names};
use crate::agents::claude::{self, launch};
use crate::api::Code;
use crate::deploy::folders::wanted::{self, Target};
use crate::deploy::pins::{self, StandIn};
use crate::deploy::runs::{POINTER, files_of, untouched_time};
use crate::deploy::servers::ServerApproval;
use crate::deploy::vendor::FOLDER;
use crate::storage::files::{children, link_folder};
use crate::storage::repo;
use crate::storage::state::path_key;
use skillyard_skill::SKILL_FILE;
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub fn arrange(plan: &mut Plan) -> Result<()> {
    if let Some(note) = launch::without_session(&plan.arguments) {
        plan.problems.push(note);
        plan.skills.clear();
        return Ok(());
    }
    plan.problems.extend(launch::problems_of(&plan.arguments, !plan.skills.is_empty()));
    step_around_rivals(plan);
    // A stage narrows only the project's own links, and a hidden name is hidden everywhere.
    let is_elsewhere =
        |name: &String| plan.found.iter().any(|it| it.name == *name && (it.is_global || !it.is_ours()));
    let names = wanted::names_in(plan.library, &plan.project)?.into_iter();
    let left_out: Vec<_> = names.filter(|name| !plan.is_in_stage(name) && !is_elsewhere(name)).collect();

    let mut ours = vec![launch::adding(&folder(plan)?)];
    ours.extend(server_options(plan, &left_out)?);
    plan.hidden.extend(left_out);
    // The stage goes without the project's version of these, so the global one is no longer to be hidden.
    let mut stand_ins = StandIn::all_in(&plan.project);
    stand_ins
        .retain(|it| !plan.is_in_stage(&it.name) && it.hides_from.iter().any(|agent| agent == claude::ID));
    plan.hidden.extend(stand_ins.iter().map(|stand_in| stand_in.listed_as.clone()));
    let shown: Vec<_> = stand_ins.into_iter().map(|stand_in| stand_in.name).collect();
    if !plan.hidden.is_empty() {
        ours.push(settings_option(plan, shown)?);
    }
    plan.arguments.splice(0..0, ours.into_iter().map(OsString::from));
    Ok(())
}

/// The run's tools, and the MCP servers among its skills, in place of those that the project has registered.
fn server_options(plan: &Plan, left_out: &[String]) -> Result<Vec<String>> {
    let mut servers = Vec::new();
    for skill in plan.skills.iter().filter(|skill| skill.is_server) {
        let version = format!("{}@{}", skill.name, skill.target.label());
        servers.push((skill.name.clone(), tools::server(plan, &["server", "relay", &version])));
    }
    let mut servers_left_out = Vec::new();
    for name in left_out {
        if !plan.library.state.named::<ServerApproval>(name)?.is_empty() {
            servers_left_out.push(name.clone());
        }
    }
    Ok(launch::with_servers(tools::own_server(plan), servers, &servers_left_out))
}

fn settings_option(plan: &mut Plan, shown: Vec<String>) -> Result<String> {
    let renamed = plan.skills.iter().filter_map(|skill| Some((skill.name.clone(), skill.listed_as.clone()?)));
    let names = Names { shown, hidden: plan.hidden.clone(), renamed: renamed.collect() };
    let in_force =
        plan.agent.as_ref().map(|agent| pins::settings_in(agent, &plan.project)).unwrap_or_default();
    let copy = plan.own_folder().join("settings.json");
    let given = GivenSettings::take_from(&mut plan.arguments, &plan.folder)?;
    let (option, text_of_copy) = given.with(&names, in_force)?.into_option(&copy);
    plan.files.extend(text_of_copy.map(|text| (copy, text)));
    Ok(option)
}

fn step_around_rivals(plan: &mut Plan) {
    for at in 0..plan.skills.len() {
        let skill = &plan.skills[at];
        let held = plan.scopes.runs.held(&skill.name, Some(&plan.project));
        let is_held_otherwise = held.is_some_and(|(_, held)| Target::Version(held) != skill.target);
        let rival = plan.rivals(skill).next();
        // Another name would get around the user's own wish not to have it.
        let is_turned_off =
            plan.found.iter().any(|found| found.name == skill.name && found.obstacle.is_some());
        if is_turned_off || rival.is_none() && !skill.differs_globally && !is_held_otherwise {
            continue;
        }
        let name = skill.name.clone();
        let listed_as = format!("{}@{}", skill.name, skill.target.label());
        let message =
            phrase!("Another version of {name} is in use, so this run lists its own as {listed_as}.");
        let problem =
            problem!(Code::ListedAs, message, "Call it as /{listed_as}.", name = name, listed_as = listed_as);
        plan.problems.push(problem.note().about(&name));
        plan.hidden.push(name);
        plan.skills[at].listed_as = Some(listed_as);
    }
}

pub fn folder(plan: &Plan) -> Result<PathBuf> {
    // Two libraries may share a project, and each numbers its own runs.
    let library = repo::hash(path_key(&plan.library.config.home).as_bytes())?;
    Ok(plan.project.join(FOLDER).join(format!("run-{}-{}", plan.id, &library[..6])))
}

pub fn write(plan: &Plan) -> Result<()> {
    let scope = folder(plan)?;
    fs_err::write(plan.own_folder().join(POINTER), path_key(&scope))?;
    let skills = scope.join(claude::FOLDER).join("skills");
    fs_err::create_dir_all(&skills)?;
    write_untouched(&scope.join(".gitignore"), &b"*\n"[..])?;
    for skill in &plan.skills {
        let folder = files_of(plan.library, &plan.project, &skill.name, &skill.target)?;
        match &skill.listed_as {
            Some(name) => mirror(&folder, &skills.join(name))?,
            None => link_folder(&folder, &skills.join(&skill.name))?,
        }
    }
    Ok(())
}

/// Its time tells it from a file that the agent wrote.
fn write_untouched(path: &Path, mut content: impl Read) -> io::Result<()> {
    let mut file = fs_err::File::create_new(path)?;
    io::copy(&mut content, &mut file)?;
    file.file().set_modified(untouched_time())
}

/// Claude Code skips a SKILL.md that it has met under another name, even a hidden one, so that is copied.
/// On Windows all files are, since a link to one needs a privilege.
fn mirror(skill: &Path, to: &Path) -> Result<()> {
    fs_err::create_dir(to)?;
    for path in children(skill) {
        let place = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() || cfg!(unix) && !path.ends_with(SKILL_FILE) {
            link_folder(&path, &place)?;
        } else if path.is_file() {
            write_untouched(&place, fs_err::File::open(&path)?)?;
            fs_err::set_permissions(place, path.metadata()?.permissions())?;
        }
    }
    Ok(())
}
