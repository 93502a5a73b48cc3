use super::*;
use crate::storage::files::{Listing, children};
use crate::storage::repo::{FOLDER, Repo, SNAPSHOTS};
use crate::storage::write_lock::WriteLock;
use crate::{Options, Yard, api};
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

const NOW: i64 = 1_800_000_000;
const DAY: i64 = 86_400;

impl World {
    fn collect(&self) -> api::Collected {
        self.run(api::Collect::default())
    }

    fn with_versions(count: usize) -> Self {
        let world = Self::new();
        world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
        (1..=count).for_each(|number| drop(world.publish_body("rota", &format!("Version {number}."))));
        world
    }

    fn objects(&self) -> String {
        self.git("yard/library.git", &["fsck", "--full", "--strict", "--no-dangling"]);
        self.git("yard/library.git", &["cat-file", "--batch-all-objects", "--batch-check"])
    }
}

#[test]
fn packing_keeps_every_object_and_a_dry_run_foresees_it() {
    let world = World::with_versions(5);
    let (options, objects) = (Options { dry_run: true, ..Options::default() }, world.objects());
    let foreseen = world.yard.run_with(api::Collect::default(), &options).unwrap();
    assert_eq!(foreseen.packed, world.collect().packed);
    assert_eq!((world.objects(), world.yard.library.repo.pieces().len()), (objects, 1));
    assert!(!world.collect().outcome.changed);
    world.undo();
    assert_eq!(world.seen("", "rota").unwrap(), "Version 4.");
}

#[test]
fn what_is_set_aside_is_listed_and_deleted_only_by_name() {
    let world = World::with_versions(1);
    world.write(".claude/skills/rota/state.txt", "Only here.");
    world.enable("rota", false);
    let listed = world.collect().set_aside;
    assert_eq!((&*listed[0].name, listed.len()), ("rota", 1));
    assert_eq!(world.read(listed[0].path.join("state.txt")), "Only here.");

    let delete = |name| api::Collect { delete: names(&[name]), ..Default::default() };
    assert_eq!(world.refused(delete("other")).code, "not_set_aside");
    world.yard.run_with(delete("rota"), &Options { dry_run: true, ..Options::default() }).unwrap();
    assert_eq!(world.set_aside(), listed);
    assert_eq!(world.run(delete("rota")).folders, [listed[0].path.clone()]);
    world.enable("rota", true);
    assert_eq!((world.files(".claude/skills/rota").len(), world.set_aside()), (1, vec![]));
}

#[test]
fn unasked_it_runs_daily_and_takes_only_old_leftovers() {
    let mut world = World::with_versions(2);
    for (name, age) in [("old", 2 * DAY), ("busy", 0)] {
        world.write(format!("yard/tmp/{name}/file"), "");
        let time = SystemTime::now() - Duration::from_secs(age as u64);
        for path in [format!("yard/tmp/{name}/file"), format!("yard/tmp/{name}")] {
            File::open(world.at(path)).unwrap().set_modified(time).unwrap();
        }
    }
    let logged = world.run(api::GetLog::default());
    let clocks: [(fn() -> i64, usize); 3] = [(|| NOW, 2), (|| NOW + DAY - 1, 2), (|| NOW + DAY, 1)];
    for (clock, left) in clocks {
        world.restart(|config| config.clock = clock);
        world.run(api::Collect { if_due: true, ..Default::default() });
        assert_eq!(children(&world.at("yard/tmp")).len(), left);
    }
    assert_eq!(children(&world.at("yard/tmp")), [world.at("yard/tmp/busy")]);
    assert_eq!(world.run(api::GetLog::default()), logged);
}

