//! Writing skills out as a well-known index, version 0.2.0, for any static web server.

use crate::api::{self, Code, Problem, SiteChange, SiteExported, SiteSkill};
use crate::library::Library;
use crate::library::privacy::leaving;
use crate::storage::files::{self, is_occupied, rewrite_file};
use crate::storage::jsonc;
use crate::storage::manifest::split_pin;
use crate::storage::state::VersionRef;
use crate::storage::write_lock::WriteLock;
use crate::write::Call;
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skillyard_fetch::bundle::{digest, digest_of};
use std::collections::BTreeMap;
use std::path::Path;

const FOLDER: &str = ".well-known/agent-skills";

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/// Holds a digest of the entries, which tells our index from another's, and from one that was edited.
const SEAL: &str = "skillyard";

const MAX_FILES: usize = 1000;

const MAX_BYTES: u64 = 50 << 20;

const MAX_DESCRIPTION: usize = 1024;

#[derive(PartialEq, Serialize, Deserialize)]
struct Listed {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    description: String,
    url: String,
    digest: String,
}

struct Packed {
    listed: Listed,
    version: VersionRef,
    archive: tempfile::TempPath,
}

fn index_of<'a>(entries: impl IntoIterator<Item = &'a Listed>) -> Result<Value> {
    let entries: Vec<_> = entries.into_iter().collect();
    Ok(json!({ "$schema": SCHEMA, SEAL: digest(&serde_json::to_vec(&entries)?), "skills": entries }))
}

/// New content gets a new name, so that no cache pairs an old archive with a new index.
fn archive_name(name: &str, digest: &str) -> String {
    format!("{name}-{}.zip", digest.chars().skip("sha256:".len()).take(12).collect::<String>())
}

fn is_valid_name(name: &str) -> bool {
    name.len() <= 64 && pattern!(r"\A[a-z0-9]+(-[a-z0-9]+)*\z").is_match(name)
}

fn not_ours(path: &Path) -> Error {
    let message = phrase!("{path} was not written by Skillyard, or was changed since.");
    let hint = phrase!("Nothing was changed. Choose another folder, or move that file away.");
    problem!(Code::Exists, message, hint, path = path.display()).at(path).into()
}

/// The entries of an index that we wrote.
fn read_index(path: &Path) -> Result<Vec<Listed>> {
    if !is_occupied(path) {
        return Ok(Vec::new());
    }
    let found = jsonc::read(&fs_err::read(path)?).unwrap_or_default();
    let entries = Vec::<Listed>::deserialize(&found["skills"]).unwrap_or_default();
    // These names are about to be deleted.
    let is_ours = |it: &Listed| {
        is_valid_name(&it.name)
            && pattern!(r"\Asha256:[0-9a-f]{64}\z").is_match(&it.digest)
            && it.url == archive_name(&it.name, &it.digest)
    };
    if found == index_of(&entries)? && entries.iter().all(is_ours) {
        Ok(entries)
    } else {
        Err(not_ours(path))
    }
}

fn pack(library: &Library, typed: &str, warnings: &mut Vec<Problem>) -> Result<Packed> {
    let (skill, label) = split_pin(typed);
    let entry = library.find(skill)?;
    let name = &entry.name;
    let version = match (label, &entry.head) {
        (Some(label), _) => library.require_version(&entry, label)?.head(),
        (None, Some(head)) => head.clone(),
        (None, None) => {
            refuse!(Code::NotPublished, "{name} is only a draft.", "Publish it first.", name = name)
        }
    };
    leaving::require_clear(library, name, &version)?;
    let files = library.repo.listing(&version.tree)?;
    let description = library.index.summary(&library.repo, &version.tree, name)?.description;
    let rename = phrase!("Install it under another name, and export that.");
    let edit = phrase!("Edit it and publish, or leave it out.");
    let faults = [
        (
            !is_valid_name(name),
            phrase!("{name} cannot be listed: a name may have only a-z, 0-9 and -, and 64 of those."),
            rename,
        ),
        (description.trim().is_empty(), phrase!("{name} cannot be listed: it has no description."), edit),
        (
            // Clients in JavaScript count this way.
            description.encode_utf16().count() > MAX_DESCRIPTION,
            phrase!("{name} cannot be listed: its description is longer than 1,024 characters."),
            edit,
        ),
        (files.len() > MAX_FILES, phrase!("{name} cannot be listed: it has more than 1,000 files."), edit),
        (
            library.repo.size_of_all(&files)? > MAX_BYTES,
            phrase!("{name} cannot be listed: it is larger than 50 MiB."),
            edit,
        ),
        (
            files.keys().any(|path| pattern!(r"\\|\A[A-Za-z]:").is_match(path)),
            phrase!("{name} cannot be listed: a file's name has a backslash or starts like a drive's."),
            edit,
        ),
    ];
    if let Some((_, message, hint)) = faults.into_iter().find(|(is_faulty, ..)| *is_faulty) {
        return Err(problem!(Code::NotListable, message, hint, name = name).about(name).into());
    }
    let reading = skillyard_skill::read(&library.repo.skill_file(&version.tree)?, name)?;
    if reading.problems.iter().any(|problem| problem.code.starts_with("yaml_")) {
        let message =
            phrase!("The header of {name} is not valid YAML, so other installers may pass over it.");
        let hint = phrase!("Run `skillyard lint {name} --fix`, publish, and export again.");
        warnings.push(problem!(Code::LooseHeader, message, hint, name = name).warning().about(name));
    }
    let archive = library.repo.bundle(&version.tree)?;
    let digest = digest_of(archive.as_file())?;
    let url = archive_name(name, &digest);
    let kind = "archive".to_owned();
    Ok(Packed {
        listed: Listed { name: name.clone(), kind, description, url, digest },
        version,
        archive: archive.into_temp_path(),
    })
}

