//! From a transaction's changes to a plan, a log entry and work on disk.

use super::{Report, Step, Transaction, announce, finish_staged, give_up_pending, history};
use crate::api::{Actor, ApprovalRequest, Direction, Outcome, Problem, Wording};
use crate::drafts::Snapshots;
use crate::files::{flush_names, flush_records};
use crate::folders::{Assignment, IN_THE_WAY, Plan, Staged, Target, notices, versions};
use crate::recovery::repository::damaged_version;
use crate::state::*;
use crate::{Result, pins};
use std::collections::{BTreeMap, BTreeSet};

/// How many skills a log entry names.
const NAMED_IN_LOG: usize = 8;

impl Wording {
    pub(crate) fn summary(&self, direction: Direction) -> String {
        let text = self.fill(&self.message);
        match direction {
            Direction::Did => text,
            Direction::Undid => format!("Undone: {text}"),
            Direction::Redid => format!("Redone: {text}"),
        }
    }
}

impl Transaction<'_> {
    pub fn commit(mut self, wording: Wording) -> Result<Outcome> {
        let waiting = self.settle()?;
        if let Err(refusal) = self.hold_back(waiting) {
            // The user is about to be asked, and a yes is for what was fetched this time.
            return if self.is_dry_run() { Err(refusal) } else { self.repo.save().and(Err(refusal)) };
        }
        let plan = self.plan()?;
        let summary = wording.summary(self.direction);
        if self.actor != Actor::Skillyard {
            let unmet = self.unmet_needs(&plan)?;
            self.report.warnings.extend(unmet);
        }
        self.tell_of_contests(&plan)?;
        let mut links = plan.changes();
        let mut steps = self.work()?;
        let entries = self.plan_entries(&plan.arrivals(), &mut steps)?;
        let changed = !self.changes.is_empty()
            || self.is_irreversible
            || !links.is_empty()
            || !entries.is_empty()
            || !self.steps.is_empty();
        let dry_run = self.is_dry_run();
        let mut operation = None;
        if !dry_run {
            let staged = match self.reaches_out {
                true => Staged::for_plan(&self, &plan, self.call.options)?,
                false => Staged::default(),
            };
            self.call.options.stop_if_cancelled()?;
            let move_refs = self.save_objects(&summary, &mut steps)?;
            if changed {
                let heading = self.heading(&wording);
                operation = Some(self.state.log(&heading, &self.changes)?).filter(|_| heading.undoable);
            }
            if self.reaches_out && !self.changes.is_empty() {
                give_up_pending(self.call.yard, &mut self.report)?;
            }
            steps.iter().try_for_each(|step| self.state.add_pending(step))?;
            let yard = self.call.yard;
            self.sql.commit()?;
            yard.commits.update(|commits| commits + 1);
            let done = flush_records().map_err(Into::into).and_then(|()| {
                move_refs();
                let done = finish_staged(yard, &self.lock, self.reaches_out, &staged)?;
                flush_names()?;
                Ok(done)
            });
            let done = done.unwrap_or_else(Report::cut_short);
            announce(yard);
            let is_news = |it: &Problem| !self.report.warnings.contains(it);
            self.report.warnings.extend(done.warnings.into_iter().filter(is_news).collect::<Vec<_>>());
            links
                .retain(|link| done.failures.iter().all(|failure| failure.path.as_ref() != Some(&link.path)));
            self.report.failures.extend(done.failures);
        }
        let (warnings, failures, direction) = (self.report.warnings, self.report.failures, self.direction);
        Ok(Outcome {
            operation,
            changed,
            dry_run,
            summary,
            wording,
            direction,
            links,
            entries,
            warnings,
            failures,
        })
    }

    /// Puts on the disk, as one pack, what the records are about to name, the commit of the new versions, and a
    /// snapshot of each draft that has changed. Returns what moves the refs, once the records are committed.
    fn save_objects(&mut self, summary: &str, steps: &mut Vec<Step>) -> Result<impl FnOnce() + use<>> {
        self.repo.claim_named_in(&(&self.changes, &steps))?;
        let mut snapshots = Snapshots::default();
        if self.reaches_out {
            snapshots = self.snapshots_due(&self.lock).unwrap_or_else(Snapshots::failed);
        }
        let mut tips = Vec::from_iter(snapshots.tip.take());
        let versions = self.edits::<Version>()?.into_iter().filter_map(|edit| Some(edit.after?.key()));
        let versions: Vec<_> = versions.collect();
        if !versions.is_empty() {
            // If this fails, the step tries again and says why.
            let tip = history::next_commit(self, &self.lock, summary, &versions).ok().flatten();
            let saved = tip.as_ref().map(|tip| tip.commit.to_string());
            // Last, so that the ref's name is flushed along with those of the folders.
            steps.push(Step::Commit { summary: summary.to_owned(), versions, saved });
            tips.extend(tip);
        }
        let refs = self.repo.save_for(tips)?;
        snapshots.remember(self);
        self.report.warnings.extend(snapshots.warnings);
        // If one fails, the step does it again for versions, and the next write for snapshots.
        Ok(move || refs.into_iter().for_each(|ready| drop(ready.put())))
    }

    /// Draws what follows from the changes so far, and returns the versions that then wait for approval.
    /// Safe to repeat.
    pub fn settle(&mut self) -> Result<Vec<ApprovalRequest>> {
        self.widen()?;
        self.tidy()?;
        self.relock()?;
        let waiting = self.approve_what_is_covered()?;
        if self.changes.records.contains_key(Approval::KIND) {
            self.relock()?;
        }
        Ok(waiting)
    }

    /// Adds the skills that a change to agents or projects bears on.
    fn widen(&mut self) -> Result<()> {
        if [Settings::KIND, OwnAgent::KIND].iter().any(|kind| self.changes.records.contains_key(*kind)) {
            self.touched.extend(self.linkable_names()?);
        }
        for project in self.edits::<Project>()?.into_iter().filter_map(|edit| edit.after.or(edit.before)) {
            self.touched.extend(self.names_in(&project.path)?);
            self.touched.extend(pins::names_held(self)?);
        }
        Ok(())
    }

    fn tell_of_contests(&mut self, plan: &Plan) -> Result<()> {
        let scopes = self.scopes()?;
        let moving: BTreeSet<_> = plan.tasks.iter().map(|task| &task.place.name).collect();
        for name in moving {
            let news = pins::news(self, &scopes, name)?;
            self.report.warnings.extend(news);
        }
        Ok(())
    }

    /// Leaves no draft without a skill to show it, and no flags without a skill to hold them.
    fn tidy(&mut self) -> Result<()> {
        let entries = self.edits::<Entry>()?.into_iter().filter(|edit| edit.after.is_none());
        let drafts = self.edits::<Draft>()?.into_iter().filter_map(|edit| edit.after.or(edit.before));
        let names: Vec<_> =
            entries.filter_map(|edit| Some(edit.before?.name)).chain(drafts.map(|it| it.name)).collect();
        for name in names {
            let has_draft = self.state.get::<Draft>(&name)?.is_some();
            let entries = self.entries(&name)?;
            if has_draft && entries.is_empty() {
                self.put(&Entry::custom(&name))?;
            }
            if let Some(unpublished) = entries.iter().find(|entry| entry.head.is_none() && !has_draft) {
                self.delete::<Entry>(&unpublished.id)?;
            }
            if entries.iter().all(|entry| entry.head.is_none()) {
                self.delete::<Install>(&name)?;
            }
            if !has_draft {
                self.delete_named::<Taken>(&name)?;
            }
        }
        if self.direction == Direction::Did {
            self.edits::<Install>()?.into_iter().try_for_each(|edit| self.start_afresh(edit))?;
        }
        Ok(())
    }

    /// An uninstalled skill forgets where it was adopted, and one that is installed again is no longer left alone.
    fn start_afresh(&mut self, edit: Edit<Install>) -> Result<()> {
        match (edit.before, edit.after) {
            (Some(Install { name, .. }), None) => self.delete_named::<Adoption>(&name),
            (None, Some(Install { name, .. })) => {
                let left = self.state.named::<LeftAlone>(&name)?;
                let mut once_managed = left.iter().filter(|it| it.was_managed);
                once_managed.try_for_each(|it| self.delete::<LeftAlone>(&it.key()))
            }
            _ => Ok(()),
        }
    }

    /// Plans the folders, and settles what is in their way: refuse, move aside, or warn.
    fn plan(&mut self) -> Result<Plan> {
        let mut plan = self.plan_folders()?;
        self.mind_damaged_versions()?;
        let (mut refused, mut has_moved) = (Vec::new(), false);
        for place in &plan.blocked {
            let is_insisted = self.insisted.contains(&place.name);
            if self.call.options.move_aside && (is_insisted || self.insisted.is_empty()) {
                self.move_aside(&place.name, &place.path)?;
                has_moved = true;
            } else if is_insisted && self.state.get::<Place>(&place.key())?.is_none() {
                refused.push(notices::in_the_way(place));
            } else {
                self.warn(notices::left_in_the_way(place));
            }
        }
        if !refused.is_empty() {
            return Err(refusal(refused).into());
        }
        if has_moved {
            plan = self.plan_folders()?;
        }
        // The user had these before, so an undo must leave them.
        if self.direction == Direction::Did && !self.changes.is_empty() {
            plan.recognised.iter().try_for_each(|place| self.take_over(place))?;
        }
        self.send_conflicts_to_drafts(&plan)?;
        plan.held.iter().for_each(|note| self.warn(note.clone()));
        for stuck in &plan.stuck {
            self.warn(notices::conflict(self, stuck));
        }
        let turned_off = self.edits::<Install>()?.into_iter().filter_map(|edit| edit.before);
        let turned_off: BTreeSet<_> = turned_off.filter(|it| it.enabled).map(|it| it.name).collect();
        for place in plan.committed.iter().filter(|place| turned_off.contains(&place.name)) {
            self.warn(notices::committed(place));
        }
        Ok(plan)
    }

    /// What the user asks for cannot be had at a version that cannot be read. A lost one's folder stays as it is.
    fn mind_damaged_versions(&mut self) -> Result<()> {
        let added = self.edits::<Version>()?.into_iter().filter_map(|edit| Some(edit.after?.name));
        let scopes = self.scopes()?;
        for name in added.chain(self.insisted.clone()).collect::<BTreeSet<_>>() {
            for Assignment { scope, target, .. } in versions(self, &scopes, &name)? {
                let Some(Target::Version(Head { label, tree })) = target else { continue };
                if scope != self.project || self.can_be_given(&name, &tree)? {
                    continue;
                }
                let problem = damaged_version(self, &name, &label, &tree)?;
                let has_no_folder = self.state.placed::<Place>(&name, &scope)?.is_empty();
                if problem.is_error() || has_no_folder && self.insisted.contains(&name) {
                    return Err(problem.into_failure().into());
                }
                self.warn(problem);
            }
        }
        Ok(())
    }

    /// In this order, a folder is made only once its place is free.
    fn work(&self) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let Changes { manifests, manifest_parts, .. } = &self.changes;
        let added = self.edits::<Project>()?.into_iter().filter(|edit| edit.before.is_none());
        let mut projects: BTreeSet<_> = added.filter_map(|edit| Some(edit.after?.path)).collect();
        projects.extend(manifests.keys().chain(manifest_parts.keys()).cloned());
        steps.extend(projects.into_iter().map(|project| Step::Manifest {
            skills: manifests.get(&project).map(afters).unwrap_or_default(),
            parts: manifest_parts.get(&project).map(afters).unwrap_or_default(),
            project,
        }));
        let locks = self.changes.locks.clone().into_iter();
        steps.extend(locks.map(|(project, edits)| Step::Lock { project, edits }));
        let drafts = self.changes.drafts.iter();
        steps.extend(drafts.map(|(name, edits)| Step::draft(name, edits)));
        steps.extend(self.steps.iter().cloned());
        steps.extend(self.refiling_steps());
        let backups = self.edits::<Backup>()?;
        steps.extend(backups.iter().filter_map(|edit| edit.after.clone()).map(Step::MoveAside));
        let moved_back = backups.into_iter().filter_map(|edit| edit.before);
        steps.extend(moved_back.filter(Backup::is_worth_moving_back).map(Step::MoveBack));
        if !self.touched.is_empty() {
            steps.push(Step::Relink { names: self.touched.clone() });
        }
        steps.extend(self.excluding_steps());
        let closed = self.edits::<Draft>()?.into_iter().filter(|edit| edit.after.is_none());
        steps.extend(closed.filter_map(|edit| Some(Step::CloseDraft { name: edit.before?.name })));
        Ok(steps)
    }

    fn heading(&self, wording: &Wording) -> Heading {
        let skills = if self.insisted.is_empty() { &self.touched } else { &self.insisted };
        Heading {
            time: (self.config.clock)(),
            action: self.call.action.to_owned(),
            actor: self.actor,
            wording: wording.clone(),
            direction: self.direction,
            skills: skills
                .iter()
                .chain(self.changes.drafts.keys())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .take(NAMED_IN_LOG)
                .cloned()
                .collect(),
            undoable: (self.actor != Actor::Skillyard || self.call.options.in_background)
                && !self.changes.is_empty(),
        }
    }
}

fn afters<T: Clone>(edits: &BTreeMap<String, Edit<T>>) -> BTreeMap<String, Option<T>> {
    edits.iter().map(|(key, edit)| (key.clone(), edit.after.clone())).collect()
}

fn refusal(blocked: Vec<Problem>) -> Problem {
    let path = blocked[0].path.clone().unwrap_or_default();
    let (message, hint) = match blocked.len() {
        1 => (
            "{path} is in the way, and is not Skillyard's.",
            "Nothing was changed. It can be moved aside to a backup.",
        ),
        _ => (
            "{path} and {count} more are in the way, and are not Skillyard's.",
            "Nothing was changed. They can be moved aside to a backup.",
        ),
    };
    problem!(IN_THE_WAY, message, hint, path = path.display(), count = blocked.len() - 1)
        .at(path)
        .with_details(blocked)
}
