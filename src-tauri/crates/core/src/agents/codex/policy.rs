//! A skill's `agents/openai.yaml`, which is Codex's only means to keep a skill from its model.
//!
//! Each line that Skillyard adds or comments out is marked, so the file as the version has it can be read back from it.

use crate::agents::listing::yaml::{self, Value};
use crate::storage::files::{exact_text, read_settings};
use std::path::Path;

pub const POLICY_FILE: &str = "agents/openai.yaml";

const ADDED: &str = " # Skillyard: manual-only";
const TAKEN_OUT: &str = "# Skillyard took out: ";
const KEY: &str = "allow_implicit_invocation";

pub fn is_explicit(text: &str) -> bool {
    let allowed = || yaml::parse(text).ok()?.get("policy")?.get(KEY).cloned();
    matches!(allowed(), Some(Value::Literal(text)) if text.eq_ignore_ascii_case("false"))
}

/// None if the text is not laid out so that this can be done.
pub fn marked(text: &str) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').map(String::from).collect();
    for line in lines.iter_mut().filter(|line| line.trim_start().starts_with(KEY)) {
        line.insert_str(0, TAKEN_OUT);
    }
    let rule = |indent: &str| format!("{indent}{KEY}: false{ADDED}\n");
    match lines.iter().position(|line| line.trim_end() == "policy:" && line.ends_with('\n')) {
        Some(at) => {
            let next = lines.get(at + 1).map_or("", |line| line.trim_start_matches(TAKEN_OUT));
            let indent = &next[..next.len() - next.trim_start_matches(' ').len()];
            lines.insert(at + 1, rule(if indent.is_empty() { "  " } else { indent }));
        }
        None => {
            let at = usize::from(lines.first().is_some_and(|line| line.trim_end() == "---"));
            lines.insert(at, format!("policy:{ADDED}\n{}", rule("  ")));
        }
    }
    Some(lines.concat()).filter(|marked| is_explicit(marked) && unmarked(marked) == text)
}

fn unmarked(text: &str) -> String {
    let own = text.split_inclusive('\n').filter(|line| !line.trim_end().ends_with(ADDED));
    own.map(|line| line.strip_prefix(TAKEN_OUT).unwrap_or(line)).collect()
}

/// What a marked file says without the marks. It is empty if Skillyard made the file.
pub fn original(file: &Path) -> Option<String> {
    let text = exact_text(read_settings(file).ok()?)?;
    text.contains(ADDED).then(|| unmarked(&text))
}

#[test]
fn a_marked_text_is_explicit_and_reads_back_as_it_was() {
    for text in [
        "",
        "interface:\n  display_name: Tea",
        "---\ninterface:\r\n  display_name: Tea\r\n",
        "policy:\n    allow_implicit_invocation: true\n    products: [codex]\n",
        "interface: {}\npolicy:\r\n  products:\r\n  - codex\r\n",
    ] {
        let marked = marked(text).expect(text);
        assert!(is_explicit(&marked) && !is_explicit(text));
        assert_eq!(unmarked(&marked), text);
    }
    assert_eq!(marked("interface: [broken"), None);
}
