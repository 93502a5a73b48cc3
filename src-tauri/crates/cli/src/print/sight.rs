//! What an agent lists to its model.

use super::Page;
use super::text::*;
use skillyard_core::api::{Budget, BudgetUnit, Fit, ListedSkill, Severity, Sight, Visibility};

const BAR_CELLS: usize = 30;

impl Page {
    pub fn sight(&mut self, sight: &Sight) {
        let version = sight.checked_version.as_deref().unwrap_or("(estimate)");
        let place =
            sight.project.as_deref().map_or("outside any project".into(), |it| format!("in {}", short(it)));
        let stage = sight.stage.iter().map(|stage| format!(", stage {stage}")).collect::<String>();
        self.line([strong(&sight.agent_name), dim(version), plain(place + &stage)]);
        self.gap();
        if !sight.skills.is_empty() {
            let heading = ["Skill", "From", "Listed", "On use", "Description"].map(dim);
            self.table([heading].into_iter().chain(sight.skills.iter().map(row)));
            self.gap();
        }
        self.sight_summary(sight);
    }

    pub fn sight_summary(&mut self, sight: &Sight) {
        let total = format!(
            "{}, {} in every request",
            count(sight.skills.len(), "skill"),
            count(sight.tokens, "token")
        );
        self.line([
            strong(total),
            dim(format!("(by {}; an estimate for models not OpenAI's)", sight.tokenizer)),
        ]);
        if let Some(budget) = &sight.budget {
            self.budget(budget, sight.model.as_ref().map(|model| format!("for {model}")).as_deref());
            if budget.wanted > budget.limit {
                self.next("Bring it within the limit:", &["tidy", "--agent", &sight.agent]);
            }
        }
        self.gap();
        self.problems(&sight.problems);
    }

    /// Beyond the limit, the bar shows how much more is wanted.
    pub fn budget(&mut self, budget: &Budget, remark: Option<&str>) {
        let Budget { limit, wanted, unit, .. } = *budget;
        let filled = (wanted.min(limit) * BAR_CELLS).div_ceil(wanted.max(limit).max(1));
        let rest = if wanted > limit { "▒" } else { "░" };
        let bar = "█".repeat(filled) + &rest.repeat(BAR_CELLS - filled);
        let unit = if unit == BudgetUnit::Tokens { "tokens by its own count" } else { "characters" };
        self.line([
            if wanted > limit { warn(bar) } else { good(bar) },
            plain(format!("{wanted} of {limit} {unit}")),
            warn(format!("({}% of the limit)", (wanted * 100).div_ceil(limit.max(1)))).when(wanted > limit),
            dim(remark.unwrap_or_default()),
        ]);
    }

    pub fn visibility(&mut self, visibility: &Visibility) {
        for answer in &visibility.agents {
            let is_flawless = answer.problems.iter().all(|problem| problem.severity == Severity::Note);
            let (mark, verb) = match (answer.seen, is_flawless) {
                (true, true) => (good("✓"), "sees"),
                (true, false) => (warn("!"), "sees"),
                (false, _) => (bad("✗"), "does not see"),
            };
            self.gap();
            let said = plain(format!("{verb} {}", visibility.name));
            self.line([mark, strong(&answer.agent_name), said, dim("(estimate)").when(answer.estimate)]);
            self.indented(|page| {
                page.problems(&answer.problems);
                if let Some(entry) = &answer.entry {
                    let label = if answer.seen { "Listed as" } else { "Lists instead" };
                    let path = entry.path.as_deref().map_or("the agent itself".into(), short);
                    let on_use =
                        entry.tokens_on_use.map(|tokens| format!(", {tokens} on use")).unwrap_or_default();
                    page.table([
                        [dim(label), plain(entry.text.split_whitespace().collect::<Vec<_>>().join(" "))],
                        [dim("From"), plain(path)],
                        [dim("Tokens"), plain(format!("{} listed{on_use}", entry.tokens))],
                    ]);
                }
            });
        }
    }
}

fn row(skill: &ListedSkill) -> [Span; 5] {
    let from = match (skill.agent_builtin, skill.in_project, skill.managed_as.is_some()) {
        (true, ..) => "the agent",
        (_, true, true) => "project",
        (_, true, false) => "project, unmanaged",
        (_, false, true) => "global",
        (_, false, false) => "global, unmanaged",
    };
    let description = skill.description.as_deref().unwrap_or_default();
    [
        if skill.agent_builtin { plain(&skill.name) } else { strong(&skill.name) },
        dim(from),
        plain(format!("{:6}", skill.tokens)),
        plain(skill.tokens_on_use.map(|tokens| format!("{tokens:6}")).unwrap_or_default()),
        match skill.fit {
            Fit::Whole => dim(description),
            Fit::Cut => warn(format!("cut: {description}")),
            Fit::Dropped => warn("dropped"),
            Fit::Omitted => dim("not shown"),
        },
    ]
}
