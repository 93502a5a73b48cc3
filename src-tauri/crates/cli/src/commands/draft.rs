use crate::arguments::{Scope, examples};
use crate::editor::Editor;
use crate::print::{self, Page, dim, plain, short};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::api::{self, DraftStarted, Severity};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["new release-notes --description 'Writes release notes. Use before a release.'"]))]
pub struct New {
    /// Its name; capitals and spaces are kept as its title
    name: String,
    /// What it does and when to use it; agents choose skills by this
    #[arg(long, short, value_name = "TEXT")]
    description: Option<String>,
    /// Print the draft's folder, and open no editor
    #[arg(long)]
    path: bool,
}

impl New {
    pub fn run(self, session: &Session) -> Done {
        let description = self.description.unwrap_or_default();
        let draft = session.write(api::NewSkill { name: self.name, description })?;
        hand_over(session, &draft, self.path, Editor::configured().filter(|_| session.asks()))
    }
}

#[derive(Args)]
#[command(after_help = examples(&["edit pdf-extract", "edit pdf-extract --path"]))]
pub struct Edit {
    /// The skill. A built-in or imported one is kept, and your version shadows it once published
    name: String,
    /// Print the draft's folder, instead of opening $VISUAL or $EDITOR
    #[arg(long)]
    path: bool,
}

impl Edit {
    pub fn run(self, session: &Session) -> Done {
        let draft = session.write(api::Edit { skill: self.name })?;
        hand_over(session, &draft, self.path, Editor::configured())
    }
}

fn hand_over(session: &Session, draft: &DraftStarted, only_path: bool, editor: Option<Editor>) -> Done {
    let file = draft.path.join("SKILL.md");
    if only_path && !session.flags.json {
        Page::stderr().with(|page| page.troubles(&draft.outcome)).print()?;
        print::exact(&format!("{}\n", draft.path.display()))?;
        return Ok(if draft.outcome.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let Some(editor) = editor.filter(|_| !session.flags.json && !session.flags.dry_run) else {
        return session.changed(draft, &draft.outcome, |page| {
            page.indented(|page| {
                page.line([dim("Edit"), plain(short(&file))]);
                page.next("Then:", &["publish", &draft.name]);
            });
        });
    };
    editor.open(&file)?;
    let problems = session.read(api::Lint { target: draft.path.to_string_lossy().into_owned() })?.problems;
    let changed = session.read(api::GetDraft { name: draft.name.clone() })?.changed;
    session.changed(draft, &draft.outcome, |page| {
        page.problems(&problems);
        if problems.iter().any(|problem| problem.severity == Severity::Error) {
            page.next("Mend that before publishing:", &["edit", &draft.name]);
        } else if changed {
            page.next("Agents get it when you publish:", &["publish", &draft.name]);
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
