//! The agents' programs, and the command that runs a stage with each.

use crate::agents::{PROFILES, Profile, claude};
use crate::api::{RunCommand, RunCommands};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::storage::manifest::{self, Reference};
use crate::{Result, api};
use std::collections::BTreeSet;

pub fn agent_started_by(program: &str) -> Option<&'static str> {
    PROFILES.into_iter().find(|profile| profile.program == Some(program)).map(|profile| profile.id)
}

/// For Claude Code, which needs no links, and each default agent. Inputs that need a value are left to fill in.
pub fn commands(library: &Library, request: &api::GetRunCommands) -> Result<RunCommands> {
    let project = resolve(&library.config.absolute(&request.project));
    let manifest = manifest::read(&project)?;
    let roster = Scopes::load(library)?.roster;
    let mut words: Vec<_> =
        ["skillyard", "run", "--project", &project.to_string_lossy()].map(String::from).into();
    let mut stages = Vec::new();
    if request.all {
        words.push("--all".to_owned());
        stages.extend(&manifest.stages);
    } else if let Some(stage) = request.stage.as_ref().map(|id| manifest.stage(id)).transpose()? {
        words.extend(["--stage".to_owned(), stage.id.clone()]);
        stages.push(stage);
    }
    words.extend(request.unattended.then(|| "--unattended".to_owned()));
    let references = stages.into_iter().flat_map(|stage| manifest.references(stage));
    let open = references.filter_map(|(_, meaning)| match meaning? {
        Reference::Input(input) if input.default.is_none() => Some(&input.id),
        _ => None,
    });
    for id in open.collect::<BTreeSet<_>>() {
        words.extend(["--input".to_owned(), format!("{id}=")]);
    }
    let line = shell_words::join(words);
    let is_chosen = |id: &str| roster.settings.agents.iter().any(|chosen| chosen == id);
    let mut programs: Vec<_> = PROFILES
        .iter()
        .filter_map(|profile| Some((profile.program?, profile.id)))
        .filter(|(_, id)| is_chosen(id) || *id == claude::ID)
        .collect();
    programs.sort_by_key(|(_, id)| !is_chosen(id));
    let command = |(program, id): (&str, &str)| RunCommand {
        agent: roster.titles(&[id.to_string()]),
        command: match Profile::of(id).prompt_option.filter(|_| request.all || request.unattended) {
            Some(option) => format!("{line} -- {program} {option} 'Call get_task, and do the task.'"),
            None => format!("{line} -- {program}"),
        },
    };
    Ok(RunCommands { commands: programs.into_iter().map(command).collect() })
}
