//! A better description or text, written from some of the cases and scored on the others.

use super::plan::{Arm, Plan};
use super::{results, running};
use crate::Result;
use crate::api::{
    self, Code, Outcome, RunKind, RunOutcome, SkillPart, TestCase, TestOptions, TestRun, Tested,
};
use crate::features::headless::Driver;
use crate::library::{Library, merge, rights, test_results};
use crate::storage::cases::words_of;
use crate::storage::test_results::{Heading, Proposal, StoredTest};
use crate::write::{Call, versions};
use serde_json::{Value, json};
use skillyard_skill::{Field, FieldValue, SKILL_FILE, decode, set_field};
use std::collections::BTreeSet;

pub const PROPOSAL: &str = "proposal";

const DESCRIPTION: &str = r#"An agent picks the skill below by its name and description alone. The cases show for which requests it should be picked, and where that went wrong.
Write a better description: what it does, and when to use it. Aim at the kinds of request, and copy no case, since it is scored on others. Keep its language, and stay under 1,000 characters.
Reply as {"description": "..."}."#;

const INSTRUCTIONS: &str = r#"An agent did the tasks below with this skill. The cases show which checks failed.
Write the instructions again so that such tasks succeed. Keep what works and every path to a file, change as little as you can, and copy no case, since it is scored on others.
Reply as {"instructions": "the whole Markdown, without a header"}."#;

/// The last test in which these very files failed cases that the skill still has.
struct Evidence {
    stored: StoredTest,
    heading: Heading,
    /// Each with its case's place in the plan.
    runs: Vec<(usize, TestRun)>,
}

fn evidence(library: &Library, plan: &Plan, agent: &str, kind: RunKind) -> Result<Evidence> {
    let subject = Some(results::subject_of(library, &plan.arms[0].files)?);
    let is_same = |one: &TestCase, other: &TestCase| {
        (&one.prompt, one.should_trigger, &one.checks) == (&other.prompt, other.should_trigger, &other.checks)
    };
    for stored in test_results::of(library, &plan.entry.name)? {
        let Some(heading) = stored.heading().ok().filter(|it| it.agent == agent) else { continue };
        let is_ours = |run: &TestRun| {
            run.kind == kind && heading.arms.get(run.arm).is_some_and(|arm| arm.subject == subject)
        };
        let placed = |run: TestRun| {
            Some((
                plan.cases
                    .iter()
                    .position(|it| heading.cases.get(run.case).is_some_and(|old| is_same(it, old)))?,
                run,
            ))
        };
        let runs: Vec<_> = stored.runs()?.into_iter().filter(is_ours).filter_map(placed).collect();
        if runs.iter().any(|(_, run)| run.outcome == RunOutcome::Failed) {
            return Ok(Evidence { stored, heading, runs });
        }
    }
    let message = match kind {
        RunKind::Trigger => phrase!("No trigger case has failed with this agent on {name} as it is now."),
        RunKind::Task => phrase!("No task has failed with this agent on {name} as it is now."),
    };
    refuse!(
        Code::NoFailures,
        message,
        "Run a test first. A proposal is written from its failures.",
        name = plan.entry.name
    )
}

/// The prompts that the model is shown: every other one, so that both halves have failures and cases of each sort.
fn shown_prompts(plan: &Plan, evidence: &Evidence, kind: RunKind) -> BTreeSet<String> {
    let has_failed =
        |at| evidence.runs.iter().any(|(case, run)| *case == at && run.outcome == RunOutcome::Failed);
    let cases = plan.cases.iter().enumerate().filter(|(_, case)| case.is_for(kind));
    let sorted: BTreeSet<_> =
        cases.map(|(at, case)| (!has_failed(at), case.should_trigger, words_of(&case.prompt))).collect();
    sorted.into_iter().step_by(2).map(|(.., prompt)| prompt).collect()
}

fn described(case: &TestCase, at: usize, evidence: &Evidence, kind: RunKind) -> Value {
    let failure = |run: &TestRun| {
        if kind == RunKind::Trigger {
            return json!({ "picked": run.picked });
        }
        let transcript = evidence.stored.transcript(run.number).unwrap_or_default();
        let failed = (0..run.met.len()).filter(|&at| run.met[at] == Some(false));
        let checks: Vec<_> = failed
            .map(|at| json!({ "check": case.checks.get(at), "evidence": transcript.evidence.get(at) }))
            .collect();
        json!({ "failed_checks": checks, "answer": transcript.answer.chars().take(3000).collect::<String>() })
    };
    let failed =
        evidence.runs.iter().filter(|(place, run)| *place == at && run.outcome == RunOutcome::Failed);
    json!({ "prompt": case.prompt, "should_trigger": case.should_trigger, "failures": failed.take(2).map(|(_, run)| failure(run)).collect::<Vec<_>>() })
}

