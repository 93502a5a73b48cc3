use super::Problem;
use std::collections::BTreeMap;
use std::path::PathBuf;

views! {
    /// What a run starts. It names variables, and never gives their values.
    pub struct RunPlan {
        pub project: PathBuf,
        pub project_id: String,
        pub stage: Option<String>,
        /// The agent's name, or the program's if it is no known agent.
        pub agent: String,
        pub program: PathBuf,
        pub arguments: Vec<String>,
        /// The working folder.
        pub folder: PathBuf,
        pub variables: Vec<String>,
        /// Variables of connections that the project does not declare, which the agent does not inherit.
        pub withheld: Vec<String>,
        pub connections: Vec<String>,
        /// The project's or the stage's.
        pub skills: Vec<RunSkill>,
        pub global_skills: Vec<RunSkill>,
        /// The names that Claude Code is told to pass over.
        pub hidden: Vec<String>,
        pub timeout_ms: Option<u64>,
        /// The agent cannot ask, so a write that is not allowed already waits for the user in Skillyard.
        pub asks_before_writes: bool,
        pub warnings: Vec<Problem>,
    }

    pub struct RunSkill {
        pub name: String,
        pub version: String,
        /// None for a draft.
        pub tree: Option<String>,
        /// What the agent lists it as, if another skill has its name.
        pub listed_as: Option<String>,
    }

    pub struct Run {
        /// Its number in the log.
        pub id: i64,
        pub project: PathBuf,
        pub project_id: String,
        pub stage: Option<String>,
        pub agent: String,
        /// Seconds since 1970.
        pub started: i64,
        pub duration_ms: Option<u64>,
        pub state: RunState,
        pub exit_code: Option<i32>,
        pub signal: Option<i32>,
        /// The project's or the stage's.
        pub skills: Vec<RunSkill>,
        pub connections: Vec<String>,
        /// What the agent last said of its task.
        pub status: Option<TaskStatus>,
        pub call_count: usize,
    }

    /// `stopped` is by a signal; `lost` means that Skillyard itself was killed.
    #[derive(Copy, Eq)]
    pub enum RunState { Running, Succeeded, Failed, Stopped, TimedOut, Lost }

    #[derive(Copy, Eq)]
    pub enum TaskStatus { InProgress, Blocked, Done, Failed }

    pub struct RunDetail {
        #[serde(flatten)]
        pub run: Run,
        pub task: Task,
        pub global_skills: Vec<RunSkill>,
        /// Oldest first.
        pub calls: Vec<RunCall>,
        /// By the agent's own records, oldest first.
        pub skill_calls: Vec<super::SkillCall>,
    }

    /// What the agent was given to do, and what it reported.
    #[derive(Default)]
    pub struct Task {
        /// With its references filled in.
        pub goal: String,
        /// The references that had no value, and stay in the goal as written.
        pub unresolved: Vec<String>,
        pub inputs: BTreeMap<String, String>,
        pub assets: Vec<Asset>,
        pub earlier_stages: Vec<StageOutputs>,
        pub note: String,
        #[ts(type = "Record<string, unknown>")]
        pub outputs: BTreeMap<String, serde_json::Value>,
    }

    pub struct Asset {
        pub name: String,
        pub size: u64,
        pub media_type: String,
        /// Where one that the run made is kept.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub path: Option<PathBuf>,
    }

    pub struct StageOutputs {
        pub stage: String,
        /// The run that made them. None if the stage was never finished.
        pub run: Option<i64>,
        #[ts(type = "Record<string, unknown>")]
        pub outputs: BTreeMap<String, serde_json::Value>,
    }

    /// A use of one of the run's tools. Long texts are cut.
    pub struct RunCall {
        pub time: i64,
        pub tool: String,
        pub arguments: String,
        /// None until it has answered.
        pub result: Option<String>,
        pub failed: bool,
    }

    pub struct Questions { pub questions: Vec<Question> }

    /// What a running agent waits for the user to answer.
    pub struct Question {
        pub id: i64,
        pub run: i64,
        pub agent: String,
        pub project_id: String,
        pub stage: Option<String>,
        pub text: String,
        /// If there are any, the answer must be one of them.
        pub options: Vec<String>,
        /// Set if it is a write that waits. The answer is then `yes`, or other arguments as a JSON object.
        #[serde(default)]
        pub write: Option<WaitingWrite>,
    }

    pub struct WaitingWrite {
        pub tool: String,
        /// All of them, as JSON, with connections' secrets blanked out.
        pub arguments: String,
    }

    /// A skill of a project that may write, at the version that a run gets.
    pub struct WriteSkill {
        pub name: String,
        pub version: String,
        pub tree: String,
        pub rights: super::Rights,
        /// Its MCP tools that write.
        pub tools: Vec<String>,
        /// For unattended runs.
        pub approved: bool,
    }

    pub struct Unattended {
        pub skills: Vec<WriteSkill>,
        /// Those that a run is handed.
        pub connections: Vec<String>,
        /// An unattended run would start.
        pub approved: bool,
    }

    pub struct RunCommands { pub commands: Vec<RunCommand> }

    /// A line for a shell.
    pub struct RunCommand { pub agent: String, pub command: String }
}
