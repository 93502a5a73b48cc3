use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, dim, done, first_few, good, plain, warn};
use crate::session::{Done, Session};
use crate::words::summary_of;
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::{self, AvailableUpdate, Code, Diff, OnFlagged, TeamUpdates, Updated, Updates};
use std::collections::BTreeSet;

/// Unless asked, more updates than this show only which files change.
const DIFFS_SHOWN: usize = 3;

#[derive(Args)]
#[command(after_help = examples(&["update --check", "update pdf --check --diff", "update --source anthropics/skills"]))]
pub struct Update {
    /// Only these skills
    #[arg(value_name = "NAME")]
    skills: Vec<String>,
    /// Only this source, by id, label or address; can be repeated
    #[arg(long = "source", value_name = "SOURCE")]
    sources: Vec<String>,
    /// Only report what changed upstream
    #[arg(long)]
    check: bool,
    /// Show every update's commits and whole diff
    #[arg(long)]
    diff: bool,
    /// Only stop listing the skills that are new in the sources
    #[arg(long, conflicts_with_all = ["skills", "check", "diff"])]
    dismiss_new: bool,
}

impl Update {
    pub fn run(self, session: &Session) -> Done {
        if self.dismiss_new {
            return dismiss_new(session, self.sources);
        }
        let mut request =
            api::Update { skills: self.skills.clone(), sources: self.sources.clone(), checked: false };
        let mut status = Ok(std::process::ExitCode::SUCCESS);
        if self.check || session.asks() {
            let found = self.check(session)?;
            let whole = self.diff || (!self.check && found.updates.len() <= DIFFS_SHOWN);
            let diffs = diffs(session, &found.updates, |_| Some("update".into()))?;
            let of_teams = self.check_teams(session)?;
            let mut document = serde_json::to_value(&found)?;
            document["teams"] = serde_json::to_value(&of_teams)?;
            status = session.verdict(&document, &found.problems, |page| {
                page.team_updates(&of_teams.updates);
                page.problems(&of_teams.problems);
                for (update, diff) in found.updates.iter().zip(&diffs) {
                    page.update(update, diff.as_ref(), whole);
                    page.indented(|page| {
                        page.conflicts_ahead(update);
                        page.problems(&update.warnings);
                    });
                }
                conclude(page, &found, &of_teams, self.check);
            });
            if self.check || found.updates.is_empty() {
                return status;
            }
            let skills = chosen(found.updates)?;
            request = api::Update { skills, sources: Vec::new(), checked: true };
        }
        let checked = status?;
        let applied = apply(session, request, self.diff)?;
        Ok(if applied == std::process::ExitCode::SUCCESS { checked } else { applied })
    }

    fn check_teams(&self, session: &Session) -> Result<TeamUpdates> {
        let is_for_all = self.skills.is_empty() && self.sources.is_empty();
        if is_for_all { session.write(api::CheckTeams {}) } else { Ok(TeamUpdates::default()) }
    }

    /// Fetches only the sources that the named skills come from.
    fn check(&self, session: &Session) -> Result<Updates> {
        let library = session.read(api::List::default())?.skills;
        let mut sources = self.sources.clone();
        let mut wanted = Vec::new();
        for name in &self.skills {
            let skill = session.read(api::Show { skill: name.clone(), version: None })?.skill;
            // A name also stands for the imported skills that the user's own version hides.
            let meant = |other: &&api::Skill| {
                other.id == skill.id || (skill.source.is_none() && other.name == skill.name)
            };
            let imported: Vec<_> =
                library.iter().filter(meant).filter(|other| other.source_id.is_some()).collect();
            if imported.is_empty() {
                let message = t!("{name} has no source to update from.", name);
                return Err(api::Problem::error(
                    Code::NoSource,
                    message,
                    t!("Only imported skills have one."),
                )
                .into());
            }
            sources.extend(imported.iter().filter_map(|skill| skill.source_id.clone()));
            wanted.extend(imported.iter().map(|skill| &skill.id));
        }
        sources.sort();
        sources.dedup();
        let mut found = session.write(api::CheckUpdates { sources })?;
        found.updates.retain(|update| wanted.is_empty() || wanted.contains(&&update.id));
        if !wanted.is_empty() {
            let names: Vec<_> =
                library.iter().filter(|it| wanted.contains(&&it.id)).map(|it| &it.name).collect();
            found.behind.retain(|problem| problem.skill.as_ref().is_some_and(|name| names.contains(&name)));
            found.new.clear();
        }
        Ok(found)
    }
}

/// Asks which of the updates on the screen to apply.
fn chosen(mut updates: Vec<AvailableUpdate>) -> Result<Vec<String>> {
    let question = plural!(updates.len(), "Apply {count} update?", "Apply {count} updates?");
    let is_quiet = |update: &AvailableUpdate| update.new_findings.is_empty();
    if updates.iter().all(is_quiet) {
        ask::confirm(&question, true)?;
    } else if !ask::despite_findings(&question, updates.iter().any(is_quiet))? {
        updates.retain(is_quiet);
    }
    Ok(updates.into_iter().map(|update| update.id).collect())
}

