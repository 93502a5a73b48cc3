use super::*;
use crate::api;
use crate::features::sources::provenance;
use serde_json::json;

fn adopt_all(world: &World) -> api::Adopted {
    world.run(api::Adopt { all: true, ..Default::default() })
}

fn adopt(name_or_path: &str) -> api::Adopt {
    api::Adopt { skills: names(&[name_or_path]), ..Default::default() }
}

#[test]
fn copies_and_links_fold_into_one_and_neither_that_nor_an_undo_changes_them() {
    let world = World::new();
    for folder in [".agents/skills", ".codex/skills", "app/.claude/skills"] {
        world.skill(folder, "rota", "Weekly.");
    }
    world.write(".agents/skills/rota/node_modules/tool/index.js", "Installed.");
    world.link(".claude/skills/rota", "../../.agents/skills/rota");
    world.skill(".codex/skills/.system", "shipped", "Codex's own.");
    world.run(api::InitProject { project: "app".into() });
    let before = world.files("");
    let found = world.run(api::FindUnmanaged::default()).skills;
    assert_eq!(found.iter().map(|it| (&*it.name, it.paths.len())).collect::<Vec<_>>(), [("rota", 4)]);

    let skills = || world.files("").into_iter().filter(|(path, _)| path.iter().any(|part| part == "skills"));
    let untouched: Vec<_> = skills().collect();
    let outcome = adopt_all(&world).outcome;
    assert_eq!((outcome.failures, outcome.links, skills().collect()), (vec![], vec![], untouched));
    assert!(world.read("app/skillyard.json").contains("\"rota\"") && world.doctor().is_empty());
    assert_eq!((world.changes().changed, world.changes().new), (vec![], vec![]));
    world.undo();
    assert_eq!((world.files(""), world.list()), (before, vec![]));
}

#[test]
fn copies_that_differ_between_agents_get_a_choice_and_keep_their_names() {
    let world = World::new();
    let copies =
        [(".agents/skills", "First."), (".claude/skills", "Second."), ("app/.agents/skills", "Third.")];
    copies.iter().for_each(|(folder, body)| world.skill(folder, "rota", body));
    world.run(api::InitProject { project: "app".into() });
    let found = world.run(api::FindUnmanaged::default()).skills;
    assert_eq!(found.iter().map(|it| it.differs_from.len()).collect::<Vec<_>>(), [1, 1, 0]);
    assert_eq!(world.refused(adopt("rota")).code, "copies_differ");
    let adopted = adopt_all(&world);
    assert_eq!((adopted.skills.len(), adopted.skipped.len()), (1, 2));
    world.undo();

    world.run(adopt(".claude/skills/rota"));
    adopt_all(&world);
    for (folder, body) in copies {
        assert_eq!(world.read(format!("{folder}/rota/SKILL.md")), skill_text("rota", body));
    }
    let changed = world.changes().changed;
    assert_eq!((&changed[0].folder, changed.len()), (&world.at(".agents/skills/rota"), 1));
    world.run(api::Revert { skill: "rota".into(), ..Default::default() });
    assert_eq!(world.read(".agents/skills/rota/SKILL.md"), skill_text("rota", "Second."));
}

#[test]
fn an_adopted_folder_is_its_sources_skill_whichever_came_first() {
    for is_source_first in [true, false] {
        let world = World::new();
        ["source", ".claude/skills"].iter().for_each(|folder| world.skill(folder, "rota", "Weekly."));
        world.write(".claude/skills/rota/memory.md", "Mine.");
        if is_source_first {
            world.add("source");
        }
        adopt_all(&world);
        world.add("source");
        assert_eq!(
            world.list().iter().map(|it| it.source.is_some() && it.enabled).collect::<Vec<_>>(),
            [true]
        );
        world.skill("source", "rota", "Daily.");
        assert!(world.run(api::Update::default()).undelivered.is_empty());
        assert_eq!((world.seen("", "rota").unwrap(), world.changed_files()), ("Daily.".into(), vec![]));
        assert_eq!(world.read(".claude/skills/rota/memory.md"), "Mine.");
    }
}

#[test]
fn a_folder_at_an_older_version_of_a_source_stays_so_until_an_update() {
    let world = World::new();
    ["source", ".claude/skills"].iter().for_each(|folder| world.skill(folder, "rota", "Weekly."));
    world.add("source");
    world.skill("source", "rota", "Daily.");
    world.run(api::Update::default());
    adopt_all(&world);
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("Weekly.".into(), vec![]));
    world.run(api::Update::default());
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
}

