//! Team libraries, in a real git repository.

use super::*;
use crate::Options;
use crate::api::{self, Origin, Outcome, Problem};
use serde_json::{Value, json};

struct Acme {
    /// Whoever works in the repository without Skillyard.
    host: World,
    url: String,
}

impl Acme {
    fn new() -> Self {
        let host = World::new();
        host.git("", &["init", "--quiet", "--bare", "--initial-branch=main", "acme.git"]);
        Self { url: host.url("acme.git"), host }
    }

    fn member(&self, name: &str) -> World {
        let world = World::with(|config| config.author = name.to_owned());
        self.join(&world);
        world
    }

    fn join(&self, world: &World) {
        world.run(api::AddRemote { name: "acme".into(), url: self.url.clone(), team: true, manual: false });
    }

    /// Ann has shared `rota` with these bodies as its versions, and Bob has installed it.
    fn with_rota(bodies: &[&str]) -> (Self, World, World) {
        let acme = Self::new();
        let (ann, bob) = (acme.member("Ann"), acme.member("Bob"));
        ann.create("rota", bodies);
        ann.share("rota");
        bob.pull();
        bob.run(api::Install { skills: names(&["rota"]), ..Default::default() });
        (acme, ann, bob)
    }

    fn git(&self, arguments: &[&str]) -> String {
        self.host.git("acme.git", arguments).trim().to_owned()
    }

    fn by_hand(&self, change: impl FnOnce(&World)) {
        self.host.git("", &["clone", "--quiet", "acme.git", "work"]);
        change(&self.host);
        self.host.git("work", &["add", "--all"]);
        self.host.git("work", &["commit", "--quiet", "--message=By hand"]);
        self.host.git("work", &["push", "--quiet", "origin", "HEAD:main"]);
        self.host.delete("work");
    }

    fn edit_catalogue(&self, edit: impl FnOnce(&mut Value)) {
        self.by_hand(|host| {
            let mut catalogue = serde_json::from_str(&host.read("work/skillyard-team.json")).unwrap();
            edit(&mut catalogue);
            host.write("work/skillyard-team.json", catalogue.to_string());
        });
    }
}

impl World {
    fn create(&self, name: &str, bodies: &[&str]) {
        self.run(api::NewSkill { name: name.into(), description: "Helps.".into() });
        bodies.iter().for_each(|body| drop(self.publish_body(name, body)));
    }

    #[track_caller]
    fn share(&self, name: &str) -> api::Shared {
        self.run(sharing(name))
    }

    #[track_caller]
    fn pull(&self) -> Outcome {
        self.run(api::SyncRemotes::default()).remotes.remove(0).outcome.unwrap()
    }

    fn withdraw(&self, version: &str) -> Outcome {
        self.run(api::Withdraw {
            skill: "rota".into(),
            version: version.into(),
            reason: "Wrong.".into(),
            team: None,
        })
    }

    fn mark(&self, skills: &[&str], on: bool, groups: &[&str]) {
        self.run(api::MarkSkills { skills: names(skills), on, groups: names(groups), team: None });
    }

    fn accept(&self) -> Outcome {
        self.run(api::SetMembership { accept: Some(true), ..Default::default() })
    }

    fn pin_at(&self, project: Option<&str>, version: &str) {
        self.run(api::Pin {
            skill: "rota".into(),
            version: Some(version.into()),
            project: project.map(Into::into),
        });
    }

    fn rota(&self, project: &str) -> String {
        self.seen(project, "rota").unwrap_or_default()
    }

    /// The team's versions, oldest first, each as `NUMBER AUTHOR`.
    fn in_team(&self, name: &str) -> Vec<String> {
        let api::History { versions, shadowed, .. } = self.run(api::GetHistory { skill: name.into() });
        let of_team = versions.iter().chain(&shadowed).rev().filter(|version| version.origin == Origin::Team);
        of_team.map(|version| format!("{} {}", version.version, version.author)).collect()
    }
}

fn sharing(name: &str) -> api::Share {
    api::Share { skill: name.into(), team: Some("acme".into()) }
}

