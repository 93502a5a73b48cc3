//! Choosing a project's versions, getting them into a bucket, and signing their URLs.

use super::file::{Handed, Handoff, require_free};
use crate::api::{self, Code, HandedSkill, HandoffCreated, Problem};
use crate::config::paths::resolve;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{self, Target, assignments};
use crate::features::remotes::{Bucket, Stored};
use crate::library::privacy::leaving;
use crate::library::{Library, origin_of, remotes, siblings};
use crate::storage::manifest::{self, MANIFEST};
use crate::storage::state::{Version, VersionRef};
use crate::write::Call;
use crate::write::projects::not_a_project;
use crate::{Result, features};
use skillyard_fetch::bucket::Address;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

const VALID_FOR: Duration = Duration::from_secs(3600);

/// The version that the project gets of each skill. One that waits for approval never leaves.
fn resolved(
    library: &Library,
    project: &Path,
    request: &api::CreateHandoff,
    warnings: &mut Vec<Problem>,
) -> Result<BTreeMap<String, VersionRef>> {
    let manifest = manifest::read(project)?;
    let mut scopes = Scopes::load(library)?;
    scopes.include(project);
    let own: BTreeSet<_> = match &request.stage {
        Some(stage) => siblings::with_needed(library, &manifest, manifest.stage(stage)?.skills.clone())?,
        None => manifest.skills.keys().cloned().collect(),
    };
    let others = if request.include_global { wanted::linkable_names(library)? } else { BTreeSet::new() };
    let mut versions = BTreeMap::new();
    for name in own.union(&others) {
        let scope = own.contains(name).then(|| project.to_owned());
        let found = assignments(library, &scopes, name)?.into_iter().find(|it| it.scope == scope);
        let (target, held) = found.map(|it| (it.target, it.held)).unwrap_or_default();
        let (code, message, hint) = match (target, held) {
            (Some(Target::Version(version)), held) => {
                if let Some(held) = held {
                    let message =
                        phrase!("Version {held} of {name} waits for approval, so {version} is handed off.");
                    let held = held.label;
                    let version = &version.label;
                    let waits =
                        problem!(Code::HeldBack, message, "", name = name, held = held, version = version);
                    warnings.push(waits.warning().about(name));
                }
                versions.insert(name.clone(), version);
                continue;
            }
            (None, _) if scope.is_none() => continue,
            (Some(Target::Draft), _) => (
                Code::NotPublished,
                phrase!("The draft of {name} is being tried."),
                phrase!("Publish it, or stop trying it."),
            ),
            (None, Some(_)) => (
                Code::NotApproved,
                phrase!("{name} has no approved version."),
                phrase!("Look at it with `skillyard approve`."),
            ),
            (None, None) => (
                Code::VersionUnavailable,
                phrase!("{name} is not available."),
                phrase!("`skillyard project check` says why."),
            ),
        };
        return Err(problem!(code, message, hint, name = name).about(name).into());
    }
    if versions.is_empty() {
        refuse!(
            Code::NothingChosen,
            "There is no skill to hand off.",
            "Add one to the project or the stage."
        );
    }
    Ok(versions)
}

pub fn create(call: &Call, request: api::CreateHandoff) -> Result<HandoffCreated> {
    let library = call.library();
    let project = resolve(&library.config.absolute(&request.project));
    if !project.join(MANIFEST).exists() {
        return Err(not_a_project(&project));
    }
    let remote = remotes::remote(library, &request.remote)?;
    if !Address::is_meant(&remote.url) {
        let hint = phrase!("Add one with `skillyard remote add NAME s3://BUCKET/PREFIX --team`.");
        refuse!(
            Code::NotABucket,
            "A hand-off needs a bucket, and {name} is not one.",
            hint,
            name = remote.id
        );
    }
    let path = resolve(&library.config.absolute(&request.to));
    require_free(&path)?;
    let mut warnings = Vec::new();
    let versions = resolved(call.library(), &project, &request, &mut warnings)?;

    versions.iter().try_for_each(|(name, version)| leaving::require_clear(library, name, version))?;

    let mut bucket = Bucket::at(call, &remote.url)?;
    let shared = bucket.shared()?;
    let bucket = &bucket.bucket;
    let in_bucket = |name: &String, version: &VersionRef| shared.get(&(name.clone(), version.tree.clone()));
    let mut private = Vec::new();
    for (name, version) in &versions {
        if in_bucket(name, version).is_none() && !is_builtin(call.library(), name, version)? {
            private.push(name.as_str());
        }
    }
    if !private.is_empty() && !request.include_private {
        refuse!(
            Code::PrivateSkills,
            "These are not shared to {remote} at the project's versions: {names}.",
            "Nothing was sent. Share them, or include private skills (--include-private), which uploads them \
                where all who can read the bucket can read them.",
            remote = remote.id,
            names = private.join(", ")
        );
    }

    let user = features::remotes::user_name(&library.config.author);
    let mut skills = Vec::new();
    let mut bundles = Vec::new();
    for (name, version) in &versions {
        if !call.options.dry_run {
            leaving::note_departure(library, name, &version.tree, &remote.url)?;
        }
        let private = private.contains(&name.as_str());
        let key =
            features::remotes::key(private.then_some(user.as_str()), name, &version.label, &version.tree);
        let stored =
            in_bucket(name, version).cloned().map_or_else(|| bucket.provide(key, &version.tree), Ok)?;
        skills.push(HandedSkill {
            name: name.clone(),
            version: version.label.clone(),
            private,
            uploaded: stored.is_new,
        });
        bundles.push(stored);
    }
    // Signed last, so that a slow upload takes nothing of the hour.
    let expires = (library.config.clock)() + VALID_FOR.as_secs() as i64;
    let mut handoff = Handoff { stage: request.stage, expires, skills: Vec::new() };
    for ((name, VersionRef { label, tree }), Stored { key, digest, .. }) in versions.into_iter().zip(bundles)
    {
        let url = bucket.ask(|bucket, it| bucket.signed_url(&key, VALID_FOR, it))?;
        handoff.skills.push(Handed { name, version: label, tree, digest, url });
    }
    let dry_run = call.options.dry_run;
    if !dry_run {
        handoff.write(&path)?;
    }
    Ok(HandoffCreated { path, expires, skills, dry_run, warnings })
}

/// By content, so that a built-in with the user's edits in it is theirs.
fn is_builtin(library: &Library, name: &str, version: &VersionRef) -> Result<bool> {
    let versions = library.state.named::<Version>(name)?;
    Ok(versions.iter().any(|it| it.tree == version.tree && origin_of(&it.entry) == api::Origin::Builtin))
}
