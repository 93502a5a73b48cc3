//! Where the links on disk differ from the state.

use crate::api::Problem;
use crate::links::{Plan, Scopes, left_in_the_way};
use crate::state::{Link, Scope};
use crate::{Result, Yard, store};
use std::collections::BTreeSet;

const HINT: &str = "Mending the links sets this right.";

/// Each problem with the scope that it is in. Those without a fix need only the links brought up to date.
pub fn of_links(yard: &Yard, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Vec<(Scope, Problem)>> {
    let plan = Plan::new(yard, scopes, names, &BTreeSet::new())?;
    let mut problems = Vec::new();
    let mut report = |link: &Link, code: &str, message: &str| {
        let problem = problem!(code, message, HINT, name = link.name, path = link.path.display());
        problems.push((link.scope.clone(), problem.about(&link.name).at(&link.path)));
    };
    let dangling = "The link to {name} at {path} leads nowhere.";
    plan.create
        .iter()
        .for_each(|link| report(link, "link_missing", "The link to {name} at {path} is missing."));
    for link in &plan.replace {
        match link.path.exists() {
            true => report(link, "link_outdated", "{path} has the wrong version of {name}."),
            false => report(link, "link_dangling", dangling),
        }
    }
    plan.remove.iter().for_each(|link| report(link, "link_unwanted", "{name} is still linked at {path}."));
    for placement in plan.unpacking(yard) {
        let folder = store::folder(&yard.config, &placement.name, &placement.version);
        let links = yard.state.named::<Link>(&placement.name)?.into_iter();
        let links =
            links.filter(|link| crate::files::link_target(&link.path).is_some_and(|target| target == folder));
        links.for_each(|link| report(&link, "link_dangling", dangling));
    }
    problems.extend(plan.blocked.iter().map(|link| (link.scope.clone(), left_in_the_way(link))));
    Ok(problems)
}
