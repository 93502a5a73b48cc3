use crate::git_host::{Host, Line, publish};
use crate::support::*;
use serde_json::json;

const LOCAL: [&str; 2] = [".claude/skills/NAME/.env", "app/.claude/skills/NAME/data/cache.db"];

fn write_local_files(user: &User, name: &str) {
    LOCAL.iter().for_each(|path| user.write(path.replace("NAME", name), path));
}

#[track_caller]
fn assert_renamed(user: &User, old: &str, new: &str) {
    for project in ["", "app"] {
        assert_eq!(user.linked(project, old), None);
        assert_has(user.linked(project, new).unwrap(), &[&format!("name: {new}")]);
    }
    LOCAL.iter().for_each(|path| assert_eq!(user.read(path.replace("NAME", new)), *path));
    assert!(!(user.read("app/skillyard.json") + &user.read("app/skillyard.lock")).contains(old));
    assert_eq!(user.json("clean")["set_aside"], json!([]));
    user.ok("doctor");
}

#[test]
fn versions_pins_stages_changes_local_files_and_the_draft_go_along_and_come_back() {
    let user = User::new();
    publish(&user, "rota", "Weekly.\n\nEnd.");
    publish(&user, "rota", "Daily.\n\nEnd.");
    user.project("app");
    user.ok("project add rota@1 --project app");
    user.ok("stage set one --skills rota --project app");
    user.ok("category rota household");
    write_local_files(&user, "rota");
    user.replace(".claude/skills/rota/SKILL.md", "End.", "Changed in place.");
    user.replace(user.draft("rota"), "Daily.", "Hourly.");
    user.write("yard/drafts/rota/.env", "KEY=1");

    for (command, old, new) in [
        ("rename rota chores", "rota", "chores"),
        ("undo", "chores", "rota"),
        ("rename rota tasks", "rota", "tasks"),
        ("rename tasks rota", "tasks", "rota"),
    ] {
        user.ok(command);
        assert_renamed(&user, old, new);
        assert_has(user.linked("", new).unwrap(), &["Daily.", "Changed in place."]);
        assert_has(user.linked("app", new).unwrap(), &["Weekly."]);
        assert_eq!(each(&user.json(&format!("history {new}"))["versions"], "notes"), ["About rota"; 2]);
        assert_eq!(user.json(&format!("show {new}"))["category"], "household");
        assert_has(user.read(user.draft(new)), &[&format!("name: {new}"), "Hourly."]);
        assert_eq!(user.read(format!("yard/drafts/{new}/.env")), "KEY=1");
        assert_eq!(user.refused(&format!("show {old}"))["code"], "unknown_skill");
    }
    assert_eq!(user.json("publish rota --draft-only")["version"], "3");
}

#[test]
fn an_edited_import_goes_on_taking_updates_and_stays_vendored() {
    let user = User::new();
    user.skill("upstream", "rota", "Plans a rota.", "One.\n\nTwo.\n\nThree.");
    user.ok("add upstream --install");
    user.replace(user.draft("rota"), "One.", "Mine.");
    user.ok("publish rota");
    user.project("app");
    user.ok("project add rota --project app");
    user.ok("project vendor --project app");
    user.commit("app");
    write_local_files(&user, "rota");
    user.ok("rename rota chores");
    assert_renamed(&user, "rota", "chores");
    user.commit("app");
    user.git("", "clone --quiet app clone");
    assert_eq!(user.linked("clone", "rota"), None);
    assert_has(user.linked("clone", "chores").unwrap(), &["Mine."]);
    assert!(!user.home.join("clone/.claude/skills/chores/data").exists());

    user.replace("upstream/rota/SKILL.md", "Three.", "Theirs.");
    assert_eq!(user.json("update")["new"], json!([]));
    assert_has(user.read(user.draft("chores")), &["name: chores", "Mine.", "Theirs."]);
}

