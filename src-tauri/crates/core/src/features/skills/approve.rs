//! Looking at what waits for approval, and approving it.

use crate::Result;
use crate::api::{self, Approvals, Code, Consent, Outcome, Wording};
use crate::deploy::folders::{Scopes, wanted};
use crate::deploy::waiting;
use crate::library::names_of;
use crate::storage::state::Approval;
use crate::write::{Call, Need, projects};

pub fn list(call: &Call, request: api::ListApprovals) -> Result<Approvals> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let (names, mut given) = match request.skill {
        Some(skill) => {
            let name = library.find(&skill)?.name;
            let given = library.state.named::<Approval>(&name)?;
            ([name].into(), given)
        }
        None => (wanted::linkable_names(library)?, library.state.all()?),
    };
    given.sort_by(|a, b| (&a.name, &a.scope).cmp(&(&b.name, &b.scope)));
    let show = |Approval { name, scope, version, rights, time }| api::Approval {
        name,
        project: scope,
        version: version.label,
        rights,
        time,
    };
    let waiting = names
        .iter()
        .map(|name| waiting::waiting(library, &scopes, name, true))
        .collect::<Result<Vec<_>>>()?;
    Ok(Approvals { waiting: waiting.concat(), given: given.into_iter().map(show).collect() })
}

pub fn approve(call: &Call, request: api::Approve) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let names = names_of(&library.find_all(&request.skills)?);
    if let Some(project) = &request.project {
        projects::enlist_existing(&mut transaction, project)?;
    }
    if !matches!(transaction.consent, Consent::Trees(_)) {
        transaction.consent = Consent::All;
    }
    let scopes = transaction.scopes()?;
    for name in &names {
        let mut waiting = waiting::waiting(library, &scopes, name, true)?;
        waiting.retain(|it| transaction.project.as_ref().is_none_or(|project| it.projects.contains(project)));
        if waiting.is_empty() {
            let hint = phrase!("`skillyard approve` lists what does.");
            refuse!(Code::NothingToApprove, "No version of {name} waits for approval.", hint, name = name);
        }
        if matches!(&transaction.consent, Consent::Trees(seen) if waiting.iter().all(|it| !seen.contains(&it.tree)))
        {
            let message = phrase!("Another version of {name} waits now than the one you looked at.");
            refuse!(Code::ChangedSince, message, "Look at it again.", name = name);
        }
        transaction.affect(name, Need::Replan);
    }
    transaction.commit(Wording::counted(
        &names,
        phrase!("Approved {name}"),
        phrase!("Approved {count} skills"),
    ))
}
