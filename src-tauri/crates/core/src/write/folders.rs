//! What an operation does to working folders, beyond giving them the versions that follow from its records.

use super::{Lock, Report, Step, Transaction};
use crate::api::{Actor, Direction};
use crate::folders::checkout::{Checkout, snapshot};
use crate::folders::look::{Look, local_paths};
use crate::folders::{Assumed, Plan, notices, work_at};
use crate::lock::vendor;
use crate::merge::into_draft;
use crate::state::*;
use crate::whole::builds::as_built;
use crate::{Result, Yard};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Transaction<'_> {
    /// Starts managing what is at a place, as it lies. An undo only forgets it.
    pub fn take_over(&mut self, place: &Place) -> Result<()> {
        let before = self.state.get::<Place>(&place.key())?;
        self.state.put_unlogged(place)?;
        self.note_place(place, Edit { before, after: Some(place.clone()) });
        Ok(())
    }

    /// Stops managing what is at a place, and leaves it there.
    pub fn let_go(&mut self, place: &Place) -> Result<()> {
        self.state.delete_unlogged(place)?;
        self.note_place(place, Edit { before: Some(place.clone()), after: None });
        Ok(())
    }

    fn note_place(&mut self, place: &Place, edit: Edit<Place>) {
        self.touch(&place.name);
        note(&mut self.changes.places, place.name.clone(), &place.key(), edit);
    }

    /// A copied project brings its folders along. Once recorded, they are kept or taken away like any other.
    pub fn claim_folders(&mut self, project: &Path) -> Result<()> {
        let plan = Plan::new(self, &*self.scopes()?, &self.names_in(project)?)?;
        let mut found = plan.recognised.iter().filter(|place| place.scope.as_deref() == Some(project));
        found.try_for_each(|place| self.take_over(place))
    }

    /// Takes a working folder's files and base from one state to another. An undo takes them back.
    pub fn refile(&mut self, place: &Place, before: Filed, after: Filed) {
        self.touch(&place.name);
        let edit = Edit { before: Some(before), after: Some(after) };
        note(&mut self.changes.folders, place.name.clone(), &place.key(), edit);
    }

    /// The plan for the skills that were touched so far.
    pub fn plan_folders(&self) -> Result<Plan> {
        let backups = self.edits::<Backup>()?.into_iter().filter_map(|edit| edit.after);
        let mut assumed = Assumed { vacated: backups.map(|it| it.original).collect(), ..Assumed::default() };
        for (project, edits) in &self.changes.locks {
            for (name, edit) in edits {
                assumed.untracked.extend(vendor::unvendored(self, project, name, edit)?);
            }
        }
        for (path, edit) in self.changes.folders.values().flatten() {
            assumed.bases.extend(edit.after.clone().map(|after| (PathBuf::from(path), after.base)));
            let [before, after] = [&edit.before, &edit.after].map(|it| it.as_ref().map(|filed| &filed.files));
            assumed.refiled.extend((before != after).then(|| PathBuf::from(path)));
        }
        Plan::assuming(self, &*self.scopes()?, &self.touched, &assumed)
    }

    /// Hands the editor the conflicts that a skill's new latest version has with changes in its folders.
    pub fn send_conflicts_to_drafts(&mut self, plan: &Plan) -> Result<()> {
        if self.direction != Direction::Did || self.actor == Actor::Skillyard {
            return Ok(());
        }
        for stuck in &plan.stuck {
            let name = &stuck.place.name;
            let latest_before = self.earlier.get(name).and_then(|entries| entries.first()?.head.clone());
            let is_new = latest_before.is_some_and(|before| before != stuck.version)
                && self.latest(name)?.as_ref() == Some(&stuck.version);
            // A draft keeps one conflict for each file. The folder waits, with its changes.
            let draft = self.state.get::<Draft>(name)?;
            let has_room = draft.as_ref().is_none_or(|draft| draft.conflicts.is_empty());
            if let Some(look) = Look::at(self, &stuck.place)?.filter(|_| is_new && has_room) {
                self.take_into_draft(&look)?;
                if let Some(taken) = self.state.get::<Taken>(&stuck.place.key())?.filter(|_| draft.is_none())
                {
                    let started = Some(self.repo.write_tree(&self.draft_files(name)?)?);
                    self.put(&Taken { started, ..taken })?;
                }
            }
        }
        Ok(())
    }

    /// Merges a working folder's changes into the draft. The folder keeps them until that is published.
    pub fn take_into_draft(&mut self, look: &Look) -> Result<Draft> {
        let name = &look.place.name;
        let mut draft = self.open_draft(&self.find(name)?)?;
        let (from, mut other) = (look.not_in_draft_since(self)?, look.stored(&self.repo)?);
        let (base, files) = (look.work.base.tree.clone(), self.repo.write_tree(&other)?);
        self.put(&Taken { name: name.clone(), path: look.place.path.clone(), base, files, started: None })?;
        let in_draft = self.draft_files(name)?;
        let published = self.followed_by(&draft)?.map(|head| self.repo.listing(&head.tree)).transpose()?;
        // In a draft with no edits of its own, these are "mine", and what came since is "theirs".
        if draft.conflicts.is_empty() && published.as_ref() == Some(&in_draft) && from != other {
            self.change_draft(name, &in_draft, &other);
            other = in_draft;
        }
        into_draft(self, &mut draft, &from, &other)?;
        Ok(draft)
    }

    /// For changes that are reverted. A draft that was started for them, and not touched since, goes with them.
    pub fn take_back_from_draft(&mut self, place: &Place) -> Result<()> {
        let started = self.state.get::<Taken>(&place.key())?.and_then(|taken| taken.started);
        let is_idle = self.state.get::<Draft>(&place.name)?.is_some_and(|draft| draft.trials.is_empty());
        if is_idle && started == Some(self.repo.write_tree(&self.draft_files(&place.name)?)?) {
            self.discard_draft(&place.name)?;
        }
        self.delete::<Taken>(&place.key())
    }

    /// For files that are marked local after their changes went into the draft. A publish must not take them.
    pub fn take_files_back_from_draft(&mut self, place: &Place, paths: &[String]) -> Result<()> {
        let Some(taken) = self.state.get::<Taken>(&place.key())? else { return Ok(()) };
        let [base, files] = [&taken.base, &taken.files].map(|tree| self.repo.listing(tree));
        let (base, mut files) = (base?, files?);
        let paths: Vec<_> = paths.iter().filter(|path| base.get(*path) != files.get(*path)).collect();
        if paths.is_empty() {
            return Ok(());
        }
        self.take_back_from_draft(place)?;
        let Some(mut draft) = self.state.get::<Draft>(&place.name)? else { return Ok(()) };
        let published = self.followed_by(&draft)?.map(|head| self.repo.listing(&head.tree)).transpose()?;
        let before = self.draft_files(&draft.name)?;
        let mut after = before.clone();
        for path in paths {
            for (files, original) in [(&mut after, published.as_ref()), (&mut files, Some(&base))] {
                files.remove(path);
                files.extend(original.and_then(|it| it.get(path)).map(|blob| (path.clone(), blob.clone())));
            }
            draft.conflicts.remove(path);
        }
        self.change_draft(&draft.name, &before, &after);
        self.put(&Taken { files: self.repo.write_tree(&files)?, ..taken })?;
        self.put(&draft)
    }

    /// A draft that was resolved to just what is published has nothing to publish, and its folders need not wait.
    pub fn release_folders_if_settled(&mut self, draft: &Draft) -> Result<()> {
        let Some(latest) = self.followed_by(draft)?.filter(|_| draft.conflicts.is_empty()) else {
            return Ok(());
        };
        if self.draft_files(&draft.name)? != self.repo.listing(&latest.tree)? {
            return Ok(());
        }
        for taken in self.state.named::<Taken>(&draft.name)? {
            if let Some(place) = self.state.get::<Place>(&taken.key())?
                && let Some(work) = place.work.clone().filter(|work| work.base.tree == taken.base)
            {
                let after = Filed { base: work.base.clone(), files: taken.base.clone() };
                self.refile(&place, Filed { base: work.base, files: taken.files.clone() }, after);
            }
        }
        self.delete_named::<Taken>(&draft.name)
    }

    pub(super) fn refiling_steps(&self) -> impl Iterator<Item = Step> {
        self.changes.folders.values().flatten().filter_map(|(path, Edit { before, after })| {
            Some(Step::Refile { path: path.into(), before: before.clone()?, after: after.clone()? })
        })
    }

    /// Git's exclusions name the folders that are managed, and the files of those that are vendored.
    pub(super) fn excluding_steps(&self) -> Vec<Step> {
        let places = self.changes.places.values().flat_map(|edits| edits.values());
        let projects = places.filter_map(|edit| edit.after.as_ref().or(edit.before.as_ref())?.scope.clone());
        let mut projects: BTreeSet<_> = projects.collect();
        let is_vendoring = |edit: &Edit<crate::lock::Locked>| {
            edit.before.iter().chain(&edit.after).any(|locked| locked.vendored.is_some())
        };
        let vendoring = self.changes.locks.iter().filter(|(_, edits)| edits.values().any(is_vendoring));
        projects.extend(vendoring.map(|(project, _)| project.clone()));
        projects.into_iter().map(|project| Step::Exclude { project }).collect()
    }
}

