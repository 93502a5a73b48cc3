//! What the parts of one fetch share: limits, progress and cancelling.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use reqwest::blocking::Client;
use tempfile::TempDir;

use crate::error::{Error, Result, cannot};
use crate::{Context, http};

const MAX_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: u64 = 500_000;
const AT_A_TIME: usize = 4;
const DEFAULT_TIMEOUT_SECONDS: u32 = 60;

/// An environment variable, unless it is empty.
pub fn setting<'a>(env: &'a BTreeMap<String, String>, name: &str) -> Option<&'a str> {
    env.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
}

/// How long a server may stay silent. A slow transfer that keeps moving never times out.
pub fn timeout(env: &BTreeMap<String, String>) -> Duration {
    timeout_or(env, DEFAULT_TIMEOUT_SECONDS)
}

pub fn timeout_or(env: &BTreeMap<String, String>, usual_seconds: u32) -> Duration {
    let seconds = setting(env, "SKILLYARD_FETCH_TIMEOUT").and_then(|text| text.parse().ok());
    Duration::from_secs(seconds.filter(|seconds| *seconds > 0).unwrap_or(usual_seconds).into())
}

pub struct Job<'a> {
    pub context: &'a Context<'a>,
    /// Whether Git LFS pointers are replaced by their files.
    pub fetches_large_files: bool,
    received: Mutex<u64>,
    unpacked: AtomicU64,
    entries: AtomicU64,
    client: OnceLock<Client>,
}

impl<'a> Job<'a> {
    pub fn start(context: &'a Context<'a>) -> Result<Self> {
        let (received, unpacked, entries, client) = Default::default();
        let job = Self { context, fetches_large_files: true, received, unpacked, entries, client };
        job.check_cancelled()?;
        Ok(job)
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.context.cancelled.load(Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }

    pub fn setting(&self, name: &str) -> Option<&'a str> {
        setting(self.context.env, name)
    }

    pub fn timeout(&self) -> Duration {
        timeout(self.context.env)
    }

    pub fn client(&self) -> Result<&Client> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        let client = http::client(self)?;
        Ok(self.client.get_or_init(|| client))
    }

    /// The path has its links resolved, so that callers can compare resolved paths with it.
    pub fn temp_dir(&self) -> Result<TempDir> {
        dunce::canonicalize(self.context.scratch)
            .and_then(|scratch| tempfile::Builder::new().prefix("fetch-").tempdir_in(scratch))
            .map_err(|cause| Error::io(cannot::MAKE_A_FOLDER_IN, self.context.scratch.display(), cause))
    }

    /// Counts and reports downloaded bytes. `to_come` is what remains of the whole fetch, if known.
    pub fn receive(&self, source: &str, bytes: u64, to_come: Option<u64>) -> Result<()> {
        // Reporting under the lock keeps the numbers in order when downloads run side by side.
        let mut received = self.received.lock().unwrap_or_else(PoisonError::into_inner);
        *received += bytes;
        let total = to_come.map(|rest| received.saturating_add(rest));
        if total.unwrap_or(*received) > MAX_BYTES {
            return Err(Error::too_large(source, phrase!("2 GiB downloaded")));
        }
        (self.context.progress)(*received, total);
        Ok(())
    }

    /// Fails if this many more bytes would not fit.
    pub fn check_room(&self, source: &str, bytes: u64) -> Result<()> {
        if self.unpacked.load(Relaxed).saturating_add(bytes) > MAX_BYTES {
            return Err(Error::too_large(source, phrase!("2 GiB unpacked")));
        }
        Ok(())
    }

    /// Counts one entry against the limits, before it is written.
    pub fn reserve(&self, source: &str, bytes: u64) -> Result<()> {
        self.check_cancelled()?;
        self.check_room(source, bytes)?;
        self.unpacked.fetch_add(bytes, Relaxed);
        if self.entries.fetch_add(1, Relaxed) >= MAX_ENTRIES {
            return Err(Error::too_large(source, phrase!("500,000 files and folders")));
        }
        Ok(())
    }

    /// Maps `items` a few at a time, keeping their order. No new item is started after a failure.
    pub fn each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let failed = AtomicBool::new(false);
        let worker = || {
            let mut done = Vec::new();
            while !failed.load(Relaxed) {
                let position = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(position) else { break };
                let result = self.check_cancelled().and_then(|()| work(item));
                failed.fetch_or(result.is_err(), Relaxed);
                done.push((position, result));
            }
            done
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (0..AT_A_TIME.min(items.len())).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().flat_map(|w| w.join().unwrap_or_else(|p| panic::resume_unwind(p))).collect()
        });
        self.check_cancelled()?;
        results.sort_by_key(|(position, _)| *position);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
