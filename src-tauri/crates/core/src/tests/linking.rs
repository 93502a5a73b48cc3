use super::*;
use crate::Yard;
use crate::api;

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
    world.link(".claude/skills/link", world.at("source/link"));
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
    let world = World::with_rota();
    world.delete(".claude/skills/rota");
    world.skill(".claude/skills", "rota", "Mine.");
    assert_eq!(codes(&world.doctor()), ["in_the_way"]);
    assert_eq!(codes(&world.publish_body("rota", "Daily.").outcome.warnings), ["in_the_way"]);
    world.run(api::Repair {});
    world.run(api::Uninstall { skills: names(&["rota"]) });
    assert_eq!(world.seen("", "rota").unwrap(), "Mine.");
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
fn folders_linked_to_each_other_or_into_dotfiles_get_one_link() {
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
        ("link_missing", |world| world.delete(".claude")),
        ("link_dangling", |world| world.delete("yard/store/rota")),
        ("file_missing", |world| world.delete(".claude/skills/rota/SKILL.md")),
        ("draft_missing", |world| world.delete("yard/drafts/rota")),
        ("stray_link", |world| {
            world.link(".cursor/skills/rota", world.at(".claude/skills/rota").read_link().unwrap())
        }),
        ("link_outdated", |world| {
            world.delete(".claude/skills/rota");
            world.link(".claude/skills/rota", world.at("yard/drafts/rota"));
        }),
    ];
    for (code, damage) in cases {
        let world = World::with_rota();
        world.publish_body("rota", "Daily.");
        let before = (world.files(""), world.files("yard/drafts"));
        damage(&world);
        assert_eq!(codes(&world.doctor()), [code]);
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
fn files_written_through_a_link_follow_it_to_each_version() {
    let world = World::with_rota();
    world.write(".claude/skills/rota/templates/mine.md", "First.");
    world.skill("source", "rota", "Updated.");
    world.run(api::Update::default());
    world.write(".claude/skills/rota/templates/mine.md", "Second.");
    world.enable("rota", false);
    world.publish_body("rota", "Daily.");
    world.enable("rota", true);
    assert_eq!(world.read(".claude/skills/rota/templates/mine.md"), "Second.");
    assert_eq!((world.show("rota").files, world.doctor()), (names(&["SKILL.md"]), vec![]));
}

#[test]
fn an_edit_through_a_link_outlives_the_next_publish() {
    let world = World::with_rota();
    world.publish_body("rota", "One.\n\nTwo.\n\nThree.");
    world.replace(".claude/skills/rota/SKILL.md", "One.", "One, by hand.");
    let published = world.publish_body("rota", "One.\n\nTwo.\n\nThree, in the draft.");
    assert_eq!(codes(&published.outcome.warnings), ["edited_through_link"]);
    world.run(api::SettleEdits { name: "rota".into(), keep: true });
    world.publish("rota");
    assert_eq!(world.seen("", "rota").unwrap(), "One, by hand.\n\nTwo.\n\nThree, in the draft.");
    world.run(api::Pin { skill: "rota".into(), version: Some("1".into()), project: None });
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("One.\n\nTwo.\n\nThree.".into(), vec![]));
}

fn with_notes_written_here_and_upstream() -> World {
    let world = World::with_rota();
    world.write(".claude/skills/rota/notes.md", "Mine.\n");
    world.write("source/rota/notes.md", "Theirs.\n");
    world.run(api::Update::default());
    world
}

#[test]
fn a_written_file_that_the_next_version_also_has_is_offered_as_an_edit() {
    let world = with_notes_written_here_and_upstream();
    world.run(api::SettleEdits { name: "rota".into(), keep: true });
    let sides = world.run(api::GetConflict { name: "rota".into(), path: "notes.md".into() });
    assert_eq!([sides.mine.unwrap(), sides.theirs.unwrap()], ["Mine.\n", "Theirs.\n"]);
}

#[test]
fn a_copy_is_replaced_only_while_it_is_as_we_left_it() {
    let world = World::with_rota();
    world.run(api::SetAgentCopies { agent: "claude-code".into(), on: true });
    world.publish_body("rota", "Daily.");
    assert!(!world.at(".claude/skills/rota").is_symlink());
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
    world.write(".claude/skills/rota/mine.md", "Mine.");
    assert_eq!(codes(&world.publish_body("rota", "Hourly.").outcome.warnings), ["in_the_way"]);
    assert_eq!(codes(&world.enable("rota", false).warnings), ["copy_changed"]);
    assert_eq!(world.read(".claude/skills/rota/mine.md"), "Mine.");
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
fn a_groups_switch_installs_what_it_can_and_takes_no_name() {
    let world = World::with_rota();
    world.skill("second", "rota", "Second.");
    world.skill("second", "notes", "Briefly.");
    let skills: Vec<_> = world.add("second").skills.into_iter().map(|skill| skill.id).collect();
    let switch = |on| world.run(api::SetEnabled { skills: skills.clone(), on, install: true });
    assert_eq!(codes(&switch(true).warnings), ["shadowed"]);
    assert_eq!(
        [world.seen("", "rota"), world.seen("", "notes")],
        [Some("Weekly.".into()), Some("Briefly.".into())]
    );
    switch(false);
    assert_eq!([world.seen("", "rota"), world.seen("", "notes")], [Some("Weekly.".into()), None]);
}

#[test]
fn another_sources_namesake_does_not_inherit_an_install() {
    let world = World::with_rota();
    world.skill("second", "rota", "Never chosen.");
    world.add("second");
    world.run(api::RemoveSource { source: "source".into() });
    assert_eq!((world.seen("", "rota"), world.show("rota").skill.installed), (None, false));
}

#[test]
fn setting_an_edit_aside_says_nothing_of_a_conflict_that_was_there_before() {
    let world = with_notes_written_here_and_upstream();
    let settle = |keep| world.run(api::SettleEdits { name: "rota".into(), keep }).warnings;
    assert_eq!(settle(true).len(), 1);
    world.replace(".claude/skills/rota/notes.md", "Theirs.", "By hand.");
    assert_eq!(settle(false), []);
}
