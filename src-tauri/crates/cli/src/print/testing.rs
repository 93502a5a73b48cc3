//! Cases, and the plans and results of tests.

use super::Page;
use super::text::*;
use crate::words::{listed, message_of};
use skillyard_core::api::{
    Check, CheckKind, PassRate, RunKind, RunOutcome, RunTranscript, TestArm, TestCase, TestPlan, TestResult,
    TestRun, TestVerdict, Tests,
};

pub fn arm_name(arm: &TestArm) -> String {
    match arm.version.as_str() {
        "none" => t!("no skill").to_owned(),
        "draft" if arm.outdated => t!("an earlier draft").to_owned(),
        label if label.parse::<u16>().is_ok() => format!("v{label}"),
        label => label.to_owned(),
    }
}

fn check_text(check: &Check) -> String {
    let Check { value, within, .. } = check;
    let place = within.as_deref().unwrap_or(t!("the answer"));
    let input = within.as_deref().unwrap_or_default();
    match (check.kind, check.negated) {
        (CheckKind::Judged, _) => value.clone(),
        (CheckKind::Contains, false) => t!("{place} has \"{value}\"", place, value),
        (CheckKind::Contains, true) => t!("{place} lacks \"{value}\"", place, value),
        (CheckKind::Matches, false) => t!("{place} has a match for {value}", place, value),
        (CheckKind::Matches, true) => t!("{place} lacks a match for {value}", place, value),
        (CheckKind::FileExists, false) => t!("the folder has {value}", value),
        (CheckKind::FileExists, true) => t!("the folder lacks {value}", value),
        (CheckKind::ToolUsed, false) => t!("it does use {value} {input}", value, input),
        (CheckKind::ToolUsed, true) => t!("it does not use {value} {input}", value, input),
        (CheckKind::Script, false) => t!("{value} is to pass", value),
        (CheckKind::Script, true) => t!("{value} is to fail", value),
    }
}

/// Why a run did not pass.
pub fn fault_of(result: &TestResult, run: &TestRun) -> String {
    let case = &result.cases[run.case];
    match (&run.error, run.kind, &run.picked) {
        (Some(error), ..) => message_of(error),
        (_, RunKind::Trigger, _) if case.should_trigger == Some(false) => {
            t!("picked, though it should not be").to_owned()
        }
        (_, RunKind::Trigger, Some(other)) => t!("picked {other} instead", other),
        (_, RunKind::Trigger, None) => t!("picked no skill").to_owned(),
        (_, RunKind::Task, _) => {
            let failed = case.checks.iter().zip(&run.met).filter(|(_, met)| **met == Some(false));
            let checks: Vec<_> = failed.map(|(check, _)| check_text(check)).collect();
            t!("not met: {checks}", checks = checks.join(t!("; ")))
        }
    }
}

fn trigger_cases(count: usize) -> String {
    plural!(count, "{count} trigger case", "{count} trigger cases")
}

