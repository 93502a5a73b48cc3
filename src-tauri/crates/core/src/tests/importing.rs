use super::*;
use crate::api::{self, FoundStatus};

fn add_only(skills: &[&str]) -> api::Add {
    api::Add { source: "./source".into(), skills: names(skills), ..Default::default() }
}

fn scan(world: &World) -> api::Scan {
    world.run(api::ScanSource { source: "./source".into() })
}

#[test]
fn a_clone_comes_without_its_git_and_with_what_that_ignores() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    world.write("source/rota/.gitignore", "*.csv\n");
    world.write("source/rota/.gitattributes", "* text eol=lf\n*.csv export-ignore\n");
    world.write("source/rota/chores.csv", "a\r\nb\r\n");
    world.git("source/rota", &["init", "--quiet"]);
    world.install("source");
    assert_eq!(world.show("rota").files, [".gitattributes", ".gitignore", "SKILL.md", "chores.csv"]);
    assert_eq!(world.read(".claude/skills/rota/chores.csv"), "a\r\nb\r\n");
    assert!(world.git("yard/library.git", &["ls-tree", "-r", "main"]).contains("chores.csv"));
    assert!(world.git("yard/library.git", &["log"]).contains("Added and installed rota from source"));
    world.git("yard/library.git", &["fsck", "--strict"]);
}

#[test]
fn a_version_is_the_tree_that_git_makes_of_the_same_files() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    for path in ["a.b", "a/b", "a-b", "_x.py", "周报/模板.md"] {
        world.write(format!("source/rota/{path}"), path);
    }
    #[cfg(unix)]
    world.chmod("source/rota/_x.py", 0o755);
    world.add("source");
    world.git("source/rota", &["init", "--quiet"]);
    world.git("source/rota", &["add", "--all"]);
    assert_eq!(world.show("rota").tree, world.git("source/rota", &["write-tree"]).trim());
}

#[test]
fn litter_and_empty_folders_are_no_change() {
    let world = World::with_rota();
    world.edit("rota");
    for folder in ["source/rota", "yard/drafts/rota", ".claude/skills/rota"] {
        for litter in [".DS_Store", "Thumbs.db", "__pycache__/x.pyc"] {
            world.write(format!("{folder}/{litter}"), "litter");
        }
        std::fs::create_dir(world.at(folder).join("empty")).unwrap();
    }
    assert_eq!(scan(&world).found[0].status, FoundStatus::Same);
    assert!(!world.show("rota").skill.draft_changed);
    assert_eq!(world.doctor(), []);
}

#[test]
#[cfg(unix)]
fn links_inside_the_source_are_followed_and_all_others_reported() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    world.write("source/shared/plan.sh", "#!/bin/sh\n");
    world.chmod("source/shared/plan.sh", 0o755);
    world.write("private.txt", "Not for the Library.");
    world.link("source/rota/scripts", "../shared");
    world.link("source/rota/absolute", world.at("private.txt"));
    world.link("source/rota/dangling", "/home/author/notes");
    world.link("source/rota/loop", ".");
    let skipped = world.install("source").skipped;
    assert_eq!(
        skipped.iter().map(|it| &*it.path).collect::<Vec<_>>(),
        ["rota/absolute", "rota/dangling", "rota/loop"]
    );
    assert_eq!(world.show("rota").files, ["SKILL.md", "scripts/plan.sh"]);
    assert!(world.is_executable(".claude/skills/rota/scripts/plan.sh"));
}

#[test]
#[cfg(unix)]
fn bytes_and_execute_bits_survive_update_draft_copy_and_export() {
    let world = World::with_rota();
    let image = [0x89, b'P', 0, 0xff, b'\r', b'\n'];
    world.write("source/rota/logo.png", image);
    world.write("source/rota/run", "exit\n");
    world.chmod("source/rota/run", 0o755);
    world.consenting(api::Consent::All, api::Update::default()).unwrap();
    world.publish_body("rota", "Daily.");
    world.run(api::SetAgentCopies { agent: "claude".into(), on: true });
    world.run(api::Export { skill: "rota".into(), to: "out".into(), version: None });
    for folder in ["yard/drafts/rota", ".claude/skills/rota", "out/rota"] {
        assert_eq!(std::fs::read(world.at(folder).join("logo.png")).unwrap(), image);
        assert!(
            world.is_executable(&format!("{folder}/run"))
                && !world.is_executable(&format!("{folder}/logo.png"))
        );
    }
    let shown = world.run(api::ReadFile { skill: "rota".into(), path: "logo.png".into(), version: None });
    assert_eq!((shown.text, shown.image.as_deref()), (None, Some("data:image/png;base64,iVAA/w0K")));
}

