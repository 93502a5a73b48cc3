//! Writes the entries of an untrusted source into a folder, and never outside it.

use crate::Code;
use skillyard_skill::{Phrase, Quotable, Quote};
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::{execute_note, suits_windows};

/// Paths that were left out, and why.
pub type Notes = Vec<(String, Quote)>;

const CLASH: Phrase = phrase!("its name clashes with another entry's on this disk");
const UNFIT: Phrase = phrase!("Windows cannot have a file of that name");

pub struct Output<'a> {
    root: &'a Path,
    source: &'a str,
    job: &'a Job<'a>,
    files: HashSet<String>,
    /// Made last, so that no file can be written through one.
    links: BTreeMap<String, String>,
    notes: Notes,
}

impl<'a> Output<'a> {
    /// `root` must be new or empty. `source` is its name in messages.
    pub fn create(root: &'a Path, source: &'a str, job: &'a Job<'a>) -> Result<Self> {
        fs::create_dir_all(root).map_err(|cause| Error::io(cannot::CREATE, root.display(), cause))?;
        Ok(Self { root, source, job, files: HashSet::new(), links: BTreeMap::new(), notes: Vec::new() })
    }

    /// Checks and counts an entry that is not written: a folder, or junk.
    pub fn pass(&self, name: &str, size: u64) -> Result<()> {
        if is_unfit(name) { self.job.reserve(self.source, size) } else { self.admit(name, size).map(drop) }
    }

    pub fn leave_out(&mut self, name: &str, size: u64, why: Phrase) -> Result<()> {
        self.pass(name, size)?;
        self.notes.push((inside(name).unwrap_or_else(|| name.to_owned()), why.quote()));
        Ok(())
    }

    pub fn file(&mut self, name: &str, size: u64, executable: bool, content: impl Read) -> Result<()> {
        if is_unfit(name) {
            return self.leave_out(name, size, UNFIT);
        }
        let path = self.admit(name, size)?;
        let to = self.root.join(&path);
        let failed = |cause| Error::io(cannot::WRITE, format_args!("{path} from {}", self.source), cause);
        // A tar file that was appended to holds a name twice, and the later entry is the one meant.
        if self.files.contains(&path) {
            fs::remove_file(&to).map_err(failed)?;
        }
        let mut file = match create_file(&to, executable) {
            Err(cause) if matches!(cause.kind(), ErrorKind::AlreadyExists | ErrorKind::NotADirectory) => {
                self.notes.push((path, CLASH.quote()));
                return Ok(());
            }
            other => other.map_err(failed)?,
        };
        // One byte more than declared is enough to catch a false size.
        let mut content = content.take(size + 1);
        let mut buffer = vec![0; size.min(1 << 16) as usize + 1];
        loop {
            self.job.check_cancelled()?;
            match content
                .read(&mut buffer)
                .map_err(|cause| damaged(self.source, format!("{path}: {cause}")))?
            {
                0 => break,
                count => file.write_all(&buffer[..count]).map_err(failed)?,
            }
        }
        if content.limit() != 1 {
            return Err(damaged(
                self.source,
                wording!("{path} is not the size it declares", path = path).quote(),
            ));
        }
        if cfg!(windows) {
            // A disk without streams loses only the bit.
            let _ = execute_note::write(&to, &file, executable);
        }
        self.files.insert(path);
        Ok(())
    }

    /// A hard link becomes a copy of the earlier entry that it names.
    pub fn copy(&mut self, name: &str, original: &str, executable: bool) -> Result<()> {
        let original = inside(original).ok_or_else(|| self.leads_outside(name))?;
        if !self.files.contains(&original) {
            return self.leave_out(
                name,
                0,
                phrase!("it is a hard link to a file that the archive does not hold"),
            );
        }
        let failed = |cause| Error::io(cannot::READ, &original, cause);
        let file = File::open(self.root.join(&original)).map_err(failed)?;
        self.file(name, file.metadata().map_err(failed)?.len(), executable, file)
    }

