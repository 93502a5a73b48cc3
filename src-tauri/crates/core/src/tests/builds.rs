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

/// In `app`, and committed there.
fn vendored() -> World {
    let world = installed();
    world.git("", &["init", "--quiet", "app"]);
    world.declare("app", "polish");
    world.run(api::VendorSkills { project: "app".into(), ..Default::default() });
    world.commit("app");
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
fn the_builds_outlast_one_publish_after_another() {
    let world = installed();
    let draft = world.edit("polish");
    for (old, new) in [("First.", "One."), ("One.", "Two.")] {
        world.replace(&draft, old, new);
        world.publish("polish");
        assert_eq!(bodies(&world, "", "polish"), expected(|text| text.replace("First.", new)));
    }
    for agent in [".agents", ".claude", ".gemini"] {
        world.replace(&format!("source/{agent}/skills/polish/SKILL.md"), "For ", "Now for ");
    }
    world.run(api::Update::default());
    world.publish("polish");
    let updated = |text: String| text.replace("First.", "Two.").replace("For ", "Now for ");
    assert_eq!(bodies(&world, "", "polish"), expected(updated));
}

#[test]
fn an_edit_of_a_line_in_which_builds_differ_replaces_only_that_line() {
    let world = installed();
    world.replace("source/.claude/skills/polish/SKILL.md", "Helps with", "Lets Claude");
    world.run(api::Update::default());
    world.replace(&world.edit("polish"), "For .agents.", "For all.");
    world.publish("polish");
    assert_eq!(bodies(&world, "", "polish"), ["all"; 3].map(text));
    assert!(world.read(".claude/skills/polish/SKILL.md").contains("Lets Claude"));
}

#[test]
fn a_change_in_one_agents_folder_reaches_all_unless_it_is_in_that_builds_own_lines() {
    let world = installed();
    world.replace(".claude/skills/polish/SKILL.md", "First.", "Better.");
    assert_eq!(world.changed_files(), [".builds/.claude/SKILL.build.md"]);
    world.publish("polish");
    let better = |text: String| text.replace("First.", "Better.");
    assert_eq!((bodies(&world, "", "polish"), world.changed_files()), (expected(better), vec![]));

    world.replace(".claude/skills/polish/SKILL.md", "For .claude.", "For Claude.");
    world.publish("polish");
    assert_eq!(bodies(&world, "", "polish"), expected(|text| better(text).replace(".claude.", "Claude.")));
}

#[test]
fn a_file_that_is_deleted_in_a_build_comes_back_with_a_revert_and_goes_with_a_publish() {
    let world = installed();
    for agent in [".agents", ".claude", ".gemini"] {
        world.write(format!("source/{agent}/skills/polish/notes/more.md"), agent);
    }
    world.run(api::Update::default());
    let before = world.files("");
    world.delete(".claude/skills/polish/notes/more.md");
    world.run(api::Revert { skill: "polish".into(), ..Default::default() });
    assert_eq!(world.files(""), before);
    world.delete(".claude/skills/polish/notes/more.md");
    world.publish("polish");
    let left = FOLDERS.iter().flat_map(|folder| world.files(folder).into_keys());
    assert_eq!((left.filter(|path| path.ends_with("more.md")).count(), world.changed_files()), (0, vec![]));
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
    let author = vendored();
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
        assert!(!world.at("app/.codex/skills/polish").exists());
        assert_eq!(world.changed_files(), [""; 0]);
        assert_eq!(world.git("app", &["status", "--porcelain"]), "");
    }
}

/// With a build for OpenCode, which reads Claude Code's folder too.
fn beside_opencode() -> World {
    let world = installed();
    world.skill("source/.opencode/skills", "polish", &text(".opencode"));
    world.run(api::Update::default());
    world.run(api::ChooseAgents { agents: names(&["claude-code", "codex", "gemini-cli", "opencode"]) });
    world
}

