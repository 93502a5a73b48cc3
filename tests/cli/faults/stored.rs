//! The homes in `tests/homes`, which earlier versions wrote with `scripts/store-home`.

use super::home::Home;
use super::local::{PROGRESS, count_rows};
use super::*;
use serde_json::json;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use walkdir::WalkDir;

pub const TOP: &str = "/tmp/skillyard-stored-home";

/// It is older than the part of the script in which skills write files.
const WITHOUT_WRITTEN_FILES: &str = "state-2.tar.xz";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// Where it was made, as its links and records say.
    Own,
    Moved,
    /// Elsewhere, while its links still lead to the original.
    Copied,
}

pub struct Stored {
    home: Home,
    /// Other tests, and other runs of them, use the same place.
    _turn: fs::File,
}

impl Deref for Stored {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.home
    }
}

impl Drop for Stored {
    fn drop(&mut self) {
        self.home.pause_skills();
        self.home.delete(TOP);
    }
}

pub fn unpacked(archive: &str, place: Place) -> Stored {
    let (mut home, turn) = (Home::empty(), fs::File::create(format!("{TOP}.lock")).unwrap());
    turn.lock().unwrap();
    home.delete(TOP);
    let archive = Path::new(REPOSITORY).join("tests/homes").join(archive);
    let unpack = |top: &Path| {
        fs::create_dir(top).unwrap();
        Ran::of(home.program("tar", "--no-same-owner -xpf").arg(&archive).current_dir(top)).exits(0);
    };
    let top = if place == Place::Own { TOP.into() } else { home.home.with_file_name("moved") };
    unpack(&top);
    if place == Place::Copied {
        unpack(Path::new(TOP));
    }
    let folder = top.join("ada");
    home.user.set("SKILLYARD_HOME", folder.join("yard"));
    home.user.set("HOME", &folder);
    home.user.home = folder;
    Stored { home, _turn: turn }
}

fn archives() -> Vec<String> {
    let entries = fs::read_dir(Path::new(REPOSITORY).join("tests/homes")).unwrap();
    let names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert!(names.len() >= 3, "an archive is never taken out");
    names
}

#[track_caller]
fn assert_linked(home: &Home, project: &str, name: &str, body: &str) {
    assert_has(home.linked(project, name).unwrap(), &[body]);
}

/// The latest operation of this kind.
#[track_caller]
fn undo(home: &Home, action: &str) {
    let log = home.json("log --limit 100")["operations"].take();
    let operation = log.as_array().unwrap().iter().find(|operation| operation["action"] == action).unwrap();
    home.ok(&format!("undo {}", operation["id"]));
}

fn assert_whole(home: &Home) {
    let listed = home.run("list --json").exits(0);
    assert_eq!(listed.stderr, "", "it must need no recovery");
    let skills = listed.document()["skills"].take();
    for (name, origin) in
        [("notes", "custom"), ("rota", "imported"), ("translate", "builtin"), ("minutes", "team")]
    {
        let skill = skills.as_array().unwrap().iter().find(|skill| skill["name"] == name).unwrap();
        let flags = json!([skill["origin"], skill["installed"], skill["enabled"]]);
        assert_eq!(flags, json!([origin, true, name != "translate"]), "{name}");
    }
    assert_eq!(each(&home.json("history notes")["versions"], "notes"), ["Says Two", "Says One"]);
    assert_has(home.ok("show notes@draft"), &["Unpublished."]);
    assert_eq!(
        each(&home.json("log")["operations"], "direction").iter().filter(|it| **it == "undid").count(),
        1
    );
    let mut remotes = home.json("remote list")["remotes"].take();
    remotes.as_array_mut().unwrap().sort_by_key(|remote| remote["name"].to_string());
    assert_eq!(each(&remotes, "name"), ["crew", "mine"]);
    assert_eq!(home.settled()["links to mend"], "[[],[]]");
    for (project, name, body) in [
        ("", "notes", "One."),
        ("app", "notes", "Two."),
        ("app", "rota", "Weekly."),
        ("", "minutes", "From the team."),
    ] {
        assert_linked(home, project, name, body);
    }
    home.ok("project check --project app");
}

#[test]
fn a_stored_home_opens_whole_and_can_be_undone_and_synced() {
    for archive in archives() {
        eprintln!("{archive}");
        let home = unpacked(&archive, Place::Own);
        assert_whole(&home);

        home.ok("undo");
        assert!(home.linked("", "translate").is_some());
        undo(&home, "pin");
        assert_linked(&home, "", "notes", "Two.");

        assert_eq!(home.json("publish notes")["version"], "3");
        home.ok("share notes --yes");
        if archive == "state-2-written.tar.xz" {
            // The first release took this file into a version when it adopted the skill.
            assert_has(home.run("sync").exits(1).stderr, &["diary is held back", "purge diary .env"]);
            home.ok("purge diary .env --yes");
            assert_has(home.read(".claude/skills/diary/.env"), &["for the diary"]);
        }
        home.ok("sync");
        assert_eq!(home.settled()["links to mend"], "[[],[]]");
        for (remote, team) in [("mine.git", false), ("crew.git", true)] {
            let other = Home::empty();
            other.call("remote_add", json!({ "name": "theirs", "url": home.at(remote), "team": team }));
            other.call("sync", json!({}));
            assert_has(other.ok("show notes"), &["Unpublished."]);
            assert_eq!(other.json("history notes")["versions"].as_array().unwrap().len(), 3, "{remote}");
        }
    }
}

