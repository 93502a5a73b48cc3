//! What a team's main branch says beyond its catalogue: merged pull requests, and commits by hand.
//!
//! Members who may not write must still agree on the numbers. So each works them out from the branch's first parents,
//! in order, and these rules are part of the format.

use crate::Result;
use crate::features::remotes::team::layout::{REQUESTS, Requested, SKILLS, folder};
use crate::features::remotes::team::send::Outbox;
use crate::features::remotes::team::session::check;
use crate::features::remotes::team::store::{Beyond, ByHand, Change};
use crate::features::remotes::user_name;
use crate::library::Library;
use crate::library::teams::{CATALOGUE, Catalogue, Recorded, Release, Wish};
use crate::storage::repo::Item;
use crate::storage::state::Record;
use crate::storage::{files, jsonc};
use git2::Oid;
use serde::{Deserialize, Serialize};
use skillyard_skill::{Quotable, Quote, SKILL_FILE, link_name};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const MAX_REQUEST_BYTES: u64 = 1 << 20;

/// A folder in a team's history that passed, and the version that it makes. It spares reading the files at each
/// sync, and outlasts a purge of them. It is not logged.
#[derive(Serialize, Deserialize)]
struct Passed {
    name: String,
    committed: String,
    tree: String,
}

crate::storage::state::records! {
    Passed "team_passed" |it| format!("{}@{}", it.name, it.committed), "";
}

#[derive(Default)]
pub struct Replayed {
    pub catalogue: Catalogue,
    /// What would bring the file up to date. Only versions that no commit has are `added`.
    pub changes: Vec<Change>,
    pub beyond: Beyond,
}

/// What one commit changed.
struct Step {
    commit: String,
    /// By skill, in the order of their files' names.
    requests: Vec<(String, String, Item)>,
    folders: Vec<(String, Item)>,
}

type Entries = BTreeMap<String, Item>;

pub struct Replay<'a> {
    library: &'a Library,
    is_dry_run: bool,
    outbox: Outbox,
    committed: BTreeSet<String>,
    /// By path, for as long as no later commit mends it.
    unreadable: BTreeMap<String, Quote>,
}

impl<'a> Replay<'a> {
    pub fn new(library: &'a Library, recorded: Catalogue, is_dry_run: bool) -> Self {
        let outbox = Outbox { after: recorded, ..Outbox::default() };
        Self { library, is_dry_run, outbox, committed: BTreeSet::new(), unreadable: BTreeMap::new() }
    }

    pub fn up_to(mut self, tip: &str) -> Result<Replayed> {
        let before = self.outbox.after.clone();
        for step in self.steps(tip)?.into_iter().rev() {
            self.take_step(step)?;
        }
        let top = self.top(tip)?;
        let by_hand = self.settle(tip, &self.inside(top.get(SKILLS))?)?;

        let tree = self.library.repo.tree_of(tip)?;
        self.unreadable.retain(|path, _| self.library.repo.id_at(&tree, path).is_ok_and(|id| id.is_some()));

        let Outbox { after, mut changes, .. } = self.outbox;
        for change in &mut changes {
            change.added.take_if(|release| self.committed.contains(&release.tree));
        }
        let recorded = |name: &String| before.skills.get(name).map_or(0, |listed| listed.versions.len());
        let grown = after.skills.iter().filter(|(name, listed)| listed.versions.len() > recorded(name));
        let recorded = Recorded {
            file: top.get(CATALOGUE).map(|file| file.id.clone()).unwrap_or_default(),
            versions: grown.map(|(name, _)| (name.clone(), recorded(name))).collect(),
        };
        let is_unrecorded = !changes.is_empty();
        let beyond = Beyond {
            recorded,
            is_unrecorded,
            by_hand,
            unreadable: self.unreadable.into_iter().collect(),
            ..Beyond::default()
        };
        Ok(Replayed { catalogue: after, changes, beyond })
    }

    fn top(&self, commit: &str) -> Result<Entries> {
        self.library.repo.entries(&self.library.repo.tree_of(commit)?)
    }

    fn inside(&self, item: Option<&Item>) -> Result<Entries> {
        item.filter(|item| item.is_folder)
            .map_or(Ok(Entries::new()), |item| self.library.repo.entries(&item.id))
    }

    /// What is new or changed in a folder.
    fn changed(&self, now: Option<&Item>, before: Option<&Item>) -> Result<Entries> {
        if now == before {
            return Ok(Entries::new());
        }
        let before = self.inside(before)?;
        Ok(self.inside(now)?.into_iter().filter(|(name, item)| before.get(name) != Some(item)).collect())
    }

