use super::wire::{Cut, Wire};
use super::*;
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::os::unix::fs::PermissionsExt;

const CREATE: &str = "handoff create skills.json --via acme --project app";
const APPLY: &str = "handoff apply skills.json --project app";

/// Her project pins the first of two shared versions of `rota`, and has two built-ins.
fn author(address: &str) -> User {
    let ann = member("ann", address);
    publish(&ann, "rota", "Weekly.");
    publish(&ann, "rota", "Daily.");
    ann.ok("share rota");
    ann.project("app");
    ann.ok("project add rota@1 translate formal-tone --project app");
    ann.ok("stage set plan --skills rota,translate --project app");
    ann
}

fn sandbox(author: &User, files: &[&str]) -> User {
    let sandbox = User::new();
    sandbox.write("app/README.md", "");
    files.iter().chain(&["skills.json"]).for_each(|file| sandbox.write(file, author.read(file)));
    sandbox
}

fn linked(user: &User, project: &str) -> Vec<&'static str> {
    ["formal-tone", "rota", "translate"]
        .into_iter()
        .filter(|name| user.linked(project, name).is_some())
        .collect()
}

#[track_caller]
fn assert_no_signature(user: &User, output: &str) {
    let files = walkdir::WalkDir::new(&user.home).into_iter().map(Result::unwrap);
    let files = files.filter(|it| it.file_type().is_file() && it.file_name() != "skills.json");
    let mut kept = files.map(|it| std::fs::read(it.path()).unwrap()).chain([output.into()]);
    assert!(!kept.any(|bytes| bytes.windows(6).any(|it| it == b"X-Amz-")));
}

