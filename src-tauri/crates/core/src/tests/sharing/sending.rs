//! What a share sends, and how versions of one number are told apart.

use super::*;

#[test]
fn later_versions_follow_a_share_until_it_is_stopped() {
    let (acme, ann, bob) = Acme::with_rota(&["One.", "Two."]);
    let skill = bob.show("rota").skill;
    assert_eq!((skill.origin, skill.team.as_deref(), &*skill.version), (Origin::Team, Some("acme"), "2"));
    assert_eq!(ann.show("rota").skill.shared_with, ["acme"]);

    let tip = acme.git(&["rev-parse", "main"]);
    assert!(!ann.share("rota").outcome.changed && !ann.pull().changed && !bob.pull().changed);
    let laptop = acme.member("Ann");
    laptop.create("rota", &["One.", "Two."]);
    assert!(laptop.share("rota").skills[0].sent.is_empty());
    assert_eq!(acme.git(&["rev-parse", "main"]), tip);

    ann.run(api::Rollback { skill: "rota".into(), version: "1".into(), ..Default::default() });
    ann.pull();
    bob.pull();
    assert_eq!((bob.rota(""), bob.in_team("rota")), ("One.".into(), names(&["1 Ann", "2 Ann", "3 Ann"])));
    assert_eq!(ann.doctor(), []);

    let stopped = ann.run(api::StopSharing { skills: vec!["rota".into()], team: None });
    assert_eq!(codes(&stopped.warnings), ["already_sent"]);
    ann.publish_body("rota", "Private.");
    ann.pull();
    assert_eq!(ann.in_team("rota").len(), 3);
}

#[test]
fn a_new_skill_with_the_name_of_a_removed_one_is_private() {
    let (_acme, ann, _) = Acme::with_rota(&["One."]);
    ann.run(api::Remove { skills: names(&["rota"]) });
    assert_eq!(ann.show("rota").skill.origin, Origin::Team);
    assert_eq!(ann.refused(api::Remove { skills: names(&["rota"]) }).code, "team_skill");
    ann.publish_body("rota", "Private.");
    ann.pull();
    assert_eq!(ann.in_team("rota"), ["1 Ann"]);
}

#[test]
fn a_version_that_would_bury_a_teammates_waits_for_the_merge() {
    let (_acme, ann, bob) = Acme::with_rota(&["A\n\nB\n\nC"]);
    assert_eq!(bob.publish_body("rota", "Bob's A\n\nB\n\nC").version, "2");
    assert_eq!(bob.share("rota").skills[0].sent, ["2"]);
    assert_eq!(bob.doctor(), []);

    ann.publish_body("rota", "A\n\nB\n\nAnn's C");
    let shared = ann.share("rota");
    assert_eq!(
        (codes(&shared.outcome.failures), &shared.skills[0].unsent),
        (vec!["behind_team"], &names(&["2"]))
    );
    assert!(has(&ann.doctor(), "behind_team"));
    assert_eq!(ann.rota(""), "A\n\nB\n\nAnn's C", "only her draft has the merge");

    assert_eq!(ann.publish("rota").version, "3");
    assert_eq!(ann.pull().warnings, []);
    assert_eq!(ann.in_team("rota"), ["1 Ann", "2 Bob", "3 Ann"]);

    assert_eq!(bob.pull().warnings, []);
    assert_eq!(bob.rota(""), "Bob's A\n\nB\n\nAnn's C");
    bob.pull();
    assert_eq!((bob.in_team("rota").len(), bob.doctor()), (3, vec![]));
}

#[test]
fn a_merge_in_which_ones_own_side_wins_can_be_published() {
    let (_acme, ann, bob) = Acme::with_rota(&["One."]);
    bob.publish_body("rota", "Bob's.");
    bob.share("rota");
    ann.publish_body("rota", "Ann's.");
    assert_eq!(codes(&ann.pull().warnings), ["unresolved_conflict", "behind_team"]);
    ann.run(api::Resolve { name: "rota".into(), path: "SKILL.md".into(), with: api::Resolution::Mine });
    ann.publish("rota");
    ann.pull();
    assert_eq!(ann.in_team("rota"), ["1 Ann", "2 Bob", "3 Ann"]);
    assert_eq!(ann.refused(api::Publish { name: "rota".into(), ..Default::default() }).code, "unchanged");
}

