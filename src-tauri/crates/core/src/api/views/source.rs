use super::{Outcome, Problem, Skill};
use skillyard_skill::Quotable;
use std::path::PathBuf;

views! {
    pub struct Source {
        pub id: String,
        pub kind: SourceKind,
        pub label: String,
        pub address: String,
        pub commit: Option<String>,
    }

    /// `elsewhere` is a folder on another of the user's machines.
    #[derive(Copy, Eq)]
    pub enum SourceKind { Local, Git, Download, Index, Project, Elsewhere, Adopted }

    pub struct Scan {
        pub id: String,
        pub source: Source,
        pub found: Vec<Found>,
        pub skipped: Vec<Skipped>,
        pub warnings: Vec<Problem>,
    }

    pub struct Found {
        pub name: String,
        pub description: String,
        pub category: String,
        /// Its folder or file in the source; `.` for the root.
        pub path: String,
        pub plugin: Option<String>,
        pub tree: String,
        pub nested: bool,
        /// Part of what `add` takes by default.
        pub selected: bool,
        pub status: FoundStatus,
        /// The id of another skill in the Library with this name.
        pub same_name: Option<String>,
        /// How many hints its review has.
        pub findings: usize,
    }

    pub struct Companions { pub companions: Vec<Companion> }

    /// A skill of the same source that a chosen one refers to.
    pub struct Companion {
        pub name: String,
        pub path: String,
        /// The name of the skill that refers to it.
        pub of: String,
        /// More than a "see also".
        pub needed: bool,
        /// Whether `add` takes it.
        pub taken: bool,
    }

    /// Compared with what the Library has from this source.
    #[derive(Copy, Eq)]
    pub enum FoundStatus { New, Changed, Same }

    pub struct FoundPreview { pub body: String, pub files: Vec<String>, pub review: Review }

    pub struct Skipped { pub path: String, pub reason: String, pub wording: super::Wording }

    pub struct Added {
        pub skills: Vec<Skill>,
        pub skipped: Vec<Skipped>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct Review {
        pub scripts: Vec<String>,
        pub allowed_tools: Vec<String>,
        pub hosts: Vec<String>,
        /// Hints, not a verdict.
        pub findings: Vec<Finding>,
    }

    pub struct Finding {
        /// `hidden_characters`, `piped_download`, `credential_read` or `encoded_blob`.
        pub rule: String,
        pub path: String,
        pub line: usize,
        pub excerpt: String,
    }

    pub struct Updates {
        pub updates: Vec<AvailableUpdate>,
        /// Sources that could not be checked, and skills that can no longer be read upstream.
        pub problems: Vec<Problem>,
        pub new: Vec<NewInSource>,
        /// The skills whose last update was applied and has not reached agents, each with the reasons.
        pub behind: Vec<Problem>,
        /// Whether sources were ever checked. Until then, having no updates says nothing.
        pub checked: bool,
    }

    /// Skills that have arrived in a source since it was added, and were neither added nor dismissed.
    pub struct NewInSource { pub source: Source, pub skills: Vec<NewInSourceSkill> }

    pub struct NewInSourceSkill { pub name: String, pub description: String }

    pub struct Commit {
        pub id: String,
        pub subject: String,
        pub author: String,
        /// Seconds since 1970.
        pub time: i64,
    }

    /// Its diff is `diff` with `to: "update"`.
    pub struct AvailableUpdate {
        pub id: String,
        pub name: String,
        pub source_id: String,
        pub from: String,
        /// None if it was deleted upstream; applying that keeps the skill and marks it.
        pub to: Option<String>,
        pub moved_to: Option<String>,
        /// What its source calls it now. It keeps its name here.
        pub renamed_to: Option<String>,
        /// The latest of the commits that changed it, newest first. Only a repository has any.
        pub commits: Vec<Commit>,
        pub commit_count: usize,
        /// The author's `version` before and after, if the update has another.
        pub declared_from: Option<String>,
        pub declared_to: Option<String>,
        pub changed_files: usize,
        /// The files in which it conflicts with the user's draft, own version or changes in place.
        pub conflicts: Vec<String>,
        /// If so, it will wait for approval.
        pub asks_for_more: Option<super::MoreRights>,
        /// Those that the user has not accepted, or if it is not installed, that the current version lacks.
        pub new_findings: Vec<Finding>,
        /// The user's own version is based on it, so it will be merged into the draft.
        pub merges: bool,
        /// The projects, by id, whose pins keep them where they are.
        pub pinned: Vec<String>,
        pub pinned_globally: bool,
        /// The skills of its source that it now needs, and that are added, installed or updated with it.
        pub brings: Vec<String>,
        /// Its files that are only Git LFS pointers.
        pub warnings: Vec<Problem>,
    }

    pub struct Updated {
        pub updated: Vec<AvailableUpdate>,
        /// The names of the drafts that changes were merged into.
        pub merged: Vec<String>,
        pub conflicts: Vec<MergeConflict>,
        /// The names of the installed skills whose agents do not get the new version. A warning says why.
        pub undelivered: Vec<String>,
        pub new: Vec<NewInSource>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }

    pub struct MergeConflict { pub name: String, pub path: String }

    pub struct Suggestions { pub suggestions: Vec<Suggestion> }

    pub struct Suggestion {
        pub name: String,
        pub description: String,
        /// What to give to `scan` or `add`.
        pub source: String,
        pub installs: Option<u64>,
    }

    pub struct UnmanagedSkills {
        pub skills: Vec<Unmanaged>,
        pub skipped: Vec<Skipped>,
        /// Folders that agents have worked in, which have skills and are no known projects.
        pub projects: Vec<FoundProject>,
    }

    pub struct FoundProject { pub path: PathBuf, pub skills: Vec<String> }

    /// Identical copies of one skill.
    pub struct Unmanaged {
        pub name: String,
        pub description: String,
        pub paths: Vec<PathBuf>,
        /// Where it was installed from, if another tool recorded that or the Library has the very same skill.
        pub source: Option<String>,
        /// The version in the Library that it is the same as.
        pub version: Option<String>,
        /// Other agents' folders of this name in the same scope, with other content. The user has to choose.
        pub differs_from: Vec<PathBuf>,
        /// Agents get another skill of this name from Skillyard. Adopted by its path, it shows as changes to that.
        pub differs_from_installed: bool,
        /// What stays out of the version, such as `.env` and `node_modules`.
        pub local: Vec<String>,
    }

    pub struct Adopted {
        pub skills: Vec<Skill>,
        pub skipped: Vec<Skipped>,
        #[serde(flatten)]
        pub outcome: Outcome,
    }
}

impl Skipped {
    pub(crate) fn new(path: String, reason: impl Quotable) -> Self {
        let wording = wording!("{reason}", reason = reason);
        Self { path, reason: wording.english(), wording }
    }
}
