//! The index of a pack, in version 2 of gitformat-pack(5).

use crate::storage::files;
use git2::Oid;
use sha1::{Digest, Sha1};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SIGNATURE: &[u8] = b"\xfftOc\0\0\0\x02";

/// The ids come after a table of 256 counts, of which the last is their number.
const IDS_START: usize = SIGNATURE.len() + 256 * 4;

/// An offset with this bit is a place in a table of longer ones.
const IS_LONG: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Entry {
    pub checksum: u32,
    pub offset: u64,
}

/// The indexes in a folder of packs.
pub fn all_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = files::children(folder);
    files.retain(|file| file.extension().is_some_and(|it| it == "idx"));
    files
}

pub fn bytes(entries: &BTreeMap<Oid, Entry>, pack_checksum: &[u8]) -> Vec<u8> {
    let ids: Vec<_> = entries.keys().map(Oid::as_bytes).collect();
    let up_to = |first: u8| ids.partition_point(|id| id[0] <= first) as u32;
    let mut index = SIGNATURE.to_vec();
    index.extend((0..=u8::MAX).flat_map(|first| up_to(first).to_be_bytes()));
    index.extend(ids.concat());
    index.extend(entries.values().flat_map(|entry| entry.checksum.to_be_bytes()));
    let mut long = Vec::new();
    for Entry { offset, .. } in entries.values() {
        if *offset < IS_LONG.into() {
            index.extend((*offset as u32).to_be_bytes());
        } else {
            index.extend((IS_LONG | long.len() as u32).to_be_bytes());
            long.push(offset.to_be_bytes());
        }
    }
    index.extend(long.concat());
    index.extend(pack_checksum);
    index.extend(Sha1::digest(&index));
    index
}

struct Tables<'a> {
    ids: &'a [[u8; 20]],
    checksums: &'a [[u8; 4]],
    offsets: &'a [[u8; 4]],
    long_offsets: &'a [[u8; 8]],
}

impl<'a> Tables<'a> {
    fn of(bytes: &'a [u8]) -> Option<Self> {
        let (counts, rest) = bytes.split_at_checked(IDS_START).filter(|_| bytes.starts_with(SIGNATURE))?;
        let count = u32::from_be_bytes(*counts.last_chunk()?) as usize;
        let (ids, rest) = rest.split_at_checked(count * 20)?;
        let (checksums, rest) = rest.split_at_checked(count * 4)?;
        let (offsets, rest) = rest.split_at_checked(count * 4)?;
        Some(Self {
            ids: ids.as_chunks().0,
            checksums: checksums.as_chunks().0,
            offsets: offsets.as_chunks().0,
            long_offsets: rest.as_chunks().0,
        })
    }

    fn entry(&self, at: usize) -> Option<Entry> {
        let offset = match u32::from_be_bytes(self.offsets[at]) {
            short if short < IS_LONG => short.into(),
            place => u64::from_be_bytes(*self.long_offsets.get((place - IS_LONG) as usize)?),
        };
        Some(Entry { checksum: u32::from_be_bytes(self.checksums[at]), offset })
    }
}

/// None if it is damaged.
pub fn read(index: &Path) -> Option<BTreeMap<Oid, Entry>> {
    let bytes = std::fs::read(index).ok()?;
    let (content, _) = bytes.split_last_chunk::<20>().filter(|(it, sum)| Sha1::digest(it)[..] == **sum)?;
    let tables = Tables::of(content)?;
    let entry = |(at, id): (usize, &[u8; 20])| Some((Oid::from_bytes(id).ok()?, tables.entry(at)?));
    tables.ids.iter().enumerate().map(entry).collect()
}

pub fn offset_of(index: &Path, id: Oid) -> Option<u64> {
    let bytes = std::fs::read(index).ok()?;
    let tables = Tables::of(&bytes)?;
    let at = tables.ids.binary_search_by(|other| other[..].cmp(id.as_bytes())).ok()?;
    Some(tables.entry(at)?.offset)
}

#[test]
fn offsets_past_two_gibibytes_are_read_back() {
    let offsets = [12, u64::from(IS_LONG) - 1, IS_LONG.into(), 5 << 32];
    let id = |offset: u64| Oid::hash_object(git2::ObjectType::Blob, &offset.to_be_bytes()).unwrap();
    let entries = offsets.map(|offset| (id(offset), Entry { checksum: 7, offset }));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes(&entries.into(), &[0; 20])).unwrap();
    assert_eq!(offsets.map(|offset| offset_of(file.path(), id(offset))), offsets.map(Some));
    let mut git = std::process::Command::new("git");
    git.arg("show-index").env("GIT_CONFIG_GLOBAL", "/dev/null").stdin(file.reopen().unwrap());
    let shown = String::from_utf8(git.output().unwrap().stdout).unwrap();
    assert!(offsets.iter().all(|offset| shown.contains(&format!("{offset} {}", id(*offset)))), "{shown}");
}
