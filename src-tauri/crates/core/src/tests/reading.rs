//! Reads while another process writes.

use super::*;
use crate::storage::state::Install;
use crate::storage::steps::Step;
use crate::storage::write_lock::WriteLock;
use crate::write::pending::finish_pending;
use crate::{Options, Yard, api};
use serde_json::{Value, json};
use std::cell::Cell;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// It only ends a test that would hang.
const LIMIT: Duration = Duration::from_secs(60);

fn with_project() -> World {
    let world = World::with_rota();
    world.run(api::SetGlobal { skills: names(&["rota"]), on: false });
    world.declare("app", "rota");
    world.edit("rota");
    world
}

fn reads_of_the_disk() -> Vec<(&'static str, Value)> {
    let all = ["doctor", "projects", "unmanaged", "servers", "agents", "agent_access", "connections"];
    let all = all.into_iter().chain(["approvals", "compose"]).map(|name| (name, json!({})));
    let of_skill = ["show", "history", "diff", "review"].map(|name| (name, json!({ "skill": "rota" })));
    let of_draft = ["draft", "preview_publish", "server"].map(|name| (name, json!({ "name": "rota" })));
    let of_project =
        ["project", "manifest", "sight", "run_commands"].map(|name| (name, json!({ "project": "app" })));
    let other = [
        ("why", json!({ "skill": "rota", "project": "app" })),
        ("read_file", json!({ "skill": "rota", "path": "SKILL.md", "version": "draft" })),
        ("conflict", json!({ "name": "rota", "path": "SKILL.md" })),
        ("served", json!({ "limit": 9 })),
        ("read_served", json!({ "name": "rota", "path": "SKILL.md" })),
    ];
    all.chain(of_skill).chain(of_draft).chain(of_project).chain(other).collect()
}

type Answer = (&'static str, Result<Value, api::Problem>);

fn read_all_at_once(world: &World) -> Receiver<Answer> {
    let (sender, answers) = channel();
    for (name, request) in reads_of_the_disk() {
        let (yard, sender) = (Yard::open(world.yard.library.config.clone()).unwrap(), sender.clone());
        std::thread::spawn(move || {
            let answer = yard.call(name, request, &Options::default());
            drop(yard);
            sender.send((name, answer.map_err(|error| error.into_problem()))).unwrap();
        });
    }
    answers
}

fn gather(answers: Receiver<Answer>) -> Vec<Answer> {
    let mut all: Vec<_> = reads_of_the_disk().iter().map(|_| answers.recv_timeout(LIMIT).unwrap()).collect();
    all.sort_by_key(|(name, _)| *name);
    all
}

#[test]
fn no_read_sees_a_write_between_its_commit_and_its_links() {
    let world = with_project();
    let at_rest = gather(read_all_at_once(&world));

    let lock = WriteLock::take(&world.yard.library.config).unwrap();
    world.yard.library.state.add_pending(&Step::Relink { names: ["rota".to_owned()].into() }).unwrap();
    world.delete("app/.claude/skills/rota");
    let answers = read_all_at_once(&world);
    assert_eq!(answers.recv_timeout(Duration::from_millis(500)).ok(), None);
    finish_pending(&world.yard.library, &lock, true).unwrap();
    drop(lock);
    assert_eq!(gather(answers), at_rest);
}

/// This also shows that none takes the lock itself, which would hang its last try.
#[test]
fn no_read_waits_for_a_writer_that_has_not_committed() {
    let world = with_project();
    let at_rest = gather(read_all_at_once(&world));
    let _lock = WriteLock::take(&world.yard.library.config).unwrap();
    assert_eq!(gather(read_all_at_once(&world)), at_rest);
}

#[test]
fn a_read_that_a_write_overtakes_is_done_again() {
    let world = World::with_rota();
    let (reader, tries) = (Yard::open(world.yard.library.config.clone()).unwrap(), Cell::new(0));
    let seen = crate::write::consistent_read(&reader.library, || {
        let is_enabled = reader.library.state.get::<Install>("rota")?.unwrap().enabled;
        if tries.replace(tries.get() + 1) == 0 {
            world.enable("rota", false);
        }
        Ok((is_enabled, world.seen("", "rota")))
    });
    assert_eq!((seen.unwrap(), tries.get()), ((false, None), 2));
}

#[test]
fn endless_writes_do_not_keep_a_read_from_its_answer() {
    let world = World::with_rota();
    let (reader, writes) = (Yard::open(world.yard.library.config.clone()).unwrap(), Cell::new(0));
    let is_locked = || std::fs::File::open(world.at("yard/lock")).unwrap().try_lock().is_err();
    let shut_writers_out = crate::write::consistent_read(&reader.library, || {
        if is_locked() {
            return Ok(true);
        }
        world.enable("rota", writes.replace(writes.get() + 1) % 2 == 1);
        Ok(false)
    });
    assert!(shut_writers_out.unwrap());
    assert!(writes.get() > 1, "writers go first for a while");
}
