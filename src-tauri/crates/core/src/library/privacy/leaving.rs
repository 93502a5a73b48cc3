//! What in a version may not leave this machine until the user allows it. Every way out asks here.

use super::ignoring::Ignoring;
use super::records::{Allowed, Departure};
use super::tokens::tokens_in;
use super::{names, notices};
use crate::Result;
use crate::api::{Origin, Problem};
use crate::library::Library;
use crate::library::catalog::origin_of;
use crate::library::sources::ADOPTED;
use crate::storage::files::Listing;
use crate::storage::index::{Secret, Sign};
use crate::storage::repo::{self, Repo};
use crate::storage::state::{SkillRecord, Source, Version, VersionRef};
use crate::storage::user_git::tracked_files;
use skillyard_fetch::Location;
use skillyard_skill::SKILL_FILE;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

/// An ignored file is allowed whatever it comes to hold, but for tokens.
pub const IGNORED: &str = "ignored";

/// Its tokens first.
fn secrets_of(path: &str, blob: &str, content: impl Read) -> Result<Vec<Secret>> {
    let secret = |sign, fingerprint| Secret { path: path.to_owned(), sign, fingerprint };
    let tokens = tokens_in(path, content)?.into_iter();
    let mut secrets: Vec<_> =
        tokens.map(|it| secret(Sign::Token { line: it.line, rule: it.rule }, it.fingerprint)).collect();
    if names::is_for_credentials(path) {
        secrets.push(secret(Sign::Name, blob.to_owned()));
    }
    Ok(secrets)
}

pub fn secrets_on_disk(path: &str, file: &Path) -> Result<Vec<Secret>> {
    secrets_of(path, &repo::hash_file(file)?, fs_err::File::open(file)?)
}

/// In the order of their paths.
pub fn secrets_among(repo: &Repo, files: &Listing, is_asked: impl Fn(&str) -> bool) -> Result<Vec<Secret>> {
    let ignoring = Ignoring::in_version(repo, files)?;
    let mut secrets = Vec::new();
    for (path, blob) in files.iter().filter(|(path, _)| is_asked(path)) {
        secrets.extend(secrets_of(path, &blob.id, repo.reader(&blob.id)?)?);
        if path != SKILL_FILE && !path.ends_with(".gitignore") && ignoring.excludes("".as_ref(), path) {
            secrets.push(Secret { path: path.clone(), sign: Sign::Ignored, fingerprint: IGNORED.to_owned() });
        }
    }
    Ok(secrets)
}

/// Reads on all cores those of these trees that were never read. One that is damaged is passed over.
pub fn read_ahead(library: &Library, trees: &BTreeSet<&str>) -> Result<()> {
    let known = library.index.screened_trees()?;
    let new: Vec<_> = trees.iter().copied().filter(|tree| !known.contains(*tree)).collect();
    let read = |repo: &Repo, tree: &str| secrets_among(repo, &repo.listing(tree)?, |_| true);
    let found = library.repo.in_parallel(&new, |repo, tree| Ok(read(repo, tree).ok()))?;
    let found: Vec<_> = new.into_iter().zip(found).filter_map(|(tree, found)| Some((tree, found?))).collect();
    library.index.keep_secrets(&found)
}

/// All that a tree has, allowed or not.
pub fn secrets_in(library: &Library, tree: &str) -> Result<Vec<Secret>> {
    if let Some(known) = library.index.secrets(tree)? {
        return Ok(known);
    }
    let found = secrets_among(&library.repo, &library.repo.listing(tree)?, |_| true)?;
    library.index.keep_secrets(&[(tree, found.clone())])?;
    Ok(found)
}

/// Where a version is from, as far as its files can be the user's own.
#[derive(PartialEq)]
enum Maker {
    /// It ships with Skillyard, or is a commit on a server. No file of this machine got into it.
    Author,
    /// Its ignore rules may well exclude files that belong to it.
    Source,
    /// The skill's folder in a git checkout on this machine, of which the first release took every file.
    Checkout(PathBuf),
    User,
}

