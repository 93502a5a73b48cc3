//! The `[[skills.config]]` entries in Codex's TOML, which turn single skills off. Ours carry a comment.

use crate::Result;
use crate::agents::mcp_files::{
    ConfigFile, Found, Parsed, append_block, no_safe_place, remove_block, toml, unusable,
};
use crate::config::paths::resolve;
use crate::storage::state::path_key;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Path, PathBuf};

const HEADER: &str = "[[skills.config]] # Skillyard: Codex gets this skill from another folder";

pub struct Switches {
    file: ConfigFile,
    /// The `SKILL.md` that each of ours turns off, and where it is written, from the last to the first.
    ours: Vec<(PathBuf, Range<usize>)>,
    /// The names and resolved files that the user's own entries are about.
    named: Vec<String>,
    files: Vec<PathBuf>,
}

fn block(file: &str) -> String {
    format!("{HEADER}\npath = {}\nenabled = false", ::toml::Value::from(file))
}

/// The entries, and everything else.
fn parse(text: &str) -> Parsed<(Vec<Value>, Value)> {
    let mut rest = toml::value(text)?;
    let mut entries = Vec::new();
    if let Some(Value::Object(skills)) = rest.get_mut("skills") {
        entries.extend(skills.remove("config").iter().filter_map(Value::as_array).flatten().cloned());
    }
    if let Some(top) = rest.as_object_mut() {
        top.retain(|key, value| key != "skills" || *value != json!({}));
    }
    Ok((entries, rest))
}

impl Switches {
    /// False only if there is certainly none of ours. This spares most writes the parsing.
    pub fn may_be_in(path: &Path) -> bool {
        let comment = HEADER.trim_start_matches("[[skills.config]] ");
        std::fs::read(path).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(comment))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let file = ConfigFile::read(&resolve(path), &super::CONFIG)?;
        let (entries, _) = parse(&file.text).map_err(|cause| unusable(path, cause))?;
        let blocks = toml::array_blocks(&file.text, ["skills", "config"]);
        let mut switches = Self { file, ours: Vec::new(), named: Vec::new(), files: Vec::new() };
        for (at, entry) in entries.iter().enumerate().rev() {
            let path = entry["path"].as_str();
            // One that the user has changed or commented on is theirs from then on.
            let is_ours = |(path, range): &(&str, &Range<usize>)| {
                switches.file.text[(*range).clone()].split_whitespace().eq(block(path).split_whitespace())
            };
            if let Some((path, range)) = path.zip(blocks.get(at)).filter(is_ours) {
                switches.ours.push((path.into(), range.clone()));
            } else {
                switches.named.extend(entry["name"].as_str().map(String::from));
                switches.files.extend(path.map(|path| resolve(Path::new(path))));
            }
        }
        Ok(switches)
    }

    pub fn ours(&self) -> impl Iterator<Item = &PathBuf> {
        self.ours.iter().map(|(file, _)| file)
    }

    /// Whether an entry of the user's is about this name, or one of these resolved files.
    pub fn user_has_set(&self, name: &str, files: &[&Path]) -> bool {
        self.named.iter().any(|it| it == name) || self.files.iter().any(|it| files.contains(&it.as_path()))
    }

    pub fn found(&self) -> Found {
        self.file.found()
    }

    /// The file as it is with these entries of ours and no others, if it then says what it did but for them.
    pub fn with_only(self, wanted: &[&Path], found: &Found) -> Result<ConfigFile> {
        let Self { mut file, ours, .. } = self;
        let path = file.path.clone();
        let entry = |path: &Path| json!({ "path": path_key(path), "enabled": false });
        let (mut entries, rest) = parse(&file.text).map_err(|cause| unusable(&path, cause))?;
        for (stale, range) in ours.iter().filter(|(it, _)| !wanted.contains(&it.as_path())) {
            file.text.replace_range(remove_block(&file.text, range.clone()).range, "");
            if let Some(at) = entries.iter().rposition(|it| *it == entry(stale)) {
                entries.remove(at);
            }
        }
        for new in wanted.iter().filter(|new| ours.iter().all(|(it, _)| it != *new)) {
            let splice = append_block(&file.text, &block(&path_key(new)));
            file.text.push_str(&splice.text);
            entries.push(entry(new));
        }
        if parse(&file.text) != Ok((entries, rest)) {
            return Err(unusable(&path, no_safe_place("skills")));
        }
        file.refuse_read_only()?;
        file.is_to_go = (file.text.is_empty() && !found.file).then(|| found.clone());
        Ok(file)
    }
}
