//! From skills' assignments to the entries that agents should have.

use super::definition::approved;
use super::launches;
use super::records::{OwnEntry, Registration, ServerApproval};
use crate::Result;
use crate::agents::{Command, Format, format_of};
use crate::api::{EntryState, ServerEntry};
use crate::config::paths::resolve;
use crate::deploy::connections;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::assignments;
use crate::library::Library;
use crate::storage::state::{Install, Scope, path_key};
use crate::storage::steps::Selection;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The name of Skillyard's own entry, and of its program.
pub const OWN: &str = "skillyard";

/// All that have an entry or may want one.
pub fn all_entries(library: &Library) -> Result<Selection> {
    let approved = library.state.all::<ServerApproval>()?.into_iter().map(|it| it.name);
    let registered = library.state.all::<Registration>()?.into_iter().map(|it| it.name);
    let own = library.state.all::<OwnEntry>()?.into_iter().map(|_| OWN.to_owned());
    Ok(Selection(approved.chain(registered).chain(own).collect()))
}

pub struct Wanted {
    pub scope: Scope,
    pub format: &'static Format,
    pub value: Value,
}

impl Wanted {
    /// Whether an entry starts some copy of Skillyard with the same arguments.
    pub fn runs_as(&self, entry: &Value) -> bool {
        let theirs = self.format.words(entry);
        let ours = self.format.words(&self.value);
        let program = |words: &[&str]| Some(Path::new(words.first()?).file_stem()?.to_owned());
        theirs.get(1..) == ours.get(1..) && program(&theirs) == program(&ours)
    }

    pub fn entry(&self, path: &Path, state: EntryState) -> ServerEntry {
        ServerEntry {
            agent: self.format.agent.to_owned(),
            project: self.scope.clone(),
            path: path.to_owned(),
            state,
        }
    }
}

/// By file, then by name.
pub type ByFile<T> = BTreeMap<PathBuf, BTreeMap<String, T>>;

/// The program that our entries already name, while it is there: a second copy must not take them over.
fn program(library: &Library) -> Result<String> {
    let global = library.state.all::<Registration>()?.into_iter().filter(|it| it.scope.is_none());
    let mut named = global.filter_map(|it| Some(format_of(&it.agent)?.words(&it.value).first()?.to_string()));
    Ok(named
        .find(|program| Path::new(program).is_file())
        .unwrap_or_else(|| path_key(&library.config.program)))
}

pub fn wanted(library: &Library, scopes: &Scopes, selection: &Selection) -> Result<ByFile<Wanted>> {
    let config = &library.config;
    let program = program(library)?;
    let mut wanted = ByFile::new();
    let mut want = |name: &str, agent: &str, scope: &Scope, words: &[&str], forwarded: &[String]| {
        let Some(format) = format_of(agent) else { return };
        let mut arguments: Vec<_> = words.iter().map(|word| word.to_string()).collect();
        if let Some(project) = format.project_placeholder.filter(|_| name != OWN) {
            arguments.extend(["--project", project].map(String::from));
        }
        // A project's files are often committed, so they name no path of this machine.
        let command = Command {
            program: if scope.is_some() { OWN.to_owned() } else { program.clone() },
            home: (scope.is_none() && config.is_home_moved).then(|| path_key(&config.home)),
            arguments,
            forwarded: forwarded.to_vec(),
        };
        let path = resolve(&format.path(config, &scopes.roster.settings.env, scope.as_deref()));
        let entry = Wanted { scope: scope.clone(), format, value: format.entry(&command) };
        wanted.entry(path).or_default().entry(name.to_owned()).or_insert(entry);
    };
    for name in &selection.0 {
        if name == OWN {
            library
                .state
                .all::<OwnEntry>()?
                .iter()
                .for_each(|own| want(OWN, &own.agent, &None, &["mcp"], &[]));
            continue;
        }
        let agents = library.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
        for assignment in assignments(library, scopes, name)? {
            // A project's files are committed, so a stage leaves them alone. The relay follows the stage.
            let Some(target) = assignment.target.as_ref().filter(|_| assignment.is_placed_unstaged) else {
                continue;
            };
            let Some(definition) = approved(library, name, target)? else { continue };
            let connections = launches::connections_of(&definition.launch);
            let forwarded: Vec<_> =
                connections.iter().filter_map(|it| connections::variable(library, it).ok()).collect();
            for agent in scopes.roster.chosen(&agents) {
                want(name, &agent.id, &assignment.scope, &["server", "relay", name], &forwarded);
            }
        }
    }
    Ok(wanted)
}
