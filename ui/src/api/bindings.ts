// Generated from the core's API by `make bindings`. Do not edit.

export type Operations = {
  /** Counts and sources, for the frame of the window. */
  overview: { request: Record<string, never>; response: Overview };
  /** Skills in name order, shadowed ones included. */
  list: { request: { installed?: boolean; category?: string | null; access?: Access | null; tag?: string | null; favourite?: boolean; set?: string | null; changed?: boolean; agent?: string | null; project?: string | null }; response: Skills };
  /** Full-text search, best first. */
  search: { request: { text: string; limit?: number | null }; response: Skills };
  /** The [`Skill::id`] of all that `search` finds, for a caller that has the list already. */
  search_ids: { request: { text: string }; response: Array<string> };
  show: { request: { skill: string; version?: string | null }; response: SkillDetail };
  read_file: { request: { skill: string; path: string; version?: string | null }; response: FileContent };
  history: { request: { skill: string }; response: History };
  /** By default from the latest version to the draft, or else from the previous version to the latest. */
  diff: { request: { skill: string; from?: string | null; to?: string | null }; response: Diff };
  /** What a skill can run and reach, with hints of anything suspicious. */
  review: { request: { skill: string; version?: string | null }; response: Review };
  /** Without a category, returns to the declared or inferred one. */
  set_category: { request: { skills: Array<string>; category?: string | null }; response: Outcome };
  /** Takes skills out of the Library. Their versions stay in the repository. */
  remove: { request: { skills: Array<string> }; response: Outcome };
  /** Writes a skill to `to`: a zip if it ends in `.zip` or `.skill`, else a folder inside `to`. */
  export: { request: { skill: string; to: string; version?: string | null }; response: Exported };
  /** Makes the well-known index in the folder `to` list exactly these skills, each `NAME` or `NAME@VERSION`. */
  export_site: { request: { skills: Array<string>; to: string }; response: SiteExported };
  /** Fetches a source and lists what it holds, adding nothing. */
  scan: { request: { source: string }; response: Scan };
  /** One skill of a scan, to read before adding it. */
  preview_found: { request: { tree: string; name: string }; response: FoundPreview };
  /** Imports from `source`, or with `scanned` from exactly what the last scan of that [`Scan::id`] saw. `skills` are names or [`Found::path`]s; none means all but the nested ones. */
  add: { request: { source: string; scanned?: boolean; skills?: Array<string>; install?: boolean; no_global?: boolean; agents?: Array<string>; replace?: boolean; alias?: string | null; without?: Array<string> }; response: Added };
  /** The other skills that `add` would offer with these, from what a scan found. */
  companions: { request: { scan: string; skills?: Array<string>; without?: Array<string> }; response: Companions };
  /** Removes a source and all its skills from the Library. */
  remove_source: { request: { source: string }; response: Outcome };
  /** Fetches the given sources, or all, and reports what changed upstream. */
  check_updates: { request: { sources?: Array<string> }; response: Updates };
  /** What the last checks found and is not applied yet. Contacts nothing. */
  pending_updates: { request: Record<string, never>; response: Updates };
  /** Stops announcing the skills that are new in the given sources, or in all. Answers with those. */
  dismiss_new: { request: { sources?: Array<string> }; response: Array<NewInSource> };
  /** Takes new upstream versions, and merges them into the drafts based on them. With `checked`, takes what the last check found and contacts nothing. */
  update: { request: { skills?: Array<string>; sources?: Array<string>; checked?: boolean }; response: Updated };
  /** Well-known public repositories. Contacts nothing. */
  featured: { request: Record<string, never>; response: Suggestions };
  /** Searches skills.sh. */
  search_directory: { request: { text: string }; response: Suggestions };
  /** What was changed in working folders, and the skills that have appeared beside them. */
  changes: { request: Record<string, never>; response: Changes };
  /** A working folder against the version that it was given. Any other skill folder against the one at `against`, or else the Library's skill of its name, or else nothing. */
  folder_diff: { request: { folder: string; against?: string | null }; response: Diff };
  folders: { request: { skill: string }; response: Folders };
  /** Puts the version's own content back in one working folder of a skill, or in all: in `files`, or in every changed file. */
  revert: { request: { skill: string; folder?: string | null; files?: Array<string> }; response: Outcome };
  /** Merges the changes of one working folder, or of all, into the skill's draft, where conflicts are resolved. */
  take_changes: { request: { skill: string; folder?: string | null }; response: Outcome };
  /** Has files that a skill rewrites itself stay as they are, and no longer show as changes. */
  mark_local: { request: { skill: string; files: Array<string>; on: boolean }; response: Outcome };
  /** Skills that Skillyard does not manage, in the folders of agents, known projects and these `projects`. */
  unmanaged: { request: { projects?: Array<string> }; response: UnmanagedSkills };
  /** Manages the skills with these names or at these paths, or with `all` every one, where they are. `projects` become known projects first. With `own`, each becomes version 1 of a skill of the user's own. Of copies that differ, the one at the given path is the version, and the others show as changed. */
  adopt: { request: { skills?: Array<string>; all?: boolean; own?: boolean; projects?: Array<string> }; response: Adopted };
  /** Stops managing these skills, or with `all` every one, and leaves their folders as they are. `folders` are new ones that are no longer to be offered. */
  forget: { request: { skills?: Array<string>; all?: boolean; folders?: Array<string> }; response: Outcome };
  /** The installed skills that are servers, at their latest versions. Contacts nothing. */
  servers: { request: Record<string, never>; response: Servers };
  server: { request: { name: string; version?: string | null }; response: Server };
  /** Lists the server's tools and compares them with the approved ones. A fault of the server's is an answer, not an error. A server that is not approved is not contacted. */
  ping_server: { request: { name: string; version?: string | null }; response: Server };
  /** Starts or contacts `launch`, or else the server `name`, and lists its tools, compared with those of `name`. Refused with `secret_in_server` if a value looks like a secret, unless `not_secret`. `command_line` is the launch's command as one would type it. A launch with no command or URL adds to that of `name`. */
  review_server: { request: { launch?: ServerLaunch | null; command_line?: string | null; name?: string | null; not_secret?: boolean }; response: ServerReview };
  /** Approves these tools of a [`ServerReview::id`], and publishes a skill that describes them. */
  add_server: { request: { review: string; name: string; tools: Array<string>; category?: string | null; description?: string; no_global?: boolean }; response: ServerSaved };
  /** Approves these tools of a review as the skill's next version, unless nothing differs. */
  update_server: { request: { review: string; name: string; tools: Array<string> }; response: ServerSaved };
  /** Lets the server in a version run on this machine. With `digest`, refused if it has changed since. */
  approve_server: { request: { name: string; version?: string | null; digest?: string | null }; response: Outcome };
  /** Refused with `name_taken` if another source's skill holds the name: pass `replace` or `alias`. */
  install: { request: { skills: Array<string>; no_global?: boolean; agents?: Array<string>; replace?: boolean; alias?: string | null }; response: Outcome };
  uninstall: { request: { skills: Array<string> }; response: Outcome };
  /** It installs nothing. */
  set_enabled: { request: { skills: Array<string>; on: boolean }; response: Outcome };
  set_global: { request: { skills: Array<string>; on: boolean }; response: Outcome };
  /** No agents means the default ones. */
  set_skill_agents: { request: { skill: string; agents?: Array<string> }; response: Outcome };
  /** Adds one agent to those of each skill, or takes it out. A skill is installed and enabled for its first agent, and disabled without its last. */
  give_to_agent: { request: { skills: Array<string>; agent: string; on: boolean }; response: Outcome };
  /** Keeps skills from the model, by each agent's own means. The user can still call them. */
  set_manual: { request: { skills: Array<string>; on: boolean }; response: Outcome };
  /** Holds a project, or without one the global link, at `version`. Without a version, follows again. */
  pin: { request: { skill: string; version?: string | null; project?: string | null }; response: Outcome };
  set_tags: { request: { skills: Array<string>; tags: Array<string>; on: boolean }; response: Outcome };
  set_favourite: { request: { skills: Array<string>; on: boolean }; response: Outcome };
  /** An empty text removes it. */
  set_note: { request: { skill: string; text: string }; response: Outcome };
  sets: { request: Record<string, never>; response: SkillSets };
  /** A set exists while it has skills. Without any named, all are taken out. */
  set_members: { request: { set: string; on: boolean; skills?: Array<string> }; response: Outcome };
  /** Turns a set's skills on globally, and the last set's off. With `project`, declares them there instead. Without `set`, only turns the last one off. */
  use_set: { request: { set?: string | null; project?: string | null }; response: Outcome };
  /** Among the enabled skills that are not manual-only. */
  conflicts: { request: Record<string, never>; response: Clashes };
  /** The first four fields are as for `sight`. The skills in `keep` stay as they are. */
  tidy_plan: { request: { agent?: string | null; project?: string | null; model?: string | null; budget?: number | null; keep?: Array<string> }; response: TidyPlan };
  /** Carries out what `tidy_plan` gives. */
  tidy: { request: { agent?: string | null; project?: string | null; model?: string | null; budget?: number | null; keep?: Array<string> }; response: Tidied };
  /** The skills that were used, and the installed ones unless `only_used`. With `unused`, the enabled ones without a use. */
  usage: { request: { skill?: string | null; days?: number | null; unused?: boolean; only_used?: boolean }; response: Uses };
  use_history: { request: { skill: string }; response: UseHistory };
  /** From the agent's record, for a [`SkillCall`]. */
  call_detail: { request: { agent: string; id: string }; response: CallDetail };
  /** Turning it off erases the tally, which no undo brings back. */
  set_counting: { request: { on: boolean }; response: Outcome };
  agents: { request: Record<string, never>; response: Agents };
  /** Chooses the default agents and links the core skills. With no `agents`, takes the suggested ones. */
  choose_agents: { request: { agents?: Array<string> }; response: Outcome };
  /** Adds a folder of the user's as an agent. `project_folder` is relative to each project. */
  add_agent: { request: { name: string; folder: string; project_folder?: string | null }; response: Outcome };
  /** Gives skills to the agents in another home folder, such as one in WSL. With no `agents`, to those found there. */
  add_home: { request: { name: string; folder: string; agents?: Array<string> }; response: Outcome };
  remove_agent: { request: { agent: string }; response: Outcome };
  /** Gives an agent real folders of its own, where it would get links to another agent's. */
  set_agent_copies: { request: { agent: string; on: boolean }; response: Outcome };
  agent_access: { request: Record<string, never>; response: AgentAccess };
  /** Puts the server into agents' configuration, or takes it out. No agents means all that are found. */
  register: { request: { on: boolean; agents?: Array<string> }; response: Outcome };
  /** What the user lets agents change. */
  permissions: { request: Record<string, never>; response: Permissions };
  set_permissions: { request: { permissions: Array<Permission>; on: boolean }; response: Outcome };
  /** The valid skills that an agent in the working folder gets, at those versions, in name order: those `after` a name, or `only` one. */
  served: { request: { limit: number; after?: string | null; only?: string | null }; response: ServedSkills };
  read_served: { request: { name: string; path: string }; response: ServedContent };
  /** Those that are connected or needed, or else exactly `names`. Reads no secret. */
  connections: { request: { names?: Array<string> }; response: Connections };
  /** Keeps `token` in the system keyring, or with `from_environment` leaves the secret to its variable. */
  connect: { request: { name: string; token?: Secret | null; from_environment?: boolean; setup?: ConnectionSetup }; response: Outcome };
  /** Connects through OAuth, in a browser or with `device` by a code. Reports a [`SignInStep`], and waits. */
  sign_in: { request: { name: string; device?: boolean; client_secret?: Secret | null; setup?: ConnectionSetup; timeout_seconds?: number | null }; response: Outcome };
  /** Reads the secret, refreshes it if need be, and asks the provider whether it is good. */
  test_connection: { request: { name: string }; response: TestedConnection };
  /** Deletes the secret, and ends a signed-in token at the provider. It cannot be undone. With `force`, the connection is forgotten even if the keyring cannot be reached. */
  revoke_connection: { request: { name: string; force?: boolean }; response: Outcome };
  /** With `folder`, its files go into that folder of the user's own, as for `link_draft`. */
  new: { request: { name: string; description?: string; template?: Template; folder?: string | null }; response: DraftStarted };
  /** Starts a skill called `to` with the files of the draft, or else of the latest version. */
  duplicate: { request: { skill: string; to: string }; response: DraftStarted };
  /** Keeps versions, pins, projects and local files. If the skill is shared, its teams are contacted and follow. */
  rename: { request: { skill: string; to: string }; response: Renamed };
  /** Makes a skill's folder, or each one in `folder`, the draft of that skill. With `skill`, that skill's files are written there unless they are there already. Such a folder is never deleted, and nothing is committed in it. */
  link_draft: { request: { folder: string; skill?: string | null }; response: DraftsLinked };
  /** Newest first. As a `version`, a state is `draft:ID`. */
  draft_states: { request: { name: string; limit?: number | null }; response: DraftStates };
  /** Starts the draft if need be. */
  restore_draft: { request: { name: string; state: string }; response: Outcome };
  /** The draft's text files, to be searched. */
  draft_texts: { request: { name: string }; response: Array<DraftText> };
  /** Merges what was `typed` since `base` with what another program has written. Writes nothing. */
  merge_typing: { request: { path: string; base: string; typed: string; outside: string }; response: MergedTyping };
  /** Keeps typing that cannot be saved as a conflict of the draft. */
  keep_typing: { request: { name: string; path: string; base: string; typed: string }; response: Outcome };
  /** The user's changes to an imported skill, as a patch for its source as that is now. `to` is a file to write it to. */
  patch: { request: { skill: string; to?: string | null }; response: Patch };
  /** Pushes that patch as a new branch, with the user's git, to the source or to the fork `to`. */
  propose: { request: { skill: string; to?: string | null; branch?: string | null; message?: string }; response: Proposed };
  /** Starts a draft from the skill's latest version, unless there is one already. */
  edit: { request: { skill: string }; response: DraftStarted };
  draft: { request: { name: string }; response: Draft };
  discard_draft: { request: { name: string }; response: Outcome };
  /** Links the draft itself, in a project or globally. */
  try_draft: { request: { name: string; on: boolean; project?: string | null }; response: Outcome };
  /** Writes text as given. Refused with `changed_outside` unless the file still has the `expected` [`FileContent::hash`]; without `expected`, what was there is kept in a snapshot first. */
  save_file: { request: { name: string; path: string; text: string; expected?: string | null }; response: Saved };
  /** One logged change, which starts the draft if need be. `text` is the whole file, or takes the place of `replace`, which must occur once. With `create`, `name` must be free, and a new skill is started. */
  write_file: { request: { name: string; path: string; text: string; replace?: string | null; create?: boolean }; response: Written };
  /** Adds a copy of `from`, or a file with the bytes in `base64`, or an empty one. */
  add_file: { request: { name: string; path: string; from?: string | null; base64?: string | null }; response: Outcome };
  /** Renames a file or a folder, and mends the paths to it in the draft's texts. */
  rename_file: { request: { name: string; path: string; to: string }; response: Outcome };
  /** Deletes a file or a folder. */
  delete_file: { request: { name: string; path: string }; response: Outcome };
  set_executable: { request: { name: string; path: string; on: boolean }; response: Outcome };
  /** Both sides of a file in [`Draft::conflicts`]. They differ only where they conflict. */
  conflict: { request: { name: string; path: string }; response: ConflictSides };
  resolve: { request: { name: string; path: string; with: Resolution }; response: Outcome };
  /** Merges into the draft what it lacks: the latest version of its original, and what another machine published at the same time. */
  merge_original: { request: { name: string }; response: Outcome };
  /** Stops offering to merge what another machine published at the same time. That version stays. */
  skip_merge: { request: { name: string }; response: Outcome };
  check_text: { request: { name: string; text: string; files?: Array<string> }; response: CheckedText };
  /** `field` is a key of [`Fields`]. An empty value removes it. */
  set_field: { request: { text: string; field: string; value: FieldValue }; response: EditedText };
  /** Applies the fix for a [`Problem::fixable`] problem. */
  fix_text: { request: { name: string; text: string; code: string }; response: EditedText };
  /** Checks a folder or file, or a skill's draft or latest version. */
  lint: { request: { target: string }; response: Problems };
  /** The fields are those of `publish`. */
  preview_publish: { request: { name: string; from?: Array<string> | null; include?: Array<string>; exclude?: Array<string> }; response: PublishPreview };
  /** Publishes the draft, merged with the changes of the working folders `from`: by default the global ones and the current project's, or if that is nothing, the only others with changes. Local files that the changed lines newly mention go in too, unless they are private; `include` and `exclude` overrule that. With `tree` from the preview, refused if anything has changed since. */
  publish: { request: { name: string; notes?: string; tree?: string | null; from?: Array<string> | null; include?: Array<string>; exclude?: Array<string> }; response: Published };
  /** Publishes an old version's content under a new number. */
  rollback: { request: { skill: string; version: string; notes?: string }; response: Published };
  /** Lets a file that is held back leave this machine, with the secrets that it has now. */
  allow_file: { request: { skill: string; path: string; off?: boolean }; response: Outcome };
  /** Takes a file or a folder out of every version and snapshot, or the tokens out of `SKILL.md`. It cannot be undone. The warnings say where it has already gone. */
  purge: { request: { skill: string; path: string }; response: FilePurged };
  projects: { request: Record<string, never>; response: Projects };
  /** With `no_connections`, one that is missing is no problem. */
  project: { request: { project: string; no_connections?: boolean }; response: Project };
  /** Makes a folder a known project, writing its manifest if it has none. */
  init_project: { request: { project: string }; response: Outcome };
  /** Takes a project's skills away and forgets it. Its manifest stays, and so do the skills that its git tracks. */
  forget_project: { request: { project: string }; response: Outcome };
  /** Each of `skills` is `NAME` or `NAME@VERSION`. */
  project_add: { request: { project: string; skills: Array<string> }; response: Outcome };
  project_remove: { request: { project: string; skills: Array<string> }; response: Outcome };
  /** Adds to the manifest's `resources.connects`, or takes out of it. */
  project_connects: { request: { project: string; connections: Array<string>; on: boolean }; response: Outcome };
  /** A project's manifest as JSON, without its comments. */
  manifest: { request: { project: string }; response: ManifestJson };
  /** Makes a project's manifest say what the JSON text `manifest` says, or refuses if that has a fault. With `create`, the folder must not be a project yet, and is made if its parent exists. */
  save_project: { request: { project: string; manifest: string; create?: boolean }; response: Outcome };
  /** Fetches what the lock has, locks what it lacks, and makes the links match. With `frozen`, restores exactly the lock or changes nothing. */
  project_sync: { request: { project: string; frozen?: boolean }; response: Outcome };
  /** Moves these skills, or all that are not pinned, to their latest versions in the Library. */
  project_update: { request: { project: string; skills?: Array<string> }; response: Outcome };
  /** Has the project's git track the folders of these skills, or of all that a teammate could not fetch. */
  project_vendor: { request: { project: string; skills?: Array<string>; off?: boolean }; response: Outcome };
  /** Takes over the skills in a folder's `skills-lock.json`, which stays as it is. */
  project_import: { request: { project: string }; response: Outcome };
  /** Contacts nothing. */
  remotes: { request: Record<string, never>; response: Remotes };
  /** The user's own remote, or a `team`'s. Contacts nothing. `manual` keeps it out of background syncs. */
  remote_add: { request: { name: string; url: string; team?: boolean; manual?: boolean }; response: Outcome };
  remote_set: { request: { name: string; background: boolean }; response: Outcome };
  /** A team's skills leave the Library with it. Nothing changes on the remote. */
  remote_remove: { request: { name: string }; response: Outcome };
  /** Exchanges changes with these remotes, or all. Of several, one that fails stops no other. With `review`, what waits for a team goes by pull request. */
  sync: { request: { remotes?: Array<string>; review?: boolean }; response: Synced };
  approvals: { request: { skill?: string | null }; response: Approvals };
  /** Approves the versions of these skills that wait, for `project` or for everyone who waits. */
  approve: { request: { skills: Array<string>; project?: string | null }; response: Outcome };
  /** As of the last sync. Contacts nothing. */
  teams: { request: { team?: string | null }; response: Teams };
  /** Sends all versions of these skills, and later ones with each sync. What has left cannot be called back. This and the three changes below contact the team; without a network they go with the next sync. */
  share: { request: { skills: Array<string>; team?: string | null; review?: boolean | null }; response: Shared };
  /** `version` is the team's number, or a tree id. */
  withdraw: { request: { skill: string; version: string; reason: string; team?: string | null; review?: boolean | null }; response: Outcome };
  restore_withdrawn: { request: { skill: string; version: string; team?: string | null; review?: boolean | null }; response: Outcome };
  /** Has skills installed for `groups`. No groups means everyone, and when turning off, anyone. With `required` and no groups, a skill keeps those that it has. */
  team_mark: { request: { skills: Array<string>; on: boolean; groups?: Array<string>; required?: boolean | null; team?: string | null; review?: boolean | null }; response: Outcome };
  /** Makes pull requests the team's rule, or ends that. */
  team_review: { request: { on: boolean; team?: string | null; review?: boolean | null }; response: Outcome };
  /** Stops showing a branch as waiting. The git host keeps it. */
  team_dismiss: { request: { branch: string }; response: Outcome };
  /** As of the last sync or check. */
  team_updates: { request: Record<string, never>; response: TeamUpdates };
  /** Looks at what each team has now, and takes none of it. */
  check_teams: { request: Record<string, never>; response: TeamUpdates };
  /** Without `team`, with all. */
  stop_sharing: { request: { skills: Array<string>; team?: string | null }; response: Outcome };
  /** Changes what is given: whether the team's list may install skills, and all the user's groups. */
  team_member: { request: { team?: string | null; accept?: boolean | null; groups?: Array<string> | null }; response: Outcome };
  /** Narrows a project's links to a stage's skills, or without `stage` gives it all of them again. */
  stage_use: { request: { project: string; stage?: string | null }; response: Outcome };
  /** Adds a stage, or changes what is given of one. A `timeout_ms` of 0 removes it; `position` counts from 0. */
  stage_set: { request: { project: string; stage: string; goal?: string | null; skills?: Array<string> | null; timeout_ms?: number | null; rename?: string | null; position?: number | null }; response: Outcome };
  stage_remove: { request: { project: string; stage: string }; response: Outcome };
  /** Writes a project's or a stage's skills to `to` as signed URLs into the bucket of `remote`. Refused with `private_skills` if one is neither built in nor shared there, unless `include_private`. */
  handoff_create: { request: { project: string; remote: string; to: string; stage?: string | null; include_global?: boolean; include_private?: boolean }; response: HandoffCreated };
  /** Links a hand-off's skills in the folder `project`, or without one globally. */
  handoff_apply: { request: { file: string; project?: string | null }; response: HandoffApplied };
  /** `run` is the run's number in the log. */
  get_run: { request: { run: number }; response: RunDetail };
  /** The commands that start agents with a stage's skills, or the project's. Starts nothing. With `all`, they run every stage in order. */
  run_commands: { request: { project: string; stage?: string | null; all?: boolean; unattended?: boolean }; response: RunCommands };
  /** What an unattended run of the project could do. */
  unattended: { request: { project: string }; response: Unattended };
  /** Approves that, or with `off` takes it back. `seen` are the trees that the user was shown. */
  approve_unattended: { request: { project: string; off?: boolean; seen?: Array<string> | null }; response: Outcome };
  /** What running agents wait for the user to answer. */
  questions: { request: Record<string, never>; response: Questions };
  /** Without `answer`, tells the agent that the user declines. */
  answer: { request: { question: number; answer?: string | null }; response: Question };
  /** The base prompt followed by the skills in `activate`, or without it by every active global skill. `tools` are the caller's, to find the missing ones; without them, the usual ones and those on `PATH`. */
  compose: { request: { base?: string; activate?: Array<string> | null; tools?: Array<string> | null }; response: Composed };
  /** What an agent lists to its model when started in `project`, which may be any folder, or outside all projects. Without `agent`, the first default one. `budget` replaces the agent's limit, in its unit. */
  sight: { request: { agent?: string | null; project?: string | null; stage?: string | null; model?: string | null; budget?: number | null }; response: Sight };
  /** Whether `agent`, or each default one, sees a skill, and why not. The skill may be an unmanaged one. */
  why: { request: { skill: string; agent?: string | null; project?: string | null; stage?: string | null; model?: string | null; budget?: number | null }; response: Visibility };
  cost: { request: { skill: string; version?: string | null }; response: TokenCost };
  /** Ranks the enabled skills for a request, or with `library` all. With a sentence model on, the first call reads each new version, which reports progress and can be cancelled. */
  match: { request: { text: string; library?: boolean; limit?: number | null; words_only?: boolean }; response: Matches };
  /** Shared triggers, near-identical descriptions and missing tools among the enabled skills. `tools` is as for `compose`. */
  overlaps: { request: { tools?: Array<string> | null }; response: Problems };
  model: { request: Record<string, never>; response: SentenceModel };
  /** Matches by meaning too, with the model in `folder`, or else the usual one, downloaded if need be. */
  use_model: { request: { folder?: string | null }; response: Outcome };
  /** With `delete`, the download goes too. */
  stop_model: { request: { delete?: boolean }; response: Outcome };
  /** Saves a request that a skill should or should not match, or changes which of the two it is. */
  save_request: { request: { skill: string; text: string; should_match: boolean }; response: Outcome };
  /** Removes the cases with this prompt, private or in the draft. */
  forget_request: { request: { skill: string; text: string }; response: Outcome };
  /** `from` and `to` are as for `diff`. */
  request_results: { request: { skill: string; from?: string | null; to?: string | null }; response: RequestResults };
  /** How this text of a `SKILL.md` would do on the skill's saved requests. */
  rank_text: { request: { name: string; text: string }; response: RequestResults };
  /** As `match`, and then `agent`'s model chooses among the best ten. It costs one call of that model. */
  ask_match: { request: { text: string; agent: string; model?: string | null; library?: boolean; limit?: number | null; words_only?: boolean }; response: Matches };
  /** Asks `agent`'s model whether two skills' instructions contradict each other. */
  ask_contradictions: { request: { first: string; second: string; agent: string; model?: string | null }; response: Contradictions };
  /** The default agents come first. */
  headless_agents: { request: Record<string, never>; response: Array<HeadlessAgent> };
  /** Those in the draft, or else in the latest version, and the private ones. */
  cases: { request: { skill: string }; response: Cases };
  /** Writes cases into the draft, which it starts if need be. A private one with the same prompt moves there. They take the place of `replace`, and of those with the same prompt and files. */
  add_cases: { request: { skill: string; cases: Array<TestCase>; replace?: TestCase | null }; response: CasesAdded };
  /** The same for the cases of an eval file, with the files that they name. */
  import_cases: { request: { skill: string; file: string }; response: CasesAdded };
  /** Has `agent`'s model write cases for a skill, and stores none. */
  draft_cases: { request: { skill: string; agent: string; model?: string | null }; response: Cases };
  /** Runs a skill's cases with `agent`, on one or two `versions`; `none` stands for no skill. By default on the draft, or else the latest version. A dry run gives only the plan. A cancel answers with what has finished. */
  run_test: { request: { skill: string; agent: string; versions?: Array<string>; options?: TestOptions }; response: Tested };
  /** Has `agent`'s model rewrite a part from some of the last test's cases, and tests that on the others. */
  improve: { request: { skill: string; agent: string; part?: SkillPart; options?: TestOptions }; response: Tested };
  /** Writes the proposal that a test scored into the draft. */
  apply_proposal: { request: { skill: string; test: number }; response: Outcome };
  tests: { request: { skill: string }; response: Tests };
  test: { request: { skill: string; test: number }; response: TestResult };
  run_transcript: { request: { skill: string; test: number; run: number }; response: RunTranscript };
  /** Deletes a test's results and transcripts, for good. */
  delete_test: { request: { skill: string; test: number }; response: Outcome };
  /** Compares the state with the disk. */
  doctor: { request: Record<string, never>; response: Problems };
  /** Reads every file of the repository, where `doctor` reads only those that were written since it last looked. */
  check_repository: { request: Record<string, never>; response: Problems };
  /** Mends a damaged repository, and missing and outdated folders and links, and restores missing drafts. */
  repair: { request: Record<string, never>; response: Outcome };
  /** Removes what crashes left, packs the repository, and lists the folders that are set aside. With `if_due`, it does so at most once a day, and only the part that is quick and overdue. `delete` names set-aside folders, by skill or by path, to delete for good. */
  collect: { request: { if_due?: boolean; delete?: Array<string> }; response: Collected };
  /** Operations, newest first. */
  log: { request: { limit?: number | null; before?: number | null }; response: Log };
  /** Undoes an operation, by default the latest one that is not undone. Undoing an undo redoes. */
  undo: { request: { operation?: number | null }; response: Outcome };
};

