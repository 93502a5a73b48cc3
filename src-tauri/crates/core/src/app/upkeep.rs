//! Work that a running app does ahead of need, on a thread to itself so that changes are still told at once.

use super::yard::Yard;
use crate::{Config, api};
use std::sync::mpsc::{Sender, channel};

/// Each message is a hint that the state has changed.
pub fn start(config: Config) -> Sender<()> {
    let (sender, hints) = channel();
    std::thread::spawn(move || {
        let yard = Yard::open(config).ok()?;
        // The list is then ready by the time that the window has loaded and asks for it.
        let _ = yard.run(api::GetOverview {});
        while hints.recv().is_ok() {
            hints.try_iter().for_each(drop);
            // The next change tries again.
            let _ = yard.run(api::SearchIds { text: "skill".to_owned() });
            let _ = yard.run(api::Collect { if_due: true, ..Default::default() });
        }
        Some(())
    });
    sender
}
