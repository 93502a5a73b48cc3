//! What the user is told of the paths in a skill.

use crate::api::Problem;

const REWRITTEN: &str = "paths_rewritten";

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
        self.told(problem!("path_rewritten", "{file}, line {line}: {path} is now {to}.", "", to = to)).note()
    }

    pub fn dead(&self, why: Dead) -> Problem {
        let (message, hint) = match why {
            Dead::OutsideSource => (
                "{file}, line {line}: {path} is outside the source, so it does not come along.",
                "Add the folder that holds both the skill and that path.",
            ),
            Dead::HoldsSkill => (
                "{file}, line {line}: {path} is a folder around the skill, so it does not come along.",
                "If the skill needs files from there, copy them into its working folder.",
            ),
            Dead::TooLarge => (
                "{file}, line {line}: {path} is too large to come along.",
                "If the skill needs it, copy it into its working folder.",
            ),
            Dead::Private => (
                "{file}, line {line}: {path} is private, so it does not come along.",
                "If the skill needs it, copy it into its working folder.",
            ),
            Dead::NeedsPlugin => (
                "{file}, line {line}: {path} has a value only in a Claude Code plugin.",
                "Edit that line, or install the plugin in Claude Code.",
            ),
            Dead::Subagent => (
                "{file}, line {line}: {path} is a subagent of the skill's plugin, and does not come with a skill.",
                "Edit that line, or install the plugin in Claude Code.",
            ),
            Dead::FixedFolder => (
                "{file}, line {line}: {path} works only while the skill is installed at just that place.",
                "Edit the script to find its own folder.",
            ),
        };
        self.told(problem!("dead_path", message, hint)).warning()
    }
}

pub fn made_whole(name: &str, brought: usize, rewrites: Vec<Problem>) -> Problem {
    let message = match brought {
        0 => "Paths in {name} were rewritten to work wherever it is installed.",
        1 => "{name} brings a file from elsewhere in its source. Its paths were rewritten to match.",
        _ => "{name} brings {count} files from elsewhere in its source. Its paths were rewritten to match.",
    };
    problem!(REWRITTEN, message, "", name = name, count = brought).with_details(rewrites).note()
}

/// Puts the notes on many skills under one.
pub fn condensed(problems: Vec<Problem>) -> Vec<Problem> {
    let (mut notes, mut others): (Vec<_>, Vec<_>) = problems.into_iter().partition(|it| it.code == REWRITTEN);
    if notes.len() > 3 {
        let message = "Paths in {count} skills were rewritten to work wherever they are installed.";
        notes = vec![problem!(REWRITTEN, message, "", count = notes.len()).with_details(notes).note()];
    }
    notes.append(&mut others);
    notes
}
