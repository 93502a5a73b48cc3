//! Compares what is wanted with the disk. A plan only looks: dry runs, `doctor` and writes all read one.

use super::aside::{self, Aside};
use super::checkout::Checkout;
use super::look::{is_as_base, local_paths};
use super::occupant::{Occupant, Subject};
use super::project_git::{Tracked, tracked_files};
use super::wanted::with_worktrees;
use super::{Assignment, Scopes, Spot, Target, is_kin, work_at};
use crate::api::{LinkAction, LinkChange, Problem};
use crate::files::{is_occupied, resolve};
use crate::state::{Head, LeftAlone, Place, Placement, Scope, Work};
use crate::{Result, Yard, upgrade};
use skillyard_skill::SKILL_FILE;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Deletes a working folder, or sets it aside. With `hide`, git goes on as if it were there.
    TakeAway {
        hide: bool,
    },
    /// Makes a working folder, or brings one back. The `main` one may come back from another path.
    Bring {
        main: bool,
    },
    /// Gives a working folder another version, or the files that it lacks.
    Checkout {
        to: Work,
    },
    Link,
    Unlink,
    /// It is right on disk, but not recorded so.
    Record,
    /// It is recorded, but gone or no longer ours.
    Forget,
}

pub struct Task {
    pub action: Action,
    /// As it is to be, or for a checkout and a removal as it is.
    pub place: Place,
    /// Something of ours is at its path now.
    pub replaces: bool,
}

/// A working folder whose changes conflict with the version that it is to have.
pub struct Stuck {
    pub place: Place,
    pub version: Head,
    pub files: Vec<String>,
}

/// What the same operation does on disk before its folders are seen to.
#[derive(Default)]
pub struct Assumed {
    pub vacated: BTreeSet<PathBuf>,
    /// Git stops tracking these.
    pub untracked: BTreeSet<PathBuf>,
    /// These get another base.
    pub bases: BTreeMap<PathBuf, Head>,
}

#[derive(Default)]
pub struct Plan {
    /// In the order in which they are to be done.
    pub tasks: Vec<Task>,
    /// Ours by content alone, as they are now.
    pub recognised: Vec<Place>,
    /// Wanted where something of the user's is.
    pub blocked: Vec<Place>,
    /// On a drive that is not there.
    pub away: Vec<Place>,
    pub stuck: Vec<Stuck>,
    /// Not wanted, but the project's git has them.
    pub committed: Vec<Place>,
    /// The version that each scope is to have.
    pub placements: Vec<Placement>,
    /// Notes of the folders that wait for a run to end before they change.
    pub held: Vec<Problem>,
}

impl Plan {
    pub fn new(yard: &Yard, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Self> {
        Self::assuming(yard, scopes, names, &Assumed::default())
    }

    pub fn assuming(
        yard: &Yard,
        scopes: &Scopes,
        names: &BTreeSet<String>,
        assumed: &Assumed,
    ) -> Result<Self> {
        let mut planner =
            Planner { plan: Self::default(), yard, scopes, assumed, tracked: Tracked::default() };
        let waiting = upgrade::Waiting::load(yard)?;
        for name in names {
            planner.add_skill(name, &waiting)?;
        }
        Ok(planner.plan)
    }

    /// Those that get something of ours in place of something else of ours.
    pub fn refilled_paths(&self) -> BTreeSet<&Path> {
        self.tasks.iter().filter(|task| task.replaces).map(|task| task.place.path.as_path()).collect()
    }

    /// The changes, and the folders that a clone has brought.
    pub fn arrivals(&self) -> Vec<LinkChange> {
        let found = |place: &Place| LinkChange {
            action: LinkAction::Create,
            skill: place.name.clone(),
            path: place.path.clone(),
        };
        self.changes().into_iter().chain(self.recognised.iter().map(found)).collect()
    }

    pub fn changes(&self) -> Vec<LinkChange> {
        let refilled = self.refilled_paths();
        let change = |Task { action, place, replaces }: &Task| {
            let action = match action {
                Action::Bring { .. } | Action::Link if !replaces => LinkAction::Create,
                Action::Bring { .. } | Action::Link | Action::Checkout { .. } => LinkAction::Move,
                Action::TakeAway { .. } if refilled.contains(&*place.path) => return None,
                Action::TakeAway { .. } | Action::Unlink => LinkAction::Remove,
                Action::Record | Action::Forget => return None,
            };
            Some(LinkChange { action, skill: place.name.clone(), path: place.path.clone() })
        };
        self.tasks.iter().filter_map(change).collect()
    }
}

struct Planner<'a> {
    plan: Plan,
    yard: &'a Yard,
    scopes: &'a Scopes,
    assumed: &'a Assumed,
    tracked: Tracked,
}

