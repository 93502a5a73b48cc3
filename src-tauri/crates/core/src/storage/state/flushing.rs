//! Keeps each commit in order with the files that it tells of. SQLite's own flush at each commit would be many more
//! than that needs, and would not cover the files.

use crate::storage::files::{after_committing_records, flush_names};
use rusqlite::{Connection, ffi};
use std::ffi::{CStr, c_int, c_void};

pub fn keep_in_order(connection: &Connection) {
    // SAFETY: the hook is given the connection that calls it, which is open for as long as it can.
    unsafe { ffi::sqlite3_commit_hook(connection.handle(), Some(before_commit), connection.handle().cast()) };
}

/// Anything but 0 rolls the commit back.
unsafe extern "C" fn before_commit(connection: *mut c_void) -> c_int {
    // SAFETY: an open connection has a name for its main database, which is empty if that is in memory.
    let path = unsafe { CStr::from_ptr(ffi::sqlite3_db_filename(connection.cast(), c"main".as_ptr())) };
    if flush_names().is_err() {
        return 1;
    }
    after_committing_records(format!("{}-wal", path.to_string_lossy()).as_ref());
    0
}
