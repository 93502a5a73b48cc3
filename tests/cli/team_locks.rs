//! A lock that is committed: what may move it, and what CI makes of it.

use crate::git_host::{Host, publish};
use crate::support::*;
use serde_json::json;

const LOCK: &str = "app/skillyard.lock";

/// Ann's project has the team's `rota`, and its lock is committed.
fn with_project() -> (Host, User) {
    let acme = Host::new();
    let ann = acme.member("ann");
    publish(&ann, "rota", "One.");
    ann.ok("share rota");
    ann.project("app");
    ann.ok("project add rota --project app");
    ann.commit("app");
    (acme, ann)
}

fn clone_of(owner: &User, user: &User) {
    user.git("", &format!("clone -q '{}' app", owner.home.join("app").display()));
}

#[test]
fn a_sync_offers_others_versions_and_leaves_the_lock() {
    let (acme, ann) = with_project();
    let bob = acme.member("bob");
    clone_of(&ann, &bob);
    bob.ok("sync");
    bob.ok("project sync --frozen --project app");
    let lock = bob.read(LOCK);
    publish(&ann, "rota", "Two.");
    ann.ok("sync");

    assert_has(bob.run("sync").exits(0).stderr, &["app keeps version 1 of rota", "project update rota"]);
    assert_eq!(bob.json("status")["updates"], json!(["rota"]));
    bob.ok("undo");
    bob.ok("sync");
    assert_eq!(bob.read(LOCK), lock);
    assert_has(bob.linked("app", "rota").unwrap(), &["One."]);
    bob.ok("project update --project app");
    assert_has(bob.linked("app", "rota").unwrap(), &["Two."]);
    assert_eq!(bob.json("status")["updates"], json!([]));
}

#[test]
fn no_publish_and_no_plain_update_locks_what_teammates_cannot_get() {
    let (_acme, ann) = with_project();
    ann.ok("project add translate --project app");
    let lock = ann.read(LOCK);
    for name in ["rota", "translate"] {
        ann.write(ann.draft(name).with_file_name("more.md"), "More.");
        let published = ann.json(&format!("publish {name}"));
        assert!(each(&published["warnings"], "code").contains(&"lock_stays"));
        assert_eq!(each(&published["stayed"], "project_id"), ["app"]);
    }
    ann.ok("project update --project app");
    assert_eq!(ann.read(LOCK), lock);

    ann.ok("sync");
    assert_eq!(ann.read(LOCK), lock);
    ann.ok("project update --project app");
    assert!(ann.home.join("app/.claude/skills/rota/more.md").exists());
    assert_has(
        ann.run("project update translate --project app").exits(0).stderr,
        &["teammates cannot get it"],
    );
}

#[test]
fn the_recipe_for_ci_needs_no_token_and_fails_on_a_withdrawn_version() {
    let (_acme, ann) = with_project();
    ann.ok("project add github-triage --approve --project app");
    ann.commit("app");
    let mut job = User::new();
    clone_of(&ann, &job);
    let programs = std::path::Path::new(SKILLYARD).parent().unwrap();
    job.set("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    let page = std::fs::read_to_string(format!("{REPOSITORY}/docs/guide/projects.md")).unwrap();
    let steps: Vec<_> =
        page.lines().filter_map(|line| line.trim().strip_prefix("- run: skillyard ")).collect();
    assert_eq!(steps.len(), 2);
    let script = format!("cd app; skillyard {}", steps.join("; skillyard "));
    let run = || Ran::of(job.program("sh", "-ec").arg(&script));
    run().exits(0);
    job.run("project check --project app").exits(1);

    // The job's Library is kept, as a cache would.
    ann.ok("team withdraw rota@1 --reason 'Skips weekends'");
    assert_has(run().exits(1).stdout, &["Skips weekends"]);
}

#[test]
fn a_rename_waits_for_the_pull_that_brings_it() {
    let (acme, ann) = with_project();
    let bob = acme.member("bob");
    clone_of(&ann, &bob);
    bob.ok("sync");
    bob.ok("install rota");
    bob.ok("project sync --frozen --project app");
    let lock = bob.read(LOCK);
    ann.ok("rename rota shifts");
    ann.commit("app");
    assert_has(bob.run("sync").exits(0).stderr, &["once app has shifts in place of rota"]);
    assert_eq!(bob.read(LOCK), lock);

    bob.git("app", "pull -q --ff-only");
    bob.ok("project sync --frozen --project app");
    bob.ok("sync");
    for scope in ["", "app"] {
        assert!(bob.linked(scope, "shifts").is_some() && bob.linked(scope, "rota").is_none(), "{scope}");
    }
}