/// What it takes to go from one state of a folder's files to another. None if it is gone or has another base.
pub(super) fn refiling(
    yard: &Yard,
    path: &Path,
    before: &Filed,
    after: &Filed,
) -> Result<Option<(Place, Checkout)>> {
    let Some(place) = yard.state.get::<Place>(&path_key(path))?.filter(Place::is_there) else {
        return Ok(None);
    };
    let Some(work) = place.work.as_ref().filter(|work| work.base.tree == before.base.tree) else {
        return Ok(None);
    };
    let built =
        |filed: &Filed| yard.repo.listing(&filed.files).map(|files| as_built(files, work.build.as_deref()));
    let (from, to) = (built(before)?, built(after)?);
    let local = local_paths(yard, &place.name, work)?;
    let checkout = Checkout::prepare(&yard.repo, &place.name, path, [&from, &to], &local)?;
    Ok(Some((place, checkout)))
}

/// Safe to repeat. If the files were changed meanwhile in a way that conflicts, they stay, on their old base.
pub(super) fn refile(
    yard: &Yard,
    lock: &Lock,
    path: &Path,
    [before, after]: [&Filed; 2],
    report: &mut Report,
) -> Result<()> {
    let Some((place, checkout)) = refiling(yard, path, before, after)? else { return Ok(()) };
    let Some(old) = &place.work else { return Ok(()) };
    if !checkout.conflicts.is_empty() {
        report.warnings.push(notices::changed_meanwhile(&place));
        return Ok(());
    }
    if before.files != before.base.tree {
        snapshot(yard, lock, &place.name, &yard.repo.listing(&before.files)?)?;
    }
    checkout.carry_out(yard, lock, &place.name)?;
    let (mut work, files) = (work_at(yard, &place.name, &after.base)?, yard.repo.listing(&after.base.tree)?);
    for file in checkout.in_the_way.iter().filter(|file| !old.spared.contains(*file)) {
        report.warnings.push(notices::file_in_the_way(&place, file, &after.base));
    }
    work.build = old.build.clone();
    work.kin.extend(old.kin.iter().cloned());
    work.spared = old.spared.iter().cloned().chain(checkout.in_the_way).collect();
    work.spared.retain(|file| files.contains_key(file));
    yard.index.forget_look(path)?;
    yard.state.put_unlogged(&Place { work: Some(work), ..place })
}
