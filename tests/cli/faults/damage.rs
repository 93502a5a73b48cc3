//! Databases and working folders that are deleted or corrupt, also while a process has them open.

use super::home::Home;
use super::soundness::*;
use super::*;
use serde_json::{Value, json};
use skillyard_core::{Options, Yard};
use std::fs;

const PAGE: usize = 4096;

type Harm = (String, Box<dyn Fn(&mut Vec<u8>) -> bool>);

/// Ways to ruin a file of so many pages. One that gives false deletes it. Outside a soak, only some pages get theirs.
fn harms(pages: usize) -> Vec<Harm> {
    let harm = |name: &str, change: fn(&mut Vec<u8>)| -> Harm {
        (name.to_owned(), Box::new(move |bytes| (change(bytes), true).1))
    };
    let mut harms = vec![
        ("deleted".to_owned(), Box::new(|_: &mut Vec<u8>| false) as _),
        harm("emptied", Vec::clear),
        harm("overwritten", |bytes| bytes.fill(b'x')),
        harm("cut in half", |bytes| bytes.truncate(bytes.len() / 2 + 100)),
    ];
    for page in (1..pages).step_by(if is_soak() { 1 } else { pages / 3 }) {
        let noise = move |bytes: &mut Vec<u8>| {
            // Now the whole page, now only the rows at its end.
            let start = page * PAGE + page % 2 * (PAGE - 600);
            fastrand::Rng::with_seed(page as u64).fill(&mut bytes[start..(page + 1) * PAGE]);
            true
        };
        harms.push((format!("noise in page {page}"), Box::new(noise)));
    }
    harms
}

fn harms_of(home: &Home, file: &str) -> Vec<Harm> {
    harms(home.at(file).metadata().unwrap().len() as usize / PAGE)
}

/// By another process, since closing a file here would drop this one's locks on it. Returns what it now holds.
fn inflict(home: &Home, file: &str, sound: &[u8], (name, harm): &Harm) -> Option<Vec<u8>> {
    eprintln!("{file}: {name}");
    let mut bytes = sound.to_vec();
    if !harm(&mut bytes) {
        home.delete(file);
        return None;
    }
    home.write("../ruined", &bytes);
    Ran::of(&mut home.program("cp", &format!("../ruined {file}"))).exits(0);
    Some(bytes)
}

#[track_caller]
fn ask(yard: &Yard, operation: &str, request: Value) -> Value {
    yard.call(operation, request, &Options::default()).unwrap_or_else(|error| panic!("{operation}: {error}"))
}

#[test]
fn the_index_is_made_again() {
    let home = Home::furnished();
    let answers =
        |yard: &Yard| [ask(yard, "list", json!({})), ask(yard, "search", json!({ "text": "chores" }))];
    let before = (answers(&home.open()), home.assert_sound());
    let (saved, sound) = (home.save(), fs::read(home.at("yard/index.db")).unwrap());
    for (number, harm) in harms_of(&home, "yard/index.db").iter().enumerate() {
        for is_open in [false, true]
            .into_iter()
            .filter(|is_open| is_soak() || number < 1 || *is_open == (number % 2 == 1))
        {
            home.restore(&saved);
            let open = is_open.then(|| home.open());
            inflict(&home, "yard/index.db", &sound, harm);
            let yard = open.unwrap_or_else(|| home.open());
            assert_eq!(answers(&yard), before.0);
            // Damage that no question has met is found here.
            ask(&yard, "repair", json!({}));
            assert_eq!(answers(&yard), before.0);
            assert_same(&home.assert_sound(), &before.1, &harm.0);
        }
    }
}

/// With flags of every kind that agents' folders can prove.
fn with_flags() -> Home {
    let home = Home::furnished();
    home.call("pin", json!({ "skill": "notes", "version": "1" }));
    home.call("install", json!({ "skills": ["spare"], "agents": ["codex"] }));
    home.call("edit", json!({ "skill": "rota" }));
    home.call("try_draft", json!({ "name": "rota", "on": true }));
    home.skill("writing", "deploy", "Deploys.\naccess: write", "Go.");
    home.call("add", json!({ "source": "./writing", "install": true }));
    home
}

#[test]
fn skills_versions_and_flags_come_back_without_the_state() {
    let home = with_flags();
    let is_proven = |fact: &String| {
        let kinds =
            ["entry ", "version ", "source ", "install ", "draft ", "settings", "file ", "link .", "in git"];
        // Codex's entries are for projects, which nothing on disk names.
        kinds.iter().any(|kind| fact.starts_with(kind))
            && !fact.contains("backups/")
            && !fact.contains("config.toml")
    };
    let proven = |view: View| -> View { view.into_iter().filter(|(fact, _)| is_proven(fact)).collect() };
    let before = proven(home.assert_sound());
    let (saved, sound) = (home.save(), fs::read(home.at("yard/state.db")).unwrap());
    let mut recoveries = 0;
    for (number, harm) in harms_of(&home, "yard/state.db").iter().enumerate() {
        for is_open in [false, true]
            .into_iter()
            .filter(|is_open| is_soak() || number < 2 || *is_open == (number % 2 == 1))
        {
            home.restore(&saved);
            let open = is_open.then(|| home.open());
            let ruined = inflict(&home, "yard/state.db", &sound, harm);
            let yard = open.unwrap_or_else(|| home.open());
            ask(&yard, "list", json!({}));
            ask(&yard, "repair", json!({}));
            assert_same(&proven(home.assert_sound()), &before, &harm.0);

            // Noise in a part of a page that holds nothing does no harm.
            if let Some(notice) = yard.take_notice() {
                recoveries += 1;
                if let Some(ruined) = ruined {
                    assert!(fs::read(&notice.wording.values["kept"]).unwrap() == ruined, "{}", harm.0);
                }
            } else {
                assert!(harm.0.starts_with("noise"), "nobody was told of: {}", harm.0);
            }
            // The handle that was open writes to the new file, and no number is given out twice.
            assert_eq!(ask(&yard, "publish", json!({ "name": "notes" }))["version"], "3");
            assert!(home.assert_sound().contains_key("version custom:notes@3"));
        }
    }
    if is_soak() {
        tell(format!("state.db: {recoveries} recoveries"));
    }
}

