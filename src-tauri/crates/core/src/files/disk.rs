use crate::Result;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// The path with links resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    match (path.parent(), path.components().next_back()) {
        (Some(parent), Some(Component::ParentDir)) => {
            let parent = resolve(parent);
            parent.parent().unwrap_or(&parent).to_owned()
        }
        (Some(parent), Some(last)) => resolve(parent).join(last),
        _ => path.to_owned(),
    }
}

/// Unlike `exists`, true for a dangling link too.
pub fn is_occupied(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The paths in a folder, sorted; none if it cannot be read.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs_err::create_dir_all)
}

/// Unless it exists. Skills can hold private files, and a version keeps no permission but the execute bit.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    if !path.exists() {
        fs_err::create_dir_all(path)?;
        #[cfg(unix)]
        fs_err::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    }
    Ok(())
}

/// `None` where the system has no execute bit.
pub fn execute_bit(metadata: &Metadata) -> Option<bool> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0);
    #[cfg(not(unix))]
    return None;
}

pub fn set_mode(file: &File, executable: bool, writable: bool) -> io::Result<()> {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::PermissionsExt::from_mode(
        0o444 | if executable { 0o111 } else { 0 } | if writable { 0o200 } else { 0 },
    );
    #[cfg(not(unix))]
    let permissions = {
        let mut permissions = file.metadata()?.permissions();
        permissions.set_readonly(!writable);
        permissions
    };
    file.set_permissions(permissions)
}

/// Writes a file in `staging`, lets `prepare` set its mode, and renames it to `path`.
pub fn replace_file(
    path: &Path,
    staging: &Path,
    bytes: &[u8],
    prepare: impl FnOnce(&File) -> io::Result<()>,
) -> Result<()> {
    create_parent(path)?;
    let mut staged = tempfile::NamedTempFile::new_in(staging)?;
    staged.write_all(bytes)?;
    prepare(staged.as_file())?;
    staged.as_file().sync_data()?;
    Ok(fs_err::rename(staged.into_temp_path(), path)?)
}

/// Rewrites a file of the user's, keeping its permissions and any link that leads to it.
pub fn rewrite_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = resolve(path);
    create_parent(&path)?;
    replace_file(&path, path.parent().unwrap_or(&path), bytes, |file| match path.metadata() {
        Ok(metadata) => file.set_permissions(metadata.permissions()),
        Err(_) => set_mode(file, false, true),
    })
}

pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return fs_err::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    return junction::create(target, link);
}

pub fn remove_link(link: &Path) -> io::Result<()> {
    // A junction is removed as a folder, which leaves its target alone.
    if cfg!(windows) { fs_err::remove_dir(link) } else { fs_err::remove_file(link) }
}

/// Copies a file, a folder or a link, as it is.
pub fn copy_path(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy: PathBuf = to.iter().chain(entry.path().iter().skip(from.iter().count())).collect();
        if entry.file_type().is_symlink() {
            link_folder(&fs_err::read_link(entry.path())?, &copy)?;
        } else if entry.file_type().is_dir() {
            fs_err::create_dir(&copy)?;
        } else if entry.file_type().is_file() {
            fs_err::copy(entry.path(), &copy)?;
            File::open(&copy)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// Moves a file, a folder or a link to a free place, on any disk.
pub fn move_path(from: &Path, to: &Path) -> Result<()> {
    if is_occupied(to) {
        refuse!(
            "exists",
            "{from} cannot be moved to {to}, because something is there.",
            "Both are untouched. Move one of them by hand.",
            from = from.display(),
            to = to.display(),
        );
    }
    create_parent(to)?;
    match fs_err::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            // The original goes only once a whole copy is in place.
            let staging = tempfile::tempdir_in(to.parent().unwrap_or(to))?;
            copy_path(from, &staging.path().join("copy"))?;
            fs_err::rename(staging.path().join("copy"), to)?;
            if from.symlink_metadata()?.is_dir() {
                Ok(fs_err::remove_dir_all(from)?)
            } else {
                Ok(fs_err::remove_file(from)?)
            }
        }
        moved => Ok(moved?),
    }
}