    /// Newest first, back to the last write of the catalogue. Whoever made that by hand, or with the first release,
    /// may have left folders and requests out, and those are followed further.
    fn steps(&self, tip: &str) -> Result<Vec<Step>> {
        let git = self.library.repo.handle()?;
        let mut steps = Vec::new();
        let mut left_out = None::<BTreeSet<String>>;
        let mut next = Some((tip.to_owned(), self.top(tip)?));
        while let Some((commit, now)) = next {
            let parent =
                git.find_commit(Oid::from_str(&commit)?)?.parent_ids().next().map(|id| id.to_string());
            let parent = parent.map(|id| self.top(&id).map(|top| (id, top))).transpose()?;
            next = parent.filter(|(_, top)| now.contains_key(CATALOGUE) && top.contains_key(CATALOGUE));
            let earlier = |name: &str| next.as_ref().and_then(|(_, top)| top.get(name));

            if left_out.is_some() || next.is_none() || earlier(CATALOGUE) != now.get(CATALOGUE) {
                let mut still = BTreeSet::new();
                for (name, item) in self.inside(now.get(SKILLS))? {
                    if left_out.as_ref().is_none_or(|names| names.contains(&name))
                        && self.is_left_out(&name, &item)?
                    {
                        still.insert(name);
                    }
                }
                if still.is_empty() && !now.contains_key(REQUESTS) {
                    break;
                }
                left_out = Some(still);
            }

            let mut folders = self.changed(now.get(SKILLS), earlier(SKILLS))?;
            folders.retain(|name, _| left_out.as_ref().is_none_or(|names| names.contains(name)));
            let mut requests = Vec::new();
            for (name, item) in self.changed(now.get(REQUESTS), earlier(REQUESTS))? {
                let added = self.changed(Some(&item), self.inside(earlier(REQUESTS))?.get(&name))?;
                requests.extend(added.into_iter().map(|(file, item)| (name.clone(), file, item)));
            }
            steps.push(Step { commit, requests, folders: folders.into_iter().collect() });
        }
        Ok(steps)
    }

    fn is_left_out(&self, name: &str, item: &Item) -> Result<bool> {
        let listed = self.outbox.after.skills.get(name);
        let is_listed = |tree: &str| listed.is_some_and(|listed| listed.with_tree(tree).is_some());
        Ok(self.may_be_skill(name)
            && !is_listed(&item.id)
            && !self.judge(name, item)?.is_ok_and(|it| is_listed(&it)))
    }

    fn may_be_skill(&self, name: &str) -> bool {
        link_name(name).as_deref() == Some(name) && !self.outbox.after.faulty.contains_key(name)
    }

    fn take_step(&mut self, step: Step) -> Result<()> {
        let mut described = BTreeMap::<String, Vec<Release>>::new();
        for (name, file, item) in step.requests {
            let path = format!("{REQUESTS}/{name}/{file}");
            self.unreadable.remove(&path);
            let followed = match self.read_request(&item)? {
                Ok(Requested::Version(release)) => {
                    described.entry(name).or_default().push(release);
                    continue;
                }
                Ok(Requested::Rename { to }) => {
                    self.attempt(&to, |library, it| it.rename(library, &name, &to))
                }
                Ok(Requested::Wish(wish)) => {
                    if let Wish::Withdraw { number, withdrawn } = &wish {
                        described.entry(name.clone()).or_default().push(Release {
                            author: withdrawn.by.clone(),
                            notes: format!("Without the changes of version {number}: {}", withdrawn.reason),
                            time: withdrawn.time,
                            ..Release::default()
                        });
                    }
                    self.attempt(&name, |_, it| it.grant(&name, &wish))
                }
                Err(cause) => Err(cause),
            };
            self.unreadable.extend(followed.err().map(|cause| (path, cause)));
        }
        for (name, item) in step.folders {
            let latest = described.remove(&name).unwrap_or_default().into_iter();
            let described = latest.max_by_key(|release| (release.tree == item.id, release.number));
            // One that is no version matters only while it is there.
            let _ = self.take_folder(&step.commit, &name, &item, described)?;
        }
        Ok(())
    }

    fn read_request(&self, item: &Item) -> Result<Result<Requested, Quote>> {
        if item.is_folder {
            return Ok(Err(phrase!("it is a folder").quote()));
        }
        let value = jsonc::read(&self.library.repo.read_up_to(&item.id, MAX_REQUEST_BYTES)?);
        Ok(value.and_then(|value| Requested::deserialize(value).map_err(|error| error.quote())))
    }

    /// Keeps a change only if the skill's entry is sound after it.
    fn attempt(
        &mut self,
        name: &str,
        change: impl FnOnce(&Library, &mut Outbox) -> Result<()>,
    ) -> Result<(), Quote> {
        let mut trial = Outbox { after: self.outbox.after.clone(), ..Outbox::default() };
        change(self.library, &mut trial).map_err(|error| error.problem().reason())?;
        trial.listed(name).checked(name)?;
        self.outbox.after = trial.after;
        self.outbox.changes.append(&mut trial.changes);
        Ok(())
    }