fn tasks(count: usize) -> String {
    plural!(count, "{count} task", "{count} tasks")
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The verdict, or for one version its count.
pub fn headline(result: &TestResult) -> Span {
    let names: Vec<_> = result.arms.iter().map(arm_name).collect();
    match (result.comparison.as_ref().map(|it| it.verdict), &names[..]) {
        (Some(TestVerdict::Better), [old, new]) => good(t!("Better: {new} beats {old}", new, old)),
        (Some(TestVerdict::Worse), [old, new]) => bad(t!("Worse: {new} loses to {old}", new, old)),
        (Some(_), [old, new]) => plain(t!("Not enough runs to tell {new} from {old}", new, old)),
        _ => {
            let arm = &result.arms[0];
            let text = plural!(
                arm.passed + arm.failed,
                "{version} passed {passed} of {count} run",
                "{version} passed {passed} of {count} runs",
                version = arm_name(arm),
                passed = arm.passed
            );
            if arm.failed == 0 && arm.passed > 0 { good(text) } else { plain(text) }
        }
    }
}

pub fn setting_of(result: &TestResult) -> String {
    let mut parts = vec![result.agent_name.clone()];
    parts.extend(result.model.clone());
    parts.extend(
        (result.finished < result.planned).then(|| {
            t!("{finished} of {planned} runs", finished = result.finished, planned = result.planned)
        }),
    );
    parts.extend(result.other_cases.then(|| t!("the cases have changed since").to_owned()));
    listed(parts)
}

impl Page {
    pub fn cases(&mut self, cases: &[TestCase], marks_private: bool) {
        self.table(cases.iter().map(|case| {
            let trigger = case
                .should_trigger
                .map(|should| if should { t!("should") } else { t!("should not") }.to_owned());
            let task = case
                .is_for(RunKind::Task)
                .then(|| plural!(case.checks.len(), "task, {count} check", "task, {count} checks"));
            let sorts: Vec<_> = trigger.into_iter().chain(task).collect();
            [
                accent(sorts.join(t!("; "))),
                warn(t!("private")).when(marks_private && case.file.is_none()),
                plain(&case.prompt),
            ]
        }));
    }

    pub fn test_plan(&mut self, plan: &TestPlan) {
        let both = |first: String, second: String| t!("{first} and {second}", first, second);
        let cases = [
            (plan.triggers > 0).then(|| trigger_cases(plan.triggers)),
            (plan.tasks > 0).then(|| tasks(plan.tasks)),
        ];
        let text = t!(
            "{subject} of {agent}, at your cost: {cases} on {versions}",
            agent = plan.agent_name,
            cases = cases.into_iter().flatten().reduce(both).unwrap_or_default(),
            versions = plan.versions.iter().cloned().reduce(both).unwrap_or_default()
        );
        self.line(sentence(text, plain, strong(plural!(plan.runs, "{count} run", "{count} runs"))));
        if plan.questions > 0 {
            self.line([plain(plural!(
                plan.questions,
                "and up to {count} question to its model",
                "and up to {count} questions to its model"
            ))]);
        }
        self.problems(&plan.notes);
        self.problems(&plan.unapproved);
    }

    pub fn tests(&mut self, skill: &str, found: &Tests) {
        self.tests_in_brief(&found.tests);
        self.problems(&found.problems);
        if found.tests.is_empty() {
            self.next(t!("It has not been tested. Start with:"), &["test", skill, "--agent", "ID"]);
        }
    }

    pub fn tests_in_brief(&mut self, tests: &[TestResult]) {
        self.table(tests.iter().map(|it| {
            [accent(t!("test {id}", id = it.id)), dim(local_date(it.time)), headline(it), dim(setting_of(it))]
        }));
    }

    pub fn test_result(&mut self, skill: &str, result: &TestResult) {
        self.faults(result);
        self.gap();
        let row = |arm: &TestArm, cases: fn(usize) -> String, it: &PassRate| {
            [
                strong(arm_name(arm)),
                plain(cases(it.cases)),
                accent(percent(it.rate)),
                dim(t!("({low} to {high})", low = percent(it.low), high = percent(it.high))),
                dim(it.tokens.map(|tokens| t!("{tokens} tokens", tokens)).unwrap_or_default()),
                dim(t!("{seconds} s a run", seconds = format!("{:.1}", it.seconds))),
            ]
        };
        let triggers =
            result.arms.iter().filter_map(|arm| Some(row(arm, trigger_cases, arm.triggers.as_ref()?)));
        self.table(
            triggers.chain(result.arms.iter().filter_map(|arm| Some(row(arm, tasks, arm.tasks.as_ref()?)))),
        );
        self.gap();
        self.line([headline(result), dim(format!("({})", setting_of(result)))]);
        if let Some(it) = &result.comparison {
            self.line([dim(t!(
                "Cases that got better: {better}, worse: {worse}, the same: {same}; p = {p}",
                better = it.better,
                worse = it.worse,
                same = it.same,
                p = format!("{:.3}", it.p)
            ))]);
        }
        if let errors @ 1.. = result.arms.iter().map(|arm| arm.errors).sum::<usize>() {
            self.line([warn(plural!(
                errors,
                "Not counted: {count} run that ended in an error",
                "Not counted: {count} runs that ended in an error"
            ))]);
        }
        self.problems(&result.notes);
        result.stopped.iter().for_each(|why| self.problem(why));
        let id = result.id.to_string();
        if let Some(diff) = &result.proposal {
            self.diff(diff);
            self.gap();
            self.next(
                t!("It was scored on cases that it never saw. To take it:"),
                &["improve", skill, "--apply", &id],
            );
        } else if let Some(run) = result.runs.iter().find(|run| run.outcome != RunOutcome::Passed) {
            self.next(
                t!("For a transcript:"),
                &["test", skill, "--results", &id, "--run", &run.number.to_string()],
            );
        }
    }

    /// Each case that did not always pass, with its runs.
    fn faults(&mut self, result: &TestResult) {
        for (at, case) in result.cases.iter().enumerate() {
            let runs: Vec<_> = result.runs.iter().filter(|run| run.case == at).collect();
            if runs.iter().all(|run| run.outcome == RunOutcome::Passed) {
                continue;
            }
            self.table([[strong(&case.prompt)]]);
            let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
            for run in runs {
                let said =
                    if run.outcome == RunOutcome::Passed { String::new() } else { fault_of(result, run) };
                groups.entry((run.arm, run.outcome as u8, said)).or_default().push(run);
            }
            self.indented(|page| {
                page.table(groups.iter().map(|((arm, _, said), runs)| {
                    let numbers: Vec<_> = runs.iter().map(|run| run.number.to_string()).collect();
                    let mark = match runs[0].outcome {
                        RunOutcome::Passed => good("✓"),
                        RunOutcome::Failed => bad("✗"),
                        RunOutcome::Error => warn("!"),
                    };
                    [
                        mark,
                        plain(arm_name(&result.arms[*arm])),
                        dim(t!("run {numbers}", numbers = numbers.join(","))),
                        plain(said),
                    ]
                }))
            });
        }
    }

    pub fn transcript(&mut self, result: &TestResult, number: usize, transcript: &RunTranscript) {
        let Some(run) = result.runs.iter().find(|run| run.number == number) else { return };
        let case = &result.cases[run.case];
        self.gap();
        self.line([strong(t!("Run {number}", number)), plain(arm_name(&result.arms[run.arm]))]);
        self.indented(|page| {
            page.block(&case.prompt);
            for step in &transcript.steps {
                page.gap();
                if let Some(tool) = &step.tool {
                    page.line([if step.failed { warn(tool) } else { accent(tool) }, dim(&step.input)]);
                }
                page.block(&step.output);
            }
            for file in &transcript.files {
                page.gap();
                page.line([strong(&file.path)]);
                page.block(file.text.as_deref().unwrap_or_default());
            }
            page.gap();
            for ((check, met), evidence) in case.checks.iter().zip(&run.met).zip(&transcript.evidence) {
                let mark = met.map_or(dim("-"), |met| if met { good("✓") } else { bad("✗") });
                page.line([mark, plain(check_text(check)), dim(evidence)]);
            }
            run.error.iter().for_each(|error| page.problem(error));
        });
    }
}
