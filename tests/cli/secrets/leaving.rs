//! What a version holds is checked again at every way out.

use super::*;
use crate::http::Server;
use crate::mcp_client::Client;
use serde_json::json;

const HELD: &str = "secret_held_back";

#[test]
fn a_pasted_token_is_named_by_line_and_leaves_only_once_it_is_allowed() {
    let user = with_mail();
    let line = user.read(format!("{DRAFT}/SKILL.md")).lines().count() + 1;
    append(&user, &format!("{DRAFT}/SKILL.md"), &format!("Use {}", token(1)));
    assert_has(user.run("publish mail").exits(0).stderr, &["stay on this computer", &format!("line {line}")]);
    user.ok(&format!("remote add acme {} --team", remote(&user, "team")));
    user.project("app");
    user.ok("project add mail --project app");
    let ways = [
        "export mail mail.zip",
        "export mail out",
        "site mail --to site",
        "share mail",
        "project vendor mail --project app",
    ];
    for way in ways {
        let error = user.refused(&format!("{way} --yes --approve"));
        assert_eq!((&error["code"], &error["details"][0]["line"]), (&json!(HELD), &json!(line)), "{way}");
        assert!(!error.to_string().contains(&token(1)));
    }
    assert_has(user.run(ways[0]).stderr, &["skillyard allow mail SKILL.md", "skillyard purge mail SKILL.md"]);
    assert_eq!(objects(&user, "team.git"), "");

    user.ok("allow mail SKILL.md");
    ways.iter().for_each(|way| drop(user.ok(way)));
    assert!(objects(&user, "team.git").contains(&token(1)));

    revise(&user, &format!("Or {}", token(2)));
    assert_eq!(user.refused("sync")["code"], HELD);
    assert!(!(objects(&user, "team.git") + &contents(&user, "app")).contains(&token(2)));
    assert_eq!(user.refused("pin mail@3 --project app")["code"], HELD);
    user.ok("allow mail SKILL.md --off");
    assert_eq!(user.refused("export mail@2 two.zip")["code"], HELD);
}

#[test]
fn a_token_that_was_pasted_in_place_is_not_vendored() {
    let user = with_mail();
    user.project("app");
    user.ok("project add mail --project app");
    append(&user, &format!("app/{MAIL}/SKILL.md"), &format!("Use {}", token(1)));
    assert_eq!(user.refused("project vendor mail --project app")["code"], HELD);
    user.ok("revert mail");
    user.ok("project vendor mail --project app");
}

#[test]
fn an_ignored_file_that_came_from_a_checkout_is_held_unless_git_tracks_it() {
    let user = User::new();
    user.skill("source", "mail", "Sends mail. Use for letters.", "Write.");
    user.write("source/mail/.gitignore", "contacts.txt\n");
    user.write("source/mail/contacts.txt", "Mine.");
    // Not yet a checkout, so the file is taken, as the first release took it from any folder.
    user.ok("add ./source");
    user.commit("source");
    assert_eq!(user.refused("export mail mail.zip")["code"], HELD);
    user.git("source", "add --force mail/contacts.txt");
    user.ok("export mail mail.zip");
}

#[test]
fn an_old_version_stays_behind_and_the_rest_goes() {
    let (desk, laptop) = (with_mail(), User::new());
    publish_env(&desk, "hunter-two");
    desk.ok("new rota --description 'Plans a rota. Use for chores.' --path");
    desk.ok("publish rota");
    let home = remote(&desk, "home");
    for user in [&desk, &laptop] {
        user.ok(&format!("remote add home {home}"));
    }
    assert_has(desk.run("sync --yes").exits(1).stderr, &["Version 2 of mail is held back", ".env"]);
    laptop.ok("sync");
    assert!(laptop.linked("", "rota").is_some() && laptop.linked("", "mail").is_none());

    std::fs::remove_file(desk.home.join(DRAFT).join(".env")).unwrap();
    revise(&desk, "Third.");
    desk.ok(&format!("remote add acme {} --team", remote(&desk, "team")));
    let shared = desk.run("share mail").exits(0);
    assert_has(shared.stdout, &["1, 3", "SKILL.md"]);
    assert_has(shared.stderr, &["Version 2 of mail is held back"]);
    desk.ok("sync");
    laptop.ok("sync");
    assert_eq!(each(&laptop.json("history mail")["versions"], "version"), ["3", "1"]);
    assert!(!(objects(&desk, "home.git") + &objects(&desk, "team.git")).contains("hunter-two"));

    desk.ok("allow mail .env");
    desk.ok("sync");
    laptop.ok("sync");
    assert_eq!(each(&laptop.json("history mail")["versions"], "version"), ["3", "2", "1"]);
}

