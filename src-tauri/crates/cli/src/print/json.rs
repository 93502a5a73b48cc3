//! The one document that `--json` prints.

use super::text::steers;
use super::{fix, write};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_core::api::Fix;
use std::io;

pub fn json(value: &impl Serialize) -> io::Result<()> {
    write(io::stdout(), &text_of(value)?)
}

/// On standard error, for when standard output is another program's.
pub fn json_aside(value: &impl Serialize) -> io::Result<()> {
    write(io::stderr(), &text_of(value)?)
}

fn text_of(value: &impl Serialize) -> io::Result<String> {
    let mut json = serde_json::to_string_pretty(value)?;
    // A long list has neither, and is several times quicker without the detour.
    if json.contains("\"wording\":") || json.contains("\"fixes\":") {
        let mut document = serde_json::to_value(value)?;
        for_scripts(&mut document);
        json = serde_json::to_string_pretty(&document)?;
    }
    // JSON itself escapes only the first 32 controls. The others can occur only inside its strings.
    let mut text = String::with_capacity(json.len() + 1);
    let mut done = 0;
    for at in (0..json.len()).filter(|&at| json.as_bytes()[at] >= 0x7f && json.is_char_boundary(at)) {
        if let Some(character) = json[at..].chars().next().filter(|character| steers(*character)) {
            text = text + &json[done..at] + &format!("\\u{:04x}", u32::from(character));
            done = at + character.len_utf8();
        }
    }
    Ok(text + &json[done..] + "\n")
}

/// Drops the window's templates for translation, and turns its fixes into commands.
fn for_scripts(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(for_scripts),
        Value::Object(fields) => {
            fields.shift_remove("wording");
            if let Some(fixes) = fields.get_mut("fixes") {
                let known = Vec::<Fix>::deserialize(&*fixes).unwrap_or_default();
                let as_command =
                    |fix: &Fix| serde_json::json!({ "kind": fix.kind, "command": fix::command(fix) });
                *fixes = known.iter().filter(|it| fix::has_command(it)).map(as_command).collect();
            }
            fields.values_mut().for_each(for_scripts);
        }
        _ => {}
    }
}
