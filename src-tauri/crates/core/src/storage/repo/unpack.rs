//! Reads an object from git's own files piece by piece. libgit2 would hold all of it in memory.

use super::pack_index;
use git2::{ObjectType, Oid};
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use zlib_rs::{Inflate, InflateFlush, Status};

pub const DELTA_BY_DISTANCE: u8 = 6;

pub const DELTA_BY_ID: u8 = 7;

/// The longest chain that git makes.
const MAX_DELTAS: usize = 4095;

pub struct Unpacked {
    pub kind: ObjectType,
    pub size: u64,
    pub content: Box<dyn Read + Send>,
}

/// From the first of these folders of objects that has it. Deltas are applied in `scratch`.
pub fn find(folders: &[PathBuf], id: Oid, scratch: &Path) -> io::Result<Unpacked> {
    let hex = id.to_string();
    for folder in folders {
        if let Ok(file) = File::open(folder.join(&hex[..2]).join(&hex[2..])) {
            return loose(file);
        }
        for index in pack_index::all_in(&folder.join("pack")) {
            if let Some(offset) = pack_index::offset_of(&index, id) {
                return packed(&index.with_extension("pack"), offset, scratch);
            }
        }
    }
    Err(ErrorKind::NotFound.into())
}

fn damaged() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "an object in git's files is damaged")
}

fn loose(file: File) -> io::Result<Unpacked> {
    let mut content = BufReader::new(Inflating::new(BufReader::new(file)));
    let mut head = Vec::new();
    content.by_ref().take(32).read_until(0, &mut head)?;
    let head = String::from_utf8_lossy(&head);
    let (kind, size) = head.trim_end_matches('\0').split_once(' ').ok_or_else(damaged)?;
    let kind = ObjectType::from_str(kind).ok_or_else(damaged)?;
    Ok(Unpacked { kind, size: size.parse().map_err(|_| damaged())?, content: Box::new(content) })
}

pub fn packed(pack: &Path, mut offset: u64, scratch: &Path) -> io::Result<Unpacked> {
    let mut file = BufReader::new(File::open(pack)?);
    let mut deltas = Vec::new();
    let (kind, mut size) = loop {
        file.seek(SeekFrom::Start(offset))?;
        let first = byte(&mut file)?;
        let rest = if first & 0x80 == 0 { 0 } else { number(&mut file)? };
        let base = match first >> 4 & 7 {
            DELTA_BY_DISTANCE => offset.checked_sub(distance(&mut file)?),
            DELTA_BY_ID => {
                let mut id = [0; 20];
                file.read_exact(&mut id)?;
                Oid::from_bytes(&id)
                    .ok()
                    .and_then(|id| pack_index::offset_of(&pack.with_extension("idx"), id))
            }
            kind => break (kind, rest << 4 | u64::from(first & 0xf)),
        };
        offset = base.filter(|_| deltas.len() < MAX_DELTAS).ok_or_else(damaged)?;
        deltas.push(file.stream_position()?);
    };
    let kinds = [ObjectType::Commit, ObjectType::Tree, ObjectType::Blob, ObjectType::Tag];
    let kind = kinds.into_iter().find(|it| it.raw() as u8 == kind).ok_or_else(damaged)?;
    if deltas.is_empty() {
        return Ok(Unpacked { kind, size, content: Box::new(Inflating::new(file).take(size)) });
    }
    let mut content = tempfile::tempfile_in(scratch)?;
    io::copy(&mut Inflating::new(&mut file).take(size), &mut content)?;
    for start in deltas.into_iter().rev() {
        file.seek(SeekFrom::Start(start))?;
        let mut result = tempfile::tempfile_in(scratch)?;
        size = apply(BufReader::new(Inflating::new(&mut file)), &mut content, &mut result)?;
        content = result;
    }
    content.rewind()?;
    Ok(Unpacked { kind, size, content: Box::new(content) })
}

/// Returns the size of the result.
pub fn apply(mut delta: impl BufRead, base: &mut File, result: &mut File) -> io::Result<u64> {
    let _size_of_base = number(&mut delta)?;
    let size = number(&mut delta)?;
    let mut written = 0;
    while written < size {
        let order = byte(&mut delta)?;
        let copied = if order & 0x80 == 0 {
            io::copy(&mut delta.by_ref().take(order.into()), result)?
        } else {
            // Each bit says whether one more byte follows: four of the offset, and three of the length.
            let mut fields = [0; 8];
            for bit in (0..7).filter(|bit| order >> bit & 1 == 1) {
                fields[bit] = byte(&mut delta)?;
            }
            let fields = u64::from_le_bytes(fields);
            let length = Some(fields >> 32).filter(|length| *length > 0).unwrap_or(0x10000);
            base.seek(SeekFrom::Start(fields & 0xffff_ffff))?;
            io::copy(&mut base.by_ref().take(length), result)?
        };
        if copied == 0 {
            return Err(damaged());
        }
        written += copied;
    }
    Ok(size)
}

pub fn byte(from: &mut impl Read) -> io::Result<u8> {
    let mut byte = [0];
    from.read_exact(&mut byte).map(|()| byte[0])
}

/// Seven bits to a byte, lowest first.
pub fn number(from: &mut impl Read) -> io::Result<u64> {
    let mut number = 0;
    for shift in (0..56).step_by(7) {
        let byte = byte(from)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Ok(number);
        }
    }
    Err(damaged())
}

/// Seven bits to a byte, highest first, and counted so that no two spellings are one number.
pub fn distance(from: &mut impl Read) -> io::Result<u64> {
    let mut distance = 0;
    for _ in 0..8 {
        let byte = byte(from)?;
        distance |= u64::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Ok(distance);
        }
        distance = (distance + 1) << 7;
    }
    Err(damaged())
}

/// With whether its stream has ended as it should.
pub struct Inflating<R>(R, Inflate, bool);

impl<R> Inflating<R> {
    pub fn new(compressed: R) -> Self {
        Self(compressed, Inflate::new(true, 15), false)
    }

    pub fn has_ended(&self) -> bool {
        self.2
    }

    pub fn into_inner(self) -> R {
        self.0
    }
}

impl<R: BufRead> Read for Inflating<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(compressed, inflate, has_ended) = self;
        loop {
            let taken = inflate.total_in();
            let given = inflate.total_out();
            let status = inflate.decompress(compressed.fill_buf()?, buffer, InflateFlush::NoFlush);
            let status = status.map_err(|_| damaged())?;
            *has_ended |= status == Status::StreamEnd;
            compressed.consume((inflate.total_in() - taken) as usize);
            if inflate.total_out() > given || status == Status::StreamEnd || inflate.total_in() == taken {
                return Ok((inflate.total_out() - given) as usize);
            }
        }
    }
}
