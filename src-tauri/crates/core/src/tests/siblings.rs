//! Skills that refer to other skills of their source.

use super::*;
use crate::api;

/// `mail` needs `rules`, which needs `terms`. It points to `calendar`, which points to `rooms`.
fn source() -> World {
    let world = World::new();
    let mail =
        "First read [the rules](../house/SKILL.md).\n\n## See also\n\n- Read [this](../calendar/SKILL.md)";
    world.skill("source/skills", "mail", mail);
    world.write("source/skills/house/SKILL.md", skill_text("rules", "Use ../../shared/terms/list.md."));
    world.skill("source/shared", "terms", "Terms.");
    world.write("source/shared/terms/list.md", "");
    world.skill("source/skills", "calendar", "| [Rooms](../rooms/SKILL.md) | Read the plan |");
    world.skill("source/skills", "rooms", "Rooms.");
    world
}

fn only(skill: &str) -> api::Add {
    api::Add { source: "./source".into(), skills: names(&[skill]), install: true, ..Default::default() }
}

fn present(world: &World, project: &str) -> Vec<&'static str> {
    let all = ["calendar", "mail", "rooms", "rules", "terms"].into_iter();
    all.filter(|name| world.seen(project, name).is_some()).collect()
}

#[test]
fn what_a_skill_needs_and_points_to_comes_with_it_unless_declined() {
    let world = source();
    let warnings = world.run(only("mail")).outcome.warnings;
    assert_eq!(present(&world, ""), ["calendar", "mail", "rules", "terms"]);
    assert_eq!(
        codes(&warnings)[..],
        ["paths_rewritten", "paths_rewritten", "sibling_needed", "sibling_needed", "see_also"]
    );
    assert!(world.seen("", "mail").unwrap().contains("(../rules/SKILL.md)"));
    assert_eq!(world.seen("", "rules").unwrap(), "Use ../terms/list.md.");
    let rules = world.show("rules");
    assert_eq!((rules.needs, rules.needed_by), (names(&["terms"]), names(&["mail"])));

    world.undo();
    world.run(api::Add { without: names(&["rules", "calendar"]), ..only("mail") });
    assert_eq!(present(&world, ""), ["mail"]);
}

#[test]
fn an_index_of_its_source_pulls_in_nothing() {
    let world = source();
    let links =
        ["calendar", "mail", "rooms", "house", "a", "b"].map(|name| format!("- [It](../{name}/SKILL.md)"));
    world.skill("source/skills", "index", &links.join("\n"));
    ["a", "b"].iter().for_each(|name| world.skill("source/skills", name, ""));
    let added = world.run(only("index"));
    assert_eq!(added.skills.len(), 1);
    assert!(
        added
            .outcome
            .warnings
            .last()
            .unwrap()
            .message
            .ends_with("not added: a, b, calendar, mail, rooms, rules.")
    );
}

#[test]
fn an_address_of_one_folder_brings_siblings_too() {
    let world = source();
    world.commit("source");
    let fetched =
        crate::config::network::with_network(&world.yard.library.config, &Default::default(), |context| {
            skillyard_fetch::fetch(&world.url("source"), context)
        });
    let options = Default::default();
    let call = crate::write::Call::new(&world.yard.library, &options, "add");
    let scanned = crate::features::sources::scan(&call, &fetched.unwrap(), "skills/house").unwrap();
    assert_eq!(Vec::from_iter(scanned.candidates.iter().map(|it| &*it.name)), ["rules", "terms"]);
}

