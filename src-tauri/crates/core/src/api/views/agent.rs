use std::path::PathBuf;

views! {
    pub struct Agents { pub agents: Vec<Agent> }

    pub struct Agent {
        pub id: String,
        pub name: String,
        /// Where global skills go; a few agents read only projects' folders.
        pub folder: Option<PathBuf>,
        pub project_folder: Option<String>,
        pub detected: bool,
        /// One of the default agents; before the user has chosen, one of the suggested ones.
        pub chosen: bool,
        /// The user added it.
        pub custom: bool,
        /// The other home folder that it is in.
        pub home: Option<PathBuf>,
        pub copies: bool,
        /// The names of the detected or chosen agents that read the same folder.
        pub shares_with: Vec<String>,
    }
}
