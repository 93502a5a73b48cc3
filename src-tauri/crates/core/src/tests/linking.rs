use super::*;
use crate::{Yard, api};
use std::collections::BTreeSet;

fn install_rota() -> api::Install {
    api::Install { skills: names(&["rota"]), ..Default::default() }
}

#[test]
fn nothing_of_the_users_is_replaced_and_all_clashes_are_told_at_once() {
    let world = World::new();
    let clashing = ["category", "dangling", "file", "link"];
    clashing.iter().chain(&["free"]).for_each(|name| world.skill("source", name, "Ours."));
    world.skill(".claude/skills/category", "inner", "Theirs.");
    world.link(".claude/skills/dangling", "/nowhere");
    world.write(".claude/skills/file", "Theirs.");
    world.skill("own", "link", "Theirs.");
    world.link(".claude/skills/link", world.at("own/link"));
    let before = world.files("");
    let add = api::Add { source: "./source".into(), install: true, ..Default::default() };
    let refusal = world.refused(add.clone());
    assert_eq!(refusal.details.iter().map(|it| it.skill.as_deref().unwrap()).collect::<Vec<_>>(), clashing);
    assert_eq!((world.files(""), world.list()), (before.clone(), vec![]));

    world.moving_aside(add);
    assert!(clashing.iter().all(|name| world.seen("", name).unwrap() == "Ours."));
    world.undo();
    assert_eq!(world.files(""), before);
}

#[test]
fn a_folder_that_took_a_links_place_is_never_removed() {
    let world = World::with_rota_for_two();
    world.delete(".agents/skills/rota");
    world.skill(".agents/skills", "rota", "Mine.");
    assert_eq!(codes(&world.doctor()), ["in_the_way"]);
    assert_eq!(codes(&world.publish_body("rota", "Daily.").outcome.warnings), ["in_the_way"]);
    world.run(api::Repair {});
    world.moving_aside(api::Repair {});
    assert_eq!(world.read(".agents/skills/rota/SKILL.md"), skill_text("rota", "Daily."));
    world.undo();
    world.run(api::Uninstall { skills: names(&["rota"]) });
    assert_eq!(world.read(".agents/skills/rota/SKILL.md"), skill_text("rota", "Mine."));
}

#[test]
fn a_library_that_overlaps_an_agents_folder_is_refused() {
    let world = World::new();
    world.skill(".claude/skills", "rota", "Mine.");
    world.link("elsewhere", world.at(".claude/skills"));
    let before = world.files("");
    for home in [".claude/skills", ".claude/skills/yard", ".claude", "elsewhere"] {
        let error = Yard::open(config(&world.home, &[("SKILLYARD_HOME", home)])).err().unwrap();
        assert_eq!(error.problem().code, "overlapping_home", "{home}");
    }
    assert_eq!(world.files(""), before);
    // An agent's folder that is not there yet, below a link.
    world.link("away", world.at("yard"));
    let moved = config(&world.home, &[("CLAUDE_CONFIG_DIR", "away/not/yet")]);
    assert_eq!(Yard::open(moved).err().unwrap().problem().code, "overlapping_home");
    let inside = api::AddAgent { name: "Bot".into(), folder: "yard/drafts".into(), project_folder: None };
    assert_eq!(world.refused(inside).code, "overlapping_home");
}

#[test]
fn a_projects_folder_that_is_linked_into_the_library_gets_nothing() {
    let world = World::with_rota();
    let draft = world.edit("rota");
    world.link("app/.claude/skills", world.at("yard/drafts"));
    world.declare("app", "rota");
    world.enable("rota", false);
    assert!(world.at(draft).is_file());
    assert!(codes(&world.doctor()).contains(&"overlapping_home"));
}

#[test]
fn folders_linked_to_each_other_or_into_dotfiles_get_one_folder() {
    let world = World::new();
    world.skill("dotfiles/skills", "mine", "Mine.");
    world.link(".claude/skills", "../dotfiles/skills");
    world.link(".agents/skills", world.at(".claude/skills"));
    world.skill("source", "rota", "Weekly.");
    world.add("source");
    let before = world.files("");
    let installed = world.run(api::Install { agents: names(&["claude-code", "codex"]), ..install_rota() });
    assert_eq!((installed.links.len(), world.seen("", "rota").unwrap()), (1, "Weekly.".into()));
    world.run(api::SetAgentCopies { agent: "codex".into(), on: true });
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("Weekly.".into(), vec![]));
    world.enable("rota", false);
    assert_eq!(world.files(""), before);
}