fn has(problems: &[Problem], code: &str) -> bool {
    codes(problems).contains(&code)
}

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
    assert!(laptop.share("rota").sent.is_empty());
    assert_eq!(acme.git(&["rev-parse", "main"]), tip);

    ann.run(api::Rollback { skill: "rota".into(), version: "1".into(), ..Default::default() });
    ann.pull();
    bob.pull();
    assert_eq!((bob.rota(""), bob.in_team("rota")), ("One.".into(), names(&["1 Ann", "2 Ann", "3 Ann"])));
    assert_eq!(ann.doctor(), []);

    let stopped = ann.run(api::StopSharing { skill: "rota".into(), team: None });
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
    assert_eq!(bob.share("rota").sent, ["2"]);
    assert_eq!(bob.doctor(), []);

    ann.publish_body("rota", "A\n\nB\n\nAnn's C");
    let shared = ann.share("rota");
    assert_eq!((codes(&shared.outcome.failures), &shared.unsent), (vec!["behind_team"], &names(&["2"])));
    assert!(has(&ann.doctor(), "behind_team"));
    assert_eq!(ann.rota(""), "A\n\nB\n\nAnn's C", "only her draft has the merge");

    assert_eq!(ann.publish("rota").version, "3");
    assert_eq!(ann.pull().warnings, []);
    assert_eq!(ann.in_team("rota"), ["1 Ann", "2 Bob", "3 Ann"]);

    assert_eq!(codes(&bob.pull().warnings), ["merged"]);
    assert_eq!(bob.publish("rota").version, "3", "the team's files keep the team's number");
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
    assert_eq!(ann.share("rota").sent, ["1"]);
    ann.skill("source", "rota", "Daily.");
    ann.run(api::Update::default());
    assert_eq!(ann.share("rota").sent, ["2"]);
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
    let call = crate::Call { yard: &bob.yard, options: &Options::default(), action: "" };
    let mut transaction = call.begin().unwrap();
    let file = bob.yard.repo.write(skill_text("rota", "Own.").as_bytes(), false).unwrap();
    let tree = bob.yard.repo.write_tree(&[("SKILL.md".to_owned(), file)].into()).unwrap();
    assert_eq!(transaction.add_own_version("rota", &tree, "", None).unwrap().head.unwrap().label, "1");
    transaction.commit(wording!("Published")).unwrap();
    assert_eq!([bob.rota(""), bob.rota("app")], ["One.", "One."]);
}

#[test]
fn followers_leave_a_withdrawn_version_and_pins_keep_it() {
    let (acme, ann, bob) = Acme::with_rota(&["One.", "Two."]);
    bob.declare("follows", "rota");
    bob.declare("pinned", "rota@2");
    assert!(has(&ann.withdraw("2").warnings, "withdrawn"), "her own link still has those files");
    assert_eq!(codes(&bob.pull().warnings), ["moved_off", "withdrawn"]);
    assert_eq!([bob.rota(""), bob.rota("follows"), bob.rota("pinned")], ["One.", "One.", "Two."]);
    assert!(acme.git(&["show", "main:skills/rota/SKILL.md"]).ends_with("One."));
    let check = |project: &str| bob.run(api::GetProject { project: project.into() }).problems;
    assert!(has(&bob.doctor(), "withdrawn") && has(&check("pinned"), "withdrawn"));
    assert_eq!(check("follows"), []);
    let history = bob.run(api::GetHistory { skill: "rota".into() });
    assert_eq!(
        history.versions[0].withdrawn.as_ref().map(|it| (&*it.by, &*it.reason)),
        Some(("Ann", "Wrong."))
    );

    ann.withdraw("1");
    bob.pull();
    assert_eq!([bob.rota(""), bob.rota("pinned")], ["", "Two."]);
    let declare = api::DeclareSkills { project: "follows".into(), skills: names(&["rota"]) };
    assert_eq!(bob.refused(declare).code, "withdrawn");
    assert_eq!(acme.git(&["ls-tree", "--name-only", "main"]), "README.md\nskillyard-team.json");

    assert!(has(&ann.undo().warnings, "already_sent"));
    ann.run(api::RestoreWithdrawn { skill: "rota".into(), version: "2".into(), team: None });
    assert_eq!(bob.pull().warnings, []);
    assert_eq!([bob.rota(""), bob.rota("follows")], ["Two.", "Two."]);
}

