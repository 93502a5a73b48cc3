//! Unpacks zip and tar files. The format is told by content, whatever the file is called.

use crate::Code;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::result::ZipError;
use zip::{System, ZipArchive};

use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::output::{Notes, Output, damaged};

const EXTENSIONS: [&str; 5] = [".tar.gz", ".tgz", ".tar", ".zip", ".skill"];
const JUNK: [&str; 3] = ["__MACOSX", ".DS_Store", "Thumbs.db"];
const APPLE_DOUBLE: [u8; 4] = [0, 5, 0x16, 7];
const MAX_LINK_BYTES: u64 = 4096;
const MAX_HEADER_BYTES: u64 = 4 << 20;
const TAR_HEADER_BYTES: u64 = 512;
const UTF8_FLAG: u16 = 1 << 11;

#[derive(Clone, Copy)]
pub enum Format {
    Zip,
    TarGz,
    Tar,
}

pub struct Unpacked {
    pub root: PathBuf,
    /// The single folder that held everything, which `root` now points into.
    pub wrapper: Option<String>,
    pub notes: Notes,
}

/// The file name without its archive extension, if it has one.
pub fn stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    EXTENSIONS.iter().find_map(|extension| lower.strip_suffix(extension)).map(|stem| &name[..stem.len()])
}

/// Enough of a file's start to tell what it is.
pub fn head(path: &Path) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(1024).read_to_end(&mut head))
        .map_err(|cause| Error::io(cannot::READ, path.display(), cause))?;
    Ok(head)
}

pub fn format(head: &[u8]) -> Option<Format> {
    match head {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Format::Zip),
        [0x1f, 0x8b, ..] => Some(Format::TarGz),
        _ => matches!(head.get(257..264), Some(b"ustar\x000" | b"ustar  ")).then_some(Format::Tar),
    }
}

pub fn unpack(archive: &Path, format: Format, to: &Path, source: &str, job: &Job) -> Result<Unpacked> {
    let unreadable = |cause| Error::io(cannot::READ, source, cause);
    let open = || File::open(archive).map(BufReader::new).map_err(unreadable);
    let mut output = Output::create(to, source, job)?;
    match format {
        Format::Zip => unzip(open()?, &mut output, source, job)?,
        Format::TarGz => {
            check_size(MultiGzDecoder::new(open()?), source, job)?;
            untar(MultiGzDecoder::new(open()?), &mut output, source)?;
        }
        Format::Tar => {
            job.check_room(source, fs::metadata(archive).map_err(unreadable)?.len())?;
            untar(open()?, &mut output, source)?;
        }
    }
    let mut notes = output.finish()?;
    let Some(wrapper) = wrapper(to) else {
        return Ok(Unpacked { root: to.to_owned(), wrapper: None, notes });
    };
    for (path, _) in &mut notes {
        *path = path.strip_prefix(&format!("{wrapper}/")).unwrap_or(path).to_owned();
    }
    Ok(Unpacked { root: to.join(&wrapper), wrapper: Some(wrapper), notes })
}

fn wrapper(folder: &Path) -> Option<String> {
    let mut entries = fs::read_dir(folder).ok()?.flatten();
    let (only, None) = (entries.next()?, entries.next()) else { return None };
    let name = only.file_name().into_string().ok()?;
    (only.file_type().ok()?.is_dir() && name != ".claude-plugin").then_some(name)
}

