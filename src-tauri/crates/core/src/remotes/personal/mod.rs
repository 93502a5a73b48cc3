//! The user's own remote, which keeps their machines alike.

use super::{Exchange, Remote};
use crate::{Call, Result, Yard};

pub fn sync(_: &Call, remote: &Remote) -> Result<Exchange> {
    refuse!("unsupported", "{remote} cannot be synced yet.", "", remote = remote.id)
}

pub fn start_afresh(_: &Yard, _: &Remote) -> Result<()> {
    Ok(())
}

pub fn has_unsent(_: &Yard, _: &Remote) -> Result<bool> {
    Ok(true)
}

pub fn is_paused(_: &Yard, _: &Remote) -> Result<bool> {
    Ok(false)
}
