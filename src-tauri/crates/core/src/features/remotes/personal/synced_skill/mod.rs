//! All that travels of one name, as the remote stores it. It holds no path and no link.

mod privacy;

use super::labelling::Labelling;
use crate::Result;
use crate::api::Origin;
use crate::features::remotes::personal;
use crate::library::privacy::blanked;
use crate::library::teams::{self, Provided};
use crate::library::{Library, former_names, origin_of, rights, sources};
use crate::storage::state::{
    Category, Install, LastNumber, SavedRequests, SkillRecord, Source, Version, VersionRef,
};
use crate::storage::{files, valid};
use crate::write::forks::Fork;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use skillyard_fetch::Location;
use skillyard_skill::Phrase;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SyncedSkill {
    #[serde(flatten)]
    pub choices: Choices,
    /// By [`identity`]. None is ever taken away.
    pub versions: BTreeMap<String, Version>,
    pub last_number: u64,
    /// The trees that need approval, and that the user approved on some machine.
    #[serde(default)]
    pub approved: BTreeSet<String>,
    /// Those that wait for it wherever they are installed. The first release listed no tree in either set
    /// for its scripts or findings alone.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub waiting: BTreeSet<String>,
    /// A machine that has it by one of these names renames it, and so keeps its projects and local files.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub former_names: BTreeSet<String>,
}

/// What the user can change. It names versions by [`identity`], so renumbering changes none of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    /// By id.
    pub skills: BTreeMap<String, Skill>,
    pub flags: Option<Flags>,
    pub category: Option<String>,
    /// Whether each saved request should match.
    pub requests: BTreeMap<String, bool>,
    /// The tree of each version that waits to be merged, and the tree that both sides began with.
    pub forks: BTreeMap<String, Option<String>>,
    /// The teams whose list has had its say on this name, and whether it installed the skill.
    pub provided: BTreeMap<String, bool>,
    #[serde(default)]
    pub labelling: Labelling,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub latest: String,
    pub source: Option<Origination>,
    pub path: Option<String>,
    pub upstream_name: Option<String>,
    pub plugin: Option<String>,
    pub nested: bool,
    pub gone_upstream: bool,
    pub namesakes: Vec<String>,
    pub is_guest: bool,
    pub arrival: u32,
}

/// A source. Of one on the user's disk, only the last part of its path travels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origination {
    pub id: String,
    pub location: Option<Location>,
    pub folder: Option<String>,
    pub project: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Flags {
    pub chosen: String,
    pub enabled: bool,
    pub global: bool,
    /// A version's identity, or the pin as it is if that version does not travel.
    pub pin: Option<String>,
}

pub fn is_own(version: &Version) -> bool {
    origin_of(&version.entry) == Origin::Custom
}

pub fn number(version: &Version) -> u64 {
    version.label.parse().unwrap_or(0)
}

/// The same on every machine, whatever number the version has come to bear.
pub fn identity(version: &Version) -> String {
    let Version { entry, label, tree, time, author, notes, renumbered_from, .. } = version;
    if !is_own(version) {
        return Version::key_of(entry, label);
    }
    let hash = Sha256::digest(format!("{tree}\n{time}\n{author}\n{notes}"));
    format!("{}-{}", renumbered_from.as_ref().unwrap_or(label), &format!("{hash:x}")[..12])
}

/// A team's skills stay with the team, whose remote decides who may read them.
pub fn may_travel(entry: &str) -> bool {
    origin_of(entry) != Origin::Team
}

/// The first release took notes with tokens in them.
pub fn blank_notes(version: &mut Version) {
    version.notes = blanked(&version.notes);
}

impl SyncedSkill {
    pub fn of(library: &Library, name: &str) -> Result<Self> {
        let mut versions = library.state.named::<Version>(name)?;
        versions.retain(|version| may_travel(&version.entry));
        versions.iter_mut().for_each(blank_notes);
        let mut choices = Choices::default();
        for entry in library.state.named::<SkillRecord>(name)? {
            let is_latest = |it: &&Version| it.entry == entry.id && Some(it.head()) == entry.head;
            // A built-in comes with the program, unless it is under an alias.
            if let Some(latest) = versions.iter().find(is_latest)
                && (entry.origin != Origin::Builtin || entry.upstream_name.is_some())
            {
                choices.skills.insert(entry.id.clone(), Skill::of(library, entry, identity(latest))?);
            }
        }
        if let Some(Install { chosen, enabled, global, pin, .. }) = library.state.get(name)? {
            let mut pinned = pin.as_ref().map_or(Ok(None), |pin| library.labelled(name, pin))?;
            pinned.iter_mut().for_each(blank_notes);
            let pin = pinned.as_ref().filter(|it| may_travel(&it.entry)).map(identity).or(pin);
            choices.flags = Some(Flags { chosen, enabled, global, pin });
        }
        choices.category = library.state.get::<Category>(name)?.map(|chosen| chosen.category);
        choices.labelling = Labelling::of(library, name)?;
        let requests = library.state.get::<SavedRequests>(name)?.into_iter().flat_map(|saved| saved.requests);
        choices.requests = requests.map(|request| (blanked(&request.text), request.should_match)).collect();
        choices.forks =
            library.state.named::<Fork>(name)?.into_iter().map(|it| (it.other, it.base)).collect();
        for Provided { team, by_list, .. } in library.state.named(name)? {
            if teams::team_remote(library, &team)?.is_none_or(|remote| personal::teams::travels(&remote)) {
                choices.provided.insert(team, by_list);
            }
        }
        let mut synced = Self {
            choices,
            approved: BTreeSet::new(),
            waiting: BTreeSet::new(),
            former_names: former_names::of(library, name)?,
            versions: versions.into_iter().map(|version| (identity(&version), version)).collect(),
            last_number: library.state.get::<LastNumber>(name)?.map_or(0, |last| last.number),
        };
        synced.versions = synced.needed().map(|(id, version)| (id.clone(), version.clone())).collect();
        if synced.choices.flags.is_some() {
            for Version { tree, .. } in synced.versions.values() {
                if !rights::is_approved(library, name, tree, &None)? {
                    synced.waiting.insert(tree.clone());
                } else if !rights::asked(library, name, tree)?.needs_no_approval() {
                    synced.approved.insert(tree.clone());
                }
            }
        }
        Ok(synced)
    }

