//! The order of a repair: move damaged files aside, put back what there is a copy of, and make the histories whole.
//! Each part is safe to repeat, since packs that were moved aside are searched again.

mod giving_up;

use super::nearby::{Offering, known_listings};
use super::notices;
use super::survey::Damage;
use crate::api::Problem;
use crate::library::lost::Lost;
use crate::library::privacy::Purged;
use crate::library::{Library, noticing};
use crate::storage::backups;
use crate::storage::files::children;
use crate::storage::repo::{Checked, Remains, Repo, SNAPSHOTS, Stamps, Supplies, VERSIONS, Walk};
use crate::storage::state::{Place, Record, Version};
use crate::storage::write_lock::WriteLock;
use crate::write::history;
use crate::{Config, Result};
use git2::Oid;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// A tree that is back may show that others are missing.
const ROUNDS: usize = 3;

pub struct Mending<'a> {
    pub library: &'a Library,
    pub repo: Repo,
    pub supplies: Supplies,
    /// These three are as of the last [`Self::restore`].
    pub damage: Damage,
    pub missing: HashSet<Oid>,
    /// The path and tree of each version or snapshot in the histories that lacks something.
    broken: BTreeSet<(String, String)>,
    backup: PathBuf,
    pub has_changed: bool,
}

fn add_damaged_packs(config: &Config, repo: &Repo, supplies: &mut Supplies) {
    let name = repo.path().file_name().unwrap_or_default();
    for backup in children(&config.home.join("backups")) {
        let files = children(&backup.join(name).join("objects/pack"));
        for pack in files.iter().filter(|file| file.extension().is_some_and(|it| it == "pack")) {
            supplies.add_damaged_pack(pack);
        }
    }
}

fn remains_of(walk: &mut Walk, repo: &Repo, reference: &'static str, is_cut: bool) -> Result<Remains> {
    walk.remains(reference, repo.references().remove(reference).flatten().as_deref(), is_cut)
}

fn rejoin(walk: &mut Walk, repo: &Repo, remains: &Remains, backup: &Path) -> Result<()> {
    repo.back_up_ref(remains.reference, backup)?;
    match walk.rejoin(remains)? {
        Some(tip) => repo.save_with(Some(tip)),
        None => repo.remove_ref(remains.reference),
    }
}

impl<'a> Mending<'a> {
    /// Does all that needs no network and gives nothing up.
    pub fn begin(library: &'a Library, _: &WriteLock, damage: Damage) -> Result<Self> {
        let repo = library.repo.apart()?;
        let backup = backups::backup_for(&library.config, library.repo.path().components().as_path());
        let mut damaged = damage.files.clone();
        if damage.lacks_something() || damage.has_stray_versions {
            damaged.extend(repo.check_files(&library.index.surveyed()?.files)?.packs_without_index);
        }
        repo.move_aside(&damaged, &backup)?;
        let (supplies, missing, broken) = Default::default();
        let repo = repo.apart()?;
        let has_changed = !damaged.is_empty();
        let mut mending = Self { library, repo, supplies, damage, missing, broken, backup, has_changed };
        for purged in library.state.all::<Purged>()? {
            mending.supplies.forbid(&purged.blob);
        }
        add_damaged_packs(&library.config, &mending.repo, &mut mending.supplies);
        mending.restore()?;
        mending.search_folders()?;
        Ok(mending)
    }

    pub fn search_folders(&mut self) -> Result<()> {
        let library = self.library;
        let mut projects = BTreeSet::new();
        for _ in 0..ROUNDS {
            let mut names = self.damage.names.clone();
            names.extend(self.wanted()?.into_iter().map(|version| version.name));
            names.extend(self.broken.iter().map(|(path, _)| notices::skill_at(path)));
            for name in &names {
                let known = known_listings(library, &self.repo, name)?;
                Offering { supplies: &mut self.supplies, missing: &self.missing, name, known }
                    .all_on_this_machine(library)?;
                // A project's own git has each version that was ever vendored there.
                for project in library.state.named::<Place>(name)?.into_iter().filter_map(|place| place.scope)
                {
                    if projects.insert(project.clone()) {
                        self.supplies.add_repository_around(&library.config, &project);
                    }
                }
            }
            let before = self.missing.clone();
            self.restore()?;
            if self.missing.is_empty() || self.missing == before {
                break;
            }
        }
        Ok(())
    }

    /// The versions that lack something, given up or not.
    pub fn wanted(&self) -> Result<Vec<Version>> {
        let mut wanted: Vec<_> = self.damage.versions.iter().map(|(version, _)| version.clone()).collect();
        for lost in
            self.library.state.all::<Lost>()?.iter().filter(|lost| !self.repo.seems_intact(&lost.tree))
        {
            wanted.extend(
                self.library
                    .state
                    .named::<Version>(&lost.name)?
                    .into_iter()
                    .filter(|it| it.tree == lost.tree),
            );
        }
        Ok(wanted)
    }

