use super::*;
use crate::{Yard, api};
use std::cell::Cell;

thread_local! {
    static STEPS_LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Stops a write between two of its steps on disk, as a kill would.
pub fn crash_if_due() -> crate::Result<()> {
    let left = STEPS_LEFT.get();
    STEPS_LEFT.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) {
        refuse!("crash", "Crashed.", "");
    }
    Ok(())
}

fn prepared() -> World {
    let world = World::with_rota();
    world.replace(&world.edit("rota"), "Weekly.", "Daily.");
    world.declare("app", "rota");
    world.write("source/rota/more.md", "More.");
    world.skill(".claude/skills", "notes", "Mine.");
    world
}

#[test]
fn the_next_write_finishes_what_a_crash_left() {
    let operations = [
        ("publish", r#"{"name": "rota"}"#),
        ("update", "{}"),
        ("adopt", r#"{"all": true}"#),
        ("project_remove", r#"{"project": "app", "skills": ["rota"]}"#),
        ("project_vendor", r#"{"project": "app"}"#),
        ("discard_draft", r#"{"name": "rota"}"#),
        ("undo", "{}"),
    ];
    for (name, request) in operations {
        let call = |world: &World| {
            world.yard.call(name, serde_json::from_str(request).unwrap(), &Default::default())
        };
        let state = |world: &World| {
            let history = world.git("yard/library.git", &["log", "--format=%s"]);
            (world.files(""), world.files("yard/drafts"), history, world.doctor().len())
        };
        let whole = prepared();
        call(&whole).unwrap();
        for steps in 0.. {
            let mut world = prepared();
            STEPS_LEFT.set(Some(steps));
            let has_crashed = call(&world).is_err();
            STEPS_LEFT.set(None);
            if !has_crashed {
                assert!(steps > 1, "{name} has too few steps to prove anything");
                break;
            }
            world.restart(|_| {});
            world.enable("rota", true);
            assert_eq!(state(&world), state(&whole), "{name}, stopped after {steps} steps");
        }
    }
}

fn without(world: &mut World, file: &str) {
    let config = world.yard.config.clone();
    let elsewhere = World::new();
    // SQLite must let go of the files first.
    world.yard = Yard::open(elsewhere.yard.config.clone()).unwrap();
    world.delete(format!("yard/{file}"));
    world.yard = Yard::open(config).unwrap();
}

#[test]
fn skills_versions_and_drafts_come_back_without_the_state() {
    let mut world = World::with_rota();
    world.publish_body("rota", "One.");
    world.publish_body("rota", "Two.");
    world.run(api::NewSkill { name: "notes".into(), ..Default::default() });
    let known = |world: &World| {
        let skills: Vec<_> =
            world.list().into_iter().map(|it| (it.id, it.version, it.source, it.has_draft)).collect();
        (skills, world.run(api::GetHistory { skill: "rota".into() }).versions)
    };
    let before = known(&world);
    without(&mut world, "state.db");
    assert_eq!(known(&world), before);
    assert_eq!(world.publish_body("rota", "Three.").version, "3");
}

#[test]
fn the_index_is_made_again() {
    let mut world = World::with_rota();
    without(&mut world, "index.db");
    assert_eq!(world.run(api::Search { text: "weekly".into(), limit: None }).skills.len(), 1);
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let world = World::with_rota();
    let database = rusqlite::Connection::open(world.at("yard/state.db")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    assert_eq!(Yard::open(world.yard.config.clone()).err().unwrap().problem().code, "newer_format");
    assert_eq!(database.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(99));
}

#[test]
fn writers_at_once_lose_nothing() {
    let world = World::with_rota();
    std::thread::scope(|scope| {
        for writer in 0..4 {
            let config = world.yard.config.clone();
            scope.spawn(move || {
                let yard = Yard::open(config).unwrap();
                for name in (0..3).map(|number| format!("skill-{writer}-{number}")) {
                    yard.run(api::NewSkill { name: name.clone(), ..Default::default() }).unwrap();
                    yard.run(api::Publish { name, ..Default::default() }).unwrap();
                }
            });
        }
    });
    assert_eq!((world.files(".claude").len(), world.doctor()), (13, vec![]));
    assert_eq!(world.git("yard/library.git", &["rev-list", "--count", "main"]), "13\n");
}
