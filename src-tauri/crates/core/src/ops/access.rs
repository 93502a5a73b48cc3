//! What the user lets agents do through `skillyard mcp`.

use crate::api::{self, Outcome, Permission, Permissions};
use crate::state::Permitted;
use crate::{Call, Result};

pub fn permissions(call: &Call, _: api::GetPermissions) -> Result<Permissions> {
    let mut allowed: Vec<_> = call.state.all::<Permitted>()?.iter().map(|it| it.permission).collect();
    allowed.sort();
    Ok(Permissions { allowed })
}

pub fn permit(call: &Call, request: api::SetPermissions) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let chosen: Vec<_> = Permission::ALL.into_iter().filter(|it| request.permissions.contains(it)).collect();
    for &permission in &chosen {
        match request.on {
            true => transaction.put(&Permitted { permission })?,
            false => transaction.delete::<Permitted>(permission.name())?,
        }
    }
    let names: Vec<_> = chosen.iter().map(|permission| permission.name()).collect();
    let what = match names.split_last() {
        None => refuse!("nothing_chosen", "No permission was named.", "Name install, edit or publish."),
        Some((only, [])) => only.to_string(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    };
    transaction.commit(match request.on {
        true => wording!("Agents may now {what} skills", what = what),
        false => wording!("Agents may no longer {what} skills", what = what),
    })
}
