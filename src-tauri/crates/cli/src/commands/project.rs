use crate::arguments::{InProject, examples};
use crate::ask;
use crate::print::{self, Page, accent, access, dim, plain, short, strong, warn};
use crate::session::{Done, Session};
use crate::words::listed;
use clap::{Args, Subcommand};
use serde_json::json;
use skillyard_core::{MANIFEST_SCHEMA, api};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&[
    "project init",
    "project add web-research pdf-extract@2",
    "project sync --frozen --yes",
    "project check --project ~/work/report",
]))]
pub struct Project {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    in_project: InProject,
}

#[derive(Subcommand)]
enum Action {
    /// Make this folder a project, writing skillyard.json if it has none
    Init,
    /// Declare skills and give them to agents; those not yet installed are installed for projects only
    Add {
        /// Skills; one with a version is pinned to it
        #[arg(required = true, value_name = "NAME[@VERSION]")]
        skills: Vec<String>,
    },
    /// Take skills out of the project
    Remove {
        /// Skills
        #[arg(required = true, value_name = "NAME")]
        skills: Vec<String>,
    },
    /// Let runs of the project use these connections
    Connect {
        /// Connections
        #[arg(required = true, value_name = "NAME")]
        connections: Vec<String>,
    },
    /// Take connections out of the project
    Disconnect {
        /// Connections
        #[arg(required = true, value_name = "NAME")]
        connections: Vec<String>,
    },
    /// Show the project's skills and problems; fails if there are errors
    Check {
        /// Ignore missing connections, as in CI
        #[arg(long)]
        no_connections: bool,
    },
    /// List the known projects with their skills, or with --project only that one
    List,
    /// Fetch what skillyard.lock has, lock what it lacks, and make the folders match
    Sync {
        /// Restore exactly the lock, or fail and change nothing
        #[arg(long)]
        frozen: bool,
    },
    /// Move skills that are not pinned to their latest versions in the Library
    Update {
        /// Skills [default: all]
        #[arg(value_name = "NAME")]
        skills: Vec<String>,
    },
    /// Commit copies of skills with the project, so that a clone has them without Skillyard
    Vendor {
        /// Skills [default: all that teammates cannot fetch]
        #[arg(value_name = "NAME")]
        skills: Vec<String>,
        /// Keep them out of git again
        #[arg(long)]
        off: bool,
    },
    /// Import the skills in this folder's skills-lock.json, which `npx skills` wrote
    Import,
    /// Print the JSON Schema of skillyard.json
    Schema,
    /// Take the project's skills away and forget it; skillyard.json and what git tracks stay
    Forget,
}

impl Project {
    pub fn run(self, session: &Session) -> Done {
        let folder = || self.in_project.folder();
        match self.action {
            // Not the nearest project: that would make it impossible to start one inside another.
            Action::Init => {
                session.change(api::InitProject { project: self.in_project.project.unwrap_or(".".into()) })
            }
            Action::Add { skills } => session.change(api::DeclareSkills { project: folder()?, skills }),
            Action::Remove { skills } => session.change(api::UndeclareSkills { project: folder()?, skills }),
            Action::Connect { connections } => {
                session.change(api::DeclareConnections { project: folder()?, connections, on: true })
            }
            Action::Disconnect { connections } => {
                session.change(api::DeclareConnections { project: folder()?, connections, on: false })
            }
            Action::Sync { frozen } => sync(session, api::SyncProject { project: folder()?, frozen }),
            Action::Update { skills } => session.change(api::UpdateProject { project: folder()?, skills }),
            Action::Vendor { skills, off } => {
                session.change(api::VendorSkills { project: folder()?, skills, off })
            }
            Action::Import => {
                session.change(api::ImportLock { project: self.in_project.project.unwrap_or(".".into()) })
            }
            Action::Schema => Ok(print::exact(MANIFEST_SCHEMA).map(|()| ExitCode::SUCCESS)?),
            Action::Forget => session.change(api::ForgetProject { project: folder()? }),
            Action::List => list(session, &self.in_project),
            Action::Check { no_connections } => {
                let project = session.read(api::GetProject { project: folder()?, no_connections })?;
                session.verdict(&project, &project.problems, |page| {
                    describe(page, &project);
                    page.gap();
                    page.findings(&project.problems, t!("The folders match skillyard.json and its lock"));
                })
            }
        }
    }
}

fn sync(session: &Session, request: api::SyncProject) -> Done {
    if session.asks() {
        let sources = session
            .read(api::GetProject { project: request.project.clone(), no_connections: false })?
            .new_sources;
        if !sources.is_empty() {
            Page::stderr()
                .with(|page| sources.iter().for_each(|source| page.line([accent(source)])))
                .print()?;
            ask::confirm(
                t!("The lock names these sources, which you have not used before. Fetch from them?"),
                true,
            )?;
        }
    }
    session.change(request)
}

fn list(session: &Session, in_project: &InProject) -> Done {
    let projects = match in_project.project.clone() {
        Some(project) => vec![session.read(api::GetProject { project, no_connections: false })?],
        None => session.read(api::ListProjects {})?.projects,
    };
    session.answer(&json!({ "projects": projects }), |page| {
        for project in &projects {
            page.gap();
            describe(page, project);
            page.indented(|page| page.problems(&project.problems));
        }
        if projects.is_empty() {
            page.next(t!("There is no project yet. In your project's folder:"), &["project", "init"]);
        }
    })
}

fn describe(page: &mut Page, project: &api::Project) {
    page.line([strong(&project.id), dim(short(&project.path))]);
    page.indented(|page| {
        page.table(project.skills.iter().map(|skill| {
            let version = skill.version.as_deref().map_or(warn(t!("not in use")), accent);
            let awaited =
                skill.locked.as_ref().filter(|locked| skill.version.as_ref().is_some_and(|it| it != *locked));
            let how = match (&skill.pin, &skill.latest) {
                _ if awaited.is_some() => {
                    t!("the lock has {version}", version = awaited.cloned().unwrap_or_default())
                }
                (Some(pin), Some(latest)) if pin != latest => t!("pinned; the latest is {latest}", latest),
                (Some(_), _) => t!("pinned").into(),
                (None, Some(latest)) if skill.locked.as_ref().is_some_and(|locked| locked != latest) => {
                    t!("locked; the Library's latest is {latest}", latest)
                }
                (None, _) => t!("follows the latest").into(),
            };
            let how = if skill.vendored { listed([&*how, t!("committed with the project")]) } else { how };
            let writes = warn(access(skill.rights.access)).when(skill.rights.access != api::Access::Read);
            [plain(&skill.name), version, plain(how), writes, dim(&skill.description)]
        }));
        if project.available && project.skills.is_empty() {
            page.line([dim(t!("It declares no skills."))]);
        }
        super::stage::describe(page, project);
        for path in &project.unmanaged {
            let path = path.strip_prefix(&project.path).unwrap_or(path);
            page.line([plain(path.to_string_lossy()), dim(t!("not managed by Skillyard"))]);
        }
    });
}
