//! The operations, a folder for each subject. One feature uses another only through its `mod.rs`.

pub mod authoring;
pub mod connections;
pub mod handoff;
pub mod headless;
pub mod maintenance;
pub mod matching;
pub mod mcp;
pub mod organising;
pub mod preview;
pub mod projects;
pub mod remotes;
pub mod runs;
pub mod skills;
pub mod sources;
pub mod testing;
pub mod usage;
