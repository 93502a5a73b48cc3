//! Secrets stay at home. All of them here are made up as the tests run.

mod entering;
mod leaving;
mod planted;
mod purging;
mod tokens;

use crate::support::*;
use std::path::Path;

const MAIL: &str = ".claude/skills/mail";
const DRAFT: &str = "yard/drafts/mail";

fn random(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(|| random.alphanumeric()).take(length).collect()
}

/// In the form of GitHub's.
fn token(seed: u64) -> String {
    format!("ghp_{}", random(seed, 36))
}

fn with_mail() -> User {
    let user = User::new();
    user.ok("new mail --description 'Sends mail. Use for letters.' --path");
    user.ok("publish mail --notes First");
    user
}

fn append(user: &User, path: &str, line: &str) {
    user.write(path, user.read(path) + line + "\n");
}

fn revise(user: &User, line: &str) {
    append(user, user.draft("mail").to_str().unwrap(), line);
    user.ok(&format!("publish mail --notes '{}'", line.split(' ').next().unwrap()));
}

/// As a version of the first release could have it.
fn publish_env(user: &User, password: &str) {
    user.write(user.draft("mail").with_file_name(".env"), format!("PASSWORD={password}\n"));
    user.ok("publish mail --include .env --notes Settings");
}

fn files_of(user: &User, skill: &str) -> Vec<String> {
    serde_json::from_value(user.json(&format!("show {skill}"))["files"].take()).unwrap()
}

/// An empty repository beside the user's home, and its address.
fn remote(user: &User, name: &str) -> String {
    user.git("", &format!("init --quiet --bare --initial-branch main {name}.git"));
    format!("file://{}/{name}.git", user.home.display())
}

/// Every object in a repository, whether or not anything refers to it.
fn objects(user: &User, repository: impl AsRef<Path>) -> String {
    let mut git = user.program("git", "cat-file --batch-all-objects --batch");
    let output = git.current_dir(user.home.join(repository)).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn library(user: &User) -> String {
    objects(user, "yard/library.git")
}

/// The content of each file at or under `path`, and of each file in the zips among them.
fn contents(user: &User, path: &str) -> String {
    let mut all = String::new();
    for entry in walkdir::WalkDir::new(user.home.join(path)).into_iter().flatten() {
        let bytes = match entry.path().extension() {
            _ if !entry.path().is_file() => continue,
            Some(kind) if kind == "zip" => {
                let script = "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); print([z.read(n) for n in z.namelist()])";
                Ran::of(user.program("python3", "-c").arg(script).arg(entry.path()))
                    .exits(0)
                    .stdout
                    .into_bytes()
            }
            _ => std::fs::read(entry.path()).unwrap(),
        };
        all += &String::from_utf8_lossy(&bytes);
    }
    all
}