/// The texts that OpenCode would choose from.
fn open_to_opencode(world: &World, folders: &[&str]) -> Vec<String> {
    let texts = folders.iter().map(|folder| world.read(format!("{folder}/SKILL.md")));
    texts.filter(|text| text.contains("\nname:")).map(|text| text.lines().nth(6).unwrap().into()).collect()
}

const GLOBAL: [&str; 2] = [".claude/skills/polish", ".config/opencode/skills/polish"];

#[test]
fn opencode_gets_its_own_beside_claude_code_whatever_is_written_there() {
    let world = beside_opencode();
    let assert_apart = || {
        assert_eq!(open_to_opencode(&world, &GLOBAL), ["For .opencode."]);
        assert!(world.seen("", "polish").unwrap().contains("For .claude."));
        assert_eq!((world.changed_files(), world.doctor()), (vec![], vec![]));
    };
    assert_apart();
    world.replace("source/.claude/skills/polish/SKILL.md", "Last.", "Theirs.");
    world.run(api::Update::default());
    assert_apart();
    world.replace(".claude/skills/polish/SKILL.md", "First.", "Wrong.");
    world.run(api::Revert { skill: "polish".into(), ..Default::default() });
    assert_apart();
    world.replace(".claude/skills/polish/SKILL.md", "First.", "Better.");
    world.publish("polish");
    assert_apart();
    let published = world.read(".config/opencode/skills/polish/.builds/.claude/SKILL.build.md");
    assert_eq!(published, skill_text("polish", "Better.\n\nFor .claude.\n\nTheirs."));

    world.write(".claude/skills/polish/SKILL.md", &published);
    assert_eq!(codes(&world.doctor()), ["link_outdated"]);
    world.run(api::Repair {});
    assert_apart();
}

#[test]
fn the_name_comes_back_once_no_agent_needs_it_out() {
    let without_opencode = |world: &World| {
        world.run(api::ChooseAgents { agents: names(&["claude-code"]) });
    };
    let without_builds = |world: &World| {
        for agent in [".agents", ".gemini", ".opencode"] {
            world.skill(&format!("source/{agent}/skills"), "polish", &text(".claude"));
            world.write(format!("source/{agent}/skills/polish/same.txt"), "Same.");
        }
        world.run(api::Update::default());
    };
    for end in [without_opencode, without_builds] {
        for is_set_aside in [false, true] {
            let world = beside_opencode();
            world.write(".claude/skills/polish/state.txt", "Local.");
            world.enable("polish", !is_set_aside);
            end(&world);
            world.enable("polish", true);
            assert_eq!(world.read(".claude/skills/polish/SKILL.md"), skill_text("polish", &text(".claude")));
            assert_eq!(world.read(".claude/skills/polish/state.txt"), "Local.");
            assert_eq!(world.doctor(), []);
        }
    }
}

#[test]
fn a_pin_keeps_each_agents_build() {
    let world = beside_opencode();
    world.replace(&world.edit("polish"), "First.", "One.");
    world.publish("polish");
    world.declare("app", "polish@1");
    world.replace(&world.edit("polish"), "One.", "Two.");
    world.publish("polish");
    let stand_ins = ["app/.claude/skills/polish@1", "app/.opencode/skills/polish@1"];
    assert_eq!(open_to_opencode(&world, &stand_ins), ["For .opencode."]);
    assert_eq!(world.seen("app", "polish@1").unwrap(), text(".claude").replace("First.", "One."));
    assert_eq!((world.changed_files(), world.doctor()), (vec![], vec![]));
}

#[test]
fn a_folder_that_claude_code_shares_keeps_the_name() {
    let world = beside_opencode();
    world.write("app/.agents/skills/.keep", "");
    world.link("app/.claude/skills", "../.agents/skills");
    world.declare("app", "polish");
    assert_eq!(open_to_opencode(&world, &["app/.agents/skills/polish"]), ["For .agents."]);
    assert!(!world.at("app/.opencode").exists());
}

