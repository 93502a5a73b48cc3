use std::fs;
use std::process::Command;

use skillyard_skill::merge_headers;

/// Merges headers as Skillyard does: key by key, then with git's line merge.
fn merged(base: &str, mine: &str, theirs: &str) -> String {
    let [base, mine, theirs] = [base, mine, theirs].map(|yaml| format!("---\n{yaml}\n---\nBody\n"));
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in ["base", "mine", "theirs"].into_iter().zip(merge_headers(&base, &mine, &theirs)) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = Command::new("git")
        .args(["merge-file", "-p", "mine", "base", "theirs"])
        .current_dir(folder.path())
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", folder.path())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.strip_prefix("---\n").unwrap().strip_suffix("\n---\nBody\n").unwrap().to_owned()
}

#[test]
fn changes_to_different_keys_merge_cleanly() {
    for [base, mine, theirs, result] in [
        ["a: 1\nb: 1", "a: 2\nb: 1", "a: 1\nb: 2", "a: 2\nb: 2"],
        ["a: 1\nb: 1", "a: 1\nb: 1\nm: 1", "b: 1\nt: |\n  x\n\n  y", "b: 1\nt: |\n  x\n\n  y\nm: 1"],
        ["a: 1\nb: 1", "# mine\nb: 1 # why\na: 1", "a: 2\nb: 2", "# mine\nb: 2 # why\na: 2"],
        ["a: x", "a: 'y'", "a: \"y\"", "a: 'y'"],
        ["a: x: y", "a: x: y", "a: 'x: y'", "a: 'x: y'"],
        ["v: 1.1", "v: 1.1", "v: 1.10", "v: 1.10"],
        ["l:\n- a", "l:\n# why\n- a", "l: [b]", "# why\nl: [b]"],
        [
            "a: 1",
            "a: 1\nmetadata:\n    m: 1",
            "a: 1\nmetadata:\n  t:\n  - x",
            "a: 1\nmetadata:\n    t:\n    - x\n    m: 1",
        ],
        [
            "metadata: {a: 1, b: 1}",
            "metadata: {a: 2, b: 1}",
            "metadata:\n  a: 1\n  b: x, y",
            "metadata: {a: 2, b: \"x, y\"}",
        ],
        ["a: 1\nmetadata:\n  b: 1", "a: 2\nmetadata:\n  b: 1", "a: 1", "a: 2"],
        ["a: 1\nmetadata:\n  b: 1", "a: 1", "a: 1\nmetadata:\n  b: 1\n  c: 1", "a: 1\nmetadata:\n  c: 1"],
    ] {
        assert_eq!(merged(base, mine, theirs), result);
    }
}

#[test]
fn only_the_key_that_both_changed_conflicts() {
    let conflict = |mine, theirs| format!("<<<<<<< mine\n{mine}=======\n{theirs}>>>>>>> theirs");
    for (base, mine, theirs, result) in [
        (
            "a: 1\nb: 1\nc: 1",
            "a: 2\nb: 2\nc: 1",
            "a: 1\nb: 3\nc: 3",
            format!("a: 2\n{}\nc: 3", conflict("b: 2\n", "b: 3\n")),
        ),
        ("a: 1\nb: 1", "a: 1", "b: 3\na: 1", format!("{}\na: 1", conflict("", "b: 3\n"))),
        ("a: 1\nb: 1", "b: 2\na: 1", "a: 1", format!("{}\na: 1", conflict("b: 2\n", ""))),
        ("a: 1", "a: 1\nb: 2", "b: 3\na: 1", format!("a: 1\n{}", conflict("b: 2\n", "b: 3\n"))),
    ] {
        assert_eq!(merged(base, mine, theirs), result);
    }
}

#[test]
fn headers_take_my_line_endings_and_bodies_stay() {
    let results =
        merge_headers("---\na: 1\n---\nbase\n", "---\r\na: 1\r\n---\r\nmine", "---\na:\n- 2\n---\ntheirs\n");
    assert_eq!(
        results,
        ["base\n", "mine", "theirs\n"].map(|body| format!("---\r\na:\r\n- 2\r\n---\r\n{body}"))
    );
}

#[test]
fn unreadable_input_comes_back_unchanged() {
    for mine in ["---\nunclosed: 1\n", "No header"] {
        let [base, theirs] = ["---\na: 1\n---\n", "---\na: 2\n---\n"];
        assert_eq!(merge_headers(base, mine, theirs), [base, mine, theirs]);
    }
}
