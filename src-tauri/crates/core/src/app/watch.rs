//! Notices what other processes and editors do. Events are only hints to look again.

use super::watcher::Watcher;
use super::yard::Yard;
use super::{follow, lookout, recovery, syncing, upkeep};
use crate::api::Change;
use crate::deploy::folders::{Scopes, lend_siblings};
use crate::deploy::pins;
use crate::library::drafts;
use crate::library::drafts::snapshots;
use crate::storage::files::is_left_out;
use crate::storage::lockfile::LOCK;
use crate::storage::manifest::MANIFEST;
use crate::storage::state::Draft;
use crate::storage::write_lock::WriteLock;
use crate::write::pending::finish_pending;
use crate::{Config, Result};
use notify::RecursiveMode;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// An editor's save is several events; they are reported as one.
const SETTLE: Duration = Duration::from_millis(80);

enum Message {
    Paths(Vec<PathBuf>),
    /// The changes in working folders are not as they were.
    Found,
    Stop,
}

/// Watching ends when this is dropped.
pub struct Watch {
    sender: Sender<Message>,
    _lookout: Sender<()>,
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.sender.send(Message::Stop);
    }
}

pub fn start(config: Config, on_change: impl Fn(Change) + Send + 'static) -> Watch {
    let (sender, receiver) = channel();
    let events = sender.clone();
    let found = sender.clone();
    let lookout = lookout::start(config.clone(), move || drop(found.send(Message::Found)));
    // Calls report a library that cannot be opened.
    std::thread::spawn(move || run(config, events, &receiver, &on_change));
    Watch { sender, _lookout: lookout }
}

/// Only tells of finished operations. Unlike [`start`], it does no upkeep, so it never writes.
pub fn operations(config: &Config, on_change: impl Fn() + Send + Sync + 'static) -> Watcher {
    let stamp = config.stamp();
    let mut watcher = Watcher::new(move |event| {
        if event.need_rescan() || event.paths.contains(&stamp) {
            on_change();
        }
    });
    watcher.watch(&config.home, RecursiveMode::NonRecursive);
    watcher
}

fn run(
    config: Config,
    events: Sender<Message>,
    receiver: &Receiver<Message>,
    on_change: &dyn Fn(Change),
) -> Option<()> {
    let yard = Yard::open(config).ok()?;
    let stamp = yard.library.config.stamp();
    let upkeep = upkeep::start(yard.library.config.clone());
    let mut watcher = Watcher::new(move |event| {
        let paths = if event.need_rescan() { vec![stamp.clone()] } else { event.paths };
        let _ = events.send(Message::Paths(paths));
    });
    watcher.watch(&yard.library.config.home, RecursiveMode::NonRecursive);
    watcher.watch(&yard.library.config.drafts(), RecursiveMode::Recursive);
    let mut outside = Outside::default();
    let _ = outside.follow(&yard, &mut watcher);
    // A crash, newer built-ins or an upgrade, may have left folders to be made.
    let _ = WriteLock::take(&yard.library.config).and_then(|lock| finish_pending(&yard.library, &lock, true));
    on_change(Change::State);
    let follower = follow::start(yard.library.config.clone());
    let _ = follower.send(());
    let syncer = syncing::start(yard.library.config.clone());
    loop {
        let mut next = Some(receiver.recv().ok()?);
        let mut paths = Vec::new();
        let deadline = Instant::now() + SETTLE;
        while let Some(message) = next {
            match message {
                Message::Paths(more) => paths.extend(more),
                Message::Found => on_change(Change::Disk),
                Message::Stop => return None,
            }
            next = deadline
                .checked_duration_since(Instant::now())
                .and_then(|left| receiver.recv_timeout(left).ok());
        }
        let _ = recovery::reconnect(&yard);
        let config = &yard.library.config;
        let meanings =
            paths.iter().flat_map(|path| [outside.draft_with(config, path), outside.meaning(config, path)]);
        let changes: BTreeSet<_> = meanings.flatten().collect();
        if changes.contains(&Change::State) || changes.contains(&Change::Disk) {
            let _ = outside.follow(&yard, &mut watcher);
        }
        changes.iter().cloned().for_each(on_change);
        for change in changes {
            // The next change tries again.
            let _ = match change {
                Change::Draft { name } => keep(&yard, &name),
                Change::State => {
                    let _ = (syncer.send(()), upkeep.send(()));
                    Ok(())
                }
                Change::Disk => {
                    let _ = follower.send(());
                    Ok(())
                }
            };
        }
    }
}

fn keep(yard: &Yard, name: &str) -> Result<()> {
    // A project that tries the draft may have a stand-in for it. The next look reports what fails.
    let _ = pins::catch_up(&yard.library);
    let lock = WriteLock::take(&yard.library.config)?;
    yard.library.state.get::<Draft>(name)?.map_or(Ok(()), |_| {
        yard.library.repo.for_one_call(|| snapshots::snapshot(&yard.library, &lock, name))?;
        lend_siblings(&yard.library, &lock)
    })
}

/// One watch per folder of agents and projects, however many skills they hold.
#[derive(Default)]
struct Outside {
    skill_folders: BTreeSet<PathBuf>,
    projects: BTreeSet<PathBuf>,
    /// The names of the drafts in the user's own folders, by folder.
    drafts: BTreeMap<PathBuf, String>,
}

impl Outside {
    fn follow(&mut self, yard: &Yard, watcher: &mut Watcher) -> Result<()> {
        let scopes = Scopes::load(&yard.library)?;
        let next = Self {
            skill_folders: scopes
                .readable_folders()
                .into_keys()
                .chain(drafts::collections(&yard.library)?)
                .collect(),
            drafts: drafts::own_folders(&yard.library)?
                .into_iter()
                .map(|(name, folder)| (folder, name))
                .collect(),
            projects: scopes.projects.into_keys().collect(),
        };
        for folder in
            self.skill_folders.difference(&next.skill_folders).chain(self.projects.difference(&next.projects))
        {
            watcher.unwatch(folder);
        }
        // Again each time, since a folder may have been deleted and made anew.
        for folder in next.skill_folders.iter().chain(&next.projects) {
            watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        for folder in self.drafts.keys().filter(|folder| !next.drafts.contains_key(*folder)) {
            watcher.unwatch(folder);
        }
        for folder in next.drafts.keys() {
            watcher.watch(folder, RecursiveMode::Recursive);
        }
        *self = next;
        Ok(())
    }

    fn draft_with(&self, config: &Config, path: &Path) -> Option<Change> {
        if let Ok(inside) = path.strip_prefix(config.drafts()) {
            return Some(Change::Draft { name: inside.iter().next()?.to_str()?.to_owned() });
        }
        let within = |(folder, name)| Some((path.strip_prefix(folder).ok()?, name));
        let (inside, name) = self.drafts.iter().rev().find_map::<(_, &String), _>(within)?;
        (!inside.iter().any(is_left_out)).then(|| Change::Draft { name: name.clone() })
    }

    fn meaning(&self, config: &Config, path: &Path) -> Option<Change> {
        if path == config.stamp() {
            return Some(Change::State);
        }
        let is_watched = self.skill_folders.contains(path) || self.projects.contains(path);
        (is_watched
            || path.ends_with(MANIFEST)
            || path.ends_with(LOCK)
            || self.skill_folders.contains(path.parent()?))
        .then_some(Change::Disk)
    }
}
