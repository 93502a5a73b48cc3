//! What goes to a team: the versions of a shared skill, withdrawals and marks. Nothing else does.

use super::layout::Requested;
use super::store::{Change, WHOLE_TEAM};
use crate::Result;
use crate::api::{Code, Origin, Problem, Wording};
use crate::features::remotes::user_name;
use crate::library::teams::{Catalogue, Listed, MAX_NUMBER, Release, Wish};
use crate::library::{Library, privacy};
use crate::storage::state::{SkillRecord, Version};
use crate::write::sendable;
use crate::write::versions::renamed_tree;
use std::collections::BTreeSet;

/// A catalogue as it is to be, and the changes that make it so.
#[derive(Default)]
pub struct Outbox {
    /// The remote's name, for messages to the user alone.
    pub team: String,
    pub after: Catalogue,
    pub changes: Vec<Change>,
    /// The same changes as a pull request has them, each with its skill's name.
    pub requests: Vec<(String, Requested)>,
    /// Then a skill's versions go as one, since a squash would leave only the last.
    pub is_for_review: bool,
}

impl Outbox {
    pub fn listed(&self, name: &str) -> Listed {
        self.after.skills.get(name).cloned().unwrap_or_default()
    }

    /// The version keeps its number if that is free.
    pub fn add(&mut self, name: &str, mut release: Release) -> Result<()> {
        let next = self.listed(name).last_number() + 1;
        if next > MAX_NUMBER {
            let message = phrase!("{name} in {team} has reached the highest possible version number.");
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
        let wording = wording!("Add version {version} of {name}", version = release.number, name = name);
        self.requests.push((name.to_owned(), Requested::Version(release.clone())));
        self.changes.push(Change { name: name.to_owned(), wording, added: Some(release) });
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
        let versions = sendable::sendable(library, entry, &listed, &self.team)?;
        let mut releases: Vec<_> = versions.into_iter().map(|it| release_of(library, entry, it)).collect();
        if self.is_for_review {
            let notes: Vec<_> = releases.iter().map(|it| &*it.notes).filter(|it| !it.is_empty()).collect();
            let notes = notes.join("\n\n");
            releases = Vec::from_iter(releases.pop().map(|latest| Release { notes, ..latest }));
        }
        releases.into_iter().try_for_each(|release| self.add(&entry.name, release))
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
        let mut new = Listed {
            renamed_to: None,
            installed_for: old.installed_for.clone(),
            required: old.required,
            ..self.listed(to)
        };
        let wording = wording!("Rename {old} to {name}", old = from, name = to);
        for release in &old.versions {
            if let Some(known) = new.versions.iter_mut().find(|known| known.number == release.number) {
                known.withdrawn = release.withdrawn.clone();
            } else if library.repo.seems_intact(&release.tree) {
                let twin =
                    Release { tree: renamed_tree(&library.repo, &release.tree, to)?, ..release.clone() };
                new.versions.push(twin.clone());
                self.changes.push(Change {
                    name: to.to_owned(),
                    wording: wording.clone(),
                    added: Some(twin),
                });
            }
        }
        self.changes.push(Change { name: to.to_owned(), wording, added: None });
        self.requests.push((from.to_owned(), Requested::Rename { to: to.to_owned() }));
        self.after.skills.insert(to.to_owned(), new);
        self.after.skills.insert(from.to_owned(), Listed { renamed_to: Some(to.to_owned()), ..old });
        Ok(())
    }

    pub fn grant(&mut self, name: &str, wish: &Wish) -> Result<()> {
        let before = self.listed(name);
        let mut listed = self.listed(name);
        if before.versions.is_empty() {
            return Err(not_in_team(name, &self.team).into());
        }
        apply_wish(wish, &mut listed);
        if listed != before {
            let wording = wording_of(wish, name);
            self.changes.push(Change { name: name.to_owned(), wording, added: None });
            self.requests.push((name.to_owned(), Requested::Wish(wish.clone())));
            self.after.skills.insert(name.to_owned(), listed);
        }
        Ok(())
    }

    pub fn set_review(&mut self, on: bool) {
        if self.after.review != on {
            let wording = match on {
                true => wording!("Send every change by pull request"),
                false => wording!("Let members push changes without review"),
            };
            self.changes.push(Change { name: WHOLE_TEAM.to_owned(), wording, added: None });
            self.after.review = on;
        }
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
        proposed: None,
    }
}

pub fn apply_wish(wish: &Wish, listed: &mut Listed) {
    let (number, withdrawn) = match wish {
        Wish::Withdraw { number, withdrawn } => (number, Some(withdrawn)),
        Wish::Restore { number } => (number, None),
        Wish::Mark { add, remove, required } => {
            listed.installed_for = &(&listed.installed_for | add) - remove;
            listed.required = required.unwrap_or(listed.required) && !listed.installed_for.is_empty();
            return;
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
        Wish::Mark { add, remove, required } => Wish::Mark {
            add: remove & &listed.installed_for,
            remove: add - &listed.installed_for,
            required: (required.is_some() || listed.required).then_some(listed.required),
        },
    }
}

pub fn wording_of(wish: &Wish, name: &str) -> Wording {
    let list = |groups: &BTreeSet<String>| Vec::from_iter(groups.iter().cloned()).join(", ");
    match wish {
        Wish::Withdraw { number, .. } => {
            wording!("Withdraw version {version} of {name}", version = number)
        }
        Wish::Restore { number } => wording!("Restore version {version} of {name}", version = number),
        Wish::Mark { required: Some(true), .. } => wording!("Require {name}"),
        Wish::Mark { add, remove, .. } if add.is_empty() && remove.is_empty() => {
            wording!("Stop requiring {name}")
        }
        Wish::Mark { add, remove, .. } if add.is_empty() => {
            wording!("Stop installing {name} for {groups}", groups = list(remove))
        }
        Wish::Mark { add, .. } => wording!("Install {name} for {groups}", groups = list(add)),
    }
    .with("name", &name)
}
