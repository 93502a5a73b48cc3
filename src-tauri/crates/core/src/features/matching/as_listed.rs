//! Ranks by what agents are shown before they choose: names and descriptions, with no triggers and no instructions.

use super::meaning::Meaning;
use super::{Field, Shown};
use crate::Result;
use crate::api::Verdict;
use crate::library::enabled;
use crate::storage::state::SavedRequest;
use crate::write::Call;
use skillyard_skill::{Profile, Skill};
use std::sync::Arc;

pub fn as_listed(skill: Skill) -> Skill {
    let mut listed = Skill::default();
    listed.name = skill.name;
    listed.description = skill.description;
    listed
}

/// The enabled skills, but for the one that is being judged.
pub struct Rivals {
    field: Field,
    meaning: Option<Meaning>,
}

impl Rivals {
    pub fn of(call: &Call, name: &str) -> Result<Self> {
        let mut rivals = enabled::offered_versions(call.library())?;
        rivals.retain(|rival| rival.name != name);
        let count = rivals.len();
        let field = Field::new(call.library(), rivals, count, Shown::AsListed)?;
        Ok(Self { meaning: Meaning::of(call, &field)?, field })
    }

    pub fn verdicts(&self, skill: Skill, requests: &[SavedRequest]) -> Result<Vec<Verdict>> {
        let skill = as_listed(skill);
        let own = Profile::of(&skill);
        let profiles: Vec<_> = self.field.profiles.iter().map(Arc::as_ref).chain([&own]).collect();
        let meaning = self.meaning.as_ref().map(|meaning| meaning.as_listed_with(&skill)).transpose()?;
        let verdict = |request: &SavedRequest| {
            let likeness = meaning.as_ref().map(|meaning| meaning.likeness(&request.text)).transpose()?;
            let found = skillyard_skill::rank(&request.text, &profiles, &likeness.unwrap_or_default());
            let rank = found.iter().position(|it| it.name == skill.name).map(|at| at + 1);
            let beaten_by = found.into_iter().next().map(|best| best.name).filter(|best| *best != skill.name);
            Ok(Verdict { passed: rank.is_some() == request.should_match, rank, beaten_by })
        };
        requests.iter().map(verdict).collect()
    }
}
