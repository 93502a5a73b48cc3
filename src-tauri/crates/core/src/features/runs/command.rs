//! The agents' programs, and the command that runs a stage with each.

use crate::Result;
use crate::agents::{PROFILES, claude};
use crate::api::{RunCommand, RunCommands};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::storage::manifest::{self, Reference};
use std::collections::BTreeSet;
use std::path::Path;

pub fn agent_started_by(program: &str) -> Option<&'static str> {
    PROFILES.into_iter().find(|profile| profile.program == Some(program)).map(|profile| profile.id)
}

/// For Claude Code, which needs no links, and each default agent. Inputs that need a value are left to fill in.
pub fn commands(library: &Library, project: &Path, stage: Option<&str>) -> Result<RunCommands> {
    let project = resolve(&library.config.absolute(project));
    let manifest = manifest::read(&project)?;
    let roster = Scopes::load(library)?.roster;
    let mut words: Vec<_> =
        ["skillyard", "run", "--project", &project.to_string_lossy()].map(String::from).into();
    if let Some(stage) = stage.map(|id| manifest.stage(id)).transpose()? {
        words.extend(["--stage".to_owned(), stage.id.clone()]);
        let open = manifest.references(stage).into_iter().filter_map(|(_, meaning)| match meaning? {
            Reference::Input(input) if input.default.is_none() => Some(&input.id),
            _ => None,
        });
        for id in open.collect::<BTreeSet<_>>() {
            words.extend(["--input".to_owned(), format!("{id}=")]);
        }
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
        command: format!("{line} -- {program}"),
    };
    Ok(RunCommands { commands: programs.into_iter().map(command).collect() })
}
