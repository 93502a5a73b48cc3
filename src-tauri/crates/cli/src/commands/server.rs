use crate::arguments::{Versioned, examples};
use crate::ask;
use crate::print::{self, Page, dim};
use crate::session::{Done, Session};
use crate::words::{hint_of, in_english};
use clap::{Args, Subcommand};
use skillyard_core::api::{self, Actor, Code, FileChange, Problem, ServerLaunch, ServerReview, ServerTool};
use skillyard_core::{Error, Relay, Result};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&[
    "server add files --list -- npx -y @modelcontextprotocol/server-filesystem '{project}'",
    "server add github --url https://api.githubcopilot.com/mcp/ --connection github --read-only",
    "server ping",
    "server update github",
]))]
pub struct Server {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// List the servers, with their status when last contacted
    List,
    /// Show what a server runs, its tools, and the agents' files that name it
    Show {
        /// The server's skill
        #[arg(value_name = "NAME[@VERSION]")]
        server: Versioned,
    },
    /// Make a skill of a server's tools, and give the server to agents
    Add(Add),
    /// Show how a server's tools have changed, and approve them as a new version
    Update(Update),
    /// Let a server that came with a skill, or was edited by hand, run on this machine
    Approve {
        /// The server's skill
        #[arg(value_name = "NAME[@VERSION]")]
        server: Versioned,
    },
    /// Contact a server, or all enabled ones; fails unless each is ready
    Ping {
        /// The server's skill
        #[arg(value_name = "NAME[@VERSION]")]
        server: Option<Versioned>,
    },
    /// Serve a server's approved tools on standard input and output; this is what agents start
    Relay {
        /// The server's skill
        #[arg(value_name = "NAME[@VERSION]")]
        server: Versioned,
        /// The folder that the agent works in [default: the current one]
        #[arg(long, value_name = "DIR")]
        project: Option<PathBuf>,
    },
}

#[derive(Args)]
struct Add {
    /// The name of the skill, and of the server in agents
    name: String,
    /// Its category [default: integrations]
    #[arg(long)]
    category: Option<String>,
    /// When an agent should use it [default: made from the tools' names]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Only for the projects that declare it
    #[arg(long)]
    no_global: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    launch: Launch,
}

#[derive(Args)]
struct Update {
    /// The server's skill
    name: String,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    launch: Launch,
}

#[derive(Args)]
struct Choice {
    /// Approve this tool; can be repeated
    #[arg(long = "tool", value_name = "TOOL")]
    tools: Vec<String>,
    /// Approve the tools that the server marks as read-only
    #[arg(long)]
    read_only: bool,
    /// Approve every tool
    #[arg(long)]
    all_tools: bool,
    /// Only list the tools
    #[arg(long, conflicts_with_all = ["tools", "read_only", "all_tools"])]
    list: bool,
}

#[derive(Args)]
struct Launch {
    /// The server's streamable HTTP address
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// A header for the URL; can be repeated. {connection:NAME} stands for a token
    #[arg(long = "header", value_name = "NAME: VALUE")]
    headers: Vec<String>,
    /// A variable for the command; can be repeated. {connection:NAME} stands for a token
    #[arg(long = "env", value_name = "NAME=VALUE")]
    variables: Vec<String>,
    /// Give the URL this connection's token as a bearer token, or the command its variable
    #[arg(long, value_name = "NAME")]
    connection: Option<String>,
    /// Save values that look like secrets, but are not
    #[arg(long)]
    not_secret: bool,
    /// The command that starts the server. {project} stands for the agent's folder
    #[arg(last = true)]
    command: Vec<String>,
}

