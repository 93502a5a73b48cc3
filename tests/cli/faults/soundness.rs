//! What must hold after every fault.

use super::home::*;
use super::*;
use rusqlite::Connection;
use serde_json::{Value, json};
use skillyard_core::Options;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use walkdir::WalkDir;

/// Records of what was last seen or fetched, which are no part of any operation's result.
const BOOKKEEPING: &str =
    "'mark', 'offer', 'server_check', 'removal', 'recovery', 'contact', 'agreed', 'team'";

/// The facts about a home, by name.
pub type View = BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ended {
    Killed,
    /// With an error, which promises that nothing was changed.
    Refused,
    /// Saved, with failures in its answer.
    Partly,
    Done,
}

/// What an operation may do that others may not.
#[derive(Clone, Copy, PartialEq)]
pub enum Leeway {
    None,
    /// It takes a folder away and then puts another there.
    Gap,
    /// It has parts that each stand alone, so it may stop between them. Doing it again finishes it.
    Parts,
}

/// A home before an operation, and after it has run undisturbed.
pub struct Expected {
    pub saved: Saved,
    pub old: View,
    pub new: View,
    pub leeway: Leeway,
}

/// Hides the clock's ten digits.
fn timeless(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let bytes = runs.flat_map(|run| if run.len() == 10 { b"TIME" } else { run });
    String::from_utf8(bytes.copied().collect()).unwrap()
}

#[track_caller]
pub fn assert_same(found: &View, wanted: &View, what: &str) {
    let keys: BTreeSet<_> = found.keys().chain(wanted.keys()).collect();
    let differing = keys.into_iter().filter(|key| found.get(*key) != wanted.get(*key));
    let lines: Vec<_> =
        differing.map(|key| format!("{key}: {:?}, not {:?}", found.get(key), wanted.get(key))).collect();
    assert!(lines.is_empty(), "{what}:\n{}", lines[..lines.len().min(6)].join("\n"));
}