#[cfg(unix)]
#[test]
fn a_clock_that_jumps_ahead_takes_no_files_from_a_call_that_is_under_way() {
    let (world, upstream) = (World::new(), Upstream::new());
    let config = world.yard.library.config.clone();
    let jump_and_collect = move |progress: api::Progress| {
        if progress.phase == api::Phase::Reading {
            for entry in walkdir::WalkDir::new(config.scratch()).into_iter().flatten() {
                File::open(entry.path()).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
            crate::Yard::open(config.clone()).unwrap().run(api::Collect::default()).unwrap();
        }
    };
    let options =
        crate::Options { progress: Some(std::sync::Arc::new(jump_and_collect)), ..Default::default() };
    let added = world.yard.run_with(api::Add { source: upstream.url(), ..Default::default() }, &options);
    assert_eq!(added.unwrap().skills.len(), 2);
}

#[test]
fn packing_keeps_what_a_scan_saw_and_leaves_a_damaged_object_alone() {
    let world = World::with_rota();
    world.skill("other", "scanned", "Only looked at.");
    let scan = world.run(api::ScanSource { source: "./other".into() });
    world.publish_body("rota", "Daily.");
    let damaged = crate::storage::repo::hash(b"damaged").unwrap();
    let damaged = format!("yard/library.git/objects/{}/{}", &damaged[..2], &damaged[2..]);
    world.write(&damaged, "");
    assert!(world.collect().packed > 0);
    assert_eq!(world.yard.library.repo.pieces().len(), 2);
    world.delete(damaged);
    world.run(api::Add { source: scan.id, scanned: true, install: true, ..Default::default() });
    assert_eq!(world.seen("", "scanned").unwrap(), "Only looked at.");
    world.objects();
}

#[test]
fn others_read_and_import_while_it_packs() {
    let world = World::with_rota();
    let (config, is_done) = (world.yard.library.config.clone(), AtomicBool::new(false));
    std::thread::scope(|threads| {
        threads.spawn(|| {
            let yard = Yard::open(config).unwrap();
            while !is_done.load(Ordering::Relaxed) {
                yard.run(api::Collect::default()).unwrap();
                std::thread::sleep(Duration::from_millis(5));
            }
        });
        let imported = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            for (round, count) in [1, 33, 2, 3].into_iter().enumerate() {
                let source = format!("source{round}");
                (0..count).for_each(|at| world.skill(&source, &format!("s{round}-{at}"), &source));
                world.install(&source);
                world.list().iter().for_each(|skill| drop(world.show(&skill.name)));
            }
        }));
        is_done.store(true, Ordering::Relaxed);
        imported.unwrap();
    });
    assert_eq!(world.doctor(), []);
    world.objects();
}

#[test]
fn a_pack_stores_what_git_would() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut skills = Vec::new();
    for _ in 0..40 {
        let mut files = Vec::new();
        for _ in 0..random.usize(1..6) {
            // These sort one way as files and another as folders.
            let folder = random.choice(["", "a/", "a.b/", "a/a/", "é/"]).unwrap();
            let file = random.choice(["a-", "a.txt", "a0", "B", "文"]).unwrap();
            let size = random.choice([0, 1, 15, 16, 2047, 2048, 30_000]).unwrap();
            let bytes: Vec<_> = (0..size).map(|_| random.u8(..)).collect();
            files.push((format!("{folder}{file}"), bytes, random.bool()));
        }
        skills.push(files);
    }
    let write = |repo: &Repo, files: &Vec<(String, Vec<u8>, bool)>| {
        let files = files.iter().map(|(path, bytes, mode)| Ok((path.clone(), repo.write(bytes, *mode)?)));
        repo.write_tree(&files.collect::<crate::Result<Listing>>()?)
    };
    let world = World::new();
    let crate::Library { repo, config, .. } = &world.yard.library;
    let trees = repo.in_parallel(&skills, write).unwrap();
    // Each commit is a pack, and small ones join the next.
    for (at, (files, tree)) in skills.iter().zip(&trees).enumerate() {
        let graft = (format!("{}/{at}", at % 3), tree.clone(), FOLDER);
        repo.commit(&WriteLock::take(config).unwrap(), config, SNAPSHOTS, "Test", &[graft]).unwrap();
        assert_eq!(crate::storage::repo::hash_tree(&repo.listing(tree).unwrap()).unwrap(), *tree);
        let (path, bytes, _) = files.last().unwrap();
        world.write("file", bytes);
        let stored =
            world.git("yard/library.git", &["rev-parse", &format!("{SNAPSHOTS}:{}/{at}/{path}", at % 3)]);
        assert_eq!(stored, world.git("", &["hash-object", "file"]));
    }
    let pieces = repo.pieces();
    assert!((2..20).contains(&pieces.len()) && pieces.iter().all(|piece| piece.is_pack()));
    world.objects();

    for name in [".git", "..", "a/.GIT/b"] {
        assert!(write(repo, &vec![(name.to_owned(), b"new".to_vec(), false)]).is_err(), "{name}");
    }
    assert!(children(&config.scratch()).is_empty());
}
