//! A team's library in git. `skills/NAME` holds each skill's latest standing version, where other tools look
//! for it. Every version was that folder in one commit, so older ones are in the history and nowhere else.

mod branches;
mod replay;

use super::layout::{REQUESTS, RULES, Rules, SKILLS, folder};
use super::store::{Beyond, Change, Reviews, Store, WHOLE_TEAM};
use crate::Result;
use crate::api::Code;
use crate::features::remotes::branch::{Branch, Pushed};
use crate::library::Library;
use crate::library::teams::{CATALOGUE, Catalogue, Release};
use crate::storage::repo::{FILE, FOLDER, Graft, Item};
use crate::storage::{jsonc, repo, user_git};
use crate::write::Call;
use git2::Oid;
use replay::{Replay, Replayed};
use serde::{Deserialize, Serialize};
use skillyard_skill::Quotable;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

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
    replayed: Replayed,
}

impl<'a> Repository<'a> {
    pub fn at(call: &'a Call<'a>, url: &str) -> Self {
        let branch = Branch::at(call, url);
        Self { call, url: url.to_owned(), branch, tip: None, replayed: Replayed::default() }
    }

    fn top(&self) -> Result<BTreeMap<String, Item>> {
        let repo = &self.call.library().repo;
        self.tip.as_ref().map_or(Ok(BTreeMap::new()), |tip| repo.entries(&repo.tree_of(tip)?))
    }

    /// A catalogue may name any tree, a private one of the user's too. Only the history proves it the team's.
    fn require_in_history(&self, name: &str, release: &Release) -> Result<()> {
        let mut made = self.replayed.changes.iter().flat_map(|change| &change.added);
        if made.any(|it| it.tree == release.tree) {
            return Ok(());
        }
        let git = self.call.library().repo.handle()?;
        let (path, tree) = (folder(name), Oid::from_str(&release.tree)?);
        let mut walk = git.revwalk()?;
        self.tip.iter().try_for_each(|tip| walk.push(Oid::from_str(tip)?))?;
        for id in walk {
            if git.find_commit(id?)?.tree()?.get_path(Path::new(&path)).is_ok_and(|it| it.id() == tree) {
                return Ok(());
            }
        }
        refuse!(
            Code::VersionUnavailable,
            "The history of {url} does not have version {version} of {name}.",
            "Withdraw that version, or put the history back.",
            url = self.url,
            version = release.number,
            name = name
        );
    }

    fn file(&self, path: &str, bytes: &[u8]) -> Result<Graft> {
        Ok((path.to_owned(), self.call.library().repo.write(bytes, false)?.id, FILE))
    }

    fn json_file(&self, path: &str, value: &impl Serialize) -> Result<Graft> {
        self.file(path, (serde_json::to_string_pretty(value)? + "\n").as_bytes())
    }

    /// Under the member's own name and address, by which hosts know whose it is.
    fn commit(&self, parent: Option<&str>, edits: &Edits, message: &str) -> Result<String> {
        let Library { repo, config, .. } = self.call.library();
        let old = parent.map(|parent| repo.tree_of(parent)).transpose()?;
        let tree = repo.edited(old.as_deref(), &edits.puts, &edits.removals)?;
        let author =
            user_git::identity(config, repo.path()).map_or_else(|| repo::anonymous_author(config), Ok)?;
        repo.commit_by(config, &author, parent, &tree, &format!("{}\n", message.trim_end()))
    }

    /// Has a skill's folder hold its latest standing version, which is new in `changes` or else in the history.
    fn set_folder(&self, edits: &mut Edits, name: &str, changes: &[Change], after: &Catalogue) -> Result<()> {
        let Some(standing) = after.skills.get(name).and_then(|listed| listed.standing()) else {
            edits.removals.push(folder(name));
            return Ok(());
        };
        if changes.iter().flat_map(|change| &change.added).all(|added| added.tree != standing.tree) {
            self.require_in_history(name, standing)?;
        }
        edits.puts.push((folder(name), standing.tree.clone(), FOLDER));
        Ok(())
    }

