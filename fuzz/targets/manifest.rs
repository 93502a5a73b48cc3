//! Any bytes as a `skillyard.json`, which is then edited.
#![no_main]

use skillyard_core::fuzzing::{Declared, MANIFEST, read, read_json, write};
use std::collections::BTreeMap;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let project = folder.path();
    std::fs::write(project.join(MANIFEST), bytes).unwrap();
    let before = match read(project) {
        Ok(manifest) => manifest,
        Err(error) => return assert!(error.problem().message.contains(MANIFEST), "{error}"),
    };
    let all_but_skills = || {
        let mut json = read_json(project).unwrap();
        let resources = json.as_object_mut().unwrap().remove("resources").unwrap_or_default();
        let mut resources = resources.as_object().cloned().unwrap_or_default();
        resources.remove("skills");
        (json, resources)
    };
    let (rest, mut skills) = (all_but_skills(), before.skills);

    // An edit does what it says and nothing else, and repeating it changes no byte.
    let first = skills.keys().next().cloned().unwrap_or_default();
    let pinned = Some(Declared { pin: Some("2".to_owned()) });
    for (name, declared) in [("rota".to_owned(), pinned), (first, None), ("rota".to_owned(), None)] {
        let edit = || {
            write(project, &[(name.clone(), declared.clone())].into(), &BTreeMap::new()).unwrap();
            std::fs::read(project.join(MANIFEST)).unwrap()
        };
        assert_eq!(edit(), edit());
        match declared {
            Some(declared) => skills.insert(name, declared),
            None => skills.remove(&name),
        };
        assert_eq!(read(project).expect("an edit must leave the file readable").skills, skills);
        assert_eq!(all_but_skills(), rest);
    }
});
