//! How the user's versions of a skill relate to a team's. It is worked out from their files each time, so
//! that every machine of theirs comes to the same answer.

use super::catalogue::{Listed, Release};
use super::records::{Sharing, TeamSkill, team_of};
use crate::state::{Base, Draft, Entry, Record, Version};
use crate::{Result, Yard};

pub struct Lineage {
    /// The number of the team's latest version that the user's latest builds on, or 0.
    pub builds_on: u64,
    /// Oldest first: those after the last one that the team has, each with what it builds on.
    pub unsent: Vec<(Version, u64)>,
}

fn number_of(listed: &Listed, base: Option<&Base>) -> u64 {
    let Some(base) = base else { return 0 };
    let same = || listed.versions.iter().filter(|release| release.tree == base.tree);
    let labelled = same().find(|release| release.number.to_string() == base.label);
    labelled.or(same().next()).map_or(0, |release| release.number)
}

impl Lineage {
    /// `own` is oldest first. Versions are paired in order, since a rollback or a purge repeats a tree.
    pub fn of(own: Vec<Version>, listed: &Listed) -> Self {
        let mut lineage = Self { builds_on: 0, unsent: Vec::new() };
        for version in own {
            let from = lineage.builds_on.max(number_of(listed, version.base.as_ref()));
            let same = || listed.versions.iter().filter(|it| it.number >= from && it.tree == version.tree);
            match same().find(|release| release.number > lineage.builds_on).or(same().next()) {
                Some(release) => lineage = Self { builds_on: release.number, unsent: Vec::new() },
                None => {
                    lineage.builds_on = from;
                    lineage.unsent.push((version, from));
                }
            }
        }
        lineage
    }
}

impl Listed {
    /// The version that would be buried by one that builds on `number`.
    pub fn standing_after(&self, number: u64) -> Option<&Release> {
        self.standing().filter(|release| release.number > number)
    }
}

impl Yard {
    pub(crate) fn lineage(&self, entry: &Entry, listed: &Listed) -> Result<Lineage> {
        let mut own = self.ancestry(entry)?;
        own.reverse();
        Ok(Lineage::of(own, listed))
    }

    /// The labels of the versions that the team lacks, as of the last sync.
    pub(crate) fn unsent(&self, sharing: &Sharing) -> Result<Vec<String>> {
        let Some(entry) = self.state.get::<Entry>(&sharing.entry)? else { return Ok(Vec::new()) };
        let listed =
            self.state.get::<TeamSkill>(&sharing.key())?.map(|skill| skill.listed).unwrap_or_default();
        Ok(self.lineage(&entry, &listed)?.unsent.into_iter().map(|(version, _)| version.label).collect())
    }

    /// Whether the draft has taken in a team's version that the user's latest lacks. Then it is worth
    /// publishing even if their side won everywhere.
    pub(crate) fn has_merged_team(&self, draft: &Draft) -> Result<bool> {
        let skill = draft.base.as_ref().map_or(Ok(None), |base| self.state.get::<TeamSkill>(&base.entry))?;
        let Some((skill, own)) = skill.zip(self.state.get::<Entry>(&Entry::custom_id(&draft.name))?) else {
            return Ok(false);
        };
        Ok(number_of(&skill.listed, draft.base.as_ref()) > self.lineage(&own, &skill.listed)?.builds_on)
    }

    /// What the user's own work is based on, given that what they shared is a team's version too. A team that
    /// has moved on comes before any other original, since sharing waits for that merge.
    pub(crate) fn base_among_teams(&self, name: &str, recorded: Option<Base>) -> Result<Option<Base>> {
        let mut best = recorded.clone();
        for skill in self.state.named::<TeamSkill>(name)? {
            let own = self.state.get::<Entry>(&Entry::custom_id(name))?;
            let published =
                own.map_or(Ok(0), |own| self.lineage(&own, &skill.listed).map(|it| it.builds_on))?;
            let number = published.max(number_of(&skill.listed, recorded.as_ref()));
            let Some(base) = skill.listed.numbered(number).map(|release| skill.as_base(release)) else {
                continue;
            };
            if skill.listed.standing_after(number).is_some() {
                return Ok(Some(base));
            }
            if best.as_ref().is_none_or(|best| best.entry == skill.key()) {
                best = Some(base);
            }
        }
        Ok(best)
    }

    /// The number that the user's next version gets. Work on a team's skill goes on from the team's numbers.
    pub(crate) fn number_for(&self, name: &str, tree: &str) -> Result<u64> {
        let next = self.next_number(name)?;
        let base = self.own_base(name)?.filter(|base| team_of(&base.entry).is_some());
        let Some(skill) = base.map_or(Ok(None), |base| self.state.get::<TeamSkill>(&base.entry))? else {
            return Ok(next);
        };
        let same = skill.listed.standing().filter(|release| release.tree == tree && release.number >= next);
        Ok(same.map_or(next.max(skill.listed.last_number() + 1), |release| release.number))
    }
}
