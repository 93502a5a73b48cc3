//! Working folders that no agent has now, and that hold something which git does not.
//!
//! Each is `aside/NAME/NUMBER` in the home. A note beside it, written first, says whose it is, so it comes back after
//! a crash and without `state.db`.

use super::kin::is_kin;
use super::look::{is_as_base, size_of};
use crate::config::paths::resolve;
use crate::library::Library;
use crate::library::drafts::NEARBY;
use crate::storage::files::{self, Flush, children, is_occupied};
use crate::storage::manifest::folder_name;
use crate::storage::repo;
use crate::storage::state::{Place, Rename, Scope, Work};
use crate::{Config, Result, api};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Aside {
    format: u32,
    pub scope: Scope,
    /// Where it was.
    pub original: PathBuf,
    pub work: Work,
    /// It was kept only so that nothing is lost, and belongs to no scope.
    #[serde(default)]
    pub is_leftover: bool,
    /// Other agents had links to it.
    #[serde(default)]
    pub is_shared: bool,
    /// Where it is, if that is not beside the note.
    #[serde(default)]
    elsewhere: Option<PathBuf>,
    /// If it was the user's own link, what that said. Its target has not moved.
    #[serde(default)]
    own_link: Option<PathBuf>,
    /// Noted before it goes back, since `state.db` learns of that only later.
    #[serde(default)]
    pub returning_to: Option<PathBuf>,
    #[serde(skip)]
    note: PathBuf,
}

/// The names that have a folder set aside.
pub fn names(config: &Config) -> Vec<String> {
    children(&config.aside()).iter().map(|path| folder_name(path)).collect()
}

fn number_of(path: &Path) -> u64 {
    path.file_stem().and_then(|stem| stem.to_str()?.parse().ok()).unwrap_or_default()
}

/// Newest first, with those that are no longer [there](Aside::is_there). For showing and planning.
pub fn of(config: &Config, name: &str) -> Vec<Aside> {
    read_notes(config, name).unwrap_or_default()
}

fn read_notes(config: &Config, name: &str) -> Result<Vec<Aside>> {
    let entries = match fs_err::read_dir(config.aside().join(name)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Vec::new());
        }
        entries => entries?,
    };
    let mut asides = Vec::new();
    for entry in entries {
        let note = entry?.path();
        // The folder of a note that makes no sense is left alone.
        if note.extension().is_some_and(|it| it == "json")
            && let Ok(aside) = serde_json::from_slice::<Aside>(&files::read_settings(&note)?)
            && aside.format <= FORMAT
        {
            asides.push(Aside { note, ..aside });
        }
    }
    asides.sort_by_key(|aside| std::cmp::Reverse(number_of(&aside.note)));
    Ok(asides)
}

/// Those that can return to a scope as this skill, newest first.
pub fn waiting_for(library: &Library, name: &str, scope: &Scope, work: &Work) -> Result<Vec<Aside>> {
    let mut waiting = Vec::new();
    // A read that fails must not pass for there being none, or agents would get a bare folder.
    for aside in read_notes(&library.config, name)? {
        let is_of_scope = aside.scope == *scope && !aside.is_leftover && aside.is_there();
        if is_of_scope && is_kin(library, name, &aside.work, work)? {
            waiting.push(aside);
        }
    }
    Ok(waiting)
}

fn for_place(library: &Library, place: &Place, work: &Work) -> Result<Aside> {
    let mut aside = Aside::new(&library.config, &place.name, &place.scope, &place.path, work);
    let places = library.state.placed::<Place>(&place.name, &place.scope)?;
    aside.is_shared = places.iter().any(|link| link.target.as_ref() == Some(&place.path));
    Ok(aside)
}

/// Saves the notes of folders that are to be taken away, with one flush for all. Any that fails is left to
/// [`take_away`], which says why.
pub fn note_ahead<'a>(library: &Library, places: impl Iterator<Item = &'a Place>) -> HashMap<PathBuf, Aside> {
    let mut noted = HashMap::new();
    let mut flush = Flush::default();
    for place in places.filter(|place| !place.path.is_symlink()) {
        if let Some(aside) = place.work.as_ref().and_then(|work| for_place(library, place, work).ok())
            && aside.write_new_note(&mut flush).is_ok()
        {
            noted.insert(place.path.clone(), aside);
        }
    }
    if flush.finish().is_err() {
        noted.clear();
    }
    noted
}

