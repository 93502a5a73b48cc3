//! The stored formats. The rules are in the layers above.

pub mod backups;
pub mod cases;
pub mod contents;
pub mod databases;
pub mod files;
pub mod index;
pub mod jsonc;
pub mod lockfile;
pub mod manifest;
pub mod reopenable;
pub mod repo;
pub mod state;
pub mod steps;
pub mod tally;
pub mod test_results;
pub mod user_git;
pub mod valid;
pub mod write_lock;
