//! Runs: what one would start, how it went, and what it asks.

use super::text::*;
use super::{Page, access};
use skillyard_core::api::{Question, Run, RunDetail, RunPlan, RunSkill, RunState, TaskStatus, Unattended};
use skillyard_core::run::YES;

pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0 => t!("{milliseconds} ms", milliseconds),
        seconds @ ..60 => t!("{seconds} s", seconds),
        seconds @ ..3600 => t!("{minutes} min {seconds} s", minutes = seconds / 60, seconds = seconds % 60),
        seconds => t!("{hours} h {minutes} min", hours = seconds / 3600, minutes = seconds / 60 % 60),
    }
}

fn versions(skills: &[RunSkill]) -> String {
    skills.iter().map(|skill| format!("{}@{}", skill.name, skill.version)).collect::<Vec<_>>().join(", ")
}

fn outcome(run: &Run) -> String {
    let state = match (run.state, run.exit_code, run.signal) {
        (RunState::Running, ..) => t!("running").into(),
        (RunState::Succeeded, ..) => t!("succeeded").into(),
        (RunState::Failed, Some(0), _) if run.status == Some(TaskStatus::Blocked) => {
            t!("reported that it is blocked").into()
        }
        (RunState::Failed, Some(0), _) => t!("reported a failure").into(),
        (RunState::Failed, Some(code), _) => t!("failed with status {code}", code),
        (RunState::Failed, None, _) => t!("could not start").into(),
        (RunState::Stopped, _, signal) => {
            t!("stopped by signal {signal}", signal = signal.unwrap_or_default())
        }
        (RunState::TimedOut, ..) => t!("timed out").into(),
        (RunState::Lost, ..) => t!("lost, since Skillyard was killed").into(),
    };
    run.duration_ms.map_or(state.clone(), |took| t!("{state} after {time}", state, time = duration(took)))
}

/// What follows a run's summary in the log.
pub fn run_in_brief(run: &Run) -> String {
    let calls =
        (run.call_count > 0).then(|| plural!(run.call_count, "{count} tool call", "{count} tool calls"));
    let parts = [outcome(run), versions(&run.skills), calls.unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(t!("; "))
}

fn place(project: &str, stage: &Option<String>) -> String {
    stage.as_ref().map_or(project.to_owned(), |stage| t!("{project}, stage {stage}", project, stage))
}

impl Page {
    pub fn run_plan(&mut self, plan: &RunPlan) {
        self.line([strong(t!(
            "Would run {agent} in {place}",
            agent = plan.agent,
            place = place(&plan.project_id, &plan.stage)
        ))]);
        let program = plan.program.to_string_lossy().into_owned();
        self.indented(|page| {
            page.facts([
                (t!("Command"), shell_words::join([&program].into_iter().chain(&plan.arguments))),
                (t!("Folder"), short(&plan.folder)),
                (t!("Skills"), versions(&plan.skills)),
                (t!("Global skills"), versions(&plan.global_skills)),
                (t!("Hidden skills"), plan.hidden.join(", ")),
                (t!("Connections"), plan.connections.join(", ")),
                (t!("Variables"), plan.variables.join(", ")),
                (t!("Withheld"), plan.withheld.join(", ")),
                (t!("Time limit"), plan.timeout_ms.map(duration).unwrap_or_default()),
            ]);
        });
        self.problems(&plan.warnings);
    }

    pub fn unattended(&mut self, Unattended { skills, connections, .. }: &Unattended) {
        self.table(skills.iter().map(|skill| {
            let may_use = [&skill.rights.tools[..], &skill.tools].concat().join(", ");
            [strong(&skill.name), accent(&skill.version), warn(access(skill.rights.access)), dim(may_use)]
        }));
        self.facts([(t!("Connections"), connections.join(", "))]);
    }

    pub fn run_begins(&mut self, id: i64, plan: &RunPlan) {
        let (agent, place) = (&plan.agent, place(&plan.project_id, &plan.stage));
        self.line([dim(if plan.skills.is_empty() {
            t!("Run {id}: {agent} in {place}, with the global skills", id, agent, place)
        } else {
            t!(
                "Run {id}: {agent} in {place}, with {skills}",
                id,
                agent,
                place,
                skills = versions(&plan.skills)
            )
        })]);
        self.problems(&plan.warnings);
    }

    pub fn run_detail(&mut self, RunDetail { run, task, global_skills, calls, skill_calls }: &RunDetail) {
        let place = place(&run.project_id, &run.stage);
        self.line([strong(t!("Run {id}: {agent} in {place}", id = run.id, agent = run.agent, place))]);
        let status = run.status.map(|status| match status {
            TaskStatus::InProgress => t!("in progress"),
            TaskStatus::Blocked => t!("blocked"),
            TaskStatus::Done => t!("done"),
            TaskStatus::Failed => t!("failed"),
        });
        let inputs: Vec<_> = task.inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let assets: Vec<_> =
            task.assets.iter().map(|it| it.path.as_deref().map_or(it.name.clone(), short)).collect();
        let outputs: Vec<_> = task.outputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        self.indented(|page| {
            page.facts([
                (t!("Started"), local_time(run.started)),
                (t!("Outcome"), outcome(run)),
                (t!("Skills"), versions(&run.skills)),
                (t!("Global skills"), versions(global_skills)),
                (t!("Connections"), run.connections.join(", ")),
                (t!("Goal"), task.goal.clone()),
                (t!("Inputs"), inputs.join(", ")),
                (t!("Assets"), assets.join(", ")),
                (t!("Task"), status.unwrap_or_default().to_owned()),
                (t!("Note"), task.note.clone()),
                (t!("Outputs"), outputs.join(", ")),
            ]);
            if !skill_calls.is_empty() {
                page.gap();
                page.skill_calls(skill_calls);
            }
            for call in calls {
                page.gap();
                page.line([accent(&call.tool), plain(&call.arguments)]);
                let result = match &call.result {
                    Some(result) if call.failed => bad(result),
                    Some(result) => dim(result),
                    None if run.state == RunState::Running => warn(t!("waiting")),
                    None => warn(t!("never answered")),
                };
                page.indented(|page| page.line([result]));
            }
        });
    }

    pub fn question(&mut self, question: &Question) {
        let place = place(&question.project_id, &question.stage);
        self.line([strong(t!("{agent} asks, in {place}:", agent = question.agent, place))]);
        self.indented(|page| {
            page.block(&question.text);
            page.columns(
                question.options.iter().zip(1..).map(|(it, number)| [dim(format!("{number}.")), plain(it)]),
            );
            question.write.iter().for_each(|write| page.block(&write.arguments));
            let answer = if question.write.is_some() { YES } else { "ANSWER" };
            page.next(t!("Answer in the window, or with:"), &["answer", &question.id.to_string(), answer]);
        });
    }
}
