//! What changed: a write's outcome, and diffs.

use super::Page;
use super::text::*;
use crate::words::{applying, summary_of};
use skillyard_core::api::{Diff, FileChange, FileDiff, Hunk, LinkAction, LinkChange, Outcome};
use std::collections::BTreeMap;

/// More folders and links than this are counted by the folder that they are in.
const LINKS_SHOWN: usize = 8;

impl Page {
    pub fn outcome(&mut self, outcome: &Outcome) {
        let mark = match outcome {
            Outcome { dry_run: true, .. } => done(true),
            Outcome { failures, .. } if !failures.is_empty() => warn("!"),
            Outcome { changed: true, .. } => good("✓"),
            _ => dim("·"),
        };
        self.line([mark, plain(summary_of(&outcome.summary, &outcome.wording, outcome.direction))]);
        self.effects(outcome);
    }

    /// What an outcome changed for agents.
    pub fn effects(&mut self, outcome: &Outcome) {
        self.indented(|page| page.links(&outcome.links));
        self.indented(|page| page.entries(&outcome.entries));
    }

    pub fn troubles(&mut self, outcome: &Outcome) {
        self.problems(&outcome.warnings);
        self.problems(&outcome.failures);
    }

    pub(super) fn links(&mut self, links: &[LinkChange]) {
        for (action, sign) in
            [(LinkAction::Create, good("+")), (LinkAction::Move, accent("→")), (LinkAction::Remove, bad("-"))]
        {
            let paths = links.iter().filter(|link| link.action == action).map(|link| &link.path);
            if links.len() <= LINKS_SHOWN {
                paths.for_each(|path| self.line([sign.clone(), dim(short(path))]));
                continue;
            }
            let mut folders = BTreeMap::new();
            paths
                .filter_map(|path| path.parent())
                .for_each(|folder| *folders.entry(folder).or_insert(0) += 1);
            for (folder, total) in folders {
                self.line([
                    sign.clone(),
                    dim(plural!(
                        total,
                        "{count} skill in {folder}",
                        "{count} skills in {folder}",
                        folder = short(folder)
                    )),
                ]);
            }
        }
    }

    /// One row for each file.
    pub fn diff_summary(&mut self, diff: &Diff) {
        self.columns(diff.files.iter().map(heading));
    }

    pub fn diff(&mut self, diff: &Diff) {
        for file in &diff.files {
            self.gap();
            self.line(heading(file));
            file.hunks.iter().for_each(|hunk| self.hunk(hunk));
        }
    }

    pub fn hunk(&mut self, hunk: &Hunk) {
        self.line([accent(hunk.header.trim_end())]);
        let texts = || hunk.lines.iter().map(|line| line.text.trim_end_matches('\n'));
        // Carriage returns are noise, unless they are what changed.
        let mixed_endings = !texts().all(|text| text.ends_with('\r'));
        for (line, text) in hunk.lines.iter().zip(texts()) {
            let (sign, like) = match (line.old, line.new) {
                (None, _) => ('+', good("")),
                (_, None) => ('-', bad("")),
                _ => (' ', plain("")),
            };
            let (text, ending) = text.strip_suffix('\r').map_or((text, ""), |text| (text, "␍"));
            self.line([Span::code(&format!("{sign}{text}"), like), dim(ending).when(mixed_endings)]);
        }
    }
}

fn heading(file: &FileDiff) -> [Span; 4] {
    let notes = [
        (file.change == FileChange::Added, t!("new")),
        (file.change == FileChange::Removed, t!("deleted")),
        (file.binary, t!("binary")),
        (file.too_large, t!("too large to show")),
        (file.executable == Some(true), t!("executable")),
        (file.executable == Some(false), t!("no longer executable")),
    ];

    [
        strong(&file.path),
        good(format!("+{}", file.added)).when(file.added > 0),
        bad(format!("-{}", file.removed)).when(file.removed > 0),
        dim(applying(notes)),
    ]
}
