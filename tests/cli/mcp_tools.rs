//! The tools of `skillyard mcp`, and what keeps an agent within the user's wishes.

use crate::mcp_client::Client;
use crate::support::*;
use serde_json::json;

const READING: [&str; 4] = ["list_skills", "search_skills", "match_skills", "read_skill"];
const ROTA: &str = "---\nname: rota\ndescription: Plans a rota. Use for chores.\n---\nWeekly.\n";

fn allowed_everything(user: &User) -> Client {
    user.ok("mcp allow install edit publish");
    Client::of(user)
}

#[test]
fn an_agent_finds_skills_page_by_page_and_writes_nothing() {
    let user = User::new();
    for number in 0..30 {
        user.skill("mine", &format!("zebra-{number:02}"), &"Counts stripes. ".repeat(40), "Count.");
    }
    user.skill("mine", "translate", "Shadows the built-in.", "Mine.");
    user.ok("add mine");
    let before = user.files("");
    let mut client = Client::of(&user);

    let first = client.call("search_skills", json!({ "query": "stripes" }));
    assert_eq!((each(&first["skills"], "name").len(), &first["total"]), (25, &json!(30)));
    assert!(first.to_string().len() < 10_000);
    let rest = client.call("search_skills", json!({ "query": "stripes", "offset": first["next_offset"] }));
    assert_eq!((each(&rest["skills"], "name").len(), rest.get("next_offset")), (5, None));
    let all = client.call("list_skills", json!({ "limit": u64::MAX }));
    assert_eq!(each(&all["skills"], "name").iter().filter(|name| **name == "translate").count(), 1);
    assert_eq!(client.call("list_skills", json!({ "offset": u64::MAX }))["skills"], json!([]));
    assert_eq!(client.call("list_skills", json!({ "installed": true }))["total"], 0);

    let request = "Pull the tables out of this PDF";
    let best = &client.call("match_skills", json!({ "request": request }))["matches"][0];
    assert_eq!((&best["name"], &best["enabled"]), (&json!("pdf-extract"), &json!(false)));
    assert_eq!(
        client.call("match_skills", json!({ "request": request, "enabled_only": true }))["matches"],
        json!([])
    );
    assert_has(
        client.read(json!({ "name": "pdf-extract" })),
        &["not installed", "references/tables.md", "name: pdf-"],
    );
    assert_eq!(user.files(""), before);
}

#[test]
fn a_long_file_comes_in_pieces_that_add_up() {
    let user = User::new();
    let long = "第一行 line\n".repeat(4000);
    user.write("rota/SKILL.md", ROTA);
    user.write("rota/long.md", &long);
    user.write("rota/dot.bin", [0, 159, 146]);
    user.ok("add rota");
    let mut client = Client::of(&user);
    let pieces = [0, 16_000, 32_000]
        .map(|offset| client.read(json!({ "name": "rota", "path": "long.md", "offset": offset })));
    assert_has(&pieces[1], &["pass offset 32000"]);
    assert!(!pieces[2].contains("pass offset"));
    assert_eq!(pieces.iter().map(|piece| piece.split_once("\n\n").unwrap().1).collect::<String>(), long);
    assert_eq!(
        client.refused("read_skill", json!({ "name": "rota", "path": "dot.bin" }))["code"],
        "not_text"
    );
}

#[test]
fn bad_calls_are_explained_and_the_session_goes_on() {
    let user = User::new();
    let mut client = Client::of(&user);
    assert_eq!(
        client.refused("read_skill", json!({ "name": "transalte" }))["hint"],
        "Did you mean translate?"
    );
    for (arguments, named) in [(json!({}), "query"), (json!({ "query": "a", "limit": "5" }), "limit")] {
        assert_has(client.refused("search_skills", arguments)["message"].to_string(), &[named]);
    }
    assert_eq!(client.request("tools/call", json!({ "name": "set_permissions" }))["error"]["code"], -32602);
    client.send("not JSON");
    assert_eq!(client.tools(), READING);
    assert_eq!(user.run("mcp --json").exits(0).stdout, "");
    assert_eq!(user.run("mcp --json --dry-run").exits(1).stdout, "");
}

