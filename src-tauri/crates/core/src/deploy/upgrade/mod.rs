//! Turns the first release's links into working folders, and then deletes the store that they led to.
//!
//! Each scope's store folder becomes a set-aside folder, which the usual steps then bring into its place. A record
//! stands for each scope that is still to do, so the next command goes on where one was cut short.

mod store;

pub use store::version_linked_at;

use crate::Result;
use crate::api::{self, Code, Problem};
use crate::deploy::folders::aside::{self, Aside};
use crate::deploy::folders::look::is_as_base;
use crate::deploy::folders::notices::{self, NOT_SET_UP};
use crate::deploy::folders::{Scopes, Staged, work_at};
use crate::library::Library;
use crate::storage::backups;
use crate::storage::files::{self, Flush, aim_of, children, is_occupied};
use crate::storage::manifest::folder_name;
use crate::storage::state::{
    Adoption, Install, Mark, Place, Placement, Record, Scope, VersionRef, Work, path_key,
};
use crate::storage::steps::{Report, Step};
use crate::storage::write_lock::WriteLock;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Of the [`Mark`] that says that each scope has its record.
const LISTED: &str = "upgrade_listed";

/// A scope whose files are still in the store.
#[derive(Serialize, Deserialize)]
struct Unconverted {
    name: String,
    scope: Scope,
    version: VersionRef,
}

/// Edits made through a link, which waited for the user to settle them.
#[derive(Serialize, Deserialize)]
struct Rescue {
    name: String,
    version: VersionRef,
    edited: String,
}

crate::storage::state::records! {
    Unconverted "unconverted" |it| Placement::key_of(&it.name, &it.scope), &it.name;
}

crate::storage::state::records! {
    Rescue "rescue" |it| format!("{}@{}", it.name, it.edited), &it.name;
}

/// The scopes that plans must leave alone, since a new folder there would lack its local files.
pub enum Waiting {
    All,
    These(BTreeSet<String>),
}

impl Waiting {
    pub fn load(library: &Library) -> Result<Self> {
        if !store::top(&library.config).is_dir() {
            return Ok(Self::These(BTreeSet::new()));
        }
        if library.state.get::<Mark>(LISTED)?.is_none() {
            return Ok(Self::All);
        }
        Ok(Self::These(library.state.all::<Unconverted>()?.iter().map(Record::key).collect()))
    }

    pub fn has(&self, name: &str, scope: &Scope) -> bool {
        match self {
            Self::All => true,
            Self::These(keys) => !keys.is_empty() && keys.contains(&Placement::key_of(name, scope)),
        }
    }
}

pub fn notice(library: &Library) -> Result<Option<Problem>> {
    let message = phrase!("Your installed skills are still links into Skillyard's store.");
    let hint = phrase!("Your next change makes them ordinary folders, and so does `skillyard doctor --fix`.");
    let is_due = matches!(Waiting::load(library)?, Waiting::All);
    Ok(is_due.then(|| api::repairable(problem!(Code::UpgradeDue, message, hint).note())))
}

/// Call it before the pending steps. A skill that fails, or a project that is away, blocks no other.
pub fn prepare(library: &Library, _: &WriteLock, report: &mut Report) -> Result<()> {
    if !store::top(&library.config).is_dir() {
        return Ok(());
    }
    if library.state.get::<Mark>(LISTED)?.is_none() {
        list(library)?;
    }
    let scopes = Scopes::load(library)?;
    let mut due = library.state.all::<Unconverted>()?;
    // The last scope of a store folder gets that very folder, with the files that programs have open.
    due.sort_by_key(|it| it.scope.is_none());
    let mut failed = BTreeSet::new();
    for unconverted in due.iter().filter(|it| !scopes.is_unreadable(&it.scope)) {
        // The others would get copies, where one of them is to have the folder itself.
        if failed.contains(&unconverted.name) {
            continue;
        }
        if let Err(error) = convert(library, &scopes, unconverted) {
            failed.insert(unconverted.name.clone());
            let path = store::folder(&library.config, &unconverted.name, &unconverted.version);
            let name = unconverted.name.clone();
            let scope = unconverted.scope.clone();
            report.failures.push(notices::failed_at(
                &Place { name, scope, path, target: None, work: None },
                NOT_SET_UP,
                &error,
            ));
        }
    }
    for rescue in library.state.all::<Rescue>()? {
        report.warnings.push(no_place(&rescue.name, &set_edits_aside(library, &rescue)?));
        library.state.delete_unlogged(&rescue)?;
    }
    let linked = library.state.all::<Place>()?.into_iter().filter(|it| store::is_linked(&library.config, it));
    let names: BTreeSet<_> = linked.map(|place| place.name).chain(aside::names(&library.config)).collect();
    library.state.add_pending(&Step::Relink { names })
}

