//! A source with a build of one skill for each agent.

use super::*;
use crate::api;

const FOLDERS: [&str; 3] = [".claude", ".codex", ".gemini"];

fn text(agent: &str) -> String {
    format!("First.\n\nFor {agent}.\n\nLast.")
}

fn installed() -> World {
    let world = World::new();
    for agent in [".agents", ".claude", ".gemini"] {
        world.skill(&format!("source/{agent}/skills"), "polish", &text(agent));
        world.write(format!("source/{agent}/skills/polish/same.txt"), "Same.");
    }
    world.run(api::ChooseAgents { agents: names(&["claude-code", "codex", "gemini-cli"]) });
    assert_eq!(world.install("source").skills.len(), 1);
    world
}

fn bodies(world: &World, project: &str, name: &str) -> [String; 3] {
    let body = |text: String| text.split_once("\n---\n").unwrap().1.trim_end().to_owned();
    FOLDERS.map(|folder| body(world.read(world.at(project).join(format!("{folder}/skills/{name}/SKILL.md")))))
}

fn expected(edit: impl Fn(String) -> String) -> [String; 3] {
    [".claude", ".agents", ".gemini"].map(text).map(edit)
}

#[test]
fn each_agent_gets_its_own_everywhere() {
    let world = installed();
    world.declare("app", "polish");
    world.run(api::Install { skills: names(&["polish"]), alias: Some("shine".into()), ..Default::default() });
    for (project, name) in [("", "polish"), ("app", "polish"), ("", "shine")] {
        assert_eq!(bodies(&world, project, name), expected(|text| text));
    }
    assert!(world.read(".claude/skills/shine/SKILL.md").contains("name: shine"));
    assert!(!world.at(".agents/skills/polish").exists());
    assert_eq!((world.changed_files(), world.doctor()), (vec![], vec![]));
    world.enable("polish", false);
    assert_eq!(world.set_aside(), []);
}

#[test]
fn an_update_an_edit_and_an_undo_reach_each_build() {
    let world = installed();
    for agent in [".agents", ".claude", ".gemini"] {
        world.replace(&format!("source/{agent}/skills/polish/SKILL.md"), "Last.", "Theirs.");
    }
    world.run(api::Update::default());
    let updated = |text: String| text.replace("Last.", "Theirs.");
    assert_eq!(bodies(&world, "", "polish"), expected(updated));
    world.replace(&world.edit("polish"), "First.", "Mine.");
    world.publish("polish");
    assert_eq!(bodies(&world, "", "polish"), expected(|text| updated(text).replace("First.", "Mine.")));
    world.undo();
    assert_eq!(bodies(&world, "", "polish"), expected(updated));
}

#[test]
fn a_change_in_one_agents_folder_is_a_change_to_its_build() {
    let world = installed();
    world.replace(".claude/skills/polish/SKILL.md", "First.", "Better.");
    assert_eq!(world.changed_files(), [".builds/.claude/SKILL.build.md"]);
    world.publish("polish");
    let better =
        |text: String| if text.contains(".claude") { text.replace("First.", "Better.") } else { text };
    assert_eq!((bodies(&world, "", "polish"), world.changed_files()), (expected(better), vec![]));
}

#[test]
fn a_build_that_asks_for_more_waits_for_approval() {
    let world = installed();
    world.replace(
        "source/.claude/skills/polish/SKILL.md",
        "name: polish",
        "name: polish\nallowed-tools: Bash",
    );
    assert_eq!(world.run(api::Update::default()).undelivered, ["polish"]);
    assert!(!world.read(".claude/skills/polish/SKILL.md").contains("Bash"));
}

#[test]
fn a_vendored_skill_has_each_agents_build_and_restores_from_a_clone() {
    let author = installed();
    author.git("", &["init", "--quiet", "app"]);
    author.declare("app", "polish");
    author.run(api::VendorSkills { project: "app".into(), ..Default::default() });
    author.commit("app");
    let teammate = author.teammate();
    let assert_builds = |world: &World| {
        for agent in [".claude", ".agents"] {
            assert!(world.read(format!("app/{agent}/skills/polish/SKILL.md")).contains(&text(agent)));
        }
    };
    assert_builds(&teammate);
    teammate.run(frozen());
    for world in [author, teammate] {
        assert_builds(&world);
        assert_eq!(world.changed_files(), [""; 0]);
        assert_eq!(world.git("app", &["status", "--porcelain"]), "");
    }
}
