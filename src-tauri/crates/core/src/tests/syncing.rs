//! The user's own machines, through a real git repository.

mod clocks;

use super::*;
use crate::api::{self, RemoteSynced};
use crate::app::sync_all;
use std::collections::BTreeMap;

/// A bare repository, and machines that have it as their remote.
pub struct Machines {
    pub server: World,
}

impl Machines {
    pub fn new() -> Self {
        let server = World::new();
        server.git("", &["init", "--quiet", "--bare", "home.git"]);
        Self { server }
    }

    pub fn add_to(&self, world: &World) {
        let url = self.server.at("home.git").to_str().unwrap().to_owned();
        world.run(api::AddRemote { name: "home".into(), url, ..Default::default() });
    }

    fn join(&self, world: World) -> World {
        self.add_to(&world);
        world
    }

    pub fn another(&self) -> World {
        self.join(World::new())
    }

    /// Two machines that both have version 1 of `rota`.
    fn pair(&self) -> (World, World) {
        let (desk, laptop) = (self.another(), self.another());
        desk.write_own("rota", "One.\n\nTwo.\n\nThree.");
        desk.sync();
        laptop.sync();
        (desk, laptop)
    }

    fn tip(&self) -> String {
        self.server.git("home.git", &["rev-parse", "HEAD"])
    }

    /// Pushes a commit that a person made.
    fn by_hand(&self, change: impl FnOnce(&World)) {
        let clone = World::new();
        clone.git("", &["clone", "--quiet", self.server.at("home.git").to_str().unwrap(), "clone"]);
        change(&clone);
        for step in [
            &["add", "--all"][..],
            &["commit", "--quiet", "--message=By hand"],
            &["push", "--quiet", "origin", "HEAD"],
        ] {
            clone.git("clone", step);
        }
    }
}

impl World {
    #[track_caller]
    pub fn sync(&self) -> RemoteSynced {
        let synced = self.run(api::SyncRemotes::default()).remotes.remove(0);
        synced.outcome.iter().for_each(|outcome| assert_eq!(outcome.failures, []));
        synced
    }

    pub fn write_own(&self, name: &str, body: &str) -> api::Published {
        if self.yard.library.active_skill(name).unwrap().is_none() {
            self.run(api::NewSkill { name: name.into(), ..Default::default() });
        }
        self.publish_body(name, body)
    }

    /// Each version's number and body.
    pub fn numbered(&self, name: &str) -> BTreeMap<String, String> {
        let body = |version: api::Version| {
            let text = String::from_utf8(self.yard.library.repo.skill_file(&version.tree).unwrap()).unwrap();
            (version.version, text.split_once("\n---\n").unwrap().1.trim_end().to_owned())
        };
        self.run(api::GetHistory { skill: name.into() }).versions.into_iter().map(body).collect()
    }

    fn status(&self) -> api::Remote {
        self.run(api::ListRemotes {}).remotes.remove(0)
    }
}

fn warnings(synced: &RemoteSynced) -> Vec<&str> {
    synced.outcome.iter().flat_map(|outcome| codes(&outcome.warnings)).collect()
}

fn pin(world: &World, version: &str, project: Option<&str>) {
    world.run(api::Pin {
        skill: "rota".into(),
        version: Some(version.into()),
        project: project.map(Into::into),
    });
}

