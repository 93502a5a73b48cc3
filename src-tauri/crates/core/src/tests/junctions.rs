//! Links and read-only files on Windows.

use super::*;
use crate::files::{copy_path, link_folder, link_target, plain, remove_link};
use crate::{api, store};
use std::path::Path;

const LINK: &str = ".claude/skills/rota";

#[test]
fn a_junction_is_made_moved_and_removed_and_its_targets_stay() {
    let world = World::with_rota();
    assert!(junction::exists(world.at(LINK)).unwrap());
    let first = link_target(&world.at(LINK)).unwrap();
    assert!(first.starts_with(world.at("yard/store/rota")));
    world.publish_body("rota", "Daily.");
    let second = link_target(&world.at(LINK)).unwrap();
    assert_eq!(world.seen("", "rota").unwrap(), "Daily.");
    assert_eq!(world.doctor(), []);
    world.enable("rota", false);
    assert!(world.at(LINK).symlink_metadata().is_err());
    assert!(first != second && first.join("SKILL.md").is_file() && second.join("SKILL.md").is_file());
}

#[test]
fn a_junction_and_a_read_only_copy_replace_each_other() {
    let world = World::with_rota();
    for on in [true, false] {
        assert_eq!(world.run(api::SetAgentCopies { agent: "claude".into(), on }).failures, []);
        assert_eq!(world.at(LINK).is_symlink(), !on);
        assert_eq!(world.seen("", "rota").unwrap(), "Weekly.");
    }
}

#[test]
fn a_long_target_reads_back_as_it_was_given_even_when_it_is_gone() {
    let world = World::new();
    let (target, link) = (world.at("a".repeat(200)).join("b".repeat(200)), world.at("link"));
    link_folder(&target, &link).unwrap();
    assert_eq!(link_target(&link), Some(target));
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
fn a_copy_keeps_junctions_and_the_times_of_read_only_files() {
    let world = World::with_rota();
    copy_path(&world.at(".claude"), &world.at("links")).unwrap();
    let folder = link_target(&world.at("links/skills/rota")).unwrap();
    assert_eq!(Some(&folder), link_target(&world.at(LINK)).as_ref());
    copy_path(&folder, &world.at("files")).unwrap();
    assert_eq!(world.at("files/SKILL.md").metadata().unwrap().modified().unwrap(), store::untouched_time());
}

#[test]
fn a_read_only_file_of_the_store_is_replaced() {
    let world = World::with_rota();
    let (yard, folder) = (&world.yard, link_target(&world.at(LINK)).unwrap());
    let is_read_only = |folder: &Path| folder.join("SKILL.md").metadata().unwrap().permissions().readonly();
    assert!(is_read_only(&folder));
    let listing = yard.repo.listing(&world.show("rota").tree).unwrap();
    store::restore(&yard.config, &yard.repo, &folder, &listing, listing.keys()).unwrap();
    assert!(is_read_only(&folder));
}
