use crate::arguments::{InProject, Scope, examples};
use crate::print::{accent, dim, done, good, local_time, plain, short, warn};
use crate::session::{Done, Session};
use clap::{Args, Subcommand};
use skillyard_core::api;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = examples(&[
    "handoff create skills.json --via acme --stage gather",
    "handoff apply skills.json --project .",
    "handoff apply skills.json --global",
]))]
pub struct Handoff {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write a hand-off file: signed URLs of the project's skills, valid for an hour
    Create(Create),
    /// Import a hand-off file, and install its skills. Needs no credentials
    Apply(Apply),
}

#[derive(Args)]
struct Create {
    /// The file to write. Whoever has it can download the skills
    file: PathBuf,
    /// The team remote whose bucket serves them
    #[arg(long, value_name = "REMOTE")]
    via: String,
    /// Only this stage's skills
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
    /// Your global skills too
    #[arg(long)]
    include_global: bool,
    /// Also upload skills that are neither built in nor shared
    #[arg(long)]
    include_private: bool,
    #[command(flatten)]
    in_project: InProject,
}

#[derive(Args)]
struct Apply {
    /// The file that `handoff create` wrote
    file: PathBuf,
    #[command(flatten)]
    scope: Scope,
}

impl Handoff {
    pub fn run(self, session: &Session) -> Done {
        match self.action {
            Action::Create(create) => create.run(session),
            Action::Apply(Apply { file, scope }) => {
                let applied = session.write(api::ApplyHandoff { file, project: scope.project()? })?;
                session.changed(&applied, &applied.outcome, |page| {
                    page.table(applied.skills.iter().map(|it| {
                        let state =
                            if it.downloaded { good(t!("downloaded")) } else { dim(t!("in the Library")) };
                        [accent(&it.name), plain(&it.version), state]
                    }));
                })
            }
        }
    }
}

impl Create {
    fn run(self, session: &Session) -> Done {
        let Self { file: to, via: remote, stage, include_global, include_private, in_project } = self;
        let project = in_project.folder()?;
        let made = session.write(api::CreateHandoff {
            project,
            remote,
            to,
            stage,
            include_global,
            include_private,
        })?;
        session.answer(&made, |page| {
            let mark = done(made.dry_run);

            let until = local_time(made.expires);
            page.line([
                mark,
                plain(plural!(
                    made.skills.len(),
                    "Wrote {count} skill to the hand-off file {path}, valid until {until}",
                    "Wrote {count} skills to the hand-off file {path}, valid until {until}",
                    path = short(&made.path),
                    until
                )),
            ]);
            page.table(made.skills.iter().map(|it| {
                let state = if it.uploaded { good(t!("uploaded")) } else { dim(t!("in the bucket")) };
                [accent(&it.name), plain(&it.version), state, warn(t!("private")).when(it.private)]
            }));
            page.problems(&made.warnings);
            let file = made.path.file_name().unwrap_or_default().to_string_lossy();
            page.next(
                t!("Keep the file secret. In the sandbox:"),
                &["handoff", "apply", &file, "--project", "."],
            );
        })
    }
}
