//! Any bytes as a `skillyard.lock`.
#![no_main]

use skillyard_core::fuzzing::{LOCK, read_lock};
use skillyard_fetch::Location;
use std::path::{Component, Path};

fn stays_inside(path: &str) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(path).components().all(is_plain) && !path.contains('\\')
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let project = &folder.path().canonicalize().unwrap();
    std::fs::write(project.join(LOCK), bytes).unwrap();
    let skills = match read_lock(project) {
        Ok(skills) => skills,
        Err(error) => return assert!(error.problem().message.contains(LOCK), "{error}"),
    };
    for (name, locked) in &skills {
        // Each of these names a folder, or goes to git.
        for word in [name, &locked.version, &locked.tree].into_iter().chain(&locked.commit) {
            assert!(stays_inside(word) && !word.contains('/') && !word.starts_with(['-', '.']), "{word:?}");
        }
        assert!(locked.tree.len() == 40 && locked.path.iter().all(|path| stays_inside(path)));
        if let Some(Location::Local { path }) = locked.source.location(project) {
            assert!(path.strip_prefix(project).is_ok_and(|inside| stays_inside(inside.to_str().unwrap())));
        }
    }
    let written = serde_json::json!({ "format": 1, "skills": skills });
    std::fs::write(project.join(LOCK), written.to_string()).unwrap();
    assert_eq!(read_lock(project).unwrap(), skills, "what is written must be read back");
});
