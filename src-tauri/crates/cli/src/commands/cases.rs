use crate::arguments::examples;
use crate::ask;
use crate::print::Page;
use crate::session::{Done, Session};
use clap::{ArgGroup, Args};
use skillyard_core::api::{self, Check, CheckKind, TestCase};

#[derive(Args)]
#[command(after_help = examples(&[
    "cases translate",
    "cases translate --should 'Put this letter into French'",
    "cases translate --task 'Translate: good morning' --contains Bonjour --expect 'It adds no comment'",
    "cases translate --draft-with claude-code",
]))]
#[command(group(ArgGroup::new("change")))]
#[command(group(ArgGroup::new("checks").multiple(true).requires("task")))]
pub struct Cases {
    /// The skill
    name: String,
    /// Add a request for which it should be picked
    #[arg(long, value_name = "TEXT", group = "change")]
    should: Option<String>,
    /// Add a request for which it should not be picked
    #[arg(long, value_name = "TEXT", group = "change")]
    should_not: Option<String>,
    /// Add a task with this prompt
    #[arg(long, value_name = "TEXT", group = "change", requires = "checks")]
    task: Option<String>,
    /// A criterion that a model judges; this and the next four can be repeated
    #[arg(long, value_name = "TEXT", group = "checks")]
    expect: Vec<String>,
    /// A text that the answer must have
    #[arg(long, value_name = "TEXT", group = "checks")]
    contains: Vec<String>,
    /// A file that the agent must make
    #[arg(long, value_name = "PATH", group = "checks")]
    makes: Vec<String>,
    /// A script in the skill that must exit with 0
    #[arg(long, value_name = "PATH", group = "checks")]
    script: Vec<String>,
    /// A file or folder of the skill that the task starts with
    #[arg(long, value_name = "PATH", requires = "task")]
    file: Vec<String>,
    /// Move the private cases into the skill, where they are versioned and shared
    #[arg(long, group = "change")]
    add_private: bool,
    /// Have this agent's model write cases, and add them
    #[arg(long, value_name = "ID", group = "change")]
    draft_with: Option<String>,
    /// That agent's model [default: the agent's]
    #[arg(long, value_name = "NAME", requires = "draft_with")]
    model: Option<String>,
    /// Remove the cases with this prompt
    #[arg(long, value_name = "TEXT", group = "change")]
    remove: Option<String>,
}

impl Cases {
    pub fn run(self, session: &Session) -> Done {
        let skill = self.name;
        if let Some(text) = self.remove {
            return session.change(api::ForgetRequest { skill, text });
        }
        let should_trigger = Some(self.should.is_some());
        let cases = if let Some(prompt) = self.should.or(self.should_not) {
            vec![TestCase { prompt, should_trigger, ..TestCase::default() }]
        } else if let Some(prompt) = self.task {
            let given = [
                (CheckKind::Judged, self.expect),
                (CheckKind::Contains, self.contains),
                (CheckKind::FileExists, self.makes),
                (CheckKind::Script, self.script),
            ];
            let checks = given.into_iter().flat_map(|(kind, values)| {
                values.into_iter().map(move |value| Check { kind, value, ..Check::default() })
            });
            vec![TestCase { prompt, checks: checks.collect(), files: self.file, ..TestCase::default() }]
        } else if let Some(agent) = self.draft_with {
            let drafted =
                session.read(api::DraftCases { skill: skill.clone(), agent, model: self.model })?.cases;
            if session.asks() {
                Page::stdout().with(|page| page.cases(&drafted, false)).print()?;
                ask::confirm(&plural!(drafted.len(), "Add this case?", "Add these {count} cases?"), true)?;
            }
            drafted
        } else {
            let found = session.read(api::GetCases { skill: skill.clone() })?;
            if !self.add_private {
                return session.verdict(&found, &found.problems, |page| {
                    page.cases(&found.cases, true);
                    page.problems(&found.problems);
                    if found.cases.is_empty() && found.problems.is_empty() {
                        page.next(t!("It has no cases. Add one:"), &["cases", &skill, "--should", "TEXT"]);
                    }
                });
            }
            found.cases.into_iter().filter(|case| case.file.is_none()).collect()
        };
        let added = session.write(api::AddCases { skill, cases, replace: None })?;
        session.changed(&added, &added.outcome, |page| {
            if added.cases.len() > 1 && !session.asks() {
                page.cases(&added.cases, false);
            }
        })
    }
}
