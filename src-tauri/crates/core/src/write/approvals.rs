//! Recording approvals, and holding back what has none.

use super::Transaction;
use crate::Result;
use crate::api::{
    self, Access, Actor, ApprovalRequest, Consent, Direction, OnFlagged, Operation, Origin, Problem, Rights,
};
use crate::catalog::origin_of;
use crate::files::Listing;
use crate::folders::{Scopes, Target, assignments};
use crate::rights::{Accepted, NEEDS_APPROVAL, needs_approval};
use crate::state::{Approval, Draft, Head, Install, Mark, Placement, Record, Scope, Version};
use std::collections::BTreeSet;
use std::path::Path;

impl Transaction<'_> {
    /// Approves all that a version asks for, and with a project as `scope` its use there.
    pub fn approve(&mut self, name: &str, version: &Head, scope: &Scope) -> Result<()> {
        self.accept_scripts(name, &version.tree)?;
        self.accept_findings(name, &version.tree)?;
        self.approve_rights(name, version, scope)
    }

    /// What the user wrote needs no approval. A project that waits for its first use of a write skill goes on waiting.
    pub fn approve_as_own(&mut self, name: &str, version: &Head) -> Result<()> {
        let begins_to_write = self.asks_for_more(name, &version.tree)?.is_some_and(|it| it.access.is_some());
        self.approve(name, version, &None)?;
        if begins_to_write {
            for (project, manifest) in self.scopes()?.manifests() {
                if manifest.skills.contains_key(name) {
                    self.approve_rights(name, version, &Some(project.to_owned()))?;
                }
            }
        }
        Ok(())
    }

    pub fn accept_scripts(&mut self, name: &str, tree: &str) -> Result<()> {
        let accepted = self.accepted(name)?;
        if accepted.scripts || self.asked(name, tree)?.scripts.is_empty() {
            return Ok(());
        }
        self.put(&Accepted { scripts: true, ..accepted })
    }

    pub fn accept_findings(&mut self, name: &str, tree: &str) -> Result<()> {
        let accepted = self.accepted(name)?;
        let findings = &accepted.findings | &self.asked(name, tree)?.finding_keys;
        if findings == accepted.findings {
            return Ok(());
        }
        self.put(&Accepted { findings, ..accepted })
    }

    fn approve_rights(&mut self, name: &str, version: &Head, scope: &Scope) -> Result<()> {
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
        self.approve_what_the_user_publishes()?;
        let installed = self.follow_installs(&scopes)?;
        self.flagged.clear();
        for name in self.touched.clone() {
            let is_new = installed.contains(&name);
            let mut requests = self.waiting(&scopes, &name, moves)?;
            if !requests.is_empty() && is_new {
                for request in self.waiting(&scopes, &name, false)? {
                    self.approve_by_install(&name, &request.head())?;
                    self.tell_of_install(&request)?;
                }
                requests = self.waiting(&scopes, &name, moves)?;
            }
            if requests.iter().any(|it| !it.findings.is_empty()) || self.has_new_findings(&name)? {
                self.settle_findings(&scopes, &name, is_new)?;
                requests = self.waiting(&scopes, &name, moves)?;
            }
            if !requests.is_empty() && self.consent != Consent::None {
                requests.iter().try_for_each(|request| self.take_consent(request))?;
                requests = self.waiting(&scopes, &name, moves)?;
            }
            waiting.extend(requests);
            self.record_guess(&scopes, &name)?;
        }
        if self.changes.records.contains_key(Accepted::KIND) {
            self.relock()?;
        }
        Ok(waiting)
    }

    fn approve_what_the_user_publishes(&mut self) -> Result<()> {
        if !self.publishes() {
            return Ok(());
        }
        if self.on_flagged == OnFlagged::Ask {
            // The preview has asked.
            self.on_flagged = OnFlagged::Hold;
        }
        for edit in self.edits::<Version>()? {
            let (None, Some(version)) = (edit.before, edit.after) else { continue };
            if !self.is_users_choice() || self.inherits_unapproved(&version)? {
                self.put(&Version { is_by_others: true, ..version })?;
            } else if self.state.get::<Install>(&version.name)?.is_some() {
                self.approve_as_own(&version.name, &version.head())?;
            }
        }
        Ok(())
    }

    fn publishes(&self) -> bool {
        [api::Publish::NAME, api::Rollback::NAME].contains(&self.call.action)
    }

    /// In the latest version of an installed skill that this operation changes.
    fn has_new_findings(&self, name: &str) -> Result<bool> {
        if !self.earlier.contains_key(name) || self.state.get::<Install>(name)?.is_none() {
            return Ok(false);
        }
        let Some(latest) = self.latest(name)? else { return Ok(false) };
        Ok(!self.asked(name, &latest.tree)?.finding_keys.is_subset(&self.accepted(name)?.findings))
    }

    /// Lists what a skill brings that the user did not pick from the Library by itself.
    fn tell_of_install(&mut self, request: &ApprovalRequest) -> Result<()> {
        let ApprovalRequest { name, tree, rights, scripts, .. } = request;
        let is_worth_telling = match self.project {
            // Skills that write, or may, are told of with their approval for the project.
            Some(_) => {
                let has_power =
                    !(rights.tools.is_empty() && rights.connects.is_empty() && scripts.is_empty());
                rights.access == Access::Read && has_power
            }
            None => !scripts.is_empty() && self.is_installed_by_list(name)?,
        };
        if is_worth_telling && self.is_by_user() && self.asks_for_more(name, tree)?.is_none() {
            self.tell_of_approval(&ApprovalRequest { findings: Vec::new(), ..request.clone() });
        }
        Ok(())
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
                    self.delete_named::<Accepted>(&name)?;
                }
                _ => {}
            }
        }
        Ok(installed)
    }

    /// The user who installs a skill approves what it starts with, but for its findings. An agent, a checkout
    /// or a team's list approves only what gives it no power.
    fn approve_by_install(&mut self, name: &str, version: &Head) -> Result<()> {
        if self.version_with(name, version)?.is_some_and(|it| origin_of(&it.entry) == Origin::Builtin) {
            return self.approve(name, version, &None);
        }
        let Rights { access, tools, connects, .. } = self.rights(name, &version.tree)?;
        let is_powerless = access != Access::Write && tools.is_empty() && connects.is_empty();
        let is_chosen = self.is_users_choice() && !self.is_installed_by_list(name)?;
        if !is_chosen && !is_powerless {
            return Ok(());
        }
        if self.is_users_choice() || self.actor == Actor::Agent && self.came_with_scripts(name)? {
            self.accept_scripts(name, &version.tree)?;
        }
        self.approve_rights(name, version, &None)
    }

    /// It had scripts when the user took it into the Library. Otherwise an agent could let a first script
    /// through by installing the skill again.
    fn came_with_scripts(&self, name: &str) -> Result<bool> {
        let Some(holder) = self.holder(name)?.filter(|holder| holder.origin != Origin::Custom) else {
            return Ok(false);
        };
        let Some(first) = self.versions(&holder)?.pop() else { return Ok(false) };
        Ok(!self.asked(name, &first.tree)?.scripts.is_empty())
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

    /// Whether the user is here, and chose what the operation installs or publishes. What another machine
    /// installed may well be waiting for approval there, and what comes over HTTP is a program's work.
    pub fn is_users_choice(&self) -> bool {
        self.is_by_user() && !self.restores && !(self.publishes() && self.actor == Actor::Http)
    }

    pub(super) fn has_consent_to(&self, request: &ApprovalRequest) -> bool {
        match &self.consent {
            Consent::None => false,
            Consent::FirstUse => request.is_first_use(),
            Consent::Trees(trees) => trees.contains(&request.tree),
            Consent::All => true,
        }
    }

    fn take_consent(&mut self, request: &ApprovalRequest) -> Result<()> {
        let projects = request.projects.iter().filter(|project| self.is_about(project, request)).cloned();
        let global = (request.global && self.project.is_none()).then_some(None);
        let scopes: Vec<Scope> = projects.map(Some).chain(global).collect();
        if self.has_consent_to(request) && self.is_by_user() && !scopes.is_empty() {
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

    /// Agents get a tried draft as it is, so trying ends when someone else's change adds what needs approval.
    pub fn stop_trying_if_it_gained(&mut self, draft: &mut Draft, before: &Listing) -> Result<()> {
        if draft.trials.is_empty() {
            return Ok(());
        }
        let name = draft.name.clone();
        let after = self.repo.write_tree(&self.draft_files(&name)?)?;
        if !self.gains_unapproved(&name, &self.repo.write_tree(before)?, &after)? {
            return Ok(());
        }
        let message = "The draft of {name} is no longer tried: what was merged into it needs your approval.";
        let hint = "Look at the draft, and then try it again or publish it.";
        self.warn(problem!("trial_stopped", message, hint, name = name).about(&name));
        draft.trials.clear();
        self.put(draft)
    }

    /// Refuses if the user asked for a version that waits, and else warns of each.
    pub(super) fn hold_back(&mut self, waiting: Vec<ApprovalRequest>) -> Result<()> {
        if let Some(question) = self.question_about_flagged() {
            return self.refuse_until_answered(question);
        }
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
            return self.refuse_until_answered(refusal(refused));
        }
        waiting.into_iter().for_each(|request| self.warn(needs_approval(request)));
        Ok(())
    }

    /// What was fetched is kept, for the user to read and so that their answer fetches nothing again. A scan
    /// keeps its own.
    fn refuse_until_answered(&self, question: Problem) -> Result<()> {
        if !self.is_dry_run() && self.call.action != api::Add::NAME {
            self.repo.save()?;
        }
        Err(question.into())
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
