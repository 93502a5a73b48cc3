//! What a lock, a hand-off or a remote must hold in a field before it may become part of a path.

/// Of a git object.
pub fn is_id(text: &str) -> bool {
    pattern!(r"\A[0-9a-f]{40}\z").is_match(text)
}

/// Of a version.
pub fn is_label(text: &str) -> bool {
    pattern!(r"\A[0-9A-Za-z][0-9A-Za-z.+-]{0,63}\z").is_match(text)
}
