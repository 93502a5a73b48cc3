use crate::arguments::examples;
use crate::print::{self, Page, dim, good, plain, strong};
use crate::session::{Done, Session, at_terminal};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use skillyard_core::api::{self, Actor, Permission};
use std::process::ExitCode;

#[derive(Args)]
#[command(after_help = examples(&["mcp register claude-code", "mcp allow install edit", "mcp status"]))]
pub struct Mcp {
    /// Without one, serves MCP on standard input and output
    #[command(subcommand)]
    action: Option<McpAction>,
}

#[derive(Subcommand)]
enum McpAction {
    /// Show which agents have the server, and what they may change
    Status,
    /// Let agents change skills too
    Allow(Permissions),
    /// Take that back, from running agents too
    Deny(Permissions),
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
                print::failure(error.problem(), false);
                ExitCode::FAILURE
            })),
            Some(McpAction::Status) => status(session),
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
            let purpose = "This waits for an MCP client; Ctrl-C ends it. To give it to your agents:";
            Page::stderr().with(|page| page.next(purpose, &["mcp", "register"])).print()?;
        }
        skillyard_server::serve_mcp(session.serving(Actor::Agent)?, Vec::new())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn status(session: &Session) -> Done {
    let found = session.read(api::GetPermissions {})?;
    session.answer(&found, |page| {
        page.line([plain("Agents may list, search, match and read skills.")]);
        page.columns(Permission::ALL.map(|it| {
            [
                strong(it.name()),
                if found.allowed.contains(&it) { good("allowed") } else { dim("not allowed") },
            ]
        }));
    })
}
