//! Agents' files of MCP servers. They are the user's, so an edit touches no byte outside its own entry.
//!
//! The parsers say where things are, and the text is spliced: their own editors would lay out the
//! neighbours anew, and could not give the same bytes back. That of `jsonc.rs` fails on half the files in `tests.rs`.

pub mod toml;

mod format;
mod json;
#[cfg(test)]
mod tests;

pub use format::{Command, Format};

use crate::api::{self, Code, FixKind};
use crate::storage::files::{self, exact_text, is_occupied, rewrite_file_as};
use crate::storage::repo;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillyard_skill::{Quotable, Quote};
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

const BOM: &str = "\u{feff}";

#[derive(Clone, Serialize, Deserialize)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

/// What there was before our first entry, to go back to after our last.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Found {
    folder: bool,
    pub file: bool,
    root: bool,
    section: bool,
    /// The white space inside the empty object that we wrote into.
    gap: String,
}

pub struct Entry {
    pub value: Value,
    /// Someone wrote a comment inside it.
    pub is_annotated: bool,
}

pub type Parsed<T> = std::result::Result<T, Quote>;

pub struct ConfigFile {
    pub path: PathBuf,
    format: &'static Format,
    bom: &'static str,
    /// None if there is no file.
    on_disk: Option<String>,
    pub text: String,
    pub is_to_go: Option<Found>,
}

impl ConfigFile {
    /// `path` has its links resolved.
    pub fn read(path: &Path, format: &'static Format) -> Result<Self> {
        let on_disk = read(path)?;
        let text = on_disk.as_deref().unwrap_or_default();
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
        let file =
            Self { path: path.to_owned(), format, bom, text: text.to_owned(), on_disk, is_to_go: None };
        file.parse(&file.text).map_err(|cause| unusable(path, cause))?;
        Ok(file)
    }

    fn is_toml(&self) -> bool {
        self.format.is_toml()
    }

    /// The entries, and everything else.
    fn parse(&self, text: &str) -> Parsed<(serde_json::Map<String, Value>, Value)> {
        let mut rest = if self.is_toml() { toml::value(text)? } else { json::value(text)? };
        match rest.as_object_mut().ok_or(phrase!("it is not an object"))?.remove(self.format.section) {
            Some(Value::Object(entries)) => Ok((entries, rest)),
            None => Ok((Default::default(), rest)),
            Some(_) => Err(wording!("{key} is not an object", key = self.format.section).quote()),
        }
    }

    pub fn entry(&self, name: &str) -> Option<Entry> {
        let value = self.parse(&self.text).ok()?.0.remove(name)?;
        let section = self.format.section;
        let plain = value.to_string();
        let (written, marks) = if self.is_toml() {
            (toml::written(&self.text, section, name), &["#"][..])
        } else {
            (json::written(&self.text, section, name), &["//", "/*"][..])
        };
        let is_annotated =
            marks.iter().any(|mark| written.matches(mark).count() > plain.matches(mark).count());
        Some(Entry { value, is_annotated })
    }

    pub fn hash(&self) -> Result<String> {
        repo::hash(self.text.as_bytes())
    }

    pub fn found(&self) -> Found {
        let found =
            if self.is_toml() { Found::default() } else { json::found(&self.text, self.format.section) };
        let now = Found {
            folder: self.path.parent().is_some_and(Path::exists),
            file: self.on_disk.is_some(),
            ..found
        };
        self.is_to_go.clone().unwrap_or(now)
    }

    pub fn add(&mut self, name: &str, value: &Value) -> Result<()> {
        let splices = if self.is_toml() {
            toml::add(&self.text, self.format.section, name, value)
        } else {
            json::add(&self.text, self.format.section, name, value)
        };
        self.apply(splices.map_err(|cause| unusable(&self.path, cause))?, name, Some(value)).map(drop)
    }

    /// Returns the splices that put it back.
    pub fn remove(&mut self, name: &str, found: &Found) -> Result<Vec<Splice>> {
        let splices = if self.is_toml() {
            toml::remove(&self.text, self.format.section, name)
        } else {
            json::remove(&self.text, self.format.section, name, found)
        };
        let inverse = self.apply(splices.map_err(|cause| unusable(&self.path, cause))?, name, None)?;
        self.is_to_go = (self.text.is_empty() && !found.file).then(|| found.clone());
        Ok(inverse)
    }

