//! Updates that the Library has taken and agents still lack. While there is one, nothing is "up to date".

use crate::Result;
use crate::api::{Code, Problem};
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::versions;
use crate::features::skills;
use crate::library::{Library, drafts};
use crate::storage::state::{Draft, Place, SkillRecord};
use std::collections::{BTreeSet, HashMap};

/// A warning for each of these imported skills, with what holds it up. A pin is the user's wish, and no delay.
pub fn behind(library: &Library, entries: &[SkillRecord]) -> Result<Vec<Problem>> {
    let mut folders = HashMap::<_, Vec<_>>::new();
    for place in library.state.all::<Place>()? {
        folders.entry(place.name).or_default().extend(place.work.map(|work| (place.scope, work.base)));
    }
    let scopes = Scopes::load(library)?;
    let mut problems = Vec::new();
    for entry in entries {
        let name = &entry.name;
        let mut other = folders.get(name).cloned().unwrap_or_default();
        other.retain(|(_, base)| entry.tree() != Some(&base.tree));
        if other.is_empty() {
            continue;
        }
        let following = versions(library, &scopes, name)?.into_iter().filter(|it| it.pin.is_none());
        let following: Vec<_> = following.map(|it| it.scope).collect();
        let own = library.own_version(name)?;
        let mut is_behind = false;
        for (_, base) in other.iter().filter(|(scope, _)| following.contains(scope)) {
            let taken_in = match own.as_ref().filter(|own| own.tree == base.tree) {
                Some(own) => own.base.as_ref().filter(|it| it.entry == entry.id).map(|it| &it.tree),
                None => Some(&base.tree),
            };
            is_behind |= taken_in.map_or(Ok(false), |tree| is_earlier_version(library, entry, tree))?;
        }
        if is_behind {
            problems.push(held_up(library, &scopes, entry)?);
        }
    }
    Ok(problems)
}

/// A project's lock may have brought a later one than the Library follows.
fn is_earlier_version(library: &Library, entry: &SkillRecord, tree: &str) -> Result<bool> {
    Ok(library.ancestry(entry)?.iter().skip(1).any(|version| version.tree == tree))
}

fn held_up(library: &Library, scopes: &Scopes, entry: &SkillRecord) -> Result<Problem> {
    let name = &entry.name;
    let mut reasons = skills::of_skills(library, scopes, &BTreeSet::from([name.clone()]))?;
    let draft = library.state.get::<Draft>(name)?;
    if let Some(draft) = draft.filter(|it| it.conflicts.is_empty() && it.base == entry.as_base()) {
        reasons.push(drafts::merged(&draft));
    }
    let problem = problem!(Code::Behind, "Your agents do not have the latest {name} yet.", "", name = name);
    Ok(problem.warning().about(name).with_details(reasons))
}
