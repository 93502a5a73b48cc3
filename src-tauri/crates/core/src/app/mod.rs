//! The open Library, the table of operations, recovery, and the threads of a running app.

mod follow;
mod lookout;
mod operations;
mod recovery;
mod service;
mod syncing;
mod upkeep;
mod watch;
mod watcher;
mod yard;

#[cfg(test)]
pub use follow::follow;
pub use operations::{Runnable, dispatch};
pub use service::Service;
#[cfg(test)]
pub use syncing::sync_all;
pub use yard::Yard;
