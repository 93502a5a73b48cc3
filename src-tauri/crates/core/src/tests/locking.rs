use super::*;
use crate::api;
use serde_json::json;

fn update() -> api::UpdateProject {
    api::UpdateProject { project: "app".into(), skills: vec![] }
}

#[test]
fn two_machines_write_the_same_lock_with_no_path_of_theirs() {
    let upstream = Upstream::new();
    let locks = [["rota", "notes", "mine", "near"], ["near", "mine", "notes", "rota"]].map(|order| {
        let world = World::new();
        world.run(api::Add { source: upstream.url(), ..Default::default() });
        world.skill("app/tools", "near", "In the project.");
        world.skill("elsewhere", "mine", "On this machine.");
        world.commit("elsewhere");
        world.add("app/tools");
        world.run(api::Add { source: world.url("elsewhere"), ..Default::default() });
        order.iter().for_each(|name| drop(world.declare("app", name)));
        let (lock, commit) =
            (world.lock(), upstream.0.git("acme", &["rev-parse", "HEAD", "HEAD:skills/rota"]));
        assert_eq!(
            json!([lock["rota"]["commit"], lock["rota"]["tree"]]),
            json!(commit.lines().collect::<Vec<_>>())
        );
        assert_eq!(lock["near"]["source"], json!({ "kind": "project", "folder": "tools" }));
        assert_eq!(lock["mine"]["source"], json!({ "kind": "local" }));
        assert!(lock.as_object().unwrap().keys().is_sorted());
        world.read("app/skillyard.lock")
    });
    assert_eq!(locks[0], locks[1]);
}

#[test]
fn a_teammate_gets_the_locked_commit_and_fetches_it_once() {
    let upstream = Upstream::new();
    let teammate = upstream.author().teammate();
    upstream.release("Daily.");
    teammate.assert_check(&["not_installed"]);
    assert_eq!(teammate.project().new_sources, [upstream.url()]);
    teammate.run(frozen());
    assert_eq!((teammate.seen("app", "rota").unwrap(), teammate.seen("", "rota")), ("Weekly.".into(), None));
    teammate.assert_check(&[]);

    upstream.0.delete("acme");
    teammate.undo();
    assert_eq!((teammate.list(), teammate.seen("app", "rota")), (vec![], None));
    teammate.run(frozen());
    assert!(!teammate.run(sync()).changed && teammate.is_clean());
}

#[test]
fn a_frozen_sync_refuses_any_difference_and_changes_nothing() {
    let upstream = Upstream::new();
    let author = upstream.author();
    author.declare("app", "notes");
    author.commit("app");
    let lock = author.lock();
    let [tree, commit] = ["tree", "commit"].map(|key| lock["rota"][key].as_str().unwrap());
    let (other, pinned) = ("1".repeat(40), "\"rota@12345678\"");
    for (file, old, new, code) in [
        ("skillyard.lock", tree, &*other, "tree_mismatch"),
        ("skillyard.lock", "/acme\"", "/gone\"", "version_unavailable"),
        ("skillyard.lock", commit, "--upload-pack=x", "invalid_lock"),
        ("skillyard.lock", "\"version\": \"", "\"version\": \"../", "invalid_lock"),
        ("skillyard.lock", "\"skills/rota\"", "\"../rota\"", "invalid_lock"),
        ("skillyard.lock", "\"rota\":", "\"../rota\":", "invalid_lock"),
        ("skillyard.lock", "  \"skills\"", "<<<<<<< HEAD\n  \"skills\"", "invalid_lock"),
        ("skillyard.lock", "\"format\": 1", "\"format\": 2", "newer_format"),
        ("skillyard.json", "\"rota\"", pinned, "lock_outdated"),
        ("skillyard.json", ", \"rota\"", "", "lock_outdated"),
        ("skillyard.json", "\"rota\"", "\"rota\", \"more\"", "lock_outdated"),
    ] {
        let teammate = author.teammate();
        teammate.replace(&format!("app/{file}"), old, new);
        let before = teammate.files("");
        assert_eq!(teammate.refused(frozen()).code, code, "{new}");
        assert_eq!((teammate.list(), teammate.files("")), (vec![], before));
    }
}