#[test]
fn the_user_is_told_until_the_links_are_mended() {
    let home = Home::furnished();
    let other = home.open();
    home.call("set_category", json!({ "skills": ["rota"], "category": "home" }));
    home.delete("yard/state.db");
    assert_has(home.run("list").exits(0).stderr, &["database was lost", "add your projects"]);
    assert_eq!(home.run("list").exits(0).stderr, "");
    assert_eq!(each(&home.json("doctor")["problems"], "code"), ["codex_switch_stale", "state_recovered"]);
    assert_eq!(ask(&other, "log", json!({}))["operations"][0]["summary"], "Rebuilt the Library's database");
    assert_eq!(home.json("doctor --fix")["problems"], json!([]));

    let before = home.files("app");
    assert_eq!(home.json("project sync --project app")["links"], json!([]));
    assert_eq!(home.files("app"), before);
    home.assert_sound();
}

#[test]
fn damage_outside_the_records_costs_nothing() {
    let home = Home::furnished();
    let before = home.assert_sound();
    let database = rusqlite::Connection::open(home.at("yard/state.db")).unwrap();
    let query = "SELECT rootpage FROM sqlite_schema WHERE name = 'records_by_name'";
    let page = database.query_row(query, [], |row| row.get::<_, u32>(0)).unwrap() as usize;
    drop(database);
    let mut bytes = fs::read(home.at("yard/state.db")).unwrap();
    bytes[(page - 1) * PAGE..page * PAGE].fill(0);
    home.write("yard/state.db", bytes);
    assert_has(home.run("show notes").exits(0).stderr, &["was damaged", "backups", "all there"]);
    let mut after = home.assert_sound();
    after.retain(|fact, _| !fact.contains("backups/"));
    assert_same(&after, &before, "the records and the log");
    assert_has(home.ok("undo"), &["Undone"]);
}

#[test]
fn changed_and_set_aside_folders_outlive_the_state() {
    let home = Home::furnished();
    home.call("set_enabled", json!({ "skills": ["rota"], "on": false }));
    home.replace(".claude/skills/notes/SKILL.md", "Two.", "Changed in place.");
    home.delete("yard/state.db");
    home.call("repair", json!({}));
    home.call("install", json!({ "skills": ["rota"] }));
    home.call("project_sync", json!({ "project": "app" }));
    assert_has(home.read(".claude/skills/notes/SKILL.md"), &["Changed in place."]);
    assert!(home.folders_out_of_place().is_empty());
}

#[test]
fn a_deleted_working_folder_is_made_again_and_a_damaged_one_is_reverted() {
    let home = Home::furnished();
    let before = home.assert_sound();
    let folder = home.at("app/.claude/skills/notes");
    home.delete(&folder);
    home.call("repair", json!({}));
    assert_same(&home.assert_sound(), &before, "deleted");

    // Rot keeps a file's size and date.
    let file = home.at(".claude/skills/notes/references/more.md");
    let date = file.metadata().unwrap().modified().unwrap();
    home.write(&file, [0; 4]);
    fs::File::open(&file).unwrap().set_modified(date).unwrap();
    home.delete(folder.join("references"));
    let changed = home.call("changes", json!({}))["changed"].take();
    let files: Vec<_> = changed.as_array().unwrap().iter().map(|folder| &folder["files"]).collect();
    assert_eq!(files, [&json!(["references/more.md"]); 2]);
    home.call("revert", json!({ "skill": "notes" }));
    let mut after = home.assert_sound();
    after.retain(|_, text| !text.contains(r#""action":"revert""#));
    assert_same(&after, &before, "reverted");
}

#[test]
fn agents_keep_their_skills_when_the_whole_library_is_deleted() {
    let home = Home::furnished();
    let mut before = home.on_disk();
    before.retain(|fact, _| !fact.contains(" yard/"));
    home.delete("yard");
    assert_same(&home.on_disk(), &before, "with no Library");
    home.call("repair", json!({}));
    // It cannot tell that the project's folder is still a double, so Codex gets that back.
    assert_eq!(home.read(".codex/config.toml"), "");
    before.remove("file .codex/config.toml");
    let mut after = home.on_disk();
    after.retain(|fact, _| before.contains_key(fact));
    assert_same(&after, &before, "with a new Library");
}