/// What one scope is to have of one skill.
#[derive(Default)]
struct Wish {
    target: Option<Target>,
    spots: Vec<Spot>,
    /// A stage or a draft takes the skill's place for a while, whether or not git has its folders.
    is_passing: bool,
}

/// A wanted path, and what is there.
struct Site {
    spot: Spot,
    occupant: Occupant,
    recorded: Option<Place>,
    /// A folder of ours is there now, and is taken away first.
    is_cleared: bool,
}

impl Planner<'_> {
    fn add(&mut self, action: Action, place: Place, replaces: bool) {
        self.plan.tasks.push(Task { action, place, replaces });
    }

    fn add_skill(&mut self, name: &str, waiting: &upgrade::Waiting) -> Result<()> {
        let (yard, scopes) = (self.yard, self.scopes);
        let mut recorded = BTreeMap::<Scope, Vec<Place>>::new();
        let assignments = with_worktrees(yard, scopes, name)?;
        for place in yard.state.named::<Place>(name)? {
            // An agent's folder may have been moved and linked back, and two scopes may share one.
            let path = scopes.resolve_parent(&place.path);
            let wanted_by = assignments.iter().find(|it| it.paths().any(|wanted| *wanted == path));
            recorded.entry(wanted_by.map_or(&place.scope, |it| &it.scope).clone()).or_default().push(place);
        }
        let mut wishes = BTreeMap::new();
        for mut assignment in assignments {
            let held = scopes.runs.hold(name, &mut assignment);
            let is_held = held.is_some();
            self.plan.held.extend(held.filter(|note| !self.plan.held.contains(note)));
            let is_managed = assignment.target.is_some()
                || recorded.contains_key(&assignment.scope)
                || yard.state.placed::<LeftAlone>(name, &assignment.scope)?.is_empty();
            let scope = assignment.scope.clone();
            match self.wish(name, assignment, is_held)?.filter(|_| is_managed) {
                Some(wish) => drop(wishes.insert(scope, wish)),
                None => drop(recorded.remove(&scope)),
            }
        }
        let asides = aside::of(&yard.config, name);
        for scope in wishes.keys().chain(recorded.keys()).cloned().collect::<BTreeSet<_>>() {
            if !scopes.is_unreadable(&scope) && !waiting.has(name, &scope) {
                let wish = wishes.remove(&scope).unwrap_or_default();
                self.add_scope(name, &scope, wish, recorded.remove(&scope).unwrap_or_default(), &asides)?;
            }
        }
        Ok(())
    }

    /// Vendored folders are the project's files, so they follow its lock whatever this machine's flags say.
    /// None if they must stay as they are, since the Library lacks the locked version.
    fn wish(&mut self, name: &str, assignment: Assignment, is_held: bool) -> Result<Option<Wish>> {
        let Assignment { scope, target, places, is_staged_out, .. } = assignment;
        if let Some(Target::Version(version)) = target.clone() {
            self.plan.placements.push(Placement { name: name.to_owned(), scope: scope.clone(), version });
        }
        let is_passing = is_staged_out || target == Some(Target::Draft);
        let mut wish = Wish { target, spots: places, is_passing };
        let Some(project) = scope.as_deref() else { return Ok(Some(wish)) };
        let Some(locked) = self.scopes.manifest(project).and_then(|it| it.locked(name)) else {
            return Ok(Some(wish));
        };
        let folders = locked.vendored_folders(self.scopes, project);
        if folders.is_empty() || is_staged_out {
            return Ok(Some(wish));
        }
        if !is_passing && !is_held {
            let Some(version) = self.yard.version_with(name, &locked.head())? else { return Ok(None) };
            if wish.target.is_none() {
                let (name, scope) = (name.to_owned(), scope.clone());
                let kept = |path: &PathBuf| Place {
                    name: name.clone(),
                    scope: scope.clone(),
                    path: path.clone(),
                    target: None,
                    work: None,
                };
                self.plan.committed.extend(folders.iter().map(kept));
            }
            if wish.target.as_ref().and_then(Target::tree) != Some(&locked.tree) {
                wish.spots.clear();
            }
            wish.target = Some(Target::Version(version.head()));
        }
        let real =
            folders.into_iter().map(|path| Spot { must_be_real: true, is_vendored: true, ..Spot::at(path) });
        let mut spots: Vec<_> = real.collect();
        wish.spots.retain(|spot| spots.iter().all(|real| real.path != spot.path));
        spots.append(&mut wish.spots);
        Ok(Some(Wish { spots, ..wish }))
    }

    fn add_scope(
        &mut self,
        name: &str,
        scope: &Scope,
        wish: Wish,
        mut recorded: Vec<Place>,
        asides: &[Aside],
    ) -> Result<()> {
        let version = match &wish.target {
            Some(Target::Version(version)) => Some(version),
            _ => None,
        };
        let subject = Subject { yard: self.yard, scopes: self.scopes, name, scope, asides, version };
        let mut sites = Vec::new();
        for spot in wish.spots {
            let at = recorded.iter().position(|it| self.scopes.resolve_parent(&it.path) == spot.path);
            let recorded = at.map(|at| recorded.remove(at));
            sites.push(Site { spot, occupant: Occupant::Foreign, recorded, is_cleared: false });
        }
        self.find_occupants(&subject, &mut sites)?;

        let unwanted = Subject { version: None, ..subject };
        let (mut last, mut is_away) = (Vec::new(), sites.iter().any(|site| site.occupant == Occupant::Away));
        for place in recorded {
            match unwanted.occupant(&place.path, Some(&place), &[])? {
                // Its record under the path that it has now is among the sites.
                _ if sites.iter().any(|it| it.spot.path == self.scopes.resolve_parent(&place.path)) => {
                    last.push((Action::Forget, place));
                }
                Occupant::Folder(_) => self.take_away(place, wish.is_passing),
                Occupant::Link(aim)
                    if !aim.starts_with(&self.yard.config.home) && self.is_committed(&place) =>
                {
                    last.push((Action::Forget, place));
                }
                Occupant::Link(_) => last.push((Action::Unlink, place)),
                Occupant::Nothing | Occupant::Foreign => last.push((Action::Forget, place)),
                Occupant::Away => {
                    is_away = true;
                    self.plan.away.push(place);
                }
            }
        }
        for site in &sites {
            let moved = site.recorded.clone().filter(|place| place.path != site.spot.path);
            last.extend(moved.map(|place| (Action::Forget, place)));
            match site.occupant {
                Occupant::Foreign => self.plan.blocked.push(place_at(&subject, site)),
                Occupant::Away => self.plan.away.push(place_at(&subject, site)),
                _ => {}
            }
        }
        // A link to a folder that is away works again when that is back, with its local files.
        let waits = |site: &Site| is_away && matches!(site.occupant, Occupant::Link(_));
        sites.retain(|site| !matches!(site.occupant, Occupant::Foreign | Occupant::Away) && !waits(site));
        match &wish.target {
            Some(Target::Version(version)) => self.give_version(&subject, sites, version)?,
            Some(Target::Draft) => self.give_draft(&subject, sites),
            None => {}
        }
        last.into_iter().for_each(|(action, place)| self.add(action, place, false));
        Ok(())
    }

    /// Links come second, since one is ours only if what it points to is.
    fn find_occupants(&mut self, subject: &Subject, sites: &mut [Site]) -> Result<()> {
        let is_link: Vec<_> = sites.iter().map(|site| site.spot.path.is_symlink()).collect();
        let mut order: Vec<_> = (0..sites.len()).collect();
        order.sort_by_key(|at| is_link[*at]);
        for at in order {
            let is_ours = |site: &&Site| matches!(site.occupant, Occupant::Folder(_) | Occupant::Nothing);
            let family: Vec<_> = sites.iter().filter(is_ours).map(|site| site.spot.path.as_path()).collect();
            let Site { spot, recorded, .. } = &sites[at];
            let mut occupant = match self.assumed.vacated.contains(&spot.path) {
                true => Occupant::Nothing,
                false => subject.occupant(&spot.path, recorded.as_ref(), &family)?,
            };
            if let (Occupant::Folder(work), Some(base)) = (&mut occupant, self.assumed.bases.get(&spot.path))
            {
                *work = work_at(self.yard, subject.name, base)?;
            }
            // What the project's git has there is the vendored skill, whatever was done to it.
            if let Some(version) =
                subject.version.filter(|_| occupant == Occupant::Foreign && spot.is_vendored)
                && !is_link[at]
                && !tracked_files(&self.yard.config, &spot.path, &spot.path.join(SKILL_FILE)).is_empty()
            {
                occupant = Occupant::Folder(work_at(self.yard, subject.name, version)?);
            }
            sites[at].occupant = occupant;
            if sites[at].recorded.is_none() && matches!(sites[at].occupant, Occupant::Folder(_)) {
                self.plan.recognised.push(place_at(subject, &sites[at]));
            }
        }
        Ok(())
    }

    fn is_committed(&mut self, place: &Place) -> bool {
        !self.assumed.untracked.contains(&place.path) && self.tracked.has(self.yard, self.scopes, place)
    }

    /// A folder that the project's git has is its files, and stays.
    fn take_away(&mut self, place: Place, is_passing: bool) {
        let is_committed = self.is_committed(&place);
        let manifest = place.scope.as_deref().and_then(|project| self.scopes.manifest(project));
        if !is_committed || is_passing {
            self.add(Action::TakeAway { hide: is_committed }, place, false);
        } else if manifest.is_some_and(|manifest| manifest.skills.contains_key(&place.name)) {
            self.plan.committed.push(place);
        } else {
            self.add(Action::Forget, place, false);
        }
    }

    fn clear(&mut self, subject: &Subject, site: &mut Site, hide: bool) {
        self.add(Action::TakeAway { hide }, place_at(subject, site), false);
        (site.occupant, site.is_cleared) = (Occupant::Nothing, true);
    }

    fn give_draft(&mut self, subject: &Subject, mut sites: Vec<Site>) {
        for site in sites.iter_mut().filter(|site| matches!(site.occupant, Occupant::Folder(_))) {
            let hide = self.is_committed(&place_at(subject, site));
            self.clear(subject, site, hide);
        }
        let draft = self.yard.config.draft(subject.name);
        sites.iter().for_each(|site| self.link(subject, site, &draft, true));
    }

    fn give_version(&mut self, subject: &Subject, mut sites: Vec<Site>, version: &Head) -> Result<()> {
        let (yard, name) = (self.yard, subject.name);
        let is_right = |site: &Site| match &site.occupant {
            Occupant::Folder(work) => work.base == *version,
            occupant => *occupant != Occupant::Nothing,
        };
        let has_folder = sites.iter().any(|site| matches!(site.occupant, Occupant::Folder(_)));
        let is_settled = has_folder
            && subject.asides.is_empty()
            && sites.iter().all(|it| is_right(it) && !it.spot.must_be_real);
        // Working out its kin would be most of the cost of a plan with nothing to do.
        let wanted = match is_settled {
            true => Work { base: version.clone(), kin: BTreeSet::new(), spared: BTreeSet::new() },
            false => work_at(yard, name, version)?,
        };
        for site in &mut sites {
            if let Occupant::Folder(work) = &site.occupant
                && work.base.tree != version.tree
                && !is_kin(yard, name, work, &wanted)?
            {
                self.clear(subject, site, false);
            }
        }
        self.clear_spare_folders(subject, &mut sites);

        let mut waiting = match subject.asides.is_empty() {
            true => Vec::new(),
            false => aside::waiting_for(yard, name, subject.scope, &wanted)?,
        };
        waiting.retain(|aside| {
            aside.own_target().is_some() || !is_as_base(&yard.repo, name, &aside.folder(), &aside.work)
        });
        let is_awaited = |site: &Site| waiting.iter().any(|aside| aside.original == site.spot.path);
        let main = main_site(&sites, is_awaited);
        if sites.is_empty() {
            return Ok(());
        }
        sites[..=main].rotate_right(1);
        for (at, site) in sites.iter().enumerate() {
            if let Occupant::Folder(work) = &site.occupant {
                self.keep(subject, site, work, &wanted)?;
            } else if at == 0 || site.spot.must_be_real || is_awaited(site) {
                let place = Place { target: None, work: Some(wanted.clone()), ..place_at(subject, site) };
                self.add(Action::Bring { main: at == 0 }, place, site.replaces());
            } else {
                // A link to any of the real folders stays, so that its agent keeps its local files.
                let aim = match &site.occupant {
                    Occupant::Link(aim) => sites.iter().find(|it| it.is_folder() && it.spot.path == *aim),
                    _ => None,
                };
                let target = aim.unwrap_or(&sites[0]);
                self.link(subject, site, &target.spot.path, target.is_folder());
            }
        }
        Ok(())
    }

    /// Of several real folders, those give way to links that are neither needed nor hold anything.
    fn clear_spare_folders(&mut self, subject: &Subject, sites: &mut [Site]) {
        let mut folders = sites.iter().filter(|site| site.is_folder() && !site.spot.is_own).count();
        for site in sites.iter_mut().rev() {
            if let Occupant::Folder(work) = &site.occupant
                && folders > 1
                && !site.spot.must_be_real
                && !site.spot.is_adopted
                && is_as_base(&self.yard.repo, subject.name, &site.spot.path, work)
                && !self.is_committed(&place_at(subject, site))
            {
                self.clear(subject, site, false);
                folders -= 1;
            }
        }
    }

    fn keep(&mut self, subject: &Subject, site: &Site, work: &Work, wanted: &Work) -> Result<()> {
        let (yard, place) = (self.yard, place_at(subject, site));
        let is_absent = |path: &str| !is_occupied(&place.path.join(path));
        let mut lacks_files = work.spared.iter().any(|path| is_absent(path));
        if is_absent(SKILL_FILE) && is_absent("skill.md") {
            lacks_files |= yard.repo.listing(&work.base.tree)?.keys().all(|path| is_absent(path));
        }
        let is_refiled = self.assumed.bases.contains_key(&place.path);
        if work.base.tree == wanted.base.tree && !lacks_files {
            let kin = if work.base == wanted.base { work.kin.clone() } else { &work.kin | &wanted.kin };
            let place =
                Place { work: Some(Work { base: wanted.base.clone(), kin, ..work.clone() }), ..place };
            if is_refiled {
                self.add(Action::Checkout { to: wanted.clone() }, place, true);
            } else if site.recorded.as_ref() != Some(&place) {
                self.add(Action::Record, place, false);
            }
            return Ok(());
        }
        // One that cannot be read fails when it is carried out, and is reported then.
        let conflicts =
            checkout_of(yard, &place, work, &wanted.base).map(|it| it.conflicts).unwrap_or_default();
        if conflicts.is_empty() || is_refiled {
            self.add(Action::Checkout { to: work_at(yard, subject.name, &wanted.base)? }, place, true);
            return Ok(());
        }
        if site.recorded.as_ref() != Some(&place) {
            self.add(Action::Record, place.clone(), false);
        }
        self.plan.stuck.push(Stuck { place, version: wanted.base.clone(), files: conflicts });
        Ok(())
    }

    /// Unless the target `is_there` already, only a link to its very path will be right.
    fn link(&mut self, subject: &Subject, site: &Site, target: &Path, is_there: bool) {
        let place = Place { target: Some(target.to_owned()), work: None, ..place_at(subject, site) };
        let leads_there = |aim: &PathBuf| aim == target || is_there && resolve(aim) == resolve(target);
        if !matches!(&site.occupant, Occupant::Link(aim) if leads_there(aim)) {
            self.add(Action::Link, place, site.replaces());
        } else if site.recorded.as_ref() != Some(&place) {
            if site.recorded.is_none() {
                self.plan.recognised.push(place.clone());
            }
            self.add(Action::Record, place, false);
        }
    }
}

