//! Ranks by what agents are shown before they choose: names and descriptions, with no triggers and no instructions.

use super::meaning::Meaning;
use super::{Field, Shown};
use crate::Result;
use crate::api::{TestCase, Verdict};
use crate::library::{Library, enabled};
use crate::write::Call;
use skillyard_skill::Skill;

pub fn as_listed(skill: Skill) -> Skill {
    let mut listed = Skill::default();
    listed.name = skill.name;
    listed.description = skill.description;
    listed
}

/// The enabled skills, but for the one that is being judged.
pub struct Rivals<'a> {
    library: &'a Library,
    field: Field,
    meaning: Option<Meaning<'a>>,
}

impl<'a> Rivals<'a> {
    pub fn of(call: &'a Call<'a>, name: &str) -> Result<Self> {
        let mut rivals = enabled::offered_versions(call.library())?;
        rivals.retain(|rival| rival.name != name);
        let count = rivals.len();
        let field = Field::new(call.library(), rivals, count, Shown::AsListed)?;
        Ok(Self { library: call.library(), meaning: Meaning::of(call)?, field })
    }

    pub fn verdicts(&self, skill: Skill, requests: &[TestCase]) -> Result<Vec<Verdict>> {
        let skill = as_listed(skill);
        let verdict = |request: &TestCase| {
            let found =
                self.field.rank(self.library, &request.prompt, self.meaning.as_ref(), Some(&skill))?;
            let rank = found.iter().position(|it| it.name == skill.name).map(|at| at + 1);
            let beaten_by = found.into_iter().next().map(|best| best.name).filter(|best| *best != skill.name);
            Ok(Verdict { passed: Some(rank.is_some()) == request.should_trigger, rank, beaten_by })
        };
        requests.iter().map(verdict).collect()
    }
}
