//! One contact with a team's store: reading its catalogue, and changing it without undoing anyone else's change.

use super::send::Outbox;
use super::store::{self, Beyond, ByHand, Change, Store, WHOLE_TEAM};
use super::{ends_the_sync, review};
use crate::Result;
use crate::api::{Code, FixKind, Operation, Origin, Outcome, Problem, unless_damaged};
use crate::features::remotes::branch::Pushed;
use crate::features::remotes::{ATTEMPTS, always_behind};
use crate::library::privacy::leaving;
use crate::library::remotes::Remote;
use crate::library::teams::pulls::Pull;
use crate::library::teams::{self, Catalogue, Listed, Release, Request, Team, TeamSkill, lineage};
use crate::library::{Library, names_of};
use crate::storage::state::{Record, SkillRecord};
use crate::write::Call;
use skillyard_skill::{Quotable, Quote};
use std::time::Duration;

pub struct TeamSession<'a> {
    pub call: &'a Call<'a>,
    pub remote: &'a Remote,
    store: Box<dyn Store + 'a>,
    /// As it is now.
    pub team: Team,
    pub catalogue: Catalogue,
    beyond: Beyond,
    /// What the user is to hear at the end.
    pub told: Vec<Problem>,
    /// The branch that the last change went to, if it went for review.
    pub pull: Option<Pull>,
    /// Adds to a refused push the way to ask for the same by pull request.
    offer_review: Box<dyn Fn(Problem) -> Problem>,
    /// Of following the team's renames, each with the new name.
    pub renamed: Vec<(String, Outcome)>,
}

/// Refuses files from a team unless they are safe to unpack, and the skill that they are said to be.
pub fn check(library: &Library, name: &str, tree: &str) -> Result<()> {
    library.repo.checked_skill_tree(tree)?;
    let called = skillyard_skill::read(&library.repo.skill_file(tree)?, name)?.skill.name;
    if called != name {
        refuse!(
            Code::UnsafeSkill,
            "Its header calls it {other}.",
            "Fix it where it comes from.",
            other = called
        );
    }
    Ok(())
}

pub fn bring(library: &Library, store: &mut dyn Store, name: &str, release: &Release) -> Result<()> {
    if !library.repo.has(&release.tree) || library.repo.checked_skill_tree(&release.tree).is_err() {
        store.fetch(name, release)?;
    }
    check(library, name, &release.tree)
}

impl<'a> TeamSession<'a> {
    pub fn begin(call: &'a Call<'a>, remote: &'a Remote) -> Result<Self> {
        let store = store::open(call, &remote.url)?;
        let team = teams::team(call.library(), &remote.url)?;
        let mut session = Self {
            call,
            remote,
            store,
            team,
            catalogue: Catalogue::default(),
            beyond: Beyond::default(),
            told: Vec::new(),
            pull: None,
            offer_review: Box::new(|problem| problem),
            renamed: Vec::new(),
        };
        session.read()?;
        if let Some(reviews) = session.store.reviews() {
            session.told = review::settle(call, remote, reviews)?;
        }
        Ok(session)
    }

    pub fn offer_review(&mut self, again: impl Operation) {
        self.offer_review = Box::new(move |problem| {
            problem
                .with_hint(phrase!("Send it as a pull request instead."))
                .with_fix(FixKind::SendForReview, again.clone())
        });
    }

    /// Whether changes to these skills go by pull request from now on.
    pub fn choose_review(&mut self, names: &[String], review: Option<bool>) -> Result<()> {
        match review {
            Some(true) => drop(review::reviews_of(&*self.store, self.remote)?),
            Some(false) if self.team.review => {
                let message = phrase!("{team} has every change reviewed.");
                refuse!(Code::NoReview, message, "Send it as a pull request instead.", team = self.remote.id);
            }
            _ => {}
        }
        self.team.choose_review(names, review);
        Ok(())
    }

