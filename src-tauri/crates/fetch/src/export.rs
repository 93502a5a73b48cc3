use crate::Code;
use skillyard_skill::Quotable;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::error::{Error, Result, cannot};
use crate::output::inside;

/// A file to put in a zip: its path, its content and its execute bit.
pub type Entry<R> = (String, R, bool);

/// Writes `files` to a new zip file, inside one folder.
///
/// The file appears whole or not at all, and never replaces another. The same files give the same bytes.
pub fn write_zip(
    to: &Path,
    folder_name: &str,
    files: impl IntoIterator<Item = Entry<impl Read>>,
) -> Result<(), Error> {
    let failed = |cause: &dyn Quotable| Error::io(cannot::WRITE, to.display(), cause);
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // The default for temporary files would let only the owner read the export.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let temp = builder.tempfile_in(to.parent().unwrap_or(to)).map_err(|cause| failed(&cause.kind()))?;
    let temp = zip(temp, &to.display().to_string(), &format!("{folder_name}/"), files)?;
    temp.persist_noclobber(to).map(drop).map_err(|cause| match cause.error.kind() {
        ErrorKind::AlreadyExists => Error::new(
            Code::Exists,
            wording!("{path} already exists.", path = to.display()),
            phrase!("Choose another name, or move that file away."),
        ),
        _ => failed(&cause.error),
    })
}

/// `prefix` goes before each path, and `shown` names the zip in errors.
pub fn zip<W: Write + Seek>(
    to: W,
    shown: &str,
    prefix: &str,
    files: impl IntoIterator<Item = Entry<impl Read>>,
) -> Result<W> {
    let failed = |cause: &dyn Quotable| Error::io(cannot::WRITE, shown, cause);
    let mut zip = ZipWriter::new(to);
    for (path, mut content, executable) in files {
        let name = format!("{prefix}{path}");
        let name = inside(&name).ok_or_else(|| {
            let message =
                wording!("{name} would lead outside {shown}.", name = format!("{name:?}"), shown = shown);
            Error::new(Code::UnsafePath, message, phrase!("Rename the file and export again."))
        })?;
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(if executable { 0o755 } else { 0o644 });
        zip.start_file(name, options).map_err(|cause| failed(&cause))?;
        io::copy(&mut content, &mut zip).map_err(|cause| failed(&cause))?;
    }
    zip.finish().map_err(|cause| failed(&cause))
}
