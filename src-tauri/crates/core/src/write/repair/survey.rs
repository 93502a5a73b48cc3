//! What is damaged. It only reads, and keeps what it found sound in the index.

use crate::Result;
use crate::deploy::folders::aside;
use crate::library::Library;
use crate::library::lost::{self, Lost};
use crate::storage::index::Surveyed;
use crate::storage::repo::{VERSIONS, Walk};
use crate::storage::state::{Draft, Offer, Place, Record, SkillRecord, Taken, Version};
use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Damage {
    pub(super) files: Vec<PathBuf>,
    /// Those that make no sense, or whose history lacks something.
    pub(super) refs: BTreeSet<String>,
    /// Each with the paths that cannot be read. Those that were given up are not among them.
    pub versions: Vec<(Version, Vec<String>)>,
    /// The skills of which some other record names what cannot be read.
    pub(super) names: BTreeSet<String>,
    /// A version is whole but not on the branch, so it would not outlast the database.
    pub has_stray_versions: bool,
}

/// The trees that records other than versions rest on, each with its skill.
fn other_trees(library: &Library) -> Result<Vec<(String, String)>> {
    let mut trees = Vec::new();
    for Place { name, work, .. } in library.state.all()? {
        trees.extend(work.map(|work| (name, work.base.tree)));
    }
    for name in aside::names(&library.config) {
        trees.extend(
            aside::of(&library.config, &name).into_iter().map(|it| (name.clone(), it.work.base.tree)),
        );
    }
    for Taken { name, base, files, .. } in library.state.all()? {
        trees.extend([(name.clone(), base), (name, files)]);
    }
    for offer in library.state.all::<Offer>()? {
        trees.extend(offer.trees().map(|tree| (offer.name.clone(), tree.clone())));
    }
    Ok(trees)
}

impl Damage {
    /// Quick, since it trusts the files that have not been written to since the last time.
    pub fn of(library: &Library) -> Result<Self> {
        let repo = library.repo.apart()?;
        let earlier = library.index.surveyed()?;
        // Before the files, which must have all that these name.
        let versions = library.state.all::<Version>()?;
        let references = repo.references();
        let checked = repo.check_files(&earlier.files)?;
        let tip = references.get(VERSIONS).cloned().flatten();
        let has_only_grown = checked.damaged.is_empty()
            && earlier.files.iter().all(|(path, stamp)| checked.sound.get(path) == Some(stamp))
            && earlier.tip.iter().all(|old| tip.iter().any(|new| repo.leads_to(old, new).unwrap_or(false)));
        let mut walk = Walk::new(&repo, &checked, None);
        if has_only_grown {
            walk.whole = earlier.whole;
        }
        let known = walk.whole.count();
        let mut damage = Self::found_by(library, &mut walk, versions, references)?;
        damage.files.clone_from(&checked.damaged);
        damage
            .versions
            .iter()
            .try_for_each(|(version, _)| library.index.forget_summary_with_findings(&version.tree))?;
        if damage.has_stray_versions {
            library.index.forget_survey()?;
        } else if !has_only_grown || walk.whole.count() > known || checked.sound != earlier.files {
            let whole = if damage.files.is_empty() { walk.whole } else { Default::default() };
            library.index.keep_survey(&Surveyed { files: checked.sound, tip, whole })?;
        }
        Ok(damage)
    }

    pub(super) fn found_by(
        library: &Library,
        walk: &mut Walk,
        versions: Vec<Version>,
        references: impl IntoIterator<Item = (String, Option<String>)>,
    ) -> Result<Self> {
        let mut damage = Self::default();
        let (branch, others): (Vec<_>, Vec<_>) =
            references.into_iter().partition(|(name, _)| name == VERSIONS);
        damage.follow(walk, branch)?;
        let (_, unreached): (Vec<_>, Vec<_>) = versions.into_iter().partition(|it| walk.whole.has(&it.tree));
        let lost: HashSet<_> = library.state.all::<Lost>()?.iter().map(Record::key).collect();
        for version in unreached {
            if walk.has_tree(&version.tree)? {
                // The commit is a step of its own, and leaves out the versions of a skill that is gone.
                damage.has_stray_versions |= !library.state.has_pending()?
                    && library.state.get::<SkillRecord>(&version.entry)?.is_some();
            } else if !lost.contains(&lost::Lost::key_of(&version.name, &version.tree)) {
                let gaps = walk.gaps(&version.tree)?;
                damage.versions.push((version, gaps));
            }
        }
        damage.follow(walk, others)?;
        for (name, tree) in other_trees(library)? {
            if !walk.has_tree(&tree)? {
                damage.names.insert(name);
            }
        }
        for Draft { name, conflicts, .. } in library.state.all()? {
            for blob in conflicts.into_values().flat_map(|it| [it.base, it.theirs]).flatten() {
                if !walk.has_file(&blob.id)? {
                    damage.names.insert(name.clone());
                }
            }
        }
        Ok(damage)
    }

    fn follow(&mut self, walk: &mut Walk, references: Vec<(String, Option<String>)>) -> Result<()> {
        for (name, tip) in references {
            if !tip.map_or(Ok(false), |tip| walk.has_history(&tip))? {
                self.refs.insert(name);
            }
        }
        Ok(())
    }

    /// Whether some object is not to be had.
    pub fn lacks_something(&self) -> bool {
        !self.refs.is_empty() || !self.versions.is_empty() || !self.names.is_empty()
    }

    pub fn is_any(&self) -> bool {
        self.lacks_something() || !self.files.is_empty()
    }
}
