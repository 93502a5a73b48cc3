use super::changes::{self, FolderDiff};
use super::folders::nearest;
use crate::arguments::{InProject, Scope, Versioned, examples};
use crate::print;
use crate::print::{Page, accent, dim, local_time, plain, strong, warn};
use crate::session::{Done, Session};
use crate::words::listed;
use clap::Args;
use skillyard_core::api::{self, Version};
use std::process::ExitCode;

const TESTS_SHOWN: usize = 5;

#[derive(Args)]
#[command(after_help = examples(&["history pdf-extract"]))]
pub struct History {
    /// The skill
    name: String,
}

impl History {
    pub fn run(self, session: &Session) -> Done {
        let history = session.read(api::GetHistory { skill: self.name.clone() })?;
        let tests = session.read(api::GetTests { skill: self.name.clone() })?.tests;
        session.answer(&history, |page| {
            timeline(page, &history.versions);
            if !tests.is_empty() {
                page.gap();
                page.tests_in_brief(&tests[..tests.len().min(TESTS_SHOWN)]);
            }
            if history.versions.is_empty() {
                page.next(t!("It has no version yet:"), &["publish", &self.name]);
            }
            if !history.shadowed.is_empty() {
                page.gap();
                page.line([dim(t!("Other skills of this name"))]);
                timeline(page, &history.shadowed);
            }
            if !history.used_by.is_empty() {
                page.gap();
                page.line([dim(t!("Used by"))]);
                page.used_by(&history.used_by);
            }
        })
    }
}

fn timeline(page: &mut Page, versions: &[Version]) {
    page.columns(versions.iter().map(|version| {
        let base = version.based_on.as_ref().map(|base| t!("based on {base}", base));
        let first = version.renumbered_from.as_ref().map(|first| t!("published as {first}", first));
        let base = listed(first.into_iter().chain(base));
        let time = dim(local_time(version.time));
        let withdrawn = version
            .withdrawn
            .as_ref()
            .map(|it| t!("withdrawn by {by}: {reason}", by = it.by, reason = it.reason));
        let fate = version.lost.then(|| t!("lost").to_owned()).or(withdrawn);
        let team = accent(version.team.as_deref().unwrap_or_default());
        let notes = plain(&version.notes);
        [
            strong(&version.version),
            team,
            time,
            dim(&version.author),
            dim(base),
            notes,
            warn(fate.unwrap_or_default()),
        ]
    }));
}

#[derive(Args)]
#[command(after_help = examples(&["diff pdf-extract", "diff pdf-extract 1 3", "diff pdf-extract 1 draft --stat"]))]
pub struct Diff {
    /// The skill. Alone, it shows your unpublished edits, or else what its latest version changed
    name: String,
    /// The earlier version, or `draft:ID` for a state that `drafts` lists
    from: Option<String>,
    /// The later version, `draft`, or `update` for what the last check found
    to: Option<String>,
    /// Only list the files
    #[arg(long)]
    stat: bool,
    /// Print your change to an imported skill as a patch, for `git apply` in its source's repository
    #[arg(long, conflicts_with_all = ["from", "stat"])]
    patch: bool,
}

impl Diff {
    pub fn run(self, session: &Session) -> Done {
        if self.patch {
            let patch = session.read(api::GetPatch { skill: self.name, to: None })?;
            if session.flags.json {
                print::json(&patch)?
            } else {
                print::exact(&patch.patch)?
            }
            return Ok(ExitCode::SUCCESS);
        }
        let request = api::GetDiff { skill: self.name.clone(), from: self.from.clone(), to: self.to.clone() };
        let diff = session.read(request)?;
        let changed = match self.from {
            Some(_) => Vec::new(),
            None => changes::of_skill(session, &self.name)?.changed,
        };
        let is_of_draft = diff.to == "draft" && !diff.files.is_empty();
        let here = InProject { project: None }.find();
        if !is_of_draft && let Some(folder) = nearest(&changed, here, |folder| folder.project.as_deref()) {
            let in_place = FolderDiff::read(session, &folder.folder, None)?;
            return session.answer(&in_place, |page| {
                page.changed_heading(folder);
                self.files(page, &in_place.diff);
                changes::offer_for_changed(page, folder);
                if changed.len() > 1 {
                    page.next(t!("Other folders of it have changes too:"), &["changes", &self.name]);
                }
            });
        }
        session.answer(&diff, |page| {
            let versions = accent(format!("{} → {}", diff.from.as_deref().unwrap_or(t!("nothing")), diff.to));
            page.line([strong(&self.name), versions, dim(t!("no difference")).when(diff.files.is_empty())]);
            self.files(page, &diff);
            if changed.iter().any(|folder| !folder.in_draft) {
                page.gap();
                page.next(t!("It also has changes in agents' folders:"), &["changes", &self.name]);
            }
        })
    }

    fn files(&self, page: &mut Page, diff: &api::Diff) {
        if self.stat { page.diff_summary(diff) } else { page.diff(diff) }
    }
}

#[derive(Args)]
#[command(after_help = examples(&["pin pdf-extract@2", "pin pdf-extract@2 --project ~/work/report", "pin pdf-extract@2 --global"]))]
pub struct Pin {
    /// The skill and the version to stay at
    #[arg(value_name = "NAME@VERSION", value_parser = with_version)]
    skill: Versioned,
    #[command(flatten)]
    scope: Scope,
}

pub fn with_version(text: &str) -> Result<Versioned, &'static str> {
    let named = Some(text.parse::<Versioned>()?).filter(|named| named.version.is_some());
    named.ok_or(t!("add a version, as in pdf-extract@2; `skillyard history NAME` lists them"))
}

impl Pin {
    pub fn run(self, session: &Session) -> Done {
        let Versioned { skill, version } = self.skill;
        session.change(api::Pin { skill, version, project: self.scope.project()? })
    }
}

#[derive(Args)]
#[command(after_help = examples(&["unpin pdf-extract", "unpin pdf-extract --global"]))]
pub struct Unpin {
    /// The skill
    name: String,
    #[command(flatten)]
    scope: Scope,
}

impl Unpin {
    pub fn run(self, session: &Session) -> Done {
        session.change(api::Pin { skill: self.name, version: None, project: self.scope.project()? })
    }
}