    /// The user's own versions, and those of others that are in the Library, pinned or built on.
    pub fn needed(&self) -> impl Iterator<Item = (&String, &Version)> {
        let Choices { skills, flags, .. } = &self.choices;
        let bases: Vec<_> = self.versions.values().filter_map(|version| version.base.as_ref()).collect();
        self.versions.iter().filter(move |(id, version)| {
            is_own(version)
                || skills.contains_key(&version.entry)
                || flags.as_ref().is_some_and(|flags| flags.pin.as_ref() == Some(id))
                || bases.iter().any(|base| base.entry == version.entry && base.label == version.label)
        })
    }

    /// The latest version of the user's own skill.
    pub fn own(&self, name: &str) -> Option<&Version> {
        self.latest(&SkillRecord::custom_id(name))
    }

    pub fn latest(&self, id: &str) -> Option<&Version> {
        self.versions.get(&self.choices.skills.get(id)?.latest)
    }

    /// What is wrong with a synced skill from the remote. Its values go into paths and to git.
    pub fn fault(&self, name: &str) -> Option<Phrase> {
        let is_id = |id: &String| valid::is_id(id);
        let is_sound = |(id, version): (&String, &Version)| {
            let is_label = if is_own(version) {
                pattern!(r"\A[1-9][0-9]{0,8}\z").is_match(&version.label)
            } else {
                valid::is_label(&version.label)
            };
            *id == identity(version)
                && version.name == name
                && is_label
                && pattern!(r"\A[^./\\\pC][^/\\\pC]*\z").is_match(&version.entry)
                && may_travel(&version.entry)
                && (!is_own(version) || version.entry == SkillRecord::custom_id(name))
                && version.entry.split(':').nth(1) == Some(name)
                && version
                    .base
                    .iter()
                    .map(|base| &base.tree)
                    .chain([&version.tree])
                    .chain(&version.commit)
                    .all(is_id)
        };
        let labels: BTreeSet<_> = self.versions.values().map(|it| (&it.entry, &it.label)).collect();
        let Choices { skills, forks, .. } = &self.choices;
        let has_latest = |(id, skill): (&String, &Skill)| {
            self.versions.get(&skill.latest).is_some_and(|it| it.entry == *id)
        };
        let points_at_disk = |skill: &Skill| {
            skill.source.iter().flat_map(|source| &source.location).any(Location::is_on_disk)
                || skill.path.iter().any(|path| files::leads_out(path))
        };
        let is_version = |tree: &String| self.versions.values().any(|version| version.tree == *tree);
        [
            (
                !self.versions.iter().all(is_sound) || labels.len() < self.versions.len(),
                phrase!("a version is not valid"),
            ),
            (self.last_number > u64::from(u32::MAX), phrase!("the last number is not valid")),
            (!skills.iter().all(has_latest), phrase!("the latest version is missing")),
            (skills.values().any(points_at_disk), phrase!("a source is a path on some machine")),
            (
                !forks.keys().chain(forks.values().flatten()).all(is_version),
                phrase!("a version to merge is missing"),
            ),
        ]
        .into_iter()
        .find_map(|(is_faulty, cause)| is_faulty.then_some(cause))
    }
}

impl Skill {
    fn of(library: &Library, entry: SkillRecord, latest: String) -> Result<Self> {
        let SkillRecord {
            source,
            path,
            upstream_name,
            plugin,
            nested,
            gone_upstream,
            namesakes,
            is_guest,
            arrival,
            ..
        } = entry;
        let source = source.map_or(Ok(None), |id| library.state.get::<Source>(&id))?.map(|source| {
            let is_here = source.location.as_ref().is_some_and(Location::is_on_disk);
            let folder = is_here.then(|| sources::describe(&source).label).or(source.elsewhere);
            let folder = folder.and_then(|label| label.rsplit('/').next().map(String::from));
            Origination {
                id: source.id,
                location: source.location.filter(|_| !is_here),
                folder,
                project: source.project,
            }
        });
        Ok(Self {
            latest,
            source,
            path,
            upstream_name,
            plugin,
            nested,
            gone_upstream,
            namesakes,
            is_guest,
            arrival,
        })
    }

    pub fn into_records(self, id: &str, name: &str, head: VersionRef) -> (SkillRecord, Option<Source>) {
        let Self {
            source,
            path,
            upstream_name,
            plugin,
            nested,
            gone_upstream,
            namesakes,
            is_guest,
            arrival,
            ..
        } = self;
        let entry = SkillRecord {
            head: Some(head),
            source: source.as_ref().map(|source| source.id.clone()),
            path,
            upstream_name,
            plugin,
            nested,
            gone_upstream,
            namesakes,
            is_guest,
            arrival,
            ..SkillRecord::new(id.to_owned(), name, origin_of(id))
        };
        let source = source.map(|Origination { id, location, folder, project }| Source {
            id,
            location,
            commit: None,
            project,
            elsewhere: folder,
        });
        (entry, source)
    }
}
