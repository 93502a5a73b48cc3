//! What a test will run, worked out before anything costs money.

use super::approval;
use super::cases::require_sound;
use crate::Result;
use crate::api::{CheckKind, Code, Problem, RunKind, TestCase, TestOptions, TestPlan};
use crate::features::headless::Driver;
use crate::library::{Library, cases, comparing};
use crate::storage::cases::{FOLDER, is_case_file, scripts_of};
use crate::storage::files::{Listing, is_within};
use crate::storage::repo;
use crate::storage::state::SkillRecord;

/// As a version, it stands for no skill.
pub const NONE: &str = "none";

const REPEATS: usize = 3;
const MOST_REPEATS: usize = 100;

/// Fewer cases cannot give a verdict, however they come out.
const FEWEST_CASES: usize = 6;

pub struct Arm {
    pub version: String,
    /// None for no skill.
    pub tree: Option<String>,
    /// All but the cases.
    pub files: Listing,
}

/// One case, to be run once on every arm.
#[derive(Clone, Copy)]
pub struct Round {
    pub case: usize,
    pub kind: RunKind,
}

pub struct Plan {
    pub entry: SkillRecord,
    pub arms: Vec<Arm>,
    pub cases: Vec<TestCase>,
    pub cases_id: String,
    /// The files that the cases come with.
    pub files: Listing,
    pub rounds: Vec<Round>,
    pub notes: Vec<Problem>,
}

pub fn without_cases(files: &Listing) -> Listing {
    files
        .iter()
        .filter(|(path, _)| !is_within(path, FOLDER))
        .map(|(path, blob)| (path.clone(), blob.clone()))
        .collect()
}

/// It stays when cases move between files, or from the private ones into the skill.
pub fn id_of_cases(cases: &[TestCase], files: &Listing) -> Result<String> {
    let bare =
        cases.iter().map(|case| serde_json::to_string(&TestCase { file: None, name: None, ..case.clone() }));
    let mut parts = bare.collect::<Result<Vec<_>, _>>()?;
    parts.extend(
        files
            .iter()
            .filter(|(path, _)| is_within(path, FOLDER) && !is_case_file(path))
            .map(|(_, blob)| blob.id.clone()),
    );
    parts.sort();
    Ok(repo::hash(parts.concat().as_bytes())?[..12].to_owned())
}

impl Arm {
    pub fn of_tree(library: &Library, version: &str, tree: String) -> Result<Self> {
        Ok(Self {
            version: version.to_owned(),
            files: without_cases(&library.repo.listing(&tree)?),
            tree: Some(tree),
        })
    }

    fn named(library: &Library, entry: &SkillRecord, label: &str) -> Result<Self> {
        if label == NONE {
            return Ok(Self { version: NONE.to_owned(), tree: None, files: Listing::new() });
        }
        let version = comparing::version_at(library, entry, Some(label))?;
        Self::of_tree(library, &version.label, version.tree)
    }
}

impl Plan {
    /// With no rounds yet. Every arm gets the newest cases.
    pub fn new(library: &Library, skill: &str, versions: &[String]) -> Result<Self> {
        let entry = library.find(skill)?;
        let newest = cases::newest(library, &entry)?;
        let files = library.repo.listing(&newest.tree)?;
        let arms = match versions {
            [] => vec![Arm::of_tree(library, &newest.label, newest.tree)?],
            [_] | [_, _] => {
                versions.iter().map(|label| Arm::named(library, &entry, label)).collect::<Result<_>>()?
            }
            _ => refuse!(Code::InvalidRequest, "A test compares at most two versions.", ""),
        };
        let cases = require_sound(cases::of(library, &entry.name, &files)?)?;
        Ok(Self {
            cases_id: id_of_cases(&cases, &files)?,
            entry,
            arms,
            cases,
            files,
            rounds: Vec::new(),
            notes: Vec::new(),
        })
    }

    fn is_judged(&self, round: &Round) -> bool {
        round.kind == RunKind::Task
            && self.cases[round.case].checks.iter().any(|it| it.kind == CheckKind::Judged)
    }

