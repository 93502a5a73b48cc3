//! Someone else's version that gains its first script waits, however it arrives.

use super::*;
use crate::app::sync_all;

const SCRIPT: &str = ".claude/skills/rota/go.sh";

#[test]
fn a_script_is_one_by_its_extension_its_first_line_or_its_execute_bit() {
    for (file, content, is_executable) in
        [("go.py", "", false), ("go", "#!/bin/sh", false), ("run", "", true)]
    {
        if is_executable && cfg!(not(unix)) {
            continue;
        }
        let world = World::with_rota();
        world.write(format!("source/rota/{file}"), content);
        #[cfg(unix)]
        world.chmod(format!("source/rota/{file}"), if is_executable { 0o755 } else { 0o644 });
        let updated = world.update_asking("access: read", "Run it.");
        assert_eq!(updated.updated[0].asks_for_more.as_ref().unwrap().scripts, [file]);
        assert_eq!(codes(&updated.outcome.warnings), ["needs_approval"]);
        assert_eq!(world.seen("", "rota").unwrap(), "Weekly.");

        world.run(approve());
        assert!(world.at(".claude/skills/rota").join(file).exists());
        world.write("source/rota/second.sh", "");
        world.update_asking("access: read", "Run both.");
        assert_eq!(world.seen("", "rota").unwrap(), "Run both.");
    }
}

#[test]
fn a_lock_or_a_vendored_folder_approves_no_first_script() {
    for is_vendored in [false, true] {
        let upstream = Upstream::new();
        let author = upstream.author();
        if is_vendored {
            author.run(api::VendorSkills { project: "app".into(), skills: names(&["rota"]), off: false });
            author.commit("app");
        }
        let teammate = author.teammate();
        teammate.run(sync());
        teammate.run(api::SetGlobal { skills: names(&["rota"]), on: true });
        upstream.0.write("acme/skills/rota/go.sh", "");
        upstream.release("Run it.");
        author.consenting(Consent::All, api::Update::default()).unwrap();
        author.commit("app");

        teammate.git("app", &["pull", "--quiet"]);
        crate::app::follow(&teammate.yard.library, &teammate.at("app")).unwrap();
        assert_eq!(
            codes(&teammate.consenting(Consent::FirstUse, sync()).unwrap().failures),
            ["needs_approval"]
        );
        assert_eq!(teammate.refused(frozen()).code, "needs_approval");
        // Git itself writes a vendored folder.
        assert_eq!(teammate.at("app").join(SCRIPT).exists(), is_vendored);
        assert!(!teammate.at(SCRIPT).exists());
        teammate.run(approve());
        assert!(teammate.at("app").join(SCRIPT).exists());
    }
}

#[test]
fn a_checkout_that_nobody_looks_at_installs_no_script() {
    let upstream = Upstream::new();
    upstream.0.write("acme/skills/notes/go.sh", "");
    upstream.release("Weekly.");
    let world = upstream.author();
    world.replace("app/skillyard.json", "\"rota\"", "\"rota\", \"notes\"");
    crate::app::follow(&world.yard.library, &world.at("app")).unwrap();
    assert_eq!((world.seen("app", "notes"), world.waiting()), (None, names(&["notes"])));
}

#[test]
fn publishing_a_merge_does_not_make_its_script_the_users_own() {
    let world = World::with_rota();
    world.declare("app", "rota");
    world.write(world.edit("rota").replace("SKILL.md", "mine.md"), "Mine.");
    world.publish("rota");
    world.write("source/rota/go.sh", "");
    assert_eq!(world.update_asking("", "Run it.").merged, ["rota"]);

    let preview = || world.run(api::PreviewPublish { name: "rota".into(), ..Default::default() });
    assert_eq!(preview().approval.unwrap().more.unwrap().scripts, ["go.sh"]);
    assert_eq!(world.publish("rota").moved, []);
    assert_eq!(world.publish_asking("", "Run it twice.").moved, []);
    assert!(!world.at(SCRIPT).exists());

    world.write(world.edit("rota"), text("", "Run it thrice."));
    let shown = Consent::Trees(vec![preview().approval.unwrap().tree]);
    world.consenting(shown, api::Publish { name: "rota".into(), ..Default::default() }).unwrap();
    assert_eq!(world.bodies(), ["Run it thrice."; 2]);
}