export const EFFECTS: Record<keyof Operations, { reads: Topic[]; changes: Topic[]; slow: boolean }> = {
  overview: {"reads":["records","disk"],"changes":[],"slow":false},
  list: {"reads":["records","draft_summaries"],"changes":[],"slow":false},
  search: {"reads":["records"],"changes":[],"slow":false},
  search_ids: {"reads":["records","draft_summaries"],"changes":[],"slow":false},
  show: {"reads":["records","drafts","disk"],"changes":[],"slow":false},
  read_file: {"reads":["records","drafts"],"changes":[],"slow":false},
  history: {"reads":["records","disk"],"changes":[],"slow":false},
  diff: {"reads":["records","drafts"],"changes":[],"slow":false},
  review: {"reads":["records","drafts"],"changes":[],"slow":false},
  set_category: {"reads":[],"changes":["records"],"slow":false},
  remove: {"reads":[],"changes":["records"],"slow":false},
  export: {"reads":[],"changes":["records"],"slow":false},
  export_site: {"reads":[],"changes":["records"],"slow":false},
  scan: {"reads":["records"],"changes":[],"slow":false},
  preview_found: {"reads":[],"changes":[],"slow":false},
  add: {"reads":[],"changes":["records"],"slow":false},
  companions: {"reads":[],"changes":[],"slow":false},
  remove_source: {"reads":[],"changes":["records"],"slow":false},
  check_updates: {"reads":[],"changes":["records"],"slow":false},
  pending_updates: {"reads":["records","disk"],"changes":[],"slow":false},
  dismiss_new: {"reads":[],"changes":["records"],"slow":false},
  update: {"reads":[],"changes":["records"],"slow":false},
  featured: {"reads":[],"changes":[],"slow":false},
  search_directory: {"reads":[],"changes":[],"slow":false},
  changes: {"reads":["records","folders","disk"],"changes":[],"slow":true},
  folder_diff: {"reads":["records","folders","disk"],"changes":[],"slow":true},
  folders: {"reads":["records","folders","disk"],"changes":[],"slow":true},
  revert: {"reads":[],"changes":["records"],"slow":false},
  take_changes: {"reads":[],"changes":["records"],"slow":false},
  mark_local: {"reads":[],"changes":["records"],"slow":false},
  unmanaged: {"reads":["records","disk"],"changes":[],"slow":true},
  adopt: {"reads":[],"changes":["records"],"slow":false},
  forget: {"reads":[],"changes":["records"],"slow":false},
  servers: {"reads":["records"],"changes":[],"slow":false},
  server: {"reads":["records","drafts","disk"],"changes":[],"slow":false},
  ping_server: {"reads":[],"changes":["records"],"slow":false},
  review_server: {"reads":["records"],"changes":[],"slow":false},
  add_server: {"reads":[],"changes":["records"],"slow":false},
  update_server: {"reads":[],"changes":["records"],"slow":false},
  approve_server: {"reads":[],"changes":["records"],"slow":false},
  install: {"reads":[],"changes":["records"],"slow":false},
  uninstall: {"reads":[],"changes":["records"],"slow":false},
  set_enabled: {"reads":[],"changes":["records"],"slow":false},
  set_global: {"reads":[],"changes":["records"],"slow":false},
  set_skill_agents: {"reads":[],"changes":["records"],"slow":false},
  give_to_agent: {"reads":[],"changes":["records"],"slow":false},
  set_manual: {"reads":[],"changes":["records"],"slow":false},
  pin: {"reads":[],"changes":["records"],"slow":false},
  set_tags: {"reads":[],"changes":["records"],"slow":false},
  set_favourite: {"reads":[],"changes":["records"],"slow":false},
  set_note: {"reads":[],"changes":["records"],"slow":false},
  sets: {"reads":["records"],"changes":[],"slow":false},
  set_members: {"reads":[],"changes":["records"],"slow":false},
  use_set: {"reads":[],"changes":["records"],"slow":false},
  conflicts: {"reads":["records"],"changes":[],"slow":true},
  tidy_plan: {"reads":["records","disk"],"changes":[],"slow":true},
  tidy: {"reads":[],"changes":["records"],"slow":false},
  usage: {"reads":["records","folders"],"changes":[],"slow":true},
  use_history: {"reads":["records","folders"],"changes":[],"slow":true},
  call_detail: {"reads":[],"changes":[],"slow":false},
  set_counting: {"reads":[],"changes":["records"],"slow":false},
  agents: {"reads":["records","disk"],"changes":[],"slow":false},
  choose_agents: {"reads":[],"changes":["records"],"slow":false},
  add_agent: {"reads":[],"changes":["records"],"slow":false},
  add_home: {"reads":[],"changes":["records"],"slow":false},
  remove_agent: {"reads":[],"changes":["records"],"slow":false},
  set_agent_copies: {"reads":[],"changes":["records"],"slow":false},
  agent_access: {"reads":["records"],"changes":[],"slow":false},
  register: {"reads":[],"changes":["records"],"slow":false},
  permissions: {"reads":["records"],"changes":[],"slow":false},
  set_permissions: {"reads":[],"changes":["records"],"slow":false},
  served: {"reads":["records"],"changes":[],"slow":false},
  read_served: {"reads":["records"],"changes":[],"slow":false},
  connections: {"reads":["records","disk"],"changes":[],"slow":true},
  connect: {"reads":[],"changes":["records"],"slow":false},
  sign_in: {"reads":[],"changes":["records"],"slow":false},
  test_connection: {"reads":[],"changes":["records"],"slow":false},
  revoke_connection: {"reads":[],"changes":["records"],"slow":false},
  new: {"reads":[],"changes":["records"],"slow":false},
  duplicate: {"reads":[],"changes":["records"],"slow":false},
  rename: {"reads":[],"changes":["records"],"slow":false},
  link_draft: {"reads":[],"changes":["records"],"slow":false},
  draft_states: {"reads":["records","drafts"],"changes":[],"slow":false},
  restore_draft: {"reads":[],"changes":["records"],"slow":false},
  draft_texts: {"reads":["records","drafts"],"changes":[],"slow":false},
  merge_typing: {"reads":[],"changes":[],"slow":false},
  keep_typing: {"reads":[],"changes":["records"],"slow":false},
  patch: {"reads":[],"changes":[],"slow":false},
  propose: {"reads":[],"changes":["records"],"slow":false},
  edit: {"reads":[],"changes":["records"],"slow":false},
  draft: {"reads":["records","drafts"],"changes":[],"slow":false},
  discard_draft: {"reads":[],"changes":["records"],"slow":false},
  try_draft: {"reads":[],"changes":["records"],"slow":false},
  save_file: {"reads":[],"changes":["drafts"],"slow":false},
  write_file: {"reads":[],"changes":["records"],"slow":false},
  add_file: {"reads":[],"changes":["records"],"slow":false},
  rename_file: {"reads":[],"changes":["records"],"slow":false},
  delete_file: {"reads":[],"changes":["records"],"slow":false},
  set_executable: {"reads":[],"changes":["records"],"slow":false},
  conflict: {"reads":["records"],"changes":[],"slow":false},
  resolve: {"reads":[],"changes":["records"],"slow":false},
  merge_original: {"reads":[],"changes":["records"],"slow":false},
  skip_merge: {"reads":[],"changes":["records"],"slow":false},
  check_text: {"reads":["records"],"changes":[],"slow":false},
  set_field: {"reads":["records"],"changes":[],"slow":false},
  fix_text: {"reads":["records"],"changes":[],"slow":false},
  lint: {"reads":["records"],"changes":[],"slow":false},
  preview_publish: {"reads":["records","drafts","folders","disk"],"changes":[],"slow":false},
  publish: {"reads":["folders"],"changes":["records"],"slow":false},
  rollback: {"reads":[],"changes":["records"],"slow":false},
  allow_file: {"reads":[],"changes":["records"],"slow":false},
  purge: {"reads":[],"changes":["records"],"slow":false},
  projects: {"reads":["records","disk"],"changes":[],"slow":false},
  project: {"reads":["records","disk"],"changes":[],"slow":false},
  init_project: {"reads":[],"changes":["records"],"slow":false},
  forget_project: {"reads":[],"changes":["records"],"slow":false},
  project_add: {"reads":[],"changes":["records"],"slow":false},
  project_remove: {"reads":[],"changes":["records"],"slow":false},
  project_connects: {"reads":[],"changes":["records"],"slow":false},
  manifest: {"reads":["records"],"changes":[],"slow":false},
  save_project: {"reads":[],"changes":["records"],"slow":false},
  project_sync: {"reads":[],"changes":["records"],"slow":false},
  project_update: {"reads":[],"changes":["records"],"slow":false},
  project_vendor: {"reads":[],"changes":["records"],"slow":false},
  project_import: {"reads":[],"changes":["records"],"slow":false},
  remotes: {"reads":["records"],"changes":[],"slow":false},
  remote_add: {"reads":[],"changes":["records"],"slow":false},
  remote_set: {"reads":[],"changes":["records"],"slow":false},
  remote_remove: {"reads":[],"changes":["records"],"slow":false},
  sync: {"reads":[],"changes":["records"],"slow":false},
  approvals: {"reads":["records","disk"],"changes":[],"slow":true},
  approve: {"reads":[],"changes":["records"],"slow":false},
  teams: {"reads":["records"],"changes":[],"slow":false},
  share: {"reads":[],"changes":["records"],"slow":false},
  withdraw: {"reads":[],"changes":["records"],"slow":false},
  restore_withdrawn: {"reads":[],"changes":["records"],"slow":false},
  team_mark: {"reads":[],"changes":["records"],"slow":false},
  team_review: {"reads":[],"changes":["records"],"slow":false},
  team_dismiss: {"reads":[],"changes":["records"],"slow":false},
  team_updates: {"reads":["records","disk"],"changes":[],"slow":false},
  check_teams: {"reads":[],"changes":["records"],"slow":false},
  stop_sharing: {"reads":[],"changes":["records"],"slow":false},
  team_member: {"reads":[],"changes":["records"],"slow":false},
  stage_use: {"reads":[],"changes":["records"],"slow":false},
  stage_set: {"reads":[],"changes":["records"],"slow":false},
  stage_remove: {"reads":[],"changes":["records"],"slow":false},
  handoff_create: {"reads":[],"changes":["records"],"slow":false},
  handoff_apply: {"reads":[],"changes":["records"],"slow":false},
  get_run: {"reads":["records"],"changes":[],"slow":false},
  run_commands: {"reads":["records"],"changes":[],"slow":false},
  unattended: {"reads":["records","disk"],"changes":[],"slow":false},
  approve_unattended: {"reads":[],"changes":["records"],"slow":false},
  questions: {"reads":["records"],"changes":[],"slow":false},
  answer: {"reads":[],"changes":["records"],"slow":false},
  compose: {"reads":["records","drafts"],"changes":[],"slow":true},
  sight: {"reads":["records","draft_summaries","disk"],"changes":[],"slow":true},
  why: {"reads":["records","draft_summaries","disk"],"changes":[],"slow":true},
  cost: {"reads":["records","drafts"],"changes":[],"slow":true},
  match: {"reads":["records"],"changes":[],"slow":false},
  overlaps: {"reads":["records"],"changes":[],"slow":true},
  model: {"reads":["records"],"changes":[],"slow":false},
  use_model: {"reads":[],"changes":["records"],"slow":false},
  stop_model: {"reads":[],"changes":["records"],"slow":false},
  save_request: {"reads":[],"changes":["records"],"slow":false},
  forget_request: {"reads":[],"changes":["records"],"slow":false},
  request_results: {"reads":["records","drafts"],"changes":[],"slow":true},
  rank_text: {"reads":["records"],"changes":[],"slow":true},
  ask_match: {"reads":[],"changes":[],"slow":false},
  ask_contradictions: {"reads":[],"changes":[],"slow":false},
  headless_agents: {"reads":["records","disk"],"changes":[],"slow":false},
  cases: {"reads":["records","drafts"],"changes":[],"slow":false},
  add_cases: {"reads":[],"changes":["records"],"slow":false},
  import_cases: {"reads":[],"changes":["records"],"slow":false},
  draft_cases: {"reads":[],"changes":[],"slow":false},
  run_test: {"reads":[],"changes":["records"],"slow":false},
  improve: {"reads":[],"changes":["records"],"slow":false},
  apply_proposal: {"reads":[],"changes":["records"],"slow":false},
  tests: {"reads":["records","draft_summaries"],"changes":[],"slow":false},
  test: {"reads":["records","draft_summaries"],"changes":[],"slow":false},
  run_transcript: {"reads":["records"],"changes":[],"slow":false},
  delete_test: {"reads":[],"changes":["records"],"slow":false},
  doctor: {"reads":["records","draft_summaries","disk"],"changes":[],"slow":true},
  check_repository: {"reads":["records"],"changes":[],"slow":false},
  repair: {"reads":[],"changes":["records"],"slow":false},
  collect: {"reads":[],"changes":["records"],"slow":false},
  log: {"reads":["records"],"changes":[],"slow":false},
  undo: {"reads":[],"changes":["records"],"slow":false},
};

