//! A damaged `library.git`.

mod at_random;
mod finding_copies;
mod losing;

use crate::api::{self, Problem};
use crate::storage::files::children;
use crate::tests::syncing::Machines;
use crate::tests::*;
use std::path::PathBuf;

const REPOSITORY: &str = "yard/library.git";

impl World {
    fn in_library(&self, arguments: &[&str]) -> String {
        self.git(REPOSITORY, arguments).trim().to_owned()
    }

    fn packs(&self) -> Vec<PathBuf> {
        let mut files = children(&self.at(REPOSITORY).join("objects/pack"));
        files.retain(|file| file.extension().is_some_and(|it| it == "pack"));
        files
    }

    /// Gives each object a file of its own, as the first release did.
    fn loosen(&self) {
        std::fs::rename(self.at(REPOSITORY).join("objects/pack"), self.at("packs")).unwrap();
        std::fs::create_dir(self.at(REPOSITORY).join("objects/pack")).unwrap();
        for pack in children(&self.at("packs")).iter().filter(|it| it.extension().unwrap() == "pack") {
            let mut git = std::process::Command::new("git");
            git.env_clear().envs(&self.yard.library.config.env).current_dir(self.at(REPOSITORY));
            let pack = std::fs::File::open(pack).unwrap();
            assert!(git.args(["unpack-objects", "-q"]).stdin(pack).status().unwrap().success());
        }
        self.delete("packs");
    }

    /// Of a file or folder of a version, or with "" of the version itself.
    fn id_in(&self, name: &str, label: &str, path: &str) -> String {
        let tree = self.yard.library.labelled(name, label).unwrap().unwrap().tree;
        self.in_library(&["rev-parse", &format!("{tree}:{path}")])
    }

    fn loose(&self, id: &str) -> PathBuf {
        self.at(REPOSITORY).join("objects").join(&id[..2]).join(&id[2..])
    }

    /// Git's files are read-only.
    fn overwrite(&self, file: &PathBuf, bytes: impl AsRef<[u8]>) {
        self.delete(file);
        self.write(file, bytes);
    }

    /// As a power cut leaves them.
    fn empty(&mut self, ids: &[String]) {
        self.loosen();
        ids.iter().for_each(|id| self.overwrite(&self.loose(id), ""));
        self.start_again();
    }

    fn start_again(&mut self) {
        self.restart(|config| config.memory = Default::default());
    }

    fn errors(&self) -> Vec<Problem> {
        self.doctor().into_iter().filter(Problem::is_error).collect()
    }

    /// Returns what it says of lost versions.
    #[track_caller]
    fn mend(&self) -> Vec<String> {
        let outcome = self.run(api::Repair {});
        assert_eq!(outcome.failures, []);
        self.in_library(&["fsck", "--full", "--strict", "--no-dangling"]);
        assert_eq!(self.errors(), []);
        let losses = outcome.warnings.into_iter().filter(|it| it.code == "lost_version");
        losses.map(|loss| loss.message).collect()
    }

    /// `rota` has two versions, each with a file in a folder.
    fn with_two_versions() -> Self {
        let world = Self::new();
        world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
        for body in ["One.", "Two."] {
            world.write("yard/drafts/rota/notes/days.md", format!("Days of {body}"));
            world.publish_body("rota", body);
        }
        world
    }

    /// The names that went, whether or not others had to wait.
    fn sent_by_sync(&self) -> Vec<String> {
        self.run(api::SyncRemotes::default()).remotes.remove(0).sent
    }

    fn discard(&self, name: &str) {
        self.run(api::DiscardDraft { name: name.into() });
    }
}

#[test]
fn doctor_names_the_damage_and_changes_nothing_and_the_damaged_files_are_kept() {
    let mut world = World::with_two_versions();
    assert_eq!(world.doctor(), []);
    let id = world.id_in("rota", "2", "notes/days.md");
    world.loosen();
    world.overwrite(&world.loose(&id), "garbled");
    world.start_again();
    let before = world.files(REPOSITORY);
    let told = "Version 2 of rota is damaged in the Library: notes/days.md cannot be read.";
    for problems in [world.doctor(), world.show("rota").problems] {
        assert_eq!((&*problems[0].message, &*problems[0].fixes[0].operation), (told, "repair"));
    }
    assert_eq!(
        world.refused(api::Export { skill: "rota".into(), to: "a.zip".into(), version: None }).message,
        told
    );
    world.yard.run_with(api::Repair {}, &crate::Options { dry_run: true, ..Default::default() }).unwrap();
    assert_eq!(world.files(REPOSITORY), before);

    assert_eq!(world.mend(), [""; 0]);
    assert!(world.files("yard/backups").values().any(|text| text == "garbled"));
    assert_eq!(world.doctor(), []);
}

