use super::Problem;
use std::path::PathBuf;

views! {
    /// What people and agents have done in agents' folders.
    pub struct Changes {
        pub changed: Vec<ChangedFolder>,
        pub new: Vec<NewFolder>,
        /// The folders that could not be looked at.
        pub problems: Vec<Problem>,
    }

    pub struct ChangedFolder {
        pub name: String,
        pub folder: PathBuf,
        pub project: Option<PathBuf>,
        pub project_id: Option<String>,
        /// The version that it was last given.
        pub version: String,
        /// The files of that version that differ now, or are gone.
        pub files: Vec<String>,
        /// A version that it cannot take, because that conflicts with these changes.
        pub conflicts_with: Option<String>,
        /// These very changes were taken into the draft, and wait for it to be published.
        pub in_draft: bool,
    }

    /// A skill in an agent's folder that Skillyard does not manage, and was not told to leave alone.
    pub struct NewFolder {
        pub name: String,
        pub description: String,
        pub folder: PathBuf,
        pub project: Option<PathBuf>,
        pub project_id: Option<String>,
        /// The user has no skill of their own by this name, so it can become their version 1.
        pub can_be_own: bool,
        /// It is in no agent's folder, but beside the user's own folders that are drafts, and can become one too.
        pub beside_drafts: bool,
    }

    pub struct Folders {
        pub folders: Vec<WorkingFolder>,
        pub set_aside: Vec<SetAside>,
        /// Files of the skill's versions that stay as they are in each folder, and never show as changed.
        pub marked_local: Vec<String>,
    }

    /// A real folder that agents read a skill from.
    pub struct WorkingFolder {
        pub path: PathBuf,
        /// Where its files are, if `path` is the user's own link.
        pub target: Option<PathBuf>,
        pub project: Option<PathBuf>,
        pub project_id: Option<String>,
        /// The version that it was last given.
        pub version: String,
        /// The names of the agents that read it, there or through one of `links`.
        pub agents: Vec<String>,
        pub links: Vec<PathBuf>,
        pub vendored: bool,
        /// As [`ChangedFolder::files`].
        pub changed: Vec<String>,
        pub local: Vec<LocalFile>,
        /// Why it could not be looked at.
        pub problem: Option<Problem>,
    }

    /// Something in a working folder that is no part of its version. A folder stands for all that is in it.
    pub struct LocalFile { pub path: String, pub is_folder: bool, pub bytes: u64 }

    /// A working folder that no agent has now. It returns with its skill.
    pub struct SetAside {
        pub name: String,
        /// Where it is now.
        pub path: PathBuf,
        /// Where it was.
        pub original: PathBuf,
        pub project: Option<PathBuf>,
        pub version: String,
        pub bytes: u64,
    }

    /// A working folder that has something to give to a publish.
    pub struct FolderToPublish {
        pub folder: PathBuf,
        pub project_id: Option<String>,
        /// As [`ChangedFolder::files`].
        pub changed: Vec<String>,
        /// Its changes, and its local files that are `included`, are part of this publish.
        pub taken: bool,
    }

    /// A local file that a publish can take in.
    pub struct FileToPublish {
        pub path: String,
        pub folder: PathBuf,
        pub bytes: u64,
        pub included: bool,
        /// It looks like it holds credentials, or ignore rules exclude it. It goes in only if it is named.
        pub private: bool,
    }
}
