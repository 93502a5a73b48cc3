//! What Windows does differently with links, paths and renames.

use std::io::{self, ErrorKind};
use std::os::windows::fs::FileTypeExt;
use std::path::Path;
use std::time::Duration;

/// A junction, since a symbolic link needs a privilege.
pub fn link_folder(target: &Path, link: &Path) -> io::Result<()> {
    super::before_changing(link)?;
    junction::create(target, link).map_err(|cause| {
        // It starts as an empty folder, which would be in the way of the next try.
        if cause.kind() != ErrorKind::AlreadyExists {
            let _ = std::fs::remove_dir(link);
        }
        let need = phrase!("A junction needs a local NTFS disk; elsewhere, give the agent copies");
        io::Error::new(cause.kind(), format!("failed to link `{}`: {cause}. {need}", link.display()))
    })
}

/// A link of the same kind as `original`.
pub fn link_like(original: &Path, target: &Path, link: &Path) -> io::Result<()> {
    if fs_err::symlink_metadata(original)?.file_type().is_symlink_file() {
        fs_err::os::windows::fs::symlink_file(target, link)
    } else if junction::get_target(original).is_ok() {
        link_folder(target, link)
    } else {
        fs_err::os::windows::fs::symlink_dir(target, link)
    }
}

/// A junction is removed as a folder, which leaves its target alone.
pub fn remove_link(link: &Path) -> io::Result<()> {
    super::before_changing(link)?;
    if fs_err::symlink_metadata(link)?.file_type().is_symlink_dir() {
        fs_err::remove_dir(link)
    } else {
        fs_err::remove_file(link)
    }
}

/// Waits up to a second for virus scanners and indexers, which hold new files open. A deleted file that one of them
/// holds also keeps its folder from being empty.
pub fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let may_pass = |error: &io::Error| {
        // fs_err keeps only an error's kind, and that of a sharing violation has no name.
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::DirectoryNotEmpty)
            || error.kind() == io::Error::from_raw_os_error(SHARING_VIOLATION).kind()
    };
    for doublings in 0..10 {
        match change() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(1 << doublings)),
            done => return done,
        }
    }
    change()
}

/// A read-only file can be deleted, but not replaced.
pub fn allow_replacing(path: &Path) -> io::Result<()> {
    match path.symlink_metadata().ok().filter(|it| it.is_file()).map(|it| it.permissions()) {
        Some(mut permissions) if permissions.readonly() => {
            #[expect(clippy::permissions_set_readonly_false, reason = "its danger is on Unix")]
            permissions.set_readonly(false);
            fs_err::set_permissions(path, permissions)
        }
        _ => Ok(()),
    }
}
