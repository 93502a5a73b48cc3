//! Binds each request to its function. A read that looks at both the records and the disk runs `in consistent_read`.

use crate::api::{Code, Topic};
use crate::features::{
    authoring, connections, handoff, headless, maintenance, matching, mcp, organising, preview, projects,
    remotes, runs, skills, sources, testing, usage,
};

use super::Yard;
use crate::api::{self, Operation};
use crate::write::{Call, consistent_read, serving};
use crate::{Options, Result};
use serde_json::Value;

/// A request that a [`Yard`] can run, as every [`Operation`] is.
pub trait Runnable: Operation {
    #[doc(hidden)]
    fn run(self, call: &Call) -> Result<Self::Output>;
}

macro_rules! handlers {
    ($($request:ident => $($function:ident)::+ $(in $guard:ident)?;)*) => {
        $(impl Runnable for api::$request {
            fn run(self, call: &Call) -> Result<Self::Output> {
                let library = call.library();
                let run = |request: Self| $($function)::+(call, request);
                $(let run = |request: Self| $guard(library, || run(request.clone()));)?
                let commits = library.attempts.commits.get();
                let answer = library.repo.for_one_call(|| run(self))?;
                let is_declared = Self::CHANGES.contains(&Topic::Records);
                debug_assert!(is_declared || library.attempts.commits.get() == commits, "{} writes", Self::NAME);
                serving::fit_for_caller(call, answer)
            }
        })*

        /// From the name of an operation and its request, to its answer as JSON text.
        pub fn dispatch(yard: &Yard, name: &str, request: Value, options: &Options) -> Result<String> {
            match name {
                $(api::$request::NAME => {
                    let request: api::$request = serde_json::from_value(request)?;
                    Ok(serde_json::to_string(&yard.run_with(request, options)?)?)
                })*
                _ => refuse!(Code::UnknownOperation, "There is no operation {name}.", "", name = name),
            }
        }
    };
}

