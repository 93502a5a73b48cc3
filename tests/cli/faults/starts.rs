//! The steps that make the home which a [case](super::cases) starts from.

use super::home::Home;
use super::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::fs;
use std::os::unix::fs::symlink;

pub const MODEL: &str = "yard/models/sentence-transformers--paraphrase-multilingual-MiniLM-L12-v2";
const ENGLISH_MODEL: &str = "yard/models/sentence-transformers--all-MiniLM-L6-v2";

/// Puts in what only the prepared home knows.
pub fn filled(home: &Home, mut request: Value) -> Value {
    if request["review"] == "REVIEW" {
        request["review"] = home.read("review").into();
    }
    if request["state"] == "STATE" {
        request["state"] = home.call("draft_states", json!({ "name": "notes" }))["states"][1]["id"].take();
    }
    request
}

/// Steps that are one operation each.
macro_rules! calls {
    ($($step:ident: $operation:literal $request:tt;)*) => {
        $(pub fn $step(home: &Home) {
            home.call($operation, filled(home, json!($request)));
        })*
    };
}

calls! {
    connected: "connect" { "name": "wiki", "from_environment": true, "setup": { "variable": "WIKI_TOKEN" } };
    copies: "set_agent_copies" { "agent": "codex", "on": true };
    disabled: "set_enabled" { "skills": ["rota"], "on": false };
    enabled: "set_enabled" { "skills": ["rota"], "on": true };
    exported: "export" { "skill": "rota", "to": "out" };
    for_codex_alone: "set_skill_agents" { "skill": "rota", "agents": ["codex"] };
    forgotten: "forget" { "skills": ["rota"] };
    marked_local: "mark_local" { "skill": "rota", "files": ["scripts/days.txt"], "on": true };
    published_in_place: "publish" { "name": "rota", "include": ["output.txt"] };
    renamed: "rename" { "skill": "notes", "to": "minutes" };
    reverted: "revert" { "skill": "rota" };
    spare_disabled: "set_enabled" { "skills": ["spare"], "on": false };
    stage_without_rota: "stage_set" { "project": "app", "stage": "one", "skills": ["notes"] };
    staged: "stage_use" { "project": "app", "stage": "one" };
    taken: "take_changes" { "skill": "rota" };
    tried: "try_draft" { "name": "notes", "on": true };
    merge_discarded: "discard_draft" { "name": "rota" };
    model_in_use: "use_model" { "folder": MODEL };
    notes_in_site: "project_add" { "project": "site", "skills": ["notes"] };
    own_rota: "publish" { "name": "rota" };
    published: "publish" { "name": "notes" };
    registered: "register" { "on": true };
    remote: "remote_add" { "name": "mine", "url": "./mine.git" };
    pushed: "sync" {};
    shared: "share" { "skills": ["notes"] };
    withdrawn: "withdraw" { "skill": "notes", "version": "2", "reason": "Wrong." };
    removed: "remove" { "skills": ["notes"] };
    request: "save_request" { "skill": "rota", "text": "Who cooks?", "should_match": true };
    secret_allowed: "allow_file" { "skill": "notes", "path": ".env" };
    server: "add_server" { "review": "REVIEW", "name": "finder", "tools": ["find"] };
    stage: "stage_set" { "project": "app", "stage": "one", "skills": ["rota"] };
    synced: "project_sync" { "project": "site" };
    updated: "update" {};
    vendored: "project_vendor" { "project": "app" };
}

pub fn more_skills(home: &Home) {
    ["a", "b", "c", "d"].iter().for_each(|name| home.skill("more", name, "Does one thing.", name));
}

/// Enough to be written as one pack.
pub fn many_skills(home: &Home) {
    (0..32).for_each(|number| home.skill("more", &format!("skill-{number}"), "Does one thing.", ""));
}

pub fn upstream(home: &Home) {
    home.skill("upstream", "maps", "Draws maps. Use for trips.", "North.");
    home.commit("upstream");
}

pub fn bare_remote(home: &Home) {
    home.git("", "init --quiet --bare --template= mine.git");
}

pub fn team(home: &Home) {
    home.git("", "init --quiet --bare --template= crew.git");
    home.call("remote_add", json!({ "name": "crew", "url": "./crew.git", "team": true }));
}

pub fn other_machine(home: &Home) {
    let other = Home::empty();
    other.call("remote_add", json!({ "name": "mine", "url": home.at("mine.git") }));
    pushed(&other);
    other.draft_notes("Elsewhere.");
    published(&other);
    other.call("set_enabled", json!({ "skills": ["rota"], "on": false }));
    pushed(&other);
}

