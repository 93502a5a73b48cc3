//! Links on Windows.

use super::*;
use crate::api;
use crate::config::paths::plain;
use crate::storage::files::{aim_of, copy_path, link_folder, remove_link};

const LINK: &str = ".agents/skills/rota";

#[test]
fn a_junction_leads_to_the_working_folder_and_goes_with_it() {
    let world = World::with_rota_for_two();
    assert!(junction::exists(world.at(LINK)).unwrap());
    world.publish_body("rota", "Daily.");
    assert_eq!(aim_of(&world.at(LINK)), Some(world.at(".claude/skills/rota")));
    assert_eq!((world.seen("", "rota").unwrap(), world.doctor()), ("Daily.".into(), vec![]));
    world.enable("rota", false);
    assert!(world.at(LINK).symlink_metadata().is_err());
}

#[test]
fn a_junction_and_a_real_folder_replace_each_other() {
    let world = World::with_rota_for_two();
    for on in [true, false] {
        assert_eq!(world.run(api::SetAgentCopies { agent: "codex".into(), on }).failures, []);
        assert_eq!(world.at(LINK).is_symlink(), !on);
        assert!(world.at(LINK).join("SKILL.md").is_file());
    }
}

#[test]
fn a_long_target_reads_back_as_it_was_given_even_when_it_is_gone() {
    let world = World::new();
    let (target, link) = (world.at("a".repeat(200)).join("b".repeat(200)), world.at("link"));
    link_folder(&target, &link).unwrap();
    assert_eq!(aim_of(&link), Some(target));
    remove_link(&link).unwrap();
    assert!(link.symlink_metadata().is_err());
}

#[test]
fn the_verbatim_prefix_goes_unless_it_changes_the_meaning() {
    for (path, expected) in [
        (r"\\?\C:\a\b", r"C:\a\b"),
        (r"\\?\UNC\server\share\a", r"\\server\share\a"),
        (r"\\?\C:\a.\b", r"\\?\C:\a.\b"),
    ] {
        assert_eq!(plain(path.into()).as_os_str(), expected);
    }
}

#[test]
fn a_copy_keeps_junctions() {
    let world = World::with_rota_for_two();
    copy_path(&world.at(".agents"), &world.at("links")).unwrap();
    assert_eq!(aim_of(&world.at("links/skills/rota")), aim_of(&world.at(LINK)));
}
