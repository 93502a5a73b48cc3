//! Every operation that writes, with a home in which it has something to do.

use super::home::Home;
use super::soundness::Leeway;
use super::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::fs;
use std::os::unix::fs::symlink;

pub struct Case {
    /// The operation's name, then what sets this case apart.
    pub name: &'static str,
    pub operation: &'static str,
    /// Starts from [`Home::furnished`], and gives the request.
    pub prepare: fn(&Home) -> Value,
    pub leeway: Leeway,
    /// It changes nothing that the user sees.
    pub is_quiet: bool,
}

/// They write nothing but caches.
const READS: &str = "overview search show read_file history diff review preview_found pending_updates featured \
    search_directory unmanaged servers server agents agent_access permissions served read_served connections draft \
    conflict check_text set_field fix_text lint preview_publish projects project manifest approvals get_run \
    run_commands questions compose sight why cost match overlaps model request_results doctor log remotes search_ids teams \
    changes folder_diff folders";

/// Each writes one row or one new file, and needs a provider, a server or an agent that is waiting.
const ONE_ROW: &str = "sign_in test_connection ping_server review_server answer handoff_create";

macro_rules! cases {
    ($($operation:literal $($variant:literal)? $(as $leeway:ident)? $(,$quiet:ident)?: $request:tt $(after $($step:expr),+)?;)*) => {
        &[$(Case {
            name: concat!($operation $(, "/", $variant)?),
            operation: $operation,
            prepare: |_home| {
                $($($step(_home);)+)?
                filled(_home, json!($request))
            },
            leeway: [$(Leeway::$leeway,)? Leeway::None][0],
            is_quiet: !concat!("" $(, stringify!($quiet))?).is_empty(),
        }),*]
    };
}

