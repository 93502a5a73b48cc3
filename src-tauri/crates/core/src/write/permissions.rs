//! What an agent may change through `skillyard mcp`. It is decided here, so that no tool can forget it.

use super::call::Call;
use crate::Result;
use crate::api::{self, Code, Operation, Permission};
use crate::library::Library;
use crate::storage::state::Permitted;

enum Need {
    Permission(Permission),
    /// Only the user may do this.
    User,
}

fn needed_for(operation: &str) -> Need {
    match operation {
        api::Install::NAME | api::Uninstall::NAME => Need::Permission(Permission::Install),
        api::WriteFile::NAME => Need::Permission(Permission::Edit),
        api::Publish::NAME => Need::Permission(Permission::Publish),
        _ => Need::User,
    }
}

pub fn permits(library: &Library, permission: Permission) -> Result<bool> {
    Ok(library.state.get::<Permitted>(permission.name())?.is_some())
}

/// For an operation that changes something outside the library before its transaction begins.
pub fn require_permission_early(call: &Call) -> Result<()> {
    if call.library().config.actor == api::Actor::Agent { require_permission(call) } else { Ok(()) }
}

pub fn require_permission(call: &Call) -> Result<()> {
    let need = if call.options.move_aside { Need::User } else { needed_for(call.action) };
    match need {
        Need::Permission(permission) if permits(call.library(), permission)? => Ok(()),
        Need::Permission(permission) => refuse!(
            Code::NotAllowed,
            "The user has not allowed agents to {permission} skills.",
            "Only the user can change that, in Skillyard's Settings.",
            permission = permission.name(),
        ),
        Need::User => refuse!(Code::NotAllowed, "An agent cannot do this.", "Ask the user to do it."),
    }
}
