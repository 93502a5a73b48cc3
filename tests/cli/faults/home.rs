//! A home with some of everything, which can be put back as it was.

use super::local::{Progress, Running};
use super::*;
use serde_json::{Value, json};
use skillyard_core::api::{Actor, Consent};
use skillyard_core::{Config, Options, Yard};
use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::ops::Deref;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use walkdir::WalkDir;

/// In agents' folders and projects, and not Skillyard's.
pub const FOREIGN: [&str; 3] = [".claude/skills/README.txt", ".agents/skills/.keep", "app/README.md"];
pub const FOREIGN_TEXT: &str = "Not Skillyard's.\n";

pub struct Home {
    /// First, so that their databases are closed before their folders go.
    pub running: Mutex<Vec<Running>>,
    pub user: User,
    /// On another disk, where the system has one.
    pub far: tempfile::TempDir,
}

#[derive(PartialEq)]
pub enum Node {
    Folder {
        mode: u32,
    },
    Link(PathBuf),
    /// Files that are written together may have one date, so only their bytes tell them apart.
    File {
        mode: u32,
        modified: SystemTime,
        bytes: Vec<u8>,
    },
}

pub struct Saved {
    nodes: BTreeMap<PathBuf, Node>,
    skills: Vec<Progress>,
}

impl Saved {
    pub fn of(nodes: BTreeMap<PathBuf, Node>, skills: &[Progress]) -> Self {
        Self { nodes, skills: skills.to_vec() }
    }
}

impl Deref for Home {
    type Target = User;

    fn deref(&self) -> &User {
        &self.user
    }
}

/// As the command line would have it, given these variables.
pub fn config(variables: impl Iterator<Item = (String, String)>) -> Config {
    let variables: BTreeMap<_, _> = variables.collect();
    let folder = PathBuf::from(&variables["HOME"]);
    Config::from_environment(variables, folder, Actor::CommandLine).unwrap()
}

pub fn approving() -> Options {
    let mut options = Options::default();
    (options.consent, options.move_aside) = (Consent::All, true);
    options
}

impl Home {
    pub fn empty() -> Self {
        let mut user = User::new();
        // One worker, so that an operation makes its writes in the same order each time.
        user.set("RAYON_NUM_THREADS", "1");
        let disk = |path: &Path| path.metadata().map(|metadata| metadata.dev()).ok();
        let others = ["/dev/shm", "/tmp"].map(Path::new).into_iter();
        let other = others.filter(|path| path.is_dir()).find(|path| disk(path) != disk(&user.home));
        let far = tempfile::tempdir_in(other.unwrap_or(user.home.parent().unwrap())).unwrap();
        Self { running: Mutex::default(), user, far }
    }

    /// `rota` is imported and `notes` is the user's, at version 2 with a changed draft. The project `app`, in git,
    /// follows both. `spare` is not installed. Each working folder has local files, but that of `notes` in `app`.
    pub fn furnished() -> Self {
        let home = Self::empty();
        FOREIGN.iter().for_each(|path| home.write(path, FOREIGN_TEXT));
        home.git("app", "init --quiet --template=");
        home.skill("source", "rota", "Plans a rota. Use for chores.", "Weekly.");
        home.write("source/rota/scripts/days.txt", "Monday\n");
        home.skill("source", "spare", "Stands by. Use when needed.", "Spare.");
        home.call("add", json!({ "source": "./source" }));
        home.call("install", json!({ "skills": ["rota"] }));
        home.call("new", json!({ "name": "notes" }));
        for text in ["One.", "Two."] {
            home.draft_notes(text);
            home.call("publish", json!({ "name": "notes" }));
        }
        home.call("project_add", json!({ "project": "app", "skills": ["rota", "notes"] }));
        for (project, name) in [("", "rota"), ("", "notes"), ("app", "rota")] {
            home.start_skill(project, name);
        }
        home.draft_notes("Three.");
        // Fewer files make each check quicker.
        home.git("yard/library.git", "repack -adq");
        home
    }

    pub fn draft_notes(&self, text: &str) {
        self.call("edit", json!({ "skill": "notes" }));
        self.skill("yard/drafts", "notes", "Takes notes. Use in meetings.", text);
        self.write("yard/drafts/notes/references/more.md", text);
    }

    pub fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        self.home.join(path)
    }

    pub fn config(&self) -> Config {
        let command = self.program(SKILLYARD, "");
        let text = |text: &std::ffi::OsStr| text.to_str().unwrap().to_owned();
        config(command.get_envs().map(|(name, value)| (text(name), text(value.unwrap()))))
    }

    #[track_caller]
    pub fn open(&self) -> Yard {
        Yard::open(self.config()).unwrap()
    }

    /// Runs an operation in this process, which is much quicker than the command line. Then the skills write.
    #[track_caller]
    pub fn call(&self, operation: &str, request: Value) -> Value {
        let answer = self.open().call(operation, request, &Options::default());
        let answer = answer.unwrap_or_else(|error| panic!("{operation}: {error}"));
        self.let_skills_write();
        answer
    }

    pub fn delete(&self, path: impl AsRef<Path>) {
        let path = self.at(path);
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => fs::remove_dir_all(path).unwrap(),
            Ok(_) => fs::remove_file(path).unwrap(),
            Err(_) => {}
        }
    }

    pub fn chmod(&self, path: impl AsRef<Path>, mode: u32) {
        fs::set_permissions(self.at(path), Permissions::from_mode(mode)).unwrap();
    }

    fn nodes(&self) -> BTreeMap<PathBuf, Node> {
        let entries =
            [&self.home, self.far.path()].into_iter().flat_map(|top| WalkDir::new(top).min_depth(1));
        let describe = |entry: walkdir::DirEntry| {
            let metadata = entry.metadata().unwrap();
            let (mode, modified) = (metadata.mode(), metadata.modified().unwrap());
            let node = match entry.file_type() {
                kind if kind.is_dir() => Node::Folder { mode },
                kind if kind.is_symlink() => Node::Link(entry.path().read_link().unwrap()),
                _ => Node::File { mode, modified, bytes: fs::read(entry.path()).unwrap() },
            };
            (entry.into_path(), node)
        };
        entries.map(Result::unwrap).map(describe).collect()
    }

    pub fn save(&self) -> Saved {
        let skills = self.pause_skills();
        let nodes = self.nodes();
        self.resume_skills(&skills);
        Saved { nodes, skills }
    }

    /// Files are written in place, which keeps their hard links.
    pub fn restore(&self, Saved { nodes: saved, skills }: &Saved) {
        self.pause_skills();
        let mut found = self.nodes();
        found.retain(|path, node| {
            let stays = match (saved.get(path), &node) {
                (Some(Node::File { .. }), Node::File { .. }) => true,
                (Some(Node::Folder { .. }), Node::Folder { .. }) => true,
                (saved, node) => saved == Some(node),
            };
            if !stays {
                self.delete(path);
            }
            stays
        });
        for (path, node) in saved.iter().filter(|(path, node)| found.get(*path) != Some(node)) {
            match node {
                Node::Folder { mode } => {
                    fs::create_dir_all(path).unwrap();
                    self.chmod(path, *mode);
                }
                Node::Link(target) => symlink(target, path).unwrap(),
                Node::File { mode, modified, bytes } => {
                    if found.contains_key(path) {
                        self.chmod(path, 0o600);
                    }
                    fs::write(path, bytes).unwrap();
                    File::open(path).unwrap().set_modified(*modified).unwrap();
                    self.chmod(path, *mode);
                }
            }
        }
        self.resume_skills(skills);
    }
}
