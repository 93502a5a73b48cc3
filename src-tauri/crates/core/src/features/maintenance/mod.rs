//! Looking after the Library: checks, repairs, cleaning up, the log and its undo.

pub mod activity;
pub mod collect;
pub mod doctor;
pub mod secrets;

mod agent_checks;
mod elsewhere;
mod sound;

pub use collect::hold_scratch;
