//! Entries in agents' configurations: which are wanted, how the files differ, and making them match.

use super::configs::{Command, ConfigFile, Format, format_of};
use super::records::{OwnEntry, Registration, Removal, ServerApproval, entry_key};
use super::{AGENTS, approved};
use crate::api::{EntryChange, EntryState, LinkAction, ServerEntry};
use crate::files::resolve;
use crate::links::{Scopes, assignments};
use crate::state::{Install, Record, Scope, Settings, path_key};
use crate::write::{Lock, Report, Transaction};
use crate::{Result, Yard, connections};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The name of Skillyard's own entry, and of its program.
pub const OWN: &str = "skillyard";

/// The entries to look at, by name.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection(BTreeSet<String>);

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

struct Wanted {
    scope: Scope,
    format: &'static Format,
    value: Value,
}

/// By file, then by name.
type ByFile<T> = BTreeMap<PathBuf, BTreeMap<String, T>>;

/// The program that our entries already name, while it is there: a second copy must not take them over.
fn program(yard: &Yard) -> Result<String> {
    let global = yard.state.all::<Registration>()?.into_iter().filter(|it| it.scope.is_none());
    let mut named = global.filter_map(|it| Some(format_of(&it.agent)?.words(&it.value).first()?.to_string()));
    Ok(named.find(|program| Path::new(program).is_file()).unwrap_or_else(|| path_key(&yard.config.program)))
}

