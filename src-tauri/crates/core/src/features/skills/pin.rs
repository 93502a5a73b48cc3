//! Holding a project, or the global link, at one version.

use super::{flags, team_checks};
use crate::Result;
use crate::api::{self, Code, Outcome};
use crate::storage::state::Install;
use crate::write::{self, Call, Need, projects, siblings};

pub fn pin(call: &Call, request: api::Pin) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let entry = library.find(&request.skill)?;
    let name = &entry.name;
    let version = request.version.map(|label| library.require_version(&entry, &label)).transpose()?;
    let label = version.as_ref().map(|version| version.label.clone());
    let wording = if let Some(project) = request.project {
        let project = projects::enlist(&mut transaction, &project)?;
        let manifest = transaction.manifest(&project)?;
        let pin = version.map(|version| library.pin_for(version, Some(&manifest))).transpose()?;
        if pin.is_none() {
            projects::require_declared(&transaction, &project, name)?;
        }
        projects::add_to_project(&mut transaction, &project, &entry, pin)?;
        if !manifest.skills.contains_key(name) {
            siblings::supply_siblings(&mut transaction, std::slice::from_ref(name), &[])?;
        }
        let project = transaction.scopes()?.project_id(&project);
        match label {
            Some(pin) => wording!(
                "Pinned {name} to version {version} in {project}",
                name = name,
                version = pin,
                project = project
            ),
            None => wording!("Unpinned {name} in {project}", name = name, project = project),
        }
    } else {
        let pin = version.map(|version| library.pin_for(version, None)).transpose()?;
        let install = Install { pin: pin.clone(), ..flags::require_install(library, name)? };
        if pin.is_some() && !library.is_global(&install)? {
            let message = phrase!("{name} is not global, so the pin has no effect yet.");
            transaction.warn(
                problem!(
                    Code::NotGlobal,
                    message,
                    "Make it global, so that every project gets it.",
                    name = name
                )
                .about(name),
            );
        }
        transaction.put(&install)?;
        match label {
            Some(pin) => {
                wording!("Pinned the global {name} to version {version}", name = name, version = pin)
            }
            None => wording!("Unpinned the global {name}", name = name),
        }
    };
    transaction.affect(name, Need::Approved);
    write::reconcile(&mut transaction)?;
    let withdrawn = team_checks::withdrawn_in_use(library, &*transaction.scopes()?, name)?;
    withdrawn.into_iter().for_each(|problem| transaction.warn(problem));
    transaction.commit(wording)
}
