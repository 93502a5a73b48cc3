//! Keeps the skills that a skill needs wherever that one is.

use super::Transaction;
use crate::api::{self, FixKind, Origin, Problem};
use crate::folders::ADOPTED;
use crate::manifest::Manifest;
use crate::state::{Entry, Install, Record, Version};
use crate::whole::Sibling;
use crate::{Result, Yard};
use std::collections::BTreeSet;
use std::path::Path;

impl Yard {
    /// The Library's skill that `entry` means by this name. A stranger's namesake is not it.
    fn sibling_called(&self, entry: &Entry, name: &str) -> Result<Option<Entry>> {
        let mut namesakes = self.entries(name)?.into_iter().filter(|it| it.head.is_some());
        let is_from_source = entry.origin == Origin::Imported && entry.source.as_deref() != Some(ADOPTED);
        Ok(namesakes.find(|it| !is_from_source || it.source == entry.source))
    }

    /// The skills that a version of `entry` refers to, each with whether it is needed.
    pub(crate) fn siblings_of(&self, entry: &Entry, tree: &str) -> Result<Vec<(Entry, bool)>> {
        let mut found = Vec::new();
        for Sibling { name, is_needed } in self.index.card(&self.repo, tree, &entry.name)?.siblings {
            found.extend(self.sibling_called(entry, &name)?.map(|sibling| (sibling, is_needed)));
        }
        Ok(found)
    }

    /// The Library's skills that this version of a name needs.
    pub(crate) fn needed_siblings(&self, name: &str, tree: &str) -> Result<Vec<String>> {
        let Some(entry) = self.holder(name)? else { return Ok(Vec::new()) };
        let needed = self.siblings_of(&entry, tree)?.into_iter().filter(|(_, is_needed)| *is_needed);
        Ok(needed.map(|(sibling, _)| sibling.name).collect())
    }

    pub(crate) fn needs(&self, name: &str, tree: &str) -> Result<Vec<String>> {
        let siblings = self.index.card(&self.repo, tree, name)?.siblings.into_iter();
        Ok(siblings.filter(|sibling| sibling.is_needed).map(|sibling| sibling.name).collect())
    }

