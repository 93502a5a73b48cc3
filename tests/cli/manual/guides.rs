//! What each written page takes for granted, and what it promises beyond an exit status.

use super::reader::Reader;
use crate::git_host::publish;
use crate::support::*;
use std::os::unix::fs::symlink;

const ANTHROPIC: &str = "github.com/anthropics/skills.git";

pub fn readme(reader: &mut Reader) {
    reader.user.skill(".claude/skills", "notes", "Takes notes. Use in meetings.", "Briefly.");
    reader.web.release(ANTHROPIC, "pdf", "Read.");
    reader.web.empty_repository("github.com/you/skills.git");
    let team = reader.web.empty_repository("github.com/acme/skills.git");
    reader.agents();
    reader.given("mkdir app && cd app");
    reader.until("skillyard update");
    reader.web.release(ANTHROPIC, "pdf", "Read closely.");
    reader.through("skillyard update");
    assert_has(reader.user.ok("show pdf@draft"), &["Read closely.", "One more step."]);
    assert_has(reader.through("skillyard run"), &["\npdf"]);
    reader.finish();
    assert_eq!(team.git(&["ls-tree", "--name-only", "main:skills"]), "pdf");
}

pub fn everyday(reader: &mut Reader) {
    reader.until("skillyard undo");
    assert_has(reader.user.linked("", "pdf-extract").unwrap(), &["One more step."]);
    reader.finish();
    assert!(!reader.user.linked("", "pdf-extract").unwrap().contains("One more step."));
}

pub fn working_folders(reader: &mut Reader) {
    assert_has(reader.through("skillyard status"), &["pdf-extract has changes in SKILL.md"]);
    assert_has(reader.through("skillyard changes"), &["+Keep tables whole."]);
    reader.until("skillyard disable");
    assert_has(reader.user.ok("show pdf-extract@1"), &["Keep tables whole."]);
    assert_has(reader.through("skillyard clean"), &["Set aside"]);
    reader.finish();
    assert_eq!(reader.user.read(".claude/skills/pdf-extract/.env"), "OCR_KEY=123\n");
}

pub fn secrets(reader: &mut Reader) {
    assert_has(reader.through("skillyard doctor"), &["skillyard purge pdf-extract .env"]);
    reader.finish();
    assert_eq!(reader.user.read(".claude/skills/pdf-extract/.env"), "OCR_KEY=123\n");
    assert!(!reader.user.json("show pdf-extract")["files"].to_string().contains(".env"));
}

pub fn writing_skills(reader: &mut Reader) {
    let skill = reader.page.example("markdown").to_owned();
    reader.through("skillyard new");
    reader.user.write(reader.user.draft("release-notes"), &skill);
    reader.until("skillyard rename");
    assert_eq!(reader.user.linked("", "release-notes"), Some(skill));
}

pub fn own_repository(reader: &mut Reader) {
    reader.user.skill("code/skills", "rota", "Plans a rota. Use for chores.", "Weekly.");
    reader.author("release-notes", 1);
    super::reference::changed_import(reader);
}

pub fn projects(reader: &mut Reader) {
    reader.given("mkdir app && cd app");
    reader.through("skillyard stage use");
    assert!(reader.user.linked("app", "web-research").is_some());
    assert!(reader.user.linked("app", "pdf-extract").is_none());
}

pub fn updates(reader: &mut Reader) {
    reader.user.skill(".claude/skills", "notes", "Takes notes. Use in meetings.", "Briefly.");
    reader.web.release(ANTHROPIC, "pdf", "Read.");
    reader.user.ok("add anthropics/skills --install");
    reader.web.release(ANTHROPIC, "pdf", "Read closely.");
    assert_has(reader.through("skillyard update --check"), &["+Read closely."]);
    reader.finish();
    assert_eq!(reader.user.json("show notes")["installed"], true);
    assert_has(reader.user.linked("", "pdf").unwrap(), &["Read closely."]);
}

pub fn teams(reader: &mut Reader) {
    reader.web.empty_repository("github.com/acme/skills.git");
    let teammate = reader.web.user();
    teammate.ok("remote add acme http://github.com/acme/skills.git --team");
    publish(&teammate, "deploy", "Carefully.");
    teammate.ok("share deploy");
    reader.author("rota", 3);
}

pub fn sync(reader: &mut Reader) {
    reader.user.ok("install pdf-extract");
    reader.web.empty_repository("github.com/you/skills.git");
}

pub fn s3(reader: &mut Reader) {
    reader.author("rota", 1);
    reader.enter_project("app");
    reader.until("skillyard handoff apply");
    // The sandbox has the file, and neither the Library nor the credentials.
    reader.given("mkdir ~/job && mv skills.json ~/job && cd ~/job");
    reader.given("export SKILLYARD_HOME=~/sandbox; unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY");
    reader.finish();
    assert!(reader.user.linked("job", "web-research").is_some());
}

pub fn site(reader: &mut Reader) {
    reader.author("house-style", 3);
    symlink(reader.user.home.join("public"), reader.web.path("skills.example.com")).unwrap();
    assert_has(reader.through("skillyard add"), &["house-style", "pdf-extract"]);
}

pub fn mcp_servers(reader: &mut Reader) {
    let _server = reader.mcp_servers("https://example.com/mcp");
    reader.given("export TRACKER_TOKEN=of-the-reader");
    reader.finish();
}

pub fn run(reader: &mut Reader) {
    reader.agents();
    reader.enter_project("app");
    reader.user.write("app/brief.pdf", "%PDF");
    assert_has(reader.through("skillyard run"), &["\nweb-research\n"]);
}

pub fn connections(reader: &mut Reader) {
    let accounts = reader.accounts();
    reader.program("pass", "echo of-the-reader");
    reader.sign_in(&accounts, "skillyard connect wiki");
    reader.finish();
}

pub fn preview(reader: &mut Reader) {
    reader.enter_project("app");
}

pub fn http(reader: &mut Reader) {
    reader.edit("pdf-extract");
    // The usual port may be in use on this machine.
    let help = reader.user.ok("serve --help");
    let usual = help.split_once("[default:").and_then(|(_, rest)| rest.split_once(']')).unwrap().0.trim();
    reader.fill_in("skillyard serve", "skillyard serve --port 0");
    reader.through("skillyard serve");
    let url = reader.sees("Listening on ");
    reader.fill_in(&format!("http://127.0.0.1:{usual}"), &url);
    reader.finish();
    assert_has(reader.user.ok("history pdf-extract"), &["Keep tables whole"]);
}

pub fn formats(reader: &mut Reader) {
    reader.given("unset SKILLYARD_HOME; skillyard edit pdf-extract && skillyard publish pdf-extract");
    reader.fill_in("NAME", "pdf-extract");
    assert_has(reader.through("git"), &["+One more step."]);
}

pub fn testing(reader: &mut Reader) {
    reader.skill_to_test();
}