impl Launch {
    fn review(self, session: &Session, name: Option<String>) -> Result<ServerReview> {
        // Not a value parser, whose error would repeat a secret.
        let pairs = |texts: Vec<String>, separator, message| {
            let pair = |text: &String| {
                text.split_once(separator).map(|(name, value)| (name.trim().into(), value.trim().into()))
            };
            texts
                .iter()
                .map(pair)
                .collect::<Option<_>>()
                .ok_or_else(|| Error::from(Problem::error(Code::InvalidLaunch, message, "")))
        };
        let launch = ServerLaunch {
            headers: pairs(self.headers, ':', t!("Write each header as 'NAME: VALUE'."))?,
            variables: pairs(self.variables, '=', t!("Write each variable as NAME=VALUE."))?,
            command: self.command,
            url: self.url,
            connection: self.connection,
            folder: None,
        };
        let launch = Some(launch).filter(|launch| *launch != ServerLaunch::default());
        session
            .write(api::ReviewServer { launch, command_line: None, name, not_secret: self.not_secret })
            .map_err(|error| {
                let mut problem = error.into_problem();
                if problem.code == Code::SecretInServer {
                    problem.hint =
                        t!("{hint} If it is no secret, add --not-secret.", hint = hint_of(&problem));
                }
                problem.into()
            })
    }
}

impl Choice {
    fn named(&self, review: &ServerReview) -> Option<Vec<String>> {
        let by_flag = names(review, |tool| self.all_tools || self.read_only && !tool.writes);
        (self.all_tools || self.read_only || !self.tools.is_empty())
            .then(|| [by_flag, self.tools.clone()].concat())
    }
}

fn listed(review: &ServerReview) -> impl Iterator<Item = &ServerTool> {
    review.tools.iter().filter(|tool| tool.change != Some(FileChange::Removed))
}

fn names(review: &ServerReview, is_chosen: impl Fn(&ServerTool) -> bool) -> Vec<String> {
    listed(review).filter(|tool| is_chosen(tool)).map(|tool| tool.name.clone()).collect()
}

fn ask_for_tools(review: &ServerReview, is_ticked: impl Fn(&ServerTool) -> bool) -> Result<Vec<String>> {
    let tools: Vec<_> = listed(review).collect();
    let label =
        |tool: &ServerTool| format!("{} ({})", tool.name, if tool.writes { t!("write") } else { t!("read") });
    let chosen =
        ask::some_of(t!("Approve which tools?"), tools.iter().map(|tool| (label(tool), is_ticked(tool))))?;
    Ok(chosen.into_iter().map(|position| tools[position].name.clone()).collect())
}

/// Shows the tools before a decision. JSON has room for one document only.
fn show_first(session: &Session, review: &ServerReview) -> Result<()> {
    if !session.flags.json {
        Page::stdout().with(|page| page.tools(&review.tools)).with(|page| page.line([dim("")])).print()?;
    }
    Ok(())
}

impl Add {
    fn run(self, session: &Session) -> Done {
        let review = self.launch.review(session, None)?;
        if self.choice.list {
            return session.answer(&review, |page| page.tools(&review.tools));
        }
        let tools = match self.choice.named(&review) {
            Some(tools) => tools,
            None => {
                show_first(session, &review)?;
                if !session.asks() {
                    let hint = t!("Pass --tool NAME, --read-only or --all-tools. --list shows the tools.");
                    return Err(Problem::error(Code::NothingChosen, t!("No tool was chosen."), hint).into());
                }
                ask_for_tools(&review, |tool| !tool.writes)?
            }
        };
        let approved: Vec<_> = review.tools.into_iter().filter(|tool| tools.contains(&tool.name)).collect();
        let saved = session.write(api::AddServer {
            review: review.id,
            name: self.name,
            tools,
            category: self.category,
            description: self.description.unwrap_or_default(),
            no_global: self.no_global,
        })?;
        session.changed(&saved, &saved.outcome, |page| {
            page.gap();
            page.indented(|page| page.tools(&approved));
        })
    }
}

