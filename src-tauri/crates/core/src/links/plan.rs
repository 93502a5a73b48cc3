//! Compares the wanted links with the disk. A plan only looks: dry runs, `doctor` and writes all read one.

use super::{Scopes, Target, assignments};
use crate::api::{self, FixKind, LinkAction, LinkChange, Problem};
use crate::files::{are_twins, children, link_target, walk};
use crate::manifest::folder_name;
use crate::state::{Link, Placement, Scope, path_key};
use crate::{Result, Yard, store};
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

pub const IN_THE_WAY: &str = "in_the_way";

/// What is at the path of a link.
#[derive(Debug, Clone, PartialEq)]
pub enum Occupant {
    Nothing,
    OurLink(PathBuf),
    OurCopy(String),
    Foreign,
}

/// Proves ownership: a link is ours if it points into our store or drafts, and a copy if it is as we left it.
pub fn occupant(yard: &Yard, path: &Path) -> Result<Occupant> {
    let recorded = || yard.state.get::<Link>(&path_key(path));
    match path.symlink_metadata() {
        Ok(_) => {}
        // What cannot be looked at is not gone. Changing it fails, and that is reported.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            let ours = |link: Link| link.copy.map_or(Occupant::OurLink(link.target), Occupant::OurCopy);
            return Ok(recorded()?.map_or(Occupant::Nothing, ours));
        }
        Err(_) => return Ok(Occupant::Nothing),
    }
    if let Some(target) = link_target(path) {
        let is_inside =
            [yard.config.store(), yard.config.drafts()].iter().any(|ours| target.starts_with(ours))
                && !target.components().any(|part| part == Component::ParentDir);
        // The record covers a home that was moved since.
        let is_ours = is_inside || recorded()?.is_some_and(|link| link.target == target);
        return Ok(if is_ours { Occupant::OurLink(target) } else { Occupant::Foreign });
    }
    if let Some(tree) = recorded()?.and_then(|link| link.copy).filter(|_| path.is_dir())
        && store::drift(&yard.repo, path, &yard.repo.listing(&tree)?).is_ok_and(|drift| drift.is_none())
    {
        return Ok(Occupant::OurCopy(tree));
    }
    Ok(unrecorded_copy(yard, path).map_or(Occupant::Foreign, Occupant::OurCopy))
}

/// On macOS, `straße` and `strasse` have one place. The skill that has it keeps it.
fn belongs_to_twin(yard: &Yard, target: &Path, name: &str) -> bool {
    let inside = [yard.config.store(), yard.config.drafts()].map(|ours| target.strip_prefix(ours).ok());
    let owner = inside.into_iter().flatten().next().and_then(|inside| inside.iter().next()?.to_str());
    owner.is_some_and(|owner| are_twins(owner, name))
}

/// A copy that a crash or a lost state left without its record: exactly a version, with the date that we give.
fn unrecorded_copy(yard: &Yard, path: &Path) -> Option<String> {
    path.join(SKILL_FILE).metadata().ok()?.modified().ok().filter(|time| *time == store::untouched_time())?;
    let files = walk(path, "", &yard.config.home).files.into_iter();
    let listing = yard.repo.write_files(files.map(|file| (file.clone(), path.join(file))).collect()).ok()?;
    let version = yard.labelled(&folder_name(path), &yard.repo.write_tree(&listing).ok()?).ok()??;
    store::drift(&yard.repo, path, &listing).ok()?.is_none().then_some(version.tree)
}

#[derive(Default)]
pub struct Plan {
    pub create: Vec<Link>,
    pub replace: Vec<Link>,
    pub remove: Vec<Link>,
    /// Wanted where something of the user's is.
    pub blocked: Vec<Link>,
    /// Right on disk, but not recorded so.
    pub record: Vec<Link>,
    /// Recorded, but neither wanted nor ours any more.
    pub forget: Vec<Link>,
    /// The version that each scope is to have.
    pub placements: Vec<Placement>,
    /// Notes of the links that wait for a run to end before they move.
    pub held: Vec<Problem>,
}

