//! Beyond one machine: the user's own remote, and their teams'.

pub mod manage;
pub mod membership;
pub mod news;
pub mod renaming;
pub mod requests;
pub mod share;
pub mod site;

mod branch;
mod bundle_bucket;
mod contact;
mod personal;
mod team;

pub use bundle_bucket::{Stored, key};
pub use personal::{compare_all_again, is_paused};
pub use team::{Bucket, admit_from_team, fetch_again, hear_of_withdrawals, obtain};

use crate::api::{Code, Outcome};
use crate::config::network::with_network;
use crate::library::remotes::{self, Remote};
use crate::library::{Library, noticing};
use crate::write::{Call, permissions, purge, repair};
use crate::{Config, Error, Options, Result};
use skillyard_fetch::bucket::Address;
use std::fs::TryLockError;

/// How often a sync starts over because someone else pushed first.
pub const ATTEMPTS: usize = 12;

/// What one sync with one remote did.
#[derive(Default)]
pub struct Exchange {
    /// The operation that changed the Library, if any.
    pub outcome: Option<Outcome>,
    /// Names of skills.
    pub received: Vec<String>,
    pub sent: Vec<String>,
}

/// Visits each remote once. They are read again each time, since the user's own brings their teams'.
pub fn for_each_remote(library: &Library, mut session: impl FnMut(Remote) -> Result<()>) -> Result<()> {
    let mut visited = Vec::new();
    while let Some(remote) =
        remotes::remotes(library)?.into_iter().find(|remote| !visited.contains(&remote.id))
    {
        visited.push(remote.id.clone());
        session(remote)?;
    }
    Ok(())
}

/// The address to record for what the user typed.
pub fn checked_url(config: &Config, typed: &str, is_team: bool) -> Result<String> {
    if !Address::is_meant(typed) {
        return with_network(config, &Options::default(), |it| skillyard_fetch::remote_url(typed, it));
    }
    if !is_team {
        let hint = phrase!("Add it as a team's remote, or use a git repository.");
        refuse!(
            Code::InvalidRemote,
            "An S3 bucket can hold a team's skills, but cannot sync your own machines.",
            hint
        );
    }
    Ok(Address::parse(typed)?.to_string())
}

/// An author as a part of a path on a remote.
pub fn user_name(author: &str) -> String {
    skillyard_skill::link_name(author).unwrap_or_else(|| "someone".to_owned())
}

pub fn always_behind(remote: &Remote) -> Error {
    let message = phrase!("{remote} changed again each time before the push arrived.");
    problem!(Code::RemoteBusy, message, "Nothing is lost. Sync again.", remote = remote.id).into()
}

/// One sync at a time among all processes. It is not the writers' lock, so nobody waits on the network.
fn sync_lock(config: &Config) -> Result<fs_err::File> {
    Ok(fs_err::OpenOptions::new().create(true).append(true).read(true).open(config.home.join("sync.lock"))?)
}

/// Waits for the sync that is under way, and keeps others waiting until it is dropped.
pub fn hold_syncs(config: &Config) -> Result<fs_err::File> {
    let lock = sync_lock(config)?;
    lock.file().lock()?;
    Ok(lock)
}

pub fn is_syncing(config: &Config) -> Result<bool> {
    Ok(matches!(sync_lock(config)?.file().try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Syncs with one remote, and keeps how that went.
pub fn sync_one(call: &Call, remote: &Remote) -> Result<Exchange> {
    exchange_with(call, remote, || {
        repair::past_damage(call.library(), String::new, || {
            // Git may meet the damage before anything is written.
            call.note_write();
            if remote.team { team::sync(call, remote) } else { personal::sync(call, remote) }
        })
    })
}

/// Does `work` as the one sync of the moment, and keeps how it went.
pub fn exchange_with(
    call: &Call,
    remote: &Remote,
    work: impl FnOnce() -> Result<Exchange>,
) -> Result<Exchange> {
    let library = call.library();
    permissions::require_permission_early(call)?;
    let lock = hold_syncs(&library.config)?;
    if call.options.in_background {
        // So that the window shows the sync while it lasts.
        noticing::announce(library);
    }
    let exchange = work();
    if !call.options.dry_run {
        purge::erase_what_came_back(library)?;
    }
    if call.options.dry_run || exchange.as_ref().is_err_and(|error| error.problem().code == Code::Cancelled) {
        return exchange;
    }
    let mut contact = remotes::contact(library, remote)?;
    let outcome = exchange.as_ref().ok().and_then(|exchange| exchange.outcome.as_ref());
    contact.problem =
        exchange.as_ref().err().map(Error::problem).or(outcome.and_then(|it| it.failures.first())).cloned();
    if contact.problem.is_none() {
        contact.synced_at = Some((library.config.clock)());
    }
    let warnings = outcome.map(|outcome| outcome.warnings.clone()).unwrap_or_default();
    if !warnings.is_empty() || !call.options.in_background {
        contact.warnings = warnings;
    } else {
        // What can be mended may have been, and if not, `doctor` still shows it.
        contact.warnings.retain(|warning| warning.fixes.is_empty());
    }
    contact.operation = library.state.latest_operation()?;
    library.state.put_unlogged(&contact)?;
    drop(lock);
    noticing::announce(library);
    exchange
}
