use super::*;
use crate::api::Change;
use crate::app::Service;
use std::sync::mpsc::channel;
use std::time::Duration;

#[test]
fn a_service_hears_of_other_writers_editors_and_the_disk() {
    let world = World::with_rota();
    let draft = world.edit("rota");
    let (sender, changes) = channel();
    let service = Service::start(world.yard.library.config.clone(), move |change| drop(sender.send(change)));
    // The limit only ends a test that would hang.
    let hears =
        |expected: Change| while changes.recv_timeout(Duration::from_secs(60)).unwrap() != expected {};
    hears(Change::State);

    world.replace(&draft, "Weekly.", "Daily.");
    hears(Change::Draft { name: "rota".into() });
    world.delete(".claude/skills/rota");
    hears(Change::Disk);
    world.enable("rota", false);
    hears(Change::State);

    let call = service.call("list".into(), serde_json::json!({}), Default::default());
    let listed = tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(call).unwrap();
    let listed: serde_json::Value = serde_json::from_str(&listed).unwrap();
    assert_eq!(listed["skills"][0]["enabled"], false);
    let kept = world.git("yard/library.git", &["show", "refs/snapshots/drafts:drafts/rota/SKILL.md"]);
    assert!(kept.contains("Daily."), "an edit made outside is kept in a snapshot");
}
