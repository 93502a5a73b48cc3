use skillyard_skill::{apply_fix, lint, read};

fn text(description: &str, keys: &str, body: &str) -> String {
    format!("---\nname: rota\ndescription: {description}\n{keys}---\n{body}")
}

fn found(text: &str) -> Vec<(&'static str, usize, bool)> {
    lint(text.as_bytes(), "rota", &["scripts/plan.py"])
        .iter()
        .map(|it| (it.code, it.line.unwrap(), it.fixable))
        .collect()
}

const GOOD: &str = "Plans chores. Use when a week begins.";

#[test]
fn each_fix_mends_its_problem_and_keeps_what_the_header_says() {
    for (keys, code, line) in [
        ("category: home\n", "misplaced_key", 4),
        ("triggers:\n  - chores\n  - Planning\n", "misplaced_key", 4),
        ("allowed_tools: Read\n", "misplaced_key", 4),
        ("allowed-tools: [Read, \"Bash(git log:*)\"]\n", "not_a_string", 4),
        ("metadata:\n  own: x\n  required_tools: [mail, maps]\n", "not_a_string", 6),
    ] {
        let before = text(GOOD, keys, "");
        assert_eq!(found(&before), [(code, line, true)]);
        let after = apply_fix(&before, "rota", code).unwrap();
        assert_eq!(found(&after), [], "{after}");
        let [before, mut after] = [before, after].map(|text| read(text.as_bytes(), "rota").unwrap().skill);
        after.body_line = before.body_line;
        assert_eq!(after, before);
    }
}

#[test]
fn what_cannot_be_moved_safely_has_no_fix() {
    for (keys, code) in [
        ("disable-model-invocation: true\n", "unknown_key"),
        ("author: {name: A, email: a@example.com}\n", "misplaced_key"),
        ("category: home # for now\n", "misplaced_key"),
        ("metadata: {a: b}\n", "not_a_map"),
    ] {
        assert_eq!(found(&text(GOOD, keys, "")), [(code, 4, false)]);
        assert_eq!(apply_fix(&text(GOOD, keys, ""), "rota", code), None);
    }
}

#[test]
fn a_description_should_say_when_and_hold_the_triggers() {
    assert_eq!(found(&text("Plans chores.", "", "")), [("no_occasion", 3, false)]);
    assert_eq!(found(&text("安排家务，适用于每周开始。", "", "")), []);
    for (description, longer) in [
        ("Plans chores", "Plans chores. Use when the user says \"值日\"."),
        ("安排家务。", "安排家务。当用户提到“值日”时使用。"),
    ] {
        let before = text(description, "metadata:\n  triggers: rota, 值日\n", "");
        assert_eq!(found(&before)[1], ("unseen_triggers", 5, true));
        let after = apply_fix(&before, "rota", "unseen_triggers").unwrap();
        assert_eq!(
            (found(&after), &*read(after.as_bytes(), "rota").unwrap().skill.description),
            (vec![], longer)
        );
    }
}

#[test]
fn files_that_the_instructions_name_must_be_there() {
    let body = "Run `./scripts/plan.py`, then src/scripts/x.py.\n\n    python scripts/gone.py\nSee scripts/gone.py, [`assets/a.png`](assets/a.png).\n";
    assert_eq!(found(&text(GOOD, "", body)), [("broken_reference", 7, false), ("broken_link", 8, false)]);
    assert_eq!(found(&text(GOOD, "", &"Step.\n".repeat(501))), [("long_body", 505, false)]);
}
