//! Working folders that are read-only, on a drive that is away or on another disk, or being written to.
//! Each is reported, holds up no other, and loses nothing.

use super::disks::{as_user, command_as_user, furnished_for_user};
use super::home::Home;
use super::soundness::*;
use super::*;
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, symlink};
use std::process::Stdio;

/// What is in the global folder of a skill.
fn of_skill(view: &View, name: &str) -> View {
    let prefix = format!("file .claude/skills/{name}/");
    view.clone().into_iter().filter(|(fact, _)| fact.starts_with(&prefix)).collect()
}

#[track_caller]
fn assert_reported(problems: &Value, code: &str, parts: &[&str]) {
    let mut found = problems.as_array().unwrap().iter().filter(|problem| problem["code"] == code);
    let is_meant = |problem: &Value| parts.iter().all(|part| problem["message"].to_string().contains(part));
    assert!(found.any(is_meant), "no {code} with {parts:?} in {problems:#}");
}

#[test]
fn a_read_only_folder_stays_whole_at_its_version_and_catches_up() {
    let Some(home) = furnished_for_user() else { return };
    // It is written before the read-only subfolder is met, and must go again.
    home.write("yard/drafts/notes/assets/new.txt", "New.");
    let expected = home.expect(Leeway::None, || drop(home.ok("publish notes")));
    for folder in [".claude/skills/notes", ".claude/skills/notes/references"] {
        home.restore(&expected.saved);
        home.chmod(folder, 0o555);
        assert_reported(&as_user(&home, "publish notes", 1)["failures"], "link_failed", &[folder, "denied"]);
        assert_reported(&as_user(&home, "doctor", 1)["problems"], "link_outdated", &[".claude/skills/notes"]);
        assert_same(&of_skill(&home.on_disk(), "notes"), &of_skill(&expected.old, "notes"), folder);
        assert_has(home.linked("app", "notes").unwrap(), &["Three."]);
        home.chmod(folder, 0o755);
        home.judge(&expected, Ended::Partly, || unreachable!());
    }
}

#[test]
fn an_update_that_a_folder_cannot_take_is_not_logged_as_done() {
    let Some(home) = furnished_for_user() else { return };
    home.replace("source/rota/SKILL.md", "Weekly.", "Daily.");
    home.chmod(".claude/skills/rota", 0o555);
    let summary = as_user(&home, "update", 1)["summary"].take();
    assert_eq!(summary, "Fetched a new version of rota, which your agents do not have yet");
    assert_eq!(home.call("log", json!({}))["operations"][0]["summary"], summary);
    home.chmod(".claude/skills/rota", 0o755);
}

#[test]
fn a_read_only_folder_that_cannot_be_set_aside_stays() {
    let Some(home) = furnished_for_user() else { return };
    let expected = home.expect(Leeway::None, || drop(home.ok("disable rota")));
    home.restore(&expected.saved);
    home.chmod(".claude/skills/rota", 0o555);
    let failures = as_user(&home, "disable rota", 1)["failures"].take();
    assert_reported(&failures, "link_failed", &[".claude/skills/rota", "denied"]);
    assert_same(&of_skill(&home.on_disk(), "rota"), &of_skill(&expected.old, "rota"), "its files");
    assert_eq!(home.linked("app", "rota"), None);
    home.chmod(".claude/skills/rota", 0o755);
    home.judge(&expected, Ended::Partly, || unreachable!());
}

#[test]
fn a_folder_with_a_read_only_subfolder_goes_and_returns() {
    let Some(home) = furnished_for_user() else { return };
    let before = of_skill(&home.assert_sound(), "notes");
    // The global one has local files and is set aside. The project's has none.
    let subfolders = [".claude/skills/notes/references", "app/.claude/skills/notes/references"];
    subfolders.iter().for_each(|folder| home.chmod(folder, 0o555));
    as_user(&home, "disable notes", 0);
    assert_eq!([home.linked("", "notes"), home.linked("app", "notes")], [None, None]);
    home.let_skills_write();
    as_user(&home, "enable notes", 0);
    assert_eq!(home.at(subfolders[0]).metadata().unwrap().mode() & 0o777, 0o555);
    assert_has(home.linked("app", "notes").unwrap(), &["Two."]);
    assert_same(&of_skill(&home.assert_sound(), "notes"), &before, "its files");
    subfolders.iter().for_each(|folder| home.chmod(folder, 0o755));
}

#[test]
fn an_agent_folder_on_a_drive_that_is_away_catches_up_when_it_is_back() {
    let Some(home) = furnished_for_user() else { return };
    let rename = |from: &str, to: &str| fs::rename(home.at(from), home.at(to)).unwrap();
    fs::create_dir(home.at("drive")).unwrap();
    rename(".claude/skills", "drive/skills");
    symlink(home.at("drive/skills"), home.at(".claude/skills")).unwrap();
    home.call("repair", json!({}));
    let saved = home.save();
    for (command, name) in
        [("publish notes", "notes"), ("disable rota", "rota"), ("remove rota --yes", "rota")]
    {
        home.restore(&saved);
        let expected = home.expect(Leeway::None, || drop(home.ok(command)));
        let in_project = |view: &View| -> View {
            view.clone().into_iter().filter(|(fact, _)| fact.starts_with("file app/")).collect()
        };
        home.restore(&saved);
        rename("drive", "unplugged");
        assert_reported(&as_user(&home, command, 1)["failures"], "folder_away", &[name]);
        assert_reported(&as_user(&home, "doctor", 1)["problems"], "folder_away", &[name]);
        as_user(&home, "doctor --fix", 1);
        assert!(!home.at("drive").exists(), "{command} writes where the drive belongs");
        assert_same(&in_project(&home.on_disk()), &in_project(&expected.new), command);
        home.let_skills_write();
        rename("unplugged", "drive");
        home.judge(&expected, Ended::Partly, || unreachable!());
    }
}