impl Plan {
    /// `vacated` are paths that the same operation clears first.
    pub fn new(
        yard: &Yard,
        scopes: &Scopes,
        names: &BTreeSet<String>,
        vacated: &BTreeSet<PathBuf>,
    ) -> Result<Self> {
        let mut plan = Self::default();
        for name in names {
            let mut recorded = yard.state.named::<Link>(name)?;
            for mut assignment in assignments(yard, scopes, name)? {
                let held = scopes.runs.hold(name, &mut assignment);
                plan.held.extend(held.filter(|note| !plan.held.contains(note)));
                let (target, tree) = match assignment.target {
                    None => continue,
                    Some(Target::Draft) => (yard.config.draft(name), None),
                    Some(Target::Version(version)) => {
                        let place = (store::folder(&yard.config, name, &version), Some(version.tree.clone()));
                        plan.placements.push(Placement {
                            name: name.clone(),
                            scope: assignment.scope.clone(),
                            version,
                        });
                        place
                    }
                };
                for (path, is_copy) in assignment.places {
                    let found =
                        if vacated.contains(&path) { Occupant::Nothing } else { occupant(yard, &path)? };
                    let (scope, copy) = (assignment.scope.clone(), tree.clone().filter(|_| is_copy));
                    let link = Link { name: name.clone(), scope, path, target: target.clone(), copy };
                    let is_recorded = recorded.contains(&link);
                    recorded.retain(|other| other.path != link.path);
                    let right = link
                        .copy
                        .clone()
                        .map_or_else(|| Occupant::OurLink(target.clone()), Occupant::OurCopy);
                    match found {
                        _ if found == right && is_recorded => {}
                        _ if found == right => plan.record.push(link),
                        Occupant::Nothing => plan.create.push(link),
                        Occupant::Foreign => plan.blocked.push(link),
                        Occupant::OurLink(other) if belongs_to_twin(yard, &other, name) => {
                            plan.blocked.push(link)
                        }
                        _ => plan.replace.push(link),
                    }
                }
            }
            for link in recorded.into_iter().filter(|link| !scopes.is_unreadable(&link.scope)) {
                // An agent's folder that was moved and linked back makes a wanted link look like another one.
                let now_at = link.path.parent().map(|folder| scopes.resolve(folder.to_owned()).join(name));
                let mut kept = plan.record.iter().chain(&plan.replace).chain(&plan.create);
                let is_same_link =
                    now_at.is_some_and(|path| path != link.path && kept.any(|kept| kept.path == path));
                match occupant(yard, &link.path)? {
                    Occupant::OurLink(_) | Occupant::OurCopy(_) if !is_same_link => plan.remove.push(link),
                    _ => plan.forget.push(link),
                }
            }
        }
        Ok(plan)
    }

    pub fn changes(&self) -> Vec<LinkChange> {
        let kinds = [
            (LinkAction::Create, &self.create),
            (LinkAction::Move, &self.replace),
            (LinkAction::Remove, &self.remove),
        ];
        let change =
            |action, link: &Link| LinkChange { action, skill: link.name.clone(), path: link.path.clone() };
        kinds
            .into_iter()
            .flat_map(|(action, links)| links.iter().map(move |link| change(action, link)))
            .collect()
    }

    /// Placements whose folder is not in the store, one for each folder.
    pub fn unpacking(&self, yard: &Yard) -> Vec<&Placement> {
        let mut seen = BTreeSet::new();
        let is_missing = |it: &&Placement| !store::folder(&yard.config, &it.name, &it.version).is_dir();
        self.placements.iter().filter(|it| seen.insert((&it.name, &it.version))).filter(is_missing).collect()
    }
}

/// Links of ours in a scope's folders that are not recorded, as a lost `state.db` or a copied project leaves them.
pub fn unrecorded(yard: &Yard, scopes: &Scopes, scope: &Scope) -> Result<Vec<Link>> {
    let mut links = Vec::new();
    for path in scopes.readable_folders_in(scope).iter().flat_map(|folder| children(folder)) {
        if yard.state.get::<Link>(&path_key(&path))?.is_none()
            && let Occupant::OurLink(target) = occupant(yard, &path)?
        {
            links.push(Link { name: folder_name(&path), scope: scope.clone(), path, target, copy: None });
        }
    }
    Ok(links)
}

/// Those that nothing asks for, in every scope.
pub fn strays(yard: &Yard, scopes: &Scopes) -> Result<Vec<Link>> {
    let mut strays = Vec::<Link>::new();
    for scope in scopes.all() {
        for link in unrecorded(yard, scopes, &scope)? {
            let is_wanted =
                assignments(yard, scopes, &link.name)?.iter().any(|it| it.places.contains_key(&link.path));
            if !is_wanted && strays.iter().all(|other| other.path != link.path) {
                strays.push(link);
            }
        }
    }
    Ok(strays)
}

pub fn in_the_way(link: &Link) -> Problem {
    let is_skill = link.path.join(SKILL_FILE).is_file();
    let message = "{path} is not Skillyard's, or was changed, so {name} is not linked there.";
    let hint =
        if is_skill { "Adopt it, or move it aside to a backup." } else { "Move it aside to a backup." };
    let problem = problem!(IN_THE_WAY, message, hint, path = link.path.display(), name = link.name);
    let problem = problem.about(&link.name).at(&link.path);
    let adopt = api::Adopt { skills: vec![path_key(&link.path)], all: false };
    if is_skill { problem.with_fix(FixKind::Adopt, adopt) } else { problem }
}

/// For a link that stays blocked after the operation.
pub fn left_in_the_way(link: &Link) -> Problem {
    let relink = api::SetEnabled { skills: vec![link.name.clone()], on: true, install: false };
    in_the_way(link).with_fix(FixKind::MoveAside, relink)
}
