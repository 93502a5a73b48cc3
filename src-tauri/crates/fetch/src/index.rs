//! Well-known indexes: version 0.2.0, with digests, and the older form that lists files.

use crate::Code;
use skillyard_skill::Phrase;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};
use url::Url;

use crate::error::{Error, Result, cannot};
use crate::job::Job;
use crate::output::{Notes, Output, inside, is_plain_name, join};
use crate::{Fetched, Location, archive, http, local, secrets};

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const PLACES: [&str; 2] = [".well-known/agent-skills/index.json", ".well-known/skills/index.json"];

/// Faults of one entry, which leave the others usable. After any other, such as a server that is
/// down, a partial result would look as if skills had been deleted.
const ENTRY_FAULTS: [Code; 6] =
    [Code::InvalidIndex, Code::Digest, Code::NotFound, Code::Damaged, Code::UnsafePath, Code::Unsupported];

/// Looks for an index under the URL's own path. The index of the whole host is not what a path asks for.
pub fn discover(site: &Url, job: &Job) -> Result<Option<Fetched>> {
    let path = site.path().trim_end_matches('/');
    let paths = if PLACES.iter().any(|place| format!("{path}/index.json").ends_with(place)) {
        vec![format!("{path}/index.json")]
    } else {
        PLACES.map(|place| format!("{path}/{place}")).to_vec()
    };
    for path in paths {
        let mut url = site.clone();
        url.set_path(&path);
        match http::read(&url, job) {
            // Many sites answer every path with their home page.
            Ok((body, base)) if is_meant_as_index(&body) => return build(&url, &base, &body, job).map(Some),
            Err(error) if [Code::Cancelled, Code::Offline, Code::Certificate].contains(&error.code) => {
                return Err(error);
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The index that a file under `.well-known` belongs to.
pub fn beside(file: &Url) -> Option<Url> {
    let path = PLACES.iter().find_map(|place| {
        let folder = format!("/{}", place.strip_suffix("index.json")?);
        Some(format!("{}/{place}", file.path().split_once(&folder)?.0))
    })?;
    let mut index = file.clone();
    index.set_path(&path);
    Some(index)
}

/// Fetches a recorded index. `npx skills` records the site that was given to it, or a skill's own file.
pub fn fetch_recorded(url: &Url, job: &Job) -> Result<Fetched> {
    let name = url.path().rsplit('/').next().unwrap_or_default();
    if name.ends_with(".json") {
        return fetch(url, job);
    }
    if let Some(index) = beside(url) {
        return fetch(&index, job);
    }
    let mut site = url.clone();
    if archive::stem(name).or(local::markdown_stem(name)).is_some() {
        site.set_path("");
    }
    discover(&site, job)?.ok_or_else(|| {
        let message = wording!("No index of skills was found at {source}.", source = secrets::public(&site));
        Error::new(
            Code::NotFound,
            message,
            phrase!("Try again later. If the skills have moved, add their new address."),
        )
    })
}

fn is_meant_as_index(body: &[u8]) -> bool {
    let text = skillyard_skill::decode(body).text;
    text.trim_start().starts_with('{') && text.contains("\"skills\"")
}

pub fn fetch(url: &Url, job: &Job) -> Result<Fetched> {
    let (body, base) = http::read(url, job)?;
    build(url, &base, &body, job)
}

fn invalid(message: skillyard_skill::Wording) -> Error {
    Error::new(
        Code::InvalidIndex,
        message,
        phrase!("Tell the site's owner, or add the skills from their repository."),
    )
}

struct Index<'a> {
    /// As given, with any login.
    url: &'a Url,
    /// After redirects. Relative URLs start here.
    base: &'a Url,
    source: &'a str,
    has_digests: bool,
    job: &'a Job<'a>,
}

fn build(url: &Url, base: &Url, body: &[u8], job: &Job) -> Result<Fetched> {
    let source = secrets::public(url).to_string();
    let document = http::json(body).map_err(|cause| {
        invalid(wording!("{source} is not valid JSON ({cause}).", source = source, cause = cause))
    })?;
    let has_digests = match &document["$schema"] {
        Value::Null => false,
        schema if schema == SCHEMA => true,
        schema => {
            let message = wording!(
                "{source} is in a format that this version cannot read: {schema}",
                source = source,
                schema = schema
            );
            return Err(Error::new(Code::Unsupported, message, phrase!("Update Skillyard.")));
        }
    };
    let entries = document["skills"]
        .as_array()
        .ok_or_else(|| invalid(wording!("{source} lists no skills.", source = source)))?;
    let mut seen = HashSet::new();
    let entries: Vec<_> = entries
        .iter()
        .map(|entry| (entry["name"].as_str().unwrap_or_default(), entry))
        .map(|(name, entry)| (name, entry, seen.insert(name.to_lowercase())))
        .collect();

    let temp = job.temp_dir()?;
    let index = Index { url, base, source: &source, has_digests, job };
    let outcomes = job.each(&entries, |&(name, entry, is_first)| {
        let outcome = if !is_plain_name(name) {
            Err(invalid(wording!(
                "{source} lists a skill whose name, {name}, cannot be a folder's.",
                source = source,
                name = format!("{name:?}")
            )))
        } else if !is_first {
            Err(invalid(wording!("{source} lists {name} twice.", source = source, name = name)))
        } else {
            index.download(name, entry, &temp.path().join(name))
        };
        match outcome {
            Err(error) if !ENTRY_FAULTS.contains(&error.code) => Err(error),
            outcome => Ok((name, outcome)),
        }
    })?;

    let is_any_usable = outcomes.iter().any(|(_, outcome)| outcome.is_ok());
    let mut notes = Notes::new();
    for (name, outcome) in outcomes {
        match outcome {
            Ok(inner) => notes.extend(inner.into_iter().map(|(path, why)| (join(name, &path), why))),
            Err(error) if is_any_usable => notes.push((name.to_owned(), error.cause())),
            Err(error) => return Err(error),
        }
    }
    let location = Location::Index { url: source };
    let root = temp.path().to_owned();
    let name = location.label();
    Ok(Fetched { notes, ..Fetched::new(location, root, name, Some(temp)) })
}

impl Index<'_> {
    /// The folder `to` appears only once all of the skill has arrived and been checked.
    fn download(&self, name: &str, entry: &Value, to: &Path) -> Result<Notes> {
        let work = self.job.temp_dir()?;
        let file = work.path().join("download");
        let mut folder = work.path().join("files");
        let lacks = |what: Phrase| {
            invalid(wording!(
                "The entry for {name} in {source} lacks {what}.",
                name = name,
                source = self.source,
                what = what
            ))
        };
        let mut output = Output::create(&folder, self.source, self.job)?;
        let notes = if self.has_digests {
            let url = entry["url"]
                .as_str()
                .and_then(|url| self.resolve(url))
                .ok_or_else(|| lacks(phrase!("an http(s) URL")))?;
            let digest = entry["digest"].as_str().and_then(|digest| digest.strip_prefix("sha256:"));
            let digest = digest.ok_or_else(|| lacks(phrase!("a sha256 digest")))?;
            let kind = entry["type"].as_str().filter(|kind| ["archive", "skill-md"].contains(kind));
            let kind = kind.ok_or_else(|| lacks(phrase!("a known type")))?;
            http::save(&url, &file, false, self.job)?;
            check_digest(&file, digest, &url)?;
            if kind == "archive" {
                let source = secrets::public(&url).to_string();
                let format = archive::format(&archive::head(&file)?)
                    .ok_or_else(|| lacks(phrase!("a zip or tar.gz file")))?;
                let unpacked = archive::unpack(&file, format, &folder, &source, self.job)?;
                folder = unpacked.root;
                unpacked.notes
            } else {
                add_file(&mut output, "SKILL.md", &file)?;
                output.finish()?
            }
        } else {
            let files = entry["files"].as_array().and_then(|files| {
                files.iter().map(|path| path.as_str().and_then(inside)).collect::<Option<Vec<_>>>()
            });
            let files = files.filter(|files| files.iter().any(|path| path.eq_ignore_ascii_case("SKILL.md")));
            for path in
                files.ok_or_else(|| lacks(phrase!("a list of files inside its folder, with a SKILL.md")))?
            {
                let mut url = self.resolve(".").ok_or_else(|| lacks(phrase!("an http(s) URL")))?;
                if let Ok(mut segments) = url.path_segments_mut() {
                    segments.pop_if_empty().push(name).extend(path.split('/'));
                }
                http::save(&url, &file, false, self.job)?;
                add_file(&mut output, &path, &file)?;
            }
            output.finish()?
        };
        fs::rename(folder, to).map_err(|cause| Error::io(cannot::WRITE, to.display(), cause))?;
        Ok(notes)
    }

    /// The index's login goes to its own origin and nowhere else.
    fn resolve(&self, relative: &str) -> Option<Url> {
        let mut url =
            self.base.join(relative).ok().filter(|url| ["http", "https"].contains(&url.scheme()))?;
        if url.origin() == self.url.origin() {
            url.set_username(self.url.username()).ok()?;
            url.set_password(self.url.password()).ok()?;
        }
        Some(url)
    }
}

fn add_file(output: &mut Output, name: &str, from: &Path) -> Result<()> {
    let failed = |cause| Error::io(cannot::READ, from.display(), cause);
    let file = File::open(from).map_err(failed)?;
    output.file(name, file.metadata().map_err(failed)?.len(), false, file)
}

fn check_digest(file: &Path, expected: &str, url: &Url) -> Result<()> {
    if sha256(file)
        .map_err(|cause| Error::io(cannot::READ, file.display(), cause))?
        .eq_ignore_ascii_case(expected)
    {
        return Ok(());
    }
    Err(Error::new(
        Code::Digest,
        wording!("{url} does not match the digest in its index.", url = url),
        phrase!(
            "The site may be in the middle of an update: try again later. If it lasts, tell the site's owner."
        ),
    ))
}

fn sha256(file: &Path) -> io::Result<String> {
    let mut reader = BufReader::new(File::open(file)?);
    let mut hash = Sha256::new();
    while let data @ [_, ..] = reader.fill_buf()? {
        hash.update(data);
        let count = data.len();
        reader.consume(count);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
