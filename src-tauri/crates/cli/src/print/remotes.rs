//! Remotes, and what a sync did.

use super::text::*;
use super::{Page, accent};
use crate::words::text_of;
use skillyard_core::api::{PullRequest, Remote, RemoteSynced, TeamChange, TeamUpdate};

/// More skills than this are counted.
const NAMES_SHOWN: usize = 6;

impl Page {
    pub fn remotes(&mut self, remotes: &[Remote]) {
        self.columns(remotes.iter().map(|remote| {
            let kind = if remote.team { "team" } else { t!("my machines") };
            [
                strong(&remote.name),
                plain(kind),
                standing(remote),
                dim(t!("synced by hand")).when(!remote.background),
                dim(&remote.url),
            ]
        }));
        for remote in remotes {
            self.problems(remote.problem.as_slice());
            self.problems(&remote.warnings);
        }
        if remotes.is_empty() {
            self.next(t!("There is no remote yet. Add one:"), &["remote", "add", "NAME", "URL"]);
        }
    }

    pub fn synced(&mut self, synced: &RemoteSynced, is_dry_run: bool) {
        let is_idle = synced.received.is_empty() && synced.sent.is_empty();
        let name = &synced.name;
        self.line(match synced {
            RemoteSynced { problem: Some(_), .. } => [bad("✗"), plain(t!("{name} was not synced", name))],
            _ if is_idle => [dim("·"), plain(t!("{name} is up to date", name))],
            _ => [done(is_dry_run), plain(t!("Synced with {name}", name))],
        });
        self.indented(|page| {
            for (label, names) in [(t!("Received"), &synced.received), (t!("Sent"), &synced.sent)] {
                match names.len() {
                    0 => {}
                    1..=NAMES_SHOWN => page.line([dim(label), plain(names.join(", "))]),
                    total => {
                        page.line([dim(label), plain(plural!(total, "{count} skill", "{count} skills"))])
                    }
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
            let state = if pull.closed {
                bad(t!("Closed without a merge:"))
            } else {
                warn(t!("Waiting for review:"))
            };
            let changes: Vec<_> = pull.changes.iter().map(text_of).collect();
            self.line([state, plain(changes.join(t!("; "))), dim(&pull.branch)]);
            self.indented(|page| match &pull.url {
                _ if pull.closed => page.next(t!("Stop showing it:"), &["team", "dismiss", &pull.branch]),
                Some(url) => page.line([plain(url)]),
                None => {}
            });
        }
    }

    pub fn team_updates(&mut self, updates: &[TeamUpdate]) {
        for TeamUpdate { name, team, version, author, notes, offer, .. } in updates {
            self.line([
                strong(name),
                accent(t!("version {version} in {team}, by {author}", version, team, author)),
            ]);
            self.indented(|page| {
                notes.lines().take(1).for_each(|line| page.line([plain(line)]));
                page.problem(offer);
            });
        }
    }

    pub fn team_changes(&mut self, changes: &[TeamChange]) {
        for TeamChange { id, name, from, version, withdrew, author, notes } in changes {
            let what = match from {
                Some(from) if *withdrew => {
                    t!("{author} withdrew version {from} of {name}", author, from, name)
                }
                _ => t!("{author} made version {version} of {name}", author, version, name),
            };
            self.line([plain(what), dim(notes.lines().next().unwrap_or_default())]);
            if let Some(from) = from {
                self.indented(|page| page.next(t!("See the diff:"), &["diff", id, from, version]));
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
        (Remote { problem: Some(_), .. }, _) => bad(t!("last sync failed")),
        (Remote { paused: true, .. }, _) => warn(t!("paused after an undo")),
        (_, None) => warn(t!("never synced")),
        (Remote { unsent: true, .. }, _) => warn(t!("changes to send")),
        (_, Some(time)) => good(t!("synced {time}", time = local_time(time))),
    }
}
