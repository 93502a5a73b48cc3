//! Team libraries through the real `git http-backend`.

use crate::git_host::{Host, Line, publish};
use crate::servers;
use crate::support::*;
use serde_json::{Value, json};
use std::io::Read;
use std::sync::{Arc, Barrier};
use std::thread;

fn team(user: &User) -> Value {
    user.json("team")["teams"][0].clone()
}

#[test]
fn only_the_shared_skill_leaves_the_machine() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "diary", "Dear confidant.");
    publish(&ann, "rota", "Weekly.");
    publish(&ann, "rota", "Daily.");
    ann.replace(ann.draft("rota"), "Daily.", "Unpublished thought.");
    assert_eq!(ann.json("share rota --to acme --dry-run")["sent"], json!(["1", "2"]));
    assert_eq!(acme.git("cat-file --batch-all-objects --batch-check"), "");
    assert_has(ann.ok("share rota --to acme"), &["Shared rota with acme", "1, 2"]);
    ann.ok("sync");

    let mut all = servers::isolated("git", &acme.repository);
    let objects = servers::run(all.args(["cat-file", "--batch-all-objects", "--batch"]));
    assert_has(&objects, &["Weekly.", "Daily."]);
    let private = ann.json("show diary")["tree"].as_str().unwrap().to_owned();
    for secret in ["diary", "confidant", "Unpublished", "pdf-extract", &private, ann.home.to_str().unwrap()] {
        assert!(!objects.contains(secret), "{secret} has left the machine");
    }

    bob.ok("sync");
    assert_has(bob.ok("list"), &["Team acme"]);
    assert_has(bob.ok("history rota"), &["ann", "About rota"]);
    let outsider = User::new();
    assert_eq!(each(&outsider.json(&format!("add {} --install", acme.url))["skills"], "name"), ["rota"]);
    assert_has(outsider.linked("", "rota").unwrap(), &["Daily."]);
}

#[test]
fn offline_changes_go_with_the_next_sync_and_a_reader_can_sync() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "Weekly.");
    publish(&ann, "rota", "Daily.");
    publish(&ann, "notes", "Short.");
    acme.set(Line::Down);
    assert_eq!(ann.json("share rota --to acme")["unsent"], json!(["1", "2"]));
    ann.ok("team mark rota");
    ann.ok("share notes --to acme");
    assert_eq!(ann.json("undo")["warnings"], json!([]), "nothing has left yet");
    acme.set(Line::Sound);
    ann.ok("sync");
    acme.set(Line::Down);
    ann.ok("team withdraw rota@2 --reason 'Too often'");
    assert_has(ann.ok("team"), &["Withdraw version 2 of rota", "for everyone"]);
    acme.set(Line::Sound);
    ann.ok("sync");
    assert_eq!(team(&ann)["waiting"], json!([]));

    acme.set(Line::ReadOnly);
    assert_has(bob.run("sync").exits(0).stderr, &["skillyard team accept --team acme"]);
    bob.ok("team accept --team acme");
    assert_eq!(each(&team(&bob)["skills"], "name"), ["rota"]);
    assert_has(bob.linked("", "rota").unwrap(), &["Weekly."]);
    assert_has(bob.ok("history rota"), &["withdrawn by ann: Too often"]);
    publish(&bob, "rota", "Monthly.");
    assert_eq!(bob.refused("share rota --to acme")["code"], "denied");
    assert_eq!(bob.refused("team restore rota@2")["code"], "denied");
    bob.ok("sync");
}

#[test]
fn two_who_share_at_once_both_arrive() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    let race = |skills: [&str; 2]| {
        let barrier = Arc::new(Barrier::new(2));
        *acme.race.lock().unwrap() = vec![barrier; 2];
        let mut codes = thread::scope(|scope| {
            let share = |(user, name): (_, &str)| {
                let command = format!("share {name} --to acme");
                scope.spawn(move || User::run(user, &command).code)
            };
            [(&ann, skills[0]), (&bob, skills[1])].map(share).map(|thread| thread.join().unwrap().unwrap())
        });
        codes.sort();
        codes
    };
    publish(&ann, "rota", "A\n\nB\n\nC");
    publish(&bob, "notes", "Short.");
    assert_eq!(race(["rota", "notes"]), [0, 0]);
    assert_eq!(acme.git("ls-tree --name-only main:skills"), "notes\nrota");

    bob.ok("sync");
    publish(&ann, "rota", "Ann's\n\nB\n\nC");
    publish(&bob, "rota", "A\n\nB\n\nBob's");
    assert_eq!(race(["rota", "rota"]), [0, 1]);
    let slower =
        [&ann, &bob].into_iter().find(|user| team(user).to_string().contains("behind_team")).unwrap();
    slower.ok("publish rota");
    slower.ok("sync");
    assert_has(acme.git("show main:skills/rota/SKILL.md"), &["Ann's\n\nB\n\nBob's"]);
}

#[test]
fn a_connection_cut_in_mid_push_or_mid_download_leaves_both_sides_sound() {
    let acme = Host::new();
    let (ann, bob) = (acme.member("ann"), acme.member("bob"));
    publish(&ann, "rota", "Weekly.");
    ann.ok("share rota --to acme");
    bob.ok("sync");
    bob.ok("install rota");
    let mut noise = vec![0; 200_000];
    std::fs::File::open("/dev/urandom").unwrap().read_exact(&mut noise).unwrap();
    ann.write(ann.draft("rota").with_file_name("noise.bin"), &noise);
    publish(&ann, "rota", "Daily.");

    let tip = acme.git("rev-parse main");
    acme.set(Line::CutUp(100_000));
    assert_eq!(ann.refused("sync")["code"], "offline");
    assert_eq!((acme.git("rev-parse main"), &team(&ann)["sharing"][0]["unsent"]), (tip, &json!(["2"])));
    acme.set(Line::Sound);
    ann.ok("sync");

    acme.set(Line::CutDown(100_000));
    assert_eq!(bob.refused("sync")["code"], "offline");
    assert_has(bob.linked("", "rota").unwrap(), &["Weekly."]);
    acme.set(Line::Sound);
    bob.ok("sync");
    assert!(std::fs::read(bob.home.join(".claude/skills/rota/noise.bin")).unwrap() == noise);
    acme.git("fsck --strict");
    for user in [ann, bob] {
        user.git("yard/library.git", "fsck");
        assert_eq!(user.json("doctor")["problems"], json!([]));
    }
}

#[test]
fn a_job_restores_a_shared_skill_from_the_lock_alone() {
    let acme = Host::new();
    let ann = acme.member("ann");
    publish(&ann, "rota", "Weekly.");
    ann.ok("share rota --to acme");
    ann.project("app");
    ann.ok("project add rota@1 --project app");
    publish(&ann, "rota", "Daily.");
    ann.ok("sync");

    let job = User::new();
    for file in ["app/skillyard.json", "app/skillyard.lock"] {
        job.write(file, ann.read(file));
    }
    acme.set(Line::Down);
    assert_eq!(job.refused("project sync --frozen --project app")["code"], "version_unavailable");
    acme.set(Line::Sound);
    job.ok("project sync --frozen --project app");
    assert_has(job.linked("app", "rota").unwrap(), &["Weekly."]);
    assert_eq!(job.json("project check --project app")["problems"], json!([]));
}
