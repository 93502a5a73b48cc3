use skillyard_skill::{Severity, apply_fix, check, read, template};

fn found(text: &str, files: &[&str]) -> Vec<(&'static str, Severity, Option<usize>)> {
    check(text.as_bytes(), "my-skill", files).into_iter().map(|p| (p.code, p.severity, p.line)).collect()
}

const HEADER: &str = "---\nname: my-skill\ndescription: d\n---\n";

#[test]
fn a_template_is_publishable_and_warns_of_its_placeholder() {
    let text = template("my-skill", "Use when: \"asked\" #1");
    assert_eq!(found(&text, &[]), []);
    assert_eq!(read(text.as_bytes(), "f").unwrap().skill.description, "Use when: \"asked\" #1");
    assert_eq!(
        found(&template("my-skill", " "), &[]),
        [("placeholder_description", Severity::Warning, Some(3))]
    );
}

#[test]
fn each_fix_mends_its_problem() {
    use Severity::{Error, Warning};
    let described = |value| HEADER.replace(": d", value);
    let named = |line| HEADER.replace("name: my-skill\n", line);
    let plus = |keys: &str| HEADER.replace("d\n---", &format!("d\n{keys}\n---"));
    for (text, code, severity, fixed) in [
        (format!("\u{feff}{HEADER}"), "bom", Error, HEADER.to_owned()),
        (format!("\n{HEADER}"), "blank_before_header", Error, HEADER.to_owned()),
        (format!("```yaml\n{HEADER}```\n"), "no_header", Error, HEADER.to_owned()),
        (named(""), "no_name", Error, HEADER.to_owned()),
        (named("name: other\n"), "name_mismatch", Error, HEADER.to_owned()),
        (named("name: My Skill\n"), "name_style", Warning, plus("metadata:\n  title: My Skill")),
        (described(": a: b"), "yaml_recovered", Warning, described(": \"a: b\"")),
        (plus("metadata:\n\ta: b"), "yaml_recovered", Warning, plus("metadata:\n  a: \"b\"")),
        (described(": a #b"), "description_cut", Warning, described(": \"a #b\"")),
        (
            HEADER.replace("desc", "metadata:\n  desc"),
            "nested_description",
            Error,
            plus("metadata:\n  description: d"),
        ),
    ] {
        let problems = check(text.as_bytes(), "my-skill", &[]);
        let summary: Vec<_> = problems.iter().map(|p| (p.code, p.severity, p.fixable)).collect();
        assert_eq!(summary, [(code, severity, true)]);
        assert_eq!(apply_fix(&text, "my-skill", code).as_ref(), Some(&fixed));
        assert_eq!(found(&fixed, &[]), []);
    }
    assert_eq!(apply_fix(HEADER, "my-skill", "yaml_recovered"), None);
    assert_eq!(apply_fix(HEADER, "my-skill", "broken_link"), None);
}

#[test]
fn conflict_markers_count_only_outside_code() {
    let conflict = "<<<<<<< mine\na\n=======\nb\n>>>>>>> theirs\n";
    let text = format!("{HEADER}Title\n=======\n```\n{conflict}```\n{conflict}");
    assert_eq!(found(&text, &[]), [("conflict_markers", Severity::Error, Some(14))]);
}

#[test]
fn links_must_lead_to_the_skills_files() {
    let text = format!(
        "{HEADER}[a](./ref/my%20notes.md#top) [b](ref/) [c](https://x.test/y.md) [d](#e) `[f](g.md)` [h](url)\n\n\
         ![i](gone.png)\n[j](../ref/my%20notes.md)\n"
    );
    let warning = |code, line| (code, Severity::Warning, line);
    assert_eq!(
        found(&text, &["ref/my notes.md", "ref/SKILL.md"]),
        [warning("broken_link", Some(7)), warning("broken_link", Some(8)), warning("nested_skill", None)]
    );
}

#[test]
fn length_is_counted_in_characters() {
    let of_length = |length| found(&template("my-skill", &"字".repeat(length)), &[]);
    assert_eq!(of_length(1024), []);
    assert_eq!(of_length(1025), [("description_too_long", Severity::Warning, Some(3))]);
}
