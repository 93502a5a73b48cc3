//! Reading one skill: its text, files, versions and what changed between them.

use crate::api::{self, Diff, FileContent, History, Review, SkillDetail};
use crate::catalog::{DRAFT, origin_of};
use crate::drafts::valid_path;
use crate::files::{Listing, decode, exact_text, execute_bit, resolve};
use crate::folders::Scopes;
use crate::recovery::{repository, unless_damaged};
use crate::remotes::team::team_of;
use crate::state::{Draft, Entry, Head, Install, Version};
use crate::{Call, Result, Yard, diff, health, index, present};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use skillyard_skill::SKILL_FILE;

/// Stands for what the last update check found.
const UPDATE: &str = "update";

/// A larger file would freeze the window, and nobody reads it there.
const MAX_SHOWN_BYTES: u64 = 8 * 1024 * 1024;

impl Yard {
    /// The skill's latest version, or the one that `label` names.
    pub(crate) fn version_at(&self, entry: &Entry, label: Option<&str>) -> Result<Head> {
        match (label, &entry.head) {
            (None, Some(head)) => Ok(head.clone()),
            (None | Some(DRAFT), _) => {
                let draft = self.require_draft(&entry.name)?;
                Ok(Head { label: DRAFT.to_owned(), tree: self.draft_tree(&draft.name)? })
            }
            (Some(UPDATE), _) => {
                let mut offers = self.current_offers()?;
                offers.retain(|(offered, _)| offered.name == entry.name);
                offers.sort_by_key(|(offered, _)| offered.id != entry.id);
                match offers.into_iter().find_map(|(_, offer)| offer.to) {
                    Some(upstream) => Ok(Head::imported(&upstream.tree)),
                    None => refuse!(
                        "no_update",
                        "No update of {name} is known.",
                        "Check for updates.",
                        name = entry.name
                    ),
                }
            }
            (Some(label), _) => Ok(self.require_version(entry, label)?.head()),
        }
    }

    pub(crate) fn files_at(&self, entry: &Entry, label: Option<&str>) -> Result<Listing> {
        self.repo.listing(&self.version_at(entry, label)?.tree)
    }
}

pub fn show(call: &Call, request: api::Show) -> Result<SkillDetail> {
    let mut entry = call.find(&request.skill)?;
    // The version may be one of a skill that this one shadows.
    if let Some(version) = call.typed_version(&entry, request.version.as_deref().unwrap_or_default())?
        && let Some(owner) = call.state.get(&version.entry)?
    {
        entry = owner;
    }
    let Head { label, tree } = match (&request.version, &entry.head) {
        (None, None) => Head { label: DRAFT.to_owned(), tree: call.shown_draft_tree(&entry.name)? },
        (label, _) => call.version_at(&entry, label.as_deref())?,
    };
    call.require_readable(&entry.name, &Head { label: label.clone(), tree: tree.clone() }, SKILL_FILE)?;
    let mut skill = call.skills_of(std::slice::from_ref(&entry))?.remove(0);
    present::describe(&mut skill, call.index.card(&call.repo, &tree, &entry.name)?);

    let files = unless_damaged(call.repo.listing(&tree))?.unwrap_or_default();
    let bytes = unless_damaged(call.repo.skill_file(&tree))?.unwrap_or_default();
    let read = skillyard_skill::read(&bytes, &entry.name).map(|reading| reading.skill);
    let scopes = Scopes::load(call)?;
    let mut problems = repository::of_version(call, &scopes, &entry.name, &label, &tree)?;
    if problems.is_empty() || call.repo.seems_intact(&tree) {
        problems.extend(health::of_files(&call.repo, &entry.name, &files)?);
    }
    skill.version = label;
    let mut used_by = Vec::new();
    if skill.shadowed_by.is_none() {
        problems.extend(
            unless_damaged(health::of_skills(call, &scopes, &[entry.name.clone()].into()))?
                .unwrap_or_default(),
        );
        used_by = call.usages(&scopes, &entry.name)?;
        skill.changed = call.looks(&entry.name, None)?.iter().any(|look| !look.changed.is_empty());
    }
    problems.extend(health::secrets::of_skill(call, &entry.name)?);
    problems.extend(call.kept_out_by_adopted(&entry)?);
    let own_agents =
        call.state.get::<Install>(&entry.name)?.map(|install| install.agents).unwrap_or_default();
    let siblings = call.siblings_of(&entry, &tree)?.into_iter();
    Ok(SkillDetail {
        needs: siblings.filter(|(_, is_needed)| *is_needed).map(|(sibling, _)| sibling.name).collect(),
        needed_by: call.needed_by(&entry.name)?,
        skill,
        fields: read.as_ref().map(present::fields).unwrap_or_default(),
        body: read.map_or_else(|_| String::from_utf8_lossy(&bytes).into_owned(), |skill| skill.body),
        executable: files.iter().filter(|(_, blob)| blob.executable).map(|(path, _)| path.clone()).collect(),
        files: files.into_keys().collect(),
        rights: call.rights(&entry.name, &tree)?,
        tree,
        problems,
        agents: scopes.roster.chosen(&own_agents).map(|agent| agent.id.clone()).collect(),
        own_agents: !own_agents.is_empty(),
        used_by,
    })
}

