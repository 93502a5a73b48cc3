//! What an agent lists to its model.

use super::Page;
use super::text::*;
use skillyard_core::api::{Budget, BudgetUnit, Fit, ListedSkill, Severity, Sight, Visibility};

const BAR_CELLS: usize = 30;

impl Page {
    pub fn sight(&mut self, sight: &Sight) {
        let version = sight.checked_version.as_deref().unwrap_or(t!("(estimate)"));
        let place = match (sight.project.as_deref().map(short), &sight.stage) {
            (Some(project), Some(stage)) => t!("in {project}, stage {stage}", project, stage),
            (Some(project), None) => t!("in {project}", project),
            (None, _) => t!("outside any project").into(),
        };
        self.line([strong(&sight.agent_name), dim(version), plain(place)]);
        self.gap();
        if !sight.skills.is_empty() {
            let heading = [t!("Skill"), t!("From"), t!("Always"), t!("If used"), t!("Description")].map(dim);
            self.table([heading].into_iter().chain(sight.skills.iter().map(row)));
            self.gap();
        }
        self.sight_summary(sight);
    }

    pub fn sight_summary(&mut self, sight: &Sight) {
        let total = plural!(
            sight.skills.len(),
            "{count} skill, {tokens} tokens in every request",
            "{count} skills, {tokens} tokens in every request",
            tokens = sight.tokens
        );
        self.line([
            strong(total),
            dim(t!(
                "(counted with {tokenizer}; an estimate, except for OpenAI's models)",
                tokenizer = sight.tokenizer
            )),
        ]);
        if let Some(budget) = &sight.budget {
            self.budget(budget, sight.model.as_ref().map(|model| t!("for {model}", model)).as_deref());
            if budget.wanted > budget.limit {
                self.next(t!("Bring it within the limit:"), &["tidy", "--agent", &sight.agent]);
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
        let share = match unit {
            BudgetUnit::Tokens => t!("{wanted} of {limit} tokens by its own count", wanted, limit),
            _ => t!("{wanted} of {limit} characters", wanted, limit),
        };
        self.line([
            if wanted > limit { warn(bar) } else { good(bar) },
            plain(share),
            warn(t!("({percent}% of the limit)", percent = (wanted * 100).div_ceil(limit.max(1))))
                .when(wanted > limit),
            dim(remark.unwrap_or_default()),
        ]);
    }

    pub fn visibility(&mut self, visibility: &Visibility) {
        for answer in &visibility.agents {
            let is_flawless = answer.problems.iter().all(|problem| problem.severity == Severity::Note);
            let mark = match (answer.seen, is_flawless) {
                (true, true) => good("✓"),
                (true, false) => warn("!"),
                (false, _) => bad("✗"),
            };
            let name = &visibility.name;
            let text = if answer.seen {
                t!("{subject} sees {name}", name)
            } else {
                t!("{subject} does not see {name}", name)
            };
            let said = sentence(text, plain, strong(&answer.agent_name));
            self.gap();
            self.line([mark].into_iter().chain(said).chain([dim(t!("(estimate)")).when(answer.estimate)]));
            self.indented(|page| {
                page.problems(&answer.problems);
                if let Some(entry) = &answer.entry {
                    let label = if answer.seen { t!("Listed as") } else { t!("Lists instead") };
                    let path = entry.path.as_deref().map_or(t!("the agent itself").into(), short);
                    let tokens = match entry.tokens_on_use {
                        Some(more) => t!(
                            "{tokens} in every request, and {more} more when used",
                            tokens = entry.tokens,
                            more
                        ),
                        None => t!("{tokens} in every request", tokens = entry.tokens),
                    };
                    page.table([
                        [dim(label), plain(entry.text.split_whitespace().collect::<Vec<_>>().join(" "))],
                        [dim(t!("From")), plain(path)],
                        [dim(t!("Tokens")), plain(tokens)],
                    ]);
                }
            });
        }
    }
}

fn row(skill: &ListedSkill) -> [Span; 5] {
    let from = match (skill.agent_builtin, skill.in_project, skill.managed_as.is_some()) {
        (true, ..) => t!("the agent"),
        (_, true, true) => t!("this project"),
        (_, true, false) => t!("this project, not managed"),
        (_, false, true) => t!("all projects"),
        (_, false, false) => t!("all projects, not managed"),
    };
    let description = skill.description.as_deref().unwrap_or_default();
    [
        if skill.agent_builtin { plain(&skill.name) } else { strong(&skill.name) },
        dim(from),
        plain(format!("{:6}", skill.tokens)),
        plain(skill.tokens_on_use.map(|tokens| format!("{tokens:6}")).unwrap_or_default()),
        match skill.fit {
            Fit::Whole => dim(description),
            Fit::Cut => warn(t!("cut: {description}", description)),
            Fit::Dropped => warn(t!("dropped: over the limit")),
            Fit::Omitted => dim(t!("not shown")),
        },
    ]
}
