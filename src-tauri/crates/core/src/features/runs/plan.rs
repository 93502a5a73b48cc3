//! From a request to all that a run needs, or to every reason why it cannot start. It only looks.

use super::assets::{self, Given};
use super::secrets::Connections;
use super::skills::{self, Needed};
use super::{
    HOME_VARIABLE, LONGEST_WAIT, RUN_VARIABLE, Request, USUAL_WAIT, added_folder, command, goal, images,
    linked, oversight, tools, unattended,
};
use crate::Result;
use crate::agents::{Agent, claude};
use crate::api::{self, Code, Problem, RunPlan, RunSkill, Task};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::Target;
use crate::deploy::runs::live;
use crate::deploy::runs::records::Oversight;
use crate::features::preview::{Found, Preview};
use crate::library::{DRAFT, Library, drafts, siblings};
use crate::storage::manifest::{self, Stage};
use crate::storage::state::{Place, Placement, Project, path_key};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Plan<'a> {
    pub library: &'a Library,
    pub request: &'a Request,
    /// The run's number, or a word in its place.
    pub id: String,
    pub scopes: Scopes,
    pub project: PathBuf,
    pub stage: Option<Stage>,
    /// None for a program that is no known agent.
    pub agent: Option<Agent>,
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub variables: BTreeMap<String, String>,
    pub connections: Connections,
    pub skills: Vec<Needed>,
    pub hidden: Vec<String>,
    /// What the agent finds on disk now.
    pub found: Vec<Found>,
    /// To write in the run's folder.
    pub files: Vec<(PathBuf, String)>,
    pub assets: Vec<Given>,
    pub task: Task,
    pub oversight: Oversight,
    /// Any error among them refuses the run.
    pub problems: Vec<Problem>,
}

impl<'a> Plan<'a> {
    pub fn new(library: &'a Library, request: &'a Request, id: impl ToString) -> Result<Self> {
        let config = &library.config;
        let project = resolve(&config.absolute(&request.project));
        let mut manifest = manifest::read(&project)?;
        siblings::complete_stages(library, &mut manifest)?;
        let mut scopes = Scopes::load(library)?;
        scopes.include(&project);
        let in_use = library.state.get::<Project>(&path_key(&project))?.and_then(|known| known.stage);
        let stage = match &request.stage {
            Some(id) => Some(manifest.stage(id)?.clone()),
            None => in_use.and_then(|id| manifest.stage(&id).ok().cloned()),
        };
        let program = find_program(library, request)?;
        let agent = agent_of(&scopes, &program);
        // Only Claude Code looks for skills in every folder above its own.
        let looks_up = agent.as_ref().is_none_or(|agent| agent.id == claude::ID);
        let here = Some(resolve(&config.cwd)).filter(|here| looks_up && here.starts_with(&project));
        let id = id.to_string();
        let mut plan = Self {
            variables: [(RUN_VARIABLE.to_owned(), id.clone())].into(),
            connections: Connections::of(library, &manifest)?,
            folder: here.unwrap_or_else(|| project.clone()),
            arguments: request.arguments.clone(),
            assets: assets::given(config, &request.assets)?,
            skills: Vec::new(),
            hidden: Vec::new(),
            found: Vec::new(),
            files: Vec::new(),
            task: Task::default(),
            oversight: Oversight {
                wait_seconds: request.wait.unwrap_or(USUAL_WAIT).min(LONGEST_WAIT).as_secs(),
                is_unattended: request.is_unattended,
                makes_images: images::is_connected(library)?,
                ..Oversight::default()
            },
            problems: Vec::new(),
            library,
            request,
            id,
            scopes,
            project,
            stage,
            agent,
            program,
        };
        // It may be relative, and the agent may start in another folder.
        if config.env.contains_key(HOME_VARIABLE) {
            plan.variables.insert(HOME_VARIABLE.to_owned(), path_key(&config.home));
        }
        skills::choose(&mut plan, &manifest)?;
        plan.look_around()?;
        plan.problems.extend(plan.connections.problems(library, &plan.project, &plan.skills)?);
        goal::set_task(&mut plan, &manifest)?;
        if plan.relinks() {
            linked::check(&mut plan)?;
            tools::connect(&mut plan)?;
        } else {
            added_folder::arrange(&mut plan)?;
        }
        oversight::arrange(&mut plan)?;
        if request.is_unattended {
            plan.problems.extend(unattended::refusal(&plan)?);
        }
        plan.refuse_on_errors()?;
        Ok(plan)
    }

    pub fn relinks(&self) -> bool {
        self.agent.as_ref().is_none_or(|agent| agent.id != claude::ID)
    }

    pub fn agent_name(&self) -> String {
        self.agent.as_ref().map_or_else(|| manifest::folder_name(&self.program), |agent| agent.title.clone())
    }

    pub fn own_folder(&self) -> PathBuf {
        live::folder(&self.library.config, &self.id)
    }

