//! The versions and files that a request names, and what differs between two.

use crate::Result;
use crate::api::{Code, Diff};
use crate::library::catalog::DRAFT;
use crate::library::drafts::states;
use crate::library::{Library, diff, drafts, sources};
use crate::storage::files::Listing;
use crate::storage::state::{Draft, SkillRecord, Version, VersionRef};

/// The skill's latest version, or the one that `label` names.
pub fn version_at(library: &Library, entry: &SkillRecord, label: Option<&str>) -> Result<VersionRef> {
    match (label, &entry.head) {
        (None, Some(head)) => Ok(head.clone()),
        (None | Some(DRAFT), _) => {
            let draft = drafts::require_draft(library, &entry.name)?;
            Ok(VersionRef { label: DRAFT.to_owned(), tree: drafts::draft_tree(library, &draft.name)? })
        }
        (Some(UPDATE), _) => {
            let mut offers = sources::current_offers(library)?;
            offers.retain(|(offered, _)| offered.name == entry.name);
            offers.sort_by_key(|(offered, _)| offered.id != entry.id);
            match offers.into_iter().find_map(|(_, offer)| offer.to) {
                Some(upstream) => Ok(VersionRef::imported(&upstream.tree)),
                None => refuse!(
                    Code::NoUpdate,
                    "No update of {name} is known.",
                    "Check for updates.",
                    name = entry.name
                ),
            }
        }
        (Some(label), _) if label.starts_with(states::PREFIX) => {
            Ok(VersionRef { label: label.to_owned(), tree: states::find(library, &entry.name, label)?.tree })
        }
        (Some(label), _) => Ok(library.require_version(entry, label)?.head()),
    }
}

/// Stands for what the last update check found.
const UPDATE: &str = "update";

pub fn files_at(library: &Library, entry: &SkillRecord, label: Option<&str>) -> Result<Listing> {
    library.repo.listing(&version_at(library, entry, label)?.tree)
}

/// The version before `head`, or for a first one what it is based on.
fn before(library: &Library, entry: &SkillRecord, head: &VersionRef) -> Result<Option<VersionRef>> {
    let own = library.typed_version(entry, &head.label)?.filter(|version| version.tree == head.tree);
    let Some(version) = own.or(library.version_with(&entry.name, head)?) else { return Ok(None) };
    let versions = library.versions(&SkillRecord { id: version.entry.clone(), ..entry.clone() })?;
    let earlier = versions.iter().skip_while(|other| other.label != version.label).nth(1).map(Version::head);
    let base = version.base.filter(|base| library.repo.has(&base.tree));
    Ok(earlier.or(base.map(|base| VersionRef { label: base.label, tree: base.tree })))
}

/// By default the latest version and the draft, or else the previous version and the latest.
pub fn versions_to_compare(
    library: &Library,
    entry: &SkillRecord,
    from: Option<&str>,
    to: Option<&str>,
) -> Result<(Option<VersionRef>, VersionRef)> {
    let to_label = to.or(library.state.get::<Draft>(&entry.name)?.map(|_| DRAFT));
    let to = version_at(library, entry, to_label)?;
    let from = match (from, to_label) {
        (Some(_), _) => Some(version_at(library, entry, from)?),
        (None, Some(DRAFT)) => library.followed_by(&drafts::require_draft(library, &entry.name)?)?,
        (None, Some(UPDATE)) => {
            let mut offers = sources::current_offers(library)?.into_iter();
            let offered = offers.find(|(_, offer)| offer.to.as_ref().is_some_and(|it| it.tree == to.tree));
            offered.and_then(|(offered, _)| offered.head)
        }
        (None, _) => before(library, entry, &to)?,
    };
    Ok((from, to))
}

pub fn compare(library: &Library, from: Option<VersionRef>, to: VersionRef) -> Result<Diff> {
    let old = from.as_ref().map(|from| library.repo.listing(&from.tree)).transpose()?.unwrap_or_default();
    let files = diff::between(&library.repo, &old, &library.repo.listing(&to.tree)?)?;
    Ok(Diff { from: from.map(|from| from.label), to: to.label, files })
}
