//! Holding a project, or the global link, at one version.

use crate::api::{self, Outcome};
use crate::state::Install;
use crate::{Call, Result};

pub fn pin(call: &Call, request: api::Pin) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let entry = transaction.find(&request.skill)?;
    let name = &entry.name;
    let version = request.version.map(|label| transaction.require_version(&entry, &label)).transpose()?;
    let pin = version.map(|version| version.label);
    let wording = if let Some(project) = request.project {
        let project = transaction.enlist(&project)?;
        if pin.is_none() {
            transaction.require_declared(&project, name)?;
        }
        transaction.add_to_project(&project, &entry, pin.clone())?;
        let project = transaction.scopes()?.project_id(&project);
        match pin {
            Some(pin) => wording!(
                "Pinned {name} at {version} in {project}",
                name = name,
                version = pin,
                project = project
            ),
            None => wording!("Unpinned {name} in {project}", name = name, project = project),
        }
    } else {
        let install = Install { pin: pin.clone(), ..transaction.require_install(name)? };
        if pin.is_some() && !transaction.is_global(&install)? {
            let message = "{name} is not global, so the pin has no effect yet.";
            transaction.warn(problem!("not_global", message, "Turn global on.", name = name).about(name));
        }
        transaction.put(&install)?;
        match pin {
            Some(pin) => wording!("Pinned the global {name} at {version}", name = name, version = pin),
            None => wording!("Unpinned the global {name}", name = name),
        }
    };
    transaction.demand(name);
    transaction.settle()?;
    transaction.warn_of_overridden_pins(std::slice::from_ref(name))?;
    transaction.commit(wording)
}
