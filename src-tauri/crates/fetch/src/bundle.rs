//! A version's files as one zip, with `SKILL.md` at its root. Unlike a source, it is taken exactly or not at all.

use std::io::{Cursor, Read};

use sha2::{Digest, Sha256};
use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::output::{damaged, inside};
use crate::{Context, http, source};

const MAX_FILES: usize = 20_000;
const MAX_UNPACKED_BYTES: u64 = 500 << 20;
const MAX_PATH_BYTES: usize = 4096;
/// What the largest skill comes to if it does not compress.
pub const MAX_BYTES: u64 = MAX_UNPACKED_BYTES + (20 << 20);

/// `files` are (path, content, executable). The same files give the same bytes.
pub fn pack(files: &[(&str, &[u8], bool)]) -> Result<Vec<u8>> {
    Ok(crate::export::zip(Cursor::new(Vec::new()), "a bundle", "", files)?.into_inner())
}

pub fn digest(bytes: &[u8]) -> String {
    let hex: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

/// Each file's path, content and execute bit. `source` is the bundle's name in errors.
pub fn unpack(bytes: &[u8], source: &str) -> Result<Vec<(String, Vec<u8>, bool)>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(source, cause))?;
    if zip.len() > MAX_FILES {
        return Err(Error::too_large(source, "20,000 files"));
    }
    let too_large = || Error::too_large(source, "500 MiB");
    if zip.decompressed_size().is_some_and(|size| size > MAX_UNPACKED_BYTES.into()) {
        return Err(too_large());
    }
    let (mut files, mut room) = (Vec::new(), MAX_UNPACKED_BYTES);
    for position in 0..zip.len() {
        let entry = zip.by_index(position).map_err(|cause| damaged(source, cause))?;
        let is_plain = |path: &String| {
            (1..=MAX_PATH_BYTES).contains(&path.len())
                && path.split('/').count() <= 100
                && inside(path).as_ref() == Some(path)
        };
        let path =
            String::from_utf8(entry.name_raw().to_vec()).ok().filter(is_plain).filter(|_| entry.is_file());
        let path = path.ok_or_else(|| damaged(source, "it holds a link, or a path that leads outside it"))?;
        let (size, executable) = (entry.size(), entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0));
        room = room.checked_sub(size).ok_or_else(too_large)?;
        let mut content = Vec::new();
        entry.take(size + 1).read_to_end(&mut content).map_err(|cause| damaged(source, cause))?;
        if content.len() as u64 != size {
            return Err(damaged(source, format!("{path} is not the size it declares")));
        }
        files.push((path, content, executable));
    }
    Ok(files)
}

/// Downloads a few at a time. No error shows a URL's query.
pub fn download(urls: &[&str], context: &Context) -> Result<Vec<Vec<u8>>> {
    let job = Job::start(context)?;
    job.each(urls, |url| {
        let (url, mut bytes) = (source::web_url(url)?, Vec::new());
        http::get(&url, &job, false, |data| {
            bytes.extend_from_slice(data);
            if bytes.len() as u64 > MAX_BYTES { Err(Error::too_large(&url, "500 MiB")) } else { Ok(()) }
        })?;
        Ok(bytes)
    })
}
