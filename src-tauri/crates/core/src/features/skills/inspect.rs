//! Reading one skill: its text, files, versions and what changed between them.

use super::{checks, secret_checks, views};
use crate::Result;
use crate::api::{self, Code, Diff, FileContent, History, Review, SkillDetail, unless_damaged};
use crate::config::paths::resolve;
use crate::deploy::folders::{Scopes, look};
use crate::library::drafts::{self, valid_path};
use crate::library::teams::{self, team_of, withdrawals};
use crate::library::{DRAFT, comparing, lost, origin_of, rights, siblings};
use crate::storage::files::{self, exact_text, execute_bit};
use crate::storage::state::{Install, SkillRecord, Version, VersionRef};
use crate::storage::{index, repo};
use crate::write::repair::notices;
use crate::write::{Call, joining, serving};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use skillyard_skill::{SKILL_FILE, decode};

/// A larger file would freeze the window, and nobody reads it there.
const MAX_SHOWN_BYTES: u64 = 8 * 1024 * 1024;

pub fn show(call: &Call, request: api::Show) -> Result<SkillDetail> {
    let library = call.library();
    let mut entry = library.find(&request.skill)?;
    // The version may be one of a skill that this one shadows.
    if let Some(version) = library.typed_version(&entry, request.version.as_deref().unwrap_or_default())?
        && let Some(owner) = library.state.get(&version.entry)?
    {
        entry = owner;
    }
    let VersionRef { label, tree } = match (&request.version, &entry.head) {
        (None, None) => {
            VersionRef { label: DRAFT.to_owned(), tree: drafts::shown_draft_tree(library, &entry.name)? }
        }
        (label, _) => comparing::version_at(library, &entry, label.as_deref())?,
    };
    serving::require_readable(
        call,
        &entry.name,
        &VersionRef { label: label.clone(), tree: tree.clone() },
        SKILL_FILE,
    )?;
    let mut skill = views::skills_of(library, std::slice::from_ref(&entry))?.remove(0);
    views::describe(&mut skill, library.index.summary(&library.repo, &tree, &entry.name)?);

    let files = unless_damaged(library.repo.listing(&tree))?.unwrap_or_default();
    let bytes = unless_damaged(library.repo.skill_file(&tree))?.unwrap_or_default();
    let read = skillyard_skill::read(&bytes, &entry.name).map(|reading| reading.skill);
    let scopes = Scopes::load(library)?;
    let mut problems = notices::of_version(library, &scopes, &entry.name, &label, &tree)?;
    if problems.is_empty() || library.repo.seems_intact(&tree) {
        problems.extend(checks::of_files(library, &entry.name, &files)?);
    }
    skill.version = label;
    let mut used_by = Vec::new();
    if skill.shadowed_by.is_none() {
        problems.extend(
            unless_damaged(checks::of_skills(library, &scopes, &[entry.name.clone()].into()))?
                .unwrap_or_default(),
        );
        used_by = views::usages(library, &scopes, &entry.name)?;
        skill.changed = look::looks(library, &entry.name, None)?.iter().any(|look| !look.changed.is_empty());
    }
    problems.extend(secret_checks::of_skill(library, &entry.name)?);
    problems.extend(joining::kept_out_by_adopted(library, &entry)?);
    let own_agents =
        library.state.get::<Install>(&entry.name)?.map(|install| install.agents).unwrap_or_default();
    let siblings = siblings::siblings_of(library, &entry, &tree)?.into_iter();
    Ok(SkillDetail {
        needs: siblings.filter(|(_, is_needed)| *is_needed).map(|(sibling, _)| sibling.name).collect(),
        needed_by: siblings::needed_by(library, &entry.name)?,
        skill,
        fields: read.as_ref().map(views::fields).unwrap_or_default(),
        inputs: super::inputs::of_version(library, &entry.name, &tree, &bytes),
        body: read.map_or_else(|_| String::from_utf8_lossy(&bytes).into_owned(), |skill| skill.body),
        executable: files.iter().filter(|(_, blob)| blob.executable).map(|(path, _)| path.clone()).collect(),
        files: files.into_keys().collect(),
        rights: rights::rights(library, &entry.name, &tree)?,
        tree,
        problems,
        agents: scopes.roster.chosen(&own_agents).map(|agent| agent.id.clone()).collect(),
        own_agents: !own_agents.is_empty(),
        used_by,
    })
}

