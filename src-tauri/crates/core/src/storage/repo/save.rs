//! Moving a call's objects into `library.git`: as one pack, which is on the disk before anything names it.

use super::pack::{self, Finished, Pack};
use super::unsaved::{Held, not_stored};
use super::{Repo, pack_index, repack};
use crate::Result;
use crate::storage::files::{self, Flush, children};
use crate::storage::manifest::folder_name;
use git2::{Oid, Repository};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Each pack slows every lookup a little. So when this many are tiny, or this many small, they join the next one.
const MANY_PACKS: usize = 12;

const TINY_PACK_BYTES: u64 = 64 << 10;

const SMALL_PACK_BYTES: u64 = 1 << 20;

/// Of the folders in which objects wait for a later call, of which the latest few stay.
const SHELF: &str = "shelf-";

const SHELVES: usize = 8;

/// Where a ref is to point.
pub struct NewTip {
    pub(super) reference: String,
    pub commit: Oid,
}

/// A ref's new file, which is on the disk with all that it names, and not yet in its place.
#[must_use]
pub struct ReadyRef {
    staged: TempPath,
    path: PathBuf,
}

impl ReadyRef {
    /// Git's own lock is not asked for: the caller has ours, or is the only one with this ref.
    pub fn put(self) -> Result<()> {
        files::create_parent(&self.path)
            .and_then(|()| move_flushed(&self.staged, &self.path))
            .map_err(not_stored)
    }
}

impl Repo {
    /// Call it before any record names what was written.
    pub fn save(&self) -> Result<()> {
        self.save_with(None)
    }

    /// Then moves a ref.
    pub fn save_with(&self, tip: Option<NewTip>) -> Result<()> {
        for ready in self.save_for(Vec::from_iter(tip))? {
            ready.put()?;
            files::flush_names().map_err(not_stored)?;
        }
        Ok(())
    }

    /// Waits for the disk twice, however much there is: for the contents, and for their names.
    pub fn save_for(&self, tips: Vec<NewTip>) -> Result<Vec<ReadyRef>> {
        let ready = self.save_in_order(tips).map_err(not_stored)?;
        self.0.odb()?.refresh()?;
        Ok(ready)
    }

    fn save_in_order(&self, tips: Vec<NewTip>) -> io::Result<Vec<ReadyRef>> {
        let folder = self.0.path().join("objects/pack");
        let (written, attached) = {
            let mut held = self.1.held();
            (std::mem::take(&mut held.written), held.attached.clone())
        };
        let mut own = None;
        let mut absorbed = Vec::new();
        if let Some(mut pack) = written.into_pack(&self.1.scratch)? {
            absorbed = absorb_small(&mut pack, &folder)?;
            own = pack.finish()?;
        }
        // Readers look for the index, so it comes last.
        let mut moves = Vec::new();
        if let Some(Finished { pack, index, name }) = &own {
            moves.push((pack.to_path_buf(), folder.join(name).with_extension("pack")));
            moves.push((index.to_path_buf(), folder.join(name).with_extension("idx")));
        }
        let mut originals = Vec::new();
        for index in attached.iter().flat_map(|objects| pack_index::all_in(&objects.join("pack"))) {
            let pack = index.with_extension("pack");
            // A shelf must stay whole until its index has moved too, for the call that is repeated after a crash.
            let twin = index.with_extension("twin");
            let moving = if std::fs::hard_link(&pack, &twin).is_ok() { twin } else { pack.clone() };
            moves.push((moving, folder.join(folder_name(&pack))));
            moves.push((index.clone(), folder.join(folder_name(&index))));
            originals.push(pack);
        }
        // A server that only serves files has git fetch loose objects.
        for shard in attached.iter().flat_map(|it| children(it)).filter(|it| folder_name(it).len() == 2) {
            let to = folder.with_file_name(folder_name(&shard));
            moves
                .extend(children(&shard).into_iter().map(|file| (file.clone(), to.join(folder_name(&file)))));
        }

        let mut contents = Flush::default();
        let mut ready = Vec::new();
        moves.iter().for_each(|(from, _)| contents.file(from));
        for NewTip { reference, commit } in tips {
            let mut file = files::lasting_file(&tempfile::Builder::new(), &self.1.scratch)?;
            file.write_all(format!("{commit}\n").as_bytes())?;
            contents.file(file.path());
            ready.push(ReadyRef { staged: file.into_temp_path(), path: self.0.path().join(reference) });
        }
        contents.finish()?;
        for (from, to) in &moves {
            files::create_parent(to)?;
            move_flushed(from, to)?;
        }
        files::flush_names()?;
        originals.iter().for_each(|pack| drop(std::fs::remove_file(pack)));
        absorbed.iter().for_each(|index| repack::remove_pack(index));
        Ok(ready)
    }