/// With `spare` installed and running in an agent's folder there.
fn with_agent_on_another_disk() -> Option<Home> {
    let home = furnished_for_user()?;
    let [near, far] = [&home.home, home.far.path()].map(|path| path.metadata().unwrap().dev());
    is_allowed("an agent's folder on another disk", &format!("test {near} != {far}")).then(|| {
        starts::spare_on_another_disk(&home);
        home
    })
}

#[test]
fn a_folder_on_another_disk_is_set_aside_there() {
    let Some(home) = with_agent_on_another_disk() else { return };
    let (before, nearby) = (home.assert_sound(), home.far.path().join("drive/.skillyard-aside"));
    let warnings = as_user(&home, "disable spare", 0)["warnings"].take();
    assert_reported(&warnings, "set_aside", &[nearby.to_str().unwrap()]);
    home.assert_sound();
    let aside = home.folders_out_of_place();
    assert_eq!(Vec::from_iter(aside.values().map(|folder| folder.parent().unwrap())), [&nearby]);

    // Its drive being away is no reason to forget it, or to make a bare folder.
    let [drive, unplugged] = ["drive", "unplugged"].map(|name| home.far.path().join(name));
    fs::rename(&drive, &unplugged).unwrap();
    as_user(&home, "clean", 0);
    assert_reported(&as_user(&home, "enable spare", 1)["failures"], "folder_away", &["spare"]);
    fs::rename(&unplugged, &drive).unwrap();

    let files =
        |view: View| -> View { view.into_iter().filter(|(fact, _)| fact.starts_with("file ")).collect() };
    assert_same(&files(home.assert_sound()), &files(before), "when it is back");
    assert!(home.folders_out_of_place().is_empty() && !nearby.exists());
}

#[test]
fn a_folder_on_another_disk_with_no_room_beside_it_is_copied_whole() {
    let Some(home) = with_agent_on_another_disk() else { return };
    let drive = home.far.path().join("drive");
    // No open file survives a move to another disk.
    let skills = home.pause_skills();
    home.chmod(&drive, 0o555);
    let warnings = as_user(&home, "disable spare", 0)["warnings"].take();
    assert_reported(&warnings, "set_aside", &["yard/aside/spare"]);
    as_user(&home, "enable spare", 0);
    home.chmod(&drive, 0o755);
    home.resume_skills(&skills);
    home.assert_sound();
    assert!(home.folders_out_of_place().is_empty());
}

/// Runs a command, which stands still while `meanwhile` runs, just as it has written `file`.
fn interrupted(home: &Home, command: &str, file: &str, meanwhile: impl FnOnce()) -> Value {
    let stopping = "strace -f -o /dev/stderr -e trace=fsync -e inject=fsync:signal=STOP:when=1";
    let mut strace = command_as_user(home, &format!("{stopping} -P '{file}'"), command);
    let mut child =
        strace.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut stops = lines.filter(|line| line.contains("stopped by SIGSTOP")).peekable();
    stops.peek().expect("it never wrote that file");
    meanwhile();
    // Each thread stops by itself, and may be gone by the time that its line is read.
    for stopped in stops {
        let thread = stopped.split(' ').next().unwrap();
        Ran::of(&mut home.program("sh", &format!("-c 'kill -CONT {thread}'")));
    }
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_file_that_is_written_during_a_checkout_keeps_what_was_written() {
    let Some(home) = furnished_for_user() else { return };
    if !is_allowed("a write during a checkout", "strace -o /dev/null true") {
        return;
    }
    let saved = home.save();
    let mut strace = command_as_user(&home, "strace -f -y -o /dev/stderr -e trace=fsync", "publish notes");
    let (trace, folder) = (Ran::of(&mut strace).exits(0).stderr, home.at(".claude/skills/notes"));
    let staged = trace.split(['<', '>']).find(|part| part.starts_with(folder.to_str().unwrap())).unwrap();
    home.restore(&saved);

    let edit = || home.replace(".claude/skills/notes/SKILL.md", "in meetings", "in lectures");
    let answer = interrupted(&home, "publish notes", staged, edit);
    assert_reported(&answer["failures"], "link_failed", &["notes/SKILL.md is being written to"]);
    assert_has(home.linked("", "notes").unwrap(), &["in lectures", "Two."]);
    assert_eq!(home.read(".claude/skills/notes/references/more.md"), "Two.");
    assert_has(home.linked("app", "notes").unwrap(), &["in meetings", "Three."]);
    home.assert_sound();
    assert_has(home.linked("", "notes").unwrap(), &["in lectures", "Three."]);
}
