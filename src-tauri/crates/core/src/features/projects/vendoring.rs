//! Having a project's git track its skills' folders.

use super::{declare, sync};
use crate::Result;
use crate::api::{self, Code, Outcome, Wording};
use crate::deploy::folders::project_git;
use crate::deploy::vendor;
use crate::library::privacy::leaving;
use crate::library::siblings;
use crate::storage::lockfile::Locked;
use crate::storage::manifest::parse_entry;
use crate::storage::state::{Adoption, Placement};
use crate::storage::steps::Step;
use crate::write::{self, Call, Need, locks, projects, serving};

pub fn vendor(call: &Call, request: api::VendorSkills) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let project = projects::enlist_existing(&mut transaction, &request.project)?;
    let mut names: Vec<_> = request.skills.iter().map(|typed| parse_entry(typed).0).collect();
    names.iter().try_for_each(|name| projects::require_declared(&transaction, &project, name))?;
    vendor::refuse_link_out(&project)?;
    sync::provide(&mut transaction, &project)?;
    write::reconcile(&mut transaction)?;
    let manifest = transaction.manifest(&project)?;
    if names.is_empty() {
        let is_meant = |locked: &Locked| {
            if request.off {
                locked.vendored.is_some()
            } else {
                !locked.is_portable() || locked.is_vendored_out_of_sight()
            }
        };
        names.extend(
            manifest.lock.iter().filter(|(_, locked)| is_meant(locked)).map(|(name, _)| name.clone()),
        );
    }
    if !request.off {
        // A clone without Skillyard has only what is committed.
        names = Vec::from_iter(siblings::with_needed(library, &manifest, names.into_iter().collect())?);
    }
    for name in &names {
        let Some(old) = manifest.locked(name) else {
            refuse!(
                Code::UnknownSkill,
                "The Library has no version of {name} to copy.",
                "Add its source first.",
                name = name
            );
        };
        let Some(version) = library.version_with(name, &old.head())? else {
            return Err(vendor::lacking(library, &project, name, old)?.into());
        };
        if old.is_vendored_out_of_sight()
            && !request.off
            && vendor::copies(old, &project, name).iter().any(|it| it.exists())
            && !vendor::is_intact(library, &project, name, old)?
        {
            return Err(vendor::vendored_changed(&project, name, old).into());
        }
        let mut new = Locked { vendored: None, ..old.clone() };
        if request.off {
            transaction.delete::<Adoption>(&Placement::key_of(name, &Some(project.clone())))?;
        } else {
            leaving::require_clear(library, name, &version.head())?;
            serving::require_clear_changes(library, name, &project)?;
            let mut all = vendor::describe(library, name, &version.tree, Vec::new())?;
            let had = old.vendored.iter().flat_map(|vendored| vendored.folders.clone());
            all.folders =
                had.chain(all.folders).collect::<std::collections::BTreeSet<_>>().into_iter().rev().collect();
            (new.tree, new.vendored) = (version.tree, Some(all));
            transaction.affect(name, Need::Link);
        }
        locks::set_locked(&mut transaction, &project, name, Some(old.clone()), Some(new));
    }
    if project_git::mismatch(library, &project)?.is_some() {
        transaction.steps.push(Step::Exclude { project: project.clone() });
    }
    let wording = match (names.is_empty(), request.off) {
        (true, false) => wording!("Teammates can get all the skills of {project}"),
        (true, true) => wording!("{project} keeps no copies of skills"),
        (false, false) => Wording::counted(
            &names,
            phrase!("Put a copy of {name} in {project}, for you to commit"),
            phrase!("Put copies of {count} skills in {project}, for you to commit"),
        ),
        (false, true) => Wording::counted(
            &names,
            phrase!("Took {name} out of the git of {project}"),
            phrase!("Took {count} skills out of the git of {project}"),
        ),
    };
    declare::commit_in(transaction, &project, wording)
}
