//! What must hold after every fault.

use super::home::*;
use super::local::PROGRESS;
use super::*;
use rusqlite::Connection;
use serde_json::{Value, json};
use skillyard_core::Options;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Records of what was last seen or fetched, which are no part of any operation's result.
const BOOKKEEPING: &str =
    "'mark', 'offer', 'server_check', 'removal', 'recovery', 'contact', 'agreed', 'team', 'succession'";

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
    GapAndParts,
    /// A file passes through a third text: that of some other file, such as an export of its version.
    Detour,
}

/// A home before an operation, and after it has run undisturbed.
pub struct Expected {
    pub saved: Saved,
    /// The files before anything was settled.
    at_first: View,
    pub old: View,
    pub new: View,
    pub leeway: Leeway,
    /// The skills with local files whose folders were set aside before it.
    aside_before: Vec<String>,
}

/// Hides the clock's ten digits.
fn timeless(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let bytes = runs.flat_map(|run| if run.len() == 10 { b"TIME" } else { run });
    String::from_utf8(bytes.copied().collect()).unwrap()
}

/// A file's mode and text.
fn describe(file: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
    // A file with hard links is padded with line breaks while it is rewritten.
    let metadata = file.metadata().unwrap();
    let text = if metadata.nlink() > 1 { text.replace('\n', "") } else { text };
    format!("{:o} {text}", metadata.mode() & 0o777)
}

#[track_caller]
pub fn assert_same(found: &View, wanted: &View, what: &str) {
    let keys: BTreeSet<_> = found.keys().chain(wanted.keys()).collect();
    let differing = keys.into_iter().filter(|key| found.get(*key) != wanted.get(*key));
    let lines: Vec<_> =
        differing.map(|key| format!("{key}: {:?}, not {:?}", found.get(key), wanted.get(key))).collect();
    assert!(lines.is_empty(), "{what}:\n{}", lines[..lines.len().min(6)].join("\n"));
}

/// A folder that could not be made for Claude Code is made for the next agent, and keeps that path.
fn accept_stand_ins(found: &mut View, wanted: &View) {
    let is_link_to_stand_in = |(fact, target): &(&String, &String)| {
        fact.starts_with("link ") && target.starts_with("../../.agents/") && !wanted.contains_key(*fact)
    };
    let links = found.iter().filter(is_link_to_stand_in).map(|(fact, _)| fact["link ".len()..].to_owned());
    let paths: Vec<_> = links.flat_map(|link| [link.replace(".claude/", ".agents/"), link]).collect();
    let is_of_them = |fact: &str| fact.starts_with("link ") && paths.iter().any(|path| fact.ends_with(path));
    found.retain(|fact, _| !is_of_them(fact));
    found.extend(wanted.clone().into_iter().filter(|(fact, _)| is_of_them(fact)));
    // Codex is told of the real folder.
    if let Some(config) = found.get_mut(CODEX_CONFIG) {
        for link in paths.iter().filter(|path| path.contains(".claude/")) {
            *config = config.replace(&link.replace(".claude/", ".agents/"), link);
        }
    }
    sort_codex_entries(found);
}

/// The log of an update that did not reach every folder at once says so.
fn accept_late_update(found: &mut View, wanted: &View) {
    for (fact, text) in found.iter_mut().filter(|(fact, _)| fact.starts_with("log ")) {
        if let Some(wanted) = wanted.get(fact).filter(|_| text.contains("your agents do not have yet")) {
            text.clone_from(wanted);
        }
    }
}

const CODEX_CONFIG: &str = "file .codex/config.toml";

/// A skill that had to wait gets its entry after the others, which makes no difference to Codex.
fn sort_codex_entries(view: &mut View) {
    if let Some(config) = view.get_mut(CODEX_CONFIG) {
        let mut parts: Vec<_> = config.split_inclusive("[[skills.config]]").collect();
        let start = parts.remove(0);
        let mut entries: Vec<_> =
            parts.iter().map(|entry| entry.trim_end_matches("[[skills.config]]").trim_end()).collect();
        entries.sort();
        *config = format!("{start}{}", entries.join("\n\n[[skills.config]]"));
    }
}

