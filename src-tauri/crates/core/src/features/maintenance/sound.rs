//! The skills that need not be checked again. In a large Library that is nearly all.
//!
//! A plain skill is in no project and has only the usual records. Its problems follow from those records, from what is
//! at its paths, and from the agents' folders. While their print is the same, so is the finding that it has none.

use crate::Result;
use crate::api::Problem;
use crate::deploy::folders::{Scopes, aside};
use crate::deploy::servers::SERVER_FILE;
use crate::library::labels::Labels;
use crate::library::manual::Manual;
use crate::library::rights::accepted::Accepted;
use crate::library::{Library, enabled};
use crate::storage::files::times;
use crate::storage::state::{
    Approval, Category, Install, LastNumber, OwnAgent, Place, Placement, Record, Settings, SkillRecord,
    Version,
};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const USUAL_KINDS: [&str; 11] = [
    SkillRecord::KIND,
    Version::KIND,
    LastNumber::KIND,
    Install::KIND,
    Placement::KIND,
    Place::KIND,
    Approval::KIND,
    Accepted::KIND,
    Category::KIND,
    Labels::KIND,
    Manual::KIND,
];

#[derive(Default)]
struct Evidence {
    records: u64,
    paths: Vec<String>,
    is_unusual: bool,
}

#[derive(Default)]
pub struct Sound {
    /// Of each plain skill.
    prints: HashMap<String, u64>,
    known: HashSet<u64>,
}

fn hashed(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Evidence {
    /// A folder's stamp moves when a file comes into it or goes, and a link cannot change without being replaced.
    fn print(&self, common: u64) -> Option<u64> {
        let stamp = |path| {
            Path::new(path).symlink_metadata().ok().filter(times::is_settled).map(|it| times::stamp(&it))
        };
        Some(hashed((common, self.records, self.paths.iter().map(stamp).collect::<Option<Vec<_>>>()?)))
    }
}

impl Sound {
    /// Take it before checking, so that a change in between is noticed the next time.
    pub fn as_of_now(library: &Library, scopes: &Scopes) -> Result<Self> {
        let folders = scopes
            .roster
            .chosen(&[])
            .flat_map(|agent| agent.own_folders(None).chain(agent.borrowed_folders(None)));
        let folders: Vec<_> = folders.map(|folder| scopes.resolve(folder)).collect();
        let mut common = hashed((env!("CARGO_PKG_VERSION"), &library.config.home, folders));
        let mut skills = HashMap::<String, Evidence>::new();
        library.state.each_unparsed(|[kind, key, name, json]| {
            if [Settings::KIND, OwnAgent::KIND].contains(&kind) {
                common ^= hashed(json);
            }
            let skill = skills.entry(name.to_owned()).or_default();
            skill.is_unusual |= !USUAL_KINDS.contains(&kind);
            skill.records ^= hashed((kind, json));
            skill.paths.extend((kind == Place::KIND).then(|| key.to_owned()));
        })?;
        let projects = scopes.projects.keys().chain(scopes.worktrees.keys());
        for manifest in projects.filter_map(|project| scopes.manifest(project)) {
            manifest.skills.keys().chain(manifest.lock.keys()).for_each(|name| drop(skills.remove(name)));
        }
        aside::names(&library.config).into_iter().for_each(|name| drop(skills.remove(&name)));
        let plain = skills.into_par_iter().filter(|(_, skill)| !skill.is_unusual);
        let prints = plain.filter_map(|(name, skill)| Some((name, skill.print(common)?))).collect();
        Ok(Self { prints, known: library.index.sound_prints()? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.prints.get(name).is_some_and(|print| self.known.contains(print))
    }

    pub fn remember(
        &self,
        library: &Library,
        checked: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Result<()> {
        let faulty: HashSet<_> = problems.iter().filter_map(|problem| problem.skill.as_ref()).collect();
        let mut sound: HashSet<_> =
            self.prints.values().copied().filter(|it| self.known.contains(it)).collect();
        for name in checked.iter().filter(|name| !faulty.contains(name)) {
            if let Some(print) = self.prints.get(name)
                && rests_on_nothing_else(library, name)?
            {
                sound.insert(*print);
            }
        }
        if sound == self.known { Ok(()) } else { library.index.keep_sound_prints(&sound) }
    }
}

/// Other agents' folders, the user's own links, another skill, a connection or a server can change unseen.
fn rests_on_nothing_else(library: &Library, name: &str) -> Result<bool> {
    let is_usual = |place: &Place| {
        place.scope.is_none()
            && place.work.as_ref().is_none_or(|work| place.target.is_none() && work.spared.is_empty())
    };
    let Some(install) = library.state.get::<Install>(name)? else { return Ok(false) };
    if !install.agents.is_empty()
        || library.own_base(name)?.is_some()
        || !library.state.named(name)?.iter().all(is_usual)
    {
        return Ok(false);
    }
    let Some(version) = enabled::version_of(library, &install)? else { return Ok(false) };
    let summary = library.index.summary(&library.repo, &version.tree, name)?;
    Ok(!summary.is_unread
        && summary.rights.connects.is_empty()
        && library.repo.id_at(&version.tree, SERVER_FILE)?.is_none())
}
