//! Problems, with what to do about them.

use super::text::*;
use super::{Page, fix};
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
        let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
        let totals = kinds.into_iter().filter_map(|(severity, noun)| {
            let total = problems.iter().filter(|problem| problem.severity == severity).count();
            (total > 0).then(|| count(total, noun))
        });
        self.gap();
        self.line([dim(totals.collect::<Vec<_>>().join(", "))]);
    }

    /// Leaves out the advice that `whole`, which this is a detail of, gives as well.
    fn problem_after(&mut self, problem: &Problem, whole: Option<&Problem>) {
        if problem.code == Code::ErrorOutput {
            return self.indented(|page| page.block(&problem.message));
        }
        let label = match problem.severity {
            Severity::Error => bad("error:"),
            Severity::Warning => warn("warning:"),
            Severity::Note => accent("note:"),
        };
        self.line([label, strong(place(problem)), plain(&problem.message)]);
        // The lines of one skill are worth reading. Those of dozens are in the JSON.
        if whole.is_some_and(|whole| whole.code == Code::PathsRewritten) {
            return;
        }
        self.indented(|page| {
            for detail in problem.details.iter().take(DETAILS_SHOWN) {
                page.problem_after(detail, Some(problem));
            }
            if problem.details.len() > DETAILS_SHOWN {
                page.line([dim(format!(
                    "and {} more; --json lists all",
                    problem.details.len() - DETAILS_SHOWN
                ))]);
            }
            let is_said_by_fix =
                problem.fixes.iter().any(|fix| fix::purpose(fix).replace(':', ".") == problem.hint);
            if !problem.hint.is_empty()
                && !is_said_by_fix
                && whole.is_none_or(|whole| whole.hint != problem.hint)
            {
                page.line([dim(&problem.hint)]);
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