#[test]
fn a_source_whose_skill_differs_offers_a_comparison_and_its_update_claims_no_success() {
    let world = World::new();
    world.skill(".claude/skills", "rota", "Mine.");
    world.skill("source", "rota", "Weekly.");
    adopt_all(&world);
    let warning = world.add("source").outcome.warnings.remove(0);
    assert_eq!(
        (&*warning.code.to_string(), warning.fixes[0].kind),
        ("differs_from_adopted", api::FixKind::Compare)
    );
    let fix = &warning.fixes[0];
    let diff = world.yard.call(&fix.operation, fix.request.clone(), &Default::default()).unwrap();
    assert_eq!(diff["files"][0]["path"], "SKILL.md");

    world.skill("source", "rota", "Daily.");
    let updated = world.run(api::Update::default());
    assert!(updated.undelivered == ["rota"] && !updated.outcome.summary.starts_with("Updated"));
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.");
}

#[test]
fn credentials_state_and_ignored_files_stay_out_of_the_version_and_of_git() {
    let world = World::new();
    world.skill(".claude/skills", "rota", "Weekly.");
    let local = [".env", ".venv/pyvenv.cfg", ".venv/lib.py", "data/state.db", "out/plan.md", "token.json"];
    local.iter().for_each(|file| world.write(format!(".claude/skills/rota/{file}"), "Private."));
    world.write(".claude/skills/rota/.gitignore", "out/\n");
    world.write(".claude/skills/rota/.env.example", "KEY=");
    let found = world.run(api::FindUnmanaged::default()).skills.remove(0);
    assert_eq!(found.local, [".env", ".venv", "data", "out", "token.json"]);
    world.run(api::Adopt { own: true, ..adopt("rota") });
    let shown = world.show("rota");
    assert_eq!(
        (shown.files, &*shown.skill.version),
        (names(&[".env.example", ".gitignore", "SKILL.md"]), "1")
    );
    assert!(!world.yard.library.repo.has(&crate::storage::repo::hash(b"Private.").unwrap()));
    world.undo();
    assert_eq!(world.files(".claude/skills/rota").len(), 9);
}

#[test]
fn the_projects_that_agents_have_worked_in_are_offered() {
    let world = World::new();
    ["one/.claude/skills", "two/.agents/skills"]
        .iter()
        .for_each(|folder| world.skill(folder, "rota", "Weekly."));
    world.write("bare/README.md", "");
    let [one, two, bare] = ["one", "two", "bare"].map(|name| world.at(name).to_str().unwrap().to_owned());
    world.write(".claude.json", json!({ "projects": { one: {}, bare: {}, "/gone": {} } }).to_string());
    world.write(".codex/config.toml", format!("[projects.{two:?}]\ntrust_level = \"trusted\"\n"));
    let found = world.run(api::FindUnmanaged::default());
    let projects: Vec<_> = found.projects.into_iter().map(|it| it.path).collect();
    assert_eq!((found.skills.len(), &projects), (0, &vec![world.at("one"), world.at("two")]));
    assert_eq!(world.run(api::FindUnmanaged { projects: projects.clone() }).skills[0].paths.len(), 2);
    world.run(api::Adopt { all: true, projects, ..Default::default() });
    assert_eq!((world.layout("rota").len(), world.seen("", "rota"), world.doctor()), (2, None, vec![]));
}

#[test]
fn what_a_projects_git_has_stays_tracked_and_in_its_work_tree() {
    let world = World::new();
    world.skill("app/.claude/skills", "rota", "Weekly.");
    world.git("app", &["init", "--quiet"]);
    world.commit("app");
    world.run(api::Adopt { all: true, projects: vec!["app".into()], ..Default::default() });
    assert_eq!(world.git("app", &["status", "--porcelain"]), "?? skillyard.json\n?? skillyard.lock\n");
    world.write("app/.claude/skills/rota/new.md", "");
    assert!(world.git("app", &["status", "--porcelain"]).contains("new.md"));
    world.delete("app/.claude/skills/rota/new.md");
    assert_eq!(codes(&world.enable("rota", false).warnings), ["kept_in_git"]);
    world.run(api::Remove { skills: names(&["rota"]) });
    (0..2).for_each(|_| drop(world.undo()));
    world.write("app/skillyard.json", "{}");
    world.run(sync());
    assert_eq!(world.git("app", &["status", "--porcelain"]), "?? skillyard.json\n");
}

#[test]
fn a_link_into_the_users_repository_stays_and_its_target_is_the_working_folder() {
    let world = World::new();
    world.skill("code", "rota", "Weekly.");
    world.link(".claude/skills/rota", "../../code/rota");
    let before = world.files("");
    adopt_all(&world);
    world.enable("rota", false);
    assert_eq!((world.seen("", "rota"), world.files("code").len()), (None, 1));
    world.enable("rota", true);
    assert_eq!(world.files(""), before);
    world.replace("code/rota/SKILL.md", "Weekly.", "Daily.");
    assert_eq!(world.changed_files(), ["SKILL.md"]);
    world.publish("rota");
    world.publish_body("rota", "Hourly.");
    assert!(
        world.at(".claude/skills/rota").is_symlink() && world.read("code/rota/SKILL.md").contains("Hourly.")
    );
}