pub fn teammate(home: &Home) {
    let other = Home::empty();
    other.call("remote_add", json!({ "name": "crew", "url": home.at("crew.git"), "team": true }));
    other.call("new", json!({ "name": "minutes", "description": "Writes minutes. Use after meetings." }));
    other.call("publish", json!({ "name": "minutes" }));
    other.call("share", json!({ "skills": ["minutes"] }));
    other.call("team_mark", json!({ "skills": ["minutes"], "on": true }));
}

pub fn changed_upstream(home: &Home) {
    home.replace("source/rota/SKILL.md", "Weekly.", "Monthly.");
    home.write("source/rota/scripts/days.txt", "Friday\n");
}

pub fn needs_maps(home: &Home) {
    home.skill("source", "maps", "Draws maps. Use for trips.", "North.");
    home.replace("source/rota/SKILL.md", "Weekly.", "First read ../maps/SKILL.md.");
}

pub fn notes_need_rota(home: &Home) {
    home.skill("yard/drafts", "notes", "Takes notes. Use in meetings.", "Use ../rota/scripts/days.txt.");
}

pub fn builds(home: &Home) {
    for agent in [".claude", ".opencode"] {
        home.skill(format!("built/{agent}/skills"), "polish", "Polishes. Use at the end.", agent);
    }
    home.call("add", json!({ "source": "./built", "install": true }));
    home.call("set_skill_agents", json!({ "skill": "polish", "agents": ["claude-code", "opencode"] }));
    home.call("set_enabled", json!({ "skills": ["polish"], "on": false }));
}

pub fn wants_to_write(home: &Home) {
    home.replace("source/rota/SKILL.md", "name: rota", "name: rota\naccess: write");
}

pub fn edited_rota(home: &Home) {
    home.call("edit", json!({ "skill": "rota" }));
    home.replace("yard/drafts/rota/SKILL.md", "Weekly.", "Daily.");
}

/// A file takes the place of a folder, and a new folder comes.
pub fn rearranged_upstream(home: &Home) {
    home.replace("source/rota/SKILL.md", "Weekly.", "Monthly.");
    home.delete("source/rota/scripts");
    home.write("source/rota/scripts", "None any more.");
    home.write("source/rota/references/days/first.txt", "Friday\n");
}

/// In a line that the next version leaves alone.
pub fn changed_in_place(home: &Home) {
    home.replace(".claude/skills/rota/SKILL.md", "for chores", "for shifts");
    home.write(".claude/skills/rota/output.txt", "Made by a script.");
}

pub fn rewritten_by_itself(home: &Home) {
    home.write(".claude/skills/rota/scripts/days.txt", "Sunday\n");
}

pub fn conflict_in_place(home: &Home) {
    home.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Daily.");
}

pub fn spare_in_app(home: &Home) {
    home.call("project_add", json!({ "project": "app", "skills": ["spare"] }));
    home.start_skill("app", "spare");
}

pub fn spare_set_aside(home: &Home) {
    home.call("install", json!({ "skills": ["spare"] }));
    home.write(".claude/skills/spare/cache/old.txt", "Not needed.");
    spare_disabled(home);
}

pub fn spare_on_another_disk(home: &Home) {
    let folder = home.far.path().join("drive/skills");
    fs::create_dir_all(&folder).unwrap();
    symlink(&folder, home.at(".codex/skills")).unwrap();
    home.call("add_agent", json!({ "name": "Far", "folder": ".codex/skills" }));
    home.call("install", json!({ "skills": ["spare"], "agents": ["far"] }));
    home.start_skill("", "spare");
}

pub fn committed(home: &Home) {
    home.commit("app");
}

pub fn worktree(home: &Home) {
    committed(home);
    home.git("app", "worktree add --quiet ../branch");
}

pub fn worktree_in_use(home: &Home) {
    home.call("repair", json!({}));
    home.start_skill("branch", "notes");
}

pub fn unmanaged(home: &Home) {
    home.skill(".claude/skills", "mine", "Was here first.", "Mine.");
    home.write(".claude/skills/mine/node_modules/left/pad.js", "Installed.");
}

pub fn adopted(home: &Home) {
    home.call("adopt", json!({ "all": true }));
    home.start_skill("", "mine");
}

pub fn adopted_as_own(home: &Home) {
    home.call("adopt", json!({ "all": true, "own": true }));
    home.start_skill("", "mine");
}

pub fn unmanaged_on_another_disk(home: &Home) {
    symlink(home.far.path(), home.at(".codex/skills")).unwrap();
    home.skill(".codex/skills", "mine", "Was here first.", "Mine.");
    home.write(".codex/skills/mine/references/more.md", "More.");
}

pub fn in_the_way(home: &Home) {
    home.write(".claude/skills/spare/thoughts.txt", "Mine.");
}

