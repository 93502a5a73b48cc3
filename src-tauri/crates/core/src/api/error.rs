//! Errors are [`Problem`]s: a code for programs, and a cause and a next step for people.

use super::{FixKind, Problem, Severity, Wording};
use crate::api;
use crate::api::Code;
use skillyard_skill::Quotable;
use std::fmt;

/// A sentence with `{slots}`, kept apart from its values so that it can be translated.
macro_rules! wording {
    ($message:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        $crate::api::Wording::new(as_phrase!($message), as_phrase!(""))$(.with(stringify!($slot), &$value))*
    };
}

macro_rules! problem {
    ($code:expr, $message:expr, $hint:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        $crate::api::Problem::new(
            $code,
            $crate::api::Wording::new(as_phrase!($message), as_phrase!($hint))$(.with(stringify!($slot), &$value))*,
        )
    };
}

/// Returns early with a [`problem!`].
macro_rules! refuse {
    ($($problem:tt)*) => {
        return Err(problem!($($problem)*).into())
    };
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone)]
pub struct Error(Box<Problem>);

impl Error {
    pub fn problem(&self) -> &Problem {
        &self.0
    }

    pub fn into_problem(self) -> Problem {
        *self.0
    }

    /// A database holds what was never written to it.
    pub(crate) fn damage(cause: impl Quotable) -> Self {
        let message = phrase!("A database of the Library is damaged: {cause}.");
        let hint = phrase!("Try again: Skillyard then rebuilds it.");
        problem!(Code::DatabaseDamaged, message, hint, cause = cause).into()
    }

    pub(crate) fn is_damage(&self) -> bool {
        self.0.code == Code::DatabaseDamaged
    }

    /// libgit2 or one of our own readers failed, whether for damage or for a full disk.
    pub(crate) fn is_of_repository(&self) -> bool {
        self.problem().code == Code::Git
    }

    /// Git itself fails on a damaged repository too, and a remote's files are read from ours.
    pub fn may_come_from_damage(&self) -> bool {
        self.is_of_repository()
            || [Code::GitFailed, Code::RemoteUnreadable, Code::DamagedVersion].contains(&self.problem().code)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.0.message, self.0.hint).trim_end())
    }
}

impl std::error::Error for Error {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self(Box::new(problem))
    }
}

macro_rules! causes {
    ($($type:ty => $code:expr, $message:expr, $hint:expr;)*) => {
        $(impl From<$type> for Error {
            fn from(cause: $type) -> Self {
                problem!($code, $message, $hint, cause = cause).into()
            }
        })*
    };
}

causes! {
    walkdir::Error => Code::Io, phrase!("A folder could not be read: {cause}."), phrase!("Check its permissions.");
    serde_json::Error => Code::InvalidData, phrase!("Some data was not understood: {cause}."), "";
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        // A reader can pass on one of ours in no other way.
        cause.downcast().unwrap_or_else(|cause| {
            let hint = phrase!("Check that it exists, that you may use it, and that the disk has room.");
            problem!(Code::Io, "A file could not be used: {cause}.", hint, cause = cause).into()
        })
    }
}

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        if let Some(name) =
            cause.message().strip_prefix("failed to insert entry: invalid name for a tree entry - ")
        {
            return problem!(
                Code::InvalidPath,
                "Git cannot keep a file called {name}.",
                "Rename it.",
                name = name
            )
            .into();
        }
        let message = phrase!("The Library's git repository could not be used: {cause}.");
        let hint = phrase!("Check that the disk has room, and run `git fsck` in library.git.");
        problem!(Code::Git, message, hint, cause = cause).into()
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType, Utf8Error};
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        if matches!(cause.sqlite_error_code(), Some(DatabaseCorrupt | NotADatabase))
            || matches!(cause, FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..))
        {
            return Self::damage(cause);
        }
        let message = phrase!("The Library's database could not be used: {cause}.");
        problem!(Code::Database, message, "Check that the disk has room, and try again.", cause = cause)
            .into()
    }
}

impl From<skillyard_fetch::Error> for Error {
    fn from(error: skillyard_fetch::Error) -> Self {
        // Its message was cleaned of secrets as a whole.
        Problem { message: error.message, ..Problem::new(error.code.into(), Wording::joined(*error.wording)) }
            .into()
    }
}

impl From<skillyard_skill::Problem> for Problem {
    fn from(problem: skillyard_skill::Problem) -> Self {
        let severity = match problem.severity {
            skillyard_skill::Severity::Error => Severity::Error,
            skillyard_skill::Severity::Warning => Severity::Warning,
        };
        let plain = Self::new(problem.kind.into(), Wording::joined(*problem.wording));
        Self { severity, line: problem.line, fixable: problem.fixable, ..plain }
    }
}

impl From<skillyard_skill::Problem> for Error {
    fn from(problem: skillyard_skill::Problem) -> Self {
        Problem::from(problem).into()
    }
}

pub fn repairable(problem: Problem) -> Problem {
    problem.with_fix(FixKind::Repair, api::Repair {})
}

/// None for what a damaged version keeps from being read, so that the other skills go on. `doctor` tells of it.
pub fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_of_repository() => Ok(None),
        result => result.map(Some),
    }
}