    pub fn is_in_stage(&self, name: &str) -> bool {
        self.stage.as_ref().is_none_or(|stage| stage.skills.contains(name))
    }

    fn look_around(&mut self) -> Result<()> {
        let Some(agent) = &self.agent else { return Ok(()) };
        let stage = self.stage.as_ref().map(|stage| stage.id.clone());
        // A folder below the project may be a project itself, with other stages.
        let stage = stage.filter(|_| manifest::nearest_project(&self.folder).as_ref() == Some(&self.project));
        let request = api::GetSight { project: Some(self.folder.clone()), stage, ..Default::default() };
        self.found = Preview::new(self.library, &request)?.found(agent);
        let obstacles = self.found.iter().filter(|found| self.skills.iter().any(|it| it.name == found.name));
        for problem in obstacles.filter_map(|found| found.obstacle.clone()) {
            if self.problems.iter().all(|other| other.message != problem.message) {
                self.problems.push(problem.warning());
            }
        }
        Ok(())
    }

    /// What the agent finds under a skill's name, that is not that version of it.
    pub fn rivals<'s>(&'s self, skill: &'s Needed) -> impl Iterator<Item = &'s Found> {
        self.found.iter().filter(|found| found.name == skill.name && !found.is(&skill.target))
    }

    fn refuse_on_errors(&self) -> Result<()> {
        let mut errors: Vec<_> = self.problems.iter().filter(|it| it.is_error()).cloned().collect();
        if errors.len() > 1 {
            let message = phrase!("{agent} was not started, for {count} reasons.");
            let problem =
                problem!(Code::RunRefused, message, "", agent = self.agent_name(), count = errors.len());
            return Err(problem.with_details(errors).into());
        }
        errors.pop().map_or(Ok(()), |error| Err(error.into()))
    }

    /// Those of ours that the agent gets beside the project's.
    fn global_skills(&self) -> Result<Vec<RunSkill>> {
        let is_read = |link: &Place| self.agent.is_none() || self.found.iter().any(|it| it.link == link.path);
        let mut skills = BTreeMap::new();
        for link in
            self.library.state.all::<Place>()?.into_iter().filter(|it| it.scope.is_none() && is_read(it))
        {
            if self.skills.iter().all(|own| own.name != link.name) {
                let key = Placement::key_of(&link.name, &None);
                let placed = self.library.state.get::<Placement>(&key)?;
                let placed = placed.filter(|_| link.target != Some(drafts::folder(self.library, &link.name)));
                let target = placed.map_or(Target::Draft, |placed| Target::Version(placed.version));
                skills.insert(link.name.clone(), shown(&link.name, &target, None));
            }
        }
        Ok(skills.into_values().collect())
    }

    pub fn shown(&self) -> Result<RunPlan> {
        let secrets = self.connections.in_environment(&self.library.config);
        Ok(RunPlan {
            project: self.project.clone(),
            project_id: self.scopes.project_id(&self.project),
            stage: self.stage.as_ref().map(|stage| stage.id.clone()),
            agent: self.agent_name(),
            program: self.program.to_string_lossy().into_owned().into(),
            arguments: self.arguments.iter().map(|word| secrets.hide(&word.to_string_lossy())).collect(),
            folder: self.folder.clone(),
            variables: self.variables.keys().chain(&self.connections.handed).cloned().collect(),
            withheld: self.connections.withheld(&self.library.config),
            connections: self.connections.names.clone(),
            skills: self.skills.iter().map(|it| shown(&it.name, &it.target, it.listed_as.clone())).collect(),
            global_skills: self.global_skills()?,
            hidden: self.hidden.clone(),
            timeout_ms: self.stage.as_ref().and_then(|stage| stage.timeout_ms),
            asks_before_writes: !self.oversight.is_unattended
                && (self.oversight.holds_writes || self.oversight.prompts),
            warnings: self.problems.clone(),
        })
    }
}

fn shown(name: &str, target: &Target, listed_as: Option<String>) -> RunSkill {
    let (version, tree) = match target {
        Target::Version(version) => (version.label.clone(), Some(version.tree.clone())),
        Target::Draft => (DRAFT.to_owned(), None),
    };
    RunSkill { name: name.to_owned(), version, tree, listed_as }
}

fn find_program(library: &Library, request: &Request) -> Result<PathBuf> {
    let config = &library.config;
    which::which_in(&request.program, config.env.get("PATH"), &config.cwd).map_err(|_| {
        let message = phrase!("{program} is not a program that can be started.");
        let hint = phrase!("Install it, or give its whole path.");
        problem!(Code::ProgramNotFound, message, hint, program = request.program.display()).into()
    })
}

fn agent_of(scopes: &Scopes, program: &Path) -> Option<Agent> {
    // Windows' launchers end in .exe or .cmd. A script such as `claude.sh` may take any arguments.
    let name = if cfg!(windows) { program.file_stem() } else { program.file_name() }?.to_str()?;
    let id = command::agent_started_by(name)?;
    scopes.roster.agents.iter().find(|agent| agent.id == id).cloned()
}
