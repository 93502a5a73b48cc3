use super::*;
use crate::api::{self, Resolution};

const UPSTREAM: &str = "source/rota/SKILL.md";

fn update(world: &World) -> api::Updated {
    world.run(api::Update::default())
}

fn resolve(world: &World, path: &str, with: Resolution) {
    world.run(api::Resolve { name: "rota".into(), path: path.into(), with });
}

#[test]
fn followers_move_and_pinned_projects_stay() {
    let world = World::with_rota();
    world.declare("following", "rota");
    world.declare("pinned", &format!("rota@{}", world.show("rota").skill.version));
    world.replace(UPSTREAM, "Weekly.", "Checked.");
    assert_eq!(world.run(api::CheckUpdates::default()).updates[0].pinned, ["pinned"]);
    world.replace(UPSTREAM, "Checked.", "Not seen yet.");
    world.run(api::Update { checked: true, ..Default::default() });
    let seen = || ["", "following", "pinned"].map(|scope| world.seen(scope, "rota").unwrap());
    assert_eq!(
        (seen(), world.run(api::GetOverview {}).updates),
        (["Checked.", "Checked.", "Weekly."].map(String::from), 0)
    );
    world.undo();
    assert_eq!((seen(), world.run(api::GetOverview {}).updates), (["Weekly."; 3].map(String::from), 1));
}

#[test]
fn header_keys_on_neighbouring_lines_merge_whatever_the_line_endings() {
    let world = World::with_rota();
    let draft = world.edit("rota");
    world.write(
        &draft,
        skill_text("rota", "Weekly.").replace("asked.\n", "asked.\nlicense: MIT\n").replace('\n', "\r\n"),
    );
    world.replace(UPSTREAM, "Use when asked.", "Use on Mondays.");
    assert_eq!(update(&world).conflicts, []);
    let merged =
        "---\nname: rota\ndescription: Helps with rota. Use on Mondays.\nlicense: MIT\n---\nWeekly.\n";
    assert_eq!(world.read(draft), merged.replace('\n', "\r\n"));
}

#[test]
fn each_file_is_merged_on_its_own() {
    let world = World::new();
    world.skill("source", "rota", "Weekly.");
    for file in ["dropped", "edited-dropped", "dropped-edited", "mode"] {
        world.write(format!("source/rota/{file}"), "Old.\n");
    }
    world.write("source/rota/binary", [0, 1]);
    world.install("source");
    world.edit("rota");
    let (mine, theirs) = (|file| format!("yard/drafts/rota/{file}"), |file| format!("source/rota/{file}"));
    for file in ["edited-dropped", "mode", "added", "clash"] {
        world.write(mine(file), "Mine.\n");
    }
    world.write(mine("binary"), [0, 2]);
    world.delete(mine("dropped-edited"));
    for file in ["dropped-edited", "new", "clash/inner"] {
        world.write(theirs(file), "Theirs.\n");
    }
    world.write(theirs("binary"), [0, 3]);
    world.delete(theirs("dropped"));
    world.delete(theirs("edited-dropped"));
    #[cfg(unix)]
    world.chmod(theirs("mode"), 0o755);

    let conflicts: Vec<_> = update(&world).conflicts.into_iter().map(|conflict| conflict.path).collect();
    assert_eq!(conflicts, ["binary", "clash/inner", "dropped-edited", "edited-dropped"]);
    assert_eq!(
        [world.read(mine("added")), world.read(mine("new")), world.read(mine("mode"))],
        ["Mine.\n", "Theirs.\n", "Mine.\n"]
    );
    #[cfg(unix)]
    assert!(world.is_executable(&mine("mode")));
    assert!(!world.at(mine("dropped")).exists());
    assert_eq!(world.refused(api::Publish { name: "rota".into(), ..Default::default() }).details.len(), 4);

    conflicts.iter().for_each(|path| resolve(&world, path, Resolution::Theirs));
    world.consenting(api::Consent::All, api::Publish { name: "rota".into(), ..Default::default() }).unwrap();
    assert_eq!(
        world.show("rota").files,
        ["SKILL.md", "added", "binary", "clash/inner", "dropped-edited", "mode", "new"]
    );
    assert_eq!(world.read(".claude/skills/rota/binary"), "\0\u{3}");
}

