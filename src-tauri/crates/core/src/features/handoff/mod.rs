//! Giving a project's skills to a machine that has no credentials, as a file of signed URLs.

pub mod apply;
pub mod create;

mod file;
