//! The conflicts that taking an update would leave, found by the same merges with nothing kept.

use crate::files::Listing;
use crate::folders::checkout::checkout_of;
use crate::folders::{Scopes, Target, versions};
use crate::state::{Draft, Entry, Head, Place, Work};
use crate::{Result, Yard, merge};
use std::collections::BTreeSet;

impl Yard {
    /// The files in which `tree` conflicts with the user's draft, own version or changes in place.
    pub(crate) fn conflicts_with(&self, scopes: &Scopes, entry: &Entry, tree: &str) -> Result<Vec<String>> {
        // What cannot be read is told of when the update is applied.
        let mut files = self.conflicts_in_own_work(entry, tree).unwrap_or_default();
        if self.holds_its_name(entry)? {
            for assignment in versions(self, scopes, &entry.name)? {
                if assignment.pin.is_some() || !matches!(assignment.target, Some(Target::Version(_))) {
                    continue;
                }
                let places = self.state.placed::<Place>(&entry.name, &assignment.scope)?;
                for place in places.iter().filter(|place| place.is_there()) {
                    let Some(work) = &place.work else { continue };
                    let checkout =
                        checkout_of(self, place, work, &Work { base: Head::imported(tree), ..work.clone() });
                    files.extend(checkout.map(|checkout| checkout.conflicts).unwrap_or_default());
                }
            }
        }
        Ok(files.into_iter().collect())
    }

    fn conflicts_in_own_work(&self, entry: &Entry, tree: &str) -> Result<BTreeSet<String>> {
        let name = &entry.name;
        let edited = self.head_version(entry)?.and_then(|version| version.edited);
        let base = match (self.own_base(name)?.filter(|base| base.entry == entry.id), edited) {
            (Some(base), Some(edited)) if entry.tree() == Some(&base.tree) => edited.original_hash,
            (Some(base), _) => Some(self.surviving(name, &base.tree)?),
            (None, Some(edited)) => edited.original_hash,
            (None, None) => return Ok(BTreeSet::new()),
        };
        let base = base.filter(|base| self.repo.seems_intact(base));
        let base = base.map_or(Ok(Listing::new()), |base| self.repo.listing(&base))?;
        let draft = self.state.get::<Draft>(name)?;
        let mut mine = if draft.is_some() { self.read_draft(name)?.0 } else { Listing::new() };
        if mine.is_empty() {
            let own = self.own_version(name)?.map(|version| version.tree);
            mine = self.repo.listing(own.as_deref().or(entry.tree()).unwrap_or_default())?;
        }
        let _ = self.repo.mend(&mut mine, name);
        let mut conflicts = draft.map(|draft| draft.conflicts).unwrap_or_default();
        merge::into_files(&self.repo, &mut mine, &mut conflicts, [&base, &self.repo.listing(tree)?])?;
        Ok(conflicts.into_keys().collect())
    }
}
