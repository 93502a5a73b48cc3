//! Seeded runs of random operations, checked against what must hold after any of them.

use super::*;
use crate::folders::{Plan, Scopes};
use crate::state::{Entry, Link};
use crate::{Options, api};
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn any_operation(random: &mut Rng, step: usize) -> (&'static str, Value) {
    let (name, on) = (random.choice(["rota", "notes", "mine"]).unwrap(), random.bool());
    let agents = random.choice([&["claude-code"][..], &["codex"], &["claude-code", "codex"]]).unwrap();
    let project = random.choice(["app", "app", "site"]).unwrap();
    let file = json!({ "name": name, "path": format!("{step}.md") });
    let operations = [
        ("add", json!({ "source": "./source" })),
        ("add", json!({ "source": "./second", "install": true, "replace": true })),
        ("add", json!({ "source": "./third", "install": true, "replace": true })),
        ("remove_source", json!({ "source": "second" })),
        ("adopt", json!({ "all": true })),
        ("install", json!({ "skills": [name], "no_global": on })),
        ("uninstall", json!({ "skills": [name] })),
        ("remove", json!({ "skills": [name] })),
        ("set_enabled", json!({ "skills": [name], "on": on })),
        ("set_global", json!({ "skills": [name], "on": on })),
        ("set_category", json!({ "skills": [name], "category": on.then_some("core") })),
        ("set_skill_agents", json!({ "skill": name, "agents": agents })),
        ("choose_agents", json!({ "agents": agents })),
        ("set_agent_copies", json!({ "agent": "claude-code", "on": on })),
        ("edit", json!({ "skill": name })),
        ("edit", json!({ "skill": name })),
        ("add_file", file.clone()),
        ("add_file", file),
        ("write_file", json!({ "name": name, "path": "more.md", "text": step.to_string() })),
        ("delete_file", json!({ "name": name, "path": "more.md" })),
        ("publish", json!({ "name": name })),
        ("publish", json!({ "name": name })),
        ("publish", json!({ "name": name })),
        ("rollback", json!({ "skill": name, "version": "1" })),
        ("try_draft", json!({ "name": name, "on": on })),
        ("discard_draft", json!({ "name": name })),
        ("project_add", json!({ "project": project, "skills": [name] })),
        ("project_add", json!({ "project": project, "skills": [name] })),
        ("project_remove", json!({ "project": project, "skills": [name] })),
        ("project_vendor", json!({ "project": project, "off": on })),
        ("project_update", json!({ "project": project })),
        ("forget_project", json!({ "project": project })),
        ("stage_set", json!({ "project": project, "stage": "one", "skills": [name] })),
        ("stage_use", json!({ "project": project, "stage": on.then_some("one") })),
        ("approve", json!({ "skills": [name] })),
        ("pin", json!({ "skill": name, "version": "1", "project": on.then_some(project) })),
        ("pin", json!({ "skill": name, "project": on.then_some(project) })),
    ];
    random.choice(operations).unwrap()
}

fn prepared() -> World {
    let world = World::with_rota();
    world.skill("source", "notes", "Briefly.");
    world.skill("second", "rota", "Second.");
    world.write("third/notes/SKILL.md", "---\nname: notes\ndescription: Writes.\naccess: write\n---\n");
    world.skill(".claude/skills", "mine", "Mine.");
    world.write("app/README.md", "");
    world.write("site/README.md", "");
    world
}

/// An operation plans the links of the skills that it touches. A plan for every skill must find nothing more.
fn left_to_link(world: &World) -> Vec<api::LinkChange> {
    let mut names = world.yard.linkable_names().unwrap();
    names.extend(world.yard.state.all::<Entry>().unwrap().into_iter().map(|entry| entry.name));
    let scopes = Scopes::load(&world.yard).unwrap();
    let plan = Plan::new(&world.yard, &scopes, &names, &BTreeSet::new()).unwrap();
    assert_eq!([plan.record.len(), plan.forget.len(), plan.unpacking(&world.yard).len()], [0; 3]);
    plan.changes()
}

#[test]
fn any_run_of_operations_keeps_the_disk_in_step_and_unwinds_to_the_start() {
    let seeds = if std::env::var_os("SKILLYARD_SOAK").is_some() { 40 } else { 5 };
    for seed in 0..seeds {
        let (mut random, world) = (Rng::with_seed(seed), prepared());
        let state =
            || (world.list(), world.files(""), world.files("yard/drafts"), world.run(api::ListProjects {}));
        let (mut done, mut before) = (Vec::new(), state());
        while done.len() < 30 {
            let (operation, request) = any_operation(&mut random, done.len());
            let what = format!("seed {seed}, step {}: {operation} {request}", done.len());
            eprintln!("{what}");
            let logged = || {
                let answer = world.yard.call(operation, request.clone(), &Options::default());
                answer.ok().and_then(|answer| answer["operation"].as_i64())
            };
            let (id, after) = (logged(), state());
            assert_eq!(left_to_link(&world), [], "{what}");
            let Some(id) = id else {
                assert_eq!(after, before, "{what} changed something that it did not log");
                continue;
            };
            // Removing a skill again removes the one that it shadowed.
            if operation != "remove" {
                assert_eq!((logged(), &state()), (None, &after), "{what}, applied twice");
            }
            done.push((id, what, std::mem::replace(&mut before, after)));
        }

        // What thirty small plans have built, one full plan builds from nothing.
        world.yard.state.all::<Link>().unwrap().iter().for_each(|link| world.delete(&link.path));
        world.run(api::Repair {});
        assert_eq!(state(), before, "seed {seed}: the full plan");

        for (id, what, before) in done.into_iter().rev() {
            world.run(api::Undo { operation: Some(id) });
            assert_eq!(state(), before, "undoing {what}");
            assert_eq!(left_to_link(&world), [], "undoing {what}");
        }
    }
}
