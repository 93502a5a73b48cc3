use super::*;
use crate::Options;
use crate::api::{self, Access, Actor, Consent};

mod flagged;
mod own;
mod scripts;

fn text(header: &str, body: &str) -> String {
    format!("---\nname: rota\ndescription: Helps with rota. Use when asked.\n{header}\n---\n{body}\n")
}

impl World {
    fn publish_asking(&self, header: &str, body: &str) -> api::Published {
        self.write(self.edit("rota"), text(header, body));
        self.publish("rota")
    }

    /// Takes a new version of `rota` from its source.
    fn update_asking(&self, header: &str, body: &str) -> api::Updated {
        self.write("source/rota/SKILL.md", text(header, body));
        self.run(api::Update::default())
    }

    /// The same library, as an agent or a program over HTTP has it.
    fn acting_as(&self, actor: Actor) -> crate::Yard {
        let permissions = vec![api::Permission::Install, api::Permission::Edit, api::Permission::Publish];
        self.run(api::SetPermissions { permissions, on: true });
        crate::Yard::open(crate::Config { actor, ..self.yard.library.config.clone() }).unwrap()
    }

    pub fn waiting(&self) -> Vec<String> {
        self.run(api::ListApprovals::default()).waiting.into_iter().map(|request| request.name).collect()
    }

    fn bodies(&self) -> [String; 2] {
        ["", "app"].map(|scope| self.seen(scope, "rota").unwrap_or_default())
    }

    pub fn consenting<O: crate::Runnable>(&self, consent: Consent, request: O) -> crate::Result<O::Output> {
        self.yard.run_with(request, &Options { consent, ..Options::default() })
    }
}

fn approve() -> api::Approve {
    api::Approve { skills: names(&["rota"]), project: None }
}

fn add_to(project: &str, skill: &str) -> api::DeclareSkills {
    api::DeclareSkills { project: project.into(), skills: names(&[skill]) }
}

#[test]
fn a_version_that_asks_for_more_reaches_nobody_until_it_is_approved() {
    for header in [
        "access: write",
        "allowed-tools: WebFetch",
        "required_tools: jq",
        "connects: slack",
        "hooks:\n  Stop: []",
    ] {
        let world = World::with_rota();
        world.declare("app", "rota");
        let lock = world.lock();
        let updated = world.update_asking(header, "More.");
        assert!(codes(&updated.outcome.warnings).contains(&"needs_approval"), "{header}");
        assert_eq!(updated.undelivered, ["rota"]);
        world.run(sync());
        world.run(api::Repair {});
        assert_eq!((world.bodies(), world.lock()), (["Weekly."; 2].map(String::from), lock.clone()));
        assert!(codes(&world.doctor()).contains(&"needs_approval"));

        assert!(!codes(&world.run(approve()).warnings).contains(&"needs_approval"));
        assert_eq!(
            (world.bodies(), &world.lock()["rota"]["version"]),
            (["More."; 2].map(String::from), &world.show("rota").skill.version.into())
        );
        world.undo();
        assert_eq!((world.bodies(), world.lock()), (["Weekly."; 2].map(String::from), lock));
        world.run(approve());
        world.update_asking(header, "The same rights.");
        assert_eq!(world.bodies(), ["The same rights."; 2]);
        assert_eq!(world.refused(approve()).code, "nothing_to_approve");
    }
}

#[test]
fn no_way_to_a_version_gets_around_its_approval() {
    let world = World::with_rota();
    world.declare("app", "rota");
    world.write("other/README.md", "");
    world.write("source/rota/SKILL.md", text("allowed-tools: Bash", "With a shell."));
    world.consenting(Consent::FirstUse, api::Update::default()).unwrap();
    let latest = world.show("rota").skill;
    assert_eq!(latest.access, Access::MayWrite);

    let pin = |project: Option<&str>| api::Pin {
        skill: "rota".into(),
        version: Some(latest.version.clone()),
        project: project.map(Into::into),
    };
    for refused in [
        world.consenting(Consent::FirstUse, pin(None)),
        world.consenting(Consent::FirstUse, pin(Some("app"))),
        world.consenting(Consent::FirstUse, add_to("other", "rota")),
        world.consenting(Consent::Trees(vec!["0".repeat(40)]), add_to("other", "rota")),
        world.consenting(Consent::FirstUse, api::UpdateProject { project: "app".into(), skills: vec![] }),
    ] {
        assert_eq!(refused.unwrap_err().problem().code, "needs_approval");
    }
    world.enable("rota", false);
    world.enable("rota", true);
    world.run(api::Install { skills: names(&["rota"]), ..Default::default() });
    world.run(api::Uninstall { skills: names(&["rota"]) });
    world.undo();
    world.replace("app/skillyard.json", "\"rota\"", &format!("\"rota@{}\"", latest.version));
    assert_eq!(codes(&world.run(sync()).failures), ["needs_approval"]);
    assert_eq!(world.bodies(), ["Weekly."; 2]);

    world.fix(&world.refused(frozen()));
    assert_eq!(world.bodies(), ["With a shell."; 2]);
}

