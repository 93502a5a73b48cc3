//! Seeded runs of random operations, checked against what must hold after any of them.

use super::local_files::{LocalFiles, is_local};
use super::*;
use crate::deploy::folders::{Plan, Scopes};
use crate::storage::state::{Place, SkillRecord};
use crate::{Options, api};
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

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
        ("forget", json!({ "skills": [name] })),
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
    let world = World::new();
    for (source, name) in [("source", "rota"), ("source", "notes"), ("second", "rota"), ("third", "notes")] {
        world.skill(source, name, source);
        world.write(format!("{source}/{name}/origin.txt"), source);
    }
    world.write("third/notes/SKILL.md", "---\nname: notes\ndescription: Writes.\naccess: write\n---\n");
    world.run(api::Add {
        source: "./source".into(),
        skills: names(&["rota"]),
        install: true,
        ..Default::default()
    });
    world.skill(".claude/skills", "mine", "Mine.");
    world.write("app/README.md", "");
    world.write("site/README.md", "");
    world
}

/// An operation plans the folders of the skills that it touches. A plan for every skill must find nothing more.
fn assert_nothing_is_left(world: &World, what: &str) {
    let mut names = crate::deploy::folders::wanted::linkable_names(&world.yard.library).unwrap();
    names.extend(world.yard.library.state.all::<SkillRecord>().unwrap().into_iter().map(|entry| entry.name));
    let plan = Plan::new(&world.yard.library, &Scopes::load(&world.yard.library).unwrap(), &names).unwrap();
    assert_eq!(plan.tasks.iter().map(|it| (&it.action, &it.place)).collect::<Vec<_>>(), [], "{what}");
}

/// Where agents find a skill.
fn skill_paths(world: &World) -> Vec<PathBuf> {
    let folders = ["", "app", "site"]
        .into_iter()
        .flat_map(|it| [".claude", ".agents"].map(|top| world.at(it).join(top)));
    folders
        .flat_map(|top| crate::storage::files::children(&top.join("skills")))
        .filter(|path| path.is_dir())
        .collect()
}

/// The files outside the Library as agents read them, whichever of their folders is the real one.
fn files(world: &World) -> BTreeMap<PathBuf, String> {
    let mut files = world.files("");
    files.retain(|_, content| !content.starts_with("link to "));
    for path in skill_paths(world) {
        let path = path.strip_prefix(&world.home).unwrap();
        files.extend(world.files(path.to_str().unwrap()).into_iter().map(|(file, it)| (path.join(file), it)));
    }
    files.retain(|path, _| !is_local(path) && !path.ends_with(".gitignore"));
    files
}

#[test]
fn any_run_of_operations_keeps_the_disk_in_step_and_unwinds_to_the_start() {
    let seeds = if std::env::var_os("SKILLYARD_SOAK").is_some() { 40 } else { 2 };
    for seed in 0..seeds {
        let (mut random, world, mut local) = (Rng::with_seed(seed), prepared(), LocalFiles::default());
        let state = || {
            let mut drafts = world.files("yard/drafts");
            drafts.retain(|path, _| !is_local(path));
            (world.list(), files(&world), drafts, world.run(api::ListProjects {}))
        };
        let mut let_a_skill_write = |random: &mut Rng, what: &str| {
            local.check(&world, what);
            // What is written into a draft that is tried is part of that draft.
            let is_folder =
                |path: &PathBuf| !crate::config::paths::resolve(path).starts_with(world.at("yard"));
            let folders: Vec<_> = skill_paths(&world).into_iter().filter(is_folder).collect();
            // An unmanaged folder's files would be adopted with it.
            let is_managed = |path: &&PathBuf| {
                crate::deploy::folders::look::working_folder_at(&world.yard.library, path).unwrap().is_some()
                    && !path.ends_with("mine")
            };
            if let Some(path) = random.choice(folders.iter().filter(is_managed).collect::<Vec<_>>()) {
                local.write(random, path);
            }
        };
        let (mut done, mut before) = (Vec::new(), state());
        while done.len() < 30 {
            let (operation, request) = any_operation(&mut random, done.len());
            let what = format!("seed {seed}, step {}: {operation} {request}", done.len());
            eprintln!("{what}");
            let mut reached = LocalFiles::reached(skill_paths(&world));
            // An agent that asked for its own folder shares it only until that is set aside.
            let has_copies = world.run(api::ListAgents {}).agents.iter().any(|agent| agent.copies);
            reached.retain(|path| !has_copies || !path.is_symlink());
            let last = world.yard.library.state.latest_operation().unwrap();
            let logged = || {
                let answer = world.yard.call(operation, request.clone(), &Options::default());
                answer.ok().and_then(|answer| answer["operation"].as_i64())
            };
            let (id, after) = (logged(), state());
            assert_nothing_is_left(&world, &what);
            let_a_skill_write(&mut random, &what);
            // Forgetting ends a trial or a stage first, as an operation of its own.
            let Some(id) = id.or((operation == "forget")
                .then(|| world.yard.library.state.latest_operation().unwrap())
                .filter(|id| *id > last))
            else {
                assert_eq!(after, before, "{what} changed something that it did not log");
                continue;
            };
            // Removing a skill again removes the one that it shadowed.
            if operation != "remove" {
                assert_eq!((logged(), &state()), (None, &after), "{what}, applied twice");
            }
            done.push((last + 1..=id, what, std::mem::replace(&mut before, after), reached));
        }

        // What thirty small plans have built, one full plan builds with no link left.
        let links =
            world.yard.library.state.all::<Place>().unwrap().into_iter().filter(|it| it.work.is_none());
        links.for_each(|link| world.delete(&link.path));
        world.run(api::Repair {});
        assert_eq!(state(), before, "seed {seed}: the full plan");

        for (ids, what, before, reached) in done.into_iter().rev() {
            let what = format!("undoing {what}");
            ids.rev().for_each(|id| drop(world.run(api::Undo { operation: Some(id) })));
            assert_eq!(state(), before, "{what}");
            assert_nothing_is_left(&world, &what);
            let is_tried = skill_paths(&world)
                .iter()
                .any(|it| crate::config::paths::resolve(it).starts_with(world.at("yard")));
            let now = LocalFiles::reached(skill_paths(&world));
            assert!(
                is_tried || now.is_superset(&reached),
                "{what}: {reached:?} did not all come back: {now:?}"
            );
            let_a_skill_write(&mut random, &what);
        }
    }
}
