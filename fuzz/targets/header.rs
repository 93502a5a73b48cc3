//! Any bytes as a `SKILL.md`.
#![no_main]

use skillyard_skill::{apply_fix, link_name, lint, read};
use yaml_rust2::{Event, parser::Parser};

/// Whether strict YAML finds an alias in a header, or more levels than the limit allows.
fn is_past_a_limit(yaml: &str) -> bool {
    let (mut parser, mut depth, mut is_past) = (Parser::new_from_str(yaml), 0, false);
    loop {
        match parser.next_token() {
            Err(_) => return false,
            Ok((Event::StreamEnd, _)) => return is_past,
            Ok((Event::Alias(_), _)) => is_past = true,
            Ok((Event::SequenceStart(..) | Event::MappingStart(..), _)) => depth += 1,
            Ok((Event::SequenceEnd | Event::MappingEnd, _)) => depth -= 1,
            Ok(_) => {}
        }
        // The header's own map is no level of a value.
        is_past |= depth > 33;
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let problems = lint(bytes, "folder", &[]);
    let reading = match read(bytes, "folder") {
        Ok(reading) => reading,
        Err(problem) => return assert!(!problem.message.is_empty() && !problem.hint.is_empty()),
    };
    let skill = &reading.skill;
    assert_eq!(link_name(&skill.name).as_ref(), Some(&skill.name), "the name must be its own link name");
    assert!(!skill.name.contains(['/', '\\', '.', ':']));

    // A repair is complete, and changes no meaning.
    if let Some(repaired) = &reading.repaired {
        let again = read(repaired.as_bytes(), "folder").expect("the repaired file must be readable");
        assert_eq!(again.repaired, None);
        assert_eq!(
            (&again.skill.name, &again.skill.description, &again.skill.body),
            (&skill.name, &skill.description, &skill.body)
        );
    }
    let Ok(text) = str::from_utf8(bytes) else { return };
    let before_body = text.strip_suffix(&skill.body).expect("the body must be kept byte for byte");
    if let Some((yaml, _)) = before_body.strip_prefix("---\n").and_then(|rest| rest.rsplit_once("---")) {
        assert!(!is_past_a_limit(yaml), "the guard let it through");
    }
    for problem in problems.iter().filter(|problem| problem.fixable) {
        if let Some(fixed) = apply_fix(text, "folder", problem.code) {
            let again = read(fixed.as_bytes(), "folder").expect("a fix must leave the file readable");
            assert!(!skill.has_header || again.skill.body == skill.body, "{} changes the body", problem.code);
        }
    }
});
