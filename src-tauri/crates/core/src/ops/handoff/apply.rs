//! Downloading what the Library lacks of a hand-off, and linking all of it or nothing.

use super::file::{Handed, Handoff};
use crate::api::{self, HandoffApplied, ReceivedSkill, Wording};
use crate::lock::{Locked, Provider};
use crate::scan::with_network;
use crate::state::{Install, Mark, Scope, Version, path_key};
use crate::write::Transaction;
use crate::{Call, Error, Result};
use skillyard_fetch::bundle;
use std::collections::BTreeSet;
use std::path::Path;

/// What the Library calls the source of these versions.
const SOURCE: &str = "Hand-off";

fn download(call: &Call, lacking: &[&Handed]) -> Result<()> {
    let urls: Vec<_> = lacking.iter().map(|it| it.url.as_str()).collect();
    let bundles =
        with_network(&call.config, call.options, |it| bundle::download(&urls, it)).map_err(explain)?;
    for (skill, path) in lacking.iter().zip(bundles) {
        let source = format!("{}@{}", skill.name, skill.version);
        call.repo.unbundle(fs_err::File::open(&*path)?.file(), Some(&skill.digest), &skill.tree, &source)?;
    }
    Ok(())
}

fn explain(error: Error) -> Error {
    let cause = error.problem();
    // Amazon answers 400 once the session that signed a URL has ended.
    if !["denied", "not_found"].contains(&cause.code.as_str()) && !cause.message.contains("answered 400") {
        return error;
    }
    let hint = "Nothing was changed. The hand-off or the credentials that signed it may have expired: make a new one.";
    problem!("handoff_refused", "The store refused the hand-off. {cause}", hint, cause = cause.message).into()
}

impl Transaction<'_> {
    fn receive(&mut self, skill: &Handed) -> Result<Version> {
        let has_skill = self.holder(&skill.name)?.is_some_and(|holder| holder.head.is_some());
        if let Some(known) = self.version_with(&skill.name, &skill.head())?.filter(|_| has_skill) {
            return Ok(known);
        }
        let locked = Locked {
            version: skill.version.clone(),
            pinned: false,
            tree: skill.tree.clone(),
            source: Provider::Local,
            commit: None,
            path: None,
            upstream_name: None,
            vendored: None,
        };
        self.admit_from(Path::new(SOURCE), &skill.name, &locked, None)
    }

    /// Returns whether the scope did not ask for this skill before.
    fn give(&mut self, version: &Version, scope: &Scope) -> Result<bool> {
        let name = &version.name;
        let holder = self.find(name)?;
        let manifest = scope.as_ref().map(|project| self.manifest(project)).transpose()?;
        let pin = Some(self.pin_for(version.clone(), manifest.as_ref())?);
        self.welcome()?;
        let before = self.state.get::<Install>(name)?;
        let install =
            Install { enabled: true, ..before.clone().unwrap_or_else(|| Install::new(&holder, false)) };
        self.demand(name);
        let Some((project, manifest)) = scope.as_ref().zip(manifest) else {
            self.put(&Install { global: true, pin, ..install })?;
            return Ok(before.is_none_or(|it| !it.global));
        };
        self.put(&install)?;
        // A checkout that locks these very files stays as it is.
        if manifest.locked(name).is_none_or(|locked| locked.tree != version.tree) {
            self.add_to_project(project, &holder, pin)?;
            self.lock_at(project, &self.manifest(project)?, version)?;
        }
        Ok(!manifest.skills.contains_key(name))
    }

    fn take_back(&mut self, name: &str, scope: &Scope) -> Result<()> {
        match (scope, self.state.get::<Install>(name)?) {
            (Some(project), _) => {
                self.declare(project, name, None)?;
                self.take_out_of_stages(project, name)
            }
            (None, Some(install)) => self.put(&Install { global: false, pin: None, ..install }),
            (None, None) => Ok(()),
        }
    }

    /// What one hand-off added to a scope goes when the next one is without it.
    fn replace_handed(
        &mut self,
        scope: &Scope,
        handed: &[String],
        mut added: BTreeSet<String>,
    ) -> Result<()> {
        let key = format!("handoff:{}", scope.as_deref().map(path_key).unwrap_or_default());
        let earlier = self.state.get::<Mark>(&key)?.map(|mark| mark.value).unwrap_or_default();
        for name in earlier.lines().map(String::from) {
            if handed.contains(&name) {
                added.insert(name);
            } else {
                self.take_back(&name, scope)?;
            }
        }
        match Vec::from_iter(added).join("\n") {
            value if value.is_empty() => self.delete::<Mark>(&key),
            value => self.put(&Mark { key, value }),
        }
    }

    /// A checkout is narrowed to the stage, unless that would leave out something that was handed off.
    fn narrow_to(&mut self, project: &Path, stage: Option<String>, handed: &[String]) -> Result<()> {
        let manifest = self.manifest(project)?;
        let has_all = |id: &String| {
            manifest.stage(id).is_ok_and(|it| handed.iter().all(|name| it.skills.contains(name)))
        };
        manifest.skills.keys().for_each(|name| self.touch(name));
        self.use_stage(project, stage.filter(has_all))
    }
}

pub fn apply(call: &Call, request: api::ApplyHandoff) -> Result<HandoffApplied> {
    let handoff = Handoff::read(&call.config.absolute(&request.file), (call.config.clock)())?;
    let lacking: Vec<_> =
        handoff.skills.iter().filter(|it| call.repo.checked_skill_tree(&it.tree).is_err()).collect();
    if !lacking.is_empty() {
        download(call, &lacking)?;
    }

    let mut transaction = call.begin()?;
    let scope = request.project.map(|project| transaction.enlist(&project)).transpose()?;
    let names: Vec<_> = handoff.skills.iter().map(|it| it.name.clone()).collect();
    let mut added = BTreeSet::new();
    for skill in &handoff.skills {
        let version = transaction.receive(skill)?;
        if transaction.give(&version, &scope)? {
            added.insert(skill.name.clone());
        }
    }
    transaction.replace_handed(&scope, &names, added)?;
    if let Some(project) = &scope {
        transaction.narrow_to(project, handoff.stage.clone(), &names)?;
    }
    transaction.settle()?;
    let outcome = transaction.commit(Wording::counted(
        &names,
        "Took {name} from a hand-off",
        "Took {count} skills from a hand-off",
    ))?;
    let show = |it: &Handed| ReceivedSkill {
        name: it.name.clone(),
        version: it.version.clone(),
        downloaded: lacking.iter().any(|lacked| lacked.name == it.name),
    };
    Ok(HandoffApplied { outcome, skills: handoff.skills.iter().map(show).collect() })
}
