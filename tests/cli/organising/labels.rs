use crate::git_host::{Host, publish};
use crate::support::*;
use serde_json::json;

fn names(user: &User, command: &str) -> Vec<String> {
    each(&user.json(command)["skills"], "name").into_iter().map(String::from).collect()
}

#[test]
fn a_set_takes_the_last_ones_place_and_a_manifest_gets_plain_names() {
    let user = User::new();
    user.project("app");
    user.ok("install code-review");
    user.ok("set add writing translate meeting-notes pdf-extract");
    user.ok("set add data csv-analysis pdf-extract");
    user.ok("set use writing");
    user.ok("project add translate --project app");
    user.ok("set use data");
    let is_global = |name| user.linked("", name).is_some();
    assert_eq!(["code-review", "csv-analysis", "pdf-extract"].map(is_global), [true; 3]);
    assert_eq!(["translate", "meeting-notes"].map(is_global), [false; 2]);
    assert!(user.linked("app", "translate").is_some());
    user.ok("undo");
    assert_eq!(["translate", "csv-analysis"].map(is_global), [true, false]);

    user.ok("set use data --project app");
    assert_eq!(names(&user, "list --project app"), ["csv-analysis", "pdf-extract", "translate"]);
    assert!(!user.read("app/skillyard.json").contains("data"));
    assert_eq!(user.refused("set use writng")["hint"], "Did you mean writing?");
    user.ok("set remove data");
    assert_eq!(each(&user.json("set list")["sets"], "name"), ["writing"]);
}

#[test]
fn search_finds_tags_and_notes_and_forgives_a_typo() {
    let user = User::new();
    user.ok("tag translate Polyglot 周报");
    user.ok("note csv-analysis 'Ask Zebedee first'");
    assert_eq!(names(&user, "list --tag polyglot"), ["translate"]);
    for (text, name) in [
        ("周报", "translate"),
        ("zebedee", "csv-analysis"),
        ("tranlsate", "translate"),
        ("pfd extract", "pdf-extract"),
    ] {
        assert_eq!(names(&user, &format!("search {text}"))[0], name);
    }
    assert_has(user.ok("search polyglot"), &["Built in"]);
    assert_eq!(names(&user, "search qqqqq"), [""; 0]);
}

#[test]
fn they_travel_and_neither_machines_words_are_lost() {
    let home = Host::new();
    let [desk, laptop] = [(); 2].map(|()| User::new());
    publish(&desk, "tea", "Warm the pot.");
    for user in [&desk, &laptop] {
        user.ok(&format!("remote add home {}", home.url));
        user.ok("sync");
    }
    for command in [
        "tag tea hot",
        "note tea Desk",
        "set add drinks tea",
        "manual tea on",
        "agents give codex tea --off",
        "sync",
    ] {
        desk.ok(command);
    }
    for command in ["tag tea green", "note tea Laptop", "favourite tea on", "sync"] {
        laptop.ok(command);
    }
    let assert_whole = |user: &User| {
        user.ok("sync");
        let tea = user.json("show tea");
        let facts = ["tags", "note", "sets", "manual", "favourite", "agents"].map(|field| tea[field].clone());
        assert_eq!(
            json!(facts),
            json!([["green", "hot"], "Desk\n\nLaptop", ["drinks"], true, true, ["claude-code"]])
        );
        assert_has(user.read(".claude/settings.json"), &["user-invocable-only"]);
    };
    assert_whole(&desk);
    assert_whole(&laptop);

    // The first release writes a record without what it does not know.
    desk.git("", &format!("clone -q {} clone", home.url));
    let (path, bytes) =
        desk.files("clone/library").into_iter().find(|(it, _)| it.ends_with("tea/record.json")).unwrap();
    let mut record: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
    record.as_object_mut().unwrap().remove("labelling").unwrap();
    desk.write(desk.home.join("clone/library").join(path), record.to_string());
    desk.commit("clone");
    desk.git("clone", "push -q");
    assert_whole(&laptop);
}