fn set_edits_aside(library: &Library, rescue: &Rescue) -> Result<Aside> {
    let Rescue { name, version, edited, .. } = rescue;
    let aside = leftover(library, name, version, &store::folder(&library.config, name, version))?;
    let edited = Work { base: VersionRef { tree: edited.clone(), ..version.clone() }, ..aside.work.clone() };
    // A try that was cut short may have written them already.
    let has_them = |other: &Aside| {
        other.is_leftover && other.is_there() && is_as_base(&library.repo, name, &other.folder(), &edited)
    };
    if let Some(earlier) = aside::of(&library.config, name).into_iter().find(has_them) {
        return Ok(earlier);
    }
    aside.save()?;
    Staged::default().put(library, &edited, &aside.folder())?;
    Ok(aside)
}

/// Records what is to do, from the records and from links that have none.
fn list(library: &Library) -> Result<()> {
    let transaction = library.state.begin()?;
    let scopes = Scopes::load(library)?;
    for (folder, scope) in scopes.readable_folders() {
        for path in children(&folder) {
            let name = folder_name(&path);
            if let Some(version) = version_linked_at(library, &path)
                && library.state.get::<Place>(&path_key(&path))?.is_none()
            {
                library.state.put_unlogged(&Placement {
                    name: name.clone(),
                    scope: scope.clone(),
                    version,
                })?;
                library.state.put_unlogged(&Place {
                    name,
                    scope: scope.clone(),
                    target: aim_of(&path),
                    path,
                    work: None,
                })?;
            }
        }
    }
    for Placement { name, scope, mut version } in library.state.all()? {
        // A link that could not be moved still has the version before.
        let places = library.state.placed::<Place>(&name, &scope)?;
        version = places.iter().find_map(|place| version_linked_at(library, &place.path)).unwrap_or(version);
        library.state.put_unlogged(&Unconverted { name, scope, version })?;
    }
    #[derive(Deserialize)]
    struct OldInstall {
        name: String,
        #[serde(default)]
        extra_folders: Vec<(Scope, PathBuf)>,
    }
    for OldInstall { name, extra_folders } in library.state.all_json(Install::KIND)? {
        for (scope, _) in &extra_folders {
            let paths =
                extra_folders.iter().filter(|(it, _)| it == scope).map(|(_, it)| it.join(&name)).collect();
            library.state.put_unlogged(&Adoption {
                name: name.clone(),
                scope: scope.clone(),
                paths,
                is_exclusive: false,
            })?;
        }
    }
    library.state.put_unlogged(&Mark { key: LISTED.to_owned(), value: String::new() })?;
    Ok(transaction.commit()?)
}

