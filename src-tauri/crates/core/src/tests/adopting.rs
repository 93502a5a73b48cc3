use super::*;
use crate::{api, provenance};
use serde_json::json;

fn adopt_all(world: &World) -> api::Adopted {
    world.run(api::Adopt { all: true, ..Default::default() })
}

#[test]
fn copies_and_links_fold_into_one_and_undo_puts_each_back() {
    let world = World::new();
    for folder in [".agents/skills", ".codex/skills", "app/.claude/skills"] {
        world.skill(folder, "rota", "Weekly.");
    }
    world.write(".agents/skills/rota/node_modules/tool/index.js", "Installed.");
    world.link(".claude/skills/rota", "../../.agents/skills/rota");
    world.skill(".codex/skills/.system", "shipped", "Codex's own.");
    world.run(api::InitProject { project: "app".into() });
    let before = world.files("");
    let found = world.run(api::FindUnmanaged {}).skills;
    assert_eq!(found.iter().map(|it| (&*it.name, it.paths.len())).collect::<Vec<_>>(), [("rota", 4)]);

    assert_eq!(adopt_all(&world).outcome.failures, []);
    for place in &found[0].paths {
        assert!(place.read_link().unwrap().starts_with(world.at("yard/store")), "{place:?}");
    }
    assert_eq!(world.read(".claude/skills/rota/node_modules/tool/index.js"), "Installed.");
    assert!(world.read("app/skillyard.json").contains("\"rota\"") && world.doctor().is_empty());
    world.undo();
    assert_eq!((world.files(""), world.list()), (before, vec![]));
}

#[test]
fn different_skills_of_one_name_each_keep_their_content() {
    let world = World::new();
    for (folder, body) in
        [(".agents/skills", "First."), (".claude/skills", "Second."), ("app/.agents/skills", "Third.")]
    {
        world.skill(folder, "rota", body);
    }
    world.run(api::InitProject { project: "app".into() });
    let adopted = adopt_all(&world);
    assert_eq!((adopted.skills.len(), adopted.skipped.len()), (2, 1));
    for (folder, body) in
        [(".agents/skills", "First."), (".claude/skills", "Second."), ("app/.agents/skills", "Third.")]
    {
        assert_eq!(world.read(format!("{folder}/rota/SKILL.md")), skill_text("rota", body));
    }
    world.run(api::Adopt { skills: vec![adopted.skipped[0].path.clone()], all: false });
    assert_eq!(world.seen("", "rota-2").unwrap(), "Second.");
}

#[test]
fn the_hash_is_that_of_the_skills_cli() {
    let world = World::new();
    let text = "---\nname: demo\ndescription: Demo skill\n---\nHello\n";
    let files = [
        ("_x.md", "u\n"),
        ("LICENSE.txt", "l\n"),
        ("references/a.md", "a\n"),
        ("scripts/run.sh", "b\n"),
        ("SKILL.md", text),
    ];
    let files =
        files.map(|(path, text)| (path.to_owned(), world.yard.repo.write(text.as_bytes(), false).unwrap()));
    let hash = provenance::content_hash(&world.yard.repo, &files.into()).unwrap();
    assert_eq!(hash, "2ced72543d5a5395c51b5a06b499e506c74efe6d8b905a0a1cdf3fb878ca9817");
}

#[test]
fn sources_come_from_locks_headers_and_links() {
    let world = World::new();
    world.skill(".agents/skills", "locked", "From a lock.");
    let entry = json!({ "source": "acme/skills", "sourceType": "github", "ref": "next", "skillPath": "skills/locked/SKILL.md" });
    world.write(
        ".agents/.skill-lock.json",
        json!({ "version": 3, "skills": { "locked": entry } }).to_string(),
    );
    let header =
        "asked.\nmetadata:\n    github-repo: https://github.com/acme/tools\n    github-path: skills/headed\n";
    world.write(
        ".claude/skills/headed/SKILL.md",
        skill_text("headed", "From gh.").replace("asked.\n", header),
    );
    world.skill("code", "linked", "In my repository.");
    world.link(".claude/skills/linked", world.at("code/linked"));
    world.skill(".claude/skills", "unknown", "By hand.");
    let sources: Vec<_> =
        adopt_all(&world).skills.into_iter().map(|skill| skill.source.unwrap_or_default()).collect();
    assert!(sources[0].contains("github.com/acme/tools"), "{sources:?}");
    assert_eq!(sources[1], world.at("code/linked").to_str().unwrap());
    assert!(sources[2].contains("github.com/acme/skills") && sources[2].ends_with("#next"));
    assert_eq!((&*sources[3], world.at("code/linked/SKILL.md").is_file()), ("", true));
}