fn unzip(file: BufReader<File>, output: &mut Output, source: &str, job: &Job) -> Result<()> {
    let unreadable = |cause| match cause {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Error::new(
            Code::Unsupported,
            wording!(
                "{source} is encrypted, or compressed by an unusual method ({cause}).",
                source = source,
                cause = cause
            ),
            phrase!("Unpack it yourself and add the folder."),
        ),
        cause => damaged(source, cause),
    };
    let mut zip = ZipArchive::new(file).map_err(unreadable)?;
    job.check_room(source, zip.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    // Decided for the whole archive, because a short GBK name can be valid UTF-8 by chance.
    let encoding = encoding_of(&zip.file_names_raw().collect::<Vec<_>>().join(&b'\n'));
    for position in 0..zip.len() {
        let mut entry = zip.by_index(position).map_err(unreadable)?;
        let name = match encoding.filter(|_| entry.flags().as_u16() & UTF8_FLAG == 0) {
            Some(encoding) => encoding.decode_without_bom_handling(entry.name_raw()).0,
            None => entry.name().map_err(unreadable)?,
        };
        // Windows PowerShell writes backslashes.
        let name = name.replace('\\', "/");
        if name.ends_with('/') {
            output.pass(&name, 0)?;
        } else if entry.is_symlink() {
            let mut target = Vec::new();
            (&mut entry)
                .take(MAX_LINK_BYTES)
                .read_to_end(&mut target)
                .map_err(|cause| damaged(source, cause))?;
            output.link(&name, &decode_name(&target))?;
        } else {
            let mode =
                entry.unix_mode().filter(|mode| entry.system() == System::Unix || is_executable(*mode));
            write_file(output, &name, entry.size(), mode, entry, source)?;
        }
    }
    Ok(())
}

/// A compressed tar gives no total, so it is read through once before any file is written.
fn check_size(file: impl Read, source: &str, job: &Job) -> Result<()> {
    let mut total = 0_u64;
    each_entry(file, source, |entry| {
        total = total.saturating_add(entry.size()).saturating_add(TAR_HEADER_BYTES);
        job.check_cancelled()?;
        job.check_room(source, total)
    })
}

fn untar(file: impl Read, output: &mut Output, source: &str) -> Result<()> {
    each_entry(file, source, |entry| {
        let name = decode_name(&entry.path_bytes());
        let target = decode_name(&entry.link_name_bytes().unwrap_or_default());
        let size = entry.size();
        let mode = entry.header().mode().unwrap_or(0);
        let kind = entry.header().entry_type();
        match kind {
            EntryType::XGlobalHeader => output.pass("", size),
            _ if kind.is_dir() || name.ends_with('/') => output.pass(&name, size),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                write_file(output, &name, size, Some(mode), entry, source)
            }
            EntryType::Symlink => output.link(&name, &target),
            EntryType::Link => output.copy(&name, &target, is_executable(mode)),
            _ => output.leave_out(&name, size, phrase!("it is a device or a pipe, not a file")),
        }
    })
}

fn each_entry<R: Read>(
    file: R,
    source: &str,
    mut visit: impl FnMut(tar::Entry<Rationed<R>>) -> Result<()>,
) -> Result<()> {
    let unreadable = |cause| damaged(source, cause);
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut tar = tar::Archive::new(Rationed { file, allowance: &allowance });
    for entry in tar.entries().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let kind = entry.header().entry_type();
        let content = if kind.is_symlink() || kind.is_hard_link() { 0 } else { entry.size() };
        allowance.set(content.saturating_add(MAX_HEADER_BYTES));
        visit(entry)?;
    }
    // The checksum of a gzip stream comes after the last entry. The zeros with which BSD tar pads
    // its output then read as a bad header, which is harmless.
    match io::copy(&mut tar.into_inner().file.take(MAX_HEADER_BYTES), &mut io::sink()) {
        Err(cause) if !cause.to_string().contains("gzip header") => Err(unreadable(cause)),
        _ => Ok(()),
    }
}

/// The tar library holds a long name in memory whatever its size, so it may read only so far ahead.
struct Rationed<'a, R> {
    file: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let left = self.allowance.get().checked_sub(count as u64);
        self.allowance.set(left.ok_or_else(|| io::Error::other("an entry's header is over 4 MiB"))?);
        Ok(count)
    }
}

/// Leaves out what Finder and macOS's tar add, which would hide the wrapper folder.
fn write_file(
    output: &mut Output,
    name: &str,
    size: u64,
    mode: Option<u32>,
    content: impl Read,
    source: &str,
) -> Result<()> {
    let mut content = BufReader::new(content);
    let is_resource_fork = name.rsplit('/').next().is_some_and(|last| last.starts_with("._"))
        && content.fill_buf().map_err(|cause| damaged(source, cause))?.starts_with(&APPLE_DOUBLE);
    if is_resource_fork || name.split('/').any(|part| JUNK.contains(&part)) {
        return output.pass(name, size);
    }
    let executable = match mode {
        Some(mode) => is_executable(mode),
        // Windows has no such bit to put in an archive.
        None => content.fill_buf().map_err(|cause| damaged(source, cause))?.starts_with(b"#!"),
    };
    output.file(name, size, executable, content)
}

fn is_executable(mode: u32) -> bool {
    mode & 0o100 != 0
}

/// Archives do not say how their names are encoded. None for a Western code page, which zip has a standard for.
fn encoding_of(names: &[u8]) -> Option<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(names, true);
    // Of the names that are not UTF-8, most come from Chinese Windows.
    let encoding = detector.guess(Some(b"cn"), Utf8Detection::Allow);
    let (_, is_malformed) = encoding.decode_without_bom_handling(names);
    (!is_malformed && !encoding.is_single_byte()).then_some(encoding)
}

fn decode_name(raw: &[u8]) -> String {
    encoding_of(raw).unwrap_or(UTF_8).decode_without_bom_handling(raw).0.into_owned()
}
