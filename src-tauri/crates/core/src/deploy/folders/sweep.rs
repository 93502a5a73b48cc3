//! Looks at all working folders. Most were not written to, which their files' sizes and times are enough to show.

use super::look::{Changed, Reader};
use crate::Result;
use crate::library::Library;
use crate::storage::contents::builds::as_built;
use crate::storage::files::{Listing, times};
use crate::storage::index::{Looked, Stamps, Untouched};
use crate::storage::repo::Repo;
use crate::storage::state::{MarkedLocal, Place, Record, Work};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

struct Folder<'a> {
    place: &'a Place,
    work: &'a Work,
    /// The files of its base that it treats as its own.
    local: BTreeSet<String>,
}

/// A working folder, and its changes or why they are not known.
pub type Swept<'a> = (&'a Place, &'a Work, Result<Changed>);

/// Leaves out the folders that are known to be there and to have no changes. What was kept of any other is forgotten.
pub fn sweep<'a>(library: &Library, places: impl Iterator<Item = &'a Place>) -> Result<Vec<Swept<'a>>> {
    let marked: HashMap<_, _> =
        library.state.all::<MarkedLocal>()?.into_iter().map(|it| (it.name, it.files)).collect();
    let mut known = library.index.untouched()?;
    let mut folders = Vec::new();
    for place in places {
        let Some(work) = &place.work else { continue };
        let local = marked.get(&place.name).into_iter().flatten().chain(&work.spared).cloned().collect();
        folders.push((Folder { place, work, local }, known.remove(&place.key()).flatten()));
    }
    let touched: Vec<_> = folders
        .par_iter()
        .filter(|(folder, untouched)| !untouched.as_ref().is_some_and(|it| folder.is_still(it)))
        .collect();
    let touched =
        touched.into_iter().map(|(folder, _)| Ok((folder, library.index.look(&folder.place.key())?)));
    let touched = touched.collect::<Result<Vec<_>>>()?;
    let looks = library.repo.in_parallel(&touched, |repo, (folder, earlier)| {
        Ok(folder.look(repo, earlier.as_ref().map(|it| it.stamps.clone()).unwrap_or_default()))
    })?;

    let mut to_keep: Vec<_> = known.into_keys().map(|folder| (folder, None)).collect();
    let mut swept = Vec::new();
    for ((folder, earlier), (changed, looked)) in touched.into_iter().zip(looks) {
        if earlier.as_ref() != Some(&looked) {
            to_keep.push((folder.place.key(), Some(looked)));
        }
        swept.push((folder.place, folder.work, changed));
    }
    library.index.keep_looks(&to_keep)?;
    Ok(swept)
}

impl Folder<'_> {
    fn look(&self, repo: &Repo, stamps: Stamps) -> (Result<Changed>, Looked) {
        let mut reader = Reader::new(&self.place.name, &self.place.path);
        reader.stamps = stamps;
        let mut untouched = None;
        let mut changed = Ok(Changed::new());
        if self.place.is_there() {
            changed = repo.listing(&self.work.base.tree).and_then(|base| {
                let changed = reader.changes_to(self.work, &base, &self.local)?;
                untouched = changed.is_empty().then(|| self.untouched(base, &reader.stamps)).flatten();
                Ok(changed)
            });
        }
        let is_changed = changed.as_ref().is_ok_and(|changed| !changed.is_empty());
        (changed, Looked { name: self.place.name.clone(), is_changed, stamps: reader.stamps, untouched })
    }

    /// None unless each file has a stamp that vouches for it.
    fn untouched(&self, base: Listing, stamps: &Stamps) -> Option<Untouched> {
        let mut files = as_built(base, self.work.build.as_deref());
        files.retain(|path, _| !self.local.contains(path));
        let vouching = files
            .iter()
            .map(|(path, blob)| stamps.0.get(path).filter(|(_, id)| *id == blob.id).map(|it| it.0));
        let print = self.print(vouching)?;
        Some(Untouched { print, files: Vec::from_iter(files.into_keys()).join("\0") })
    }

    fn is_still(&self, Untouched { print, files }: &Untouched) -> bool {
        let stamp =
            |path| self.place.path.join(path).symlink_metadata().ok().map(|found| times::stamp(&found));
        self.print(files.split('\0').map(stamp)) == Some(*print)
    }

    fn print(&self, stamps: impl Iterator<Item = Option<u64>>) -> Option<i64> {
        let mut hasher = DefaultHasher::new();
        (&self.work.base.tree, &self.work.build, &self.local).hash(&mut hasher);
        for stamp in stamps {
            stamp?.hash(&mut hasher);
        }
        Some(hasher.finish().cast_signed())
    }
}
