//! Input past each limit, under a cap of 1 GB of memory, and names that try to lead out of their folder.

use super::home::Home;
use super::*;
use serde_json::json;
use std::fs;
use std::time::Instant;

const GIB: u64 = 1 << 30;

/// A file that takes no room on disk.
fn lengthen(home: &Home, path: &str, bytes: u64) {
    fs::File::options().create(true).append(true).open(home.at(path)).unwrap().set_len(bytes).unwrap();
}

#[track_caller]
fn assert_refused(home: &Home, command: &str, limit: &str) {
    let mut capped =
        home.program("sh", &format!("-c 'ulimit -v 1000000; exec \"$0\" \"$@\"' '{SKILLYARD}' {command}"));
    let started = Instant::now();
    let ran = Ran::of(&mut capped);
    if is_soak() {
        tell(format!("{command}: refused in {} ms", started.elapsed().as_millis()));
    }
    let ran = ran.exits(1);
    assert_has(ran.stdout + &ran.stderr, &[limit]);
}

fn python(home: &Home, script: &str) {
    Ran::of(home.program("python3", "-c").arg(script)).exits(0);
}

#[test]
fn a_skill_past_a_limit_is_refused_by_name() {
    let home = Home::empty();
    let laughs: String = (1..12)
        .map(|level| format!("\nl{level}: &l{level} [{}]", format!("*l{}, ", level - 1).repeat(9)))
        .collect();
    let indented: String = (0..200).map(|level| format!("\n{}k:", " ".repeat(level))).collect();
    let headers = [
        ("long", format!("\nx: {}", "y".repeat(65 << 10)), "64 KiB"),
        ("deep", format!("\nx: {}", "[".repeat(60_000)), "32 levels"),
        ("indented", indented, "32 levels"),
        ("dashes", format!("\nx:\n {}y", "- ".repeat(30_000)), "32 levels"),
        ("aliases", format!("\nl0: &l0 lol{laughs}"), "alias"),
        ("over", String::new(), "2 MiB"),
        ("huge", String::new(), "2 MiB"),
        ("vast", String::new(), "2 MiB"),
        ("heavy", String::new(), "500 MiB"),
        ("many", String::new(), "20,000 files"),
    ];
    for (name, header, limit) in headers {
        home.call("new", json!({ "name": name }));
        let folder = format!("yard/drafts/{name}");
        home.skill("yard/drafts", name, &format!("Tries a limit.{header}"), "Body.");
        match name {
            "over" => lengthen(&home, &format!("{folder}/SKILL.md"), (2 << 20) + 1),
            "huge" => lengthen(&home, &format!("{folder}/SKILL.md"), 499 << 20),
            "vast" => lengthen(&home, &format!("{folder}/SKILL.md"), 3 * GIB),
            "heavy" => lengthen(&home, &format!("{folder}/data.bin"), 3 * GIB),
            "many" => (0..20_000).for_each(|file| lengthen(&home, &format!("{folder}/{file}"), 0)),
            _ => {}
        }
        assert_refused(&home, &format!("publish {name}"), limit);
        fs::rename(home.at(folder), home.at(name)).unwrap();
        assert_refused(&home, &format!("add ./{name}"), limit);
        assert_refused(&home, &format!("lint ./{name}"), limit);
    }
    assert_refused(&home, "add ./vast/SKILL.md", "2 MiB");
    assert_refused(&home, "lint ./vast/SKILL.md", "2 MiB");
}

#[test]
fn an_archive_past_its_limit_is_refused_by_name() {
    let home = Home::empty();
    python(
        &home,
        "import gzip, tarfile, zipfile
entry = tarfile.TarInfo('big/data.bin')
entry.size = 3 << 30
zeros = gzip.compress(bytes(1 << 20))
open('bomb.tar.gz', 'wb').write(gzip.compress(entry.tobuf()) + zeros * ((3 << 10) + 1))
entry.size = 1 << 20
open('many.tar.gz', 'wb').write((gzip.compress(entry.tobuf()) + zeros) * (3 << 10))
with open('many.tar', 'wb') as archive:
    archive.write(entry.tobuf())
    archive.truncate(3 << 30)
with zipfile.ZipFile('bomb.zip', 'w') as archive:
    for name in 'abc':
        archive.writestr(name, 'small')
        archive.getinfo(name).file_size = 1 << 30",
    );
    // A debug build takes a minute or so to read through 2 GiB.
    let slow = is_soak().then_some("many.tar.gz");
    for archive in ["bomb.tar.gz", "many.tar", "bomb.zip"].into_iter().chain(slow) {
        assert_refused(&home, &format!("add {archive}"), "2 GiB");
    }
}

