//! Reading, writing and moving files.

use super::{Flush, Staging, before_changing, discard, flush_names, link_folder, link_like, patiently};
use crate::Result;
use crate::api::Code;
use crate::config::paths::{plain, resolve};
use crate::storage::repo;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The path that a link names, spelled as [`resolve`] spells paths. That may be another link.
pub fn aim_of(link: &Path) -> Option<PathBuf> {
    let aim = link.parent()?.join(plain(link.read_link().ok()?));
    Some(match aim.parent().zip(aim.file_name()) {
        Some((folder, name)) => resolve(folder).join(name),
        None => resolve(&aim),
    })
}

/// A link that holds no path of this machine, and goes on working when both are moved. A junction cannot be one.
pub fn link_relative(target: &Path, link: &Path) -> io::Result<()> {
    let relative = link.parent().and_then(|folder| pathdiff::diff_paths(target, folder));
    link_folder(relative.as_deref().filter(|_| cfg!(unix)).unwrap_or(target), link)
}

pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    before_changing(from.as_ref())?;
    put_in_place(from, to)
}

/// A [`rename`] of something temporary, whose old name need not be flushed.
pub fn put_in_place(staged: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    before_changing(to.as_ref())?;
    patiently(|| fs_err::rename(&staged, &to))
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    before_changing(path.as_ref())?;
    patiently(|| fs_err::remove_file(&path))
}

/// Up to `top`, which stays.
pub fn remove_empty_parents(path: &Path, top: &Path) -> io::Result<()> {
    for parent in path.ancestors().skip(1).take_while(|it| *it != top && it.starts_with(top)) {
        before_changing(parent)?;
        match fs_err::remove_dir(parent) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) if parent.is_symlink() || !parent.is_dir() || !children(parent).is_empty() => break,
            removed => removed?,
        }
    }
    Ok(())
}

/// Unlike `exists`, true for a dangling link too.
pub fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    // They differ only in their last part, and bytes compare far sooner than parts do.
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

/// No more than one byte past `limit`, so that a vast file costs nothing to refuse.
pub fn read_up_to(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs_err::File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A manifest, a lock or settings, which may come with a cloned project and be anything.
pub fn read_settings(path: &Path) -> io::Result<Vec<u8>> {
    const LIMIT: u64 = 16 << 20;
    let metadata = fs_err::metadata(path)?;
    if !metadata.is_file() || metadata.len() > LIMIT {
        return Err(io::Error::other(format!("{} is not a plain file of at most 16 MiB", path.display())));
    }
    read_up_to(path, LIMIT)
}

pub fn create_parent(path: &Path) -> io::Result<()> {
    // Looking is many times quicker than trying, which locks the folder above.
    let Some(parent) = path.parent().filter(|parent| !parent.is_dir()) else { return Ok(()) };
    parent.ancestors().take_while(|folder| !folder.exists()).try_for_each(before_changing)?;
    fs_err::create_dir_all(parent)
}

/// Unless it exists. Skills can hold private files, and a version keeps no permission but the execute bit.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if !path.exists() {
        create_parent(&path.join("any"))?;
        #[cfg(unix)]
        fs_err::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(())
}

/// `None` where the system has no execute bit.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn execute_bit(metadata: &Metadata) -> Option<bool> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    return None;
}

#[cfg_attr(not(unix), expect(unused_variables))]
pub fn set_mode(file: &File, executable: bool) -> io::Result<()> {
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(if executable {
        0o755
    } else {
        0o644
    }))?;
    Ok(())
}

/// A new file, as open as the user's umask allows, and no more so than the one that it `replaces`.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn create_file(path: &Path, executable: bool, replaces: Option<&Metadata>) -> io::Result<fs_err::File> {
    let mut options = fs_err::File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let plain = replaces.map_or(0o666, |old| old.permissions().mode() & 0o666 | 0o600);
        let mode = if executable { plain | (plain & 0o444) >> 2 } else { plain };
        fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    }
    options.write(true).create_new(true).open(path)
}

/// Writes a file in `staging`, lets `prepare` set its mode, and renames it to `path`.
pub fn replace_file(
    path: &Path,
    staging: &Path,
    bytes: &[u8],
    prepare: impl FnOnce(&File) -> io::Result<()>,
) -> Result<()> {
    create_parent(path)?;
    let mut staged = lasting_file(&tempfile::Builder::new(), staging)?;
    staged.write_all(bytes)?;
    prepare(staged.as_file())?;
    staged.as_file().sync_all()?;
    #[cfg(windows)]
    super::allow_replacing(path)?;
    Ok(put_in_place(staged.into_temp_path(), path)?)
}

/// Like [`replace_file`], for a file of the user's: it may be on another disk, and closed to others.
pub fn replace_in_place(
    path: &Path,
    executable: bool,
    write: impl FnOnce(&mut fs_err::File) -> Result<()>,
) -> Result<()> {
    create_parent(path)?;
    let staged = Staging::beside(path)?;
    let mut file = create_file(&staged, executable, path.metadata().ok().as_ref())?;
    write(&mut file)?;
    file.sync_all()?;
    drop(file);
    #[cfg(windows)]
    super::allow_replacing(path)?;
    Ok(put_in_place(&*staged, path)?)
}

