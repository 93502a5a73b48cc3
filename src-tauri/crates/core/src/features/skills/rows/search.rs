//! Searching the Library.

use super::{Rows, RowsMemory};
use crate::Result;
use crate::api::Skill;
use crate::config::memory::locked;
use crate::library::Library;

/// How a skill answers a query, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    AllInName,
    /// Each word is in its name, or among the user's own tags, sets and notes.
    Labelled,
    /// It has all the words, and one of them in its name.
    OneInName,
    Words,
    PartOfWord,
}

/// A swap of two letters, or one too many, too few or wrong. A long word may have two.
fn is_typo_of(typed: &str, word: &str) -> bool {
    let allowed = if typed.len() < 8 { 1 } else { 2 };
    typed.len() > 2
        && typed.len().abs_diff(word.len()) <= allowed
        && strsim::osa_distance(typed, word) <= allowed
}

fn has_all_but_for_typos(text: &str, terms: &[&str]) -> bool {
    let words = || text.split(|c: char| !c.is_alphanumeric());
    let parts = terms.iter().flat_map(|term| term.split('-'));
    parts.into_iter().all(|term| words().any(|word| word.starts_with(term) || is_typo_of(term, word)))
}

fn labels_of(skill: &Skill) -> String {
    format!("{} {} {}", skill.tags.join(" "), skill.sets.join(" "), skill.note).to_lowercase()
}

impl Rows {
    /// Best first.
    pub fn search(&self, library: &Library, text: &str) -> Result<impl Iterator<Item = &Skill> + use<'_>> {
        self.make_searchable(library)?;
        let text = text.to_lowercase();
        let terms: Vec<_> = text.split_whitespace().collect();
        let whole_name = terms.join("-");
        let scores = library.index.search(&text)?;
        let is_asked = |word: &str| word.len() > 2 && terms.contains(&word);
        let mut found = Vec::new();
        for row in &self.all {
            let (skill, Some((number, text))) = (&*row.skill, row.searchable.get()) else { continue };
            let score = scores.get(*number).copied().unwrap_or_default();
            let starts_a_word = |term: &&str| skill.name.split('-').any(|word| word.starts_with(term));
            let has_labels = !skill.tags.is_empty() || !skill.sets.is_empty() || !skill.note.is_empty();
            let is_labelled = |term: &&str| starts_a_word(term) || labels_of(skill).contains(term);
            let fit = match () {
                () if skill.name == whole_name => Fit::Name,
                () if terms.iter().all(starts_a_word) => Fit::AllInName,
                () if has_labels && terms.iter().all(is_labelled) => Fit::Labelled,
                () if score > 0.0 && skill.name.split('-').any(is_asked) => Fit::OneInName,
                () if score > 0.0 => Fit::Words,
                () if terms.iter().all(|term| text.contains(term)) => Fit::PartOfWord,
                () => continue,
            };
            let score = if fit == Fit::Name { 0.0 } else { score };
            found.push((fit, score, skill));
        }
        if found.is_empty() {
            for row in &self.all {
                if has_all_but_for_typos(&row.skill.name, &terms) {
                    found.push((Fit::AllInName, 0.0, &*row.skill));
                } else if row.searchable.get().is_some_and(|(_, text)| has_all_but_for_typos(text, &terms)) {
                    found.push((Fit::Words, 0.0, &*row.skill));
                }
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        Ok(found.into_iter().map(|(.., skill)| skill))
    }

    fn make_searchable(&self, library: &Library) -> Result<()> {
        let memory = library.config.memory.of::<RowsMemory>();
        let _turn = locked(&memory.indexing);
        let new: Vec<_> = self.all.iter().filter(|row| row.searchable.get().is_none()).collect();
        let keys: Vec<_> = new.iter().map(|row| (row.tree.as_str(), row.skill.name.as_str())).collect();
        for (row, number) in new.iter().zip(library.index.numbers(&keys)?) {
            let Skill { name, title, description, .. } = &*row.skill;
            row.searchable.get_or_init(|| {
                (number, format!("{name} {title} {description} {}", labels_of(&row.skill)).to_lowercase())
            });
        }
        library.index.make_searchable(&library.repo)
    }
}
