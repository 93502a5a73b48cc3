//! What is wrong with a skill, and what to do about it.

use crate::Code;
use std::fmt;

use crate::Wording;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Severity {
    /// Agents miss the skill until this is mended.
    Error,
    Warning,
}

/// One fault in a `SKILL.md`. The caller adds the file's path.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// A stable name for programs.
    pub code: &'static str,
    /// The same, for a `match`.
    pub kind: Code,
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The next step.
    pub hint: String,
    /// The message and the hint, for translating.
    pub wording: Box<[Wording; 2]>,
    /// Counted from 1, in the file.
    pub line: Option<usize>,
    /// Whether [`apply_fix`](crate::apply_fix) can mend it.
    pub fixable: bool,
}

impl Problem {
    pub(crate) fn error(kind: Code, message: impl Into<Wording>, hint: impl Into<Wording>) -> Self {
        let wording = Box::new([message.into(), hint.into()]);
        let [message, hint] = wording.each_ref().map(Wording::english);
        Self {
            code: kind.name(),
            kind,
            severity: Severity::Error,
            message,
            hint,
            wording,
            line: None,
            fixable: false,
        }
    }

    pub(crate) fn warning(kind: Code, message: impl Into<Wording>, hint: impl Into<Wording>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, message, hint) }
    }

    pub(crate) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn with_fix(self) -> Self {
        Self { fixable: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "Line {line}: ")?;
        }
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Problem {}
