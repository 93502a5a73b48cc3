//! How the user's versions of a skill relate to a team's. It is worked out from their files each time, so
//! that every machine of theirs comes to the same answer.

use super::catalogue::Listed;
use super::{Sharing, TeamSkill, pulls};
use crate::Result;
use crate::library::Library;
use crate::storage::state::{Base, Draft, Record, SkillRecord, Version};

pub struct Lineage {
    /// The number of the team's latest version that the user's latest builds on, or 0.
    pub builds_on: u64,
    /// Oldest first: those after the last one that the team has, each with what it builds on.
    pub unsent: Vec<(Version, u64)>,
    /// The tree that they sent for review, if it was changed before the merge and their latest lacks that change.
    pub amended: Option<String>,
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
        let mut lineage = Self { builds_on: 0, unsent: Vec::new(), amended: None };
        for version in own {
            let from = lineage.builds_on.max(number_of(listed, version.base.as_ref()));
            let same =
                || listed.versions.iter().filter(|it| it.number >= from && it.is_or_came_from(&version.tree));
            match same().find(|release| release.number > lineage.builds_on).or(same().next()) {
                Some(release) => {
                    let amended = (release.tree != version.tree).then_some(version.tree);
                    lineage = Self { builds_on: release.number, unsent: Vec::new(), amended };
                }
                None => {
                    lineage
                        .amended
                        .take_if(|_| number_of(listed, version.base.as_ref()) >= lineage.builds_on);
                    lineage.builds_on = from;
                    lineage.unsent.push((version, from));
                }
            }
        }
        lineage
    }
}

pub fn lineage(library: &Library, entry: &SkillRecord, listed: &Listed) -> Result<Lineage> {
    let mut own = library.ancestry(entry)?;
    own.reverse();
    Ok(Lineage::of(own, listed))
}

/// The labels of the versions that the team lacks and no pull request has, as of the last sync.
pub fn unsent(library: &Library, sharing: &Sharing) -> Result<Vec<String>> {
    let Some(entry) = library.state.get::<SkillRecord>(&sharing.entry)? else { return Ok(Vec::new()) };
    if pulls::proposing(library, &sharing.team, &entry)?.is_some() {
        return Ok(Vec::new());
    }
    let listed =
        library.state.get::<TeamSkill>(&sharing.key())?.map(|skill| skill.listed).unwrap_or_default();
    Ok(lineage(library, &entry, &listed)?.unsent.into_iter().map(|(version, _)| version.label).collect())
}

/// Whether the draft has taken in a team's version that the user's latest lacks. Then it is worth
/// publishing even if their side won everywhere.
pub fn has_merged_team(library: &Library, draft: &Draft) -> Result<bool> {
    let skill = draft.base.as_ref().map_or(Ok(None), |base| library.state.get::<TeamSkill>(&base.entry))?;
    let Some((skill, own)) =
        skill.zip(library.state.get::<SkillRecord>(&SkillRecord::custom_id(&draft.name))?)
    else {
        return Ok(false);
    };
    let Lineage { builds_on, unsent, amended } = lineage(library, &own, &skill.listed)?;
    let merged = number_of(&skill.listed, draft.base.as_ref());
    Ok(merged > builds_on || merged == builds_on && amended.is_some() && !unsent.is_empty())
}

/// What the user's own work is based on, given that what they shared is a team's version too. A team that
/// has moved on comes before any other original, since sharing waits for that merge.
pub fn base_among_teams(library: &Library, name: &str, recorded: Option<Base>) -> Result<Option<Base>> {
    let mut best = recorded.clone();
    for skill in library.state.named::<TeamSkill>(name)? {
        let own = library.state.get::<SkillRecord>(&SkillRecord::custom_id(name))?;
        let published =
            own.map_or(Ok(0), |own| lineage(library, &own, &skill.listed).map(|it| it.builds_on))?;
        let merged = number_of(&skill.listed, recorded.as_ref());
        let is_taken_out = recorded.as_ref().is_some_and(|base| base.without >= Some(published));
        let number = if is_taken_out { merged } else { published.max(merged) };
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