    /// What makes the catalogue, the rules and the folders of these skills agree with `after`.
    fn closing_edits(&self, changes: &[Change], after: &Catalogue) -> Result<Edits> {
        let puts = vec![self.file(CATALOGUE, &after.to_json()?)?];
        let mut edits = Edits { puts, removals: Vec::new() };
        let top = self.top()?;
        // The catalogue now has all that they ask for.
        edits.removals.extend(top.contains_key(REQUESTS).then(|| REQUESTS.to_owned()));
        if self.tip.is_none() {
            edits.puts.push(self.file(README, INTRODUCTION.as_bytes())?);
        }
        if after.review != self.replayed.catalogue.review {
            edits.puts.push(self.json_file(RULES, &Rules { review: after.review })?);
        }
        let folders = top.get(SKILLS).map(|it| self.call.library().repo.entries(&it.id)).transpose()?;
        let names = self.replayed.changes.iter().chain(changes).map(|change| &change.name);
        for name in names.filter(|name| *name != WHOLE_TEAM).collect::<BTreeSet<_>>() {
            let unfit = self.replayed.beyond.by_hand.contains_key(name).then(|| folders.as_ref()?.get(name));
            match unfit.flatten() {
                Some(item) if item.is_folder => edits.puts.push((folder(name), item.id.clone(), FOLDER)),
                Some(_) => {}
                None => self.set_folder(&mut edits, name, changes, after)?,
            }
        }
        Ok(edits)
    }

    /// None if no team has used the repository.
    fn recorded(&self) -> Result<Option<Catalogue>> {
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
                phrase!("it syncs one person's machines")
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

    /// Rules that cannot be read ask for review, which is the safer guess and lets a member mend them.
    fn read_rules(&mut self) -> Result<()> {
        let Some(file) = self.top()?.remove(RULES).filter(|file| !file.is_folder) else { return Ok(()) };
        let value = jsonc::read(&self.call.library().repo.read(&file.id)?);
        let rules = value.and_then(|value| Rules::deserialize(value).map_err(|error| error.quote()));
        self.replayed.catalogue.review = rules.as_ref().map_or(true, |rules| rules.review);
        self.replayed.beyond.unreadable.extend(rules.err().map(|cause| (RULES.to_owned(), cause)));
        Ok(())
    }
}

#[derive(Default)]
struct Edits {
    pub puts: Vec<Graft>,
    pub removals: Vec<String>,
}

/// A commit's message.
fn message(changes: &[Change]) -> String {
    let mut summaries: Vec<_> = changes.iter().map(|change| change.wording.english()).collect();
    summaries.dedup();
    let notes: Vec<_> = changes.iter().flat_map(|change| &change.added).map(|it| &*it.notes).collect();
    format!("{}\n\n{}", summaries.join("; "), notes.join("\n\n"))
}

impl Store for Repository<'_> {
    fn read(&mut self) -> Result<Option<Catalogue>> {
        self.tip = self.branch.fetch()?;
        let recorded = self.recorded()?;
        let is_teams = recorded.is_some();
        let replay =
            Replay::new(self.call.library(), recorded.unwrap_or_default(), self.call.options.dry_run);
        self.replayed = self.tip.as_ref().map_or(Ok(Replayed::default()), |tip| replay.up_to(tip))?;
        self.read_rules()?;
        // A repository becomes a team's by the first share, not by being looked at.
        if !is_teams {
            self.replayed.beyond.unclaimed = self.replayed.catalogue.clone();
        }
        Ok(is_teams.then(|| self.replayed.catalogue.clone()))
    }

    fn fetch(&mut self, name: &str, release: &Release) -> Result<()> {
        // Reading brought the whole history.
        self.require_in_history(name, release)
    }

    fn write(&mut self, changes: &[Change], after: &Catalogue) -> Result<Pushed> {
        let mut closing = self.closing_edits(changes, after)?;
        let uncommitted = self.replayed.changes.iter().filter(|change| change.added.is_some());
        let mut all: Vec<_> = uncommitted.chain(changes).cloned().collect();
        if changes.is_empty() {
            let wording = wording!("List the changes that were merged");
            all.push(Change { name: WHOLE_TEAM.to_owned(), wording, added: None });
        }
        let mut tip = self.tip.clone();
        for (at, change) in all.iter().enumerate() {
            let version =
                change.added.iter().map(|release| (folder(&change.name), release.tree.clone(), FOLDER));
            let mut edits = Edits { puts: version.collect(), removals: Vec::new() };
            if at + 1 == all.len() {
                edits.puts.append(&mut closing.puts);
                edits.removals.append(&mut closing.removals);
            }
            tip = Some(self.commit(tip.as_deref(), &edits, &message(std::slice::from_ref(change)))?);
        }
        let pushed = self.branch.push(tip.as_deref().unwrap_or_default())?;
        if pushed == Pushed::Done {
            let mut by_hand = std::mem::take(&mut self.replayed.beyond.by_hand);
            by_hand.retain(|name, it| it.is_there || changes.iter().all(|change| change.name != *name));
            let beyond = Beyond { by_hand, ..Beyond::default() };
            self.replayed = Replayed { catalogue: after.clone(), changes: Vec::new(), beyond };
            self.tip = tip;
        }
        Ok(pushed)
    }

    fn beyond(&self) -> Beyond {
        self.replayed.beyond.clone()
    }

    fn reviews(&self) -> Option<&dyn Reviews> {
        Some(self)
    }
}
