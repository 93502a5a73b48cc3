use crate::Code;
use skillyard_skill::{Phrase, Quotable, Quote};
use std::fmt::{self, Display};

use skillyard_skill::Wording;

use crate::secrets;

/// A failure, with a code for programs, the source and cause in `message`, and the next step in `hint`.
#[derive(Debug)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub hint: String,
    /// The message and the hint, for translating.
    pub wording: Box<[Wording; 2]>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What [`Error::io`] could not do.
pub(crate) mod cannot {
    use skillyard_skill::Phrase;

    pub const READ: Phrase = phrase!("Could not read {path}: {cause}");
    pub const WRITE: Phrase = phrase!("Could not write {path}: {cause}");
    pub const CREATE: Phrase = phrase!("Could not create {path}: {cause}");
    pub const SET_UP: Phrase = phrase!("Could not set up {path}: {cause}");
    pub const RUN_GIT_FOR: Phrase = phrase!("Could not run git for {path}: {cause}");
    pub const WAIT_FOR: Phrase = phrase!("Could not wait for {path}: {cause}");
    pub const MAKE_A_FOLDER_IN: Phrase = phrase!("Could not make a folder in {path}: {cause}");
}

impl Error {
    pub(crate) fn new(code: Code, message: impl Into<Wording>, hint: impl Into<Wording>) -> Self {
        let (mut cause, step): (Wording, Wording) = (message.into(), hint.into());
        // Messages quote sources and other programs, so every one is cleaned here.
        let message = secrets::redact(&cause.english());
        cause.values.values_mut().for_each(|value| value.rewrite(&secrets::redact));
        Self { code, message, hint: step.english(), wording: Box::new([cause, step]) }
    }

    pub(crate) fn with_hint(self, hint: Phrase) -> Self {
        let [cause, _] = *self.wording;
        Self { hint: hint.english().to_owned(), wording: Box::new([cause, hint.into()]), ..self }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Code::Cancelled, phrase!("Cancelled."), phrase!("Nothing was changed."))
    }

    pub(crate) fn offline(source: impl Quotable, cause: impl Quotable) -> Self {
        Self::new(
            Code::Offline,
            wording!("Could not reach {source} ({cause}).", source = source, cause = cause),
            phrase!("Check the address, your connection and your proxy settings, then try again."),
        )
    }

    pub(crate) fn too_large(source: impl Quotable, limit: impl Quotable) -> Self {
        Self::new(
            Code::TooLarge,
            wording!("{source} is past the limit of {limit}.", source = source, limit = limit),
            phrase!("Put the skills you need in a folder or a smaller archive, and add that."),
        )
    }

    /// `template` is one of [`cannot`].
    pub(crate) fn io(template: Phrase, path: impl Display, cause: impl Quotable) -> Self {
        Self::new(
            Code::Io,
            wording!(template, path = path, cause = cause),
            phrase!("Check the permissions and the free space there, then try again."),
        )
    }
}

impl Error {
    /// Its message, for another sentence to quote.
    pub fn cause(&self) -> Quote {
        Quote { text: self.message.clone(), wording: Some(self.wording[0].clone()) }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
