//! Remotes, and what a sync did.

use super::text::*;
use super::{Page, accent};
use skillyard_core::api::{PullRequest, Remote, RemoteSynced, TeamChange, TeamUpdate};

/// More skills than this are counted.
const NAMES_SHOWN: usize = 6;

impl Page {
    pub fn remotes(&mut self, remotes: &[Remote]) {
        self.columns(remotes.iter().map(|remote| {
            let kind = if remote.team { "team" } else { "my machines" };
            [
                strong(&remote.name),
                plain(kind),
                standing(remote),
                dim("by hand").when(!remote.background),
                dim(&remote.url),
            ]
        }));
        for remote in remotes {
            self.problems(remote.problem.as_slice());
            self.problems(&remote.warnings);
        }
        if remotes.is_empty() {
            self.next("There is no remote yet. Add one:", &["remote", "add", "NAME", "URL"]);
        }
    }

    pub fn synced(&mut self, synced: &RemoteSynced, is_dry_run: bool) {
        let is_idle = synced.received.is_empty() && synced.sent.is_empty();
        let name = &synced.name;
        self.line(match synced {
            RemoteSynced { problem: Some(_), .. } => [bad("✗"), plain(format!("{name} was not synced"))],
            _ if is_idle => [dim("·"), plain(format!("{name} is up to date"))],
            _ => [done(is_dry_run), plain(format!("Synced with {name}"))],
        });
        self.indented(|page| {
            for (label, names) in [("Received", &synced.received), ("Sent", &synced.sent)] {
                match names.len() {
                    0 => {}
                    1..=NAMES_SHOWN => page.line([dim(label), plain(names.join(", "))]),
                    total => page.line([dim(label), plain(count(total, "skill"))]),
                }
            }
            if let Some(outcome) = &synced.outcome {
                page.links(&outcome.links);
                page.entries(&outcome.entries);
            }
        });
    }

    pub fn pull_requests(&mut self, pulls: &[PullRequest]) {
        for pull in pulls {
            let state =
                if pull.closed { bad("Closed without a merge:") } else { warn("Waiting for review:") };
            self.line([state, plain(&pull.summary), dim(&pull.branch)]);
            self.indented(|page| match &pull.url {
                _ if pull.closed => page.next("Stop showing it:", &["team", "dismiss", &pull.branch]),
                Some(url) => page.line([plain(url)]),
                None => {}
            });
        }
    }

    pub fn team_updates(&mut self, updates: &[TeamUpdate]) {
        for TeamUpdate { name, team, version, author, notes, offer, .. } in updates {
            self.line([strong(name), accent(format!("version {version} in {team}, by {author}"))]);
            self.indented(|page| {
                notes.lines().take(1).for_each(|line| page.line([plain(line)]));
                page.problem(offer);
            });
        }
    }

    pub fn team_changes(&mut self, changes: &[TeamChange]) {
        for TeamChange { id, name, from, version, withdrew, author, notes } in changes {
            let what = match from {
                Some(from) if *withdrew => format!("{author} withdrew version {from} of {name}"),
                _ => format!("{author} made version {version} of {name}"),
            };
            self.line([plain(what), dim(notes.lines().next().unwrap_or_default())]);
            if let Some(from) = from {
                self.indented(|page| page.next("See the diff:", &["diff", id, from, version]));
            }
        }
    }

    pub fn sync_troubles(&mut self, synced: &RemoteSynced) {
        self.problems(synced.problem.as_slice());
        synced.outcome.iter().for_each(|outcome| self.troubles(outcome));
    }
}

fn standing(remote: &Remote) -> Span {
    match (remote, remote.synced_at) {
        (Remote { problem: Some(_), .. }, _) => bad("last sync failed"),
        (Remote { paused: true, .. }, _) => warn("paused after an undo"),
        (_, None) => warn("never synced"),
        (Remote { unsent: true, .. }, _) => warn("changes to send"),
        (_, Some(time)) => good(format!("synced {}", local_time(time))),
    }
}
