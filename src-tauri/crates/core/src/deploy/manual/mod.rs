//! Keeps the manual-only skills from each agent's model, by that agent's own means.

mod policies;
mod rules;

use super::folders::Scopes;
use crate::agents::{Agent, ManualOnly};
use crate::api::{Code, Problem, repairable};
use crate::library::{Library, manual};
use crate::storage::state::{Install, Record};
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::{Error, Result};
use rules::Rules;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use policies::unmarkable;

/// What agents have been given. It is recorded first and forgotten last.
///
/// It stays when it is empty, since a folder that was set aside with a policy may still come back.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Given {
    rules: Vec<Rules>,
    /// The working folders with a marked policy.
    folders: BTreeSet<PathBuf>,
}

crate::storage::state::records! {
    Given "manual_given" |_| String::new(), "";
}

/// An agent that is on this machine may read another's folder.
pub fn may_get(library: &Library, scopes: &Scopes, agent: &Agent, name: &str) -> Result<bool> {
    let chosen = library.state.get::<Install>(name)?.map(|install| install.agents).unwrap_or_default();
    let borrows = !agent.profile.borrows.is_empty() && agent.is_detected();
    Ok(borrows || scopes.roster.chosen(&chosen).any(|it| it.id == agent.id))
}

struct Wanted {
    /// By agent.
    rules: BTreeMap<String, BTreeSet<String>>,
    folders: BTreeSet<PathBuf>,
}

fn wanted(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Wanted> {
    let mut wanted = Wanted { rules: BTreeMap::new(), folders: BTreeSet::new() };
    for agent in &scopes.roster.agents {
        let Some(means) = &agent.profile.manual_only else { continue };
        let mut own = BTreeSet::new();
        for name in names {
            if may_get(library, scopes, agent, name)? {
                own.insert(name.clone());
            }
        }
        match means {
            ManualOnly::Rule { .. } => drop(wanted.rules.insert(agent.id.clone(), own)),
            ManualOnly::Policy => wanted.folders.append(&mut policies::folders(library, scopes, &own)?),
        }
    }
    Ok(wanted)
}

/// None while nothing was ever manual-only, which spares most writes all else.
fn survey(library: &Library, scopes: &Scopes) -> Result<Option<(Given, Wanted)>> {
    let names = manual::names(library)?;
    match library.state.get::<Given>("")? {
        None if names.is_empty() => Ok(None),
        given => Ok(Some((given.unwrap_or_default(), wanted(library, scopes, &names)?))),
    }
}

/// Safe to repeat. The folders of `names` may have just been written or brought back.
pub fn keep_in_step(
    library: &Library,
    _: &WriteLock,
    scopes: &Scopes,
    names: &BTreeSet<String>,
    report: &mut Report,
) -> Result<()> {
    let Some((mut given, wanted)) = survey(library, scopes)? else { return Ok(()) };
    let mut recorded = library.state.get::<Given>("")?;
    let mut record = |given: &Given| -> Result<()> {
        if recorded.replace(given.clone()).as_ref() != Some(given) {
            library.state.put_unlogged(given)?;
        }
        Ok(())
    };
    given.rules = rules::all(library, scopes, given.rules);
    for at in 0..given.rules.len() {
        let done = given.rules[at].edit(library, scopes, &wanted.rules).and_then(|edit| {
            given.rules[at] = given.rules[at].on_the_way_to(&edit.rules);
            record(&given)?;
            edit.save()?;
            given.rules[at] = edit.rules;
            Ok(())
        });
        report.failures.extend(done.err().map(|error| not_kept(&error)));
    }
    given.rules.retain(|rules| !rules.is_empty());

    given.folders.extend(wanted.folders.iter().cloned());
    record(&given)?;
    for folder in &given.folders | &policies::all_folders(library, names)? {
        let is_wanted = wanted.folders.contains(&folder);
        match policies::set(&folder, is_wanted) {
            Ok(()) if is_wanted => {}
            Ok(()) => drop(given.folders.remove(&folder)),
            // Trying again would not help with a file that has no place for a policy.
            Err(error) if error.problem().code == Code::InvalidSettings => {
                report.warnings.push(not_kept(&error).warning());
            }
            Err(error) => report.failures.push(not_kept(&error)),
        }
    }
    record(&given)
}

fn not_kept(error: &Error) -> Problem {
    let message = phrase!("An agent does not follow which skills are manual-only. {cause}");
    let hint = phrase!("Correct that, then run `skillyard doctor --fix`.");
    let problem = problem!(Code::ManualOnly, message, hint, cause = error.problem().cause());
    repairable(Problem { path: error.problem().path.clone(), ..problem })
}

pub fn problems(library: &Library, scopes: &Scopes) -> Result<Vec<Problem>> {
    let Some((given, wanted)) = survey(library, scopes)? else { return Ok(Vec::new()) };
    let mut problems = Vec::new();
    let mut outdated: Vec<_> =
        wanted.folders.iter().filter(|folder| policies::lacks(folder)).cloned().collect();
    for rules in rules::all(library, scopes, given.rules) {
        match rules.edit(library, scopes, &wanted.rules) {
            Ok(edit) => outdated.extend(edit.is_due().then_some(rules.file)),
            Err(error) => problems.push(not_kept(&error).warning()),
        }
    }
    let message = phrase!("{path} does not say which skills are manual-only.");
    let hint = phrase!("Skillyard can fix this for you.");
    let problem =
        |path: PathBuf| problem!(Code::ManualOnly, message, hint, path = path.display()).warning().at(path);
    problems.extend(outdated.into_iter().map(problem).map(repairable));
    Ok(problems)
}
