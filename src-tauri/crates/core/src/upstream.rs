//! How the skills in the Library continue in their source, and taking a new version from there.

mod behind;
mod commits;
mod contents;
mod forecast;
pub mod lfs;
mod needs;
mod renames;
mod succession;

pub use commits::Commits;

use crate::api::Origin;
use crate::files::is_within;
use crate::scan::{Candidate, ROOT, Scanned, with_network};
use crate::state::{
    Adoption, Base, Draft, EditedCopy, Entry, Head, Install, Offer, Record, Upstream, Version,
};
use crate::valid::is_id;
use crate::write::{Transaction, renamed_tree};
use crate::{Call, Result, Yard, merge, provenance};
use skillyard_fetch::{Context, Location};
use std::collections::{HashMap, HashSet};

/// Pairs each entry with what it is in the source now: the skill of its name at its place, else the one of
/// its name that moved, else the one that was renamed at its place.
fn by_name_or_place<'a>(entries: &[Entry], scanned: &'a Scanned) -> Vec<Option<&'a Candidate>> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    scanned.candidates.iter().for_each(|it| by_name.entry(it.name.as_str()).or_default().push(it));
    let by_path: HashMap<_, _> = scanned.candidates.iter().map(|it| (it.path.as_str(), it)).collect();
    let places: HashSet<_> =
        entries.iter().map(|entry| (entry.name_upstream(), entry.path.as_deref())).collect();
    let names: HashSet<_> = entries.iter().map(Entry::name_upstream).collect();
    let successor = |entry: &Entry| {
        let (name, path) = (entry.name_upstream(), entry.path.as_deref());
        let at_its_place = path.and_then(|path| by_path.get(path)).copied();
        if let Some(same) = at_its_place.filter(|candidate| candidate.name == name) {
            return Some(same);
        }
        // A scan of one folder cannot tell that a skill has left another.
        let was_looked_for = path.is_none_or(|path| is_within(path, &scanned.start));
        let is_unclaimed = |it: &&Candidate| {
            !places.contains(&(name, Some(it.path.as_str()))) && !entry.namesakes.contains(&it.path)
        };
        let moved =
            by_name.get(name).into_iter().flatten().copied().filter(|_| was_looked_for).find(is_unclaimed);
        moved.or(at_its_place.filter(|candidate| !names.contains(candidate.name.as_str())))
    };
    entries.iter().map(successor).collect()
}

/// Whether the scan passed over the entry's place, so that its absence proves nothing.
pub fn skipped_reason<'a>(entry: &Entry, scanned: &'a Scanned) -> Option<&'a str> {
    let path = entry.path.as_deref()?;
    let concerns = |skipped: &str| {
        let (folder, file) = skipped.rsplit_once('/').unwrap_or((ROOT, skipped));
        is_within(path, skipped) || folder == path && file.eq_ignore_ascii_case(skillyard_skill::SKILL_FILE)
    };
    scanned.skipped.iter().find(|skipped| concerns(&skipped.path)).map(|skipped| skipped.reason.as_str())
}

impl Upstream {
    pub fn differs_from(&self, entry: &Entry) -> bool {
        entry.tree() != Some(&self.tree) || entry.gone_upstream || self.moved_from(entry)
    }

    pub fn moved_from(&self, entry: &Entry) -> bool {
        entry.path.as_ref().is_some_and(|path| *path != self.path)
    }
}

impl Offer {
    /// Whether both tell of the same change, though perhaps from different commits.
    pub fn is_like(&self, other: &Self) -> bool {
        let [one, another] =
            [self, other].map(|it| (&it.from, it.to.as_ref().map(|to| (&to.tree, &to.path))));
        one == another
    }

    /// An update or an undo since the check makes it stale.
    pub fn is_current(&self, entry: &Entry) -> bool {
        entry.tree() == Some(&self.from)
            && self.to.as_ref().map_or(!entry.gone_upstream, |to| to.differs_from(entry))
    }
}

