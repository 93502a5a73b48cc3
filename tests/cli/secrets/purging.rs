//! `purge`, down to git's objects.

use super::*;
use serde_json::{Value, json};

#[track_caller]
fn assert_gone(user: &User, secret: &str) {
    assert!(!library(user).contains(secret), "the repository has it");
    for file in ["state.db", "state.db-wal", "index.db", "index.db-wal", "tmp"] {
        let found = contents(user, &format!("yard/{file}")).to_lowercase();
        assert!(!found.contains(&secret.to_lowercase()), "{file} has it");
    }
    user.git("yard/library.git", "fsck --full --strict --no-dangling");
}

fn history(user: &User) -> Vec<Value> {
    let versions = user.json("history mail")["versions"].take();
    versions.as_array().unwrap().iter().map(|it| json!([it["version"], it["notes"], it["time"]])).collect()
}

#[test]
fn numbers_notes_pins_and_the_local_file_stay() {
    let user = with_mail();
    publish_env(&user, "hunter-two");
    user.write(format!("{DRAFT}/.env"), "PASSWORD=hunter-three\n");
    revise(&user, "Third.");
    user.project("app");
    user.ok("project add mail@2 --project app");
    user.write(format!("{MAIL}/state.json"), "{}");
    user.ok("global mail off");
    user.ok("clean");
    assert_has(user.ok("doctor"), &["Versions 2, 3 of mail", "skillyard purge mail .env"]);
    let before = history(&user);

    assert_eq!(user.refused("purge mail .env")["code"], "confirmation_needed");
    assert_eq!(user.json("purge mail .env --dry-run")["versions"], json!(["2", "3"]));
    assert!(library(&user).contains("hunter-two"));
    assert_has(user.run("purge mail .env --yes").exits(0).stderr, &["Change the secret"]);
    assert_gone(&user, "hunter-t");
    assert_eq!(history(&user), before);
    assert_eq!(files_of(&user, "mail@2"), ["SKILL.md"]);
    assert_eq!(user.json("doctor")["problems"], json!([]));
    assert_eq!(user.json("status")["changed"], json!([]));
    user.ok("project sync --frozen --project app");
    assert!(!user.linked("app", "mail").unwrap().contains("Third."));
    assert_eq!(user.read("app/.claude/skills/mail/.env"), "PASSWORD=hunter-two\n");

    user.ok("undo");
    assert_eq!(user.read(format!("{MAIL}/.env")), "PASSWORD=hunter-three\n");
    assert_eq!(user.refused("publish mail --include .env")["code"], "purged_file");
    revise(&user, "Fourth.");
    while user.run("undo").code == Some(0) {}
    assert_gone(&user, "hunter-t");
    assert_eq!(user.refused("purge mail .env --yes")["code"], "nothing_to_purge");
}

#[test]
fn a_lost_database_brings_back_the_purged_versions() {
    let user = with_mail();
    publish_env(&user, "hunter-two");
    user.ok("purge mail .env --yes");
    std::fs::remove_file(user.home.join("yard/state.db")).unwrap();
    assert_eq!(files_of(&user, "mail@2"), ["SKILL.md"]);
    revise(&user, "Third.");
    assert_gone(&user, "hunter-two");
}

#[test]
fn skill_md_loses_its_token_everywhere() {
    let user = with_mail();
    assert_eq!(user.refused("purge mail SKILL.md --yes")["code"], "nothing_to_purge");
    revise(&user, &format!("Use {} to log in.", token(1)));
    append(&user, &format!("{DRAFT}/SKILL.md"), "Not published.");
    append(&user, &format!("{MAIL}/SKILL.md"), "Changed in place.");
    user.ok("search log");
    user.ok("purge mail SKILL.md --yes");
    assert_has(user.linked("", "mail").unwrap(), &["Use [removed] to log in.", "Changed in place."]);
    assert_has(user.read(format!("{DRAFT}/SKILL.md")), &["Use [removed] to log in.", "Not published."]);
    assert_has(user.ok("show mail@2"), &["Use [removed] to log in."]);
    user.ok("export mail mail.zip");
    assert_gone(&user, &token(1)[4..]);
}

