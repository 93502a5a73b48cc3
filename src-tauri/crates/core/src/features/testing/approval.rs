//! What a test would run that somebody else wrote. Trigger cases run nothing of a skill's, so only tasks count.

use super::plan::Plan;
use crate::Result;
use crate::api::{Code, Origin, Problem, RunKind};
use crate::deploy::connections::normalised;
use crate::library::{Library, cases, rights};
use crate::storage::cases::scripts_of;
use crate::storage::repo;
use crate::storage::state::Draft;
use std::collections::BTreeSet;

/// The trees that others wrote, among those that a skill of the user's own was made from.
fn trees_by_others(library: &Library, plan: &Plan) -> Result<Vec<String>> {
    let name = &plan.entry.name;
    let versions = library.versions(&plan.entry)?;
    let draft_base = library.state.get::<Draft>(name)?.and_then(|draft| draft.base);
    let bases =
        versions.iter().filter_map(|version| version.base.clone()).chain(draft_base).map(|base| base.tree);
    let is_own = plan.entry.origin == Origin::Custom;
    let others =
        versions.iter().filter(|version| version.is_by_others || !is_own).map(|version| version.tree.clone());
    Ok(bases
        .chain(others)
        .chain(plan.entry.tree().filter(|_| !is_own).map(String::from))
        .filter(|tree| library.repo.has(tree))
        .collect())
}

/// With a key that changes when any of it does.
pub fn needed(library: &Library, plan: &Plan) -> Result<(Vec<Problem>, Option<String>)> {
    if plan.cases_of(RunKind::Task).next().is_none() {
        return Ok((Vec::new(), None));
    }
    let name = &plan.entry.name;
    let others = trees_by_others(library, plan)?;
    let listings = others.iter().map(|tree| library.repo.listing(tree)).collect::<Result<Vec<_>>>()?;
    let mut unapproved = Vec::new();
    let mut key = repo::hash_tree(&plan.files)?;
    let scripts = plan
        .cases_of(RunKind::Task)
        .flat_map(scripts_of)
        .filter_map(|path| cases::located(&plan.files, path));
    for path in scripts.collect::<BTreeSet<_>>() {
        let is_marked =
            plan.files.get(&path).map(|script| cases::is_marked_foreign(library, script)).transpose()?;
        if is_marked == Some(true) || listings.iter().any(|files| files.contains_key(&path)) {
            let message = phrase!(
                "The check script {path} is somebody else's, and would run with your rights, in no sandbox."
            );
            unapproved.push(
                problem!(Code::UnapprovedCode, message, "Read it first.", path = path).about(name).at(path),
            );
        }
    }
    for arm in &plan.arms {
        if let Some(tree) = arm.tree.as_ref().filter(|_| !others.is_empty())
            && !rights::is_approved(library, name, tree, &None)?
        {
            let message = phrase!(
                "{name} ({version}) has scripts, rights or flagged lines that you have not approved."
            );
            let problem = problem!(
                Code::UnapprovedCode,
                message,
                "Read its review first.",
                name = name,
                version = arm.version
            );
            unapproved.push(problem.about(name));
            key.push_str(tree);
        }
    }
    let key = (!unapproved.is_empty()).then(|| repo::hash(key.as_bytes())).transpose()?;
    Ok((unapproved, key))
}

/// Those that any arm names, since all arms get the same.
pub fn connections(library: &Library, plan: &Plan) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for tree in plan.arms.iter().flat_map(|arm| &arm.tree) {
        names.extend(rights::rights(library, &plan.entry.name, tree)?.connects);
    }
    Ok(normalised(names).into_iter().collect())
}
