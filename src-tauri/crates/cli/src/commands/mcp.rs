use crate::arguments::examples;
use crate::print::{self, Page, accent, dim, good, plain, short, strong, warn};
use crate::session::{Done, Session};
use crate::terminal::at_terminal;
use crate::words::in_english;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use skillyard_core::api::{self, Actor, EntryState, Permission};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["mcp register claude-code", "mcp allow install edit", "mcp status"]))]
pub struct Mcp {
    #[command(subcommand)]
    action: Option<McpAction>,
}

#[derive(Subcommand)]
enum McpAction {
    /// Show which agents have the server, and what they may change
    Status,
    /// Add the server to agents' configuration
    Register(Agents),
    /// Take it out again
    Unregister(Agents),
    /// Let agents change skills too
    Allow(Permissions),
    /// Take that back, from running agents too
    Deny(Permissions),
}

#[derive(Args)]
struct Agents {
    /// claude-code, codex, gemini-cli, opencode or cursor [default: all that are found]
    #[arg(value_name = "ID", value_delimiter = ',')]
    agents: Vec<String>,
}

#[derive(Args)]
struct Permissions {
    /// What agents may do
    #[arg(required = true, value_name = "WHAT", value_delimiter = ',', value_parser = permission())]
    permissions: Vec<Permission>,
}

fn permission() -> impl TypedValueParser<Value = Permission> {
    PossibleValuesParser::new(Permission::ALL.map(Permission::name))
        .try_map(|name| serde_json::from_value(name.into()))
}

impl Mcp {
    pub fn run(self, session: &Session) -> Done {
        match self.action {
            None => Ok(self.serve(session).unwrap_or_else(|error| {
                // Standard output is the client's, with --json too.
                in_english(|| print::failure(error.problem(), false));
                ExitCode::FAILURE
            })),
            Some(McpAction::Status) => status(session),
            Some(McpAction::Register(Agents { agents })) => {
                let outcome = session.write(api::Register { agents, on: true })?;
                session.changed(&outcome, &outcome, |page| {
                    if outcome.changed && !outcome.dry_run {
                        page.line([dim(t!("Restart the agent, and ask it which skills you have."))]);
                    }
                })
            }
            Some(McpAction::Unregister(Agents { agents })) => {
                session.change(api::Register { agents, on: false })
            }
            Some(McpAction::Allow(Permissions { permissions })) => {
                session.change(api::SetPermissions { permissions, on: true })
            }
            Some(McpAction::Deny(Permissions { permissions })) => {
                session.change(api::SetPermissions { permissions, on: false })
            }
        }
    }

    fn serve(self, session: &Session) -> Done {
        if at_terminal() {
            let purpose = t!("This waits for an MCP client; Ctrl-C ends it. To give it to your agents:");
            Page::stderr().with(|page| page.next(purpose, &["mcp", "register"])).print()?;
        }
        let config = session.serving(Actor::Agent)?;
        skillyard_server::serve_mcp(config.clone(), skillyard_server::run_tools(config))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn status(session: &Session) -> Done {
    let access = session.read(api::GetAgentAccess {})?;
    session.answer(&access, |page| {
        let near = access.registrations.iter().filter(|it| it.found || it.entry.is_some());
        page.columns(near.map(|it| {
            let state = match it.entry.as_ref().map(|entry| entry.state) {
                None => dim(t!("not registered")),
                Some(EntryState::Registered) => good(t!("registered")),
                Some(_) => warn(t!("not in its file; see `skillyard doctor`")),
            };
            [strong(&it.agent), state, dim(it.entry.as_ref().map(|it| short(&it.path)).unwrap_or_default())]
        }));
        page.line([dim(t!("For any other agent:")), accent(&access.command)]);
        page.gap();
        page.line([plain(t!("Agents may always list, search, match and read skills."))]);
        page.columns(Permission::ALL.map(|it| {
            [
                strong(it.name()),
                if access.allowed.contains(&it) { good(t!("allowed")) } else { dim(t!("not allowed")) },
            ]
        }));
    })
}
