//! How a front end wants one call carried out.

use super::{Phase, Progress};
use crate::api::Code;
use crate::{Result, api};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Answer as the operation would, and change nothing.
    pub dry_run: bool,
    /// Move files that are in the way of a skill to a backup, instead of refusing.
    pub move_aside: bool,
    /// Approve versions that would otherwise wait, as part of the operation.
    pub consent: api::Consent,
    pub on_flagged: api::OnFlagged,
    /// Set it to stop the operation. Once it has begun to write, it finishes.
    pub cancelled: Arc<AtomicBool>,
    /// Nobody asked for it, so it approves nothing.
    pub(crate) in_background: bool,
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Options {
    pub(crate) fn report(&self, phase: Phase, done: u64, total: Option<u64>) {
        if let Some(progress) = &self.progress {
            progress(Progress { phase, done, total, sign_in: None });
        }
    }

    pub(crate) fn report_sign_in(&self, step: api::SignInStep) {
        if let Some(progress) = &self.progress {
            progress(Progress { phase: Phase::SigningIn, done: 0, total: None, sign_in: Some(step) });
        }
    }

    pub(crate) fn stop_if_cancelled(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            refuse!(Code::Cancelled, "Cancelled. Nothing was changed.", "");
        }
        Ok(())
    }
}
