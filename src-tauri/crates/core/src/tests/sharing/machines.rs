//! A member with several machines, and what must never reach the team.

use super::*;

/// Two machines of Bob's, both in the team.
fn two_machines(acme: &Acme, desk: &World) -> World {
    let laptop = acme.member("Bob");
    acme.host.git("", &["init", "--quiet", "--bare", "bob.git"]);
    for machine in [desk, &laptop] {
        let url = acme.host.at("bob.git").display().to_string();
        machine.run(api::AddRemote { name: "mine".into(), url, ..Default::default() });
        machine.run(api::SyncRemotes::default());
    }
    laptop
}

#[test]
fn another_machine_gets_a_teams_skill_from_the_team_and_approves_for_itself() {
    let (acme, ann, desk) = Acme::with_rota(&["One.", "Two."]);
    desk.pin_at(None, "1");
    ann.create("deploy", &[]);
    ann.write(
        ann.edit("deploy"),
        skill_text("deploy", "Writes.").replace("\n---\n", "\naccess: write\n---\n"),
    );
    ann.publish("deploy");
    ann.share("deploy");
    ann.mark(&["deploy"], true, &[]);
    let laptop = two_machines(&acme, &desk);
    assert_eq!(laptop.rota(""), "One.");
    desk.accept();
    for machine in [&desk, &laptop] {
        machine.run(api::SyncRemotes::default());
    }
    assert_eq!((laptop.show("deploy").skill.installed, laptop.seen("", "deploy")), (true, None));
    let objects = acme.host.git("bob.git", &["cat-file", "--batch-all-objects", "--batch-check"]);
    assert!(!objects.is_empty() && !objects.contains(&ann.show("rota").tree));
}

#[test]
fn a_renumbered_version_buries_nothing_that_its_machine_never_saw() {
    let (acme, ann, desk) = Acme::with_rota(&["A\n\nB\n\nC"]);
    desk.publish_body("rota", "A\n\nBob's\n\nC");
    desk.share("rota");
    let laptop = two_machines(&acme, &desk);
    ann.pull();
    ann.publish_body("rota", "Ann's\n\nBob's\n\nC");
    ann.pull();
    desk.run(api::SyncRemotes::default());
    desk.publish("rota");
    desk.run(api::SyncRemotes::default());
    laptop.publish_body("rota", "A\n\nBob's\n\nLaptop's");
    for machine in [&laptop, &desk] {
        machine.run(api::SyncRemotes::default());
    }
    assert_eq!((desk.rota(""), desk.in_team("rota").len()), ("A\n\nBob's\n\nLaptop's".into(), 3));

    desk.run(api::MergeOriginal { name: "rota".into() });
    desk.publish("rota");
    desk.run(api::SyncRemotes::default());
    assert!(acme.git(&["show", "main:skills/rota/SKILL.md"]).ends_with("Ann's\n\nBob's\n\nLaptop's"));
}

#[test]
fn a_personal_remote_is_no_teams() {
    let acme = Acme::new();
    let owner = World::with_rota();
    owner.run(api::AddRemote { name: "mine".into(), url: acme.url.clone(), ..Default::default() });
    owner.run(api::SyncRemotes::default());
    assert_eq!(acme.member("Bob").refused(api::SyncRemotes::default()).code, "invalid_remote");
}

#[test]
fn faulty_entries_block_no_other_skill_and_draw_out_nothing_private() {
    let (acme, ann, bob) = Acme::with_rota(&["One."]);
    ann.create("diary", &["Private."]);
    let private = ann.show("diary").tree;
    let rota = ann.show("rota").tree;
    let version = |number: u64, tree: &str| json!({ "number": number, "tree": tree, "author": "X", "time": 0, "user": "x" });
    acme.edit_catalogue(|catalogue| {
        let skills = &mut catalogue["skills"];
        skills["../up"] = json!({ "versions": [version(1, &rota)] });
        skills["short"] = json!({ "versions": [version(1, "abc")] });
        skills["absent"] = json!({ "versions": [version(1, &"1".repeat(40))] });
        skills["posing"] = json!({ "versions": [version(1, &rota)] });
        skills["diary"] = json!({ "versions": [version(1, &private)] });
    });
    ann.publish_body("rota", "Two.");
    assert_eq!(ann.pull().failures, []);
    let mark = api::MarkSkills { skills: names(&["diary"]), on: true, ..Default::default() };
    assert_eq!(ann.refused(mark).code, "version_unavailable");
    assert!(!acme.git(&["cat-file", "--batch-all-objects", "--batch-check"]).contains(&private));

    let warnings = bob.pull().warnings;
    assert_eq!(codes(&warnings).iter().filter(|code| **code == "invalid_team_skill").count(), 5);
    assert_eq!((bob.list().len(), bob.rota("")), (1, "Two.".into()));
    assert!(acme.git(&["show", "main:skillyard-team.json"]).contains("../up"));
}

#[test]
fn what_was_undone_or_removed_on_another_machine_never_reaches_the_team() {
    let (acme, ann, _) = Acme::with_rota(&["One."]);
    let laptop = two_machines(&acme, &ann);
    let sync = |machine: &World| {
        machine.run(api::SyncRemotes { remotes: names(&["mine"]), review: false }).remotes.remove(0)
    };
    let secret = laptop.publish_body("rota", "A secret.").outcome.operation;
    sync(&laptop);
    laptop.run(api::Undo { operation: secret });
    laptop.publish_body("rota", "Clean.");
    assert!(sync(&laptop).outcome.iter().all(|outcome| !codes(&outcome.warnings).contains(&"forked")));
    ann.run(api::SyncRemotes::default());

    laptop.run(api::Remove { skills: names(&["rota"]) });
    laptop.write(laptop.edit("rota"), skill_text("rota", "Another secret."));
    laptop.publish("rota");
    sync(&laptop);
    ann.run(api::SyncRemotes::default());
    let everything = acme.git(&["log", "--patch"]);
    assert!(everything.contains("Clean.") && !everything.contains("secret"), "{everything}");
}

#[test]
fn a_machine_that_has_not_accepted_the_list_leaves_the_others_installs_alone() {
    let (acme, ann, desk) = Acme::with_rota(&["One."]);
    ann.create("menu", &["Soup."]);
    ann.share("menu");
    ann.mark(&["menu"], true, &[]);
    let laptop = two_machines(&acme, &desk);
    desk.accept();
    for machine in [&desk, &laptop, &laptop, &desk] {
        machine.run(api::SyncRemotes::default());
        assert_eq!(machine.seen("", "menu").unwrap(), "Soup.");
    }
}

#[test]
fn work_on_a_withdrawn_version_is_warned_of() {
    let (_acme, ann, bob) = Acme::with_rota(&["One.", "Bad."]);
    bob.replace(&bob.edit("rota"), "Bad.", "Bad, and mine.");
    ann.withdraw("2");
    bob.pull();
    assert!(codes(&bob.doctor()).contains(&"base_withdrawn"));
    assert!(codes(&bob.publish("rota").outcome.warnings).contains(&"base_withdrawn"));
}

#[test]
fn an_update_that_the_teams_copy_hides_is_told_of_and_can_be_shared() {
    let (acme, ann) = (Acme::new(), World::with_rota());
    acme.join(&ann);
    ann.share("rota");
    ann.run(api::StopSharing { skills: vec!["rota".into()], team: None });
    ann.skill("source", "rota", "Daily.");
    assert!(codes(&ann.run(api::Update::default()).outcome.warnings).contains(&"shadowed"));
    ann.share("rota");
    assert_eq!(ann.rota(""), "Daily.");
}