/// One to be renamed into place. Windows would go on marking an ordinary one as temporary, which backups skip.
pub fn lasting_file(builder: &tempfile::Builder, folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    if cfg!(windows) {
        builder.make_in(folder, |path| File::create_new(path))
    } else {
        builder.tempfile_in(folder)
    }
}

/// Rewrites a file of the user's, keeping its permissions and any link that leads to it.
pub fn rewrite_file(path: &Path, bytes: &[u8]) -> Result<()> {
    rewrite_file_as(path, bytes, false)
}

/// A new file that `is_private` is for its owner alone, from its first moment.
pub fn rewrite_file_as(path: &Path, bytes: &[u8], is_private: bool) -> Result<()> {
    let path = resolve(path);
    create_parent(&path)?;
    let staged = Staging::beside(&path)?;
    let mut options = fs_err::File::options();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(&*staged)?;
    file.write_all(bytes)?;
    match path.metadata() {
        Ok(metadata) => file.set_permissions(metadata.permissions())?,
        Err(_) if is_private => {}
        Err(_) => set_mode(file.file(), false)?,
    }
    file.sync_all()?;
    drop(file);
    Ok(rename(&*staged, path)?)
}

/// Writes over a file that must stay the same file, in a format that may end in white space. The room is
/// claimed first and nothing is cut off before the end, so a full disk or a kill leaves one text or the other.
#[cfg(unix)]
pub fn overwrite_text(path: &Path, text: &str) -> io::Result<()> {
    use fs_err::os::unix::fs::FileExt;
    super::flush_records()?;
    let file = fs_err::File::options().write(true).open(path)?;
    let length = file.metadata()?.len();
    file.write_all_at(&vec![b'\n'; text.len().saturating_sub(length as usize)], length)?;
    let mut padded = text.as_bytes().to_vec();
    padded.resize(text.len().max(length as usize), b'\n');
    file.write_all_at(&padded, 0)?;
    // The text is in place now. An error would have the caller believe that it is not.
    let _ = file.set_len(text.len() as u64).and_then(|()| file.sync_data());
    Ok(())
}

/// Copies a file, a folder or a link, as it is.
pub fn copy_path(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    let mut folders = Vec::new();
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
        if entry.file_type().is_symlink() {
            link_like(entry.path(), &fs_err::read_link(entry.path())?, &copy)?;
        } else if entry.file_type().is_dir() {
            fs_err::create_dir(&copy)?;
            folders.push((copy, entry.metadata()?.permissions()));
        } else if entry.file_type().is_file() {
            fs_err::copy(entry.path(), &copy)?;
            // Windows has copied the time, and sets none through a file that is open for reading.
            #[cfg(unix)]
            File::open(&copy)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    // Last, and from the inside, since one may be read-only.
    for (folder, permissions) in folders.into_iter().rev() {
        fs_err::set_permissions(folder, permissions)?;
    }
    Ok(())
}

/// Moves a file, a folder or a link to a free place, on any disk.
pub fn move_path(from: &Path, to: &Path) -> Result<()> {
    if is_occupied(to) {
        refuse!(
            Code::Exists,
            "{from} cannot be moved to {to}, because something is there.",
            "Both are untouched. Move one of them by hand.",
            from = from.display(),
            to = to.display(),
        );
    }
    create_parent(to)?;
    match rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            // The original goes only once a whole copy is in place.
            let staging = Staging::beside(to)?;
            let copy = staging.inner("new")?;
            copy_path(from, &copy)?;
            if contents(from)? != contents(&copy)? {
                refuse!(
                    Code::BeingWritten,
                    "{path} is being written to.",
                    "Try again.",
                    path = from.display()
                );
            }
            Flush::all_of(&copy)?;
            put_in_place(copy, to)?;
            staging.clear()?;
            flush_names()?;
            Ok(discard(from)?)
        }
        moved => Ok(moved?),
    }
}

/// Finishes a move between disks that was cut short. True if nothing is left at `from`.
pub fn resume_move(from: &Path, to: &Path) -> Result<bool> {
    Staging::beside(to)?;
    let is_moved = !is_occupied(from) || is_occupied(to) && contents(from)? == contents(to)?;
    if is_moved {
        discard(from)?;
    }
    Ok(is_moved)
}

/// What [`copy_path`] copies, with a hash for each file's bytes.
fn contents(top: &Path) -> Result<Vec<(PathBuf, String)>> {
    let entries = WalkDir::new(top).follow_root_links(false).sort_by_file_name().into_iter();
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let entry = entry?;
        let content = match entry.file_type() {
            kind if kind.is_symlink() => format!("to {}", fs_err::read_link(entry.path())?.display()),
            kind if kind.is_file() => repo::hash_file(entry.path())?,
            _ => String::new(),
        };
        Ok((entry.path().strip_prefix(top).unwrap_or(top).to_owned(), content))
    };
    // A socket or a pipe holds nothing, and is not copied.
    let is_copied = |kind: std::fs::FileType| kind.is_symlink() || kind.is_file() || kind.is_dir();
    entries.filter_entry(|entry| is_copied(entry.file_type())).map(describe).collect()
}
