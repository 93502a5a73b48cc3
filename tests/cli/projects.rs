//! A project from its author to a teammate, and the built-in skill that writes one.

use crate::servers::{Http, Repo};
use crate::support::*;
use crate::terminal::Terminal;
use std::path::Path;

fn skill(header: &str, body: &str) -> String {
    format!("---\nname: deploy\ndescription: Ships it.\n{header}\n---\n{body}\n")
}

fn clone_of(author: &User) -> User {
    let teammate = User::new();
    teammate.git("", &format!("clone --quiet {}", author.home.join("app").display()));
    teammate
}

#[test]
fn a_teammate_gets_the_same_skills_and_is_asked_about_sources_and_rights() {
    let author = User::new();
    let repo = Repo::init(author.home.join("served/skills.git"));
    repo.commit(&[("deploy/SKILL.md", &skill("access: write", "Carefully."))]);
    let server = Http::git(author.home.join("served"));
    author.git("", "init --quiet app");
    for command in [
        &format!("add {}/skills.git", server.url),
        "new notes",
        "publish notes",
        "project init --project app",
    ] {
        author.ok(command);
    }
    let refused = author.run("project add deploy notes translate --project app").exits(1).stderr;
    assert_has(
        refused,
        &["deploy changes files or accounts", "not Skillyard, enforces", "--project app --approve"],
    );
    author.ok("project add deploy notes translate --project app --yes");
    assert_has(author.ok("project check --project app"), &["writes", "skillyard project vendor notes"]);
    author.ok("project vendor --project app");
    author.commit("app");
    assert!(!author.read("app/skillyard.lock").contains(author.home.to_str().unwrap()));
    repo.commit(&[("deploy/SKILL.md", &skill("access: write\nallowed-tools: Bash", "Boldly."))]);

    let robot = clone_of(&author);
    let faults = robot.run("project check --project app --json").exits(1).document();
    assert_eq!(each(&faults["problems"], "code"), ["not_installed"; 3]);
    assert_eq!(robot.refused("project sync --frozen --project app")["code"], "needs_approval");
    let requests = server.requests().len();
    robot.ok("project sync --frozen --yes --project app");
    robot.ok("project check --project app");
    assert_eq!(server.requests().len(), requests);
    for name in ["deploy", "notes", "translate"] {
        assert_eq!(robot.linked("app", name).unwrap(), author.linked("app", name).unwrap());
    }

    let teammate = clone_of(&author);
    let mut terminal = Terminal::run(&teammate, "project sync --frozen --project app");
    assert_has(terminal.sees("Fetch from them?"), &[&server.url]);
    assert_eq!(server.requests().len(), requests);
    terminal.types(&["y"]);
    assert_has(terminal.sees("Approve?"), &["deploy", "writes"]);
    terminal.types(&["y"]);
    terminal.exits(0);

    assert_has(
        teammate.run("update --yes").exits(0).stderr,
        &["asks for more", "Bash", "skillyard approve deploy"],
    );
    assert_has(teammate.linked("app", "deploy").unwrap(), &["Carefully."]);
    assert_has(teammate.ok("approve"), &["Bash (new)", "~/app"]);
    teammate.ok("approve deploy");
    assert_has(teammate.linked("app", "deploy").unwrap(), &["Boldly."]);
    assert_ne!(teammate.read("app/skillyard.lock"), author.read("app/skillyard.lock"));
    assert_has(teammate.ok("approve --given"), &["deploy", "anywhere", "Bash"]);
    assert!(each(&teammate.json("list --access write")["skills"], "name").contains(&"deploy"));
}

#[test]
fn a_publish_that_takes_over_an_unapproved_right_offers_its_approval() {
    let user = User::new();
    user.write("source/deploy/SKILL.md", skill("", "First."));
    user.ok("add source --install");
    user.write("source/deploy/SKILL.md", skill("allowed-tools: Bash", "First."));
    user.ok("update");
    for (answer, body, is_linked) in [("n", "Second.", false), ("y", "Third.", true)] {
        user.write(user.draft("deploy"), skill("allowed-tools: Bash", body));
        let mut terminal = Terminal::run(&user, "publish deploy");
        terminal.sees("Publish deploy as version");
        terminal.types(&["y"]);
        assert_has(terminal.sees("Approve?"), &["Bash (new)"]);
        terminal.types(&[answer]);
        terminal.exits(0);
        assert_eq!(user.linked("", "deploy").unwrap().contains(body), is_linked);
    }
}

/// Runs each command of a page, in blocks or in the text, and saves each JSON block as the manifest.
fn follow_page(user: &User, page: &str) -> usize {
    let text = std::fs::read_to_string(Path::new(REPOSITORY).join(page)).unwrap();
    let mut ran = 0;
    for (index, part) in text.split("```").enumerate() {
        let commands: Vec<_> = match part.split_once('\n') {
            _ if index % 2 == 0 => {
                part.split('`').skip(1).step_by(2).filter(|it| it.starts_with("skillyard ")).collect()
            }
            Some(("sh", lines)) => lines.lines().collect(),
            Some(("json", manifest)) => {
                user.write("skillyard.json", manifest);
                Vec::new()
            }
            other => panic!("{page} has a block that is not tested: {other:?}"),
        };
        for command in commands {
            user.ok(command.strip_prefix("skillyard ").unwrap());
            ran += 1;
        }
    }
    ran
}

#[test]
fn every_command_and_example_of_the_project_builder_works() {
    let mut user = User::new();
    user.write("bin/claude", "#!/bin/sh\n");
    Ran::of(&mut user.program("chmod", "+x bin/claude")).exits(0);
    user.set("PATH", format!("{}:/usr/bin:/bin", user.home.join("bin").display()));
    assert_eq!(follow_page(&user, "skills/project-builder/SKILL.md"), 9);
    assert_eq!(each(&user.json("project check")["stages"], "id"), ["gather", "verify", "write"]);
    let best = user.json("match 'research a topic on the web and cite sources' --library");
    assert_eq!(best["matches"][0]["name"], "web-research");
    for request in ["create an app that reports on a market each week", "save this as a workflow"] {
        assert_eq!(user.json(&format!("match '{request}'"))["matches"][0]["name"], "project-builder");
    }

    let mut user = User::new();
    user.set("GITHUB_TOKEN", "from-the-environment");
    assert_eq!(follow_page(&user, "skills/project-builder/references/accounts.md"), 4);
    assert!(user.linked("", "github-triage").is_some() && user.linked("", "project-builder").is_some());
}