/// `rota` as `npx skills` installed it from a folder, with the first paragraph edited since.
fn with_an_edited_copy() -> World {
    let world = World::new();
    let body = "One.\n\nTwo.\n\nThree.";
    world.skill("source", "rota", body);
    world.skill(".claude/skills", "rota", &body.replace("One.", "Mine."));
    let blob = world.yard.repo.write(skill_text("rota", body).as_bytes(), false).unwrap();
    let hash = provenance::content_hash(&world.yard.repo, &[("SKILL.md".into(), blob)].into()).unwrap();
    let entry = json!({ "source": world.at("source"), "sourceType": "local", "skillFolderHash": hash });
    world.write(".agents/.skill-lock.json", json!({ "skills": { "rota": entry } }).to_string());
    adopt_all(&world);
    world
}

#[test]
fn edits_from_before_the_adoption_are_merged_with_an_update() {
    let world = with_an_edited_copy();
    assert_eq!(world.run(api::CheckUpdates::default()).updates, []);
    world.replace("source/rota/SKILL.md", "Three.", "New.");
    assert_eq!(world.run(api::Update::default()).conflicts, []);
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.\n\nTwo.\n\nThree.");
    world.publish("rota");
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.\n\nTwo.\n\nNew.");
}

#[test]
fn if_the_original_was_never_seen_the_user_judges_each_difference() {
    let world = with_an_edited_copy();
    world.replace("source/rota/SKILL.md", "Three.", "New.");
    assert_eq!(world.run(api::Update::default()).conflicts.len(), 1);
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.\n\nTwo.\n\nThree.");
}

#[test]
fn a_lock_is_read_as_people_save_it_or_else_reported() {
    let world = World::new();
    world.skill(".agents/skills", "rota", "Weekly.");
    let lock =
        "\u{feff}// Mine.\r\n{\"skills\": {\"rota\": {\"source\": \"a/b\", \"sourceType\": \"github\",}}}";
    for (text, is_read) in [(lock, true), (&lock[..30], false)] {
        world.write(".agents/.skill-lock.json", text);
        let found = world.run(api::FindUnmanaged {});
        assert_eq!((found.skills[0].source.is_some(), found.skipped.is_empty()), (is_read, is_read));
    }
}

#[test]
fn an_adopted_skill_keeps_working_and_an_undo_keeps_what_was_written_since() {
    let world = World::new();
    world.skill(".claude/skills", "rota", "Weekly.");
    world.write("shared.txt", "Shared.");
    world.link(".claude/skills/rota/shared.txt", "../../../shared.txt");
    std::fs::create_dir(world.at(".claude/skills/rota/out")).unwrap();
    world.git(".claude", &["init", "--quiet"]);
    world.git(".claude", &["add", "--all"]);
    world.git(".claude", &["commit", "--quiet", "--message", "Dotfiles"]);
    assert_eq!(codes(&adopt_all(&world).outcome.warnings), ["tracked"]);
    assert_eq!(world.read(".claude/skills/rota/shared.txt"), "Shared.");
    std::fs::write(world.at(".claude/skills/rota/out/plan.md"), "Written since.").unwrap();
    world.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Daily.");

    assert_eq!(world.undo().failures, []);
    assert_eq!(
        world.git(".claude", &["status", "--porcelain"]),
        " M skills/rota/SKILL.md\n?? skills/rota/out/\n"
    );
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
}

#[test]
fn a_skill_in_a_group_folder_is_adopted_in_its_place() {
    let world = World::new();
    world.skill(".agents/skills/home", "rota", "Weekly.");
    let before = world.files("");
    adopt_all(&world);
    assert!(world.at(".agents/skills/home/rota").is_symlink() && world.doctor().is_empty());
    assert_eq!(world.seen("", "rota"), None, "Claude Code did not have it");
    world.undo();
    assert_eq!(world.files(""), before);
}
