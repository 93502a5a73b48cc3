//! Eight command lines and a running service, all writing at once.

use super::home::Home;
use super::*;
use serde_json::{Value, json};
use skillyard_core::{Options, Service};
use std::thread;

/// `run` is given each write as a command, and as an operation. The project and `rota` are everybody's.
fn write(home: &Home, writer: usize, rounds: usize, run: impl Fn(&str, &str, Value)) {
    let name = format!("writer-{writer}");
    run(&format!("new {name}"), "new", json!({ "name": name }));
    for round in 1..=rounds {
        home.skill("yard/drafts", &name, "Keeps count. Use to count.", &format!("Round {round}."));
        run(&format!("publish {name}"), "publish", json!({ "name": name }));
        let (command, skills) =
            (format!("project add {name}@{round} --project app"), [format!("{name}@{round}")]);
        run(&command, "project_add", json!({ "project": "app", "skills": skills }));
        let on = (writer + round).is_multiple_of(2);
        run(
            if on { "enable rota" } else { "disable rota" },
            "set_enabled",
            json!({ "skills": ["rota"], "on": on }),
        );
    }
}

#[test]
fn writers_at_once_lose_nothing() {
    let (home, rounds) = (Home::furnished(), if is_soak() { 5 } else { 1 });
    // They also race to make this again.
    home.delete("yard/index.db");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let service = Service::start(home.config(), |_| {});
    thread::scope(|scope| {
        for writer in 0..8 {
            let home = &home;
            scope.spawn(move || write(home, writer, rounds, |command, _, _| drop(home.json(command))));
        }
        write(&home, 8, rounds, |_, operation, request| {
            let answer =
                runtime.block_on(service.call(operation.into(), request, Options::default())).unwrap();
            assert_has(answer, &[r#""failures":[]"#]);
        });
    });

    let view = home.assert_sound();
    for name in (0..9).map(|writer| format!("writer-{writer}")) {
        for project in ["", "app"] {
            assert_has(home.linked(project, &name).unwrap(), &[&format!("Round {rounds}.")]);
        }
        assert_has(home.read("app/skillyard.json"), &[&format!("{name}@{rounds}")]);
        assert_has(home.read("app/skillyard.lock"), &[&name]);
        let in_git = view.keys().filter(|fact| fact.starts_with("in git") && fact.contains(&name));
        assert_eq!(in_git.count(), rounds, "{name}");
    }
}

#[test]
fn first_starts_at_once_make_one_library() {
    let home = Home::empty();
    thread::scope(|scope| {
        for writer in 0..8 {
            let home = &home;
            scope.spawn(move || home.json(&format!("new writer-{writer}")));
        }
    });
    assert_eq!(home.settled().keys().filter(|fact| fact.starts_with("draft writer-")).count(), 8);
    assert_eq!(home.json("log")["operations"].as_array().unwrap().len(), 9, "the built-ins come in once");
}
