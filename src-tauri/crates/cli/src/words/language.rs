//! Which language is spoken.

use crate::terminal::wants_json;
use std::cell::Cell;
use std::env;
use std::sync::LazyLock;

/// The first that is set decides.
const VARIABLES: [&str; 4] = ["SKILLYARD_LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"];

static IS_CHINESE: LazyLock<bool> = LazyLock::new(|| {
    let tag = VARIABLES.into_iter().find_map(|name| env::var(name).ok().filter(|tag| !tag.is_empty()));
    tag.or_else(of_system).is_some_and(|tag| is_simplified_chinese(&tag)) && !wants_json()
});

thread_local! {
    static IS_FOR_PROGRAM: Cell<bool> = const { Cell::new(false) };
}

pub fn is_english() -> bool {
    !*IS_CHINESE || IS_FOR_PROGRAM.get()
}

/// For text that a program reads.
pub fn in_english<T>(write: impl FnOnce() -> T) -> T {
    let before = IS_FOR_PROGRAM.replace(true);
    let written = write();
    IS_FOR_PROGRAM.set(before);
    written
}

/// The first of the system's languages that we speak.
#[cfg(any(windows, target_os = "macos"))]
fn of_system() -> Option<String> {
    sys_locale::get_locales().find(|tag| tag.starts_with("en") || is_simplified_chinese(tag))
}

#[cfg(not(any(windows, target_os = "macos")))]
fn of_system() -> Option<String> {
    None
}

/// Takes `zh-Hans-CN` as well as `zh_CN.UTF-8`.
fn is_simplified_chinese(tag: &str) -> bool {
    let tag = tag.to_lowercase();
    let (name, encoding) = tag.split_once('.').unwrap_or((&tag, "utf-8"));
    let mut parts = name.split(['-', '_', '@']);
    // We write UTF-8, which a terminal that is set to GBK would garble.
    encoding.starts_with("utf")
        && parts.next() == Some("zh")
        && matches!(parts.next(), None | Some("hans" | "cn" | "sg" | "my"))
}

#[test]
fn only_simplified_chinese_in_unicode_counts() {
    for tag in ["zh", "zh-CN", "zh_CN.UTF-8", "zh_SG.utf8", "zh-Hans-HK"] {
        assert!(is_simplified_chinese(tag), "{tag}");
    }
    for tag in ["en", "C.UTF-8", "zh_TW.UTF-8", "zh-Hant-CN", "zh_CN.GBK", "zhx"] {
        assert!(!is_simplified_chinese(tag), "{tag}");
    }
}
