//! While the app is open, a hand edit or a checkout of a project's files takes effect by itself.

use super::recovery;
use super::yard::Yard;
use crate::api::Actor;
use crate::features::projects::{self, obtain};
use crate::library::Library;
use crate::library::noticing::{as_it_is, is_seen};
use crate::storage::manifest::{self, MANIFEST};
use crate::storage::state::{Project, path_key};
use crate::storage::user_git::WorkTree;
use crate::write::{self, Call};
use crate::{Config, Options, Result};
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// Git writes one file after the other. A lock of its that stays this long was left by a crash.
const GIT_PATIENCE: Duration = Duration::from_secs(10);

const GIT_POLL: Duration = Duration::from_millis(50);

/// Each message is a hint to look at the projects again. Fetching is slow, so this has a thread to itself.
pub fn start(config: Config) -> Sender<()> {
    let (sender, hints) = channel();
    if config.actor == Actor::Window {
        std::thread::spawn(move || {
            let yard = Yard::open(config).ok()?;
            while hints.recv().is_ok() {
                hints.try_iter().for_each(drop);
                let _ = recovery::reconnect(&yard);
                for project in yard.library.state.all::<Project>().unwrap_or_default() {
                    // What goes wrong shows among the project's problems.
                    let _ = follow(&yard.library, &project.path);
                }
            }
            Some(())
        });
    }
    sender
}

pub fn follow(library: &Library, project: &Path) -> Result<()> {
    if is_seen(library, project)? {
        return Ok(());
    }
    let repository = WorkTree::around(project)?;
    let started = std::time::Instant::now();
    while repository.as_ref().is_some_and(WorkTree::is_locked) && started.elapsed() < GIT_PATIENCE {
        std::thread::sleep(GIT_POLL);
    }
    let files = as_it_is(project)?;
    let manifest = manifest::read(project)?;
    let options = Options::default();
    let call = Call::new(library, &options, "follow_project");
    let obtained = obtain(&call, project, &manifest, &projects::new_sources(library, project, &manifest)?)?;
    let mut transaction = call.begin()?;
    // A later change brings its own hint.
    if as_it_is(project)? != files
        || is_seen(library, project)?
        || library.state.get::<Project>(&path_key(project))?.is_none()
    {
        return Ok(());
    }
    transaction.by_itself();
    // Writing a lock after a checkout, or in the middle of a rebase, would get in git's way.
    transaction.keeps_locks = repository.is_some_and(|it| {
        it.is_as_staged(&library.config, &project.join(MANIFEST)) || it.is_midway(&library.config)
    });
    write::projects::enlist(&mut transaction, project)?;
    projects::take_in(&mut transaction, project, obtained)?;
    projects::commit_in(transaction, project, wording!("Followed the changes to {project}")).map(drop)
}
