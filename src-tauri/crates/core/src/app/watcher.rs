//! Watches folders by the system's means, or else by looking at them.
//!
//! macOS lets a desktop app watch about 20 folders, and on Linux other programs may have used up the watches.

use notify::{Event, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

pub struct Watcher {
    on_event: Arc<dyn Fn(Event) + Send + Sync>,
    system: Option<RecommendedWatcher>,
    /// Started for the first folder that needs it.
    looking: Option<PollWatcher>,
    looked_at: HashSet<PathBuf>,
}

fn handler(on_event: Arc<dyn Fn(Event) + Send + Sync>) -> impl Fn(notify::Result<Event>) {
    move |event| event.into_iter().filter(|event| !event.kind.is_access()).for_each(&*on_event)
}

impl Watcher {
    pub fn new(on_event: impl Fn(Event) + Send + Sync + 'static) -> Self {
        let on_event = Arc::new(on_event);
        let system = notify::recommended_watcher(handler(on_event.clone())).ok();
        Self { on_event, system, looking: None, looked_at: HashSet::new() }
    }

    /// A folder that is not there is passed over.
    pub fn watch(&mut self, folder: &Path, mode: RecursiveMode) {
        if self.looked_at.contains(folder)
            || self.system.as_mut().is_some_and(|it| it.watch(folder, mode).is_ok())
            || !folder.is_dir()
        {
            return;
        }
        if self.looking.is_none() {
            let config = notify::Config::default().with_poll_interval(BETWEEN_LOOKS);
            self.looking = PollWatcher::new(handler(self.on_event.clone()), config).ok();
        }
        if self.looking.as_mut().is_some_and(|it| it.watch(folder, mode).is_ok()) {
            self.looked_at.insert(folder.to_owned());
        }
    }

    pub fn unwatch(&mut self, folder: &Path) {
        // It fails for a folder that is gone, which is no longer watched either.
        let _ = match self.looked_at.remove(folder) {
            true => self.looking.as_mut().map(|it| it.unwatch(folder)),
            false => self.system.as_mut().map(|it| it.unwatch(folder)),
        };
    }
}

#[test]
fn a_folder_that_the_system_cannot_watch_is_looked_at() {
    let folder = tempfile::tempdir().unwrap();
    let (sender, events) = std::sync::mpsc::channel();
    let mut watcher = Watcher { system: None, ..Watcher::new(move |event| drop(sender.send(event.paths))) };
    watcher.watch(folder.path(), RecursiveMode::NonRecursive);
    std::fs::write(folder.path().join("new"), "").unwrap();
    let mut paths = std::iter::from_fn(|| events.recv_timeout(Duration::from_secs(60)).ok()).flatten();
    assert!(paths.any(|path| path.ends_with("new")));
}
