//! From stored runs to rates and a verdict, with each arm named as it is called now.

use super::plan::{id_of_cases, without_cases};
use super::statistics;
use crate::Result;
use crate::api::{
    self, ArmComparison, Code, Diff, Outcome, PassRate, RunKind, RunOutcome, RunTranscript, TestArm,
    TestCase, TestResult, TestRun, Tests, unless_damaged,
};
use crate::library::{Library, cases, diff, test_results};
use crate::storage::cases::words_of;
use crate::storage::files::Listing;
use crate::storage::repo;
use crate::storage::test_results::{Heading, Proposal, StoredArm, StoredTest};
use crate::write::{Call, versions};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};

/// A tested draft is looked for among this many of the latest versions.
const VERSIONS_SEARCHED: usize = 100;

/// What the skill is like now.
struct Present {
    /// Each subject with its label: the versions, newest first, and then the draft.
    subjects: Vec<(String, String)>,
    labels: BTreeSet<String>,
    cases_id: String,
}

/// What a result is about. Neither other cases nor another name change it.
pub fn subject_of(library: &Library, files: &Listing) -> Result<String> {
    let mut files = without_cases(files);
    // A header that takes no name stays as it is.
    let _ = versions::set_name(&library.repo, &mut files, "skill");
    repo::hash_tree(&files)
}

impl Present {
    fn of(library: &Library, name: &str) -> Result<Self> {
        let entry = library.find(name)?;
        let newest = cases::newest(library, &entry)?;
        let versions: Vec<_> = library.versions(&entry)?.iter().map(|version| version.head()).collect();
        let mut subjects = Vec::new();
        for version in versions.iter().take(VERSIONS_SEARCHED).chain([&newest]) {
            if let Some(files) = unless_damaged(library.repo.listing(&version.tree))? {
                subjects.push((subject_of(library, &files)?, version.label.clone()));
            }
        }
        let files = library.repo.listing(&newest.tree)?;
        let cases_id = id_of_cases(&cases::of(library, name, &files)?.cases, &files)?;
        Ok(Self { subjects, cases_id, labels: versions.into_iter().map(|version| version.label).collect() })
    }

    /// With whether it is outdated.
    fn label_of(&self, arm: &StoredArm) -> (String, bool) {
        let same: Vec<_> = self
            .subjects
            .iter()
            .filter(|(id, _)| arm.subject.as_ref() == Some(id))
            .map(|(_, label)| label)
            .collect();
        match same.first() {
            Some(label) if !(same.contains(&&arm.version) && self.labels.contains(&arm.version)) => {
                ((*label).clone(), false)
            }
            found => (
                arm.version.clone(),
                found.is_none() && arm.subject.is_some() && !self.labels.contains(&arm.version),
            ),
        }
    }
}

/// The share of counted runs that passed, for each key that has any.
fn rates_by<'a, K: Ord>(
    runs: impl Iterator<Item = &'a TestRun>,
    key: impl Fn(&TestRun) -> K,
) -> BTreeMap<K, f64> {
    let mut counts = BTreeMap::<K, [f64; 2]>::new();
    for run in runs.filter(|run| run.outcome != RunOutcome::Error) {
        let [passed, all] = counts.entry(key(run)).or_default();
        *passed += f64::from(run.outcome == RunOutcome::Passed);
        *all += 1.0;
    }
    counts.into_iter().map(|(key, [passed, all])| (key, passed / all)).collect()
}

fn pass_rate(runs: &[&TestRun], kind: RunKind) -> Option<PassRate> {
    let counted: Vec<_> =
        runs.iter().copied().filter(|run| run.kind == kind && run.outcome != RunOutcome::Error).collect();
    let rates: Vec<_> = rates_by(counted.iter().copied(), |run| run.case).into_values().collect();
    let [rate, low, high] = (!rates.is_empty()).then(|| statistics::rate_with_interval(&rates))?;
    let tokens: Option<u64> = counted.iter().map(|run| run.tokens).sum();
    let seconds = counted.iter().map(|run| run.seconds).sum::<f64>() / counted.len() as f64;
    Some(PassRate {
        rate,
        low,
        high,
        cases: rates.len(),
        tokens: tokens.map(|all| all / counted.len() as u64),
        seconds,
    })
}

/// One prompt is one piece of evidence, also if it is both a trigger case and a task, or stands twice.
fn comparison(cases: &[TestCase], runs: &[TestRun]) -> ArmComparison {
    let [old, new] = [0, 1].map(|arm| {
        rates_by(runs.iter().filter(|run| run.arm == arm), |run| (run.case, run.kind == RunKind::Task))
    });
    let differences = |kinds: &[bool]| {
        let mut by_prompt = BTreeMap::<_, Vec<f64>>::new();
        for (key, rate) in new.iter().filter(|((_, is_task), _)| kinds.contains(is_task)) {
            if let Some((case, before)) = cases.get(key.0).zip(old.get(key)) {
                by_prompt.entry((words_of(&case.prompt), &case.files)).or_default().push(rate - before);
            }
        }
        by_prompt.values().map(|all| all.iter().sum::<f64>() / all.len() as f64).collect::<Vec<_>>()
    };
    statistics::compare_with_parts(
        &differences(&[false, true]),
        [&differences(&[false]), &differences(&[true])],
    )
}

