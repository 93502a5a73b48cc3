//! How agents' files differ from the entries that are wanted, and making them match.

use super::records::{Registration, Removal, entry_key};
use super::wanted::{ByFile, OWN, Wanted, wanted};
use crate::Result;
use crate::agents::{ConfigFile, format_of};
use crate::api::{self, Code, EntryChange, EntryState, FixKind, LinkAction, ServerEntry};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::library::Library;
use crate::storage::steps::{Report, Selection};
use crate::storage::write_lock::WriteLock;
use std::collections::BTreeMap;
use std::path::Path;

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
    pub fn new(library: &Library, scopes: &Scopes, selection: &Selection) -> Result<Self> {
        let mut plan = Self::default();
        if selection.is_empty() {
            return Ok(plan);
        }
        let mut wanted = wanted(library, scopes, selection)?;
        let registered = library.state.all::<Registration>()?;
        let is_due = |it: &&Registration| selection.0.contains(&it.name) && !scopes.is_unreadable(&it.scope);
        let mut due = ByFile::new();
        for ours in registered.iter().filter(is_due) {
            wanted.entry(ours.path.clone()).or_default();
            due.entry(ours.path.clone()).or_default().insert(ours.name.clone(), ours.clone());
        }
        for (path, wanted) in wanted {
            let due = due.remove(&path).unwrap_or_default();
            let known = plan.entries.len();
            let neighbour = registered.iter().find(|it| it.path == path);
            if let Err(error) = plan.edit(library, &path, &wanted, due, neighbour) {
                plan.entries.truncate(known);
                plan.entries.extend(wanted.values().map(|it| it.entry(&path, EntryState::Unreadable)));
                plan.report.failures.push(error.into_problem());
            }
        }
        let is_on_path =
            || which::which_in(OWN, library.config.env.get("PATH"), &library.config.user_home).is_ok();
        if plan.entries.iter().any(|entry| entry.project.is_some()) && !is_on_path() {
            let message = phrase!("A project's entries start `skillyard`, which is not on the PATH.");
            let hint = phrase!("Link {program} into a folder that is on your agents' PATH.");
            plan.report.warnings.push(
                problem!(Code::NotOnPath, message, hint, program = library.config.program.display())
                    .warning(),
            );
        }
        Ok(plan)
    }

    fn edit(
        &mut self,
        library: &Library,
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
        let mut added = Vec::new();
        let mut removed = Vec::new();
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
                        let message = phrase!("The entry for {name} in {path} was changed, so it stays.");
                        let hint = phrase!("Delete it yourself.");
                        let problem =
                            problem!(Code::EntryChanged, message, hint, name = name, path = path.display());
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
                    let message = phrase!(
                        "{path} has a server called {name} that is not Skillyard's, so that agent gets that one."
                    );
                    let hint = phrase!("Delete or rename the entry, then run `skillyard doctor --fix`.");
                    let problem =
                        problem!(Code::EntryTaken, message, hint, name = name, path = path.display());
                    let problem = problem.with_fix(FixKind::Repair, api::Repair {});
                    self.report.warnings.push(problem.warning().at(path));
                    EntryState::Theirs
                }
                None => {
                    let hash = file.hash()?;
                    let removal =
                        library.state.get::<Removal>(&entry_key(name, path))?.filter(|it| it.hash == hash);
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

/// Brings these entries up to date. Safe to repeat; a file that fails blocks no other.
pub fn register(library: &Library, _: &WriteLock, selection: &Selection, report: &mut Report) -> Result<()> {
    let plan = Plan::new(library, &Scopes::load(library)?, selection)?;
    plan.forgotten.iter().try_for_each(|it| library.state.delete_unlogged(it))?;
    for Edit { file, is_global, added, removed } in plan.edits {
        // Recorded first: after a crash, an entry without a record would pass for the user's.
        added.iter().try_for_each(|it| library.state.put_unlogged(it))?;
        if let Err(error) = file.save(is_global) {
            added.iter().try_for_each(|it| library.state.delete_unlogged(it))?;
            removed.iter().try_for_each(|(it, _)| library.state.put_unlogged(it))?;
            report.failures.push(error.into_problem());
            continue;
        }
        for (ours, removal) in removed.iter().filter(|(old, _)| added.iter().all(|new| new.name != old.name))
        {
            library.state.put_unlogged(removal)?;
            library.state.delete_unlogged(ours)?;
        }
    }
    Ok(())
}

/// Whether this is `mcp__SERVER__TOOL`, of a server that some agent was given.
pub fn is_registered_tool(library: &Library, tool: &str) -> bool {
    let server = tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
    server.is_some_and(|(name, _)| library.state.named::<Registration>(name).is_ok_and(|it| !it.is_empty()))
}
