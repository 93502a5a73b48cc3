//! Plays skills that keep state in their folders, and checks that it always comes out as they left it.

use super::World;
use fastrand::Rng;
use rusqlite::Connection;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// All that a skill writes has a name that starts so.
const LOCAL: &str = "local";

/// One working folder that a skill has written into. A file named for its number finds it again.
struct Written {
    entries: BTreeMap<PathBuf, String>,
    /// The source of the skill that wrote it.
    origin: Option<String>,
    database: Connection,
    rows: i64,
}

#[derive(Default)]
pub struct LocalFiles(Vec<Written>);

pub fn is_local(path: &Path) -> bool {
    path.iter().any(|part| part.to_string_lossy().starts_with(LOCAL))
}

fn number_in(folder: &Path) -> Option<usize> {
    fs::read_to_string(folder.join("local-number")).ok()?.parse().ok()
}

/// Bytes, modes, empty folders and links.
fn entries_of(folder: &Path) -> BTreeMap<PathBuf, String> {
    let describe = |entry: walkdir::DirEntry| {
        let (path, inside) = (entry.path(), entry.path().strip_prefix(folder).unwrap().to_owned());
        let content =
            (fs::read_link(path).ok(), fs::read(path).ok(), entry.metadata().unwrap().permissions());
        let is_database = inside.to_string_lossy().starts_with("local.db");
        (is_local(&inside) && !is_database).then(|| (inside, format!("{content:?}")))
    };
    WalkDir::new(folder).min_depth(1).into_iter().flatten().filter_map(describe).collect()
}

impl LocalFiles {
    /// `path` is where an agent finds the skill.
    pub fn write(&mut self, random: &mut Rng, path: &Path) {
        let folder = crate::config::paths::resolve(path);
        let number = number_in(&folder).unwrap_or_else(|| {
            fs::write(folder.join("local-number"), self.0.len().to_string()).unwrap();
            let database = Connection::open(folder.join("local.db")).unwrap();
            database
                .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE t (x)")
                .unwrap();
            let origin = fs::read_to_string(folder.join("origin.txt")).ok();
            self.0.push(Written { entries: BTreeMap::new(), origin, database, rows: 0 });
            self.0.len() - 1
        });
        let file = folder.join(random.choice(["local-a", "local-b", "locals/deep/c"]).unwrap());
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&file).or_else(|_| fs::remove_dir(&file));
        match random.u8(..5) {
            0 => {}
            1 => fs::create_dir(&file).unwrap(),
            #[cfg(unix)]
            2 => std::os::unix::fs::symlink("../nowhere", &file).unwrap(),
            _ => {
                fs::write(&file, random.u64(..).to_le_bytes()).unwrap();
                #[cfg(unix)]
                fs::set_permissions(
                    &file,
                    std::os::unix::fs::PermissionsExt::from_mode(0o400 | random.u32(..0o400)),
                )
                .unwrap();
            }
        }
        self.0[number].entries = entries_of(&folder);
    }

    /// Each folder is there once, in its place or set aside, and its open database still writes to it.
    pub fn check(&mut self, world: &World, what: &str) {
        let walk =
            WalkDir::new(&world.home).into_iter().filter_entry(|it| !it.path().ends_with("library.git"));
        let marks = walk.flatten().filter(|it| it.file_name() == "local-number" && it.file_type().is_file());
        let mut folders: Vec<_> = marks.map(|it| it.path().parent().unwrap().to_owned()).collect();
        folders.sort_by_key(|folder| number_in(folder));
        assert_eq!(folders.len(), self.0.len(), "{what}: {folders:?}");
        for (folder, written) in folders.iter().zip(&mut self.0) {
            assert_eq!(entries_of(folder), written.entries, "{what}: {folder:?}");
            let origin = fs::read_to_string(folder.join("origin.txt")).ok();
            assert_eq!(origin, written.origin, "{what}: a namesake got {folder:?}");
            written.database.execute("INSERT INTO t VALUES (1)", []).unwrap();
            written.rows += 1;
            let rows = Connection::open(folder.join("local.db")).unwrap().query_row(
                "SELECT count(*) FROM t",
                [],
                |it| it.get(0),
            );
            assert_eq!(rows, Ok(written.rows), "{what}: {folder:?}");
        }
    }

    /// Those of these paths at which an agent finds local files.
    pub fn reached(paths: Vec<PathBuf>) -> BTreeSet<PathBuf> {
        paths.into_iter().filter(|path| number_in(path).is_some()).collect()
    }
}