impl Home {
    /// A draft may be reached through another agent's link, and the number of a set-aside folder varies.
    fn describe_link(&self, link: &Path, target: &Path) -> String {
        match link.canonicalize().ok().filter(|end| end.starts_with(self.at("yard"))) {
            Some(end) => end.to_str().unwrap().replace(|letter: char| letter.is_ascii_digit(), ""),
            None => target.display().to_string(),
        }
    }

    /// The user's files, drafts and backups, and all that is seen through links. It opens no library.
    /// What running skills rewrite has a check of its own, and so has what is set aside.
    pub fn on_disk(&self) -> View {
        let is_shown = |entry: &walkdir::DirEntry| {
            let path = entry.path().strip_prefix(&self.home).unwrap_or(entry.path());
            let is_of_git =
                path.to_str().unwrap().contains(".git/") && !path.to_str().unwrap().contains(".git/info");
            let is_ours = path.parent() == Some("yard".as_ref());
            !is_of_git
                && ![PROGRESS, ".skillyard-aside"].iter().any(|name| path.ends_with(name))
                && (!is_ours
                    || ["drafts", "backups", "models", "store"].iter().any(|kept| path.ends_with(kept)))
        };
        let mut view = View::new();
        for entry in WalkDir::new(&self.home).follow_links(true).into_iter().filter_entry(is_shown) {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap(), |entry| entry.path());
            // A backup that is tried again within the second has a + after its folder's name.
            let name = timeless(path.strip_prefix(&self.home).unwrap().to_str().unwrap()).replace("+/", "/");
            if let Ok(target) = path.read_link() {
                view.insert(format!("link {name}"), self.describe_link(path, &target));
            }
            let is_in_skill = path.ancestors().skip(1).any(|folder| folder.ends_with("skills"));
            if is_in_skill && path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
                view.insert(format!("empty {name}"), String::new());
            }
            if path.is_file() {
                view.insert(format!("file {name}"), describe(path));
            }
        }
        sort_codex_entries(&mut view);
        view
    }

    /// What `clean` lists, by where it came from: its number depends on what failed before.
    #[track_caller]
    fn set_aside(&self, listed: &Value) -> View {
        let (mut view, folders) = (View::new(), each(listed, "path"));
        for aside in listed.as_array().unwrap() {
            let folder = Path::new(aside["path"].as_str().unwrap());
            let entries = WalkDir::new(folder).into_iter().filter_entry(|it| it.file_name() != PROGRESS);
            for file in entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
                let inside = file.path().strip_prefix(folder).unwrap().display();
                let mut fact = format!("aside {} {} {inside}", aside["original"], aside["version"]);
                while view.contains_key(&fact) {
                    fact.push_str(" again");
                }
                view.insert(fact, describe(file.path()));
            }
        }
        for folder in self.folders_out_of_place().values() {
            assert!(folders.contains(&folder.to_str().unwrap()), "{folder:?} is not listed as set aside");
        }
        let left_over = || {
            let kept = WalkDir::new(self.at("yard/aside")).min_depth(2).max_depth(2).into_iter().flatten();
            let mut kept = kept
                .map(walkdir::DirEntry::into_path)
                .filter(|path| path.read_dir().is_ok_and(|mut entries| entries.next().is_some()));
            kept.find(|folder| !folders.contains(&folder.to_str().unwrap()))
        };
        // What was being deleted may wait for the next cleaning.
        if left_over().is_some() {
            self.call("collect", json!({}));
            assert_eq!(left_over(), None);
        }
        view
    }

    /// Makes a write that changes nothing, as the next start of the app would, then checks the library.
    /// Returns the files, the records, the log, and the links that still differ from the state.
    #[track_caller]
    pub fn settled(&self) -> View {
        self.let_skills_write();
        let yard = self.open();
        let nothing = json!({ "permissions": ["publish"], "on": false });
        let answer = yard.call("set_permissions", nothing, &Options::default()).unwrap();
        assert_eq!(answer["changed"], false);
        let mut dry_run = Options::default();
        dry_run.dry_run = true;
        let repair = yard.call("repair", json!({}), &dry_run).unwrap();
        let collected = yard.call("collect", json!({}), &dry_run).unwrap();
        self.let_skills_write();

        let mut view = self.on_disk();
        view.append(&mut self.set_aside(&collected["set_aside"]));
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
        // The first release's record of a link says the same, with another empty field.
        let plain = |value: &str| timeless(value).replace(r#""copy":null"#, r#""work":null"#);
        view.extend(rows(&state, &facts).iter().map(|(key, value)| (timeless(key), plain(value))));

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
        let at_first = self.on_disk();
        let old = self.settled();
        let aside_before = self.folders_out_of_place().into_keys().collect();
        self.restore(&saved);
        operation();
        let expected = Expected { saved, at_first, old, new: self.settled(), leeway, aside_before };
        assert_eq!(expected.new["links to mend"], "[[],[]]", "it leaves work undone");
        self.assert_undo_brings_folders_back(&expected);
        expected
    }

    fn assert_undo_brings_folders_back(&self, expected: &Expected) {
        let newly_aside = || -> Vec<PathBuf> {
            let aside = self.folders_out_of_place().into_iter();
            aside.filter(|(skill, _)| !expected.aside_before.contains(skill)).map(|(_, path)| path).collect()
        };
        if !newly_aside().is_empty() {
            let last = self.call("log", json!({}))["operations"][0]["id"].take();
            self.call("undo", json!({ "operation": last }));
            assert_eq!(newly_aside(), [""; 0].map(PathBuf::from), "these do not come back");
        }
    }

    /// The one check after a fault. `again` runs the operation. Returns whether the first try had taken effect.
    pub fn judge(&self, expected: &Expected, ended: Ended, again: impl FnOnce()) -> bool {
        let Expected { at_first, old, new, leeway, .. } = expected;
        let may_leave_gap = matches!(leeway, Leeway::Gap | Leeway::GapAndParts);
        let has_parts = matches!(leeway, Leeway::Parts | Leeway::GapAndParts);
        // Before any repair, no file that is to stay is missing or half written.
        let found = self.on_disk();
        let staying = at_first.iter().filter(|(key, _)| key.starts_with("file ") && new.contains_key(*key));
        // These follow the folders that there are, one by one: git's exclude file, and a file that was made for Codex.
        let follows_folders = |key: &str, text: &str| {
            key.ends_with("/exclude") || text.starts_with("600 [[skills.config]] # Skillyard")
        };
        for (key, before) in
            staying.filter(|(key, text)| !key.contains("backups/") && !follows_folders(key, text))
        {
            let is_link = |path: &Path| at_first.contains_key(&format!("link {}", path.display()));
            let is_replaceable =
                key.contains("skills/") || Path::new(&key["file ".len()..]).ancestors().any(is_link);
            let is_in_gap = may_leave_gap && is_replaceable && !found.contains_key(key);
            let found = found.get(key);
            let is_on_detour = *leeway == Leeway::Detour && old.values().any(|text| found == Some(text));
            // An upgrade makes a file writable before it gives it a later version.
            let is_unlocked = found == Some(&before.replacen("444", "644", 1)) && before.starts_with("444 ");
            assert!(
                is_in_gap || is_on_detour || is_unlocked || found == Some(before) || found == new.get(key),
                "{key} is {found:?} at once"
            );
        }

        let mut found = self.settled();
        if ended != Ended::Killed {
            accept_stand_ins(&mut found, new);
        }
        if ended == Ended::Partly {
            accept_late_update(&mut found, new);
        }
        let has_happened = found == *new;
        match ended {
            _ if has_parts && ended != Ended::Done => {}
            Ended::Refused => assert_same(&found, old, "it was refused, but changed something"),
            Ended::Done | Ended::Partly => assert_same(&found, new, "it answered, but is not done"),
            Ended::Killed if found == *old => {}
            Ended::Killed => assert_same(&found, new, "it is neither the old state nor the new one"),
        }
        if !has_happened {
            again();
            // What is done in two goes is logged so.
            let [found, new] = [self.settled(), new.clone()].map(|mut view| {
                view.retain(|fact, _| !has_parts || !fact.starts_with("log "));
                view
            });
            assert_same(&found, &new, "doing it again does not give the new state");
        }
        self.assert_undo_brings_folders_back(expected);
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
