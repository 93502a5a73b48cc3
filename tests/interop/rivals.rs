//! Adopting what the real `skills` (npm) and `gh skill` installed, and giving them skills to install.

use crate::support::*;
use crate::tool;
use serde_json::json;

/// Runs another manager with no network.
fn rival(user: &User, folder: &str, command: &str) {
    let mut offline = user.program("unshare", &format!("--map-root-user --net {command}"));
    offline.env("PATH", format!("{}:/usr/bin:/bin:/usr/sbin:/sbin", tool("rivals/bin").display()));
    Ran::of(offline.current_dir(user.home.join(folder))).exits(0);
}

/// Returns the user and the path of a repository with two skills.
fn user_with_upstream() -> (User, String) {
    let user = User::new();
    for name in ["rota", "notes"] {
        user.skill("upstream/skills", name, "Helps at home.", "Weekly.");
        user.write(format!("upstream/skills/{name}/references/more.md"), "More.\n");
    }
    user.commit("upstream");
    let path = user.home.join("upstream").display().to_string();
    (user, path)
}

/// Adopts `rota` from `place`, undoes that, adopts again, and takes an update from the recovered source.
#[track_caller]
fn adopts_with_its_source(user: &User, place: &str, source: &str) {
    let file = format!("{place}/rota/SKILL.md");
    let (before, text) = (user.files(""), user.read(&file));
    let real = user.home.join(&file).canonicalize().unwrap();
    let found = user.json("adopt --list");
    assert_eq!(each(&found["skills"], "name"), ["rota"], "copies and links fold into one skill");

    let adopted = user.json("adopt --all");
    assert_eq!(each(&adopted["skills"], "name"), ["rota"]);
    assert!(each(&adopted["skills"], "source")[0].starts_with(source), "{adopted:#}");
    assert_eq!(user.home.join(&file).canonicalize().unwrap(), real, "adopting moves nothing");
    assert_eq!(user.read(&file), text);
    assert_eq!(user.json("doctor")["problems"], json!([]));

    user.ok("undo");
    let mut after = user.files("");
    after.retain(|path, content| before.contains_key(path) || content != b"folder");
    assert!(after == before, "undo did not leave the folders as they were");

    user.ok("adopt --all");
    assert_eq!(user.json("update --check")["updates"], json!([]));
    user.replace("upstream/skills/rota/SKILL.md", "Weekly.", "Daily.");
    user.commit("upstream");
    assert_eq!(each(&user.json("update")["updated"], "name"), ["rota"]);
    assert_has(user.read(&file), &["Daily."]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn from_the_skills_cli_with_a_folder() {
    let (user, upstream) = user_with_upstream();
    rival(&user, "", &format!("skills add {upstream} -g -a claude-code codex -s rota -y"));
    adopts_with_its_source(&user, ".claude/skills", &upstream);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn from_the_skills_cli_with_a_git_repository() {
    let (user, upstream) = user_with_upstream();
    // In a project, because a global install from a file URL records no source.
    user.project("app");
    rival(&user, "app", &format!("skills add file://{upstream} -a claude-code codex -s rota -y"));
    adopts_with_its_source(&user, "app/.claude/skills", &format!("file://{upstream}"));
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn from_the_skills_cli_in_a_project() {
    let (user, upstream) = user_with_upstream();
    user.project("app");
    rival(&user, "app", &format!("skills add {upstream} -a claude-code codex -s rota -y"));
    adopts_with_its_source(&user, "app/.claude/skills", &upstream);
    assert_eq!(user.linked("", "rota"), None);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn from_gh_skill() {
    let (user, upstream) = user_with_upstream();
    rival(
        &user,
        "",
        &format!("gh skill install {upstream} rota --from-local --agent claude-code --scope user"),
    );
    adopts_with_its_source(&user, ".claude/skills", &upstream);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn a_project_of_the_skills_cli_is_imported_with_its_copies_or_from_its_lock_alone() {
    let (origin, upstream) = user_with_upstream();
    let user = User::new();
    user.git("", "init --quiet app");
    rival(&user, "app", &format!("skills add file://{upstream} -a claude-code codex -s rota notes -y"));
    user.write("bare/skills-lock.json", user.read("app/skills-lock.json"));
    for project in ["app", "bare"] {
        assert_eq!(user.json(&format!("project import --project {project}"))["warnings"], json!([]));
        assert_eq!(user.json(&format!("project check --project {project}"))["problems"], json!([]));
        assert_eq!(user.linked(project, "rota").unwrap(), origin.read("upstream/skills/rota/SKILL.md"));
    }
    assert_eq!(user.read("app/skillyard.lock"), user.read("bare/skillyard.lock"));
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_skills_cli_installs_the_latest_standing_versions_from_a_team_repository() {
    let (ann, upstream) = user_with_upstream();
    ann.git("", "init --quiet --bare --initial-branch main acme.git");
    let url = format!("file://{}", ann.home.join("acme.git").display());
    for command in [&format!("add {upstream}"), &format!("remote add acme {url} --team"), "share notes"] {
        ann.ok(command);
    }
    for (old, new) in [("Weekly.", "Daily."), ("Daily.", "Hourly."), ("Hourly.", "Never.")] {
        ann.replace(ann.draft("rota"), old, new);
        ann.ok("publish rota");
    }
    for command in ["share rota", "team withdraw rota@3 --reason Wrong", "team withdraw notes@1 --reason Old"]
    {
        ann.ok(command);
    }

    let outsider = User::new();
    rival(&outsider, "", &format!("skills add {url} --full-depth -g -a claude-code -s '*' -y"));
    assert_eq!(std::fs::read_dir(outsider.home.join(".claude/skills")).unwrap().count(), 1);
    assert_has(outsider.read(".claude/skills/rota/SKILL.md"), &["Hourly."]);
    assert_eq!(outsider.read(".claude/skills/rota/references/more.md"), "More.\n");
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn the_skills_cli_installs_from_our_static_index() {
    let (author, _) = user_with_upstream();
    let long = format!("references/{}/周报.md", "deep".repeat(30));
    author.write(format!("upstream/skills/rota/{long}"), "Far.\n");
    author.ok("add upstream");
    let user = User::new();
    author.ok(&format!("site rota notes csv-analysis --to {}/public", user.home.display()));
    let script = "ip link set lo up
        python3 -m http.server --bind 127.0.0.1 --directory public 8000 &
        curl --silent --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null http://127.0.0.1:8000
        skills add http://127.0.0.1:8000 -g -a claude-code -s rota csv-analysis -y";
    let script = shell_words::quote(script);
    rival(&user, "", &format!("--pid --kill-child sh -ec {script}"));
    assert!(user.files(".claude/skills/rota/") == author.files("upstream/skills/rota"));
    assert_has(user.read(".claude/skills/csv-analysis/scripts/profile_csv.py"), &["csv"]);
    assert!(!user.home.join(".claude/skills/notes").exists());
}
