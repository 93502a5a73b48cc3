//! Skills, their reviews, and where they are used.

use super::Page;
use super::text::*;
use crate::words::{applying, said};
use skillyard_core::api::{Access, Finding, Review, Skill, Skipped, Usage};

/// After a write, more skills than this are only counted.
const SKILLS_SHOWN: usize = 20;

impl Page {
    pub fn skills<'a>(&mut self, skills: impl IntoIterator<Item = &'a Skill>) {
        self.skills_with(skills, |_| String::new());
    }

    /// `fact` gives one more column.
    pub fn skills_with<'a>(
        &mut self,
        skills: impl IntoIterator<Item = &'a Skill>,
        fact: impl Fn(&Skill) -> String,
    ) {
        self.table(skills.into_iter().map(|skill| {
            let mark =
                if skill.enabled { good("●") } else { dim(if skill.installed { "○" } else { "·" }) };
            // A skill that another of its name hides answers only to its id.
            let name = if skill.shadowed_by.is_some() { dim(&skill.id) } else { strong(&skill.name) };
            let declared = skill.declared_version.as_ref().filter(|_| is_tree_id(&skill.version));
            let version = plain(declared.unwrap_or(&skill.version));
            [
                mark,
                name,
                version,
                plain(fact(skill)),
                accent(&skill.category),
                warn(remarks(skill)),
                dim(&skill.description),
            ]
        }));
    }

    /// What an import took and what it left.
    pub fn imported(&mut self, skills: &[Skill], skipped: &[Skipped]) {
        self.indented(|page| {
            page.skills(skills.iter().take(SKILLS_SHOWN));
            if skills.len() > SKILLS_SHOWN {
                page.next(&t!("and {count} more:", count = skills.len() - SKILLS_SHOWN), &["list"]);
            }
        });
        self.skipped(skipped);
    }

    pub fn skipped(&mut self, skipped: &[Skipped]) {
        for Skipped { path, reason, wording } in skipped {
            self.line([
                warn(t!("skipped:")),
                strong(format!("{path}:")).when(!reason.contains(path)),
                plain(said(reason, wording)),
            ]);
        }
    }

    pub fn review(&mut self, review: &Review) {
        let or_none = |items: &[String]| if items.is_empty() { t!("none").into() } else { items.join(", ") };
        self.facts([
            (t!("Scripts"), or_none(&review.scripts)),
            (t!("Allowed tools"), or_none(&review.allowed_tools)),
            (t!("Hosts"), or_none(&review.hosts)),
        ]);
        self.hints(&[("", review.findings.clone())]);
    }

    /// The review's findings, by skill.
    pub fn hints(&mut self, skills: &[(&str, Vec<Finding>)]) {
        if skills.iter().all(|(_, findings)| findings.is_empty()) {
            return;
        }
        self.gap();
        self.line([warn(t!("Worth a look")), dim(t!("(hints, not a verdict)"))]);
        for (name, findings) in skills {
            for finding in findings {
                let place = format!("{}:{}", finding.path, finding.line);
                self.indented(|page| {
                    page.line([strong(name), plain(place), warn(rule(&finding.rule))]);
                    page.indented(|page| page.line([dim(finding.excerpt.trim())]));
                });
            }
        }
    }

    pub fn used_by(&mut self, usages: &[Usage]) {
        self.columns(usages.iter().map(|usage| {
            let how = match &usage.pin {
                _ if usage.trying_draft => t!("trying the draft"),
                Some(_) => t!("pinned"),
                None => t!("follows the latest"),
            };
            [
                plain(scope(usage)),
                strong(usage.version.as_deref().or(usage.pin.as_deref()).unwrap_or(t!("not in use"))),
                dim(how),
            ]
        }));
    }

    /// Who follows a new version, and who does not.
    pub fn moves_and_stays(&mut self, version: &str, moves: &[Usage], stays: &[Usage]) {
        let moves = moves.iter().map(|usage| {
            [accent("→"), plain(scope(usage)), plain(t!("will get version {version}", version))]
        });
        let stays = stays.iter().map(|usage| {
            let why = match &usage.pin {
                _ if usage.trying_draft => t!("stays on the draft").into(),
                Some(pin) => t!("stays pinned at {pin}", pin),
                None => match &usage.version {
                    Some(version) => t!("stays at {version}", version),
                    None => t!("stays at its locked version").into(),
                },
            };
            [dim("="), plain(scope(usage)), dim(why)]
        });
        self.columns(moves.chain(stays));
    }
}

fn scope(usage: &Usage) -> String {
    usage.project.as_deref().map_or(t!("all projects").into(), short)
}

pub(super) fn rule(id: &str) -> &str {
    match id {
        "hidden_characters" => t!("invisible or direction-changing characters"),
        "piped_download" => t!("pipes a download to a shell"),
        "credential_read" => t!("reads a credential file"),
        "encoded_blob" => t!("long encoded text"),
        other => other,
    }
}

fn remarks(skill: &Skill) -> String {
    let pinned = skill.pinned.as_ref().map(|version| t!("pinned {version}", version));
    let remarks = [
        (skill.has_errors, t!("error")),
        (skill.access != Access::Read, super::access(skill.access)),
        (skill.changed, t!("changed")),
        (skill.update_available, t!("update")),
        (skill.draft_changed && skill.version != "draft", t!("draft")),
        (skill.enabled && !skill.global, t!("projects only")),
        (skill.manual, t!("manual-only")),
        (skill.favourite, t!("favourite")),
        (skill.shadowed_by.is_some(), t!("not in use")),
        (skill.gone_upstream, t!("deleted from its source")),
        (skill.withdrawn, t!("withdrawn")),
        (!skill.shared_with.is_empty(), t!("shared")),
        (skill.nested, t!("nested")),
    ];
    applying(remarks.into_iter().chain(pinned.as_deref().map(|pinned| (true, pinned))))
}
