//! What an agent lists to its model, worked out from the disk by that agent's own rules. Nothing here writes
//! outside Skillyard's home.

mod agents;
mod fault;
mod found;
mod lint;
mod listing;
mod report;
mod scene;
mod search;
mod setting;
mod tokens;
mod why;
mod yaml;

#[cfg(test)]
mod tests;

pub use found::Found;
pub use lint::lint;
pub use scene::Scene;
pub use setting::Layers;
pub use tokens::{TOKENIZER, count_tokens};
