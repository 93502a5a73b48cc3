//! Which skills give way, and why.

use super::candidates::Candidate;
use crate::api::{Budget, TidyKind, TidyStep, Wording};
use std::collections::BTreeMap;

pub struct Choice {
    wanted: usize,
    /// By skill.
    steps: BTreeMap<String, TidyStep>,
    saved: usize,
}

impl Choice {
    /// `alike` has the names in each group of look-alikes.
    pub fn make(candidates: &[Candidate], alike: &[Vec<&str>], budget: &Budget) -> Self {
        let mut choice = Self { wanted: budget.wanted, steps: BTreeMap::new(), saved: 0 };
        let free = || candidates.iter().filter(|candidate| !candidate.is_kept);
        for group in alike {
            let members: Vec<_> = candidates.iter().filter(|it| group.contains(&it.name.as_str())).collect();
            let Some(best) = members.iter().max_by_key(|it| it.is_kept) else { continue };
            // One that is used nearly as much does a job of its own.
            let is_spare =
                |it: &Candidate| it.name != best.name && (it.uses == 0 || it.uses * 2 <= best.uses);
            for other in members.iter().filter(|it| !it.is_kept && is_spare(it)) {
                let wording = wording!("Nearly the same as {name}, which stays", name = best.name);
                choice.add(other, TidyKind::LookAlike, wording);
            }
        }
        for candidate in free() {
            if let Some((_, project)) = &candidate.home
                && choice.after() > budget.limit
                && !choice.steps.contains_key(&candidate.name)
            {
                choice.add(
                    candidate,
                    TidyKind::OneProject,
                    wording!("Used only in {project}", project = project),
                );
            }
        }
        // The project that gets the most must be within the budget too.
        for candidate in free() {
            let kind = choice.steps.get(&candidate.name).map(|step| step.kind);
            if choice.after() + choice.most_moved() <= budget.limit {
                break;
            }
            if kind != Some(TidyKind::LookAlike) {
                let wording = match candidate.uses {
                    _ if kind.is_some() => wording!("Used in only one project, which has no room for it"),
                    0 => wording!("No use was seen"),
                    count => wording!("Among the least used. Uses: {count}", count = count),
                };
                choice.add(candidate, TidyKind::LeastUsed, wording);
            }
        }
        choice
    }

    fn add(&mut self, candidate: &Candidate, kind: TidyKind, wording: Wording) {
        let step = TidyStep {
            skill: candidate.name.clone(),
            kind,
            project: candidate.home.clone().filter(|_| kind == TidyKind::OneProject).map(|(path, _)| path),
            reason: wording.english(),
            wording,
            saves: candidate.cost,
        };
        if self.steps.insert(candidate.name.clone(), step).is_none() {
            self.saved += candidate.cost;
        }
    }

    fn most_moved(&self) -> usize {
        let mut moved = BTreeMap::<_, usize>::new();
        for step in self.steps.values().filter(|step| step.project.is_some()) {
            *moved.entry(&step.project).or_default() += step.saves;
        }
        moved.into_values().max().unwrap_or(0)
    }

    /// Outside the projects that skills move to.
    pub fn after(&self) -> usize {
        self.wanted.saturating_sub(self.saved)
    }

    pub fn into_steps(self) -> Vec<TidyStep> {
        let mut steps: Vec<_> = self.steps.into_values().collect();
        steps.sort_by_key(|step| step.kind);
        steps
    }
}
