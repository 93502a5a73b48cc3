//! Records with one JSON row to a line. They run to gigabytes, so only the rows with a sign of a skill are parsed.

use super::{Exchange, Sighting};
use crate::Result;
use crate::storage::tally::{Cursor, Use};
use memchr::{memchr, memrchr};
use regex::bytes::Regex;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// Small enough to be searched while it is still in the processor's cache.
const BLOCK: u64 = 256 << 10;

/// One reading stops after this much, so that what it has found is stored and takes no more memory.
const STRETCH: u64 = 16 << 20;

/// A longer row holds images, and no skill.
const LONGEST_ROW: usize = 8 << 20;

/// One of these first rows shows whose record it is.
const OPENING_ROWS: usize = 20;

pub struct Rows {
    pub signs: fn() -> &'static Regex,
    pub is_opening: fn(&Value) -> bool,
    /// None if the row tells of a skill in a form that is not known.
    pub sightings: fn(&Value, &mut Reading) -> Option<Vec<Sighting>>,
    pub said: fn(&Value) -> Option<Said>,
}

pub struct Reading<'a> {
    pub record: &'a Path,
    pub session: String,
    /// What earlier rows said that later ones need. It is stored, so it holds no conversation.
    pub memory: &'a mut Value,
}

pub enum Said {
    Request(String),
    Answer(String),
}

impl Rows {
    pub fn read(&self, record: &Path, cursor: &mut Cursor) -> Result<Vec<Sighting>> {
        let mut file = fs_err::File::open(record)?;
        if !ends_a_row(&mut file, cursor.position)? {
            cursor.start_again();
        }
        file.seek(SeekFrom::Start(cursor.position))?;
        let stop = cursor.position + STRETCH;
        let mut found = Vec::new();
        let mut buffer = Vec::with_capacity(BLOCK as usize * 2);
        loop {
            let known = buffer.len();
            cursor.is_at_end = file.file().take(BLOCK).read_to_end(&mut buffer)? == 0;
            if cursor.is_at_end {
                // A row that is still being written is read again the next time.
                self.search(record, &buffer, cursor, &mut found);
                return Ok(found);
            }
            let whole = match memrchr(b'\n', &buffer[known..]) {
                Some(last) => known + last + 1,
                None if buffer.len() > LONGEST_ROW => buffer.len(),
                None => continue,
            };
            if cursor.position == 0 && !self.opens(&buffer[..whole]) {
                cursor.is_strange = true;
            }
            self.search(record, &buffer[..whole], cursor, &mut found);
            cursor.position += whole as u64;
            let is_between_rows = buffer[whole - 1] == b'\n';
            buffer.drain(..whole);
            if cursor.position >= stop && is_between_rows {
                return Ok(found);
            }
        }
    }

    fn opens(&self, rows: &[u8]) -> bool {
        let rows = rows.split(|byte| *byte == b'\n').take(OPENING_ROWS);
        rows.filter_map(parsed).any(|row| (self.is_opening)(&row))
    }

    fn search(&self, record: &Path, rows: &[u8], cursor: &mut Cursor, found: &mut Vec<Sighting>) {
        let mut reading = Reading::of(record, &mut cursor.memory);
        let mut from = 0;
        while let Some(sign) = (self.signs)().find_at(rows, from) {
            let start = memrchr(b'\n', &rows[..sign.start()]).map_or(0, |at| at + 1);
            from = memchr(b'\n', &rows[sign.end()..]).map_or(rows.len(), |at| sign.end() + at);
            let Some(row) = parsed(&rows[start..from]) else { continue };
            let Some(mut sightings) = (self.sightings)(&row, &mut reading) else {
                cursor.is_strange = true;
                continue;
            };
            for sighting in &mut sightings {
                if let Sighting::Call(call) = sighting {
                    call.facts.position = cursor.position + start as u64;
                    call.facts.session = reading.session.clone();
                }
            }
            found.append(&mut sightings);
        }
    }

    pub fn exchange(&self, wanted: &Use) -> Result<Exchange> {
        let mut exchange = Exchange::default();
        let mut error = None;
        let mut memory = Value::Null;
        let mut reading = Reading::of(&wanted.record, &mut memory);
        let mut next = 0;
        for line in BufReader::new(fs_err::File::open(&wanted.record)?).split(b'\n') {
            let line = line?;
            let is_later = next > wanted.position;
            next += line.len() as u64 + 1;
            let Some(row) = parsed(&line) else { continue };
            match (self.said)(&row) {
                Some(Said::Request(_)) if is_later => break,
                Some(Said::Request(request)) => exchange.request = Some(request),
                Some(Said::Answer(answer)) if is_later => exchange.result = Some(answer),
                _ => {}
            }
            for sighting in (self.sightings)(&row, &mut reading).into_iter().flatten() {
                if let Sighting::Call(call) | Sighting::Sequel(call) = sighting
                    && call.facts.id == wanted.id
                {
                    exchange.arguments = exchange.arguments.or(call.arguments);
                    error = call.error.or(error);
                }
            }
        }
        Ok(Exchange { result: error.filter(|_| wanted.failed).or(exchange.result), ..exchange })
    }
}

impl<'a> Reading<'a> {
    fn of(record: &'a Path, memory: &'a mut Value) -> Self {
        let session = record.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { record, session, memory }
    }
}

fn parsed(row: &[u8]) -> Option<Value> {
    serde_json::from_str(&skillyard_skill::decode(row).text).ok()
}

/// If not, the file was written anew since it was read up to there.
fn ends_a_row(file: &mut fs_err::File, position: u64) -> Result<bool> {
    let Some(last) = position.checked_sub(1) else { return Ok(true) };
    file.seek(SeekFrom::Start(last))?;
    let mut byte = [0];
    Ok(file.read(&mut byte)? == 1 && byte == [b'\n'])
}

/// A pattern over bytes, compiled once.
macro_rules! signs {
    ($pattern:literal) => {
        || {
            static SIGNS: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
                regex::bytes::Regex::new($pattern).expect("it is a valid pattern")
            });
            &SIGNS
        }
    };
}
pub(crate) use signs;
