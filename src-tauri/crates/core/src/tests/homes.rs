//! A plain folder stands in for a home inside WSL.

use super::*;
use crate::api;

fn home(name: &str, folder: &str) -> api::AddHome {
    api::AddHome { name: name.into(), folder: folder.into(), agents: Vec::new() }
}

fn with_two_homes() -> World {
    let world = World::with_rota();
    world.write("wsl/.claude/settings.json", "{}");
    world.write("wsl/.codex/config.toml", "");
    world.run(home("Ubuntu", "wsl"));
    world
}

const THERE: [&str; 2] = ["wsl/.claude/skills/rota", "wsl/.agents/skills/rota"];

#[test]
fn the_agents_of_another_home_get_real_folders_and_no_link_leads_there() {
    let world = with_two_homes();
    let agents = world.run(api::ListAgents {}).agents.into_iter().filter(|agent| agent.chosen);
    assert_eq!(
        agents.map(|it| it.name).collect::<Vec<_>>(),
        ["Claude Code", "Claude Code (Ubuntu)", "Codex (Ubuntu)"]
    );
    world.publish_body("rota", "Daily.");
    for folder in THERE.iter().chain(&[".claude/skills/rota"]) {
        assert!(
            !world.at(folder).is_symlink() && world.read(format!("{folder}/SKILL.md")).contains("Daily."),
            "{folder}"
        );
    }
    world.replace("wsl/.claude/skills/rota/SKILL.md", "Daily.", "Hourly.");
    assert_eq!(world.changed_files(), ["SKILL.md"]);
    world.run(api::RemoveAgent { agent: "codex@ubuntu".into() });
    assert_eq!(THERE.map(|folder| world.at(folder).exists()), [true, false]);
    assert_eq!(world.doctor(), []);
}

#[test]
fn pins_and_manual_only_reach_it() {
    let world = with_two_homes();
    world.run(api::ChooseAgents { agents: names(&["claude-code@ubuntu"]) });
    world.publish_body("rota", "First.");
    world.declare("app", "rota");
    world.run(api::Pin { skill: "rota".into(), version: Some("1".into()), project: Some("app".into()) });
    world.publish_body("rota", "Second.");
    assert!(world.read("app/.claude/skills/rota@1/SKILL.md").contains("First."));
    assert!(world.read("app/.claude/settings.local.json").contains("rota"));
    world.run(api::SetManual { skills: names(&["rota"]), on: true });
    assert!(world.read("wsl/.claude/settings.json").contains("rota"));
    assert_eq!(world.doctor(), []);
}

#[test]
fn one_that_is_away_is_not_made_again_and_catches_up() {
    let world = with_two_homes();
    world.write("wsl/.claude/skills/rota/cache.db", "mine");
    std::fs::rename(world.at("wsl"), world.at("off")).unwrap();
    world.publish_body("rota", "Monthly.");
    assert!(!world.at("wsl").exists());
    // As where it was mounted.
    std::fs::create_dir(world.at("wsl")).unwrap();
    world.publish_body("rota", "Daily.");
    world.run(api::SetManual { skills: names(&["rota"]), on: true });
    assert_eq!(codes(&world.doctor()), ["folder_away"]);
    assert!(world.read(".claude/skills/rota/SKILL.md").contains("Daily."));
    std::fs::remove_dir(world.at("wsl")).unwrap();
    std::fs::rename(world.at("off"), world.at("wsl")).unwrap();
    world.run(api::Repair {});
    assert!(THERE.iter().all(|folder| world.read(format!("{folder}/SKILL.md")).contains("Daily.")));
    assert_eq!((world.read("wsl/.claude/skills/rota/cache.db"), world.doctor()), ("mine".into(), Vec::new()));
}

#[test]
fn a_folder_that_is_no_other_home_is_refused() {
    let world = with_two_homes();
    world.write("empty/notes.txt", "");
    world.write("second/.codex/config.toml", "");
    let refusals =
        [home("A", "gone"), home("A", "~"), home("A", "empty"), home("A", "wsl"), home("Ubuntu", "second")];
    let refusals = refusals.map(|request| world.refused(request));
    assert_eq!(codes(&refusals), ["not_a_folder", "name_in_use", "no_agent", "name_in_use", "name_in_use"]);
    assert!(!world.run(home("Ubuntu", "wsl")).changed);
}

#[test]
fn adopted_skills_go_there_and_its_own_stay_when_it_is_removed() {
    let world = World::new();
    world.skill(".claude/skills", "mine", "Here.");
    world.write(".codex/config.toml", "");
    world.skill("wsl/.claude/skills", "theirs", "There.");
    let adopt = || world.run(api::Adopt { all: true, ..Default::default() });
    adopt();
    world.run(home("Ubuntu", "wsl"));
    adopt();
    world.run(api::ChooseAgents { agents: Vec::new() });
    assert!(world.read("wsl/.claude/skills/mine/SKILL.md").contains("Here."));
    world.run(api::RemoveAgent { agent: "claude-code@ubuntu".into() });
    assert!(world.read("wsl/.claude/skills/theirs/SKILL.md").contains("There."));
    assert!(!world.at("wsl/.claude/skills/mine").exists() && !world.show("theirs").skill.installed);
    world.undo();
    assert!(world.show("theirs").skill.installed && world.doctor().is_empty());
}

#[cfg(unix)]
#[test]
fn a_folder_that_was_moved_and_linked_back_has_no_new_skills() {
    let world = World::with_rota();
    std::fs::rename(world.at(".claude"), world.at("dotfiles")).unwrap();
    world.link(".claude", world.at("dotfiles"));
    assert_eq!(world.changes().new, []);
}
