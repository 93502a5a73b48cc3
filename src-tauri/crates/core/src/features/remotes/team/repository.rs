//! A team's library in git. `skills/NAME` holds each skill's latest standing version, where other tools look
//! for it. Every version was that folder in one commit, so older ones are in the history and nowhere else.

use super::store::{ByHand, Change, Store};
use crate::Result;
use crate::api::Code;
use crate::features::remotes::branch::{Branch, Pushed};
use crate::library::teams::{CATALOGUE, Catalogue, Release};
use crate::storage::repo::{FILE, FOLDER, Graft, Item};
use crate::write::Call;
use git2::Oid;
use skillyard_skill::{SKILL_FILE, link_name};
use std::collections::BTreeMap;
use std::path::Path;

const SKILLS: &str = "skills";

/// What a personal remote has at its top, and a copy of `library.git`.
const PERSONAL: [&str; 2] = ["skillyard-library.json", "format"];

const README: &str = "README.md";

const INTRODUCTION: &str = "# Our skills

`skills/` holds the latest version of each. Install them with `npx skills add URL`, or join with Skillyard:

    skillyard remote add team URL --team
    skillyard sync

Skillyard keeps `skillyard-team.json`, the list of all versions. A commit to a skill's folder becomes its next
version. Older versions are in this branch's history, so do not rewrite it.
";

pub struct Repository<'a> {
    call: &'a Call<'a>,
    url: String,
    branch: Branch<'a>,
    tip: Option<String>,
}

fn folder(name: &str) -> String {
    format!("{SKILLS}/{name}")
}

impl<'a> Repository<'a> {
    pub fn at(call: &'a Call<'a>, url: &str) -> Self {
        Self { call, url: url.to_owned(), branch: Branch::at(call, url), tip: None }
    }

    fn top(&self) -> Result<BTreeMap<String, Item>> {
        let repo = &self.call.library().repo;
        self.tip.as_ref().map_or(Ok(BTreeMap::new()), |tip| repo.entries(&repo.tree_of(tip)?))
    }

    fn folders(&self) -> Result<BTreeMap<String, Item>> {
        self.top()?
            .get(SKILLS)
            .map_or(Ok(BTreeMap::new()), |skills| self.call.library().repo.entries(&skills.id))
    }