#[test]
fn it_approves_nothing_and_refuses_what_it_would_break() {
    let user = User::new();
    user.skill("upstream", "rota", "Plans a rota.", "Weekly.");
    user.skill("upstream", "menu", "Plans meals.", "Run `../pantry/list.py`.");
    user.skill("upstream", "pantry", "Lists food.", "List.");
    user.write("upstream/pantry/list.py", "print()");
    user.ok("add upstream --install");
    user.skill("upstream", "rota", "Plans a rota.\nallowed-tools: Bash", "Daily.");
    user.ok("update");
    user.ok("rename rota chores --yes");
    assert_has(user.linked("", "chores").unwrap(), &["Weekly."]);
    assert_has(user.ok("approve"), &["chores", "Bash"]);

    user.skill(".claude/skills", "stray", "Was here first.", "Stray.");
    for (arguments, code) in [
        ("chores menu", "name_in_use"),
        ("chores stray", "in_the_way"),
        ("pantry larder", "sibling_needed"),
        ("translate other", "not_allowed"),
    ] {
        assert_eq!(user.refused(&format!("rename {arguments}"))["code"], code);
    }
}

#[test]
fn a_purge_reaches_what_stayed_under_the_old_name() {
    let user = User::new();
    publish(&user, "mail", "Send.");
    user.write("yard/drafts/mail/.env", "PASSWORD=made-up-word\n");
    user.ok("publish mail --include .env");
    user.ok("rename mail post");
    let purged = user.json("purge post .env --yes");
    assert!(!each(&purged["warnings"], "code").contains(&"purge_incomplete"));
    let objects =
        Ran::of(&mut user.program("git", "-C yard/library.git cat-file --batch-all-objects --batch-check"))
            .stdout;
    let id = Ran::of(&mut user.program("git", "hash-object yard/drafts/post/.env")).exits(0).stdout;
    assert!(!objects.is_empty() && !objects.contains(id.trim()));
}

#[test]
fn the_users_other_machine_follows_with_what_it_has_not_sent() {
    let home = Host::new();
    let [desk, laptop] = [(); 2].map(|()| User::new());
    publish(&desk, "rota", "Weekly.");
    for user in [&desk, &laptop] {
        user.ok(&format!("remote add home {}", home.url));
        user.ok("sync");
    }
    laptop.project("app");
    laptop.ok("project add rota@1 --project app");
    write_local_files(&laptop, "rota");
    publish(&laptop, "rota", "Daily.");
    desk.ok("rename rota chores");
    desk.ok("sync");
    laptop.ok("sync");
    assert_renamed(&laptop, "rota", "chores");
    assert_has(laptop.linked("app", "chores").unwrap(), &["Weekly."]);
    desk.ok("sync");
    assert_has(desk.linked("", "chores").unwrap(), &["Daily."]);
    for user in [&desk, &laptop] {
        assert_eq!(user.refused("show rota")["code"], "unknown_skill");
    }
}

#[test]
fn teammates_follow_and_an_old_lock_still_restores() {
    let acme = Host::new();
    let [ann, bob, eve] = ["ann", "bob", "eve"].map(|name| acme.member(name));
    publish(&ann, "rota", "One.\n\nTwo.\n\nThree.");
    ann.ok("share rota --to acme");
    ann.ok("team mark rota");
    bob.ok("sync");
    bob.ok("team accept --team acme");
    bob.project("app");
    bob.ok("project add rota --project app");
    write_local_files(&bob, "rota");
    bob.replace(bob.draft("rota"), "Three.", "Bob's.");
    for file in ["skillyard.json", "skillyard.lock"] {
        eve.write(format!("old/{file}"), bob.read(format!("app/{file}")));
    }

    acme.set(Line::Down);
    ann.refused("rename rota chores");
    acme.set(Line::Sound);
    ann.ok("rename rota chores");
    assert_eq!((ann.linked("", "rota"), &ann.refused("show rota")["code"]), (None, &json!("unknown_skill")));
    ann.replace(ann.draft("chores"), "One.", "Ann's.");
    ann.ok("publish chores");
    ann.ok("sync");

    bob.ok("sync");
    assert_renamed(&bob, "rota", "chores");
    assert_has(bob.linked("app", "chores").unwrap(), &["Ann's."]);
    assert_has(bob.read(bob.draft("chores")), &["Ann's.", "Bob's."]);
    bob.ok("publish chores");
    assert_eq!(bob.json("share chores --to acme")["sent"], json!(["3"]));

    eve.ok("project sync --frozen --project old --yes");
    assert_has(eve.linked("old", "rota").unwrap(), &["One."]);
    ann.ok("sync");
    ann.ok("publish chores");
    ann.ok("rename chores rota");
    bob.ok("sync");
    assert_renamed(&bob, "chores", "rota");
}
