//! The whole Library as lists show it, and searching it.

use crate::api::Skill;
use crate::memory::{Kept, locked};
use crate::{Result, Yard};
use std::sync::Arc;

pub struct Rows {
    /// In name order, each with the tree that it is shown from.
    all: Vec<(Skill, String)>,
    /// Made at the first search: each row's number in the index, and its text in lower case.
    searchable: Kept<(), Vec<(usize, String)>>,
}

/// How a skill answers a query, best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Name,
    WordsOfName,
    Words,
    PartOfWord,
}

impl Yard {
    pub(crate) fn rows(&self) -> Result<Arc<Rows>> {
        let read = || Ok(Rows { all: self.skills(None)?, searchable: Kept::default() });
        self.config.memory.rows.get(self.revision()?, read)
    }
}

impl Rows {
    pub fn skills(&self) -> impl Iterator<Item = &Skill> {
        self.all.iter().map(|(skill, _)| skill)
    }

    /// Best first.
    pub fn search(&self, yard: &Yard, text: &str) -> Result<impl Iterator<Item = &Skill> + use<'_>> {
        let searchable = self.searchable.get((), || {
            let keys: Vec<_> =
                self.all.iter().map(|(skill, tree)| (tree.as_str(), skill.name.as_str())).collect();
            let texts =
                self.skills().map(|it| format!("{} {} {}", it.name, it.title, it.description).to_lowercase());
            Ok(yard.index.numbers(&keys)?.into_iter().zip(texts).collect())
        })?;
        let turn = locked(&yard.config.memory.indexing);
        yard.index.make_searchable(&yard.repo)?;
        drop(turn);
        let text = text.to_lowercase();
        let terms: Vec<_> = text.split_whitespace().collect();
        let (whole_name, scores) = (terms.join("-"), yard.index.search(&text)?);
        let mut found = Vec::new();
        for (skill, (number, text)) in self.skills().zip(&*searchable) {
            let score = scores.get(*number).copied().unwrap_or_default();
            let starts_a_word = |term: &&str| skill.name.split('-').any(|word| word.starts_with(term));
            let has_all = terms.iter().all(|term| text.contains(term));
            let fit = match () {
                () if skill.name == whole_name => Fit::Name,
                () if has_all && terms.iter().all(starts_a_word) => Fit::WordsOfName,
                () if score > 0.0 => Fit::Words,
                () if has_all => Fit::PartOfWord,
                () => continue,
            };
            let score = if fit == Fit::Name { 0.0 } else { score };
            found.push((fit, score, skill));
        }
        found.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        Ok(found.into_iter().map(|(.., skill)| skill))
    }
}
