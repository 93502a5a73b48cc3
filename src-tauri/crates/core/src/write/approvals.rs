//! Recording approvals, and holding back what has none.

use super::Transaction;
use crate::Result;
use crate::api::{Access, Actor, ApprovalRequest, Consent, Direction, Origin, Problem, Rights};
use crate::catalog::origin_of;
use crate::folders::{Scopes, Target, assignments};
use crate::rights::{NEEDS_APPROVAL, needs_approval};
use crate::state::{Approval, Head, Install, Mark, Placement, Record, Scope};
use std::collections::BTreeSet;
use std::path::Path;

impl Transaction<'_> {
    /// Approves all that a version asks for, and with a project as `scope` its use there.
    pub fn approve(&mut self, name: &str, version: &Head, scope: &Scope) -> Result<()> {
        let rights = self.rights(name, &version.tree)?;
        let time = (self.config.clock)();
        let approval =
            |scope, rights| Approval { name: name.to_owned(), scope, version: version.clone(), rights, time };
        let approved = self.approved_rights(name)?;
        if rights.beyond(&approved).is_some() {
            self.put(&approval(None, approved.joined(rights.clone())))?;
        }
        let own = self.state.get::<Approval>(&Approval::key_of(name, scope))?;
        if scope.is_some() && rights.access > own.map_or(Access::Read, |own| own.rights.access) {
            self.put(&approval(scope.clone(), rights))?;
        }
        Ok(())
    }

    /// A library from before approvals keeps the links that it has.
    pub fn approve_what_is_linked(&mut self) -> Result<()> {
        let done = Mark { key: "approvals".to_owned(), value: String::new() };
        if self.state.get::<Mark>(&done.key)?.is_none() {
            for Placement { name, scope, version } in self.state.all()? {
                if self.state.get::<Install>(&name)?.is_some() {
                    self.approve(&name, &version, &scope)?;
                }
            }
        }
        self.state.put_unlogged(&done)
    }

    /// For one skill, or for all.
    pub fn forget_approvals_in(&mut self, project: &Path, name: Option<&str>) -> Result<()> {
        let approvals: Vec<Approval> =
            name.map_or_else(|| self.state.all(), |name| self.state.named(name))?;
        let mut there = approvals.iter().filter(|approval| approval.scope.as_deref() == Some(project));
        there.try_for_each(|approval| self.delete::<Approval>(&approval.key()))
    }

    /// Returns the versions that still wait.
    pub(super) fn approve_what_is_covered(&mut self) -> Result<Vec<ApprovalRequest>> {
        if self.touched.is_empty() {
            return Ok(Vec::new());
        }
        let (scopes, moves) = (self.scopes()?, !self.keeps_locks);
        let mut waiting = Vec::new();
        let installed = self.follow_installs(&scopes)?;
        for name in self.touched.clone() {
            let mut requests = self.waiting(&scopes, &name, moves)?;
            if !requests.is_empty() && installed.contains(&name) {
                for request in self.waiting(&scopes, &name, false)? {
                    self.approve_by_install(&name, &request.head())?;
                    // Skills that write, or may, are told of with their approval for the project.
                    let Rights { access, tools, connects, .. } = &request.rights;
                    let has_power = *access == Access::Read && !(tools.is_empty() && connects.is_empty());
                    if has_power && self.project.is_some() && self.is_by_user() {
                        self.tell_of_approval(&request);
                    }
                }
                requests = self.waiting(&scopes, &name, moves)?;
            }
            if !requests.is_empty() && self.consent != Consent::None {
                requests.iter().try_for_each(|request| self.take_consent(request))?;
                requests = self.waiting(&scopes, &name, moves)?;
            }
            waiting.extend(requests);
            self.record_guess(&scopes, &name)?;
            self.tell_of_new_scripts(&name)?;
        }
        Ok(waiting)
    }

    /// Uninstalling forgets approvals. Returns the names that this operation installs.
    fn follow_installs(&mut self, scopes: &Scopes) -> Result<BTreeSet<String>> {
        let mut installed = BTreeSet::new();
        for edit in self.edits::<Install>()? {
            match (edit.before, edit.after) {
                (None, Some(Install { name, global, .. })) if self.direction == Direction::Did => {
                    let is_idle = !global && assignments(self, scopes, &name)?.is_empty();
                    if is_idle && let Some(latest) = self.holder(&name)?.and_then(|holder| holder.head) {
                        self.approve_by_install(&name, &latest)?;
                    }
                    installed.insert(name);
                }
                (Some(Install { name, .. }), None) => {
                    for approval in self.state.named::<Approval>(&name)? {
                        self.delete::<Approval>(&approval.key())?;
                    }
                }
                _ => {}
            }
        }
        Ok(installed)
    }

    /// The user who installs a skill approves what it starts with. An agent, a checkout or a team's list
    /// approves only what gives it no power.
    fn approve_by_install(&mut self, name: &str, version: &Head) -> Result<()> {
        let Rights { access, tools, connects, .. } = self.rights(name, &version.tree)?;
        let is_powerless = access != Access::Write && tools.is_empty() && connects.is_empty();
        let is_ours =
            self.version_with(name, version)?.is_some_and(|it| origin_of(&it.entry) == Origin::Builtin);
        // What another machine installed may well be waiting for approval there.
        let is_chosen = self.is_by_user() && !self.restores && !self.is_installed_by_list(name)?;
        if is_powerless || is_ours || is_chosen { self.approve(name, version, &None) } else { Ok(()) }
    }

    /// For a version that the user approved on another machine. They must be here to see it listed.
    pub fn approve_as_elsewhere(&mut self, name: &str, version: &Head) -> Result<()> {
        if self.is_by_user() && !self.is_approved(name, &version.tree, &None)? {
            self.tell_of_approval(&self.request(name, version, None)?);
            self.approve(name, version, &None)?;
        }
        Ok(())
    }

    pub fn is_by_user(&self) -> bool {
        ![Actor::Agent, Actor::Skillyard].contains(&self.actor)
    }

    fn take_consent(&mut self, request: &ApprovalRequest) -> Result<()> {
        let is_covered = match &self.consent {
            Consent::None => false,
            Consent::FirstUse => request.more.is_none(),
            Consent::Trees(trees) => trees.contains(&request.tree),
            Consent::All => true,
        };
        let projects = request.projects.iter().filter(|project| self.is_about(project, request)).cloned();
        let global = (request.global && self.project.is_none()).then_some(None);
        let scopes: Vec<Scope> = projects.map(Some).chain(global).collect();
        if is_covered && self.is_by_user() && !scopes.is_empty() {
            scopes.iter().try_for_each(|scope| self.approve(&request.name, &request.head(), scope))?;
            self.tell_of_approval(request);
        }
        Ok(())
    }

    /// Consent to one project's use of a skill says nothing of another project that merely declares it.
    fn is_about(&self, project: &Path, request: &ApprovalRequest) -> bool {
        match &self.project {
            Some(own) => own == project,
            None => request.more.is_some() || self.consent != Consent::FirstUse,
        }
    }

    fn tell_of_approval(&mut self, request: &ApprovalRequest) {
        let hint = "The agent, not Skillyard, enforces permissions as it runs.";
        let (name, version) = (&request.name, &request.version);
        let approved = problem!(
            "approved",
            "Version {version} of {name} is approved.",
            hint,
            name = name,
            version = version
        );
        self.warn(approved.note().about(name).with_details(request.details()));
    }

    /// Shows and records what a skill that may write brings to the operation's project.
    fn record_guess(&mut self, scopes: &Scopes, name: &str) -> Result<()> {
        let scope = self.project.clone();
        if scope.is_none() || !self.is_by_user() {
            return Ok(());
        }
        let assignment = assignments(self, scopes, name)?.into_iter().find(|it| it.scope == scope);
        if let Some(Target::Version(version)) = assignment.and_then(|it| it.target)
            && self.rights(name, &version.tree)?.access == Access::MayWrite
            && self.state.get::<Approval>(&Approval::key_of(name, &scope))?.is_none()
        {
            self.tell_of_approval(&self.request(name, &version, scope.clone())?);
            self.approve(name, &version, &scope)?;
        }
        Ok(())
    }

    fn tell_of_new_scripts(&mut self, name: &str) -> Result<()> {
        let before = self.earlier.get(name).and_then(|entries| entries.first()?.head.clone());
        let Some((before, now)) = before.zip(self.holder(name)?.and_then(|holder| holder.head)) else {
            return Ok(());
        };
        if before != now && self.direction == Direction::Did && self.state.get::<Install>(name)?.is_some() {
            let (old, new) = (self.rights(name, &before.tree)?, self.rights(name, &now.tree)?);
            if (old.access, new.access) == (Access::Read, Access::MayWrite) && new.tools == old.tools {
                let message = "Version {version} of {name} may write, which the one before did not.";
                let hint = "Look at its scripts, or undo.";
                self.warn_once(
                    problem!("may_write", message, hint, name = name, version = now.label).about(name),
                );
            }
        }
        Ok(())
    }

    /// Refuses if the user asked for a version that waits, and else warns of each.
    pub(super) fn hold_back(&mut self, waiting: Vec<ApprovalRequest>) -> Result<()> {
        let mut refused = Vec::new();
        let names: BTreeSet<_> =
            waiting.iter().map(|it| &it.name).filter(|it| self.demanded.contains(*it)).collect();
        for name in names {
            let is_here = |it: &ApprovalRequest| {
                self.project.as_ref().map_or(it.global, |own| it.projects.contains(own))
            };
            refused.extend(self.waiting(&*self.scopes()?, name, false)?.into_iter().filter(is_here));
        }
        if !refused.is_empty() {
            return Err(refusal(refused).into());
        }
        waiting.into_iter().for_each(|request| self.warn(needs_approval(request)));
        Ok(())
    }
}

/// Its one fix approves them all. [`crate::Yard::run_with`] makes that the refused operation, tried again.
fn refusal(requests: Vec<ApprovalRequest>) -> Problem {
    let mut each: Vec<_> = requests.iter().cloned().map(needs_approval).collect();
    let mut fixes = std::mem::take(&mut each[0].fixes);
    fixes.iter_mut().for_each(|fix| fix.approves = requests.clone());
    each.iter_mut().for_each(|problem| problem.fixes.clear());
    let whole = match each.len() {
        1 => each.remove(0),
        count => problem!(
            NEEDS_APPROVAL,
            "{count} of these skills need your approval.",
            "Nothing was changed.",
            count = count
        )
        .with_details(each),
    };
    Problem { fixes, ..whole }
}
