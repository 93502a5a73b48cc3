//! Skills for an agent that takes them over MCP instead of from a folder. It gets what the folders would hold.

use crate::Result;
use crate::api::{self, Code, ServedContent, ServedFile, ServedSkill, ServedSkills};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{self, Target, versions};
use crate::library::{Library, drafts};
use crate::storage::files::exact_text;
use crate::storage::manifest::nearest_project;
use crate::write::{Call, serving};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use yaml_rust2::{Yaml, YamlLoader};

/// The most that MCP's Skills extension has every host take.
const MAX_FILES: usize = 512;

const MAX_BYTES: u64 = 16 * 1024 * 1024;

/// The version that the working folder's project gets, or else the global one.
fn tree_of(library: &Library, scopes: &Scopes, name: &str) -> Result<Option<String>> {
    let project = nearest_project(&resolve(&library.config.cwd));
    let mut near = versions(library, scopes, name)?;
    near.retain(|it| it.scope.is_none() || it.scope == project);
    Ok(match near.into_iter().rev().find_map(|it| it.target) {
        Some(Target::Version(version)) => Some(version.tree),
        Some(Target::Draft) => drafts::draft_tree(library, name).ok(),
        None => None,
    })
}

fn to_json(yaml: &Yaml) -> Option<Value> {
    Some(match yaml {
        Yaml::String(text) => json!(text),
        Yaml::Integer(number) => json!(number),
        Yaml::Real(_) => json!(yaml.as_f64().filter(|number| number.is_finite())?),
        Yaml::Boolean(value) => json!(value),
        Yaml::Null => Value::Null,
        Yaml::Array(items) => Value::Array(items.iter().map(to_json).collect::<Option<_>>()?),
        Yaml::Hash(map) => {
            let key =
                |key| to_json(key).map(|key| key.as_str().map_or_else(|| key.to_string(), String::from));
            Value::Object(map.iter().map(|(k, value)| key(k).zip(to_json(value))).collect::<Option<_>>()?)
        }
        Yaml::Alias(_) | Yaml::BadValue => return None,
    })
}

/// None unless it is strict YAML that names the skill: a host parses it too, and compares.
fn header(bytes: &[u8], name: &str) -> Option<Value> {
    // Reading it refuses aliases and deep nesting, which the plain parser would follow without limit.
    let reading = skillyard_skill::read(bytes, name).ok()?;
    if reading.problems.iter().any(|problem| problem.code.starts_with("yaml_")) {
        return None;
    }
    let is_fence = |line: &&str| line.trim_end() == "---";
    let mut lines = str::from_utf8(bytes).ok()?.lines();
    lines.next().filter(is_fence)?;
    let yaml: String = lines.take_while(|line| !is_fence(line)).flat_map(|line| [line, "\n"]).collect();
    let header = to_json(YamlLoader::load_from_str(&yaml).ok()?.first()?)?;
    (header["name"] == name && meets_specification(&header)).then_some(header)
}

/// Agent Skills' rules, as MCP's TypeScript SDK reads them: it refuses a whole listing for one entry.
fn meets_specification(header: &Value) -> bool {
    let is_text =
        |value: &Value, most| value.as_str().is_some_and(|it| (1..=most).contains(&it.chars().count()));
    let is_flat = |value: &Value| value.as_object().is_some_and(|map| map.values().all(Value::is_string));
    header["name"].as_str().is_some_and(str::is_ascii)
        && is_text(&header["description"], 1024)
        && header.get("compatibility").is_none_or(|value| is_text(value, 500))
        && header.get("metadata").is_none_or(is_flat)
        && header.get("__proto__").is_none()
}

fn describe(call: &Call, name: &str, tree: &str) -> Result<Option<ServedSkill>> {
    let library = call.library();
    let listing = serving::files_for_caller(call, name, tree)?;
    let is_servable = listing.len() <= MAX_FILES && listing.contains_key(skillyard_skill::SKILL_FILE);
    let Some(header) = header(&library.repo.skill_file(tree)?, name).filter(|_| is_servable) else {
        return Ok(None);
    };
    let mut files = Vec::new();
    let mut total = 0;
    for (path, blob) in listing {
        total += library.repo.size(&blob.id)?;
        if total > MAX_BYTES {
            return Ok(None);
        }
        let bytes = library.repo.read(&blob.id)?;
        files.push(ServedFile {
            path,
            size: bytes.len() as u64,
            sha256: format!("{:x}", Sha256::digest(&bytes)),
        });
    }
    Ok(Some(ServedSkill { name: name.to_owned(), header, files }))
}

pub fn list(call: &Call, request: api::ListServed) -> Result<ServedSkills> {
    let library = call.library();
    let scopes = Scopes::load(library)?;
    let names = request.only.map_or_else(|| wanted::linkable_names(library), |name| Ok([name].into()))?;
    let mut skills = Vec::new();
    for name in names.iter().filter(|name| request.after.as_ref().is_none_or(|after| *name > after)) {
        let Some(tree) = tree_of(library, &scopes, name)? else { continue };
        let Some(skill) = describe(call, name, &tree)? else { continue };
        if skills.len() == request.limit {
            return Ok(ServedSkills { skills, more: true });
        }
        skills.push(skill);
    }
    Ok(ServedSkills { skills, more: false })
}

pub fn read(call: &Call, api::ReadServed { name, path }: api::ReadServed) -> Result<ServedContent> {
    let library = call.library();
    let tree = tree_of(library, &Scopes::load(library)?, &name)?;
    let blob = tree
        .map(|tree| serving::files_for_caller(call, &name, &tree))
        .transpose()?
        .and_then(|mut files| files.remove(&path));
    let bytes = blob.map(|blob| library.repo.read_up_to(&blob.id, MAX_BYTES)).transpose()?;
    let Some(bytes) = bytes.filter(|bytes| bytes.len() as u64 <= MAX_BYTES) else {
        refuse!(Code::UnknownFile, "No file {path} of {name} is served.", "", name = name, path = path);
    };
    let text = exact_text(bytes.clone());
    let fallback = if text.is_some() { "text/plain" } else { "application/octet-stream" };
    Ok(ServedContent {
        media_type: mime_guess::from_path(&path).first_raw().unwrap_or(fallback).to_owned(),
        binary: text.is_none(),
        content: text.unwrap_or_else(|| BASE64_STANDARD.encode(&bytes)),
    })
}