fn pack_all(call: &Call, skills: &[String], warnings: &mut Vec<Problem>) -> Result<Vec<Packed>> {
    let mut packed = BTreeMap::new();
    let mut faults = Vec::new();
    for typed in skills {
        call.options.stop_if_cancelled()?;
        match pack(call.library(), typed, warnings) {
            Ok(it) => {
                let name = it.listed.name.clone();
                let digest = it.listed.digest.clone();
                if packed.insert(name.clone(), it).is_some_and(|other| other.listed.digest != digest) {
                    let message = phrase!("{name} is named twice, and an index has one version of a skill.");
                    faults
                        .push(problem!(Code::NameRepeated, message, "Choose one.", name = name).about(&name));
                }
            }
            Err(error) => faults.push(error.into_problem()),
        }
    }
    match faults.len() {
        0 if packed.is_empty() => refuse!(Code::NothingChosen, "No skill was named.", "Name at least one."),
        0 => Ok(packed.into_values().collect()),
        1 => Err(faults.remove(0).into()),
        count => {
            let message = phrase!("{count} of these skills cannot be listed.");
            Err(problem!(Code::NotListable, message, "Nothing was changed.", count = count)
                .with_details(faults)
                .into())
        }
    }
}

pub fn export(call: &Call, request: api::ExportSite) -> Result<SiteExported> {
    let library = call.library();
    let mut warnings = Vec::new();
    let packed = pack_all(call, &request.skills, &mut warnings)?;
    let folder = library.config.absolute(&request.to).join(FOLDER);
    let index = folder.join("index.json");
    let old = read_index(&index)?;
    let is_there = |it: &Listed| {
        std::fs::File::open(folder.join(&it.url))
            .and_then(|file| digest_of(&file))
            .is_ok_and(|found| found == it.digest)
    };
    let lacking: Vec<_> = packed.iter().filter(|it| !is_there(&it.listed)).collect();
    if let Some(path) = lacking.iter().map(|it| folder.join(&it.listed.url)).find(|path| is_occupied(path)) {
        return Err(not_ours(&path));
    }
    let entries = || packed.iter().map(|it| &it.listed);
    if !call.options.dry_run {
        // In this order, the index never names an archive that is not there.
        let _lock = WriteLock::take(&library.config)?;
        for Packed { listed, version, .. } in &packed {
            leaving::note_departure(library, &listed.name, &version.tree, folder.display())?;
        }
        for Packed { listed, archive, .. } in lacking {
            rewrite_file(&folder.join(&listed.url), &fs_err::read(archive)?)?;
        }
        if !entries().eq(&old) {
            rewrite_file(&index, format!("{:#}\n", index_of(entries())?).as_bytes())?;
        }
        for stale in old.iter().filter(|old| entries().all(|it| it.url != old.url) && is_there(old)) {
            files::remove_file(folder.join(&stale.url))?;
        }
    }
    let show = |Packed { listed, version, .. }: &Packed| {
        let change = match old.iter().find(|old| old.name == listed.name) {
            Some(old) if old == listed => SiteChange::Unchanged,
            Some(_) => SiteChange::Updated,
            None => SiteChange::Added,
        };
        SiteSkill {
            name: listed.name.clone(),
            version: version.label.clone(),
            digest: listed.digest.clone(),
            change,
        }
    };
    let removed = old.iter().filter(|old| entries().all(|it| it.name != old.name)).map(|it| it.name.clone());
    Ok(SiteExported {
        index,
        skills: packed.iter().map(show).collect(),
        removed: removed.collect(),
        dry_run: call.options.dry_run,
        warnings,
    })
}
