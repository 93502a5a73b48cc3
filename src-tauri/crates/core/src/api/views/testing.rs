use super::{Diff, Outcome, Problem};

views! {
    /// With `should_trigger` it is a trigger case, and with checks a task. It can be both.
    #[derive(Default)]
    #[serde(default)]
    pub struct TestCase {
        pub prompt: String,
        pub name: Option<String>,
        pub should_trigger: Option<bool>,
        /// What a good result is like, for the judge.
        pub expected: Option<String>,
        /// Of the skill's files, those that the agent starts with.
        pub files: Vec<String>,
        pub checks: Vec<Check>,
        /// The skill's file that has it. None for a private one.
        pub file: Option<String>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Check {
        pub kind: CheckKind,
        /// The criterion, text, pattern, path or tool.
        pub value: String,
        pub negated: bool,
        /// The file to look in, in place of the answer; for a tool, a text that its input has.
        pub within: Option<String>,
    }

    #[derive(Copy, Eq, Default)]
    pub enum CheckKind { #[default] Judged, Contains, Matches, FileExists, ToolUsed, Script }

    pub struct Cases {
        pub cases: Vec<TestCase>,
        /// Each with its file and line.
        pub problems: Vec<Problem>,
    }

    pub struct CasesAdded {
        /// All that were given, also those that it had already.
        pub cases: Vec<TestCase>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// An agent that can be started with no terminal.
    pub struct HeadlessAgent {
        pub id: String,
        pub name: String,
        /// Its program is on `PATH`.
        pub found: bool,
    }

    #[derive(Copy, Eq)]
    pub enum RunKind { Trigger, Task }

    #[derive(Default)]
    #[serde(default)]
    pub struct TestOptions {
        #[ts(optional = nullable)]
        pub model: Option<String>,
        /// How often each case is run on each arm. By default 3.
        #[ts(optional = nullable)]
        pub runs: Option<usize>,
        /// The agent is started at most this often, judging included.
        #[ts(optional = nullable)]
        pub limit: Option<usize>,
        #[ts(optional = nullable)]
        pub only: Option<RunKind>,
        /// Trigger cases run without the user's other skills.
        pub alone: bool,
        /// Tasks get the user's MCP servers, and the connections that the skill names.
        pub connect: bool,
        /// For one run, in seconds.
        #[ts(optional = nullable)]
        pub timeout: Option<u64>,
        /// How many runs go at once. By default 3.
        #[ts(optional = nullable)]
        pub jobs: Option<usize>,
        /// The [`TestPlan::approval`] that the user has agreed to.
        #[ts(optional = nullable)]
        pub approval: Option<String>,
    }

    pub struct TestPlan {
        pub agent_name: String,
        pub versions: Vec<String>,
        pub triggers: usize,
        pub tasks: usize,
        pub runs: usize,
        /// The most that the agent is started besides, to judge or to propose.
        pub questions: usize,
        /// What this test cannot show.
        pub notes: Vec<Problem>,
        /// What would run though somebody else wrote it.
        pub unapproved: Vec<Problem>,
        /// Stands for exactly that.
        pub approval: Option<String>,
    }

    pub struct Tested {
        pub plan: TestPlan,
        /// None in a dry run.
        pub result: Option<TestResult>,
    }

    pub struct TestResult {
        pub id: u32,
        pub time: i64,
        pub agent: String,
        pub agent_name: String,
        pub model: Option<String>,
        /// The same for tests with the same cases.
        pub cases_id: String,
        /// The cases have changed since.
        pub other_cases: bool,
        pub alone: bool,
        pub planned: usize,
        pub finished: usize,
        /// Why it ended early, if that is known.
        pub stopped: Option<Problem>,
        pub arms: Vec<TestArm>,
        /// Of the second arm against the first.
        pub comparison: Option<ArmComparison>,
        pub notes: Vec<Problem>,
        /// These three are left out of a list of tests.
        pub cases: Vec<TestCase>,
        pub runs: Vec<TestRun>,
        pub proposal: Option<Diff>,
    }

    pub struct TestArm {
        /// A version, `draft`, `proposal` or `none`. A draft that was published since has that version.
        pub version: String,
        /// Neither the draft nor a version has these files now.
        pub outdated: bool,
        /// These three count runs.
        pub passed: usize,
        pub failed: usize,
        pub errors: usize,
        pub triggers: Option<PassRate>,
        pub tasks: Option<PassRate>,
    }

    /// Each case weighs the same. The 95% interval counts cases, not runs.
    pub struct PassRate {
        pub rate: f64,
        pub low: f64,
        pub high: f64,
        pub cases: usize,
        /// Means for one run. Some agents count no tokens in a run that is stopped.
        pub tokens: Option<u64>,
        pub seconds: f64,
    }

    pub struct ArmComparison {
        pub verdict: TestVerdict,
        /// These three count cases.
        pub better: usize,
        pub worse: usize,
        pub same: usize,
        /// How often equal versions would differ this much.
        pub p: f64,
    }

    #[derive(Copy, Eq)]
    pub enum TestVerdict { Better, Worse, NotEnoughRuns }

    #[derive(Copy, Eq)]
    pub enum RunOutcome { Passed, Failed, Error }

    pub struct TestRun {
        /// From 1.
        pub number: usize,
        /// Places in the test's cases and arms.
        pub case: usize,
        pub arm: usize,
        pub kind: RunKind,
        pub outcome: RunOutcome,
        /// The skill that the agent chose. Of a task, the one under test if it was among them.
        pub picked: Option<String>,
        /// For each check whether it holds. None if it was not made.
        pub met: Vec<Option<bool>>,
        pub error: Option<Problem>,
        /// How many tool calls the agent's permissions refused.
        pub refused: usize,
        pub model: Option<String>,
        pub tokens: Option<u64>,
        pub seconds: f64,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct RunTranscript {
        pub steps: Vec<RunStep>,
        pub answer: String,
        /// Those that it made or changed.
        pub files: Vec<OutputFile>,
        /// For each check, what the judge or the script said.
        pub evidence: Vec<String>,
    }

    #[derive(Default)]
    pub struct RunStep {
        /// None for something that the model said, which is then the `output`.
        pub tool: Option<String>,
        /// The skill that this step loads.
        pub skill: Option<String>,
        pub input: String,
        pub output: String,
        pub failed: bool,
    }

    pub struct OutputFile {
        pub path: String,
        /// Its start. None if it is not text.
        pub text: Option<String>,
    }

    pub struct Tests {
        /// Newest first.
        pub tests: Vec<TestResult>,
        pub problems: Vec<Problem>,
    }

    #[derive(Copy, Eq, Default)]
    pub enum SkillPart { #[default] Description, Instructions }
}

impl TestCase {
    pub fn is_for(&self, kind: RunKind) -> bool {
        match kind {
            RunKind::Trigger => self.should_trigger.is_some(),
            // Without the skill, every version would do the same.
            RunKind::Task => !self.checks.is_empty() && self.should_trigger != Some(false),
        }
    }
}
