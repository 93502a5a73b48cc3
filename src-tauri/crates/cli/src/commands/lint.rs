use crate::arguments::examples;
use crate::print::{accent, good, plain};
use crate::session::{Done, Session};
use crate::words::message_of;
use clap::Args;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem, Severity};
use std::path::Path;

#[derive(Args)]
#[command(after_help = examples(&["lint release-notes", "lint ./skills --strict", "lint release-notes --fix", "lint --active"]))]
pub struct Lint {
    /// A folder or file, or a skill: its draft if it has one
    #[arg(value_name = "PATH|NAME", required_unless_present = "active")]
    target: Option<String>,
    /// Fix what has one right answer, in the skill's draft; starts one if needed
    #[arg(long)]
    fix: bool,
    /// Count warnings as errors
    #[arg(long)]
    strict: bool,
    /// Check the enabled skills together: shared triggers, near-identical descriptions, missing tools
    #[arg(long, conflicts_with_all = ["target", "fix"])]
    active: bool,
    /// The tools that your agent has [default: the usual ones, and programs on PATH]
    #[arg(long, value_name = "TOOL,...", value_delimiter = ',', conflicts_with = "target")]
    tools: Option<Vec<String>>,
}

impl Lint {
    pub fn run(self, session: &Session) -> Done {
        let (fixed, found) = match self.target.clone() {
            Some(target) if self.fix => (fix(session, &target)?, session.read(api::Lint { target })?),
            Some(target) => (Vec::new(), session.read(api::Lint { target })?),
            None => (Vec::new(), session.read(api::FindOverlaps { tools: self.tools })?),
        };
        let mut problems = found.problems;
        let is_fixed = |problem: &Problem| fixed.iter().any(|fixed| fixed.code == problem.code);
        problems.retain(|problem| !(session.flags.dry_run && is_fixed(problem)));
        for problem in
            problems.iter_mut().filter(|problem| self.strict && problem.severity == Severity::Warning)
        {
            problem.severity = Severity::Error;
        }
        let mut document = json!({ "problems": problems });
        if self.fix {
            document["fixed"] = json!(fixed);
        }
        session.verdict(&document, &problems, |page| {
            let label = if session.flags.dry_run { accent(t!("would fix:")) } else { good(t!("fixed:")) };
            fixed.iter().for_each(|problem| page.line([label.clone(), plain(message_of(problem))]));
            page.findings(&problems, t!("No problems"));
            if let Some(name) = self.target.filter(|target| !self.fix && !Path::new(target).exists())
                && problems.iter().any(|problem| problem.fixable)
            {
                page.next(t!("Some can be fixed for you:"), &["lint", &name, "--fix"]);
            }
        })
    }
}

/// Returns the problems that it fixed.
fn fix(session: &Session, target: &str) -> Result<Vec<Problem>> {
    let skill = match session.read(api::Show { skill: target.into(), version: None }) {
        Err(_) if Path::new(target).exists() => {
            let hint = t!("Import it with `skillyard add`, then give its name.");
            return Err(Problem::error(Code::NotInLibrary, t!("--fix writes only to drafts."), hint).into());
        }
        found => found?.skill,
    };
    let name = skill.name;
    let path = String::from("SKILL.md");
    let version = skill.has_draft.then(|| "draft".into());
    let file = session.read(api::ReadFile { skill: skill.id.clone(), path: path.clone(), version })?;
    let mut text = file.text.unwrap_or_default();
    let mut fixed = Vec::<Problem>::new();
    // One fix can uncover the next problem, so the text is checked again after each.
    loop {
        let checked =
            session.read(api::CheckText { name: name.clone(), text: text.clone(), files: Vec::new() })?;
        let untried =
            |problem: &Problem| problem.fixable && fixed.iter().all(|fixed| fixed.code != problem.code);
        let Some(problem) = checked.problems.into_iter().find(untried) else { break };
        text = session.read(api::FixText { name: name.clone(), text, code: problem.code.to_string() })?.text;
        fixed.push(problem);
    }
    if !fixed.is_empty() && !session.flags.dry_run {
        session.write(api::Edit { skill: skill.id })?;
        session.write(api::SaveFile { name, path, text, expected: None })?;
    }
    Ok(fixed)
}
