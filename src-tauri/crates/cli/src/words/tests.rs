//! The catalogs must be of what the command line says.

use super::catalog::own_entries;
use skillyard_skill::inventory;
use std::collections::BTreeSet;

pub struct Said {
    pub text: &'static str,
    /// The slots that its caller fills, unless it is only a key.
    pub given: &'static [&'static [&'static str]],
}

inventory::collect!(Said);

fn slots(text: &str) -> BTreeSet<&str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
}

/// `help` are the texts that clap has.
pub fn assert_translated(help: BTreeSet<String>) {
    let mut said = help;
    said.extend(inventory::iter::<Said>().map(|said| said.text.to_owned()));
    let known: BTreeSet<String> = own_entries().into_iter().map(|(key, _)| key).collect();
    let missing: Vec<_> = said.difference(&known).map(|key| format!("  {key:?}: \"\",")).collect();
    let unused: Vec<_> = known.difference(&said).map(|key| format!("  {key:?}")).collect();
    assert!(
        missing.is_empty() && unused.is_empty(),
        "Add these to ui/src/text/zh-CN/cli-*.json:\n{}\nTake these out:\n{}",
        missing.join("\n"),
        unused.join("\n")
    );
}

#[test]
fn each_text_is_translated_once_and_keeps_its_slots() {
    let mut seen = BTreeSet::new();
    for (key, text) in own_entries() {
        assert!(!text.is_empty() && slots(&key) == slots(&text), "{key:?} is {text:?}");
        assert!(seen.insert(key.clone()), "{key:?} is in two files");
    }
}

#[test]
fn each_slot_is_given_a_value() {
    for Said { text, given } in inventory::iter::<Said>() {
        let mut wanted = slots(text);
        // `print::sentence` fills it.
        wanted.remove("subject");
        assert!(given.iter().all(|given| wanted == given.iter().copied().collect()), "{text}");
    }
}