/// Takes a working folder out of its place, whole. It is deleted if git has all of it, and else returned.
pub fn take_away(
    library: &Library,
    place: &Place,
    work: &Work,
    noted: Option<Aside>,
) -> Result<Option<Aside>> {
    let mut aside = noted.map_or_else(|| for_place(library, place, work), Ok)?;
    if let Ok(text) = place.path.read_link() {
        (aside.own_link, aside.elsewhere) = (Some(text), Some(resolve(&place.path)));
        aside.save()?;
        files::remove_link(&place.path)?;
        return Ok(None);
    }
    aside.take_in(&place.path)?;
    // Only now, when nobody can write to it by its path any more.
    if !aside.holds_anything(library, &place.name) {
        aside.delete()?;
        return Ok(None);
    }
    Ok(Some(aside))
}

/// Removes the notes of folders that are back, and the folders that git has all of. Call it after the commit.
pub fn tidy(library: &Library, name: &str, is_in_use: impl Fn(&Aside) -> bool) -> Result<()> {
    for aside in of(&library.config, name) {
        let is_done = match &aside.own_link {
            Some(_) => library.state.named::<Place>(name)?.iter().any(|it| it.target == aside.elsewhere),
            None if aside.is_there() => !is_in_use(&aside) && !aside.holds_anything(library, name),
            // Its disk may be away.
            None => aside.elsewhere.as_ref().is_none_or(|it| it.ancestors().nth(2).is_some_and(Path::exists)),
        };
        if is_done {
            aside.delete()?;
        }
    }
    Ok(())
}

/// Has the folders of a renamed skill wait for its new name. Only their notes move.
pub fn hand_over(config: &Config, rename: &Rename) -> Result<()> {
    for old in read_notes(config, &rename.from)?.into_iter().rev() {
        if !old.is_there() || old.work.kin.iter().all(|it| !rename.twins.contains_key(it)) {
            continue;
        }
        if read_notes(config, &rename.to)?.iter().all(|new| new.folder() != old.folder()) {
            let kin = old.work.kin.iter().flat_map(|it| [it.clone(), rename.twin_of(it)]).collect();
            let work = Work { kin, ..old.work.clone() };
            let Aside { note, original, .. } =
                Aside::new(config, &rename.to, &old.scope, &old.original.with_file_name(&rename.to), &work);
            Aside { note, original, work, elsewhere: Some(old.folder()), returning_to: None, ..old.clone() }
                .save()?;
        }
        files::remove_file(&old.note)?;
    }
    Ok(())
}

