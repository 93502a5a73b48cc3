//! The homes in `tests/homes`, which earlier versions wrote with `scripts/store-home`.

use super::home::Home;
use super::*;
use serde_json::json;
use std::fs;
use std::path::Path;

const TOP: &str = "/tmp/skillyard-stored-home";

fn unpacked(archive: &Path) -> Home {
    let mut home = Home::empty();
    home.delete(TOP);
    fs::create_dir(TOP).unwrap();
    Ran::of(home.program("tar", &format!("--no-same-owner -C {TOP} -xpf")).arg(archive)).exits(0);
    let folder = Path::new(TOP).join("ada");
    home.user.set("SKILLYARD_HOME", folder.join("yard"));
    home.user.set("HOME", &folder);
    home.user.home = folder;
    home
}

#[track_caller]
fn assert_linked(home: &Home, project: &str, name: &str, body: &str) {
    assert_has(home.linked(project, name).unwrap(), &[body]);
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
    // Other runs of the tests use the same place.
    let turn = fs::File::create(format!("{TOP}.lock")).unwrap();
    turn.lock().unwrap();
    let archives = fs::read_dir(Path::new(REPOSITORY).join("tests/homes")).unwrap();
    let archives: Vec<_> = archives.map(|entry| entry.unwrap().path()).collect();
    assert!(!archives.is_empty());
    for archive in archives {
        let home = unpacked(&archive);
        assert_whole(&home);

        home.ok("undo");
        assert!(home.linked("", "translate").is_some());
        let log = home.json("log --limit 100")["operations"].take();
        let pin = log.as_array().unwrap().iter().find(|operation| operation["action"] == "pin").unwrap();
        home.ok(&format!("undo {}", pin["id"]));
        assert_linked(&home, "", "notes", "Two.");

        assert_eq!(home.json("publish notes")["version"], "3");
        home.ok("share notes --yes");
        home.ok("sync");
        assert_eq!(home.settled()["links to mend"], "[[],[]]");
        for (remote, team) in [("mine.git", false), ("crew.git", true)] {
            let other = Home::empty();
            other.call("remote_add", json!({ "name": "theirs", "url": home.at(remote), "team": team }));
            other.call("sync", json!({}));
            assert_has(other.ok("show notes"), &["Unpublished."]);
            assert_eq!(other.json("history notes")["versions"].as_array().unwrap().len(), 3, "{remote}");
        }
        home.delete(TOP);
    }
}
