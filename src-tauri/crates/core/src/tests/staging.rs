use super::*;
use crate::api;

const MANIFEST: &str = r#"{
  "resources": { "skills": ["rota", "notes"] },
  "inputs": ["topic"],
  "stages": [
    // Comes first.
    { "id": "gather", "goal": "About {{ topic }}.", "skills": ["rota"], "colour": "red" },
    { "id": "write", "goal": "From {{gather.sources}} and {{gather}}.", "skills": ["notes" /* short */] }
  ]
}
"#;

fn staged() -> World {
    let upstream = Upstream::new();
    let world = upstream.author();
    world.write("app/skillyard.json", MANIFEST);
    world.run(sync());
    world
}

fn linked(world: &World) -> [bool; 2] {
    ["rota", "notes"].map(|name| world.seen("app", name).is_some())
}

fn use_stage(stage: Option<&str>) -> api::UseStage {
    api::UseStage { project: "app".into(), stage: stage.map(String::from) }
}

fn set(stage: &str) -> api::SetStage {
    api::SetStage { project: "app".into(), stage: stage.into(), ..Default::default() }
}

#[test]
fn a_stage_narrows_the_links_and_changes_no_file() {
    let world = staged();
    world.commit("app");
    for (stage, expected) in
        [(Some("gather"), [true, false]), (None, [true, true]), (Some("write"), [false, true])]
    {
        world.run(use_stage(stage));
        assert_eq!(linked(&world), expected);
        world.assert_check(&[]);
        assert!(world.is_clean() && world.set_aside().is_empty());
    }
    world.run(frozen());
    assert_eq!(linked(&world), [false, true]);
    assert_eq!(world.refused(use_stage(Some("none"))).code, "unknown_stage");

    world.replace("app/skillyard.json", "\"write\"", "\"draft\"");
    world.run(sync());
    assert_eq!(linked(&world), [true, true]);
    world.assert_check(&["unknown_stage"]);
    world.fix(&world.project().problems[0]);
    world.assert_check(&[]);
}

#[test]
fn edits_keep_comments_and_unknown_keys_and_are_undone_to_the_byte() {
    let world = staged();
    world.run(use_stage(Some("gather")));
    world.run(api::SetStage { rename: Some("find".into()), ..set("gather") });
    assert_eq!(world.read("app/skillyard.json"), MANIFEST.replace("gather", "find"));
    world.run(api::SetStage { skills: Some(names(&["rota", "notes"])), timeout_ms: Some(5), ..set("find") });
    assert_eq!(linked(&world), [true, true]);
    world.run(api::SetStage { position: Some(0), ..set("plan") });
    world.run(api::UndeclareSkills { project: "app".into(), skills: names(&["notes"]) });
    world.assert_check(&[]);
    let removed = world.run(api::RemoveStage { project: "app".into(), stage: "find".into() });
    assert_eq!(codes(&removed.warnings), ["unknown_reference"; 2]);
    let stages: Vec<_> =
        world.project().stages.into_iter().map(|stage| (stage.id, stage.skills.len())).collect();
    assert_eq!(stages, [("plan".into(), 0), ("write".into(), 0)]);

    (0..5).for_each(|_| drop(world.undo()));
    assert_eq!(
        world.read("app/skillyard.json"),
        MANIFEST.replace("[\"rota\", \"notes\"]", &skills_as_written(&world))
    );
    assert_eq!(linked(&world), [true, false]);
}

/// An entry that comes back is put at the end of its list, in the parser's own layout.
fn skills_as_written(world: &World) -> String {
    let text = world.read("app/skillyard.json");
    text[text.find('[').unwrap()..=text.find(']').unwrap()].to_owned()
}

#[test]
fn check_names_each_fault_of_stages_and_inputs() {
    let world = staged();
    for (old, new, expected) in [
        ("\"write\"", "\"gather\"", "repeated_stage"),
        ("[\"topic\"]", "[\"topic\", \"write\"]", "repeated_stage"),
        ("[\"topic\"]", "[\"topic\", {\"id\": \"topic\"}]", "repeated_input"),
        ("[\"topic\"]", "[\"topic\", 3]", "invalid_input"),
        ("\"write\"", "\"write up\"", "invalid_stage"),
        ("\"id\": \"write\"", "\"timeout_ms\": -1, \"id\": \"write\"", "invalid_stage"),
        ("[\"rota\"]", "[\"rota\", \"other\"]", "undeclared_in_stage"),
        ("{{ topic }}", "{{write}}", "unknown_reference"),
        ("{{ topic }}", "{{gather}}", "unknown_reference"),
        ("{{ topic }}", "{{inputs.topic}} {{inputs.other}}", "unknown_reference"),
        ("] },\n  \"inputs", "], \"connects\": [\"github\"] },\n  \"inputs", "connection_missing"),
    ] {
        world.write("app/skillyard.json", MANIFEST);
        world.replace("app/skillyard.json", old, new);
        let problems = world.project().problems;
        assert_eq!(codes(&problems), [expected], "{new}");
        assert!(problems[0].is_error() && !problems[0].hint.is_empty());
    }
}

#[test]
fn a_whole_manifest_is_saved_as_one_operation_or_not_at_all() {
    let world = staged();
    let save =
        |manifest: &str| api::SaveProject { project: "new".into(), manifest: manifest.into(), create: true };
    assert_eq!(world.refused(save(&MANIFEST.replace("topic }}", "x}}"))).code, "unknown_reference");
    assert_eq!(world.refused(save(&MANIFEST.replace("notes", "none"))).code, "unknown_skill");
    assert!(!world.at("new").exists());
    world.run(save(MANIFEST));
    assert_eq!(
        world.run(api::GetProject { project: "new".into(), no_connections: false }).stages,
        world.project().stages
    );
    assert_eq!(world.read("new/skillyard.lock"), world.read("app/skillyard.lock"));
    assert_eq!(world.refused(save(MANIFEST)).code, "project_exists");
    world.undo();
    assert_eq!(world.files("new"), Default::default());
}