    /// Every case has its first round before any has its second, so that a limit or a cancel leaves most to go by.
    pub fn schedule(&mut self, options: &TestOptions, is_wanted: impl Fn(usize) -> bool) -> Result<()> {
        let has_no_skill = self.arms.iter().any(|arm| arm.tree.is_none());
        let mut once = Vec::new();
        for (at, case) in self.cases.iter().enumerate().filter(|(at, _)| is_wanted(*at)) {
            let is_asked = |kind| case.is_for(kind) && options.only.is_none_or(|only| only == kind);
            if is_asked(RunKind::Trigger) && !has_no_skill {
                once.push(Round { case: at, kind: RunKind::Trigger });
            }
            let missing = case
                .files
                .iter()
                .chain(scripts_of(case))
                .find(|path| cases::located(&self.files, path).is_none());
            match missing {
                _ if !is_asked(RunKind::Task) => {}
                None => once.push(Round { case: at, kind: RunKind::Task }),
                Some(path) => {
                    let message = phrase!(
                        "A case names {path}, which is missing or private. Its task is left out of tests."
                    );
                    self.notes.push(
                        problem!(Code::CaseLeftOut, message, "Add that file to the draft.", path = path)
                            .warning(),
                    );
                }
            }
        }
        if once.is_empty() {
            let (message, hint) = if has_no_skill {
                (
                    phrase!("{name} has no task, and only tasks can run with no skill."),
                    phrase!("Add a task, or choose two versions."),
                )
            } else {
                (
                    phrase!("{name} has no cases for this test."),
                    phrase!("Add some, import an eval file, or have your agent draft them."),
                )
            };
            let problem = problem!(Code::NoCases, message, hint, name = self.entry.name);
            return Err(problem.with_details(std::mem::take(&mut self.notes)).into());
        }
        let mut rng = fastrand::Rng::with_seed(1);
        let mut starts = 0;
        for _ in 0..options.runs.unwrap_or(REPEATS).clamp(1, MOST_REPEATS) {
            rng.shuffle(&mut once);
            for round in &once {
                starts += self.arms.len() * (1 + usize::from(self.is_judged(round)));
                if options.limit.is_none_or(|limit| starts <= limit) {
                    self.rounds.push(*round);
                }
            }
        }
        if let Some(limit) = options.limit.filter(|limit| starts > *limit) {
            if self.rounds.is_empty() {
                refuse!(
                    Code::TestLimit,
                    "A limit of {limit} leaves no room for one case on each version.",
                    "Raise it.",
                    limit = limit
                );
            }
            let message = phrase!(
                "The whole test would start the agent {count} times, so your limit of {limit} cuts it short."
            );
            self.notes.push(problem!(Code::TestLimit, message, "", count = starts, limit = limit).note());
        }
        Ok(())
    }

    pub fn cases_of(&self, kind: RunKind) -> impl Iterator<Item = &TestCase> {
        let is_run = move |at| self.rounds.iter().any(|round| round.case == at && round.kind == kind);
        self.cases.iter().enumerate().filter(move |(at, _)| is_run(*at)).map(|(_, case)| case)
    }

    pub fn view(&self, library: &Library, driver: &Driver, options: &TestOptions) -> Result<TestPlan> {
        let triggers = self.cases_of(RunKind::Trigger).count();
        let tasks = self.cases_of(RunKind::Task).count();
        let mut notes = self.notes.clone();
        let mut note = |message| {
            notes.push(
                problem!(Code::TestLimit, message, "", count = FEWEST_CASES, agent = driver.title).note(),
            )
        };
        if self.arms.len() == 2
            && self.rounds.iter().map(|round| round.case).collect::<std::collections::BTreeSet<_>>().len()
                < FEWEST_CASES
        {
            note(phrase!("A verdict needs at least {count} cases, however often each is run."));
        }
        if matches!(&self.arms[..], [one, other] if one.files == other.files && one.tree.is_some()) {
            note(phrase!(
                "These two differ only in their test cases, so any difference in the results is chance."
            ));
        }
        if triggers > 0 && driver.listing.caveats.iter().any(|it| it.code == Code::NamesOnly) {
            note(phrase!("{agent} lists no descriptions, so trigger cases test only the skill's name."));
        } else if triggers > 0
            && !options.alone
            && driver.listing.budget.as_ref().is_some_and(|it| it.wanted > it.limit)
        {
            note(phrase!(
                "Your skills are over the limit of {agent}, so it may be shown this one without its description."
            ));
        }
        if tasks > 0 {
            note((driver.headless.limits)());
        }
        let (unapproved, approval) = approval::needed(library, self)?;
        if tasks > 0 && !options.connect && !approval::connections(library, self)?.is_empty() {
            note(phrase!("This skill uses a connection, and gets none unless you ask for that."));
        }
        Ok(TestPlan {
            agent_name: driver.title.clone(),
            versions: self.arms.iter().map(|arm| arm.version.clone()).collect(),
            triggers,
            tasks,
            runs: self.rounds.len() * self.arms.len(),
            questions: self.rounds.iter().filter(|round| self.is_judged(round)).count() * self.arms.len(),
            notes,
            unapproved,
            approval,
        })
    }
}
