//! What a project's lock says of the Library's versions.

pub mod latest;
pub mod locking;