    /// The enabled skills that need the one of this name.
    pub(crate) fn needed_by(&self, name: &str) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for other in self.index.ever_needing(name)? {
            if self.state.get::<Install>(&other)?.is_some_and(|install| install.enabled)
                && let Some(latest) = self.latest(&other)?
                && self.needs(&other, &latest.tree)?.iter().any(|it| it == name)
            {
                found.push(other);
            }
        }
        Ok(found)
    }

    /// These of a project's skills, and those of its others that they need.
    pub(crate) fn with_needed(
        &self,
        manifest: &Manifest,
        mut names: BTreeSet<String>,
    ) -> Result<BTreeSet<String>> {
        let mut waiting = Vec::from_iter(names.clone());
        while let Some(name) = waiting.pop() {
            let locked =
                manifest.locked(&name).map(|locked| locked.head()).filter(|it| self.repo.has(&it.tree));
            let Some(version) = locked.or(self.latest(&name)?) else { continue };
            for sibling in self.needs(&name, &version.tree)? {
                if manifest.skills.contains_key(&sibling) && names.insert(sibling.clone()) {
                    waiting.push(sibling);
                }
            }
        }
        Ok(names)
    }

    /// The manifest's file names only the skills that the user chose for each stage.
    pub(crate) fn complete_stages(&self, manifest: &mut Manifest) -> Result<()> {
        for at in 0..manifest.stages.len() {
            manifest.stages[at].skills = self.with_needed(manifest, manifest.stages[at].skills.clone())?;
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Puts what these skills need into each place that they are in, but for the skills in `without`.
    pub fn supply_siblings(&mut self, names: &[String], without: &[String]) -> Result<()> {
        let (mut waiting, mut seen) = (names.to_vec(), BTreeSet::from_iter(names.iter().cloned()));
        while let Some(name) = waiting.pop() {
            let Some(install) = self.state.get::<Install>(&name)?.filter(|it| it.enabled) else { continue };
            let Some(entry) = self.holder(&name)? else { continue };
            let Some(tree) = entry.tree() else { continue };
            for (sibling, is_needed) in self.siblings_of(&entry, tree)? {
                if !is_needed || without.contains(&sibling.name) || self.leaves_out(&sibling.name) {
                    continue;
                }
                if self.supply(&install, &sibling)? {
                    self.warn_once(comes_along(&sibling.name, &name));
                }
                if seen.insert(sibling.name.clone()) {
                    waiting.push(sibling.name);
                }
            }
        }
        Ok(())
    }

    /// Whether anything changed.
    fn supply(&mut self, needer: &Install, sibling: &Entry) -> Result<bool> {
        let name = &sibling.name;
        let before = self.state.get::<Install>(name)?;
        let stranger = self.holder(name)?.filter(|it| it.id != sibling.id && it.origin != Origin::Custom);
        if stranger.is_some_and(|stranger| before.is_some() || stranger.origin < sibling.origin) {
            self.warn_once(has_stranger(name, &needer.name, sibling));
            return Ok(false);
        }
        let scopes = self.scopes()?;
        let lacking = scopes.manifests().filter(|(project, manifest)| {
            let is_meant = self.project.as_ref().is_none_or(|own| own == *project)
                && self.locks_anew(project, &needer.name);
            is_meant && manifest.skills.contains_key(&needer.name) && !manifest.skills.contains_key(name)
        });
        let lacking: Vec<_> = lacking.map(|(project, _)| project.clone()).collect();
        let fresh = Install { agents: needer.agents.clone(), ..Install::new(sibling, false) };
        let mut install = before.clone().unwrap_or(fresh);
        install.enabled = true;
        install.global |= needer.global && self.project.is_none();
        let agents_of =
            |install: &Install| scopes.roster.chosen(&install.agents).map(|it| it.id.clone()).collect();
        let (own, needed): (BTreeSet<_>, BTreeSet<_>) = (agents_of(&install), agents_of(needer));
        if !needed.is_subset(&own) {
            install.agents = own.union(&needed).cloned().collect();
        }
        if before.as_ref() != Some(&install) {
            self.put(&install)?;
        }
        for project in &lacking {
            self.add_to_project(project, sibling, None)?;
        }
        Ok(before != Some(install) || !lacking.is_empty())
    }

    /// A project's files change only when it gets the skill, or another version of it.
    fn locks_anew(&self, project: &Path, name: &str) -> bool {
        let Ok(manifest) = self.manifest(project) else { return false };
        let is_newer = self.changes.records.contains_key(Version::KIND);
        self.project.is_some() || is_newer && manifest.skills.get(name).is_some_and(|it| it.pin.is_none())
    }

    /// For skills that agents no longer get, anywhere or in this `project`.
    pub fn warn_of_needers(&mut self, names: &[String], project: Option<&Path>) -> Result<()> {
        for name in names {
            let mut needers = self.needed_by(name)?;
            if let Some(project) = project.filter(|_| !needers.is_empty()) {
                let manifest = self.manifest(project)?;
                needers.retain(|needer| manifest.skills.contains_key(needer));
            } else if self.state.get::<Install>(name)?.is_some_and(|it| it.enabled)
                && self.holder(name)?.is_some()
            {
                needers.retain(|needer| self.is_global_name(needer).unwrap_or(false));
                needers.retain(|_| !self.is_global_name(name).unwrap_or(false));
            }
            needers.retain(|needer| !names.contains(needer));
            if !needers.is_empty() {
                self.warn(still_needed(name, &needers));
            }
        }
        Ok(())
    }
}

pub fn comes_along(name: &str, needer: &str) -> Problem {
    let message = "{name} comes along, since {other} needs it.";
    problem!("sibling_needed", message, "", name = name, other = needer).note().about(name)
}

fn has_stranger(name: &str, needer: &str, sibling: &Entry) -> Problem {
    let message = "{other} needs the {name} from its own source, and agents have another {name}.";
    let replace = api::Install { skills: vec![sibling.id.clone()], replace: true, ..Default::default() };
    let problem = problem!(
        "sibling_replaced",
        message,
        "Replace that one if you can do without it.",
        name = name,
        other = needer
    );
    problem.with_fix(FixKind::Install, replace).about(needer)
}

fn still_needed(name: &str, needers: &[String]) -> Problem {
    let (message, names) = match needers {
        [only] => ("{names} needs {name}, and will not find it.", only.clone()),
        [first, ..] if needers.len() > 5 => {
            ("{names} and {count} more need {name}, and will not find it.", first.clone())
        }
        _ => ("{names} need {name}, and will not find it.", needers.join(", ")),
    };
    problem!(
        "still_needed",
        message,
        "Undo brings it back.",
        name = name,
        names = names,
        count = needers.len() - 1
    )
    .about(name)
}
