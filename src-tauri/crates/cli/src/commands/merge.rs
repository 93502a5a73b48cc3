use crate::arguments::examples;
use crate::ask;
use crate::editor::Editor;
use crate::print::{Page, bad, dim, good, plain, sentence, strong, warn};
use crate::session::{Done, Session};
use clap::{ArgGroup, Args, ValueEnum};
use serde_json::json;
use similar::{DiffTag, TextDiff};
use skillyard_core::Result;
use skillyard_core::api::{self, Code, ConflictSides, DiffLine, Hunk, Outcome, Problem, Resolution};
use std::path::{Path, PathBuf};

const MARKERS: [&str; 3] = ["<<<<<<< mine", "=======", ">>>>>>> theirs"];

#[derive(Args)]
#[command(after_help = examples(&["merge pdf-extract"]))]
pub struct Merge {
    /// The skill that you edited
    name: String,
    /// Merge nothing, and stop offering what another machine published at the same time
    #[arg(long)]
    skip: bool,
}

impl Merge {
    pub fn run(self, session: &Session) -> Done {
        if self.skip {
            return session.change(api::SkipMerge { name: self.name });
        }
        report(session, &self.name, &session.write(api::MergeOriginal { name: self.name.clone() })?)
    }
}

#[derive(Args)]
#[command(after_help = examples(&["edits keep pdf-extract", "edits discard pdf-extract"]))]
pub struct Edits {
    /// Merge them into the draft, or revert them
    choice: Choice,
    /// The skill
    name: String,
    /// Only those of this working folder [default: of all]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

#[derive(Clone, PartialEq, ValueEnum)]
enum Choice {
    Keep,
    Discard,
}

impl Edits {
    pub fn run(self, session: &Session) -> Done {
        let Self { choice, name, folder } = self;
        if choice == Choice::Discard {
            return session.change(api::Revert { skill: name, folder, files: Vec::new() });
        }
        report(session, &name, &session.write(api::TakeChanges { skill: name.clone(), folder })?)
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("side").args(["mine", "theirs", "from"])))]
#[command(after_help = examples(&[
    "resolve pdf-extract",
    "resolve pdf-extract --theirs",
    "resolve pdf-extract SKILL.md --from merged.md",
]))]
pub struct Resolve {
    /// The skill. With no side given, a terminal asks file by file and a script is shown both sides
    name: String,
    /// One file, instead of all that conflict
    path: Option<String>,
    /// Where the sides conflict, keep yours
    #[arg(long)]
    mine: bool,
    /// Where the sides conflict, take theirs
    #[arg(long)]
    theirs: bool,
    /// Take the file's whole text from here
    #[arg(long, value_name = "FILE", requires = "path")]
    from: Option<PathBuf>,
}

impl Resolve {
    pub fn run(self, session: &Session) -> Done {
        let name = &self.name;
        let given = match &self.from {
            Some(file) => Some(merged_text(file)?),
            None => self.mine.then_some(Resolution::Mine).or(self.theirs.then_some(Resolution::Theirs)),
        };
        let paths = match self.path {
            Some(path) => vec![path],
            None => session.read(api::GetDraft { name: name.clone() })?.conflicts,
        };
        let Some((last, others)) = paths.split_last().filter(|_| given.is_some() || session.asks()) else {
            return list(session, name, &paths);
        };
        let resolve = |path: &String| {
            let with = given.clone().map_or_else(|| ask_about(session, name, path), Ok)?;
            session.write(api::Resolve { name: name.clone(), path: path.clone(), with })
        };
        for path in others {
            let outcome = resolve(path)?;
            if !session.flags.json {
                session.changed(&outcome, &outcome, |_| {})?;
            }
        }
        report(session, name, &resolve(last)?)
    }
}

/// Answers for a write to a draft, with the conflicts that remain in it.
fn report(session: &Session, name: &str, outcome: &Outcome) -> Done {
    if outcome.dry_run || !outcome.changed {
        return session.changed(outcome, outcome, |_| {});
    }
    let draft = session.read(api::GetDraft { name: name.into() })?;
    let mut document = serde_json::to_value(outcome)?;
    document["conflicts"] = json!(draft.conflicts);
    session.changed(&document, outcome, |page| {
        if !draft.conflicts.is_empty() {
            page.next(
                &t!("It conflicts in {files}:", files = draft.conflicts.join(", ")),
                &["resolve", name],
            );
        } else if draft.changed {
            page.next(t!("Agents get it when you publish:"), &["publish", name]);
        }
    })
}