#[test]
fn an_agents_folder_can_be_moved_into_dotfiles_later() {
    let world = World::with_rota();
    std::fs::rename(world.at(".claude/skills"), world.at("dotfiles")).unwrap();
    world.link(".claude/skills", world.at("dotfiles"));
    world.run(api::Repair {});
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("Weekly.".into(), vec![]));
    world.enable("rota", false);
    assert_eq!(world.seen("", "rota"), None);
}

#[test]
fn doctor_names_each_kind_of_damage_and_repair_mends_it() {
    type Damage = fn(&World);
    let cases: [(&str, Damage); 6] = [
        ("link_missing", |world| world.delete(".agents")),
        ("link_missing", |world| [".claude/skills", ".agents"].iter().for_each(|it| world.delete(it))),
        ("link_dangling", |world| {
            world.delete(".agents/skills/rota");
            world.link(".agents/skills/rota", "../../gone/rota");
        }),
        ("file_missing", |world| world.delete(".claude/skills/rota/SKILL.md")),
        ("draft_missing", |world| world.delete("yard/drafts/rota")),
        ("link_outdated", |world| {
            world.delete(".agents/skills/rota");
            world.link(".agents/skills/rota", world.at("yard/drafts/rota"));
        }),
    ];
    for (code, damage) in cases {
        let world = World::with_rota_for_two();
        world.publish_body("rota", "Daily.");
        let before = (world.files(""), world.files("yard/drafts"));
        damage(&world);
        let doctor = world.doctor();
        assert_eq!(BTreeSet::from_iter(codes(&doctor)), [code].into());
        world.run(api::Repair {});
        assert_eq!((world.doctor(), world.seen("", "rota").unwrap()), (vec![], "Daily.".into()), "{code}");
        assert_eq!((world.files(""), world.files("yard/drafts")), before, "{code}");
    }
}

#[test]
fn publishing_a_deleted_draft_says_how_to_get_it_back() {
    let world = World::with_rota();
    world.edit("rota");
    world.delete("yard/drafts/rota");
    let refusal = world.yard.call("publish", serde_json::json!({ "name": "rota" }), &Default::default());
    assert_eq!(refusal.unwrap_err().problem().code, "draft_missing");
}

#[test]
fn a_place_that_fails_blocks_no_other() {
    let world = World::new();
    world.write(".agents", "A file where a folder should be.");
    world.skill("source", "rota", "Weekly.");
    world.add("source");
    let outcome = world.run(api::Install { agents: names(&["codex", "claude-code"]), ..install_rota() });
    assert_eq!(
        (codes(&outcome.failures), world.seen("", "rota").unwrap()),
        (vec!["link_failed"], "Weekly.".into())
    );
    world.delete(".agents");
    world.run(api::Repair {});
    assert!(world.at(".agents/skills/rota/SKILL.md").is_file());
}

#[test]
fn another_agent_gets_the_real_folder_if_the_first_ones_place_fails() {
    let world = World::new();
    world.write(".claude/skills", "A file where a folder should be.");
    world.skill("source", "rota", "Weekly.");
    world.add("source");
    let agents = names(&["codex", "claude-code", "windsurf"]);
    assert_eq!(codes(&world.run(api::Install { agents, ..install_rota() }).failures), ["link_failed"]);
    assert_eq!(world.layout("rota").iter().filter(|(_, is_link)| !is_link).count(), 1);
    world.delete(".claude/skills");
    world.run(api::Repair {});
    assert_eq!((world.seen("", "rota").unwrap(), world.layout("rota").len()), ("Weekly.".into(), 3));
}

#[cfg(unix)]
#[test]
fn a_folder_on_a_drive_that_is_away_waits_and_blocks_no_other() {
    let world = World::new();
    world.write("drive/skills/.keep", "");
    world.link(".claude/skills", world.at("drive/skills"));
    world.run(api::ChooseAgents { agents: names(&["claude-code", "codex"]) });
    world.skill("source", "rota", "Weekly.");
    world.install("source");
    world.declare("app", "rota");
    world.write(".claude/skills/rota/state.txt", "Mine.");
    std::fs::rename(world.at("drive"), world.at("unplugged")).unwrap();

    assert_eq!(codes(&world.publish_body("rota", "Daily.").outcome.failures), ["folder_away"]);
    assert_eq!((world.seen("app", "rota").unwrap(), world.at("drive").exists()), ("Daily.".into(), false));
    assert_eq!(codes(&world.changes().problems), ["folder_away"]);
    std::fs::rename(world.at("unplugged"), world.at("drive")).unwrap();
    world.run(api::Repair {});
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
    assert_eq!((world.read(".agents/skills/rota/state.txt"), world.doctor()), ("Mine.".into(), vec![]));
}

