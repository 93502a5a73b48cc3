//! A user's own machines, through the real `git http-backend`.

use crate::git_host::{Host, Line, publish};
use crate::servers::{self, Http};
use crate::support::*;
use serde_json::json;
use std::io::Read;
use std::sync::{Arc, Barrier};

fn machine(home: &Host) -> User {
    let user = User::new();
    user.ok(&format!("remote add home {}", home.url));
    user
}

#[test]
fn two_machines_that_push_one_number_at_once_keep_both_and_merge_them() {
    let home = Host::new();
    let (desk, laptop) = (machine(&home), machine(&home));
    publish(&desk, "rota", "One.\n\nTwo.\n\nThree.");
    desk.ok("disable skill-writer");
    assert_has(desk.ok("sync --dry-run"), &["Dry run", "rota"]);
    assert_eq!(home.git("for-each-ref"), "");
    assert_has(desk.ok("sync"), &["Synced with home", "Sent", "rota"]);
    assert_has(laptop.ok("sync"), &["Received", "rota"]);
    assert_eq!(laptop.linked("", "skill-writer"), None);

    publish(&desk, "rota", "First.\n\nTwo.\n\nThree.");
    publish(&laptop, "rota", "One.\n\nTwo.\n\nLast.");
    assert_has(laptop.ok("remote"), &["changes to send"]);
    let barrier = Arc::new(Barrier::new(2));
    home.race.lock().unwrap().extend([barrier.clone(), barrier]);
    std::thread::scope(|scope| drop([&desk, &laptop].map(|user| scope.spawn(|| user.ok("sync")))));
    for user in [&desk, &laptop] {
        user.ok("sync");
        assert_eq!(each(&user.json("history rota")["versions"], "version"), ["3", "2", "1"]);
        assert_has(user.ok("history rota"), &["published as 2"]);
        assert_has(user.ok("doctor"), &["skillyard merge rota", "skillyard merge rota --skip"]);
    }
    laptop.ok("merge rota --skip");
    desk.ok("merge rota");
    desk.ok("publish rota");
    desk.ok("sync");
    laptop.ok("sync");
    assert_has(laptop.linked("", "rota").unwrap(), &["First.", "Last."]);
    assert_has(laptop.ok("sync"), &["home is up to date"]);
}

#[test]
fn a_connection_cut_in_mid_push_or_mid_download_leaves_both_sides_sound() {
    let home = Host::new();
    let (desk, laptop) = (machine(&home), machine(&home));
    publish(&desk, "rota", "Weekly.");
    desk.ok("sync");
    laptop.ok("sync");
    let mut noise = vec![0; 200_000];
    std::fs::File::open("/dev/urandom").unwrap().read_exact(&mut noise).unwrap();
    desk.write(desk.draft("rota").with_file_name("noise.bin"), &noise);
    publish(&desk, "rota", "Daily.");

    for (user, line) in
        [(&desk, Line::Down), (&desk, Line::CutUp(100_000)), (&laptop, Line::CutDown(100_000))]
    {
        let (tip, files) = (home.git("rev-parse main"), user.files(""));
        home.set(line);
        assert_eq!(user.refused("sync")["code"], "offline");
        assert_eq!(user.json("remote")["remotes"][0]["problem"]["code"], "offline");
        assert_eq!((home.git("rev-parse main"), user.files("")), (tip, files));
        if line != Line::Down {
            home.set(Line::Sound);
            user.ok("sync");
        }
    }
    assert!(std::fs::read(laptop.home.join(".claude/skills/rota/noise.bin")).unwrap() == noise);
    home.git("fsck --strict");
    for user in [desk, laptop] {
        user.git("yard/library.git", "fsck");
        assert_eq!(user.json("doctor")["problems"], json!([]));
    }
}

#[test]
fn a_new_machine_finds_the_users_teams_and_their_skills_stay_out_of_the_users_remote() {
    let (home, acme) = (Host::new(), Host::new());
    let ann = acme.member("ann");
    for name in ["rota", "menu", "deploy"] {
        publish(&ann, name, "The team's own words.");
    }
    ann.replace(ann.draft("deploy"), "name: deploy", "name: deploy\naccess: write");
    ann.ok("publish deploy");
    for name in ["rota", "menu", "deploy"] {
        ann.ok(&format!("share {name} --to acme"));
        ann.ok(&format!("team mark {name} --for cooks"));
    }
    let desk = acme.member("bob");
    desk.ok(&format!("remote add home {}", home.url));
    for step in ["sync acme", "team groups cooks", "team accept", "uninstall menu", "sync"] {
        desk.ok(step);
    }
    assert!(!home.git("cat-file --batch-all-objects --batch").contains("own words"));

    let laptop = machine(&home);
    assert_eq!(each(&laptop.json("sync")["remotes"], "name"), ["home", "acme"]);
    assert_eq!(["rota", "menu"].map(|name| laptop.linked("", name).is_some()), [true, false]);
    assert!(!laptop.linked("", "deploy").unwrap_or_default().contains("access: write"));
    assert_eq!(laptop.json("team")["teams"][0]["accepted"], true);

    laptop.ok("remote remove acme");
    laptop.ok("sync");
    assert_eq!(each(&desk.json("sync")["remotes"], "name"), ["home"]);
    assert_eq!(desk.linked("", "rota"), None);
    // The team's repository is no place for a whole Library.
    let careless = machine(&acme);
    publish(&careless, "diary", "Private.");
    assert_eq!(careless.refused("sync")["code"], "not_a_library");
}

#[test]
fn a_login_comes_from_git_and_is_never_stored() {
    let user = User::new();
    user.git("", "init --quiet --bare --initial-branch trunk served/home.git");
    let server = Http::private_git(user.home.join("served"));
    let login = server.url_with(&format!("{}:{}", servers::USER, servers::PASSWORD));
    let added = user.json(&format!("remote add home {login}/home.git"));
    assert_eq!(each(&added["warnings"], "code"), ["login_dropped", "personal_remote"]);
    assert!(!user.ok("remote --json").contains(servers::PASSWORD));
    publish(&user, "rota", "Weekly.");
    assert_eq!(user.refused("sync")["code"], "denied");
    user.write(".gitconfig", "[credential]\nhelper = store\n");
    user.write(".git-credentials", login + "\n");
    user.ok("sync");
    user.git("served/home.git", "rev-parse --verify trunk");

    for (arguments, code) in [
        ("other ./other.git", "remote_exists"),
        ("home ./other.git --team", "remote_exists"),
        ("other ./other.git#branch --team", "invalid_remote"),
        ("other --team -- --upload-pack=x", "invalid_remote"),
        ("other s3://bucket", "invalid_remote"),
    ] {
        user.git("", "init --quiet --bare other.git");
        let ran = user.run(&format!("--json remote add {arguments}")).exits(1);
        assert_eq!(ran.document()["error"]["code"], code, "{arguments}");
    }
}
