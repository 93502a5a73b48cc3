//! Skills, their reviews, and where they are used.

use super::Page;
use super::text::*;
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
            // A shadowed skill answers only to its id.
            let name = if skill.shadowed_by.is_some() { dim(&skill.id) } else { strong(&skill.name) };
            let version = plain(&skill.version);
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
                page.next(&format!("and {} more:", skills.len() - SKILLS_SHOWN), &["list"]);
            }
        });
        self.skipped(skipped);
    }

    pub fn skipped(&mut self, skipped: &[Skipped]) {
        for Skipped { path, reason, .. } in skipped {
            self.line([
                warn("skipped:"),
                strong(format!("{path}:")).when(!reason.contains(path)),
                plain(reason),
            ]);
        }
    }

    pub fn review(&mut self, review: &Review) {
        let or_none = |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        self.facts([
            ("Scripts", or_none(&review.scripts)),
            ("Allowed tools", or_none(&review.allowed_tools)),
            ("Hosts", or_none(&review.hosts)),
        ]);
        self.hints(&[("", review.findings.clone())]);
    }

    /// The review's findings, by skill.
    pub fn hints(&mut self, skills: &[(&str, Vec<Finding>)]) {
        if skills.iter().all(|(_, findings)| findings.is_empty()) {
            return;
        }
        self.gap();
        self.line([warn("Worth a look"), dim("(hints, not a verdict)")]);
        for (name, findings) in skills {
            for finding in findings {
                let place = format!("{}:{}", finding.path, finding.line);
                self.indented(|page| {
                    page.line([strong(name), plain(place), warn(rule(finding))]);
                    page.indented(|page| page.line([dim(finding.excerpt.trim())]));
                });
            }
        }
    }

    pub fn used_by(&mut self, usages: &[Usage]) {
        self.columns(usages.iter().map(|usage| {
            let how = match &usage.pin {
                _ if usage.trying_draft => "trying the draft",
                Some(_) => "pinned",
                None => "follows the latest",
            };
            [
                plain(scope(usage)),
                strong(usage.version.as_deref().or(usage.pin.as_deref()).unwrap_or("not in use")),
                dim(how),
            ]
        }));
    }

    /// Who follows a new version, and who does not.
    pub fn moves_and_stays(&mut self, version: &str, moves: &[Usage], stays: &[Usage]) {
        let moves = moves
            .iter()
            .map(|usage| [accent("→"), plain(scope(usage)), plain(format!("moves to {version}"))]);
        let stays = stays.iter().map(|usage| {
            let why = match &usage.pin {
                _ if usage.trying_draft => "stays on the draft".into(),
                Some(pin) => format!("stays pinned at {pin}"),
                None => format!("stays at {}", usage.version.as_deref().unwrap_or("its locked version")),
            };
            [dim("="), plain(scope(usage)), dim(why)]
        });
        self.columns(moves.chain(stays));
    }
}

fn scope(usage: &Usage) -> String {
    usage.project.as_deref().map_or("global".into(), short)
}

fn rule(finding: &Finding) -> &str {
    match finding.rule.as_str() {
        "hidden_characters" => "invisible or direction-changing characters",
        "piped_download" => "pipes a download to a shell",
        "credential_read" => "reads a credential file",
        "encoded_blob" => "long encoded text",
        other => other,
    }
}

fn remarks(skill: &Skill) -> String {
    let pinned = skill.pinned.as_ref().map(|version| format!("pinned {version}"));
    let remarks = [
        (skill.has_errors, "error"),
        (skill.access != Access::Read, super::access(skill.access)),
        (skill.changed, "changed"),
        (skill.update_available, "update"),
        (skill.draft_changed && skill.version != "draft", "draft"),
        (skill.enabled && !skill.global, "projects only"),
        (skill.manual, "manual-only"),
        (skill.favourite, "favourite"),
        (skill.shadowed_by.is_some(), "shadowed"),
        (skill.gone_upstream, "gone upstream"),
        (skill.withdrawn, "withdrawn"),
        (!skill.shared_with.is_empty(), "shared"),
        (skill.nested, "nested"),
    ];
    let remarks = remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark));
    remarks.chain(pinned.as_deref()).collect::<Vec<_>>().join(", ")
}