pub fn read_file(call: &Call, request: api::ReadFile) -> Result<FileContent> {
    let entry = call.find(&request.skill)?;
    let path = valid_path(&request.path)?;
    if call.is_served() {
        let version = call.version_at(&entry, request.version.as_deref())?;
        call.require_readable(&entry.name, &version, &path)?;
    }
    let missing =
        || problem!("unknown_file", "{name} has no file {path}.", "", name = entry.name, path = path);
    let (bytes, size, hash, executable) =
        if request.version.as_deref().map_or(entry.head.is_none(), |label| label == DRAFT) {
            // From the disk and unrepaired, since an editor saves against this hash.
            let file = call.draft_path(&call.require_draft(&entry.name)?.name, &path)?;
            // A link that leads out of the draft is no part of the skill.
            let is_inside = resolve(&file).starts_with(resolve(&call.config.draft(&entry.name)));
            let metadata = file.metadata().ok().filter(|it| it.is_file() && is_inside).ok_or_else(missing)?;
            let remembered = || Some(call.read_draft(&entry.name).ok()?.0.get(&path)?.executable);
            let executable = execute_bit(&metadata).or_else(remembered).unwrap_or_default();
            let bytes = crate::files::read_up_to(&file, MAX_SHOWN_BYTES)?;
            if bytes.len() as u64 > MAX_SHOWN_BYTES {
                (bytes, metadata.len(), call.id_of_file(&file, &metadata)?, executable)
            } else {
                let (size, hash) = (bytes.len() as u64, crate::repo::hash(&bytes)?);
                (bytes, size, hash, executable)
            }
        } else {
            let blob =
                call.files_at(&entry, request.version.as_deref())?.remove(&path).ok_or_else(missing)?;
            let bytes = call.repo.read_up_to(&blob.id, MAX_SHOWN_BYTES)?;
            (bytes, call.repo.size(&blob.id)?, blob.id, blob.executable)
        };
    let shown = Some(&bytes).filter(|_| size <= MAX_SHOWN_BYTES);
    // Publishing makes SKILL.md plain UTF-8 anyway. Any other file must save back as it was.
    let as_text = |bytes: &Vec<u8>| match path.as_str() {
        SKILL_FILE => decode(bytes),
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
    let entry = call.find(&request.skill)?;
    let shown = |entry: &Entry| -> Result<Vec<api::Version>> {
        let team = team_of(&entry.id).map(|key| call.team_name(key)).transpose()?;
        let show = |version: Version| {
            Ok(api::Version {
                latest: !entry.is_withdrawn()
                    && entry.head.as_ref().is_some_and(|head| head.label == version.label),
                origin: origin_of(&version.entry),
                team: team.clone(),
                withdrawn: call.withdrawal_of(&version)?,
                lost: call.lost(&version.name, &version.tree)?.is_some(),
                version: version.label,
                tree: version.tree,
                notes: version.notes,
                author: version.author,
                time: version.time,
                renumbered_from: version.renumbered_from,
                based_on: version.base.map(|base| base.label),
            })
        };
        call.versions(entry)?.into_iter().map(show).collect()
    };
    let others = call.entries(&entry.name)?.into_iter().filter(|other| other.id != entry.id);
    Ok(History {
        versions: shown(&entry)?,
        shadowed: others.map(|other| shown(&other)).collect::<Result<Vec<_>>>()?.concat(),
        used_by: call.usages(&Scopes::load(call)?, &entry.name)?,
    })
}

pub fn diff(call: &Call, request: api::GetDiff) -> Result<Diff> {
    let entry = call.find(&request.skill)?;
    let (from, to) = call.versions_to_compare(&entry, request.from.as_deref(), request.to.as_deref())?;
    call.diff_for_caller(&entry.name, from, to)
}

/// The version before `head`, or for a first one what it is based on.
fn before(yard: &Yard, entry: &Entry, head: &Head) -> Result<Option<Head>> {
    let own = yard.typed_version(entry, &head.label)?.filter(|version| version.tree == head.tree);
    let Some(version) = own.or(yard.version_with(&entry.name, head)?) else { return Ok(None) };
    let versions = yard.versions(&Entry { id: version.entry.clone(), ..entry.clone() })?;
    let earlier = versions.iter().skip_while(|other| other.label != version.label).nth(1).map(Version::head);
    let base = version.base.filter(|base| yard.repo.has(&base.tree));
    Ok(earlier.or(base.map(|base| Head { label: base.label, tree: base.tree })))
}

impl Yard {
    /// By default the latest version and the draft, or else the previous version and the latest.
    pub(crate) fn versions_to_compare(
        &self,
        entry: &Entry,
        from: Option<&str>,
        to: Option<&str>,
    ) -> Result<(Option<Head>, Head)> {
        let to_label = to.or(self.state.get::<Draft>(&entry.name)?.map(|_| DRAFT));
        let to = self.version_at(entry, to_label)?;
        let from = match (from, to_label) {
            (Some(_), _) => Some(self.version_at(entry, from)?),
            (None, Some(DRAFT)) => self.followed_by(&self.require_draft(&entry.name)?)?,
            (None, Some(UPDATE)) => {
                let mut offers = self.current_offers()?.into_iter();
                let offered =
                    offers.find(|(_, offer)| offer.to.as_ref().is_some_and(|it| it.tree == to.tree));
                offered.and_then(|(offered, _)| offered.head)
            }
            (None, _) => before(self, entry, &to)?,
        };
        Ok((from, to))
    }

    pub(crate) fn diff(&self, from: Option<Head>, to: Head) -> Result<Diff> {
        let old = from.as_ref().map(|from| self.repo.listing(&from.tree)).transpose()?.unwrap_or_default();
        let files = diff::between(&self.repo, &old, &self.repo.listing(&to.tree)?)?;
        Ok(Diff { from: from.map(|from| from.label), to: to.label, files })
    }
}

pub fn review(call: &Call, request: api::GetReview) -> Result<Review> {
    index::review(&call.repo, &call.files_at(&call.find(&request.skill)?, request.version.as_deref())?)
}
