//! Every operation that writes, with the [steps](super::starts) that give it something to do.

use super::home::Home;
use super::soundness::Leeway;
use super::starts::*;
use serde_json::{Value, json};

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
pub const READS: &str = "overview search show read_file history diff review preview_found companions pending_updates featured \
    search_directory unmanaged servers server agents agent_access permissions served read_served connections draft \
    conflict check_text set_field fix_text lint preview_publish projects project manifest approvals get_run \
    run_commands questions compose sight why cost match overlaps model request_results doctor log remotes search_ids teams \
    changes folder_diff folders check_repository draft_states draft_texts merge_typing patch rank_text \
    sets conflicts tidy_plan usage use_history call_detail ask_match ask_contradictions headless_agents cases draft_cases \
    tests test run_transcript team_updates unattended";

/// Each writes one row or one new file, and needs a provider, a server, an agent that is waiting or news in a source.
const ONE_ROW: &str = "sign_in test_connection ping_server review_server answer handoff_create dismiss_new propose set_counting \
    run_test improve apply_proposal delete_test check_teams team_dismiss";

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
    "add_home": { "name": "WSL", "folder": "wsl" } after second_home;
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
    "new" "own-folder": { "name": "fresh", "folder": "code" };
    "duplicate": { "skill": "notes", "to": "minutes" };
    "rename" as Gap: { "skill": "notes", "to": "minutes" };
    "undo" "rename" as Gap: {} after renamed;
    "link_draft": { "skill": "notes", "folder": "code" };
    "restore_draft": { "name": "notes", "state": "STATE" } after published;
    "keep_typing": { "name": "notes", "path": "references/more.md", "base": "Two.", "typed": "Typed." };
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
    "allow_file", quiet: { "skill": "notes", "path": ".env" } after secret_published;
    "purge": { "skill": "notes", "path": ".env" } after secret_published;
    "purge" "shared": { "skill": "notes", "path": ".env" } after secret_published, secret_allowed, team, shared;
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
    "share" as Parts: { "skills": ["notes"] } after team;
    "withdraw" as Parts: { "skill": "notes", "version": "2", "reason": "Wrong." } after team, shared;
    "restore_withdrawn" as Parts: { "skill": "notes", "version": "2" } after team, shared, withdrawn;
    "team_mark" as Parts: { "skills": ["notes"], "on": true } after team, shared;
    "team_review" as Parts, quiet: { "on": true } after team, shared;
    "approve_unattended": { "project": "app" };
    "stop_sharing": { "skills": ["notes"] } after team, shared;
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
    "add_cases": { "skill": "rota", "cases": [{ "prompt": "Who cooks?", "should_trigger": true }] } after request;
    "import_cases": { "skill": "notes", "file": "evals.json" } after eval_file;
    "repair" as Parts: {} after broken_links;
    "repair" "new-worktree", quiet: {} after worktree;
    "list" "first-start", quiet: {} after never_started;
    "list" "state-lost", quiet: {} after state_lost;
    "list" "state-damaged", quiet: {} after state_damaged;
    "set_manual": { "skills": ["rota"], "on": true };
    "set_manual" "off": { "skills": ["rota"], "on": false } after manual;
    "tidy": { "agent": "claude-code", "budget": 7000 };
    "give_to_agent": { "skills": ["rota"], "agent": "kiro-cli", "on": true };
    "set_tags": { "skills": ["rota"], "tags": ["home"], "on": true };
    "set_favourite": { "skills": ["rota"], "on": true };
    "set_note": { "skill": "rota", "text": "Mine." };
    "set_members": { "set": "home", "skills": ["rota"], "on": true };
    "use_set": { "set": "home" } after set;
    "update" "sibling": {} after needs_maps;
    "try_draft" "sibling" as Gap: { "name": "notes", "on": true } after notes_need_rota;
    "edit" "lent" as Gap: { "skill": "rota" } after notes_need_rota, tried;
    "set_enabled" "builds": { "skills": ["polish"], "on": true } after builds;
    "pin" "outside-git": { "skill": "notes", "version": "1", "project": "site" } after site, notes_in_site;
};

/// Those that SKILLYARD_CASES names, with commas.
pub fn chosen_cases() -> Option<Vec<&'static Case>> {
    let chosen = std::env::var("SKILLYARD_CASES").ok()?;
    Some(CASES.iter().filter(|case| chosen.split(',').any(|name| name == case.name)).collect())
}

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