#[test]
fn a_strangers_skill_of_the_same_name_is_refused_and_shadowed() {
    let (acme, _ann, _) = Acme::with_rota(&["Ann's."]);
    let cat = acme.member("Cat");
    cat.create("rota", &["Cat's."]);
    assert_eq!(cat.refused(sharing("rota")).code, "name_taken_in_team");
    assert_eq!((cat.pull().failures, cat.rota("")), (vec![], "Cat's.".into()));

    cat.run(api::Install { skills: names(&["rota"]), alias: Some("shifts".into()), ..Default::default() });
    cat.share("shifts");
    assert!(!acme.git(&["show", "main"]).contains("copy of"));
}

#[test]
fn an_imported_skill_is_shared_with_its_updates() {
    let acme = Acme::new();
    let ann = World::with_rota();
    acme.join(&ann);
    assert_eq!(ann.share("rota").skills[0].sent, ["1"]);
    ann.skill("source", "rota", "Daily.");
    ann.run(api::Update::default());
    assert_eq!(ann.share("rota").skills[0].sent, ["2"]);
    assert_eq!(ann.rota(""), "Daily.");
    assert!(!acme.git(&["log", "--patch"]).contains(ann.home.to_str().unwrap()));
}

#[test]
fn a_pin_never_turns_into_the_other_version_of_its_number() {
    let (_acme, ann, bob) = Acme::with_rota(&["One."]);
    ann.publish_body("rota", "Ann's two.");
    ann.pin_at(None, "2");
    bob.publish_body("rota", "Bob's two.");
    bob.share("rota");
    ann.pull();
    assert_eq!(ann.rota(""), "Ann's two.");

    ann.declare("app", "rota@2");
    ann.declare("site", "rota@acme/2");
    ann.pin_at(None, "acme/2");
    assert_eq!([ann.rota(""), ann.rota("app"), ann.rota("site")], ["Bob's two.", "Ann's two.", "Bob's two."]);
    assert_eq!(ann.show("rota").skill.pinned.as_deref(), Some("2"));
    ann.pin_at(Some("site"), "2");
    assert_eq!(ann.rota("site"), "Ann's two.");
}

#[test]
fn a_pin_to_a_teams_version_outlasts_an_own_one_of_that_number() {
    let (_acme, _ann, bob) = Acme::with_rota(&["One.", "Two."]);
    bob.pin_at(None, "1");
    bob.declare("app", "rota@1");
    // As when another machine of his brings a skill that owes nothing to the team's.
    let options = crate::Options::default();
    let call = crate::write::Call::new(&bob.yard.library, &options, "");
    let mut transaction = call.begin().unwrap();
    let file = bob.yard.library.repo.write(skill_text("rota", "Own.").as_bytes(), false).unwrap();
    let tree = bob.yard.library.repo.write_tree(&[("SKILL.md".to_owned(), file)].into()).unwrap();
    assert_eq!(
        crate::write::versions::add_own_version(&mut transaction, "rota", &tree, "", None)
            .unwrap()
            .head
            .unwrap()
            .label,
        "1"
    );
    transaction.commit(wording!("Published")).unwrap();
    assert_eq!([bob.rota(""), bob.rota("app")], ["One.", "One."]);
}

#[test]
fn a_share_names_the_needed_siblings_that_the_team_lacks() {
    let (_acme, ann, _) = Acme::with_rota(&["One."]);
    ann.create("rules", &["Be fair."]);
    ann.create("plan", &["First read ../rota/SKILL.md now.\n\nFirst read ../rules/SKILL.md now."]);
    let mut warnings = ann.share("plan").outcome.warnings;
    warnings.retain(|warning| warning.code == "sibling_needed");
    let messages: Vec<_> = warnings.iter().map(|warning| &warning.message).collect();
    assert_eq!(messages, ["plan needs rules, which acme does not have."]);
}
