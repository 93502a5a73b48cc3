//! Which connections skills need, and whether each is there.

pub mod endpoints;

mod keychain;
mod names;
mod needs;
mod presets;
mod record;
mod status;
mod vault;

pub use names::normalised;
pub use needs::{Needs, Use, latest, needs, needs_among, needs_of, of_project, unmet, variable, variables};
pub use presets::{CALLBACK_PATH, GITHUB, GOOGLE, PRESETS, Preset, SLACK};
pub use record::{Connected, Turn};
pub use status::{ConnectionStatus, missing};
pub use vault::{Credentials, Vault};
