//! Compares what is wanted with the disk. A plan only looks: dry runs, `doctor` and writes all read one.

mod placing;

use super::aside;
use super::layout::{Spot, vendored_spots};
use super::look::is_part_of;
use super::project_git::Tracked;
use super::scopes::Scopes;
use super::wanted::{Assignment, Target, with_worktrees};
use crate::Result;
use crate::api::{LinkAction, LinkChange, Problem};
use crate::deploy::upgrade::{self, Waiting};
use crate::deploy::vendor;
use crate::library::Library;
use crate::storage::state::{LeftAlone, Place, Placement, Scope, VersionRef, Work, path_key};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Deletes a working folder, or sets it aside. With `hide`, git goes on as if it were there.
    TakeAway {
        hide: bool,
    },
    /// Deletes what a pull has written of a vendored folder that was hidden. Git has all of it.
    Discard {
        hide: bool,
    },
    /// Makes a working folder, or brings one back. Only one may come back from another path.
    Bring {
        from_anywhere: bool,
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
    pub version: VersionRef,
    pub files: Vec<String>,
}

/// What the same operation does on disk before its folders are seen to.
#[derive(Default)]
pub struct Assumed {
    pub vacated: BTreeSet<PathBuf>,
    /// Git stops tracking these.
    pub untracked: BTreeSet<PathBuf>,
    /// These get another base.
    pub bases: BTreeMap<PathBuf, VersionRef>,
    /// These get other files, so what they hold now says nothing.
    pub refiled: BTreeSet<PathBuf>,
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
    pub fn new(library: &Library, scopes: &Scopes, names: &BTreeSet<String>) -> Result<Self> {
        Self::assuming(library, scopes, names, &Assumed::default())
    }

    pub fn assuming(
        library: &Library,
        scopes: &Scopes,
        names: &BTreeSet<String>,
        assumed: &Assumed,
    ) -> Result<Self> {
        let mut planner =
            Planner { plan: Self::default(), library, scopes, assumed, tracked: Tracked::default() };
        let waiting = Waiting::load(library)?;
        let has_asides = library.config.aside().exists();
        for name in names {
            planner.add_skill(name, &waiting, has_asides)?;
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
                Action::Discard { .. } | Action::Record | Action::Forget => return None,
            };
            Some(LinkChange { action, skill: place.name.clone(), path: place.path.clone() })
        };
        self.tasks.iter().filter_map(change).collect()
    }
}

pub(super) struct Planner<'a> {
    pub(super) plan: Plan,
    pub(super) library: &'a Library,
    pub(super) scopes: &'a Scopes,
    pub(super) assumed: &'a Assumed,
    pub(super) tracked: Tracked,
}

/// What one scope is to have of one skill.
#[derive(Default)]
pub(super) struct Wish {
    pub(super) target: Option<Target>,
    pub(super) spots: Vec<Spot>,
    /// A stage or a draft takes the skill's place for a while, whether or not git has its folders.
    pub(super) is_passing: bool,
}

impl Planner<'_> {
    pub(super) fn add(&mut self, action: Action, place: Place, replaces: bool) {
        self.plan.tasks.push(Task { action, place, replaces });
    }

    fn add_skill(&mut self, name: &str, waiting: &upgrade::Waiting, has_asides: bool) -> Result<()> {
        let library = self.library;
        let scopes = self.scopes;
        let mut recorded = BTreeMap::<Scope, Vec<Place>>::new();
        let assignments = with_worktrees(library, scopes, name)?;
        for place in library.state.named::<Place>(name)? {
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
                || library.state.placed::<LeftAlone>(name, &assignment.scope)?.is_empty();
            let scope = assignment.scope.clone();
            let wish = if is_managed { self.wish(name, assignment, is_held)? } else { None };
            match wish {
                Some(wish) => drop(wishes.insert(scope, wish)),
                None => drop(recorded.remove(&scope)),
            }
        }
        let asides = if has_asides { aside::of(&library.config, name) } else { Vec::new() };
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
        let folders = vendor::vendored_folders(locked, self.scopes, project);
        if is_staged_out {
            self.discard_pulled_files(name, &scope, &folders, &locked.tree)?;
        }
        if folders.is_empty() || is_staged_out {
            return Ok(Some(wish));
        }
        if !is_passing && !is_held {
            let Some(version) = self.library.version_with(name, &locked.head())? else { return Ok(None) };
            if wish.target.is_none() {
                self.plan.committed.extend(folders.iter().map(|path| bare_place(name, &scope, path)));
            }
            if wish.target.as_ref().and_then(Target::tree) != Some(&locked.tree) {
                wish.spots.clear();
            }
            wish.target = Some(Target::Version(version.head()));
        }
        let mut spots = vendored_spots(self.library, self.scopes, name, &scope, locked, folders)?;
        // An agent that reads a vendored folder would find the skill twice.
        let vendored: Vec<_> = spots.iter().map(|spot| spot.path.as_path()).collect();
        wish.spots.retain(|spot| {
            !vendored.contains(&&*spot.path)
                && (spot.is_adopted || !self.scopes.is_served_by(&scope, &spot.path, &vendored))
        });
        spots.append(&mut wish.spots);
        Ok(Some(Wish { spots, ..wish }))
    }

    /// Git writes the files that a pull changes, also into a folder that a stage has hidden.
    fn discard_pulled_files(
        &mut self,
        name: &str,
        scope: &Scope,
        folders: &[PathBuf],
        tree: &str,
    ) -> Result<()> {
        for path in folders.iter().filter(|path| path.is_dir()) {
            let is_recorded = self.library.state.get::<Place>(&path_key(path))?.is_some();
            if !is_recorded && is_part_of(&self.library.repo, name, path, tree) {
                self.add(Action::Discard { hide: true }, bare_place(name, scope, path), false);
            }
        }
        Ok(())
    }
}

fn bare_place(name: &str, scope: &Scope, path: &Path) -> Place {
    Place { name: name.to_owned(), scope: scope.clone(), path: path.to_owned(), target: None, work: None }
}
