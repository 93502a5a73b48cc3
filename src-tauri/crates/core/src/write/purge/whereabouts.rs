//! Where a purged file still is: out of reach, or on this machine.

use super::Purge;
use super::search::folders_of;
use crate::Result;
use crate::api::{Code, Problem};
use crate::library::Library;
use crate::library::privacy::Departure;
use crate::library::remotes::histories;
use crate::library::teams::{self, TeamSkill};
use crate::storage::files::children;
use crate::storage::state::Project;
use crate::storage::user_git::WorkTree;
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub struct Whereabouts {
    /// Addresses and paths.
    pub gone_to: BTreeSet<String>,
    /// Where it stays, as a local file.
    pub stays: Vec<PathBuf>,
    /// `NAME/PATH` of what else has the very same content.
    pub also_in: BTreeSet<String>,
}

/// The project's git, if any of `blobs` was ever added to that.
fn repository_with(library: &Library, project: &Path, blobs: &BTreeSet<String>) -> Option<String> {
    let repository = WorkTree::around(project).ok()??;
    let has_any = blobs.iter().any(|id| repository.has_blob(&library.config, &library.repo, id));
    has_any.then(|| repository.common.display().to_string())
}

impl Whereabouts {
    /// Ask before the purge is recorded.
    pub fn of(library: &Library, purge: &Purge, path: &str) -> Result<Self> {
        let name = &purge.name;
        let blobs: BTreeSet<_> = purge.contents.iter().map(|it| it.blob.clone()).collect();
        let mut gone_to = histories::histories_with(library, &blobs)?;
        for skill in library.state.named::<TeamSkill>(name)? {
            if skill.listed.versions.iter().any(|release| purge.twins.contains_key(&release.tree)) {
                gone_to.extend(teams::team_address(library, &skill.team)?);
            }
        }
        let departures = library.state.named::<Departure>(name)?.into_iter();
        gone_to.extend(departures.filter(|it| purge.twins.contains_key(&it.tree)).map(|it| it.to));
        for project in library.state.all::<Project>()? {
            gone_to.extend(repository_with(library, &project.path, &blobs));
        }
        let mut stays: Vec<_> = folders_of(library, name)?.iter().map(|folder| folder.join(path)).collect();
        stays.retain(|_| path != SKILL_FILE);
        stays.extend(children(&library.config.backups()).iter().map(|backup| backup.join(name).join(path)));
        stays.retain(|file| file.exists());
        let mut also_in: BTreeSet<_> =
            library.repo.found_in_library(&blobs)?.into_values().flatten().collect();
        also_in.retain(|(skill, file)| skill != name || purge.contents.iter().all(|it| it.path != *file));
        let also_in = also_in.into_iter().map(|(skill, file)| format!("{skill}/{file}")).collect();
        Ok(Self { gone_to, stays, also_in })
    }

    pub fn notices(&self, name: &str, path: &str) -> Vec<Problem> {
        let list = |items: &BTreeSet<String>| Vec::from_iter(items.iter().cloned()).join(", ");
        let mut notices = vec![if self.gone_to.is_empty() {
            let message = phrase!("Skillyard has no record of {path} leaving this computer.");
            let hint = phrase!(
                "Agents could read it, and Skillyard's first release did not record exports, sites or hand-offs. \
 Change the secret unless you are sure that it never left."
            );
            problem!(Code::ChangeTheSecret, message, hint, path = path)
        } else {
            let message = phrase!("{path} has already gone to {places}, and a purge cannot call it back.");
            let hint = phrase!("Change the secret now: whoever can read there may have it.");
            problem!(Code::ChangeTheSecret, message, hint, path = path, places = list(&self.gone_to))
        }];
        if !self.also_in.is_empty() {
            let message = phrase!("The same content is also in {files}, so the Library still has it.");
            notices.push(problem!(
                Code::PurgeIncomplete,
                message,
                "Purge that too.",
                files = list(&self.also_in)
            ));
        }
        if self.stays.is_empty() && self.also_in.is_empty() && path != SKILL_FILE {
            let message = phrase!("No folder of {name} has {path}, so the purge leaves no copy of it here.");
            notices.push(problem!(Code::LastCopy, message, "", name = name, path = path).note());
        }
        notices.into_iter().map(|notice| notice.about(name)).collect()
    }
}
