//! What a check tells of a source: renames, new skills, commits, and conflicts to come.

use super::*;
use crate::api;

fn check(world: &World) -> api::Updates {
    world.run(api::CheckUpdates::default())
}

fn update(world: &World) -> api::Updated {
    world.run(api::Update::default())
}

fn steps(topic: &str) -> String {
    (1..=30).map(|step| format!("Do {topic}-{step} now.\n")).collect()
}

fn new_names(updates: &api::Updates) -> Vec<&str> {
    updates.new.iter().flat_map(|new| &new.skills).map(|skill| skill.name.as_str()).collect()
}

fn add_only(world: &World, source: &str, skill: &str) {
    world.run(api::Add {
        source: source.into(),
        skills: names(&[skill]),
        install: true,
        ..Default::default()
    });
}

/// With `gate` installed, which the source has then deleted.
fn without_gate(others: &[(&str, &str)]) -> World {
    let world = World::new();
    world.skill("source", "gate", &steps("gate"));
    others.iter().for_each(|(name, body)| world.skill("source", name, body));
    add_only(&world, "./source", "gate");
    world.delete("source/gate");
    world
}

#[test]
fn a_rename_of_folder_and_name_is_followed_through_checks_and_an_undo() {
    let world = without_gate(&[("other", &steps("other"))]);
    world.skill("source/moved", "checkpoint", &(steps("gate") + "One more."));
    let is_offered = || {
        let found = check(&world);
        assert_eq!((found.updates[0].renamed_to.as_deref(), new_names(&found)), (Some("checkpoint"), vec![]));
    };
    is_offered();
    is_offered();
    update(&world);
    assert!(world.seen("", "gate").unwrap().ends_with("One more."));
    assert_eq!((check(&world).updates, world.list().len()), (vec![], 1));
    world.undo();
    is_offered();
    add_only(&world, "./source", "checkpoint");
    assert_eq!((world.list().len(), &*world.show("gate").fields.name), (1, "gate"));
}

#[test]
fn many_skills_are_renamed_at_once_and_aliases_follow() {
    let world = World::new();
    let all = ["gate", "rota", "门禁"];
    let text = |name: &str| {
        if name == "门禁" {
            "先检查每一道门，再记录是谁在什么时候进来的。".into()
        } else {
            steps(name)
        }
    };
    all.iter().for_each(|name| world.skill("source", name, &text(name)));
    world.install("source");
    world.run(api::Install { skills: names(&["gate"]), alias: Some("door".into()), ..Default::default() });
    world.delete("source");
    all.iter().for_each(|name| world.skill("source", &format!("acme-{name}"), &text(name)));
    let renamed: Vec<_> = update(&world).updated.into_iter().map(|it| it.renamed_to.unwrap()).collect();
    assert_eq!(renamed, ["acme-gate", "acme-gate", "acme-rota", "acme-门禁"]);
}

#[test]
fn in_doubt_a_skill_counts_as_deleted() {
    let from_template = |topic: &str| format!("{}For {topic}.", steps("gate"));
    let was_there = without_gate(&[("twin", &steps("gate"))]);
    let unlike = without_gate(&[]);
    unlike.skill("source", "notes", &steps("notes"));
    let templated = without_gate(&[("mail", &from_template("mail"))]);
    templated.skill("source", "chat", &from_template("chat"));
    for (world, new) in [(was_there, vec![]), (unlike, vec!["notes"]), (templated, vec!["chat"])] {
        let found = check(&world);
        assert_eq!((&found.updates[0].to, new_names(&found)), (&None, new));
    }
}

#[test]
fn a_library_that_never_noted_its_source_follows_only_a_near_copy() {
    let half_new = steps("gate")[..420].to_owned() + &steps("other")[..150];
    for (body, is_followed) in [(steps("gate"), true), (half_new, false)] {
        let world = without_gate(&[]);
        let source = world.list()[0].source_id.clone().unwrap();
        world.yard.library.state.set_json("contents", &source, "", None).unwrap();
        world.skill("source", "checkpoint", &body);
        for found in [check(&world), check(&world)] {
            assert_eq!((found.updates[0].to.is_some(), new_names(&found)), (is_followed, vec![]));
        }
    }
}

#[test]
fn new_skills_are_announced_until_they_are_added_or_dismissed() {
    let world = World::new();
    ["rota", "passed-over"].iter().for_each(|name| world.skill("source", name, &steps(name)));
    add_only(&world, "./source", "rota");
    assert_eq!(check(&world).new, []);
    ["mail", "maps", "notes"].iter().for_each(|name| world.skill("source", name, &steps(name)));
    assert_eq!(update(&world).new[0].skills[0].description, "Helps with mail. Use when asked.");
    assert_eq!(world.list().len(), 1);

    add_only(&world, "./source", "mail");
    assert_eq!(new_names(&world.run(api::PendingUpdates {})), ["maps", "notes"]);
    world.run(api::Remove { skills: names(&["mail"]) });
    world.delete("source/maps");
    assert_eq!(new_names(&check(&world)), ["notes"]);
    world.run(api::DismissNew::default());
    assert_eq!(check(&world).new, []);
}

fn commit(world: &World, subject: &str) {
    world.git("source", &["add", "--all"]);
    world.git("source", &["commit", "--allow-empty", "-m", subject]);
}

fn from_repository() -> World {
    let world = World::new();
    ["rota", "notes"].iter().for_each(|name| world.skill("source", name, &steps(name)));
    world.git("source", &["init", "-b", "main"]);
    commit(&world, "Start");
    add_only(&world, &world.url("source"), "rota");
    world
}

fn subjects(update: &api::AvailableUpdate) -> Vec<&str> {
    update.commits.iter().map(|commit| commit.subject.as_str()).collect()
}

