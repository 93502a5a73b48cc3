//! While the window is open, remotes are synced soon after a change, and now and then for those of others.

use super::recovery;
use super::yard::Yard;
use crate::api::{self, Actor, Operation};
use crate::features::maintenance;
use crate::features::remotes::{self, sync_one};
use crate::write::Call;
use crate::{Config, Options, Result};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

const INTERVAL_SECONDS: u64 = 300;

/// Several changes in a row go out together, and one that is undone at once never does.
const QUIET: Duration = Duration::from_secs(10);

/// Each message is a hint that the state has changed. Syncing ends when the sender is dropped.
pub fn start(config: Config) -> Sender<()> {
    let (sender, hints) = channel();
    if config.actor == Actor::Window {
        let seconds = config.env.get("SKILLYARD_SYNC_INTERVAL").and_then(|text| text.parse::<u32>().ok());
        let interval = Duration::from_secs(seconds.filter(|it| *it > 0).map_or(INTERVAL_SECONDS, u64::from));
        std::thread::spawn(move || {
            let yard = Yard::open(config).ok()?;
            let mut due = Instant::now();
            let mut seen = None;
            loop {
                match hints.recv_timeout(due.saturating_duration_since(Instant::now())) {
                    // A sync announces its own status, which is no operation and no reason for another.
                    Ok(()) if yard.library.state.latest_operation().ok() == seen => {}
                    Ok(()) => due = due.min(Instant::now() + QUIET),
                    Err(RecvTimeoutError::Timeout) => {
                        seen = yard.library.state.latest_operation().ok();
                        // What goes wrong shows in the remote's status.
                        let _ = sync_all(&yard);
                        due = Instant::now() + interval;
                    }
                    Err(RecvTimeoutError::Disconnected) => return Some(()),
                }
            }
        });
    }
    sender
}

pub fn sync_all(yard: &Yard) -> Result<()> {
    recovery::reconnect(yard)?;
    let _scratch = maintenance::hold_scratch(&yard.library.config);
    let options = Options { in_background: true, ..Options::default() };
    let call = Call::new(&yard.library, &options, api::SyncRemotes::NAME);
    remotes::for_each_remote(&yard.library, |remote| {
        if remote.background && !remotes::is_paused(&yard.library, &remote)? {
            let _ = yard.library.repo.for_one_call(|| sync_one(&call, &remote));
        }
        Ok(())
    })
}