#[test]
fn a_skill_goes_into_as_few_folders_as_let_each_agent_see_it_once() {
    let cases: [(&[&str], &[_]); 7] = [
        (&["antigravity-cli", "antigravity-2"], &[(".gemini/config", false)]),
        (&["claude-code", "codex", "gemini-cli", "opencode"], &[(".agents", true), (".claude", false)]),
        (&["gemini-cli", "codex"], &[(".agents", false)]),
        (&["gemini-cli"], &[(".gemini", false)]),
        (&["opencode", "claude-code"], &[(".claude", false)]),
        (&["gemini-cli", "claude-code"], &[(".claude", false), (".gemini", true)]),
        (&["kiro-cli", "codex"], &[(".agents", false), (".kiro", false)]),
    ];
    let world = World::with_rota();
    for (agents, expected) in cases {
        world.enable("rota", false);
        world.run(api::Install { agents: names(agents), ..install_rota() });
        let expected = expected.iter().map(|(top, is_link)| (format!("{top}/skills/rota"), *is_link));
        assert_eq!(world.layout("rota"), expected.collect::<Vec<_>>(), "{agents:?}");
    }
}

#[test]
fn an_agent_that_asks_for_its_own_folder_takes_none_from_the_others() {
    let world = World::with_rota_for_two();
    world.run(api::SetAgentCopies { agent: "codex".into(), on: true });
    world.publish_body("rota", "Daily.");
    assert!(world.layout("rota").iter().all(|(_, is_link)| !is_link) && world.doctor().is_empty());
}

#[test]
fn opencode_gets_its_own_folder_if_it_is_told_to_pass_over_claude_codes() {
    let world =
        World::with(|it| drop(it.env.insert("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS".into(), "1".into())));
    world.run(api::ChooseAgents { agents: names(&["claude-code", "opencode"]) });
    world.skill("source", "rota", "Weekly.");
    world.install("source");
    assert!(world.at(".config/opencode/skills/rota/SKILL.md").is_file());
}

#[test]
fn a_script_that_asks_whether_it_is_the_main_module_is_never_behind_a_link() {
    let world = World::with_rota_for_two();
    let script = "if (import.meta.url === `file://${process.argv[1]}`) main();";
    world.write("source/rota/scripts/run.mjs", script);
    world.consenting(api::Consent::All, api::Update::default()).unwrap();
    assert!(world.layout("rota").iter().all(|(_, is_link)| !is_link));
    world.undo();
    assert!(world.at(".agents/skills/rota").is_symlink());
}

#[cfg(unix)]
#[test]
fn siblings_are_reached_through_each_agents_path_and_no_link_names_this_machine() {
    let world = World::with_rota_for_two();
    world.skill("source", "rules", "Be brief.");
    world.install("source");
    for top in [".claude", ".agents"] {
        assert!(world.read(format!("{top}/skills/rota/../rules/SKILL.md")).contains("Be brief."));
    }
    assert_eq!(
        world.at(".agents/skills/rota").read_link().unwrap().to_str(),
        Some("../../.claude/skills/rota")
    );
}

#[test]
fn a_core_skill_is_always_global() {
    let world = World::with_rota();
    let global_off = api::SetGlobal { skills: names(&["rota"]), on: false };
    world.run(global_off.clone());
    assert_eq!(world.seen("", "rota"), None);
    world.run(api::SetCategory { skills: names(&["rota"]), category: Some("Core".into()) });
    assert!(world.seen("", "rota").is_some() && world.show("rota").skill.global);
    assert_eq!(world.refused(global_off).code, "core_is_global");
}

#[test]
fn a_switch_for_many_installs_nothing_and_takes_no_name() {
    let world = World::with_rota();
    world.skill("second", "rota", "Second.");
    world.skill("second", "notes", "Briefly.");
    let skills: Vec<_> = world.add("second").skills.into_iter().map(|skill| skill.id).collect();
    let switch = |on| api::SetEnabled { skills: skills.clone(), on };
    assert_eq!(world.refused(switch(true)).code, "not_installed");
    world.run(api::Install { skills: names(&["notes"]), ..Default::default() });
    world.run(switch(false));
    assert_eq!([world.seen("", "rota"), world.seen("", "notes")], [Some("Weekly.".into()), None]);
    assert_eq!(codes(&world.run(switch(true)).warnings), ["shadowed"]);
    assert_eq!(
        [world.seen("", "rota"), world.seen("", "notes")],
        [Some("Weekly.".into()), Some("Briefly.".into())]
    );
}

#[test]
fn another_sources_namesake_does_not_inherit_an_install() {
    let world = World::with_rota();
    world.skill("second", "rota", "Never chosen.");
    world.add("second");
    world.run(api::RemoveSource { source: "source".into() });
    assert_eq!((world.seen("", "rota"), world.show("rota").skill.installed), (None, false));
}
