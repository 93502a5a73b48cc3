//! What has changed in sources.

use super::Page;
use super::text::*;
use crate::words::listed;
use skillyard_core::api::{AvailableUpdate, Diff, NewInSource};

/// Of an update that is not shown whole.
const COMMITS_SHOWN: usize = 3;
const NEW_SKILLS_SHOWN: usize = 12;

impl Page {
    pub fn update(&mut self, update: &AvailableUpdate, diff: Option<&Diff>, whole: bool) {
        if whole {
            self.gap();
        }
        let change = if update.to.is_some() {
            accent(extent(update))
        } else {
            bad(t!("deleted from its source; your copy stays"))
        };
        self.line([strong(&update.name), change]);
        self.indented(|page| {
            let commits = update.commits.iter().take(if whole { usize::MAX } else { COMMITS_SHOWN });
            let left = update.commit_count.saturating_sub(commits.len());
            page.table(commits.map(|commit| [dim(local_date(commit.time)), plain(&commit.subject)]));
            if left > 0 {
                page.line([dim(plural!(left, "and {count} earlier commit", "and {count} earlier commits"))]);
            }
            let said_if = |applies: bool, text: &str| if applies { text.to_owned() } else { String::new() };
            let renamed = update.renamed_to.as_ref().filter(|name| **name != update.name);
            let renamed =
                renamed.map(|name| t!("{name}, in its source; it stays {old} here", name, old = update.name));
            let global = update.pinned_globally.then(|| t!("globally").to_owned());
            page.facts([
                (t!("Renamed to"), renamed.unwrap_or_default()),
                (t!("Moved to"), update.moved_to.clone().unwrap_or_default()),
                (t!("Brings along"), update.brings.join(", ")),
                (
                    t!("Stay pinned"),
                    Vec::from_iter(global.into_iter().chain(update.pinned.clone())).join(", "),
                ),
                (
                    t!("Rights"),
                    said_if(update.asks_for_more.is_some(), t!("more than you approved, so it will wait")),
                ),
                (t!("Merges into"), said_if(update.merges, t!("your draft"))),
            ]);
            match diff {
                Some(diff) if whole => page.diff(diff),
                Some(diff) => page.diff_summary(diff),
                None => {}
            }
            page.hints(&[("", update.new_findings.clone())]);
        });
    }

    pub fn conflicts_ahead(&mut self, update: &AvailableUpdate) {
        if !update.conflicts.is_empty() {
            let files = first_few(&update.conflicts, 8);
            self.line([warn("!"), plain(t!("It will conflict with your changes to {files}.", files))]);
            self.indented(|page| page.line([dim(t!("Your agents keep your text until you resolve that."))]));
        }
    }

    pub fn new_in_sources(&mut self, all: &[NewInSource]) {
        for NewInSource { source, skills, .. } in all {
            self.gap();
            let text =
                plural!(skills.len(), "{subject} has {count} new skill", "{subject} has {count} new skills");
            self.line(sentence(text, accent, strong(&source.label)));
            self.indented(|page| {
                let shown = skills.iter().take(NEW_SKILLS_SHOWN);
                page.table(shown.map(|skill| [plain(&skill.name), dim(&skill.description)]));
                if skills.len() > NEW_SKILLS_SHOWN {
                    page.line([dim(t!(
                        "and {count} more; --json lists all",
                        count = skills.len() - NEW_SKILLS_SHOWN
                    ))]);
                }
                if let Some(first) = skills.first() {
                    page.next(t!("Add one:"), &["add", &source.address, "--skill", &first.name]);
                }
            });
        }
        if !all.is_empty() {
            self.next(t!("Stop listing these:"), &["update", "--dismiss-new"]);
        }
    }
}

/// The author's version, and the commits or else the files.
fn extent(update: &AvailableUpdate) -> String {
    let version = update.declared_to.as_ref().map(|to| match &update.declared_from {
        Some(from) => format!("{from} → {to}"),
        None => t!("version {to}", to),
    });
    let size = match (update.commit_count, update.changed_files) {
        (0, 0) => t!("the same files").to_owned(),
        (0, files) => plural!(files, "{count} file changed", "{count} files changed"),
        (commits, _) => plural!(commits, "{count} commit", "{count} commits"),
    };
    listed(version.into_iter().chain([size]))
}
