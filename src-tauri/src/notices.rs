//! What the shell itself has to say, apart from Tauri so that the test of the translations can read it.

use skillyard_core::api::{Code, Problem};
use skillyard_skill::{Phrase, phrase};
use std::fmt::Display;
use std::path::Path;

pub fn link_refused(url: &str) -> Problem {
    let message = phrase!("{url} was not opened.");
    said(Code::LinkRefused, message, phrase!("Only web and mail links open.")).with("url", url)
}

pub fn link_failed(url: &str, cause: impl Display) -> Problem {
    let message = phrase!("{url} could not be opened: {cause}");
    let hint = phrase!("Copy the address into your browser.");
    said(Code::LinkFailed, message, hint).with("url", url).with("cause", cause)
}

pub fn not_shown(path: &Path, cause: impl Display) -> Problem {
    not_opened(path, cause, phrase!("Check that it is there, and that you have a file manager."))
}

pub fn not_edited(path: &Path, cause: impl Display) -> Problem {
    not_opened(path, cause, phrase!("Choose a program for Markdown files in your system's settings."))
}

fn not_opened(path: &Path, cause: impl Display, hint: Phrase) -> Problem {
    let message = phrase!("{path} could not be opened: {cause}");
    said(Code::NotOpened, message, hint).with("path", path.display()).with("cause", cause)
}

fn said(code: Code, message: Phrase, hint: Phrase) -> Problem {
    Problem::error(code, message.english(), hint.english())
}
