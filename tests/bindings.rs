//! The window's TypeScript types and its translations must be of what the core declares.

#[allow(dead_code, reason = "only its phrases are wanted")]
#[path = "../src-tauri/src/notices.rs"]
mod shell_notices;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

#[test]
fn the_bindings_are_up_to_date() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("ui/src/api/bindings.ts");
    let current = skillyard_core::api::typescript();
    if env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(&file, &current).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == current,
        "ui/src/api/bindings.ts is stale: run `make bindings`"
    );
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds collect their phrases")]
fn each_language_has_the_phrases_of_the_core_and_no_others() {
    let phrases = skillyard_skill::inventory::iter::<skillyard_skill::Phrase>();
    let said: BTreeSet<String> = phrases.map(|phrase| phrase.english().to_owned()).collect();
    let text = Path::new(env!("CARGO_MANIFEST_DIR")).join("ui/src/text");
    let languages: Vec<_> = entries(&text).filter(|path| path.is_dir()).collect();
    assert!(!languages.is_empty());

    for language in languages {
        let files = entries(&language)
            .filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with("core-"));
        let translated: BTreeSet<String> = files.flat_map(|file| catalog(&file).into_keys()).collect();
        let missing: Vec<_> = said
            .difference(&translated)
            .filter(|key| has_words(key))
            .map(|key| format!("  {key:?}: \"\","))
            .collect();
        let unused: Vec<_> = translated.difference(&said).map(|key| format!("  {key:?}")).collect();
        assert!(
            missing.is_empty() && unused.is_empty(),
            "Add these to {}/core-*.json:\n{}\nTake these out:\n{}",
            language.display(),
            missing.join("\n"),
            unused.join("\n")
        );
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn catalog(file: &Path) -> BTreeMap<String, String> {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn has_words(phrase: &str) -> bool {
    let slot = regex::Regex::new(r"\{\w+\}").unwrap();
    slot.replace_all(phrase, "").contains(char::is_alphabetic)
}
