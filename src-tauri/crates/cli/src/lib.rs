//! Skillyard's command line.