pub fn second_home(home: &Home) {
    home.write("wsl/.claude/settings.json", "{}");
}

pub fn bot(home: &Home) {
    home.call("add_agent", json!({ "name": "Bot", "folder": "bot/skills" }));
    home.call("set_skill_agents", json!({ "skill": "rota", "agents": ["bot", "claude-code", "codex"] }));
}

pub fn hard_linked_config(home: &Home) {
    home.write(".codex/config.toml", "model = \"mine\"\n");
    fs::hard_link(home.at(".codex/config.toml"), home.at("dotfiles.toml")).unwrap();
}

pub fn reviewed(home: &Home) {
    let tool = |name| json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": { "readOnlyHint": true } });
    home.write("mcp_server.py", include_str!("../../support/mcp_server.py"));
    home.write("script.json", json!({ "tools": [tool("find"), tool("count")] }).to_string());
    let review = home.call("review_server", json!({ "command_line": "python3 mcp_server.py script.json" }));
    home.write("review", review["id"].as_str().unwrap());
}

pub fn teammates_server(home: &Home) {
    server(home);
    home.call("export", json!({ "skill": "finder", "to": "shared" }));
    home.call("remove", json!({ "skills": ["finder"] }));
    home.replace("shared/finder/mcp-server.json", "script.json", "theirs.json");
    home.call("add", json!({ "source": "./shared", "install": true }));
}

pub fn site(home: &Home) {
    home.write("site/README.md", "A project.");
}

pub fn cloned(home: &Home) {
    ["skillyard.json", "skillyard.lock"]
        .iter()
        .for_each(|file| home.write(format!("site/{file}"), home.read(format!("app/{file}"))));
}

pub fn skills_lock(home: &Home) {
    let source = format!("file://{}", home.at("upstream").display());
    let maps = json!({ "sourceType": "git", "source": source, "skillPath": "maps/SKILL.md" });
    home.write("site/skills-lock.json", json!({ "version": 1, "skills": { "maps": maps } }).to_string());
}

/// Of a version that the Library has, so nothing is downloaded.
pub fn handoff(home: &Home) {
    let tree = home.call("history", json!({ "skill": "notes" }))["versions"][1]["tree"].take();
    let notes =
        json!({ "name": "notes", "version": "1", "tree": tree, "digest": "", "url": "http://127.0.0.1/" });
    let mut handoff = json!({ "stage": null, "expires": 9_999_999_999_i64, "skills": [notes] });
    let checksum: String =
        Sha256::digest(handoff.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    (handoff["checksum"], handoff["skillyard_handoff"]) = (format!("sha256:{checksum}").into(), 1.into());
    home.write("handoff.json", handoff.to_string());
}

pub fn model(home: &Home) {
    let script = format!(
        "import {{ modelFiles }} from '{REPOSITORY}/ui/e2e/support/model.js'; import fs from 'node:fs';
        for (const folder of ['{MODEL}', '{ENGLISH_MODEL}']) {{
          fs.mkdirSync(folder, {{ recursive: true }});
          for (const [name, bytes] of Object.entries(modelFiles('rota'))) fs.writeFileSync(`${{folder}}/${{name}}`, bytes);
        }}"
    );
    let mut node = home.program("node", "--input-type=module --eval");
    Ran::of(node.arg(script).env("PATH", std::env::var_os("PATH").unwrap())).exits(0);
}

pub fn eval_file(home: &Home) {
    home.write("minutes.txt", "We met.\n");
    let task = json!({ "prompt": "Sum up", "files": ["minutes.txt"], "expectations": ["It is short"] });
    home.write("evals.json", json!({ "evals": [task] }).to_string());
}

pub fn broken_links(home: &Home) {
    [".agents/skills/notes", "app/.claude/skills/notes", "yard/drafts/notes"]
        .iter()
        .for_each(|path| home.delete(path));
}

pub fn never_started(home: &Home) {
    home.pause_skills();
    ["yard", "app", ".claude/skills", ".agents"].iter().for_each(|path| home.delete(path));
}

pub fn state_lost(home: &Home) {
    home.delete("yard/state.db");
}

pub fn state_damaged(home: &Home) {
    home.write("yard/state.db", "This is no database.");
}

pub fn secret_published(home: &Home) {
    home.write("yard/drafts/notes/.env", "PASSWORD=made-up\n");
    home.call("publish", json!({ "name": "notes", "include": [".env"] }));
}

pub fn manual(home: &Home) {
    home.call("set_manual", json!({ "skills": ["rota"], "on": true }));
}

pub fn set(home: &Home) {
    home.call("set_members", json!({ "set": "home", "skills": ["translate"], "on": true }));
}
