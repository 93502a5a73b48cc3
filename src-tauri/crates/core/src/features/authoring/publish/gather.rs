//! What a publish takes: the draft, the changes in working folders, and the local files that go with those.

use crate::Result;
use crate::api::{Code, FileToPublish, FolderToPublish, Problem};
use crate::config::paths;
use crate::deploy::folders::look::{self, Look, local_paths};
use crate::deploy::folders::{Scopes, is_kin, notices, work_at};
use crate::library::Library;
use crate::library::diff::hunks;
use crate::library::drafts::{self, valid_path};
use crate::library::merge::{into_files, text_of};
use crate::library::privacy::{self, Folder, Private, Screen};
use crate::storage::contents::builds::counterpart;
use crate::storage::files::{self, Listing, is_within};
use crate::storage::manifest;
use crate::storage::state::Draft;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A cache can hold many thousands. Those that are included are always listed.
const LOCAL_FILES_LISTED: usize = 300;

/// The user's choices, as the request has them.
#[derive(Default)]
pub struct Choice {
    pub from: Option<Vec<PathBuf>>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

pub struct Gathered {
    pub files: Listing,
    /// The folders that gave something, each with all that it has of the skill.
    pub taken: Vec<(Look, Listing)>,
    pub folders: Vec<FolderToPublish>,
    pub local: Vec<FileToPublish>,
    pub conflicts: Vec<Problem>,
    /// The draft's private files that stay out.
    pub private: BTreeMap<String, Private>,
}

/// `files` are the draft's, or without one those of the latest version.
pub fn gather(
    library: &Library,
    scopes: &Scopes,
    draft: &Draft,
    mut files: Listing,
    choice: &Choice,
) -> Result<Gathered> {
    let name = &draft.name;
    let [include, exclude] = [&choice.include, &choice.exclude].map(|typed| {
        typed.iter().map(|path| valid_path(path.trim_end_matches('/'))).collect::<Result<BTreeSet<_>>>()
    });
    let include = include?;
    let exclude = exclude?;
    let mut private = drafts::draft_paths(library, name)?.private;
    let in_draft = private.iter().map(|(path, kind)| (path.clone(), Some(kind.clone()))).collect();
    let named: BTreeSet<_> = include.iter().filter(|path| private.contains_key(*path)).cloned().collect();
    for path in &named {
        refuse_purged(name, path, private.remove(path).as_ref())?;
        files.extend(drafts::private_draft_files(library, name, path)?);
    }
    let looks = folders_of_same_skill(library, name)?;
    let followed = library.followed_by(draft)?.map(|head| library.repo.listing(&head.tree)).transpose()?;
    let chosen = match &choice.from {
        Some(typed) => {
            let named = typed
                .iter()
                .map(|path| look::looks(library, name, Some(path)))
                .collect::<Result<Vec<_>>>()?;
            named.into_iter().flatten().map(|look| look.place.path).collect()
        }
        None => usual_folders(library, &looks, &include, followed.as_ref() != Some(&files)),
    };

    let mut taken = Vec::new();
    let mut folders = Vec::new();
    let mut conflicts = Vec::new();
    let mut local = listed(&drafts::folder(library, name), &in_draft, &named);
    for look in looks {
        let is_chosen = chosen.contains(&look.place.path);
        let mut offered = if is_chosen { local_files(library, &look)? } else { BTreeMap::new() };
        // The draft's file is the one that was meant.
        offered.retain(|path, _| !named.contains(path));
        if !look.changed.is_empty() || !offered.is_empty() {
            folders.push(FolderToPublish {
                folder: look.place.path.clone(),
                project_id: look.place.scope.as_deref().map(|project| scopes.project_id(project)),
                changed: look.changed.keys().cloned().collect(),
                taken: is_chosen,
            });
        }
        if !is_chosen {
            continue;
        }
        let mut own = look.stored(&library.repo)?;
        let included = add_local_files(library, &look, &mut own, &offered, [&include, &exclude])?;
        local.extend(listed(&look.place.path, &offered, &included));
        let since = look.not_in_draft_since(library)?;
        let mut clashes = BTreeMap::new();
        into_files(&library.repo, &mut files, &mut clashes, [&since, &own])?;
        conflicts.extend(clashes.keys().map(|file| notices::cannot_merge(&look.place, file)));
        // A file that is deleted in an agent's build is deleted, rather than left to the general one.
        for (spare, _) in look.changed.iter().filter(|(_, blob)| blob.is_none()) {
            if let Some((_, file)) =
                counterpart(spare).filter(|(key, _)| Some(*key) == look.work.build.as_deref())
            {
                files.remove(file);
            }
        }
        if own != look.base {
            taken.push((look, own));
        }
    }
    let is_known =
        |typed: &&String| files.keys().chain(local.iter().map(|it| &it.path)).any(|it| is_within(it, typed));
    if let Some(path) = include.iter().find(|typed| !is_known(typed)) {
        let message =
            phrase!("None of the folders that this version of {name} is taken from has a local file {path}.");
        refuse!(
            Code::UnknownFile,
            message,
            "Give its path inside the skill's folder.",
            name = name,
            path = path
        );
    }
    Ok(Gathered { files, taken, folders, local, conflicts, private })
}

fn refuse_purged(name: &str, path: &str, private: Option<&Private>) -> Result<()> {
    if private == Some(&Private::Purged) {
        let message = phrase!("{path} was purged from {name}, and still holds the same.");
        refuse!(Code::PurgedFile, message, "Change what is in it first.", name = name, path = path);
    }
    Ok(())
}

/// A project may have a namesake.
fn folders_of_same_skill(library: &Library, name: &str) -> Result<Vec<Look>> {
    let Some(latest) = library.active_skill(name)?.and_then(|holder| holder.head) else {
        return Ok(Vec::new());
    };
    let latest = work_at(library, name, &latest)?;
    let mut same = Vec::new();
    for look in look::looks(library, name, None)? {
        if is_kin(library, name, &look.work, &latest)? {
            same.push(look);
        }
    }
    Ok(same)
}

/// What one project has changed for itself does not go to everyone unasked, unless it is all there is.
fn usual_folders(
    library: &Library,
    looks: &[Look],
    include: &BTreeSet<String>,
    has_edits: bool,
) -> BTreeSet<PathBuf> {
    let here = manifest::nearest_project(&paths::resolve(&library.config.cwd));
    let gives =
        |look: &&Look| !look.changed.is_empty() || include.iter().any(|it| look.place.path.join(it).exists());
    let (near, far): (Vec<_>, Vec<_>) =
        looks.iter().partition(|look| look.place.scope.is_none() || look.place.scope == here);
    let far: Vec<_> = far.into_iter().filter(gives).collect();
    let is_one_scope = far.iter().all(|look| look.place.scope == far[0].place.scope);
    let is_all_there_is = !has_edits && !near.iter().any(gives) && is_one_scope;
    let taken = near.into_iter().chain(far.into_iter().filter(|_| is_all_there_is));
    taken.map(|look| look.place.path.clone()).collect()
}

/// Each with why it is private, if it is.
fn local_files(library: &Library, look: &Look) -> Result<BTreeMap<String, Option<Private>>> {
    let folder = paths::resolve(&look.place.path);
    let all = files::walk(&folder, "", &library.config.home).files;
    let name = &look.place.name;
    let own = local_paths(library, &look.place.name, &look.work)?;
    let screen = Screen::new(library, Folder::Working, &folder, &all)?;
    let local = all.iter().filter(|path| !look.base.contains_key(*path) || own.contains(*path));
    let kind = |path: &String| screen.judge(name, "", path).or(own.contains(path).then_some(Private::State));
    let local = local.filter(|path| !look::is_only_policy(&folder, path));
    Ok(local.filter(|path| *path != "skill.md").map(|path| (path.clone(), kind(path))).collect())
}

/// Adds to `own` those that are named, and those that its new lines mention, and returns them.
fn add_local_files(
    library: &Library,
    look: &Look,
    own: &mut Listing,
    offered: &BTreeMap<String, Option<Private>>,
    [include, exclude]: [&BTreeSet<String>; 2],
) -> Result<BTreeSet<String>> {
    let is_under = |named: &BTreeSet<String>, path: &str| named.iter().any(|it| is_within(path, it));
    let is_named = |(path, private): &(&String, &Option<Private>)| {
        include.contains(*path) || private.is_none() && is_under(include, path) && !is_under(exclude, path)
    };
    let mut due: Vec<_> = offered.iter().filter(is_named).map(|(path, _)| path.clone()).collect();
    let mut included = BTreeSet::new();
    let mut unread = Vec::from_iter(look.changed.keys().cloned());
    while !due.is_empty() || !unread.is_empty() {
        for path in due.drain(..).filter(|path| included.insert(path.clone())) {
            refuse_purged(&look.place.name, &path, offered[&path].as_ref())?;
            own.extend(library.repo.write_files(vec![(path.clone(), look.place.path.join(&path))])?);
            unread.push(path);
        }
        for file in unread.drain(..) {
            let text =
                |files: &Listing| files.get(&file).map_or(Ok(None), |blob| text_of(&library.repo, blob));
            let old = text(&look.base)?.unwrap_or_default();
            let new = text(own)?.unwrap_or_default();
            let lines =
                hunks(&old, &new).into_iter().flat_map(|hunk| hunk.lines).filter(|it| it.old.is_none());
            let added = paths_in(&file, lines.map(|line| line.text));
            let before = paths_in(&file, [old]);
            let is_open = |path: &&String| offered.get(*path) == Some(&None) && !is_under(exclude, path);
            let mentioned = added.difference(&before).filter(is_open);
            due.extend(mentioned.filter(|path| !may_hold_a_password(&look.place.path, path)).cloned());
        }
    }
    Ok(included)
}

/// All that the words of a text could name: each from the skill's root, from beside `file`, and without what
/// comes before, as in `${CLAUDE_SKILL_DIR}/scripts/run.py`.
fn paths_in(file: &str, texts: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for text in texts {
        for word in pattern!(r"[\w./@+-]+").find_iter(&text).map(|it| it.as_str().trim_end_matches('.')) {
            let tails = word.match_indices('/').map(|(at, _)| &word[at + 1..]).chain([word]);
            for tail in tails.filter(|tail| tail.contains(['.', '/'])) {
                paths.insert(tail.to_owned());
                paths.extend(file.rsplit_once('/').map(|(folder, _)| format!("{folder}/{tail}")));
            }
        }
    }
    paths
}

/// No pattern knows a short password, so settings that seem to have one are not taken for a mere mention.
fn may_hold_a_password(folder: &Path, path: &str) -> bool {
    pattern!(r"(?i)\.(json|ya?ml|toml|ini|cfg|conf|txt)$").is_match(path) && {
        let bytes = files::read_up_to(&folder.join(path), 1 << 20).unwrap_or_default();
        privacy::looks_secret("", &String::from_utf8_lossy(&bytes))
    }
}

fn listed(
    folder: &Path,
    offered: &BTreeMap<String, Option<Private>>,
    included: &BTreeSet<String>,
) -> Vec<FileToPublish> {
    let mut paths: Vec<_> = offered.keys().collect();
    paths.sort_by_key(|path| (!included.contains(*path), path.matches('/').count()));
    paths.truncate(included.len() + LOCAL_FILES_LISTED);
    paths.sort();
    let show = |path: &String| FileToPublish {
        path: path.clone(),
        folder: folder.to_owned(),
        bytes: folder.join(path).metadata().map_or(0, |found| found.len()),
        included: included.contains(path),
        private: offered[path].is_some() || may_hold_a_password(folder, path),
    };
    paths.into_iter().map(show).collect()
}
