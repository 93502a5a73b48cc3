use crate::arguments::examples;
use crate::print;
use crate::print::{Page, dim, good, plain, short, strong};
use crate::session::{Done, Session};
use clap::Args;
use serde::Serialize;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{self, ChangedFolder, NewFolder};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(after_help = examples(&[
    "changes",
    "changes pdf-extract",
    "changes ~/.claude/skills/notes --against ~/.agents/skills/notes",
]))]
pub struct Changes {
    /// Show the diffs of this skill's folders, or of this folder
    #[arg(value_name = "NAME|PATH")]
    target: Option<String>,
    /// Compare with this folder, instead of with the skill's version
    #[arg(long, value_name = "PATH", requires = "target")]
    against: Option<PathBuf>,
    /// Only list the files
    #[arg(long, requires = "target")]
    stat: bool,
}

#[derive(Serialize)]
pub struct FolderDiff {
    pub folder: PathBuf,
    #[serde(flatten)]
    pub diff: api::Diff,
}

impl FolderDiff {
    pub fn read(session: &Session, folder: &Path, against: Option<&Path>) -> Result<Self> {
        let request = api::GetFolderDiff { folder: folder.into(), against: against.map(Path::to_owned) };
        Ok(Self { folder: folder.into(), diff: session.read(request)? })
    }
}

impl Changes {
    pub fn run(self, session: &Session) -> Done {
        let Some(target) = &self.target else {
            return list(session);
        };
        let is_path = names_a_folder(target);
        let found = if is_path { at_path(session, target.as_ref())? } else { of_skill(session, target)? };
        let folders: Vec<&Path> = if is_path {
            vec![target.as_ref()]
        } else {
            let changed = found.changed.iter().map(|changed| &*changed.folder);
            changed.chain(found.new.iter().map(|new| &*new.folder)).collect()
        };
        let diffs = folders.iter().map(|folder| FolderDiff::read(session, folder, self.against.as_deref()));
        let diffs = diffs.collect::<Result<Vec<_>>>()?;
        session.answer(&json!({ "diffs": diffs, "problems": found.problems }), |page| {
            for (position, shown) in diffs.iter().enumerate() {
                page.gap();
                let changed = found.changed.get(position);
                let new = position.checked_sub(found.changed.len()).and_then(|rest| found.new.get(rest));
                self.describe(page, shown, changed, new);
            }
            if diffs.is_empty() && found.problems.is_empty() {
                page.line([good("✓"), plain(t!("{target} has no changes in agents' folders", target))]);
            }
            page.problems(&found.problems);
        })
    }

    fn describe(
        &self,
        page: &mut Page,
        FolderDiff { folder, diff }: &FolderDiff,
        changed: Option<&ChangedFolder>,
        new: Option<&NewFolder>,
    ) {
        let same = dim(t!("no difference")).when(diff.files.is_empty());
        match (&self.against, changed, new) {
            (Some(other), ..) => page.line([strong(format!("{} → {}", short(other), short(folder))), same]),
            (_, Some(changed), _) => page.changed_heading(changed),
            (_, _, Some(new)) => page.new_heading(new),
            _ => page.line([strong(short(folder)), same]),
        }
        if self.stat {
            page.diff_summary(diff);
        } else {
            page.diff(diff);
        }
        if let Some(changed) = changed {
            offer_for_changed(page, changed);
        } else if let Some(new) = new {
            offer_for_new(page, new);
        }
    }
}

/// A bare word is always a skill's name, so that a command means the same in every folder.
pub fn names_a_folder(word: &str) -> bool {
    word.contains(std::path::is_separator) || word == "." || word == ".."
}

fn list(session: &Session) -> Done {
    let changes = session.read(api::GetChanges {})?;
    session.answer(&changes, |page| {
        page.changed_folders(&changes.changed);
        page.new_folders(&changes.new);
        page.problems(&changes.problems);
        if changes.changed.is_empty() && changes.new.is_empty() && changes.problems.is_empty() {
            page.line([good("✓"), plain(t!("Nothing is changed or new in agents' folders"))]);
        }
    })
}

pub fn of_skill(session: &Session, skill: &str) -> Result<api::Changes> {
    let mut found = session.read(api::GetChanges {})?;
    let name = match session.read(api::Show { skill: skill.into(), version: None }) {
        Ok(detail) => detail.skill.name,
        Err(_) if found.new.iter().any(|new| new.name == skill) => skill.to_owned(),
        Err(error) => return Err(error),
    };
    found.changed.retain(|changed| changed.name == name);
    found.new.retain(|new| new.name == name);
    found.problems.retain(|problem| problem.skill.as_ref() == Some(&name));
    Ok(found)
}

fn at_path(session: &Session, path: &Path) -> Result<api::Changes> {
    let real = fs_err::canonicalize(path)?;
    let is_it = |folder: &Path| folder.canonicalize().is_ok_and(|folder| folder == real);
    let found = session.read(api::GetChanges {})?;
    Ok(api::Changes {
        changed: found.changed.into_iter().filter(|changed| is_it(&changed.folder)).collect(),
        new: found.new.into_iter().filter(|new| is_it(&new.folder)).collect(),
        problems: Vec::new(),
    })
}

pub fn offer_for_changed(page: &mut Page, changed: &ChangedFolder) {
    let name = &*changed.name;
    let folder = changed.folder.to_string_lossy();
    let keep = match changed.conflicts_with {
        Some(_) if changed.in_draft => (t!("Resolve that, then publish:"), vec!["resolve", name]),
        None if changed.in_draft => (t!("Publish the draft that has them:"), vec!["publish", name]),
        Some(_) => (t!("Merge them in your draft:"), vec!["edits", "keep", name, "--folder", &folder]),
        None => (t!("Publish them:"), vec!["publish", name, "--from", &folder]),
    };
    page.gap();
    page.choices(&[keep, (t!("Revert them:"), vec!["revert", name, "--folder", &folder])]);
}

fn offer_for_new(page: &mut Page, new: &NewFolder) {
    let folder = new.folder.to_string_lossy();
    let mut choices = vec![print::way_to_manage(new, &folder)];
    if new.can_be_own && !new.beside_drafts {
        choices.push((t!("As your own version 1:"), vec!["adopt", &folder, "--own"]));
    }
    choices.push((t!("Leave it alone:"), vec!["forget", &folder]));
    page.gap();
    page.choices(&choices);
}
