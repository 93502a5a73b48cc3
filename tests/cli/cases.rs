//! Every source in tests/cases gives the result that expected.json states.

use crate::support::*;
use serde_json::Value;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn installs_as_expected(user: &User, source: &Path, skill: &Value, expected: &Value) {
    let name = expected["name"].as_str().unwrap();
    let link = user.home.join(".claude/skills").join(name);
    let mut files = user.files(&link);
    files.retain(|path, _| link.join(path).is_file());
    let mut paths: Vec<&str> = files.keys().map(|path| path.to_str().unwrap()).collect();
    paths.sort();
    let is_executable = |path: &&str| link.join(path).metadata().unwrap().permissions().mode() & 0o100 != 0;
    for (field, value) in expected.as_object().unwrap() {
        match &**field {
            "files" => assert_eq!(Value::from(paths.clone()), *value, "{name}"),
            "executable" => {
                assert_eq!(paths.iter().copied().filter(is_executable).collect::<Value>(), *value)
            }
            _ => assert_eq!(skill[field], *value, "{field} of {name}"),
        }
    }
    let originals = user.files(source);
    for (path, content) in &files {
        // Dropping a byte order mark is the one repair that these cases need.
        let same =
            |original: &Vec<u8>| original.strip_prefix("\u{feff}".as_bytes()).unwrap_or(original) == content;
        assert!(originals.values().any(same), "{} of {name} was changed", path.display());
    }
}

#[test]
fn every_case_gives_its_expected_result() {
    let cases = Path::new(REPOSITORY).join("tests/cases");
    let expected: Value = serde_json::from_slice(&fs::read(cases.join("expected.json")).unwrap()).unwrap();
    let folders = fs::read_dir(&cases).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(expected.as_object().unwrap().len(), folders.count());

    let user = User::new();
    for (case, expected) in expected.as_object().unwrap() {
        let source = cases.join(case);
        let add = format!("add {} --install", shell_words::quote(source.to_str().unwrap()));
        if let Some(named) = expected["refused"].as_str() {
            let before = user.json("list");
            assert_has(user.run(&add).exits(1).stderr, &[named]);
            assert_has(user.refused(&add)["message"].as_str().unwrap(), &[named]);
            assert_eq!(user.json("list"), before);
            continue;
        }
        let added = user.json(&add);
        let mut skills = added["skills"].as_array().unwrap().clone();
        skills.sort_by_key(|skill| skill["name"].to_string());
        assert_eq!(each(&skills.clone().into(), "name"), each(&expected["skills"], "name"));
        for (skill, expected) in skills.iter().zip(expected["skills"].as_array().unwrap()) {
            installs_as_expected(&user, &source, skill, expected);
        }
        assert_eq!(each(&added["skipped"], "reason").len(), usize::from(case == "one-broken-among-good"));
    }
}
