views! {
    /// Something that agents may change through `skillyard mcp`, once the user allows it.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Permission { Install, Edit, Publish }

    pub struct Permissions { pub allowed: Vec<Permission> }

    pub struct AgentAccess {
        pub allowed: Vec<Permission>,
        /// One for each agent whose configuration Skillyard can write.
        pub registrations: Vec<AgentRegistration>,
        /// What starts the server, to give to any other agent.
        pub command: String,
    }

    pub struct AgentRegistration {
        pub agent: String,
        pub name: String,
        /// It is on this machine, or one of the default agents.
        pub found: bool,
        /// None unless the user registered the server with it.
        pub entry: Option<super::ServerEntry>,
    }

    pub struct ServedSkills { pub skills: Vec<ServedSkill>, pub more: bool }

    pub struct ServedSkill {
        pub name: String,
        /// Every key of its SKILL.md's header, as a YAML parser reads it.
        #[ts(type = "unknown")]
        pub header: serde_json::Value,
        pub files: Vec<ServedFile>,
    }

    pub struct ServedFile { pub path: String, pub size: u64, pub sha256: String }

    /// A file's exact bytes.
    pub struct ServedContent {
        pub media_type: String,
        /// `content` is in Base64, as the file is not UTF-8 text.
        pub binary: bool,
        pub content: String,
    }
}

impl Permission {
    pub const ALL: [Self; 3] = [Self::Install, Self::Edit, Self::Publish];

    /// As in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Install => "install",
            Self::Edit => "edit",
            Self::Publish => "publish",
        }
    }
}
