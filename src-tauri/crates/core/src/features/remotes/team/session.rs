//! One contact with a team's store: reading its catalogue, and changing it without undoing anyone else's change.

use super::ends_the_sync;
use super::send::Outbox;
use super::store::{self, ByHand, Change, Store};
use crate::api::{Code, Outcome, Problem, unless_damaged};
use crate::features::remotes::branch::Pushed;
use crate::features::remotes::{ATTEMPTS, always_behind, user_name};
use crate::library::Library;
use crate::library::privacy::leaving;
use crate::library::remotes::Remote;
use crate::library::teams::{self, Catalogue, Listed, Release, Request, Team, TeamSkill, lineage};
use crate::storage::files;
use crate::storage::state::SkillRecord;
use crate::write::Call;
use crate::{Error, Result};
use skillyard_skill::{Quotable, Quote};
use std::time::Duration;

pub struct TeamSession<'a> {
    pub call: &'a Call<'a>,
    pub remote: &'a Remote,
    store: Box<dyn Store + 'a>,
    /// As it is now.
    pub team: Team,
    pub catalogue: Catalogue,
    by_hand: Vec<ByHand>,
    /// Of the earlier versions that did not go with a later one.
    pub left_behind: Vec<Problem>,
    /// Of following the team's renames, each with the new name.
    pub renamed: Vec<(String, Outcome)>,
}

