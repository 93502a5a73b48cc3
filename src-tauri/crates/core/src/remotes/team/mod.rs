//! Libraries that a team shares.

use super::{Exchange, Remote};
use crate::write::Transaction;
use crate::{Call, Result};

pub fn sync(_: &Call, remote: &Remote) -> Result<Exchange> {
    refuse!("unsupported", "{remote} is a team's remote, which cannot be synced yet.", "", remote = remote.id)
}

pub fn leave(_: &mut Transaction, _: &Remote) -> Result<()> {
    Ok(())
}
