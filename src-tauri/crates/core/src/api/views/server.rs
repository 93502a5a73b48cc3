use super::{FileChange, Finding, Hunk, LinkAction, Outcome, Problem};
use std::collections::BTreeMap;
use std::path::PathBuf;

views! {
    /// How an MCP server is reached: by `command` or at `url`. It never holds a secret. In a variable, a
    /// header or the URL, `{connection:NAME}` stands for that connection's token. In an argument or a
    /// variable, `{project}` stands for the folder that the agent works in.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct ServerLaunch {
        /// The program, then its arguments.
        pub command: Vec<String>,
        pub variables: BTreeMap<String, String>,
        /// Where the command runs, if not in the home folder.
        pub folder: Option<PathBuf>,
        pub url: Option<String>,
        pub headers: BTreeMap<String, String>,
        /// A command gets its token in its usual variable, and a URL as a bearer token.
        pub connection: Option<String>,
    }

    pub struct Servers {
        pub servers: Vec<Server>,
        /// Of the enabled ones that are not listed, because their `mcp-server.json` cannot be read.
        pub problems: Vec<Problem>,
    }

    /// A version of a skill that stands for an MCP server.
    pub struct Server {
        pub name: String,
        pub version: String,
        /// Of its launch and tools, which is what gets approved.
        pub digest: String,
        pub enabled: bool,
        pub launch: ServerLaunch,
        pub tools: Vec<ServerTool>,
        pub status: ServerStatus,
        /// When it was last contacted, in seconds since 1970.
        pub checked: Option<i64>,
        /// What lies behind any status but `ready` and `unchecked`.
        pub problem: Option<Problem>,
        pub entries: Vec<ServerEntry>,
    }

    #[derive(Copy, Eq)]
    pub enum ServerStatus {
        Unchecked, Ready, ToolsChanged, NotApproved, ConnectionMissing, CommandNotFound, FolderMissing,
        Unreachable, Unauthorized, Crashed, TimedOut, InvalidAnswer,
    }

    pub struct ServerTool {
        pub name: String,
        /// The server's own words.
        pub description: String,
        /// By the server's annotations. Without any, a tool writes and may destroy.
        pub writes: bool,
        pub destructive: bool,
        pub approved: bool,
        /// In a review, how it differs from what was approved.
        pub change: Option<FileChange>,
        pub hunks: Vec<Hunk>,
        pub findings: Vec<Finding>,
    }

    pub struct ServerReview {
        /// Stands for exactly this launch and these tools.
        pub id: String,
        /// The skill's name, or one to suggest.
        pub name: String,
        pub launch: ServerLaunch,
        pub tools: Vec<ServerTool>,
    }

    pub struct ServerSaved {
        pub name: String,
        pub version: String,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    /// A server's place in an agent's configuration.
    pub struct ServerEntry {
        pub agent: String,
        pub project: Option<PathBuf>,
        pub path: PathBuf,
        pub state: EntryState,
    }

    #[derive(Copy, Eq)]
    pub enum EntryState {
        Registered,
        Missing,
        /// The user has another server of this name there.
        Theirs,
        Unreadable,
    }

    pub struct EntryChange { pub action: LinkAction, pub server: String, pub path: PathBuf }
}
