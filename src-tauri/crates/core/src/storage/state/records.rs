//! What `state.db` holds, as JSON. Released libraries must keep opening: give a new field a default.
//!
//! A record about one skill keeps that skill's name in a field called `name`.

use super::Record;
use crate::api::{self, Commit, Origin, Rights};
use crate::storage::files::Blob;
use serde::{Deserialize, Serialize};
use skillyard_fetch::Location;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A project's folder, or `None` for the global folders.
pub type Scope = Option<PathBuf>;

macro_rules! stored {
    ($($item:item)*) => { $(#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)] $item)* };
}

macro_rules! records {
    ($($type:ident $kind:literal |$it:pat_param| $key:expr, $name:expr;)*) => {
        $(impl Record for $type {
            const KIND: &'static str = $kind;

            fn key(&self) -> String {
                let $it = self;
                $key
            }

            #[allow(unused_variables, reason = "some kinds are about no skill")]
            fn name(&self) -> &str {
                let $it = self;
                $name
            }
        })*
    };
}
pub(crate) use records;

records! {
    Source "source" |it| it.id.clone(), "";
    SkillRecord "entry" |it| it.id.clone(), &it.name;
    Version "version" |it| Version::key_of(&it.entry, &it.label), &it.name;
    LastNumber "last_number" |it| it.name.clone(), &it.name;
    Offer "offer" |it| it.entry.clone(), &it.name;
    Install "install" |it| it.name.clone(), &it.name;
    Category "category" |it| it.name.clone(), &it.name;
    Draft "draft" |it| it.name.clone(), &it.name;
    Project "project" |it| path_key(&it.path), "";
    Approval "approval" |it| Approval::key_of(&it.name, &it.scope), &it.name;
    Deferred "deferred" |it| Deferred::key_of(&it.name, &it.project), &it.name;
    Settings "settings" |_| String::new(), "";
    OwnAgent "agent" |it| it.id.clone(), "";
    Permitted "permitted" |it| it.permission.name().to_owned(), "";
    Mark "mark" |it| it.key.clone(), "";
    ModelInUse "model" |_| String::new(), "";
    SavedRequests "requests" |it| it.name.clone(), &it.name;
    Backup "backup" |it| path_key(&it.backup), &it.name;
    Place "link" |it| path_key(&it.path), &it.name;
    Placement "placement" |it| Placement::key_of(&it.name, &it.scope), &it.name;
    Adoption "adoption" |it| Placement::key_of(&it.name, &it.scope), &it.name;
    LeftAlone "left_alone" |it| path_key(&it.path), &it.name;
    MarkedLocal "marked_local" |it| it.name.clone(), &it.name;
    Taken "taken" |it| path_key(&it.path), &it.name;
    Worktree "worktree" |it| path_key(&it.path), "";
}

pub fn path_key(path: &Path) -> String {
    // Windows takes either separator, and one path must have one key.
    path.to_string_lossy().replace(std::path::is_separator, std::path::MAIN_SEPARATOR_STR)
}

stored! {
    pub struct Source {
        pub id: String,
        /// None for adopted skills of unknown origin.
        pub location: Option<Location>,
        /// As last fetched.
        pub commit: Option<String>,
        /// The name of the project, for skills that came vendored in one.
        #[serde(default)]
        pub project: Option<String>,
        /// The name of a folder or file on another of the user's machines.
        #[serde(default)]
        pub elsewhere: Option<String>,
    }

    /// A skill in the Library.
    pub struct SkillRecord {
        pub id: String,
        pub name: String,
        pub origin: Origin,
        /// None for a new skill that was never published.
        pub head: Option<VersionRef>,
        pub source: Option<String>,
        /// Its folder or file in the source, if known.
        pub path: Option<String>,
        /// What the source calls it, if that is not `name`.
        pub upstream_name: Option<String>,
        pub plugin: Option<String>,
        pub nested: bool,
        pub gone_upstream: bool,
        /// Where its source had other skills of this name. None of those is this one, moved.
        pub namesakes: Vec<String>,
        /// A project's lock brought it, so it holds its name only if the user chooses it.
        #[serde(default)]
        pub is_guest: bool,
        /// Its place among the skills of its name, which an undo of its removal must give back.
        #[serde(default)]
        pub arrival: u32,
        /// It is the user's own, and a team has all of it and more. So the team's holds the name until they publish.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub follows_team: bool,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct VersionRef { pub label: String, pub tree: String }

    #[derive(Default)]
    pub struct Version {
        pub entry: String,
        pub name: String,
        pub label: String,
        pub tree: String,
        /// Its place among the skill's versions. Clocks can run backwards.
        pub order: u64,
        pub notes: String,
        pub author: String,
        pub time: i64,
        pub commit: Option<String>,
        pub base: Option<Base>,
        /// Set if it was adopted with what look like the user's edits in it.
        pub edited: Option<EditedCopy>,
        /// The tree of the user's own version that was the latest when this one was published.
        #[serde(default)]
        pub parent: Option<String>,
        /// The number that it was published as, if another machine had taken that.
        #[serde(default)]
        pub renumbered_from: Option<String>,
        /// It is among the user's own versions, but an agent published it, or it took over unapproved work.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_by_others: bool,
    }

    /// The built-in or imported version whose changes a custom skill has taken in.
    pub struct Base {
        pub entry: String,
        pub label: String,
        pub tree: String,
        /// The number of a team's later version, withdrawn, whose changes a merge has taken out again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub without: Option<u64>,
    }

    pub struct EditedCopy {
        /// What the tool that installed it recorded of the untouched files.
        pub original_hash: Option<String>,
    }

    /// Outlives undo and removal, so that no number is given out twice.
    pub struct LastNumber { pub name: String, pub number: u64 }

    /// What the last update check found for an entry.
    pub struct Offer {
        pub entry: String,
        pub name: String,
        /// The tree that it was compared with.
        pub from: String,
        /// None if the skill was deleted upstream.
        pub to: Option<Upstream>,
        #[serde(default)]
        pub commits: Commits,
        /// What to say of each file that is only a Git LFS pointer, by its path.
        #[serde(default)]
        pub pointers: BTreeMap<String, api::Wording>,
        /// The source's skills that it newly needs, and all that those need.
        #[serde(default)]
        pub needs: Vec<Needed>,
    }

    pub struct Needed {
        pub skill: Upstream,
        /// What adding it would have to say.
        pub warnings: Vec<api::Problem>,
    }

    pub struct Upstream {
        pub name: String,
        pub tree: String,
        pub path: String,
        pub plugin: Option<String>,
        pub nested: bool,
        pub namesakes: Vec<String>,
        pub commit: Option<String>,
    }

    /// The flags of a name. They stay when another skill comes to hold it.
    pub struct Install {
        pub name: String,
        /// Which entry wins among those of one origin.
        pub chosen: String,
        pub enabled: bool,
        pub global: bool,
        /// Empty for the default agents.
        pub agents: Vec<String>,
        pub pin: Option<String>,
    }

    pub struct Category { pub name: String, pub category: String }

    pub struct Draft {
        pub name: String,
        pub base: Option<Base>,
        /// By path. The draft holds the user's side.
        pub conflicts: BTreeMap<String, Conflict>,
        /// The scopes that link the draft itself.
        pub trials: BTreeSet<Scope>,
        /// A folder of the user's own that has its files, in place of one in the home.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub folder: Option<PathBuf>,
    }

    pub struct Conflict {
        pub base: Option<Blob>,
        pub theirs: Option<Blob>,
        /// `theirs` is what the user had typed when the window closed, and the file has another program's edit.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_typing: bool,
    }

    pub struct Project {
        pub path: PathBuf,
        /// We wrote its manifest, so an undo may take a blank one away again.
        pub made_manifest: bool,
        /// The stage that its links are narrowed to, on this machine.
        #[serde(default)]
        pub stage: Option<String>,
    }

    /// Without a scope: all that a name's versions may ask for. With one: its use in that project.
    pub struct Approval { pub name: String, pub scope: Scope, pub version: VersionRef, pub rights: Rights, pub time: i64 }

    /// A project stays at the tree `from` until the version that it would move to is approved.
    pub struct Deferred { pub name: String, pub project: PathBuf, pub from: String, pub to: VersionRef }

    #[derive(Default)]
    pub struct Settings {
        pub agents: Vec<String>,
        /// The variables that move agents' folders, as they were when the agents were chosen. A window
        /// started from the desktop and a shell see different ones, and must not move links back and forth.
        pub env: BTreeMap<String, String>,
        /// The agents that get real folders, never links.
        pub copies: BTreeSet<String>,
    }

    pub struct OwnAgent {
        pub id: String,
        pub title: String,
        pub folder: PathBuf,
        pub project_folder: Option<String>,
        /// It is a known agent in this other home folder, and its id is `AGENT@HOME`.
        pub home: Option<PathBuf>,
    }

    /// While this exists, agents may do that through `skillyard mcp`.
    pub struct Permitted { pub permission: api::Permission }

    /// While this exists, matching goes by meaning too.
    pub struct ModelInUse { pub folder: PathBuf }

    /// They belong to the name, so that all its versions are judged by the same ones.
    pub struct SavedRequests { pub name: String, pub requests: Vec<SavedRequest> }

    pub struct SavedRequest { pub text: String, pub should_match: bool }

    /// Something that was done once.
    pub struct Mark { pub key: String, pub value: String }

    /// While this exists, what was at `original` is at `backup`. Only the first release adopted by moving.
    pub struct Backup { pub name: String, pub original: PathBuf, pub backup: PathBuf, pub adopted_as: Option<VersionRef> }

    /// Something of ours in an agent's folder: a working folder, or a link to one or to a draft.
    pub struct Place {
        pub name: String,
        pub scope: Scope,
        pub path: PathBuf,
        /// Where it points, if it is a link. With `work`, that is the user's own link to their own folder.
        pub target: Option<PathBuf>,
        #[serde(default)]
        pub work: Option<Work>,
    }

    pub struct Work {
        /// The version that it was last given.
        pub base: VersionRef,
        /// Ids and trees of the skills that it is a version of.
        pub kin: BTreeSet<String>,
        /// Files of the base that were never written, since a local file was there.
        pub spared: BTreeSet<String>,
        /// Which agent's build of the base it has, such as `.claude`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub build: Option<String>,
        /// Its `SKILL.md` has the name commented out, so that only Claude Code takes this build.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub is_unnamed: bool,
    }

    /// The version that a scope was last to have.
    pub struct Placement { pub name: String, pub scope: Scope, pub version: VersionRef }

    /// Where the user had a skill. It goes there again, until they choose its agents.
    pub struct Adoption {
        pub name: String,
        pub scope: Scope,
        pub paths: Vec<PathBuf>,
        /// It goes nowhere else in this scope, though its agents read none of these.
        pub is_exclusive: bool,
    }

    /// A skill's folder that is not to be offered as new.
    pub struct LeftAlone { pub name: String, pub scope: Scope, pub path: PathBuf, pub was_managed: bool }

    /// Files of a skill's versions that it rewrites itself.
    pub struct MarkedLocal { pub name: String, pub files: BTreeSet<String> }

    /// The draft has a working folder's changes as they were in the tree `files`, made on the tree `base`.
    pub struct Taken { pub name: String, pub path: PathBuf, pub base: String, pub files: String,
 /// The tree of a draft that was started for nothing but their conflict, unasked.
 pub started: Option<String> }

    pub struct Worktree {
        /// The project's folder in it.
        pub path: PathBuf,
        pub project: PathBuf,
        /// A hash of the manifest and the lock that it was last given skills by.
        pub files: String,
    }
}

impl SkillRecord {
    pub fn new(id: String, name: &str, origin: Origin) -> Self {
        Self {
            id,
            name: name.to_owned(),
            origin,
            head: None,
            source: None,
            path: None,
            upstream_name: None,
            plugin: None,
            nested: false,
            gone_upstream: false,
            namesakes: Vec::new(),
            is_guest: false,
            arrival: 0,
            follows_team: false,
        }
    }

    pub fn custom(name: &str) -> Self {
        Self::new(Self::custom_id(name), name, Origin::Custom)
    }

    pub fn custom_id(name: &str) -> String {
        format!("custom:{name}")
    }

    pub fn name_upstream(&self) -> &str {
        self.upstream_name.as_deref().unwrap_or(&self.name)
    }

    pub fn tree(&self) -> Option<&str> {
        self.head.as_ref().map(|head| head.tree.as_str())
    }

    pub fn as_base(&self) -> Option<Base> {
        self.head.clone().map(|VersionRef { label, tree }| Base::new(self.id.clone(), label, tree))
    }
}

impl Base {
    pub fn new(entry: String, label: String, tree: String) -> Self {
        Self { entry, label, tree, without: None }
    }
}

impl Backup {
    /// Undoing an adoption only forgets, unless the working folder lacks the original's git or was a link.
    pub fn is_worth_moving_back(&self) -> bool {
        self.adopted_as.is_none() || self.backup.is_symlink() || self.backup.join(".git").exists()
    }
}

impl Place {
    /// A folder that cannot be looked at counts as there, so that its fault is told.
    pub fn is_there(&self) -> bool {
        let is_as_recorded = self.path.is_symlink() == self.target.is_some();
        self.path.try_exists().map_or(true, |exists| exists && is_as_recorded && self.path.is_dir())
    }
}

impl VersionRef {
    /// An imported version's label is the same on every machine.
    pub fn imported(tree: &str) -> Self {
        Self { label: tree[..8].to_owned(), tree: tree.to_owned() }
    }
}

impl Version {
    pub fn key_of(entry: &str, label: &str) -> String {
        format!("{entry}@{label}")
    }

    pub fn head(&self) -> VersionRef {
        VersionRef { label: self.label.clone(), tree: self.tree.clone() }
    }
}

impl Install {
    pub fn new(entry: &SkillRecord, global: bool) -> Self {
        let name = entry.name.clone();
        let chosen = entry.id.clone();
        Self { name, chosen, enabled: true, global, agents: Vec::new(), pin: None }
    }
}

impl Draft {
    pub fn new(name: &str, base: Option<Base>) -> Self {
        Self {
            name: name.to_owned(),
            base,
            conflicts: BTreeMap::new(),
            trials: BTreeSet::new(),
            folder: None,
        }
    }
}

impl Approval {
    pub fn key_of(name: &str, scope: &Scope) -> String {
        Placement::key_of(name, scope)
    }
}

impl Deferred {
    pub fn key_of(name: &str, project: &Path) -> String {
        Placement::key_of(name, &Some(project.to_owned()))
    }
}

impl Placement {
    pub fn key_of(name: &str, scope: &Scope) -> String {
        format!("{name}@{}", scope.as_deref().map(path_key).unwrap_or_default())
    }
}

impl Upstream {
    pub fn differs_from(&self, entry: &SkillRecord) -> bool {
        entry.tree() != Some(&self.tree) || entry.gone_upstream || self.moved_from(entry)
    }

    pub fn moved_from(&self, entry: &SkillRecord) -> bool {
        entry.path.as_ref().is_some_and(|path| *path != self.path)
    }
}

impl Work {
    /// For the same agent as `other`.
    pub fn built_like(self, other: &Self) -> Self {
        Self { build: other.build.clone(), is_unnamed: other.is_unnamed, ..self }
    }
}

impl Offer {
    /// Those that taking it reads.
    pub fn trees(&self) -> impl Iterator<Item = &String> {
        self.to.iter().chain(self.needs.iter().map(|needed| &needed.skill)).map(|skill| &skill.tree)
    }

    /// Whether both tell of the same change, though perhaps from different commits.
    pub fn is_like(&self, other: &Self) -> bool {
        let [one, another] =
            [self, other].map(|it| (&it.from, it.to.as_ref().map(|to| (&to.tree, &to.path))));
        one == another
    }

    /// An update or an undo since the check makes it stale.
    pub fn is_current(&self, entry: &SkillRecord) -> bool {
        entry.tree() == Some(&self.from)
            && self.to.as_ref().map_or(!entry.gone_upstream, |to| to.differs_from(entry))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Commits {
    /// Newest first.
    pub latest: Vec<Commit>,
    pub count: usize,
}

impl Commits {
    /// For the version that they lead to.
    pub fn notes(&self) -> String {
        self.latest.first().map(|commit| commit.subject.clone()).unwrap_or_default()
    }
}
