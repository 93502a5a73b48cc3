//! Keeps secrets off the user's own remote, and takes a purge to their other machines.

use super::layout::Snapshot;
use crate::Result;
use crate::api::{Code, Outcome};
use crate::library::drafts::valid_path;
use crate::library::privacy::Purged;
use crate::library::remotes::Remote;
use crate::write::Call;
use crate::write::purge::Purge;
use std::collections::{BTreeMap, BTreeSet};

/// By skill and path, the contents that the remote once had and no machine is to keep.
pub type Purges = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

/// Before the merge, which would otherwise take the rewritten versions for new ones, and send the old ones back.
pub fn follow_purges(call: &Call, remote: &Remote, tip: Option<&str>) -> Result<Vec<Outcome>> {
    let library = call.library();
    let mut outcomes = Vec::new();
    for (name, files) in Snapshot::open(&library.repo, remote, tip)?.purges {
        let done = library.state.named::<Purged>(&name)?;
        for (path, mut blobs) in files {
            blobs.retain(|blob| {
                library.repo.has(blob) && !done.iter().any(|it| it.path == path && it.blob == *blob)
            });
            if blobs.is_empty() || valid_path(&path).is_err() || call.options.dry_run {
                continue;
            }
            let mut transaction = call.begin()?;
            let purge = Purge::find(&transaction, &name, &path, Some(&blobs))?;
            if !purge.contents.is_empty() {
                purge.record(&mut transaction)?;
                super::sync_base::compare_all_again(library)?;
                let message =
                    phrase!("Another of your machines purged {path} from {name}, so this one did too.");
                transaction
                    .warn(problem!(Code::PurgedElsewhere, message, "", name = name, path = path).note());
                outcomes.push(transaction.commit(wording!(
                    "Purged {path} from {name}",
                    name = name,
                    path = path
                ))?);
            }
        }
    }
    Ok(outcomes)
}
