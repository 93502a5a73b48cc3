//! Leaving costs nothing, and what was left is recognised by its content.

use super::*;
use crate::{Yard, api};

fn forget_all() -> api::Forget {
    api::Forget { all: true, ..Default::default() }
}

fn lived_in() -> World {
    let world = World::with_rota_for_two();
    world.write("app/README.md", "");
    world.git("app", &["init", "--quiet"]);
    world.declare("app", "rota");
    world.write(".claude/skills/rota/.env", "KEY=1");
    world.write("app/.claude/skills/rota/.env", "KEY=2");
    world
}

#[test]
fn forgetting_changes_no_folder_and_an_undo_manages_them_again() {
    let world = lived_in();
    world.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Daily.");
    let before = world.files("");
    world.run(api::Forget { skills: names(&["rota"]), ..Default::default() });
    world.run(api::Repair {});
    let changes = world.changes();
    assert_eq!((world.files(""), changes.changed, changes.new), (before.clone(), vec![], vec![]));
    assert_eq!((world.doctor(), world.show("rota").skill.installed), (vec![], false));
    world.undo();
    assert_eq!((world.files(""), world.changed_files()), (before, names(&["SKILL.md"])));
}

#[test]
fn forgetting_brings_back_what_a_stage_or_a_draft_kept_away() {
    let world = lived_in();
    world.run(api::SetStage { project: "app".into(), stage: "bare".into(), ..Default::default() });
    let before = world.files("");
    world.run(api::UseStage { project: "app".into(), stage: Some("bare".into()) });
    world.edit("rota");
    world.run(api::TryDraft { name: "rota".into(), on: true, project: None });
    world.run(forget_all());
    assert_eq!(world.files(""), before);
}

#[test]
fn installing_again_takes_over_the_folders_and_an_undo_leaves_them() {
    let world = lived_in();
    let before = world.files("");
    world.run(forget_all());
    let install = api::Install { skills: names(&["rota"]), ..Default::default() };
    assert_eq!(world.run(install).links, []);
    world.undo();
    assert_eq!(world.files(""), before);

    world.publish_body("rota", "Daily.");
    assert_eq!(
        (world.seen("", "rota").unwrap(), world.read(".claude/skills/rota/.env")),
        ("Daily.".into(), "KEY=1".into())
    );
    world.undo();
    assert_eq!(world.files(""), before);
}

#[test]
fn without_the_state_folders_are_recognised_and_what_is_set_aside_comes_back() {
    let mut world = lived_in();
    world.skill("source", "notes", "Briefly.");
    world.skill("source", "edited", "As shipped.");
    world.install("source");
    world.write(".claude/skills/notes/state.txt", "Mine.");
    world.replace(".claude/skills/edited/SKILL.md", "As shipped.", "By hand.");
    world.enable("notes", false);
    let before = world.files("");
    world.lose_state();

    world.run(api::Repair {});
    assert_eq!((world.files(""), world.layout("rota").len()), (before, 2));
    assert_eq!(world.changes().new.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["edited"]);
    world.run(api::Install { skills: names(&["notes"]), ..Default::default() });
    assert_eq!(world.read(".agents/skills/notes/state.txt"), "Mine.");
}

#[cfg(unix)]
#[test]
fn a_copied_home_goes_on_with_its_own_folders_and_leaves_the_originals() {
    let world = lived_in();
    world.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Weekly.\n\nBy hand.");
    world.run(api::UndeclareSkills { project: "app".into(), skills: names(&["rota"]) });
    let (before, mut copy) = (world.files(""), World::new());
    crate::storage::files::copy_path(&world.home, &copy.at("moved")).unwrap();
    copy.home = copy.at("moved");
    copy.yard = Yard::open(config(&copy.home, &[])).unwrap();

    assert_eq!((copy.doctor(), copy.changed_files()), (vec![], names(&["SKILL.md"])));
    copy.undo();
    assert_eq!(copy.read("app/.agents/skills/rota/.env"), "KEY=2");
    copy.enable("rota", false);
    assert_eq!((copy.seen("", "rota"), world.files("")), (None, before));
}

#[test]
fn a_project_that_is_done_with_keeps_no_empty_folder_of_ours() {
    let world = World::with_rota_for_two();
    world.write("app/.agents/own.txt", "");
    world.declare("app", "rota");
    world.run(api::ForgetProject { project: "app".into() });
    assert!(!world.at("app/.claude").exists() && !world.at("app/.agents/skills").exists());
    assert!(world.at("app/.agents/own.txt").exists());
}
