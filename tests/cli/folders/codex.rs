//! Codex lists a skill once that is global and in a project too. `make interop` asks the real one.

use super::*;
use serde_json::{Value, json};
use std::fs;

const CONFIG: &str = ".codex/config.toml";
const OWN: &str = "# Mine.\r\nmodel = 'o3'  # the best\r\n\r\n[[skills.config]] # also mine\r\nname = 'other'\r\nenabled = false";
const GLOBAL: &str = ".claude/skills/rota";
const IN_APP: &str = "app/.claude/skills/rota";

fn user_with_both(config: Option<&str>) -> User {
    let user = user_with_rota();
    config.iter().for_each(|text| user.write(CONFIG, text));
    user.write("app/README.md", "");
    user.commit("app");
    user.project("app");
    user.ok("project add rota --project app");
    user
}

/// The folders that Skillyard has turned off.
fn turned_off(user: &User, config: &str) -> Vec<String> {
    let text = fs::read_to_string(user.home.join(config)).unwrap_or_default();
    let paths = text.split("# Skillyard").skip(1).map(|entry| entry.split(['"', '\'']).nth(1).unwrap());
    let below_home = paths.map(|path| &path[user.home.as_os_str().len() + 1..]);
    below_home.map(|path| path.trim_end_matches("/SKILL.md").to_owned()).collect()
}

fn times_listed(user: &User, arguments: &str) -> (usize, Value) {
    let mut preview = user.json(&format!("prompt --agent codex {arguments}"));
    let times = each(&preview["skills"], "name").into_iter().filter(|name| *name == "rota").count();
    (times, preview["problems"].take())
}

fn doctors_codes(user: &User) -> Vec<String> {
    each(&user.json("doctor")["problems"], "code").into_iter().map(String::from).collect()
}

#[test]
fn the_projects_folder_is_turned_off_while_it_is_the_same_as_the_global_one() {
    let user = user_with_both(Some(OWN));
    let with_entry = user.read(CONFIG);
    assert!(with_entry.starts_with(OWN));
    assert_eq!(turned_off(&user, CONFIG), [IN_APP]);
    let (times, problems) = times_listed(&user, "--project app");
    assert_eq!((times, each(&problems, "code")), (1, vec!["names_only"]));
    let why = user.json("why rota --agent codex --project app")["agents"][0].take();
    assert_eq!((&why["seen"], each(&why["problems"], "code")), (&json!(true), vec!["names_only"]));
    assert_eq!(doctors_codes(&user), [""; 0]);

    user.ok("project add translate --project app");
    user.ok("stage set one --skills translate --project app");
    for command in [
        "global rota off",
        "disable rota",
        "uninstall rota",
        "forget rota",
        "agents assign rota claude-code",
        "project remove rota --project app",
        "project forget --project app",
        "stage use one --project app",
    ] {
        user.ok(&format!("{command} --yes"));
        assert_eq!(user.read(CONFIG), OWN, "{command}");
        user.ok("undo");
        assert_eq!(user.read(CONFIG), with_entry, "{command}");
    }
    user.ok("stage use one --project app");
    user.ok("stage set two --skills rota --project app");
    assert_eq!(times_listed(&user, "--project app --stage two").0, 1);
}

#[test]
fn the_global_one_is_off_while_the_versions_differ_and_a_file_that_we_made_goes_again() {
    let user = user_with_both(None);
    user.replace(user.draft("rota"), "Share them.", "Split them.");
    user.ok("publish rota");
    user.replace(user.draft("rota"), "Split them.", "Draw lots.");
    user.ok("publish rota");
    assert_eq!(turned_off(&user, CONFIG), [IN_APP]);
    user.ok("pin rota@1 --project app");
    assert_eq!(turned_off(&user, CONFIG), [GLOBAL]);
    user.ok("pin rota@1 --global");
    assert_eq!(turned_off(&user, CONFIG), [IN_APP]);
    user.replace(user.draft("rota"), "Draw lots.", "Take turns.");
    user.ok("try rota --project app");
    assert_eq!(turned_off(&user, CONFIG), [GLOBAL]);
    user.ok("global rota off");
    assert!(!user.home.join(CONFIG).exists());
}

