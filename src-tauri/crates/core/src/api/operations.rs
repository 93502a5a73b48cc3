//! Every operation, declared once. Front ends offer these and hold no rules of their own.
//!
//! Fields after the `;` are optional. A `skill` is a name or a [`Skill::id`]. A `version` is a label,
//! or `draft`, or `update` for what the last update check found. Paths are absolute, or relative to the
//! working folder.
//!
//! `reads` names the [`Topic`]s that an answer goes stale with, and `changes` those that the operation moves. A read that
//! goes `slowly` walks folders, counts tokens or ranks skills, so the window lets no action wait for it.

use super::Secret;
use super::views::*;
use std::path::PathBuf;

operations! {
    // Library
    /// Counts and sources, for the frame of the window.
    GetOverview "overview" {;} -> Overview, reads(Records, Disk);
    /// Skills in name order, shadowed ones included.
    List "list" {;
        installed: bool, category: Option<String>, access: Option<Access>, tag: Option<String>, favourite: bool,
        set: Option<String>, changed: bool, agent: Option<String>, project: Option<PathBuf>
    } -> Skills, reads(Records, DraftSummaries);
    /// Full-text search, best first.
    Search "search" { text: String; limit: Option<usize> } -> Skills, reads(Records);
    /// The [`Skill::id`] of all that `search` finds, for a caller that has the list already.
    SearchIds "search_ids" { text: String; } -> Vec<String>, reads(Records, DraftSummaries);
    Show "show" { skill: String; version: Option<String> } -> SkillDetail, reads(Records, Drafts, Disk);
    ReadFile "read_file" { skill: String, path: String; version: Option<String> }
        -> FileContent, reads(Records, Drafts);
    GetHistory "history" { skill: String; } -> History, reads(Records, Disk);
    /// By default from the latest version to the draft, or else from the previous version to the latest.
    GetDiff "diff" { skill: String; from: Option<String>, to: Option<String> } -> Diff, reads(Records, Drafts);
    /// What a skill can run and reach, with hints of anything suspicious.
    GetReview "review" { skill: String; version: Option<String> } -> Review, reads(Records, Drafts);
    /// Without a category, returns to the declared or inferred one.
    SetCategory "set_category" { skills: Vec<String>; category: Option<String> } -> Outcome, changes(Records);
    /// Takes skills out of the Library. Their versions stay in the repository.
    Remove "remove" { skills: Vec<String>; } -> Outcome, changes(Records);
    /// Writes a skill to `to`: a zip if it ends in `.zip` or `.skill`, else a folder inside `to`.
    Export "export" { skill: String, to: PathBuf; version: Option<String> } -> Exported, changes(Records);
    /// Makes the well-known index in the folder `to` list exactly these skills, each `NAME` or `NAME@VERSION`.
    ExportSite "export_site" { skills: Vec<String>, to: PathBuf; } -> SiteExported, changes(Records);

    // Sources
    /// Fetches a source and lists what it holds, adding nothing.
    ScanSource "scan" { source: String; } -> Scan, reads(Records);
    /// One skill of a scan, to read before adding it.
    PreviewFound "preview_found" { tree: String, name: String; } -> FoundPreview, reads();
    /// Imports from `source`, or with `scanned` from exactly what the last scan of that [`Scan::id`] saw.
    /// `skills` are names or [`Found::path`]s; none means all but the nested ones.
    Add "add" {
        source: String;
        scanned: bool, skills: Vec<String>, install: bool, no_global: bool, agents: Vec<String>,
        replace: bool, alias: Option<String>, without: Vec<String>
    } -> Added, changes(Records);
    /// The other skills that `add` would offer with these, from what a scan found.
    GetCompanions "companions" { scan: String; skills: Vec<String>, without: Vec<String> } -> Companions, reads();
    /// Removes a source and all its skills from the Library.
    RemoveSource "remove_source" { source: String; } -> Outcome, changes(Records);
    /// Fetches the given sources, or all, and reports what changed upstream.
    CheckUpdates "check_updates" {; sources: Vec<String> } -> Updates, changes(Records);
    /// What the last checks found and is not applied yet. Contacts nothing.
    PendingUpdates "pending_updates" {;} -> Updates, reads(Records, Disk);
    /// Stops announcing the skills that are new in the given sources, or in all. Answers with those.
    DismissNew "dismiss_new" {; sources: Vec<String> } -> Vec<NewInSource>, changes(Records);
    /// Takes new upstream versions, and merges them into the drafts based on them. With `checked`, takes
    /// what the last check found and contacts nothing.
    Update "update" {; skills: Vec<String>, sources: Vec<String>, checked: bool } -> Updated, changes(Records);
    /// Well-known public repositories. Contacts nothing.
    Featured "featured" {;} -> Suggestions, reads();
    /// Searches skills.sh.
    SearchDirectory "search_directory" { text: String; } -> Suggestions, reads();

    // Working folders. A `folder` is the path of one, or of a link to it
    /// What was changed in working folders, and the skills that have appeared beside them.
    GetChanges "changes" {;} -> Changes, reads(Records, Folders, Disk) slowly;
    /// A working folder against the version that it was given. Any other skill folder against the one at
    /// `against`, or else the Library's skill of its name, or else nothing.
    GetFolderDiff "folder_diff" { folder: PathBuf; against: Option<PathBuf> }
        -> Diff, reads(Records, Folders, Disk) slowly;
    GetFolders "folders" { skill: String; } -> Folders, reads(Records, Folders, Disk) slowly;
    /// Puts the version's own content back in one working folder of a skill, or in all: in `files`, or in
    /// every changed file.
    Revert "revert" { skill: String; folder: Option<PathBuf>, files: Vec<String> } -> Outcome, changes(Records);
    /// Merges the changes of one working folder, or of all, into the skill's draft, where conflicts are resolved.
    TakeChanges "take_changes" { skill: String; folder: Option<PathBuf> } -> Outcome, changes(Records);
    /// Has files that a skill rewrites itself stay as they are, and no longer show as changes.
    MarkLocal "mark_local" { skill: String, files: Vec<String>, on: bool; } -> Outcome, changes(Records);
    /// Skills that Skillyard does not manage, in the folders of agents, known projects and these `projects`.
    FindUnmanaged "unmanaged" {; projects: Vec<PathBuf> } -> UnmanagedSkills, reads(Records, Disk) slowly;
    /// Manages the skills with these names or at these paths, or with `all` every one, where they are. `projects`
    /// become known projects first. With `own`, each becomes version 1 of a skill of the user's own. Of copies
    /// that differ, the one at the given path is the version, and the others show as changed.
    Adopt "adopt" {; skills: Vec<String>, all: bool, own: bool, projects: Vec<PathBuf> } -> Adopted, changes(Records);
    /// Stops managing these skills, or with `all` every one, and leaves their folders as they are. `folders` are
    /// new ones that are no longer to be offered.
    Forget "forget" {; skills: Vec<String>, all: bool, folders: Vec<PathBuf> } -> Outcome, changes(Records);

    // MCP servers
    /// The installed skills that are servers, at their latest versions. Contacts nothing.
    ListServers "servers" {;} -> Servers, reads(Records);
    GetServer "server" { name: String; version: Option<String> } -> Server, reads(Records, Drafts, Disk);
    /// Lists the server's tools and compares them with the approved ones. A fault of the server's is an
    /// answer, not an error. A server that is not approved is not contacted.
    PingServer "ping_server" { name: String; version: Option<String> } -> Server, changes(Records);
    /// Starts or contacts `launch`, or else the server `name`, and lists its tools, compared with those of
    /// `name`. Refused with `secret_in_server` if a value looks like a secret, unless `not_secret`.
    /// `command_line` is the launch's command as one would type it. A launch with no command or URL adds to
    /// that of `name`.
    ReviewServer "review_server" {;
        launch: Option<ServerLaunch>, command_line: Option<String>, name: Option<String>, not_secret: bool
    } -> ServerReview, reads(Records);
    /// Approves these tools of a [`ServerReview::id`], and publishes a skill that describes them.
    AddServer "add_server" {
        review: String, name: String, tools: Vec<String>;
        category: Option<String>, description: String, no_global: bool
    } -> ServerSaved, changes(Records);
    /// Approves these tools of a review as the skill's next version, unless nothing differs.
    UpdateServer "update_server" { review: String, name: String, tools: Vec<String>; }
        -> ServerSaved, changes(Records);
    /// Lets the server in a version run on this machine. With `digest`, refused if it has changed since.
    ApproveServer "approve_server" { name: String; version: Option<String>, digest: Option<String> }
        -> Outcome, changes(Records);

    // Flags
    /// Refused with `name_taken` if another source's skill holds the name: pass `replace` or `alias`.
    Install "install" {
        skills: Vec<String>;
        no_global: bool, agents: Vec<String>, replace: bool, alias: Option<String>
    } -> Outcome, changes(Records);
    Uninstall "uninstall" { skills: Vec<String>; } -> Outcome, changes(Records);
    /// It installs nothing.
    SetEnabled "set_enabled" { skills: Vec<String>, on: bool; } -> Outcome, changes(Records);
    SetGlobal "set_global" { skills: Vec<String>, on: bool; } -> Outcome, changes(Records);
    /// No agents means the default ones.
    SetSkillAgents "set_skill_agents" { skill: String; agents: Vec<String> } -> Outcome, changes(Records);
    /// Adds one agent to those of each skill, or takes it out. A skill is installed and enabled for its first agent,
    /// and disabled without its last.
    GiveToAgent "give_to_agent" { skills: Vec<String>, agent: String, on: bool; } -> Outcome, changes(Records);
    /// Keeps skills from the model, by each agent's own means. The user can still call them.
    SetManual "set_manual" { skills: Vec<String>, on: bool; } -> Outcome, changes(Records);
    /// Holds a project, or without one the global link, at `version`. Without a version, follows again.
    Pin "pin" { skill: String; version: Option<String>, project: Option<PathBuf> } -> Outcome, changes(Records);

    // Organising
    SetTags "set_tags" { skills: Vec<String>, tags: Vec<String>, on: bool; } -> Outcome, changes(Records);
    SetFavourite "set_favourite" { skills: Vec<String>, on: bool; } -> Outcome, changes(Records);
    /// An empty text removes it.
    SetNote "set_note" { skill: String, text: String; } -> Outcome, changes(Records);
    ListSets "sets" {;} -> SkillSets, reads(Records);
    /// A set exists while it has skills. Without any named, all are taken out.
    SetMembers "set_members" { set: String, on: bool; skills: Vec<String> } -> Outcome, changes(Records);
    /// Turns a set's skills on globally, and the last set's off. With `project`, declares them there instead. Without
    /// `set`, only turns the last one off.
    UseSet "use_set" {; set: Option<String>, project: Option<PathBuf> } -> Outcome, changes(Records);
    /// Among the enabled skills that are not manual-only.
    FindClashes "conflicts" {;} -> Clashes, reads(Records) slowly;
    /// The first four fields are as for `sight`. The skills in `keep` stay as they are.
    PlanTidy "tidy_plan" {;
        agent: Option<String>, project: Option<PathBuf>, model: Option<String>, budget: Option<usize>, keep: Vec<String>
    } -> TidyPlan, reads(Records, Disk) slowly;
    /// Carries out what `tidy_plan` gives.
    Tidy "tidy" {;
        agent: Option<String>, project: Option<PathBuf>, model: Option<String>, budget: Option<usize>, keep: Vec<String>
    } -> Tidied, changes(Records);

    // Use. The first two read what is new in agents' records first
    /// The skills that were used, and the installed ones unless `only_used`. With `unused`, the enabled ones without a use.
    GetUses "usage" {; skill: Option<String>, days: Option<u32>, unused: bool, only_used: bool }
        -> Uses, reads(Records, Folders) slowly;
    GetUseHistory "use_history" { skill: String; } -> UseHistory, reads(Records, Folders) slowly;
    /// From the agent's record, for a [`SkillCall`].
    GetCallDetail "call_detail" { agent: String, id: String; } -> CallDetail, reads();
    /// Turning it off erases the tally, which no undo brings back.
    SetCounting "set_counting" { on: bool; } -> Outcome, changes(Records);

    // Agents and settings
    ListAgents "agents" {;} -> Agents, reads(Records, Disk);
    /// Chooses the default agents and links the core skills. With no `agents`, takes the suggested ones.
    ChooseAgents "choose_agents" {; agents: Vec<String> } -> Outcome, changes(Records);
    /// Adds a folder of the user's as an agent. `project_folder` is relative to each project.
    AddAgent "add_agent" { name: String, folder: PathBuf; project_folder: Option<String> }
        -> Outcome, changes(Records);
    /// Gives skills to the agents in another home folder, such as one in WSL. With no `agents`, to those found there.
    AddHome "add_home" { name: String, folder: PathBuf; agents: Vec<String> } -> Outcome, changes(Records);
    RemoveAgent "remove_agent" { agent: String; } -> Outcome, changes(Records);
    /// Gives an agent real folders of its own, where it would get links to another agent's.
    SetAgentCopies "set_agent_copies" { agent: String, on: bool; } -> Outcome, changes(Records);

    // Skillyard as an MCP server
    GetAgentAccess "agent_access" {;} -> AgentAccess, reads(Records);
    /// Puts the server into agents' configuration, or takes it out. No agents means all that are found.
    Register "register" { on: bool; agents: Vec<String> } -> Outcome, changes(Records);
    /// What the user lets agents change.
    GetPermissions "permissions" {;} -> Permissions, reads(Records);
    SetPermissions "set_permissions" { permissions: Vec<Permission>, on: bool; } -> Outcome, changes(Records);
    /// The valid skills that an agent in the working folder gets, at those versions, in name order: those
    /// `after` a name, or `only` one.
    ListServed "served" { limit: usize; after: Option<String>, only: Option<String> } -> ServedSkills, reads(Records);
    ReadServed "read_served" { name: String, path: String; } -> ServedContent, reads(Records);

    // Connections. A request may hold a secret; an answer never does
    /// Those that are connected or needed, or else exactly `names`. Reads no secret.
    ListConnections "connections" {; names: Vec<String> } -> Connections, reads(Records, Disk) slowly;
    /// Keeps `token` in the system keyring, or with `from_environment` leaves the secret to its variable.
    Connect "connect" { name: String; token: Option<Secret>, from_environment: bool, setup: ConnectionSetup }
        -> Outcome, changes(Records);
    /// Connects through OAuth, in a browser or with `device` by a code. Reports a [`SignInStep`], and waits.
    SignIn "sign_in" {
        name: String;
        device: bool, client_secret: Option<Secret>, setup: ConnectionSetup, timeout_seconds: Option<u32>
    } -> Outcome, changes(Records);
    /// Reads the secret, refreshes it if need be, and asks the provider whether it is good.
    TestConnection "test_connection" { name: String; } -> TestedConnection, changes(Records);
    /// Deletes the secret, and ends a signed-in token at the provider. It cannot be undone. With `force`, the
    /// connection is forgotten even if the keyring cannot be reached.
    RevokeConnection "revoke_connection" { name: String; force: bool } -> Outcome, changes(Records);

    // Drafts
    /// With `folder`, its files go into that folder of the user's own, as for `link_draft`.
    NewSkill "new" { name: String; description: String, template: Template, folder: Option<PathBuf> }
        -> DraftStarted, changes(Records);
    /// Starts a skill called `to` with the files of the draft, or else of the latest version.
    Duplicate "duplicate" { skill: String, to: String; } -> DraftStarted, changes(Records);
    /// Keeps versions, pins, projects and local files. If the skill is shared, its teams are contacted and follow.
    Rename "rename" { skill: String, to: String; } -> Renamed, changes(Records);
    /// Makes a skill's folder, or each one in `folder`, the draft of that skill. With `skill`, that skill's files are
    /// written there unless they are there already. Such a folder is never deleted, and nothing is committed in it.
    LinkDraft "link_draft" { folder: PathBuf; skill: Option<String> } -> DraftsLinked, changes(Records);
    /// Newest first. As a `version`, a state is `draft:ID`.
    ListDraftStates "draft_states" { name: String; limit: Option<usize> } -> DraftStates, reads(Records, Drafts);
    /// Starts the draft if need be.
    RestoreDraft "restore_draft" { name: String, state: String; } -> Outcome, changes(Records);
    /// The draft's text files, to be searched.
    GetDraftTexts "draft_texts" { name: String; } -> Vec<DraftText>, reads(Records, Drafts);
    /// Merges what was `typed` since `base` with what another program has written. Writes nothing.
    MergeTyping "merge_typing" { path: String, base: String, typed: String, outside: String; } -> MergedTyping, reads();
    /// Keeps typing that cannot be saved as a conflict of the draft.
    KeepTyping "keep_typing" { name: String, path: String, base: String, typed: String; } -> Outcome, changes(Records);
    /// The user's changes to an imported skill, as a patch for its source as that is now. `to` is a file to write it to.
    GetPatch "patch" { skill: String; to: Option<PathBuf> } -> Patch, reads();
    /// Pushes that patch as a new branch, with the user's git, to the source or to the fork `to`.
    Propose "propose" { skill: String; to: Option<String>, branch: Option<String>, message: String }
        -> Proposed, changes(Records);
    /// Starts a draft from the skill's latest version, unless there is one already.
    Edit "edit" { skill: String; } -> DraftStarted, changes(Records);
    GetDraft "draft" { name: String; } -> Draft, reads(Records, Drafts);
    DiscardDraft "discard_draft" { name: String; } -> Outcome, changes(Records);
    /// Links the draft itself, in a project or globally.
    TryDraft "try_draft" { name: String, on: bool; project: Option<PathBuf> } -> Outcome, changes(Records);
    /// Writes text as given. Refused with `changed_outside` unless the file still has the `expected`
    /// [`FileContent::hash`]; without `expected`, what was there is kept in a snapshot first.
    SaveFile "save_file" { name: String, path: String, text: String; expected: Option<String> }
        -> Saved, changes(Drafts);
    /// One logged change, which starts the draft if need be. `text` is the whole file, or takes the place of
    /// `replace`, which must occur once. With `create`, `name` must be free, and a new skill is started.
    WriteFile "write_file" { name: String, path: String, text: String; replace: Option<String>, create: bool }
        -> Written, changes(Records);
    /// Adds a copy of `from`, or a file with the bytes in `base64`, or an empty one.
    AddFile "add_file" { name: String, path: String; from: Option<PathBuf>, base64: Option<String> }
        -> Outcome, changes(Records);
    /// Renames a file or a folder, and mends the paths to it in the draft's texts.
    RenameFile "rename_file" { name: String, path: String, to: String; } -> Outcome, changes(Records);
    /// Deletes a file or a folder.
    DeleteFile "delete_file" { name: String, path: String; } -> Outcome, changes(Records);
    SetExecutable "set_executable" { name: String, path: String, on: bool; } -> Outcome, changes(Records);
    /// Both sides of a file in [`Draft::conflicts`]. They differ only where they conflict.
    GetConflict "conflict" { name: String, path: String; } -> ConflictSides, reads(Records);
    Resolve "resolve" { name: String, path: String, with: Resolution; } -> Outcome, changes(Records);
    /// Merges into the draft what it lacks: the latest version of its original, and what another machine
    /// published at the same time.
    MergeOriginal "merge_original" { name: String; } -> Outcome, changes(Records);
    /// Stops offering to merge what another machine published at the same time. That version stays.
    SkipMerge "skip_merge" { name: String; } -> Outcome, changes(Records);

    // The text of a SKILL.md in the editor; these write nothing
    CheckText "check_text" { name: String, text: String; files: Vec<String> } -> CheckedText, reads(Records);
    /// `field` is a key of [`Fields`]. An empty value removes it.
    SetField "set_field" { text: String, field: String, value: FieldValue; } -> EditedText, reads(Records);
    /// Applies the fix for a [`Problem::fixable`] problem.
    FixText "fix_text" { name: String, text: String, code: String; } -> EditedText, reads(Records);
    /// Checks a folder or file, or a skill's draft or latest version.
    Lint "lint" { target: String; } -> Problems, reads(Records);

    // Publishing
    /// The fields are those of `publish`.
    PreviewPublish "preview_publish" {
        name: String;
        from: Option<Vec<PathBuf>>, include: Vec<String>, exclude: Vec<String>
    } -> PublishPreview, reads(Records, Drafts, Folders, Disk);
    /// Publishes the draft, merged with the changes of the working folders `from`: by default the global ones and
    /// the current project's, or if that is nothing, the only others with changes. Local files that the changed
    /// lines newly mention go in too, unless they are private; `include` and `exclude` overrule that. With `tree`
    /// from the preview, refused if anything has changed since.
    Publish "publish" {
        name: String;
        notes: String, tree: Option<String>, from: Option<Vec<PathBuf>>, include: Vec<String>, exclude: Vec<String>
    } -> Published, reads(Folders), changes(Records);
    /// Publishes an old version's content under a new number.
    Rollback "rollback" { skill: String, version: String; notes: String } -> Published, changes(Records);

    // Secrets
    /// Lets a file that is held back leave this machine, with the secrets that it has now.
    AllowFile "allow_file" { skill: String, path: String; off: bool } -> Outcome, changes(Records);
    /// Takes a file or a folder out of every version and snapshot, or the tokens out of `SKILL.md`. It cannot be
    /// undone. The warnings say where it has already gone.
    Purge "purge" { skill: String, path: String; } -> FilePurged, changes(Records);

    // Projects
    ListProjects "projects" {;} -> Projects, reads(Records, Disk);
    /// With `no_connections`, one that is missing is no problem.
    GetProject "project" { project: PathBuf; no_connections: bool } -> Project, reads(Records, Disk);
    /// Makes a folder a known project, writing its manifest if it has none.
    InitProject "init_project" { project: PathBuf; } -> Outcome, changes(Records);
    /// Takes a project's skills away and forgets it. Its manifest stays, and so do the skills that its git tracks.
    ForgetProject "forget_project" { project: PathBuf; } -> Outcome, changes(Records);
    /// Each of `skills` is `NAME` or `NAME@VERSION`.
    DeclareSkills "project_add" { project: PathBuf, skills: Vec<String>; } -> Outcome, changes(Records);
    UndeclareSkills "project_remove" { project: PathBuf, skills: Vec<String>; } -> Outcome, changes(Records);
    /// Adds to the manifest's `resources.connects`, or takes out of it.
    DeclareConnections "project_connects" { project: PathBuf, connections: Vec<String>, on: bool; }
        -> Outcome, changes(Records);
    /// A project's manifest as JSON, without its comments.
    GetManifest "manifest" { project: PathBuf; } -> ManifestJson, reads(Records);
    /// Makes a project's manifest say what the JSON text `manifest` says, or refuses if that has a fault.
    /// With `create`, the folder must not be a project yet, and is made if its parent exists.
    SaveProject "save_project" { project: PathBuf, manifest: String; create: bool } -> Outcome, changes(Records);
    /// Fetches what the lock has, locks what it lacks, and makes the links match. With `frozen`, restores
    /// exactly the lock or changes nothing.
    SyncProject "project_sync" { project: PathBuf; frozen: bool } -> Outcome, changes(Records);
    /// Moves these skills, or all that are not pinned, to their latest versions in the Library.
    UpdateProject "project_update" { project: PathBuf; skills: Vec<String> } -> Outcome, changes(Records);
    /// Has the project's git track the folders of these skills, or of all that a teammate could not fetch.
    VendorSkills "project_vendor" { project: PathBuf; skills: Vec<String>, off: bool } -> Outcome, changes(Records);
    /// Takes over the skills in a folder's `skills-lock.json`, which stays as it is.
    ImportLock "project_import" { project: PathBuf; } -> Outcome, changes(Records);

    // Remotes
    /// Contacts nothing.
    ListRemotes "remotes" {;} -> Remotes, reads(Records);
    /// The user's own remote, or a `team`'s. Contacts nothing. `manual` keeps it out of background syncs.
    AddRemote "remote_add" { name: String, url: String; team: bool, manual: bool } -> Outcome, changes(Records);
    SetRemote "remote_set" { name: String, background: bool; } -> Outcome, changes(Records);
    /// A team's skills leave the Library with it. Nothing changes on the remote.
    RemoveRemote "remote_remove" { name: String; } -> Outcome, changes(Records);
    /// Exchanges changes with these remotes, or all. Of several, one that fails stops no other.
    /// With `review`, what waits for a team goes by pull request.
    SyncRemotes "sync" {; remotes: Vec<String>, review: bool } -> Synced, changes(Records);

    // Approvals
    ListApprovals "approvals" {; skill: Option<String> } -> Approvals, reads(Records, Disk) slowly;
    /// Approves the versions of these skills that wait, for `project` or for everyone who waits.
    Approve "approve" { skills: Vec<String>; project: Option<PathBuf> } -> Outcome, changes(Records);

    // Teams. `team` is a remote's name, by default that of the only team, or the only one with the skill.
    // `review` says whether a change goes by pull request, by default as the team's rule or the skill's last change
    /// As of the last sync. Contacts nothing.
    ListTeams "teams" {; team: Option<String> } -> Teams, reads(Records);
    /// Sends all versions of these skills, and later ones with each sync. What has left cannot be called back. This
    /// and the three changes below contact the team; without a network they go with the next sync.
    Share "share" { skills: Vec<String>; team: Option<String>, review: Option<bool> } -> Shared, changes(Records);
    /// `version` is the team's number, or a tree id.
    Withdraw "withdraw" { skill: String, version: String, reason: String; team: Option<String>, review: Option<bool> }
        -> Outcome, changes(Records);
    RestoreWithdrawn "restore_withdrawn" { skill: String, version: String; team: Option<String>, review: Option<bool> }
        -> Outcome, changes(Records);
    /// Has skills installed for `groups`. No groups means everyone, and when turning off, anyone.
    /// With `required` and no groups, a skill keeps those that it has.
    MarkSkills "team_mark" {
        skills: Vec<String>, on: bool;
        groups: Vec<String>, required: Option<bool>, team: Option<String>, review: Option<bool>
    } -> Outcome, changes(Records);
    /// Makes pull requests the team's rule, or ends that.
    SetReview "team_review" { on: bool; team: Option<String>, review: Option<bool> } -> Outcome, changes(Records);
    /// Stops showing a branch as waiting. The git host keeps it.
    DismissPull "team_dismiss" { branch: String; } -> Outcome, changes(Records);
    /// As of the last sync or check.
    ListTeamUpdates "team_updates" {;} -> TeamUpdates, reads(Records, Disk);
    /// Looks at what each team has now, and takes none of it.
    CheckTeams "check_teams" {;} -> TeamUpdates, changes(Records);
    /// Without `team`, with all.
    StopSharing "stop_sharing" { skills: Vec<String>; team: Option<String> } -> Outcome, changes(Records);
    /// Changes what is given: whether the team's list may install skills, and all the user's groups.
    SetMembership "team_member" {; team: Option<String>, accept: Option<bool>, groups: Option<Vec<String>> }
        -> Outcome, changes(Records);

    // Stages
    /// Narrows a project's links to a stage's skills, or without `stage` gives it all of them again.
    UseStage "stage_use" { project: PathBuf; stage: Option<String> } -> Outcome, changes(Records);
    /// Adds a stage, or changes what is given of one. A `timeout_ms` of 0 removes it; `position` counts from 0.
    SetStage "stage_set" {
        project: PathBuf, stage: String;
        goal: Option<String>, skills: Option<Vec<String>>, timeout_ms: Option<u64>, rename: Option<String>,
        position: Option<usize>
    } -> Outcome, changes(Records);
    RemoveStage "stage_remove" { project: PathBuf, stage: String; } -> Outcome, changes(Records);

    // Hand-offs
    /// Writes a project's or a stage's skills to `to` as signed URLs into the bucket of `remote`. Refused with
    /// `private_skills` if one is neither built in nor shared there, unless `include_private`.
    CreateHandoff "handoff_create" {
        project: PathBuf, remote: String, to: PathBuf;
        stage: Option<String>, include_global: bool, include_private: bool
    } -> HandoffCreated, changes(Records);
    /// Links a hand-off's skills in the folder `project`, or without one globally.
    ApplyHandoff "handoff_apply" { file: PathBuf; project: Option<PathBuf> } -> HandoffApplied, changes(Records);

    // Runs
    /// `run` is the run's number in the log.
    GetRun "get_run" { run: i64; } -> RunDetail, reads(Records);
    /// The commands that start agents with a stage's skills, or the project's. Starts nothing.
    /// With `all`, they run every stage in order.
    GetRunCommands "run_commands" { project: PathBuf; stage: Option<String>, all: bool, unattended: bool }
        -> RunCommands, reads(Records);
    /// What an unattended run of the project could do.
    GetUnattended "unattended" { project: PathBuf; } -> Unattended, reads(Records, Disk);
    /// Approves that, or with `off` takes it back. `seen` are the trees that the user was shown.
    ApproveUnattended "approve_unattended" { project: PathBuf; off: bool, seen: Option<Vec<String>> }
        -> Outcome, changes(Records);
    /// What running agents wait for the user to answer.
    ListQuestions "questions" {;} -> Questions, reads(Records);
    /// Without `answer`, tells the agent that the user declines.
    AnswerQuestion "answer" { question: i64; answer: Option<String> } -> Question, changes(Records);

    // Prompt
    /// The base prompt followed by the skills in `activate`, or without it by every active global skill.
    /// `tools` are the caller's, to find the missing ones; without them, the usual ones and those on `PATH`.
    Compose "compose" {; base: String, activate: Option<Vec<String>>, tools: Option<Vec<String>> }
        -> Composed, reads(Records, Drafts) slowly;
    /// What an agent lists to its model when started in `project`, which may be any folder, or outside all
    /// projects. Without `agent`, the first default one. `budget` replaces the agent's limit, in its unit.
    GetSight "sight" {;
        agent: Option<String>, project: Option<PathBuf>, stage: Option<String>, model: Option<String>,
        budget: Option<usize>
    } -> Sight, reads(Records, DraftSummaries, Disk) slowly;
    /// Whether `agent`, or each default one, sees a skill, and why not. The skill may be an unmanaged one.
    Why "why" {
        skill: String;
        agent: Option<String>, project: Option<PathBuf>, stage: Option<String>, model: Option<String>,
        budget: Option<usize>
    } -> Visibility, reads(Records, DraftSummaries, Disk) slowly;
    GetCost "cost" { skill: String; version: Option<String> } -> TokenCost, reads(Records, Drafts) slowly;

    // Matching
    /// Ranks the enabled skills for a request, or with `library` all. With a sentence model on, the first
    /// call reads each new version, which reports progress and can be cancelled.
    MatchText "match" { text: String; library: bool, limit: Option<usize>, words_only: bool }
        -> Matches, reads(Records);
    /// Shared triggers, near-identical descriptions and missing tools among the enabled skills. `tools` is
    /// as for `compose`.
    FindOverlaps "overlaps" {; tools: Option<Vec<String>> } -> Problems, reads(Records) slowly;
    GetModel "model" {;} -> SentenceModel, reads(Records);
    /// Matches by meaning too, with the model in `folder`, or else the usual one, downloaded if need be.
    UseModel "use_model" {; folder: Option<PathBuf> } -> Outcome, changes(Records);
    /// With `delete`, the download goes too.
    StopModel "stop_model" {; delete: bool } -> Outcome, changes(Records);
    /// Saves a request that a skill should or should not match, or changes which of the two it is.
    SaveRequest "save_request" { skill: String, text: String, should_match: bool; } -> Outcome, changes(Records);
    /// Removes the cases with this prompt, private or in the draft.
    ForgetRequest "forget_request" { skill: String, text: String; } -> Outcome, changes(Records);
    /// `from` and `to` are as for `diff`.
    GetRequestResults "request_results" { skill: String; from: Option<String>, to: Option<String> }
        -> RequestResults, reads(Records, Drafts) slowly;
    /// How this text of a `SKILL.md` would do on the skill's saved requests.
    RankText "rank_text" { name: String, text: String; } -> RequestResults, reads(Records) slowly;
    /// As `match`, and then `agent`'s model chooses among the best ten. It costs one call of that model.
    AskMatch "ask_match" {
        text: String, agent: String; model: Option<String>, library: bool, limit: Option<usize>, words_only: bool
    } -> Matches, reads();
    /// Asks `agent`'s model whether two skills' instructions contradict each other.
    AskContradictions "ask_contradictions" { first: String, second: String, agent: String; model: Option<String> }
        -> Contradictions, reads();

    // Testing
    /// The default agents come first.
    GetHeadlessAgents "headless_agents" {;} -> Vec<HeadlessAgent>, reads(Records, Disk);
    /// Those in the draft, or else in the latest version, and the private ones.
    GetCases "cases" { skill: String; } -> Cases, reads(Records, Drafts);
    /// Writes cases into the draft, which it starts if need be. A private one with the same prompt moves there.
    /// They take the place of `replace`, and of those with the same prompt and files.
    AddCases "add_cases" { skill: String, cases: Vec<TestCase>; replace: Option<TestCase> }
        -> CasesAdded, changes(Records);
    /// The same for the cases of an eval file, with the files that they name.
    ImportCases "import_cases" { skill: String, file: PathBuf; } -> CasesAdded, changes(Records);
    /// Has `agent`'s model write cases for a skill, and stores none.
    DraftCases "draft_cases" { skill: String, agent: String; model: Option<String> } -> Cases, reads();
    /// Runs a skill's cases with `agent`, on one or two `versions`; `none` stands for no skill. By default on the
    /// draft, or else the latest version. A dry run gives only the plan. A cancel answers with what has finished.
    RunTest "run_test" { skill: String, agent: String; versions: Vec<String>, options: TestOptions }
        -> Tested, changes(Records);
    /// Has `agent`'s model rewrite a part from some of the last test's cases, and tests that on the others.
    Improve "improve" { skill: String, agent: String; part: SkillPart, options: TestOptions }
        -> Tested, changes(Records);
    /// Writes the proposal that a test scored into the draft.
    ApplyProposal "apply_proposal" { skill: String, test: u32; } -> Outcome, changes(Records);
    GetTests "tests" { skill: String; } -> Tests, reads(Records, DraftSummaries);
    GetTest "test" { skill: String, test: u32; } -> TestResult, reads(Records, DraftSummaries);
    GetRunTranscript "run_transcript" { skill: String, test: u32, run: usize; } -> RunTranscript, reads(Records);
    /// Deletes a test's results and transcripts, for good.
    DeleteTest "delete_test" { skill: String, test: u32; } -> Outcome, changes(Records);

    // Health and history
    /// Compares the state with the disk.
    Doctor "doctor" {;} -> Problems, reads(Records, DraftSummaries, Disk) slowly;
    /// Reads every file of the repository, where `doctor` reads only those that were written since it last looked.
    CheckRepository "check_repository" {;} -> Problems, reads(Records);
    /// Mends a damaged repository, and missing and outdated folders and links, and restores missing drafts.
    Repair "repair" {;} -> Outcome, changes(Records);
    /// Removes what crashes left, packs the repository, and lists the folders that are set aside. With `if_due`,
    /// it does so at most once a day, and only the part that is quick and overdue. `delete` names set-aside
    /// folders, by skill or by path, to delete for good.
    Collect "collect" {; if_due: bool, delete: Vec<String> } -> Collected, changes(Records);
    /// Operations, newest first.
    GetLog "log" {; limit: Option<u32>, before: Option<i64> } -> Log, reads(Records);
    /// Undoes an operation, by default the latest one that is not undone. Undoing an undo redoes.
    Undo "undo" {; operation: Option<i64> } -> Outcome, changes(Records);
}
