//! A disk that is really full, and folders that may not be written or are gone.

use super::home::Home;
use super::soundness::*;
use super::*;
use serde_json::{Value, json};
use std::os::unix::fs::MetadataExt;
use std::{env, fs};

/// Set for the test's second run, in a namespace of its own, where its temporary folder is a small tmpfs.
const ON_SMALL_DISK: &str = "SKILLYARD_TEST_SMALL_DISK";
const DISK_BYTES: usize = 12 << 20;
const PAGE: u64 = 4096;

fn fill_leaving(ballast: &std::path::Path, pages: u64) {
    let mut file = fs::File::create(ballast).unwrap();
    // Never more than this, whichever disk it is.
    let full = file.write_all(&vec![0; DISK_BYTES]).unwrap_err();
    assert_eq!(full.kind(), std::io::ErrorKind::StorageFull);
    file.set_len(file.metadata().unwrap().len() - pages * PAGE).unwrap();
}

#[test]
fn a_full_disk_leaves_the_old_state_or_the_new() {
    if env::var_os(ON_SMALL_DISK).is_none() {
        if is_allowed("a full disk", "unshare --map-root-user --mount mount -t tmpfs tmpfs /tmp") {
            let folder = tempfile::tempdir().unwrap();
            let script = format!("mount -t tmpfs -o size={DISK_BYTES} tmpfs \"$TMPDIR\" && exec \"$@\"");
            let mut unshare = Command::new("unshare");
            unshare.args(["--map-root-user", "--mount", "sh", "-c", &script, "sh"]);
            with_test(&mut unshare, "disks::a_full_disk_leaves_the_old_state_or_the_new");
            let ran = Ran::of(unshare.env(ON_SMALL_DISK, "1").env("TMPDIR", folder.path())).exits(0);
            assert_has(ran.stdout, &["1 passed"]);
            ran.stderr.lines().filter(|line| is_soak() && !line.starts_with('$')).for_each(tell);
        }
        return;
    }
    let home = Home::furnished();
    home.skill("more", "maps", "Draws maps.", &"North. ".repeat(3000));
    let (furnished, ballast) = (home.save(), home.home.with_file_name("ballast"));
    let commands = [
        "publish notes",
        "add more --install",
        "project add spare --project app",
        "edit rota --path",
        "disable rota",
    ];
    for command in &commands[..if is_soak() { commands.len() } else { 2 }] {
        home.restore(&furnished);
        let again = || drop(home.ok(command));
        let expected = home.expect(Leeway::None, again);
        let mut endings = Vec::new();
        for pages in (0..).step_by(if is_soak() { 1 } else { 11 }) {
            home.restore(&expected.saved);
            fill_leaving(&ballast, pages);
            let ran = home.run(&format!("{command} --json"));
            fs::remove_file(&ballast).unwrap();
            endings.push(ending(&ran));
            home.judge(&expected, ending(&ran), again);
            if ran.code == Some(0) {
                break;
            }
            assert!(
                ["room", "space", "full"].iter().any(|cause| ran.stdout.contains(cause)),
                "{}",
                ran.stdout
            );
        }
        assert!(endings[0] == Ended::Refused && !endings.contains(&Ended::Killed), "{endings:?}");
        let partly = endings.iter().filter(|ended| **ended == Ended::Partly).count();
        tell(format!("{command}: {} full disks, {partly} after its commit", endings.len() - 1));
    }
}

/// Root may write anywhere, so it becomes another user, who owns the same files and has no special rights.
const AS_USER: &str = "unshare --map-user=1000 --map-group=1000";

fn is_root(home: &Home) -> bool {
    home.home.metadata().unwrap().uid() == 0
}

/// `wrapper` is a program that starts it, or nothing.
pub fn command_as_user(home: &Home, wrapper: &str, command: &str) -> Command {
    let prefix = if is_root(home) { AS_USER } else { "" };
    home.program("env", &format!("{prefix} {wrapper} '{SKILLYARD}' {command} --json"))
}

#[track_caller]
pub fn as_user(home: &Home, command: &str, code: i32) -> Value {
    Ran::of(&mut command_as_user(home, "", command)).exits(code).document()
}

pub fn furnished_for_user() -> Option<Home> {
    let home = Home::furnished();
    (!is_root(&home) || is_allowed("read-only folders", &format!("{AS_USER} true"))).then_some(home)
}