#[test]
fn agents_and_scripts_read_neither_a_private_file_nor_a_token() {
    let user = with_mail();
    publish_env(&user, "hunter-two");
    user.write(format!("{DRAFT}/token.json"), "hunter-three");
    let (mut agent, server) = (Client::of(&user), Server::of(&user));
    assert_has(agent.read(json!({ "name": "mail" })), &["Sends mail."]);
    for (path, version) in [(".env", "2"), (".env", "draft"), ("token.json", "draft")] {
        assert_eq!(
            agent.refused("read_skill", json!({ "name": "mail", "path": path, "version": version }))["code"],
            HELD
        );
        server.refuses(403, HELD, &format!("GET /api/skills/mail/file?path={path}&version={version}"), "");
    }
    user.replace(format!("{DRAFT}/SKILL.md"), "Sends mail.", &format!("Sends mail as {}.", token(1)));
    revise(&user, &format!("Use {}", token(2)));
    append(&user, &format!("{DRAFT}/SKILL.md"), "More.");

    let mut answers = String::new();
    for (tool, arguments) in [
        ("list_skills", json!({})),
        ("search_skills", json!({ "query": "mail" })),
        ("match_skills", json!({ "request": "send mail" })),
        ("read_skill", json!({ "name": "mail" })),
    ] {
        answers += &agent.request("tools/call", json!({ "name": tool, "arguments": arguments })).to_string();
    }
    for file in ["SKILL.md", ".env"] {
        answers +=
            &agent.request("resources/read", json!({ "uri": format!("skill://mail/{file}") })).to_string();
    }
    answers += &agent.request("resources/list", json!({})).to_string();
    let routes = "skills search?text=mail match?text=mail prompt log skills/mail skills/mail?version=draft skills/mail/why \
        skills/mail/versions skills/mail/diff skills/mail/diff?from=1&to=3 skills/mail/diff?from=3&to=1 user-skills/mail/publish";
    for target in routes.split(' ').map(|route| format!("GET /api/{route}")) {
        answers += &server.send(&target, &server.headers(), "").1.to_string();
    }
    answers += &server.send("POST /api/prompt", &server.headers(), "{}").1.to_string();
    assert!(answers.contains("Sends mail as"));
    for secret in ["hunter-two", "hunter-three", &token(1), &token(2)] {
        assert!(!answers.contains(secret), "{secret} is in {answers}");
    }
    user.ok("allow mail SKILL.md");
    assert_has(agent.read(json!({ "name": "mail" })), &[&token(2)]);
}

#[test]
fn what_an_author_committed_on_a_server_is_not_held() {
    let (user, host) = (User::new(), crate::git_host::Host::new());
    user.skill("source", "mail", "Sends mail. Use for letters.", &format!("Tests use {}.", token(1)));
    user.commit("source");
    user.git("source", &format!("push --quiet {} main", host.url));
    user.ok(&format!("add {}", host.url));
    revise(&user, "Mine.");
    assert_has(user.ok("export mail mail.zip"), &["SKILL.md"]);
    assert_eq!(user.json("doctor")["problems"], json!([]));
    revise(&user, &format!("Use {}", token(2)));
    assert_eq!(user.refused("export mail other.zip")["code"], HELD);
}
