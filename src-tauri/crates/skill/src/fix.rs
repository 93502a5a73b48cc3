//! The safe fixes for problems marked `fixable`.

use crate::document::{BOM, fences, line_ending, lines, splice, whole_lines};
use crate::header::outline::Outline;
use crate::header::value::Quality;
use crate::header::write::{Level, rewrite};
use crate::header::{Header, METADATA};
use crate::read::uncut_description;
use crate::{Field, FieldValue, set_field};

/// Mends every problem with `code` in `text`, the `SKILL.md` of the skill called `name`.
///
/// `None` if there is no such fix, or nothing to mend. The fixes for `bom` and `utf16` always give
/// text, because decoding has often done their work already and only saving is left.
pub fn apply_fix(text: &str, name: &str, code: &str) -> Option<String> {
    let header = || Header::parse(text).ok().flatten();
    let set = |text: &str, field, value: &str| set_field(text, field, &FieldValue::Text(value.into())).ok();
    let fixed = match code {
        "bom" | "utf16" => return Some(text.trim_start_matches(BOM).to_owned()),
        "blank_before_header" => text[fences(text).ok()??.open..].to_owned(),
        "no_header" if fences(text).ok()?.is_none() => {
            unwrap_header(text).or_else(|| set(text, Field::Name, name))?
        }
        "no_name" | "name_mismatch" => set(text, Field::Name, name)?,
        "name_style" => {
            let header = header()?;
            let declared = header.text(Field::Name).filter(|declared| declared != name)?;
            // The old spelling was what people saw, so it stays as the title.
            let title = header.text(Field::Title).unwrap_or(declared);
            set(&set(text, Field::Name, name)?, Field::Title, &title)?
        }
        "nested_description" => set(text, Field::Description, &header()?.text(Field::Description)?)?,
        "description_cut" => set(text, Field::Description, &uncut_description(text, &header()?)?.1)?,
        "yaml_recovered" => make_strict(text, &header()?),
        "misplaced_key" | "not_a_string" => crate::lint::specification::mend(text, &header()?, code)?,
        "unseen_triggers" => {
            let skill = crate::read(text.as_bytes(), name).ok()?.skill;
            set(text, Field::Description, &crate::lint::advice::description_with_triggers(&skill)?)?
        }
        _ => return None,
    };
    (fixed != text).then_some(fixed)
}

/// Writes each recovered value back as valid YAML.
fn make_strict(text: &str, header: &Header) -> String {
    let mut entries: Vec<_> = header.entries.iter().filter(|e| e.quality == Quality::Recovered).collect();
    entries.sort_by_key(|entry| entry.slot.start);
    entries.iter().rev().fold(text.to_owned(), |text, entry| {
        // The keys under `metadata` are entries of their own.
        let is_parent = entry.level == Level::Top && entry.slot.key == METADATA && header.metadata.is_some();
        let text =
            if is_parent { text } else { rewrite(&text, &entry.slot, &format!(" {}", entry.node.inline())) };
        let Outline { flow: false, indent, .. } = header.map(entry.level) else { return text };
        let indent =
            if entry.level == Level::Top { indent.replace('\t', "") } else { indent.replace('\t', "  ") };
        let key = entry.slot.start;
        splice(&text, whole_lines(&text, key..key).start..key, &indent)
    })
}

/// The file without the code block around its header, as pasted from a chat.
pub(crate) fn unwrap_header(text: &str) -> Option<String> {
    let (opening, rest) = text.trim_start_matches(BOM).trim_start().split_once('\n')?;
    if !matches!(opening.trim_end(), "```" | "```yaml" | "```yml") {
        return None;
    }
    let (close, closing) = lines(rest, 0..rest.len()).find(|(_, line)| line.trim_end() == "```")?;
    let fence = if rest.starts_with("---") { String::new() } else { format!("---{}", line_ending(rest)) };
    let unwrapped = [&fence, &rest[..close], &fence, &rest[close + closing.len()..]].concat();
    let header = Header::parse(&unwrapped).ok()??;
    header.find(Field::Description).is_some().then_some(unwrapped)
}