/**
 * Declared by a skill's `access`. Without that, `may_write` where scripts or allowed tools suggest it.
 */
export type Access = "read" | "may_write" | "write";

/**
 * An agent calls through `skillyard mcp`, and may change only what the user allows.
 */
export type Actor = "window" | "command_line" | "skillyard" | "agent" | "http";

export type Added = { skills: Array<Skill>, skipped: Array<Skipped>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type Adopted = { skills: Array<Skill>, skipped: Array<Skipped>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type Agent = { id: string, name: string, 
/**
 * Where global skills go; a few agents read only projects' folders.
 */
folder: string | null, project_folder: string | null, detected: boolean, 
/**
 * One of the default agents; before the user has chosen, one of the suggested ones.
 */
chosen: boolean, 
/**
 * The user added it.
 */
custom: boolean, 
/**
 * The other home folder that it is in.
 */
home: string | null, copies: boolean, 
/**
 * The names of the detected or chosen agents that read the same folder.
 */
shares_with: Array<string>, };

export type AgentAccess = { allowed: Array<Permission>, 
/**
 * One for each agent whose configuration Skillyard can write.
 */
registrations: Array<AgentRegistration>, 
/**
 * What starts the server, to give to any other agent.
 */
command: string, };

export type AgentRecords = { agent: string, agent_name: string, folders: Array<string>, records: number, };

export type AgentRegistration = { agent: string, name: string, 
/**
 * It is on this machine, or one of the default agents.
 */
found: boolean, 
/**
 * None unless the user registered the server with it.
 */
entry: ServerEntry | null, };

export type AgentVisibility = { agent: string, agent_name: string, estimate: boolean, 
/**
 * The agent lists this skill, though perhaps not its whole description.
 */
seen: boolean, 
/**
 * What the agent lists under this name. If the skill is not seen, that is another copy.
 */
entry: ListedSkill | null, 
/**
 * Never empty if it is not seen; the first is then the main reason.
 */
problems: Array<Problem>, };

export type Agents = { agents: Array<Agent>, };

export type Approval = { name: string, 
/**
 * None for what the skill may ask for wherever it is linked.
 */
project: string | null, version: string, rights: Rights, 
/**
 * Seconds since 1970.
 */
time: number, };

/**
 * A version that gets no link until it is approved.
 */
export type ApprovalRequest = { name: string, version: string, tree: string, rights: Rights, scripts: Array<string>, 
/**
 * With neither this nor findings, it is only new to a project.
 */
more: MoreRights | null, 
/**
 * What its review flags, and the user has not accepted in any version.
 */
findings: Array<Finding>, 
/**
 * Who waits for it.
 */
global: boolean, projects: Array<string>, };

export type Approvals = { waiting: Array<ApprovalRequest>, given: Array<Approval>, };

export type ArmComparison = { verdict: TestVerdict, 
/**
 * These three count cases.
 */
better: number, worse: number, same: number, 
/**
 * How often equal versions would differ this much.
 */
p: number, };

/**
 * What came of asking an agent's model to choose.
 */
export type Asked = { agent_name: string, 
/**
 * It is then the first match, with the model's reason. None if the reply named no candidate.
 */
choice: string | null, reply: string, };

export type Asset = { name: string, size: number, media_type: string, 
/**
 * Where one that the run made is kept.
 */
path?: string, };

/**
 * Its diff is `diff` with `to: "update"`.
 */
export type AvailableUpdate = { id: string, name: string, source_id: string, from: string, 
/**
 * None if it was deleted upstream; applying that keeps the skill and marks it.
 */
to: string | null, moved_to: string | null, 
/**
 * What its source calls it now. It keeps its name here.
 */
renamed_to: string | null, 
/**
 * The latest of the commits that changed it, newest first. Only a repository has any.
 */
commits: Array<Commit>, commit_count: number, 
/**
 * The author's `version` before and after, if the update has another.
 */
declared_from: string | null, declared_to: string | null, changed_files: number, 
/**
 * The files in which it conflicts with the user's draft, own version or changes in place.
 */
conflicts: Array<string>, 
/**
 * If so, it will wait for approval.
 */
asks_for_more: MoreRights | null, 
/**
 * Those that the user has not accepted, or if it is not installed, that the current version lacks.
 */
new_findings: Array<Finding>, 
/**
 * The user's own version is based on it, so it will be merged into the draft.
 */
merges: boolean, 
/**
 * The projects, by id, whose pins keep them where they are.
 */
pinned: Array<string>, pinned_globally: boolean, 
/**
 * The skills of its source that it now needs, and that are added, installed or updated with it.
 */
brings: Array<string>, 
/**
 * Its files that are only Git LFS pointers.
 */
warnings: Array<Problem>, };

export type Budget = { limit: number, 
/**
 * Can be above `limit`: some agents list every name regardless.
 */
used: number, 
/**
 * What the listing would take if nothing had to give way.
 */
wanted: number, unit: BudgetUnit, };

/**
 * Tokens are by the agent's own rough count.
 */
export type BudgetUnit = "characters" | "tokens";

/**
 * What was said around a call. Long texts are cut.
 */
export type CallDetail = { 
/**
 * False once the agent has deleted the record.
 */
available: boolean, request: string | null, arguments: string | null, 
/**
 * Why it failed, or else the agent's last answer to the request.
 */
result: string | null, };

export type Cases = { cases: Array<TestCase>, 
/**
 * Each with its file and line.
 */
problems: Array<Problem>, };

export type CasesAdded = { 
/**
 * All that were given, also those that it had already.
 */
cases: Array<TestCase>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

/**
 * A hint to look again.
 */
export type Change = { "kind": "state" } | { "kind": "draft", name: string, } | { "kind": "disk" };

export type ChangedFolder = { name: string, folder: string, project: string | null, project_id: string | null, 
/**
 * The version that it was last given.
 */
version: string, 
/**
 * The files of that version that differ now, or are gone.
 */
files: Array<string>, 
/**
 * A version that it cannot take, because that conflicts with these changes.
 */
conflicts_with: string | null, 
/**
 * These very changes were taken into the draft, and wait for it to be published.
 */
in_draft: boolean, };

/**
 * What people and agents have done in agents' folders.
 */
export type Changes = { changed: Array<ChangedFolder>, new: Array<NewFolder>, 
/**
 * The folders that could not be looked at.
 */
problems: Array<Problem>, };

export type Check = { kind: CheckKind, 
/**
 * The criterion, text, pattern, path or tool.
 */
value: string, negated: boolean, 
/**
 * The file to look in, in place of the answer; for a tool, a text that its input has.
 */
within: string | null, };

export type CheckKind = "judged" | "contains" | "matches" | "file_exists" | "tool_used" | "script";

export type CheckedText = { 
/**
 * None while the header cannot be read.
 */
fields: Fields | null, body: string, 
/**
 * The line of the file that the body starts at, from 1.
 */
body_line: number, 
/**
 * What an agent is given when the skill is active.
 */
prompt: string, 
/**
 * For each agent that cuts long descriptions.
 */
lengths: Array<DescriptionLength>, problems: Array<Problem>, };

/**
 * Skills that a model may mix up.
 */
export type Clash = { kind: ClashKind, 
/**
 * The trigger, or the words that weigh most in both descriptions.
 */
shared: Array<string>, skills: Array<ClashingSkill>, };

export type ClashKind = "near_identical" | "shared_trigger" | "competing";

export type Clashes = { conflicts: Array<Clash>, };

export type ClashingSkill = { name: string, description: string, };

/**
 * What kind of problem it is. Scripts rely on these names.
 */
export type Code = "access" | "adopted_twin" | "agent_broken_header" | "agent_byte_order_mark" | "agent_failed" | "agent_folder_moved" | "agent_long_name" | "agent_no_description" | "agent_no_header" | "agent_no_name" | "agent_not_found" | "agent_not_map" | "agent_not_text" | "agent_not_utf8" | "agent_option" | "agent_repeated_key" | "agent_unclosed_header" | "agent_unreadable" | "already_connected" | "already_sent" | "already_undone" | "ambiguous_header" | "ambiguous_project" | "ambiguous_source" | "ambiguous_team" | "answer_lost" | "approved" | "asset_too_large" | "awaits_review" | "base_withdrawn" | "behind" | "behind_team" | "being_written" | "blank_before_header" | "body_too_large" | "bom" | "broken_link" | "broken_reference" | "cancelled" | "cannot_edit" | "cannot_publish" | "case_left_out" | "certificate" | "change_the_secret" | "changed_by_hand" | "changed_outside" | "changed_since" | "changed_upstream" | "changes_conflict" | "check_failed" | "clean_file_kept" | "client_id_needed" | "client_secret_needed" | "codex_config_unusable" | "codex_per_project" | "codex_switch_stale" | "command_not_found" | "compatibility_too_long" | "config_unusable" | "confirmation_needed" | "conflict_markers" | "connection_expired" | "connection_missing" | "connection_undeclared" | "connection_withheld" | "connects" | "copies_differ" | "core_is_global" | "credential_read" | "damaged" | "damaged_bundle" | "damaged_version" | "database" | "database_damaged" | "dead_path" | "denied" | "described_by_body" | "description_cut" | "description_too_long" | "differs_from_adopted" | "digest" | "disabled" | "disk_faulty" | "diverged" | "draft_changed" | "draft_kept" | "draft_missing" | "draft_not_kept" | "duplicate_key" | "edited_meanwhile" | "editor_failed" | "empty" | "empty_description" | "empty_file" | "empty_remote" | "empty_request" | "encoded_blob" | "entry_changed" | "entry_missing" | "entry_outdated" | "entry_stays" | "entry_taken" | "entry_unwanted" | "error_output" | "estimate" | "exists" | "extra_skill" | "faulty_header" | "file_missing" | "file_name_case" | "file_too_large" | "files_changed" | "flagged" | "flagged_left_out" | "flat_file" | "folder_away" | "folder_unreadable" | "forked" | "gave_way" | "git" | "git_failed" | "git_missing" | "given_up" | "handoff_expired" | "handoff_refused" | "header_ends_early" | "header_ignored" | "header_too_deep" | "header_too_large" | "held_back" | "held_by_run" | "hidden_by_header" | "hidden_by_policy" | "hidden_by_setting" | "hidden_characters" | "hidden_until_paths" | "history_incomplete" | "host_key" | "in_the_way" | "insecure_url" | "internal" | "invalid_address" | "invalid_answer" | "invalid_asset" | "invalid_cases" | "invalid_data" | "invalid_handoff" | "invalid_header" | "invalid_index" | "invalid_input" | "invalid_launch" | "invalid_lock" | "invalid_manifest" | "invalid_model" | "invalid_name" | "invalid_output" | "invalid_path" | "invalid_project" | "invalid_remote" | "invalid_request" | "invalid_secret" | "invalid_server" | "invalid_setting" | "invalid_settings" | "invalid_source" | "invalid_stage" | "invalid_team_skill" | "invalid_token" | "invalid_url" | "invalid_value" | "invalid_variable" | "io" | "joined" | "kept_in_backup" | "kept_in_git" | "keyring_failed" | "keyring_locked" | "last_copy" | "left_out" | "lfs_pointer" | "lfs_unavailable" | "library_damaged" | "library_mended" | "library_missing" | "link_dangling" | "link_failed" | "link_in_git" | "link_missing" | "link_outdated" | "link_refused" | "link_unwanted" | "linked_file" | "listed_as" | "listed_twice" | "little_history" | "local_file_kept" | "lock_outdated" | "lock_stays" | "login_dropped" | "long_body" | "loose_header" | "lost_snapshot" | "lost_version" | "manual_only" | "mcp_failed" | "merged" | "misplaced_key" | "missing_bundle" | "missing_tool" | "model_failed" | "moved" | "moved_aside" | "moved_off" | "name_in_use" | "name_mismatch" | "name_only" | "name_repeated" | "name_style" | "name_taken" | "name_taken_in_team" | "names_only" | "needs_approval" | "needs_unattended" | "nested_description" | "nested_left_out" | "nested_skill" | "newer_format" | "no_agent" | "no_cases" | "no_conditional_writes" | "no_conflict" | "no_credentials" | "no_description" | "no_draft" | "no_endpoints" | "no_failures" | "no_file_manager" | "no_fix" | "no_folder" | "no_header" | "no_home" | "no_image" | "no_keyring" | "no_manual_only" | "no_mcp_config" | "no_name" | "no_occasion" | "no_original" | "no_project" | "no_proposal" | "no_reason" | "no_remote" | "no_review" | "no_session" | "no_skill_file" | "no_skills" | "no_source" | "no_stages" | "no_such_bucket" | "no_such_path" | "no_such_ref" | "no_team" | "no_tools" | "no_update" | "not_a_bucket" | "not_a_folder" | "not_a_library" | "not_a_map" | "not_a_server" | "not_a_string" | "not_a_team" | "not_a_working_folder" | "not_allowed" | "not_approved" | "not_asked" | "not_compared" | "not_declared" | "not_delivered" | "not_for_agent" | "not_for_servers" | "not_found" | "not_global" | "not_held_back" | "not_in_library" | "not_in_source" | "not_in_stage" | "not_installed" | "not_listable" | "not_logged_in" | "not_on_path" | "not_opened" | "not_own_agent" | "not_portable" | "not_previewed" | "not_published" | "not_set_aside" | "not_shared" | "not_synced" | "not_text" | "not_undoable" | "not_unmanaged" | "nothing_chosen" | "nothing_to_approve" | "nothing_to_merge" | "nothing_to_purge" | "nothing_to_resume" | "nothing_to_send" | "nothing_to_undo" | "offline" | "one_alias" | "original_updated" | "other_base" | "output_missing" | "outputs_too_large" | "over_budget" | "overlapping_home" | "overridden" | "path_rewritten" | "paths_rewritten" | "personal_remote" | "pin_overridden" | "pinned" | "piped_download" | "placeholder_description" | "port_taken" | "port_unavailable" | "private_file" | "private_skills" | "program_failed" | "program_not_found" | "project_exists" | "project_missing" | "provider_failed" | "purge_incomplete" | "purged_elsewhere" | "purged_file" | "push_refused" | "rate_limited" | "remote_busy" | "remote_exists" | "remote_unreadable" | "removal_overruled" | "renamed" | "renumbered" | "repaired" | "repeat" | "repeated_input" | "repeated_stage" | "required_off" | "required_tools" | "reserved_name" | "review_changed" | "review_ended" | "rewound_remote" | "run_ended" | "run_left_files" | "run_refused" | "run_timed_out" | "saw_outside" | "scan_expired" | "scripts" | "secret" | "secret_held_back" | "secret_in_address" | "secret_in_library" | "secret_in_server" | "secret_in_text" | "secret_in_version" | "secret_left" | "see_also" | "server" | "server_changed" | "server_crashed" | "server_folder_missing" | "server_invalid_answer" | "server_not_approved" | "server_off" | "server_timed_out" | "server_unauthorized" | "server_unreachable" | "set_aside" | "set_in_environment" | "settings_tracked" | "shadowed" | "shadows_builtin" | "shared_trigger" | "sibling_needed" | "sibling_renamed" | "sibling_replaced" | "sibling_undeclared" | "sign_in_denied" | "sign_in_refused" | "sign_in_timed_out" | "similar_description" | "skill_too_large" | "skipped" | "skipped_folder" | "stage_busy" | "stage_failed" | "stage_waits" | "state_recovered" | "still_declared" | "still_global" | "still_held" | "still_needed" | "team_ahead" | "team_list" | "team_skill" | "test_limit" | "text_not_found" | "text_repeated" | "timed_out" | "token_alive" | "token_needed" | "token_refused" | "too_deep" | "too_large" | "too_many_files" | "tool_not_approved" | "tool_timed_out" | "tools" | "tools_changed" | "tree_mismatch" | "trial_stopped" | "tried_twice" | "trying_draft" | "twin_names" | "unapproved_code" | "unauthorized" | "unchanged" | "unclosed_header" | "undeclared_in_stage" | "unfinished" | "unknown_agent" | "unknown_asset" | "unknown_branch" | "unknown_connection" | "unknown_endpoint" | "unknown_field" | "unknown_file" | "unknown_group" | "unknown_input" | "unknown_key" | "unknown_model" | "unknown_operation" | "unknown_project" | "unknown_provider" | "unknown_question" | "unknown_records" | "unknown_reference" | "unknown_remote" | "unknown_request" | "unknown_review" | "unknown_route" | "unknown_run" | "unknown_set" | "unknown_skill" | "unknown_source" | "unknown_stage" | "unknown_test" | "unknown_tool" | "unknown_version" | "unpublished" | "unreadable" | "unreadable_settings" | "unreadable_upstream" | "unresolved" | "unresolved_conflict" | "unsafe_path" | "unsafe_skill" | "unseen_triggers" | "unsent" | "unsupported" | "untrusted_project" | "upgrade_due" | "usage" | "utf16" | "variable_taken" | "variable_unset" | "varies" | "vendored_out_of_sight" | "version_unavailable" | "versions_differ" | "window" | "withdrawn" | "write_refused" | "written_behind_link" | "wrong_file_name" | "wrong_folder" | "wrong_host" | "wrong_method" | "wrong_origin" | "wrong_region" | "yaml_alias" | "yaml_invalid" | "yaml_recovered" | "other";

export type Collected = { 
/**
 * The set-aside folders that are deleted.
 */
folders: Array<string>, 
/**
 * Those that stay.
 */
set_aside: Array<SetAside>, 
/**
 * How many unfinished files and folders are removed.
 */
leftovers: number, 
/**
 * How many git objects are packed.
 */
packed: number, 
/**
 * A dry run cannot tell what packing saves, and leaves that out.
 */
freed_bytes: number, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type Commit = { id: string, subject: string, author: string, 
/**
 * Seconds since 1970.
 */
time: number, };

/**
 * A skill of the same source that a chosen one refers to.
 */
export type Companion = { name: string, path: string, 
/**
 * The name of the skill that refers to it.
 */
of: string, 
/**
 * More than a "see also".
 */
needed: boolean, 
/**
 * Whether `add` takes it.
 */
taken: boolean, };

export type Companions = { companions: Array<Companion>, };

export type Composed = { text: string, parts: Array<PromptPart>, required_tools: Array<string>, 
/**
 * Those of them that are not at hand.
 */
missing_tools: Array<string>, 
/**
 * By OpenAI's o200k_base tokenizer, so an estimate for other vendors' models.
 */
tokens: number, };

/**
 * A side is None if it deleted the file, or if the file is binary.
 */
export type ConflictSides = { mine: string | null, theirs: string | null, binary: boolean, 
/**
 * `theirs` has what the user was typing when the window closed, and `mine` another program's edit.
 */
typing: boolean, };

/**
 * An account that is connected, or that something asks for.
 */
export type Connection = { name: string, title: string, state: ConnectionState, 
/**
 * Where its secret is now. None if it has none.
 */
place: SecretPlace | null, 
/**
 * How it was connected. None if it never was, though its variable may be set.
 */
method: ConnectionMethod | null, 
/**
 * The environment variable that hands it to an agent, and that can supply it.
 */
variable: string, 
/**
 * Whose it is, as the provider last said.
 */
account: string | null, 
/**
 * To connect it the same way again.
 */
setup: ConnectionSetup, 
/**
 * Revoking it also ends the token at the provider.
 */
revokes_at_provider: boolean, 
/**
 * The enabled skills that name it.
 */
skills: Array<string>, projects: Array<string>, };

export type ConnectionMethod = "token" | "browser" | "device" | "environment";

/**
 * All of a connection that is not secret. An address that is given replaces the provider's.
 */
export type ConnectionSetup = { 
/**
 * A [`Provider::id`]. By default the connection's name, if that is one.
 */
provider: string | null, 
/**
 * A provider's own installation, such as GitHub Enterprise. Without a provider, an OAuth issuer
 * that publishes its endpoints.
 */
server: string | null, variable: string | null, client_id: string | null, scopes: Array<string>, 
/**
 * The loopback port that the browser returns to.
 */
port: number | null, authorize_url: string | null, token_url: string | null, device_url: string | null, revoke_url: string | null, 
/**
 * Answers a GET with success if it gets a good bearer token.
 */
test_url: string | null, };

export type ConnectionState = "connected" | "missing" | "expired";

export type Connections = { connections: Array<Connection>, providers: Array<Provider>, 
/**
 * Without one, secrets can only come from environment variables.
 */
keyring: boolean, };

export type Contradiction = { first: string, second: string, why: string, };

/**
 * What an agent's model says of two skills' instructions.
 */
export type Contradictions = { agent_name: string, reason: string, 
/**
 * Only those whose words are really in the two skills.
 */
points: Array<Contradiction>, 
/**
 * None if the reply said neither, or quoted nothing that is there.
 */
contradict: boolean | null, };

/**
 * How much of one agent's room for a description is used.
 */
export type DescriptionLength = { agent: string, length: number, limit: number, };

export type Diff = { 
/**
 * None if there is nothing earlier.
 */
from: string | null, to: string, files: Array<FileDiff>, };

/**
 * An added line has no `old` number, and a removed line no `new` one. A carriage return stays in `text`.
 */
export type DiffLine = { old: number | null, new: number | null, text: string, };

/**
 * Whether an operation did what its wording says, undid it, or did it again.
 */
export type Direction = "did" | "undid" | "redid";

export type Draft = { name: string, path: string, 
/**
 * That is a folder of the user's own.
 */
own_folder: boolean, 
/**
 * The source of the skill that it is based on.
 */
source: string | null, files: Array<DraftFile>, 
/**
 * It differs from the version that it would follow.
 */
changed: boolean, 
/**
 * The label of that version.
 */
follows: string | null, next_version: string, 
/**
 * Files that a merge could not settle. They hold the user's side, and block publishing.
 */
conflicts: Array<string>, used_by: Array<Usage>, };

export type DraftFile = { path: string, executable: boolean, hash: string, change: FileChange | null, 
/**
 * Why it stays out of versions and snapshots, if it does.
 */
private: Problem | null, };

export type DraftStarted = { name: string, path: string, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type DraftState = { id: string, time: number, 
/**
 * Those that differ from the state before, and by how many lines.
 */
files: Array<string>, added: number, removed: number, 
/**
 * The version that has these very files.
 */
version: string | null, 
/**
 * The draft has these very files now.
 */
current: boolean, };

export type DraftStates = { states: Array<DraftState>, 
/**
 * There are earlier ones.
 */
more: boolean, };

export type DraftText = { path: string, text: string, };

export type DraftsLinked = { names: Array<string>, 
/**
 * The folder of the first.
 */
path: string, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type EditedText = { text: string, };

export type EntryChange = { action: LinkAction, server: string, path: string, };

export type EntryState = "registered" | "missing" | "theirs" | "unreadable";

export type Exported = { path: string, files: Array<string>, 
/**
 * Of the private files that a draft's export leaves out.
 */
warnings: Array<Problem>, };

export type FieldValue = string | Array<string>;

/**
 * A header's values as written: empty where the key is absent.
 */
export type Fields = { name: string, description: string, title: string, category: string, icon: string, author: string, version: string, license: string, access: string, priority: string, triggers: Array<string>, required_tools: Array<string>, allowed_tools: Array<string>, connects: Array<string>, };

export type FileChange = "added" | "changed" | "removed";

export type FileContent = { 
/**
 * Exactly as stored, line endings included. None if the file is not text, or too large to show.
 */
text: string | null, 
/**
 * A `data:` URL, if the file is an image.
 */
image: string | null, size: number, executable: boolean, hash: string, };

export type FileDiff = { path: string, change: FileChange, binary: boolean, 
/**
 * It is text, but too long to compare, alone or with the files before it. It has no hunks.
 */
too_large: boolean, 
/**
 * It may hold a secret, so an agent or a script gets none of its lines.
 */
held_back: boolean, 
/**
 * The new state of the execute bit, if that changed.
 */
executable: boolean | null, added: number, removed: number, hunks: Array<Hunk>, };

export type FilePurged = { name: string, path: string, 
/**
 * The labels of those that had it.
 */
versions: Array<string>, snapshots: number, 
/**
 * The addresses and paths that it is known to have reached.
 */
gone_to: Array<string>, 
/**
 * Where it stays, as a local file.
 */
stays: Array<string>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

/**
 * A local file that a publish can take in.
 */
export type FileToPublish = { path: string, folder: string, bytes: number, included: boolean, 
/**
 * It looks like it holds credentials, or ignore rules exclude it. It goes in only if it is named.
 */
private: boolean, };

export type Finding = { 
/**
 * `hidden_characters`, `piped_download`, `credential_read` or `encoded_blob`.
 */
rule: string, path: string, line: number, excerpt: string, };

/**
 * How much of a description the model gets. It is `omitted` by a setting, and `dropped` for lack of room.
 */
export type Fit = "whole" | "cut" | "dropped" | "omitted";

/**
 * An operation that mends a problem, ready to be called.
 */
export type Fix = { kind: FixKind, operation: string, request: unknown, move_aside: boolean, 
/**
 * Show these first, then call the operation with their trees as [`super::Consent::Trees`].
 */
approves: Array<ApprovalRequest>, };

export type FixKind = "connect" | "forget_connection" | "approve" | "vendor" | "update_project" | "stop_trying" | "clear_stage" | "declare_connection" | "repair" | "move_aside" | "adopt" | "turn_global_off" | "unpin" | "enable" | "sync_project" | "undeclare" | "approve_server" | "review_tools" | "skip_merge" | "accept_list" | "stop_sharing" | "take_latest" | "send_for_review" | "sync" | "approve_unattended" | "forget_project" | "keep_edits" | "discard_edits" | "merge_original" | "install" | "turn_global_on" | "declare" | "give_to_agent" | "publish" | "roll_back" | "allow_file" | "add" | "purge" | "leave_out" | "compare";

/**
 * A working folder that has something to give to a publish.
 */
export type FolderToPublish = { folder: string, project_id: string | null, 
/**
 * As [`ChangedFolder::files`].
 */
changed: Array<string>, 
/**
 * Its changes, and its local files that are `included`, are part of this publish.
 */
taken: boolean, };

export type Folders = { folders: Array<WorkingFolder>, set_aside: Array<SetAside>, 
/**
 * Files of the skill's versions that stay as they are in each folder, and never show as changed.
 */
marked_local: Array<string>, };

export type Found = { name: string, description: string, category: string, 
/**
 * Its folder or file in the source; `.` for the root.
 */
path: string, plugin: string | null, tree: string, nested: boolean, 
/**
 * Part of what `add` takes by default.
 */
selected: boolean, status: FoundStatus, 
/**
 * The id of another skill in the Library with this name.
 */
same_name: string | null, 
/**
 * How many hints its review has.
 */
findings: number, };

export type FoundPreview = { body: string, files: Array<string>, review: Review, };

export type FoundProject = { path: string, skills: Array<string>, };

/**
 * Compared with what the Library has from this source.
 */
export type FoundStatus = "new" | "changed" | "same";

export type HandedSkill = { name: string, version: string, 
/**
 * Neither built in nor shared to the bucket.
 */
private: boolean, 
/**
 * The bucket did not have it yet.
 */
uploaded: boolean, };

export type HandoffApplied = { skills: Array<ReceivedSkill>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

/**
 * It never holds a signed URL: those are in the file alone.
 */
export type HandoffCreated = { path: string, 
/**
 * Seconds since 1970.
 */
expires: number, skills: Array<HandedSkill>, dry_run: boolean, warnings: Array<Problem>, };

/**
 * An agent that can be started with no terminal.
 */
export type HeadlessAgent = { id: string, name: string, 
/**
 * Its program is on `PATH`.
 */
found: boolean, };

export type History = { 
/**
 * Newest first.
 */
versions: Array<Version>, 
/**
 * Versions of other skills of this name, which can be pinned and compared too.
 */
shadowed: Array<Version>, used_by: Array<Usage>, };

export type Hunk = { header: string, lines: Array<DiffLine>, };

export type Input = { id: string, description: string, default: string | null, };

/**
 * What a skill can be given.
 */
export type Inputs = { 
/**
 * The header's `argument-hint`.
 */
hint: string | null, arguments: Array<string>, 
/**
 * If it is an MCP server.
 */
tools: Array<ToolInputs>, };

export type LinkAction = "create" | "move" | "remove";

export type LinkChange = { action: LinkAction, skill: string, path: string, };

export type ListedSkill = { 
/**
 * What the agent calls it.
 */
name: string, 
/**
 * It ships with the agent.
 */
agent_builtin: boolean, 
/**
 * Its name in the Library, if Skillyard put it there.
 */
managed_as: string | null, 
/**
 * It comes from a project's folder, not from a global one.
 */
in_project: boolean, 
/**
 * Its file, by the path that the agent finds it at.
 */
path: string | null, 
/**
 * The whole description, as the agent reads it. None if it is inside the agent's program.
 */
description: string | null, 
/**
 * Its entry in the listing.
 */
text: string, fit: Fit, 
/**
 * What it takes of the budget, in the budget's unit; 0 without a budget.
 */
cost: number, 
/**
 * Of its entry, which every request carries.
 */
tokens: number, 
/**
 * Of its file, which is loaded when the skill is used.
 */
tokens_on_use: number | null, };

/**
 * Something in a working folder that is no part of its version. A folder stands for all that is in it.
 */
export type LocalFile = { path: string, is_folder: boolean, bytes: number, };

export type Log = { operations: Array<LoggedOperation>, more: boolean, };

export type LoggedOperation = { id: number, 
/**
 * Seconds since 1970.
 */
time: number, 
/**
 * The name of the operation that was called.
 */
action: string, actor: Actor, summary: string, wording: Wording, direction: Direction, 
/**
 * The first few skills that it touched.
 */
skills: Array<string>, undone: boolean, undoable: boolean, 
/**
 * Set if it started an agent.
 */
run: Run | null, 
/**
 * Who changed what, if it received from a team.
 */
from_team: Array<TeamChange>, };

export type ManifestJson = { manifest: unknown, };

export type Match = { name: string, description: string, enabled: boolean, 
/**
 * 1 for a trigger, and else between 0 and 1.
 */
score: number, 
/**
 * It is one of several at the top that are too close to tell apart.
 */
toss_up: boolean, reason: string, wording: Wording, };

/**
 * An estimate of what a model would pick.
 */
export type Matches = { 
/**
 * Best first.
 */
matches: Array<Match>, 
/**
 * A sentence model compared meanings too.
 */
semantic: boolean, asked?: Asked, };

export type MergeConflict = { name: string, path: string, };

/**
 * The two differ only in `conflicts`, where each has its own side.
 */
export type MergedTyping = { typed: string, outside: string, conflicts: Array<Hunk>, };

/**
 * What a version asks for beyond what was approved.
 */
export type MoreRights = { access: Access | null, tools: Array<string>, required_tools: Array<string>, connects: Array<string>, 
/**
 * Its scripts, if no approved version had any.
 */
scripts: Array<string>, };

/**
 * A skill in an agent's folder that Skillyard does not manage, and was not told to leave alone.
 */
export type NewFolder = { name: string, description: string, folder: string, project: string | null, project_id: string | null, 
/**
 * The user has no skill of their own by this name, so it can become their version 1.
 */
can_be_own: boolean, 
/**
 * It is in no agent's folder, but beside the user's own folders that are drafts, and can become one too.
 */
beside_drafts: boolean, };

/**
 * Skills that have arrived in a source since it was added, and were neither added nor dismissed.
 */
export type NewInSource = { source: Source, skills: Array<NewInSourceSkill>, };

export type NewInSourceSkill = { name: string, description: string, };

/**
 * In order of precedence.
 */
export type Origin = "custom" | "team" | "imported" | "builtin";

/**
 * What a write did, or in a dry run would do.
 */
export type Outcome = { 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type OutputFile = { path: string, 
/**
 * Its start. None if it is not text.
 */
text: string | null, };

export type Overview = { 
/**
 * False until the user accepts the welcome screen or installs something.
 */
welcomed: boolean, 
/**
 * Enabled skills that are global or declared by a project.
 */
active: Array<string>, updates: number, sources: Array<Source>, 
/**
 * The categories that Skillyard knows. Skills may declare others.
 */
categories: Array<string>, home: string, user_home: string, version: string, };

/**
 * `kind` is its type, or the values that it can have.
 */
export type Parameter = { name: string, kind: string, required: boolean, description: string, };

/**
 * Each case weighs the same. The 95% interval counts cases, not runs.
 */
export type PassRate = { rate: number, low: number, high: number, cases: number, 
/**
 * Means for one run. Some agents count no tokens in a run that is stopped.
 */
tokens: number | null, seconds: number, };

export type Patch = { 
/**
 * For `git apply`, at the top of the source's repository.
 */
patch: string, 
/**
 * By their paths there.
 */
files: Array<FileDiff>, source: string, 
/**
 * The source is a repository, so a branch can be pushed.
 */
can_push: boolean, };

/**
 * Something that agents may change through `skillyard mcp`, once the user allows it.
 */
export type Permission = "install" | "edit" | "publish";

export type Permissions = { allowed: Array<Permission>, };

export type Phase = "signing_in" | "fetching" | "reading" | "unpacking" | "testing" | "asking";

/**
 * Something wrong or worth knowing. A failed operation answers with one too.
 */
export type Problem = { code: Code, severity: Severity, message: string, 
/**
 * The next step; may be empty.
 */
hint: string, wording: Wording, 
/**
 * The name of the skill that it is about.
 */
skill: string | null, path: string | null, line: number | null, 
/**
 * `fix_text` can mend it.
 */
fixable: boolean, fixes: Array<Fix>, 
/**
 * The single faults behind a refusal that has several.
 */
details: Array<Problem>, };

export type Problems = { problems: Array<Problem>, };

export type Progress = { phase: Phase, done: number, total: number | null, sign_in: SignInStep | null, };

export type Project = { id: string, path: string, 
/**
 * If it is in a git worktree, the same folder in the main checkout.
 */
worktree_of: string | null, 
/**
 * Its manifest is there and can be read.
 */
available: boolean, skills: Array<ProjectSkill>, 
/**
 * In the manifest's order.
 */
stages: Array<Stage>, 
/**
 * The id of the stage that its links are narrowed to.
 */
stage: string | null, inputs: Array<Input>, 
/**
 * The connections that a run is handed.
 */
connects: Array<string>, 
/**
 * The addresses that a sync would fetch from for the first time. Ask before you sync.
 */
new_sources: Array<string>, 
/**
 * It has a `skills-lock.json` with skills that it does not declare.
 */
importable: boolean, 
/**
 * The addresses that importing it would fetch from.
 */
import_sources: Array<string>, 
/**
 * The folders that its links go into.
 */
folders: Array<string>, 
/**
 * Skills in those folders that Skillyard does not manage.
 */
unmanaged: Array<string>, problems: Array<Problem>, };

export type ProjectSkill = { name: string, description: string, pin: string | null, 
/**
 * The version that is linked, `draft` while trying one, or None if none is.
 */
version: string | null, 
/**
 * The latest version, in the Library, of the skill that the project has.
 */
latest: string | null, 
/**
 * The version in the lock, even if the Library lacks it.
 */
locked: string | null, vendored: boolean, 
/**
 * A teammate can get the locked version.
 */
portable: boolean, 
/**
 * Of the version that the project has, or waits for.
 */
rights: Rights, 
/**
 * Agents see it in every stage.
 */
global: boolean, 
/**
 * Every label that it can be pinned to, newest first.
 */
versions: Array<string>, };

export type Projects = { projects: Array<Project>, };

export type PromptPart = { 
/**
 * None for the base prompt.
 */
skill: string | null, text: string, required_tools: Array<string>, };

export type Proposed = { branch: string, repository: string, 
/**
 * Where to open a pull request, if the host is a known one.
 */
url: string | null, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

/**
 * A service whose endpoints and habits Skillyard knows.
 */
export type Provider = { id: string, title: string, 
/**
 * Where a person makes a token to paste.
 */
token_page: string | null, 
/**
 * Where a person registers an OAuth client.
 */
client_page: string, 
/**
 * What to register there.
 */
redirect: string, scopes: Array<string>, methods: Array<ConnectionMethod>, 
/**
 * Those of them for which it demands a client secret.
 */
needs_client_secret: Array<ConnectionMethod>, };

export type PublishPreview = { 
/**
 * The latest tests of exactly these files.
 */
tests: Array<TestResult>, name: string, 
/**
 * The number that it would get.
 */
version: string, tree: string, diff: Diff, 
/**
 * Any error blocks publishing; an unchanged draft has one with the code `unchanged`.
 */
problems: Array<Problem>, 
/**
 * The id of the skill that a first publish would shadow.
 */
shadows: string | null, 
/**
 * Set if it takes over from someone else's version what waits for approval there. Then nobody moves
 * without consent to its tree.
 */
approval: ApprovalRequest | null, moves: Array<Usage>, stays: Array<Usage>, 
/**
 * The working folders that have changes or local files.
 */
folders: Array<FolderToPublish>, 
/**
 * The local files of those that are taken.
 */
local: Array<FileToPublish>, };

export type Published = { name: string, version: string, 
/**
 * The files that the version before did not have.
 */
added: Array<string>, 
/**
 * The working folders whose changes it took.
 */
taken_from: Array<string>, moved: Array<Usage>, stayed: Array<Usage>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type PullRequest = { branch: string, 
/**
 * The page that opens it, if the git host names one.
 */
url: string | null, summary: string, changes: Array<Wording>, 
/**
 * Its branch was deleted without a merge.
 */
closed: boolean, };

/**
 * What a running agent waits for the user to answer.
 */
export type Question = { id: number, run: number, agent: string, project_id: string, stage: string | null, text: string, 
/**
 * If there are any, the answer must be one of them.
 */
options: Array<string>, 
/**
 * Set if it is a write that waits. The answer is then `yes`, or other arguments as a JSON object.
 */
write: WaitingWrite | null, };

export type Questions = { questions: Array<Question>, };

export type ReceivedSkill = { name: string, version: string, downloaded: boolean, };

export type Remote = { name: string, url: string, 
/**
 * A team's, which gets only what is shared to it. Otherwise the user's own, which gets everything.
 */
team: boolean, 
/**
 * The open window syncs it by itself.
 */
background: boolean, 
/**
 * A sync was undone, so the window leaves it alone until the user syncs.
 */
paused: boolean, 
/**
 * Changes here may wait to be sent.
 */
unsent: boolean, 
/**
 * Of the last sync that worked, in seconds since 1970.
 */
synced_at: number | null, 
/**
 * Why the last sync failed.
 */
problem: Problem | null, 
/**
 * From the last sync by hand, or a later one in the background.
 */
warnings: Array<Problem>, };

export type RemoteSynced = { name: string, 
/**
 * The names of the skills that changed here.
 */
received: Array<string>, 
/**
 * The names of the skills that changed there.
 */
sent: Array<string>, 
/**
 * What was done to the Library, as one operation.
 */
outcome: Outcome | null, problem: Problem | null, };

export type Remotes = { remotes: Array<Remote>, 
/**
 * Some process is syncing now.
 */
syncing: boolean, };

export type Renamed = { name: string, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type RequestResult = { text: string, should_match: boolean, 
/**
 * It is kept outside the skill, and so is never shared.
 */
private: boolean, from: Verdict | null, to: Verdict, };

/**
 * How two versions of a skill do on its saved requests, among the enabled skills.
 */
export type RequestResults = { 
/**
 * None if there is nothing earlier.
 */
from: string | null, to: string, requests: Array<RequestResult>, };

export type Resolution = "mine" | "theirs" | { "text": string };

export type Review = { scripts: Array<string>, allowed_tools: Array<string>, hosts: Array<string>, 
/**
 * Hints, not a verdict.
 */
findings: Array<Finding>, };

/**
 * What a version asks for. The agent, not Skillyard, enforces permissions as it runs.
 */
export type Rights = { access: Access, 
/**
 * Its `allowed-tools`, which an agent lets it use without asking.
 */
tools: Array<string>, required_tools: Array<string>, connects: Array<string>, };

export type Run = { 
/**
 * Its number in the log.
 */
id: number, project: string, project_id: string, stage: string | null, agent: string, 
/**
 * Seconds since 1970.
 */
started: number, duration_ms: number | null, state: RunState, exit_code: number | null, signal: number | null, 
/**
 * The project's or the stage's.
 */
skills: Array<RunSkill>, connections: Array<string>, 
/**
 * What the agent last said of its task.
 */
status: TaskStatus | null, call_count: number, };

/**
 * A use of one of the run's tools. Long texts are cut.
 */
export type RunCall = { time: number, tool: string, arguments: string, 
/**
 * None until it has answered.
 */
result: string | null, failed: boolean, };

/**
 * A line for a shell.
 */
export type RunCommand = { agent: string, command: string, };

export type RunCommands = { commands: Array<RunCommand>, };

export type RunDetail = { task: Task, global_skills: Array<RunSkill>, 
/**
 * Oldest first.
 */
calls: Array<RunCall>, 
/**
 * By the agent's own records, oldest first.
 */
skill_calls: Array<SkillCall>, 
/**
 * Its number in the log.
 */
id: number, project: string, project_id: string, stage: string | null, agent: string, 
/**
 * Seconds since 1970.
 */
started: number, duration_ms: number | null, state: RunState, exit_code: number | null, signal: number | null, 
/**
 * The project's or the stage's.
 */
skills: Array<RunSkill>, connections: Array<string>, 
/**
 * What the agent last said of its task.
 */
status: TaskStatus | null, call_count: number, };

export type RunKind = "trigger" | "task";

export type RunOutcome = "passed" | "failed" | "error";

export type RunSkill = { name: string, version: string, 
/**
 * None for a draft.
 */
tree: string | null, 
/**
 * What the agent lists it as, if another skill has its name.
 */
listed_as: string | null, };

/**
 * `stopped` is by a signal; `lost` means that Skillyard itself was killed.
 */
export type RunState = "running" | "succeeded" | "failed" | "stopped" | "timed_out" | "lost";

export type RunStep = { 
/**
 * None for something that the model said, which is then the `output`.
 */
tool: string | null, 
/**
 * The skill that this step loads.
 */
skill: string | null, input: string, output: string, failed: boolean, };

export type RunTranscript = { steps: Array<RunStep>, answer: string, 
/**
 * Those that it made or changed.
 */
files: Array<OutputFile>, 
/**
 * For each check, what the judge or the script said.
 */
evidence: Array<string>, };

export type Saved = { hash: string, };

export type Scan = { id: string, source: Source, found: Array<Found>, skipped: Array<Skipped>, warnings: Array<Problem>, };

/**
 * A token or a client secret. It can be read from JSON, but is never written to it or to `Debug` output.
 */
export type Secret = string;

export type SecretPlace = "keyring" | "environment";

export type SentSkill = { name: string, 
/**
 * The team's numbers of the versions that went, or in a dry run would go.
 */
sent: Array<string>, 
/**
 * The files that any of those has.
 */
files: Array<string>, 
/**
 * The user's versions that wait, for the network or for a merge.
 */
unsent: Array<string>, };

export type SentenceModel = { 
/**
 * The two models that `use_model` downloads.
 */
name: string, english_name: string, download_bytes: number, downloaded: boolean, 
/**
 * The folder of the model in use. None while matching goes by words alone.
 */
folder: string | null, };

/**
 * A file's exact bytes.
 */
export type ServedContent = { media_type: string, 
/**
 * `content` is in Base64, as the file is not UTF-8 text.
 */
binary: boolean, content: string, };

export type ServedFile = { path: string, size: number, sha256: string, };

export type ServedSkill = { name: string, 
/**
 * Every key of its SKILL.md's header, as a YAML parser reads it.
 */
header: unknown, files: Array<ServedFile>, };

export type ServedSkills = { skills: Array<ServedSkill>, more: boolean, };

/**
 * A version of a skill that stands for an MCP server.
 */
export type Server = { name: string, version: string, 
/**
 * Of its launch and tools, which is what gets approved.
 */
digest: string, enabled: boolean, launch: ServerLaunch, tools: Array<ServerTool>, status: ServerStatus, 
/**
 * When it was last contacted, in seconds since 1970.
 */
checked: number | null, 
/**
 * What lies behind any status but `ready` and `unchecked`.
 */
problem: Problem | null, entries: Array<ServerEntry>, };

/**
 * A server's place in an agent's configuration.
 */
export type ServerEntry = { agent: string, project: string | null, path: string, state: EntryState, };

/**
 * How an MCP server is reached: by `command` or at `url`. It never holds a secret. In a variable, a
 * header or the URL, `{connection:NAME}` stands for that connection's token. In an argument or a
 * variable, `{project}` stands for the folder that the agent works in.
 */
export type ServerLaunch = { 
/**
 * The program, then its arguments.
 */
command: Array<string>, variables: { [key in string]: string }, 
/**
 * Where the command runs, if not in the home folder.
 */
folder: string | null, url: string | null, headers: { [key in string]: string }, 
/**
 * A command gets its token in its usual variable, and a URL as a bearer token.
 */
connection: string | null, };

export type ServerReview = { 
/**
 * Stands for exactly this launch and these tools.
 */
id: string, 
/**
 * The skill's name, or one to suggest.
 */
name: string, launch: ServerLaunch, tools: Array<ServerTool>, };

export type ServerSaved = { name: string, version: string, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type ServerStatus = "unchecked" | "ready" | "tools_changed" | "not_approved" | "connection_missing" | "command_not_found" | "folder_missing" | "unreachable" | "unauthorized" | "crashed" | "timed_out" | "invalid_answer";

export type ServerTool = { name: string, 
/**
 * The server's own words.
 */
description: string, 
/**
 * By the server's annotations. Without any, a tool writes and may destroy.
 */
writes: boolean, destructive: boolean, approved: boolean, 
/**
 * In a review, how it differs from what was approved.
 */
change: FileChange | null, hunks: Array<Hunk>, findings: Array<Finding>, };

export type Servers = { servers: Array<Server>, 
/**
 * Of the enabled ones that are not listed, because their `mcp-server.json` cannot be read.
 */
problems: Array<Problem>, };

/**
 * A working folder that no agent has now. It returns with its skill.
 */
export type SetAside = { name: string, 
/**
 * Where it is now.
 */
path: string, 
/**
 * Where it was.
 */
original: string, project: string | null, version: string, bytes: number, };

export type Severity = "error" | "warning" | "note";

export type Shared = { team: string, skills: Array<SentSkill>, 
/**
 * Set if they went for review.
 */
pull_request: PullRequest | null, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type SharedSkill = { name: string, 
/**
 * The user's versions that the team does not have yet.
 */
unsent: Array<string>, 
/**
 * Its latest version went as a pull request that is not merged.
 */
reviewed: boolean, 
/**
 * Why they cannot go.
 */
held: Problem | null, };

/**
 * The skill listing that an agent gives its model.
 */
export type Sight = { agent: string, agent_name: string, 
/**
 * The agent's version that its rules were checked against. None for an estimate.
 */
checked_version: string | null, 
/**
 * The agent's own rules are not known, so this is a generic listing.
 */
estimate: boolean, project: string | null, stage: string | null, 
/**
 * The model that the budget is for, where that matters.
 */
model: string | null, 
/**
 * The models whose budgets are known, the agent's default first. Empty where it does not matter.
 */
models: Array<string>, 
/**
 * The folders that the agent reads skills from, as far as they exist.
 */
folders: Array<string>, 
/**
 * In the agent's order.
 */
skills: Array<ListedSkill>, 
/**
 * The names of skills in those folders that are not listed. `problems` says why.
 */
unlisted: Array<string>, 
/**
 * `[…]` stands for text that is inside the agent's program.
 */
text: string, 
/**
 * Of the whole listing, the text behind each `[…]` included.
 */
tokens: number, 
/**
 * It is OpenAI's, so counts are estimates for other vendors' models.
 */
tokenizer: string, 
/**
 * None if the agent sets no limit.
 */
budget: Budget | null, problems: Array<Problem>, };

/**
 * What the user must do for a sign-in to go on.
 */
export type SignInStep = { url: string, 
/**
 * To be typed at that address.
 */
user_code: string | null, };

export type SiteChange = "added" | "updated" | "unchanged";

export type SiteExported = { 
/**
 * The path of its `index.json`.
 */
index: string, skills: Array<SiteSkill>, 
/**
 * The names that an earlier export listed and this one does not.
 */
removed: Array<string>, dry_run: boolean, warnings: Array<Problem>, };

export type SiteSkill = { name: string, version: string, digest: string, change: SiteChange, };

export type Skill = { 
/**
 * Tells apart skills of one name.
 */
id: string, name: string, title: string, description: string, icon: string | null, category: string, category_inferred: boolean, category_chosen: boolean, origin: Origin, 
/**
 * The address of an imported skill's source, or of a team's remote.
 */
source: string | null, source_id: string | null, 
/**
 * Its folder in that source.
 */
source_path: string | null, 
/**
 * The name of a team skill's remote, or the end of its address if only a project's lock points there.
 */
team: string | null, 
/**
 * A team's skill of which no version stands. Only pins get it.
 */
withdrawn: boolean, 
/**
 * The teams that get its new versions.
 */
shared_with: Array<string>, 
/**
 * The marketplace plugin that it belongs to.
 */
plugin: string | null, 
/**
 * The latest version's label, or `draft` if it was never published.
 */
version: string, declared_version: string | null, 
/**
 * Flags belong to the name, so all three are false for a shadowed skill.
 */
installed: boolean, enabled: boolean, global: boolean, 
/**
 * Only the user can call it, not the model.
 */
manual: boolean, 
/**
 * The agents that were chosen for it. Empty for the default ones.
 */
chosen_agents: Array<string>, favourite: boolean, tags: Array<string>, sets: Array<string>, 
/**
 * The user's own. MCP and HTTP are not told it.
 */
note: string, 
/**
 * The version that the global link is held at.
 */
pinned: string | null, triggers: Array<string>, required_tools: Array<string>, access: Access, 
/**
 * The id of the skill that this name resolves to instead.
 */
shadowed_by: string | null, 
/**
 * The id of the next skill in line for this name.
 */
shadows: string | null, has_draft: boolean, 
/**
 * The draft differs from the latest version.
 */
draft_changed: boolean, 
/**
 * A working folder of it had changes when it was last looked at.
 */
changed: boolean, nested: boolean, update_available: boolean, gone_upstream: boolean, 
/**
 * Agents would miss it as it is.
 */
has_errors: boolean, 
/**
 * How many hints its review has.
 */
findings: number, };

export type SkillCall = { id: string, skill: string, agent: string, agent_name: string, time: number, 
/**
 * The folder that the agent worked in.
 */
project: string | null, version: string | null, failed: boolean, by_user: boolean, in_subagent: boolean, };

export type SkillDetail = { body: string, files: Array<string>, executable: Array<string>, tree: string, fields: Fields, inputs: Inputs, rights: Rights, problems: Array<Problem>, 
/**
 * The agents that get it.
 */
agents: Array<string>, 
/**
 * They were chosen for this skill, and are not just the default ones.
 */
own_agents: boolean, used_by: Array<Usage>, 
/**
 * The skills in the Library that it cannot do without.
 */
needs: Array<string>, 
/**
 * The enabled skills that cannot do without it.
 */
needed_by: Array<string>, 
/**
 * Tells apart skills of one name.
 */
id: string, name: string, title: string, description: string, icon: string | null, category: string, category_inferred: boolean, category_chosen: boolean, origin: Origin, 
/**
 * The address of an imported skill's source, or of a team's remote.
 */
source: string | null, source_id: string | null, 
/**
 * Its folder in that source.
 */
source_path: string | null, 
/**
 * The name of a team skill's remote, or the end of its address if only a project's lock points there.
 */
team: string | null, 
/**
 * A team's skill of which no version stands. Only pins get it.
 */
withdrawn: boolean, 
/**
 * The teams that get its new versions.
 */
shared_with: Array<string>, 
/**
 * The marketplace plugin that it belongs to.
 */
plugin: string | null, 
/**
 * The latest version's label, or `draft` if it was never published.
 */
version: string, declared_version: string | null, 
/**
 * Flags belong to the name, so all three are false for a shadowed skill.
 */
installed: boolean, enabled: boolean, global: boolean, 
/**
 * Only the user can call it, not the model.
 */
manual: boolean, 
/**
 * The agents that were chosen for it. Empty for the default ones.
 */
chosen_agents: Array<string>, favourite: boolean, tags: Array<string>, sets: Array<string>, 
/**
 * The user's own. MCP and HTTP are not told it.
 */
note: string, 
/**
 * The version that the global link is held at.
 */
pinned: string | null, triggers: Array<string>, required_tools: Array<string>, access: Access, 
/**
 * The id of the skill that this name resolves to instead.
 */
shadowed_by: string | null, 
/**
 * The id of the next skill in line for this name.
 */
shadows: string | null, has_draft: boolean, 
/**
 * The draft differs from the latest version.
 */
draft_changed: boolean, 
/**
 * A working folder of it had changes when it was last looked at.
 */
changed: boolean, nested: boolean, update_available: boolean, gone_upstream: boolean, 
/**
 * Agents would miss it as it is.
 */
has_errors: boolean, 
/**
 * How many hints its review has.
 */
findings: number, };

export type SkillPart = "description" | "instructions";

export type SkillSet = { name: string, skills: Array<string>, in_use: boolean, };

export type SkillSets = { sets: Array<SkillSet>, };

export type SkillUses = { name: string, 
/**
 * The Library has a skill of this name.
 */
managed: boolean, 
/**
 * None if it has none, and no agent that gets it keeps records that Skillyard can read.
 */
uses: number | null, 
/**
 * How many of those the user asked for by name.
 */
by_user: number, 
/**
 * Calls that failed, which are no uses.
 */
failed: number, last_used: number | null, by_agent: { [key in string]: number }, 
/**
 * Without the uses whose text was that of no version.
 */
by_version: { [key in string]: number }, 
/**
 * By the known project that the agent worked in, or else by its folder.
 */
by_project: { [key in string]: number }, 
/**
 * The names of the agents that get it, and whose use is not known.
 */
unknown_for: Array<string>, };

export type Skills = { skills: Array<Skill>, };

export type Skipped = { path: string, reason: string, wording: Wording, };

export type Source = { id: string, kind: SourceKind, label: string, address: string, commit: string | null, };

/**
 * `elsewhere` is a folder on another of the user's machines.
 */
export type SourceKind = "local" | "git" | "download" | "index" | "project" | "elsewhere" | "adopted";

export type Stage = { id: string, goal: string, skills: Array<string>, timeout_ms: number | null, };

export type StageOutputs = { stage: string, 
/**
 * The run that made them. None if the stage was never finished.
 */
run: number | null, outputs: Record<string, unknown>, };

export type Suggestion = { name: string, description: string, 
/**
 * What to give to `scan` or `add`.
 */
source: string, installs: number | null, };

export type Suggestions = { suggestions: Array<Suggestion>, };

export type Synced = { remotes: Array<RemoteSynced>, };

/**
 * What the agent was given to do, and what it reported.
 */
export type Task = { 
/**
 * With its references filled in.
 */
goal: string, 
/**
 * The references that had no value, and stay in the goal as written.
 */
unresolved: Array<string>, inputs: { [key in string]: string }, assets: Array<Asset>, earlier_stages: Array<StageOutputs>, note: string, outputs: Record<string, unknown>, };

export type TaskStatus = "in_progress" | "blocked" | "done" | "failed";

/**
 * A team as of the last sync.
 */
export type Team = { 
/**
 * The name of its remote.
 */
name: string, url: string, 
/**
 * The user lets its list install skills.
 */
accepted: boolean, 
/**
 * The groups that the user has chosen.
 */
my_groups: Array<string>, 
/**
 * Those and all that skills are marked for.
 */
groups: Array<string>, skills: Array<TeamSkill>, 
/**
 * The user's skills whose new versions go to it.
 */
sharing: Array<SharedSkill>, 
/**
 * The withdrawals and marks that go with the next sync.
 */
waiting: Array<TeamRequest>, 
/**
 * It is a git repository.
 */
can_review: boolean, 
/**
 * Every change goes by pull request.
 */
review: boolean, 
/**
 * The user's, until they are merged or dismissed.
 */
pull_requests: Array<PullRequest>, problems: Array<Problem>, };

export type TeamChange = { 
/**
 * Of the team's skill.
 */
id: string, name: string, 
/**
 * None for a skill that is new here.
 */
from: string | null, version: string, 
/**
 * `from` was withdrawn, by `author`, and `notes` is the reason.
 */
withdrew: boolean, author: string, notes: string, };

export type TeamRequest = { name: string, summary: string, wording: Wording, };

export type TeamSkill = { 
/**
 * Its [`super::Skill::id`].
 */
id: string, name: string, 
/**
 * The latest version that stands. None if all are withdrawn.
 */
version: string | null, author: string, 
/**
 * Groups, and `everyone`.
 */
installed_for: Array<string>, 
/**
 * Of those whom it is installed for.
 */
required: boolean, 
/**
 * It is marked for everyone, or for a group of the user's.
 */
for_me: boolean, };

/**
 * A team's latest version of a skill, and one place that lacks it.
 */
export type TeamUpdate = { 
/**
 * Of the team's skill.
 */
id: string, name: string, team: string, version: string, author: string, notes: string, time: number, 
/**
 * The tree that the place has. None until a sync has brought the version.
 */
from: string | null, tree: string, 
/**
 * Why it is not there, with the fix.
 */
offer: Problem, };

export type TeamUpdates = { updates: Array<TeamUpdate>, problems: Array<Problem>, };

export type Teams = { teams: Array<Team>, };

/**
 * What a new skill starts with.
 */
export type Template = "steps" | "reference" | "script" | "review" | "blank";

export type TestArm = { 
/**
 * A version, `draft`, `proposal` or `none`. A draft that was published since has that version.
 */
version: string, 
/**
 * Neither the draft nor a version has these files now.
 */
outdated: boolean, 
/**
 * These three count runs.
 */
passed: number, failed: number, errors: number, triggers: PassRate | null, tasks: PassRate | null, };

/**
 * With `should_trigger` it is a trigger case, and with checks a task. It can be both.
 */
export type TestCase = { prompt: string, name: string | null, should_trigger: boolean | null, 
/**
 * What a good result is like, for the judge.
 */
expected: string | null, 
/**
 * Of the skill's files, those that the agent starts with.
 */
files: Array<string>, checks: Array<Check>, 
/**
 * The skill's file that has it. None for a private one.
 */
file: string | null, };

export type TestOptions = { model?: string | null, 
/**
 * How often each case is run on each arm. By default 3.
 */
runs?: number | null, 
/**
 * The agent is started at most this often, judging included.
 */
limit?: number | null, only?: RunKind | null, 
/**
 * Trigger cases run without the user's other skills.
 */
alone: boolean, 
/**
 * Tasks get the user's MCP servers, and the connections that the skill names.
 */
connect: boolean, 
/**
 * For one run, in seconds.
 */
timeout?: number | null, 
/**
 * How many runs go at once. By default 3.
 */
jobs?: number | null, 
/**
 * The [`TestPlan::approval`] that the user has agreed to.
 */
approval?: string | null, };

export type TestPlan = { agent_name: string, versions: Array<string>, triggers: number, tasks: number, runs: number, 
/**
 * The most that the agent is started besides, to judge or to propose.
 */
questions: number, 
/**
 * What this test cannot show.
 */
notes: Array<Problem>, 
/**
 * What would run though somebody else wrote it.
 */
unapproved: Array<Problem>, 
/**
 * Stands for exactly that.
 */
approval: string | null, };

export type TestResult = { id: number, time: number, agent: string, agent_name: string, model: string | null, 
/**
 * The same for tests with the same cases.
 */
cases_id: string, 
/**
 * The cases have changed since.
 */
other_cases: boolean, alone: boolean, planned: number, finished: number, 
/**
 * Why it ended early, if that is known.
 */
stopped: Problem | null, arms: Array<TestArm>, 
/**
 * Of the second arm against the first.
 */
comparison: ArmComparison | null, notes: Array<Problem>, 
/**
 * These three are left out of a list of tests.
 */
cases: Array<TestCase>, runs: Array<TestRun>, proposal: Diff | null, };

export type TestRun = { 
/**
 * From 1.
 */
number: number, 
/**
 * Places in the test's cases and arms.
 */
case: number, arm: number, kind: RunKind, outcome: RunOutcome, 
/**
 * The skill that the agent chose. Of a task, the one under test if it was among them.
 */
picked: string | null, 
/**
 * For each check whether it holds. None if it was not made.
 */
met: Array<boolean | null>, error: Problem | null, 
/**
 * How many tool calls the agent's permissions refused.
 */
refused: number, model: string | null, tokens: number | null, seconds: number, };

export type TestVerdict = "better" | "worse" | "not_enough_runs";

export type Tested = { plan: TestPlan, 
/**
 * None in a dry run.
 */
result: TestResult | null, };

export type TestedConnection = { name: string, 
/**
 * The provider accepted the token. False if there is no address to ask at.
 */
verified: boolean, account: string | null, };

export type Tests = { 
/**
 * Newest first.
 */
tests: Array<TestResult>, problems: Array<Problem>, };

export type Tidied = { plan: TidyPlan, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type TidyKind = "look_alike" | "one_project" | "least_used";

/**
 * What would bring an agent's listing within its budget.
 */
export type TidyPlan = { agent: string, agent_name: string, 
/**
 * As it is now. None if the agent sets no limit.
 */
budget: Budget | null, 
/**
 * What the listing takes after all steps, in the budget's unit.
 */
after: number, steps: Array<TidyStep>, problems: Array<Problem>, };

export type TidyStep = { skill: string, kind: TidyKind, 
/**
 * Where it moves to. Any other step makes it manual-only.
 */
project: string | null, reason: string, wording: Wording, saves: number, };

export type TokenCost = { 
/**
 * Of its name and description, which every request carries. Each agent adds a few of its own.
 * It is 0 for a manual-only skill.
 */
listed: number, 
/**
 * Of its SKILL.md.
 */
on_use: number, tokenizer: string, };

export type ToolInputs = { name: string, parameters: Array<Parameter>, };

/**
 * What an answer can go stale with.
 */
export type Topic = "records" | "drafts" | "draft_summaries" | "folders" | "disk";

export type Unattended = { skills: Array<WriteSkill>, 
/**
 * Those that a run is handed.
 */
connections: Array<string>, 
/**
 * An unattended run would start.
 */
approved: boolean, };

/**
 * Identical copies of one skill.
 */
export type Unmanaged = { name: string, description: string, paths: Array<string>, 
/**
 * Where it was installed from, if another tool recorded that or the Library has the very same skill.
 */
source: string | null, 
/**
 * The version in the Library that it is the same as.
 */
version: string | null, 
/**
 * Other agents' folders of this name in the same scope, with other content. The user has to choose.
 */
differs_from: Array<string>, 
/**
 * Agents get another skill of this name from Skillyard. Adopted by its path, it shows as changes to that.
 */
differs_from_installed: boolean, 
/**
 * What stays out of the version, such as `.env` and `node_modules`.
 */
local: Array<string>, };

export type UnmanagedSkills = { skills: Array<Unmanaged>, skipped: Array<Skipped>, 
/**
 * Folders that agents have worked in, which have skills and are no known projects.
 */
projects: Array<FoundProject>, };

export type Updated = { updated: Array<AvailableUpdate>, 
/**
 * The names of the drafts that changes were merged into.
 */
merged: Array<string>, conflicts: Array<MergeConflict>, 
/**
 * The names of the installed skills whose agents do not get the new version. A warning says why.
 */
undelivered: Array<string>, new: Array<NewInSource>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };

export type Updates = { updates: Array<AvailableUpdate>, 
/**
 * Sources that could not be checked, and skills that can no longer be read upstream.
 */
problems: Array<Problem>, new: Array<NewInSource>, 
/**
 * The skills whose last update was applied and has not reached agents, each with the reasons.
 */
behind: Array<Problem>, 
/**
 * Whether sources were ever checked. Until then, having no updates says nothing.
 */
checked: boolean, };

/**
 * One scope that gets a skill: a project, or without one the global folders.
 */
export type Usage = { project: string | null, project_id: string | null, pin: string | null, trying_draft: boolean, 
/**
 * The version that is linked, `draft` while trying one, or None if none is.
 */
version: string | null, 
/**
 * That version's tree, which tells it from a namesake's of the same number.
 */
tree: string | null, links: Array<string>, };

export type UseHistory = { 
/**
 * Oldest first, up to this one. A week starts on Monday, in UTC.
 */
weeks: Array<WeekOfUse>, 
/**
 * Newest first.
 */
calls: Array<SkillCall>, };

/**
 * How often skills were used, by the agents' own records.
 */
export type Uses = { 
/**
 * False once the user has switched it off. Nothing is then known.
 */
counting: boolean, 
/**
 * The time of the oldest record that was ever read.
 */
since: number | null, 
/**
 * The agents whose use can be known.
 */
read: Array<AgentRecords>, 
/**
 * The names of the default agents whose use cannot.
 */
unknown_for: Array<string>, 
/**
 * The most used first.
 */
skills: Array<SkillUses>, problems: Array<Problem>, };

export type Verdict = { 
/**
 * It matches if it should, and does not if it should not.
 */
passed: boolean, 
/**
 * Its place among the matches, from 1.
 */
rank: number | null, 
/**
 * The best match, if that is another skill.
 */
beaten_by: string | null, };

export type Version = { version: string, origin: Origin, tree: string, notes: string, author: string, 
/**
 * Seconds since 1970.
 */
time: number, latest: boolean, 
/**
 * The label of the built-in, imported or team version that it is based on.
 */
based_on: string | null, 
/**
 * As [`super::Skill::team`], for a team's version.
 */
team: string | null, 
/**
 * Also for a version of the user's own that a team has withdrawn.
 */
withdrawn: Withdrawal | null, 
/**
 * Some of its files were damaged, and no copy of them was found.
 */
lost: boolean, 
/**
 * The number that it was published as, if another machine had taken that.
 */
renumbered_from: string | null, };

/**
 * Whether agents see a skill, and why not.
 */
export type Visibility = { name: string, project: string | null, stage: string | null, agents: Array<AgentVisibility>, };

export type WaitingWrite = { tool: string, 
/**
 * All of them, as JSON, with connections' secrets blanked out.
 */
arguments: string, };

export type WeekOfUse = { start: number, uses: number, };

export type Withdrawal = { reason: string, by: string, time: number, };

/**
 * English templates with `{name}` slots, and the slots' values, so that a front end can translate.
 */
export type Wording = { message: string, hint: string, values: { [key in string]: string }, 
/**
 * The wordings of those values that are our own words too.
 */
quoted?: { [key in string]: Wording }, };

/**
 * A real folder that agents read a skill from.
 */
export type WorkingFolder = { path: string, 
/**
 * Where its files are, if `path` is the user's own link.
 */
target: string | null, project: string | null, project_id: string | null, 
/**
 * The version that it was last given.
 */
version: string, 
/**
 * The names of the agents that read it, there or through one of `links`.
 */
agents: Array<string>, links: Array<string>, vendored: boolean, 
/**
 * As [`ChangedFolder::files`].
 */
changed: Array<string>, local: Array<LocalFile>, 
/**
 * Why it could not be looked at.
 */
problem: Problem | null, };

/**
 * A skill of a project that may write, at the version that a run gets.
 */
export type WriteSkill = { name: string, version: string, tree: string, rights: Rights, 
/**
 * Its MCP tools that write.
 */
tools: Array<string>, 
/**
 * For unattended runs.
 */
approved: boolean, };

export type Written = { name: string, 
/**
 * Of the whole draft, as it is now. Any error blocks publishing.
 */
problems: Array<Problem>, 
/**
 * The logged operation, to undo it by. None in a dry run, or if no state changed.
 */
operation: number | null, changed: boolean, dry_run: boolean, summary: string, wording: Wording, direction: Direction, 
/**
 * Working folders, and links to them.
 */
links: Array<LinkChange>, 
/**
 * MCP servers in agents' configurations.
 */
entries: Array<EntryChange>, warnings: Array<Problem>, 
/**
 * Places that could not be written. Everything else was done.
 */
failures: Array<Problem>, };
