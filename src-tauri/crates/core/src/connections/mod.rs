//! The accounts that skills need. `state.db` holds how each was connected; only the keyring, or else an
//! environment variable, holds its secret.

mod arising;
mod current;
mod endpoints;
mod loopback;
mod names;
mod needs;
pub mod oauth;
mod presets;
pub mod provider;
mod record;
mod secret;
mod standing;
mod vault;
mod web;

pub use current::{Current, handover, token};
pub use endpoints::Endpoints;
pub use names::{check_variable, normalised, valid_name};
pub use needs::{Needs, needs, of_project, unmet, variable, variables};
pub use presets::{PRESETS, Preset};
pub use record::{Connected, Turn};
pub use secret::Secret;
pub use standing::{Standing, missing};
pub use vault::{Credentials, Vault};
pub use web::Web;
