//! The conflicts that taking an update would leave, found by the same merges with nothing kept.

use crate::Result;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::checkout::checkout_of;
use crate::deploy::folders::wanted::{Target, versions};
use crate::library::{Library, drafts, lost, merge};
use crate::storage::files::Listing;
use crate::storage::state::{Draft, Place, SkillRecord, VersionRef, Work};
use std::collections::BTreeSet;

/// The files in which `tree` conflicts with the user's draft, own version or changes in place.
pub fn conflicts_with(
    library: &Library,
    scopes: &Scopes,
    entry: &SkillRecord,
    tree: &str,
) -> Result<Vec<String>> {
    // What cannot be read is told of when the update is applied.
    let mut files = conflicts_in_own_work(library, entry, tree).unwrap_or_default();
    if library.holds_its_name(entry)? {
        for assignment in versions(library, scopes, &entry.name)? {
            if assignment.pin.is_some() || !matches!(assignment.target, Some(Target::Version(_))) {
                continue;
            }
            let places = library.state.placed::<Place>(&entry.name, &assignment.scope)?;
            for place in places.iter().filter(|place| place.is_there()) {
                let Some(work) = &place.work else { continue };
                let checkout = checkout_of(
                    library,
                    place,
                    work,
                    &Work { base: VersionRef::imported(tree), ..work.clone() },
                );
                files.extend(checkout.map(|checkout| checkout.conflicts).unwrap_or_default());
            }
        }
    }
    Ok(files.into_iter().collect())
}

fn conflicts_in_own_work(library: &Library, entry: &SkillRecord, tree: &str) -> Result<BTreeSet<String>> {
    let name = &entry.name;
    let edited = library.head_version(entry)?.and_then(|version| version.edited);
    let base = match (library.own_base(name)?.filter(|base| base.entry == entry.id), edited) {
        (Some(base), Some(edited)) if entry.tree() == Some(&base.tree) => edited.original_hash,
        (Some(base), _) => Some(lost::surviving(library, name, &base.tree)?),
        (None, Some(edited)) => edited.original_hash,
        (None, None) => return Ok(BTreeSet::new()),
    };
    let base = base.filter(|base| library.repo.seems_intact(base));
    let base = base.map_or(Ok(Listing::new()), |base| library.repo.listing(&base))?;
    let draft = library.state.get::<Draft>(name)?;
    let mut mine = if draft.is_some() { drafts::read_draft(library, name)?.0 } else { Listing::new() };
    if mine.is_empty() {
        let own = library.own_version(name)?.map(|version| version.tree);
        mine = library.repo.listing(own.as_deref().or(entry.tree()).unwrap_or_default())?;
    }
    let _ = library.repo.mend(&mut mine, name);
    let mut conflicts = draft.map(|draft| draft.conflicts).unwrap_or_default();
    merge::into_files(&library.repo, &mut mine, &mut conflicts, [&base, &library.repo.listing(tree)?])?;
    Ok(conflicts.into_keys().collect())
}
