//! Changes that people and agents make in working folders.

use super::*;
use crate::api;

const TEXT: &str = ".claude/skills/rota/SKILL.md";
const BODY: &str = "One.\n\nTwo.\n\nThree.";

fn with_rota_edited() -> World {
    let world = World::new();
    world.skill("source", "rota", BODY);
    world.write("source/rota/memory.md", "Nothing yet.\n");
    world.install("source");
    world.replace(TEXT, "One.", "One, by hand.");
    world
}

fn revert() -> api::Revert {
    api::Revert { skill: "rota".into(), ..Default::default() }
}

fn publish() -> api::Publish {
    api::Publish { name: "rota".into(), ..Default::default() }
}

fn update(world: &World, old: &str, new: &str) -> api::Updated {
    world.replace("source/rota/SKILL.md", old, new);
    world.run(api::Update::default())
}

#[test]
fn a_change_is_listed_with_its_diff_and_is_no_problem() {
    let world = with_rota_edited();
    world.delete(".claude/skills/rota/memory.md");
    world.write(".claude/skills/rota/local.txt", "No change.");
    let objects = world.files("yard/library.git").len();
    assert_eq!((world.changed_files(), world.doctor()), (names(&["SKILL.md", "memory.md"]), vec![]));
    assert!(world.list()[0].changed && world.files("yard/library.git").len() == objects);
    let diff = world.run(api::GetFolderDiff { folder: ".claude/skills/rota".into(), against: None });
    assert_eq!(diff.files.iter().map(|it| (it.added, it.removed)).collect::<Vec<_>>(), [(1, 1), (0, 1)]);
    let folder = world.run(api::GetFolders { skill: "rota".into() }).folders.remove(0);
    assert_eq!((&*folder.local[0].path, folder.local[0].bytes, folder.local.len()), ("local.txt", 10, 1));
}

#[test]
fn a_change_that_keeps_size_and_time_is_found_and_a_byte_order_mark_is_none() {
    let world = World::with_rota();
    world.write(TEXT, format!("\u{feff}{}", world.read(TEXT)));
    // Files count as settled only after this long, and only then is their state kept.
    std::thread::sleep(
        crate::storage::files::times::COARSEST_FILE_TIME + std::time::Duration::from_millis(100),
    );
    assert_eq!(world.changed_files(), names(&[]));
    let time = world.at(TEXT).metadata().unwrap().modified().unwrap();
    world.replace(TEXT, "Weekly.", "Yearly.");
    if cfg!(unix) {
        std::fs::File::open(world.at(TEXT)).unwrap().set_modified(time).unwrap();
    }
    assert_eq!(world.changed_files(), ["SKILL.md"]);
}

#[test]
fn reverting_keeps_a_snapshot_and_can_be_undone() {
    let world = with_rota_edited();
    world.write(".claude/skills/rota/memory.md", "Learnt.\n");
    world.run(api::Revert { files: names(&["memory.md"]), ..revert() });
    assert_eq!(world.changed_files(), ["SKILL.md"]);
    world.run(revert());
    assert_eq!((world.seen("", "rota").unwrap(), world.list()[0].changed), (BODY.into(), false));
    assert!(
        world.git("yard/library.git", &["log", "-p", crate::storage::repo::SNAPSHOTS]).contains("+Learnt.")
    );
    world.undo();
    world.write(".claude/skills/rota/memory.md", "Learnt since.\n");
    assert_eq!(world.refused(api::Undo::default()).code, "changed_since");
    assert!(world.read(TEXT).contains("One, by hand."));
}

#[test]
fn a_new_version_merges_with_the_changes() {
    let world = with_rota_edited();
    assert_eq!(update(&world, "Three.", "New.").undelivered, names(&[]));
    assert_eq!(world.seen("", "rota").unwrap(), "One, by hand.\n\nTwo.\n\nNew.");
    world.undo();
    assert_eq!(world.seen("", "rota").unwrap(), "One, by hand.\n\nTwo.\n\nThree.");
}

