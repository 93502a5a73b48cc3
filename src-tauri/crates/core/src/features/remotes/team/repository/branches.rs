//! A team's changes as branches, for pull requests.

use super::{Edits, Repository, message};
use crate::Result;
use crate::api::Code;
use crate::features::remotes::team::layout::{REQUESTS, RULES, Requested, Rules, folder};
use crate::features::remotes::team::send::Outbox;
use crate::features::remotes::team::store::{Reviews, WHOLE_TEAM};
use crate::library::teams::pulls::{Pull, PullState};
use crate::library::teams::{CATALOGUE, Catalogue, team_key};
use git2::Oid;
use std::collections::{BTreeMap, BTreeSet};

impl Repository<'_> {
    fn id_in(&self, commit: &str, path: &str) -> Result<Option<String>> {
        let repo = &self.call.library().repo;
        repo.id_at(&repo.tree_of(commit)?, path)
    }

    /// The edits, and the path by which their merge will show. `mark` makes its files unlike any other's.
    fn edits_for_review(&self, outbox: &Outbox, mark: &str) -> Result<(Edits, String)> {
        let before = &self.replayed.catalogue;
        let mut edits = Edits::default();
        if !self.top()?.contains_key(CATALOGUE) {
            // Git merges two branches that add the same bytes.
            let empty = Catalogue { revision: 1, ..Catalogue::default() };
            edits.puts.push(self.file(CATALOGUE, &empty.to_json()?)?);
        }
        let names = outbox.changes.iter().map(|change| &change.name).filter(|name| *name != WHOLE_TEAM);
        for name in names.collect::<BTreeSet<_>>() {
            let standing = |it: &Catalogue| Some(it.skills.get(name)?.standing()?.number);
            if standing(before) != standing(&outbox.after) {
                self.set_folder(&mut edits, name, &outbox.changes, &outbox.after)?;
            }
        }
        // Git then sees a rename, and carries another request's edit over to the new folder.
        let renamed =
            outbox.requests.iter().filter(|(_, request)| matches!(request, Requested::Rename { .. }));
        edits.removals.extend(renamed.map(|(name, _)| folder(name)));
        let mut evidence = RULES.to_owned();
        if outbox.after.review != before.review {
            edits.puts.push(self.json_file(RULES, &Rules { review: outbox.after.review })?);
        }
        let time = (self.call.library().config.clock)();
        for (at, (name, request)) in outbox.requests.iter().enumerate() {
            evidence = format!("{REQUESTS}/{name}/{time}-{mark}-{at:03}.json");
            edits.puts.push(self.json_file(&evidence, request)?);
        }
        Ok((edits, evidence))
    }

    /// The open branch that these versions follow on, with its latest commit.
    fn to_continue<'p>(
        &self,
        tip: &str,
        versions: &BTreeMap<String, String>,
        open: &'p [Pull],
    ) -> Result<Option<(&'p Pull, String)>> {
        let has_all = |pull: &&Pull| versions.keys().all(|name| pull.versions.contains_key(name));
        let Some(pull) = open.iter().find(has_all).filter(|_| !versions.is_empty()) else { return Ok(None) };
        for name in versions.keys() {
            if self.id_in(tip, &folder(name))? != self.id_in(&pull.base, &folder(name))? {
                return Ok(None);
            }
        }
        let Some(latest) = self.branch.fetch_other(&pull.branch)? else { return Ok(None) };
        for name in versions.keys() {
            if self.id_in(&latest, &folder(name))?.as_ref() != pull.versions.get(name) {
                refuse!(
                    Code::ReviewChanged,
                    "Someone has changed {name} on the branch {branch}, and your new version would undo that.",
                    "Yours goes once that pull request is merged, or you dismiss it.",
                    name = name,
                    branch = pull.branch
                );
            }
        }
        Ok(Some((pull, latest)))
    }
}

impl Reviews for Repository<'_> {
    fn propose(&self, outbox: &Outbox, open: &[Pull]) -> Result<Pull> {
        let Some(tip) = &self.tip else {
            let hint = phrase!("Give it a first commit, such as a README.");
            refuse!(
                Code::NoReview,
                "{url} has no branch yet that a pull request could go to.",
                hint,
                url = self.url
            );
        };
        let mark = format!("{:06x}", fastrand::u32(..1 << 24));
        let (edits, evidence) = self.edits_for_review(outbox, &mark)?;
        let added =
            outbox.changes.iter().filter_map(|it| Some((it.name.clone(), it.added.as_ref()?.tree.clone())));
        let versions: BTreeMap<_, _> = added.collect();
        let mut changes: Vec<_> = outbox.changes.iter().map(|change| change.wording.clone()).collect();
        changes.dedup();

        let (mut pull, parent) = match self.to_continue(tip, &versions, open)? {
            Some((pull, latest)) => (pull.clone(), latest),
            None => {
                let subject = outbox.requests.first().map_or("rules", |(name, _)| name);
                let pull = Pull {
                    team: team_key(&self.url),
                    branch: format!("skillyard/{subject}-{mark}"),
                    url: None,
                    changes: Vec::new(),
                    versions: BTreeMap::new(),
                    follows: BTreeMap::new(),
                    base: tip.clone(),
                    evidence: String::new(),
                    state: PullState::Open,
                };
                (pull, tip.clone())
            }
        };
        if !self.call.options.dry_run {
            let commit = self.commit(Some(&parent), &edits, &message(&outbox.changes))?;
            pull.url = self.branch.push_other(&pull.branch, &commit)?.or(pull.url);
        }
        pull.changes.retain(|old| old.values.get("name").is_none_or(|name| !versions.contains_key(name)));
        pull.changes.extend(changes);
        let last_number =
            |name: &String| self.replayed.catalogue.skills.get(name).map_or(0, |it| it.last_number());
        pull.follows.extend(versions.keys().map(|name| (name.clone(), last_number(name))));
        pull.versions.extend(versions);
        Ok(Pull { evidence, ..pull })
    }

    fn is_merged(&self, pull: &Pull) -> Result<bool> {
        let git = self.call.library().repo.handle()?;
        // After the history was rewritten it may be gone.
        let before = self.id_in(&pull.base, &pull.evidence).unwrap_or_default();
        let mut next = self.tip.clone();
        while let Some(commit) = next.filter(|commit| *commit != pull.base) {
            if self.id_in(&commit, &pull.evidence)?.is_some_and(|id| Some(id) != before) {
                return Ok(true);
            }
            next = git.find_commit(Oid::from_str(&commit)?)?.parent_ids().next().map(|id| id.to_string());
        }
        Ok(false)
    }

    fn has_branch(&self, pull: &Pull) -> Result<bool> {
        self.branch.has_other(&pull.branch)
    }
}
