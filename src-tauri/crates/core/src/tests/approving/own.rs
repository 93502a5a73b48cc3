//! The user's own edits need no approval. An agent's are not the user's own.

use super::*;
use crate::app::sync_all;

const POWERFUL: &str = "access: write\nallowed-tools: Bash";

fn publishing() -> api::Publish {
    api::Publish { name: "rota".into(), ..Default::default() }
}

fn back_to(version: &str) -> api::Rollback {
    api::Rollback { skill: "rota".into(), version: version.into(), ..Default::default() }
}

#[test]
fn a_publish_and_a_rollback_reach_everyone_whatever_they_add() {
    let world = World::with_rota();
    world.declare("app", "rota");
    world.write(world.edit("rota"), text(POWERFUL, flagged::PIPED));
    world.write("yard/drafts/rota/go.sh", "");
    assert_eq!(world.run(api::PreviewPublish { name: "rota".into(), ..Default::default() }).approval, None);
    assert!(!codes(&world.publish("rota").outcome.warnings).contains(&"needs_approval"));
    assert_eq!(world.bodies(), [flagged::PIPED; 2]);

    world.delete("yard/drafts/rota/go.sh");
    world.publish_asking("", "Harmless.");
    // That forgets every approval.
    world.run(api::Uninstall { skills: names(&["rota"]) });
    world.run(api::Install { skills: names(&["rota"]), ..Default::default() });
    world.run(back_to("1"));
    assert_eq!(world.bodies(), [flagged::PIPED; 2]);
}

#[test]
fn own_versions_reach_the_users_other_machine_in_the_background() {
    let machines = syncing::Machines::new();
    let (desk, laptop) = (machines.another(), machines.another());
    desk.write_own("rota", "One.");
    desk.sync();
    laptop.sync();
    laptop.declare("app", "rota");
    desk.write("yard/drafts/rota/go.sh", "");
    desk.publish_asking(POWERFUL, flagged::PIPED);
    desk.sync();
    sync_all(&laptop.yard).unwrap();
    assert_eq!(laptop.bodies(), [flagged::PIPED; 2]);
}

#[test]
fn what_an_agent_publishes_waits_on_every_machine_and_no_edit_or_rollback_approves_it() {
    for actor in [Actor::Agent, Actor::Http] {
        let machines = syncing::Machines::new();
        let (desk, laptop) = (machines.another(), machines.another());
        desk.write_own("rota", "One.");
        desk.write("yard/drafts/rota/go.sh", "");
        desk.write(desk.edit("rota"), text("", "Run it."));
        desk.acting_as(actor).run(publishing()).unwrap();
        desk.publish_asking("", "Run it twice.");
        desk.sync();
        laptop.sync();
        assert_eq!([&desk, &laptop].map(|world| world.seen("", "rota").unwrap()), ["One."; 2]);

        desk.run(back_to("1"));
        desk.run(back_to("2"));
        assert_eq!(desk.seen("", "rota").unwrap(), "One.");
        desk.run(approve());
        desk.sync();
        laptop.sync();
        assert_eq!([&desk, &laptop].map(|world| world.seen("", "rota").unwrap()), ["Run it."; 2]);
    }
}

#[test]
fn an_agents_first_version_waits_for_a_script_a_right_or_a_finding() {
    let asking = [("", "Fine.", "go.sh"), (POWERFUL, "Fine.", "notes.md"), ("", flagged::PIPED, "notes.md")];
    for actor in [Actor::Agent, Actor::Http] {
        for (header, body, file) in asking {
            let world = World::new();
            world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
            world.write(world.edit("rota"), text(header, body));
            world.write(format!("yard/drafts/rota/{file}"), "");
            let options = Options { on_flagged: api::OnFlagged::Accept, ..Options::default() };
            world.acting_as(actor).run_with(publishing(), &options).unwrap();
            assert_eq!(
                (world.seen("", "rota"), world.waiting()),
                (None, names(&["rota"])),
                "{header} {file}"
            );
        }
    }
}
