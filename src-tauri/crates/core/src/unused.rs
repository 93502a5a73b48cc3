//! The store folders that nothing uses.

use crate::files::{children, link_target, resolve};
use crate::links::{Scopes, Target, assignments, unrecorded};
use crate::manifest::folder_name;
use crate::recovery::Recovery;
use crate::repo::Repo;
use crate::state::{Backup, Head, Link, Rescue};
use crate::store::{self, Drift};
use crate::{Result, Yard};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub struct Unused {
    pub name: String,
    pub version: Head,
    pub path: PathBuf,
    /// The folders of the same skill that are in use.
    successors: Vec<PathBuf>,
}

impl Unused {
    /// Reads every file, whatever its time says.
    pub fn drift(&self, repo: &Repo) -> Result<Drift> {
        store::compare(repo, &self.path, &repo.listing(&self.version.tree)?, |_| true)
    }

    /// Whether a file that was added here is, byte for byte, in a folder that stays.
    pub fn has_passed_on(&self, file: &Path) -> bool {
        let content = |folder: &Path| {
            let path = folder.join(file);
            (path.is_file() && resolve(&path) == path).then(|| std::fs::read(path).ok()).flatten()
        };
        content(&self.path)
            .is_some_and(|own| self.successors.iter().any(|it| content(it).as_ref() == Some(&own)))
    }
}

/// Whatever is not plainly an unpacked version is passed over.
pub fn folders(yard: &Yard) -> Result<Vec<Unused>> {
    // Work that a crash left may need any of them, and so may projects that a lost state has forgotten.
    if yard.state.next_pending::<serde::de::IgnoredAny>(0)?.is_some()
        || yard.state.get::<Recovery>("")?.is_some()
    {
        return Ok(Vec::new());
    }
    let scopes = Scopes::load(yard)?;
    let used = in_use(yard, &scopes)?;
    let mut unused = Vec::new();
    for skill in children(&yard.config.store()) {
        let name = folder_name(&skill);
        let (mut successors, mut others): (Vec<_>, Vec<_>) =
            children(&skill).into_iter().partition(|path| used.contains(path));
        if others.is_empty() || skill.is_symlink() {
            continue;
        }
        // A stage, or a link that is blocked, leaves a wanted version with no link to it.
        for assignment in assignments(yard, &scopes, &name)? {
            if let Some(Target::Version(version)) = assignment.target {
                let wanted = store::folder(&yard.config, &name, &version);
                successors.extend(others.extract_if(.., |path| *path == wanted));
            }
        }
        for path in others.into_iter().filter(|path| path.is_dir() && !path.is_symlink()) {
            if let Some(version) = store::version_in(&yard.repo, &path) {
                unused.push(Unused { name: name.clone(), version, path, successors: successors.clone() });
            }
        }
    }
    Ok(unused)
}

fn in_use(yard: &Yard, scopes: &Scopes) -> Result<HashSet<PathBuf>> {
    let mut links = yard.state.all::<Link>()?;
    for scope in scopes.all() {
        links.extend(unrecorded(yard, scopes, &scope)?);
    }
    // A link that was turned by hand leads elsewhere than its record says.
    let targets = links.into_iter().flat_map(|link| [link_target(&link.path), Some(link.target)]).flatten();
    let rescued = yard.state.all::<Rescue>()?.into_iter().map(|it| (it.name, it.version));
    let adopted = yard.state.all::<Backup>()?.into_iter().filter_map(|it| Some((it.name, it.adopted_as?)));
    let versions = rescued.chain(adopted).chain(scopes.runs.versions());
    let folders = versions.map(|(name, version)| store::folder(&yard.config, &name, &version));
    Ok(targets.chain(folders).collect())
}
