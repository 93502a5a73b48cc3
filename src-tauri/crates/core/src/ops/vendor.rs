//! Keeping a copy of a skill inside a project.

use crate::api::{self, Outcome, Problem, Wording};
use crate::links::IN_THE_WAY;
use crate::lock::Locked;
use crate::lock::vendor::{self, Vendored};
use crate::manifest::parse_entry;
use crate::state::Edit;
use crate::write::Step;
use crate::{Call, Result, health};

pub fn vendor(call: &Call, request: api::VendorSkills) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let project = transaction.enlist_existing(&request.project)?;
    let mut names: Vec<_> = request.skills.iter().map(|typed| parse_entry(typed).0).collect();
    names.iter().try_for_each(|name| transaction.require_declared(&project, name))?;
    vendor::refuse_link(&project)?;
    transaction.provide(&project)?;
    transaction.settle()?;
    let manifest = transaction.manifest(&project)?;
    if names.is_empty() {
        let is_meant =
            |locked: &Locked| if request.off { locked.vendored.is_some() } else { !locked.is_portable() };
        names.extend(
            manifest.lock.iter().filter(|(_, locked)| is_meant(locked)).map(|(name, _)| name.clone()),
        );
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
        if transaction.version_with(name, &old.head())?.is_none() {
            return Err(health::lacking(call, &project, name, old)?.into());
        }
        let vendored = (!request.off).then(|| Vendored::of(call, &old.tree)).transpose()?;
        let new = Locked { vendored, ..old.clone() };
        if !request.off && !call.options.move_aside && vendor::is_changed(call, &project, name, &new)? {
            let path = vendor::folder(&project, name);
            let hint = "Nothing was changed. It can be moved aside to a backup.";
            let message = "{path} is in the way: it is not the locked version of {name}.";
            return Err(Problem::at(
                problem!(IN_THE_WAY, message, hint, path = path.display(), name = name),
                path,
            )
            .into());
        }
        if new == *old && !request.off && !vendor::is_intact(call, &project, name, old)? {
            let edits = [(name.clone(), Edit { before: None, after: Some(new.clone()) })].into();
            transaction.steps.push(Step::Lock { project: project.clone(), edits });
        }
        transaction.set_locked(&project, name, Some(old.clone()), Some(new));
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
            "Took the copy of {name} out of {project}",
            "Took the copies of {count} skills out of {project}",
        ),
    };
    transaction.commit_in(&project, wording)
}
