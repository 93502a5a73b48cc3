//! Each place that a repair can take content from, as the only one that has it.

use super::*;

impl World {
    /// Leaves the repository with nothing, and has all of it mended without a loss.
    #[track_caller]
    fn lose_all_and_mend(&mut self, name: &str) {
        let versions = self.numbered(name);
        self.delete(REPOSITORY);
        self.start_again();
        assert_ne!(self.errors(), []);
        assert_eq!(self.mend(), [""; 0]);
        assert_eq!(self.numbered(name), versions);
    }

    /// With `rota` installed from a folder that is gone.
    fn with_orphan() -> Self {
        let world = Self::new();
        world.skill("source", "rota", "Weekly.");
        world.write("source/rota/notes/days.md", "Monday.");
        world.install("source");
        world.delete("source");
        world
    }
}

#[test]
fn a_working_folder_gives_its_version_and_none_of_its_local_files() {
    for is_set_aside in [false, true] {
        let mut world = World::with_orphan();
        world.write(".claude/skills/rota/.env", "KEY=local");
        world.write(".claude/skills/rota/notes/cache/seen.json", "{}");
        world.enable("rota", !is_set_aside);
        world.lose_all_and_mend("rota");
        assert!(!world.yard.library.repo.has(&crate::storage::repo::hash(b"KEY=local").unwrap()));
    }
}

#[test]
fn a_draft_gives_what_was_published_from_it() {
    let mut world = World::new();
    world.write_own("rota", "Weekly.");
    world.enable("rota", false);
    world.lose_all_and_mend("rota");
}

#[test]
fn a_large_file_comes_back_from_a_damaged_pack_or_a_folder() {
    let mut world = World::new();
    world.skill("source", "rota", "Weekly.");
    world.write("source/rota/large.bin", vec![7; 5 << 20]);
    world.add("source");
    world.delete("source");
    world.packs().iter().for_each(|pack| world.delete(pack.with_extension("idx")));
    world.start_again();
    assert_eq!(world.mend(), [""; 0]);
    world.run(api::Install { skills: names(&["rota"]), ..Default::default() });
    world.lose_all_and_mend("rota");
}

#[test]
fn the_program_gives_its_built_in_skills() {
    let mut world = World::with(|config| config.builtins = crate::config::builtins::embedded()[..2].to_vec());
    let name = world.list().remove(0).name;
    world.lose_all_and_mend(&name);
}

#[test]
fn a_source_gives_each_commit_also_of_an_alias_and_a_repaired_file() {
    let (upstream, mut world) = (Upstream::new(), World::new());
    upstream.0.write("acme/skills/rota/SKILL.md", format!("\u{feff}{}", skill_text("rota", "Marked.")));
    upstream.0.commit("acme");
    let (skills, alias) = (names(&["rota"]), Some("shifts".to_owned()));
    world.run(api::Add {
        source: upstream.url(),
        skills,
        alias,
        install: true,
        no_global: true,
        ..Default::default()
    });
    upstream.release("Daily.");
    world.run(api::Update::default());
    upstream.release("Not taken.");
    world.lose_all_and_mend("shifts");
    assert!(
        !world
            .yard
            .library
            .repo
            .has(&crate::storage::repo::hash(skill_text("rota", "Not taken.").as_bytes()).unwrap())
    );
}

#[test]
fn a_remote_gives_old_versions_and_syncing_goes_on() {
    for team in [false, true] {
        let mut world = World::with_two_versions();
        world.git("", &["init", "--quiet", "--bare", "remote.git"]);
        world.run(api::AddRemote {
            name: "remote".into(),
            url: world.url("remote.git"),
            team,
            manual: false,
        });
        if team {
            world.run(api::Share { skills: vec!["rota".into()], team: None, review: None });
        }
        world.sync();
        world.lose_all_and_mend("rota");
        world.publish_body("rota", "Three.");
        assert_eq!(world.sync().sent, ["rota"]);
    }
}

#[test]
fn a_project_gives_the_versions_that_it_once_vendored() {
    let mut world = World::new();
    world.git("", &["init", "--quiet", "app"]);
    world.write_own("rota", "One.");
    world.declare("app", "rota");
    world.run(api::VendorSkills { project: "app".into(), ..Default::default() });
    world.commit("app");
    world.publish_body("rota", "Two.");
    world.lose_all_and_mend("rota");
}
