//! Skills that keep files of their own in their folders, and go on writing them between any two operations.

use super::home::Home;
use rusqlite::{Connection, OpenFlags};
use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// In a skill's folder: what it rewrites in each round, and its database.
pub const PROGRESS: &str = "progress";
const DATABASE: &str = "progress/rows.db";
const AGENTS: [&str; 3] = [".claude/skills", ".agents/skills", ".codex/skills"];

#[derive(Debug, PartialEq)]
enum Local {
    File(u32, String),
    Folder(u32),
    Link(PathBuf),
}

/// How far the skill of one working folder has got.
#[derive(Clone)]
pub struct Progress {
    /// Empty for the global scope.
    project: String,
    name: String,
    round: u32,
    rows: u32,
}

/// Its database stays open, as that of a server that the skill has started would.
pub struct Running {
    progress: Progress,
    database: Option<Connection>,
}

impl Progress {
    /// Its `.env` says this, by which its folder is found wherever that is.
    fn secret(&self) -> String {
        format!("KEY=for {} in '{}'\n", self.name, self.project)
    }

    /// A folder comes before what is in it.
    fn files(&self) -> BTreeMap<PathBuf, Local> {
        let round = self.round;
        let files = [
            (".env".to_owned(), Local::File(0o600, self.secret())),
            (PROGRESS.to_owned(), Local::Folder(0o750)),
            (format!("{PROGRESS}/count"), Local::File([0o640, 0o755][round as usize % 2], round.to_string())),
            (format!("{PROGRESS}/empty-{round}"), Local::Folder(0o700)),
            (format!("{PROGRESS}/result-{round}"), Local::File(0o444, format!("Of round {round}."))),
            (format!("{PROGRESS}/latest"), Local::Link(format!("result-{round}").into())),
            (format!("{PROGRESS}/nowhere"), Local::Link("../../absent".into())),
        ];
        files.into_iter().map(|(path, local)| (path.into(), local)).collect()
    }

    /// Makes the folder's local files those of this round.
    fn write(&self, folder: &Path) {
        let (files, mut found) = (self.files(), local_files(folder));
        for (path, local) in found.extract_if(.., |path, local| files.get(path) != Some(local)) {
            match (local, files.get(&path)) {
                (Local::File(..), Some(_)) => {}
                (Local::Folder(_), _) => fs::remove_dir(folder.join(path)).unwrap(),
                _ => fs::remove_file(folder.join(path)).unwrap(),
            }
        }
        for (path, local) in files.iter().filter(|(path, _)| !found.contains_key(*path)) {
            let path = folder.join(path);
            match local {
                Local::File(_, text) => fs::write(&path, text).unwrap(),
                Local::Folder(_) => fs::create_dir(&path).unwrap(),
                Local::Link(target) => symlink(target, &path).unwrap(),
            }
            if let Local::File(mode, _) | Local::Folder(mode) = local {
                fs::set_permissions(&path, Permissions::from_mode(*mode)).unwrap();
            }
        }
    }

    /// The one folder that has its files, in an agent's folder or anywhere else.
    #[track_caller]
    fn find(&self, marked: &[(PathBuf, String)]) -> PathBuf {
        let found: Vec<_> = marked.iter().filter(|(_, text)| *text == self.secret()).collect();
        assert_eq!(found.len(), 1, "the folders with {:?} are {found:?}", self.secret());
        found[0].0.clone()
    }

    /// The folders that the agents of its scope read it from. A draft on trial is none.
    fn read_by_agents(&self, home: &Home) -> Vec<PathBuf> {
        // The case of a rename gives `notes` another name.
        let names = [self.name.as_str()].into_iter().chain((self.name == "notes").then_some("minutes"));
        let paths = names.flat_map(|name| AGENTS.map(|agent| home.at(&self.project).join(agent).join(name)));
        let folders = paths.filter_map(|path| path.canonicalize().ok());
        folders.filter(|folder| !folder.starts_with(home.at("yard/drafts"))).collect()
    }
}

