//! A `SKILL.md` whose name is commented out. Claude Code goes by the folder's name, and OpenCode passes over it.

use crate::read::read;

const MARK: &str = "# Skillyard took this out, since other agents have their own build: ";

pub fn is_unnamed(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(MARK))
}

/// None unless [`read`] would give this very text back.
pub fn without_name(text: &str) -> Option<String> {
    let (header, _) = text.split_once("\n---").filter(|_| !is_unnamed(text))?;
    let at = header.find("\nname:")? + 1;
    let unnamed = [&text[..at], MARK, &text[at..]].concat();
    (read(unnamed.as_bytes(), "").ok()?.repaired? == text).then_some(unnamed)
}

pub fn with_name_back(text: &str) -> Option<String> {
    is_unnamed(text).then(|| text.replacen(&format!("\n{MARK}"), "\n", 1))
}

#[test]
fn a_name_that_was_taken_out_reads_back_as_it_was() {
    for header in ["name: tea\ndescription: Tea.\n", "description: Tea.\r\nname: 'tea' # Mine\r\n"] {
        let text = format!("---\n{header}---\nname: not this one\n");
        let reading = read(without_name(&text).unwrap().as_bytes(), "tea").unwrap();
        assert_eq!((reading.skill.declared_name, reading.repaired), (None, Some(text)));
    }
    assert_eq!(without_name("---\ndescription: Tea.\n---\nname: in the body\n"), None);
}