#[test]
fn a_second_update_does_not_bury_an_open_conflict() {
    let world = World::with_rota();
    world.publish_body("rota", "Mine.");
    world.replace(UPSTREAM, "Weekly.", "Theirs.");
    update(&world);
    world.replace(UPSTREAM, "Use when asked.", "Use on Mondays.");
    assert_eq!(update(&world).conflicts.len(), 1);
    let sides = world.run(api::GetConflict { name: "rota".into(), path: "SKILL.md".into() });
    assert_eq!(sides.mine.unwrap().replace("Mine.", "Theirs."), world.read(UPSTREAM));
    assert_eq!(sides.theirs.unwrap(), world.read(UPSTREAM));
}

#[test]
fn a_discarded_merge_can_be_made_again() {
    let world = World::with_rota();
    world.publish_body("rota", "Mine.");
    world.write("source/rota/more.md", "More.");
    update(&world);
    world.run(api::DiscardDraft { name: "rota".into() });
    assert_eq!(codes(&world.doctor()), ["original_updated"]);
    world.run(api::MergeOriginal { name: "rota".into() });
    assert_eq!((&*world.read("yard/drafts/rota/more.md"), world.doctor()), ("More.", vec![]));
}

#[test]
fn a_skill_is_followed_when_moved_or_renamed_and_kept_when_deleted() {
    let world = World::with_rota();
    world.skill("source", "other", "Not added.");
    world.delete("source/rota");
    world.skill("source/home", "rota", "Moved.");
    assert_eq!(update(&world).updated[0].moved_to.as_deref(), Some("home/rota"));
    world.write("source/home/rota/SKILL.md", skill_text("chores", "Renamed."));
    update(&world);
    assert!(world.read(".claude/skills/rota/SKILL.md").contains("name: rota\n"));

    world.delete("source/home");
    assert_eq!(update(&world).updated[0].to, None);
    assert!(world.show("rota").skill.gone_upstream && update(&world).updated.is_empty());
    assert_eq!((world.seen("", "rota").unwrap(), world.list().len()), ("Renamed.".into(), 1));
    world.write("source/chores/SKILL.md", skill_text("chores", "Renamed."));
    update(&world);
    assert!(!world.show("rota").skill.gone_upstream);
}

#[test]
fn a_broken_or_unreachable_source_changes_nothing() {
    let world = World::with_rota();
    let before = (world.list(), world.files(".claude"));
    world.write(UPSTREAM, "---\nname: rota\n");
    assert_eq!(codes(&update(&world).outcome.warnings), ["unreadable_upstream"]);
    world.delete("source");
    assert!(world.refused(api::Update::default()).message.contains("source"));
    assert_eq!((world.list(), world.files(".claude")), before);

    world.skill("second", "notes", "Old.");
    world.install("second");
    world.skill("second", "notes", "New.");
    assert_eq!((update(&world).outcome.failures.len(), world.seen("", "notes").unwrap()), (1, "New.".into()));
}

#[test]
fn an_alias_and_a_single_file_follow_their_sources() {
    let world = World::with_rota();
    world.run(api::Install { skills: names(&["rota"]), alias: Some("My Rota".into()), ..Default::default() });
    world.write("notes.md", skill_text("notes", "Old."));
    world.install("notes.md");
    assert_eq!(update(&world).updated, []);
    world.replace(UPSTREAM, "Weekly.", "New.");
    world.replace("notes.md", "Old.", "New.");
    update(&world);
    assert_eq!(["rota", "my-rota", "notes"].map(|name| world.seen("", name).unwrap()), ["New."; 3]);
    assert_eq!(world.show("my-rota").fields.name, "my-rota");
}

#[test]
fn a_namesake_that_was_there_all_along_is_not_the_skill_moved() {
    let world = World::with_rota();
    world.skill("source/other", "rota", "Another skill.");
    world.run(api::Add { source: "./source".into(), skills: names(&["rota"]), ..Default::default() });
    world.delete("source/rota");
    assert_eq!((&update(&world).updated[0].to, world.seen("", "rota").unwrap()), (&None, "Weekly.".into()));
}

#[test]
fn an_update_cannot_be_undone_from_under_the_version_that_took_it_in() {
    let world = World::with_rota();
    world.publish_body("rota", "Mine.");
    world.write("source/rota/more.md", "More.");
    let operation = update(&world).outcome.operation;
    world.publish("rota");
    assert_eq!(world.refused(api::Undo { operation }).code, "changed_since");
}
