//! What `adopt` finds: skills, copies that differ, and projects.

use super::Page;
use super::text::*;
use skillyard_core::api::{FoundProject, Unmanaged, UnmanagedSkills};
use std::path::PathBuf;

/// A row names this many files or skills, and counts the rest.
const NAMED: usize = 4;

/// The skills folders that these copies are in.
pub fn parents(paths: &[PathBuf]) -> String {
    paths.iter().filter_map(|path| path.parent()).map(short).collect::<Vec<_>>().join(", ")
}

impl Page {
    /// `projects` are the folders that the user added to the search.
    pub fn unmanaged(&mut self, found: &UnmanagedSkills, projects: &[PathBuf]) {
        if found.skills.is_empty() {
            self.line([dim(t!("There is no skill to adopt in agents' or projects' folders."))]);
        } else {
            self.line([plain(plural!(
                found.skills.len(),
                "Found {count} skill that Skillyard does not manage",
                "Found {count} skills that Skillyard does not manage"
            ))]);
        }
        self.indented(|page| {
            page.columns(
                found
                    .skills
                    .iter()
                    .map(|skill| [strong(&skill.name), accent(origin(skill)), dim(parents(&skill.paths))]),
            );
            page.staying_local(&found.skills);
        });
        self.skipped(&found.skipped);
        self.differing_copies(&found.skills);
        self.found_projects(&found.projects);
        if found.skills.iter().any(|skill| skill.differs_from.is_empty() && !skill.differs_from_installed) {
            let projects: Vec<_> = projects.iter().map(|project| project.to_string_lossy()).collect();
            let flags = projects.iter().flat_map(|project| ["--project", project]);
            self.gap();
            self.line([dim(t!("Adopting leaves the folders where they are, and changes no file in them."))]);
            self.next(
                t!("Manage them all:"),
                &["adopt", "--all"].into_iter().chain(flags).collect::<Vec<_>>(),
            );
        }
    }

    pub fn staying_local<'a>(&mut self, skills: impl IntoIterator<Item = &'a Unmanaged>) {
        for skill in skills.into_iter().filter(|skill| !skill.local.is_empty()) {
            let files = first_few(&skill.local, NAMED);
            self.line([dim(t!(
                "Local files of {name}, which stay out of its version: {files}",
                files,
                name = skill.name
            ))]);
        }
    }

    pub fn differing_copies(&mut self, skills: &[Unmanaged]) {
        let mut told: Vec<&PathBuf> = Vec::new();
        for skill in skills {
            if skill.paths.iter().any(|path| told.contains(&path)) {
                continue;
            }
            told.extend(&skill.differs_from);
            let path = skill.paths[0].to_string_lossy();
            let others: Vec<_> = skill.differs_from.iter().map(|other| other.to_string_lossy()).collect();
            let (what, choices) = if skill.differs_from_installed {
                let compare = (t!("Compare:"), vec!["changes", &path]);
                let adopt = (t!("Adopt it as changes to that one:"), vec!["adopt", &path]);
                (
                    t!("{subject} differs from the one that your agents get from Skillyard"),
                    vec![compare, adopt],
                )
            } else if others.is_empty() {
                continue;
            } else {
                let compare =
                    others.iter().map(|other| (t!("Compare:"), vec!["changes", other, "--against", &path]));
                let adopt = [&path]
                    .into_iter()
                    .chain(&others)
                    .map(|copy| (t!("Choose this one:"), vec!["adopt", copy]));
                (
                    t!("{subject} has copies that differ. Choose the one to keep in your Library"),
                    compare.chain(adopt).collect(),
                )
            };
            self.gap();
            self.line([warn("!")].into_iter().chain(sentence(what, plain, strong(&skill.name))));
            self.indented(|page| page.choices(&choices));
        }
    }

    pub fn found_projects(&mut self, projects: &[FoundProject]) {
        if !projects.is_empty() {
            self.gap();
            self.line([plain(t!(
                "Your agents have also worked in these folders, which have skills of their own"
            ))]);
        }
        self.indented(|page| {
            for FoundProject { path, skills } in projects {
                page.line([strong(short(path)), dim(first_few(skills, NAMED))]);
                let adopt = ["adopt", "--all", "--project", &path.to_string_lossy()];
                page.indented(|page| page.next(t!("Make it a project:"), &adopt));
            }
        });
    }
}

fn origin(skill: &Unmanaged) -> String {
    match (skill.source.as_deref().map(|source| short(source.as_ref())), &skill.version) {
        (Some(source), Some(version)) if is_tree_id(version) => {
            t!("the same as the one from {source}", source)
        }
        (Some(source), Some(version)) => t!("the same as {version} from {source}", version, source),
        (None, Some(version)) => t!("the same as {version} in your Library", version),
        (source, None) => source.unwrap_or_default(),
    }
}
