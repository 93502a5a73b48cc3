//! Deleting objects, which only a purge does.

use super::pack::{Finished, Pack, encoded};
use super::stream::LARGE;
use super::{Repo, pack_index};
use crate::Result;
use crate::storage::files::{self, Flush, children};
use git2::{ObjectType, Oid};
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

/// A pack's index is renamed so, before the pack goes. After a crash that tells which pack was to.
const DOOMED: &str = "doomed";

impl Repo {
    /// Each pack that has any of them is written anew without them.
    pub fn erase(&self, blobs: &BTreeSet<String>) -> Result<()> {
        let packing = fs_err::File::create(self.0.path().join("packing"))?;
        packing.file().lock()?;
        let erased = blobs.iter().map(|id| Oid::from_str(id)).collect::<Result<BTreeSet<_>, _>>()?;
        let folder = self.0.path().join("objects/pack");
        let mut tainted = Vec::new();
        let mut to_copy = BTreeSet::new();
        let mut elsewhere = BTreeSet::new();
        for index in pack_index::all_in(&folder) {
            let ids = pack_index::read(&index).unwrap_or_default().into_keys().collect::<BTreeSet<_>>();
            if ids.is_disjoint(&erased) {
                elsewhere.extend(ids);
            } else {
                to_copy.extend(ids);
                tainted.push(index);
            }
        }
        let mut pack = Pack::new_in(&self.0.path().join("objects"))?;
        for id in to_copy.iter().filter(|id| !erased.contains(id) && !elsewhere.contains(id)) {
            self.repack_one(&mut pack, *id)?;
        }
        if let Some(finished) = pack.finish()? {
            put_in_place(finished, &folder)?;
        }

        for index in tainted {
            files::rename(&index, index.with_extension(DOOMED))?;
        }
        files::flush_names()?;
        // libgit2 would go on reading what it has open, and Windows would keep it.
        self.0.set_odb(&self.handle()?.odb()?)?;
        let loose = blobs.iter().map(|id| self.0.path().join("objects").join(&id[..2]).join(&id[2..]));
        let mut doomed: Vec<PathBuf> = loose.collect();
        for mark in children(&folder).iter().filter(|file| file.extension().is_some_and(|it| it == DOOMED)) {
            doomed.push(folder.join("multi-pack-index"));
            doomed.extend(["pack", "rev", "bitmap", "mtimes", DOOMED].map(|kind| mark.with_extension(kind)));
        }
        for file in doomed.iter().filter(|file| file.exists()) {
            files::before_changing(file)?;
            fs_err::remove_file(file)?;
            files::flush_names()?;
        }
        Ok(())
    }

    fn repack_one(&self, pack: &mut Pack, id: Oid) -> Result<()> {
        let (size, kind) = self.0.odb()?.read_header(id)?;
        if kind == ObjectType::Blob && size as u64 > LARGE {
            return Ok(pack.add_streamed(id, size as u64, self.reader(&id.to_string())?)?);
        }
        Ok(pack.add(id, &encoded(kind, &self.object(id, kind)?)?)?)
    }
}

/// It is on the disk when this returns. Readers look for the index, so that comes last.
fn put_in_place(Finished { pack, index, name }: Finished, folder: &Path) -> io::Result<()> {
    let mut contents = Flush::default();
    [&pack, &index].iter().for_each(|file| contents.file(file));
    contents.finish()?;
    for (file, kind) in [(pack, "pack"), (index, "idx")] {
        files::rename(file, folder.join(&name).with_extension(kind))?;
    }
    files::flush_names()
}
