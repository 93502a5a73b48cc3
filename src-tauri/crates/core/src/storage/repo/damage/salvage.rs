//! Takes what can still be read out of a damaged pack. It needs no index, since that may be what is damaged.

use super::walk::Commit;
use crate::Result;
use crate::storage::repo::stream::LARGE;
use crate::storage::repo::unpack::{self, DELTA_BY_DISTANCE, DELTA_BY_ID, Inflating};
use crate::storage::repo::{Repo, trees};
use git2::{ObjectType, Oid};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const FIRST_ENTRY: u64 = 12;

/// Kind and size, and the id of a delta's base.
const LONGEST_HEAD: u64 = 10 + 20;

enum Form {
    Plain(ObjectType),
    DeltaAt(u64),
    DeltaOf(Oid),
}

struct Entry {
    offset: u64,
    form: Form,
    size: u64,
    /// Where its compressed content begins.
    start: u64,
}

pub struct Wreck {
    file: BufReader<File>,
    /// Those that are not taken out yet. A delta waits for its base.
    left: Vec<Entry>,
    ids: HashMap<u64, Oid>,
}

impl Wreck {
    pub fn open(pack: &Path) -> io::Result<Self> {
        let mut wreck =
            Self { file: BufReader::new(File::open(pack)?), left: Vec::new(), ids: HashMap::new() };
        let mut next = FIRST_ENTRY;
        while let Some(entry) = wreck.entry_at(next, None).or_else(|| wreck.entry_after(next)) {
            next = wreck.file.stream_position()?;
            wreck.left.push(entry);
        }
        Ok(wreck)
    }

    /// Leaves the file at the entry's end.
    fn entry_at(&mut self, offset: u64, expected_start: Option<u64>) -> Option<Entry> {
        let file = &mut self.file;
        file.seek(SeekFrom::Start(offset)).ok()?;
        let first = unpack::byte(file).ok()?;
        let rest = if first & 0x80 == 0 { 0 } else { unpack::number(file).ok()? };
        let form = match first >> 4 & 7 {
            1 => Form::Plain(ObjectType::Commit),
            2 => Form::Plain(ObjectType::Tree),
            3 => Form::Plain(ObjectType::Blob),
            DELTA_BY_DISTANCE => Form::DeltaAt(offset.checked_sub(unpack::distance(file).ok()?)?),
            DELTA_BY_ID => {
                let mut id = [0; 20];
                file.read_exact(&mut id).ok()?;
                Form::DeltaOf(Oid::from_bytes(&id).ok()?)
            }
            _ => return None,
        };
        let size = rest << 4 | u64::from(first & 0xf);
        let start =
            file.stream_position().ok().filter(|start| expected_start.is_none_or(|it| it == *start))?;
        let mut content = Inflating::new(file);
        let length = io::copy(&mut content.by_ref().take(size + 1), &mut io::sink()).ok()?;
        (length == size && content.has_ended()).then_some(Entry { offset, form, size, start })
    }

    /// Finds its way back after damage, by the two bytes that each compressed stream begins with.
    fn entry_after(&mut self, damaged: u64) -> Option<Entry> {
        let mut from = damaged + 1;
        loop {
            self.file.seek(SeekFrom::Start(from)).ok()?;
            let piece = self.file.fill_buf().ok().filter(|piece| piece.len() > 1)?;
            let Some(at) = piece.windows(2).position(|two| matches!(two, [0x78, 0x01 | 0x5e | 0x9c | 0xda]))
            else {
                from += piece.len() as u64 - 1;
                continue;
            };
            let start = from + at as u64;
            let mut offsets = start.saturating_sub(LONGEST_HEAD).max(damaged + 1)..start;
            if let Some(entry) = offsets.find_map(|offset| self.entry_at(offset, Some(start))) {
                return Some(entry);
            }
            from = start + 1;
        }
    }

    /// Writes into `spare` each object that it can, and returns the commits. A delta's base may be in `library`.
    pub fn take_out(&mut self, spare: &Repo, library: &Repo) -> Result<Vec<Oid>> {
        let mut commits = Vec::new();
        loop {
            let waiting = self.left.len();
            for entry in std::mem::take(&mut self.left) {
                match self.take(&entry, spare, library)? {
                    Some((id, kind)) => {
                        self.ids.insert(entry.offset, id);
                        commits.extend((kind == ObjectType::Commit).then_some(id));
                    }
                    None => self.left.push(entry),
                }
            }
            if self.left.len() == waiting {
                return Ok(commits);
            }
        }
    }

    fn take(&mut self, entry: &Entry, spare: &Repo, library: &Repo) -> Result<Option<(Oid, ObjectType)>> {
        self.file.seek(SeekFrom::Start(entry.start))?;
        let content = Inflating::new(&mut self.file);
        let base = match entry.form {
            Form::Plain(kind) => return store(spare, kind, entry.size, content),
            Form::DeltaAt(offset) => self.ids.get(&offset).copied(),
            Form::DeltaOf(id) => Some(id),
        };
        let holding = |id| [spare, library].into_iter().find_map(|repo| Some((repo, id, repo.kind_of(id)?)));
        let Some((repo, base, kind)) = base.and_then(holding) else { return Ok(None) };
        let mut old = tempfile::tempfile_in(&spare.1.scratch)?;
        let mut new = tempfile::tempfile_in(&spare.1.scratch)?;
        repo.copy_object(base, kind, &mut old)?;
        let size = match unpack::apply(BufReader::new(content), &mut old, &mut new) {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof) =>
            {
                return Ok(None);
            }
            size => size?,
        };
        new.rewind()?;
        store(spare, kind, size, new)
    }
}

/// No checksum covers an entry's kind, so one that is not what it says is left out.
fn store(spare: &Repo, kind: ObjectType, size: u64, content: impl Read) -> Result<Option<(Oid, ObjectType)>> {
    let odb = spare.0.odb()?;
    let mut content = content.take(size);
    if kind == ObjectType::Blob && size > LARGE {
        let mut writer = odb.writer(size as usize, kind)?;
        io::copy(&mut content, &mut writer)?;
        return Ok(Some((writer.finalize()?, kind)));
    }
    let mut bytes = Vec::new();
    content.read_to_end(&mut bytes)?;
    let is_as_it_says = match kind {
        ObjectType::Tree => trees::parsed(&bytes).is_some(),
        ObjectType::Commit => Commit::parsed(Oid::hash_object(kind, &bytes)?, &bytes).is_some(),
        _ => true,
    };
    Ok(is_as_it_says.then(|| odb.write(kind, &bytes)).transpose()?.map(|id| (id, kind)))
}
