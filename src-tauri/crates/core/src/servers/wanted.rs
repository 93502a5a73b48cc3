//! From skills' assignments to the entries that agents should have.

use super::approved;
use super::configs::{Command, Format, format_of};
use super::records::{OwnEntry, Registration, ServerApproval};
use crate::api::{EntryState, ServerEntry};
use crate::files::resolve;
use crate::folders::{Scopes, assignments};
use crate::state::{Install, Record, Scope, Settings, path_key};
use crate::write::Transaction;
use crate::{Result, Yard, connections};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The name of Skillyard's own entry, and of its program.
pub const OWN: &str = "skillyard";

/// The entries to look at, by name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection(pub(super) BTreeSet<String>);

impl Selection {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().map(String::from).collect())
    }

    /// All that have an entry or may want one.
    pub fn all(yard: &Yard) -> Result<Self> {
        let approved = yard.state.all::<ServerApproval>()?.into_iter().map(|it| it.name);
        let registered = yard.state.all::<Registration>()?.into_iter().map(|it| it.name);
        let own = yard.state.all::<OwnEntry>()?.into_iter().map(|_| OWN.to_owned());
        Ok(Self(approved.chain(registered).chain(own).collect()))
    }

    /// Those that an operation bears on.
    pub fn touched(transaction: &Transaction, touched: &BTreeSet<String>, is_repair: bool) -> Result<Self> {
        let changed = |kind: &&str| transaction.changes.records.contains_key(*kind);
        let with_own = [OwnEntry::KIND, Settings::KIND].iter().any(changed);
        let mut all = Self::all(transaction)?;
        all.0.retain(|name| is_repair || touched.contains(name) || with_own && name == OWN);
        Ok(all)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub struct Wanted {
    pub scope: Scope,
    pub format: &'static Format,
    pub value: Value,
}

impl Wanted {
    /// Whether an entry starts some copy of Skillyard with the same arguments.
    pub fn runs_as(&self, entry: &Value) -> bool {
        let (theirs, ours) = (self.format.words(entry), self.format.words(&self.value));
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
fn program(yard: &Yard) -> Result<String> {
    let global = yard.state.all::<Registration>()?.into_iter().filter(|it| it.scope.is_none());
    let mut named = global.filter_map(|it| Some(format_of(&it.agent)?.words(&it.value).first()?.to_string()));
    Ok(named.find(|program| Path::new(program).is_file()).unwrap_or_else(|| path_key(&yard.config.program)))
}

pub fn wanted(yard: &Yard, scopes: &Scopes, selection: &Selection) -> Result<ByFile<Wanted>> {
    let (config, program) = (&yard.config, program(yard)?);
    let mut wanted = ByFile::new();
    let mut want = |name: &str, agent: &str, scope: &Scope, words: &[&str], forwarded: &[String]| {
        let Some(format) = format_of(agent) else { return };
        let mut arguments: Vec<_> = words.iter().map(|word| word.to_string()).collect();
        if agent == "cursor" && name != OWN {
            // The others start a server in the folder that they work in.
            arguments.extend(["--project", "${workspaceFolder}"].map(String::from));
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
            yard.state.all::<OwnEntry>()?.iter().for_each(|own| want(OWN, &own.agent, &None, &["mcp"], &[]));
            continue;
        }
        let agents = yard.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
        for assignment in assignments(yard, scopes, name)? {
            // A project's files are committed, so a stage leaves them alone. The relay follows the stage.
            let Some(target) = assignment.target.as_ref().filter(|_| assignment.is_placed_unstaged) else {
                continue;
            };
            let Some(definition) = approved(yard, name, target)? else { continue };
            let connections = definition.launch.connections();
            let forwarded: Vec<_> =
                connections.iter().filter_map(|it| connections::variable(yard, it).ok()).collect();
            for agent in scopes.roster.chosen(&agents) {
                want(name, &agent.id, &assignment.scope, &["server", "relay", name], &forwarded);
            }
        }
    }
    Ok(wanted)
}
