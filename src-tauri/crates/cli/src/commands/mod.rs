//! The commands. A variant's comment is its line in the help.

mod add;
mod adopt;
mod agents;
mod answer;
mod approve;
mod browse;
mod cases;
mod changes;
mod clean;
mod connect;
mod connections;
mod draft;
mod drafts;
mod flags;
mod folders;
mod forget;
mod handoff;
mod health;
mod labels;
mod lint;
mod matching;
mod mcp;
mod merge;
mod privacy;
mod project;
mod prompt;
mod propose;
mod publish;
mod remote;
mod rename;
mod requests;
mod run;
mod serve;
mod server;
mod share;
mod shell;
mod show;
mod site;
mod source;
mod stage;
mod status;
mod sync;
mod team;
mod test;
mod tidy;
mod update;
mod usage;
mod versions;
mod why;

use crate::arguments::Flags;
use crate::session::{Done, Session};

/// Those after the `;` need no library, and so create none.
macro_rules! commands {
    (
        $($(#[$attribute:meta])* $name:ident($arguments:ty),)*;
        $($(#[$plain_attribute:meta])* $plain:ident($plain_arguments:ty),)*
    ) => {
        // Only the command that is run has its arguments built.
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command {
            $($(#[$attribute])* $name($arguments),)*
            $($(#[$plain_attribute])* $plain($plain_arguments),)*
        }

        impl Command {
            /// Builds the arguments of all, for the help, the man page and completions.
            pub fn built_in_full(root: clap::Command) -> clap::Command {
                let mut builders = [
                    $(<$arguments as clap::Args>::augment_args,)*
                    $(<$plain_arguments as clap::Args>::augment_args,)*
                ]
                .into_iter();
                root.mut_subcommands(|command| {
                    let build = builders.next().expect("there is one for each variant");
                    let about = command.get_about().cloned().unwrap_or_default();
                    build(command.defer(|built| built)).about(about).long_about(None)
                })
            }

            /// `whole` builds the whole command line, for the commands that describe it.
            pub fn run(self, flags: Flags, whole: fn() -> clap::Command) -> Done {
                match self {
                    $(Self::$name(command) => in_session(flags, |session| command.run(session)),)*
                    $(Self::$plain(command) => command.run(flags, whole()),)*
                }
            }
        }
    };
}

fn in_session(flags: Flags, run: impl FnOnce(&Session) -> Done) -> Done {
    let session = Session::open(flags)?;
    let done = run(&session);
    connect::offer_missing(&session, &session.warnings.take());
    done
}

commands! {
    /// Show what is active, what was edited, and what waits for you
    Status(status::Status),
    /// List the Library's skills, by source
    #[command(alias = "ls")]
    List(browse::List),
    /// Search names, descriptions and instructions
    Search(browse::Search),
    /// Show a skill and its folders, or one of its files
    Show(show::Show),
    /// Show what a skill can run and reach, with hints of anything suspicious
    Review(show::Review),
    /// List the categories, or choose a skill's
    Category(browse::Category),
    /// Show what an agent lists to its model, or compose a system prompt
    Prompt(prompt::Prompt),
    /// Say whether agents see a skill, and if not, why
    Why(why::Why),
    /// Rank skills for a request, as an estimate of what a model would pick
    Match(matching::Match),
    /// Turn matching by meaning on or off
    Model(matching::Model),

    /// Show how often each skill was used, by the agents' own records
    Usage(usage::Usage),
    /// Bring an agent's list of skills within its limit, without removing any
    Tidy(tidy::Tidy),
    /// Let only you call a skill, and not the model
    Manual(tidy::Manual),
    /// Show the enabled skills that a model may mix up
    Conflicts(tidy::Conflicts),
    /// Group skills, and switch a group on or add it to a project
    Set(labels::Set),
    /// Tag a skill
    Tag(labels::Tag),
    /// Show or write your note on a skill
    Note(labels::Note),
    /// Mark skills as favourites, which `tidy` changes last
    #[command(alias = "favorite")]
    Favourite(labels::Favourite),

    /// Import skills from a folder, file, archive, git repository or index
    Add(add::Add),
    /// List well-known repositories of skills, or search skills.sh
    Discover(source::Discover),
    /// Manage skills that are already in agents' folders, without moving them
    Adopt(adopt::Adopt),
    /// Take new upstream versions, and merge them into your edits
    Update(update::Update),
    /// List or remove sources
    Source(source::Source),
    /// Make skills of MCP servers, and check on them
    Server(server::Server),
    /// Write a skill to a folder or a zip
    Export(show::Export),
    /// Write skills as an index that any web server can serve
    Site(site::Site),
    /// Take skills out of the Library
    #[command(alias = "rm")]
    Remove(flags::Remove),

    /// Give skills from the Library to your agents
    Install(flags::Install),
    /// Take skills from agents and forget their settings; they stay in the Library
    Uninstall(flags::Uninstall),
    /// Give disabled skills back to agents, with their changes and local files
    Enable(flags::Enable),
    /// Take skills from agents and keep their settings
    Disable(flags::Disable),
    /// Use skills in all projects, or only in those that declare them
    Global(flags::Global),
    /// Declare the skills that a project needs
    Project(project::Project),
    /// Split a project into steps, and narrow its skills to one
    Stage(stage::Stage),
    /// Show the versions that wait for your approval, or approve them
    Approve(approve::Approve),
    /// Start an agent with the project's or a stage's skills
    Run(run::Run),
    /// List or answer the questions that running agents ask
    Answer(answer::Answer),
    /// Give a project's skills to a sandbox or CI job that has no credentials
    Handoff(handoff::Handoff),
    /// Keep a skill at one version, in a project or globally
    Pin(versions::Pin),
    /// Follow the latest version again
    Unpin(versions::Unpin),
    /// List the agents, and choose which of them get skills
    Agents(agents::Agents),

    /// List what was changed in agents' folders and what is new there, or show the diffs
    Changes(changes::Changes),
    /// Open the folder that agents read a skill from
    Open(folders::Open),
    /// Mark files that a skill rewrites itself, so that they stay and no longer show as changes
    Local(folders::Local),
    /// Throw away the edits in a skill's folders; local files stay
    Revert(folders::Revert),
    /// Take the edits in agents' folders into the draft, or revert them
    Edits(merge::Edits),
    /// Stop managing skills, and leave their folders to the agents
    Forget(forget::Forget),

    /// Connect an account that skills need, with a token or by signing in
    Connect(connect::Connect),
    /// List, test or revoke connections
    Connections(connections::Connections),

    /// Start a skill of your own
    New(draft::New),
    /// Open a skill's draft, starting one if needed
    Edit(draft::Edit),
    /// List a draft's earlier states, or go back to one
    Drafts(drafts::Drafts),
    /// Give a skill another name, keeping its versions, pins, projects and local files
    Rename(rename::Rename),
    /// Start a skill of your own as a copy of another
    Duplicate(rename::Duplicate),
    /// Check a skill, folder or file for what agents would trip on
    Lint(lint::Lint),
    /// List or add the cases that a skill is tested on
    Cases(cases::Cases),
    /// Check, with no agent, that the right requests match a skill; fails on a miss
    Requests(requests::Requests),
    /// Run a skill's cases with a real agent, and tell which of two versions is better
    Test(test::Test),
    /// Have an agent propose a better description or text from a test's failures
    Improve(test::Improve),
    /// Let agents see a draft before it is published
    Try(draft::Try),
    /// Make your edits the next version, which agents get unless it is pinned
    Publish(publish::Publish),
    /// Throw a draft away; undo brings it back
    Discard(draft::Discard),
    /// Merge the original's latest version, or another machine's, into your draft
    Merge(merge::Merge),
    /// Show or resolve the conflicts that a merge left
    Resolve(merge::Resolve),

    /// List, add or remove the remotes of your machines and teams
    Remote(remote::Remote),
    /// Exchange changes with your other machines and your teams
    Sync(sync::Sync),
    /// Send a skill's versions to a team
    Share(share::Share),
    /// Push your change to an imported skill as a branch, for a pull request to its source
    Propose(propose::Propose),
    /// See your teams, choose what they install, and withdraw versions
    Team(team::Team),

    /// Let a file that is held back as a secret leave this computer
    Allow(privacy::Allow),
    /// Take a file out of every version and snapshot of a skill, for good
    Purge(privacy::Purge),

    /// Serve your Library to an agent over MCP, on standard input and output
    Mcp(mcp::Mcp),
    /// Answer HTTP requests from scripts on this computer
    Serve(serve::Serve),

    /// List a skill's versions, and who uses which
    History(versions::History),
    /// Compare two versions, or show what is not published yet
    Diff(versions::Diff),
    /// Publish an old version's content under a new number
    Rollback(publish::Rollback),
    /// List what was done, newest first
    Log(health::Log),
    /// Take back the latest operation, or an earlier one
    Undo(health::Undo),
    /// Check the Library and agents' folders, and fix what is wrong
    Doctor(health::Doctor),
    /// Free disk space, and list or delete set-aside folders; every version stays
    Clean(clean::Clean),
    ;
    /// Print the script that completes commands and flags in your shell
    Completions(shell::Completions),
    /// Print the man page
    Man(shell::Man),
}
