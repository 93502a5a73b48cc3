//! Servers in agents' configuration files.

use super::*;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

const ALL: &str = "agents use claude-code codex gemini-cli opencode cursor";
const IN_PROJECT: [&str; 5] =
    [".codex/config.toml", ".cursor/mcp.json", ".gemini/settings.json", ".mcp.json", "opencode.json"];

fn add(user: &User, name: &str, flags: &str) -> Ran {
    user.run(&format!("server add {name} --all-tools --json {flags} -- {SERVER}"))
}

fn parsed(user: &User, path: &str) -> Value {
    serde_json::from_str(&user.read(path)).unwrap()
}

#[test]
fn files_as_people_keep_them_come_back_byte_for_byte() {
    let user = user();
    user.ok(ALL);
    let texts = [
        ("dotfiles/claude.json", "{\n  \"numStartups\": 3,\n  \"mcpServers\": {}\n}"),
        (
            ".codex/config.toml",
            "# Mine\r\nmodel = 'x' # why\r\n\r\n[mcp_servers.mine]\r\ncommand = \"x\"\r\n",
        ),
        (".gemini/settings.json", "\u{feff}{\r\n\t// Mine\r\n\t\"ui\": {\"theme\": \"x\"} // why\r\n}\r\n"),
        (
            ".config/opencode/opencode.jsonc",
            "{\n    \"mcp\": {\n        \"mine\": { \"type\": \"remote\" },\n    },\n}\n",
        ),
    ];
    texts.iter().for_each(|(path, text)| user.write(path, text));
    symlink("dotfiles/claude.json", user.home.join(".claude.json")).unwrap();
    fs::hard_link(user.home.join(".codex/config.toml"), user.home.join("dotfiles/codex.toml")).unwrap();
    let mode = |path: &str| user.home.join(path).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(user.home.join(".gemini/settings.json"), fs::Permissions::from_mode(0o640)).unwrap();
    let files = || {
        user.files("").into_iter().filter(|(path, _)| !path.ends_with("script.json.log")).collect::<Vec<_>>()
    };
    let before = files();

    assert_eq!(
        each(&add(&user, "notes", "--dry-run").exits(0).document()["entries"], "action"),
        ["create"; 5]
    );
    assert_eq!(files(), before);
    add(&user, "notes", "").exits(0);
    let entry = json!({
        "type": "stdio", "command": fs::canonicalize(SKILLYARD).unwrap(), "args": ["server", "relay", "notes"],
        "env": { "SKILLYARD_HOME": user.home.join("yard") },
    });
    assert_eq!(
        parsed(&user, "dotfiles/claude.json"),
        json!({ "numStartups": 3, "mcpServers": { "notes": entry } })
    );
    assert_has(user.read("dotfiles/codex.toml"), &[texts[1].1, "\r\n[mcp_servers.notes]\r\n"]);
    assert_has(
        user.read(texts[2].0),
        &["\u{feff}{\r\n\t// Mine", "}, // why\r\n\t\"mcpServers\": {\r\n\t\t\"notes\""],
    );
    assert_has(
        user.read(texts[3].0),
        &["\"remote\" },\n        \"notes\": {\n            \"type\": \"local\""],
    );
    assert_eq!([mode(".gemini/settings.json"), mode(".cursor/mcp.json")], [0o640, 0o600]);

    add(&user, "other", "").exits(0);
    let with_both = files();
    for write in ["disable notes", "uninstall notes", "remove notes other", "global notes off"] {
        assert!(each(&user.json(write)["entries"], "action").iter().all(|action| *action == "remove"));
        assert!(!user.read(".claude.json").contains("notes"), "{write}");
        user.ok("undo");
        assert!(files() == with_both, "{write}");
    }
    // The skill's real folder moves to Codex and stays there, so only the rest comes back as it was.
    let is_of_notes = |path: &Path| path.iter().any(|part| part == "notes");
    let rest = |files: Vec<(PathBuf, _)>| {
        files.into_iter().filter(|(path, _)| !is_of_notes(path)).collect::<Vec<_>>()
    };
    let text = user.linked("", "notes");
    assert_eq!(each(&user.json("agents assign notes codex")["entries"], "action"), ["remove"; 4]);
    user.ok("undo");
    assert!(rest(files()) == rest(with_both));
    assert_eq!(user.linked("", "notes"), text);
    user.ok("undo");
    user.ok("undo");
    assert_eq!(files(), before);
}

