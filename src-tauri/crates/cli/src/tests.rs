//! The shape of this crate, read from its source.

use std::path::Path;

/// Each uses only those before it.
const MODULES: &str =
    "terminal words interrupt arguments print ask progress editor child session commands help";

fn code_under(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| code_under(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let modules: Vec<_> = MODULES.split(' ').collect();
    for (position, module) in modules.iter().enumerate() {
        let code = code_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
        for path in code.split("crate::").skip(1) {
            let end = if path.starts_with('{') { path.find('}') } else { path.find([':', ';']) };
            let mut names = path[..end.unwrap()].split(|c: char| !c.is_alphanumeric() && c != '_');
            let later = names.find(|name| modules[position + 1..].contains(name));
            assert_eq!(later, None, "{module} uses it");
        }
    }
}
