//! Connections, against a real keyring and a real OAuth server. Each test ends by searching all output and
//! every file of the home for every secret.

pub mod accounts;
mod installing;
mod presets;
mod running;
mod signing_in;
mod tokens;