impl Update {
    fn run(self, session: &Session) -> Done {
        let mut review = self.launch.review(session, Some(self.name.clone()))?;
        if self.choice.list {
            return session.answer(&review, |page| page.tools(&review.tools));
        }
        let named = self.choice.named(&review);
        if let Some(named) = &named {
            review.tools.iter_mut().for_each(|tool| tool.approved = named.contains(&tool.name));
        }
        show_first(session, &review)?;
        let tools = match named {
            Some(tools) => tools,
            None if session.asks() => ask_for_tools(&review, |tool| tool.approved)?,
            None => names(&review, |tool| tool.approved),
        };
        let is_unseen = |tool: &ServerTool| tool.change.is_some();
        let is_consented = session.flags.yes || session.flags.approve || session.flags.dry_run;
        if review.tools.iter().any(is_unseen) && !is_consented && !session.asks() {
            let message =
                t!("The tools of {name} have changed, and need a new approval.", name = review.name);
            let hint = t!(
                "--list shows the difference. --yes accepts it, and --approve more rights too. New tools stay out unless you choose them."
            );
            return Err(Problem::error(Code::ToolsChanged, message, hint).into());
        }
        let saved = session.write(api::UpdateServer { review: review.id, name: self.name, tools })?;
        session.changed(&saved, &saved.outcome, |_| {})
    }
}

fn approve(session: &Session, Versioned { skill, version }: Versioned) -> Done {
    let server = session.read(api::GetServer { name: skill.clone(), version: version.clone() })?;
    if !session.flags.json {
        Page::stdout().with(|page| page.server(&api::Server { problem: None, ..server.clone() })).print()?;
    }
    if session.asks() {
        ask::confirm(t!("Let agents start this, with your rights?"), false)?;
    } else if !(session.flags.yes || session.flags.dry_run) {
        let hint = t!("Read what it runs, then approve with --yes.");
        return Err(Problem::error(
            Code::ServerNotApproved,
            t!("{name} was not approved.", name = server.name),
            hint,
        )
        .into());
    }
    session.change(api::ApproveServer { name: skill, version, digest: Some(server.digest) })
}

fn ping(session: &Session, server: Option<Versioned>) -> Done {
    let ping = |name, version| session.write(api::PingServer { name, version });
    let pinged = match server {
        Some(Versioned { skill, version }) => {
            api::Servers { servers: vec![ping(skill, version)?], problems: Vec::new() }
        }
        None => {
            let api::Servers { servers, problems } = session.read(api::ListServers {})?;
            let enabled = servers.into_iter().filter(|server| server.enabled);
            let servers = enabled.map(|server| ping(server.name, None)).collect::<Result<_>>()?;
            api::Servers { servers, problems }
        }
    };
    let problems = pinged.servers.iter().filter_map(|server| server.problem.as_ref());
    let problems: Vec<_> = problems.chain(&pinged.problems).cloned().collect();
    session.verdict(&pinged, &problems, |page| page.servers(&pinged))
}

impl Server {
    pub fn run(self, session: &Session) -> Done {
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let found = session.read(api::ListServers {})?;
                session.answer(&found, |page| page.servers(&found))
            }
            Action::Show { server: Versioned { skill, version } } => {
                let server = session.read(api::GetServer { name: skill, version })?;
                session.answer(&server, |page| page.server(&server))
            }
            Action::Add(add) => add.run(session),
            Action::Update(update) => update.run(session),
            Action::Approve { server } => approve(session, server),
            Action::Ping { server } => ping(session, server),
            Action::Relay { server, project } => {
                let config = session.serving(Actor::CommandLine)?;
                let relay = Relay::new(
                    skillyard_core::Yard::open(config.clone())?,
                    server.skill,
                    server.version,
                    project,
                );
                let Err(error) = relay.and_then(|relay| skillyard_server::serve_relay(config, relay)) else {
                    return Ok(ExitCode::SUCCESS);
                };
                // Standard output is the agent's, with --json too.
                in_english(|| print::failure(error.problem(), false));
                Ok(ExitCode::FAILURE)
            }
        }
    }
}
