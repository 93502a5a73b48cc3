use crate::arguments::examples;
use crate::ask;
use crate::print::{Page, accent, bad, count, dim, good, plain, strong, warn};
use crate::session::{Done, Session};
use clap::Args;
use skillyard_core::Result;
use skillyard_core::api::{self, AvailableUpdate, Diff, OnFlagged, Updated, Updates};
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
    /// With --check or at a terminal, show every update's whole diff
    #[arg(long)]
    diff: bool,
}

impl Update {
    pub fn run(self, session: &Session) -> Done {
        let mut request =
            api::Update { skills: self.skills.clone(), sources: self.sources.clone(), checked: false };
        let mut status = Ok(std::process::ExitCode::SUCCESS);
        if self.check || session.asks() {
            let found = self.check(session)?;
            let whole = self.diff || (!self.check && found.updates.len() <= DIFFS_SHOWN);
            let diffs =
                found.updates.iter().map(|update| diff(session, update)).collect::<Result<Vec<_>>>()?;
            status = session.verdict(&found, &found.problems, |page| {
                for (update, diff) in found.updates.iter().zip(&diffs) {
                    describe(page, update, diff.as_ref(), whole);
                }
                conclude(page, &found, self.check);
            });
            if self.check || found.updates.is_empty() {
                return status;
            }
            let skills = chosen(found.updates)?;
            request = api::Update { skills, sources: Vec::new(), checked: true };
        }
        let checked = status?;
        let applied = apply(session, request)?;
        Ok(if applied == std::process::ExitCode::SUCCESS { checked } else { applied })
    }

    /// Fetches only the sources that the named skills come from.
    fn check(&self, session: &Session) -> Result<Updates> {
        let library = session.read(api::List::default())?.skills;
        let (mut sources, mut wanted) = (self.sources.clone(), Vec::new());
        for name in &self.skills {
            let skill = session.read(api::Show { skill: name.clone(), version: None })?.skill;
            // A name also stands for the imported skills that the user's own version shadows.
            let meant = |other: &&api::Skill| {
                other.id == skill.id || (skill.source.is_none() && other.name == skill.name)
            };
            let imported: Vec<_> =
                library.iter().filter(meant).filter(|other| other.source_id.is_some()).collect();
            if imported.is_empty() {
                let message = format!("{name} has no source to update from.");
                return Err(
                    api::Problem::error("no_source", message, "Only imported skills have one.").into()
                );
            }
            sources.extend(imported.iter().filter_map(|skill| skill.source_id.clone()));
            wanted.extend(imported.iter().map(|skill| &skill.id));
        }
        sources.sort();
        sources.dedup();
        let mut found = session.write(api::CheckUpdates { sources })?;
        found.updates.retain(|update| wanted.is_empty() || wanted.contains(&&update.id));
        Ok(found)
    }
}

/// Asks which of the updates on the screen to apply.
fn chosen(mut updates: Vec<AvailableUpdate>) -> Result<Vec<String>> {
    let question = format!("Apply {}?", count(updates.len(), "update"));
    let is_quiet = |update: &AvailableUpdate| update.new_findings.is_empty();
    if updates.iter().all(is_quiet) {
        ask::confirm(&question, true)?;
    } else if !ask::despite_findings(&question, updates.iter().any(is_quiet))? {
        updates.retain(is_quiet);
    }
    Ok(updates.into_iter().map(|update| update.id).collect())
}

fn diff(session: &Session, update: &AvailableUpdate) -> Result<Option<Diff>> {
    // A dry run's check is not remembered, so there is nothing to compare with.
    if update.to.is_none() || session.flags.dry_run || session.flags.json {
        return Ok(None);
    }
    let (from, to) = (Some(update.from.clone()), Some("update".into()));
    session.read(api::GetDiff { skill: update.id.clone(), from, to }).map(Some)
}

fn apply(session: &Session, request: api::Update) -> Done {
    let seen = request.checked;
    let mut updated = session.write_answered(request, OnFlagged::Accept)?;
    if !session.flags.json {
        // Each update's findings are shown with it.
        updated.outcome.warnings.retain(|warning| warning.code != "flagged");
    }
    session.report(&updated, &updated.outcome, |page| {
        headline(page, &updated);
        if !seen {
            page.indented(|page| {
                updated.updated.iter().for_each(|update| describe(page, update, None, false))
            });
        }
        let conflicting = updated.conflicts.iter().map(|conflict| &conflict.name);
        for name in updated.merged.iter().chain(conflicting).collect::<BTreeSet<_>>() {
            let files = updated.conflicts.iter().filter(|conflict| conflict.name == *name);
            let files: Vec<&str> = files.map(|conflict| &*conflict.path).collect();
            page.gap();
            if session.flags.dry_run {
                let result = if files.is_empty() {
                    "cleanly".into()
                } else {
                    format!("with conflicts in {}", files.join(", "))
                };
                page.line([plain(format!("It would merge into your draft of {name} {result}"))]);
            } else if files.is_empty() {
                let mark = if updated.undelivered.contains(name) { warn("!") } else { good("✓") };
                page.line([mark, plain(format!("Merged into your draft of {name}"))]);
                page.indented(|page| page.next("Agents get it when you publish:", &["publish", name]));
            } else {
                page.line([
                    warn("!"),
                    plain(format!("Your draft of {name} conflicts in {}", files.join(", "))),
                ]);
                page.indented(|page| page.next("Your side is kept until you choose:", &["resolve", name]));
            }
        }
    })
}

/// A version that reached only the Library is no success: the user updates for the agents' sake.
fn headline(page: &mut Page, Updated { undelivered, outcome, .. }: &Updated) {
    if undelivered.is_empty() || outcome.dry_run {
        return page.outcome(outcome);
    }
    page.line([warn("!"), plain(&outcome.summary)]);
    page.effects(outcome);
}

fn describe(page: &mut Page, update: &AvailableUpdate, diff: Option<&Diff>, whole: bool) {
    if whole {
        page.gap();
    }
    let change = match &update.to {
        Some(to) => accent(format!("{} → {to}", update.from)),
        None => bad("deleted upstream; your copy stays"),
    };
    page.line([strong(&update.name), change]);
    page.indented(|page| {
        page.facts([
            ("Moved to", update.moved_to.clone().unwrap_or_default()),
            ("Stay pinned", update.pinned.join(", ")),
            (
                "Rights",
                if update.asks_for_more.is_some() {
                    "more than you approved, so it will wait".into()
                } else {
                    String::new()
                },
            ),
            ("Merges into", if update.merges { "your draft".into() } else { String::new() }),
        ]);
        match diff {
            Some(diff) if whole => page.diff(diff),
            Some(diff) => page.diff_summary(diff),
            None => {}
        }
        page.hints(&[("", update.new_findings.clone())]);
    });
}

fn conclude(page: &mut Page, found: &Updates, only_checked: bool) {
    page.gap();
    page.problems(&found.problems);
    if found.updates.is_empty() && found.problems.is_empty() {
        page.line([good("✓"), plain("Everything is up to date")]);
    } else if found.updates.is_empty() {
        page.line([dim("No update was found.")]);
    } else if only_checked {
        page.next(&format!("Apply {}:", count(found.updates.len(), "update")), &["update"]);
    }
}