#[test]
fn a_new_machine_restores_everything_but_paths() {
    let machines = Machines::new();
    let desk = machines.another();
    desk.skill("secret-folder/shelf", "notes", "Imported.");
    desk.skill("secret-folder/shelf", "idle", "Not installed.");
    desk.add("secret-folder/shelf");
    desk.run(api::Install { skills: names(&["notes"]), no_global: true, ..Default::default() });
    desk.write_own("rota", "Weekly.");
    desk.write_own("rota", "Daily.");
    pin(&desk, "1", None);
    desk.declare("secret-project", "notes");
    desk.run(api::SetCategory { skills: names(&["idle"]), category: Some("data".into()) });
    desk.run(api::SaveRequest { skill: "rota".into(), text: "who cooks".into(), should_match: true });
    assert!(desk.status().unsent);
    assert_eq!(desk.sync().sent, ["idle", "notes", "rota"]);
    assert!(!desk.status().unsent);

    let laptop = machines.another();
    assert_eq!(laptop.sync().received, ["idle", "notes", "rota"]);
    let portable = |world: &World| -> Vec<_> {
        world.list().into_iter().map(|it| api::Skill { source: None, has_draft: false, ..it }).collect()
    };
    assert_eq!(portable(&laptop), portable(&desk));
    assert_eq!(laptop.seen("", "rota").unwrap(), "Weekly.");
    assert_eq!(laptop.numbered("rota"), desk.numbered("rota"));
    let source = laptop.run(api::GetOverview {}).sources.remove(0);
    assert_eq!((source.kind, source.label.as_str()), (api::SourceKind::Elsewhere, "shelf"));
    assert_eq!(
        laptop.run(api::GetRequestResults { skill: "rota".into(), ..Default::default() }).requests.len(),
        1
    );
    assert_eq!(laptop.doctor(), []);

    let everything = machines.server.git("home.git", &["log", "--patch", "--all"]);
    assert!(everything.contains("Imported."));
    assert!(!everything.contains("secret-") && !everything.contains(desk.home.to_str().unwrap()));
    let tip = machines.tip();
    for world in [&laptop, &desk] {
        let again = world.sync();
        assert_eq!((again.outcome, again.sent.len(), machines.tip()), (None, 0, tip.clone()));
    }
}

#[test]
fn settings_merge_key_by_key_and_the_first_to_sync_keeps_a_contested_one() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    let categorise = |world: &World, category: &str| {
        world.run(api::SetCategory { skills: names(&["rota"]), category: Some(category.into()) })
    };
    desk.enable("rota", false);
    categorise(&desk, "data");
    pin(&laptop, "1", None);
    categorise(&laptop, "design");
    desk.sync();
    assert_eq!(warnings(&laptop.sync()), ["gave_way"]);
    desk.sync();
    for skill in [desk.list().remove(0), laptop.list().remove(0)] {
        assert_eq!(
            (skill.enabled, skill.pinned.as_deref(), skill.category.as_str()),
            (false, Some("1"), "data")
        );
    }
    assert_eq!(laptop.seen("", "rota"), None);
}

#[test]
fn one_number_published_twice_keeps_both_versions_and_every_pin() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    desk.write_own("rota", "First.\n\nTwo.\n\nThree.");
    desk.declare("desk-app", "rota@2");
    laptop.write_own("rota", "One.\n\nTwo.\n\nLast.");
    laptop.declare("pinned", "rota@2");
    laptop.declare("away", "rota@2");
    laptop.declare("following", "rota");
    pin(&laptop, "2", None);
    std::fs::rename(laptop.at("away"), laptop.at("unplugged")).unwrap();
    desk.sync();
    assert_eq!(warnings(&laptop.sync()), ["renumbered", "forked"]);
    assert_eq!(warnings(&desk.sync()), ["forked", "listed_as"]);

    assert_eq!(laptop.numbered("rota"), desk.numbered("rota"));
    assert!(
        desk.numbered("rota")["2"].starts_with("First.") && desk.numbered("rota")["3"].ends_with("Last.")
    );
    std::fs::rename(laptop.at("unplugged"), laptop.at("away")).unwrap();
    laptop.run(api::SyncProject { project: "away".into(), frozen: true });
    for (world, project) in
        [(&laptop, ""), (&laptop, "pinned"), (&laptop, "away"), (&laptop, "following"), (&desk, "")]
    {
        assert!(world.seen(project, "rota").unwrap().ends_with("Last."), "{project}");
    }
    assert!(desk.seen("desk-app", "rota").unwrap().starts_with("First."));
    assert!(laptop.read("pinned/skillyard.json").contains("rota@3"));
    assert!(laptop.read("following/skillyard.lock").contains(r#""version": "3""#));

    assert!(codes(&desk.doctor()).contains(&"forked"));
    desk.run(api::MergeOriginal { name: "rota".into() });
    assert_eq!(desk.publish("rota").version, "4");
    desk.sync();
    laptop.sync();
    assert_eq!(laptop.seen("following", "rota").unwrap(), "First.\n\nTwo.\n\nLast.");
    assert!(!codes(&laptop.doctor()).contains(&"forked"));
}

#[test]
fn a_draft_takes_in_what_another_machine_published() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    laptop.replace(&laptop.edit("rota"), "Three.", "Mine.");
    desk.write_own("rota", "First.\n\nTwo.\n\nThree.");
    desk.sync();
    assert_eq!(warnings(&laptop.sync()), ["merged"]);
    laptop.publish("rota");
    assert_eq!(laptop.seen("", "rota").unwrap(), "First.\n\nTwo.\n\nMine.");
}