pub fn a_sandbox_gets_a_stage_with_no_credentials() {
    let wire = Wire::start();
    let ann = author(&wire.address("stage"));
    let before = keys(&ann, "stage");
    ann.ok(&format!("{CREATE} --dry-run"));
    assert!(keys(&ann, "stage") == before && !ann.home.join("skills.json").exists());
    let said = ann.ok(&format!("{CREATE} --stage plan --json"));
    assert_no_signature(&ann, &said);
    assert_eq!(ann.home.join("skills.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(ann.read("skills.json"), &["X-Amz-Expires=3600", "/stage/builtin/skills/translate/"]);

    let sandbox = sandbox(&ann, &[]);
    wire.requests();
    let said = sandbox.ok(&format!("{APPLY} --json"));
    assert_eq!(wire.requests(), 1, "the built-in is in its Library");
    assert_no_signature(&sandbox, &said);
    assert_eq!((linked(&sandbox, "app"), linked(&sandbox, "")), (vec!["rota", "translate"], vec![]));
    assert_has(sandbox.linked("app", "rota").unwrap(), &["Weekly."]);
    assert_eq!((&sandbox.json(APPLY)["changed"], wire.requests()), (&json!(false), 0));
    sandbox.ok("handoff apply skills.json --global");
    assert_eq!(sandbox.linked("", "rota"), sandbox.linked("app", "rota"));

    ann.ok("stage set write --skills rota,formal-tone --project app");
    ann.ok("pin rota@2 --project app");
    ann.ok(&format!("{CREATE} --stage write"));
    sandbox.write("skills.json", ann.read("skills.json"));
    for (place, command) in [("app", APPLY), ("", "handoff apply skills.json --global")] {
        sandbox.ok(command);
        assert_eq!(linked(&sandbox, place), ["formal-tone", "rota"]);
        assert_has(sandbox.linked(place, "rota").unwrap(), &["Daily."]);
    }
    sandbox.ok("undo");
    assert_has(sandbox.linked("", "rota").unwrap(), &["Weekly."]);
}

pub fn a_stage_brings_the_siblings_that_it_needs() {
    let ann = author(&address("siblings"));
    publish(&ann, "rota", "Run `python ../translate/scripts/check_translation.py`.");
    ann.ok("share rota");
    ann.ok("pin rota@3 --project app");
    ann.ok("stage set alone --skills rota --project app");
    ann.ok(&format!("{CREATE} --stage alone"));
    for files in [&[][..], &["app/skillyard.json", "app/skillyard.lock"]] {
        let sandbox = sandbox(&ann, files);
        sandbox.ok(APPLY);
        assert_eq!(linked(&sandbox, "app"), ["rota", "translate"]);
    }
}

pub fn a_checkout_stays_as_it_is() {
    let ann = author(&address("checkout"));
    ann.ok(&format!("{CREATE} --stage plan"));
    let files = ["app/skillyard.json", "app/skillyard.lock"];
    let sandbox = sandbox(&ann, &files);
    sandbox.ok(APPLY);
    assert_eq!(linked(&sandbox, "app"), ["rota", "translate"]);
    ann.ok(CREATE);
    sandbox.write("skills.json", ann.read("skills.json"));
    sandbox.ok(APPLY);
    assert_eq!(linked(&sandbox, "app"), ["formal-tone", "rota", "translate"]);
    assert_eq!(files.map(|file| sandbox.read(file)), files.map(|file| ann.read(file)));
    sandbox.ok("project sync --frozen --project app");
}

pub fn private_and_unapproved_versions_stay() {
    let ann = author(&address("private"));
    ann.skill("mine", "diary", "Keeps a diary.", "Reads.");
    ann.ok("add mine");
    publish(&ann, "global-only", "Everywhere.");
    ann.ok("project add diary --project app");
    let before = keys(&ann, "private");
    assert_has(ann.refused(CREATE).to_string(), &["private_skills", "diary"]);
    assert_eq!(keys(&ann, "private"), before);

    ann.skill("mine", "diary", "Keeps a diary.", "Writes.");
    ann.write("mine/diary/write.sh", "");
    ann.ok("update diary");
    let made = ann.json(&format!("{CREATE} --include-private"));
    assert_eq!(each(&made["skills"], "name"), ["diary", "formal-tone", "rota", "translate"]);
    let sandbox = sandbox(&ann, &[]);
    sandbox.ok(APPLY);
    assert_has(sandbox.linked("app", "diary").unwrap(), &["Reads."]);

    ann.ok("approve diary");
    ann.ok(&format!("{CREATE} --include-private --include-global"));
    sandbox.write("skills.json", ann.read("skills.json"));
    assert_eq!(sandbox.refused(APPLY)["code"], "needs_approval");
    sandbox.ok(&format!("{APPLY} --approve"));
    assert_has(sandbox.linked("app", "diary").unwrap(), &["Writes."]);
    assert!(sandbox.linked("app", "global-only").is_some());
    assert!(!curl(&ann, "/private/skillyard-team.json", "").contains("diary"));
    ann.write("notes.json", "{}");
    assert_eq!(ann.refused("handoff create notes.json --via acme --project app")["code"], "exists");
}

/// As someone would who knows the format.
fn resealed(file: &str, old: &str, new: &str) -> String {
    assert!(file.contains(old));
    let mut it: Value = file.replace(old, new).parse().unwrap();
    let sealed = json!({ "stage": it["stage"], "expires": it["expires"], "skills": it["skills"] });
    let hex: String = Sha256::digest(sealed.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    it["checksum"] = json!(format!("sha256:{hex}"));
    it.to_string()
}

pub fn a_bad_hand_off_changes_nothing() {
    let wire = Wire::start();
    let ann = author(&wire.address("bad"));
    let expires = ann.json(CREATE)["expires"].to_string();
    let (file, sandbox) = (ann.read("skills.json"), sandbox(&ann, &[]));
    let state =
        || (sandbox.json("list"), sandbox.json("log"), sandbox.files("app"), sandbox.files(".claude"));
    let before = state();
    let assert_refused = |text: &str, code: &str| {
        sandbox.write("skills.json", text);
        let error = sandbox.refused(APPLY);
        assert_eq!(error["code"], code, "{error}");
        assert_no_signature(&sandbox, &error.to_string());
    };
    assert_refused(&file[..file.len() / 2], "invalid_handoff");
    assert_refused(&file.replace("\"rota\"", "\"rotb\""), "invalid_handoff");
    assert_refused(&resealed(&file, "\"rota\"", "\"r/../../a\""), "invalid_handoff");
    assert_refused(&resealed(&file, &format!(": {expires}"), ": 1"), "handoff_expired");
    assert_refused(&resealed(&file, "Expires=3600", "Expires=7200"), "handoff_refused");
    wire.cut(Cut::Downward(500));
    assert_refused(&file, "offline");
    wire.cut(Cut::Never);
    corrupt(&ann, "bad", "/rota/1/");
    assert_refused(&file, "damaged_bundle");
    assert!(state() == before);
}

pub fn a_large_skill_travels_in_little_memory() {
    let (mebibytes, cap) = if env::var_os("SKILLYARD_SOAK").is_some() { (499, 300) } else { (20, 150) };
    let [ann, bob] = ["ann", "bob"].map(|name| member(name, &address("large")));
    let mut data = vec![0; mebibytes << 20];
    fastrand::Rng::with_seed(15).fill(&mut data);
    publish(&ann, "rota", "Weekly.");
    ann.write("yard/drafts/rota/data.bin", &data);
    ann.ok("publish rota");
    ann.project("app");
    ann.ok("project add rota --project app");
    let run = |user: &User, command: &str| {
        let (ran, peak) = user.measured(command);
        ran.exits(0);
        assert!(peak <= cap, "`{command}` took {peak} MB");
    };
    [(&ann, "share rota"), (&ann, CREATE), (&bob, "sync"), (&bob, "install rota")]
        .into_iter()
        .for_each(|(user, command)| run(user, command));
    let sandbox = sandbox(&ann, &[]);
    run(&sandbox, &format!("{APPLY} --yes"));
    for folder in [bob.home.clone(), sandbox.home.join("app")] {
        assert!(std::fs::read(folder.join(".claude/skills/rota/data.bin")).unwrap() == data);
    }
}

pub fn a_secret_reaches_no_bucket_unasked_and_stays_purged() {
    let wire = Wire::start();
    let ann = author(&wire.address("secret"));
    ann.write("yard/drafts/rota/.env", "PASSWORD=made-up\n");
    ann.ok("publish rota --include .env");
    ann.ok("pin rota@3 --project app");
    let before = keys(&ann, "secret");
    for way in [&format!("{CREATE} --include-private --yes"), "sync --yes"] {
        assert_eq!(ann.refused(way)["code"], "secret_held_back");
    }
    assert_eq!(keys(&ann, "secret"), before);

    ann.ok("allow rota .env");
    ann.ok("sync");
    assert_has(ann.json("purge rota .env --yes")["gone_to"].to_string(), &["s3://"]);
    publish(&ann, "rota", "Hourly.");
    assert_eq!(ann.json("share rota")["sent"], json!(["4"]));
    let mut git = ann.program("git", "-C yard/library.git cat-file --batch-all-objects --batch");
    assert!(!String::from_utf8_lossy(&git.output().unwrap().stdout).contains("made-up"));
    let ben = member("ben", &wire.address("secret"));
    assert_eq!(ben.json("sync")["remotes"][0]["received"], json!(["rota"]));
    assert_has(ben.ok("show rota"), &["Hourly."]);
}