fn list(session: &Session, name: &str, paths: &[String]) -> Done {
    let sides = |path: &String| session.read(api::GetConflict { name: name.into(), path: path.clone() });
    let conflicts = paths.iter().map(|path| Ok((path, sides(path)?))).collect::<Result<Vec<_>>>()?;
    let documents = conflicts.iter().map(|(path, ConflictSides { mine, theirs, binary, typing })| {
        json!({ "path": path, "mine": mine, "theirs": theirs, "binary": binary, "typing": typing })
    });
    session.answer(&json!({ "conflicts": documents.collect::<Vec<_>>() }), |page| {
        conflicts.iter().for_each(|(path, sides)| describe(page, path, sides));
        page.gap();
        if conflicts.is_empty() {
            page.line([good("✓"), plain(t!("{name} has no conflicts", name))]);
        } else {
            page.line([dim(t!("Choose with --mine, --theirs, or PATH --from FILE."))]);
        }
    })
}

fn describe(page: &mut Page, path: &str, sides: &ConflictSides) {
    page.gap();
    let (mine, theirs) = match (&sides.mine, &sides.theirs) {
        (Some(mine), Some(theirs)) => (mine, theirs),
        _ if sides.binary => {
            return page.line(sentence(
                t!("{subject} is binary, and both sides changed it"),
                warn,
                strong(path),
            ));
        }
        (None, _) if sides.typing => {
            return page.line(sentence(
                t!("{subject} is gone; theirs is what you had typed"),
                warn,
                strong(path),
            ));
        }
        (None, _) => {
            return page.line(sentence(
                t!("{subject} was deleted by you, and changed upstream"),
                warn,
                strong(path),
            ));
        }
        (_, None) => {
            return page.line(sentence(
                t!("{subject} was changed by you, and deleted upstream"),
                warn,
                strong(path),
            ));
        }
    };
    let note = dim(t!("mine is the file, and theirs what you were typing when the window closed"))
        .when(sides.typing);
    page.line([strong(path), bad(t!("- mine")), good(t!("+ theirs")), note]);
    for hunk in TextDiff::from_lines(mine, theirs).unified_diff().iter_hunks() {
        let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
        let lines = hunk.iter_changes().map(|change| DiffLine {
            old: number(change.old_index()),
            new: number(change.new_index()),
            text: change.value().into(),
        });
        page.hunk(&Hunk { header: hunk.header().to_string(), lines: lines.collect() });
    }
}

fn ask_about(session: &Session, name: &str, path: &str) -> Result<Resolution> {
    let sides = session.read(api::GetConflict { name: name.into(), path: path.into() })?;
    Page::stdout().with(|page| describe(page, path, &sides)).print()?;
    let editable = sides.mine.as_deref().zip(sides.theirs.as_deref()).zip(Editor::configured());
    let choices = [t!("Keep mine"), t!("Take theirs"), t!("Edit")];
    let choices = if editable.is_some() { &choices[..] } else { &choices[..2] };
    match (ask::one_of(&t!("Resolve {path} how?", path), choices)?, editable) {
        (2, Some(((mine, theirs), editor))) => edit(&editor, path, &with_markers(mine, theirs)),
        (1, _) => Ok(Resolution::Theirs),
        _ => Ok(Resolution::Mine),
    }
}

/// Markers live only in a temporary file: the draft may be linked into an agent's folder.
fn edit(editor: &Editor, path: &str, text: &str) -> Result<Resolution> {
    let mut folder = tempfile::Builder::new().prefix("skillyard-").tempdir()?;
    let file = folder.path().join(path.rsplit('/').next().unwrap_or(path));
    fs_err::write(&file, text)?;
    let resolution = editor.open(&file).and_then(|()| merged_text(&file));
    // An unfinished merge is still the user's work, and the error names its file.
    folder.disable_cleanup(resolution.is_err());
    resolution
}

fn with_markers(mine: &str, theirs: &str) -> String {
    let ending = if mine.contains("\r\n") { "\r\n" } else { "\n" };
    let [mine, theirs] = [mine, theirs].map(|side| side.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = String::new();
    for change in TextDiff::from_slices(&mine, &theirs).ops() {
        let my_lines = mine[change.old_range()].concat();
        let their_lines = theirs[change.new_range()].concat();
        if change.tag() == DiffTag::Equal {
            text += &my_lines;
            continue;
        }
        for part in [MARKERS[0], &my_lines, MARKERS[1], &their_lines, MARKERS[2]] {
            text += part;
            if !text.ends_with('\n') {
                text += ending;
            }
        }
    }
    text
}

fn merged_text(file: &Path) -> Result<Resolution> {
    let text = fs_err::read_to_string(file)?;
    if let Some(index) = text.lines().position(|line| line == MARKERS[0] || line == MARKERS[2]) {
        let message =
            t!("{file} still has a conflict marker at line {line}.", file = file.display(), line = index + 1);
        return Err(Problem::error(
            Code::ConflictMarkers,
            message,
            t!("Finish it, then pass it with --from."),
        )
        .into());
    }
    Ok(Resolution::Text(text))
}
