//! Sends the user's changes to an imported skill back to its source, as a patch or as a branch.

mod in_source;

use super::publish::latest_work;
use crate::Result;
use crate::api::{self, Code, Origin, Patch, Proposed};
use crate::config::network::with_network;
use crate::library::privacy::{self, leaving, notices};
use crate::library::{DRAFT, Library, diff, sources};
use crate::storage::files::{Listing, rewrite_file};
use crate::storage::repo;
use crate::storage::state::{Base, SkillRecord, Source};
use crate::write::{Call, permissions};
use skillyard_fetch::{FileEdit, Location, Proposal};
use std::collections::BTreeSet;

/// The imported skill that the user's work under this name is based on, and the version of it.
pub fn original_of(library: &Library, name: &str) -> Result<Option<(SkillRecord, Base)>> {
    let base = library.own_base(name)?.or(library.active_skill(name)?.and_then(|holder| holder.as_base()));
    let Some(base) = base else { return Ok(None) };
    let entry = library.state.get::<SkillRecord>(&base.entry)?;
    Ok(entry
        .filter(|entry| entry.origin == Origin::Imported && entry.path.is_some())
        .map(|entry| (entry, base)))
}

struct Prepared {
    name: String,
    location: Location,
    /// All the user's files, of which the patch has a part.
    work: Listing,
    patch: Patch,
}

fn prepare(call: &Call, skill: &str) -> Result<Prepared> {
    let library = call.library();
    let name = library.find(skill)?.name;
    let original = original_of(library, &name)?;
    let id = original.as_ref().and_then(|(entry, _)| entry.source.as_deref()).unwrap_or_default();
    let source = library.state.get::<Source>(id)?;
    let location = source.as_ref().and_then(|source| source.location.clone());
    let Some((((entry, base), source), location)) = original.zip(source).zip(location) else {
        let hint = phrase!(
            "Only changes to an imported skill can be sent back. To pass on your own, share or export it."
        );
        refuse!(Code::NoSource, "{name} has no source to send a change to.", hint, name = name);
    };
    let base = library.repo.listing(&base.tree)?;
    let work =
        latest_work(library, &name)?.filter(|work| *work != base).ok_or_else(|| nothing_to_send(&name))?;
    let secrets = leaving::secrets_among(&library.repo, &work, |path| base.get(path) != work.get(path))?;
    let secrets = leaving::still_held(library, &name, secrets)?;
    if !secrets.is_empty() {
        return Err(notices::held_back(&name, DRAFT, &secrets).into());
    }
    let fetched = with_network(&library.config, call.options, |it| {
        skillyard_fetch::fetch_with_pointers(&location, it)
    })?;
    let [before, after] = in_source::changes(library, &entry, &fetched, [&base, &work])?;
    if before == after {
        return Err(nothing_to_send(&name).into());
    }
    let patch = Patch {
        patch: skillyard_fetch::patch(&edits(library, &before, &after)?)?,
        files: diff::between(&library.repo, &before, &after)?,
        source: sources::describe(&source).label,
        can_push: matches!(location, Location::Git { .. }),
    };
    Ok(Prepared { name, location, work, patch })
}

fn nothing_to_send(name: &str) -> api::Problem {
    problem!(
        Code::NothingToSend,
        "{name} has no change that its source lacks.",
        "Edit it first.",
        name = name
    )
}

fn edits(library: &Library, before: &Listing, after: &Listing) -> Result<Vec<FileEdit>> {
    let edit = |path: &String| {
        let side = |files: &Listing| {
            files
                .get(path)
                .map(|blob| Ok::<_, crate::Error>((library.repo.read(&blob.id)?, blob.executable)))
                .transpose()
        };
        Ok(FileEdit { path: path.clone(), before: side(before)?, after: side(after)? })
    };
    before.keys().chain(after.keys()).collect::<BTreeSet<_>>().into_iter().map(edit).collect()
}

pub fn patch(call: &Call, request: api::GetPatch) -> Result<Patch> {
    let patch = prepare(call, &request.skill)?.patch;
    if let Some(to) = request.to.filter(|_| !call.options.dry_run) {
        rewrite_file(&call.library().config.absolute(&to), patch.patch.as_bytes())?;
    }
    Ok(patch)
}

pub fn propose(call: &Call, request: api::Propose) -> Result<Proposed> {
    let library = call.library();
    permissions::require_permission_early(call)?;
    privacy::refuse_tokens_in(&request.message)?;
    let Prepared { name, location, work, patch } = prepare(call, &request.skill)?;
    if !patch.can_push {
        let hint = phrase!("Send a patch instead: `skillyard diff {name} --patch`.");
        refuse!(
            Code::NoSource,
            "{source} was not added as a git repository.",
            hint,
            source = patch.source,
            name = name
        );
    }
    let mark = &repo::hash(patch.patch.as_bytes())?[..7];
    let branch = request.branch.unwrap_or_else(|| format!("{name}-{mark}"));
    let message = Some(request.message.trim()).filter(|text| !text.is_empty());
    let proposal = Proposal {
        patch: &patch.patch,
        message: &message.map_or_else(|| format!("Improve {name}"), String::from),
        branch: &branch,
        fork: request.to.as_deref(),
        is_dry_run: call.options.dry_run,
    };
    let pushed =
        with_network(&library.config, call.options, |it| skillyard_fetch::propose(&location, &proposal, it))?;
    let wording =
        wording!("Pushed your change to {name} as the branch {branch}", name = name, branch = branch);
    let outcome = call.commit_irreversible(wording, Vec::new(), |_| {
        leaving::note_departure(library, &name, &library.repo.write_tree(&work)?, &pushed.repository)
    })?;
    Ok(Proposed { branch, repository: pushed.repository, url: pushed.pull_request, outcome })
}
