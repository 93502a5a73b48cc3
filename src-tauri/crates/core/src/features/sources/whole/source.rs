//! What lies where in a source. Nothing here looks beyond its top.

use crate::config::paths::resolve;
use crate::storage::contents::mentions::{folder_of, is_script, joined};
use crate::storage::files::{self, is_within};
use crate::storage::manifest;
use skillyard_skill::{MAX_SKILL_FILE_BYTES, SKILL_FILE};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct SourceFolder<'a> {
    /// With its links resolved.
    pub root: &'a Path,
    /// The skill at the top is called this, unless it has a name.
    pub root_name: &'a str,
    /// Skillyard's home, which a source may hold.
    pub avoid: &'a Path,
    /// The user's own folder, and no copy of what was fetched.
    pub is_local: bool,
}

fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder_of(path)))
}

impl SourceFolder<'_> {
    pub(super) fn has(&self, path: &str) -> bool {
        let file = self.root.join(path);
        !files::leads_out(path) && file.exists() && resolve(&file).starts_with(self.root)
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.has(path) && self.root.join(path).is_file()
    }

    /// The folder of the innermost skill that `path` is part of.
    pub(super) fn skill_around<'p>(&self, path: &'p str) -> Option<&'p str> {
        ancestors(path).find(|folder| self.has_file(&joined(folder, SKILL_FILE)))
    }

    pub(super) fn name_of_skill(&self, folder: &str) -> Option<String> {
        let bytes = files::read_up_to(&self.root.join(folder).join(SKILL_FILE), MAX_SKILL_FILE_BYTES).ok()?;
        let fallback = folder.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(self.root_name);
        Some(skillyard_skill::read(&bytes, fallback).ok()?.skill.name)
    }

    /// A marketplace's plugin need not have a manifest. Its skills are in its `skills` folder then.
    pub(super) fn plugin_around<'p>(&self, skill: &'p str) -> &'p str {
        let has_manifest = |folder: &&str| self.has_file(&joined(folder, ".claude-plugin/plugin.json"));
        let skills = || ancestors(skill).find(|folder| folder.rsplit('/').next() == Some("skills"));
        ancestors(skill).find(has_manifest).or_else(|| skills().map(folder_of)).unwrap_or_default()
    }

    /// What has to come along for `path` to work. A script may import what is beside it.
    pub(super) fn files_for(&self, path: &str, skill: &str) -> Vec<String> {
        let folder = folder_of(path);
        let mut found = if !is_script(path) || !self.has_file(path) {
            self.files_in(path)
        } else if is_within(skill, folder) {
            let beside = files::children(&self.root.join(folder)).into_iter();
            let beside =
                beside.filter(|file| file.is_file() && file.extension() == Path::new(path).extension());
            beside.flat_map(|file| self.files_in(&joined(folder, &manifest::folder_name(&file)))).collect()
        } else {
            self.files_in(folder)
        };
        // Agents would list a skill that lies inside another.
        found.retain(|file| {
            !file.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE))
        });
        found.sort();
        found
    }

    /// All that a plugin has but its skills. Its manifest would have Claude Code take the skill for a plugin.
    pub(super) fn beside_skills(&self, plugin: &str) -> Vec<String> {
        let mut found = self.files_in(plugin);
        let is_in_skill = |file: &str| self.skill_around(file).is_some_and(|skill| is_within(skill, plugin));
        found.retain(|file| !is_in_skill(file) && !file.contains(".claude-plugin/"));
        found
    }

    pub(super) fn subagents_of(&self, plugin: &str) -> Vec<String> {
        let folder = joined(plugin, "agents");
        let files = if self.has(&folder) { self.files_in(&folder) } else { Vec::new() };
        files
            .iter()
            .filter_map(|file| file.rsplit('/').next()?.strip_suffix(".md").map(String::from))
            .collect()
    }

    fn files_in(&self, path: &str) -> Vec<String> {
        if self.root.join(path).starts_with(self.avoid) && !self.root.starts_with(self.avoid) {
            return Vec::new();
        }
        files::walk(self.root, path, self.avoid).files
    }
}
