use std::fmt::{self, Display};

use crate::secrets;

/// A failure, with a code for programs, the source and cause in `message`, and the next step in `hint`.
#[derive(Debug)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        // Messages quote sources and other programs, so every one is cleaned here.
        Self { code, message: secrets::redact(&message.into()), hint: hint.into() }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new("cancelled", "Cancelled.", "Nothing was changed.")
    }

    pub(crate) fn offline(source: impl Display, cause: impl Display) -> Self {
        Self::new(
            "offline",
            format!("Could not reach {source} ({cause})."),
            "Check the address, your connection and your proxy settings, then try again.",
        )
    }

    pub(crate) fn too_large(source: impl Display, limit: &str) -> Self {
        Self::new(
            "too_large",
            format!("{source} is past the limit of {limit}."),
            "Put the skills you need in a folder or a smaller archive, and add that.",
        )
    }

    pub(crate) fn io(action: &str, what: impl Display, cause: impl Display) -> Self {
        Self::new(
            "io",
            format!("Could not {action} {what}: {cause}"),
            "Check the permissions and the free space there, then try again.",
        )
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
