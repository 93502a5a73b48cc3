//! The other skills that a skill's text refers to, as `../NAME/…`.

use super::mentions::{MAX_TEXT_BYTES, Mention, folder_of, is_searched, joined, upward};
use super::{BROUGHT, is_markdown};
use crate::storage::files::is_within;
use serde::{Deserialize, Serialize};
use skillyard_skill::{SKILL_FILE, link_name};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sibling {
    pub name: String,
    /// More than a "see also".
    pub is_needed: bool,
}

/// Takes a skill's files one at a time.
#[derive(Default)]
pub struct Siblings(BTreeMap<String, bool>);

impl Siblings {
    pub fn add(&mut self, file: &str, bytes: &[u8], is_executable: bool) {
        if !is_searched(file, is_executable) || bytes.len() as u64 > MAX_TEXT_BYTES {
            return;
        }
        let Ok(text) = str::from_utf8(bytes) else { return };
        let is_brought = is_within(file, BROUGHT);
        for mention in upward(text) {
            // Commands and prose count from the skill's folder, wherever they stand.
            let from_top = (!mention.is_link && is_markdown(file) && !is_brought).then_some("");
            let targets =
                [folder_of(file)].into_iter().chain(from_top).map(|from| joined(from, mention.path));
            for target in targets {
                let Some(beside) = target.strip_prefix("../") else { continue };
                let (name, inside) = beside.split_once('/').unwrap_or((beside, ""));
                if link_name(name).as_deref() == Some(name) {
                    let is_needed =
                        !is_brought && (!["", SKILL_FILE].contains(&inside) || is_order(text, &mention));
                    *self.0.entry(name.to_owned()).or_default() |= is_needed;
                }
            }
        }
    }

    pub fn finish(self, own_name: &str) -> Vec<Sibling> {
        let others = self.0.into_iter().filter(|(name, _)| name != own_name);
        others.map(|(name, is_needed)| Sibling { name, is_needed }).collect()
    }
}

/// Whether the words before a path, or its heading, tell the agent to read it.
fn is_order(text: &str, mention: &Mention) -> bool {
    let heading =
        text[..mention.range.start].lines().rev().find(|line| line.starts_with('#')).unwrap_or_default();
    let lead =
        if mention.is_link { mention.before.rsplit_once('[').unwrap_or_default().0 } else { mention.before };
    let is_aside = pattern!(r"(?i-u)see also|related|further|for more|optional");
    let is_order = pattern!(
        r"(?i)(?-u:\b(read|load|first|must|require[sd]?|prerequisites?|before|follow)\b)|必须|先|读取"
    );
    if is_aside.is_match(lead) || is_aside.is_match(heading) || lead.trim_start().starts_with('|') {
        return false;
    }
    is_order.is_match(lead) || pattern!(r"(?i-u)prerequisite|require|depend").is_match(heading)
}
