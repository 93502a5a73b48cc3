//! The disk that a power cut leaves: all that was flushed until then, and some of the rest.
//!
//! A file's bytes are safe once it is flushed, and a name once its folder is. Of the disk itself, only this is
//! taken for granted: a rename happens or does not, the names in one folder change in order, and none changes
//! before that folder has come to its place.

use super::home::Node;
use super::recording::{Content, Disk, Event, Id, Recording};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Which of the writes that were not flushed reach the disk all the same.
#[derive(Debug, Clone, Copy)]
pub enum Luck {
    Nothing,
    /// As under a journal, which leaves new files empty.
    Names,
    /// The records are ahead of all else.
    Records,
    AllButRecords,
    /// Each folder and each file gets some way, by this seed.
    Some(u64),
}

pub type Image = BTreeMap<PathBuf, Node>;

impl Recording {
    fn is_in(&self, id: Id, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.paths[&id].to_str().unwrap().contains(part))
    }

    /// After the first `count` events. A flush of a path that `is_skipped` counts for nothing.
    pub fn cut(&self, count: usize, luck: Luck, is_skipped: impl Fn(&Path) -> bool) -> Image {
        let mut random = fastrand::Rng::with_seed(if let Luck::Some(seed) = luck { seed } else { 0 });
        let mut is_lucky = |id: Id, is_name: bool| match luck {
            // A remote is on another machine.
            _ if self.is_in(id, &["/mine.git", "/crew.git"]) => true,
            Luck::Nothing => false,
            Luck::Names => is_name,
            Luck::Records => self.is_in(id, &["/state.db"]),
            Luck::AllButRecords => !self.is_in(id, &["/state.db"]),
            Luck::Some(_) => random.u8(..6) == 0,
        };
        // From the cut backwards, since what stays takes along what it rests on.
        let (mut safe, mut safe_disks, mut placed) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::<Id>::new());
        let (mut flushed, mut staying) = (BTreeSet::new(), Vec::new());
        for event in self.events[..count].iter().rev() {
            match event {
                Event::Flush(id) if !is_skipped(&self.paths[id]) => drop(flushed.insert(*id)),
                Event::FlushDisk(disk) => drop(safe_disks.insert(*disk)),
                Event::Flush(_) => {}
                Event::Content(id, _) => {
                    if flushed.contains(id) || safe_disks.contains(&id.0) || is_lucky(*id, false) {
                        staying.push(event);
                    }
                }
                Event::Names(names, above) => {
                    let stays = names.iter().any(|(folder, _, id)| {
                        flushed.contains(folder)
                            || safe.contains(folder)
                            || safe_disks.contains(&folder.0)
                            || id.is_some_and(|id| placed.contains(&id))
                            || is_lucky(*folder, true)
                    });
                    if stays {
                        safe.extend(names.iter().map(|(folder, ..)| *folder));
                        placed.extend(above);
                        staying.push(event);
                    }
                }
            }
        }
        let mut disk = self.start.clone();
        staying.into_iter().rev().for_each(|event| disk.apply(event));
        let mut image = self.image(&disk);
        // A remote keeps its power, and so lets go of its locks.
        let is_remote = |path: &Path| path.iter().any(|part| part == "mine.git" || part == "crew.git");
        image.retain(|path, _| !(is_remote(path) && path.extension().is_some_and(|it| it == "lock")));
        image
    }

    fn image(&self, disk: &Disk) -> Image {
        let (mut image, mut unread) = (Image::new(), self.tops.clone());
        while let Some((folder, parent)) = unread.pop() {
            for ((_, name), id) in disk.names.range((parent, "".into())..).take_while(|it| it.0.0 == parent) {
                let path = folder.join(name);
                let node = match disk.contents[id].clone() {
                    Content::Folder { mode } => {
                        unread.push((path.clone(), *id));
                        Node::Folder { mode }
                    }
                    Content::Link(target) => Node::Link(target),
                    Content::File { mode, modified, bytes } => {
                        Node::File { mode, modified, bytes: bytes.to_vec() }
                    }
                };
                image.insert(path, node);
            }
        }
        image
    }
}

impl Disk {
    fn apply(&mut self, event: &Event) {
        match event {
            Event::Content(id, content) => drop(self.contents.insert(*id, content.clone())),
            Event::Names(names, _) => {
                for (folder, name, id) in names.iter().cloned() {
                    match id {
                        Some(id) => self.names.insert((folder, name), id),
                        None => self.names.remove(&(folder, name)),
                    };
                }
            }
            Event::Flush(_) | Event::FlushDisk(_) => {}
        }
    }
}