#[test]
fn the_list_installs_once_accepted_and_leaves_the_members_choices() {
    let acme = Acme::new();
    let (ann, bob) = (acme.member("Ann"), acme.member("Bob"));
    let all = ["plain", "dropped", "off", "declared", "mine", "grouped"];
    for name in all {
        ann.create(name, &["Text."]);
        ann.share(name);
    }
    ann.mark(&all[..5], true, &[]);
    ann.mark(&["grouped"], true, &["Back End"]);
    let linked = || all.into_iter().filter(|name| bob.seen("", name).is_some()).collect::<Vec<_>>();
    assert_eq!((codes(&bob.pull().warnings), linked()), (vec!["team_list"], vec![]));

    bob.run(api::Install { skills: names(&["mine"]), ..Default::default() });
    bob.accept();
    assert_eq!(linked(), all[..5]);
    bob.run(api::SetMembership { groups: Some(names(&["back-end"])), ..Default::default() });
    assert_eq!(linked(), all);

    bob.run(api::Uninstall { skills: names(&["dropped"]) });
    bob.enable("off", false);
    bob.declare("app", "declared");
    bob.pull();
    assert_eq!(linked(), ["plain", "declared", "mine", "grouped"]);
    ann.mark(&all, false, &[]);
    bob.pull();
    assert_eq!((linked(), bob.seen("app", "declared").is_some()), (vec!["mine"], true));
    assert!(all.iter().all(|name| ann.seen("", name).is_some()));
    ann.mark(&all, true, &[]);
    crate::remotes::background::sync_all(&bob.yard).unwrap();
    assert_eq!(linked(), ["plain", "declared", "mine", "grouped"]);
}

#[test]
fn neither_the_list_nor_a_sync_approves_rights() {
    let (_acme, ann, bob) = Acme::with_rota(&["One."]);
    let writing = |name: &str| {
        ann.write(ann.edit(name), skill_text(name, "Writes.").replace("\n---\n", "\naccess: write\n---\n"));
        ann.publish(name);
        ann.share(name);
        ann.mark(&[name], true, &[]);
    };
    ann.create("first", &[]);
    writing("first");
    bob.pull();
    assert!(has(&bob.accept().warnings, "needs_approval"));
    ann.create("later", &[]);
    writing("later");
    writing("rota");
    crate::remotes::background::sync_all(&bob.yard).unwrap();
    let seen = || ["first", "later", "rota"].map(|name| bob.seen("", name).unwrap_or_default());
    assert_eq!(seen(), ["", "", "One."]);
    let options = Options { consent: api::Consent::All, ..Options::default() };
    let approve = api::Approve { skills: names(&["first", "later", "rota"]), project: None };
    bob.yard.run_with(approve, &options).unwrap();
    assert_eq!(seen(), ["Writes."; 3]);
}

#[test]
fn a_lock_restores_from_the_team_without_its_remote() {
    let acme = Acme::new();
    let ann = acme.member("Ann");
    ann.create("rota", &["One.", "Two."]);
    ann.declare("app", "rota@1");
    ann.share("rota");
    let lock = ann.read("app/skillyard.lock");
    let source = &serde_json::from_str::<Value>(&lock).unwrap()["skills"]["rota"]["source"];
    assert_eq!(source, &json!({ "kind": "team", "url": acme.url }));
    ann.withdraw("1");

    let ci = World::new();
    ci.write("app/skillyard.lock", &lock);
    ci.write("app/skillyard.json", ann.read("app/skillyard.json"));
    let restored = ci.run(api::SyncProject { project: "app".into(), frozen: true });
    assert_eq!(codes(&restored.warnings), ["withdrawn"]);
    assert_eq!([ci.rota("app"), ci.rota(""), ci.read("app/skillyard.lock")], ["One.", "", &lock]);
    assert_eq!(ci.in_team("rota"), ["1 Ann"]);

    acme.join(&ci);
    ci.pull();
    assert_eq!((ci.list().len(), ci.in_team("rota").len(), ci.rota("app")), (1, 2, "One.".into()));
}

