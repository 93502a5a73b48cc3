//! Errors are [`Problem`]s: a code for programs, and a cause and a next step for people.

use super::{Direction, Fix, FixKind, Operation, Problem, Severity, Wording};
use crate::api;
use std::fmt;
use std::path::PathBuf;

/// A sentence with `{slots}`, kept apart from its values so that it can be translated.
macro_rules! wording {
    ($message:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        $crate::api::Wording::new($message, "", vec![$((stringify!($slot), $value.to_string())),*])
    };
}

macro_rules! problem {
    ($code:expr, $message:expr, $hint:expr $(, $slot:ident = $value:expr)* $(,)?) => {
        $crate::api::Problem::new(
            $code,
            $crate::api::Wording::new($message, $hint, vec![$((stringify!($slot), $value.to_string())),*]),
        )
    };
}

/// Returns early with a [`problem!`].
macro_rules! refuse {
    ($($problem:tt)*) => {
        return Err(problem!($($problem)*).into())
    };
}

pub const DAMAGED: &str = "database_damaged";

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
    pub(crate) fn damage(cause: impl fmt::Display) -> Self {
        let (message, hint) =
            ("A database of the library is damaged: {cause}.", "Try again: it is then made anew.");
        problem!(DAMAGED, message, hint, cause = cause).into()
    }

    pub(crate) fn is_damage(&self) -> bool {
        self.0.code == DAMAGED
    }

    /// libgit2 or one of our own readers failed, whether for damage or for a full disk.
    pub(crate) fn is_of_repository(&self) -> bool {
        self.problem().code == "git"
    }

    /// Git itself fails on a damaged repository too, and a remote's files are read from ours.
    pub fn may_come_from_damage(&self) -> bool {
        self.is_of_repository()
            || ["git_failed", "remote_unreadable", "damaged_version"].contains(&&*self.problem().code)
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
    ($($type:ty => $code:literal, $message:literal, $hint:literal;)*) => {
        $(impl From<$type> for Error {
            fn from(cause: $type) -> Self {
                problem!($code, $message, $hint, cause = cause).into()
            }
        })*
    };
}

causes! {
    walkdir::Error => "io", "A folder could not be read: {cause}.", "Check its permissions.";
    serde_json::Error => "invalid_data", "Some data was not understood: {cause}.", "";
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        // A reader can pass on one of ours in no other way.
        cause.downcast().unwrap_or_else(|cause| {
            let hint = "Check that it exists, that you may use it, and that the disk has room.";
            problem!("io", "A file could not be used: {cause}.", hint, cause = cause).into()
        })
    }
}

impl From<git2::Error> for Error {
    fn from(cause: git2::Error) -> Self {
        if let Some(name) =
            cause.message().strip_prefix("failed to insert entry: invalid name for a tree entry - ")
        {
            return problem!(
                "invalid_path",
                "Git cannot keep a file called {name}.",
                "Rename it.",
                name = name
            )
            .into();
        }
        let message = "The library's git repository could not be used: {cause}.";
        let hint = "Check that the disk has room, and run `git fsck` in library.git.";
        problem!("git", message, hint, cause = cause).into()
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
        let message = "The library's database could not be used: {cause}.";
        problem!("database", message, "Check that the disk has room, and try again.", cause = cause).into()
    }
}

impl From<skillyard_fetch::Error> for Error {
    fn from(error: skillyard_fetch::Error) -> Self {
        // Its message was cleaned of secrets as a whole.
        Problem { message: error.message, ..Problem::new(error.code, Wording::joined(*error.wording)) }.into()
    }
}

impl From<skillyard_skill::Problem> for Problem {
    fn from(problem: skillyard_skill::Problem) -> Self {
        let severity = match problem.severity {
            skillyard_skill::Severity::Error => Severity::Error,
            skillyard_skill::Severity::Warning => Severity::Warning,
        };
        let plain = Self::new(problem.code, Wording::joined(*problem.wording));
        Self { severity, line: problem.line, fixable: problem.fixable, ..plain }
    }
}