#[test]
fn each_permission_opens_its_own_tools_in_a_running_session() {
    let user = User::new();
    user.write(user.draft("translate").with_file_name("more.md"), "More.");
    let mut client = Client::of(&user);
    let calls = [
        ("install", "install_skills", json!({ "names": ["pdf-extract"] })),
        ("install", "uninstall_skills", json!({ "names": ["pdf-extract"] })),
        ("edit", "create_skill", json!({ "name": "rota", "text": ROTA })),
        ("edit", "edit_skill", json!({ "name": "rota", "replace": "Weekly", "text": "Daily" })),
        ("publish", "publish_skill", json!({ "name": "translate" })),
    ];
    for (permission, tool, arguments) in &calls {
        let before = (user.json("log"), user.files(""), user.files("yard/drafts"));
        assert_eq!(client.refused(tool, arguments.clone())["code"], "not_allowed");
        assert_eq!((user.json("log"), user.files(""), user.files("yard/drafts")), before);

        let allowed = user.json(&format!("mcp allow {permission}"));
        client.awaits("notifications/tools/list_changed");
        let opened: Vec<_> = calls.iter().filter(|call| call.0 == *permission).map(|call| call.1).collect();
        assert_eq!(client.tools(), [&READING[..], &opened].concat());
        let summary = client.call(tool, arguments.clone())["summary"].clone();
        let logged = &user.json("log")["operations"][0];
        assert_eq!((&logged["actor"], &logged["summary"]), (&json!("agent"), &summary));
        for (_, other, arguments) in calls.iter().filter(|call| call.0 != *permission) {
            assert_eq!(client.refused(other, arguments.clone())["code"], "not_allowed");
        }

        user.ok(&format!("undo {}", allowed["operation"]));
        client.awaits("notifications/tools/list_changed");
        assert_eq!(client.tools(), READING);
    }
}

#[test]
fn an_agent_writes_and_publishes_a_skill_and_the_user_undoes_each_step() {
    let user = User::new();
    let mut client = allowed_everything(&user);
    let created = client.call(
        "create_skill",
        json!({ "name": "rota", "text": "---\r\nname: rota\r\n---\r\nA.\r\nB.\r\nB.\r\n" }),
    );
    assert!(each(&created["problems"], "severity").contains(&"error"), "{created}");
    client.refused("publish_skill", json!({ "name": "rota" }));
    assert_eq!(
        client.refused("create_skill", json!({ "name": "Rota", "text": ROTA }))["code"],
        "name_in_use"
    );
    for (part, code) in [("C.", "text_not_found"), ("B.", "text_repeated"), ("", "text_repeated")] {
        assert_eq!(
            client.refused("edit_skill", json!({ "name": "rota", "replace": part, "text": "" }))["code"],
            code
        );
    }
    let described = "\ndescription: Plans a rota. Use for chores.\nallowed-tools: Bash\n---\nA.";
    client.call("edit_skill", json!({ "name": "rota", "replace": "\n---\nA.", "text": described }));
    client.call("edit_skill", json!({ "name": "rota", "path": "scripts/plan", "text": "#!/bin/sh\n" }));
    assert_eq!(user.linked("", "rota"), None);

    assert_eq!(client.call("publish_skill", json!({ "name": "rota", "notes": "First" }))["version"], "1");
    // It would get a shell without asking, so the user has the last word.
    assert_eq!(user.linked("", "rota"), None);
    user.ok("approve rota --yes");
    assert_has(
        user.linked("", "rota").unwrap(),
        &["rota\r\ndescription: Plans a rota. Use for chores.\r\nallowed-tools: Bash\r\n---\r\n"],
    );
    assert_eq!(user.json("show rota")["executable"], json!(["scripts/plan"]));
    for _ in 0..5 {
        user.ok("undo");
    }
    assert_eq!(user.refused("show rota")["code"], "unknown_skill");
}

#[test]
fn an_edit_starts_a_draft_and_keeps_what_the_user_had_typed() {
    let user = User::new();
    let mut client = allowed_everything(&user);
    client.call("edit_skill", json!({ "name": "translate", "path": "notes.md", "text": "First." }));
    let notes = user.draft("translate").with_file_name("notes.md");
    user.write(&notes, "The user's.");
    client.call("edit_skill", json!({ "name": "translate", "path": "notes.md", "text": "The agent's." }));
    assert_has(client.read(json!({ "name": "translate" })), &["unpublished edits"]);
    assert_has(
        client.read(json!({ "name": "translate", "path": "notes.md", "version": "draft" })),
        &["The agent's."],
    );
    user.ok("undo");
    assert_eq!(user.read(notes), "The user's.");
}

#[test]
fn a_draft_that_is_being_tried_is_as_good_as_published() {
    let user = User::new();
    user.draft("translate");
    user.ok("try translate --global");
    user.ok("mcp allow edit");
    let mut client = Client::of(&user);
    let edit = json!({ "name": "translate", "path": "notes.md", "text": "New." });
    assert_eq!(client.refused("edit_skill", edit.clone())["code"], "not_allowed");
    user.ok("mcp allow publish");
    client.call("edit_skill", edit);
    assert_eq!(user.read(".claude/skills/translate/notes.md"), "New.");
    let more = json!({ "name": "translate", "replace": "\ndescription:", "text": "\nallowed-tools: Bash\ndescription:" });
    assert_has(client.refused("edit_skill", more)["message"].to_string(), &["not approved"]);
}

