//! Skillyard's library, state and links, behind one typed API.
