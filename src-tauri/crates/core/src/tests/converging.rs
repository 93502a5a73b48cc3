//! Three machines do random things and sync at random moments.

use super::syncing::Machines;
use super::*;
use crate::api;
use crate::app::sync_all;
use crate::storage::state::Version;
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SKILLS: [&str; 3] = ["rota", "notes", "menu"];

fn versions(world: &World) -> Vec<Version> {
    let mut versions = world.yard.library.state.all::<Version>().unwrap();
    versions.retain(|version| version.entry.starts_with("custom:"));
    versions.sort_by_key(|version| (version.name.clone(), version.order));
    versions
}

/// All that must be alike on every machine.
fn travelled(world: &World) -> Value {
    let skills = world.list().into_iter().filter(|skill| skill.version != "draft");
    let describe = |it: api::Skill| {
        let category = it.category_chosen.then_some(it.category);
        json!([
            it.id,
            it.version,
            it.installed,
            it.enabled,
            it.global,
            it.pinned,
            category,
            world.seen("", &it.name)
        ])
    };
    let forks = SKILLS.map(|name| {
        crate::write::forks::fork_offers(&world.yard.library, name)
            .unwrap()
            .into_iter()
            .map(|it| it.message)
            .collect::<BTreeSet<_>>()
    });
    json!([skills.map(describe).collect::<Vec<_>>(), versions(world), forks])
}

fn act(world: &World, random: &mut fastrand::Rng, mark: &str) {
    let name = SKILLS[random.usize(..SKILLS.len())];
    let (skills, on, version) = (json!([name]), random.bool(), random.usize(1..4).to_string());
    let (operation, request) = match random.usize(..16) {
        0..5 => {
            let _ = world.yard.run(api::DiscardDraft { name: name.into() });
            let text = skill_text(name, mark);
            let create = world.yard.library.active_skill(name).unwrap().is_none();
            world.run(api::WriteFile {
                name: name.into(),
                path: "SKILL.md".into(),
                text,
                replace: None,
                create,
            });
            ("publish", json!({ "name": name }))
        }
        5 => {
            world.skill("source", name, mark);
            ("add", json!({ "source": "./source", "skills": skills, "install": on, "replace": on }))
        }
        6 => ("set_enabled", json!({ "skills": skills, "on": on })),
        7 => ("set_global", json!({ "skills": skills, "on": on })),
        8 | 9 => ("pin", json!({ "skill": name, "version": on.then_some(version) })),
        10 => (
            "set_category",
            json!({ "skills": skills, "category": on.then(|| ["data", "design"][random.usize(..2)]) }),
        ),
        11 => (if on { "remove" } else { "uninstall" }, json!({ "skills": skills })),
        12 => ("rollback", json!({ "skill": name, "version": version })),
        13 => (if on { "merge_original" } else { "skip_merge" }, json!({ "name": name })),
        _ => ("undo", json!({})),
    };
    // A random request may well be refused, but never for a fault of ours.
    if let Err(error) = world.yard.call(operation, request, &Default::default()) {
        assert!(
            !["io", "git", "database", "invalid_data"].contains(&error.problem().code.to_string().as_str()),
            "{operation}: {error}"
        );
    }
}

fn play(seed: u64) -> usize {
    eprintln!("seed {seed}");
    let (mut random, remote) = (fastrand::Rng::with_seed(seed), Machines::new());
    let machines = [(); 3].map(|()| remote.another());
    machines[0].write_own("rota", "The first.");
    machines[0].sync();
    // A publish that is undone before any sync is gone by the user's own wish. Every other one must last.
    let mut published = BTreeSet::new();
    let content = |version: Version| (version.name, version.tree);
    let mut sync = |world: &World, in_background| {
        // Enough undoing takes the remote away too.
        remote.add_to(world);
        if in_background && world.run(api::ListRemotes {}).remotes[0].paused {
            return;
        }
        published.extend(versions(world).into_iter().map(content));
        let pinned = world.seen("app", "rota").filter(|_| world.read("app/skillyard.json").contains("rota@"));
        if in_background {
            sync_all(&world.yard).unwrap()
        } else {
            drop(world.sync())
        }
        assert_eq!(world.run(api::ListRemotes {}).remotes[0].problem, None);
        if let Some((before, now)) = pinned.zip(world.seen("app", "rota")) {
            assert_eq!(before, now, "a project's pin moved");
        }
    };
    for step in 0..60 {
        let world = &machines[random.usize(..3)];
        match random.usize(..12) {
            0..3 => sync(world, random.bool()),
            3 => {
                std::fs::create_dir_all(world.at("app")).unwrap();
                let latest =
                    versions(world).into_iter().rfind(|version| version.name == "rota").map(|it| it.label);
                let _ = world.yard.run(api::Pin {
                    skill: "rota".into(),
                    version: latest,
                    project: Some("app".into()),
                });
            }
            _ => act(world, &mut random, &format!("Step {step}.")),
        }
    }
    let newcomer = remote.another();
    machines.iter().chain(&machines[..2]).chain([&newcomer]).for_each(|world| sync(world, false));
    for world in &machines {
        assert_eq!(travelled(world), travelled(&newcomer));
    }
    let kept = versions(&newcomer);
    assert_eq!(kept.iter().cloned().map(content).collect::<BTreeSet<_>>(), published);
    remote.server.git("home.git", &["fsck", "--strict"]);
    kept.iter().filter(|version| version.renumbered_from.is_some()).count()
}

#[test]
fn three_machines_end_up_equal_and_lose_no_version() {
    let seeds = std::env::var("SKILLYARD_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    assert!((0..seeds).map(play).sum::<usize>() > 0, "no two machines ever took the same number");
}
