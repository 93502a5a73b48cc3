//! What a connection is called, and the environment variable that carries it.

use crate::Result;
use crate::api::Code;
use skillyard_skill::link_name;
use std::collections::BTreeSet;

/// An agent cannot work with a token in place of one of these, or without it.
const SYSTEM_VARIABLES: [&str; 9] =
    ["PATH", "HOME", "USER", "USERPROFILE", "SHELL", "TERM", "LANG", "PWD", "TMPDIR"];

const SYSTEM_PREFIXES: [&str; 5] = ["LD_", "DYLD_", "XDG_", "DBUS_", "SKILLYARD_"];

/// "GitHub" and "github" are one connection.
pub fn normalised(names: impl IntoIterator<Item = impl AsRef<str>>) -> BTreeSet<String> {
    names.into_iter().filter_map(|name| link_name(name.as_ref())).collect()
}

/// `NAME_TOKEN`, in the characters that every shell allows.
pub fn default_variable(name: &str) -> String {
    let spelled = name.chars().map(|c| match c {
        '-' => "_".to_owned(),
        _ if c.is_ascii() => c.to_ascii_uppercase().to_string(),
        _ => format!("U{:04X}", u32::from(c)),
    });
    let variable = spelled.collect::<String>() + "_TOKEN";
    if is_usable(&variable) { variable } else { format!("_{variable}") }
}

fn is_usable(variable: &str) -> bool {
    let upper = variable.to_ascii_uppercase();
    variable.starts_with(|c: char| !c.is_ascii_digit())
        && variable.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !SYSTEM_VARIABLES.contains(&&*upper)
        && !SYSTEM_PREFIXES.iter().any(|prefix| upper.starts_with(prefix))
}

pub fn check_variable(variable: &str) -> Result<()> {
    if !is_usable(variable) {
        // It is not quoted, since `NAME=token` is an easy slip.
        refuse!(
            Code::InvalidVariable,
            "That cannot be the name of a connection's variable.",
            "Use letters, digits and _, such as MY_SERVICE_TOKEN, and no name that the system uses."
        );
    }
    Ok(())
}
