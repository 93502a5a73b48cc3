//! Secrets stay at home. [`Screen`] decides what enters the Library, [`leaving`] what goes out of it, and [`purge`]
//! takes out what should never have got in.

mod entering;
mod ignoring;
pub mod leaving;
mod names;
pub mod notices;
pub mod purge;
mod records;
mod rules;
mod serving;
mod tokens;

pub use entering::{Folder, Private, Screen};
pub use records::{Allowed, Purged, Rewritten};
pub use tokens::{blanked, has_known_token, without_tokens};

/// For notes, reasons and requests, which go to remotes and cannot be purged.
pub fn refuse_tokens_in(typed: &str) -> crate::Result<()> {
    if blanked(typed) != typed {
        let hint = "Take it out: this text goes wherever the skill goes.";
        refuse!("secret_in_text", "The text has what looks like a token.", hint);
    }
    Ok(())
}
