//! The names that Windows cannot give a file.

/// Whether Windows can hold each part of this relative path with `/`. The answer is the same on every system.
pub fn suits_windows(path: &str) -> bool {
    path.split('/').filter(|part| !matches!(*part, "." | "..")).all(|name| {
        !name.ends_with(['.', ' '])
            && !name.contains(|c| c < ' ' || r#"<>:"\|?*"#.contains(c))
            && !is_device(name)
    })
}

/// Writing to one succeeds, and leaves no file.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || port.is_some_and(|port| matches!(port.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}

#[cfg(test)]
mod tests {
    use super::suits_windows;

    #[test]
    fn devices_reserved_characters_and_trailing_dots_do_not_suit() {
        for path in ["CON", "a/nul.txt", "Aux .tar.gz", "com1/x", "a.", "a /b", "a:b", "why?", r"a\b", "a\tb"]
        {
            assert!(!suits_windows(path), "{path}");
        }
        for path in ["console.md", "./a/.nul", "com10", "a b/c.d", "周报/模板.md", "scripts/"] {
            assert!(suits_windows(path), "{path}");
        }
    }
}