#[test]
fn a_write_skill_is_approved_for_each_project() {
    let world = World::new();
    world.write("source/rota/SKILL.md", text("access: write\nallowed-tools: Bash", "Writes."));
    world.write("app/README.md", "");
    world.install("source");
    let refusal = world.refused(add_to("app", "rota"));
    assert_eq!((codes(&refusal.details), world.files("app").len()), (vec!["access", "tools"], 1));
    world.fix(&refusal);
    assert_eq!(world.bodies(), ["Writes."; 2]);
    let given = || {
        world.run(api::ListApprovals::default()).given.into_iter().map(|it| it.project).collect::<Vec<_>>()
    };
    assert_eq!(given(), [None, Some(world.at("app"))]);

    world.write("other/skillyard.json", r#"{"resources": {"skills": ["rota"]}}"#);
    let sync_other = || api::SyncProject { project: "other".into(), frozen: false };
    assert_eq!(codes(&world.run(sync_other()).failures), ["needs_approval"]);
    world.consenting(Consent::All, sync()).unwrap();
    world.consenting(Consent::FirstUse, api::SetEnabled { skills: names(&["rota"]), on: true }).unwrap();
    assert_eq!(world.seen("other", "rota"), None);
    world.consenting(Consent::FirstUse, sync_other()).unwrap();
    assert_eq!(world.seen("other", "rota").unwrap(), "Writes.");

    world.run(api::UndeclareSkills { project: "app".into(), skills: names(&["rota"]) });
    assert_eq!(given(), [None, Some(world.at("other"))]);
    world.run(api::Uninstall { skills: names(&["rota"]) });
    assert_eq!(given(), []);
}

#[test]
fn a_skill_that_may_write_is_shown_and_recorded_but_not_held() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    world.skill("source", "notes", "Briefly.");
    world.write("source/rota/scripts/print.py", "");
    world.add("source");
    let shown = world.declare("app", "rota").warnings;
    assert_eq!((codes(&shown), codes(&shown[0].details)), (vec!["approved"], vec!["access", "scripts"]));
    assert_eq!(world.run(api::ListApprovals::default()).given.len(), 1);
    let writers = world.run(api::List { access: Some(Access::MayWrite), ..Default::default() }).skills;
    assert_eq!(writers.iter().map(|skill| &*skill.name).collect::<Vec<_>>(), ["rota"]);
}

#[test]
fn a_later_version_that_asks_for_less_passes_the_one_that_waits() {
    let world = World::with_rota();
    world.declare("app", "rota");
    world.update_asking("access: write", "Writes.");
    world.update_asking("", "Reads.");
    assert_eq!(world.bodies(), ["Reads."; 2]);
    assert_eq!(world.run(api::ListApprovals::default()).waiting, []);
}

#[test]
fn a_library_from_before_approvals_keeps_its_links() {
    let mut world = World::new();
    world.write("source/rota/SKILL.md", text("allowed-tools: Bash", "Runs things."));
    world.install("source");
    let forget = "DELETE FROM records WHERE kind = 'approval' OR key IN ('approvals', 'builtins')";
    rusqlite::Connection::open(world.at("yard/state.db")).unwrap().execute(forget, []).unwrap();
    world.restart(|_| {});
    world.run(api::Repair {});
    assert_eq!((world.doctor(), world.seen("", "rota").unwrap()), (vec![], "Runs things.".into()));
}
