//! A test's results as JUnit XML: a suite for each version, and a test case for each run.

use super::testing::{arm_name, fault_of};
use super::text::one_line;
use crate::words::in_english;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};
use skillyard_core::api::{RunKind, RunOutcome, TestResult, TestRun};
use std::io::{self, Write};

pub fn junit(file: impl Write, skill: &str, result: &TestResult) -> io::Result<()> {
    in_english(|| suites(file, skill, result))
}

fn suites(file: impl Write, skill: &str, result: &TestResult) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(file, b' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer.create_element("testsuites").with_attribute(("name", skill)).write_inner_content(|writer| {
        for (at, arm) in result.arms.iter().enumerate() {
            let name = format!("{skill} {} ({})", arm_name(arm), result.agent_name);
            let counts = [
                ("tests", arm.passed + arm.failed + arm.errors),
                ("failures", arm.failed),
                ("errors", arm.errors),
            ];
            let counts = counts.map(|(key, number)| (key, number.to_string()));
            let suite = writer.create_element("testsuite").with_attribute(("name", name.as_str()));
            suite
                .with_attributes(counts.iter().map(|(key, number)| (*key, number.as_str())))
                .write_inner_content(|writer| {
                    result
                        .runs
                        .iter()
                        .filter(|run| run.arm == at)
                        .try_for_each(|run| test_case(writer, &name, result, run))
                })?;
        }
        Ok(())
    })?;
    Ok(())
}

fn test_case(
    writer: &mut Writer<impl Write>,
    suite: &str,
    result: &TestResult,
    run: &TestRun,
) -> io::Result<()> {
    let case = &result.cases[run.case];
    let kind = if run.kind == RunKind::Task { "task" } else { "trigger" };
    // CI keeps and shows this file, so a private prompt stays out.
    let title = match &case.file {
        Some(_) => one_line(case.name.as_ref().unwrap_or(&case.prompt)).chars().take(120).collect(),
        None => format!("private case {}", run.case + 1),
    };
    let name = format!("{kind}: {title} (run {})", run.number);
    let time = run.seconds.to_string();
    let element = writer.create_element("testcase").with_attributes([
        ("classname", suite),
        ("name", &name),
        ("time", &time),
    ]);
    let fault = match run.outcome {
        RunOutcome::Passed => return element.write_empty().map(drop),
        RunOutcome::Failed => "failure",
        RunOutcome::Error => "error",
    };
    let message = one_line(&fault_of(result, run));
    element.write_inner_content(|writer| {
        writer.create_element(fault).with_attribute(("message", message.as_str())).write_empty().map(drop)
    })?;
    Ok(())
}