pub fn read_file(call: &Call, request: api::ReadFile) -> Result<FileContent> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let path = valid_path(&request.path)?;
    if serving::is_served(call.library()) {
        let version = comparing::version_at(library, &entry, request.version.as_deref())?;
        serving::require_readable(call, &entry.name, &version, &path)?;
    }
    let missing =
        || problem!(Code::UnknownFile, "{name} has no file {path}.", "", name = entry.name, path = path);
    let (bytes, size, hash, executable) =
        if request.version.as_deref().map_or(entry.head.is_none(), |label| label == DRAFT) {
            // From the disk and unrepaired, since an editor saves against this hash.
            let file =
                drafts::draft_path(library, &drafts::require_draft(library, &entry.name)?.name, &path)?;
            // A link that leads out of the draft is no part of the skill.
            let is_inside = resolve(&file).starts_with(resolve(&drafts::folder(library, &entry.name)));
            let metadata = file.metadata().ok().filter(|it| it.is_file() && is_inside).ok_or_else(missing)?;
            let remembered = || Some(drafts::read_draft(library, &entry.name).ok()?.0.get(&path)?.executable);
            let executable = execute_bit(&metadata).or_else(remembered).unwrap_or_default();
            let bytes = files::read_up_to(&file, MAX_SHOWN_BYTES)?;
            if bytes.len() as u64 > MAX_SHOWN_BYTES {
                (bytes, metadata.len(), drafts::id_of_file(library, &file, &metadata)?, executable)
            } else {
                let size = bytes.len() as u64;
                let hash = repo::hash(&bytes)?;
                (bytes, size, hash, executable)
            }
        } else {
            let blob = comparing::files_at(library, &entry, request.version.as_deref())?
                .remove(&path)
                .ok_or_else(missing)?;
            let bytes = library.repo.read_up_to(&blob.id, MAX_SHOWN_BYTES)?;
            (bytes, library.repo.size(&blob.id)?, blob.id, blob.executable)
        };
    let shown = Some(&bytes).filter(|_| size <= MAX_SHOWN_BYTES);
    // Publishing makes SKILL.md plain UTF-8 anyway. Any other file must save back as it was.
    let as_text = |bytes: &Vec<u8>| match path.as_str() {
        SKILL_FILE => decode(bytes).valid(),
        _ => exact_text(bytes.clone()),
    };
    let image_type = mime_guess::from_path(&path).first().filter(|it| it.type_() == mime_guess::mime::IMAGE);
    Ok(FileContent {
        text: shown.and_then(as_text),
        image: shown
            .zip(image_type)
            .map(|(bytes, it)| format!("data:{it};base64,{}", BASE64_STANDARD.encode(bytes))),
        size: size as usize,
        executable,
        hash,
    })
}

pub fn history(call: &Call, request: api::GetHistory) -> Result<History> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let shown = |entry: &SkillRecord| -> Result<Vec<api::Version>> {
        let team = team_of(&entry.id).map(|key| teams::team_name(library, key)).transpose()?;
        let show = |version: Version| {
            Ok(api::Version {
                latest: !teams::is_withdrawn(entry)
                    && entry.head.as_ref().is_some_and(|head| head.label == version.label),
                origin: origin_of(&version.entry),
                team: team.clone(),
                withdrawn: withdrawals::withdrawal_of(library, &version)?,
                lost: lost::lost(library, &version.name, &version.tree)?.is_some(),
                version: version.label,
                tree: version.tree,
                notes: version.notes,
                author: version.author,
                time: version.time,
                renumbered_from: version.renumbered_from,
                based_on: version.base.map(|base| base.label),
            })
        };
        library.versions(entry)?.into_iter().map(show).collect()
    };
    let others = library.entries(&entry.name)?.into_iter().filter(|other| other.id != entry.id);
    Ok(History {
        versions: shown(&entry)?,
        shadowed: others.map(|other| shown(&other)).collect::<Result<Vec<_>>>()?.concat(),
        used_by: views::usages(library, &Scopes::load(library)?, &entry.name)?,
    })
}

pub fn diff(call: &Call, request: api::GetDiff) -> Result<Diff> {
    let library = call.library();
    let entry = library.find(&request.skill)?;
    let (from, to) =
        comparing::versions_to_compare(library, &entry, request.from.as_deref(), request.to.as_deref())?;
    serving::diff_for_caller(call, &entry.name, from, to)
}

pub fn review(call: &Call, request: api::GetReview) -> Result<Review> {
    let library = call.library();
    index::review(
        &library.repo,
        &comparing::files_at(library, &library.find(&request.skill)?, request.version.as_deref())?,
    )
}
