use super::*;
use crate::Config;
use crate::api::{self, Actor};
use crate::app::{Service, follow};
use std::sync::mpsc::channel;
use std::time::Duration;

impl World {
    fn follow(&self) {
        follow(&self.yard.library, &self.at("app")).unwrap();
    }
}

#[test]
fn an_open_app_follows_a_hand_edit_and_a_checkout() {
    let upstream = Upstream::new();
    let world = upstream.author();
    let (sender, changes) = channel();
    let config = Config { actor: Actor::Window, ..world.yard.library.config.clone() };
    let _service = Service::start(config, move |change| drop(sender.send(change)));
    let until_notes = |are_there: bool| {
        while world.seen("app", "notes").is_some() != are_there {
            // The limit only ends a test that would hang.
            changes.recv_timeout(Duration::from_secs(60)).unwrap();
        }
    };
    world.replace("app/skillyard.json", "\"rota\"", "\"rota\", \"notes\"");
    until_notes(true);
    assert!(world.lock()["notes"].is_object());
    world.git("app", &["checkout", "--", "."]);
    until_notes(false);
    assert!(world.is_clean());
}

#[test]
fn a_checkout_fetches_from_a_known_source_and_asks_before_a_new_one() {
    let (upstream, second) = (Upstream::new(), Upstream::new());
    let author = upstream.author();
    let teammate = author.teammate();
    teammate.run(frozen());
    upstream.release("Daily.");
    author.run(api::Update::default());
    second.0.skill("acme/skills", "extra", "From elsewhere.");
    second.0.commit("acme");
    author.run(api::Add { source: second.url(), skills: names(&["extra"]), ..Default::default() });
    author.declare("app", "extra");
    author.commit("app");

    teammate.git("app", &["pull", "--quiet"]);
    teammate.follow();
    assert_eq!(["rota", "extra"].map(|name| teammate.seen("app", name)), [Some("Daily.".into()), None]);
    assert_eq!(teammate.project().new_sources, [second.url()]);
    assert!(!teammate.yard.library.repo.has(author.lock()["extra"]["tree"].as_str().unwrap()));
    teammate.fix(&teammate.doctor()[0]);
    assert!(teammate.seen("app", "extra").is_some() && teammate.is_clean());
}

#[test]
fn a_checkout_gives_no_skill_power_and_gets_no_lock_in_gits_way() {
    let upstream = Upstream::new();
    let world = upstream.author();
    world.skill("source", "tidy", "Deletes things.");
    world.replace("source/tidy/SKILL.md", "name: tidy", "name: tidy\nallowed-tools: Bash");
    world.add("source");
    world.replace("app/skillyard.json", "\"rota\"", "\"rota\", \"notes\", \"tidy\"");
    world.delete("app/skillyard.lock");
    world.commit("app");
    world.follow();
    assert_eq!(["notes", "tidy"].map(|name| world.seen("app", name).is_some()), [true, false]);
    assert!(world.is_clean() && codes(&world.doctor()) == ["needs_approval"]);
}

#[test]
fn an_undo_is_not_followed_back() {
    let upstream = Upstream::new();
    let world = upstream.author();
    world.replace("app/skillyard.json", "\"rota\"", "\"rota\", \"notes\"");
    world.run(sync());
    world.undo();
    world.follow();
    assert_eq!(world.seen("app", "notes"), None);
}
