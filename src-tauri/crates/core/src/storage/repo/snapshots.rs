//! Reading the history of snapshots.

use super::{Repo, SNAPSHOTS};
use crate::Result;

/// One state of one folder.
pub struct Snapshot {
    pub commit: String,
    pub time: i64,
    pub tree: String,
}

impl Repo {
    /// Each commit that changed the tree at one of `paths`, newest first, until `is_enough` says so of one.
    pub fn snapshots_at(
        &self,
        paths: &[String],
        mut is_enough: impl FnMut(&Snapshot) -> bool,
    ) -> Result<Vec<Snapshot>> {
        let trees_in = |commit: Option<&git2::Commit>| -> Result<Vec<Option<String>>> {
            let top = commit.map(|commit| commit.tree_id().to_string());
            paths.iter().map(|path| top.as_ref().map_or(Ok(None), |top| self.id_at(top, path))).collect()
        };
        let mut found = Vec::new();
        let mut next = self.tip(SNAPSHOTS)?;
        let mut trees = trees_in(next.as_ref())?;
        while let Some(commit) = next.filter(|_| trees.iter().any(Option::is_some)) {
            next = commit.parents().next();
            let earlier = trees_in(next.as_ref())?;
            let changed = trees.iter().zip(&earlier).find(|(now, before)| now != before);
            if let Some(tree) = changed.and_then(|(now, _)| now.clone()) {
                let snapshot =
                    Snapshot { commit: commit.id().to_string(), time: commit.time().seconds(), tree };
                let is_last = is_enough(&snapshot);
                found.push(snapshot);
                if is_last {
                    break;
                }
            }
            trees = earlier;
        }
        Ok(found)
    }
}
