//! Siblings that a skill's new version needs, and its last one did not.

use crate::Result;
use crate::api::{self, FixKind, Problem};
use crate::present;
use crate::state::{Entry, Install, Source};
use crate::write::Transaction;

impl Transaction<'_> {
    /// Installs those that the Library has, and names the others. `before` is the tree that the entry had. What that
    /// needed already, the user may have declined.
    pub fn meet_new_needs(&mut self, entry: &Entry, before: &str) -> Result<()> {
        let needs = |tree| -> Result<Vec<_>> {
            let siblings = self.index.card(&self.repo, tree, &entry.name)?.siblings.into_iter();
            Ok(siblings.filter(|it| it.is_needed).map(|it| it.name).collect())
        };
        let (old, mut new) = (needs(before)?, needs(entry.tree().unwrap_or(before))?);
        new.retain(|name| !old.contains(name));
        if new.is_empty() || self.state.get::<Install>(&entry.name)?.is_none() {
            return Ok(());
        }
        self.supply_siblings(std::slice::from_ref(&entry.name), &old)?;
        for name in new {
            self.lacking_sibling(entry, &name)?.into_iter().for_each(|problem| self.warn(problem));
        }
        Ok(())
    }

    fn lacking_sibling(&self, entry: &Entry, name: &str) -> Result<Option<Problem>> {
        let Some(source) = self.state.get::<Source>(entry.source.as_deref().unwrap_or_default())? else {
            return Ok(None);
        };
        let others = self.entries_from(&source.id)?;
        if others.iter().any(|other| other.name == name) || !self.contents(&source.id)?.has(name) {
            return Ok(None);
        }
        let lacks =
            |message, hint| problem!("sibling_missing", message, hint, name = entry.name, other = name);
        let problem = match others.iter().find(|other| other.name_upstream() == name) {
            Some(renamed) => {
                let (skills, alias) = (vec![renamed.id.clone()], Some(name.to_owned()));
                lacks(
                    "{name} now needs {other}, which is called {here} here.",
                    "Install it under that name too.",
                )
                .with("here", &renamed.name)
                .with_fix(FixKind::Install, api::Install { skills, alias, ..Default::default() })
            }
            None => {
                let (source, skills) = (present::source(&source).address, vec![name.to_owned()]);
                lacks(
                    "{name} now needs {other}, which is not in your Library.",
                    "Add it from the same source.",
                )
                .with_fix(FixKind::Add, api::Add { source, skills, install: true, ..Default::default() })
            }
        };
        Ok(Some(problem.about(&entry.name)))
    }
}
