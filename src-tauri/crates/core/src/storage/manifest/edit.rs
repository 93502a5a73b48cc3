//! The manifest is the user's file, so an edit changes only its own entry.

use super::{Declared, MANIFEST, blank, invalid, open, parse_entry};
use crate::Result;
use crate::storage::files::rewrite_file;
use crate::storage::jsonc;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use std::collections::BTreeMap;
use std::path::Path;

/// A part of the manifest other than its skills is named `PARENT/KEY`, with no parent at the top.
pub const STAGES: &str = "/stages";

pub const CONNECTS: &str = "resources/connects";

/// The object that holds a part, made if need be, and the part's key in it.
pub fn place_of<'a>(root: &CstRootNode, part: &'a str) -> (CstObject, &'a str) {
    let top = root.object_value_or_set();
    match part.split_once('/').unwrap_or(("", part)) {
        ("", key) => (top, key),
        (parent, key) => (top.object_value_or_set(parent), key),
    }
}

/// Without a file, what a new project would get.
pub fn open_or_blank(project: &Path) -> Result<CstRootNode> {
    if project.is_dir() && !project.join(MANIFEST).exists() {
        jsonc::parse(blank(project).as_bytes()).map_err(|cause| invalid(project, cause))
    } else {
        open(project)
    }
}

/// Gives each part this very text, or removes it.
pub fn with_parts<'a>(
    project: &Path,
    root: CstRootNode,
    parts: impl IntoIterator<Item = (&'a String, &'a Option<String>)>,
) -> Result<CstRootNode> {
    let mut is_edited = false;
    for (part, text) in parts {
        let (object, key) = place_of(&root, part);
        jsonc::set_text(&object, key, text.as_deref());
        is_edited = true;
    }
    if !is_edited {
        return Ok(root);
    }
    jsonc::parse(root.to_string().as_bytes()).map_err(|cause| invalid(&project.join(MANIFEST), cause))
}

/// A sorted list stays so, and then an undo puts an entry back where it was. Any other grows at its end.
fn add(list: &CstArray, entry: CstInputValue) {
    let name_of = |node: &CstNode| Some(parse_entry(&node.as_string_lit()?.decoded_value().ok()?).0);
    let was_sorted = list.elements().iter().map(name_of).is_sorted();
    list.append(entry);
    if was_sorted {
        list.sort_elements().by_key(name_of);
    }
}

/// Sets or removes entries and parts, writing a manifest first if there is none. Safe to repeat.
pub fn write(
    project: &Path,
    skills: &BTreeMap<String, Option<Declared>>,
    parts: &BTreeMap<String, Option<String>>,
) -> Result<()> {
    let path = project.join(MANIFEST);
    if skills.is_empty() && parts.is_empty() && path.exists() {
        return Ok(());
    }
    let root = with_parts(project, open_or_blank(project)?, parts)?;
    for (name, declared) in skills {
        let list = root.object_value_or_set().object_value_or_set("resources").array_value_or_set("skills");
        let mut entry = declared.as_ref().map(|declared| match &declared.pin {
            Some(pin) => CstInputValue::String(format!("{name}@{pin}")),
            None => CstInputValue::String(name.clone()),
        });
        for literal in list.elements().iter().filter_map(|element| element.as_string_lit()) {
            if literal.decoded_value().is_ok_and(|text| parse_entry(&text).0 == *name) {
                match entry.take() {
                    Some(entry) => drop(literal.replace_with(entry)),
                    None => literal.remove(),
                }
            }
        }
        if let Some(entry) = entry {
            add(&list, entry);
        }
        jsonc::close_gap(&list);
    }
    rewrite_file(&path, root.to_string().as_bytes())
}

#[test]
fn an_entry_that_is_removed_and_set_again_leaves_a_sorted_list_as_it_was() {
    let project = tempfile::tempdir().unwrap();
    let path = project.path().join(MANIFEST);
    for list in [r#"["a", "b", "c"]"#, r#"[ "a", "b", "c" ]"#, "[\n    \"a\",\n    \"b\",\n    \"c\"\n  ]"] {
        let text =
            format!("{{\n  \"resources\": {{\n    \"skills\": {}\n  }}\n}}", list.replace('\n', "\n  "));
        fs_err::write(&path, &text).unwrap();
        for name in ["a", "b", "c"] {
            for declared in [None, Some(Declared { pin: None })] {
                write(project.path(), &[(name.to_owned(), declared)].into(), &BTreeMap::new()).unwrap();
            }
            assert_eq!(fs_err::read_to_string(&path).unwrap(), text, "{name}");
        }
    }
}
