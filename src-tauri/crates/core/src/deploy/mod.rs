//! Who gets which version of a skill, and making folders, settings and MCP entries match that.

pub mod connections;
pub mod folders;
pub mod manual;
pub mod pins;
pub mod runs;
pub mod servers;
pub mod upgrade;
pub mod vendor;
pub mod waiting;

mod name_rules;
