//! How often matching finds the right skill, and the real sentence model. With `--nocapture` the figures are printed.
#![cfg(unix)]

#[path = "../src-tauri/crates/fetch/tests/support/servers.rs"]
mod servers;
mod support;

use serde_json::{Value, json};
use skillyard_core::{Config, Yard, api};
use std::path::{Path, PathBuf};
use std::{env, fs};
use support::*;

fn hub() -> PathBuf {
    Path::new(&env::var_os("SKILLYARD_TOOLS").expect("SKILLYARD_TOOLS is not set: run `make interop`"))
        .join("model")
}

/// A library with the corpus, in this process, since hundreds of starts would take minutes.
fn corpus(user: &User, hub: &str) -> Yard {
    user.unpack_corpus();
    user.ok("add corpus");
    let variables = [("HOME", user.home.clone()), ("SKILLYARD_HOME", user.home.join("yard"))];
    let variables = variables.map(|(name, path)| (name.to_owned(), path.display().to_string()));
    let variables = variables.into_iter().chain([("HF_ENDPOINT".to_owned(), hub.to_owned())]).collect();
    let config = Config::from_environment(variables, user.home.clone(), api::Actor::CommandLine);
    Yard::open(config.unwrap()).unwrap()
}

/// The percentages of requests with the right skill first and in the first three, and how many unrelated ones matched.
fn measure(yard: &Yard, requests: &Path) -> (f64, f64, usize) {
    let (mut places, mut false_matches) = (Vec::new(), 0);
    for line in fs::read_to_string(requests).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = case["request"].as_str().unwrap().into();
        let found = yard
            .run(api::MatchText { text, library: true, limit: Some(3), words_only: false })
            .unwrap()
            .matches;
        match case["skill"].as_str() {
            Some(skill) => places.push(found.iter().position(|found| found.name == skill)),
            None => false_matches += usize::from(!found.is_empty()),
        }
    }
    let within = |limit| {
        places.iter().flatten().filter(|place| **place < limit).count() as f64 * 100.0 / places.len() as f64
    };
    let (first, three) = (within(1), within(3));
    println!(
        "{}: {first:.1}% first, {three:.1}% in three, {false_matches} false matches",
        requests.display()
    );
    (first, three, false_matches)
}

fn assert_accuracy(yard: &Yard, least_first: f64) {
    let archive = corpus_archive().unwrap();
    let (first, three, _) = measure(yard, &archive.with_file_name("requests.jsonl"));
    let (other_first, other_three, false_matches) =
        measure(yard, &Path::new(REPOSITORY).join("tests/requests/other-fields.jsonl"));
    assert!(first >= least_first && three >= 88.0);
    assert!(other_first >= 77.5 && other_three >= 82.0 && false_matches <= 1);
}

#[test]
#[ignore = "needs SKILLYARD_CORPUS"]
fn by_words_on_the_corpus() {
    let user = User::new();
    assert_accuracy(&corpus(&user, ""), 74.0);
}

#[test]
#[ignore = "takes minutes: run `make accuracy`"]
fn by_meaning_on_the_corpus() {
    let user = User::new();
    let hub = servers::Http::files(hub());
    let yard = corpus(&user, &hub.url);
    yard.run(api::UseModel { folder: None }).unwrap();
    assert_accuracy(&yard, 78.0);
}

#[test]
#[ignore = "needs the model of `make interop`"]
fn a_downloaded_model_matches_what_shares_no_word() {
    let mut user = User::new();
    let hub = servers::Http::files(hub());
    user.set("HF_ENDPOINT", &hub.url);
    user.skill("mine", "helper", "Helps with letters.\ntriggers: 翻译", "Keep the tone.");
    user.skill("mine", "rota", "Shares the household chores fairly.", "Weekly.");
    user.skill("mine", "jiaohua", "按时给阳台上的花草浇水施肥。", "每周一次。");
    user.ok("add mine --install");
    let found = |request: &str| each(&user.json(&format!("match '{request}'"))["matches"], "name").join(" ");
    assert_eq!(found("请转化成英文"), "");
    assert!(hub.requests().is_empty());

    user.ok("model on");
    assert_eq!(found("请转化成英文"), "helper");
    // The built-in skill about workflows comes second.
    assert_eq!(found("Die Hausarbeit gerecht verteilen").split(' ').next(), Some("rota"));
    assert_eq!(found("Who does the dishes and the housework?").split(' ').next(), Some("rota"));
    assert_eq!(found("Water and feed the flowers on the balcony").split(' ').next(), Some("jiaohua"));
    assert_eq!(found("How tall is Mount Everest?"), "");
    assert_eq!(user.json("match 请转化成英文 --words-only"), json!({ "matches": [], "semantic": false }));

    user.ok("model off");
    user.ok("model on");
    assert_eq!(hub.requests().len(), 6, "each is downloaded once");
    user.ok("model off --delete");
    assert_eq!((found("请转化成英文"), &user.json("model")["downloaded"]), (String::new(), &json!(false)));
}
