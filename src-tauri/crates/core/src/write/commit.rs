//! From a transaction's changes to a plan, a log entry and work on disk.

use super::{Report, Step, Transaction, announce, finish_pending, give_up_pending};
use crate::api::{Actor, ApprovalRequest, Direction, Outcome, Phase, Problem, Wording};
use crate::links::{IN_THE_WAY, Plan, in_the_way, left_in_the_way};
use crate::state::*;
use crate::{Result, store};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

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
        self.hold_back(waiting)?;
        let plan = self.plan()?;
        let summary = wording.summary(self.direction);
        if self.actor != Actor::Skillyard {
            let unmet = self.unmet_needs(&plan)?;
            self.report.warnings.extend(unmet);
        }
        let links = plan.changes();
        let mut steps = self.work(&summary)?;
        let entries = self.plan_entries(&links, &mut steps)?;
        let changed = !self.changes.is_empty()
            || self.is_irreversible
            || !links.is_empty()
            || !entries.is_empty()
            || !self.steps.is_empty()
            || !plan.unpacking(&self).is_empty();
        let dry_run = self.is_dry_run();
        let mut operation = None;
        if !dry_run {
            self.unpack(&plan)?;
            self.call.options.stop_if_cancelled()?;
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
            let done = finish_pending(yard, &self.lock, self.reaches_out).unwrap_or_else(Report::cut_short);
            announce(yard);
            self.report.warnings.extend(done.warnings);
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
        }
        Ok(())
    }

    /// Plans the links, and settles what is in their way: refuse, move aside, or warn.
    fn plan(&mut self) -> Result<Plan> {
        let backups = self.edits::<Backup>()?.into_iter().filter_map(|edit| edit.after);
        let vacated: BTreeSet<PathBuf> = backups.map(|backup| backup.original).collect();
        let mut plan = Plan::new(self, &self.scopes()?, &self.touched, &vacated)?;
        std::mem::take(&mut plan.held).into_iter().for_each(|note| self.warn(note));
        let mut refused = Vec::new();
        for link in std::mem::take(&mut plan.blocked) {
            let is_insisted = self.insisted.contains(&link.name);
            if self.call.options.move_aside && (is_insisted || self.insisted.is_empty()) {
                let backup = self.move_aside(&link.name, &link.path, None)?;
                let (path, backup) = (link.path.display(), backup.backup.display());
                let moved = problem!(
                    "moved_aside",
                    "{path} goes to {backup}.",
                    "Undo brings it back.",
                    path = path,
                    backup = backup
                );
                self.warn(moved.note().about(&link.name).at(&link.path));
                plan.create.push(link);
            } else if is_insisted && self.state.get::<Link>(&link.key())?.is_none() {
                refused.push(in_the_way(&link));
            } else {
                self.warn(left_in_the_way(&link));
            }
        }
        for link in plan.forget.iter().filter(|link| link.copy.is_some() && link.path.exists()) {
            let message = "The copy at {path} was changed, so it stays.";
            let hint = "Agents still see it. Adopt it, or delete it yourself.";
            self.warn(
                problem!("copy_changed", message, hint, path = link.path.display())
                    .about(&link.name)
                    .at(&link.path),
            );
        }
        if refused.is_empty() { Ok(plan) } else { Err(refusal(refused).into()) }
    }

    /// Store folders are invisible until a link points to them, so they are made before the commit.
    fn unpack(&self, plan: &Plan) -> Result<()> {
        let (config, options) = (&self.config, self.call.options);
        let (unpacking, done) = (plan.unpacking(self), AtomicU64::new(0));
        self.repo.in_parallel(&unpacking, |repo, placement| {
            options.stop_if_cancelled()?;
            store::unpack(config, repo, &placement.name, &placement.version)?;
            options.report(
                Phase::Unpacking,
                done.fetch_add(1, Ordering::Relaxed) + 1,
                Some(unpacking.len() as u64),
            );
            Ok(())
        })?;
        Ok(())
    }

    /// In this order, a link is made only once its place is free and its target whole.
    fn work(&self, summary: &str) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let versions: Vec<_> = self.edits::<Version>()?.into_iter().filter_map(|edit| edit.after).collect();
        if !versions.is_empty() {
            steps.push(Step::Commit {
                summary: summary.to_owned(),
                versions: versions.iter().map(Record::key).collect(),
            });
        }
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
        let backups = self.edits::<Backup>()?;
        steps.extend(backups.iter().filter_map(|edit| edit.after.clone()).map(Step::MoveAside));
        if !self.touched.is_empty() {
            steps.push(Step::Relink { names: self.touched.clone() });
        }
        steps.extend(backups.into_iter().filter_map(|edit| edit.before).map(Step::MoveBack));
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