impl Yard {
    /// What each entry is in the source now. One that has neither its name nor its place is known by its text.
    pub(crate) fn successors<'a>(
        &self,
        entries: &[Entry],
        scanned: &'a Scanned,
    ) -> Result<Vec<Option<&'a Candidate>>> {
        let mut found = by_name_or_place(entries, scanned);
        renames::follow(self, entries, scanned, &mut found)?;
        Ok(found)
    }

    /// What the source has for `entry`, be that news or not.
    pub(crate) fn offer(
        &self,
        entry: &Entry,
        successor: Option<&Candidate>,
        scanned: &Scanned,
    ) -> Result<Offer> {
        let to = successor.map(|candidate| self.upstream(entry, candidate, scanned)).transpose()?;
        let pointers =
            successor.zip(to.as_ref()).map(|(candidate, to)| self.pointer_notices(candidate, &to.tree));
        Ok(Offer {
            entry: entry.id.clone(),
            name: entry.name.clone(),
            from: entry.tree().unwrap_or_default().to_owned(),
            pointers: pointers.transpose()?.unwrap_or_default(),
            to,
            commits: Commits::default(),
        })
    }

    pub(crate) fn current_offers(&self) -> Result<Vec<(Entry, Offer)>> {
        let mut current = Vec::new();
        for offer in self.state.all::<Offer>()? {
            let entry = self.state.get::<Entry>(&offer.entry)?.filter(|entry| offer.is_current(entry));
            current.extend(entry.map(|entry| (entry, offer)));
        }
        current.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        Ok(current)
    }

    /// What `entry` would become by taking `candidate`.
    pub(crate) fn upstream(
        &self,
        entry: &Entry,
        candidate: &Candidate,
        scanned: &Scanned,
    ) -> Result<Upstream> {
        let has_pointers = candidate.warnings.iter().any(|warning| warning.code == lfs::POINTER);
        let named = |tree: &String| {
            let current = entry.tree().filter(|_| has_pointers);
            let tree = current.map_or_else(|| Ok(tree.clone()), |it| self.with_known_contents(tree, it))?;
            if candidate.name == entry.name { Ok(tree) } else { renamed_tree(&self.repo, &tree, &entry.name) }
        };
        // An adopted copy is compared with what its author wrote.
        let (whole, as_written) = (named(&candidate.tree)?, named(&candidate.as_written)?);
        let mut tree = as_written.clone();
        // A copy that was adopted with edits differs from a source that has not changed.
        if let Some(mut version) = self.head_version(entry)?
            && let Some(edited) = &mut version.edited
            && let Some(hash) = &edited.original_hash
            && (*hash == tree || provenance::has_hash(&self.repo, &candidate.as_written, hash)?)
        {
            // Now the untouched files are known, and a later update can merge against them.
            edited.original_hash = Some(std::mem::replace(&mut tree, version.tree.clone()));
            self.state.put_unlogged(&version)?;
        }
        if let Some(current) = entry.tree().filter(|current| *current != tree)
            && provenance::is_rewritten_from(self, current, &tree, &entry.name)?
        {
            tree = current.to_owned();
            // Whatever the times suggested, it has no edits.
            if let Some(version) = self.head_version(entry)? {
                self.state.put_unlogged(&Version { edited: None, ..version })?;
            }
        }
        let is_adopted = || self.state.named::<Adoption>(&entry.name).map(|places| !places.is_empty());
        if tree == as_written && tree != whole && !(entry.tree() == Some(&tree) && is_adopted()?) {
            tree = whole;
        }
        let Candidate { name, path, plugin, nested, .. } = candidate.clone();
        // Candidates are sorted by name.
        let from_name = scanned.candidates[scanned.candidates.partition_point(|it| it.name < name)..].iter();
        let namesakes = from_name
            .take_while(|it| it.name == name)
            .map(|it| it.path.clone())
            .filter(|it| *it != path)
            .collect();
        Ok(Upstream { name, tree, path, plugin, nested, namesakes, commit: scanned.source.commit.clone() })
    }

    pub(crate) fn new_entry(&self, source: &str, name: &str) -> Result<Entry> {
        let arrival = self.entries(name)?.iter().map(|entry| entry.arrival + 1).max().unwrap_or(0);
        let entry = Entry::new(self.free_id(source, name)?, name, Origin::Imported);
        Ok(Entry { source: Some(source.to_owned()), arrival, ..entry })
    }

    /// An id for a new entry that no other has.
    pub(crate) fn free_id(&self, source: &str, name: &str) -> Result<String> {
        let mut id = format!("{source}:{name}");
        for number in 2.. {
            if self.state.get::<Entry>(&id)?.is_none() {
                break;
            }
            id = format!("{source}:{name}:{number}");
        }
        Ok(id)
    }
}

