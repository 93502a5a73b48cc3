//! Sources with files in Git LFS: the real git-lfs, and a server on loopback for its batch API.

use crate::servers::{self, Http, Response};
use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

const TEMPLATE: &str = "deck/assets/blank, wide.pptx";
const INSTALLED: &str = ".claude/skills/deck/assets/blank, wide.pptx";
const POINTER: &str = "version https://git-lfs";

/// Has the repository `served/acme.git`, and serves it.
struct Author {
    user: User,
    server: Http,
    url: String,
}

fn serve_batch(objects: &Path, request: &servers::Request) -> Response {
    let asked: Value = serde_json::from_slice(&request.body).unwrap();
    let answer = |object: &Value| {
        let (mut object, oid) = (object.clone(), object["oid"].as_str().unwrap());
        let path = format!("{}/{}/{oid}", &oid[..2], &oid[2..4]);
        if objects.join(&path).exists() {
            let href = format!("http://{}/objects/{path}", request.header("host"));
            object["actions"] = json!({ "download": { "href": href } });
        } else {
            object["error"] = json!({ "code": 404, "message": "Object does not exist" });
        }
        object
    };
    let all: Vec<_> = asked["objects"].as_array().unwrap().iter().map(answer).collect();
    Response::ok(json!({ "objects": all }).to_string()).header("Content-Type: application/vnd.git-lfs+json")
}

impl Author {
    fn new() -> Self {
        let user = User::new();
        user.skill("served/acme.git", "deck", "Makes decks.", "Start from the blank one.");
        user.git("served/acme.git", "init --quiet --initial-branch main");
        user.git("served/acme.git", "lfs install --local");
        user.git("served/acme.git", "lfs track *.pptx");
        let (root, store) = (user.home.join("served"), user.home.join("served/acme.git/.git/lfs"));
        let server = Http::start(move |request| match request.path.as_str() {
            "/acme.git/info/lfs/objects/batch" => serve_batch(&store.join("objects"), request),
            path if path.starts_with("/objects/") => servers::serve_file(&store, request),
            _ => servers::serve_git(&root, request),
        });
        let author = Self { url: format!("{}/acme.git", server.url), user, server };
        author.push(&[(TEMPLATE, "first slides"), ("talks/keynote.pptx", "no skill's")]);
        author
    }

    fn push(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(path, text)| self.user.write(format!("served/acme.git/{path}"), text));
        self.user.commit("served/acme.git");
    }

    fn lose_objects(&self) {
        fs::remove_dir_all(self.user.home.join("served/acme.git/.git/lfs/objects")).unwrap();
    }

    fn downloads(&self) -> usize {
        self.server.requests().iter().filter(|request| request.path.starts_with("/objects/")).count()
    }
}

/// Leaves only git itself on the PATH.
fn uninstall_lfs(user: &mut User) {
    fs::create_dir_all(user.home.join("bin")).unwrap();
    std::os::unix::fs::symlink("/usr/bin/git", user.home.join("bin/git")).unwrap();
    user.set("PATH", user.home.join("bin"));
}

fn warnings(answer: &Value) -> String {
    answer["warnings"].to_string()
}

#[test]
fn a_skills_files_are_fetched_and_only_when_they_are_needed() {
    let (author, user) = (Author::new(), User::new());
    assert_eq!(user.json(&format!("add {} --install", author.url))["warnings"], json!([]));
    assert_eq!((&*user.read(INSTALLED), author.downloads()), ("first slides", 1));

    author.push(&[("deck/notes.md", "Notes.")]);
    user.ok("update");
    assert_eq!((&*user.read(INSTALLED), author.downloads()), ("first slides", 1));
    author.push(&[(TEMPLATE, "second slides")]);
    user.ok("update");
    assert_eq!(user.read(INSTALLED), "second slides");
}

#[test]
fn a_file_behind_a_link_is_fetched_from_a_repository_on_disk() {
    let (author, user) = (Author::new(), User::new());
    let repository = author.user.home.join("served/acme.git");
    std::os::unix::fs::symlink("../talks", repository.join("deck/talks")).unwrap();
    author.push(&[]);
    user.ok(&format!("add file://{} --install", repository.display()));
    assert_eq!(user.read(".claude/skills/deck/talks/keynote.pptx"), "no skill's");
}