#[test]
fn a_project_gets_entries_that_can_be_committed_and_a_stage_leaves_them_alone() {
    let user = user();
    user.ok(ALL);
    assert_eq!(add(&user, "notes", "--no-global").exits(0).document()["entries"], json!([]));
    let stages = json!([{ "id": "with", "skills": ["notes"] }, { "id": "without", "skills": [] }]);
    user.write(
        "app/skillyard.json",
        json!({ "format": 1, "resources": { "skills": ["notes"] }, "stages": stages }).to_string(),
    );
    user.ok("project sync --project app --yes");
    let present = || IN_PROJECT.map(|file| user.home.join("app").join(file).exists());
    for file in IN_PROJECT {
        let text = user.read(format!("app/{file}"));
        assert!(text.contains("\"skillyard\"") && !text.contains('/'), "{text}");
    }
    assert_eq!(user.json("stage use without --project app")["entries"], json!([]));
    assert_eq!(present(), [true; 5]);
    let mut relay = Peer::relay(&user, "app");
    assert_eq!(relay.tools(), [""; 0]);
    assert_eq!(relay.call("find")["result"]["isError"], true);
    user.ok("stage use with --project app");
    relay.seen("find");
    assert_eq!(present(), [true; 5]);

    // While its manifest is being edited, a project keeps what it has.
    let manifest = user.read("app/skillyard.json");
    user.write("app/skillyard.json", "{");
    user.run("doctor --fix");
    assert_eq!(present(), [true; 5]);
    user.write("app/skillyard.json", manifest);

    let committed = user.read("app/.mcp.json");
    user.ok("project forget --project app");
    assert_eq!(present(), [false; 5]);
    // As in a clone: it does the job, and is not ours to remove.
    user.write("app/.mcp.json", &committed);
    user.ok("project sync --project app --yes");
    assert_eq!(each(&user.json("server show notes")["entries"], "state"), ["registered"; 5]);
    user.ok("disable notes");
    assert_eq!(user.read("app/.mcp.json"), committed);
}

#[test]
fn an_entry_that_the_user_made_or_changed_is_theirs() {
    let user = user();
    let theirs = "[mcp_servers.notes]\ncommand = 'mine'\nargs = ['server', 'relay', 'notes']\n";
    user.write(".codex/config.toml", theirs);
    assert_eq!(each(&add(&user, "notes", "").exits(0).document()["warnings"], "code"), ["entry_taken"]);
    assert_eq!(each(&user.json("server show notes")["entries"], "state"), ["registered", "theirs"]);
    user.replace(".claude.json", "\"type\"", "\"timeout\": 5, \"type\"");
    let changed = user.read(".claude.json");
    user.ok("doctor --fix --move-aside");
    assert_eq!(each(&user.json("disable notes")["warnings"], "code"), ["entry_changed"]);
    assert_eq!([user.read(".claude.json"), user.read(".codex/config.toml")], [changed, theirs.into()]);
    assert_eq!(user.json("doctor")["problems"], json!([]));
}

#[test]
fn a_file_that_cannot_be_edited_blocks_no_other_and_doctor_catches_up() {
    let user = user();
    user.ok(ALL);
    user.write(".claude.json", "{\n  \"cut\": ");
    user.write(".cursor/mcp.json", "{}");
    let set_mode = |mode| {
        fs::set_permissions(user.home.join(".cursor/mcp.json"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(0o444);
    let added = add(&user, "notes", "").exits(1).document();
    assert_has(added["failures"].to_string(), &[".claude.json", "line 2", "read-only"]);
    assert_eq!([user.read(".claude.json"), user.read(".cursor/mcp.json")], ["{\n  \"cut\": ", "{}"]);
    assert_has(user.read(".codex/config.toml"), &["[mcp_servers.notes]"]);

    user.write(".claude.json", "{}");
    set_mode(0o644);
    let problems = || user.run("doctor --json").document()["problems"].clone();
    assert_eq!(each(&problems(), "code"), ["entry_missing"; 2]);
    user.ok("doctor --fix");
    assert_eq!(problems(), json!([]));

    let whole = user.read(".claude.json");
    user.write(".claude.json", "{");
    user.run("disable notes").exits(1);
    user.write(".claude.json", whole);
    assert_eq!(each(&problems(), "code"), ["entry_unwanted"]);
    user.ok("doctor --fix");
    assert_eq!(user.read(".claude.json"), "{}");
}

#[test]
fn entries_follow_the_variables_that_move_agents_folders() {
    let mut user = with_notes();
    for variable in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"] {
        user.set(variable, user.home.join("moved"));
    }
    user.ok(ALL);
    for file in [".claude.json", "config.toml", ".gemini/settings.json", "opencode/opencode.json"] {
        assert_has(user.read(format!("moved/{file}")), &["\"relay\""]);
    }
    assert!(!user.home.join(".claude.json").exists() && !user.home.join(".codex/config.toml").exists());
}

#[test]
fn codexs_file_gets_its_mixed_line_endings_back_and_an_inline_table_is_explained() {
    let user = user();
    let mixed = "a=1\nb=2\r\nc=3\n";
    user.write(".codex/config.toml", mixed);
    user.ok("mcp register codex");
    user.ok("undo");
    assert_eq!(user.read(".codex/config.toml"), mixed);

    user.write(".codex/config.toml", "mcp_servers = { mine = { command = 'x' } }\n");
    let failures = add(&user, "notes", "").exits(1).document()["failures"].to_string();
    assert_has(failures, &["[mcp_servers.NAME]", "skillyard doctor --fix"]);
    assert_eq!(user.refused("mcp register codex")["hint"], "Correct that, then try again.");
}
