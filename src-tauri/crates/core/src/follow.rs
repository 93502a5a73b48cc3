//! While the app is open, a hand edit or a checkout of a project's files takes effect by itself.

use crate::api::Actor;
use crate::lock::LOCK;
use crate::manifest::{self, MANIFEST};
use crate::restore::obtain;
use crate::state::{Mark, Project, path_key};
use crate::user_git::WorkTree;
use crate::{Call, Config, Options, Result, Yard};
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// Git writes one file after the other. A lock of its that stays this long was left by a crash.
const GIT_PATIENCE: Duration = Duration::from_secs(10);
const GIT_POLL: Duration = Duration::from_millis(50);

/// Of a project's manifest and lock.
pub fn fingerprint(project: &Path) -> Result<String> {
    let bytes =
        [MANIFEST, LOCK].map(|file| crate::files::read_settings(&project.join(file)).unwrap_or_default());
    crate::repo::hash(&bytes.join(&0))
}

fn as_it_is(project: &Path) -> Result<Mark> {
    Ok(Mark { key: format!("seen:{}", path_key(project)), value: fingerprint(project)? })
}

fn is_seen(yard: &Yard, project: &Path) -> Result<bool> {
    let now = as_it_is(project)?;
    Ok(yard.state.get(&now.key)? == Some(now))
}

pub fn mark_seen(yard: &Yard, project: &Path) -> Result<()> {
    yard.state.put_unlogged(&as_it_is(project)?)
}

/// Our own writes, an undo among them, are no change to follow.
pub fn unnoticed(yard: &Yard, project: &Path, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let was_seen = !project.join(MANIFEST).exists() || is_seen(yard, project)?;
    write()?;
    if was_seen { mark_seen(yard, project) } else { Ok(()) }
}

/// Each message is a hint to look at the projects again. Fetching is slow, so this has a thread to itself.
pub fn start(config: Config) -> Sender<()> {
    let (sender, hints) = channel();
    if config.actor == Actor::Window {
        std::thread::spawn(move || {
            let yard = Yard::open(config).ok()?;
            while hints.recv().is_ok() {
                hints.try_iter().for_each(drop);
                let _ = yard.reconnect();
                for project in yard.state.all::<Project>().unwrap_or_default() {
                    // What goes wrong shows among the project's problems.
                    let _ = follow(&yard, &project.path);
                }
            }
            Some(())
        });
    }
    sender
}

pub fn follow(yard: &Yard, project: &Path) -> Result<()> {
    if is_seen(yard, project)? {
        return Ok(());
    }
    let repository = WorkTree::around(project)?;
    let started = std::time::Instant::now();
    while repository.as_ref().is_some_and(WorkTree::is_locked) && started.elapsed() < GIT_PATIENCE {
        std::thread::sleep(GIT_POLL);
    }
    let (files, manifest) = (as_it_is(project)?, manifest::read(project)?);
    let call = Call { yard, options: &Options::default(), action: "follow_project" };
    let obtained = obtain(&call, project, &manifest, &yard.new_sources(project, &manifest)?)?;
    let mut transaction = call.begin()?;
    // A later change brings its own hint.
    if as_it_is(project)? != files
        || is_seen(yard, project)?
        || yard.state.get::<Project>(&path_key(project))?.is_none()
    {
        return Ok(());
    }
    transaction.by_itself();
    // Writing a lock after a checkout, or in the middle of a rebase, would get in git's way.
    transaction.keeps_locks = repository.is_some_and(|it| {
        it.is_as_staged(&yard.config, &project.join(MANIFEST)) || it.is_midway(&yard.config)
    });
    transaction.enlist(project)?;
    transaction.take_in(project, obtained)?;
    transaction.commit_in(project, wording!("Followed the changes to {project}")).map(drop)
}
