use crate::arguments::{InProject, examples};
use crate::print::{Page, accent, dim, good, plain};
use crate::session::{Done, Session};
use clap::{Args, Subcommand};
use serde_json::json;
use skillyard_core::api;
use std::num::NonZeroUsize;

#[derive(Args)]
#[command(after_help = examples(&[
    "stage set gather --goal 'Collect sources on {{topic}}.' --skills web-research,pdf-extract",
    "stage use gather",
    "stage clear",
]))]
pub struct Stage {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    in_project: InProject,
}

#[derive(Subcommand)]
enum Action {
    /// List the stages with their skills, and mark the one in use
    List,
    /// Give agents only this stage's skills in the project; global ones stay
    Use {
        /// The stage
        id: String,
    },
    /// Give agents all the project's skills again
    Clear,
    /// Add a stage to skillyard.json, or change what is given of one
    Set(Set),
    /// Take a stage out of skillyard.json
    Remove {
        /// The stage
        id: String,
    },
}

#[derive(Args)]
struct Set {
    /// The stage
    id: String,
    /// What the agent is to do
    #[arg(long, value_name = "TEXT")]
    goal: Option<String>,
    /// All its skills, which the project must declare
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', num_args = 0..=1)]
    skills: Option<Vec<String>>,
    /// Stop a run after this many milliseconds; 0 for never
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u64>,
    /// Give it another id, in the goals that refer to it too
    #[arg(long, value_name = "ID")]
    rename: Option<String>,
    /// Its place in the order, from 1
    #[arg(long, value_name = "N")]
    position: Option<NonZeroUsize>,
}

impl Stage {
    pub fn run(self, session: &Session) -> Done {
        let project = self.in_project.folder()?;
        match self.action.unwrap_or(Action::List) {
            Action::Use { id } => session.change(api::UseStage { project, stage: Some(id) }),
            Action::Clear => session.change(api::UseStage { project, stage: None }),
            Action::Remove { id } => session.change(api::RemoveStage { project, stage: id }),
            Action::Set(Set { id, goal, mut skills, timeout_ms, rename, position }) => {
                skills.iter_mut().for_each(|skills| skills.retain(|name| !name.trim().is_empty()));
                let position = position.map(|position| position.get() - 1);
                session.change(api::SetStage {
                    project,
                    stage: id,
                    goal,
                    skills,
                    timeout_ms,
                    rename,
                    position,
                })
            }
            Action::List => {
                let project = session.read(api::GetProject { project, no_connections: false })?;
                let is_of_stages =
                    |it: &&api::Problem| it.code.to_string().contains("stage") || !project.available;
                let problems: Vec<_> = project.problems.iter().filter(is_of_stages).cloned().collect();
                let listed =
                    json!({ "stages": project.stages, "stage": project.stage, "problems": problems });
                session.verdict(&listed, &problems, |page| {
                    describe(page, &project);
                    page.problems(&problems);
                    if project.stages.is_empty() && problems.is_empty() {
                        page.next(t!("The project has no stages. Add one:"), &["stage", "set", "ID"]);
                    }
                })
            }
        }
    }
}

pub fn describe(page: &mut Page, project: &api::Project) {
    page.table(project.stages.iter().map(|stage| {
        let mark =
            if project.stage.as_ref() == Some(&stage.id) { good(t!("in use")) } else { dim(t!("stage")) };
        let skills =
            if stage.skills.is_empty() { dim(t!("no skills")) } else { plain(stage.skills.join(", ")) };
        [mark, accent(&stage.id), skills, dim(&stage.goal)]
    }));
}
