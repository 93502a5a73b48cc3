//! Moving a working folder between versions, and taking it away.

use super::*;
use crate::api;
use fastrand::Rng;

const FOLDER: &str = ".claude/skills/rota";

fn mine(file: &str) -> String {
    format!("{FOLDER}/{file}")
}

#[test]
fn any_checkout_gives_what_a_fresh_folder_would_have_and_touches_no_other_file() {
    let (mut random, world) = (Rng::with_seed(14), World::with_rota());
    world.write(mine("local/state.txt"), "Mine.");
    let time = |file: &str| world.at(mine(file)).metadata().unwrap().modified().unwrap();
    let untouched = time("SKILL.md");
    for round in 0..25 {
        world.delete("source");
        world.skill("source", "rota", "Weekly.");
        // Each name is a file in one version and a folder in another.
        for top in ["a", "b", "c"] {
            let inner = random.choice([&[][..], &[""], &["/x"], &["/x/y", "/z"]]).unwrap();
            inner
                .iter()
                .for_each(|it| world.write(format!("source/rota/{top}{it}"), random.u8(..2).to_string()));
        }
        let outcome = world.run(api::Update::default()).outcome;
        let mut found = world.files(FOLDER);
        assert_eq!(found.remove(std::path::Path::new("local/state.txt")).unwrap(), "Mine.");
        assert_eq!((found, outcome.warnings, outcome.failures), (world.files("source/rota"), vec![], vec![]));
        let local = world.run(api::GetFolders { skill: "rota".into() }).folders.remove(0).local;
        assert_eq!((local.len(), time("SKILL.md")), (1, untouched), "round {round}");
    }
}

#[test]
fn a_local_file_in_a_new_files_way_stays_and_is_never_taken_for_a_change() {
    let world = World::with_rota();
    world.write(mine("notes.md"), "Mine.\n");
    world.write("elsewhere/keep.txt", "");
    world.link(&mine("data"), world.at("elsewhere"));
    ["notes.md", "data/table.txt"]
        .iter()
        .for_each(|file| world.write(format!("source/rota/{file}"), "Theirs.\n"));
    assert_eq!(codes(&world.run(api::Update::default()).outcome.warnings), ["local_file_kept"; 2]);
    assert_eq!((world.changed_files(), world.files("elsewhere").len()), (vec![], 1));
    world.undo();
    assert_eq!(world.read(mine("notes.md")), "Mine.\n");

    world.run(api::Update::default());
    world.delete(mine("notes.md"));
    world.run(api::Repair {});
    assert_eq!(world.read(mine("notes.md")), "Theirs.\n");
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_or_comes_back_is_no_more_open_than_it_was() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::with_rota();
    world.chmod(mine("SKILL.md"), 0o600);
    world.publish_body("rota", "Daily.");
    world.enable("rota", false);
    world.enable("rota", true);
    assert_eq!(world.at(mine("SKILL.md")).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_folder_that_equals_its_base_is_deleted_and_any_other_comes_back_whole() {
    let world = World::with_rota();
    world.write(mine("__pycache__/run.pyc"), "");
    assert_eq!((world.enable("rota", false).warnings, world.set_aside()), (vec![], vec![]));
    world.enable("rota", true);
    world.write(mine(".env"), "KEY=1");
    assert_eq!(codes(&world.run(api::Remove { skills: names(&["rota"]) }).warnings), ["set_aside"]);
    world.skill("source", "rota", "Daily.");
    world.install("source");
    assert_eq!(
        (world.read(mine(".env")), world.seen("", "rota").unwrap()),
        ("KEY=1".into(), "Daily.".into())
    );
    assert_eq!(world.set_aside(), []);
}

#[test]
fn local_files_belong_to_one_skill_and_one_scope() {
    let world = World::with_rota();
    world.write(mine(".env"), "KEY=1");
    world.declare("app", "rota");
    assert!(!world.at("app").join(mine(".env")).exists());
    world.skill("stranger", "rota", "Another.");
    let replace = |source: &str| {
        world.run(api::Add { source: source.into(), install: true, replace: true, ..Default::default() });
    };
    replace("./stranger");
    world.publish_body("rota", "The stranger's, edited.");
    assert!(!world.at(mine(".env")).exists());
    world.run(api::Remove { skills: names(&["custom:rota"]) });
    replace("./source");
    assert_eq!(
        (world.read(mine(".env")), world.seen("", "rota").unwrap()),
        ("KEY=1".into(), "Weekly.".into())
    );
}

#[test]
fn a_folder_keeps_its_path_while_its_agent_has_the_skill_and_else_moves_whole() {
    let world = World::with_rota_for_two();
    world.write(mine(".env"), "KEY=1");
    assert_eq!(world.run(api::ChooseAgents { agents: names(&["codex"]) }).warnings, []);
    world.run(api::ChooseAgents { agents: names(&["codex", "claude-code"]) });
    assert_eq!(world.layout("rota"), [(".agents/skills/rota".into(), false), (FOLDER.into(), true)]);
    assert_eq!(world.read(mine(".env")), "KEY=1");
}

#[test]
fn an_agents_own_folder_keeps_its_own_local_files() {
    let world = World::with_rota_for_two();
    world.run(api::SetAgentCopies { agent: "codex".into(), on: true });
    [".claude", ".agents"].iter().for_each(|top| world.write(format!("{top}/skills/rota/own.txt"), top));
    world.publish_body("rota", "Daily.");
    let before = world.files("");
    world.enable("rota", false);
    world.enable("rota", true);
    world.run(api::SetAgentCopies { agent: "codex".into(), on: false });
    assert_eq!(world.files(""), before);
}

#[cfg(unix)]
#[test]
fn a_tried_draft_reaches_the_local_files_and_never_takes_them_in() {
    let world = World::with_rota();
    world.write(mine("state/runs.txt"), "1");
    world.write(mine(".env"), "KEY=1");
    let draft = world.edit("rota");
    let try_it = |on| world.run(api::TryDraft { name: "rota".into(), on, project: None });
    try_it(true);
    world.replace(&draft, "Weekly.", "Daily.");
    assert_eq!(
        (world.seen("", "rota").unwrap(), world.read(mine(".env"))),
        ("Daily.".into(), "KEY=1".into())
    );
    world.write(mine("state/runs.txt"), "2");
    let published = world.publish("rota");
    assert_eq!((published.added, published.outcome.warnings), (vec![], vec![]));
    try_it(false);
    assert_eq!((world.read(mine("state/runs.txt")), world.files("yard/drafts").len()), ("2".into(), 1));
}