fn convert(library: &Library, scopes: &Scopes, unconverted: &Unconverted) -> Result<()> {
    let Unconverted { name, scope, version } = unconverted;
    let mut places = library.state.placed::<Place>(name, scope)?;
    places.retain(|place| store::is_linked(&library.config, place));
    places.sort_by_key(|place| (!place.path.is_symlink(), scopes.preference(scope, &place.path)));
    for copy in places.iter().filter(|place| place.path.is_dir() && !place.path.is_symlink()) {
        let base = copy.target.as_deref().and_then(|target| store::version_in(&library.repo, target));
        let work = work_at(library, name, base.as_ref().unwrap_or(version))?;
        store::make_writable(&library.repo, &copy.path, &work.base)?;
        library.state.put_unlogged(&Place { target: None, work: Some(work), ..copy.clone() })?;
    }

    let source = store::folder(&library.config, name, version);
    let work = work_at(library, name, version)?;
    let is_done = aside::of(&library.config, name)
        .iter()
        .any(|it| it.scope == *scope && it.is_there() && !it.is_leftover);
    let is_due = !is_done && source.is_dir() && !source.is_symlink();
    if is_due {
        store::remove_files_of_namesakes(library, name, &source, &work)?;
    }
    if is_due && !is_as_base(&library.repo, name, &source, &work) {
        store::make_writable(&library.repo, &source, version)?;
        let original = places.first().filter(|it| it.path.is_symlink()).map_or(&source, |place| &place.path);
        let mut aside = Aside::new(&library.config, name, scope, original, &work);
        let others = library.state.named::<Unconverted>(name)?;
        if others.iter().any(|other| other.version == *version && other.scope != *scope) {
            aside.save()?;
            let staging = tempfile::tempdir_in(library.config.scratch())?;
            files::copy_path(&source, &staging.path().join("copy"))?;
            Flush::all_of(staging.path())?;
            files::move_path(&staging.path().join("copy"), &aside.folder())?;
        } else {
            aside.take_in(&source)?;
            // Agents go on reading it there, until its links are replaced.
            files::link_relative(&aside.folder(), &source)?;
        }
    }
    library.state.delete_unlogged(unconverted)
}

/// Call it after the pending steps. Whatever a link still leads to stays.
pub fn finish(library: &Library, _: &WriteLock, report: &mut Report) -> Result<()> {
    let top = store::top(&library.config);
    if !top.is_dir() || library.state.get::<Mark>(LISTED)?.is_none() {
        return Ok(());
    }
    let waiting = library.state.all::<Unconverted>()?;
    let in_use: BTreeSet<_> =
        library.state.all::<Place>()?.into_iter().filter_map(|place| place.target).collect();
    for skill in children(&top) {
        let name = folder_name(&skill);
        // Its other folders tell which files are a namesake's.
        if waiting.iter().any(|it| it.name == name) {
            continue;
        }
        for path in children(&skill).into_iter().filter(|path| !in_use.contains(path)) {
            if let Err(error) = clear(library, &name, &path, report) {
                report.warnings.push(error.into_problem().warning());
            }
        }
        if skill.is_dir() { drop(std::fs::remove_dir(skill)) } else { keep_stray(library, &skill)? }
    }
    if waiting.is_empty() && children(&top).is_empty() {
        fs_err::remove_dir(top)?;
    }
    Ok(())
}

fn clear(library: &Library, name: &str, path: &Path, report: &mut Report) -> Result<()> {
    if path.is_symlink() {
        return Ok(files::remove_link(path)?);
    }
    if path.file_name().is_some_and(files::is_staging) {
        return Ok(fs_err::remove_dir_all(path)?);
    }
    let Some(version) = store::version_in(&library.repo, path).filter(|_| path.is_dir()) else {
        return keep_stray(library, path);
    };
    let mut aside = leftover(library, name, &version, path)?;
    if is_as_base(&library.repo, name, path, &aside.work) {
        return Ok(files::discard(path)?);
    }
    store::make_writable(&library.repo, path, &version)?;
    aside.take_in(path)?;
    report.warnings.push(no_place(name, &aside));
    Ok(())
}

/// Something in the store that is no version.
fn keep_stray(library: &Library, path: &Path) -> Result<()> {
    if path.file_name().is_some_and(files::is_litter) {
        return Ok(files::discard(path)?);
    }
    if is_occupied(path) {
        files::move_path(path, &backups::backup_for(&library.config, path))
    } else {
        Ok(())
    }
}

fn leftover(library: &Library, name: &str, version: &VersionRef, path: &Path) -> Result<Aside> {
    let mut aside = Aside::new(&library.config, name, &None, path, &work_at(library, name, version)?);
    aside.is_leftover = true;
    Ok(aside)
}

fn no_place(name: &str, aside: &Aside) -> Problem {
    let message = phrase!("Files that were written into version {version} of {name} are now in {path}.");
    let hint =
        phrase!("No agent has that version any more. Take what you need; cleaning up lists the folder.");
    let version = &aside.work.base.label;
    let path = aside.folder();
    problem!(Code::SetAside, message, hint, name = name, version = version, path = path.display())
        .warning()
        .about(name)
        .at(path)
}
