//! Versions of which there is no copy.

use super::*;
use crate::api::FixKind;

impl World {
    fn apply(&self, problem: &Problem, kind: FixKind) {
        let fix = problem.fixes.iter().find(|fix| fix.kind == kind).unwrap();
        self.yard.call(&fix.operation, fix.request.clone(), &Default::default()).unwrap();
    }

    /// Both copies of version 2's file have been changed since.
    fn with_latest_lost() -> Self {
        let mut world = Self::with_two_versions();
        world.discard("rota");
        world.write(".claude/skills/rota/notes/days.md", "Mine.");
        world.empty(&[world.id_in("rota", "2", "notes/days.md")]);
        assert_eq!(world.mend(), ["Version 2 of rota is lost: no copy of notes/days.md was found."]);
        world
    }
}

#[test]
fn a_pin_to_a_lost_version_says_so_and_keeps_its_folder_and_its_number() {
    let mut world = World::with_two_versions();
    world.declare("app", "rota@1");
    world.write("app/.claude/skills/rota/notes/days.md", "Mine.");
    world.empty(&[world.id_in("rota", "1", "notes/days.md")]);
    let folder = world.files("app/.claude");
    assert_eq!(world.mend(), ["Version 1 of rota is lost: no copy of notes/days.md was found."]);
    assert_eq!((world.mend().len(), world.files("app/.claude")), (0, folder));
    let problem = world.doctor().into_iter().find(|it| it.code == "lost_version").unwrap();
    assert_eq!(problem.message, "app has rota pinned at version 1, which is lost.");
    assert!(world.run(api::GetHistory { skill: "rota".into() }).versions[1].lost);
    std::fs::create_dir(world.at("other")).unwrap();
    let again = api::DeclareSkills { project: "other".into(), skills: names(&["rota@1"]) };
    assert_eq!(world.refused(again).code, "lost_version");

    world.run(api::Revert {
        skill: "rota".into(),
        folder: Some(world.at("app/.claude/skills/rota")),
        files: vec![],
    });
    world.apply(&problem, FixKind::Unpin);
    assert_eq!((world.seen("app", "rota").unwrap(), world.doctor()), ("Two.".into(), vec![]));
    world.delete("yard/state.db");
    world.start_again();
    world.mend();
    assert_eq!(world.publish_body("rota", "Three.").version, "3");
}

#[test]
fn what_is_left_of_a_lost_latest_version_can_be_published_or_left_behind() {
    let world = World::with_latest_lost();
    assert_eq!(world.changed_files(), ["notes/days.md"]);
    assert_eq!(codes(&world.show("rota").problems), ["lost_version"]);
    assert_eq!(world.publish("rota").version, "3");
    assert_eq!((world.read(".claude/skills/rota/notes/days.md"), world.doctor()), ("Mine.".into(), vec![]));

    let world = World::with_latest_lost();
    world.edit("rota");
    assert_eq!(world.publish("rota").version, "3");

    let world = World::with_latest_lost();
    world.apply(&world.doctor()[0], FixKind::RollBack);
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("One.".into(), vec![]));
    assert_eq!(world.read(".claude/skills/rota/notes/days.md"), "Mine.");
}

#[test]
fn a_copy_that_turns_up_later_brings_it_back() {
    let world = World::with_latest_lost();
    world.write(".claude/skills/rota/notes/days.md", "Days of Two.");
    assert_eq!(world.mend(), [""; 0]);
    assert_eq!((world.doctor(), world.changed_files()), (vec![], vec![]));
    assert!(world.in_library(&["ls-tree", "-r", "main"]).contains("/2/notes/days.md"));
}

#[test]
fn a_lost_version_holds_up_no_sync_and_no_sharing() {
    for lost in ["1", "2"] {
        let (machines, mut world) = (Machines::new(), World::with_two_versions());
        world.discard("rota");
        world.enable("rota", false);
        world.write_own("notes", "Sound.");
        world.empty(&[world.id_in("rota", lost, "SKILL.md")]);
        machines.add_to(&world);
        assert!(world.sent_by_sync().contains(&"notes".to_owned()));
        world.mend();
        world.publish_body("rota", "Three.");
        world.sync();
        let laptop = machines.another();
        laptop.sync();
        assert_eq!(laptop.numbered("rota")["3"], "Three.");

        world.git("", &["init", "--quiet", "--bare", "team.git"]);
        world.run(api::AddRemote {
            name: "team".into(),
            url: world.url("team.git"),
            team: true,
            manual: false,
        });
        world.run(api::Share { skills: vec!["rota".into()], team: None, review: None });
        assert!(world.git("team.git", &["log", "--all", "--patch"]).contains("Three."));
    }
}