/// `to` names the version that an update leads to.
fn diffs(
    session: &Session,
    updates: &[AvailableUpdate],
    to: impl Fn(&AvailableUpdate) -> Option<String>,
) -> Result<Vec<Option<Diff>>> {
    let diff = |update: &AvailableUpdate| {
        // A dry run's check is not remembered, so there is nothing to compare with.
        if update.to.is_none() || session.flags.dry_run || session.flags.json {
            return Ok(None);
        }
        let from = Some(update.from.clone());
        let to = to(update);
        session.read(api::GetDiff { skill: update.id.clone(), from, to }).map(Some)
    };
    updates.iter().map(diff).collect()
}

fn dismiss_new(session: &Session, sources: Vec<String>) -> Done {
    let dismissed = session.write(api::DismissNew { sources })?;
    let total: usize = dismissed.iter().map(|new| new.skills.len()).sum();
    session.answer(&serde_json::json!({ "dismissed": dismissed }), |page| match total {
        0 => page.line([dim(t!("· No skill is listed as new"))]),
        _ => page.line([
            done(session.flags.dry_run),
            plain(plural!(total, "Dismissed {count} new skill", "Dismissed {count} new skills")),
        ]),
    })
}

fn apply(session: &Session, request: api::Update, whole: bool) -> Done {
    let seen = request.checked;
    let mut updated = session.write_answered(request, OnFlagged::Accept)?;
    let shown = if whole && !seen { &updated.updated[..] } else { &[] };
    let diffs = diffs(session, shown, |update| update.to.clone())?;
    if !session.flags.json {
        // Each update's findings are shown with it.
        updated.outcome.warnings.retain(|warning| warning.code != Code::Flagged);
    }
    session.report(&updated, &updated.outcome, |page| {
        headline(page, &updated);
        if !seen {
            page.indented(|page| {
                for (at, update) in updated.updated.iter().enumerate() {
                    page.update(update, diffs.get(at).and_then(Option::as_ref), whole);
                }
            });
        }
        let conflicting = updated.conflicts.iter().map(|conflict| &conflict.name);
        for name in updated.merged.iter().chain(conflicting).collect::<BTreeSet<_>>() {
            let files = updated.conflicts.iter().filter(|conflict| conflict.name == *name);
            let files: Vec<&str> = files.map(|conflict| &*conflict.path).collect();
            page.gap();
            if session.flags.dry_run {
                page.line([plain(if files.is_empty() {
                    t!("It would merge into your draft of {name} cleanly", name)
                } else {
                    t!(
                        "It would merge into your draft of {name} with conflicts in {files}",
                        name,
                        files = files.join(", ")
                    )
                })]);
            } else if files.is_empty() {
                let mark = if updated.undelivered.contains(name) { warn("!") } else { good("✓") };
                page.line([mark, plain(t!("Merged into your draft of {name}", name))]);
                page.indented(|page| page.next(t!("Agents get it when you publish:"), &["publish", name]));
            } else {
                page.line([
                    warn("!"),
                    plain(t!("Your draft of {name} conflicts in {files}", name, files = files.join(", "))),
                ]);
                page.indented(|page| {
                    page.next(t!("Your side is kept until you choose:"), &["resolve", name])
                });
            }
        }
        page.new_in_sources(&updated.new);
    })
}

/// A version that reached only the Library is no success: the user updates for the agents' sake.
fn headline(page: &mut Page, Updated { undelivered, outcome, .. }: &Updated) {
    if undelivered.is_empty() || outcome.dry_run {
        return page.outcome(outcome);
    }
    page.line([warn("!"), plain(summary_of(&outcome.summary, &outcome.wording, outcome.direction))]);
    page.effects(outcome);
}

fn conclude(page: &mut Page, found: &Updates, of_teams: &TeamUpdates, only_checked: bool) {
    page.new_in_sources(&found.new);
    page.gap();
    page.problems(&found.problems);
    page.problems(&found.behind);
    let conflicting = found.updates.iter().filter(|update| !update.conflicts.is_empty());
    let conflicting: Vec<_> = conflicting.map(|update| update.name.clone()).collect();
    if !conflicting.is_empty() && found.updates.len() > 1 {
        page.line([
            warn("!"),
            plain(t!("Will conflict with your changes: {names}", names = first_few(&conflicting, 8))),
        ]);
    }
    if found.updates.is_empty() && *of_teams != TeamUpdates::default() {
        return;
    }
    if found.updates.is_empty() && found.problems.is_empty() && found.behind.is_empty() {
        page.line([good("✓"), plain(t!("Everything is up to date"))]);
    } else if found.updates.is_empty() {
        page.line([dim(t!("No update was found."))]);
    } else if only_checked {
        page.next(
            &plural!(found.updates.len(), "Apply {count} update:", "Apply {count} updates:"),
            &["update"],
        );
    }
}
