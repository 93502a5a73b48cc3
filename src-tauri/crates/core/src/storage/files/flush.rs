//! Making what was written outlast a power cut, after which the disk has only what was flushed, and any of the rest.
//!
//! New content is flushed before it gets its name, with a [`Flush`]. Names and records keep their order by
//! themselves: the names that have changed are flushed before the next commit of records, and the records that were
//! committed before the next change of a name. So a power cut leaves nothing that a kill could not.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Flushes that are under way together share the wait for the disk.
const AT_ONCE: usize = 32;

thread_local! {
    /// A call does all this on one thread.
    static FOLDERS: RefCell<Flush> = RefCell::default();
    static RECORDS: RefCell<Flush> = RefCell::default();
}

/// Call it before something comes to `path`, or goes from there.
pub fn before_changing(path: &Path) -> io::Result<()> {
    flush_records()?;
    FOLDERS.with_borrow_mut(|folders| folders.0.extend(path.parent().map(Path::to_owned)));
    Ok(())
}

pub fn flush_names() -> io::Result<()> {
    FOLDERS.take().finish()
}

/// `log` is the file that has them.
pub fn after_committing_records(log: &Path) {
    RECORDS.with_borrow_mut(|records| records.file(log));
}

pub fn flush_records() -> io::Result<()> {
    RECORDS.take().finish()
}

/// Files and folders that are flushed together, which takes about as long as one does alone.
#[derive(Default)]
#[must_use]
pub struct Flush(BTreeSet<PathBuf>);

impl Flush {
    pub fn file(&mut self, path: &Path) {
        self.0.insert(path.to_owned());
    }

    /// A file, or a folder with all that is in it.
    pub fn all_of(path: &Path) -> io::Result<()> {
        let mut flush = Self::default();
        for entry in WalkDir::new(path).follow_root_links(false) {
            let entry = entry?;
            // The whole file system is flushed for so many.
            if cfg!(target_os = "linux") && flush.0.len() > AT_ONCE {
                break;
            }
            if !entry.path_is_symlink() {
                flush.0.insert(entry.into_path());
            }
        }
        flush.finish()
    }

    /// Returns once all of it is on the disk.
    pub fn finish(self) -> io::Result<()> {
        let paths = Vec::from_iter(self.0);
        #[cfg(target_os = "linux")]
        if paths.len() > AT_ONCE {
            return flush_file_systems(&paths);
        }
        let paths = Vec::from_iter(paths.iter().map(|path| nearest(path)).collect::<BTreeSet<_>>());
        // One commit of a journal has all the names, so folders do not wait for the disk one after another.
        if cfg!(target_os = "linux") && paths.iter().filter(|path| !path.is_dir()).count() <= 1 {
            return paths.iter().rev().try_for_each(|path| flush(path, fs_err::File::sync_all));
        }
        let Some((last, others)) = paths.split_last() else { return Ok(()) };
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for share in others.chunks(others.len().div_ceil(AT_ONCE).max(1)) {
                let work = move || share.iter().try_for_each(|path| flush(path, hand_over));
                match std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, work) {
                    Ok(thread) => threads.push(thread),
                    Err(_) => work()?,
                }
            }
            let others =
                || threads.into_iter().try_for_each(|it| it.join().unwrap_or(Err(ErrorKind::Other.into())));
            if cfg!(target_os = "macos") {
                others().and_then(|()| flush(last, fs_err::File::sync_all))
            } else {
                flush(last, fs_err::File::sync_all).and(others())
            }
        })
    }
}

/// On macOS, only as far as the disk's own cache: emptying that is slow, and the last flush does it for all.
fn hand_over(file: &fs_err::File) -> io::Result<()> {
    #[cfg(target_os = "macos")]
    return Ok(rustix::fs::fsync(file.file())?);
    #[cfg(not(target_os = "macos"))]
    file.sync_all()
}

/// A folder that is gone has left its mark in the one above.
fn nearest(path: &Path) -> &Path {
    path.ancestors().find(|it| it.exists()).unwrap_or(path)
}

fn flush(path: &Path, how: fn(&fs_err::File) -> io::Result<()>) -> io::Result<()> {
    // Windows flushes only what is open for writing, and keeps names in order by itself.
    if cfg!(windows) && path.is_dir() {
        return Ok(());
    }
    let flushed = fs_err::File::options().read(true).append(cfg!(windows)).open(path).and_then(|it| how(&it));
    // Some file systems cannot flush a folder, and some folders may be written but not read.
    let is_impossible = |error: &io::Error| {
        use ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
        matches!(error.kind(), InvalidInput | Unsupported | PermissionDenied | NotFound)
    };
    flushed.or_else(|error| if is_impossible(&error) { Ok(()) } else { Err(error) })
}

/// It also waits for what other programs have written, so it pays only for many files.
#[cfg(target_os = "linux")]
fn flush_file_systems(paths: &[PathBuf]) -> io::Result<()> {
    let mut disks = BTreeSet::new();
    for path in paths.iter().map(|path| nearest(path)) {
        if path.metadata().is_ok_and(|found| disks.insert(std::os::unix::fs::MetadataExt::dev(&found))) {
            flush(path, |file| Ok(rustix::fs::syncfs(file.file())?))?;
        }
    }
    Ok(())
}
