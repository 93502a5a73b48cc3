use std::fmt::{self, Display};

use skillyard_skill::Wording;

use crate::secrets;

macro_rules! wording {
    ($template:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        skillyard_skill::Wording {
            template: $template,
            values: vec![$((stringify!($slot), $value.to_string())),*],
        }
    };
}

/// A failure, with a code for programs, the source and cause in `message`, and the next step in `hint`.
#[derive(Debug)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
    pub hint: String,
    /// The message and the hint, for translating.
    pub wording: Box<[Wording; 2]>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What [`Error::io`] could not do.
pub(crate) mod cannot {
    pub const READ: &str = "Could not read {path}: {cause}";
    pub const WRITE: &str = "Could not write {path}: {cause}";
    pub const CREATE: &str = "Could not create {path}: {cause}";
    pub const SET_UP: &str = "Could not set up {path}: {cause}";
    pub const RUN_GIT_FOR: &str = "Could not run git for {path}: {cause}";
    pub const WAIT_FOR: &str = "Could not wait for {path}: {cause}";
    pub const MAKE_A_FOLDER_IN: &str = "Could not make a folder in {path}: {cause}";
}

impl Error {
    pub(crate) fn new(code: &'static str, message: impl Into<Wording>, hint: impl Into<Wording>) -> Self {
        let (mut cause, step): (Wording, Wording) = (message.into(), hint.into());
        // Messages quote sources and other programs, so every one is cleaned here.
        let message = secrets::redact(&cause.to_string());
        cause.values.iter_mut().for_each(|(_, value)| *value = secrets::redact(value));
        Self { code, message, hint: step.to_string(), wording: Box::new([cause, step]) }
    }

    pub(crate) fn with_hint(self, hint: &'static str) -> Self {
        let [cause, _] = *self.wording;
        Self { hint: hint.to_owned(), wording: Box::new([cause, hint.into()]), ..self }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new("cancelled", "Cancelled.", "Nothing was changed.")
    }

    pub(crate) fn offline(source: impl Display, cause: impl Display) -> Self {
        Self::new(
            "offline",
            wording!("Could not reach {source} ({cause}).", source = source, cause = cause),
            "Check the address, your connection and your proxy settings, then try again.",
        )
    }

    pub(crate) fn too_large(source: impl Display, limit: &str) -> Self {
        Self::new(
            "too_large",
            wording!("{source} is past the limit of {limit}.", source = source, limit = limit),
            "Put the skills you need in a folder or a smaller archive, and add that.",
        )
    }

    /// `template` is one of [`cannot`].
    pub(crate) fn io(template: &'static str, path: impl Display, cause: impl Display) -> Self {
        Self::new(
            "io",
            wording!(template, path = path, cause = cause),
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