fn local_files(folder: &Path) -> BTreeMap<PathBuf, Local> {
    let tops = [".env", PROGRESS].map(|top| folder.join(top)).into_iter().filter(|top| top.exists());
    let describe = |entry: walkdir::DirEntry| {
        let mode = entry.metadata().unwrap().mode() & 0o777;
        let local = match entry.file_type() {
            kind if kind.is_symlink() => Local::Link(entry.path().read_link().unwrap()),
            kind if kind.is_dir() => Local::Folder(mode),
            _ => Local::File(mode, fs::read_to_string(entry.path()).unwrap()),
        };
        (entry.path().strip_prefix(folder).unwrap().to_owned(), local)
    };
    let entries = tops.flat_map(WalkDir::new).map(Result::unwrap);
    entries.filter(|entry| !entry.path().to_str().unwrap().contains(DATABASE)).map(describe).collect()
}

/// As another program would find them. The rows of a database that was copied while open are missing here.
#[track_caller]
pub fn count_rows(database: &Path) -> u32 {
    let database = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
    database.query_row("SELECT count(*) FROM rows", [], |row| row.get(0)).unwrap()
}

impl Running {
    #[track_caller]
    fn assert_intact(&self, folder: &Path) {
        assert_eq!(local_files(folder), self.progress.files(), "the local files in {}", folder.display());
        if self.database.is_some() {
            assert_eq!(count_rows(&folder.join(DATABASE)), self.progress.rows, "in {}", folder.display());
        }
    }

    /// A folder that is set aside is reached only through the open database.
    fn go_on(&mut self, folder: &Path, is_in_place: bool) {
        if is_in_place {
            self.progress.round += 1;
            self.progress.write(folder);
            self.database.get_or_insert_with(|| {
                let database = Connection::open(folder.join(DATABASE)).unwrap();
                let start = "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS rows (n)";
                database.execute_batch(start).unwrap();
                database
            });
        }
        if let Some(database) = &self.database {
            self.progress.rows += 1;
            database.execute("INSERT INTO rows VALUES (?)", [self.progress.rows]).unwrap();
        }
    }
}

impl Home {
    /// Has an installed skill start writing, in a project or with "" globally.
    pub fn start_skill(&self, project: &str, name: &str) {
        let progress = Progress { project: project.into(), name: name.into(), round: 0, rows: 0 };
        let folder = progress.read_by_agents(self).remove(0);
        let mut running = Running { progress, database: None };
        running.go_on(&folder, true);
        self.running.lock().unwrap().push(running);
    }

    /// Closes the databases, so that their files can be saved or replaced.
    pub fn pause_skills(&self) -> Vec<Progress> {
        let mut running = self.running.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        self.running.clear_poison();
        running.drain(..).map(|running| running.progress).collect()
    }

    pub fn resume_skills(&self, paused: &[Progress]) {
        let resumed = paused.iter().cloned().map(|progress| Running { progress, database: None });
        self.running.lock().unwrap().extend(resumed);
        self.let_skills_write();
    }

    /// Each folder with a `.env`, and what that says. A draft on trial has only a link to one.
    fn marked_folders(&self) -> Vec<(PathBuf, String)> {
        let walk = |top| WalkDir::new(top).into_iter().filter_entry(|it| it.file_name() != "objects");
        let entries = [&self.home, self.far.path()].into_iter().flat_map(walk).map(Result::unwrap);
        let marks = entries.filter(|entry| entry.file_name() == ".env" && entry.file_type().is_file());
        marks.map(|mark| (mark.path().parent().unwrap().to_owned(), self.read(mark.path()))).collect()
    }

    /// Checks that each skill's files are as it left them, and has it write, change and delete some.
    #[track_caller]
    pub fn let_skills_write(&self) {
        let mut skills = self.running.lock().unwrap();
        let marked = if skills.is_empty() { Vec::new() } else { self.marked_folders() };
        for running in skills.iter_mut() {
            let folder = running.progress.find(&marked);
            running.assert_intact(&folder);
            running.go_on(&folder, running.progress.read_by_agents(self).contains(&folder));
            running.assert_intact(&folder);
        }
    }

    /// The skills' folders that no agent has, each with its `.env`. No agent may have a bare folder instead.
    #[track_caller]
    pub fn folders_out_of_place(&self) -> BTreeMap<String, PathBuf> {
        let (marked, mut away) = (self.marked_folders(), BTreeMap::new());
        for Running { progress, .. } in self.running.lock().unwrap().iter() {
            let (folder, read) = (progress.find(&marked), progress.read_by_agents(self));
            if !read.contains(&folder) {
                assert!(read.is_empty(), "agents read {read:?}, but the local files are in {folder:?}");
                away.insert(progress.secret(), folder);
            }
        }
        away
    }
}