    fn histories_to_rejoin(&self, walk: &mut Walk) -> Result<Vec<Remains>> {
        let references = self.repo.references();
        let mut all = Vec::new();
        for reference in [VERSIONS, SNAPSHOTS] {
            let is_cut = reference == VERSIONS && self.damage.has_stray_versions;
            if is_cut || self.damage.refs.contains(reference) || !references.contains_key(reference) {
                all.push(remains_of(walk, &self.repo, reference, is_cut)?);
            }
        }
        Ok(all)
    }

    /// Stores all that is named, missing and in the supplies.
    pub fn restore(&mut self) -> Result<()> {
        let library = self.library;
        let checked = Checked::default();
        loop {
            self.repo.reopen()?;
            self.supplies.salvage(&self.repo)?;
            self.repo.save_mended(&library.config)?;
            let mut walk = Walk::new(&self.repo, &checked, Some(&self.supplies));
            self.damage = Damage::found_by(library, &mut walk, library.state.all()?, self.repo.references())?;
            let mut broken = BTreeSet::new();
            for remains in self.histories_to_rejoin(&mut walk)? {
                broken.extend(walk.broken_in(&remains)?);
            }
            for id in library.state.ids_for_undo()? {
                walk.restore_if_known(&id)?;
            }
            let Walk { missing, restored, .. } = walk;
            (self.missing, self.broken) = (missing, broken);
            self.repo.save_mended(&library.config)?;
            self.has_changed |= restored > 0;
            // What is back may be the base of a delta in a damaged pack.
            if restored == 0 || self.missing.is_empty() {
                return Ok(());
            }
        }
    }

    /// Returns what the user is to hear of the versions and snapshots that had to go from the histories.
    pub fn finish(&mut self, lock: &WriteLock, gives_up: bool) -> Result<Vec<Problem>> {
        let library = self.library;
        let checked = Checked::default();
        let mut walk = Walk::new(&self.repo, &checked, None);
        let mut told = Vec::new();
        if gives_up {
            self.give_up(&mut walk)?;
        }
        for (path, tree) in &self.broken {
            let name = notices::skill_at(path);
            if library.labelled(&name, tree)?.is_none() {
                told.push(notices::dropped(path, &walk.gaps(tree)?));
            }
        }
        told.dedup();
        let references = self.repo.references();
        for remains in self.histories_to_rejoin(&mut walk)? {
            rejoin(&mut walk, &self.repo, &remains, &self.backup)?;
        }
        // They only spare a download.
        for name in self.damage.refs.iter().filter(|name| ![VERSIONS, SNAPSHOTS].contains(&name.as_str())) {
            self.repo.back_up_ref(name, &self.backup)?;
            self.repo.remove_ref(name)?;
        }
        library.repo.reopen()?;
        let mut versions = library.state.all::<Version>()?;
        if !gives_up {
            let damaged: HashSet<_> = self.damage.versions.iter().map(|(version, _)| version.key()).collect();
            versions.retain(|version| !damaged.contains(&version.key()));
        }
        history::put_back(library, lock, &versions)?;
        self.has_changed |= references != self.repo.references();
        if self.has_changed {
            library.index.forget_survey()?;
            library.index.read_again()?;
            noticing::announce(library);
        }
        Ok(told)
    }

    pub fn notice(&self) -> Problem {
        let is_whole = self.wanted().is_ok_and(|lacking| lacking.is_empty());
        notices::mended(Some(self.backup.as_path()).filter(|backup| backup.exists()), is_whole)
    }
}

/// None if nothing was damaged, or nothing could be done.
pub fn mend_from_this_machine(library: &Library, lock: &WriteLock) -> Result<Option<Problem>> {
    let damage = Damage::of(library)?;
    if !damage.is_any() {
        return Ok(None);
    }
    let mut mending = Mending::begin(library, lock, damage)?;
    let mut details = mending.finish(lock, false)?;
    details.extend(notices::of_versions(&mending.damage));
    Ok(mending.has_changed.then(|| mending.notice().with_details(details)))
}

/// With the database lost too, the versions are to be read from the branch. Folders are searched later.
pub fn mend_without_records(config: &Config, library: &Repo, _: &WriteLock) -> Result<()> {
    let repo = library.apart()?;
    let backup = backups::backup_for(config, library.path().components().as_path());
    let Checked { mut damaged, packs_without_index, .. } = repo.check_files(&Stamps::new())?;
    let checked = Checked::default();
    let tip = repo.references().remove(VERSIONS).flatten();
    if damaged.is_empty()
        && tip.map_or(Ok(false), |tip| Walk::new(&repo, &checked, None).has_history(&tip))?
    {
        return Ok(());
    }
    damaged.extend(packs_without_index);
    repo.move_aside(&damaged, &backup)?;
    let repo = repo.apart()?;
    let mut supplies = Supplies::default();
    add_damaged_packs(config, &repo, &mut supplies);
    supplies.salvage(&repo)?;
    repo.save_mended(config)?;
    let mut walk = Walk::new(&repo, &checked, Some(&supplies));
    let remains = remains_of(&mut walk, &repo, VERSIONS, false)?;
    walk.broken_in(&remains)?;
    repo.save_mended(config)?;
    rejoin(&mut walk, &repo, &remains, &backup)?;
    library.reopen()
}