pub fn improve(call: &Call, request: api::Improve) -> Result<Tested> {
    let library = call.library();
    let driver = Driver::new(call, &request.agent, request.options.model.clone())?;
    let mut plan = Plan::new(library, &request.skill, &[])?;
    let name = plan.entry.name.clone();
    let kind = if request.part == SkillPart::Description { RunKind::Trigger } else { RunKind::Task };
    let evidence = evidence(library, &plan, &driver.id, kind)?;
    let shown = shown_prompts(&plan, &evidence, kind);
    let is_shown: Vec<_> = plan.cases.iter().map(|case| shown.contains(&words_of(&case.prompt))).collect();
    if plan.cases.iter().zip(&is_shown).all(|(case, is_shown)| *is_shown || !case.is_for(kind)) {
        refuse!(
            Code::NoCases,
            "A proposal is scored on cases that it never saw, and {name} has only one.",
            "Add more cases.",
            name = name
        );
    }
    let limit = request.options.limit.map(|limit| limit.saturating_sub(1));
    let options = TestOptions { only: Some(kind), limit, alone: evidence.heading.alone, ..request.options };
    let tree = plan.arms[0].tree.clone().unwrap_or_default();
    plan.arms.push(Arm { version: PROPOSAL.to_owned(), tree: Some(tree.clone()), files: Default::default() });
    plan.schedule(&options, |at| !is_shown[at])?;
    let mut view = plan.view(library, &driver, &options)?;
    view.questions += 1;
    if call.options.dry_run {
        return Ok(Tested { plan: view, result: None });
    }
    running::require_approval(&view, &options)?;

    let before = decode(&library.repo.skill_file(&tree)?).text.to_string();
    let cases = plan.cases.iter().enumerate().filter(|(at, case)| is_shown[*at] && case.is_for(kind));
    let cases: Vec<_> = cases.map(|(at, case)| described(case, at, &evidence, kind)).collect();
    let after = rewritten(&driver, &name, &before, request.part, cases)?;
    let mut files = plan.files.clone();
    files.insert(SKILL_FILE.to_owned(), library.repo.write(after.as_bytes(), false)?);
    let proposed = library.repo.write_tree(&files)?;
    if rights::gains_unapproved(library, &name, &tree, &proposed)? {
        refuse!(
            Code::NoProposal,
            "{agent} proposed a text with flagged lines, so it was not run.",
            "Try again, or with another model.",
            agent = driver.title
        );
    }
    plan.arms[1] = Arm::of_tree(library, PROPOSAL, proposed)?;
    let result = running::carry_out(call, &plan, &view, driver, &options, Some(Proposal { before, after }))?;
    Ok(Tested { plan: view, result: Some(result) })
}

/// Only that part changes, so a proposal cannot give the skill other rights.
fn rewritten(driver: &Driver, name: &str, text: &str, part: SkillPart, cases: Vec<Value>) -> Result<String> {
    let skill = skillyard_skill::read(text.as_bytes(), name)?.skill;
    let material =
        json!({ "name": name, "description": skill.description, "instructions": skill.body, "cases": cases });
    let (question, key) = match part {
        SkillPart::Description => (DESCRIPTION, "description"),
        SkillPart::Instructions => (INSTRUCTIONS, "instructions"),
    };
    let answer = driver.ask(question, &material)?;
    let new = answer.value[key].as_str().unwrap_or_default().trim();
    let after = match part {
        _ if new.is_empty() => text.to_owned(),
        SkillPart::Description => set_field(text, Field::Description, &FieldValue::Text(words_of(new)))?,
        SkillPart::Instructions => {
            let header = text.trim_end().strip_suffix(skill.body.trim()).unwrap_or(text);
            let body = format!("{}\n", new.replace("\r\n", "\n"));
            let gap = if header.ends_with('\n') { "" } else { "\n" };
            format!(
                "{header}{gap}{}",
                if header.contains("\r\n") { body.replace('\n', "\r\n") } else { body }
            )
        }
    };
    if after == text {
        refuse!(
            Code::NoProposal,
            "{agent} proposed no change.",
            "Try again, or with another model.",
            agent = driver.title
        );
    }
    Ok(after)
}

pub fn apply(call: &Call, request: api::ApplyProposal) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let (name, stored) = results::find(library, &request.skill, request.test)?;
    let Some(Proposal { before, after }) = stored.heading()?.proposal else {
        refuse!(Code::NoProposal, "Test {number} has no proposal.", "", number = request.test);
    };
    versions::open_draft(&mut transaction, &library.find(&request.skill)?)?;
    let old = transaction.draft_files(&name)?;
    let now = old.get(SKILL_FILE).map(|blob| library.repo.read(&blob.id)).transpose()?.unwrap_or_default();
    let merged = merge::merge_strings(SKILL_FILE, before, decode(&now).text.to_string(), after)?;
    if merged.mine != merged.theirs {
        let hint = phrase!("Copy what you want from its diff, or ask for a new one.");
        refuse!(Code::DraftChanged, "You have changed the same lines since this proposal was written.", hint);
    }
    let mut files = old.clone();
    files.insert(SKILL_FILE.to_owned(), library.repo.write(merged.theirs.as_bytes(), false)?);
    transaction.change_draft(&name, &old, &files);
    transaction.commit(wording!("Took a proposal into the draft of {name}", name = name))
}