#[test]
fn leaving_takes_the_teams_skills_but_not_those_that_are_held() {
    let (_acme, ann, bob) = Acme::with_rota(&["One."]);
    ann.create("notes", &["Text."]);
    ann.share("notes");
    bob.pull();
    bob.declare("app", "notes");
    bob.run(api::RemoveRemote { name: "acme".into() });
    assert_eq!(
        (bob.list().len(), bob.rota(""), bob.seen("app", "notes")),
        (1, "".into(), Some("Text.".into()))
    );
    bob.undo();
    assert_eq!((bob.rota(""), bob.pull().changed), ("One.".into(), false));
}

#[test]
fn what_people_commit_by_hand_stays() {
    let (acme, ann, bob) = Acme::with_rota(&["A\n\nB\n\nC"]);
    acme.by_hand(|host| {
        host.write("work/README.md", "Ours.\n");
        host.write(
            "work/skills/rota/SKILL.md",
            format!("\u{feff}{}", skill_text("rota", "By hand\n\nB\n\nC")),
        );
        host.skill("work/skills", "notes", "New.");
    });
    ann.publish_body("rota", "A\n\nB\n\nAnn's");
    assert!(has(&ann.share("rota").outcome.failures, "behind_team"));
    ann.publish("rota");
    ann.pull();
    bob.pull();
    assert_eq!(bob.in_team("rota"), ["1 Ann", "2 Test", "3 Ann"]);
    assert_eq!((bob.rota(""), bob.in_team("notes")), ("By hand\n\nB\n\nAnn's".into(), names(&["1 Test"])));
    assert_eq!(acme.git(&["show", "main:README.md"]), "Ours.");

    acme.by_hand(|host| host.link("work/skills/rota/more.md", "../../README.md"));
    ann.publish_body("rota", "Four.");
    assert_eq!(codes(&ann.pull().failures), ["changed_by_hand"]);
    assert_eq!(codes(&bob.pull().warnings), ["changed_by_hand"]);
    assert!(acme.git(&["ls-tree", "main:skills/rota"]).contains("more.md"));
}

#[test]
fn a_remote_that_is_not_what_it_was_deletes_nothing() {
    let (acme, ann, bob) = Acme::with_rota(&["One."]);
    let first = acme.git(&["rev-parse", "main"]);
    ann.publish_body("rota", "Two.");
    ann.pull();
    bob.pull();
    let refused = |code: &str| {
        assert_eq!((&*bob.refused(api::SyncRemotes::default()).code, bob.rota("")), (code, "Two.".into()));
        assert_eq!(ann.refused(sharing("rota")).code, code);
    };
    acme.edit_catalogue(|catalogue| catalogue["format"] = json!(2));
    refused("newer_format");
    acme.by_hand(|host| host.write("work/skillyard-team.json", "{"));
    refused("invalid_remote");
    acme.git(&["update-ref", "-d", "refs/heads/main"]);
    refused("empty_remote");
    acme.git(&["update-ref", "refs/heads/main", &first]);
    refused("rewound_remote");

    // Someone who never saw the second version gives its number to other files.
    let cat = acme.member("Cat");
    cat.pull();
    cat.publish_body("rota", "Cat's two.");
    cat.share("rota");
    assert_eq!((codes(&bob.pull().warnings), bob.rota("")), (vec!["invalid_team_skill"], "Two.".into()));
    bob.declare("app", "rota@2");
    bob.run(api::RemoveRemote { name: "acme".into() });
    acme.join(&bob);
    bob.pull();
    assert_eq!([bob.rota(""), bob.rota("app")], ["Cat's two.", "Two."]);
}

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
    let sync =
        |machine: &World| machine.run(api::SyncRemotes { remotes: names(&["mine"]) }).remotes.remove(0);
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
    ann.run(api::StopSharing { skill: "rota".into(), team: None });
    ann.skill("source", "rota", "Daily.");
    assert!(codes(&ann.run(api::Update::default()).outcome.warnings).contains(&"shadowed"));
    ann.share("rota");
    assert_eq!(ann.rota(""), "Daily.");
}
