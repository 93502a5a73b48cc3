//! Projects whose repositories are in the formats that git 3 plans as its defaults.

use super::*;
use crate::api;
use crate::app::follow;
use std::io::Write;

/// Calls `test` for each format, with a user whose project `app` is such a repository and has their own `rota`.
fn in_each_format(test: impl Fn(World)) {
    for format in ["--object-format=sha1", "--object-format=sha256", "--ref-format=reftable"] {
        // The system's git may be too old for reftable.
        let path = std::env::var("PATH").unwrap();
        let world = World::with(|config| drop(config.env.insert("PATH".into(), path)));
        if crate::storage::user_git::git(
            &world.yard.library.config,
            &world.home,
            &["init", format, "app"],
            &[],
        )
        .is_err()
        {
            // Past the test runner, which shows nothing of a test that passes.
            let _ = std::io::stderr().write_all(format!("NOT TESTED: this git has no {format}\n").as_bytes());
            continue;
        }
        world.run(api::NewSkill { name: "rota".into(), ..Default::default() });
        world.write("yard/drafts/rota/data/sample.log", "Kept.\n");
        world.publish_body("rota", "One.");
        world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
        world.declare("app", "rota");
        test(world);
    }
}

fn vendor(world: &World) {
    world.run(api::VendorSkills { project: "app".into(), ..Default::default() });
    world.commit("app");
}

#[test]
fn skills_are_kept_out_of_git_and_a_check_sees_when_they_are_not() {
    in_each_format(|world| {
        let seen_by_git = || world.git("app", &["status", "--porcelain"]);
        assert_eq!(seen_by_git(), "?? skillyard.json\n?? skillyard.lock\n");
        world.assert_check(&["not_portable"]);
        assert_eq!(world.project().problems[0].severity, api::Severity::Warning);
        world.delete("app/.git/info/exclude");
        assert!(codes(&world.doctor()).contains(&"link_in_git"));
        world.run(api::Repair {});
        assert_eq!(seen_by_git(), "?? skillyard.json\n?? skillyard.lock\n");

        world.commit("app");
        world.git("app", &["worktree", "add", "--quiet", "../second"]);
        world.run(api::Repair {});
        assert_eq!(world.seen("second", "rota").unwrap(), "One.");
        assert_eq!(world.git("second", &["status", "--porcelain"]), "");
    });
}

#[test]
fn a_checkout_gets_no_lock_in_gits_way_and_a_hand_edit_gets_one() {
    in_each_format(|world| {
        world.delete("app/skillyard.lock");
        world.commit("app");
        follow(&world.yard.library, &world.at("app")).unwrap();
        assert!(world.is_clean());
        world.write("app/skillyard.json", world.read("app/skillyard.json") + "\n");
        follow(&world.yard.library, &world.at("app")).unwrap();
        assert!(world.lock()["rota"].is_object());
    });
}

#[test]
fn a_vendored_skill_is_checked_and_comes_back_from_the_latest_commit() {
    in_each_format(|world| {
        world.write("app/.gitignore", "*.log\n");
        vendor(&world);
        world.assert_check(&[]);
        let teammate =
            World::with(|config| drop(config.env.insert("PATH".into(), std::env::var("PATH").unwrap())));
        teammate.clone_app(&world);
        teammate.delete("app/.claude");
        teammate.delete("app/.agents");
        teammate.run(sync());
        assert_eq!(teammate.read("app/.claude/skills/rota/data/sample.log"), "Kept.\n");

        world.git("app", &["rm", "--quiet", "--cached", ".claude/skills/rota/data/sample.log"]);
        world.assert_check(&["not_portable"]);
    });
}

#[test]
fn a_purge_says_that_the_projects_git_has_the_file() {
    in_each_format(|world| {
        vendor(&world);
        let purged = world.run(api::Purge { skill: "rota".into(), path: "data/sample.log".into() });
        let said = serde_json::to_string(&purged).unwrap();
        assert!(said.contains("has already gone to") && said.contains(".git"), "{said}");
    });
}
