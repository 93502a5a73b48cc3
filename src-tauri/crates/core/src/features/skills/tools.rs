//! Whether a tool that a skill requires is at hand.

use crate::deploy::servers;
use crate::library::Library;

/// What every coding agent has, by the names that they and skills use. Case, `_` and `-` do not count.
const USUAL: &str = "shell bash terminal read readfile write writefile edit editfile glob grep search listdir \
    websearch webfetch fetch task todowrite";

/// Among `named` if the caller named its tools; else a usual tool of agents, a server's, or a program on `PATH`.
pub fn is_at_hand(library: &Library, named: Option<&[String]>, tool: &str) -> bool {
    if let Some(named) = named {
        return named.iter().any(|have| have.eq_ignore_ascii_case(tool));
    }
    // `Bash(git log:*)` is the tool Bash.
    let plain = tool.split('(').next().unwrap_or(tool).to_lowercase().replace(['_', '-'], "");
    USUAL.split(' ').any(|usual| usual == plain)
        || servers::is_registered_tool(library, tool)
        || which::which_in(tool, library.config.env.get("PATH"), &library.config.cwd).is_ok()
}
