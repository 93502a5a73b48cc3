use super::*;
use crate::api;
use crate::storage::files::times::COARSEST_FILE_TIME;

impl World {
    fn with_drafts(names: &[&str]) -> Self {
        let world = Self::with_rota();
        for name in names {
            world.run(api::NewSkill { name: name.to_string(), ..Default::default() });
        }
        world
    }

    /// One that has nothing to do with drafts.
    fn some_write(&self) -> api::Outcome {
        self.enable("rota", !self.show("rota").skill.enabled)
    }

    fn lose_and_mend(&self, name: &str) {
        self.delete(format!("yard/drafts/{name}"));
        self.run(api::Repair {});
    }

    fn stored_bytes(&self) -> u64 {
        crate::deploy::folders::look::size_of(&self.at("yard/library.git"))
    }
}

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

#[test]
fn any_write_keeps_each_draft_that_changed_even_if_its_size_and_time_did_not() {
    let world = World::with_drafts(&["notes", "maps"]);
    let files = ["notes", "maps"].map(|name| format!("yard/drafts/{name}/more.md"));
    files.iter().for_each(|file| world.write(file, "Before."));
    std::thread::sleep(COARSEST_FILE_TIME * 3 / 2);
    world.some_write();
    assert_eq!(world.yard.library.index.stamps().unwrap().len(), 2, "each write would read them again");
    for file in &files {
        let time = world.at(file).metadata().unwrap().modified().unwrap();
        world.write(file, "Behind.");
        std::fs::File::options().append(true).open(world.at(file)).unwrap().set_modified(time).unwrap();
    }
    world.some_write();
    world.lose_and_mend("notes");
    world.lose_and_mend("maps");
    assert_eq!(files.map(|file| world.read(file)), ["Behind."; 2]);
}

#[test]
fn a_cache_does_not_grow_the_repository_and_still_comes_back() {
    for (is_tried, size) in [(true, 100_000), (false, 2_200_000)] {
        let world = World::with_drafts(&["notes"]);
        world.run(api::TryDraft { name: "notes".into(), on: is_tried, project: None });
        let before = world.stored_bytes();
        for round in 0..3 {
            world.write("yard/drafts/notes/data/cache.bin", noise(round, size));
            world.write("yard/drafts/notes/run.py", format!("print({round})"));
            world.some_write();
            let (name, path, text) = ("notes".into(), "more.md".into(), round.to_string());
            world.run(api::WriteFile { name, path, text, ..Default::default() });
        }
        assert!(world.stored_bytes() < before + 50_000);
        world.git("yard/library.git", &["cat-file", "-e", "refs/snapshots/drafts~2:drafts/notes/run.py"]);
        world.lose_and_mend("notes");
        assert!(std::fs::read(world.at("yard/drafts/notes/data/cache.bin")).unwrap() == noise(2, size));

        world.delete("yard/drafts/notes/data");
        world.some_write();
        assert!(!world.at("yard/spares/notes").exists());
        world.git("yard/library.git", &["fsck", "--full", "--strict"]);
    }
}

#[test]
fn an_oversized_draft_is_reported_blocks_nothing_and_can_be_discarded() {
    let world = World::with_drafts(&["huge", "notes"]);
    let model = world.at("yard/drafts/huge/model.bin");
    std::fs::File::create(&model).unwrap().set_len(501 << 20).unwrap();
    world.write("yard/drafts/notes/more.md", "Kept.");
    assert_eq!(codes(&world.some_write().warnings), ["draft_not_kept"]);
    assert!(codes(&world.doctor()).contains(&"draft_not_kept"));
    world.lose_and_mend("notes");
    assert_eq!(world.read("yard/drafts/notes/more.md"), "Kept.");

    let discarded = world.run(api::DiscardDraft { name: "huge".into() });
    assert_eq!((codes(&discarded.warnings), codes(&discarded.failures)), (vec!["moved_aside"], vec![]));
    assert!(!model.exists() && world.list().iter().all(|skill| skill.name != "huge"));
    world.undo();
    assert_eq!(model.metadata().unwrap().len(), 501 << 20);
    assert!(codes(&world.show("huge").problems).contains(&"draft_not_kept"));
}
