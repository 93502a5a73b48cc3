//! Any text as a source. It is only parsed, so nothing is contacted.
#![no_main]

use skillyard_fetch::fuzzing::{Target, parse};
use skillyard_fetch::{Context, Location, git_location};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (nowhere, env) = (Path::new("/nonexistent"), BTreeMap::new());
    let cancelled = &AtomicBool::new(false);
    let context = Context { home: nowhere, cwd: nowhere, env: &env, scratch: nowhere, progress: &|_, _| {}, cancelled };
    let repository = match parse(text, &context).map(|request| request.target) {
        Err(error) => return assert!(!error.message.is_empty() && !error.hint.is_empty()),
        Ok(Target::Local(_)) => return,
        Ok(Target::Git(repository)) => repository,
        Ok(Target::Web { url, or_repository }) => {
            assert!(["http", "https"].contains(&url.scheme()));
            let Some(repository) = or_repository else { return };
            repository
        }
    };
    let remote = repository.remote;
    assert!(!remote.spellings.is_empty());
    for given in remote.spellings.iter().chain([&remote.url]) {
        assert!(!given.starts_with('-') && !given.contains(char::is_control), "git may misread {given:?}");
        let transport = given.split_once("::").map(|(transport, _)| transport);
        let is_helper = transport.is_some_and(|it| it.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c)));
        assert!(!is_helper, "git would run a remote helper for {given:?}");
    }

    // What is recorded holds no login, and leads to the same repository.
    if let Some((scheme, rest)) = remote.url.split_once("://") {
        let login = rest.split('/').next().unwrap().rsplit_once('@').map(|(login, _)| login);
        assert!(login.is_none_or(|login| !scheme.starts_with("http") && !login.contains(':')), "{}", remote.url);
    }
    if !remote.url.starts_with("file:") {
        let recorded = Location::Git { url: remote.url.clone(), reference: None };
        assert_eq!(git_location(&remote.url, None, &env), Some(recorded));
    }
});