#[test]
fn on_a_conflict_the_folder_stays_whole_and_the_editor_gets_it() {
    for (resolution, expected) in
        [(api::Resolution::Mine, "One, by hand."), (api::Resolution::Theirs, "Uno.")]
    {
        let world = with_rota_edited();
        world.write("source/rota/new.md", "New.");
        let before = world.files(".claude");
        let updated = update(&world, "One.", "Uno.");
        assert_eq!((&updated.undelivered[..], updated.conflicts.len()), (&names(&["rota"])[..], 1));
        assert_eq!(
            (codes(&updated.outcome.warnings), world.files(".claude")),
            (vec!["changes_conflict"], before)
        );
        let changed = world.changes().changed.remove(0);
        assert!(changed.in_draft && changed.conflicts_with.is_some());

        let is_mine = resolution == api::Resolution::Mine;
        world.run(api::Resolve { name: "rota".into(), path: "SKILL.md".into(), with: resolution });
        if is_mine {
            world.publish("rota");
        }
        assert!(world.seen("", "rota").unwrap().starts_with(expected));
        assert!(world.at(".claude/skills/rota/new.md").exists());
        assert_eq!((world.changed_files(), world.doctor()), (vec![], vec![]));
    }
}

#[test]
fn reverting_lets_a_folder_with_a_conflict_move_on() {
    let world = with_rota_edited();
    update(&world, "One.", "Uno.");
    assert_eq!(world.run(revert()).warnings, []);
    assert_eq!(world.seen("", "rota").unwrap(), "Uno.\n\nTwo.\n\nThree.");
    assert_eq!((world.doctor(), world.show("rota").skill.has_draft), (vec![], false));
    world.undo();
    assert_eq!(world.seen("", "rota").unwrap(), "One, by hand.\n\nTwo.\n\nThree.");
    assert!(world.changes().changed[0].in_draft);
}

#[test]
fn a_file_marked_local_stays_and_stops_showing() {
    let world = with_rota_edited();
    world.write(".claude/skills/rota/memory.md", "Learnt.\n");
    let mark = |file| api::MarkLocal { skill: "rota".into(), files: names(&[file]), on: true };
    assert_eq!(world.refused(mark("SKILL.md")).code, "invalid_path");
    world.run(mark("memory.md"));
    world.write("source/rota/memory.md", "Still nothing.\n");
    assert_eq!(world.run(api::Update::default()).conflicts, []);
    assert_eq!(world.changed_files(), ["SKILL.md"]);
    world.publish("rota");
    world.run(revert());
    assert_eq!(world.read(".claude/skills/rota/memory.md"), "Learnt.\n");
    assert!(!world.yard.library.repo.has(&crate::storage::repo::hash(b"Learnt.\n").unwrap()));
}

#[test]
fn marking_a_file_local_ends_its_conflict() {
    let world = with_rota_edited();
    world.write(".claude/skills/rota/memory.md", "Learnt.\n");
    world.write("source/rota/memory.md", "Still nothing.\n");
    assert_eq!(world.run(api::Update::default()).conflicts.len(), 1);
    world.run(api::MarkLocal { skill: "rota".into(), files: names(&["memory.md"]), on: true });
    assert_eq!((world.doctor(), world.show("rota").skill.has_draft), (vec![], false));
}

#[test]
fn a_file_that_is_marked_local_leaves_the_draft_that_took_its_changes() {
    let world = with_rota_edited();
    world.write(".claude/skills/rota/memory.md", "Learnt.\n");
    world.run(api::TakeChanges { skill: "rota".into(), folder: None });
    world.run(api::MarkLocal { skill: "rota".into(), files: names(&["memory.md"]), on: true });
    world.publish("rota");
    let published =
        world.run(api::ReadFile { skill: "rota".into(), path: "memory.md".into(), version: None });
    assert_eq!((published.text.unwrap(), world.changed_files()), ("Nothing yet.\n".into(), vec![]));
    assert_eq!(world.read(".claude/skills/rota/memory.md"), "Learnt.\n");
}

