use super::*;
use crate::api;
use crate::config::builtins::Builtin;

fn guide(version: &str, body: &str) -> Vec<Builtin> {
    let text =
        format!("---\nname: guide\ndescription: Guides.\nmetadata:\n  version: {version}\n---\n{body}\n");
    vec![Builtin { name: "guide".into(), files: vec![("SKILL.md".into(), text.leak().as_bytes())] }]
}

fn with_guide_installed() -> World {
    let world = World::with(|config| config.builtins = guide("1.9.0", "One.\n\nTwo.\n\nThree."));
    world.run(api::Install { skills: names(&["guide"]), ..Default::default() });
    world
}

#[test]
fn a_newer_binary_brings_a_newer_version_and_keeps_the_older() {
    let mut world = with_guide_installed();
    world.declare("app", "guide@1.9.0");
    let before = world.files("");
    world.restart(|config| config.builtins = guide("1.10.0", "New."));
    let history = world.run(api::GetHistory { skill: "guide".into() }).versions;
    assert_eq!(history.iter().map(|it| &*it.version).collect::<Vec<_>>(), ["1.10.0", "1.9.0"]);
    assert_eq!(world.files(""), before, "reading writes into no agent's folder");

    world.run(api::Repair {});
    assert_eq!(world.seen("", "guide").unwrap(), "New.");
    assert!(world.seen("app", "guide").unwrap().starts_with("One."));
    world.restart(|config| config.builtins = guide("1.0.0", "From an older binary."));
    assert_eq!(world.show("guide").skill.version, "1.10.0");
}

#[test]
fn a_newer_version_is_merged_into_the_users_own() {
    let mut world = with_guide_installed();
    world.replace(&world.edit("guide"), "One.", "Mine.");
    world.publish("guide");
    world.restart(|config| config.builtins = guide("2.0.0", "One.\n\nTwo.\n\nNew."));
    assert_eq!(world.seen("", "guide").unwrap(), "Mine.\n\nTwo.\n\nThree.");
    world.publish("guide");
    assert_eq!(world.seen("", "guide").unwrap(), "Mine.\n\nTwo.\n\nNew.");
    world.run(api::Remove { skills: names(&["guide"]) });
    assert_eq!(world.seen("", "guide").unwrap(), "One.\n\nTwo.\n\nNew.", "the shadowed one returns");
}

#[test]
fn a_removed_one_stays_removed() {
    let mut world = with_guide_installed();
    world.run(api::Remove { skills: names(&["guide"]) });
    world.restart(|config| config.builtins = guide("2.0.0", "New."));
    assert_eq!(world.list(), []);
}

#[test]
fn the_real_ones_are_sound_and_only_core_ones_are_linked_unasked() {
    let world = World::with(|config| config.builtins = crate::config::builtins::embedded());
    assert_eq!(world.files(""), Default::default());
    world.run(api::ChooseAgents::default());
    let skills = world.list();
    assert!(skills.len() >= 12 && skills.iter().any(|skill| skill.category == "core"));
    for skill in skills {
        assert!(semver::Version::parse(&skill.version).is_ok() && !skill.category_inferred, "{}", skill.name);
        assert_eq!(world.run(api::Lint { target: skill.name.clone() }).problems, []);
        assert_eq!(world.seen("", &skill.name).is_some(), skill.category == "core");
    }
}