impl Aside {
    /// Nothing is on disk until it is saved.
    pub fn new(config: &Config, name: &str, scope: &Scope, original: &Path, work: &Work) -> Self {
        let top = config.aside().join(name);
        let mut number = children(&top).iter().map(|path| number_of(path)).max().unwrap_or(0) + 1;
        while is_occupied(&top.join(format!("{number}.json"))) {
            number += 1;
        }
        Self {
            format: FORMAT,
            scope: scope.clone(),
            original: original.to_owned(),
            work: work.clone(),
            is_leftover: false,
            is_shared: false,
            elsewhere: None,
            own_link: None,
            returning_to: None,
            note: top.join(format!("{number}.json")),
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.elsewhere.clone().unwrap_or_else(|| self.note.with_extension(""))
    }

    pub fn is_there(&self) -> bool {
        self.folder().is_dir()
    }

    /// Whether making it again from git would lose something.
    pub fn holds_anything(&self, library: &Library, name: &str) -> bool {
        !is_as_base(&library.repo, name, &self.folder(), &self.work)
            || is_kept_private(&self.folder(), &self.note)
    }

    /// The target of the user's own link, if that is what it is.
    pub fn own_target(&self) -> Option<PathBuf> {
        self.own_link.as_ref().and(self.elsewhere.clone())
    }

    /// The note is on the disk when this returns.
    pub fn save(&self) -> Result<()> {
        if !self.note.exists() {
            let mut flush = Flush::default();
            self.write_new_note(&mut flush)?;
            return Ok(flush.finish()?);
        }
        let text = serde_json::to_vec_pretty(self)?;
        if fs_err::read(&self.note)? != text {
            files::rewrite_file(&self.note, &text)?;
            files::flush_names()?;
        }
        Ok(())
    }

    /// Half of a new one says nothing, and nothing has moved yet.
    fn write_new_note(&self, flush: &mut Flush) -> Result<()> {
        files::create_parent(&self.note)?;
        files::before_changing(&self.note)?;
        fs_err::write(&self.note, serde_json::to_vec_pretty(self)?)?;
        self.note.ancestors().take(3).for_each(|path| flush.file(path));
        Ok(())
    }

    /// By a rename if any place allows one, since a program may have files in it open.
    pub fn take_in(&mut self, from: &Path) -> Result<()> {
        if self.try_renaming(from)? {
            return Ok(());
        }
        if let Some(nearby) = from.ancestors().nth(2).map(|above| above.join(NEARBY))
            && make_nearby(&nearby)?
        {
            // No other note can name this place, not even one that a crash has left.
            let mark = &repo::hash(self.note.as_os_str().as_encoded_bytes())?[..8];
            let mut folder = nearby.join(format!("{}-{mark}", folder_name(from)));
            while is_occupied(&folder) {
                folder.as_mut_os_string().push("+");
            }
            self.elsewhere = Some(folder);
            if self.try_renaming(from)? {
                return Ok(());
            }
            remove_if_unused(&nearby);
        }
        self.elsewhere = None;
        self.save()?;
        files::move_path(from, &self.folder())
    }

    fn try_renaming(&self, from: &Path) -> Result<bool> {
        self.save()?;
        match files::rename(from, self.folder()) {
            Err(error) if error.kind() == ErrorKind::CrossesDevices => Ok(false),
            renamed => Ok(renamed.map(|()| true)?),
        }
    }

    /// `to` must be free.
    pub fn bring_back(&mut self, to: &Path) -> Result<()> {
        files::create_parent(to)?;
        self.returning_to = Some(to.to_owned());
        self.save()?;
        let returned = match &self.own_link {
            Some(text) if to == self.original && cfg!(unix) => {
                files::link_folder(text, to).map_err(Into::into)
            }
            Some(_) => files::link_relative(&self.folder(), to).map_err(Into::into),
            None => files::move_path(&self.folder(), to),
        };
        if returned.is_err() && !is_occupied(to) {
            self.returning_to = None;
            self.save()?;
        }
        returned
    }

    /// For good. The target of the user's own link is never touched.
    pub fn delete(&self) -> Result<()> {
        if self.own_link.is_none() {
            files::discard(&self.folder())?;
            self.elsewhere.iter().filter_map(|folder| folder.parent()).for_each(remove_if_unused);
        }
        files::remove_file(&self.note)?;
        let _ = self.note.parent().map(std::fs::remove_dir);
        Ok(())
    }

    /// None unless it takes up room.
    pub fn shown(&self, name: &str) -> Option<api::SetAside> {
        (self.is_there() && self.own_link.is_none()).then(|| api::SetAside {
            name: name.to_owned(),
            path: self.folder(),
            original: self.original.clone(),
            project: self.scope.clone(),
            version: self.work.base.label.clone(),
            bytes: size_of(&self.folder()),
        })
    }

    /// Follows a home folder that was moved.
    pub fn moved(mut self, to: impl Fn(&Path) -> PathBuf) -> Self {
        let optional = [&mut self.scope, &mut self.elsewhere, &mut self.returning_to];
        for path in optional.into_iter().flatten().chain([&mut self.original]) {
            *path = to(path);
        }
        self
    }
}

/// False if nothing may be written there.
fn make_nearby(nearby: &Path) -> Result<bool> {
    let made = fs_err::create_dir_all(nearby).and_then(|()| fs_err::write(nearby.join(".gitignore"), "*\n"));
    match made {
        Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
            Ok(false)
        }
        made => Ok(made.map(|()| true)?),
    }
}

/// Also what a rename has left of the old name's folder in the home.
fn remove_if_unused(nearby: &Path) {
    let _ = std::fs::remove_dir(nearby);
    if children(nearby) == [nearby.join(".gitignore")] {
        let _ = std::fs::remove_file(nearby.join(".gitignore")).and_then(|()| std::fs::remove_dir(nearby));
    }
}

/// Whether the user has closed some of it to others, who may read a `new_file`. Git would not give that back.
#[cfg_attr(not(unix), expect(unused_variables))]
fn is_kept_private(folder: &Path, new_file: &Path) -> bool {
    #[cfg(unix)]
    {
        let readers = |found: std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(&found) & 0o044;
        let usual = new_file.metadata().map_or(0, readers);
        let entries =
            walkdir::WalkDir::new(folder).into_iter().filter_entry(|it| !files::is_litter(it.file_name()));
        entries.flatten().any(|entry| entry.metadata().is_ok_and(|found| usual & !readers(found) != 0))
    }
    #[cfg(not(unix))]
    false
}
