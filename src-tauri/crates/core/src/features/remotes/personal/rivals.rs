//! Two machines took different versions of one imported skill. Their clocks cannot say which is newer, so what
//! each has seen decides, or else the source. If neither does, each machine keeps its own.

use super::synced_skill::{Choices, SyncedSkill, identity, is_own};
use crate::Result;
use crate::api::{self, Code, Problem};
use crate::features::sources;
use crate::library::Library;
use crate::library::sources::succession;
use crate::storage::state::{Offer, Record, SkillRecord, Version, VersionRef};
use crate::write::{Call, Transaction};
use serde::{Deserialize, Serialize};
use skillyard_fetch::Location;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Newer {
    Ours,
    Theirs,
    Unknown,
    /// The source could not be asked.
    Unasked,
}

impl Newer {
    fn ours_if(is_ours: bool) -> Self {
        if is_ours { Self::Ours } else { Self::Theirs }
    }
}

pub struct Rivals {
    ours: Version,
    theirs: Version,
}

/// What sources have said during one sync, by the identities of our version and theirs.
pub type Answers = BTreeMap<[String; 2], Newer>;

/// This machine keeps its version, and leaves the remote with another. It is not logged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Standoff {
    entry: String,
    name: String,
    pair: [String; 2],
    newer: Newer,
}

crate::storage::state::records! {
    Standoff "standoff" |it| it.entry.clone(), &it.name;
}

/// How the imported skills of one name are to be merged.
#[derive(Default)]
pub struct Ruling {
    /// The identities of those of our versions that stay the latest here.
    pub stay: BTreeSet<String>,
    /// The identities of the versions that proved newer than a rival.
    pub newer: BTreeSet<String>,
    /// The ids of the skills that each side keeps at its own version.
    pub kept_apart: BTreeSet<String>,
    /// Until their sources are asked, the rest does not count.
    pub open: Vec<Rivals>,
}

impl Rivals {
    fn pair(&self) -> [String; 2] {
        [&self.ours, &self.theirs].map(identity)
    }

    /// Built-in skills and teammates' own have numbers.
    fn by_number(&self) -> Option<Newer> {
        let number = |version: &Version| {
            let Version { label, tree, .. } = version;
            let whole = label.parse().ok().filter(|_| *label != VersionRef::imported(tree).label);
            whole.map(|whole| semver::Version::new(whole, 0, 0)).or_else(|| label.parse().ok())
        };
        Some(Newer::ours_if(number(&self.ours)? > number(&self.theirs)?))
    }

    /// Since the last sync, one side has had the other's version and gone on from it.
    fn by_experience(&self, base: &SyncedSkill, ours: &SyncedSkill, theirs: &SyncedSkill) -> Option<Newer> {
        let has_passed = |side: &SyncedSkill, latest: &Version, other: &Version| {
            let other = identity(other);
            !base.versions.contains_key(&other)
                && side.versions.get(&other).is_some_and(|had| had.order < latest.order)
        };
        let we_have = has_passed(ours, &self.ours, &self.theirs);
        let they_have = has_passed(theirs, &self.theirs, &self.ours);
        (we_have != they_have).then_some(Newer::ours_if(we_have))
    }

    /// `current` is the tree that the source has now.
    fn by_source(&self, call: &Call, location: &Location, current: Option<&str>) -> Result<Newer> {
        if current == Some(&self.theirs.tree) {
            return Ok(Newer::Theirs);
        }
        // This machine's copy of a folder may lag behind the other's.
        if current == Some(&self.ours.tree) && !location.is_on_disk() {
            return Ok(Newer::Ours);
        }
        let (Some(ours), Some(theirs)) = (&self.ours.commit, &self.theirs.commit) else {
            return Ok(Newer::Unknown);
        };
        if sources::place_commits(call, location, &[ours.clone(), theirs.clone()].into()).is_err() {
            return Ok(Newer::Unasked);
        }
        let is_later =
            succession::is_later_commit(call.library(), location, ours, theirs)?.filter(|_| ours != theirs);
        Ok(is_later.map_or(Newer::Unknown, Newer::ours_if))
    }

    fn notice(&self) -> Problem {
        let message = phrase!(
            "Another of your machines has a different version of {name}, and its source does not tell which is newer. Each keeps its own."
        );
        let hint = phrase!("Update it, and sync again.");
        problem!(Code::VersionsDiffer, message, hint, name = self.ours.name).about(&self.ours.name)
    }
}

