//! The listed skills, with what speaks for each and what can be done with it.

use crate::Result;
use crate::agents::{Agent, ManualOnly};
use crate::api::{SkillUses, Uses};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::look::is_as_base;
use crate::deploy::manual::{may_get, unmarkable};
use crate::features::preview::Demand;
use crate::library::{Library, labels, siblings};
use crate::storage::state::{Install, Place};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub struct Candidate {
    pub name: String,
    pub cost: usize,
    pub uses: u64,
    last_used: Option<i64>,
    /// A favourite, or one of Skillyard's own.
    is_valued: bool,
    /// The user says so, or the agent has no means to keep it from its model.
    pub is_kept: bool,
    /// The one project that it was used in, if it can move there, and that project's name.
    pub home: Option<(PathBuf, String)>,
}

/// The first are the first to give way.
pub fn of(library: &Library, agent: &Agent, demands: Vec<Demand>, uses: &Uses) -> Result<Vec<Candidate>> {
    let scopes = Scopes::load(library)?;
    let used: BTreeMap<_, _> = uses.skills.iter().map(|skill| (&skill.name, skill)).collect();
    let mut needed = BTreeSet::new();
    let mut by_name = BTreeMap::<String, Vec<Demand>>::new();
    for demand in demands {
        if let Some(latest) = library.latest(&demand.name)?.filter(|_| demand.is_managed) {
            needed.extend(siblings::needs(library, &demand.name, &latest.tree)?);
        }
        by_name.entry(demand.name.clone()).or_default().push(demand);
    }
    let mut candidates = Vec::new();
    for (name, copies) in by_name {
        let uses = used.get(&name).copied();
        let is_managed = copies.iter().all(|copy| copy.is_managed);
        let is_core = is_managed && library.is_core(&library.find(&name)?)?;
        let is_valued = is_core || labels::of(library, &name)?.is_favourite;
        let can_move =
            is_managed && !is_valued && !needed.contains(&name) && copies.iter().all(|it| it.is_global);
        let has_means = match agent.profile.manual_only {
            // A plugin's skills take no rule.
            Some(ManualOnly::Rule { .. }) => !name.contains(':'),
            Some(ManualOnly::Policy) => {
                let unmarkable: Vec<_> =
                    unmarkable(library, &scopes, &name)?.iter().map(|it| resolve(it)).collect();
                is_managed
                    && copies
                        .iter()
                        .all(|copy| !unmarkable.contains(&copy.folder) && !is_draft(library, copy))
            }
            None => false,
        };
        let mut home = uses.filter(|_| can_move).and_then(|uses| only_project(library, &scopes, uses));
        if home.is_some() && !is_same_in_a_project(library, &name)? {
            home = None;
        }
        candidates.push(Candidate {
            cost: copies.iter().map(|copy| copy.cost).sum(),
            uses: uses.and_then(|it| it.uses).unwrap_or(0),
            last_used: uses.and_then(|it| it.last_used),
            is_valued,
            is_kept: !has_means || !may_get(library, &scopes, agent, &name)?,
            home,
            name,
        });
    }
    candidates.sort_by_key(|it| (it.is_valued, it.uses, it.last_used, Reverse(it.cost)));
    Ok(candidates)
}

/// A project would get neither the global pin, nor the global folder's changes and local files.
fn is_same_in_a_project(library: &Library, name: &str) -> Result<bool> {
    let is_pinned = library.state.get::<Install>(name)?.is_some_and(|install| install.pin.is_some());
    let is_bare = |place: &Place| {
        place.work.as_ref().is_none_or(|work| is_as_base(&library.repo, name, &place.path, work))
    };
    Ok(!is_pinned && library.state.placed(name, &None)?.iter().all(is_bare))
}

fn is_draft(library: &Library, copy: &Demand) -> bool {
    copy.folder == crate::library::drafts::folder(library, &copy.name)
}

/// A known project, or else a git repository that can become one.
fn only_project(library: &Library, scopes: &Scopes, uses: &SkillUses) -> Option<(PathBuf, String)> {
    let project_of = |folder: &String| {
        let is_top = |above: &&Path| scopes.manifest(above).is_some() || above.join(".git").is_dir();
        let top = Path::new(folder).ancestors().find(is_top)?;
        (!resolve(&library.config.user_home).starts_with(top)).then(|| top.to_owned())
    };
    let mut projects = uses.by_project.keys().map(project_of).collect::<Option<BTreeSet<_>>>()?;
    let is_everywhere_known = uses.uses == Some(uses.by_project.values().sum());
    let project = projects.pop_first().filter(|_| projects.is_empty() && is_everywhere_known)?;
    let id = scopes.project_id(&project);
    Some((project, id))
}