/// Refuses files from a team unless they are safe to unpack, and the skill that they are said to be.
fn check(library: &Library, name: &str, tree: &str) -> Result<()> {
    library.repo.checked_skill_tree(tree)?;
    let called = skillyard_skill::read(&library.repo.skill_file(tree)?, name)?.skill.name;
    if called != name {
        refuse!(
            Code::UnsafeSkill,
            "Its header calls it {other}.",
            "Mend it where it comes from.",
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
            by_hand: Vec::new(),
            left_behind: Vec::new(),
            renamed: Vec::new(),
        };
        session.read()?;
        Ok(session)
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
        let unreadable = self.catalogue.faulty.iter().map(|(name, (_, cause))| (name.clone(), cause.clone()));
        let is_rewritten = |known: &TeamSkill| {
            self.catalogue.skills.get(&known.name).is_none_or(|listed| !listed.continues(&known.listed))
        };
        let known = teams::team_skills(self.call.library(), &self.team.key)?
            .into_iter()
            .filter(|_| self.team.revision.is_some());
        let rewritten = known
            .filter(is_rewritten)
            .map(|it| (it.name, phrase!("versions that it had are gone or changed").quote()));
        let pass_over = |(name, cause): (String, Quote)| {
            let message = phrase!("{name} in {remote} is passed over: {cause}.");
            let hint = phrase!("Your Library keeps what it has. Mend the team's catalogue.");
            let problem =
                problem!(Code::InvalidTeamSkill, message, hint, name = name, remote = remote, cause = cause);
            (name.clone(), problem.about(&name))
        };
        self.team.passed_over = rewritten.chain(unreadable).map(pass_over).collect();
        self.team.revision = revision;
        self.by_hand = self.store.changed_by_hand(&self.catalogue)?;
        self.by_hand.retain(|it| !self.team.passed_over.contains_key(&it.name));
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
    fn write(&mut self, outbox: Outbox) -> Result<bool> {
        let Outbox { mut after, changes, .. } = outbox;
        if changes.is_empty() {
            return Ok(true);
        }
        after.revision = after.revision.saturating_add(1);
        if !self.call.options.dry_run && self.store.write(&changes, &after)? == Pushed::Behind {
            // Two who lost to a third should not meet again.
            std::thread::sleep(Duration::from_millis(fastrand::u64(..200)));
            self.read()?;
            return Ok(false);
        }
        self.by_hand.retain(|it| changes.iter().all(|change| change.name != it.name));
        (self.team.revision, self.catalogue) = (Some(after.revision), after);
        Ok(true)
    }

    /// Makes the changes that `plan` asks for to one skill, and returns the numbers of the versions it added.
    pub fn change(&mut self, name: &str, plan: impl Fn(&mut Outbox) -> Result<()>) -> Result<Vec<u64>> {
        for _ in 0..ATTEMPTS {
            let mut outbox = self.outbox();
            if let Some(problem) = self.team.passed_over.get(name) {
                return Err(problem.clone().into());
            }
            // What someone committed by hand becomes a version before anything takes its place.
            if let Some(found) = self.by_hand.iter().find(|it| it.name == name && it.found.is_some()) {
                self.take_in(found, &mut outbox)?;
                self.write(outbox)?;
                continue;
            }
            plan(&mut outbox)?;
            let added = outbox.changes.iter().flat_map(|change| &change.added).map(|it| it.number).collect();
            if self.write(outbox)? {
                return Ok(added);
            }
        }
        Err(always_behind(self.remote))
    }

    pub fn outbox(&self) -> Outbox {
        Outbox { team: self.remote.id.clone(), after: self.catalogue.clone(), changes: Vec::new() }
    }

    fn changed_by_hand(&self, name: &str, cause: impl Quotable) -> Problem {
        let message = phrase!(
            "The folder of {name} in {remote} was changed by hand, and that is no version yet. {cause}"
        );
        problem!(Code::ChangedByHand, message, "", name = name, remote = self.remote.id, cause = cause)
            .about(name)
    }

    fn take_in(&self, ByHand { name, found, .. }: &ByHand, outbox: &mut Outbox) -> Result<()> {
        let library = self.call.library();
        let Some(found) = found else {
            return Err(self
                .changed_by_hand(name, phrase!("It was deleted. Withdraw its versions instead."))
                .into());
        };
        let repo = &library.repo;
        let mended = check(library, name, &found.tree).and_then(|()| {
            let mut files = repo.listing(&found.tree)?;
            files.retain(|path, _| !path.split('/').any(|part| files::is_left_out(part.as_ref())));
            repo.mend(&mut files, name)?;
            repo.write_tree(&files)
        });
        let tree = mended.map_err(|error| self.changed_by_hand(name, error.problem().reason()))?;
        // A withdrawal that was written into the catalogue by hand leaves the folder behind.
        let listed = outbox.listed(name);
        if listed
            .with_tree(&tree)
            .is_some_and(|same| same.withdrawn.is_some() || Some(same) == listed.standing())
        {
            outbox.changes.push(Change { name: name.clone(), summary: format!("Tidy {name}"), added: None });
            return Ok(());
        }
        let user = user_name(&found.author);
        outbox.add(name, Release { tree, user, ..found.clone() })
    }

    /// Makes versions of the folders that people changed by hand, and tells of those that stay as they are.
    pub fn take_in_hand_made(&mut self) -> Result<Vec<Problem>> {
        // A repository becomes a team's by the first share, not by being looked at.
        if self.team.revision.is_none() {
            return Ok(Vec::new());
        }
        for _ in 0..ATTEMPTS {
            let mut outbox = self.outbox();
            let news = self.by_hand.iter().filter(|it| it.is_news);
            let failed = news.filter_map(|it| self.take_in(it, &mut outbox).err());
            let mut problems: Vec<_> = failed.map(Error::into_problem).collect();
            let names: Vec<_> = outbox.changes.iter().map(|change| change.name.clone()).collect();
            match self.write(outbox) {
                Ok(false) => continue,
                Ok(true) => {}
                Err(error) if ends_the_sync(&error) => return Err(error),
                Err(_) => {
                    let cause = phrase!("The next sync of a member who may write makes it one.");
                    problems.extend(names.iter().map(|name| self.changed_by_hand(name, cause)));
                }
            }
            return Ok(problems);
        }
        Err(always_behind(self.remote))
    }
}

impl TeamSession<'_> {
    /// Sends the versions of `entry` that the team lacks, and returns their numbers there.
    pub fn share(&mut self, entry: &SkillRecord) -> Result<Vec<u64>> {
        let call = self.call;
        let listed = self.catalogue.skills.get(&entry.name).cloned().unwrap_or_default();
        let sent = self.change(&entry.name, |outbox| outbox.share(call.library(), entry))?;
        for (version, _) in
            lineage::lineage(call.library(), entry, &listed)?.unsent.iter().filter(|_| !sent.is_empty())
        {
            let objection =
                unless_damaged(leaving::objection(call.library(), &entry.name, &version.head()))?.flatten();
            self.left_behind.extend(objection.map(Problem::warning));
        }
        Ok(sent)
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
        self.change(from, |outbox| outbox.rename(library, from, to)).map(drop)
    }

    /// Sends the requests about one skill that wait, and then those in `new`.
    pub fn request(&mut self, name: &str, new: &[Request]) -> Result<()> {
        let library = self.call.library();
        let mut waiting = teams::requests(library, &self.team.key)?;
        waiting.retain(|request| request.name == name);
        let all = || waiting.iter().chain(new).filter(|request| request.name == name);
        self.change(name, |outbox| all().try_for_each(|request| outbox.grant(request)))?;
        let sent = waiting.iter().filter(|_| !self.call.options.dry_run);
        sent.into_iter().try_for_each(|request| library.state.delete_unlogged(request))
    }
}
