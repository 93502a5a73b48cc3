use super::*;
use crate::api;

/// The project `app/site` has a skill that writes, and `second` is a worktree of `app`.
fn with_worktree(is_committed: bool) -> World {
    let world = World::new();
    world.write("source/rota/SKILL.md", "---\nname: rota\ndescription: Writes.\naccess: write\n---\nOne.\n");
    world.add("source");
    world.write("app/site/README.md", "");
    world.git("app", &["init", "--quiet"]);
    world.commit("app");
    let declare = api::DeclareSkills { project: "app/site".into(), skills: names(&["rota"]) };
    world
        .yard
        .run_with(declare, &crate::Options { consent: api::Consent::All, ..Default::default() })
        .unwrap();
    if is_committed {
        world.commit("app");
    }
    world.git("app", &["worktree", "add", "--quiet", "../second"]);
    world
}

#[test]
fn a_worktree_gets_its_projects_skills_with_the_next_write_and_stays_clean() {
    for is_committed in [true, false] {
        let world = with_worktree(is_committed);
        world.run(api::SetCategory { skills: names(&["rota"]), category: Some("data".into()) });
        assert_eq!(world.seen("second/site", "rota").unwrap(), "One.");
        world.replace("source/rota/SKILL.md", "One.", "Two.");
        world.run(api::Update::default());
        // It goes by its own branch's lock, if it has one.
        assert_eq!(world.seen("second/site", "rota").unwrap(), if is_committed { "One." } else { "Two." });
        assert_eq!(world.git("second", &["status", "--porcelain"]), "");
        assert_eq!((world.run(api::ListProjects {}).projects.len(), world.doctor()), (1, vec![]));
    }
}

#[test]
fn a_worktree_follows_a_checkout_and_is_forgotten_when_git_removes_it() {
    let world = with_worktree(true);
    world.replace("source/rota/SKILL.md", "One.", "Two.");
    world.run(api::Update::default());
    world.commit("app");
    world.git("second", &["merge", "--quiet", world.git("app", &["rev-parse", "HEAD"]).trim()]);
    world.run(api::Repair {});
    assert_eq!(world.seen("second/site", "rota").unwrap(), "Two.");

    world.run(api::SyncProject { project: "second/site".into(), frozen: false });
    world.git("app", &["worktree", "remove", "../second"]);
    world.run(api::Repair {});
    assert_eq!((world.layout("rota").len(), world.at("second").exists(), world.doctor()), (1, false, vec![]));
    assert!(!world.read("app/.git/info/exclude").contains("second"));
}

#[test]
fn publishing_what_was_changed_in_a_worktree_moves_its_lock() {
    let world = with_worktree(true);
    world.run(api::Repair {});
    world.replace("second/site/.claude/skills/rota/SKILL.md", "One.", "Two.");
    world.publish("rota");
    assert_eq!(
        (world.changed_files(), world.git("second", &["diff", "--name-only"])),
        (vec![], "site/skillyard.lock\n".into())
    );
}
