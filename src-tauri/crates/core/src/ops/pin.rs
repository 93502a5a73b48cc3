//! Holding a project, or the global link, at one version.

use crate::api::{self, Outcome};
use crate::remotes::team;
use crate::state::Install;
use crate::{Call, Result};

pub fn pin(call: &Call, request: api::Pin) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entry = transaction.find(&request.skill)?;
    let name = &entry.name;
    let version = request.version.map(|label| transaction.require_version(&entry, &label)).transpose()?;
    let label = version.as_ref().map(|version| version.label.clone());
    let wording = if let Some(project) = request.project {
        let project = transaction.enlist(&project)?;
        let manifest = transaction.manifest(&project)?;
        let pin = version.map(|version| transaction.pin_for(version, Some(&manifest))).transpose()?;
        if pin.is_none() {
            transaction.require_declared(&project, name)?;
        }
        transaction.add_to_project(&project, &entry, pin)?;
        if !manifest.skills.contains_key(name) {
            transaction.supply_siblings(std::slice::from_ref(name), &[])?;
        }
        let project = transaction.scopes()?.project_id(&project);
        match label {
            Some(pin) => wording!(
                "Pinned {name} at {version} in {project}",
                name = name,
                version = pin,
                project = project
            ),
            None => wording!("Unpinned {name} in {project}", name = name, project = project),
        }
    } else {
        let pin = version.map(|version| transaction.pin_for(version, None)).transpose()?;
        let install = Install { pin: pin.clone(), ..transaction.require_install(name)? };
        if pin.is_some() && !transaction.is_global(&install)? {
            let message = "{name} is not global, so the pin has no effect yet.";
            transaction.warn(problem!("not_global", message, "Turn global on.", name = name).about(name));
        }
        transaction.put(&install)?;
        match label {
            Some(pin) => wording!("Pinned the global {name} at {version}", name = name, version = pin),
            None => wording!("Unpinned the global {name}", name = name),
        }
    };
    transaction.demand(name);
    transaction.settle()?;
    let withdrawn = team::warnings::withdrawn_in_use(&transaction, &*transaction.scopes()?, name)?;
    withdrawn.into_iter().for_each(|problem| transaction.warn(problem));
    transaction.commit(wording)
}
