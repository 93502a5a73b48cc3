//! The user's text editor.

use crate::interrupt;
use crate::terminal::at_terminal;
use skillyard_core::Result;
use skillyard_core::api::{Code, Problem};
use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Editor(String);

impl Editor {
    pub fn configured() -> Option<Self> {
        let commands = ["VISUAL", "EDITOR"].into_iter().filter_map(|variable| env::var(variable).ok());
        commands.map(Self).find(|editor| !editor.0.trim().is_empty())
    }

    /// Returns when the editor closes.
    pub fn open(&self, file: &Path) -> Result<()> {
        let failed = |cause: String| {
            let hint = t!("Check $VISUAL and $EDITOR, or open {file} yourself.", file = file.display());
            Problem::error(
                Code::EditorFailed,
                t!("The editor `{editor}` failed: {cause}", editor = self.0, cause),
                hint,
            )
        };
        // On Windows a backslash is part of a path.
        let line = if cfg!(windows) { self.0.replace('\\', "/") } else { self.0.clone() };
        let words = shell_words::split(&line).map_err(|cause| failed(cause.to_string()))?;
        let (program, options) =
            words.split_first().ok_or_else(|| failed(t!("it names no program").into()))?;
        // Windows finds `code.cmd` only by its whole name.
        let program = which::which(program).unwrap_or_else(|_| program.into());
        // An editor that wants keys would wait for ever on a script's pipe.
        let input = if at_terminal() { Stdio::inherit() } else { Stdio::null() };
        let status =
            interrupt::ignored(|| Command::new(program).args(options).arg(file).stdin(input).status());
        match status {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(failed(status.to_string()).into()),
            Err(cause) => Err(failed(cause.to_string()).into()),
        }
    }
}
