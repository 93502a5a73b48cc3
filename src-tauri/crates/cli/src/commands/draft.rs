use crate::arguments::{Scope, examples};
use crate::editor::Editor;
use crate::print::{self, Page, dim, plain, sentence, short};
use crate::session::{Done, Session};
use clap::{Args, ValueEnum};
use skillyard_core::api::{self, DraftStarted, Severity};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&[
    "new release-notes --description 'Writes release notes. Use before a release.'",
    "new line-count --template script --folder ~/code/skills",
]))]
pub struct New {
    /// Its name; capitals and spaces are kept as its title
    name: String,
    /// What it does and when to use it; agents choose skills by this
    #[arg(long, short, value_name = "TEXT")]
    description: Option<String>,
    /// What it starts with
    #[arg(long, short, value_enum, default_value_t)]
    template: Template,
    /// Write it in this folder of your own, such as one in your repository
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Print the draft's folder, and open no editor
    #[arg(long)]
    path: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Template {
    /// Numbered steps
    #[default]
    Steps,
    /// Rules, with the details in a file of their own
    Reference,
    /// Steps around a script
    Script,
    /// A checklist, and the form of a report
    Review,
    /// Only a heading
    Blank,
}

impl New {
    pub fn run(self, session: &Session) -> Done {
        let description = self.description.unwrap_or_default();
        let template = match self.template {
            Template::Steps => api::Template::Steps,
            Template::Reference => api::Template::Reference,
            Template::Script => api::Template::Script,
            Template::Review => api::Template::Review,
            Template::Blank => api::Template::Blank,
        };
        let draft =
            session.write(api::NewSkill { name: self.name, description, template, folder: self.folder })?;
        hand_over(session, &draft, self.path, Editor::configured().filter(|_| session.asks()))
    }
}

#[derive(Args)]
#[command(after_help = examples(&["edit pdf-extract", "edit pdf-extract --path", "edit translate --folder ~/code/skills", "edit --folder ~/code/skills"]))]
pub struct Edit {
    /// The skill. A built-in or imported one is kept; once you publish, agents get yours instead
    #[arg(required_unless_present = "folder")]
    name: Option<String>,
    /// Use this folder of yours as its draft, or with no name, as the drafts of all its skills
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Print the draft's folder, instead of opening $VISUAL or $EDITOR
    #[arg(long)]
    path: bool,
}

impl Edit {
    pub fn run(self, session: &Session) -> Done {
        let Some(folder) = self.folder else {
            let draft = session.write(api::Edit { skill: self.name.unwrap_or_default() })?;
            return hand_over(session, &draft, self.path, Editor::configured());
        };
        let linked = session.write(api::LinkDraft { folder, skill: self.name })?;
        if let [name] = &linked.names[..]
            && self.path
        {
            let draft = DraftStarted { name: name.clone(), path: linked.path, outcome: linked.outcome };
            return hand_over(session, &draft, true, None);
        }
        session.changed(&linked, &linked.outcome, |page| {
            page.indented(|page| {
                if linked.names.len() > 1 {
                    page.line([plain(linked.names.join(", "))]);
                }
                page.next(t!("Edit it there, then:"), &["publish", &linked.names[0]]);
            });
        })
    }
}

pub fn hand_over(session: &Session, draft: &DraftStarted, only_path: bool, editor: Option<Editor>) -> Done {
    let file = draft.path.join("SKILL.md");
    if only_path && !session.flags.json {
        Page::stderr().with(|page| page.troubles(&draft.outcome)).print()?;
        print::exact(&format!("{}\n", draft.path.display()))?;
        return Ok(if draft.outcome.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let Some(editor) = editor.filter(|_| !session.flags.json && !session.flags.dry_run) else {
        return session.changed(draft, &draft.outcome, |page| {
            page.indented(|page| {
                page.line(sentence(t!("Edit {subject}"), dim, plain(short(&file))));
                page.next(t!("Then:"), &["publish", &draft.name]);
            });
        });
    };
    editor.open(&file)?;
    let problems = session.read(api::Lint { target: draft.path.to_string_lossy().into_owned() })?.problems;
    let changed = session.read(api::GetDraft { name: draft.name.clone() })?.changed;
    session.changed(draft, &draft.outcome, |page| {
        page.problems(&problems);
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            page.next(t!("Fix that before publishing:"), &["edit", &draft.name]);
        } else if changed {
            page.next(t!("Agents get it when you publish:"), &["publish", &draft.name]);
        }
    })
}

#[derive(Args)]
#[command(after_help = examples(&["try release-notes", "try release-notes --global", "try release-notes --off"]))]
pub struct Try {
    /// The skill whose draft agents should get
    name: String,
    /// Go back to the published version
    #[arg(long)]
    off: bool,
    #[command(flatten)]
    scope: Scope,
}

impl Try {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::TryDraft { name: self.name, on: !self.off, project: self.scope.project()? })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["discard pdf-extract"]))]
pub struct Discard {
    /// The skill whose draft to throw away
    name: String,
}

impl Discard {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::DiscardDraft { name: self.name })
    }
}
