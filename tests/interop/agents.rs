//! What Claude Code, Codex, Gemini CLI and OpenCode list to their models.

use crate::support::*;
use crate::tool;
use std::path::Path;

/// One who has all four agents, so that they are the default ones.
fn user() -> User {
    let user = User::new();
    for folder in [".gemini", ".config/opencode"] {
        std::fs::create_dir_all(user.home.join(folder)).unwrap();
    }
    user
}

fn core_skills(user: &User) -> Vec<String> {
    let core = user.json("list --installed --category core");
    each(&core["skills"], "name").into_iter().map(String::from).collect()
}

/// Each agent must list exactly these and the core skills, once each.
#[track_caller]
fn assert_all_see(user: &User, project: Option<&str>, names: &[&str]) {
    let names = names.iter().map(|name| name.to_string());
    assert_all_list(user, project, core_skills(user).into_iter().chain(names).collect());
}

#[track_caller]
fn assert_all_list(user: &User, project: Option<&str>, mut expected: Vec<String>) {
    expected.sort();
    for agent in ["claude", "codex", "gemini", "opencode"] {
        let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-sees"), agent);
        command.arg("--no-builtin").arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
        command.args(project.iter().flat_map(|project| ["--cwd", project]));
        // Codex and Gemini need Node, which is installed beside the other managers.
        command.env("PATH", format!("{}:/usr/bin:/bin", tool("rivals/bin").display()));
        let listed = Ran::of(&mut command).exits(0).stdout;
        assert_eq!(listed.lines().collect::<Vec<_>>(), expected, "{agent}");
    }
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn see_installed_and_published_skills_and_not_disabled_ones() {
    let user = user();
    // Agents miss this one as it is saved: it has a byte order mark and no name.
    user.write("mine/rota/SKILL.md", "\u{feff}---\r\ndescription: Plans a rota.\r\n---\r\nWeekly.\r\n");
    user.skill("mine", "周报助手", "整理本周完成的工作", "写。");
    user.ok("add mine --install");
    user.ok("install translate pdf-extract");
    user.ok("new notes --description 'Takes notes. Use in meetings.'");
    user.ok("publish notes");
    user.ok("new unpublished --description 'Is only a draft.'");
    user.ok("disable pdf-extract");
    assert_all_see(&user, None, &["rota", "周报助手", "translate", "notes"]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn see_a_projects_skills_only_in_that_project() {
    let user = user();
    user.write("app/README.md", "");
    user.commit("app");
    user.project("app");
    user.ok("install translate");
    user.ok("project add csv-analysis pdf-extract translate --project app");
    user.ok("disable pdf-extract");
    assert_all_see(&user, Some("app"), &["csv-analysis", "translate"]);
    assert_all_see(&user, None, &["translate"]);
}

#[test]
#[ignore = "needs the tools of `make interop`"]
fn see_a_vendored_skill_in_a_clone_and_every_skill_once_skillyard_is_gone() {
    let user = user();
    user.write("app/.gitignore", ".claude\n.agents\n");
    user.commit("app");
    user.project("app");
    user.ok("install translate");
    user.ok("project add csv-analysis pdf-extract --project app");
    user.ok("project vendor csv-analysis --project app");
    user.commit("app");
    user.git("", "clone --quiet app clone");
    let core = core_skills(&user);
    std::fs::remove_dir_all(user.home.join("yard")).unwrap();
    assert_all_list(&user, Some("clone"), [&core[..], &["csv-analysis".into(), "translate".into()]].concat());
}

#[test]
#[ignore = "needs the tools of `make interop`, and SKILLYARD_CORPUS"]
fn see_only_the_enabled_skills_of_the_corpus() {
    let user = user();
    user.unpack_corpus();
    user.ok("add corpus");
    user.ok("install cold-email brainstorming systematic-debugging");
    user.ok("disable brainstorming");
    assert_all_see(&user, None, &["cold-email", "systematic-debugging"]);
    user.ok("undo");
    assert_all_see(&user, None, &["brainstorming", "cold-email", "systematic-debugging"]);
}