pub fn names_in_standoff(library: &Library) -> Result<BTreeSet<String>> {
    library.state.names(&[Standoff::KIND])
}

/// Makes `base` differ from both sides wherever the merge must ask which is newer.
pub fn judge_rivals(
    transaction: &mut Transaction,
    name: &str,
    base: &mut SyncedSkill,
    [ours, theirs]: [&SyncedSkill; 2],
    answers: &Answers,
) -> Result<Ruling> {
    let library = transaction.library();
    let standoffs = library.state.named::<Standoff>(name)?;
    standoffs.iter().try_for_each(|standoff| library.state.delete_unlogged(standoff))?;
    let mut ruling = Ruling::default();
    for id in ours.choices.skills.keys() {
        let (Some(mine), Some(other)) = (ours.latest(id), theirs.latest(id)) else { continue };
        let rivals = Rivals { ours: mine.clone(), theirs: other.clone() };
        let pair = rivals.pair();
        if is_own(mine) || pair[0] == pair[1] {
            continue;
        }
        let standoff = standoffs.iter().find(|it| it.entry == *id && it.pair[0] == pair[0]);
        let agreed = base.choices.skills.get(id).map(|skill| &skill.latest);
        if standoff.is_none() && pair.iter().any(|latest| agreed == Some(latest)) {
            // Only one side has moved.
            ruling.stay.extend(Some(identity(mine)).filter(|latest| agreed != Some(latest)));
            continue;
        }
        let earlier = standoff.filter(|it| it.pair == pair).map(|it| it.newer);
        let known = (rivals.by_number())
            .or_else(|| rivals.by_experience(base, ours, theirs))
            .or(answers.get(&pair).copied())
            .or(earlier.filter(|newer| *newer != Newer::Unasked));
        forget_latest(&mut base.choices, id);
        let [our_latest, their_latest] = pair.clone();
        match known {
            None => ruling.open.push(rivals),
            Some(Newer::Ours) => {
                ruling.stay.insert(our_latest.clone());
                ruling.newer.insert(our_latest);
            }
            Some(Newer::Theirs) => {
                ruling.newer.insert(their_latest);
            }
            Some(newer) => {
                if earlier.is_none() {
                    transaction.warn(rivals.notice());
                }
                ruling.stay.insert(our_latest);
                ruling.kept_apart.insert(id.clone());
                library.state.put_unlogged(&Standoff {
                    entry: id.clone(),
                    name: name.to_owned(),
                    pair,
                    newer,
                })?;
            }
        }
    }
    Ok(ruling)
}

fn forget_latest(choices: &mut Choices, id: &str) {
    if let Some(skill) = choices.skills.get_mut(id) {
        skill.latest.clear();
    }
}

/// Checks each source once, as for updates. Call it without the lock.
pub fn ask_sources(call: &Call, open: Vec<Rivals>, answers: &mut Answers) -> Result<()> {
    let library = call.library();
    let mut checks = BTreeMap::new();
    for rivals in open {
        let entry = library.state.get::<SkillRecord>(&rivals.ours.entry)?;
        let location = entry.as_ref().map_or(Ok(None), |entry| succession::location_of(library, entry))?;
        let Some((entry, location)) = entry.zip(location) else {
            answers.insert(rivals.pair(), Newer::Unknown);
            continue;
        };
        let check = checks.entry(entry.source.clone()).or_insert_with(|| {
            sources::check(call, api::CheckUpdates { sources: entry.source.iter().cloned().collect() })
        });
        call.options.stop_if_cancelled()?;
        let concerns_it = |problem: &Problem| problem.skill.as_ref().is_none_or(|name| *name == entry.name);
        let newer = match check {
            Ok(checked) if !checked.problems.iter().any(concerns_it) => {
                let current = match library.state.get::<Offer>(&entry.id)? {
                    Some(offer) => offer.to.map(|to| to.tree),
                    None => entry.tree().filter(|_| !entry.gone_upstream).map(String::from),
                };
                rivals.by_source(call, &location, current.as_deref())?
            }
            _ => Newer::Unasked,
        };
        answers.insert(rivals.pair(), newer);
    }
    Ok(())
}