#[test]
fn needed_skills_follow_into_an_install_a_project_and_a_stage() {
    let world = source();
    world.add("source");
    world.declare("app", "mail");
    world.declare("app", "rooms");
    assert_eq!(
        (present(&world, "app"), present(&world, "")),
        (vec!["mail", "rooms", "rules", "terms"], vec![])
    );
    world.run(api::VendorSkills { project: "app".into(), skills: names(&["mail"]), off: false });
    let is_vendored = |name| world.lock()[name].get("vendored").is_some();
    assert_eq!(["mail", "rooms", "rules", "terms"].map(is_vendored), [true, false, true, true]);
    let (project, stage) = (world.at("app"), "write".to_owned());
    let skills = Some(names(&["mail"]));
    world.run(api::SetStage { project: project.clone(), stage: stage.clone(), skills, ..Default::default() });
    world.run(api::UseStage { project, stage: Some(stage) });
    assert_eq!(present(&world, "app"), ["mail", "rules", "terms"]);
    world.run(api::SetGlobal { skills: names(&["mail"]), on: true });
    assert_eq!(present(&world, ""), ["mail", "rules", "terms"]);
}

#[test]
fn every_way_of_taking_a_needed_skill_away_warns() {
    let world = source();
    world.run(only("mail"));
    world.declare("app", "mail");
    let skills = || names(&["rules"]);
    let ways: [&dyn Fn() -> api::Outcome; 5] = [
        &|| world.enable("rules", false),
        &|| world.run(api::Uninstall { skills: skills() }),
        &|| world.run(api::Remove { skills: skills() }),
        &|| world.run(api::SetGlobal { skills: skills(), on: false }),
        &|| world.run(api::UndeclareSkills { project: "app".into(), skills: skills() }),
    ];
    for way in ways {
        assert!(way().warnings.iter().any(|it| it.message == "mail needs rules, and will not find it."));
        world.undo();
    }
    assert_eq!(world.run(api::SetEnabled { skills: names(&["mail", "rules"]), on: false }).warnings, []);
}

#[test]
fn a_strangers_skill_of_that_name_is_not_replaced_in_silence() {
    let world = source();
    world.skill("other", "rules", "Others.");
    world.install("other");
    assert!(codes(&world.run(only("mail")).outcome.warnings).contains(&"sibling_replaced"));
    assert_eq!(world.seen("", "rules").unwrap(), "Others.");
}

