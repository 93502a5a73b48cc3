//! The plan for one skill in one scope: which of its paths gets the real folder, and what has to make way.

use super::{Action, Planner, Stuck, Wish};
use crate::Result;
use crate::config::paths::resolve;
use crate::deploy::folders::aside::{self, Aside};
use crate::deploy::folders::builds;
use crate::deploy::folders::checkout::{Checkout, checkout_of, is_emptied};
use crate::deploy::folders::kin::{is_kin, work_at};
use crate::deploy::folders::layout::Spot;
use crate::deploy::folders::look::{is_as_base, is_part_of};
use crate::deploy::folders::occupant::{Occupant, Subject, holds};
use crate::deploy::folders::wanted::Target;
use crate::library::drafts;
use crate::storage::files::is_occupied;
use crate::storage::state::{Place, Scope, VersionRef, Work};
use crate::storage::user_git::tracked_files;
use skillyard_skill::SKILL_FILE;
use std::path::{Path, PathBuf};

/// A wanted path, and what is there.
struct Site {
    spot: Spot,
    occupant: Occupant,
    recorded: Option<Place>,
    /// A folder of ours is there now, and is taken away first.
    is_cleared: bool,
}

impl Planner<'_> {
    pub(super) fn add_scope(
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
        let subject = Subject { library: self.library, scopes: self.scopes, name, scope, asides, version };
        let mut sites = Vec::new();
        for spot in wish.spots {
            let at = recorded.iter().position(|it| self.scopes.resolve_parent(&it.path) == spot.path);
            let recorded = at.map(|at| recorded.remove(at));
            sites.push(Site { spot, occupant: Occupant::Foreign, recorded, is_cleared: false });
        }
        self.find_occupants(&subject, &mut sites)?;

        let unwanted = Subject { version: None, ..subject };
        let mut last = Vec::new();
        let mut is_away = sites.iter().any(|site| site.occupant == Occupant::Away);
        for place in recorded {
            match unwanted.occupant(&place.path, Some(&place), &[])? {
                // Its record under the path that it has now is among the sites.
                _ if sites.iter().any(|it| it.spot.path == self.scopes.resolve_parent(&place.path)) => {
                    last.push((Action::Forget, place));
                }
                Occupant::Folder(_) => self.take_away(place, wish.is_passing),
                Occupant::Link(aim)
                    if !aim.starts_with(&self.library.config.home) && self.is_committed(&place) =>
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
            let mut occupant = if self.assumed.vacated.contains(&spot.path) {
                Occupant::Nothing
            } else {
                subject.occupant(&spot.path, recorded.as_ref(), &family)?
            };
            if let (Occupant::Folder(work), Some(base)) = (&mut occupant, self.assumed.bases.get(&spot.path))
            {
                *work = work_at(self.library, subject.name, base)?.built_like(work);
            }
            // What the project's git has there is the vendored skill, whatever was done to it.
            if let Some(version) =
                subject.version.filter(|_| occupant == Occupant::Foreign && spot.is_vendored)
                && !is_link[at]
                && !tracked_files(&self.library.config, &spot.path, &spot.path.join(SKILL_FILE)).is_empty()
            {
                occupant = Occupant::Folder(work_at(self.library, subject.name, version)?);
            }
            sites[at].occupant = occupant;
            if sites[at].recorded.is_none() && matches!(sites[at].occupant, Occupant::Folder(_)) {
                self.plan.recognised.push(place_at(subject, &sites[at]));
            }
        }
        Ok(())
    }

    fn is_committed(&mut self, place: &Place) -> bool {
        !self.assumed.untracked.contains(&place.path) && self.tracked.has(self.library, self.scopes, place)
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

    fn clear(&mut self, subject: &Subject, site: &mut Site, how: Action) {
        self.add(how, place_at(subject, site), false);
        (site.occupant, site.is_cleared) = (Occupant::Nothing, true);
    }

    fn give_draft(&mut self, subject: &Subject, mut sites: Vec<Site>) {
        for site in sites.iter_mut().filter(|site| matches!(site.occupant, Occupant::Folder(_))) {
            let hide = self.is_committed(&place_at(subject, site));
            self.clear(subject, site, Action::TakeAway { hide });
        }
        let draft = drafts::folder(self.library, subject.name);
        sites.iter().for_each(|site| self.link(subject, site, &draft, true));
    }

    fn give_version(&mut self, subject: &Subject, mut sites: Vec<Site>, version: &VersionRef) -> Result<()> {
        let library = self.library;
        let name = subject.name;
        let is_right = |site: &Site| match &site.occupant {
            Occupant::Folder(work) => work.base == *version,
            occupant => *occupant != Occupant::Nothing,
        };
        let has_folder = sites.iter().any(|site| matches!(site.occupant, Occupant::Folder(_)));
        let is_settled = has_folder
            && subject.asides.is_empty()
            && sites.iter().all(|it| is_right(it) && !it.spot.must_be_real);
        // Working out its kin would be most of the cost of a plan with nothing to do.
        let wanted = if is_settled {
            let (kin, spared) = Default::default();
            Work { base: version.clone(), kin, spared, build: None, is_unnamed: false }
        } else {
            work_at(library, name, version)?
        };
        for site in &mut sites {
            if let Occupant::Folder(work) = &site.occupant
                && work.base.tree != version.tree
                && !is_kin(library, name, work, &wanted)?
                // Git has given it the other skill already.
                && !(site.spot.is_vendored && holds(name, &site.spot.path, &library.repo.listing(&version.tree)?))
            {
                self.clear(subject, site, Action::TakeAway { hide: false });
            }
        }
        self.clear_spare_folders(subject, &mut sites);

        let mut waiting = if subject.asides.is_empty() {
            Vec::new()
        } else {
            aside::waiting_for(library, name, subject.scope, &wanted)?
        };
        waiting.retain(|aside| aside.own_target().is_some() || aside.holds_anything(library, name));
        let is_awaited = |site: &Site| waiting.iter().any(|aside| aside.original == site.spot.path);
        for site in &mut sites {
            let is_awaited = is_awaited(site);
            self.clear_if_rewritten_by_git(subject, site, is_awaited)?;
        }
        let is_shared = |site: &Site| waiting.iter().any(|it| it.original == site.spot.path && it.is_shared);
        let main = main_site(&sites, is_awaited, is_shared);
        if sites.is_empty() {
            return Ok(());
        }
        sites[..=main].rotate_right(1);
        for (at, site) in sites.iter().enumerate() {
            let Spot { build, is_unnamed, .. } = site.spot.clone();
            let wanted = Work { build, is_unnamed, ..wanted.clone() };
            if let Occupant::Folder(work) = &site.occupant {
                self.keep(subject, site, work, &wanted)?;
            } else if at == 0 || site.spot.must_be_real || is_awaited(site) {
                let place = Place { target: None, work: Some(wanted), ..place_at(subject, site) };
                self.add(
                    Action::Bring { from_anywhere: at == 0 && !sites.iter().any(is_awaited) },
                    place,
                    site.replaces(),
                );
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

    /// While a folder was away, git may have written it again, or a part of it. That makes way for the whole one.
    fn clear_if_rewritten_by_git(
        &mut self,
        subject: &Subject,
        site: &mut Site,
        is_awaited: bool,
    ) -> Result<()> {
        let Occupant::Folder(work) = &site.occupant else { return Ok(()) };
        let repo = &self.library.repo;
        let path = &site.spot.path;
        let tree = &work.base.tree;
        let is_new = site.recorded.is_none() && site.spot.is_vendored;
        if !(is_new || is_awaited) || !is_part_of(repo, subject.name, path, tree) {
            return Ok(());
        }
        let is_whole = holds(subject.name, path, &repo.listing(tree)?);
        if is_whole && is_awaited || is_new && !is_whole {
            self.plan.recognised.retain(|place| place.path != *path);
            self.clear(subject, site, Action::Discard { hide: false });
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
                && is_as_base(&self.library.repo, subject.name, &site.spot.path, work)
                && !self.is_committed(&place_at(subject, site))
            {
                self.clear(subject, site, Action::TakeAway { hide: false });
                folders -= 1;
            }
        }
    }

    fn keep(&mut self, subject: &Subject, site: &Site, work: &Work, wanted: &Work) -> Result<()> {
        let library = self.library;
        let place = place_at(subject, site);
        let is_absent = |path: &str| !is_occupied(&place.path.join(path));
        let lacks_files = work.spared.iter().any(|path| is_absent(path))
            || is_absent(SKILL_FILE) && is_emptied(&place.path, &library.repo.listing(&work.base.tree)?);
        let is_refiled = self.assumed.refiled.contains(&place.path);
        // A revert, or the project's git, may have written the file anew.
        let is_misnamed = (work.is_unnamed || wanted.is_unnamed || site.recorded.is_none())
            && builds::renaming(&place.path, wanted.is_unnamed).is_some();
        let is_built_so = work.build == wanted.build && !is_misnamed;
        if work.base.tree == wanted.base.tree && is_built_so && !lacks_files {
            let kin = if work.base == wanted.base { work.kin.clone() } else { &work.kin | &wanted.kin };
            let work = Work { base: wanted.base.clone(), kin, ..work.clone() }.built_like(wanted);
            let place = Place { work: Some(work), ..place };
            if is_refiled {
                self.add(Action::Checkout { to: wanted.clone() }, place, true);
            } else if site.recorded.as_ref() != Some(&place) {
                self.add(Action::Record, place, false);
            }
            return Ok(());
        }
        // One that cannot be read fails when it is carried out, and is reported then.
        let checkout = checkout_of(library, &place, work, wanted).ok();
        let to = work_at(library, subject.name, &wanted.base)?.built_like(wanted);
        let is_done = !is_refiled && !is_misnamed && checkout.as_ref().is_some_and(Checkout::is_done);
        if site.spot.is_vendored && is_done {
            let work = Work { spared: work.spared.clone(), ..to };
            self.add(Action::Record, Place { work: Some(work), ..place }, false);
            return Ok(());
        }
        let conflicts = checkout.map(|checkout| checkout.conflicts).unwrap_or_default();
        if conflicts.is_empty() || is_refiled {
            self.add(Action::Checkout { to }, place, true);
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
fn main_site(sites: &[Site], is_awaited: impl Fn(&Site) -> bool, is_shared: impl Fn(&Site) -> bool) -> usize {
    let is_linked_to =
        |site: &Site| sites.iter().any(|it| it.occupant == Occupant::Link(site.spot.path.clone()));
    let first = |test: &dyn Fn(&Site) -> bool| sites.iter().position(test);
    first(&|site| site.is_folder() && (!site.spot.is_own || is_linked_to(site)))
        .or_else(|| first(&|site| !site.spot.is_own && is_awaited(site)))
        .or_else(|| first(&is_shared))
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