    fn read(&mut self) -> Result<()> {
        let found = self.store.read()?;
        let remote = &self.remote.id;
        let revision = found.as_ref().map(|catalogue| catalogue.revision);
        if revision < self.team.revision {
            let (code, message) = match revision {
                None => (Code::EmptyRemote, phrase!("{remote} no longer holds the team's library.")),
                Some(_) => {
                    (Code::RewoundRemote, phrase!("{remote} was set back to a state before your last sync."))
                }
            };
            let hint = phrase!(
                "Nothing was changed. Put its latest state back, or remove the remote and add it again."
            );
            refuse!(code, message, hint, remote = remote);
        }
        self.catalogue = found.unwrap_or_default();
        self.beyond = self.store.beyond();
        let unreadable = self.catalogue.faulty.iter().map(|(name, (_, cause))| (name.clone(), cause.clone()));
        let recorded = teams::team(self.call.library(), &self.remote.url)?.recorded;
        let is_rewritten = |known: &TeamSkill| {
            let mut earlier = known.listed.clone();
            // The first release lists only the last of several commits, and what is listed counts.
            if let Some(count) =
                recorded.versions.get(&known.name).filter(|_| recorded.file != self.beyond.recorded.file)
            {
                earlier.versions.truncate(*count);
            }
            !self.catalogue.skills.get(&known.name).cloned().unwrap_or_default().continues(&earlier)
        };
        let known = teams::team_skills(self.call.library(), &self.team.key)?
            .into_iter()
            .filter(|_| self.team.revision.is_some());
        let rewritten = known
            .filter(is_rewritten)
            .map(|it| (it.name, phrase!("versions that it had are gone or changed").quote()));
        let pass_over = |(name, cause): (String, Quote)| {
            let message = phrase!("{name} in {remote} is skipped: {cause}.");
            let hint = phrase!("Your Library keeps what it has. Fix the team's catalogue.");
            let problem =
                problem!(Code::InvalidTeamSkill, message, hint, name = name, remote = remote, cause = cause);
            (name.clone(), problem.about(&name))
        };
        self.team.passed_over = rewritten.chain(unreadable).map(pass_over).collect();
        self.team.revision = revision;
        self.team.recorded = self.beyond.recorded.clone();
        self.team.review = self.catalogue.review || self.beyond.unclaimed.review;
        Ok(())
    }

    /// The skills that can be trusted as far as the catalogue goes.
    pub fn skills(&self) -> Vec<TeamSkill> {
        let sound =
            self.catalogue.skills.iter().filter(|(name, _)| !self.team.passed_over.contains_key(*name));
        let skill = |(name, listed): (&String, &Listed)| TeamSkill {
            team: self.team.key.clone(),
            name: name.clone(),
            listed: listed.clone(),
        };
        sound.map(skill).collect()
    }

    pub fn bring(&mut self, name: &str, release: &Release) -> Result<()> {
        bring(self.call.library(), &mut *self.store, name, release)
    }

    /// False if someone else was faster. Then the catalogue is theirs now.
    fn write(&mut self, Outbox { mut after, changes, .. }: Outbox) -> Result<bool> {
        after.revision = after.revision.saturating_add(1);
        if !self.call.options.dry_run && self.store.write(&changes, &after)? == Pushed::Behind {
            // Two who lost to a third should not meet again.
            std::thread::sleep(Duration::from_millis(fastrand::u64(..200)));
            self.read()?;
            return Ok(false);
        }
        self.beyond = self.store.beyond();
        self.team.recorded = self.beyond.recorded.clone();
        (self.team.revision, self.team.review) = (Some(after.revision), after.review);
        self.catalogue = after;
        Ok(true)
    }

    /// Makes the changes that `plan` asks for to these skills, or sends them for review, and returns them.
    fn change(
        &mut self,
        names: &[String],
        mut plan: impl FnMut(&mut Outbox) -> Result<()>,
    ) -> Result<Vec<Change>> {
        self.pull = None;
        for _ in 0..ATTEMPTS {
            names.iter().try_for_each(|name| self.require_sound(name))?;
            let is_for_review = self.team.is_reviewed(names);
            let mut outbox = Outbox { is_for_review, ..self.outbox() };
            plan(&mut outbox)?;
            let changes = outbox.changes.clone();
            if changes.is_empty() {
                return Ok(changes);
            }
            if is_for_review {
                let reviews = review::reviews_of(&*self.store, self.remote)?;
                self.pull = Some(review::propose(self.call, self.remote, reviews, &outbox, &mut self.told)?);
                return Ok(changes);
            }
            match self.write(outbox) {
                Ok(true) => return Ok(changes),
                Ok(false) => {}
                Err(error) if error.problem().code == Code::PushRefused => {
                    return Err((self.offer_review)(error.into_problem()).into());
                }
                Err(error) => return Err(error),
            }
        }
        Err(always_behind(self.remote))
    }

    fn require_sound(&self, name: &str) -> Result<()> {
        let unfit =
            self.beyond.by_hand.get(name).filter(|it| it.is_there).map(|it| self.changed_by_hand(name, it));
        self.team.passed_over.get(name).cloned().or(unfit).map_or(Ok(()), |problem| Err(problem.into()))
    }

