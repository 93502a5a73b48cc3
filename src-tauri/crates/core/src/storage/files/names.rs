//! Names that Linux can hold, and Windows or macOS cannot.

use super::Listing;
use crate::Result;
use crate::api::{Code, Problem};
use skillyard_fetch::suits_windows;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// As these systems' disks do, unless they were set up otherwise.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// The same for all names that Windows or macOS takes for one. Upper case joins `ß` with `ss`, and `ς` with `σ`.
pub fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_uppercase();
    }
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).nfd().collect()
}

/// Whether two different names are one on Windows or macOS.
pub fn are_twins(one: &str, other: &str) -> bool {
    one != other && folded(one) == folded(other)
}

/// A file's folders, from the top, and then the file.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn twins(files: &Listing) -> Option<Problem> {
    let mut seen = HashMap::new();
    let (one, other) = files.keys().flat_map(|path| steps(path)).find_map(|path| {
        let first = *seen.entry(folded(path)).or_insert(path);
        (first != path).then_some((first, path))
    })?;
    let message = phrase!(
        "{one} and {other} are the same name on Windows and macOS, so the skill cannot be used there."
    );
    Some(problem!(Code::TwinNames, message, "Rename one of them.", one = one, other = other).at(other))
}

fn reserved(path: &str) -> Option<Problem> {
    let message = phrase!("Windows cannot have a file called {path}, so the skill cannot be used there.");
    let hint = phrase!(
        r#"Rename it. Avoid < > : " \ | ? *, a dot or space at the end, and devices such as CON and NUL."#
    );
    (!suits_windows(path)).then(|| problem!(Code::ReservedName, message, hint, path = path).at(path))
}

/// Warnings, the same on every system, of the first name of each kind that another system could not hold.
pub fn unportable(files: &Listing) -> impl Iterator<Item = Problem> {
    twins(files).into_iter().chain(files.keys().find_map(|path| reserved(path))).map(Problem::warning)
}

/// Windows would write such a file to a device, into another file, or under another name.
pub fn require_fit_name(path: &str) -> Result<()> {
    cfg!(windows).then(|| reserved(path)).flatten().map_or(Ok(()), |problem| Err(problem.into()))
}

/// Refuses files that this system cannot hold, or not side by side.
pub fn require_fit(files: &Listing) -> Result<()> {
    files.keys().try_for_each(|path| require_fit_name(path))?;
    IGNORES_CASE.then(|| twins(files)).flatten().map_or(Ok(()), |problem| Err(problem.into()))
}
