//! What goes to a team: the versions of a shared skill, withdrawals and marks. Nothing else does.

use super::store::Change;
use crate::Result;
use crate::api::{Code, Origin, Problem, Wording};
use crate::features::remotes::user_name;
use crate::library::teams::{Catalogue, Listed, MAX_NUMBER, Release, Request, Wish};
use crate::library::{Library, privacy};
use crate::storage::state::{SkillRecord, Version};
use crate::write::sendable;
use crate::write::versions::renamed_tree;
use std::collections::BTreeSet;

/// A catalogue as it is to be, and the changes that make it so.
pub struct Outbox {
    /// The remote's name, for messages to the user alone.
    pub team: String,
    pub after: Catalogue,
    pub changes: Vec<Change>,
}

impl Outbox {
    pub fn listed(&self, name: &str) -> Listed {
        self.after.skills.get(name).cloned().unwrap_or_default()
    }

    /// The version keeps its number if that is free.
    pub fn add(&mut self, name: &str, mut release: Release) -> Result<()> {
        let next = self.listed(name).last_number() + 1;
        if next > MAX_NUMBER {
            let message = phrase!("{name} in {team} has no number left.");
            refuse!(
                Code::InvalidTeamSkill,
                message,
                "Share it under another name.",
                name = name,
                team = self.team
            );
        }
        if !(next..=MAX_NUMBER).contains(&release.number) {
            release.number = next;
        }
        self.after.skills.entry(name.to_owned()).or_default().versions.push(release.clone());
        let summary = format!("Add version {} of {name}", release.number);
        self.changes.push(Change { name: name.to_owned(), summary, added: Some(release) });
        Ok(())
    }

    /// Adds the versions of `entry` that the team lacks.
    pub fn share(&mut self, library: &Library, entry: &SkillRecord) -> Result<()> {
        let listed = self.listed(&entry.name);
        if let Some(new) = &listed.renamed_to {
            let message = phrase!(
                "{team} has renamed its {name} to {new}, and takes no more versions under the old name."
            );
            let hint = phrase!("Yours was not sent. Sync to follow, or give yours another name.");
            refuse!(Code::NameTakenInTeam, message, hint, team = self.team, name = entry.name, new = new);
        }
        for version in sendable::sendable(library, entry, &listed, &self.team)? {
            self.add(&entry.name, release_of(library, entry, version))?;
        }
        Ok(())
    }

    /// Refuses a name that the team has for another skill.
    pub fn require_free(&self, from: &str, to: &str) -> Result<()> {
        let is_done = self.listed(from).renamed_to.as_deref() == Some(to);
        let is_free = !self.after.skills.contains_key(to) && !self.after.faulty.contains_key(to);
        if !(is_done || is_free || self.after.name_now(to) == from) {
            let message = phrase!("{team} has another skill called {name}.");
            refuse!(Code::NameTakenInTeam, message, "Choose another name.", team = self.team, name = to);
        }
        Ok(())
    }

    /// Gives the team every version of `from` under the name `to`, with its number. The repository must have them.
    pub fn rename(&mut self, library: &Library, from: &str, to: &str) -> Result<()> {
        self.require_free(from, to)?;
        let old = self.listed(from);
        if old.renamed_to.as_deref() == Some(to) {
            return Ok(());
        }
        let mut new =
            Listed { renamed_to: None, installed_for: old.installed_for.clone(), ..self.listed(to) };
        let summary = format!("Rename {from} to {to}");
        for release in &old.versions {
            if let Some(known) = new.versions.iter_mut().find(|known| known.number == release.number) {
                known.withdrawn = release.withdrawn.clone();
            } else if library.repo.seems_intact(&release.tree) {
                let twin =
                    Release { tree: renamed_tree(&library.repo, &release.tree, to)?, ..release.clone() };
                new.versions.push(twin.clone());
                self.changes.push(Change {
                    name: to.to_owned(),
                    summary: summary.clone(),
                    added: Some(twin),
                });
            }
        }
        self.changes.push(Change { name: to.to_owned(), summary, added: None });
        self.after.skills.insert(to.to_owned(), new);
        self.after.skills.insert(from.to_owned(), Listed { renamed_to: Some(to.to_owned()), ..old });
        Ok(())
    }

    pub fn grant(&mut self, Request { name, wish, .. }: &Request) -> Result<()> {
        let before = self.listed(name);
        let mut listed = self.listed(name);
        if before.versions.is_empty() {
            return Err(not_in_team(name, &self.team).into());
        }
        apply_wish(wish, &mut listed);
        if listed != before {
            let wording = wording_of(wish, name);
            self.changes.push(Change { name: name.clone(), summary: wording.english(), added: None });
            self.after.skills.insert(name.clone(), listed);
        }
        Ok(())
    }
}

pub fn not_in_team(name: &str, team: &str) -> Problem {
    let hint = phrase!("Share it first, or sync to get the team's latest.");
    problem!(Code::NotShared, "{team} has no skill called {name}.", hint, name = name, team = team)
        .about(name)
}

fn release_of(library: &Library, entry: &SkillRecord, version: Version) -> Release {
    let me = &library.config.author;
    // The note that an alias gets names its original, which may be private.
    let is_copy_note = pattern!(r"\AA copy of \S+\.\z").is_match(&version.notes);
    Release {
        number: version.label.parse().ok().filter(|_| entry.origin == Origin::Custom).unwrap_or_default(),
        tree: version.tree,
        author: if version.author.is_empty() { me.clone() } else { version.author },
        notes: if is_copy_note { String::new() } else { privacy::blanked(&version.notes) },
        time: version.time,
        user: user_name(me),
        builtin: entry.origin == Origin::Builtin,
        withdrawn: None,
    }
}

pub fn apply_wish(wish: &Wish, listed: &mut Listed) {
    let (number, withdrawn) = match wish {
        Wish::Withdraw { number, withdrawn } => (number, Some(withdrawn)),
        Wish::Restore { number } => (number, None),
        Wish::Mark { add, remove } => {
            return listed.installed_for = &(&listed.installed_for | add) - remove;
        }
    };
    for release in listed.versions.iter_mut().filter(|release| release.number == *number) {
        release.withdrawn = withdrawn.cloned();
    }
}

/// What takes it back, once it is applied to `listed`.
pub fn opposite_of(wish: &Wish, listed: &Listed) -> Wish {
    match wish {
        Wish::Withdraw { number, .. } | Wish::Restore { number } => {
            match listed.numbered(*number).and_then(|release| release.withdrawn.clone()) {
                Some(withdrawn) => Wish::Withdraw { number: *number, withdrawn },
                None => Wish::Restore { number: *number },
            }
        }
        Wish::Mark { add, remove } => {
            Wish::Mark { add: remove & &listed.installed_for, remove: add - &listed.installed_for }
        }
    }
}

pub fn wording_of(wish: &Wish, name: &str) -> Wording {
    let list = |groups: &BTreeSet<String>| Vec::from_iter(groups.iter().cloned()).join(", ");
    match wish {
        Wish::Withdraw { number, .. } => {
            wording!("Withdraw version {version} of {name}", version = number)
        }
        Wish::Restore { number } => wording!("Restore version {version} of {name}", version = number),
        Wish::Mark { add, remove } if add.is_empty() => {
            wording!("Stop installing {name} for {groups}", groups = list(remove))
        }
        Wish::Mark { add, .. } => wording!("Install {name} for {groups}", groups = list(add)),
    }
    .with("name", &name)
}