#[test]
fn a_removal_travels_unless_the_skill_was_changed_meanwhile() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    desk.run(api::Remove { skills: names(&["rota"]) });
    laptop.write_own("rota", "Newer.");
    desk.sync();
    assert_eq!(warnings(&laptop.sync()), ["removal_overruled"]);
    desk.sync();
    assert_eq!(desk.seen("", "rota").unwrap(), "Newer.");

    laptop.run(api::Remove { skills: names(&["rota"]) });
    laptop.sync();
    desk.sync();
    assert_eq!((desk.list().len(), desk.seen("", "rota")), (0, None));
}

#[test]
fn an_undone_sync_is_not_sent_to_the_others_and_pauses_the_background() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    laptop.undo();
    assert_eq!((laptop.list().len(), laptop.seen("", "rota"), laptop.status().paused), (0, None, true));
    sync_all(&laptop.yard).unwrap();
    assert_eq!(laptop.list().len(), 0);
    assert_eq!(laptop.sync().sent, [""; 0]);
    assert!(laptop.seen("", "rota").is_some() && !laptop.status().paused);

    desk.write_own("rota", "Desk.");
    laptop.write_own("rota", "Laptop.");
    laptop.declare("app", "rota@2");
    desk.sync();
    let (files, bodies) = (laptop.files(""), laptop.numbered("rota"));
    laptop.sync();
    let merged = laptop.numbered("rota");
    laptop.undo();
    assert_eq!((laptop.files(""), laptop.numbered("rota")), (files, bodies));
    assert_eq!(laptop.sync().sent, [""; 0]);
    assert_eq!((laptop.numbered("rota"), laptop.seen("app", "rota").unwrap()), (merged, "Laptop.".into()));
}

#[test]
fn a_sync_in_the_background_approves_nothing_and_is_undone_only_by_number() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    desk.write(
        "source/deploy/SKILL.md",
        skill_text("deploy", "Ship.").replace("asked.", "asked.\naccess: write"),
    );
    desk.install("source");
    desk.sync();
    laptop.enable("rota", false);
    sync_all(&laptop.yard).unwrap();
    assert_eq!((laptop.seen("", "deploy"), codes(&laptop.status().warnings)), (None, vec!["needs_approval"]));
    let logged = laptop.run(api::GetLog::default()).operations.remove(0);
    assert_eq!((logged.actor, logged.undoable), (api::Actor::Skillyard, true));

    laptop.undo();
    assert_eq!((laptop.list().len(), laptop.seen("", "rota").is_some()), (2, true));
    laptop.run(api::Undo { operation: Some(logged.id) });
    assert_eq!(laptop.list().len(), 1);
}

#[test]
fn a_new_machine_approves_and_lists_only_what_the_user_approved_elsewhere() {
    let machines = Machines::new();
    let desk = machines.another();
    for tools in ["Bash", "Bash, WebFetch"] {
        let header = format!("asked.\nallowed-tools: {tools}");
        desk.write("source/deploy/SKILL.md", skill_text("deploy", tools).replace("asked.", &header));
        desk.install("source");
    }
    desk.sync();
    let laptop = machines.another();
    assert_eq!(warnings(&laptop.sync()), ["approved", "needs_approval"]);
    assert_eq!([&desk, &laptop].map(|world| world.seen("", "deploy").unwrap()), ["Bash", "Bash"]);
}