    /// The first answer that `look` gives, from the latest commit back. It gets what a skill's folder was.
    fn search<T>(
        &self,
        name: &str,
        look: impl Fn(&git2::Commit, &dyn Fn(&git2::Commit) -> Option<Oid>) -> Option<T>,
    ) -> Result<Option<T>> {
        let git = self.call.library().repo.handle()?;
        let path = folder(name);
        let folder_in =
            |commit: &git2::Commit| Some(commit.tree().ok()?.get_path(Path::new(&path)).ok()?.id());
        let mut walk = git.revwalk()?;
        self.tip.iter().try_for_each(|tip| walk.push(Oid::from_str(tip)?))?;
        for id in walk {
            if let Some(found) = look(&git.find_commit(id?)?, &folder_in) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// A catalogue may name any tree, a private one of the user's too. Only the history proves it the team's.
    fn require_in_history(&self, name: &str, release: &Release) -> Result<()> {
        let tree = Oid::from_str(&release.tree)?;
        if self.search(name, |commit, folder_in| (folder_in(commit) == Some(tree)).then_some(()))?.is_none() {
            refuse!(
                Code::VersionUnavailable,
                "The history of {url} does not have version {version} of {name}.",
                "Withdraw that version, or put the history back.",
                url = self.url,
                version = release.number,
                name = name
            );
        }
        Ok(())
    }

    fn as_committed(&self, name: &str, id: &str) -> Result<Release> {
        let tree = Some(Oid::from_str(id)?);
        let described = self.search(name, |commit, folder_in| {
            let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
            let made_it =
                folder_in(commit) == tree && commit.parents().all(|parent| folder_in(&parent) != tree);
            made_it.then(|| {
                (text(commit.author().name_bytes()), text(commit.message_bytes()), commit.time().seconds())
            })
        })?;
        let (author, notes, time) = described.unwrap_or_default();
        Ok(Release { tree: id.to_owned(), author, notes, time, ..Release::default() })
    }

    /// What makes the folders of these skills, and the catalogue, agree with `after`.
    fn closing_edits(&self, changes: &[Change], after: &Catalogue) -> Result<(Vec<Graft>, Vec<String>)> {
        let file = |name: &str, bytes: &[u8]| -> Result<Graft> {
            Ok((name.to_owned(), self.call.library().repo.write(bytes, false)?.id, FILE))
        };
        let mut puts = vec![file(CATALOGUE, &after.to_json()?)?];
        let mut removals = Vec::new();
        if self.tip.is_none() {
            puts.push(file(README, INTRODUCTION.as_bytes())?);
        }
        for Change { name, .. } in changes {
            let Some(standing) = after.skills.get(name).and_then(|listed| listed.standing()) else {
                removals.push(folder(name));
                continue;
            };
            if changes.iter().flat_map(|change| &change.added).all(|added| added.tree != standing.tree) {
                self.require_in_history(name, standing)?;
            }
            puts.push((folder(name), standing.tree.clone(), FOLDER));
        }
        Ok((puts, removals))
    }
}

impl Store for Repository<'_> {
    fn read(&mut self) -> Result<Option<Catalogue>> {
        self.tip = self.branch.fetch()?;
        let top = self.top()?;
        let cause = match top.get(CATALOGUE) {
            _ if top.get(SKILLS).is_some_and(|skills| !skills.is_folder) => {
                phrase!("its `skills` is not a folder")
            }
            Some(file) if !file.is_folder => {
                return Catalogue::from_json(&self.call.library().repo.read(&file.id)?, &self.url).map(Some);
            }
            Some(_) => phrase!("its catalogue is a folder"),
            None if PERSONAL.iter().any(|marker| top.get(*marker).is_some_and(|it| !it.is_folder)) => {
                phrase!("it keeps one person's machines alike")
            }
            None => return Ok(None),
        };
        let hint = phrase!("Nothing was changed. Give the team a repository of its own.");
        refuse!(
            Code::InvalidRemote,
            "{url} cannot be a team's library: {cause}.",
            hint,
            url = self.url,
            cause = cause
        );
    }

    fn fetch(&mut self, name: &str, release: &Release) -> Result<()> {
        // Reading brought the whole history.
        self.require_in_history(name, release)
    }

    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed> {
        let library = self.call.library();
        let closing = self.closing_edits(changes, after)?;
        let mut tip = self.tip.clone();
        let mut commit = |puts: &[Graft], removals: &[String], message: &str| -> Result<String> {
            let old = tip.as_deref().map(|tip| library.repo.tree_of(tip)).transpose()?;
            let tree = library.repo.edited(old.as_deref(), puts, removals)?;
            let made = library.repo.commit_onto(&library.config, tip.as_deref(), &tree, message)?;
            Ok(tip.insert(made).clone())
        };
        let mut last = String::new();
        for (at, Change { name, summary, added }) in changes.iter().enumerate() {
            let notes = added.as_ref().map_or("", |release| &release.notes);
            let message = format!("{summary}\n\n{notes}").trim_end().to_owned() + "\n";
            let version = added.iter().map(|release| (folder(name), release.tree.clone(), FOLDER));
            let mut puts = version.collect::<Vec<_>>();
            let mut removals = &[][..];
            if at + 1 == changes.len() {
                puts.extend(closing.0.iter().cloned());
                removals = &closing.1;
            }
            last = commit(&puts, removals, &message)?;
        }
        let pushed = self.branch.push(&last)?;
        if pushed == Pushed::Done {
            self.tip = Some(last);
        }
        Ok(pushed)
    }

    fn changed_by_hand(&self, catalogue: &Catalogue) -> Result<Vec<ByHand>> {
        let folders = self.folders()?;
        let mut changed = Vec::new();
        for (name, item) in &folders {
            let standing = catalogue.skills.get(name).and_then(|listed| listed.standing());
            if standing.is_some_and(|release| release.tree == item.id)
                || link_name(name).as_ref() != Some(name)
            {
                continue;
            }
            let is_skill = item.is_folder && self.call.library().repo.id_at(&item.id, SKILL_FILE)?.is_some();
            let is_news = is_skill || catalogue.skills.contains_key(name);
            let found = if is_news {
                self.as_committed(name, &item.id)?
            } else {
                Release { tree: item.id.clone(), ..Release::default() }
            };
            changed.push(ByHand { name: name.clone(), found: Some(found), is_news });
        }
        for (name, _) in catalogue.skills.iter().filter(|(_, listed)| listed.standing().is_some()) {
            if !folders.contains_key(name) {
                changed.push(ByHand { name: name.clone(), found: None, is_news: true });
            }
        }
        Ok(changed)
    }
}