#[test]
fn a_read_only_agent_folder_blocks_no_other_and_catches_up() {
    let Some(home) = furnished_for_user() else { return };
    let saved = home.save();
    for (command, mode) in
        [("publish notes", 0), ("install spare", 0o555), ("disable rota", 0o555), ("disable rota", 0)]
    {
        home.restore(&saved);
        let expected = home.expect(Leeway::None, || drop(home.ok(command)));
        home.restore(&saved);
        home.chmod(".claude/skills", mode);
        let failures = as_user(&home, command, 1)["failures"].take();
        let problems = as_user(&home, "doctor", 1)["problems"].take();
        home.chmod(".claude/skills", 0o755);
        assert_eq!(each(&failures, "code"), ["link_failed"], "{command}");
        assert_has(failures[0]["message"].to_string(), &[".claude/skills/", "denied"]);
        assert!(each(&problems, "code").iter().any(|code| code.starts_with("link_")), "{problems}");
        // The other agent reads what is installed already through that very folder.
        let is_other =
            |key: &str| key.starts_with("file app/") || key.starts_with("file .agents/skills/spare/");
        let others = |view: &View| view.clone().into_iter().filter(|(key, _)| is_other(key)).collect();
        assert_same(&others(&home.on_disk()), &others(&expected.new), "the other folders");
        if (command, mode) == ("disable rota", 0) {
            // While Codex could not read the global folder of notes, it got the project's back.
            home.call("set_enabled", json!({ "skills": ["notes"], "on": true }));
        }
        home.judge(&expected, Ended::Partly, || unreachable!());
    }
}

#[test]
fn a_read_only_project_catches_up_unless_another_change_comes_first() {
    let Some(home) = furnished_for_user() else { return };
    let command = "project add spare --project app";
    let expected = home.expect(Leeway::None, || drop(home.ok(command)));
    let fail = || {
        home.restore(&expected.saved);
        home.chmod("app", 0o555);
        assert_has(as_user(&home, command, 1)["error"].to_string(), &["app/", "denied"]);
    };
    fail();
    assert!(each(&as_user(&home, "doctor", 0)["problems"], "code").contains(&"unfinished"));
    as_user(&home, "doctor --fix", 0);
    home.chmod("app", 0o755);
    home.judge(&expected, Ended::Partly, || unreachable!());

    // What was undone must not happen after all.
    fail();
    assert!(each(&as_user(&home, "undo", 0)["warnings"], "code").contains(&"given_up"));
    home.chmod("app", 0o755);
    home.assert_sound();
    assert!(!home.read("app/skillyard.json").contains("spare"));
}

#[test]
fn a_draft_that_is_edited_before_a_failed_change_is_finished_stays() {
    let Some(home) = furnished_for_user() else { return };
    home.chmod("yard/drafts/notes/references", 0o555);
    as_user(&home, "discard notes --yes", 1);
    home.chmod("yard/drafts/notes/references", 0o755);
    home.write("yard/drafts/notes/references/more.md", "Written since.");
    let warnings = home.call("repair", json!({}))["warnings"].take();
    assert_eq!(each(&warnings, "code"), ["edited_meanwhile", "kept_in_backup"]);
    assert!(home.assert_sound().values().any(|text| text.ends_with("Written since.")));
}

#[test]
fn an_agent_folder_that_is_gone_or_is_no_folder() {
    let Some(home) = furnished_for_user() else { return };
    home.pause_skills();
    home.delete(".claude");
    as_user(&home, "publish notes", 0);
    assert_has(home.linked("", "notes").unwrap(), &["Three."]);
    as_user(&home, "doctor --fix", 0);
    assert!(home.linked("", "rota").is_some());

    // A file, and a link to a disk that is not mounted, are the user's.
    home.delete(".claude");
    home.write(".claude/skills", "A file.");
    assert_eq!(as_user(&home, "install spare", 1)["error"]["code"], "link_failed");
    assert_eq!(home.read(".claude/skills"), "A file.");
    home.delete(".claude/skills");
    std::os::unix::fs::symlink(home.at("unmounted/skills"), home.at(".claude/skills")).unwrap();
    as_user(&home, "doctor --fix", 1);
    assert!(!home.at("unmounted").exists());
    home.write("unmounted/skills/README.txt", super::home::FOREIGN_TEXT);
    as_user(&home, "doctor --fix", 0);
    assert!(home.linked("", "spare").is_some());
    home.assert_sound();
}

#[test]
fn a_repository_that_fails_to_open_is_not_taken_for_none() {
    if !is_allowed("a failed read of git's files", "strace -o /dev/null true") {
        return;
    }
    let home = Home::furnished();
    let mut strace = home.program("strace", "-f -o trace -e trace=statx -e inject=statx:error=EIO -P");
    strace.arg(home.at("app/.git")).arg(env!("CARGO_BIN_EXE_skillyard"));
    let ran = Ran::of(strace.args(["project", "add", "spare", "--project", "app", "--yes"])).exits(1);
    assert_has(&ran.stderr, &["app/.git"]);
    home.call("repair", json!({}));
    assert_has(home.read("app/.git/info/exclude"), &["/.claude/skills/spare"]);
}
