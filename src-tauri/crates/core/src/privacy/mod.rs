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
pub use tokens::{blanked, tokens_in, without_tokens};
