//! Turns a source of skills into a folder on disk.