#[test]
fn a_copy_of_gh_skill_is_compared_with_what_its_source_had_then() {
    for (body, expected) in [("One.\n\nTwo.", "One.\n\nNew."), ("Mine.\n\nTwo.", "Mine.\n\nNew.")] {
        let world = World::new();
        world.skill("up", "rota", "One.\n\nTwo.");
        world.git("up", &["init", "--quiet"]);
        world.commit("up");
        let (url, tree) = (world.url("up"), world.git("up", &["rev-parse", "HEAD:rota"]));
        let header = format!(
            "asked.\nmetadata:\n  github-repo: {url}\n  github-path: rota\n  github-tree-sha: {tree}"
        );
        world.write(".claude/skills/rota/SKILL.md", skill_text("rota", body).replace("asked.\n", &header));
        world.replace("up/rota/SKILL.md", "Two.", "New.");
        world.commit("up");
        adopt_all(&world);
        assert_eq!(world.run(api::Update::default()).undelivered, names(&[]));
        assert_eq!(world.seen("", "rota").unwrap(), expected);
    }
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
    let files = files.map(|(path, text)| {
        (path.to_owned(), world.yard.library.repo.write(text.as_bytes(), false).unwrap())
    });
    let hash = provenance::content_hash(&world.yard.library.repo, &files.into()).unwrap();
    assert_eq!(hash, "2ced72543d5a5395c51b5a06b499e506c74efe6d8b905a0a1cdf3fb878ca9817");
}

#[test]
fn sources_come_from_locks_and_headers() {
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
    world.skill(".claude/skills", "unknown", "By hand.");
    let sources: Vec<_> =
        adopt_all(&world).skills.into_iter().map(|skill| skill.source.unwrap_or_default()).collect();
    assert!(sources[0].contains("github.com/acme/tools"), "{sources:?}");
    assert!(sources[1].contains("github.com/acme/skills") && sources[1].ends_with("#next"));
    assert_eq!(sources[2], "");
}

/// `rota` as `npx skills` installed it from a folder, with the first paragraph edited since.
fn with_an_edited_copy() -> World {
    let world = World::new();
    let body = "One.\n\nTwo.\n\nThree.";
    world.skill("source", "rota", body);
    world.skill(".claude/skills", "rota", &body.replace("One.", "Mine."));
    let blob = world.yard.library.repo.write(skill_text("rota", body).as_bytes(), false).unwrap();
    let hash =
        provenance::content_hash(&world.yard.library.repo, &[("SKILL.md".into(), blob)].into()).unwrap();
    let entry = json!({ "source": world.at("source"), "sourceType": "local", "skillFolderHash": hash });
    world.write(".agents/.skill-lock.json", json!({ "skills": { "rota": entry } }).to_string());
    adopt_all(&world);
    world
}

#[test]
fn edits_from_before_the_adoption_are_merged_with_an_update() {
    let world = with_an_edited_copy();
    assert_eq!(world.run(api::CheckUpdates::default()).updates, []);
    let foretold = || world.run(api::CheckUpdates::default()).updates.remove(0).conflicts;
    world.replace("source/rota/SKILL.md", "One.", "Theirs.");
    assert_eq!(foretold(), ["SKILL.md"]);
    world.replace("source/rota/SKILL.md", "Theirs.", "One.");
    world.replace("source/rota/SKILL.md", "Three.", "New.");
    assert!(foretold().is_empty());
    assert_eq!(world.run(api::Update::default()).conflicts, []);
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.\n\nTwo.\n\nNew.");
    assert_eq!((world.changed_files(), world.list().len()), (names(&["SKILL.md"]), 1));
    world.undo();
    assert_eq!(
        (world.seen("", "rota").unwrap(), world.changed_files()),
        ("Mine.\n\nTwo.\n\nThree.".into(), vec![])
    );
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
        let found = world.run(api::FindUnmanaged::default());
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
    assert_eq!(adopt_all(&world).outcome.warnings, []);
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
    world.enable("rota", false);
    world.undo();
    assert_eq!((world.files(""), world.doctor()), (before.clone(), vec![]));
    assert_eq!(world.seen("", "rota"), None, "Claude Code did not have it");
    world.undo();
    assert_eq!(world.files(""), before);
}

#[test]
fn an_edited_copy_of_a_skill_in_the_library_is_adopted_by_its_path_as_changes() {
    let world = World::new();
    let body = "One.\nTwo.\nThree.\nFour.\nFive.";
    world.skill("source", "rota", body);
    world.skill(".claude/skills", "rota", &format!("{body}\nMine."));
    world.add("source");
    assert_eq!(codes(&adopt_all(&world).outcome.warnings), ["differs_from_adopted"]);
    world.undo();
    world.run(adopt(".claude/skills/rota"));
    assert_eq!((world.list().len(), world.changed_files()), (1, names(&["SKILL.md"])));
}
