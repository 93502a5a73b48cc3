//! Bringing other changes into a draft, and settling the conflicts.

use crate::Result;
use crate::api::{self, Code, ConflictSides, Outcome, Resolution};
use crate::library::merge::{merge_text, text_of};
use crate::library::{Library, drafts};
use crate::storage::files::{Blob, clashes};
use crate::storage::repo::Repo;
use crate::storage::state::{Conflict, Draft, Record, SkillRecord};
use crate::write::forks::{self, Fork};
use crate::write::merging::into_own;
use crate::write::{Call, folders};

fn require_conflict(draft: &Draft, path: &str) -> Result<Conflict> {
    match draft.conflicts.get(path) {
        Some(conflict) => Ok(conflict.clone()),
        None => {
            refuse!(Code::NoConflict, "{path} of {name} has no conflict.", "", path = path, name = draft.name)
        }
    }
}

fn sides(repo: &Repo, path: &str, conflict: &Conflict, mine: Option<&Blob>) -> Result<ConflictSides> {
    let theirs = conflict.theirs.as_ref();
    if let (Some(mine), Some(theirs)) = (mine, theirs) {
        let merged = merge_text(repo, path, conflict.base.as_ref(), mine, theirs)?;
        let (mine, theirs) = merged.map(|sides| (sides.mine, sides.theirs)).unzip();
        return Ok(ConflictSides { binary: mine.is_none(), mine, theirs, typing: conflict.is_typing });
    }
    let [mine, theirs] = [mine, theirs].map(|side| side.map(|blob| text_of(repo, blob)).transpose());
    let mine = mine?;
    let theirs = theirs?;
    Ok(ConflictSides {
        binary: mine == Some(None) || theirs == Some(None),
        mine: mine.flatten(),
        theirs: theirs.flatten(),
        typing: conflict.is_typing,
    })
}

pub fn conflict(call: &Call, request: api::GetConflict) -> Result<ConflictSides> {
    let library = call.library();
    let draft = drafts::require_draft(library, &request.name)?;
    let conflict = require_conflict(&draft, &request.path)?;
    sides(&library.repo, &request.path, &conflict, own_side(library, &draft.name, &request.path)?.as_ref())
}

/// A private file is in conflict only with what was typed into it.
fn own_side(library: &Library, name: &str, path: &str) -> Result<Option<Blob>> {
    let private = drafts::private_draft_files(library, name, path)?.remove(path);
    Ok(private.or(drafts::mended_draft(library, name)?.remove(path)))
}

/// The line of the first conflict marker that neither side has. A skill about git may quote some.
fn new_marker(text: &str, sides: &ConflictSides) -> Option<usize> {
    let is_old = |line: &str| {
        [&sides.mine, &sides.theirs].into_iter().flatten().any(|side| side.lines().any(|it| it == line))
    };
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    text.lines().position(|line| is_marker(line) && !is_old(line)).map(|index| index + 1)
}

pub fn resolve(call: &Call, request: api::Resolve) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let mut draft = drafts::require_draft(library, &request.name)?;
    let name = draft.name.clone();
    let path = request.path;
    let conflict = require_conflict(&draft, &path)?;
    let mine = own_side(library, &name, &path)?;
    let sides = sides(&library.repo, &path, &conflict, mine.as_ref())?;
    let executable = mine.as_ref().or(conflict.theirs.as_ref()).is_some_and(|blob| blob.executable);
    let write = |text: &str| library.repo.write(text.as_bytes(), executable);
    let resolved = match request.with {
        Resolution::Mine => mine,
        Resolution::Theirs => sides.theirs.as_deref().map(write).transpose()?.or(conflict.theirs),
        Resolution::Text(text) => {
            if let Some(line) = new_marker(&text, &sides) {
                let hint = phrase!("Keep the text that you want, and delete the marker lines.");
                refuse!(
                    Code::ConflictMarkers,
                    "{path} has a conflict marker on line {line}.",
                    hint,
                    path = path,
                    line = line
                );
            }
            Some(write(&text)?)
        }
    };
    let mut before = transaction.draft_files(&name)?;
    before.extend(drafts::private_draft_files(library, &name, &path)?);
    let mut files = before.clone();
    files.remove(&path);
    if let Some(blob) = resolved {
        clashes(&before, &path).iter().for_each(|other| drop(files.remove(other)));
        files.insert(path.clone(), blob);
    }
    transaction.change_draft(&name, &before, &files);
    draft.conflicts.remove(&path);
    transaction.put(&draft)?;
    folders::release_folders_if_settled(&mut transaction, &draft)?;
    transaction.commit(wording!("Resolved {path} in {name}", path = path, name = name))
}

pub fn original(call: &Call, request: api::MergeOriginal) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(&request.name)?.name;
    let with_forks = forks::merge_forks(&mut transaction, &name)?;
    let base = library.own_base(&name)?;
    let original = base.map(|base| library.state.get::<SkillRecord>(&base.entry)).transpose()?.flatten();
    let wording = match (&original, &with_forks) {
        (_, Some(_)) => wording!("Merged another machine's version into the draft of {name}", name = name),
        (Some(_), None) => wording!("Merged the latest original into the draft of {name}", name = name),
        (None, None) => refuse!(
            Code::NoOriginal,
            "{name} is not based on another skill in the Library.",
            "There is nothing to merge.",
            name = name
        ),
    };
    if let Some(draft) =
        original.map_or(Ok(None), |original| into_own(&mut transaction, &original))?.or(with_forks)
    {
        transaction.warn(drafts::merged(&draft));
    }
    transaction.commit(wording)
}

pub fn skip(call: &Call, request: api::SkipMerge) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let name = library.find(&request.name)?.name;
    let forks = library.state.named::<Fork>(&name)?;
    if forks.is_empty() {
        refuse!(
            Code::NothingToMerge,
            "No version of {name} from another machine waits to be merged.",
            "",
            name = name
        );
    }
    forks.iter().try_for_each(|fork| transaction.delete::<Fork>(&fork.key()))?;
    transaction.commit(wording!("Kept the latest version of {name} as it is", name = name))
}
