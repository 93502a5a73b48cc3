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
        let old = self.needs(&entry.name, before)?;
        let mut new = self.needs(&entry.name, entry.tree().unwrap_or(before))?;
        new.retain(|name| !old.contains(name));
        if new.is_empty() || self.state.get::<Install>(&entry.name)?.is_none() {
            return Ok(());
        }
        // A renamed skill keeps its name here, for whatever counts on that, and gets the new one too.
        for renamed in self.entries_from(entry.source.as_deref().unwrap_or_default())? {
            let name = renamed.name_upstream();
            if new.iter().any(|it| it == name) && self.holder(name)?.is_none() {
                self.alias(&renamed, name)?;
                let message = "{here} is called {other} in its source now, and {name} needs it by that name. So you have both.";
                let hint = "Remove {here} if nothing else needs it.";
                self.warn(
                    problem!(
                        "sibling_renamed",
                        message,
                        hint,
                        name = entry.name,
                        other = name,
                        here = renamed.name
                    )
                    .note(),
                );
            }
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
        let (message, hint) =
            ("{name} now needs {other}, which is not in your Library.", "Add it from the same source.");
        let (source, skills) = (present::source(&source).address, vec![name.to_owned()]);
        let add = api::Add { source, skills, install: true, ..Default::default() };
        let problem = problem!("sibling_missing", message, hint, name = entry.name, other = name);
        Ok(Some(problem.with_fix(FixKind::Add, add).about(&entry.name)))
    }
}