    pub fn outbox(&self) -> Outbox {
        let after = if self.team.revision.is_some() { &self.catalogue } else { &self.beyond.unclaimed };
        Outbox { team: self.remote.id.clone(), after: after.clone(), ..Outbox::default() }
    }

    fn changed_by_hand(&self, name: &str, ByHand { cause, .. }: &ByHand) -> Problem {
        let message = phrase!(
            "Someone edited {name} directly in {remote}, and the edit cannot become a version yet. {cause}"
        );
        problem!(Code::ChangedByHand, message, "", name = name, remote = self.remote.id, cause = *cause)
            .about(name)
    }

    /// Of what people committed that cannot be followed.
    pub fn faults_by_hand(&self) -> Vec<Problem> {
        let folders = self.beyond.by_hand.iter().filter(|(name, it)| {
            it.is_news && self.team.revision.is_some() && !self.team.passed_over.contains_key(*name)
        });
        let unreadable = self.beyond.unreadable.iter().map(|(path, cause)| {
            let message = phrase!("{path} in {remote} is skipped: {cause}.");
            let hint = phrase!("Fix it there, or update Skillyard.");
            problem!(
                Code::InvalidTeamSkill,
                message,
                hint,
                path = path,
                remote = self.remote.id,
                cause = *cause
            )
        });
        folders.map(|(name, it)| self.changed_by_hand(name, it)).chain(unreadable).collect()
    }

    /// Lists in the catalogue's file what was merged since, for those who read only that. Members need none of it,
    /// so a refusal is no failure, and is not tried again until there is more.
    pub fn record_merged(&mut self) -> Result<()> {
        let library = self.call.library();
        let is_news = |skill: &TeamSkill| {
            library.state.get::<TeamSkill>(&skill.key()).is_ok_and(|it| it.as_ref() != Some(skill))
        };
        let is_due = self.beyond.is_unrecorded && self.team.revision.is_some() && !self.team.review;
        if is_due && self.skills().iter().any(is_news) {
            match self.write(self.outbox()) {
                Err(error) if ends_the_sync(&error) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    /// Sends the versions of `entries` that the team lacks, and returns them with the team's numbers. One that waits
    /// for a merge holds up no other, and is told of in the second list.
    pub fn share(&mut self, entries: &[SkillRecord]) -> Result<(Vec<Change>, Vec<Problem>)> {
        let library = self.call.library();
        let before = self.catalogue.clone();
        let mut behind = Vec::new();
        let sent = self.change(&names_of(entries), |outbox| {
            behind.clear();
            for entry in entries {
                match outbox.share(library, entry) {
                    Err(error)
                        if error.problem().code == Code::BehindTeam && entry.origin == Origin::Custom =>
                    {
                        behind.push(error.into_problem());
                    }
                    shared => shared?,
                }
            }
            Ok(())
        })?;
        for entry in entries.iter().filter(|entry| sent.iter().any(|change| change.name == entry.name)) {
            let listed = before.skills.get(&entry.name).cloned().unwrap_or_default();
            for (version, _) in lineage::lineage(library, entry, &listed)?.unsent {
                let objection = unless_damaged(leaving::objection(library, &entry.name, &version.head()))?;
                self.told.extend(objection.flatten().map(Problem::warning));
            }
        }
        Ok((sent, behind))
    }

    pub fn rename(&mut self, from: &str, to: &str) -> Result<()> {
        let library = self.call.library();
        for release in self.outbox().listed(from).versions {
            // A version that the team withdrew for being unusable has no twin.
            match self.bring(from, &release) {
                Err(error) if release.withdrawn.is_none() || ends_the_sync(&error) => return Err(error),
                _ => {}
            }
        }
        self.change(&[from.to_owned()], |outbox| outbox.rename(library, from, to)).map(drop)
    }

    /// Sends the requests about these skills that wait, and then those in `new`.
    pub fn request(&mut self, names: &[String], new: &[Request]) -> Result<()> {
        let library = self.call.library();
        let mut waiting = teams::requests(library, &self.team.key)?;
        waiting.retain(|request| names.contains(&request.name));
        self.change(names, |outbox| {
            waiting.iter().chain(new).try_for_each(|it| outbox.grant(&it.name, &it.wish))
        })?;
        let mut sent = waiting.iter().filter(|_| !self.call.options.dry_run);
        sent.try_for_each(|request| library.state.delete_unlogged(request))
    }

    pub fn set_review(&mut self, on: bool) -> Result<bool> {
        review::reviews_of(&*self.store, self.remote)?;
        let changes = self.change(&[WHOLE_TEAM.to_owned()], |outbox| {
            outbox.set_review(on);
            Ok(())
        })?;
        Ok(!changes.is_empty())
    }
}