#[test]
fn a_cloned_project_cannot_exhaust_memory_or_the_stack() {
    let home = Home::empty();
    for file in ["app/skillyard.json", "app/skillyard.lock"] {
        home.write("app/skillyard.json", "{}");
        home.write(file, format!("{{\"x\": {}", "[".repeat(200_000)));
        assert_refused(&home, "project sync --project app", "cannot be read");
        lengthen(&home, file, 3 * GIB);
        assert_refused(&home, "project sync --project app", "16 MiB");
        home.delete(file);
        std::os::unix::fs::symlink("/dev/zero", home.at(file)).unwrap();
        assert_refused(&home, "project sync --project app", "skillyard.");
        home.delete(file);
    }
}

#[test]
fn no_name_or_path_leads_out_of_its_folder() {
    let home = Home::furnished();
    home.write("outside/secret.txt", "The secret.");
    let (outside, yard) = (home.at("outside").display().to_string(), home.open());
    let call = |operation: &str, request| yard.call(operation, request, &super::home::approving());
    let lock: serde_json::Value = serde_json::from_str(&home.read("app/skillyard.lock")).unwrap();
    let before = home.files("outside");

    for (number, way) in
        ["../../outside", "../../../outside", &outside, "..\\..\\outside", "a/../../../outside"]
            .iter()
            .enumerate()
    {
        let (escaped, secret) = (format!("{way}/escaped"), format!("{way}/secret.txt"));
        // As a skill's name, version and link.
        let source = format!("sources/{number}");
        home.write(
            format!("{source}/SKILL.md"),
            format!("---\nname: '{escaped}'\nversion: '{escaped}'\ndescription: Leaves.\n---\n"),
        );
        std::os::unix::fs::symlink(&secret, home.at(format!("{source}/stolen.txt"))).unwrap();
        call("add", json!({ "source": format!("./{source}"), "install": true, "replace": true })).unwrap();
        // As typed.
        for (operation, request) in [
            ("read_file", json!({ "skill": "notes", "path": secret, "version": "draft" })),
            ("read_served", json!({ "name": "notes", "path": secret })),
            ("save_file", json!({ "name": "notes", "path": escaped, "text": "Out." })),
            ("rename_file", json!({ "name": "notes", "path": "references", "to": escaped })),
            ("delete_file", json!({ "name": "notes", "path": secret })),
        ] {
            assert!(call(operation, request).is_err(), "{operation} takes {way}");
        }
        // In a lock.
        let rota = &lock["skills"]["rota"];
        let mut hostile = vec![json!({ &escaped: rota })];
        let folder = json!({ "kind": "project", "folder": way });
        for (key, value) in
            [("version", json!(escaped)), ("tree", json!(way)), ("path", json!(way)), ("source", folder)]
        {
            let mut rota = rota.clone();
            rota[key] = value;
            hostile.push(json!({ "rota": rota }));
        }
        home.write(
            "clone/skillyard.json",
            json!({ "resources": { "skills": ["rota", escaped] } }).to_string(),
        );
        for skills in hostile {
            home.write("clone/skillyard.lock", json!({ "format": 1, "skills": skills }).to_string());
            let refusal = call("project_sync", json!({ "project": "clone" })).unwrap_err();
            assert_eq!(refusal.problem().code.to_string(), "invalid_lock", "{skills}");
        }
    }

    python(
        &home,
        &format!(
            "import tarfile, zipfile
def tar(name, *entries):
    with tarfile.open(name, 'w') as archive:
        for path, kind, target in entries:
            entry = tarfile.TarInfo(path)
            entry.type, entry.linkname = kind, target
            archive.addfile(entry)
tar('0.tar', ('../../../../outside/escaped', tarfile.REGTYPE, ''))
tar('1.tar', ('{outside}/escaped', tarfile.REGTYPE, ''))
tar('2.tar', ('way', tarfile.SYMTYPE, '{outside}'), ('way/escaped', tarfile.REGTYPE, ''))
tar('3.tar', ('stolen', tarfile.LNKTYPE, '{outside}/secret.txt'))
zipfile.ZipFile('4.zip', 'w').writestr('..\\\\..\\\\..\\\\..\\\\outside\\\\escaped', '')"
        ),
    );
    for archive in ["0.tar", "1.tar", "2.tar", "3.tar", "4.zip"] {
        assert_eq!(
            call("add", json!({ "source": archive })).unwrap_err().problem().code.to_string(),
            "unsafe_path",
            "{archive}"
        );
    }

    assert_eq!(home.files("outside"), before);
    let mut paths = walkdir::WalkDir::new(home.home.parent().unwrap())
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    assert_eq!(paths.find(|path| path.ends_with("escaped")), None);
    let objects =
        home.program("git", "-C yard/library.git cat-file --batch-all-objects --batch").output().unwrap();
    let objects = String::from_utf8_lossy(&objects.stdout);
    assert!(objects.contains("Leaves.") && !objects.contains("The secret."));
}
