//! Every stage of a project in order, each a run of its own.

use super::Request;
use super::plan::Plan;
use crate::Result;
use crate::api::{Code, Problem, Run, RunPlan, RunState};
use crate::config::paths::resolve;
use crate::deploy::runs::records;
use crate::library::Library;
use crate::storage::manifest;
use crate::storage::manifest::Reference;
use crate::storage::state::{Record, path_key};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// How far a project's last series has come. It is not logged, and goes when the last stage is done.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    project: PathBuf,
    /// By stage, the run that finished it.
    done: BTreeMap<String, i64>,
    /// Its record has the inputs, with secrets blanked out.
    latest_run: Option<i64>,
    assets: Vec<PathBuf>,
}

crate::storage::state::records! {
    Progress "run_series" |it| path_key(&it.project), "";
}

pub struct Series<'a> {
    library: &'a Library,
    request: Request,
    stages: Vec<String>,
    progress: Progress,
}

impl<'a> Series<'a> {
    /// With `resume`, it goes on at the stage where the last one stopped, with that one's inputs and assets unless
    /// others are given.
    pub fn new(library: &'a Library, mut request: Request, resume: bool) -> Result<Self> {
        let project = resolve(&library.config.absolute(&request.project));
        let stages: Vec<_> = manifest::read(&project)?.stages.into_iter().map(|stage| stage.id).collect();
        if stages.is_empty() {
            refuse!(
                Code::NoStages,
                "The project has no stages.",
                "Add one with `skillyard stage set`, or leave out --all."
            );
        }
        let mut progress = Progress { project, ..Progress::default() };
        if resume {
            let Some(stopped) = library.state.get::<Progress>(&progress.key())? else {
                let hint = phrase!("Leave out --resume to start at the first.");
                refuse!(
                    Code::NothingToResume,
                    "No run of all this project's stages has stopped halfway.",
                    hint
                );
            };
            let task = stopped.latest_run.map(|run| records::task_record(library, run)).transpose()?;
            let declared = manifest::read(&stopped.project)?.inputs;
            let earlier = task.into_iter().flat_map(|it| it.task.inputs);
            request
                .inputs
                .splice(..0, earlier.filter(|(name, _)| declared.iter().any(|input| input.id == *name)));
            if request.assets.is_empty() {
                request.assets = stopped.assets.clone();
            }
            progress = stopped;
            // A stage that was put in since may change what those after it should get.
            let kept: Vec<_> = stages.iter().take_while(|stage| progress.done.contains_key(*stage)).collect();
            progress.done.retain(|stage, _| kept.contains(&stage));
        }
        progress.assets = request.assets.iter().map(|path| library.config.absolute(path)).collect();
        Ok(Self { library, request, stages, progress })
    }

    fn left(&self) -> impl Iterator<Item = &String> {
        self.stages.iter().filter(|stage| !self.progress.done.contains_key(*stage))
    }

    fn request_for(&self, stage: &str) -> Result<Request> {
        let mut request = self.request.clone();
        for run in self.progress.done.values() {
            let assets = records::task_record(self.library, *run)?.task.assets;
            request
                .assets
                .extend(assets.into_iter().filter_map(|asset| asset.path).filter(|path| path.is_file()));
        }
        Ok(Request { stage: Some(stage.to_owned()), earlier: Some(self.progress.done.clone()), ..request })
    }

    /// What is left to run. Any stage that would be refused refuses them all, before one has cost anything.
    pub fn plans(&self) -> Result<Vec<RunPlan>> {
        let plan = |stage: &String| {
            let mut plan = Plan::new(self.library, &self.request_for(stage)?, "N")?.shown()?;
            let is_to_come = |name: Option<&String>| self.left().any(|stage| Some(stage) == name);
            plan.warnings
                .retain(|it| it.code != Code::Unresolved || !is_to_come(it.wording.values.get("name")));
            Ok(plan)
        };
        self.left().map(plan).collect()
    }

    /// The next stage's, if one is left.
    pub fn next_request(&self) -> Result<Option<Request>> {
        self.left().next().map(|stage| self.request_for(stage)).transpose()
    }

    /// Call it when a stage's run has started, and again when it has ended. Gives the problem if the stage went
    /// well, but did not save what a later one needs.
    pub fn note(&mut self, run: i64) -> Result<Option<Problem>> {
        let Run { stage, state, .. } = records::run(self.library, run)?;
        let finished = stage.filter(|_| state == RunState::Succeeded);
        let missing = finished.as_ref().map_or(Ok(None), |stage| self.missing_output(stage, run))?;
        self.progress.latest_run = Some(run);
        self.progress.done.extend(finished.filter(|_| missing.is_none()).map(|stage| (stage, run)));
        match self.left().next() {
            Some(_) => self.library.state.put_unlogged(&self.progress)?,
            None => self.library.state.delete_unlogged(&self.progress)?,
        }
        Ok(missing)
    }

    fn missing_output(&self, stage: &str, run: i64) -> Result<Option<Problem>> {
        let manifest = manifest::read(&self.progress.project)?;
        let outputs = records::task_record(self.library, run)?.task.outputs;
        for later in &manifest.stages {
            for (_, meaning) in manifest.references(later) {
                if let Some(Reference::Outputs(from, Some(name))) = meaning
                    && from.id == stage
                    && !outputs.contains_key(name)
                {
                    let message =
                        phrase!("The stage {stage} saved no output called {name}, which {later} needs.");
                    let hint = phrase!("Say in its goal that the agent is to save that with update_task.");
                    return Ok(Some(problem!(
                        Code::OutputMissing,
                        message,
                        hint,
                        stage = stage,
                        name = name,
                        later = later.id
                    )));
                }
            }
        }
        Ok(None)
    }
}
