//! Having a project's git track its skills' folders.

use crate::api::{self, Outcome, Wording};
use crate::folders::project_git;
use crate::lock::Locked;
use crate::lock::vendor::{self, Vendored};
use crate::manifest::parse_entry;
use crate::privacy::leaving;
use crate::state::{Adoption, Placement};
use crate::write::Step;
use crate::{Call, Result, health};

pub fn vendor(call: &Call, request: api::VendorSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist_existing(&request.project)?;
    let mut names: Vec<_> = request.skills.iter().map(|typed| parse_entry(typed).0).collect();
    names.iter().try_for_each(|name| transaction.require_declared(&project, name))?;
    vendor::refuse_link_out(&project)?;
    transaction.provide(&project)?;
    transaction.settle()?;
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
        names = Vec::from_iter(transaction.with_needed(&manifest, names.into_iter().collect())?);
    }
    for name in &names {
        let Some(old) = manifest.locked(name) else {
            refuse!(
                "unknown_skill",
                "The Library has no version of {name} to copy.",
                "Add its source first.",
                name = name
            );
        };
        let Some(version) = transaction.version_with(name, &old.head())? else {
            return Err(health::lacking(call, &project, name, old)?.into());
        };
        if old.is_vendored_out_of_sight()
            && !request.off
            && old.copies(&project, name).iter().any(|it| it.exists())
            && !vendor::is_intact(call, &project, name, old)?
        {
            return Err(health::vendored_changed(&project, name, old).into());
        }
        let mut new = Locked { vendored: None, ..old.clone() };
        if request.off {
            transaction.delete::<Adoption>(&Placement::key_of(name, &Some(project.clone())))?;
        } else {
            leaving::require_clear(call, name, &version.head())?;
            leaving::require_clear_changes(call, name, &project)?;
            let mut all = Vendored::of(call, name, &version.tree, Vec::new())?;
            let had = old.vendored.iter().flat_map(|vendored| vendored.folders.clone());
            all.folders =
                had.chain(all.folders).collect::<std::collections::BTreeSet<_>>().into_iter().rev().collect();
            (new.tree, new.vendored) = (version.tree, Some(all));
            transaction.insist_on(name);
        }
        transaction.set_locked(&project, name, Some(old.clone()), Some(new));
    }
    if project_git::mismatch(&transaction, &project)?.is_some() {
        transaction.steps.push(Step::Exclude { project: project.clone() });
    }
    let wording = match (names.is_empty(), request.off) {
        (true, false) => wording!("Teammates can get all the skills of {project}"),
        (true, true) => wording!("{project} has no vendored skill"),
        (false, false) => Wording::counted(
            &names,
            "Vendored {name} into {project}",
            "Vendored {count} skills into {project}",
        ),
        (false, true) => Wording::counted(
            &names,
            "Took {name} out of the git of {project}",
            "Took {count} skills out of the git of {project}",
        ),
    };
    transaction.commit_in(&project, wording)
}