fn summed_up(present: &Present, id: u32, heading: Heading, runs: Vec<TestRun>) -> TestResult {
    let arm = |(at, arm): (usize, &StoredArm)| {
        let own: Vec<_> = runs.iter().filter(|run| run.arm == at).collect();
        let count = |outcome| own.iter().filter(|run| run.outcome == outcome).count();
        let (version, outdated) = present.label_of(arm);
        TestArm {
            version,
            outdated,
            passed: count(RunOutcome::Passed),
            failed: count(RunOutcome::Failed),
            errors: count(RunOutcome::Error),
            triggers: pass_rate(&own, RunKind::Trigger),
            tasks: pass_rate(&own, RunKind::Task),
        }
    };
    let mut notes = heading.notes;
    if let count @ 1.. =
        runs.iter().filter(|run| run.refused > 0 && run.outcome != RunOutcome::Passed).count()
    {
        let message = phrase!(
            "{agent} was refused a tool in some runs, which may be why they failed. Such runs: {count}."
        );
        let hint = phrase!("Their transcripts show which. Allow it in the agent's own settings.");
        notes.push(
            problem!(Code::TestLimit, message, hint, agent = heading.agent_name, count = count).warning(),
        );
    }
    let models: BTreeSet<_> = runs.iter().filter_map(|run| run.model.as_deref()).collect();
    TestResult {
        id,
        time: heading.time,
        agent: heading.agent,
        agent_name: heading.agent_name,
        model: (!models.is_empty()).then(|| Vec::from_iter(models).join(", ")),
        other_cases: heading.cases_id != present.cases_id,
        cases_id: heading.cases_id,
        alone: heading.alone,
        planned: heading.planned,
        finished: runs.len(),
        stopped: heading.stopped,
        arms: heading.arms.iter().enumerate().map(arm).collect(),
        comparison: (heading.arms.len() == 2).then(|| comparison(&heading.cases, &runs)),
        notes,
        cases: heading.cases,
        runs,
        proposal: None,
    }
}

pub(super) fn whole(library: &Library, name: &str, stored: &StoredTest) -> Result<TestResult> {
    let mut heading = stored.heading()?;
    let proposal = heading.proposal.take().map(|Proposal { before, after }| -> Result<Diff> {
        let only = |text: String| -> Result<Listing> {
            Ok([(SKILL_FILE.to_owned(), library.repo.write(text.as_bytes(), false)?)].into())
        };
        let files = diff::between(&library.repo, &only(before)?, &only(after)?)?;
        Ok(Diff {
            from: heading.arms.first().map(|arm| arm.version.clone()),
            to: super::improving::PROPOSAL.to_owned(),
            files,
        })
    });
    Ok(TestResult {
        proposal: proposal.transpose()?,
        ..summed_up(&Present::of(library, name)?, stored.id, heading, stored.runs()?)
    })
}

fn in_brief(library: &Library, name: &str, is_wanted: impl Fn(&Heading) -> bool) -> Result<Tests> {
    let mut found = Tests { tests: Vec::new(), problems: Vec::new() };
    let all = test_results::of(library, name)?;
    if all.is_empty() {
        return Ok(found);
    }
    let present = Present::of(library, name)?;
    for stored in all {
        match stored.heading() {
            Ok(heading) if !is_wanted(&heading) => {}
            Ok(heading) => {
                let result = summed_up(&present, stored.id, heading, stored.runs()?);
                found.tests.push(TestResult { cases: Vec::new(), runs: Vec::new(), ..result });
            }
            Err(error) => found.problems.push(error.into_problem().warning()),
        }
    }
    Ok(found)
}

pub fn list(call: &Call, request: api::GetTests) -> Result<Tests> {
    in_brief(call.library(), &call.library().find(&request.skill)?.name, |_| true)
}

/// The latest test with each agent, model and other arm, of exactly these files.
pub fn of_files(library: &Library, name: &str, files: &Listing) -> Result<Vec<TestResult>> {
    if test_results::of(library, name)?.is_empty() {
        return Ok(Vec::new());
    }
    let subject = Some(subject_of(library, files)?);
    let mut tests =
        in_brief(library, name, |heading| heading.arms.iter().any(|arm| arm.subject == subject))?.tests;
    let mut seen = BTreeSet::new();
    tests.retain(|test| {
        let versions: Vec<_> = test.arms.iter().map(|arm| arm.version.clone()).collect();
        test.arms.iter().any(|arm| arm.passed + arm.failed > 0)
            && seen.insert((test.agent.clone(), test.model.clone(), versions))
    });
    Ok(tests)
}

pub(super) fn find(library: &Library, skill: &str, id: u32) -> Result<(String, StoredTest)> {
    let name = library.find(skill)?.name;
    match test_results::of(library, &name)?.into_iter().find(|test| test.id == id) {
        Some(stored) => Ok((name, stored)),
        None => refuse!(
            Code::UnknownTest,
            "{name} has no test {number}.",
            "Look at its list of results.",
            name = name,
            number = id
        ),
    }
}

pub fn get(call: &Call, request: api::GetTest) -> Result<TestResult> {
    let (name, stored) = find(call.library(), &request.skill, request.test)?;
    whole(call.library(), &name, &stored)
}

pub fn transcript(call: &Call, request: api::GetRunTranscript) -> Result<RunTranscript> {
    let (_, stored) = find(call.library(), &request.skill, request.test)?;
    let hint = phrase!("Its results have the numbers of its runs. A purge erases their transcripts.");
    let missing = problem!(
        Code::UnknownTest,
        "That test has no transcript of a run {number}.",
        hint,
        number = request.run
    );
    Ok(stored.transcript(request.run).ok_or(missing)?)
}

pub fn delete(call: &Call, request: api::DeleteTest) -> Result<Outcome> {
    let (name, stored) = find(call.library(), &request.skill, request.test)?;
    if !call.options.dry_run {
        stored.delete()?;
    }
    let wording = wording!("Deleted test {number} of {name}", number = request.test, name = name);
    Ok(Outcome { changed: true, ..call.commit_irreversible(wording, Vec::new(), |_| Ok(()))? })
}