impl Site {
    fn is_folder(&self) -> bool {
        matches!(self.occupant, Occupant::Folder(_))
    }

    fn replaces(&self) -> bool {
        self.is_cleared || self.occupant != Occupant::Nothing
    }
}

/// The one that links lead to: a real folder that is shared already, or the best place for one.
fn main_site(sites: &[Site], is_awaited: impl Fn(&Site) -> bool) -> usize {
    let is_linked_to =
        |site: &Site| sites.iter().any(|it| it.occupant == Occupant::Link(site.spot.path.clone()));
    let first = |test: &dyn Fn(&Site) -> bool| sites.iter().position(test);
    first(&|site| site.is_folder() && (!site.spot.is_own || is_linked_to(site)))
        .or_else(|| first(&|site| !site.spot.is_own && is_awaited(site)))
        .or_else(|| first(&|site| !site.spot.is_own))
        .unwrap_or(0)
}

/// A site as it would be recorded now.
fn place_at(subject: &Subject, site: &Site) -> Place {
    let path = site.spot.path.clone();
    let (target, work) = match &site.occupant {
        Occupant::Folder(work) => (path.is_symlink().then(|| resolve(&path)), Some(work.clone())),
        Occupant::Link(aim) => (Some(aim.clone()), None),
        _ => (None, None),
    };
    Place { name: subject.name.to_owned(), scope: subject.scope.clone(), path, target, work }
}

/// From a folder's base to a version. Its files that were spared, or all gone, count as never written.
pub(super) fn checkout_of(yard: &Yard, place: &Place, work: &Work, to: &Head) -> Result<Checkout> {
    let mut from = yard.repo.listing(&work.base.tree)?;
    if !from.keys().map(String::as_str).chain(["skill.md"]).any(|path| is_occupied(&place.path.join(path))) {
        from.clear();
    }
    from.retain(|path, _| !work.spared.contains(path));
    let local = local_paths(yard, &place.name, work)?;
    Checkout::prepare(&yard.repo, &place.name, &place.path, [&from, &yard.repo.listing(&to.tree)?], &local)
}