    /// The version that a folder makes, or why it makes none.
    fn judge(&self, name: &str, item: &Item) -> Result<Result<String, Quote>> {
        let Library { repo, state, .. } = self.library;
        let mut passed = Passed { name: name.to_owned(), committed: item.id.clone(), tree: String::new() };
        let known = state.get::<Passed>(&passed.key())?;
        if let Some(known) = known.filter(|it| repo.has(&it.tree) || !repo.seems_intact(&item.id)) {
            return Ok(Ok(known.tree));
        }
        if !item.is_folder {
            return Ok(Err(phrase!("It is not a folder.").quote()));
        }
        let mended = check(self.library, name, &item.id).and_then(|()| {
            let mut files = repo.listing(&item.id)?;
            files.retain(|path, _| !path.split('/').any(|part| files::is_left_out(part.as_ref())));
            repo.mend(&mut files, name)?;
            repo.write_tree(&files)
        });
        passed.tree = match mended {
            Ok(tree) => tree,
            // Passing over it would give later versions other numbers here than elsewhere.
            Err(error) if error.is_of_repository() => return Err(error),
            Err(error) => return Ok(Err(error.problem().reason())),
        };
        if !self.is_dry_run {
            state.put_unlogged(&passed)?;
        }
        Ok(Ok(passed.tree))
    }

    fn take_folder(
        &mut self,
        commit: &str,
        name: &str,
        item: &Item,
        described: Option<Release>,
    ) -> Result<Result<(), Quote>> {
        let listed = self.outbox.listed(name);
        let standing = listed.standing().map(|release| &release.tree);
        if !self.may_be_skill(name) || standing == Some(&item.id) {
            return Ok(Ok(()));
        }
        let tree = match self.judge(name, item)? {
            Ok(tree) => tree,
            Err(cause) => return Ok(Err(cause)),
        };
        // A withdrawal that was written into the catalogue by hand leaves the folder behind.
        if standing == Some(&tree) || listed.with_tree(&tree).is_some_and(|same| same.withdrawn.is_some()) {
            let wording = wording!("Tidy {name}", name = name);
            self.outbox.changes.push(Change { name: name.to_owned(), wording, added: None });
            return Ok(Ok(()));
        }
        let told = described.map_or_else(|| self.as_committed(commit, name, &item.id), Ok)?;
        let proposed =
            Some(told.tree.clone()).filter(|sent| !sent.is_empty() && *sent != tree && *sent != item.id);
        let release = Release { tree, proposed, user: user_name(&told.author), withdrawn: None, ..told };
        self.committed.insert(item.id.clone());
        Ok(self.outbox.add(name, release).map_err(|error| error.problem().reason()))
    }

    /// By the commit that made the folder so, which is not the one that merged it.
    fn as_committed(&self, from: &str, name: &str, tree: &str) -> Result<Release> {
        let git = self.library.repo.handle()?;
        let path = folder(name);
        let has_it = |commit: &git2::Commit| {
            commit
                .tree()
                .and_then(|top| top.get_path(Path::new(&path)))
                .is_ok_and(|it| it.id().to_string() == tree)
        };
        let mut commit = git.find_commit(Oid::from_str(from)?)?;
        while let Some(parent) = commit.parents().find(has_it) {
            commit = parent;
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
        Ok(Release {
            tree: tree.to_owned(),
            author: text(commit.author().name_bytes()),
            notes: text(commit.message_bytes()),
            time: commit.time().seconds(),
            ..Release::default()
        })
    }

    /// Makes the catalogue agree with the folders as they are now, and gives those with which it cannot.
    fn settle(&mut self, tip: &str, folders: &Entries) -> Result<BTreeMap<String, ByHand>> {
        let mut by_hand = BTreeMap::new();
        for (name, item) in folders {
            if let Err(cause) = self.take_folder(tip, name, item, None)? {
                let is_skill = item.is_folder && self.library.repo.id_at(&item.id, SKILL_FILE)?.is_some();
                let is_news = is_skill || self.outbox.after.skills.contains_key(name);
                by_hand.insert(name.clone(), ByHand { cause, is_there: true, is_news });
            }
        }
        for (name, listed) in &self.outbox.after.skills {
            if listed.standing().is_some() && listed.renamed_to.is_none() && !folders.contains_key(name) {
                let cause = phrase!("It was deleted. Withdraw its versions instead.").quote();
                by_hand.insert(name.clone(), ByHand { cause, is_there: false, is_news: true });
            }
        }
        Ok(by_hand)
    }
}