#[test]
fn what_differs_on_this_machine_fails_a_frozen_sync_too() {
    let upstream = Upstream::new();
    let author = upstream.author();
    author.enable("rota", false);
    assert_eq!(author.refused(frozen()).code, "disabled");
    author.undo();
    author.write("app/.claude/skills/rota/SKILL.md", skill_text("rota", "Edited."));
    author.assert_check(&["files_changed"]);
    author.fix(&author.refused(frozen()));
    author.run(api::Revert { skill: "rota".into(), ..Default::default() });
    author.run(frozen());
    assert_eq!(author.seen("app", "rota").unwrap(), "Weekly.");
    assert!(author.read("yard/drafts/rota/SKILL.md").contains("Edited."));
}

#[test]
fn an_update_moves_the_lock_and_an_undo_moves_it_back() {
    let upstream = Upstream::new();
    let author = upstream.author();
    upstream.release("Daily.");
    author.run(api::Update::default());
    assert_eq!(author.lock()["rota"]["commit"], upstream.0.git("acme", &["rev-parse", "HEAD"]).trim());
    author.undo();
    assert!(author.is_clean());
    assert_eq!(author.seen("app", "rota").unwrap(), "Weekly.");
}

#[test]
fn a_lock_holds_against_a_newer_version_in_the_library_until_the_project_is_updated() {
    let upstream = Upstream::new();
    let teammate = upstream.author().teammate();
    upstream.release("Daily.");
    teammate.run(api::Add { source: upstream.url(), install: true, ..Default::default() });
    assert_eq!(codes(&teammate.run(sync()).warnings), ["listed_as"]);
    assert_eq!(["app", ""].map(|scope| teammate.seen(scope, "rota").unwrap()), ["Weekly.", "Daily."]);
    assert!(teammate.is_clean());
    teammate.run(update());
    assert_eq!(teammate.seen("app", "rota").unwrap(), "Daily.");
    teammate.assert_check(&[]);
}

#[test]
fn a_clone_takes_no_name_from_the_teammates_own_skills() {
    let upstream = Upstream::new();
    let author = upstream.author();
    let teammate = World::with(|config| {
        let files = vec![(
            "SKILL.md".into(),
            &b"---\nname: rota\ndescription: Ours.\nversion: 1.0.0\n---\nBuilt in.\n"[..],
        )];
        config.builtins = vec![crate::config::builtins::Builtin { name: "rota".into(), files }];
    });
    teammate.run(api::Install { skills: names(&["rota"]), ..Default::default() });
    teammate.clone_app(&author);
    teammate.run(frozen());
    let seen = || ["app", ""].map(|scope| teammate.seen(scope, "rota").unwrap());
    assert_eq!(seen(), ["Weekly.", "Built in."]);

    let published = teammate.publish_body("rota", "My own.");
    assert_eq!((seen(), published.stayed.len()), (["Weekly.".into(), "My own.".into()], 1));
    upstream.release("Daily.");
    teammate.run(api::Update::default());
    assert_eq!(seen(), ["Daily.", "My own."]);
}

#[test]
fn an_alias_and_a_skill_that_moved_upstream_are_restored() {
    let upstream = Upstream::new();
    let author = upstream.author();
    author.run(api::Install {
        skills: names(&["notes"]),
        alias: Some("minutes".into()),
        ..Default::default()
    });
    upstream.0.git("acme", &["mv", "skills", "moved"]);
    upstream.0.commit("acme");
    author.run(api::Update::default());
    author.declare("app", "minutes");
    author.commit("app");
    let teammate = author.teammate();
    teammate.run(frozen());
    assert_eq!(teammate.files("app/.claude/skills/minutes"), author.files("app/.claude/skills/minutes"));
}

#[test]
fn hand_edits_of_pins_reach_the_lock() {
    let world = World::with_rota();
    world.publish_body("rota", "One.");
    world.publish_body("rota", "Two.");
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    world.declare("app", "rota");
    for (old, new, body) in
        [("\"rota\"", "\"rota@v1\"", "One."), ("@v1", "", "Two."), ("\"rota\"", "\"rota@2\"", "Two.")]
    {
        world.replace("app/skillyard.json", old, new);
        assert!(codes(&world.project().problems).contains(&"lock_outdated"));
        world.run(sync());
        assert_eq!(world.seen("app", "rota").unwrap(), body);
        world.assert_check(&["not_portable"]);
    }
    world.replace("app/skillyard.json", "\"rota@2\"", "");
    world.run(sync());
    assert!(!world.at("app/skillyard.lock").exists());
}