fn wanted(yard: &Yard, scopes: &Scopes, selection: &Selection) -> Result<ByFile<Wanted>> {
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
            let Some(target) = assignment.target.as_ref().filter(|_| !assignment.places.is_empty()) else {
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

/// One file, as it will be.
struct Edit {
    file: ConfigFile,
    is_global: bool,
    added: Vec<Registration>,
    removed: Vec<(Registration, Removal)>,
}

#[derive(Default)]
pub struct Plan {
    edits: Vec<Edit>,
    /// Gone, or the user's by now.
    forgotten: Vec<Registration>,
    pub entries: Vec<ServerEntry>,
    pub report: Report,
}

impl Plan {
    pub fn new(yard: &Yard, scopes: &Scopes, selection: &Selection) -> Result<Self> {
        let mut plan = Self::default();
        if selection.is_empty() {
            return Ok(plan);
        }
        let mut wanted = wanted(yard, scopes, selection)?;
        let registered = yard.state.all::<Registration>()?;
        let is_due = |it: &&Registration| selection.0.contains(&it.name) && !scopes.is_unreadable(&it.scope);
        let mut due = ByFile::new();
        for ours in registered.iter().filter(is_due) {
            wanted.entry(ours.path.clone()).or_default();
            due.entry(ours.path.clone()).or_default().insert(ours.name.clone(), ours.clone());
        }
        for (path, wanted) in wanted {
            let (due, known) = (due.remove(&path).unwrap_or_default(), plan.entries.len());
            let neighbour = registered.iter().find(|it| it.path == path);
            if let Err(error) = plan.edit(yard, &path, &wanted, due, neighbour) {
                plan.entries.truncate(known);
                plan.entries.extend(wanted.values().map(|it| it.entry(&path, EntryState::Unreadable)));
                plan.report.failures.push(error.into_problem());
            }
        }
        let is_on_path = || which::which_in(OWN, yard.config.env.get("PATH"), &yard.config.user_home).is_ok();
        if plan.entries.iter().any(|entry| entry.project.is_some()) && !is_on_path() {
            let message = "A project's entries start `skillyard`, which is not on the PATH.";
            let hint = "Link {program} into a folder that is on your agents' PATH.";
            plan.report.warnings.push(
                problem!("not_on_path", message, hint, program = yard.config.program.display()).warning(),
            );
        }
        Ok(plan)
    }

    fn edit(
        &mut self,
        yard: &Yard,
        path: &Path,
        wanted: &BTreeMap<String, Wanted>,
        due: BTreeMap<String, Registration>,
        neighbour: Option<&Registration>,
    ) -> Result<()> {
        let format = wanted.values().next().map(|it| it.format).or_else(|| format_of(&neighbour?.agent));
        let Some(format) = format else { return Ok(()) };
        let mut file = ConfigFile::read(&resolve(path), format)?;
        let found = neighbour
            .filter(|it| file.entry(&it.name).is_some())
            .map_or_else(|| file.found(), |it| it.found.clone());
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (name, ours) in due {
            let wish = wanted.get(&name);
            match file.entry(&name) {
                Some(entry) if entry.value == ours.value && !entry.is_annotated => {
                    if wish.is_none_or(|wish| wish.value != ours.value) {
                        let splices = file.remove(&name, &ours.found)?;
                        removed.push((
                            ours,
                            Removal { name, path: path.to_owned(), hash: file.hash()?, splices },
                        ));
                    }
                }
                _ if wish.is_some() => {}
                entry => {
                    if entry.is_some() {
                        let (message, hint) = (
                            "The entry for {name} in {path} was changed, so it stays.",
                            "Delete it yourself.",
                        );
                        let problem =
                            problem!("entry_changed", message, hint, name = name, path = path.display());
                        self.report.warnings.push(problem.warning().at(path));
                    }
                    self.forgotten.push(ours);
                }
            }
        }
        // Against the order of removal, so that each finds the file as it left it.
        for (name, wish) in wanted.iter().rev() {
            let state = match file.entry(name) {
                // A teammate's, or ours with the user's additions.
                Some(entry) if wish.runs_as(&entry.value) => EntryState::Registered,
                Some(_) => {
                    let message = "{path} has a server called {name} that is not Skillyard's, so that agent gets that one.";
                    let hint = "Delete or rename the entry, then mend the links.";
                    let problem = problem!("entry_taken", message, hint, name = name, path = path.display());
                    self.report.warnings.push(problem.warning().at(path));
                    EntryState::Theirs
                }
                None => {
                    let hash = file.hash()?;
                    let removal =
                        yard.state.get::<Removal>(&entry_key(name, path))?.filter(|it| it.hash == hash);
                    if removal.is_none_or(|it| file.apply(it.splices, name, Some(&wish.value)).is_err()) {
                        file.add(name, &wish.value)?;
                    }
                    added.push(Registration {
                        name: name.clone(),
                        agent: wish.format.agent.to_owned(),
                        scope: wish.scope.clone(),
                        path: path.to_owned(),
                        value: wish.value.clone(),
                        found: found.clone(),
                    });
                    EntryState::Missing
                }
            };
            self.entries.push(wish.entry(path, state));
        }
        if !added.is_empty() || !removed.is_empty() {
            file.refuse_read_only()?;
            self.edits.push(Edit {
                file,
                is_global: added.iter().any(|it| it.scope.is_none()),
                added,
                removed,
            });
        }
        Ok(())
    }

    pub fn changes(&self) -> Vec<EntryChange> {
        let mut changes = BTreeMap::new();
        for edit in &self.edits {
            changes.extend(edit.removed.iter().map(|(it, _)| ((&it.path, &it.name), LinkAction::Remove)));
            for it in &edit.added {
                changes
                    .entry((&it.path, &it.name))
                    .and_modify(|it| *it = LinkAction::Move)
                    .or_insert(LinkAction::Create);
            }
        }
        changes
            .into_iter()
            .map(|((path, name), action)| EntryChange { action, server: name.clone(), path: path.clone() })
            .collect()
    }
}

impl Wanted {
    /// Whether an entry starts some copy of Skillyard with the same arguments.
    fn runs_as(&self, entry: &Value) -> bool {
        let (theirs, ours) = (self.format.words(entry), self.format.words(&self.value));
        let program = |words: &[&str]| Some(Path::new(words.first()?).file_stem()?.to_owned());
        theirs.get(1..) == ours.get(1..) && program(&theirs) == program(&ours)
    }

    fn entry(&self, path: &Path, state: EntryState) -> ServerEntry {
        ServerEntry {
            agent: self.format.agent.to_owned(),
            project: self.scope.clone(),
            path: path.to_owned(),
            state,
        }
    }
}

/// Brings these entries up to date. Safe to repeat; a file that fails blocks no other.
pub fn register(yard: &Yard, _: &Lock, selection: &Selection, report: &mut Report) -> Result<()> {
    let plan = Plan::new(yard, &Scopes::load(yard)?, selection)?;
    plan.forgotten.iter().try_for_each(|it| yard.state.delete_unlogged(it))?;
    for Edit { file, is_global, added, removed } in plan.edits {
        // Recorded first: after a crash, an entry without a record would pass for the user's.
        added.iter().try_for_each(|it| yard.state.put_unlogged(it))?;
        if let Err(error) = file.save(is_global) {
            added.iter().try_for_each(|it| yard.state.delete_unlogged(it))?;
            removed.iter().try_for_each(|(it, _)| yard.state.put_unlogged(it))?;
            report.failures.push(error.into_problem());
            continue;
        }
        for (ours, removal) in removed.iter().filter(|(old, _)| added.iter().all(|new| new.name != old.name))
        {
            yard.state.put_unlogged(removal)?;
            yard.state.delete_unlogged(ours)?;
        }
    }
    Ok(())
}

/// Whether this is `mcp__SERVER__TOOL`, of a server that some agent was given.
pub fn is_registered_tool(yard: &Yard, tool: &str) -> bool {
    let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    server.is_some_and(|(name, _)| yard.state.named::<Registration>(name).is_ok_and(|it| !it.is_empty()))
}

/// Skillyard's own entry, in each agent that it is on for.
pub fn own_entries(yard: &Yard) -> Result<Vec<ServerEntry>> {
    Ok(Plan::new(yard, &Scopes::load(yard)?, &Selection::of([OWN]))?.entries)
}

impl Transaction<'_> {
    /// Gives an agent Skillyard's own server, or takes it away.
    pub fn set_own_entry(&mut self, agent: &str, on: bool) -> Result<()> {
        if format_of(agent).is_none() {
            let message = "Skillyard does not know where {agent} keeps its MCP servers.";
            refuse!(
                "no_mcp_config",
                message,
                "It knows {agents}.",
                agent = agent,
                agents = AGENTS.join(", ")
            );
        }
        if !on {
            return self.delete::<OwnEntry>(agent);
        }
        self.put(&OwnEntry { agent: agent.to_owned() })?;
        let plan = Plan::new(self, &self.scopes()?, &Selection::of([OWN]))?;
        let path = plan.entries.into_iter().find(|entry| entry.agent == agent).map(|entry| entry.path);
        match plan.report.failures.into_iter().chain(plan.report.warnings).find(|it| it.path == path) {
            Some(problem) => {
                Err(crate::api::Problem { severity: crate::api::Severity::Error, ..problem }.into())
            }
            None => Ok(()),
        }
    }
}