#[test]
fn any_write_turns_it_on_again_once_either_folder_was_written_to_or_has_gone() {
    let changes: [fn(&User); 5] = [
        |user| user.replace(format!("{IN_APP}/SKILL.md"), "Share them.", "Split them."),
        |user| user.write(format!("{IN_APP}/.env"), "TEAM=night"),
        |user| user.replace(SKILL, "Share them.", "Split them."),
        |user| fs::remove_file(user.home.join(".agents/skills/rota")).unwrap(),
        |user| fs::rename(user.home.join("app"), user.home.join("moved")).unwrap(),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let user = user_with_both(Some(OWN));
        change(&user);
        let problems = user.run("doctor --json").document()["problems"].take();
        assert!(each(&problems, "code").contains(&"codex_switch_stale"), "{number}: {problems}");
        if number == 0 {
            assert!(each(&times_listed(&user, "--project app").1, "code").contains(&"codex_switch_stale"));
        }
        user.ok("install translate");
        assert_eq!(user.read(CONFIG), OWN, "{number}");
    }
}

#[test]
fn vendored_folders_and_worktrees_are_turned_off_too() {
    let user = user_with_both(None);
    user.commit("app");
    user.git("app", "worktree add --quiet ../plain");
    user.ok("project vendor --project app");
    user.commit("app");
    user.git("app", "worktree add --quiet ../vendored");
    user.ok("install translate");
    let mut folders = turned_off(&user, CONFIG);
    folders.sort();
    assert_eq!(
        folders,
        ["app/.agents/skills/rota", "plain/.claude/skills/rota", "vendored/.agents/skills/rota"]
    );
    for project in ["app", "plain", "vendored"] {
        assert_eq!(times_listed(&user, &format!("--project {project}")).0, 1, "{project}");
    }
    user.git("app", "worktree remove ../vendored");
    user.ok("uninstall translate");
    assert_eq!(turned_off(&user, CONFIG).len(), 2);
}

#[test]
fn the_users_own_entries_come_first() {
    let user = user_with_both(None);
    let ours = user.read(CONFIG);
    let global = user.home.join(".agents/skills/rota/SKILL.md");
    for own in [
        format!("[[skills.config]]\npath = {global:?}\nenabled = false\n"),
        "[[skills.config]]\nname = 'rota'\nenabled = true\n".to_owned(),
    ] {
        user.write(CONFIG, format!("{own}\n{ours}"));
        user.ok("doctor --fix");
        assert_eq!(user.read(CONFIG), own);
    }
    for changed in [ours.replace("false", "true"), ours.replace("false", "false # Leave this.")] {
        user.write(CONFIG, &changed);
        for command in ["global rota off", "global rota on"] {
            user.ok(command);
            assert_eq!(user.read(CONFIG), changed);
        }
    }
}

#[test]
fn a_config_that_cannot_be_edited_is_reported_and_blocks_nothing() {
    for (text, cause) in
        [("model = \n", "on line 1"), ("skills = { config = [] }\n", "no safe place"), ("", "read-only")]
    {
        let user = user_with_rota();
        user.project("app");
        user.write(CONFIG, text);
        let mut permissions = user.home.join(CONFIG).metadata().unwrap().permissions();
        permissions.set_readonly(cause == "read-only");
        fs::set_permissions(user.home.join(CONFIG), permissions).unwrap();
        let warnings = user.json("project add rota --project app")["warnings"].take();
        assert_has(each(&warnings, "message").concat(), &[CONFIG, cause]);
        assert_eq!((user.read(CONFIG), user.linked("app", "rota").is_some()), (text.to_owned(), true));
        assert_eq!(doctors_codes(&user), ["codex_config_unusable"]);

        fs::remove_file(user.home.join(CONFIG)).unwrap();
        assert_eq!(doctors_codes(&user), ["listed_twice"]);
        user.ok("doctor --fix");
        assert_eq!(turned_off(&user, CONFIG), [IN_APP]);
    }
}

#[test]
fn the_entry_follows_codexs_home() {
    let mut user = user_with_both(Some(OWN));
    user.write("elsewhere/config.toml", "");
    user.set("CODEX_HOME", user.home.join("elsewhere"));
    user.ok("agents use claude-code codex");
    assert_eq!(
        (user.read(CONFIG), turned_off(&user, "elsewhere/config.toml")),
        (OWN.into(), vec![IN_APP.into()])
    );
    user.ok("disable rota");
    assert_eq!(user.read("elsewhere/config.toml"), "");
}
