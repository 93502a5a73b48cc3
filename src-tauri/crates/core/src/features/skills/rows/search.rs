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
    /// It has all the words, and one of them in its name.
    OneInName,
    Words,
    PartOfWord,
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
            let (skill, Some((number, text))) = (&row.skill, row.searchable.get()) else { continue };
            let score = scores.get(*number).copied().unwrap_or_default();
            let starts_a_word = |term: &&str| skill.name.split('-').any(|word| word.starts_with(term));
            let fit = match () {
                () if skill.name == whole_name => Fit::Name,
                () if terms.iter().all(starts_a_word) => Fit::AllInName,
                () if score > 0.0 && skill.name.split('-').any(is_asked) => Fit::OneInName,
                () if score > 0.0 => Fit::Words,
                () if terms.iter().all(|term| text.contains(term)) => Fit::PartOfWord,
                () => continue,
            };
            let score = if fit == Fit::Name { 0.0 } else { score };
            found.push((fit, score, skill));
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
            let Skill { name, title, description, .. } = &row.skill;
            row.searchable.get_or_init(|| (number, format!("{name} {title} {description}").to_lowercase()));
        }
        library.index.make_searchable(&library.repo)
    }
}