#[test]
fn a_merge_that_brings_a_script_ends_the_trial_of_a_draft() {
    let world = World::with_rota();
    world.write(world.edit("rota").replace("SKILL.md", "mine.md"), "Mine.");
    world.run(api::TryDraft { name: "rota".into(), on: true, project: None });
    world.update_asking("", "Daily.");
    assert!(world.at(".claude/skills/rota/mine.md").exists());

    world.write("source/rota/go.sh", "");
    assert!(codes(&world.update_asking("", "Run it.").outcome.warnings).contains(&"trial_stopped"));
    assert!(world.at("yard/drafts/rota/go.sh").exists() && !world.at(SCRIPT).exists());
    assert_eq!(world.seen("", "rota").unwrap(), "Weekly.");
}

#[test]
fn an_agent_installs_the_scripts_that_a_skill_came_with_and_no_later_ones() {
    let world = World::with_rota();
    world.skill("source", "notes", "Briefly.");
    world.write("source/notes/go.sh", "");
    world.write("source/rota/go.sh", "");
    world.add("source");
    let agent = world.acting_as(Actor::Agent);
    agent.run(api::Uninstall { skills: names(&["rota"]) }).unwrap();
    agent.run(api::Install { skills: names(&["rota", "notes"]), ..Default::default() }).unwrap();
    assert!(world.at(".claude/skills/notes/go.sh").exists() && !world.at(SCRIPT).exists());
}

#[test]
fn a_skill_that_the_user_puts_in_anothers_place_comes_with_its_scripts() {
    let world = World::with_rota();
    world.skill("second", "rota", "Second.");
    world.write("second/rota/go.sh", "");
    world.run(api::Add { source: "./second".into(), install: true, replace: true, ..Default::default() });
    assert!(world.at(SCRIPT).exists());
}

#[test]
fn another_machine_lets_no_script_through_that_waits() {
    let machines = syncing::Machines::new();
    let desk = machines.another();
    desk.skill("source", "rota", "Weekly.");
    desk.skill("source", "notes", "Briefly.");
    desk.write("source/notes/go.sh", "");
    desk.install("source");
    desk.write("source/rota/go.sh", "");
    desk.update_asking("", "Run it.");
    desk.sync();
    let laptop = machines.another();
    sync_all(&laptop.yard).unwrap();
    assert!(laptop.at(".claude/skills/notes/go.sh").exists());
    assert_eq!((laptop.seen("", "rota").unwrap(), laptop.waiting()), ("Weekly.".into(), names(&["rota"])));
}

#[test]
fn what_the_first_release_installed_does_not_start_to_wait() {
    let mut world = World::new();
    for name in ["rota", "notes"] {
        world.skill("source", name, flagged::PIPED);
        world.write(format!("source/{name}/go.sh"), "");
    }
    let add = api::Add { source: "./source".into(), install: true, ..Default::default() };
    world.consenting(Consent::All, add).unwrap();
    world.enable("notes", false);
    let forget = "DELETE FROM records WHERE 'accepted' IN (kind, key)";
    rusqlite::Connection::open(world.at("yard/state.db")).unwrap().execute(forget, []).unwrap();
    world.restart(|_| {});
    world.enable("notes", true);
    world.write("source/rota/second.sh", "");
    world.run(api::Update::default());
    assert_eq!(world.doctor(), []);
    assert!(world.at(".claude/skills/rota/second.sh").exists() && world.seen("", "notes").is_some());
}