#[test]
fn publishing_takes_the_folder_the_draft_or_both_and_an_undo_gives_the_changes_back() {
    let world = with_rota_edited();
    world.declare("app", "rota");
    assert_eq!(world.publish("rota").taken_from, [world.at(".claude/skills/rota")]);
    assert!(
        world.seen("app", "rota").unwrap().starts_with("One, by hand.") && world.changed_files().is_empty()
    );
    world.undo();
    assert_eq!(
        (world.seen("app", "rota").unwrap(), world.changed_files()),
        (BODY.into(), names(&["SKILL.md"]))
    );

    let draft = world.edit("rota");
    world.replace(&draft, "Three.", "Three, in the draft.");
    world.run(api::Publish { from: Some(vec![]), ..publish() });
    assert_eq!(world.seen("app", "rota").unwrap(), "One.\n\nTwo.\n\nThree, in the draft.");
    world.undo();
    world.publish("rota");
    for text in [TEXT, &draft, "app/.claude/skills/rota/SKILL.md"] {
        assert_eq!(world.read(text), skill_text("rota", "One, by hand.\n\nTwo.\n\nThree, in the draft."));
    }
}

#[test]
fn a_draft_that_conflicts_with_a_folder_is_not_published_over_it() {
    let world = with_rota_edited();
    world.replace(&world.edit("rota"), "One.", "Uno.");
    let refusal = world.refused(publish());
    assert_eq!(refusal.code, "changes_conflict");
    world.fix(&refusal);
    let with = api::Resolution::Text(skill_text("rota", "Uno, by hand."));
    world.run(api::Resolve { name: "rota".into(), path: "SKILL.md".into(), with });
    world.publish("rota");
    assert_eq!((world.seen("", "rota").unwrap(), world.changed_files()), ("Uno, by hand.".into(), vec![]));
}

#[test]
fn what_one_project_changed_for_itself_is_published_only_if_it_is_all_there_is() {
    let world = with_rota_edited();
    world.declare("app", "rota");
    world.replace("app/.claude/skills/rota/SKILL.md", "Three.", "Three, for the app.");
    world.publish("rota");
    assert!(!world.show("rota").body.contains("for the app"));
    world.publish("rota");
    assert_eq!(world.seen("", "rota").unwrap(), "One, by hand.\n\nTwo.\n\nThree, for the app.");
}

#[test]
fn local_files_go_in_if_they_are_named_or_newly_mentioned_and_not_private() {
    let world = with_rota_edited();
    let files = [
        ("references/new.md", "Run `../scripts/new.py`."),
        ("scripts/new.py", "print(1)"),
        ("notes.md", "Never mentioned."),
        ("left.md", "Unticked."),
        (".env", "KEY=1"),
        ("config.json", "{\"api_key\": \"abc123\"}"),
        ("state.db", ""),
    ];
    files.iter().for_each(|(path, text)| world.write(format!(".claude/skills/rota/{path}"), text));
    world.replace(TEXT, "Two.", "See [this](references/new.md), left.md, `.env`, config.json and state.db.");
    let included = |published: api::Published| published.added;
    let request = api::Publish { exclude: names(&["left.md"]), ..publish() };
    assert_eq!(included(world.run(request)), ["references/new.md", "scripts/new.py"]);
    assert_eq!(
        included(world.run(api::Publish { include: names(&["notes.md"]), ..publish() })),
        ["notes.md"]
    );
    assert_eq!(
        world.refused(api::Publish { include: names(&["none.md"]), ..publish() }).code,
        "unknown_file"
    );
    (0..2).for_each(|_| drop(world.undo()));
    for (path, text) in files {
        assert_eq!(world.read(format!(".claude/skills/rota/{path}")), text);
    }
}

#[test]
fn a_new_folder_is_listed_until_it_is_adopted_or_left_alone() {
    let world = World::with_rota_for_two();
    ["kept", "left"].iter().for_each(|name| world.skill(".agents/skills", name, "By an agent."));
    world.link(".claude/skills/kept", "../../.agents/skills/kept");
    let new = || world.changes().new.into_iter().map(|it| it.folder).collect::<Vec<_>>();
    assert_eq!(new(), [world.at(".agents/skills/kept"), world.at(".agents/skills/left")]);
    let before = world.files("");
    world.run(api::Adopt { skills: names(&["kept"]), own: true, ..Default::default() });
    world.run(api::Forget { folders: vec![".agents/skills/left".into()], ..Default::default() });
    assert_eq!((new(), world.files("")), (vec![], before));
    assert_eq!((world.show("kept").skill.origin, world.doctor()), (api::Origin::Custom, vec![]));
}