#[test]
fn an_agent_approves_no_rights() {
    let user = User::new();
    user.skill("mine", "deploy", "Deploys.\nallowed-tools: Bash", "Deploy.");
    user.ok("add mine");
    user.ok("mcp allow install edit publish");
    // Not even when it started the server itself.
    let mut client = Client::start(&mut user.program(SKILLYARD, "mcp --yes"));
    let install =
        client.ok("tools/call", json!({ "name": "install_skills", "arguments": { "names": ["deploy"] } }));
    assert_has(install.to_string(), &["needs_approval", "Bash"]);
    assert_eq!(user.linked("", "deploy"), None);

    client.call("create_skill", json!({ "name": "rota", "text": ROTA }));
    client.call("publish_skill", json!({ "name": "rota" }));
    client.call(
        "edit_skill",
        json!({ "name": "rota", "replace": "rota\n", "text": "rota\nallowed-tools: Bash\n" }),
    );
    let published = client.call("publish_skill", json!({ "name": "rota" }));
    assert!(each(&published["problems"], "code").contains(&"needs_approval"), "{published}");
    let served = |client: &mut Client| {
        client.ok("skills/get", json!({ "uri": "skill://rota/SKILL.md" }))["skill"]["frontmatter"].to_string()
    };
    assert!(user.linked("", "rota").unwrap() == ROTA && !served(&mut client).contains("Bash"));

    client.call("uninstall_skills", json!({ "names": ["rota"] }));
    client.ok("tools/call", json!({ "name": "install_skills", "arguments": { "names": ["rota"] } }));
    assert!(!user.linked("", "rota").unwrap_or_default().contains("Bash"));
    user.ok("install rota --approve");
    assert!(user.linked("", "rota").unwrap().contains("Bash") && served(&mut client).contains("Bash"));
}

#[test]
fn registering_writes_an_entry_that_starts_the_server_and_undo_restores_the_files() {
    let mut user = User::new();
    user.write(".claude.json", "{\n  \"theme\": \"dark\"\n}\n");
    user.write(".codex/config.toml", "# Mine.\r\nmodel = \"m\"\r\n");
    user.ok("new rota");
    let before = user.files("");
    user.ok("mcp register");
    assert_eq!(user.json("mcp register claude")["changed"], false);
    assert_has(user.read(".codex/config.toml"), &["# Mine.\r\n", "[mcp_servers.skillyard]"]);
    let status = user.json("mcp status");
    let states: Vec<_> =
        status["registrations"].as_array().unwrap().iter().map(|it| &it["entry"]["state"]).collect();
    assert_eq!(json!(states), json!(["registered", "registered", null, null, null]));
    let claude: serde_json::Value = serde_json::from_str(&user.read(".claude.json")).unwrap();
    user.ok("undo");
    assert_eq!(user.files(""), before);
    assert_eq!(user.json("mcp unregister")["changed"], false);
    assert_eq!(user.refused("mcp register nobody")["code"], "unknown_agent");

    // An agent does not pass on the variable that says where this library is.
    user.set("SKILLYARD_HOME", "");
    let entry = &claude["mcpServers"]["skillyard"];
    let mut from_entry = user.program(entry["command"].as_str().unwrap(), entry["args"][0].as_str().unwrap());
    from_entry.env("SKILLYARD_HOME", entry["env"]["SKILLYARD_HOME"].as_str().unwrap());
    let mut from_status = user.program("sh", "-c");
    for command in [&mut from_entry, from_status.arg(status["command"].as_str().unwrap())] {
        assert_has(Client::start(command).read(json!({ "name": "rota" })), &["name: rota"]);
    }
}

#[test]
fn an_agent_reaches_no_file_outside_skills_and_moves_none_aside() {
    let user = User::new();
    user.write("private/diary.md", "Private.");
    user.skill(".claude/skills", "pdf-extract", "Is the user's own.", "Mine.");
    let draft = user.draft("translate");
    std::os::unix::fs::symlink(user.home.join("private"), draft.with_file_name("folder")).unwrap();
    std::os::unix::fs::symlink(user.home.join("private/diary.md"), draft.with_file_name("file.md")).unwrap();
    let mut client = allowed_everything(&user);
    let before = user.files("");

    let absolute = user.home.join("private/diary.md");
    for path in ["../../../private/diary.md", absolute.to_str().unwrap(), "folder/diary.md", "file.md"] {
        client.refused("read_skill", json!({ "name": "translate", "version": "draft", "path": path }));
        client.refused("edit_skill", json!({ "name": "translate", "path": path, "text": "Changed." }));
    }
    assert_eq!(client.refused("install_skills", json!({ "names": ["pdf-extract"] }))["code"], "in_the_way");
    let insisting = json!({ "names": ["pdf-extract"], "move_aside": true });
    assert_eq!(client.refused("install_skills", insisting)["code"], "invalid_request");
    assert_eq!(user.files(""), before);
}