impl From<skillyard_skill::Problem> for Error {
    fn from(problem: skillyard_skill::Problem) -> Self {
        Problem::from(problem).into()
    }
}

impl Wording {
    pub(crate) fn new(message: &str, hint: &str, values: Vec<(&str, String)>) -> Self {
        let values = values.into_iter().map(|(slot, value)| (slot.to_owned(), value)).collect();
        Self { message: message.to_owned(), hint: hint.to_owned(), values }
    }

    fn joined([message, hint]: [skillyard_skill::Wording; 2]) -> Self {
        Self::new(message.template, hint.template, [hint.values, message.values].concat())
    }

    /// `one` has a `{name}` slot and `many` a `{count}` slot.
    pub(crate) fn counted(names: &[String], one: &str, many: &str) -> Self {
        match names {
            [name] => wording!(one, name = name),
            _ => wording!(many, count = names.len()),
        }
    }

    pub(crate) fn with(mut self, slot: &str, value: impl ToString) -> Self {
        self.values.insert(slot.to_owned(), value.to_string());
        self
    }

    /// One pass, so that braces in a value stay text.
    pub(crate) fn fill(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').and_then(|(slot, rest)| Some((self.values.get(slot)?, rest))) {
                Some((value, rest)) => text.extend([value, rest]),
                None => text.extend(["{", piece]),
            }
        }
        text
    }

    pub(crate) fn summary(&self, direction: Direction) -> String {
        let text = self.fill(&self.message);
        match direction {
            Direction::Did => text,
            Direction::Undid => format!("Undone: {text}"),
            Direction::Redid => format!("Redone: {text}"),
        }
    }
}

impl Problem {
    /// An error in ready words, for a front end's own failures.
    pub fn error(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(code, Wording::new(&message.into(), &hint.into(), Vec::new()))
    }

    /// Fills a `{slot}` of the words, which stay translatable.
    pub fn with(self, slot: &str, value: impl ToString) -> Self {
        let wording = self.wording.with(slot, value);
        Self { message: wording.fill(&wording.message), hint: wording.fill(&wording.hint), wording, ..self }
    }

    pub(crate) fn new(code: &str, wording: Wording) -> Self {
        Self {
            code: code.to_owned(),
            severity: Severity::Error,
            message: wording.fill(&wording.message),
            hint: wording.fill(&wording.hint),
            wording,
            skill: None,
            path: None,
            line: None,
            fixable: false,
            fixes: Vec::new(),
            details: Vec::new(),
        }
    }

    /// If one of the `known` names is close to what was typed, that becomes the hint.
    pub(crate) fn or_suggest<'a>(mut self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let likeness = known.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
        let Some((_, other)) = likeness.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return self;
        };
        self.wording.hint = "Did you mean {other}?".to_owned();
        self.with("other", other)
    }

    pub(crate) fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub(crate) fn note(self) -> Self {
        Self { severity: Severity::Note, ..self }
    }

    pub(crate) fn about(self, skill: &str) -> Self {
        Self { skill: Some(skill.to_owned()), ..self }
    }

    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub(crate) fn with_details(self, details: Vec<Problem>) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn with_fix<O: Operation>(mut self, kind: FixKind, request: O) -> Self {
        // A request with a path that is not Unicode cannot be offered.
        if let Ok(request) = serde_json::to_value(request) {
            let move_aside = kind == FixKind::MoveAside;
            self.fixes.push(Fix {
                kind,
                operation: O::NAME.to_owned(),
                request,
                move_aside,
                approves: Vec::new(),
            });
        }
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Line, cause and next step in one string.
    pub(crate) fn reason(&self) -> String {
        let line = self.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        format!("{line}{} {}", self.message, self.hint).trim_end().to_owned()
    }

    /// A loss is a warning, until it keeps something from being done.
    pub(crate) fn into_failure(self) -> Self {
        Self { severity: api::Severity::Error, ..self }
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
