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