fn maker_of(library: &Library, version: &Version) -> Result<Maker> {
    match origin_of(&version.entry) {
        Origin::Builtin => return Ok(Maker::Author),
        Origin::Team => return Ok(Maker::Source),
        Origin::Custom => return Ok(Maker::User),
        Origin::Imported => {}
    }
    let entry = library.state.get::<SkillRecord>(&version.entry)?;
    let source = entry.as_ref().and_then(|entry| entry.source.clone());
    if source.as_deref() == Some(ADOPTED) || version.edited.is_some() {
        return Ok(Maker::User);
    }
    let location = source.map_or(Ok(None), |id| library.state.get::<Source>(&id))?.and_then(|it| it.location);
    if let Some(Location::Local { path }) = &location
        && path.is_dir()
        && path.ancestors().any(|above| above.join(".git").exists())
    {
        return Ok(Maker::Checkout(path.join(entry.and_then(|entry| entry.path).unwrap_or_default())));
    }
    let is_on_server = location.is_some_and(|location| !location.is_on_disk());
    Ok(if is_on_server && version.commit.is_some() { Maker::Author } else { Maker::Source })
}

/// A checkout that is ignored as a whole tracks no file, and so says nothing of one.
fn is_untracked(library: &Library, folder: &Path, path: &str) -> bool {
    let tracked = tracked_files(&library.config, folder, folder);
    !tracked.is_empty() && !tracked.iter().any(|file| file == path)
}

pub fn is_authors(library: &Library, version: &Version) -> Result<bool> {
    Ok(maker_of(library, version)? == Maker::Author)
}

/// Those of `secrets`, found in the skill `name`, that are neither allowed nor its author's.
pub fn still_held(library: &Library, name: &str, mut secrets: Vec<Secret>) -> Result<Vec<Secret>> {
    if secrets.is_empty() {
        return Ok(secrets);
    }
    for allowed in library.state.named::<Allowed>(name)? {
        secrets.retain(|it| it.path != allowed.path || !allowed.fingerprints.contains(&it.fingerprint));
    }
    for version in library.state.named::<Version>(name)? {
        // One that is damaged clears nothing.
        let Ok(theirs) = secrets_in(library, &version.tree) else { continue };
        let maker = maker_of(library, &version)?;
        let is_cleared = |secret: &Secret| {
            let is_there =
                theirs.iter().any(|it| it.path == secret.path && it.fingerprint == secret.fingerprint);
            match secret.sign {
                Sign::Ignored if is_there => match &maker {
                    Maker::Checkout(folder) => !is_untracked(library, folder, &secret.path),
                    other => *other != Maker::User,
                },
                // As in git, a rule that comes later says nothing of a file that is there already.
                Sign::Ignored => library.repo.id_at(&version.tree, &secret.path).is_ok_and(|id| id.is_some()),
                _ => is_there && maker == Maker::Author,
            }
        };
        secrets.retain(|secret| !is_cleared(secret));
    }
    Ok(secrets)
}

pub fn held_in(library: &Library, name: &str, tree: &str) -> Result<Vec<Secret>> {
    still_held(library, name, secrets_in(library, tree)?)
}

/// Why a version cannot leave, with a detail for each file.
pub fn objection(library: &Library, name: &str, version: &VersionRef) -> Result<Option<Problem>> {
    let secrets = held_in(library, name, &version.tree)?;
    Ok((!secrets.is_empty()).then(|| notices::held_back(name, &version.label, &secrets)))
}

pub fn require_clear(library: &Library, name: &str, version: &VersionRef) -> Result<()> {
    objection(library, name, version)?.map_or(Ok(()), |problem| Err(problem.into()))
}

/// For a purge to tell of. Remotes and projects keep their own record.
pub fn note_departure(library: &Library, name: &str, tree: &str, to: impl ToString) -> Result<()> {
    library.state.put_unlogged(&Departure {
        name: name.to_owned(),
        tree: tree.to_owned(),
        to: to.to_string(),
    })
}
