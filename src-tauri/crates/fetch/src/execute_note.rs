//! Execute bits on Windows, which has none. A version's id covers them, so those of a source are noted in an
//! NTFS stream of the fetched file, which follows it through renames.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

fn stream(file: &Path) -> PathBuf {
    let mut stream = file.to_owned();
    stream.as_mut_os_string().push(":skillyard.executable");
    stream
}

/// A file without a note counts as executable if it starts with `#!`, so most need none.
pub fn write(path: &Path, mut file: &File, executable: bool) -> io::Result<()> {
    let mut start = Vec::new();
    file.rewind()?;
    file.take(2).read_to_end(&mut start)?;
    if executable == (start == b"#!") { Ok(()) } else { fs::write(stream(path), [u8::from(executable)]) }
}

/// The execute bit that a fetched file had in its source, if that needed a note.
pub fn noted_execute_bit(path: &Path) -> Option<bool> {
    cfg!(windows).then(|| fs::read(stream(path)).ok()).flatten().map(|note| note == [1])
}
