//! While the app is open, it finds changes in working folders and new worktrees by itself.
//!
//! It looks instead of watching, since thousands of folders would use up the system's watches.

use super::recovery;
use super::yard::Yard;
use crate::api::{self, Actor};
use crate::deploy::folders::{Scopes, codex, worktrees};
use crate::deploy::pins;
use crate::storage::steps::Report;
use crate::storage::write_lock::WriteLock;
use crate::write::pending::finish_pending;
use crate::{Config, Result};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_secs(2);

/// It rests this many times as long as a look took, so a large Library is looked at less often.
const REST: u32 = 500;

const LONGEST_REST: Duration = Duration::from_secs(300);

/// It ends when the sender is dropped.
pub fn start(config: Config, on_change: impl Fn() + Send + 'static) -> Sender<()> {
    let (sender, stop) = channel();
    if config.actor != Actor::Window {
        return sender;
    }
    std::thread::spawn(move || {
        let yard = Yard::open(config).ok()?;
        let mut last = None;
        let mut due = Instant::now();
        while stop.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            // What fails is tried again.
            let _ = recovery::with_recovery(&yard, || serve_worktrees(&yard));
            let started = Instant::now();
            if started >= due {
                let _ = serve_agents(&yard);
                let found = yard.run(api::GetChanges {}).ok();
                due = Instant::now() + (started.elapsed() * REST).min(LONGEST_REST);
                // After a write the window has looked for itself, and may have missed what is here again now.
                let has_any = found.as_ref().is_some_and(|it| !it.changed.is_empty() || !it.new.is_empty());
                let now = (found, yard.library.state.revision().ok().filter(|_| has_any));
                if last.replace(now.clone()) != Some(now) {
                    on_change();
                }
            }
        }
        Some(())
    });
    sender
}

fn serve_worktrees(yard: &Yard) -> Result<()> {
    if worktrees::have_changed(&yard.library)? {
        finish_pending(&yard.library, &WriteLock::take(&yard.library.config)?, true)?;
    }
    Ok(())
}

/// What was written to a folder must reach its stand-ins, and makes it no longer the same as another for Codex.
fn serve_agents(yard: &Yard) -> Result<()> {
    let scopes = Scopes::load(&yard.library)?;
    let names = scopes.manifests().flat_map(|(_, manifest)| manifest.skills.keys().cloned()).collect();
    // A file that may not be edited is a problem of no skill.
    if codex::problems(&yard.library, &scopes, &names)?.iter().any(|problem| problem.skill.is_some())
        || !pins::problems(&yard.library, &scopes, &names)?.is_empty()
    {
        let lock = WriteLock::take(&yard.library.config)?;
        let scopes = Scopes::load(&yard.library)?;
        let mut report = Report::default();
        pins::keep_in_step(&yard.library, &lock, &scopes, &names, &mut report)?;
        codex::keep_in_step(&yard.library, &lock, &scopes, &names, &mut report)?;
    }
    Ok(())
}