#[test]
fn it_says_where_the_file_went_and_no_sync_brings_it_back() {
    let (desk, laptop, mate) = (with_mail(), User::new(), User::new());
    publish_env(&desk, "hunter-two");
    desk.ok("allow mail .env");
    let (home, team) = (remote(&desk, "home"), remote(&desk, "team"));
    for user in [&desk, &laptop] {
        user.ok(&format!("remote add home {home}"));
    }
    for user in [&desk, &mate] {
        user.ok(&format!("remote add acme {team} --team"));
    }
    desk.ok("share mail");
    for user in [&desk, &laptop, &mate] {
        user.ok("sync");
    }
    desk.ok("export mail mail.zip");
    desk.ok("site mail --to site");
    desk.project("app");
    desk.ok("project add mail --project app");
    desk.ok("project vendor mail --project app");
    desk.commit("app");

    let purged = desk.json("purge mail .env --yes");
    assert_has(purged["gone_to"].to_string(), &["home.git", "team.git", "mail.zip", "site", "app/.git"]);
    assert_has(purged["warnings"].to_string(), &["Change the secret now"]);
    assert_gone(&desk, "hunter-two");
    desk.commit("app");
    assert!(!Ran::of(&mut desk.program("git", "-C app ls-files")).stdout.contains(".env"));

    // The others go on, with the file.
    revise(&laptop, "Laptop.");
    mate.ok("install mail");
    for _ in 0..2 {
        for user in [&desk, &laptop] {
            user.ok("sync");
        }
    }
    desk.ok("sync");
    mate.ok("sync");
    mate.write(mate.draft("mail").with_file_name(".env"), "PASSWORD=hunter-two\n");
    append(&mate, &format!("{DRAFT}/SKILL.md"), "Mate.");
    mate.ok("publish mail --include .env");
    mate.ok("allow mail .env");
    mate.ok("share mail");
    for user in [&desk, &laptop] {
        user.ok("sync");
        assert_gone(user, "hunter-two");
        assert_eq!(each(&user.json("history custom:mail")["versions"], "version"), ["3", "2", "1"]);
        assert_eq!(user.read(format!("{MAIL}/.env")), "PASSWORD=hunter-two\n");
        assert!(!each(&user.json("doctor")["problems"], "severity").contains(&"error"));
    }
    assert_has(desk.ok("show mail@acme/4"), &["Mate."]);
    assert!(!Ran::of(&mut desk.program("git", "-C home.git ls-tree -r main")).stdout.contains(".env"));
    desk.git("team.git", "fsck --full");
}

#[test]
fn a_lock_that_teammates_fetch_by_goes_on_working() {
    let (user, mate, host) = (with_mail(), User::new(), crate::git_host::Host::new());
    publish_env(&user, "hunter-two");
    user.ok("allow mail .env");
    user.ok(&format!("remote add acme {} --team", host.url));
    user.ok("share mail");
    user.project("app");
    user.ok("project add mail --project app");
    let lock = user.read("app/skillyard.lock");
    user.ok("purge mail .env --yes");
    user.project("new");
    user.ok("project add mail --project new");
    for project in ["app", "new"] {
        user.ok(&format!("project sync --frozen --project {project}"));
        assert_eq!(user.read(format!("{project}/skillyard.lock")), lock);
    }
    assert_eq!(user.json("doctor")["problems"], json!([]));
    assert_gone(&user, "hunter-two");
    mate.write("app/skillyard.json", user.read("new/skillyard.json"));
    mate.write("app/skillyard.lock", lock);
    mate.ok("project sync --frozen --yes --project app");
    revise(&user, "Third.");
    assert_has(user.linked("app", "mail").unwrap(), &["Third."]);
}

#[test]
fn an_update_does_not_bring_it_back_and_another_skills_copy_is_named() {
    let user = User::new();
    for name in ["mail", "rota"] {
        user.skill("source", name, "Does a job. Use when asked.", "Work.");
        user.write(format!("source/{name}/data/people.csv"), "hunter-two");
    }
    user.commit("source");
    user.ok(&format!("add file://{}/source --install", user.home.display()));
    let label = user.json("show mail")["version"].take();
    assert_has(user.run("purge mail data --yes").exits(0).stderr, &["rota/data/people.csv"]);
    assert_eq!(files_of(&user, "rota").len(), 2);
    user.ok("purge rota data/people.csv --yes");
    assert_eq!(user.json("update")["updated"], json!([]));
    assert_eq!(user.json("show mail")["version"], label);
    append(&user, "source/mail/SKILL.md", "More.");
    user.commit("source");
    user.ok("update");
    assert_has(user.linked("", "mail").unwrap(), &["More."]);
    assert_gone(&user, "hunter-two");
}

#[test]
fn a_mended_script_stays_whether_it_is_mended_before_or_after() {
    for is_mended_first in [true, false] {
        let user = with_mail();
        user.write(format!("{DRAFT}/send.py"), format!("key = '{}'", token(1)));
        user.ok("publish mail --include send.py");
        let mend = || {
            user.write(format!("{DRAFT}/send.py"), "key = read()");
            user.ok("publish mail");
        };
        is_mended_first.then(mend);
        user.ok("purge mail send.py --yes");
        (!is_mended_first).then(mend);
        assert_eq!((files_of(&user, "mail@2").len(), files_of(&user, "mail@3").len()), (1, 2));
        assert_eq!(user.read(format!("{MAIL}/send.py")), "key = read()");
        assert_gone(&user, &token(1));
    }
}

#[test]
fn a_token_in_notes_of_the_first_release_reaches_no_remote() {
    let (desk, laptop) = (with_mail(), User::new());
    let state = rusqlite::Connection::open(desk.home.join("yard/state.db")).unwrap();
    let sql =
        "UPDATE records SET value = json_set(value, '$.notes', ?) WHERE kind = 'version' AND name = 'mail'";
    state.execute(sql, [format!("Now {}", token(1))]).unwrap();
    let home = remote(&desk, "home");
    desk.ok(&format!("remote add acme {} --team", remote(&desk, "team")));
    desk.ok("share mail");
    for user in [&desk, &laptop] {
        user.ok(&format!("remote add home {home}"));
        user.ok("sync");
    }
    assert!(!(objects(&desk, "home.git") + &objects(&desk, "team.git")).contains(&token(1)));
    assert_eq!(each(&laptop.json("history mail")["versions"], "notes"), ["Now [removed]"]);
    assert_eq!(desk.json("sync home")["remotes"][0]["sent"], json!([]));
}
