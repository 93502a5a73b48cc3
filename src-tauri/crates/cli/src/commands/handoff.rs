use crate::arguments::{InProject, Scope, examples};
use crate::print::{accent, count, dim, done, good, local_time, plain, short, warn};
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
    /// Write the project's skills as a file of signed URLs, valid for an hour
    Create(Create),
    /// Download what the Library lacks of such a file, verify it and install it. Needs no credentials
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
    /// Upload the skills that are neither built in nor shared to the bucket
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
                        let state = if it.downloaded { good("downloaded") } else { dim("in the Library") };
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
            let skills = count(made.skills.len(), "skill");
            let until = local_time(made.expires);
            page.line([
                mark,
                plain(format!("Handed off {skills} in {}, valid until {until}", short(&made.path))),
            ]);
            page.table(made.skills.iter().map(|it| {
                let state = if it.uploaded { good("uploaded") } else { dim("in the bucket") };
                [accent(&it.name), plain(&it.version), state, warn("private").when(it.private)]
            }));
            page.problems(&made.warnings);
            let file = made.path.file_name().unwrap_or_default().to_string_lossy();
            page.next(
                "Keep the file secret. In the sandbox:",
                &["handoff", "apply", &file, "--project", "."],
            );
        })
    }
}
