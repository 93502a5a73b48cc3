//! Makes a project's version of a skill win over a global one, for as long as the two differ.
//!
//! Gemini CLI prefers the project's by itself. Claude Code and OpenCode can only hide a name everywhere, so the
//! project's settings do that, and a stand-in lists its version as `NAME@VERSION`. Codex heeds no project's settings,
//! so its global skill is turned off, and each other known project gets a stand-in for that.

mod contests;
mod hiding;
mod instruction;
mod notices;
mod stand_in;
mod upkeep;
mod wanted;

pub use contests::turned_off_for_codex;
pub use hiding::settings_in;
pub use notices::{after_publish, codex_goes_without, news};
pub use stand_in::{StandIn, is_stand_in};
pub use upkeep::{catch_up, keep_in_step, kept_out_of_git, names_held, problems};
