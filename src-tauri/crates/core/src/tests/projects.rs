use super::*;
use crate::api;

#[test]
fn an_edit_to_a_manifest_changes_only_its_own_entry() {
    let world = World::with_rota();
    world.publish_body("rota", "One.");
    let manifest = "{\r\n\t// Ours.\r\n\t\"owner\": 1.50,\r\n\t\"resources\": {\"skills\": [\"rota\", \"other\"]}\r\n}\r\n";
    world.write("app/skillyard.json", manifest);
    world.run(api::Pin { skill: "rota".into(), version: Some("v1".into()), project: Some("app".into()) });
    assert_eq!(world.read("app/skillyard.json"), manifest.replace("\"rota\"", "\"rota@1\""));
    world.undo();
    assert_eq!(world.read("app/skillyard.json"), manifest);
}

#[test]
fn a_broken_or_newer_manifest_keeps_its_links_and_stops_no_other_project() {
    for (manifest, code) in [("{\"resources\": ", "invalid_manifest"), ("{\"format\": 2}", "newer_format")] {
        let world = World::with_rota();
        world.declare("app", "rota");
        world.declare("other", "rota");
        world.write("app/skillyard.json", manifest);
        assert_eq!(world.refused(sync()).code, code);
        world.publish_body("rota", "Daily.");
        assert_eq!(
            ["app", "other"].map(|project| world.seen(project, "rota").unwrap()),
            ["Weekly.", "Daily."]
        );
        assert_eq!((codes(&world.doctor()), &*world.read("app/skillyard.json")), (vec![code], manifest));
    }
}

#[test]
fn a_sync_follows_hand_edits_and_leaves_unmanaged_skills() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    world.skill("source", "notes", "Briefly.");
    world.add("source");
    world.skill("app/.claude/skills", "theirs", "Committed.");
    world.declare("app", "rota");
    world.write("app/skillyard.json", "\u{feff}{\"resources\": {\"skills\": [\"notes\", \"nowhere\"]}}");
    assert_eq!(codes(&world.run(sync()).failures), ["unknown_skill"]);
    assert_eq!(
        ["rota", "notes", "theirs"].map(|name| world.seen("app", name).is_some()),
        [false, true, true]
    );
    assert_eq!(world.seen("", "notes"), None);
    let project = world.run(api::GetProject { project: "app".into(), no_connections: false });
    assert_eq!(project.unmanaged, [world.at("app/.claude/skills/theirs")]);
}

#[test]
fn links_stay_out_of_the_projects_git() {
    let world = World::with_rota();
    world.git("", &["init", "--quiet", "repository"]);
    world.write("repository/.git/info/exclude", "mine.txt");
    world.declare("repository/my [app]", "rota");
    let status = world.git("repository", &["status", "--porcelain", "--untracked-files=all"]);
    assert_eq!(status, "?? \"my [app]/skillyard.json\"\n?? \"my [app]/skillyard.lock\"\n");
    world.run(api::ForgetProject { project: "repository/my [app]".into() });
    assert_eq!(world.read("repository/.git/info/exclude"), "mine.txt\n");
    assert_eq!(world.seen("repository/my [app]", "rota"), None);
}

#[test]
fn a_project_that_is_gone_is_not_made_again() {
    let world = World::with_rota();
    world.declare("app", "rota");
    world.delete("app");
    world.publish_body("rota", "Daily.");
    world.run(api::Repair {});
    assert_eq!((codes(&world.doctor()), world.at("app").exists()), (vec!["project_missing"], false));
}

#[test]
fn a_copied_project_takes_over_the_folders_that_came_with_it() {
    let world = World::with_rota();
    world.declare("app", "rota");
    crate::storage::files::copy_path(&world.at("app"), &world.at("copy")).unwrap();
    world.run(api::UndeclareSkills { project: "copy".into(), skills: names(&["rota"]) });
    assert_eq!(["app", "copy"].map(|project| world.seen(project, "rota").is_some()), [true, false]);
}

#[test]
fn folders_from_before_git_init_stay_out_of_the_first_commit() {
    let world = World::with_rota_for_two();
    world.declare("app", "rota");
    world.write("app/.claude/skills/rota/.env", "KEY=1");
    world.git("app", &["init", "--quiet"]);
    world.commit("app");
    assert_eq!(world.git("app", &["ls-files"]), "skillyard.json\nskillyard.lock\n");
    world.delete("app/.claude/skills/.gitignore");
    world.assert_check(&["not_portable", "link_in_git"]);
    world.run(sync());
    world.assert_check(&["not_portable"]);
    assert!(world.is_clean() && !world.at("app/.agents/skills/.gitignore").exists());
    world.git("app", &["add", "--force", ".agents"]);
    world.assert_check(&["not_portable", "link_in_git"]);
}
