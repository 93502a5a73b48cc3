//! Keeping projects' locks in step with their manifests and with the Library.

use super::Transaction;
use crate::Result;
use crate::api::Direction;
use crate::folders::project_git;
use crate::health;
use crate::lock::Locked;
use crate::lock::vendor::{self, Vendored};
use crate::manifest::Manifest;
use crate::privacy::{leaving, notices};
use crate::state::{Deferred, Edit, Head, Version, note};
use std::path::Path;

impl Transaction<'_> {
    pub fn set_locked(&mut self, project: &Path, name: &str, before: Option<Locked>, after: Option<Locked>) {
        self.touch(name);
        if before != after {
            self.forget_scopes();
        }
        note(&mut self.changes.locks, project.to_owned(), name, Edit { before, after });
    }

    /// Locks a declared skill at this version. A vendored one stays vendored.
    pub fn lock_at(&mut self, project: &Path, manifest: &Manifest, version: &Version) -> Result<()> {
        let name = &version.name;
        let old = manifest.lock.get(name);
        let pinned = manifest.skills.get(name).is_some_and(|declared| declared.pin.is_some());
        let mut new = self.as_locked(project, version, pinned)?;
        match old {
            // What a teammate recorded of these very files is as good, and keeps the file still.
            Some(old) if old.tree == new.tree && (old.is_portable() || !new.is_portable()) => {
                new = Locked { version: new.version, pinned, ..old.clone() };
            }
            Some(Locked { vendored: Some(vendored), .. }) => {
                leaving::require_clear(self, name, &version.head())?;
                new.tree = version.tree.clone();
                let next = Vendored::of(self, name, &new.tree, vendored.folders.clone())?;
                new.vendored = Some(Vendored { adopted: vendored.adopted, ..next });
            }
            Some(_) => {}
            None => new.vendored = self.vendored_already(project, &new, name)?,
        }
        self.set_locked(project, name, old.cloned(), Some(new));
        Ok(())
    }

    /// A lock that was deleted is made again from what the project's git has.
    fn vendored_already(&self, project: &Path, locked: &Locked, name: &str) -> Result<Option<Vendored>> {
        let usual = Vendored::of(self, name, &locked.tree, Vec::new())?;
        let is_tracked = |folder: &&String| {
            let path = project.join(folder);
            path.is_dir()
                && !path.is_symlink()
                && !project_git::tracked_files(&self.config, project, &path).is_empty()
        };
        let folders = usual.folders.iter().filter(is_tracked).cloned().collect();
        let vendored = Some(Vendored { folders, ..usual });
        let is_intact =
            vendor::is_intact(self, project, name, &Locked { vendored: vendored.clone(), ..locked.clone() })?;
        Ok(vendored.filter(|_| is_intact))
    }

    pub(super) fn relock(&mut self) -> Result<()> {
        if self.keeps_locks || self.touched.is_empty() {
            return Ok(());
        }
        for (project, manifest) in self.scopes()?.manifests() {
            let names = manifest
                .skills
                .keys()
                .chain(manifest.lock.keys().filter(|it| !manifest.skills.contains_key(*it)));
            for name in names.filter(|name| self.touched.contains(*name)).collect::<Vec<_>>() {
                self.relock_one(project, manifest, name)?;
            }
        }
        Ok(())
    }

    fn relock_one(&mut self, project: &Path, manifest: &Manifest, name: &str) -> Result<()> {
        let old = manifest.lock.get(name).cloned();
        let mut deferred = None;
        match (manifest.skills.get(name), manifest.locked(name)) {
            (None, _) => self.set_locked(project, name, old, None),
            (Some(declared), None) => {
                if let Some(version) = self.resolve_anew(name, declared.pin.as_deref(), old.as_ref())? {
                    self.lock_at(project, manifest, &version)?;
                }
            }
            (Some(declared), Some(locked)) if declared.pin.is_some() => {
                self.set_locked(project, name, old, Some(Locked { pinned: true, ..locked.clone() }));
            }
            (Some(_), Some(locked)) => deferred = self.follow(project, manifest, name, locked)?,
        }
        match deferred {
            Some(deferred) => self.put(&deferred),
            None => self.delete::<Deferred>(&Deferred::key_of(name, project)),
        }
    }

    /// Moves a project that follows a skill whose latest version has changed, or returns why it cannot yet.
    fn follow(
        &mut self,
        project: &Path,
        manifest: &Manifest,
        name: &str,
        locked: &Locked,
    ) -> Result<Option<Deferred>> {
        let is_settled = self.changes.locks.get(project).is_some_and(|edits| edits.contains_key(name));
        let moved = if is_settled { None } else { self.latest_moved(name, locked)? };
        let next = match self.deferred(project, name, Some(locked))?.map(|deferred| deferred.to) {
            // An undo leaves the project waiting for what it waited for then.
            Some(to) if self.direction != Direction::Did && self.version_with(name, &to)?.is_some() => {
                Some(to)
            }
            waiting => moved.or(waiting),
        };
        let next = next.filter(|next| next.tree != locked.tree || next.label != locked.version);
        let Some(version) = next.map_or(Ok(None), |next| self.version_with(name, &next))? else {
            return Ok(None);
        };
        if !self.is_approved(name, &version.tree, &Some(project.to_owned()))? {
            let (name, project, from) = (name.to_owned(), project.to_owned(), locked.tree.clone());
            return Ok(Some(Deferred { name, project, from, to: version.head() }));
        }
        if locked.vendored.is_some()
            && let Some(objection) = leaving::objection(self, name, &version.head())?
        {
            self.warn_once(notices::vendored_stays(project, locked, objection));
        } else if locked.is_vendored_out_of_sight() && !vendor::is_intact(self, project, name, locked)? {
            self.warn_once(health::vendored_changed(project, name, locked));
        } else {
            self.lock_at(project, manifest, &version)?;
        }
        Ok(None)
    }

    /// The new latest version of the skill that a project follows, if this operation changed it.
    fn latest_moved(&self, name: &str, locked: &Locked) -> Result<Option<Head>> {
        let Some(earlier) = self.earlier.get(name) else { return Ok(None) };
        let Some(followed) = self.followed(earlier, &locked.tree)?.filter(|it| it.head.is_some()) else {
            // The skill that it followed was removed, and now the name has one again.
            let was_ours =
                self.direction == Direction::Did && self.version_with(name, &locked.head())?.is_some();
            return Ok(self.holder(name)?.and_then(|holder| holder.head).filter(|_| was_ours));
        };
        let is_at_latest = followed.tree() == Some(&locked.tree);
        // A version that this Library never had is not one of a skill of ours.
        if !is_at_latest
            && (self.direction != Direction::Did || self.version_with(name, &locked.head())?.is_none())
        {
            return Ok(None);
        }
        let now = self.entries(name)?;
        let same = now.iter().find(|entry| entry.id == followed.id && followed.id != earlier[0].id);
        Ok(same
            .or(now.first())
            .filter(|entry| !entry.is_withdrawn())
            .and_then(|entry| entry.head.clone())
            .filter(|head| Some(head) != followed.head.as_ref()))
    }
}
