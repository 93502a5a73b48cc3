//! Random damage to a home that has been lived in.

use super::*;
use crate::storage::state::Version;
use fastrand::Rng;
use std::collections::BTreeMap;

const SKILLS: [&str; 4] = ["rota", "notes", "diary", "menu"];

/// Imported and own skills with several versions, a project, a pin, changes, local files, a draft and a remote.
fn lived_in(upstream: &Upstream, machines: &Machines) -> World {
    let world = World::new();
    world.run(api::Add { source: upstream.url(), install: true, ..Default::default() });
    upstream.release("Daily.");
    world.run(api::Update::default());
    machines.add_to(&world);
    for round in 1..=3 {
        for name in ["diary", "menu"] {
            world.write_own(name, &format!("Round {round}."));
            world.write(format!("yard/drafts/{name}/parts/{round}.md"), format!("Part {round} of {name}."));
        }
        if round == 1 {
            world.sync();
        }
    }
    world.declare("app", "diary@2");
    world.write(".claude/skills/menu/parts/1.md", "Changed in place.");
    world.write(".claude/skills/notes/.env", "KEY=local");
    world.enable("notes", false);
    world
}

fn harm(world: &World, rng: &mut Rng) {
    let all = walkdir::WalkDir::new(world.at(REPOSITORY)).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> = all.filter(|it| it.file_type().is_file()).map(walkdir::DirEntry::into_path).collect();
    let file = rng.choice(&files).unwrap();
    let mut bytes = std::fs::read(file).unwrap();
    let (at, how) = (rng.usize(..=bytes.len()), rng.u8(..4));
    eprintln!("harm {how} at {at} of {}", file.display());
    match how {
        0 => return world.delete(file),
        1 => bytes.clear(),
        2 => bytes.truncate(at),
        _ => bytes.iter_mut().skip(at).take(30).for_each(|byte| *byte = rng.u8(..)),
    }
    world.overwrite(file, bytes);
}

fn read_everything(world: &World) {
    assert!(SKILLS.iter().all(|name| world.list().iter().any(|skill| skill.name == *name)));
    assert_eq!(world.run(api::Search { text: "diary".into(), limit: None }).skills[0].name, "diary");
    for name in SKILLS {
        world.show(name);
        world.run(api::GetHistory { skill: name.into() });
        world.run(api::GetFolders { skill: name.into() });
    }
    world.run(api::GetOverview {});
    world.run(api::PendingUpdates {});
    world.run(api::ListProjects {});
    world.run(api::GetProject { project: "app".into(), no_connections: false });
    world.run(api::ListApprovals::default());
    world.run(api::ListServers {});
    world.run(api::ListConnections::default());
    world.run(api::FindUnmanaged::default());
    world.run(api::GetSight::default());
    world.run(api::MatchText { text: "diary".into(), library: true, ..Default::default() });
    world.changes();
    world.doctor();
}

/// To skills that are new, and so cannot be the damaged ones.
fn write_to_others(world: &World, upstream: &Upstream, name: &str) {
    world.skill(name, &format!("{name}-import"), "One.");
    assert_eq!(world.install(name).outcome.failures, []);
    assert_eq!(world.write_own(name, "Mine.").outcome.failures, []);
    world.skill(name, &format!("{name}-import"), "Two.");
    upstream.0.skill("acme/skills", "notes", name);
    upstream.0.commit("acme");
    world.run(api::Update::default());
    assert_eq!(world.seen("", &format!("{name}-import")).unwrap(), "Two.");
    assert!(world.sent_by_sync().contains(&name.to_owned()));
    world.run(api::Collect::default());
}

#[test]
fn any_damage_is_found_and_mended_and_stops_no_other_skill() {
    let seeds = if std::env::var_os("SKILLYARD_SOAK").is_some() { 200 } else { 3 };
    for seed in (0..seeds).rev() {
        eprintln!("seed {seed}");
        let (mut rng, upstream, machines) = (Rng::with_seed(seed), Upstream::new(), Machines::new());
        let mut world = lived_in(&upstream, &machines);
        let versions = world.yard.library.state.all::<Version>().unwrap();
        let kept =
            ["app/.claude/skills/diary", ".claude/skills/menu", "yard/drafts/diary", "yard/drafts/menu"];
        let folders: BTreeMap<_, _> = kept.map(|folder| (folder, world.files(folder))).into();
        match seed % 3 {
            0 => drop(world.run(api::Collect::default())),
            1 => world.loosen(),
            _ => {}
        }
        (0..rng.usize(1..if seed % 3 == 1 { 25 } else { 4 })).for_each(|_| harm(&world, &mut rng));
        if rng.bool() {
            world.delete("yard/index.db");
        }
        world.start_again();

        read_everything(&world);
        if versions.iter().any(|version| !world.yard.library.repo.is_intact(&version.tree)) {
            assert_ne!(world.errors(), []);
        }
        if rng.bool() {
            write_to_others(&world, &upstream, "before");
        }
        let losses = world.mend();
        for Version { name, label, tree, .. } in &versions {
            let is_told =
                losses.iter().any(|loss| loss.starts_with(&format!("Version {label} of {name} is lost")));
            assert_ne!(world.yard.library.repo.is_intact(tree), is_told, "{name}@{label}: {losses:?}");
            // The source and the remote have these.
            assert!(!is_told || ["diary", "menu"].contains(&&**name) && label != "1", "{losses:?}");
        }
        assert!(folders.iter().all(|(folder, files)| world.files(folder) == *files));
        assert!(!world.yard.library.repo.has(&crate::storage::repo::hash(b"KEY=local").unwrap()));

        read_everything(&world);
        write_to_others(&world, &upstream, "after");
        assert_eq!(world.publish_body("diary", "Later.").version, "4");
        world.enable("notes", true);
        assert_eq!(world.read(".claude/skills/notes/.env"), "KEY=local");
        assert_eq!(world.mend(), [""; 0]);
    }
}