/// What the script's skills wrote into the folders that agents have.
#[track_caller]
pub fn assert_written_files_are_in_place(home: &Home) {
    assert!(!home.at("yard/store").exists());
    for project in ["", "app", "shop"] {
        let folder = home.at(project).join(".claude/skills/ledger");
        assert_eq!(home.at(project).join(".agents/skills/ledger").canonicalize().unwrap(), folder);
        assert_eq!(home.read(folder.join(".env")), "KEY=for the ledger\n");
        assert_eq!(folder.join(".env").metadata().unwrap().mode() & 0o777, 0o600);
        assert_eq!(home.read(folder.join("references/rates.md")), "Ten percent.\nOr twelve.\n");
        assert_eq!(folder.join("inbox").read_dir().unwrap().count(), 0);
        assert_eq!(folder.join("current").read_link().unwrap(), Path::new("data/books.db"));
        assert_eq!(count_rows(&folder.join("data/books.db")), 3);
    }
    assert_eq!(
        each(&home.json("changes")["changed"], "name").iter().filter(|it| **it == "ledger").count(),
        3
    );
    assert_has(home.read("bot/skills/clock/zone.txt"), &["The bot's zone."]);
    assert_has(home.read(".claude/skills/diary/.env"), &["for the diary"]);
    assert_has(home.read(".claude/skills/diary/today.txt"), &["Written since."]);
    assert_has(home.read(".claude/skills/prompt/SKILL.md"), &["Kept with the dotfiles."]);
    assert_linked(home, "", "digest", "The second digest.");
    assert_linked(home, "", "mailer", "A stranger.");
    assert_linked(home, "", "sketch", "On trial.");
    assert_linked(home, "shop", "stamp", "The first stamp.");
    assert_eq!([home.linked("shop", "till"), home.linked("", "translate")], [None, None]);
    for folder in [".claude/skills", ".agents/skills"] {
        assert!(!home.at(folder).join("clock/zone.txt").exists(), "only the bot had it");
    }
    for folder in [".claude", ".agents", "bot", "app/.claude", "shop/.claude"] {
        let entries = WalkDir::new(home.at(folder).join("skills")).follow_links(true).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != PROGRESS).map(Result::unwrap) {
            assert!(entry.metadata().unwrap().mode() & 0o200 != 0, "{entry:?} is read-only");
            assert!(
                !["mailer/.env", "digest/seen.txt"].iter().any(|it| entry.path().ends_with(it)),
                "{entry:?}"
            );
        }
    }
    for folder in [".claude/skills/rota", "bot/skills/rota"] {
        assert!(!home.at(folder).is_symlink(), "{folder} must be a real folder");
    }
}

#[test]
fn what_skills_wrote_in_a_stored_home_is_there_or_returns() {
    let archives = archives().into_iter().filter(|archive| archive != WITHOUT_WRITTEN_FILES);
    for (archive, place) in archives.flat_map(|it| [(it.clone(), Place::Own), (it, Place::Moved)]) {
        eprintln!("{archive}, {place:?}");
        let home = unpacked(&archive, place);
        assert_eq!(home.settled()["links to mend"], "[[],[]]");
        assert_written_files_are_in_place(&home);

        for (action, file, text) in [
            ("set_enabled", ".claude/skills/translate/glossary.txt", "Before it was disabled."),
            ("stage_use", "shop/.claude/skills/till/float.txt", "Before the stage."),
            ("try_draft", ".claude/skills/sketch/pens.txt", "Before the trial."),
        ] {
            undo(&home, action);
            assert_has(home.read(file), &[text]);
        }
        undo(&home, "adopt");
        assert_has(home.read(".claude/skills/diary/today.txt"), &["Written since."]);
        assert_has(home.read(".claude/skills/diary/.env"), &["for the diary"]);
        assert_eq!(home.at(".claude/skills/prompt").canonicalize().unwrap(), home.at("dotfiles/prompt"));
        assert_eq!(home.settled()["links to mend"], "[[],[]]");
    }
}

#[test]
fn the_lock_of_a_stored_project_restores_its_skills_for_a_teammate() {
    for archive in archives().into_iter().filter(|archive| archive != WITHOUT_WRITTEN_FILES) {
        let (home, other) = (unpacked(&archive, Place::Own), Home::empty());
        home.commit("shop");
        other.git("", &format!("clone --quiet {}", home.at("shop").display()));
        let lock = other.read("shop/skillyard.lock");
        // The vendored one comes from the clone alone.
        other.ok(&format!("add {} --skill ledger --skill till", home.at("tools").display()));
        other.ok("project sync --frozen --project shop --yes");
        for name in ["ledger", "till", "stamp"] {
            assert_linked(&other, "shop", name, &format!("The first {name}."));
        }
        assert_eq!(other.read("shop/skillyard.lock"), lock, "{archive}");
    }
}
