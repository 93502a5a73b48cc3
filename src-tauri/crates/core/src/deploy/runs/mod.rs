//! The runs that are going on, since folders must wait for them or follow them.

pub mod live;
pub mod records;

mod added_folder;

pub use added_folder::{POINTER, files_of, untouched_time};
