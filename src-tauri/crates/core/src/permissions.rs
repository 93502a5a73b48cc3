//! What an agent may change through `skillyard mcp`. It is decided here, so that no tool can forget it.

use crate::api::{self, Operation, Permission};
use crate::state::Permitted;
use crate::{Call, Result, Yard};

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

impl Yard {
    pub(crate) fn permits(&self, permission: Permission) -> Result<bool> {
        Ok(self.state.get::<Permitted>(permission.name())?.is_some())
    }
}

impl Call<'_> {
    /// For an operation that changes something outside the library before its transaction begins.
    pub(crate) fn require_permission_early(&self) -> Result<()> {
        if self.config.actor == api::Actor::Agent { self.require_permission() } else { Ok(()) }
    }

    pub(crate) fn require_permission(&self) -> Result<()> {
        let need = if self.options.move_aside { Need::User } else { needed_for(self.action) };
        match need {
            Need::Permission(permission) if self.permits(permission)? => Ok(()),
            Need::Permission(permission) => refuse!(
                "not_allowed",
                "The user has not allowed agents to {permission} skills.",
                "Only the user can change that, in Skillyard's Settings.",
                permission = permission.name(),
            ),
            Need::User => refuse!("not_allowed", "An agent cannot do this.", "Ask the user to do it."),
        }
    }
}
