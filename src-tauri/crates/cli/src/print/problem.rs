//! Problems, with what to do about them.

use super::text::*;
use super::{Page, fix};
use crate::words::{applying, hint_of, in_english, message_of};
use skillyard_core::api::{Code, Problem, Severity};

/// One refusal can have a fault for each of hundreds of skills.
const DETAILS_SHOWN: usize = 10;

impl Page {
    pub fn problem(&mut self, problem: &Problem) {
        self.problem_after(problem, None);
    }

    pub fn problems(&mut self, problems: &[Problem]) {
        problems.iter().for_each(|problem| self.problem(problem));
    }

    /// Problems and a count of them, or `healthy` if there is none.
    pub fn findings(&mut self, problems: &[Problem], healthy: &str) {
        if problems.is_empty() {
            return self.line([good("✓"), plain(healthy)]);
        }
        self.problems(problems);
        let total = |severity| problems.iter().filter(|problem| problem.severity == severity).count();
        let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note].map(total);
        self.gap();
        self.line([dim(applying([
            (errors > 0, &*plural!(errors, "{count} error", "{count} errors")),
            (warnings > 0, &plural!(warnings, "{count} warning", "{count} warnings")),
            (notes > 0, &plural!(notes, "{count} note", "{count} notes")),
        ]))]);
    }

    /// Leaves out the advice that `whole`, which this is a detail of, gives as well.
    fn problem_after(&mut self, problem: &Problem, whole: Option<&Problem>) {
        if problem.code == Code::ErrorOutput {
            return self.indented(|page| page.block(&problem.message));
        }
        let label = match problem.severity {
            Severity::Error => bad(t!("error:")),
            Severity::Warning => warn(t!("warning:")),
            Severity::Note => accent(t!("note:")),
        };
        self.line([label, strong(place(problem)), plain(message_of(problem))]);
        // The lines of one skill are worth reading. Those of dozens are in the JSON.
        if whole.is_some_and(|whole| whole.code == Code::PathsRewritten) {
            return;
        }
        self.indented(|page| {
            for detail in problem.details.iter().take(DETAILS_SHOWN) {
                page.problem_after(detail, Some(problem));
            }
            if problem.details.len() > DETAILS_SHOWN {
                page.line([dim(t!(
                    "and {count} more; --json lists all",
                    count = problem.details.len() - DETAILS_SHOWN
                ))]);
            }
            let is_said_by_fix = in_english(|| {
                problem.fixes.iter().any(|fix| fix::purpose(fix).replace(':', ".") == problem.hint)
            });
            if !problem.hint.is_empty()
                && !is_said_by_fix
                && whole.is_none_or(|whole| whole.hint != problem.hint)
            {
                page.line([dim(hint_of(problem))]);
            }
            let own = problem.fixes.iter().filter(|fix| whole.is_none_or(|whole| !whole.fixes.contains(fix)));
            let own = own.filter(|it| fix::has_command(it));
            page.columns(own.map(|fix| [dim(fix::purpose(fix)), accent(fix::command(fix))]));
        });
    }
}

/// `skill file:line:`, without the parts that the message already names.
fn place(problem: &Problem) -> String {
    let unnamed = |text: &str| !problem.message.contains(text);
    let file =
        problem.path.as_deref().filter(|path| problem.line.is_some() || unnamed(&path.to_string_lossy()));
    let file = file.map(short).map(|file| match problem.line {
        Some(line) => format!("{file}:{line}"),
        None => file,
    });
    let in_file = |skill: &str| file.as_ref().is_some_and(|file| file.contains(skill));
    let skill = problem.skill.clone().filter(|skill| unnamed(skill) && !in_file(skill));
    let parts: Vec<String> = skill.into_iter().chain(file).collect();
    if parts.is_empty() { String::new() } else { parts.join(" ") + ":" }
}
