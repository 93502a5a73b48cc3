//! Giving a project's skills to a machine that has no credentials, as a file of signed URLs.

mod apply;
mod create;
mod file;

pub use apply::apply;
pub use create::create;
