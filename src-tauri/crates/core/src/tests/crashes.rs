mod repairing;

use super::*;
use crate::{Yard, api};

fn without(world: &mut World, file: &str) {
    let config = world.yard.library.config.clone();
    let elsewhere = World::new();
    // SQLite must let go of the files first.
    world.yard = Yard::open(elsewhere.yard.library.config.clone()).unwrap();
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
fn a_newer_format_is_refused_untouched() {
    let world = World::with_rota();
    let database = rusqlite::Connection::open(world.at("yard/state.db")).unwrap();
    database.pragma_update(None, "user_version", 99).unwrap();
    assert_eq!(Yard::open(world.yard.library.config.clone()).err().unwrap().problem().code, "newer_format");
    assert_eq!(database.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(99));
}
