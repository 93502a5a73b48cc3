//! A line `key=value`, then the `SKILL.md` to set that in.
#![no_main]

use skillyard_skill::{Field, FieldValue, Skill, read, set_field};

/// All that a skill says, by key. Name and title fall back on each other, so the title is left out.
fn fields(skill: &Skill) -> [(&'static str, String); 13] {
    let text = |value: &Option<String>| value.clone().unwrap_or_default();
    [
        ("name", text(&skill.declared_name)),
        ("description", skill.description.clone()),
        ("category", text(&skill.category)),
        ("icon", text(&skill.icon)),
        ("author", text(&skill.author)),
        ("version", text(&skill.version)),
        ("license", text(&skill.license)),
        ("triggers", skill.triggers.join("\n")),
        ("required_tools", skill.required_tools.join("\n")),
        ("allowed-tools", skill.allowed_tools.join("\n")),
        ("connects", skill.connects.join("\n")),
        ("priority", skill.priority.to_string()),
        ("access", text(&skill.access)),
    ]
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((edit, text)) = input.split_once('\n') else { return };
    let Some((key, value)) = edit.split_once('=') else { return };
    let Some(field) = Field::from_key(key) else { return };
    let typed = value.replace("\\n", "\n");
    let value = FieldValue::Text(typed.clone());
    let (Ok(edited), Ok(before)) = (set_field(text, field, &value), read(text.as_bytes(), "folder")) else {
        return;
    };
    let after = read(edited.as_bytes(), "folder").expect("an edit must leave the file readable");
    assert_eq!(after.skill.body, before.skill.body, "the body must stay");
    for ((key, old), (_, new)) in fields(&before.skill).into_iter().zip(fields(&after.skill)) {
        if Field::from_key(key) != Some(field) {
            assert_eq!(new, old, "{key} must stay, in:\n{edited}");
        } else if ["description", "icon", "author", "version", "license"].contains(&key) && !typed.trim().is_empty() {
            assert_eq!(new, typed.trim(), "the value must be read back, in:\n{edited}");
        }
    }
    assert_eq!(set_field(&edited, field, &value).as_ref(), Ok(&edited), "setting it again must change nothing");
});
