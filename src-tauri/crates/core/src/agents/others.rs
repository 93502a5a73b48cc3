//! The agents of which only a fact or two is known.

use super::Profile;

pub const COPILOT: Profile = Profile {
    id: "github-copilot",
    program: Some("copilot"),
    other_project_folder: Some(".github/skills"),
    borrows: &[".agents"],
    borrows_in_project: &[".claude"],
    ..Profile::PLAIN
};

pub const ANTIGRAVITY: Profile =
    Profile { id: "antigravity-cli", borrows: &[".gemini/config"], ..Profile::PLAIN };

// These two are reported to pass over a skill that is a link.
pub const KIRO: Profile = Profile { id: "kiro-cli", ignores_links: true, ..Profile::PLAIN };
pub const OPENCLAW: Profile = Profile { id: "openclaw", ignores_links: true, ..Profile::PLAIN };
