//! Whatever only reads, and every dry run, leaves `library.git` byte for byte as it was.

use super::cases::{CASES, READS};
use super::home::{Home, approving};
use super::*;
use serde_json::{Value, json};

/// They need a directory of skills, a run, a conflict, an MCP server, a change to an import, an agent or a test.
const REFUSED_HERE: &str = "search_directory get_run conflict server patch ask_match ask_contradictions draft_cases test run_transcript";

/// A request with each field that the operation's declaration requires.
fn request_for(operation: &str, scan: &Value) -> Value {
    let declared = include_str!("../../../src-tauri/crates/core/src/api/operations.rs");
    let (_, fields) = declared.split_once(&format!(" \"{operation}\" {{")).unwrap();
    let required = fields.split_once(';').unwrap().0.split(',').filter_map(|field| field.split_once(':'));
    let filled = required.map(|(field, _)| {
        let value = match field.trim() {
            "skill" | "name" | "target" | "agent" | "id" | "first" | "second" => json!("notes"),
            "path" => json!("SKILL.md"),
            "folder" => json!(".claude/skills/notes"),
            "project" => json!("app"),
            "text" | "base" | "typed" | "outside" => {
                json!("---\nname: Notes\ndescription: Takes notes.\n---\n")
            }
            "field" | "value" => json!("license"),
            "code" => json!("name_style"),
            "limit" | "run" | "test" => json!(10),
            "tree" => scan["found"][0]["tree"].clone(),
            "scan" => scan["id"].clone(),
            other => panic!("give {other} a value"),
        };
        (field.trim().to_owned(), value)
    });
    Value::Object(filled.collect())
}

#[test]
fn no_read_stores_anything() {
    let mut home = Home::furnished();
    home.user.set("SKILLYARD_DIRECTORY_URL", format!("file://{}", home.at("none").display()));
    home.call("try_draft", json!({ "name": "notes", "on": true, "project": "app" }));
    home.draft_notes("Not in any snapshot.");
    home.write("yard/drafts/notes/cache.bin", vec![7; 5 << 20]);
    home.replace(".claude/skills/notes/SKILL.md", "in meetings", "in lectures");
    home.skill(".claude/skills", "stray", "Was here first.", "Stray.");
    home.skill("more", "maps", "Draws maps.", "North.");
    let (before, yard) = (home.files("yard/library.git"), home.open());
    let scan = yard.call("scan", json!({ "source": "./more" }), &approving()).unwrap();
    let mut refused = Vec::new();
    for operation in READS.split_whitespace().chain(["list"]) {
        let answer = yard.call(operation, request_for(operation, &scan), &approving());
        if let Err(error) = answer {
            eprintln!("{operation}: {error}");
            refused.push(operation);
        }
        assert!(home.files("yard/library.git") == before, "{operation} stored something");
    }
    refused.retain(|operation| !REFUSED_HERE.split(' ').any(|it| it == *operation));
    assert_eq!(refused, [""; 0], "these read nothing, so they prove nothing");

    // Nor does the next write store what they read.
    yard.call("set_global", json!({ "skills": ["rota"], "on": false }), &approving()).unwrap();
    let stored =
        Ran::of(&mut home.program("git", "-C yard/library.git cat-file --batch-all-objects --batch-check"));
    assert!(!stored.exits(0).stdout.contains(&format!(" blob {}\n", 5 << 20)));
}

/// Outside a soak, each operation's first case, and those of a sync.
#[test]
fn no_dry_run_stores_anything() {
    let home = Home::furnished();
    let furnished = home.save();
    let mut dry_run = approving();
    dry_run.dry_run = true;
    let is_tried = |name: &str| is_soak() || !name.contains('/') || name.starts_with("sync");
    // A first start has no repository to compare with.
    for case in CASES.iter().filter(|case| is_tried(case.name) && case.name != "list/first-start") {
        home.restore(&furnished);
        let request = (case.prepare)(&home);
        let (yard, before) = (home.open(), home.files("yard/library.git"));
        yard.call(case.operation, request, &dry_run).unwrap_or_else(|error| panic!("{}: {error}", case.name));
        assert!(home.files("yard/library.git") == before, "the dry run of {} stored something", case.name);
    }
}
