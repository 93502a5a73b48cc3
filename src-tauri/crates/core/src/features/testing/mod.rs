//! Testing a skill with a real agent: its cases, the runs, and what follows from them.

pub mod cases;
pub mod drafting;
pub mod importing;
pub mod improving;
pub mod results;
pub mod running;

mod approval;
mod checking;
mod furnishing;
mod plan;
mod statistics;
mod trial;

pub use results::of_files;