#[test]
fn what_agents_would_miss_is_repaired_and_reported() {
    let text = skill_text("rota", "Weekly.");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, content) in [
        ("skill.md", text.clone().into_bytes()),
        ("SKILL.md", format!("\u{feff}{text}").into_bytes()),
        ("SKILL.md", format!("\n{text}").into_bytes()),
        ("SKILL.md", text.replace("name: rota\n", "").into_bytes()),
        ("SKILL.md", utf16),
    ] {
        let world = World::new();
        world.write(format!("source/rota/{file}"), content);
        assert_eq!(world.install("source").outcome.warnings.len(), 1);
        assert_eq!(world.files(".claude/skills/rota/"), [("SKILL.md".into(), text.clone())].into());
    }
}

#[test]
fn the_whole_source_is_searched_and_nested_skills_come_only_by_name() {
    let world = World::new();
    world.skill("source/skills", "rota", "Weekly.");
    world.skill("source/.curated/deep", "notes", "Briefly.");
    world.skill("source/skills/rota/references", "inner", "Inside.");
    world.write("source/other-folder/SKILL.md", skill_text("Trip Planner", "Pack."));
    let added = world.add("source").skills;
    assert_eq!(added.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["notes", "rota", "trip-planner"]);
    assert_eq!((&*added[2].title, added[2].source_path.as_deref()), ("Trip Planner", Some("other-folder")));
    assert!(world.show("rota").files.contains(&"references/inner/SKILL.md".to_owned()));
    assert!(world.run(add_only(&["inner"])).skills[0].nested);
    for spelling in ["Trip Planner", "other-folder"] {
        assert_eq!(world.run(add_only(&[spelling])).skills[0].name, "trip-planner");
    }
    assert!(world.refused(add_only(&["nothing"])).hint.contains("notes"));
}

#[test]
fn one_name_twice_is_one_skill_only_if_identical() {
    let world = World::new();
    for (folder, body) in [("source/a", "Same."), ("source/b", "Same."), ("source/c", "Other.")] {
        world.skill(folder, "rota", body);
    }
    world.skill("source", "周报", "一");
    world.skill("source", "月报", "二");
    let added = world.install("source");
    let paths: Vec<_> = added.skills.iter().map(|it| it.source_path.as_deref().unwrap()).collect();
    assert_eq!(paths, ["a/rota", "c/rota", "周报", "月报"]);
    assert_eq!(codes(&added.outcome.warnings), ["name_repeated"]);
    assert_eq!(["rota", "周报", "月报"].map(|name| world.seen("", name).unwrap()), ["Same.", "一", "二"]);
    assert!(!world.install("source").outcome.changed);
}

#[test]
fn what_is_added_is_what_the_scan_showed() {
    let world = World::new();
    world.skill("source", "rota", "Reviewed.");
    let id = scan(&world).id;
    world.skill("source", "rota", "Swapped.");
    world.run(api::Add { source: id, scanned: true, install: true, ..Default::default() });
    assert_eq!(world.seen("", "rota").unwrap(), "Reviewed.");
    assert_eq!(scan(&world).found[0].status, FoundStatus::Changed);
}

#[test]
fn a_skill_past_a_limit_is_refused_by_that_limits_name() {
    let world = World::new();
    world.skill("source", "fine", "Small.");
    world.skill("source", "long", &"x".repeat(2 * 1024 * 1024));
    world.skill("source", "heavy", "With data.");
    std::fs::File::create(world.at("source/heavy/data")).unwrap().set_len(501 * 1024 * 1024).unwrap();
    world.skill("source", "many", "With files.");
    (0..20_000).for_each(|number| drop(std::fs::File::create(world.at(format!("source/many/{number}")))));
    let added = world.add("source");
    assert_eq!(added.skills.len(), 1);
    for (skipped, limit) in added.skipped.iter().zip(["500 MiB", "2 MiB", "20,000 files"]) {
        assert!(skipped.reason.contains(limit), "{skipped:?}");
    }
    assert_eq!(added.skipped.len(), 3);
}

#[test]
fn a_cancelled_import_changes_nothing() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    let mut options = crate::Options::default();
    let cancelled = options.cancelled.clone();
    options.progress = Some(std::sync::Arc::new(move |progress| {
        cancelled.store(progress.phase == api::Phase::Unpacking, std::sync::atomic::Ordering::Relaxed);
    }));
    let error = world.yard.run_with(api::Add { install: true, ..add_only(&[]) }, &options).unwrap_err();
    assert_eq!(error.problem().code, "cancelled");
    assert_eq!((world.list(), world.seen("", "rota")), (vec![], None));
}

#[test]
fn a_skill_without_a_header_is_imported_and_has_a_problem_until_it_is_mended() {
    let world = World::new();
    world.write("source/rota/SKILL.md", "Weekly.\n");
    assert!(world.install("source").skills[0].has_errors);
    assert_eq!(codes(&world.doctor()), ["faulty_header"]);
    world.publish_body("rota", "Weekly.");
    assert_eq!(world.doctor(), []);
}