#[test]
fn an_update_has_the_commits_that_changed_its_folder() {
    let world = from_repository();
    world.git("source", &["switch", "-c", "side"]);
    world.write("source/rota/more.md", "More.");
    commit(&world, "Add more\n\nWith a body.");
    world.git("source", &["switch", "main"]);
    // More than the first fetch brings.
    (0..40).for_each(|_| commit(&world, "Nothing"));
    world.git("source", &["merge", "side", "-m", "Merge"]);
    world.replace("source/notes/SKILL.md", "notes-1 ", "first ");
    commit(&world, "Change another skill");
    world.replace("source/rota/SKILL.md", "asked.\n", "asked.\nversion: 2.1\n");
    commit(&world, "Release 2.1");

    check(&world);
    let found = world.run(api::PendingUpdates {}).updates.remove(0);
    assert_eq!((subjects(&found), found.commit_count), (vec!["Release 2.1", "Add more"], 2));
    assert_eq!((found.declared_to.as_deref(), found.changed_files), (Some("2.1"), 2));
    assert_eq!(found.commits[0].time.to_string(), world.git("source", &["log", "-1", "--format=%ct"]).trim());
    update(&world);
    assert_eq!(world.run(api::GetHistory { skill: "rota".into() }).versions[0].notes, "Release 2.1");

    world.delete("source/rota");
    commit(&world, "Drop the rota");
    assert_eq!(subjects(&check(&world).updates[0]), ["Drop the rota"]);
}

#[test]
fn after_a_force_push_the_last_change_is_told() {
    let world = from_repository();
    world.write("source/rota/more.md", "More.");
    world.git("source", &["add", "--all"]);
    world.git("source", &["commit", "--amend", "-m", "Start again"]);
    assert_eq!(subjects(&check(&world).updates[0]), ["Start again"]);
}

#[test]
fn a_conflict_is_foretold_and_nothing_is_up_to_date_until_agents_have_the_text() {
    let edits: [fn(&World, &str); 3] = [
        |world, text| world.write(".claude/skills/rota/SKILL.md", skill_text("rota", text)),
        |world, text| world.write(world.edit("rota"), skill_text("rota", text)),
        |world, text| drop(world.publish_body("rota", text)),
    ];
    for (way, edit) in edits.into_iter().enumerate() {
        for (theirs, conflicts) in [("rota-1 ", vec!["SKILL.md"]), ("rota-30 ", vec![])] {
            let world = World::new();
            world.skill("source", "rota", &steps("rota"));
            world.install("source");
            edit(&world, &steps("rota").replace("rota-1 ", "mine "));
            world.replace("source/rota/SKILL.md", theirs, "theirs ");
            let before = world.files("");
            assert_eq!(check(&world).updates[0].conflicts, conflicts, "{way}");
            assert_eq!(world.files(""), before);

            let updated = update(&world);
            assert_eq!(Vec::from_iter(updated.conflicts.iter().map(|it| &*it.path)), conflicts, "{way}");
            let has_it = world.seen("", "rota").unwrap().contains("theirs");
            assert_eq!(updated.outcome.summary == "Updated rota", has_it, "{way}");
            assert_eq!(update(&world).outcome.summary == "Everything is up to date", has_it, "{way}");
            let behind = check(&world).behind;
            assert_eq!(
                behind.iter().filter(|it| !it.details.is_empty()).count(),
                usize::from(!has_it),
                "{way}"
            );
        }
    }
}

#[test]
fn a_pin_has_no_conflict_and_is_not_behind() {
    let world = World::with_rota();
    world.declare("following", "rota");
    let version = Some(world.show("rota").skill.version);
    world.run(api::Pin { skill: "rota".into(), version, project: None });
    world.replace(".claude/skills/rota/SKILL.md", "Weekly.", "Mine.");
    world.replace("source/rota/SKILL.md", "Weekly.", "Theirs.");
    let found = check(&world).updates.remove(0);
    assert_eq!((found.conflicts, found.pinned_globally), (vec![], true));
    assert_eq!(update(&world).undelivered, ["rota"]);
    assert_eq!(check(&world).behind, []);
}

#[test]
fn a_deleted_skill_does_not_count_as_updated() {
    let world = World::new();
    ["rota", "notes"].iter().for_each(|name| world.skill("source", name, "Old."));
    world.install("source");
    world.delete("source/notes");
    world.skill("source", "rota", "New.");
    assert_eq!(update(&world).outcome.summary, "Updated rota");
}

#[test]
fn a_commit_to_a_file_that_came_along_is_told() {
    let world = from_repository();
    world.write("source/guides/style.md", "Short.");
    world.skill("source", "rota", "Follow [the guide](../guides/style.md).");
    commit(&world, "Add a guide");
    update(&world);
    world.write("source/guides/style.md", "Shorter.");
    commit(&world, "Tighten the guide");
    assert_eq!(subjects(&check(&world).updates[0]), ["Tighten the guide"]);
}

#[test]
fn what_a_new_version_needs_is_installed() {
    let world = World::new();
    ["rota", "rules", "gate"].iter().for_each(|name| world.skill("source", name, &steps(name)));
    world.add("source");
    world.run(api::Install { skills: names(&["rota", "gate"]), ..Default::default() });
    world.delete("source/gate");
    world.skill("source", "door", &steps("gate"));
    world.skill("source", "terms", &steps("terms"));
    let reads = ["rules", "door", "terms"].map(|name| format!("First read ../{name}/SKILL.md now.\n"));
    world.skill("source", "rota", &reads.concat());

    update(&world);
    assert_eq!(["rules", "door", "terms"].map(|name| world.seen("", name).is_some()), [true; 3]);
    assert_eq!(world.list().len(), 5);
}