handlers! {
    GetOverview => skills::browse::overview;
    List => skills::browse::list;
    Search => skills::browse::search;
    SearchIds => skills::browse::search_ids;
    Show => skills::inspect::show in consistent_read;
    ReadFile => skills::inspect::read_file in consistent_read;
    GetHistory => skills::inspect::history in consistent_read;
    GetDiff => skills::inspect::diff in consistent_read;
    GetReview => skills::inspect::review in consistent_read;
    GiveToAgent => skills::flags::give_to_agent;
    SetManual => organising::manual::set;
    SetTags => organising::labels::set_tags;
    SetFavourite => organising::labels::set_favourite;
    SetNote => organising::labels::set_note;
    ListSets => organising::sets::list;
    SetMembers => organising::sets::set_members;
    UseSet => organising::sets::switch;
    FindClashes => organising::clashes::find;
    PlanTidy => organising::tidy::plan;
    Tidy => organising::tidy::carry_out;
    GetUses => usage::counts::get;
    GetUseHistory => usage::calls::history;
    GetCallDetail => usage::calls::detail;
    SetCounting => usage::switch::set;
    SetCategory => skills::browse::set_category;
    Remove => skills::browse::remove;
    Export => skills::export::export;
    ExportSite => remotes::site::export;
    ScanSource => sources::import::scan;
    PreviewFound => sources::import::preview;
    Add => sources::import::add;
    GetCompanions => sources::import::companions;
    RemoveSource => skills::browse::remove_source;
    CheckUpdates => sources::update::check;
    PendingUpdates => sources::update::pending in consistent_read;
    DismissNew => sources::update::dismiss_new;
    Update => sources::update::apply;
    Featured => sources::discover::featured;
    SearchDirectory => sources::discover::search;
    GetChanges => authoring::changes::list in consistent_read;
    GetFolderDiff => authoring::changes::diff in consistent_read;
    GetFolders => skills::folders::of_skill in consistent_read;
    Revert => authoring::changes::revert;
    TakeChanges => authoring::changes::take;
    MarkLocal => authoring::changes::mark_local;
    FindUnmanaged => sources::adopt::find in consistent_read;
    Adopt => sources::adopt::adopt;
    Forget => projects::forget::forget;
    ListServers => mcp::manage::list in consistent_read;
    GetServer => mcp::manage::get in consistent_read;
    PingServer => mcp::manage::ping;
    ReviewServer => mcp::manage::review;
    AddServer => mcp::manage::add;
    UpdateServer => mcp::manage::update;
    ApproveServer => mcp::manage::approve;
    Install => skills::flags::install;
    Uninstall => skills::flags::uninstall;
    SetEnabled => skills::flags::set_enabled;
    SetGlobal => skills::flags::set_global;
    SetSkillAgents => skills::flags::set_agents;
    Pin => skills::pin::pin;
    ListAgents => skills::agents::list in consistent_read;
    ChooseAgents => skills::agents::choose;
    AddAgent => skills::agents::add;
    AddHome => skills::homes::add;
    RemoveAgent => skills::agents::remove;
    SetAgentCopies => skills::agents::set_copies;
    GetAgentAccess => mcp::access::get in consistent_read;
    Register => mcp::access::register;
    GetPermissions => mcp::access::permissions;
    SetPermissions => mcp::access::permit;
    ListServed => mcp::served::list in consistent_read;
    ReadServed => mcp::served::read in consistent_read;
    ListConnections => connections::manage::list in consistent_read;
    Connect => connections::connect::connect;
    SignIn => connections::connect::sign_in;
    TestConnection => connections::manage::test;
    RevokeConnection => connections::manage::revoke;
    NewSkill => authoring::draft::new;
    Duplicate => authoring::draft::duplicate;
    Rename => remotes::renaming::rename;
    LinkDraft => authoring::own_folder::link;
    ListDraftStates => authoring::states::list in consistent_read;
    RestoreDraft => authoring::states::restore;
    GetDraftTexts => authoring::typing::texts;
    MergeTyping => authoring::typing::merge;
    KeepTyping => authoring::typing::keep;
    GetPatch => authoring::upstream::patch;
    Propose => authoring::upstream::propose;
    Edit => authoring::draft::edit;
    GetDraft => authoring::draft::get in consistent_read;
    DiscardDraft => authoring::draft::discard;
    TryDraft => authoring::draft::try_draft;
    SaveFile => authoring::draft_files::save;
    WriteFile => authoring::draft_write::write;
    AddFile => authoring::draft_files::add;
    RenameFile => authoring::draft_files::rename;
    DeleteFile => authoring::draft_files::delete;
    SetExecutable => authoring::draft_files::set_executable;
    GetConflict => authoring::conflicts::conflict in consistent_read;
    Resolve => authoring::conflicts::resolve;
    MergeOriginal => authoring::conflicts::original;
    SkipMerge => authoring::conflicts::skip;
    CheckText => authoring::text::check;
    SetField => authoring::text::set_field;
    FixText => authoring::text::fix;
    Lint => authoring::text::lint;
    PreviewPublish => authoring::publish::preview in consistent_read;
    Publish => authoring::publish::publish;
    Rollback => authoring::publish::rollback;
    AllowFile => maintenance::secrets::allow;
    Purge => maintenance::secrets::purge;
    ListProjects => projects::view::list in consistent_read;
    GetProject => projects::view::get in consistent_read;
    InitProject => projects::declare::init;
    ForgetProject => projects::declare::forget;
    DeclareSkills => projects::declare::declare;
    UndeclareSkills => projects::declare::undeclare;
    DeclareConnections => projects::editing::set_connects;
    GetManifest => projects::editing::get in consistent_read;
    SaveProject => projects::editing::save;
    SyncProject => projects::sync::sync;
    UpdateProject => projects::sync::update;
    VendorSkills => projects::vendoring::vendor;
    ImportLock => projects::skills_lock::import;
    ListRemotes => remotes::manage::list;
    AddRemote => remotes::manage::add;
    SetRemote => remotes::manage::set;
    RemoveRemote => remotes::manage::remove;
    SyncRemotes => remotes::manage::sync;
    ListApprovals => skills::approve::list in consistent_read;
    Approve => skills::approve::approve;
    ListTeams => remotes::membership::list;
    Share => remotes::share::share;
    Withdraw => remotes::requests::withdraw;
    RestoreWithdrawn => remotes::requests::restore;
    MarkSkills => remotes::requests::mark;
    SetReview => remotes::requests::set_review;
    DismissPull => remotes::requests::dismiss_pull;
    ListTeamUpdates => remotes::news::list;
    CheckTeams => remotes::news::check;
    StopSharing => remotes::share::stop;
    SetMembership => remotes::membership::set_membership;
    UseStage => projects::stage::switch;
    SetStage => projects::stage::set;
    RemoveStage => projects::stage::remove;
    CreateHandoff => handoff::create::create;
    ApplyHandoff => handoff::apply::apply;
    GetRun => runs::inspect::get;
    GetRunCommands => runs::inspect::commands in consistent_read;
    GetUnattended => runs::unattended::get;
    ApproveUnattended => runs::unattended::approve;
    ListQuestions => runs::inspect::questions;
    AnswerQuestion => runs::inspect::answer;
    Compose => skills::prompt::compose in consistent_read;
    GetSight => preview::show::get in consistent_read;
    Why => preview::show::why in consistent_read;
    GetCost => preview::show::cost;
    MatchText => matching::rank::rank;
    FindOverlaps => matching::rank::overlaps;
    GetModel => matching::model::get;
    UseModel => matching::model::start;
    StopModel => matching::model::stop;
    SaveRequest => testing::cases::save_request;
    ForgetRequest => testing::cases::remove;
    GetRequestResults => matching::requests::results;
    RankText => matching::requests::of_text;
    AskMatch => matching::asking::choose;
    AskContradictions => matching::asking::contradictions;
    GetHeadlessAgents => headless::agents;
    GetCases => testing::cases::get;
    AddCases => testing::cases::add;
    ImportCases => testing::importing::import;
    DraftCases => testing::drafting::draft;
    RunTest => testing::running::test;
    Improve => testing::improving::improve;
    ApplyProposal => testing::improving::apply;
    GetTests => testing::results::list;
    GetTest => testing::results::get;
    GetRunTranscript => testing::results::transcript;
    DeleteTest => testing::results::delete;
    Doctor => maintenance::doctor::examine in consistent_read;
    CheckRepository => maintenance::doctor::check_repository in consistent_read;
    Repair => maintenance::doctor::repair;
    Collect => maintenance::collect::collect;
    GetLog => maintenance::activity::log;
    Undo => maintenance::activity::undo;
}
