use super::*;
use crate::api;
use serde_json::json;

fn undo(outcome: &api::Outcome) -> api::Undo {
    api::Undo { operation: outcome.operation }
}

#[test]
fn an_earlier_operation_is_undone_without_touching_later_ones() {
    let world = World::with_rota();
    world.publish_body("rota", "One.");
    world.publish_body("rota", "Two.");
    let disabled = world.enable("rota", false);
    world.run(api::Pin { skill: "rota".into(), version: Some("1".into()), project: None });
    let undone = world.run(undo(&disabled));
    assert_eq!((&*undone.summary, world.seen("", "rota").unwrap()), ("Undone: Disabled rota", "One.".into()));
    assert_eq!(world.refused(undo(&disabled)).code, "already_undone");
    assert_eq!((&*world.run(undo(&undone)).summary, world.seen("", "rota")), ("Redone: Disabled rota", None));
}

#[test]
fn an_undo_that_would_lose_later_work_is_refused() {
    let world = World::with_rota();
    let started = world.run(api::Edit { skill: "rota".into() }).outcome;
    world.write("yard/drafts/rota/notes.md", "New work.");
    assert_eq!(world.refused(undo(&started)).code, "changed_since");
    assert_eq!(
        world.refused(api::Undo::default()).code,
        "changed_since",
        "and nothing earlier is undone instead"
    );
    let first = world.publish("rota").outcome;
    let second = world.publish_body("rota", "Two.").outcome;
    assert_eq!(world.refused(undo(&first)).code, "changed_since");
    world.declare("app", "rota@2");
    assert_eq!(world.refused(undo(&second)).code, "pinned");
    assert_eq!(world.seen("app", "rota").unwrap(), "Two.");
}

#[test]
fn a_removed_skill_comes_back_with_its_flags_and_unpublished_work() {
    let world = World::new();
    world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
    world.publish_body("rota", "One.");
    world.write("yard/drafts/rota/notes.md", "Unpublished.");
    let before = (world.list(), world.files(""), world.files("yard/drafts"));
    world.run(api::Remove { skills: names(&["rota"]) });
    assert_eq!((world.list(), world.files(""), world.files("yard/drafts")), Default::default());
    world.undo();
    assert_eq!((world.list(), world.files(""), world.files("yard/drafts")), before);
}

#[test]
fn any_run_of_operations_keeps_the_disk_in_step_and_unwinds_to_the_start() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let world = World::with_rota();
        world.skill("source", "notes", "Briefly.");
        world.skill("second", "rota", "Second.");
        world.write("third/notes/SKILL.md", "---\nname: notes\ndescription: Writes.\naccess: write\n---\n");
        world.skill(".claude/skills", "mine", "Mine.");
        world.write("app/README.md", "");
        let state =
            || (world.list(), world.files(""), world.files("yard/drafts"), world.run(api::ListProjects {}));
        let mut done = Vec::new();
        while done.len() < 30 {
            let step = done.len();
            let (name, on) = (random.choice(["rota", "notes", "mine"]).unwrap(), random.bool());
            let operations = [
                ("add", json!({ "source": "./source" })),
                ("add", json!({ "source": "./second", "install": true, "replace": true })),
                ("adopt", json!({ "all": true })),
                ("install", json!({ "skills": [name], "no_global": on })),
                ("uninstall", json!({ "skills": [name] })),
                ("remove", json!({ "skills": [name] })),
                ("set_enabled", json!({ "skills": [name], "on": on })),
                ("set_global", json!({ "skills": [name], "on": on })),
                ("set_agent_copies", json!({ "agent": "claude-code", "on": on })),
                ("edit", json!({ "skill": name })),
                ("edit", json!({ "skill": name })),
                ("add_file", json!({ "name": name, "path": format!("{step}.md") })),
                ("add_file", json!({ "name": name, "path": format!("{step}.md") })),
                ("publish", json!({ "name": name })),
                ("publish", json!({ "name": name })),
                ("try_draft", json!({ "name": name, "on": on })),
                ("discard_draft", json!({ "name": name })),
                ("project_remove", json!({ "project": "app", "skills": [name] })),
                ("project_vendor", json!({ "project": "app", "off": on })),
                ("stage_set", json!({ "project": "app", "stage": "one", "skills": [name] })),
                ("stage_use", json!({ "project": "app", "stage": on.then_some("one") })),
                ("add", json!({ "source": "./third", "install": true, "replace": true })),
                ("approve", json!({ "skills": [name] })),
                ("project_add", json!({ "project": "app", "skills": [name] })),
                ("pin", json!({ "skill": name, "version": "1", "project": on.then_some("app") })),
            ];
            let (operation, request) = random.choice(operations).unwrap();
            let before = state();
            match world
                .yard
                .call(operation, request, &Default::default())
                .ok()
                .and_then(|it| it["operation"].as_i64())
            {
                Some(id) => done.push((id, operation, before)),
                None => assert_eq!(
                    state(),
                    before,
                    "seed {seed}: {operation} changed something that it did not log"
                ),
            }
            assert!(
                !codes(&world.doctor()).iter().any(|code| code.contains("link")),
                "seed {seed}: {operation}"
            );
        }
        for (id, operation, before) in done.into_iter().rev() {
            world.run(api::Undo { operation: Some(id) });
            assert_eq!(state(), before, "seed {seed}: undoing {operation}");
        }
    }
}
