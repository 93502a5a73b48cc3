use super::*;
use crate::api;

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
