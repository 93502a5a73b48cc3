//! A version's files as one zip, with `SKILL.md` at its root. Unlike a source, it is taken exactly or not at all.

use skillyard_skill::Quotable;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};

use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempPath};
use zip::ZipArchive;

use crate::error::{Error, Result, cannot};
use crate::export::Entry;
use crate::job::Job;
use crate::output::{damaged, inside};
use crate::{Context, http, source};

const MAX_FILES: usize = 20_000;
const MAX_UNPACKED_BYTES: u64 = 500 << 20;
const MAX_PATH_BYTES: usize = 4096;
/// What the largest skill comes to if it does not compress.
pub const MAX_BYTES: u64 = MAX_UNPACKED_BYTES + (20 << 20);

/// The same files give the same bytes.
pub fn pack<W: Write + Seek>(to: W, files: impl IntoIterator<Item = Entry<impl Read>>) -> Result<W> {
    crate::export::zip(to, "a bundle", "", files)
}

fn spelled(hasher: Sha256) -> String {
    let hex: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

pub fn digest(bytes: &[u8]) -> String {
    spelled(Sha256::new_with_prefix(bytes))
}

/// Of all of it, wherever it was last read or written.
pub fn digest_of(mut file: &File) -> io::Result<String> {
    let mut hasher = Sha256::new();
    let mut piece = vec![0; 1 << 16];
    file.rewind()?;
    loop {
        match file.read(&mut piece)? {
            0 => return Ok(spelled(hasher)),
            count => hasher.update(&piece[..count]),
        }
    }
}

/// An entry's content. What went wrong with it is the bundle's fault, and not that of whoever reads it.
struct Content<R> {
    entry: io::Take<R>,
    fault: Option<String>,
}

impl<R: Read> Read for Content<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.entry.read(buffer).inspect_err(|cause| self.fault = Some(cause.to_string()))
    }
}

/// Gives `take` each file, which it must read to the end. `source` is the bundle's name in errors.
pub fn unpack<E: From<Error>>(
    bundle: impl Read + Seek,
    source: &str,
    mut take: impl FnMut(Entry<&mut dyn Read>) -> Result<(), E>,
) -> Result<(), E> {
    let mut zip = ZipArchive::new(BufReader::new(bundle)).map_err(|cause| damaged(source, cause))?;
    if zip.len() > MAX_FILES {
        return Err(Error::too_large(source, phrase!("20,000 files")).into());
    }
    let too_large = || Error::too_large(source, "500 MiB");
    if zip.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(too_large().into());
    }
    let mut room = MAX_UNPACKED_BYTES;
    for position in 0..zip.len() {
        let entry = zip.by_index(position).map_err(|cause| damaged(source, cause))?;
        let is_plain = |path: &String| {
            (1..=MAX_PATH_BYTES).contains(&path.len())
                && path.split('/').count() <= 100
                && inside(path).as_ref() == Some(path)
        };
        let path =
            String::from_utf8(entry.name_raw().to_vec()).ok().filter(is_plain).filter(|_| entry.is_file());
        let path =
            path.ok_or_else(|| damaged(source, phrase!("it holds a link, or a path that leads outside it")))?;
        let size = entry.size();
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        room = room.checked_sub(size).ok_or_else(too_large)?;
        // One byte more than declared is enough to catch a false size.
        let mut content = Content { entry: entry.take(size + 1), fault: None };
        let taken = take((path.clone(), &mut content, executable));
        if let Some(cause) = content.fault {
            return Err(damaged(source, cause).into());
        }
        taken?;
        if content.entry.limit() != 1 {
            return Err(
                damaged(source, wording!("{path} is not the size it declares", path = path).quote()).into()
            );
        }
    }
    Ok(())
}

/// Downloads a few at a time, into temporary files. No error shows a URL's query.
pub fn download(urls: &[&str], context: &Context) -> Result<Vec<TempPath>> {
    let job = Job::start(context)?;
    let failed = |cause| Error::io(cannot::WRITE, context.scratch.display(), cause);
    job.each(urls, |url| {
        let url = source::web_url(url)?;
        let mut size = 0;
        let mut file = NamedTempFile::new_in(context.scratch).map_err(failed)?;
        http::get(&url, &job, false, |data| {
            size += data.len() as u64;
            if size > MAX_BYTES {
                Err(Error::too_large(&url, "500 MiB"))
            } else {
                file.write_all(data).map_err(failed)
            }
        })?;
        Ok(file.into_temp_path())
    })
}
