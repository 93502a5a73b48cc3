//! Skills that a model may mix up.

use crate::Result;
use crate::api::{self, Clash, ClashKind, Clashes, ClashingSkill};
use crate::library::{Library, enabled};
use crate::write::Call;
use skillyard_skill::Skill;

pub fn offered(library: &Library) -> Result<Vec<Skill>> {
    library.repo.in_parallel(&enabled::offered_versions(library)?, |repo, version| version.read(repo))
}

pub fn find(call: &Call, _: api::FindClashes) -> Result<Clashes> {
    let skills = offered(call.library())?;
    let skills: Vec<_> = skills.iter().collect();
    let clash = |kind, shared, places: &[usize]| {
        let show = |at: &usize| ClashingSkill {
            name: skills[*at].name.clone(),
            description: skills[*at].description.clone(),
        };
        Clash { kind, shared, skills: places.iter().map(show).collect() }
    };
    let alike = skillyard_skill::look_alikes(&skills);
    let mut conflicts: Vec<_> =
        alike.iter().map(|group| clash(ClashKind::NearIdentical, Vec::new(), group)).collect();
    for overlap in skillyard_skill::overlaps(&skills).into_iter().filter(|it| !it.is_settled) {
        let places: Vec<_> =
            (0..skills.len()).filter(|at| overlap.skills.contains(&skills[*at].name)).collect();
        conflicts
            .extend(overlap.trigger.map(|trigger| clash(ClashKind::SharedTrigger, vec![trigger], &places)));
    }
    for rivals in skillyard_skill::rivals(&skills) {
        if !alike.iter().any(|group| rivals.places.iter().all(|at| group.contains(at))) {
            conflicts.push(clash(ClashKind::Competing, rivals.words, &rivals.places));
        }
    }
    Ok(Clashes { conflicts })
}