#[test]
fn a_remote_that_is_empty_unreadable_or_newer_changes_nothing() {
    let record =
        |clone: &World| format!("clone/{}", clone.git("clone", &["ls-files", "*record.json"]).trim());
    type Damage<'a> = &'a dyn Fn(&World);
    let damages: [(&str, Damage); 7] = [
        ("empty_remote", &|clone| drop(clone.git("clone", &["rm", "-r", "."]))),
        ("empty_remote", &|clone| clone.delete("clone/library")),
        ("newer_format", &|clone| clone.write("clone/skillyard-library.json", r#"{"format": 2}"#)),
        ("remote_unreadable", &|clone| clone.write("clone/skillyard-library.json", "")),
        ("remote_unreadable", &|clone| clone.write(record(clone), "{ \"skills\": ")),
        ("remote_unreadable", &|clone| {
            clone.replace(&record(clone), r#""label": "1""#, r#""label": "../1""#)
        }),
        ("remote_unreadable", &|clone| clone.replace(&record(clone), "custom:rota", "../custom:rota")),
    ];
    let machines = Machines::new();
    let (desk, _) = machines.pair();
    let (sound, files, skills) = (machines.tip(), desk.files(""), desk.list());
    for (code, damage) in damages {
        machines.by_hand(damage);
        let tip = machines.tip();
        assert_eq!(desk.refused(api::SyncRemotes::default()).code, code);
        assert_eq!((desk.files(""), desk.list(), machines.tip()), (files.clone(), skills.clone(), tip));
        assert_eq!(desk.status().problem.unwrap().code, code);
        machines.server.git("home.git", &["update-ref", "HEAD", sound.trim()]);
    }

    machines.server.delete("home.git");
    assert_eq!(desk.refused(api::SyncRemotes::default()).code, "not_found");
    machines.server.git("", &["init", "--quiet", "--bare", "home.git"]);
    for world in [&desk, &machines.another()] {
        assert_eq!(world.refused(api::SyncRemotes::default()).code, "empty_remote");
    }
    desk.run(api::RemoveRemote { name: "home".into() });
    assert_eq!(machines.join(desk).sync().sent, ["rota"]);
}

#[test]
fn what_a_rewound_remote_has_lost_is_sent_again() {
    let machines = Machines::new();
    let (desk, laptop) = machines.pair();
    let old = machines.tip();
    desk.write_own("notes", "Kept.");
    desk.sync();
    machines.server.git("home.git", &["update-ref", "HEAD", old.trim()]);
    assert_eq!(warnings(&desk.sync()), ["rewound_remote"]);
    laptop.sync();
    assert_eq!([&desk, &laptop].map(|world| world.seen("", "notes").unwrap()), ["Kept.", "Kept."]);
}

#[test]
fn a_readme_stays_and_any_other_repository_gets_nothing() {
    let machines = Machines::new();
    machines.by_hand(|clone| clone.write("clone/src/main.c", ""));
    let desk = machines.join(World::with_rota());
    assert_eq!(desk.refused(api::SyncRemotes::default()).code, "not_a_library");
    machines.by_hand(|clone| {
        clone.delete("clone/src");
        clone.write("clone/README.md", "Mine.");
    });
    desk.sync();
    assert_eq!(machines.server.git("home.git", &["show", "HEAD:README.md"]), "Mine.");
}

#[test]
fn a_tree_from_elsewhere_must_be_a_skill_that_stays_in_its_folder() {
    let world = World::new();
    let repo = &world.yard.library.repo;
    let file = repo.write(b"text", false).unwrap().id;
    let odb = git2::Repository::open_bare(repo.path()).unwrap();
    let tree = |entries: &[(&str, &str, &str)]| {
        let entry = |(mode, name, id): &(&str, &str, &str)| {
            [format!("{mode} {name}\0").as_bytes(), git2::Oid::from_str(id).unwrap().as_bytes()].concat()
        };
        odb.odb()
            .unwrap()
            .write(git2::ObjectType::Tree, &entries.iter().flat_map(entry).collect::<Vec<_>>())
            .unwrap()
            .to_string()
    };
    let skill = tree(&[("100644", "SKILL.md", &file)]);
    repo.checked_skill_tree(&skill).unwrap();
    let doubled =
        (0..20).fold(skill.clone(), |inner, _| tree(&[("40000", "a", &inner), ("40000", "b", &inner)]));
    for entry in [
        ("40000", "..", &*skill),
        ("40000", ".GIT", &skill),
        ("100644", "a/../../b", &file),
        ("120000", "link", &file),
        ("40000", "bomb", &doubled),
    ] {
        let error = repo.checked_skill_tree(&tree(&[entry, ("100644", "SKILL.md", &file)])).unwrap_err();
        assert_eq!(error.problem().code, "unsafe_skill", "{entry:?}");
    }
    assert!(repo.checked_skill_tree(&tree(&[("40000", "inner", &skill)])).is_err());
}