impl Call<'_> {
    /// Other tools record only the tree id of what they installed. With its files, an adopted copy's edits are
    /// known, and an update merges with just those.
    pub(crate) fn find_originals(&self, source: &str, location: &Location) -> Result<()> {
        let Location::Git { url, .. } = location else { return Ok(()) };
        let mut unknown = Vec::new();
        for entry in self.entries_from(source)? {
            let Some(version) = self.head_version(&entry)? else { continue };
            let hash = version.edited.as_ref().and_then(|edited| edited.original_hash.clone());
            unknown.extend(hash.filter(|hash| is_id(hash)).map(|hash| (version, hash)));
        }
        let missing = unknown.iter().map(|(_, hash)| hash.clone()).filter(|hash| !self.repo.has(hash));
        let missing: Vec<_> = missing.collect();
        // Without them, every difference is the user's to judge.
        let fetch = |context: &Context| skillyard_fetch::fetch_trees(url, &missing, context);
        let fetched =
            (!missing.is_empty()).then(|| with_network(&self.config, self.options, fetch).ok()).flatten();
        for (version, mut original) in unknown {
            if let Some(folder) =
                fetched.as_ref().map(|it| it.path().join(&original)).filter(|it| it.is_dir())
            {
                let found = self.scan_folder(&folder, &version.name, "", None)?.0;
                original = found.into_iter().find(|it| it.path == ROOT).map_or(original, |it| it.as_written);
            }
            if self.repo.has(&original) {
                let is_untouched =
                    provenance::is_rewritten_from(self, &version.tree, &original, &version.name)?;
                let edited = (!is_untouched).then_some(EditedCopy { original_hash: Some(original) });
                self.state.put_unlogged(&Version { edited, ..version })?;
            }
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Makes `upstream` the entry's latest version. Returns the draft that the change was merged into, if any.
    pub fn take_upstream(&mut self, entry: &mut Entry, upstream: &Upstream) -> Result<Option<Draft>> {
        if entry.tree() != Some(&upstream.tree) {
            self.keep_adopted_edits(entry)?;
        }
        let head = Head::imported(&upstream.tree);
        let leads_here = |offer: &Offer| offer.to.as_ref().is_some_and(|to| to.tree == upstream.tree);
        let offer = self.state.get::<Offer>(&entry.id)?.filter(leads_here);
        let notes = offer.map(|offer| offer.commits.notes()).unwrap_or_default();
        self.add_version(
            entry,
            &head,
            Version { commit: upstream.commit.clone(), notes, ..Version::default() },
        )?;
        entry.head = Some(head);
        (entry.path, entry.namesakes) = (Some(upstream.path.clone()), upstream.namesakes.clone());
        entry.upstream_name = Some(upstream.name.clone()).filter(|name| *name != entry.name);
        (entry.plugin, entry.nested, entry.gone_upstream) = (upstream.plugin.clone(), upstream.nested, false);
        self.put(entry)?;
        merge::into_own(self, entry)
    }

    /// Edits that came in with an adopted copy become changes of its folders, or else the user's own version, so
    /// that the update merges with them instead of replacing them.
    fn keep_adopted_edits(&mut self, entry: &Entry) -> Result<()> {
        let Some(Version { edited: Some(edited), tree, name, .. }) = self.head_version(entry)? else {
            return Ok(());
        };
        if self.holder(&name)?.is_some_and(|holder| holder.id != entry.id && holder.origin != Origin::Custom)
        {
            return Ok(());
        }
        let untouched = edited.original_hash.unwrap_or_default();
        if self.repo.has(&untouched) && self.is_only_in_global_folders(entry)? {
            let original = Head::imported(&untouched);
            self.add_version(entry, &original, Version::default())?;
            return self.rebase_folders(&name, &Head::imported(&tree), &original);
        }
        let original = Base { entry: entry.id.clone(), label: "original".to_owned(), tree: untouched };
        if self.own_version(&name)?.is_none() {
            let install = self.state.get::<Install>(&name)?;
            self.add_own_version(
                &name,
                &tree,
                "The edits that it had when it was adopted.",
                Some(original.clone()),
            )?;
            // This is no wish to install it.
            self.set_json(Install::KIND, &name, install.map(serde_json::to_value).transpose()?)?;
        }
        if self.own_base(&name)? == entry.as_base() {
            let draft = self.open_draft(entry)?;
            self.put(&Draft { base: Some(original), ..draft })?;
        }
        Ok(())
    }
}