#[test]
fn a_pin_brings_them_and_a_manifest_written_by_hand_is_told_what_it_lacks() {
    let world = source();
    let version =
        world.run(only("mail")).skills.into_iter().find(|it| it.name == "mail").map(|it| it.version);
    world.write("other/README.md", "");
    world.run(api::Pin { skill: "mail".into(), version, project: Some("other".into()) });
    assert_eq!(present(&world, "other"), ["mail", "rules", "terms"]);

    world.write("app/skillyard.json", r#"{"resources": {"skills": ["mail"]}}"#);
    let warnings = world.run(sync()).warnings;
    world.fix(warnings.iter().find(|it| it.code == "sibling_undeclared").unwrap());
    assert_eq!(present(&world, "app"), ["mail", "rules", "terms"]);
}

#[test]
fn a_sibling_that_is_renamed_upstream_is_still_found_everywhere() {
    let world = World::new();
    let rules = "Be kind, be brief, and answer every letter within two working days.";
    world.skill("source", "mail", "First read ../rules/SKILL.md.");
    world.skill("source", "rules", rules);
    world.install("source");
    world.declare("app", "mail");
    world.delete("source/rules");
    world.skill("source", "house-rules", rules);
    world.skill("source", "mail", "First read ../house-rules/SKILL.md.");
    assert!(codes(&world.run(api::Update::default()).outcome.warnings).contains(&"sibling_renamed"));
    assert_eq!(["", "app"].map(|project| world.seen(project, "house-rules").unwrap()), [rules; 2]);
    assert_eq!(world.run(api::Update::default()).updated, []);
}

/// `mail` is installed and in `app`. Only since then has it come to need `rules`, and its source to have that.
fn with_new_needs() -> World {
    let world = source();
    let mail = world.read("source/skills/mail/SKILL.md");
    world.skill("source/skills", "mail", "Write.");
    world.run(only("mail"));
    world.declare("app", "mail");
    world.write("source/skills/mail/SKILL.md", mail);
    world
}

#[test]
fn an_update_says_what_it_brings_along_and_needs_the_source_no_more() {
    let world = with_new_needs();
    assert_eq!(world.run(api::CheckUpdates::default()).updates[0].brings, ["rules", "terms"]);
    world.delete("source");
    world.run(api::Collect::default());
    let updated = world.run(api::Update { checked: true, ..Default::default() });
    assert_eq!(codes(&updated.outcome.warnings).iter().filter(|it| **it == "sibling_needed").count(), 2);
    assert_eq!(["", "app"].map(|project| present(&world, project)), [["mail", "rules", "terms"]; 2]);

    world.undo();
    assert_eq!((present(&world, ""), present(&world, "app")), (vec!["mail"], vec!["mail"]));
    assert_eq!(world.list().len(), 1);
}

#[test]
fn an_update_does_not_bring_back_what_was_declined() {
    let world = source();
    world.run(api::Add { without: names(&["rules", "calendar"]), ..only("mail") });
    world.replace("source/skills/mail/SKILL.md", "See also", "Related");
    assert_eq!(world.run(api::Update::default()).updated[0].brings, [""; 0]);
    assert_eq!(world.list().len(), 1);
}

#[test]
fn an_update_cannot_get_past_an_approval_with_a_new_sibling() {
    let with_tool = |world: &World| {
        world.replace("source/skills/house/SKILL.md", "name: rules", "name: rules\nallowed-tools: Bash")
    };
    let with_script = |world: &World| world.write("source/skills/house/run.sh", "#!/bin/sh\necho hello\n");
    for empower in [with_tool, with_script] {
        let world = with_new_needs();
        empower(&world);
        let warnings = world.run(api::Update::default()).outcome.warnings;
        assert_eq!(present(&world, ""), ["mail", "terms"]);
        world.fix(warnings.iter().find(|it| it.code == "needs_approval").unwrap());
        assert_eq!(present(&world, ""), ["mail", "rules", "terms"]);
    }
}

/// What a script of `mail` would read at this path, as an agent in that project runs it.
fn from_mail(world: &World, project: &str, path: &str) -> Option<String> {
    std::fs::read_to_string(world.at(project).join(".claude/skills/mail").join(path)).ok()
}

fn trying_mail(world: &World, project: Option<&str>, on: bool) {
    world.run(api::TryDraft { name: "mail".into(), project: project.map(Into::into), on });
}

#[test]
fn a_tried_draft_reaches_the_siblings_of_its_scope() {
    let world = source();
    world.run(only("mail"));
    world.declare("app", "mail");
    world.write(".claude/skills/rules/state.txt", "Global.");
    world.write("app/.claude/skills/rules/state.txt", "The project's.");
    world.edit("mail");
    for (project, state) in [(None, "Global."), (Some("app"), "The project's.")] {
        trying_mail(&world, project, true);
        let read = |path| from_mail(&world, project.unwrap_or_default(), path);
        assert_eq!(read("../rules/state.txt").as_deref(), Some(state));
        assert!(read("../calendar/SKILL.md").is_some() && read("../rules/../terms/list.md").is_some());
        assert_eq!((world.doctor(), world.list().iter().filter(|it| it.has_draft).count()), (vec![], 1));
        trying_mail(&world, project, false);
        assert_eq!(crate::storage::files::children(&world.at("yard/drafts")), [world.at("yard/drafts/mail")]);
    }
}

#[test]
fn a_sibling_that_is_lent_to_a_draft_is_never_taken_for_one() {
    let mut world = source();
    world.run(only("mail"));
    world.write(".claude/skills/rules/state.txt", "Local.");
    world.edit("mail");
    trying_mail(&world, None, true);
    let installed = world.files(".claude/skills/rules");

    world.replace(&world.edit("rules"), "Use ", "Always use ");
    assert!(!world.at("yard/drafts/rules/state.txt").exists());
    assert!(from_mail(&world, "", "../rules/SKILL.md").unwrap().contains("Always"));
    world.run(api::DiscardDraft { name: "rules".into() });
    assert_eq!(from_mail(&world, "", "../rules/state.txt").unwrap(), "Local.");
    world.undo();
    world.run(api::DiscardDraft { name: "rules".into() });
    world.run(api::Remove { skills: names(&["rules"]) });
    world.undo();
    assert_eq!(world.files(".claude/skills/rules"), installed);

    world.lose_state();
    assert_eq!(world.list().iter().filter(|it| it.has_draft).count(), 1);
}

#[test]
fn a_draft_that_two_projects_try_gets_the_files_of_neither() {
    let world = source();
    world.run(api::Add { no_global: true, ..only("mail") });
    for project in ["app", "other"] {
        world.declare(project, "mail");
        for name in ["mail", "rules"] {
            world.write(format!("{project}/.claude/skills/{name}/.env"), project);
        }
    }
    world.edit("mail");
    let read = |project| [".env", "../rules/.env"].map(|path| from_mail(&world, project, path));
    trying_mail(&world, Some("app"), true);
    assert_eq!(read("app"), [Some("app".into()), Some("app".into())]);
    trying_mail(&world, Some("other"), true);
    assert_eq!([read("app"), read("other")], [[None, None], [None, None]]);
}

#[test]
fn new_needs_arrive_with_the_version_and_no_sooner() {
    let own_version = |world: &World| {
        world.write(world.edit("mail").replace("SKILL.md", "mine.md"), "Mine.");
        world.publish("mail");
    };
    let pin = |world: &World, version: Option<String>| {
        for project in [None, Some("app".into())] {
            world.run(api::Pin { skill: "mail".into(), version: version.clone(), project });
        }
    };
    let pinned = |world: &World| pin(world, world.list().pop().map(|mail| mail.version));
    type Step<'a> = &'a dyn Fn(&World);
    let ways: [(Step, Step); 2] =
        [(&own_version, &|world| drop(world.publish("mail"))), (&pinned, &|world| pin(world, None))];
    for (hold, release) in ways {
        let world = with_new_needs();
        hold(&world);
        world.run(api::Update::default());
        assert_eq!(["", "app"].map(|project| present(&world, project)), [["mail"]; 2]);
        release(&world);
        assert_eq!(["", "app"].map(|project| present(&world, project)), [["mail", "rules", "terms"]; 2]);
    }
}

#[test]
fn a_vendored_skill_takes_its_new_siblings_into_the_projects_git() {
    let world = with_new_needs();
    world.git("", &["init", "--quiet", "app"]);
    world.run(api::VendorSkills { project: "app".into(), ..Default::default() });
    world.run(api::Update::default());
    world.commit("app");
    let teammate = world.teammate();
    assert_eq!(present(&teammate, "app"), ["mail", "rules", "terms"]);
    teammate.run(frozen());
}

#[test]
fn an_update_leaves_a_disabled_sibling_disabled() {
    let world = with_new_needs();
    world.run(only("rules"));
    world.enable("rules", false);
    let warnings = world.run(api::Update::default()).outcome.warnings;
    assert_eq!(present(&world, ""), ["mail", "terms"]);
    world.fix(warnings.iter().find(|it| it.code == "still_needed").unwrap());
    assert_eq!(present(&world, "app"), ["mail", "rules", "terms"]);
}

#[test]
fn an_update_of_one_skill_takes_that_of_a_sibling_whose_new_file_it_names() {
    let world = source();
    world.run(only("mail"));
    world.write("source/skills/house/more.md", "More.");
    world.write("source/skills/calendar/more.md", "More.");
    world.replace("source/skills/mail/SKILL.md", "First read", "Use ../house/more.md. First read");
    let updated = world.run(api::Update { skills: names(&["mail"]), ..Default::default() }).updated;
    assert_eq!(Vec::from_iter(updated.iter().map(|it| &*it.name)), ["mail", "rules"]);
    assert_eq!(from_mail(&world, "", "../rules/more.md").unwrap(), "More.");
}