#[test]
fn a_pull_that_updates_a_vendored_skill_is_no_change() {
    let author = vendored();
    let teammate = author.teammate();
    teammate.run(frozen());
    author.replace(&author.edit("polish"), "First.", "Mine.");
    author.publish("polish");
    author.run(api::UpdateProject { project: "app".into(), ..Default::default() });
    author.commit("app");
    teammate.git("app", &["pull", "--quiet"]);
    teammate.run(frozen());
    assert!(teammate.seen("app", "polish").unwrap().starts_with("Mine.\n\nFor .claude."));
    assert_eq!(teammate.changed_files(), [""; 0]);
    assert_eq!(teammate.git("app", &["status", "--porcelain"]), "");
}

#[test]
fn each_build_is_known_again_after_a_lost_database_and_after_being_forgotten() {
    let adopt_again = |world: &mut World| {
        world.run(api::Forget { skills: names(&["polish"]), ..Default::default() });
        world.run(api::Adopt { all: true, ..Default::default() });
    };
    for interrupt in [World::lose_state, adopt_again] {
        let mut world = beside_opencode();
        let before = (world.files(""), world.layout("polish"));
        interrupt(&mut world);
        world.run(api::Repair {});
        assert_eq!((world.files(""), world.layout("polish")), before);
        world.skill("other", "rota", "Weekly.");
        world.install("other");
        assert_eq!(world.layout("rota").iter().filter(|(_, is_link)| !is_link).count(), 1);
        assert_eq!((world.changed_files(), world.doctor()), (vec![], vec![]));
    }
}

#[test]
fn the_builds_come_back_after_a_draft_was_tried() {
    let world = beside_opencode();
    world.write(".gemini/skills/polish/state.txt", "Local.");
    let before = world.files("");
    world.edit("polish");
    for on in [true, false] {
        world.run(api::TryDraft { name: "polish".into(), project: None, on });
        assert_eq!(world.doctor(), []);
    }
    assert_eq!(world.files(""), before);
}

#[test]
fn a_sibling_that_is_the_same_for_all_lies_beside_each_build() {
    let author = beside_opencode();
    for agent in [".agents", ".claude", ".gemini", ".opencode"] {
        author.replace(&format!("source/{agent}/skills/polish/SKILL.md"), "Last.", "Use ../help/list.md.");
        author.skill(&format!("source/{agent}/skills"), "help", "Helps.");
        author.write(format!("source/{agent}/skills/help/list.md"), "");
    }
    author.run(api::Update::default());
    let layout = author.layout("polish");
    assert_eq!(layout.len(), 4);
    assert!(layout.iter().all(|(folder, _)| author.at(folder).join("../help/list.md").is_file()));
    assert_eq!((author.layout("help").len(), author.doctor()), (4, vec![]));
}

#[test]
fn the_builds_come_back_when_a_skill_is_no_longer_vendored() {
    let world = beside_opencode();
    world.git("", &["init", "--quiet", "app"]);
    world.declare("app", "polish");
    world.write("app/.codex/skills/polish/state.txt", "Local.");
    let before = world.layout("polish");
    for off in [false, true] {
        world.run(api::VendorSkills { project: "app".into(), off, ..Default::default() });
        world.commit("app");
    }
    assert_eq!((world.layout("polish"), world.doctor(), world.set_aside()), (before, vec![], vec![]));
    assert_eq!(world.read("app/.codex/skills/polish/state.txt"), "Local.");
}

#[test]
fn an_agent_that_has_only_the_shared_folder_makes_no_other_see_it_twice() {
    let world = beside_opencode();
    world.declare("app", "polish");
    let before = world.layout("polish");
    world
        .run(api::ChooseAgents { agents: names(&["amp", "claude-code", "codex", "gemini-cli", "opencode"]) });
    let in_app = world.layout("polish").into_iter().filter(|(path, _)| path.starts_with("app/"));
    let folders = ["app/.agents/skills/polish", "app/.claude/skills/polish"];
    assert_eq!(Vec::from_iter(in_app.map(|(path, _)| path)), folders);
    assert_eq!((open_to_opencode(&world, &folders), world.doctor()), (vec!["For .agents.".into()], vec![]));
    world.undo();
    assert_eq!(world.layout("polish"), before);
}
