//! What goes to a team: the versions of a shared skill, withdrawals and marks. Nothing else does.

use super::catalogue::{Catalogue, Listed, MAX_NUMBER, Release};
use super::records::{Request, Wish};
use super::store::Change;
use crate::api::{self, FixKind, Origin, Problem, Wording};
use crate::privacy::{self, leaving};
use crate::recovery::repository::damaged_version;
use crate::state::{Entry, Version};
use crate::{Result, Yard};
use std::collections::BTreeSet;

/// A teammate's version stands that the user's does not build on.
pub const BEHIND: &str = "behind_team";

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
            let message = "{name} in {team} has no number left.";
            refuse!(
                "invalid_team_skill",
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
    pub fn share(&mut self, yard: &Yard, entry: &Entry) -> Result<()> {
        for version in yard.sendable(entry, &self.listed(&entry.name), &self.team)? {
            self.add(&entry.name, release_of(yard, entry, version))?;
        }
        Ok(())
    }

    pub fn grant(&mut self, Request { name, wish, .. }: &Request) -> Result<()> {
        let (before, mut listed) = (self.listed(name), self.listed(name));
        if before.versions.is_empty() {
            return Err(not_in_team(name, &self.team).into());
        }
        wish.apply(&mut listed);
        if listed != before {
            let wording = wish.wording(name);
            self.changes.push(Change {
                name: name.clone(),
                summary: wording.fill(&wording.message),
                added: None,
            });
            self.after.skills.insert(name.clone(), listed);
        }
        Ok(())
    }
}

pub fn not_in_team(name: &str, team: &str) -> Problem {
    let hint = "Share it first, or sync to get the team's latest.";
    problem!("not_shared", "{team} has no skill called {name}.", hint, name = name, team = team).about(name)
}

fn release_of(yard: &Yard, entry: &Entry, version: Version) -> Release {
    let me = &yard.config.author;
    // The note that an alias gets names its original, which may be private.
    let is_copy_note = pattern!(r"\AA copy of \S+\.\z").is_match(&version.notes);
    Release {
        number: version.label.parse().ok().filter(|_| entry.origin == Origin::Custom).unwrap_or_default(),
        tree: version.tree,
        author: if version.author.is_empty() { me.clone() } else { version.author },
        notes: if is_copy_note { String::new() } else { privacy::blanked(&version.notes) },
        time: version.time,
        user: crate::remotes::user_name(me),
        builtin: entry.origin == Origin::Builtin,
        withdrawn: None,
    }
}

impl Yard {
    /// The versions of `entry` that `team` lacks. Refused if the latest is held back, or would bury one that it does
    /// not build on. Earlier ones of either kind are left out.
    pub(crate) fn sendable(&self, entry: &Entry, listed: &Listed, team: &str) -> Result<Vec<Version>> {
        let (name, lineage) = (&entry.name, self.lineage(entry, listed)?);
        let Some(theirs) = listed.standing_after(lineage.builds_on).filter(|_| !lineage.unsent.is_empty())
        else {
            let mut sendable = Vec::new();
            for (version, _) in
                lineage.unsent.into_iter().filter(|(_, on)| listed.standing_after(*on).is_none())
            {
                let objection = match self.repo.seems_intact(&version.tree) {
                    true => leaving::objection(self, name, &version.head())?,
                    false => Some(damaged_version(self, name, &version.label, &version.tree)?.into_failure()),
                };
                match objection {
                    Some(objection) if entry.head == Some(version.head()) => return Err(objection.into()),
                    Some(_) => {}
                    None => sendable.push(version),
                }
            }
            return Ok(sendable);
        };
        let fault = |code, message, hint| {
            problem!(
                code,
                message,
                hint,
                name = name,
                team = team,
                version = theirs.number,
                author = theirs.author
            )
            .about(name)
        };
        let stop = api::StopSharing { skill: name.clone(), team: Some(team.to_owned()) };
        let message = "{team} has version {version} of {name}, by {author}, and yours does not build on it.";
        Err(match entry.origin {
            _ if lineage.builds_on == 0 => fault(
                "name_taken_in_team",
                "{team} has another skill called {name}, by {author}.",
                "Yours was not sent. Give a copy another name with `skillyard install {name} --as NAME`, and share that.",
            ),
            Origin::Custom if self.own_base(name)?.is_some_and(|base| base.tree == theirs.tree) => {
                fault(BEHIND, message, "Your draft has both. It goes once you publish that.")
                    .with_fix(FixKind::Publish, api::Publish { name: name.clone(), ..Default::default() })
            }
            Origin::Custom => fault(BEHIND, message, "Yours waits until you have merged theirs and published that.")
                .with_fix(FixKind::MergeOriginal, api::MergeOriginal { name: name.clone() }),
            _ => fault(BEHIND, message, "Yours was not sent. Make the change in the team's skill instead.")
                .with_fix(FixKind::StopSharing, stop),
        }
        .into())
    }
}

impl Wish {
    pub fn apply(&self, listed: &mut Listed) {
        let (number, withdrawn) = match self {
            Self::Withdraw { number, withdrawn } => (number, Some(withdrawn)),
            Self::Restore { number } => (number, None),
            Self::Mark { add, remove } => {
                return listed.installed_for = &(&listed.installed_for | add) - remove;
            }
        };
        for release in listed.versions.iter_mut().filter(|release| release.number == *number) {
            release.withdrawn = withdrawn.cloned();
        }
    }

    /// What takes it back, once it is applied to `listed`.
    pub fn opposite(&self, listed: &Listed) -> Self {
        match self {
            Self::Withdraw { number, .. } | Self::Restore { number } => {
                match listed.numbered(*number).and_then(|release| release.withdrawn.clone()) {
                    Some(withdrawn) => Self::Withdraw { number: *number, withdrawn },
                    None => Self::Restore { number: *number },
                }
            }
            Self::Mark { add, remove } => {
                Self::Mark { add: remove & &listed.installed_for, remove: add - &listed.installed_for }
            }
        }
    }

    pub fn wording(&self, name: &str) -> Wording {
        let list = |groups: &BTreeSet<String>| Vec::from_iter(groups.iter().cloned()).join(", ");
        match self {
            Self::Withdraw { number, .. } => {
                wording!("Withdraw version {version} of {name}", version = number)
            }
            Self::Restore { number } => wording!("Restore version {version} of {name}", version = number),
            Self::Mark { add, remove } if add.is_empty() => {
                wording!("Stop installing {name} for {groups}", groups = list(remove))
            }
            Self::Mark { add, .. } => wording!("Install {name} for {groups}", groups = list(add)),
        }
        .with("name", name)
    }
}