#[test]
fn a_ruined_head_config_or_ref_costs_no_commit() {
    let mut world = World::with_two_versions();
    let tips = |world: &World| world.in_library(&["show-ref"]);
    let (sound, dangling) = (tips(&world), format!("{}\n", "1".repeat(40)));
    for file in ["HEAD", "config", "refs/heads/main", "refs/snapshots/drafts"] {
        for ruin in [None, Some(""), Some("\0\0\0[x"), Some(&*dangling)] {
            let file = world.at(REPOSITORY).join(file);
            world.delete(&file);
            ruin.into_iter().for_each(|text| world.write(&file, text));
            world.start_again();
            assert_eq!(world.list().len(), 1);
            assert_eq!(world.mend(), [""; 0]);
            assert_eq!(tips(&world), sound, "{file:?}: {ruin:?}");
        }
    }
    assert_eq!(world.in_library(&["config", "gc.pruneExpire"]), "never");
}

#[test]
fn a_pack_gives_up_all_that_is_still_in_it() {
    type Harm = fn(&World, &PathBuf);
    let harms: [Harm; 4] = [
        |world, pack| world.delete(pack.with_extension("idx")),
        |world, pack| world.overwrite(&pack.with_extension("idx"), [7; 2000]),
        |world, pack| {
            let mut bytes = std::fs::read(pack).unwrap();
            bytes.truncate(bytes.len() - 5);
            world.overwrite(pack, bytes);
        },
        // That is the first entry, which is a commit.
        |world, pack| {
            let mut bytes = std::fs::read(pack).unwrap();
            bytes[..40].fill(0);
            world.overwrite(pack, bytes);
        },
    ];
    for harm in harms {
        let mut world = World::new();
        // Long enough to be stored as deltas.
        let long: String = (0..200).map(|line| format!("Line {line}.\n")).collect();
        ["One.", "Two.", "Three."]
            .iter()
            .for_each(|end| drop(world.write_own("rota", &format!("{long}{end}"))));
        world.in_library(&["repack", "-adfkq"]);
        let versions = world.numbered("rota");
        harm(&world, &world.packs()[0]);
        world.start_again();
        assert_ne!(world.errors(), []);
        assert_eq!(world.mend(), [""; 0]);
        assert_eq!(world.numbered("rota"), versions);
    }
}

#[test]
fn a_write_that_meets_damage_mends_it_and_goes_on() {
    let mut world = World::with_two_versions();
    let ids = ["main", "main:skills", "refs/snapshots/drafts"].map(|it| world.in_library(&["rev-parse", it]));
    world.empty(&ids);
    assert_eq!(world.write_own("notes", "New.").outcome.failures, []);
    assert_eq!(world.errors(), []);
    world.in_library(&["fsck", "--strict"]);
    world.delete("yard/state.db");
    world.start_again();
    assert_eq!((world.numbered("rota").len(), world.numbered("notes").len()), (2, 1));
}

#[test]
fn versions_outlast_the_loss_of_the_database_and_of_a_ref_together() {
    let mut world = World::with_two_versions();
    world.write("yard/library.git/refs/heads/main", "");
    world.delete("yard/state.db");
    world.start_again();
    assert_eq!((world.mend().len(), world.numbered("rota").len()), (0, 2));
}

#[test]
fn the_last_copy_of_a_file_is_never_deleted_or_overwritten_unkept() {
    type Write = fn(&World);
    let writes: [Write; 3] = [
        |world| drop(world.enable("rota", false)),
        |world| drop(world.run(api::Pin { skill: "rota".into(), version: Some("1".into()), project: None })),
        |world| world.discard("rota"),
    ];
    for (at, write) in writes.iter().enumerate() {
        let mut world = World::with_two_versions();
        match at {
            2 => drop(world.enable("rota", false)),
            _ => world.discard("rota"),
        }
        let id = world.id_in("rota", "2", "notes/days.md");
        world.loosen();
        // Its beginning, which says what it is, can still be read.
        let bytes = std::fs::read(world.loose(&id)).unwrap();
        world.overwrite(&world.loose(&id), &bytes[..bytes.len() - 8]);
        world.start_again();
        write(&world);
        assert_eq!(world.mend(), [""; 0]);
        assert_eq!(world.yard.library.repo.read(&id).unwrap(), b"Days of Two.");
    }
}
