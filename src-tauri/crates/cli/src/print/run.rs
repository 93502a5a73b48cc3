//! Runs: what one would start, how it went, and what it asks.

use super::text::*;
use super::{Page, access};
use skillyard_core::api::{Question, Run, RunDetail, RunPlan, RunSkill, RunState, TaskStatus, Unattended};
use skillyard_core::run::YES;

pub fn duration(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0 => format!("{milliseconds} ms"),
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

fn versions(skills: &[RunSkill]) -> String {
    skills.iter().map(|skill| format!("{}@{}", skill.name, skill.version)).collect::<Vec<_>>().join(", ")
}

fn outcome(run: &Run) -> String {
    let state = match (run.state, run.exit_code, run.signal) {
        (RunState::Running, ..) => "running".into(),
        (RunState::Succeeded, ..) => "succeeded".into(),
        (RunState::Failed, Some(0), _) if run.status == Some(TaskStatus::Blocked) => {
            "blocked, as it reports,".into()
        }
        (RunState::Failed, Some(0), _) => "failed, as it reports,".into(),
        (RunState::Failed, Some(code), _) => format!("failed with status {code}"),
        (RunState::Failed, None, _) => "could not start".into(),
        (RunState::Stopped, _, signal) => format!("stopped by signal {}", signal.unwrap_or_default()),
        (RunState::TimedOut, ..) => "timed out".into(),
        (RunState::Lost, ..) => "lost, since Skillyard was killed".into(),
    };
    run.duration_ms.map_or(state.clone(), |took| format!("{state} after {}", duration(took)))
}

/// What follows a run's summary in the log.
pub fn run_in_brief(run: &Run) -> String {
    let calls = (run.call_count > 0).then(|| count(run.call_count, "tool call"));
    let parts = [outcome(run), versions(&run.skills), calls.unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; ")
}

fn place(project: &str, stage: &Option<String>) -> String {
    stage.as_ref().map_or(project.to_owned(), |stage| format!("{project}, stage {stage}"))
}

impl Page {
    pub fn run_plan(&mut self, plan: &RunPlan) {
        self.line([strong(format!("Would run {} in {}", plan.agent, place(&plan.project_id, &plan.stage)))]);
        let program = plan.program.to_string_lossy().into_owned();
        self.indented(|page| {
            page.facts([
                ("Command", shell_words::join([&program].into_iter().chain(&plan.arguments))),
                ("Folder", short(&plan.folder)),
                ("Skills", versions(&plan.skills)),
                ("Global skills", versions(&plan.global_skills)),
                ("Hidden", plan.hidden.join(", ")),
                ("Connections", plan.connections.join(", ")),
                ("Variables", plan.variables.join(", ")),
                ("Withheld", plan.withheld.join(", ")),
                ("Time limit", plan.timeout_ms.map(duration).unwrap_or_default()),
            ]);
        });
        self.problems(&plan.warnings);
    }

    pub fn unattended(&mut self, Unattended { skills, connections, .. }: &Unattended) {
        self.table(skills.iter().map(|skill| {
            let may_use = [&skill.rights.tools[..], &skill.tools].concat().join(", ");
            [strong(&skill.name), accent(&skill.version), warn(access(skill.rights.access)), dim(may_use)]
        }));
        self.facts([("Connections", connections.join(", "))]);
    }

    pub fn run_begins(&mut self, id: i64, plan: &RunPlan) {
        let with = if plan.skills.is_empty() { "the global skills".into() } else { versions(&plan.skills) };
        let place = place(&plan.project_id, &plan.stage);
        self.line([dim(format!("Run {id}: {} in {place}, with {with}", plan.agent))]);
        self.problems(&plan.warnings);
    }

    pub fn run_detail(&mut self, RunDetail { run, task, global_skills, calls, skill_calls }: &RunDetail) {
        self.line([strong(format!(
            "Run {}: {} in {}",
            run.id,
            run.agent,
            place(&run.project_id, &run.stage)
        ))]);
        let status = run.status.map(|status| match status {
            TaskStatus::InProgress => "in progress",
            TaskStatus::Blocked => "blocked",
            TaskStatus::Done => "done",
            TaskStatus::Failed => "failed",
        });
        let inputs: Vec<_> = task.inputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        let assets: Vec<_> =
            task.assets.iter().map(|it| it.path.as_deref().map_or(it.name.clone(), short)).collect();
        let outputs: Vec<_> = task.outputs.iter().map(|(name, value)| format!("{name}={value}")).collect();
        self.indented(|page| {
            page.facts([
                ("Started", local_time(run.started)),
                ("Outcome", outcome(run)),
                ("Skills", versions(&run.skills)),
                ("Global skills", versions(global_skills)),
                ("Connections", run.connections.join(", ")),
                ("Goal", task.goal.clone()),
                ("Inputs", inputs.join(", ")),
                ("Assets", assets.join(", ")),
                ("Task", status.unwrap_or_default().to_owned()),
                ("Note", task.note.clone()),
                ("Outputs", outputs.join(", ")),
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
                    None if run.state == RunState::Running => warn("waiting"),
                    None => warn("never answered"),
                };
                page.indented(|page| page.line([result]));
            }
        });
    }

    pub fn question(&mut self, question: &Question) {
        self.line([strong(format!(
            "{} asks, in {}:",
            question.agent,
            place(&question.project_id, &question.stage)
        ))]);
        self.indented(|page| {
            page.block(&question.text);
            page.columns(
                question.options.iter().zip(1..).map(|(it, number)| [dim(format!("{number}.")), plain(it)]),
            );
            question.write.iter().for_each(|write| page.block(&write.arguments));
            let answer = if question.write.is_some() { YES } else { "ANSWER" };
            page.next("Answer in the window, or with:", &["answer", &question.id.to_string(), answer]);
        });
    }
}
