//! Beyond faults: what the specification refuses, and what keeps agents from choosing a skill.

pub(crate) mod advice;
pub(crate) mod specification;

use crate::document::{BOM, skill_text};
use crate::header::Header;
use crate::{Problem, check, read};

/// The problems that [`check`] finds, and warnings for an author.
pub fn lint(bytes: &[u8], name: &str, files: &[&str]) -> Vec<Problem> {
    let mut problems = check(bytes, name, files);
    if let (Ok(reading), Ok((text, _))) = (read(bytes, name), skill_text(bytes))
        && let text = text.trim_start_matches(BOM)
        && let Ok(Some(header)) = Header::parse(text)
    {
        problems.extend(specification::problems(text, &header));
        problems.extend(advice::problems(&reading.skill, &header, files));
    }
    problems.sort_by_key(|problem| problem.line.unwrap_or(usize::MAX));
    problems
}
