//! Sources on real servers on loopback: `git http-backend`, OpenSSH and plain HTTP. skills.sh is a stand-in.

use crate::servers::{self, Http, Listener, Repo, Ssh};
use crate::support::*;
use crate::terminal::Terminal;
use serde_json::json;
use sha2::{Digest, Sha256};
use std::sync::mpsc;

const ROTA: &str = "skills/rota/SKILL.md";

fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Helps at home.\n---\n{body}\n")
}

/// `served/acme/skills.git` in the user's home, with `rota` and `notes`.
fn repository(user: &User) -> Repo {
    let repo = Repo::init(user.home.join("served/acme/skills.git"));
    let rota = skill("rota", "List the chores.\n\nShare them.\n\nPrint the plan.");
    repo.commit(&[(ROTA, &rota), ("skills/notes/SKILL.md", &skill("notes", "Briefly."))]);
    repo
}

fn change_upstream(user: &User, repo: &Repo, old: &str, new: &str) {
    user.replace(repo.path.join(ROTA), old, new);
    repo.commit(&[]);
}

#[test]
fn a_private_repository_from_add_to_a_published_merge() {
    let user = User::new();
    let repo = repository(&user);
    let server = Http::private_git(user.home.join("served"));
    let add = format!("add {}/acme/skills.git --skill rota --install", server.url);
    assert_ne!(user.refused(&add)["hint"], "");

    user.write(".gitconfig", "[credential]\nhelper = store\n");
    user.write(
        ".git-credentials",
        server.url_with(&format!("{}:{}", servers::USER, servers::PASSWORD)) + "\n",
    );
    let added = user.run(&format!("{add} --json")).exits(0);
    assert_has(&added.stderr, &["Fetching"]);
    let first = added.document()["skills"][0]["version"].as_str().unwrap().to_owned();
    user.project("app");
    user.ok(&format!("project add rota@{first} --project app"));
    user.replace(user.draft("rota"), "List the chores.", "List my chores.");
    user.ok("publish rota");

    change_upstream(&user, &repo, "Print the plan.", "Mail the plan.");
    let updated = user.json("update");
    assert_eq!((each(&updated["updated"], "name"), &updated["conflicts"]), (vec!["rota"], &json!([])));
    user.ok("publish rota");
    assert_has(user.linked("", "rota").unwrap(), &["List my chores.", "Mail the plan."]);

    change_upstream(&user, &repo, "List the chores.", "List their chores.");
    assert_has(user.ok("update rota"), &["conflicts in SKILL.md", "skillyard resolve rota"]);
    user.refused("publish rota");
    user.ok("resolve rota --theirs");
    user.ok("publish rota");
    assert_has(user.linked("", "rota").unwrap(), &["List their chores.", "Mail the plan."]);
    assert_has(user.linked("app", "rota").unwrap(), &["List the chores.", "Print the plan."]);
}

#[test]
fn a_password_in_a_url_is_never_printed() {
    let user = User::new();
    repository(&user);
    let server = Http::private_git(user.home.join("served"));
    let url = server.url_with(&format!("{}:{}", servers::USER, servers::PASSWORD));
    for command in [&format!("add {url}/acme/skills.git"), "list", "show rota", "source list", "log"] {
        for form in ["", "--json"] {
            let ran = user.run(&format!("{command} {form}")).exits(0);
            assert!(!format!("{ran:?}").contains(servers::PASSWORD), "{ran:?}");
        }
    }
}

#[test]
fn a_repository_over_ssh_with_a_key_in_the_agent() {
    let mut user = User::new();
    let repo = repository(&user);
    let ssh = Ssh::start();
    let add = format!("add {}:{} --install", ssh.alias, repo.path.display());
    user.set("GIT_SSH_COMMAND", &ssh.command);
    user.refused(&add);

    user.set("SSH_AUTH_SOCK", &ssh.agent_socket);
    assert_eq!(each(&user.json(&add)["skills"], "name"), ["notes", "rota"]);
    change_upstream(&user, &repo, "Print the plan.", "Mail the plan.");
    user.ok("update");
    assert_has(user.linked("", "rota").unwrap(), &["Mail the plan."]);
}

#[test]
fn shorthands_and_pasted_lines() {
    let author = User::new();
    let repo = repository(&author);
    repo.git(&["switch", "--quiet", "--create", "next/release"]);
    change_upstream(&author, &repo, "Print the plan.", "Mail the plan.");
    repo.git(&["switch", "--quiet", "main"]);
    let server = Http::git(author.home.join("served"));
    for (source, last_step) in [
        ("acme/skills@rota", "Print"),
        ("'npx skills add acme/skills --skill rota -g -y'", "Print"),
        ("'acme/skills#next/release' --skill rota", "Mail"),
        ("https://github.com/acme/skills/tree/next/release/skills/rota", "Mail"),
    ] {
        let mut user = User::new();
        user.set("SKILLYARD_GITHUB_URL", &server.url);
        assert_eq!(each(&user.json(&format!("add {source}"))["skills"], "name"), ["rota"]);
        assert_has(user.ok("show rota"), &[last_step]);
    }
}