#[test]
fn a_moved_project_keeps_its_versions_and_breaks_nothing() {
    let upstream = Upstream::new();
    let author = upstream.author();
    author.declare("other", "rota");
    std::fs::rename(author.at("app"), author.at("moved")).unwrap();
    upstream.release("Daily.");
    assert_eq!(author.run(api::Update::default()).outcome.failures, []);
    author.run(api::SyncProject { project: "moved".into(), frozen: true });
    assert_eq!(["moved", "other"].map(|it| author.seen(it, "rota").unwrap()), ["Weekly.", "Daily."]);
    assert_eq!((codes(&author.doctor()), author.at("app").exists()), (vec!["project_missing"], false));
}

#[test]
fn a_skills_lock_is_imported_with_or_without_its_copies() {
    let upstream = Upstream::new();
    let world = World::new();
    let entry = |name: &str| json!({ "sourceType": "git", "source": upstream.url(), "skillPath": format!("skills/{name}/SKILL.md"), "computedHash": "0".repeat(64) });
    let skills = json!({ "rota": entry("rota"), "notes": entry("notes"), "left": entry("left"), "npm": { "sourceType": "node_modules" } });
    world.write("app/skills-lock.json", json!({ "version": 1, "skills": skills }).to_string());
    world.skill("app/.claude/skills", "rota", "Weekly.");
    world.git("app", &["init", "--quiet"]);
    let before = world.files("app");
    let outcome = world.run(api::ImportLock { project: "app".into() });
    assert_eq!(codes(&outcome.failures), ["not_in_source", "unknown_source"]);
    assert_eq!(codes(&outcome.warnings), ["changed_upstream"]);
    world.assert_check(&[]);
    world.undo();
    assert_eq!(world.files("app/.claude").len(), 1);
    assert_eq!(world.files("app").into_keys().collect::<Vec<_>>(), before.into_keys().collect::<Vec<_>>());

    world.run(api::ImportLock { project: "app".into() });
    world.commit("app");
    let teammate = world.teammate();
    teammate.run(frozen());
    assert_eq!(["rota", "notes"].map(|name| teammate.seen("app", name).unwrap()), ["Weekly.", "Briefly."]);
}

#[test]
fn a_pulled_version_is_never_traded_for_an_older_one() {
    for is_global in [false, true] {
        let upstream = Upstream::new();
        let author = upstream.author();
        let teammate = author.teammate();
        teammate.run(frozen());
        teammate.run(api::SetGlobal { skills: names(&["rota"]), on: is_global });
        upstream.release("Daily.");
        author.run(api::Update::default());
        author.commit("app");
        teammate.git("app", &["pull", "--quiet"]);
        teammate.run(sync());
        teammate.run(update());
        for version in [teammate.lock()["rota"]["version"].as_str().map(String::from), None] {
            teammate.run(api::Pin { skill: "rota".into(), version, project: Some("app".into()) });
        }
        assert!(teammate.is_clean());
        assert_eq!(teammate.seen("", "rota"), is_global.then(|| "Weekly.".into()));
    }
}

#[cfg(unix)]
#[test]
fn a_version_that_was_locked_without_execute_bits_is_restored_so() {
    let author = World::new();
    author.skill("app/tools", "near", "Close by.");
    author.write("app/tools/near/run.sh", "#!/bin/sh\n");
    author.add("app/tools");
    author.declare("app", "near");
    author.chmod("app/tools/near/run.sh", 0o755);
    author.commit("app");
    let teammate = author.teammate();
    teammate.run(sync());
    assert!(!teammate.is_executable("app/.claude/skills/near/run.sh"));
}

#[test]
fn the_same_files_are_found_after_a_force_push() {
    let upstream = Upstream::new();
    let author = upstream.author();
    for (body, code) in [("Weekly.", None), ("Daily.", Some("tree_mismatch"))] {
        upstream.0.delete("acme/.git");
        upstream.0.write("acme/README.md", body);
        upstream.release(body);
        let refusal = author.teammate().yard.run(frozen()).err();
        assert_eq!(refusal.as_ref().map(|error| error.problem().code.to_string()).as_deref(), code);
    }
}
