//! What the user is told of the paths in a skill.

use crate::api::{Code, Problem};

/// Why a path that works in the source does not work once the skill is installed.
#[derive(Clone, Copy)]
pub enum Dead {
    OutsideSource,
    HoldsSkill,
    TooLarge,
    Private,
    NeedsPlugin,
    FixedFolder,
    Subagent,
}

/// A path as it stands in a file.
pub struct Written<'a> {
    pub file: &'a str,
    pub line: usize,
    pub path: &'a str,
}

impl Written<'_> {
    fn told(&self, problem: Problem) -> Problem {
        problem.with("file", self.file).with("line", self.line).with("path", self.path)
    }

    pub fn rewritten(&self, to: &str) -> Problem {
        self.told(problem!(Code::PathRewritten, "{file}, line {line}: {path} is now {to}.", "", to = to))
            .note()
    }

    pub fn dead(&self, why: Dead) -> Problem {
        let (message, hint) = match why {
            Dead::OutsideSource => (
                phrase!("{file}, line {line}: {path} is outside the source, so it does not come along."),
                phrase!("Add the folder that holds both the skill and that path."),
            ),
            Dead::HoldsSkill => (
                phrase!(
                    "{file}, line {line}: {path} is a folder around the skill, so it does not come along."
                ),
                phrase!("If the skill needs files from there, copy them into its working folder."),
            ),
            Dead::TooLarge => (
                phrase!("{file}, line {line}: {path} is too large to come along."),
                phrase!("If the skill needs it, copy it into its working folder."),
            ),
            Dead::Private => (
                phrase!("{file}, line {line}: {path} is private, so it does not come along."),
                phrase!("If the skill needs it, copy it into its working folder."),
            ),
            Dead::NeedsPlugin => (
                phrase!("{file}, line {line}: {path} has a value only in a Claude Code plugin."),
                phrase!("Edit that line, or install the plugin in Claude Code."),
            ),
            Dead::Subagent => (
                phrase!(
                    "{file}, line {line}: {path} is a subagent of the skill's plugin, and does not come with a skill."
                ),
                phrase!("Edit that line, or install the plugin in Claude Code."),
            ),
            Dead::FixedFolder => (
                phrase!(
                    "{file}, line {line}: {path} works only while the skill is installed at just that place."
                ),
                phrase!("Edit the script to find its own folder."),
            ),
        };
        self.told(problem!(Code::DeadPath, message, hint)).warning()
    }
}

pub fn made_whole(name: &str, brought: usize, rewrites: Vec<Problem>) -> Problem {
    let message = match brought {
        0 => phrase!("Paths in {name} were rewritten to work wherever it is installed."),
        1 => phrase!("{name} brings a file from elsewhere in its source. Its paths were rewritten to match."),
        _ => phrase!(
            "{name} brings {count} files from elsewhere in its source. Its paths were rewritten to match."
        ),
    };
    problem!(Code::PathsRewritten, message, "", name = name, count = brought).with_details(rewrites).note()
}

/// Puts the notes on many skills under one.
pub fn condensed(problems: Vec<Problem>) -> Vec<Problem> {
    let (mut notes, mut others): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|it| it.code == Code::PathsRewritten);
    if notes.len() > 3 {
        let message = phrase!("Paths in {count} skills were rewritten to work wherever they are installed.");
        notes =
            vec![problem!(Code::PathsRewritten, message, "", count = notes.len()).with_details(notes).note()];
    }
    notes.append(&mut others);
    notes
}
