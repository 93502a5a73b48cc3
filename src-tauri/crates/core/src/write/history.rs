//! The layout of versions on the repository's branch, and reading them back if `state.db` is lost.
//!
//! A version is `skills/SHARD/ID/LABEL/` with its files, and `LABEL.json` beside it with its record.

use crate::api::Origin;
use crate::library::lost::Lost;
use crate::library::{Library, drafts};
use crate::storage::manifest;
use crate::storage::repo::{FILE, FOLDER, NewTip, Repo, VERSIONS};
use crate::storage::state::{Draft, LastNumber, SkillRecord, Source, State, Version};
use crate::storage::write_lock::WriteLock;
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Serialize, Deserialize)]
struct Written {
    version: Version,
    skill: SkillRecord,
    source: Option<Source>,
}

pub fn commit(library: &Library, lock: &WriteLock, summary: &str, versions: &[String]) -> Result<()> {
    library.repo.save_with(next_commit(library, lock, summary, versions)?)
}

/// Shards keep the trees that one publish rewrites small, however large the library.
fn path_of(Version { entry, label, .. }: &Version) -> String {
    format!("skills/{:02x}/{}/{label}", Sha256::digest(entry)[0], entry.replace(':', "+"))
}

/// Commits those of these versions that the branch lacks.
pub fn put_back(library: &Library, lock: &WriteLock, versions: &[Version]) -> Result<()> {
    let mut missing = Vec::new();
    for version in versions {
        let path = path_of(version);
        let has_record = library.repo.find(VERSIONS, &format!("{path}.json"))?.is_some();
        if !has_record || library.repo.find(VERSIONS, &path)?.as_ref() != Some(&version.tree) {
            missing.push(Version::key_of(&version.entry, &version.label));
        }
    }
    if missing.is_empty() {
        return Ok(());
    }
    commit(library, lock, "Put back the versions that were missing", &missing)
}

/// The commit that adds these versions, unless the branch has them.
pub fn next_commit(
    library: &Library,
    lock: &WriteLock,
    summary: &str,
    versions: &[String],
) -> Result<Option<NewTip>> {
    let mut records = Vec::new();
    for key in versions {
        let Some(version) = library.state.get::<Version>(key)? else { continue };
        let Some(skill) = library.state.get::<SkillRecord>(&version.entry)? else { continue };
        let source = skill.source.as_ref().map_or(Ok(None), |source| library.state.get(source))?;
        records.push(Written { version, skill, source });
    }
    let mut lost = library.state.all::<Lost>()?;
    lost.retain(|lost| !library.repo.seems_intact(&lost.tree));
    let grafts = library.repo.in_parallel(&records, |repo, written| {
        let path = path_of(&written.version);
        let tree = &written.version.tree;
        let record = repo.write(&serde_json::to_vec_pretty(written)?, false)?;
        let mut grafts = vec![(format!("{path}.json"), record.id, FILE)];
        // A lost version's record still keeps its number from being given out again.
        if lost.iter().all(|lost| lost.tree != *tree) {
            grafts.push((path, tree.clone(), FOLDER));
        }
        Ok(grafts)
    })?;
    let message = match &records[..] {
        [only] if !only.version.notes.is_empty() => format!("{summary}\n\n{}\n", only.version.notes),
        _ => format!("{summary}\n"),
    };
    library.repo.next_commit(lock, &library.config, VERSIONS, &message, &grafts.concat())
}

/// Fills a new database with the skills, versions and drafts that the home already has.
pub fn recover(config: &Config, repo: &Repo, state: &State) -> Result<()> {
    let files =
        repo.find(VERSIONS, "skills")?.map(|tree| repo.listing(&tree)).transpose()?.unwrap_or_default();
    let records = files.iter().filter(|(path, _)| path.matches('/').count() == 2);
    let records = records.map(|(_, blob)| Ok(serde_json::from_slice(&repo.read(&blob.id)?)?));
    let mut records: Vec<Written> = records.collect::<Result<_>>()?;
    // Of two machines' versions with one place, the one that was the latest here stays so.
    records.sort_by_key(|it| (it.version.order, it.skill.tree() == Some(&it.version.tree)));
    for Written { version, skill, source } in records {
        if let (Origin::Custom, Ok(number)) = (skill.origin, version.label.parse()) {
            state.put_unlogged(&LastNumber { name: skill.name.clone(), number })?;
        }
        source.map_or(Ok(()), |source| state.put_unlogged(&source))?;
        state.put_unlogged(&SkillRecord { head: Some(version.head()), ..skill })?;
        state.put_unlogged(&version)?;
    }
    for folder in drafts::in_home(config).iter().filter(|folder| folder.is_dir()) {
        let name = manifest::folder_name(folder);
        if skillyard_skill::link_name(&name).as_ref() == Some(&name) {
            let entries = state.named::<SkillRecord>(&name)?;
            let base = if entries.iter().any(|entry| entry.origin == Origin::Custom) {
                state.named::<Version>(&name)?.into_iter().rev().find_map(|version| version.base)
            } else {
                entries.iter().min_by_key(|entry| entry.origin).and_then(SkillRecord::as_base)
            };
            state.put_unlogged(&Draft::new(&name, base))?;
            if entries.is_empty() {
                state.put_unlogged(&SkillRecord::custom(&name))?;
            }
        }
    }
    Ok(())
}