#[test]
fn a_moved_skill_is_followed_and_a_deleted_one_is_kept() {
    let user = User::new();
    let repo = repository(&user);
    user.ok(&format!("add file://{} --install", repo.path.display()));
    repo.git(&["rm", "-r", "--quiet", "skills/notes"]);
    repo.git(&["mv", "skills", "household"]);
    user.replace(repo.path.join("household/rota/SKILL.md"), "Print", "Mail");
    repo.commit(&[]);
    assert_has(user.ok("update"), &["household/rota", "deleted from its source"]);
    assert_has(user.linked("", "rota").unwrap(), &["Mail the plan."]);
    assert!(user.linked("", "notes").is_some());
    assert_eq!(user.json("show notes")["gone_upstream"], true);
}

#[test]
fn a_failed_update_changes_nothing() {
    let user = User::new();
    let repo = repository(&user);
    let server = Http::git(user.home.join("served"));
    user.ok(&format!("add {}/acme/skills.git --install", server.url));
    change_upstream(&user, &repo, "Print the plan.", "Mail the plan.");
    std::fs::rename(&repo.path, user.home.join("moved")).unwrap();
    let state = || (user.json("list"), user.json("log"), user.files(""));
    let before = state();
    assert_has(user.refused("update").to_string(), &["acme/skills"]);
    assert_has(user.run("update --check").exits(1).stdout, &["acme/skills"]);
    assert!(state() == before);
}

#[test]
fn ctrl_c_cancels_a_fetch_that_hangs() {
    let user = User::new();
    let (connected, connections) = mpsc::channel();
    let silent = Listener::start(move |stream| drop(connected.send(stream)));
    let before = user.json("list");
    for path in ["skills.git", "skills.zip"] {
        let mut terminal = Terminal::run(&user, &format!("add http://127.0.0.1:{}/{path}", silent.port));
        let _held_open = connections.recv().unwrap();
        terminal.types(&["\u{3}"]);
        assert_has(terminal.exits(1), &["ancelled"]);
    }
    assert_eq!(user.json("list"), before);
}

#[test]
fn an_archive_by_url() {
    let user = User::new();
    let server = Http::files(user.home.join("served"));
    user.write("served/index.html", "");
    for (body, command) in
        [("Weekly.", format!("add {}/rota.tar.gz --install", server.url)), ("Daily.", "update".into())]
    {
        user.skill("packed", "rota", "Plans a rota.", body);
        Ran::of(&mut user.program("tar", "-czf served/rota.tar.gz packed")).exits(0);
        user.ok(&command);
        assert_has(user.linked("", "rota").unwrap(), &[body]);
    }
    assert_has(
        user.refused(&format!("add {}/missing.zip", server.url))["message"].to_string(),
        &["missing.zip"],
    );
}

#[test]
fn an_index_whose_digests_are_enforced() {
    let user = User::new();
    let server = Http::files(user.home.join("served"));
    let text = skill("rota", "Weekly.");
    let digest: String = Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect();
    let index = json!({
        "$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json",
        "skills": [{
            "name": "rota", "description": "Helps at home.", "type": "skill-md",
            "url": "/rota.md", "digest": format!("sha256:{digest}"),
        }],
    });
    user.write("served/.well-known/agent-skills/index.json", index.to_string());
    user.write("served/rota.md", text.replace("Weekly", "Tampered"));
    let add = format!("add {} --install", server.url);
    assert_has(user.refused(&add).to_string(), &["digest"]);
    user.write("served/rota.md", &text);
    user.ok(&add);
    assert_eq!(user.linked("", "rota"), Some(text));
}

#[test]
fn discover_contacts_the_directory_only_to_search() {
    let mut user = User::new();
    repository(&user);
    let git = Http::git(user.home.join("served"));
    let directory = Http::directory(&[("acme/skills", "rota", 1200), ("acme/skills", "notes", 7)]);
    user.set("SKILLYARD_GITHUB_URL", &git.url);
    user.set("SKILLYARD_DIRECTORY_URL", &directory.url);
    assert!(each(&user.json("discover")["suggestions"], "source").len() > 2);
    assert!(directory.requests().is_empty() && git.requests().is_empty());

    assert_has(user.ok("discover rot"), &["acme/skills@rota", "1200 installs"]);
    assert_eq!(each(&user.json("add acme/skills@rota")["skills"], "name"), ["rota"]);

    let hangs_up = Listener::start(drop);
    user.set("SKILLYARD_DIRECTORY_URL", format!("http://127.0.0.1:{}", hangs_up.port));
    assert_ne!(user.refused("discover rot")["hint"], "");
    user.ok("discover");
}

#[test]
fn a_skill_that_npx_skills_took_from_a_site_is_imported_and_updated() {
    let user = User::new();
    let publish = |body| user.skill("site/docs/.well-known/skills", "rota", "Plans a rota.", body);
    publish("Weekly.");
    user.write(
        "site/docs/.well-known/skills/index.json",
        r#"{"skills":[{"name":"rota","files":["SKILL.md"]}]}"#,
    );
    let server = Http::files(user.home.join("site"));
    let entry = format!(r#"{{"sourceType":"well-known","source":"site","sourceUrl":"{}/docs"}}"#, server.url);
    user.write("app/skills-lock.json", format!(r#"{{"version":1,"skills":{{"rota":{entry}}}}}"#));
    user.ok("project import --project app");
    publish("Daily.");
    user.ok("update");
    assert_has(user.linked("app", "rota").unwrap(), &["Daily."]);
}
