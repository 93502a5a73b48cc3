//! Exporting a well-known index.

use crate::servers::Http;
use crate::support::*;
use serde_json::json;
use std::os::unix::fs::PermissionsExt;

const FOLDER: &str = "public/.well-known/agent-skills";
const INDEX: &str = "public/.well-known/agent-skills/index.json";

fn author() -> User {
    let user = User::new();
    user.ok("new rota --description 'Plans a rota. Use for chores.'");
    user.ok("publish rota");
    user.write(user.draft("rota").with_file_name("references/周报.md"), "More.\n");
    user.ok("publish rota");
    user
}

#[test]
fn is_the_same_every_time_and_installs_the_same_files() {
    let user = author();
    user.ok("site rota csv-analysis --to public --dry-run");
    assert!(!user.home.join("public").exists());
    let site = user.json("site rota csv-analysis --to public");
    assert_eq!(each(&site["skills"], "change"), ["added", "added"]);
    user.ok("site csv-analysis rota@2 rota --to again");
    assert!(user.files("public") == user.files("again"));
    assert_eq!(user.home.join(INDEX).metadata().unwrap().permissions().mode() & 0o777, 0o644);

    let (server, reader) = (Http::files(user.home.join("public")), User::new());
    let added = reader.json(&format!("add {} --skill rota --install", server.url));
    assert_eq!(added["skipped"], json!([]));
    assert!(reader.files(".claude/skills/rota/") == user.files(".claude/skills/rota/"));
    assert_eq!(reader.read(".claude/skills/rota/references/周报.md"), "More.\n");
}

#[test]
fn again_changes_only_its_own_files() {
    let user = author();
    user.write(format!("{FOLDER}/notes.txt"), "Mine.");
    user.ok("site rota@1 translate csv-analysis --to public");
    user.write(INDEX, format!("\u{feff}{}", user.read(INDEX).replace('\n', "\r\n")));
    let site = user.json("site rota translate --to public");
    assert_eq!(each(&site["skills"], "change"), ["updated", "unchanged"]);
    assert_eq!(site["removed"], json!(["csv-analysis"]));
    let files = user.files(FOLDER);
    assert_eq!(files.len(), 5, "the folder, the index, two archives and the user's file: {:?}", files.keys());

    let archive = files.keys().find(|path| path.to_str().unwrap().starts_with("rota-")).unwrap();
    let archive = format!("{FOLDER}/{}", archive.display());
    let index = user.read(INDEX);
    for (path, content) in
        [(&*archive, "Mine."), (INDEX, &index.replace("Plans", "Makes")), (INDEX, r#"{"skills": []}"#)]
    {
        user.write(path, content);
        let before = user.files("public");
        assert_has(user.refused("site rota --to public")["message"].to_string(), &[path]);
        assert!(user.files("public") == before);
    }
}

#[test]
fn what_the_format_refuses_is_named_all_at_once() {
    let user = author();
    user.skill("mine", "周报", "Writes a report.", "");
    user.skill("mine", "wordy", &"😀".repeat(513), "");
    user.skill("mine", "crowded", "Has many files.", "");
    (0..1000).for_each(|number| user.write(format!("mine/crowded/{number}"), ""));
    user.write("mine/bare/SKILL.md", "No header.\n");
    user.ok("add mine");
    user.ok("new unfinished");
    let error = user.refused("site 周报 wordy crowded bare unfinished rota@1 rota@2 translate --to public");
    let causes =
        ["only a-z", "1,024 characters", "1,000 files", "no description", "only a draft", "named twice"];
    assert_eq!(error["details"].as_array().unwrap().len(), causes.len());
    assert_has(error["details"].to_string(), &causes);
    assert!(!user.home.join("public").exists());
}