    /// Applies splices in turn, if the file then says what it did but for this one entry. Returns their inverse.
    pub fn apply(&mut self, splices: Vec<Splice>, name: &str, value: Option<&Value>) -> Result<Vec<Splice>> {
        let mut text = self.text.clone();
        let mut inverse = Vec::new();
        for Splice { range, text: new } in splices {
            inverse.insert(0, Splice::new(range.start..range.start + new.len(), &text[range.clone()]));
            text.replace_range(range, &new);
        }
        let mut expected = self.parse(&self.text).map_err(|cause| unusable(&self.path, cause))?;
        match value {
            Some(value) => expected.0.insert(name.to_owned(), value.clone()),
            None => expected.0.remove(name),
        };
        if self.parse(&text) != Ok(expected) {
            return Err(unusable(&self.path, no_safe_place(self.format.section)));
        }
        (self.text, self.is_to_go) = (text, None);
        Ok(inverse)
    }

    pub fn refuse_read_only(&self) -> Result<()> {
        match self.path.metadata() {
            Ok(metadata) if metadata.permissions().readonly() => {
                Err(unusable(&self.path, phrase!("it is read-only")))
            }
            _ => Ok(()),
        }
    }

    /// A new file that `is_private` is for its owner alone, as agents will put secrets there.
    pub fn save(&self, is_private: bool) -> Result<()> {
        // Agents rewrite these files as they run.
        if read(&self.path)? != self.on_disk {
            return Err(unusable(&self.path, phrase!("another program changed it just now")));
        }
        if let Some(found) = &self.is_to_go {
            files::remove_file(&self.path)?;
            if let Some(folder) = self.path.parent().filter(|_| !found.folder) {
                // It stays if anything else is in it.
                let _ = std::fs::remove_dir(folder);
            }
            return Ok(());
        }
        let text = format!("{}{}", self.bom, self.text);
        #[cfg(unix)]
        if self.path.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 1) {
            // A rename would part it from its hard links.
            return Ok(files::overwrite_text(&self.path, &text)?);
        }
        rewrite_file_as(&self.path, text.as_bytes(), is_private)
    }
}

fn read(path: &Path) -> Result<Option<String>> {
    match std::fs::read(path) {
        Ok(bytes) => {
            exact_text(bytes).map(Some).ok_or_else(|| unusable(path, phrase!("it is not UTF-8 text")))
        }
        Err(error) if error.kind() != ErrorKind::NotFound => Err(unusable(path, error)),
        Err(_) if is_occupied(path) => Err(unusable(path, phrase!("it is a link that leads nowhere"))),
        Err(_) => Ok(None),
    }
}

pub fn no_safe_place(section: &str) -> Quote {
    wording!("the layout of {section} leaves no safe place to edit", section = section).quote()
}

pub fn unusable(path: &Path, cause: impl Quotable) -> Error {
    let message = phrase!("The MCP servers in {path} were left as they are: {cause}.");
    problem!(
        Code::ConfigUnusable,
        message,
        "Correct the file, then run `skillyard doctor --fix`.",
        path = path.display(),
        cause = cause
    )
    .at(path)
    .with_fix(FixKind::Repair, api::Repair {})
    .into()
}

/// That of the last line, since files can mix them.
fn newline(text: &str) -> &'static str {
    if text.rsplit_once('\n').is_some_and(|(before, _)| before.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// Puts lines at the end, after a blank one. A file that ends without a line break still does.
pub fn append_block(text: &str, block: &str) -> Splice {
    let lines = match text {
        "" => format!("{block}\n"),
        _ if text.ends_with('\n') => format!("\n{block}\n"),
        _ => format!("\n\n{block}"),
    };
    Splice::new(text.len()..text.len(), lines.replace('\n', newline(text)))
}

/// The inverse of [`append_block`], wherever the block has come to be.
pub fn remove_block(text: &str, block: Range<usize>) -> Splice {
    let newline = newline(if block.start == 0 { text } else { &text[..block.start] });
    let breaks = || [newline.repeat(2), newline.to_owned()].into_iter();
    let before = breaks().find(|it| text[..block.start].ends_with(it)).map_or(0, |it| it.len());
    let after =
        breaks().find(|it| block.start == 0 && text[block.end..].starts_with(it)).map_or(0, |it| it.len());
    Splice::new(block.start - before..block.end + after, "")
}