    /// The link is kept wherever it points: whoever reads the folder decides which links to follow.
    pub fn link(&mut self, name: &str, target: &str) -> Result<()> {
        if is_unfit(name) {
            return self.leave_out(name, 0, UNFIT);
        }
        let path = self.admit(name, target.len() as u64)?;
        self.links.insert(path, target.to_owned());
        Ok(())
    }

    pub fn finish(mut self) -> Result<Notes> {
        for (path, target) in &self.links {
            let at = self.root.join(path);
            // Asking the disk, not comparing names, also covers disks that ignore case.
            let mut parents = at.ancestors().skip(1).take_while(|folder| *folder != self.root);
            if parents.any(Path::is_symlink) || (at.is_dir() && !at.is_symlink()) {
                return Err(self.refuse(wording!("it writes through a link at {path}", path = path)));
            }
            if let Err(cause) = create_parent(&at).and_then(|()| create_link(self.root, target, &at)) {
                self.notes.push((
                    path.clone(),
                    wording!("the link could not be made: {cause}", cause = cause).quote(),
                ));
            }
        }
        Ok(self.notes)
    }

    fn admit(&self, name: &str, size: u64) -> Result<String> {
        self.job.reserve(self.source, size)?;
        inside(name).ok_or_else(|| self.leads_outside(name))
    }

    fn leads_outside(&self, name: &str) -> Error {
        self.refuse(wording!("its entry {name} leads outside its folder", name = format!("{name:?}")))
    }

    fn refuse(&self, why: impl Quotable) -> Error {
        Error::new(
            Code::UnsafePath,
            wording!("{source} was refused: {cause}.", source = self.source, cause = why),
            phrase!("Ask its author for a copy whose paths all stay inside it."),
        )
    }
}

fn is_unfit(name: &str) -> bool {
    cfg!(windows) && !suits_windows(name)
}

pub fn damaged(source: &str, cause: impl Quotable) -> Error {
    Error::new(
        Code::Damaged,
        wording!("{source} is damaged ({cause}).", source = source, cause = cause),
        phrase!("Get a fresh copy and try again."),
    )
}

/// The path without `.` and empty parts, or nothing if it is absolute or climbs.
pub fn inside(path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    let is_plain = |part: &&str| {
        let forbidden: &[char] = if cfg!(windows) { &['\0', '\\', ':'] } else { &['\0'] };
        !part.contains(forbidden) && matches!(Path::new(part).components().next(), Some(Component::Normal(_)))
    };
    (!path.starts_with('/') && !has_drive && parts.iter().all(is_plain)).then(|| parts.join("/"))
}

/// Whether this can name one file or folder.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.contains('/') && inside(name).is_some_and(|clean| clean == name)
}

/// Where `path` really is under `root`, if it exists and no link takes it outside.
pub fn resolve(root: &Path, path: impl AsRef<Path>) -> Option<String> {
    let real: PathBuf = dunce::canonicalize(root.join(path)).ok()?;
    let parts: Option<Vec<&str>> = real.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// Joins two relative paths, either of which may be empty.
pub fn join(folder: &str, path: &str) -> String {
    format!("{folder}/{path}").trim_matches('/').to_owned()
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn create_file(path: &Path, executable: bool) -> io::Result<File> {
    create_parent(path)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if executable { 0o755 } else { 0o644 });
    #[cfg(not(unix))]
    let _ = executable;
    options.read(true).write(true).create_new(true).open(path)
}

#[cfg(unix)]
fn create_link(_root: &Path, target: &str, at: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

#[cfg(windows)]
fn create_link(root: &Path, target: &str, at: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = target.replace('/', "\\");
    // Even looking at a network path would send the user's login to that host.
    if target.starts_with('\\') || target.contains(':') {
        return Err(io::Error::other(phrase!("it points outside the source")));
    }
    let aim = at.with_file_name(&target);
    let made = if aim.is_dir() { symlink_dir(target, at) } else { symlink_file(target, at) };
    // Symbolic links need a privilege that most users lack. These two do not.
    made.or_else(|cause| match dunce::canonicalize(aim).ok().filter(|aim| aim.starts_with(root)) {
        Some(aim) if aim.is_dir() => junction::create(aim, at),
        Some(aim) => fs::hard_link(aim, at),
        None => Err(cause),
    })
}
