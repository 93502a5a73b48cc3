//! `codex exec` cancels a write that it would have asked about.

use super::{CONFIG, with_server};
use crate::agents::{Start, Unwatched};

pub const UNWATCHED: Unwatched = Unwatched {
    is_headless: |start| start.has_any(&["exec", "e"]),
    has_rule,
    let_through: |_, servers| servers.into_iter().map(with_server).collect(),
};

const FULL_ACCESS: &str = "danger-full-access";

fn has_rule(start: &Start, server: &str, tool: &str) -> bool {
    let settings = start.settings(&CONFIG);
    let own = settings.get(&[CONFIG.section, server, "tools", tool, "approval_mode"]);
    let usual = settings.get(&[CONFIG.section, server, "default_tools_approval_mode"]);
    let has_full_access = start.has_value(FULL_ACCESS)
        || settings.get(&["sandbox_mode"]) == FULL_ACCESS
            && !start.has_any(&["--sandbox", "-s", "--full-auto"]);
    has_full_access
        || start.has_any(&["--dangerously-bypass-approvals-and-sandbox", "--yolo"])
        || start.words().any(|word| word.contains(&format!("{}.{server}.", CONFIG.section)))
        || own.as_str().or(usual.as_str()) == Some("approve")
}
