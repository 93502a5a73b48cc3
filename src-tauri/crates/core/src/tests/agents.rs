use super::*;
use crate::api;

#[test]
fn the_table_has_every_agent_once_and_each_gets_a_skill() {
    let world = World::with_rota();
    let agents = world.run(api::ListAgents {}).agents;
    let ids: std::collections::BTreeSet<_> = agents.iter().map(|agent| agent.id.clone()).collect();
    assert_eq!((agents.len(), ids.len()), (79, 79));
    world.declare("app", "rota");
    world.run(api::ChooseAgents { agents: ids.into_iter().collect() });
    let roster = crate::agents::Roster::load(&world.yard.library.config, &world.yard.library.state).unwrap();
    for (agent, project) in roster.agents.iter().flat_map(|it| [(it, None), (it, Some(world.at("app")))]) {
        let read: Vec<_> =
            agent.own_folders(project.as_deref()).chain(agent.borrowed_folders(project.as_deref())).collect();
        assert!(read.iter().all(|folder| folder.starts_with(&world.home)), "{read:?}");
        assert!(
            read.is_empty() || read.iter().any(|folder| folder.join("rota/SKILL.md").is_file()),
            "{read:?}"
        );
    }
}

#[test]
fn the_default_agents_are_the_detected_ones_or_else_two() {
    let chosen = |world: &World| -> Vec<_> {
        world.run(api::ListAgents {}).agents.into_iter().filter(|it| it.chosen).map(|it| it.id).collect()
    };
    let world = World::new();
    world.write(".cursor/argv.json", "{}");
    assert_eq!(chosen(&world), ["claude-code", "cursor"]);
    world.delete(".cursor");
    world.delete(".claude");
    assert_eq!(chosen(&world), ["claude-code", "codex"]);
    assert_eq!(world.files(""), Default::default(), "reading writes nothing");
}

#[test]
fn a_variable_moves_the_folder_and_a_window_without_it_does_not_move_it_back() {
    let mut world =
        World::with(|config| drop(config.env.insert("CLAUDE_CONFIG_DIR".into(), "~/work".into())));
    world.skill("source", "rota", "Weekly.");
    world.install("source");
    world.restart(|config| {
        config.env.remove("CLAUDE_CONFIG_DIR");
        config.actor = api::Actor::Window;
    });
    world.run(api::ChooseAgents { agents: names(&["claude-code"]) });
    world.publish_body("rota", "Daily.");
    assert!(world.read("work/skills/rota/SKILL.md").contains("Daily."));
    assert_eq!(world.seen("", "rota"), None);

    world.restart(|config| drop(config.env.insert("CLAUDE_CONFIG_DIR".into(), "~/other".into())));
    assert_eq!(codes(&world.doctor()), ["agent_folder_moved"]);
    world.run(api::ChooseAgents { agents: names(&["claude-code"]) });
    assert!(world.at("other/skills/rota").exists() && !world.at("work/skills/rota").exists());
}

#[test]
fn a_folder_of_the_users_is_an_agent_until_removed() {
    let world = World::with_rota();
    world.declare("app", "rota");
    let bot = |project_folder: &str| api::AddAgent {
        name: "My Bot".into(),
        folder: "~/bot".into(),
        project_folder: Some(project_folder.into()),
    };
    assert_eq!(world.refused(bot("../outside")).code, "invalid_path");
    world.run(bot(".bot/skills/"));
    let linked = || ["bot/rota", "app/.bot/skills/rota"].map(|link| world.at(link).exists());
    assert_eq!(linked(), [true, true]);
    world.run(api::RemoveAgent { agent: "my-bot".into() });
    assert_eq!(linked(), [false, false]);
}