    /// Keeps what was written outside the repository, for a later call that may want it.
    pub fn shelve(&self, key: &str) -> Result<()> {
        let written = std::mem::take(&mut self.1.held().written);
        let pack = written.into_pack(&self.1.scratch).and_then(|pack| pack.map_or(Ok(None), Pack::finish));
        let Some(Finished { pack, index, name }) = pack.map_err(not_stored)? else { return Ok(()) };
        let mut shelves = self.shelves();
        shelves.sort_by_cached_key(|shelf| shelf.metadata().and_then(|it| it.modified()).ok());
        for old in shelves.iter().rev().skip(SHELVES - 1) {
            let _ = std::fs::remove_dir_all(old);
        }
        let mut contents = Flush::default();
        [&pack, &index].iter().for_each(|file| contents.file(file));
        contents.finish()?;
        let path = self.1.scratch.join(format!("{SHELF}{key}/pack")).join(name);
        files::create_parent(&path)?;
        files::put_in_place(pack, path.with_extension("pack"))?;
        Ok(files::put_in_place(index, path.with_extension("idx"))?)
    }

    /// A source that was looked at may have what a purge erases.
    pub fn drop_shelves(&self) -> Result<()> {
        Ok(self.shelves().iter().try_for_each(fs_err::remove_dir_all)?)
    }

    fn shelves(&self) -> Vec<PathBuf> {
        children(&self.1.scratch).into_iter().filter(|it| folder_name(it).starts_with(SHELF)).collect()
    }

    /// Takes up what was shelved under `key`, or under any, as if this call had written it.
    pub fn take_up(&self, key: Option<&str>) -> Result<()> {
        let is_meant = |shelf: &PathBuf| key.is_none_or(|key| folder_name(shelf)[SHELF.len()..] == *key);
        self.shelves().into_iter().filter(is_meant).try_for_each(|shelf| self.attach(shelf))
    }

    /// Has git fetch into a new folder of objects, whose packs then count as written by this call.
    pub fn fetch_into(&self, fetch: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let folder = tempfile::tempdir_in(&self.1.scratch)?;
        fetch(folder.path())?;
        self.attach(folder.path().to_owned())?;
        self.1.held().fetched.push(folder);
        Ok(())
    }

    fn attach(&self, objects: PathBuf) -> Result<()> {
        self.0.odb()?.add_disk_alternate(&objects.to_string_lossy())?;
        self.1.held().attached.push(objects);
        Ok(())
    }

    pub fn points_to(&self, reference: &str, commit: &str) -> bool {
        self.0.refname_to_id(reference).is_ok_and(|id| id.to_string() == commit)
    }

    /// A libgit2 handle that sees what is saved and what was fetched.
    pub fn handle(&self) -> Result<Repository> {
        handle_on(self.0.path(), &self.1.held().attached)
    }

    /// Does one call's work, drops what it has not saved, and flushes the names that it has changed.
    pub fn for_one_call<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let packs = || self.0.path().join("objects/pack").metadata().and_then(|it| it.modified()).ok();
        if self.2.replace(packs()).is_some_and(|then| Some(then) != packs()) {
            self.reopen()?;
        }
        let answer = work();
        let Held { attached, .. } = std::mem::take(&mut *self.1.held());
        if !attached.is_empty() {
            self.reopen()?;
        }
        let flushed = files::flush_names();
        answer.and_then(|answer| Ok(flushed.map(|()| answer)?))
    }

    /// libgit2 never lets go of a pack or a folder of objects, even one that is deleted.
    pub fn reopen(&self) -> Result<()> {
        Ok(self.0.set_odb(&self.handle()?.odb()?)?)
    }
}

pub fn handle_on(path: &Path, attached: &[PathBuf]) -> Result<Repository> {
    let repository = Repository::open_bare(path)?;
    for objects in attached {
        repository.odb()?.add_disk_alternate(&objects.to_string_lossy())?;
    }
    Ok(repository)
}

/// Returns the indexes of the packs that `pack` has taken in.
fn absorb_small(pack: &mut Pack, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut indexes = pack_index::all_in(folder);
    let mut absorbed = Vec::new();
    if indexes.len() < MANY_PACKS {
        return Ok(absorbed);
    }
    indexes.retain(|index| !index.with_extension("keep").exists());
    let size = |index: &Path| index.with_extension("pack").metadata().map_or(u64::MAX, |it| it.len());
    let sizes: Vec<_> = indexes.iter().map(|index| size(index)).collect();
    let count = |from: u64, to: u64| sizes.iter().filter(|size| (from..to).contains(size)).count();
    let limit = match () {
        () if count(TINY_PACK_BYTES, SMALL_PACK_BYTES) >= MANY_PACKS => SMALL_PACK_BYTES,
        () if count(0, TINY_PACK_BYTES) >= MANY_PACKS => TINY_PACK_BYTES,
        () => 0,
    };
    for (index, size) in indexes.into_iter().zip(&sizes) {
        if *size < limit && pack.absorb(&index)? {
            absorbed.push(index);
        }
    }
    Ok(absorbed)
}

/// The repository may be a link to another disk.
pub fn move_flushed(from: &Path, to: &Path) -> io::Result<()> {
    match files::put_in_place(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let mut copy = pack::staged_in(to.parent().unwrap_or(to))?;
            io::copy(&mut fs_err::File::open(from)?, &mut copy)?;
            copy.as_file().sync_data()?;
            files::put_in_place(copy.into_temp_path(), to)
        }
        moved => moved,
    }
}