pub const CASES: &[Case] = cases! {
    "publish": { "name": "notes" };
    "publish" "copies": { "name": "notes" } after copies;
    "publish" "vendored": { "name": "notes" } after vendored;
    "publish" "in-place": { "name": "rota", "include": ["output.txt"] } after changed_in_place;
    "publish" "worktree": { "name": "notes" } after worktree, worktree_in_use;
    "rollback": { "skill": "notes", "version": "1" };
    "add": { "source": "./more", "install": true } after more_skills;
    "add" "packed": { "source": "./more" } after many_skills;
    "add" "git": { "source": "./upstream#main", "install": true } after upstream;
    "scan", quiet: { "source": "./more" } after more_skills;
    "check_updates", quiet: {} after changed_upstream;
    "update": {} after edited_rota, changed_upstream;
    "update" "files": {} after rearranged_upstream;
    "update" "merge": {} after changed_in_place, changed_upstream;
    "update" "conflict": {} after conflict_in_place, changed_upstream;
    "update" "marked-local": {} after rewritten_by_itself, marked_local, changed_upstream;
    "revert": { "skill": "rota" } after changed_in_place;
    "revert" "conflict" as Detour: { "skill": "rota" } after exported, conflict_in_place, changed_upstream, updated;
    "take_changes": { "skill": "rota" } after changed_in_place;
    "mark_local": { "skill": "rota", "files": ["scripts/days.txt"], "on": true } after rewritten_by_itself;
    "forget": { "skills": ["rota"] };
    "forget" "trial" as GapAndParts: { "all": true } after tried;
    "adopt": { "all": true } after unmanaged;
    "adopt" "own": { "all": true, "own": true } after unmanaged;
    "adopt" "other-disk": { "all": true } after unmanaged_on_another_disk;
    "undo" "adopt": {} after unmanaged, adopted;
    "undo" "adopt-own": {} after unmanaged, adopted_as_own;
    "undo" "adopt-other-disk": {} after unmanaged_on_another_disk, adopted;
    "undo" "publish-in-place": {} after changed_in_place, published_in_place;
    "undo" "files": {} after rearranged_upstream, updated;
    "undo" "merge": {} after changed_in_place, changed_upstream, updated;
    "undo" "conflict": {} after conflict_in_place, changed_upstream, updated;
    "undo" "revert": {} after changed_in_place, reverted;
    "undo" "take_changes": {} after changed_in_place, taken;
    "undo" "mark_local": {} after rewritten_by_itself, marked_local;
    "undo" "forget": {} after forgotten;
    "undo" "disable": {} after changed_in_place, disabled;
    "undo" "enable": {} after disabled, enabled;
    "undo" "agents" as Gap: {} after for_codex_alone;
    "undo" "stage": {} after stage_without_rota, staged;
    "undo" "trial" as Gap: {} after tried;
    "undo" "vendor" as Gap: {} after vendored;
    "undo" "publish": {} after published;
    "undo" "remove": {} after removed;
    "undo" "project": {} after spare_in_app;
    "remove": { "skills": ["notes"] };
    "remove_source": { "source": "source" };
    "export" as Parts: { "skill": "rota", "to": "out" };
    "export" "zip" as Parts: { "skill": "rota", "to": "rota.zip" };
    "export_site" as Parts: { "skills": ["rota", "notes"], "to": "site" };
    "handoff_apply": { "file": "handoff.json", "project": "site" } after site, handoff;
    "set_category": { "skills": ["rota"], "category": "core" };
    "install": { "skills": ["spare"] };
    "install" "in-the-way": { "skills": ["spare"] } after in_the_way;
    "uninstall": { "skills": ["rota"] };
    "set_enabled": { "skills": ["rota"], "on": false };
    "set_enabled" "on": { "skills": ["rota"], "on": true } after changed_in_place, disabled;
    "set_enabled" "on-updated": { "skills": ["rota"], "on": true } after disabled, changed_upstream, updated;
    "set_enabled" "other-disk": { "skills": ["spare"], "on": false } after spare_on_another_disk;
    "set_enabled" "on-other-disk": { "skills": ["spare"], "on": true } after spare_on_another_disk, spare_disabled;
    "set_enabled" "copies": { "skills": ["rota"], "on": false } after copies;
    "set_global": { "skills": ["rota"], "on": false };
    "set_skill_agents" as Gap: { "skill": "rota", "agents": ["codex"] };
    "pin": { "skill": "notes", "version": "1", "project": "app" };
    "choose_agents" as Gap: { "agents": ["codex"] };
    "add_agent": { "name": "Bot", "folder": "bot/skills" };
    "remove_agent": { "agent": "bot" } after bot;
    "set_agent_copies" as Gap: { "agent": "bot", "on": true } after bot;
    "set_agent_copies" "off" as Gap: { "agent": "codex", "on": false } after copies;
    "register": { "on": true };
    "register" "hard-link": { "on": true, "agents": ["codex"] } after hard_linked_config;
    "register" "off": { "on": false } after hard_linked_config, registered;
    "set_permissions": { "permissions": ["edit"], "on": true };
    "add_server": { "review": "REVIEW", "name": "finder", "tools": ["find"] } after reviewed;
    "update_server": { "review": "REVIEW", "name": "finder", "tools": ["find", "count"] } after reviewed, server;
    "approve_server": { "name": "finder" } after reviewed, teammates_server;
    "connect": { "name": "wiki", "from_environment": true, "setup": { "variable": "WIKI_TOKEN" } };
    "revoke_connection": { "name": "wiki" } after connected;
    "new": { "name": "fresh" };
    "edit": { "skill": "rota" };
    "discard_draft": { "name": "notes" };
    "try_draft" as Gap: { "name": "notes", "on": true };
    "try_draft" "off" as Gap: { "name": "notes", "on": false } after tried;
    "save_file" as Parts: { "name": "notes", "path": "references/more.md", "text": "Saved." };
    "write_file": { "name": "rota", "path": "new.md", "text": "Written." };
    "add_file": { "name": "notes", "path": "assets", "from": "source/rota" };
    "rename_file": { "name": "notes", "path": "references", "to": "docs" };
    "delete_file": { "name": "notes", "path": "references" };
    "set_executable": { "name": "notes", "path": "references/more.md", "on": true };
    "resolve": { "name": "rota", "path": "SKILL.md", "with": "theirs" } after edited_rota, changed_upstream, updated;
    "merge_original": { "name": "rota" } after edited_rota, own_rota, changed_upstream, updated, merge_discarded;
    "init_project": { "project": "site" } after site;
    "forget_project": { "project": "app" };
    "project_add": { "project": "app", "skills": ["spare"] };
    "project_remove": { "project": "app", "skills": ["rota"] };
    "project_connects": { "project": "app", "connections": ["github"], "on": true };
    "save_project": { "project": "made", "manifest": r#"{"resources": {"skills": ["rota"]}}"#, "create": true };
    "project_sync": { "project": "site" } after site, cloned;
    "project_update": { "project": "site" } after site, cloned, published, synced;
    "project_vendor" as Gap: { "project": "app" };
    "project_vendor" "off" as Gap: { "project": "app", "off": true } after vendored;
    "project_import": { "project": "site" } after site, upstream, skills_lock;
    "remote_add": { "name": "mine", "url": "./mine.git" } after bare_remote;
    "remote_set": { "name": "mine", "background": false } after bare_remote, remote;
    "remote_remove": { "name": "mine" } after bare_remote, remote;
    "sync" "send" as Parts, quiet: {} after bare_remote, remote;
    "sync" "receive" as Parts: {} after bare_remote, remote, pushed, other_machine;
    "sync" "team" as Parts: {} after team, teammate;
    "skip_merge": { "name": "notes" } after bare_remote, remote, pushed, other_machine, published, pushed;
    "share" as Parts: { "skill": "notes" } after team;
    "withdraw" as Parts: { "skill": "notes", "version": "2", "reason": "Wrong." } after team, shared;
    "restore_withdrawn" as Parts: { "skill": "notes", "version": "2" } after team, shared, withdrawn;
    "team_mark" as Parts: { "skills": ["notes"], "on": true } after team, shared;
    "stop_sharing": { "skill": "notes" } after team, shared;
    "team_member": { "accept": true } after team, teammate, pushed;
    "remote_remove" "team": { "name": "crew" } after team, teammate, pushed;
    "collect" as Parts, quiet: {} after published;
    "collect" "delete" as Parts: { "delete": ["spare"] } after spare_set_aside, disabled;
    "approve": { "skills": ["rota"] } after wants_to_write, updated;
    "stage_set": { "project": "app", "stage": "one", "skills": ["rota"] };
    "stage_use": { "project": "app", "stage": "one" } after stage;
    "stage_use" "local-files": { "project": "app", "stage": "one" } after stage_without_rota;
    "stage_use" "off": { "project": "app" } after stage_without_rota, staged;
    "stage_use" "vendored": { "project": "app", "stage": "one" } after vendored, committed, stage_without_rota;
    "stage_remove": { "project": "app", "stage": "one" } after stage;
    "use_model": { "folder": MODEL } after model;
    "stop_model" as Parts: { "delete": true } after model, model_in_use;
    "save_request": { "skill": "rota", "text": "Who cooks?", "should_match": true };
    "forget_request": { "skill": "rota", "text": "Who cooks?" } after request;
    "repair" as Parts: {} after broken_links;
    "repair" "new-worktree", quiet: {} after worktree;
    "list" "first-start", quiet: {} after never_started;
    "list" "state-lost", quiet: {} after state_lost;
    "list" "state-damaged", quiet: {} after state_damaged;
};

#[test]
fn every_operation_has_a_case_or_a_reason_for_none() {
    let declared =
        include_str!("../../../src-tauri/crates/core/src/api/operations.rs").lines().map(str::trim);
    let declared = declared.filter(|line| line.starts_with(char::is_uppercase));
    let mut operations: Vec<_> = declared.filter_map(|line| line.split('"').nth(1)).collect();
    let excused = [READS, ONE_ROW].into_iter().flat_map(str::split_whitespace);
    let known: Vec<_> = CASES.iter().map(|case| case.operation).chain(excused).collect();
    assert_eq!(known.iter().find(|name| !operations.contains(name)), None, "there is no such operation");
    operations.retain(|name| !known.contains(name));
    assert_eq!(operations, [""; 0], "add a case for these, or add them to READS");
}

const MODEL: &str = "yard/models/sentence-transformers--paraphrase-multilingual-MiniLM-L12-v2";

/// Puts in what only the prepared home knows.
fn filled(home: &Home, mut request: Value) -> Value {
    if request["review"] == "REVIEW" {
        request["review"] = home.read("review").into();
    }
    request
}

/// Steps that are one operation each.
macro_rules! calls {
    ($($step:ident: $operation:literal $request:tt;)*) => {
        $(fn $step(home: &Home) {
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
    reverted: "revert" { "skill": "rota" };
    spare_disabled: "set_enabled" { "skills": ["spare"], "on": false };
    stage_without_rota: "stage_set" { "project": "app", "stage": "one", "skills": ["notes"] };
    staged: "stage_use" { "project": "app", "stage": "one" };
    taken: "take_changes" { "skill": "rota" };
    tried: "try_draft" { "name": "notes", "on": true };
    merge_discarded: "discard_draft" { "name": "rota" };
    model_in_use: "use_model" { "folder": MODEL };
    own_rota: "publish" { "name": "rota" };
    published: "publish" { "name": "notes" };
    registered: "register" { "on": true };
    remote: "remote_add" { "name": "mine", "url": "./mine.git" };
    pushed: "sync" {};
    shared: "share" { "skill": "notes" };
    withdrawn: "withdraw" { "skill": "notes", "version": "2", "reason": "Wrong." };
    removed: "remove" { "skills": ["notes"] };
    request: "save_request" { "skill": "rota", "text": "Who cooks?", "should_match": true };
    server: "add_server" { "review": "REVIEW", "name": "finder", "tools": ["find"] };
    stage: "stage_set" { "project": "app", "stage": "one", "skills": ["rota"] };
    synced: "project_sync" { "project": "site" };
    updated: "update" {};
    vendored: "project_vendor" { "project": "app" };
}

fn more_skills(home: &Home) {
    ["a", "b", "c", "d"].iter().for_each(|name| home.skill("more", name, "Does one thing.", name));
}

/// Enough to be written as one pack.
fn many_skills(home: &Home) {
    (0..32).for_each(|number| home.skill("more", &format!("skill-{number}"), "Does one thing.", ""));
}

fn upstream(home: &Home) {
    home.skill("upstream", "maps", "Draws maps. Use for trips.", "North.");
    home.commit("upstream");
}

fn bare_remote(home: &Home) {
    home.git("", "init --quiet --bare --template= mine.git");
}

fn team(home: &Home) {
    home.git("", "init --quiet --bare --template= crew.git");
    home.call("remote_add", json!({ "name": "crew", "url": "./crew.git", "team": true }));
}

fn other_machine(home: &Home) {
    let other = Home::empty();
    other.call("remote_add", json!({ "name": "mine", "url": home.at("mine.git") }));
    pushed(&other);
    other.draft_notes("Elsewhere.");
    published(&other);
    other.call("set_enabled", json!({ "skills": ["rota"], "on": false }));
    pushed(&other);
}

fn teammate(home: &Home) {
    let other = Home::empty();
    other.call("remote_add", json!({ "name": "crew", "url": home.at("crew.git"), "team": true }));
    other.call("new", json!({ "name": "minutes", "description": "Writes minutes. Use after meetings." }));
    other.call("publish", json!({ "name": "minutes" }));
    other.call("share", json!({ "skill": "minutes" }));
    other.call("team_mark", json!({ "skills": ["minutes"], "on": true }));
}

fn changed_upstream(home: &Home) {
    home.replace("source/rota/SKILL.md", "Weekly.", "Monthly.");
    home.write("source/rota/scripts/days.txt", "Friday\n");
}

fn wants_to_write(home: &Home) {
    home.replace("source/rota/SKILL.md", "name: rota", "name: rota\naccess: write");
}

fn edited_rota(home: &Home) {
    home.call("edit", json!({ "skill": "rota" }));
    home.replace("yard/drafts/rota/SKILL.md", "Weekly.", "Daily.");
}

/// A file takes the place of a folder, and a new folder comes.
fn rearranged_upstream(home: &Home) {
    home.replace("source/rota/SKILL.md", "Weekly.", "Monthly.");
    home.delete("source/rota/scripts");
    home.write("source/rota/scripts", "None any more.");
    home.write("source/rota/references/days/first.txt", "Friday\n");
}

/// In a line that the next version leaves alone.
fn changed_in_place(home: &Home) {
    home.replace(".claude/skills/rota/SKILL.md", "for chores", "for shifts");
    home.write(".claude/skills/rota/output.txt", "Made by a script.");
}

fn rewritten_by_itself(home: &Home) {
    home.write(".claude/skills/rota/scripts/days.txt", "Sunday\n");
}

fn conflict_in_place(home: &Home) {
    home.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Daily.");
}

fn spare_in_app(home: &Home) {
    home.call("project_add", json!({ "project": "app", "skills": ["spare"] }));
    home.start_skill("app", "spare");
}

fn spare_set_aside(home: &Home) {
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

fn committed(home: &Home) {
    home.commit("app");
}

fn worktree(home: &Home) {
    committed(home);
    home.git("app", "worktree add --quiet ../branch");
}

fn worktree_in_use(home: &Home) {
    home.call("repair", json!({}));
    home.start_skill("branch", "notes");
}

fn unmanaged(home: &Home) {
    home.skill(".claude/skills", "mine", "Was here first.", "Mine.");
    home.write(".claude/skills/mine/node_modules/left/pad.js", "Installed.");
}

fn adopted(home: &Home) {
    home.call("adopt", json!({ "all": true }));
    home.start_skill("", "mine");
}

fn adopted_as_own(home: &Home) {
    home.call("adopt", json!({ "all": true, "own": true }));
    home.start_skill("", "mine");
}

fn unmanaged_on_another_disk(home: &Home) {
    symlink(home.far.path(), home.at(".codex/skills")).unwrap();
    home.skill(".codex/skills", "mine", "Was here first.", "Mine.");
    home.write(".codex/skills/mine/references/more.md", "More.");
}

fn in_the_way(home: &Home) {
    home.write(".claude/skills/spare/thoughts.txt", "Mine.");
}

fn bot(home: &Home) {
    home.call("add_agent", json!({ "name": "Bot", "folder": "bot/skills" }));
    home.call("set_skill_agents", json!({ "skill": "rota", "agents": ["bot", "claude-code", "codex"] }));
}

fn hard_linked_config(home: &Home) {
    home.write(".codex/config.toml", "model = \"mine\"\n");
    fs::hard_link(home.at(".codex/config.toml"), home.at("dotfiles.toml")).unwrap();
}

fn reviewed(home: &Home) {
    let tool = |name| json!({ "name": name, "inputSchema": { "type": "object" }, "annotations": { "readOnlyHint": true } });
    home.write("mcp_server.py", include_str!("../../support/mcp_server.py"));
    home.write("script.json", json!({ "tools": [tool("find"), tool("count")] }).to_string());
    let review = home.call("review_server", json!({ "command_line": "python3 mcp_server.py script.json" }));
    home.write("review", review["id"].as_str().unwrap());
}

fn teammates_server(home: &Home) {
    server(home);
    home.call("export", json!({ "skill": "finder", "to": "shared" }));
    home.call("remove", json!({ "skills": ["finder"] }));
    home.replace("shared/finder/mcp-server.json", "script.json", "theirs.json");
    home.call("add", json!({ "source": "./shared", "install": true }));
}

fn site(home: &Home) {
    home.write("site/README.md", "A project.");
}

fn cloned(home: &Home) {
    ["skillyard.json", "skillyard.lock"]
        .iter()
        .for_each(|file| home.write(format!("site/{file}"), home.read(format!("app/{file}"))));
}

fn skills_lock(home: &Home) {
    let source = format!("file://{}", home.at("upstream").display());
    let maps = json!({ "sourceType": "git", "source": source, "skillPath": "maps/SKILL.md" });
    home.write("site/skills-lock.json", json!({ "version": 1, "skills": { "maps": maps } }).to_string());
}

/// Of a version that the Library has, so nothing is downloaded.
fn handoff(home: &Home) {
    let tree = home.call("history", json!({ "skill": "notes" }))["versions"][1]["tree"].take();
    let notes =
        json!({ "name": "notes", "version": "1", "tree": tree, "digest": "", "url": "http://127.0.0.1/" });
    let mut handoff = json!({ "stage": null, "expires": 9_999_999_999_i64, "skills": [notes] });
    let checksum: String =
        Sha256::digest(handoff.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    (handoff["checksum"], handoff["skillyard_handoff"]) = (format!("sha256:{checksum}").into(), 1.into());
    home.write("handoff.json", handoff.to_string());
}

fn model(home: &Home) {
    let script = format!(
        "import {{ modelFiles }} from '{REPOSITORY}/ui/e2e/support/model.js'; import fs from 'node:fs';
        fs.mkdirSync('{MODEL}', {{ recursive: true }});
        for (const [name, bytes] of Object.entries(modelFiles('rota'))) fs.writeFileSync(`{MODEL}/${{name}}`, bytes);"
    );
    let mut node = home.program("node", "--input-type=module --eval");
    Ran::of(node.arg(script).env("PATH", std::env::var_os("PATH").unwrap())).exits(0);
}

fn broken_links(home: &Home) {
    [".agents/skills/notes", "app/.claude/skills/notes", "yard/drafts/notes"]
        .iter()
        .for_each(|path| home.delete(path));
}

fn never_started(home: &Home) {
    home.pause_skills();
    ["yard", "app", ".claude/skills", ".agents"].iter().for_each(|path| home.delete(path));
}

fn state_lost(home: &Home) {
    home.delete("yard/state.db");
}

fn state_damaged(home: &Home) {
    home.write("yard/state.db", "This is no database.");
}
