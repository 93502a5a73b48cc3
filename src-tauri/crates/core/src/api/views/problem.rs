use super::{Code, Wording};
use crate::api::Operation;
use skillyard_skill::{Phrase, Quotable, Quote};
use std::path::PathBuf;

views! {
    /// Something wrong or worth knowing. A failed operation answers with one too.
    pub struct Problem {
        pub code: Code,
        pub severity: Severity,
        pub message: String,
        /// The next step; may be empty.
        pub hint: String,
        pub wording: Wording,
        /// The name of the skill that it is about.
        pub skill: Option<String>,
        pub path: Option<PathBuf>,
        pub line: Option<usize>,
        /// `fix_text` can mend it.
        pub fixable: bool,
        pub fixes: Vec<Fix>,
        /// The single faults behind a refusal that has several.
        pub details: Vec<Problem>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Severity { Error, Warning, Note }

    /// An operation that mends a problem, ready to be called.
    pub struct Fix {
        pub kind: FixKind,
        pub operation: String,
        #[ts(type = "unknown")]
        pub request: serde_json::Value,
        pub move_aside: bool,
        /// Show these first, then call the operation with their trees as [`super::Consent::Trees`].
        pub approves: Vec<super::ApprovalRequest>,
    }

    #[derive(Copy, Eq)]
    pub enum FixKind {
        Connect, ForgetConnection,
        Approve, Vendor, UpdateProject, StopTrying, ClearStage, DeclareConnection,
        Repair, MoveAside, Adopt, TurnGlobalOff, Unpin, Enable, SyncProject, Undeclare,
        ApproveServer, ReviewTools,
        SkipMerge, AcceptList, StopSharing, TakeLatest, SendForReview, Sync, ApproveUnattended,
        ForgetProject, KeepEdits, DiscardEdits, MergeOriginal, Install, TurnGlobalOn, Declare, GiveToAgent,
        Publish, RollBack, AllowFile, Add,
        /// It cannot be undone: show its dry run, and ask.
        Purge,
        /// Call the operation again with [`super::OnFlagged::LeaveOut`].
        LeaveOut,
        /// Its operation only reads: show the diff.
        Compare,
    }

    pub struct Problems { pub problems: Vec<Problem> }
}

impl Problem {
    /// An error in ready words, for a front end's own failures.
    pub fn error(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(code, Wording { message: message.into(), hint: hint.into(), ..Wording::default() })
    }

    /// Fills a `{slot}` of the words, which stay translatable.
    pub fn with(self, slot: &str, value: impl Quotable) -> Self {
        let wording = self.wording.with(slot, &value);
        Self { message: wording.english(), hint: wording.quote_of(&wording.hint).text, wording, ..self }
    }

    pub(crate) fn new(code: Code, wording: Wording) -> Self {
        Self {
            code,
            severity: Severity::Error,
            message: wording.english(),
            hint: wording.quote_of(&wording.hint).text,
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
    pub(crate) fn or_suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let likeness = known.into_iter().map(|name| (strsim::jaro_winkler(typed, name), name));
        let Some((_, other)) = likeness.filter(|(score, _)| *score > 0.85).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return self;
        };
        self.with_hint(phrase!("Did you mean {other}?")).with("other", other)
    }

    pub(crate) fn with_hint(mut self, hint: Phrase) -> Self {
        self.wording.hint = hint.english().to_owned();
        Self { hint: self.next_step().text, ..self }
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

    /// Its message, for another sentence to quote.
    pub(crate) fn cause(&self) -> Quote {
        Quote { text: self.message.clone(), ..self.wording.quote() }
    }

    pub(crate) fn next_step(&self) -> Quote {
        self.wording.quote_of(&self.wording.hint)
    }

    /// Line, cause and next step in one.
    pub(crate) fn reason(&self) -> Quote {
        let mut reason = self.cause();
        if !self.hint.is_empty() {
            reason = wording!("{cause} {hint}", cause = reason, hint = self.next_step()).quote();
        }
        match self.line {
            Some(line) => wording!("Line {line}: {reason}", line = line, reason = reason).quote(),
            None => reason,
        }
    }

    /// A loss is a warning, until it keeps something from being done.
    pub(crate) fn into_failure(self) -> Self {
        Self { severity: Severity::Error, ..self }
    }
}
