//! `--dry-run` changes nothing, for every write.

use crate::support::*;

/// In an order in which each has something to do.
const WRITES: &[&str] = &[
    "add mine",
    "install rota",
    "add theirs --install --as their-rota",
    "agents add Bot bot/skills",
    "agents use claude-code codex bot",
    "agents copies bot on",
    "agents assign rota claude-code",
    "agents remove bot",
    "category rota household",
    "disable rota",
    "enable rota",
    "global rota off",
    "project init --project app",
    "project add translate --project app",
    "new notes --description 'Takes notes.'",
    "try notes --project app",
    "publish notes",
    "project add notes --project app",
    "project vendor --project app",
    "project connect github --project app",
    "project disconnect github --project app",
    "stage set one --skills notes --project app",
    "stage use one --project app",
    "stage clear --project app",
    "stage remove one --project app",
    "pin notes@1 --global",
    "unpin notes --global",
    "edit translate",
    "discard translate",
    "lint rota --fix",
    "publish rota",
    "export rota out",
    "export rota rota.zip",
    "site rota --to public",
    "mcp allow install edit",
    "mcp deny edit",
    "mcp register",
    "mcp unregister codex",
    "adopt --all",
    "project remove translate --project app",
    "project forget --project app",
    "project sync --project app",
    "manual notes on",
    "tag notes daily",
    "set add work notes csv-analysis",
    "set use work",
    "agents give gemini notes",
    "tidy --agent claude-code --budget 7000",
    "duplicate notes minutes",
    "edit minutes --folder code",
    "rename their-rota other-rota",
    "undo",
    "uninstall their-rota",
    "source remove theirs",
    "remove notes",
    "undo",
];

fn state_of(user: &User) -> impl PartialEq + use<> {
    let answers = ["list", "log", "project list", "agents", "source list"].map(|read| user.json(read));
    (answers, user.files(""), user.files("yard/drafts"))
}

fn assert_only_the_real_runs_change(user: &User, writes: &[&str]) {
    let mut before = state_of(user);
    for write in writes {
        user.ok(&format!("{write} --dry-run"));
        user.json(&format!("{write} --dry-run --yes"));
        assert!(state_of(user) == before, "the dry run of `{write}` changed something");
        user.ok(write);
        let after = state_of(user);
        assert!(after != before, "`{write}` changed nothing, so its dry run proves nothing");
        before = after;
    }
}

fn assert_only_the_real_run_changes(user: &User, write: &str) {
    assert_only_the_real_runs_change(user, &[write]);
}

#[test]
fn of_everyday_writes() {
    let user = User::new();
    user.skill("mine", "rota", "Plans a rota. Use when: there are chores.", "Mine.");
    user.skill("theirs", "rota", "Plans a rota.", "Theirs.");
    user.skill(".claude/skills", "stray", "Was here first.", "Stray.");
    user.write("app/README.md", "");
    assert_only_the_real_runs_change(&user, WRITES);
}

#[test]
fn of_writes_to_working_folders() {
    let user = User::new();
    user.skill("mine", "rota", "Plans a rota.", "Weekly.");
    user.write("mine/rota/memory.md", "");
    user.ok("add mine --install");
    for write in
        ["revert rota", "edits discard rota", "publish rota", "local rota memory.md", "edits keep rota"]
    {
        user.write(".claude/skills/rota/SKILL.md", user.read(".claude/skills/rota/SKILL.md") + "More.\n");
        // Records say that a folder is changed only once it has been looked at.
        user.ok("status");
        assert_only_the_real_run_changes(&user, write);
    }
    assert_only_the_real_run_changes(&user, "forget rota");
    assert_only_the_real_run_changes(&user, "forget --all");
}

#[test]
fn of_updates_and_repairs() {
    let user = User::new();
    user.skill("upstream", "rota", "Plans a rota.", "Weekly.");
    user.ok("add upstream --install");
    for (old, new) in [("Weekly.", "Daily."), ("Daily.", "Hourly.")] {
        user.replace(user.draft("rota"), old, new);
        user.ok("publish rota");
    }
    assert_only_the_real_run_changes(&user, "rollback rota 1");
    user.skill("upstream", "rota", "Plans a rota.", "Monthly.");
    assert_only_the_real_run_changes(&user, "update");
    assert_only_the_real_run_changes(&user, "resolve rota --theirs");

    std::fs::remove_dir_all(user.home.join(".claude/skills/rota")).unwrap();
    let before = user.files("");
    user.run("doctor --fix --dry-run").exits(1);
    assert_eq!(user.files(""), before);
}
