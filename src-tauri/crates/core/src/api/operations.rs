//! Every operation, declared once. Front ends offer these and hold no rules of their own.
//!
//! Fields after the `;` are optional. A `skill` is a name or a [`Skill::id`]. A `version` is a label,
//! or `draft`, or `update` for what the last update check found. Paths are absolute, or relative to the
//! working folder. A read that looks at both the records and the disk runs `in between_writes`.

use super::views::*;
use std::path::PathBuf;

operations! {
    // Library
    /// Counts and sources, for the frame of the window.
    GetOverview "overview" {;} -> Overview = library::overview;
    /// Skills in name order, shadowed ones included.
    List "list" {; installed: bool, category: Option<String>, access: Option<Access> } -> Skills = library::list;
    /// Full-text search, best first.
    Search "search" { text: String; limit: Option<usize> } -> Skills = library::search;
    /// The [`Skill::id`] of all that `search` finds, for a caller that has the list already.
    SearchIds "search_ids" { text: String; } -> Vec<String> = library::search_ids;
    Show "show" { skill: String; version: Option<String> } -> SkillDetail = inspect::show in between_writes;
    ReadFile "read_file" { skill: String, path: String; version: Option<String> } -> FileContent
        = inspect::read_file in between_writes;
    GetHistory "history" { skill: String; } -> History = inspect::history in between_writes;
    /// By default from the latest version to the draft, or else from the previous version to the latest.
    GetDiff "diff" { skill: String; from: Option<String>, to: Option<String> } -> Diff
        = inspect::diff in between_writes;
    /// What a skill can run and reach, with hints of anything suspicious.
    GetReview "review" { skill: String; version: Option<String> } -> Review = inspect::review in between_writes;
    /// Without a category, returns to the declared or inferred one.
    SetCategory "set_category" { skills: Vec<String>; category: Option<String> } -> Outcome
        = library::set_category;
    /// Takes skills out of the Library. Their versions stay in the repository.
    Remove "remove" { skills: Vec<String>; } -> Outcome = library::remove;
    /// Writes a skill to `to`: a zip if it ends in `.zip` or `.skill`, else a folder inside `to`.
    Export "export" { skill: String, to: PathBuf; version: Option<String> } -> Exported = export::export;
    /// Makes the well-known index in the folder `to` list exactly these skills, each `NAME` or `NAME@VERSION`.
    ExportSite "export_site" { skills: Vec<String>, to: PathBuf; } -> SiteExported = site::export;

    // Sources
    /// Fetches a source and lists what it holds, adding nothing.
    ScanSource "scan" { source: String; } -> Scan = import::scan;
    /// One skill of a scan, to read before adding it.
    PreviewFound "preview_found" { tree: String, name: String; } -> FoundPreview = import::preview;
    /// Imports from `source`, or with `scanned` from exactly what the last scan of that [`Scan::id`] saw.
    /// `skills` are names or [`Found::path`]s; none means all but the nested ones.
    Add "add" {
        source: String;
        scanned: bool, skills: Vec<String>, install: bool, no_global: bool, agents: Vec<String>,
        replace: bool, alias: Option<String>, without: Vec<String>
    } -> Added = import::add;
    /// The other skills that `add` would offer with these, from what a scan found.
    GetCompanions "companions" { scan: String; skills: Vec<String>, without: Vec<String> } -> Companions = import::companions;
    /// Removes a source and all its skills from the Library.
    RemoveSource "remove_source" { source: String; } -> Outcome = library::remove_source;
    /// Fetches the given sources, or all, and reports what changed upstream.
    CheckUpdates "check_updates" {; sources: Vec<String> } -> Updates = update::check;
    /// What the last checks found and is not applied yet. Contacts nothing.
    PendingUpdates "pending_updates" {;} -> Updates = update::pending in between_writes;
    /// Stops announcing the skills that are new in the given sources, or in all. Answers with those.
    DismissNew "dismiss_new" {; sources: Vec<String> } -> Vec<NewInSource> = update::dismiss_new;
    /// Takes new upstream versions, and merges them into the drafts based on them. With `checked`, takes
    /// what the last check found and contacts nothing.
    Update "update" {; skills: Vec<String>, sources: Vec<String>, checked: bool } -> Updated = update::apply;
    /// Well-known public repositories. Contacts nothing.
    Featured "featured" {;} -> Suggestions = discover::featured;
    /// Searches skills.sh.
    SearchDirectory "search_directory" { text: String; } -> Suggestions = discover::search;

    // Working folders. A `folder` is the path of one, or of a link to it
    /// What was changed in working folders, and the skills that have appeared beside them.
    GetChanges "changes" {;} -> Changes = changes::list in between_writes;
    /// A working folder against the version that it was given. Any other skill folder against the one at
    /// `against`, or else the Library's skill of its name, or else nothing.
    GetFolderDiff "folder_diff" { folder: PathBuf; against: Option<PathBuf> } -> Diff
        = changes::diff in between_writes;
    GetFolders "folders" { skill: String; } -> Folders = folders::of_skill in between_writes;
    /// Puts the version's own content back in one working folder of a skill, or in all: in `files`, or in
    /// every changed file.
    Revert "revert" { skill: String; folder: Option<PathBuf>, files: Vec<String> } -> Outcome = changes::revert;
    /// Merges the changes of one working folder, or of all, into the skill's draft, where conflicts are resolved.
    TakeChanges "take_changes" { skill: String; folder: Option<PathBuf> } -> Outcome = changes::take;
    /// Has files that a skill rewrites itself stay as they are, and no longer show as changes.
    MarkLocal "mark_local" { skill: String, files: Vec<String>, on: bool; } -> Outcome = changes::mark_local;
    /// Skills that Skillyard does not manage, in the folders of agents, known projects and these `projects`.
    FindUnmanaged "unmanaged" {; projects: Vec<PathBuf> } -> UnmanagedSkills = adopt::find in between_writes;
    /// Manages the skills with these names or at these paths, or with `all` every one, where they are. `projects`
    /// become known projects first. With `own`, each becomes version 1 of a skill of the user's own. Of copies
    /// that differ, the one at the given path is the version, and the others show as changed.
    Adopt "adopt" {; skills: Vec<String>, all: bool, own: bool, projects: Vec<PathBuf> } -> Adopted = adopt::adopt;
    /// Stops managing these skills, or with `all` every one, and leaves their folders as they are. `folders` are
    /// new ones that are no longer to be offered.
    Forget "forget" {; skills: Vec<String>, all: bool, folders: Vec<PathBuf> } -> Outcome = forget::forget;

    // MCP servers
    /// The installed skills that are servers, at their latest versions. Contacts nothing.
    ListServers "servers" {;} -> Servers = servers::list in between_writes;
    GetServer "server" { name: String; version: Option<String> } -> Server = servers::get in between_writes;
    /// Lists the server's tools and compares them with the approved ones. A fault of the server's is an
    /// answer, not an error. A server that is not approved is not contacted.
    PingServer "ping_server" { name: String; version: Option<String> } -> Server = servers::ping;
    /// Starts or contacts `launch`, or else the server `name`, and lists its tools, compared with those of
    /// `name`. Refused with `secret_in_server` if a value looks like a secret, unless `not_secret`.
    /// `command_line` is the launch's command as one would type it. A launch with no command or URL adds to
    /// that of `name`.
    ReviewServer "review_server" {;
        launch: Option<ServerLaunch>, command_line: Option<String>, name: Option<String>, not_secret: bool
    } -> ServerReview = servers::review;
    /// Approves these tools of a [`ServerReview::id`], and publishes a skill that describes them.
    AddServer "add_server" {
        review: String, name: String, tools: Vec<String>;
        category: Option<String>, description: String, no_global: bool
    } -> ServerSaved = servers::add;
    /// Approves these tools of a review as the skill's next version, unless nothing differs.
    UpdateServer "update_server" { review: String, name: String, tools: Vec<String>; } -> ServerSaved
        = servers::update;
    /// Lets the server in a version run on this machine. With `digest`, refused if it has changed since.
    ApproveServer "approve_server" { name: String; version: Option<String>, digest: Option<String> } -> Outcome
        = servers::approve;

    // Flags
    /// Refused with `name_taken` if another source's skill holds the name: pass `replace` or `alias`.
    Install "install" {
        skills: Vec<String>;
        no_global: bool, agents: Vec<String>, replace: bool, alias: Option<String>
    } -> Outcome = flags::install;
    Uninstall "uninstall" { skills: Vec<String>; } -> Outcome = flags::uninstall;
    /// It installs nothing.
    SetEnabled "set_enabled" { skills: Vec<String>, on: bool; } -> Outcome = flags::set_enabled;
    SetGlobal "set_global" { skills: Vec<String>, on: bool; } -> Outcome = flags::set_global;
    /// No agents means the default ones.
    SetSkillAgents "set_skill_agents" { skill: String; agents: Vec<String> } -> Outcome = flags::set_agents;
    /// Holds a project, or without one the global link, at `version`. Without a version, follows again.
    Pin "pin" { skill: String; version: Option<String>, project: Option<PathBuf> } -> Outcome = pin::pin;

    // Agents and settings
    ListAgents "agents" {;} -> Agents = agents::list in between_writes;
    /// Chooses the default agents and links the core skills. With no `agents`, takes the suggested ones.
    ChooseAgents "choose_agents" {; agents: Vec<String> } -> Outcome = agents::choose;
    /// Adds a folder of the user's as an agent. `project_folder` is relative to each project.
    AddAgent "add_agent" { name: String, folder: PathBuf; project_folder: Option<String> } -> Outcome
        = agents::add;
    RemoveAgent "remove_agent" { agent: String; } -> Outcome = agents::remove;
    /// Gives an agent real folders of its own, where it would get links to another agent's.
    SetAgentCopies "set_agent_copies" { agent: String, on: bool; } -> Outcome = agents::set_copies;

    // Skillyard as an MCP server
    GetAgentAccess "agent_access" {;} -> AgentAccess = access::get in between_writes;
    /// Puts the server into agents' configuration, or takes it out. No agents means all that are found.
    Register "register" { on: bool; agents: Vec<String> } -> Outcome = access::register;
    /// What the user lets agents change.
    GetPermissions "permissions" {;} -> Permissions = access::permissions;
    SetPermissions "set_permissions" { permissions: Vec<Permission>, on: bool; } -> Outcome = access::permit;
    /// The valid skills that an agent in the working folder gets, at those versions, in name order: those
    /// `after` a name, or `only` one.
    ListServed "served" { limit: usize; after: Option<String>, only: Option<String> } -> ServedSkills
        = served::list in between_writes;
    ReadServed "read_served" { name: String, path: String; } -> ServedContent = served::read in between_writes;

    // Connections. A request may hold a secret; an answer never does
    /// Those that are connected or needed, or else exactly `names`. Reads no secret.
    ListConnections "connections" {; names: Vec<String> } -> Connections = connections::list in between_writes;
    /// Keeps `token` in the system keyring, or with `from_environment` leaves the secret to its variable.
    Connect "connect" { name: String; token: Option<Secret>, from_environment: bool, setup: ConnectionSetup }
        -> Outcome = connect::connect;
    /// Connects through OAuth, in a browser or with `device` by a code. Reports a [`SignInStep`], and waits.
    SignIn "sign_in" {
        name: String;
        device: bool, client_secret: Option<Secret>, setup: ConnectionSetup, timeout_seconds: Option<u32>
    } -> Outcome = connect::sign_in;
    /// Reads the secret, refreshes it if need be, and asks the provider whether it is good.
    TestConnection "test_connection" { name: String; } -> TestedConnection = connections::test;
    /// Deletes the secret, and ends a signed-in token at the provider. It cannot be undone. With `force`, the
    /// connection is forgotten even if the keyring cannot be reached.
    RevokeConnection "revoke_connection" { name: String; force: bool } -> Outcome = connections::revoke;

    // Drafts
    NewSkill "new" { name: String; description: String } -> DraftStarted = draft::new;
    /// Starts a draft from the skill's latest version, unless there is one already.
    Edit "edit" { skill: String; } -> DraftStarted = draft::edit;
    GetDraft "draft" { name: String; } -> Draft = draft::get in between_writes;
    DiscardDraft "discard_draft" { name: String; } -> Outcome = draft::discard;
    /// Links the draft itself, in a project or globally.
    TryDraft "try_draft" { name: String, on: bool; project: Option<PathBuf> } -> Outcome = draft::try_draft;
    /// Writes text as given. Refused with `changed_outside` unless the file still has the `expected`
    /// [`FileContent::hash`]; without `expected`, what was there is kept in a snapshot first.
    SaveFile "save_file" { name: String, path: String, text: String; expected: Option<String> } -> Saved
        = draft_files::save;
    /// One logged change, which starts the draft if need be. `text` is the whole file, or takes the place of
    /// `replace`, which must occur once. With `create`, `name` must be free, and a new skill is started.
    WriteFile "write_file" { name: String, path: String, text: String; replace: Option<String>, create: bool }
        -> Written = draft_write::write;
    /// Adds an empty file, or a copy of `from`.
    AddFile "add_file" { name: String, path: String; from: Option<PathBuf> } -> Outcome = draft_files::add;
    /// Renames a file or a folder.
    RenameFile "rename_file" { name: String, path: String, to: String; } -> Outcome = draft_files::rename;
    /// Deletes a file or a folder.
    DeleteFile "delete_file" { name: String, path: String; } -> Outcome = draft_files::delete;
    SetExecutable "set_executable" { name: String, path: String, on: bool; } -> Outcome
        = draft_files::set_executable;
    /// Both sides of a file in [`Draft::conflicts`]. They differ only where they conflict.
    GetConflict "conflict" { name: String, path: String; } -> ConflictSides = merge::conflict in between_writes;
    Resolve "resolve" { name: String, path: String, with: Resolution; } -> Outcome = merge::resolve;
    /// Merges into the draft what it lacks: the latest version of its original, and what another machine
    /// published at the same time.
    MergeOriginal "merge_original" { name: String; } -> Outcome = merge::original;
    /// Stops offering to merge what another machine published at the same time. That version stays.
    SkipMerge "skip_merge" { name: String; } -> Outcome = merge::skip;

    // The text of a SKILL.md in the editor; these write nothing
    CheckText "check_text" { name: String, text: String; files: Vec<String> } -> CheckedText = text::check;
    /// `field` is a key of [`Fields`]. An empty value removes it.
    SetField "set_field" { text: String, field: String, value: FieldValue; } -> EditedText = text::set_field;
    /// Applies the fix for a [`Problem::fixable`] problem.
    FixText "fix_text" { name: String, text: String, code: String; } -> EditedText = text::fix;
    /// Checks a folder or file, or a skill's draft or latest version.
    Lint "lint" { target: String; } -> Problems = text::lint;

    // Publishing
    /// The fields are those of `publish`.
    PreviewPublish "preview_publish" {
        name: String;
        from: Option<Vec<PathBuf>>, include: Vec<String>, exclude: Vec<String>
    } -> PublishPreview = publish::preview in between_writes;
    /// Publishes the draft, merged with the changes of the working folders `from`: by default the global ones and
    /// the current project's, or if that is nothing, the only others with changes. Local files that the changed
    /// lines newly mention go in too, unless they are private; `include` and `exclude` overrule that. With `tree`
    /// from the preview, refused if anything has changed since.
    Publish "publish" {
        name: String;
        notes: String, tree: Option<String>, from: Option<Vec<PathBuf>>, include: Vec<String>, exclude: Vec<String>
    } -> Published = publish::publish;
    /// Publishes an old version's content under a new number.
    Rollback "rollback" { skill: String, version: String; notes: String } -> Published = publish::rollback;

    // Secrets
    /// Lets a file that is held back leave this machine, with the secrets that it has now.
    AllowFile "allow_file" { skill: String, path: String; off: bool } -> Outcome = privacy::allow;
    /// Takes a file or a folder out of every version and snapshot, or the tokens out of `SKILL.md`. It cannot be
    /// undone. The warnings say where it has already gone.
    Purge "purge" { skill: String, path: String; } -> FilePurged = privacy::purge;

    // Projects
    ListProjects "projects" {;} -> Projects = project_view::list in between_writes;
    GetProject "project" { project: PathBuf; } -> Project = project_view::get in between_writes;
    /// Makes a folder a known project, writing its manifest if it has none.
    InitProject "init_project" { project: PathBuf; } -> Outcome = project::init;
    /// Takes a project's skills away and forgets it. Its manifest stays, and so do the skills that its git tracks.
    ForgetProject "forget_project" { project: PathBuf; } -> Outcome = project::forget;
    /// Each of `skills` is `NAME` or `NAME@VERSION`.
    DeclareSkills "project_add" { project: PathBuf, skills: Vec<String>; } -> Outcome = project::declare;
    UndeclareSkills "project_remove" { project: PathBuf, skills: Vec<String>; } -> Outcome = project::undeclare;
    /// Adds to the manifest's `resources.connects`, or takes out of it.
    DeclareConnections "project_connects" { project: PathBuf, connections: Vec<String>, on: bool; } -> Outcome
        = manifest::set_connects;
    /// A project's manifest as JSON, without its comments.
    GetManifest "manifest" { project: PathBuf; } -> ManifestJson = manifest::get in between_writes;
    /// Makes a project's manifest say what the JSON text `manifest` says, or refuses if that has a fault.
    /// With `create`, the folder must not be a project yet, and is made if its parent exists.
    SaveProject "save_project" { project: PathBuf, manifest: String; create: bool } -> Outcome = manifest::save;
    /// Fetches what the lock has, locks what it lacks, and makes the links match. With `frozen`, restores
    /// exactly the lock or changes nothing.
    SyncProject "project_sync" { project: PathBuf; frozen: bool } -> Outcome = sync::sync;
    /// Moves these skills, or all that are not pinned, to their latest versions in the Library.
    UpdateProject "project_update" { project: PathBuf; skills: Vec<String> } -> Outcome = sync::update;
    /// Has the project's git track the folders of these skills, or of all that a teammate could not fetch.
    VendorSkills "project_vendor" { project: PathBuf; skills: Vec<String>, off: bool } -> Outcome = vendor::vendor;
    /// Takes over the skills in a folder's `skills-lock.json`, which stays as it is.
    ImportLock "project_import" { project: PathBuf; } -> Outcome = skills_lock::import;

    // Remotes
    /// Contacts nothing.
    ListRemotes "remotes" {;} -> Remotes = remotes::list;
    /// The user's own remote, or a `team`'s. Contacts nothing. `manual` keeps it out of background syncs.
    AddRemote "remote_add" { name: String, url: String; team: bool, manual: bool } -> Outcome = remotes::add;
    SetRemote "remote_set" { name: String, background: bool; } -> Outcome = remotes::set;
    /// A team's skills leave the Library with it. Nothing changes on the remote.
    RemoveRemote "remote_remove" { name: String; } -> Outcome = remotes::remove;
    /// Exchanges changes with these remotes, or all. Of several, one that fails stops no other.
    SyncRemotes "sync" {; remotes: Vec<String> } -> Synced = remotes::sync;

    // Approvals
    ListApprovals "approvals" {; skill: Option<String> } -> Approvals = approve::list in between_writes;
    /// Approves the versions of these skills that wait, for `project` or for everyone who waits.
    Approve "approve" { skills: Vec<String>; project: Option<PathBuf> } -> Outcome = approve::approve;

    // Teams. `team` is a remote's name, by default that of the only team, or the only one with the skill
    /// As of the last sync. Contacts nothing.
    ListTeams "teams" {; team: Option<String> } -> Teams = team::list;
    /// Sends all versions of a skill, and later ones with each sync. What has left cannot be called back. This
    /// and the three changes below contact the team; without a network they go with the next sync.
    Share "share" { skill: String; team: Option<String> } -> Shared = share::share;
    /// `version` is the team's number, or a tree id.
    Withdraw "withdraw" { skill: String, version: String, reason: String; team: Option<String> } -> Outcome
        = share::withdraw;
    RestoreWithdrawn "restore_withdrawn" { skill: String, version: String; team: Option<String> } -> Outcome
        = share::restore;
    /// Has skills installed for `groups`. No groups means everyone, and when turning off, anyone.
    MarkSkills "team_mark" { skills: Vec<String>, on: bool; groups: Vec<String>, team: Option<String> } -> Outcome
        = share::mark;
    /// Without `team`, with all.
    StopSharing "stop_sharing" { skill: String; team: Option<String> } -> Outcome = share::stop;
    /// Changes what is given: whether the team's list may install skills, and all the user's groups.
    SetMembership "team_member" {; team: Option<String>, accept: Option<bool>, groups: Option<Vec<String>> }
        -> Outcome = team::set_membership;

    // Stages
    /// Narrows a project's links to a stage's skills, or without `stage` gives it all of them again.
    UseStage "stage_use" { project: PathBuf; stage: Option<String> } -> Outcome = stage::switch;
    /// Adds a stage, or changes what is given of one. A `timeout_ms` of 0 removes it; `position` counts from 0.
    SetStage "stage_set" {
        project: PathBuf, stage: String;
        goal: Option<String>, skills: Option<Vec<String>>, timeout_ms: Option<u64>, rename: Option<String>,
        position: Option<usize>
    } -> Outcome = stage::set;
    RemoveStage "stage_remove" { project: PathBuf, stage: String; } -> Outcome = stage::remove;

    // Hand-offs
    /// Writes a project's or a stage's skills to `to` as signed URLs into the bucket of `remote`. Refused with
    /// `private_skills` if one is neither built in nor shared there, unless `include_private`.
    CreateHandoff "handoff_create" {
        project: PathBuf, remote: String, to: PathBuf;
        stage: Option<String>, include_global: bool, include_private: bool
    } -> HandoffCreated = handoff::create;
    /// Links a hand-off's skills in the folder `project`, or without one globally.
    ApplyHandoff "handoff_apply" { file: PathBuf; project: Option<PathBuf> } -> HandoffApplied = handoff::apply;

    // Runs
    /// `run` is the run's number in the log.
    GetRun "get_run" { run: i64; } -> RunDetail = run::get;
    /// The commands that start agents with a stage's skills, or the project's. Starts nothing.
    GetRunCommands "run_commands" { project: PathBuf; stage: Option<String> } -> RunCommands
        = run::commands in between_writes;
    /// What running agents wait for the user to answer.
    ListQuestions "questions" {;} -> Questions = run::questions;
    /// Without `answer`, tells the agent that the user declines.
    AnswerQuestion "answer" { question: i64; answer: Option<String> } -> Question = run::answer;

    // Prompt
    /// The base prompt followed by the skills in `activate`, or without it by every active global skill.
    /// `tools` are the caller's, to find the missing ones; without them, the usual ones and those on `PATH`.
    Compose "compose" {; base: String, activate: Option<Vec<String>>, tools: Option<Vec<String>> } -> Composed
        = prompt::compose in between_writes;
    /// What an agent lists to its model when started in `project`, which may be any folder, or outside all
    /// projects. Without `agent`, the first default one. `budget` replaces the agent's limit, in its unit.
    GetSight "sight" {;
        agent: Option<String>, project: Option<PathBuf>, stage: Option<String>, model: Option<String>,
        budget: Option<usize>
    } -> Sight = sight::get in between_writes;
    /// Whether `agent`, or each default one, sees a skill, and why not. The skill may be an unmanaged one.
    Why "why" {
        skill: String;
        agent: Option<String>, project: Option<PathBuf>, stage: Option<String>, model: Option<String>,
        budget: Option<usize>
    } -> Visibility = sight::why in between_writes;
    GetCost "cost" { skill: String; version: Option<String> } -> TokenCost = sight::cost;

    // Matching
    /// Ranks the enabled skills for a request, or with `library` all. With a sentence model on, the first
    /// call reads each new version, which reports progress and can be cancelled.
    MatchText "match" { text: String; library: bool, limit: Option<usize>, words_only: bool } -> Matches
        = matching::rank;
    /// Shared triggers, near-identical descriptions and missing tools among the enabled skills. `tools` is
    /// as for `compose`.
    FindOverlaps "overlaps" {; tools: Option<Vec<String>> } -> Problems = matching::overlaps;
    GetModel "model" {;} -> SentenceModel = model::get;
    /// Matches by meaning too, with the model in `folder`, or else the usual one, downloaded if need be.
    UseModel "use_model" {; folder: Option<PathBuf> } -> Outcome = model::start;
    /// With `delete`, the download goes too.
    StopModel "stop_model" {; delete: bool } -> Outcome = model::stop;
    /// Saves a request that a skill should or should not match, or changes which of the two it is.
    SaveRequest "save_request" { skill: String, text: String, should_match: bool; } -> Outcome = requests::save;
    ForgetRequest "forget_request" { skill: String, text: String; } -> Outcome = requests::forget;
    /// `from` and `to` are as for `diff`.
    GetRequestResults "request_results" { skill: String; from: Option<String>, to: Option<String> }
        -> RequestResults = requests::results;

    // Health and history
    /// Compares the state with the disk.
    Doctor "doctor" {;} -> Problems = doctor::examine in between_writes;
    /// Reads every file of the repository, where `doctor` reads only those that were written since it last looked.
    CheckRepository "check_repository" {;} -> Problems = doctor::check_repository in between_writes;
    /// Mends a damaged repository, and missing and outdated folders and links, and restores missing drafts.
    Repair "repair" {;} -> Outcome = doctor::repair;
    /// Removes what crashes left, packs the repository, and lists the folders that are set aside. With `if_due`,
    /// it does so at most once a day, and only the part that is quick and overdue. `delete` names set-aside
    /// folders, by skill or by path, to delete for good.
    Collect "collect" {; if_due: bool, delete: Vec<String> } -> Collected = collect::collect;
    /// Operations, newest first.
    GetLog "log" {; limit: Option<u32>, before: Option<i64> } -> Log = activity::log;
    /// Undoes an operation, by default the latest one that is not undone. Undoing an undo redoes.
    Undo "undo" {; operation: Option<i64> } -> Outcome = activity::undo;
}
