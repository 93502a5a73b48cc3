//! Cases, and the plans and results of tests.

use super::Page;
use super::text::*;
use skillyard_core::api::{
    Check, CheckKind, PassRate, RunKind, RunOutcome, RunTranscript, TestArm, TestCase, TestPlan, TestResult,
    TestRun, TestVerdict, Tests,
};

pub fn arm_name(arm: &TestArm) -> String {
    match arm.version.as_str() {
        "none" => "no skill".to_owned(),
        "draft" if arm.outdated => "an earlier draft".to_owned(),
        label if label.parse::<u16>().is_ok() => format!("v{label}"),
        label => label.to_owned(),
    }
}

fn check_text(check: &Check) -> String {
    let Check { value, within, .. } = check;
    let place = within.as_deref().unwrap_or("the answer");
    let [has, does] = if check.negated { ["lacks", "does not "] } else { ["has", "does "] };
    match check.kind {
        CheckKind::Judged => value.clone(),
        CheckKind::Contains => format!("{place} {has} \"{value}\""),
        CheckKind::Matches => format!("{place} {has} a match for {value}"),
        CheckKind::FileExists => format!("the folder {has} {value}"),
        CheckKind::ToolUsed => format!("it {does}use {value} {}", within.as_deref().unwrap_or_default()),
        CheckKind::Script => format!("{value} is to {}", if check.negated { "fail" } else { "pass" }),
    }
}

/// Why a run did not pass.
pub fn fault_of(result: &TestResult, run: &TestRun) -> String {
    let case = &result.cases[run.case];
    match (&run.error, run.kind, &run.picked) {
        (Some(error), ..) => error.message.clone(),
        (_, RunKind::Trigger, _) if case.should_trigger == Some(false) => {
            "picked, though it should not be".to_owned()
        }
        (_, RunKind::Trigger, Some(other)) => format!("picked {other} instead"),
        (_, RunKind::Trigger, None) => "picked no skill".to_owned(),
        (_, RunKind::Task, _) => {
            let failed = case.checks.iter().zip(&run.met).filter(|(_, met)| **met == Some(false));
            format!("not met: {}", failed.map(|(check, _)| check_text(check)).collect::<Vec<_>>().join("; "))
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The verdict, or for one version its count.
pub fn headline(result: &TestResult) -> Span {
    let names: Vec<_> = result.arms.iter().map(arm_name).collect();
    match (result.comparison.as_ref().map(|it| it.verdict), &names[..]) {
        (Some(TestVerdict::Better), [old, new]) => good(format!("Better: {new} beats {old}")),
        (Some(TestVerdict::Worse), [old, new]) => bad(format!("Worse: {new} loses to {old}")),
        (Some(_), [old, new]) => plain(format!("Not enough runs to tell {new} from {old}")),
        _ => {
            let arm = &result.arms[0];
            let text = format!(
                "{} passed {} of {}",
                arm_name(arm),
                arm.passed,
                count(arm.passed + arm.failed, "run")
            );
            if arm.failed == 0 && arm.passed > 0 { good(text) } else { plain(text) }
        }
    }
}

pub fn setting_of(result: &TestResult) -> String {
    let mut parts = vec![result.agent_name.clone()];
    parts.extend(result.model.clone());
    parts.extend(
        (result.finished < result.planned).then(|| format!("{} of {} runs", result.finished, result.planned)),
    );
    parts.extend(result.other_cases.then(|| "the cases have changed since".to_owned()));
    parts.join(", ")
}

impl Page {
    pub fn cases(&mut self, cases: &[TestCase], marks_private: bool) {
        self.table(cases.iter().map(|case| {
            let trigger =
                case.should_trigger.map(|should| if should { "should" } else { "should not" }.to_owned());
            let task =
                case.is_for(RunKind::Task).then(|| format!("task, {}", count(case.checks.len(), "check")));
            let sorts: Vec<_> = trigger.into_iter().chain(task).collect();
            [
                accent(sorts.join("; ")),
                warn("private").when(marks_private && case.file.is_none()),
                plain(&case.prompt),
            ]
        }));
    }

    pub fn test_plan(&mut self, plan: &TestPlan) {
        let cases = [(plan.triggers, "trigger case"), (plan.tasks, "task")]
            .into_iter()
            .filter(|(number, _)| *number > 0);
        let cases: Vec<_> = cases.map(|(number, noun)| count(number, noun)).collect();
        let what = format!(
            "of {}, at your cost: {} on {}",
            plan.agent_name,
            cases.join(" and "),
            plan.versions.join(" and ")
        );
        self.line([strong(count(plan.runs, "run")), plain(what)]);
        if plan.questions > 0 {
            self.line([plain(format!("and up to {} to its model", count(plan.questions, "question")))]);
        }
        self.problems(&plan.notes);
        self.problems(&plan.unapproved);
    }

    pub fn tests(&mut self, skill: &str, found: &Tests) {
        self.tests_in_brief(&found.tests);
        self.problems(&found.problems);
        if found.tests.is_empty() {
            self.next("It has not been tested. Start with:", &["test", skill, "--agent", "ID"]);
        }
    }

    pub fn tests_in_brief(&mut self, tests: &[TestResult]) {
        self.table(tests.iter().map(|it| {
            [accent(format!("test {}", it.id)), dim(local_date(it.time)), headline(it), dim(setting_of(it))]
        }));
    }

    pub fn test_result(&mut self, skill: &str, result: &TestResult) {
        self.faults(result);
        self.gap();
        let row = |arm: &TestArm, kind: &str, it: &PassRate| {
            [
                strong(arm_name(arm)),
                plain(count(it.cases, kind)),
                accent(percent(it.rate)),
                dim(format!("({} to {})", percent(it.low), percent(it.high))),
                dim(it.tokens.map(|tokens| format!("{tokens} tokens")).unwrap_or_default()),
                dim(format!("{:.1} s a run", it.seconds)),
            ]
        };
        let triggers =
            result.arms.iter().filter_map(|arm| Some(row(arm, "trigger case", arm.triggers.as_ref()?)));
        self.table(
            triggers.chain(result.arms.iter().filter_map(|arm| Some(row(arm, "task", arm.tasks.as_ref()?)))),
        );
        self.gap();
        self.line([headline(result), dim(format!("({})", setting_of(result)))]);
        if let Some(it) = &result.comparison {
            self.line([dim(format!(
                "Cases that got better: {}, worse: {}, the same: {}; p = {:.3}",
                it.better, it.worse, it.same, it.p
            ))]);
        }
        if let errors @ 1.. = result.arms.iter().map(|arm| arm.errors).sum() {
            self.line([warn(format!("Not counted: {} that ended in an error", count(errors, "run")))]);
        }
        self.problems(&result.notes);
        result.stopped.iter().for_each(|why| self.problem(why));
        let id = result.id.to_string();
        if let Some(diff) = &result.proposal {
            self.diff(diff);
            self.gap();
            self.next(
                "It was scored on cases that it never saw. To take it:",
                &["improve", skill, "--apply", &id],
            );
        } else if let Some(run) = result.runs.iter().find(|run| run.outcome != RunOutcome::Passed) {
            self.next(
                "For a transcript:",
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
                        dim(format!("run {}", numbers.join(","))),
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
        self.line([strong(format!("Run {number}")), plain(arm_name(&result.arms[run.arm]))]);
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