#[test]
fn files_that_a_skill_names_elsewhere_are_fetched() {
    let (author, user) = (Author::new(), User::new());
    let usage = "See [one](../brand/logo.pptx), and all in [these](../themes/).";
    let files = [("brand/logo.pptx", "logo"), ("brand/other.pptx", "other"), ("themes/dark.pptx", "dark")];
    author.push(&[&files[..], &[("deck/usage.md", usage)]].concat());
    assert!(!warnings(&user.json(&format!("add {} --install", author.url))).contains("lfs_pointer"));
    let brought =
        ["brand/logo", "themes/dark"].map(|it| user.read(format!(".claude/skills/deck/_source/{it}.pptx")));
    assert_eq!((brought, author.downloads()), (["logo", "dark"].map(String::from), 3));
}

#[test]
fn without_git_lfs_the_file_is_named_and_a_later_update_brings_it() {
    let (author, mut user) = (Author::new(), User::new());
    uninstall_lfs(&mut user);
    let added = user.json(&format!("add {} --install", author.url));
    assert_has(warnings(&added), &["assets/blank, wide.pptx of deck", "Install git-lfs"]);
    assert_has(user.ok("lint deck"), &["assets/blank, wide.pptx", "Git LFS"]);
    author.push(&[("deck/dark.pptx", "dark slides")]);
    assert_has(user.ok("update --check"), &["dark.pptx of deck is kept in Git LFS"]);
    assert_has(warnings(&user.json("update")), &["dark.pptx of deck"]);

    user.set("PATH", "/usr/bin:/bin");
    assert_eq!(user.json("update")["warnings"], json!([]));
    assert_eq!(user.read(INSTALLED), "first slides");
}

#[test]
fn an_update_never_trades_a_file_for_its_pointer() {
    let (author, user) = (Author::new(), User::new());
    user.ok(&format!("add {} --install", author.url));
    author.lose_objects();
    assert_has(user.ok("update"), &["up to date"]);
    user.ok(&format!("add {}", author.url));
    author.push(&[(TEMPLATE, "second slides")]);
    author.lose_objects();
    let held = user.json("update");
    assert_has(warnings(&held), &["lfs_unavailable", "blank, wide.pptx", "could not fetch"]);
    assert_eq!((&held["summary"], &*user.read(INSTALLED)), (&json!("Nothing was updated"), "first slides"));
}

#[test]
fn a_pointer_in_a_folder_is_named() {
    let (author, user) = (Author::new(), User::new());
    user.git("", &format!("clone --quiet {} clone", author.url));
    assert_has(warnings(&user.json("add clone")), &["blank, wide.pptx of deck", "git lfs pull"]);
}

#[test]
fn a_lock_restores_with_pointers_or_files_as_it_was_made() {
    let author = Author::new();
    let restore = |[locker_has_lfs, mate_has_lfs]: [bool; 2]| {
        let [locker, mate] = [locker_has_lfs, mate_has_lfs].map(|has_lfs| {
            let mut user = User::new();
            if !has_lfs {
                uninstall_lfs(&mut user);
            }
            user
        });
        locker.ok(&format!("add {}", author.url));
        locker.project("app");
        locker.ok("project add deck --project app");
        for file in ["app/skillyard.json", "app/skillyard.lock"] {
            mate.write(file, locker.read(file));
        }
        (mate.run("project sync --project app --yes"), mate)
    };
    for (has_lfs, start) in
        [([false, true], POINTER), ([false, false], POINTER), ([true, true], "first slides")]
    {
        let (ran, mate) = restore(has_lfs);
        ran.exits(0);
        assert!(mate.read(format!("app/{INSTALLED}")).starts_with(start), "{has_lfs:?}");
    }
    let failed = restore([true, false]).0.exits(1);
    assert_has(failed.stdout + &failed.stderr, &["blank, wide.pptx", "git-lfs"]);
}
