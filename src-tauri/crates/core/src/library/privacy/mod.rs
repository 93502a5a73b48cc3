//! Secrets stay at home. [`Screen`] decides what enters the Library, [`leaving`] what goes out of it, and [`purge`]
//! takes out what should never have got in.

pub mod leaving;
pub mod names;
pub mod notices;
pub mod purged_trees;

mod entering;
mod ignoring;
mod launches;
mod records;
mod rules;
mod tokens;

pub use entering::{Folder, Private, Screen};
pub use launches::{CONNECTION, UNSEEN, hidden, hidden_in, looks_random, looks_secret};
pub use records::{Allowed, Departure, Purged, Rewritten};
pub use tokens::{blanked, has_known_token, tokens_in, without_tokens};

use crate::Result;
use crate::api::Code;

/// For notes, reasons and requests, which go to remotes and cannot be purged.
pub fn refuse_tokens_in(typed: &str) -> Result<()> {
    if blanked(typed) != typed {
        let hint = phrase!("Take it out: this text goes wherever the skill goes.");
        refuse!(Code::SecretInText, "The text has what looks like a token.", hint);
    }
    Ok(())
}
