//! Looking at what waits for approval, and approving it.

use crate::api::{self, Approvals, Consent, Outcome, Wording};
use crate::catalog::names_of;
use crate::folders::Scopes;
use crate::state::Approval;
use crate::{Call, Result};

pub fn list(call: &Call, request: api::ListApprovals) -> Result<Approvals> {
    let scopes = Scopes::load(call)?;
    let (names, mut given) = match request.skill {
        Some(skill) => {
            let name = call.find(&skill)?.name;
            let given = call.state.named::<Approval>(&name)?;
            ([name].into(), given)
        }
        None => (call.linkable_names()?, call.state.all()?),
    };
    given.sort_by(|a, b| (&a.name, &a.scope).cmp(&(&b.name, &b.scope)));
    let show = |Approval { name, scope, version, rights, time }| api::Approval {
        name,
        project: scope,
        version: version.label,
        rights,
        time,
    };
    let waiting = names.iter().map(|name| call.waiting(&scopes, name, true)).collect::<Result<Vec<_>>>()?;
    Ok(Approvals { waiting: waiting.concat(), given: given.into_iter().map(show).collect() })
}

pub fn approve(call: &Call, request: api::Approve) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let names = names_of(&transaction.find_all(&request.skills)?);
    if let Some(project) = &request.project {
        transaction.enlist_existing(project)?;
    }
    if !matches!(transaction.consent, Consent::Trees(_)) {
        transaction.consent = Consent::All;
    }
    let scopes = transaction.scopes()?;
    for name in &names {
        let mut waiting = transaction.waiting(&scopes, name, true)?;
        waiting.retain(|it| transaction.project.as_ref().is_none_or(|project| it.projects.contains(project)));
        if waiting.is_empty() {
            let hint = "`skillyard approve` lists what does.";
            refuse!("nothing_to_approve", "No version of {name} waits for approval.", hint, name = name);
        }
        if matches!(&transaction.consent, Consent::Trees(seen) if waiting.iter().all(|it| !seen.contains(&it.tree)))
        {
            let message = "Another version of {name} waits now than the one you looked at.";
            refuse!("changed_since", message, "Look at it again.", name = name);
        }
        transaction.touch(name);
    }
    transaction.commit(Wording::counted(&names, "Approved {name}", "Approved {count} skills"))
}