impl Home {
    /// The user's files, drafts and backups, and all that is seen through links. It opens no library.
    pub fn on_disk(&self) -> View {
        let is_shown = |entry: &walkdir::DirEntry| {
            let path = entry.path().strip_prefix(&self.home).unwrap_or(entry.path());
            let is_of_git =
                path.to_str().unwrap().contains(".git/") && !path.to_str().unwrap().contains(".git/info");
            let is_ours = path.parent() == Some("yard".as_ref());
            !is_of_git
                && (!is_ours || ["drafts", "backups", "models"].iter().any(|kept| path.ends_with(kept)))
        };
        let mut view = View::new();
        for entry in WalkDir::new(&self.home).follow_links(true).into_iter().filter_entry(is_shown) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap(), |entry| entry.path());
            // A backup that is tried again within the second has a + after its folder's name.
            let name = timeless(path.strip_prefix(&self.home).unwrap().to_str().unwrap()).replace("+/", "/");
            if let Ok(target) = path.read_link() {
                view.insert(format!("link {name}"), target.display().to_string());
            }
            if path.is_file() {
                let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
                // A file with hard links is padded with line breaks while it is rewritten.
                let metadata = path.metadata().unwrap();
                let text = if metadata.nlink() > 1 { text.replace('\n', "") } else { text };
                view.insert(format!("file {name}"), format!("{:o} {text}", metadata.mode() & 0o777));
            }
        }
        view
    }

    /// Makes a write that changes nothing, as the next start of the app would, then checks the library.
    /// Returns the files, the records, the log, and the links that still differ from the state.
    #[track_caller]
    pub fn settled(&self) -> View {
        let yard = self.open();
        let nothing = json!({ "permissions": ["publish"], "on": false });
        let answer = yard.call("set_permissions", nothing, &Options::default()).unwrap();
        assert_eq!(answer["changed"], false);
        let mut dry_run = Options::default();
        dry_run.dry_run = true;
        let repair = yard.call("repair", json!({}), &dry_run).unwrap();

        let mut view = self.on_disk();
        view.insert("links to mend".into(), json!([repair["links"], repair["entries"]]).to_string());
        let [state, index] =
            ["yard/state.db", "yard/index.db"].map(|path| Connection::open(self.at(path)).unwrap());
        let rows = |database: &Connection, query: &str| -> Vec<(String, String)> {
            let mut statement = database.prepare(query).unwrap();
            statement.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
        };
        for database in [&state, &index] {
            assert_eq!(rows(database, "SELECT '', integrity_check FROM pragma_integrity_check")[0].1, "ok");
        }
        assert_eq!(rows(&state, "SELECT '', step FROM pending"), [], "work is left: {}", answer["warnings"]);
        let facts = format!(
            "SELECT kind || ' ' || key, value FROM records WHERE kind NOT IN ({BOOKKEEPING}) UNION ALL
            SELECT 'log ' || id, undone || heading FROM operations WHERE heading ->> 'undoable'"
        );
        view.extend(rows(&state, &facts).iter().map(|(key, value)| (timeless(key), timeless(value))));

        let git =
            |arguments: &str| Ran::of(&mut self.program("git", &format!("-C yard/library.git {arguments}")));
        git("fsck --strict --no-dangling").exits(0);
        let paths = git("ls-tree -rd --format=%(path) main").exits(0).stdout;
        let versions = paths.lines().filter(|path| path.matches('/').count() == 3);
        let remotes = ["mine.git", "crew.git"].into_iter().filter(|remote| self.at(remote).exists());
        remotes.for_each(|remote| self.git(remote, "fsck --strict --no-dangling"));
        view.extend(versions.map(|path| (format!("in git {path}"), String::new())));
        view
    }

    /// For a furnished home whose state is not known beforehand.
    #[track_caller]
    pub fn assert_sound(&self) -> View {
        let view = self.settled();
        assert_eq!(view["links to mend"], "[[],[]]");
        FOREIGN.iter().for_each(|path| assert_eq!(self.read(path), FOREIGN_TEXT));
        view
    }

    /// Runs an operation undisturbed, to learn what it does.
    pub fn expect(&self, leeway: Leeway, operation: impl FnOnce()) -> Expected {
        let saved = self.save();
        let old = self.settled();
        self.restore(&saved);
        operation();
        Expected { saved, old, new: self.settled(), leeway }
    }

    /// The one check after a fault. `again` runs the operation. Returns whether the first try had taken effect.
    pub fn judge(
        &self,
        Expected { old, new, leeway, .. }: &Expected,
        ended: Ended,
        again: impl FnOnce(),
    ) -> bool {
        // Before any repair, no file that is to stay is missing or half written.
        let found = self.on_disk();
        let staying = old.iter().filter(|(key, _)| key.starts_with("file ") && new.contains_key(*key));
        // Git's exclude file follows the links that there are, one by one.
        for (key, before) in
            staying.filter(|(key, _)| !key.contains("backups/") && !key.ends_with("/exclude"))
        {
            let is_in_gap = *leeway == Leeway::Gap && key.contains("skills/") && !found.contains_key(key);
            let found = found.get(key);
            assert!(
                is_in_gap || found == Some(before) || found == new.get(key),
                "{key} is {found:?} at once"
            );
        }

        let found = self.settled();
        let has_happened = found == *new;
        match ended {
            _ if *leeway == Leeway::Parts && ended != Ended::Done => {}
            Ended::Refused => assert_same(&found, old, "it was refused, but changed something"),
            Ended::Done | Ended::Partly => assert_same(&found, new, "it answered, but is not done"),
            Ended::Killed if found == *old => {}
            Ended::Killed => assert_same(&found, new, "it is neither the old state nor the new one"),
        }
        if !has_happened {
            again();
            // What is done in two goes is logged so.
            let [found, new] = [self.settled(), new.clone()].map(|mut view| {
                view.retain(|fact, _| *leeway != Leeway::Parts || !fact.starts_with("log "));
                view
            });
            assert_same(&found, &new, "doing it again does not give the new state");
        }
        has_happened
    }
}

/// How a command with `--json` ended. A panic is never right.
pub fn ending(ran: &Ran) -> Ended {
    match ran.code {
        None => Ended::Killed,
        Some(0) => Ended::Done,
        Some(1) if ran.document()["changed"] == Value::Null => Ended::Refused,
        Some(1) => Ended::Partly,
        Some(_) => panic!("{ran:?}"),
    }
}
