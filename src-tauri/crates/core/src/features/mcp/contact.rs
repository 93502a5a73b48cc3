//! Asking a server for its tools, and what to make of the answer.

use super::launch::{Resolved, resolve};
use super::views::review_tools;
use crate::api::{self, Code, FixKind, Phase, Problem, ServerLaunch, ServerStatus};
use crate::deploy::servers::{Check, Definition, Tool, launches};
use crate::library::privacy::{hidden, hidden_in};
use crate::library::{Library, noticing};
use crate::write::Call;
use crate::{Error, Result};
use skillyard_fetch::mcp::{Client, Failure};
use skillyard_skill::{Quotable, Quote};
use std::collections::HashSet;
use std::time::Duration;

const OUTPUT_LINES: usize = 20;

const LINE_CHARS: usize = 300;

const STATUSES: [(Code, ServerStatus); 15] = [
    (Code::ToolsChanged, ServerStatus::ToolsChanged),
    (Code::CommandNotFound, ServerStatus::CommandNotFound),
    (Code::ServerFolderMissing, ServerStatus::FolderMissing),
    (Code::ServerUnreachable, ServerStatus::Unreachable),
    (Code::ServerUnauthorized, ServerStatus::Unauthorized),
    (Code::ServerCrashed, ServerStatus::Crashed),
    (Code::ServerTimedOut, ServerStatus::TimedOut),
    (Code::ServerInvalidAnswer, ServerStatus::InvalidAnswer),
    (Code::ConnectionMissing, ServerStatus::ConnectionMissing),
    (Code::ConnectionExpired, ServerStatus::ConnectionMissing),
    (Code::KeyringFailed, ServerStatus::ConnectionMissing),
    (Code::KeyringLocked, ServerStatus::ConnectionMissing),
    (Code::NoKeyring, ServerStatus::ConnectionMissing),
    // While refreshing a token.
    (Code::Offline, ServerStatus::Unreachable),
    (Code::ProviderFailed, ServerStatus::Unreachable),
];

/// What the server calls itself, and its tools. Nothing that it started runs on afterwards.
pub fn list_tools(call: &Call, launch: &ServerLaunch) -> Result<(String, Vec<Tool>)> {
    let library = call.library();
    let resolved = resolve(library, launch, &library.config.user_home)?;
    call.options.report(Phase::Fetching, 0, None);
    let listing = async {
        let connecting = Client::connect(&resolved.endpoint, &library.config.env, Default::default());
        let client = connecting.await.map_err(|failure| explain(failure, launch, &resolved))?;
        let name = hidden(&client.name(), &resolved.secrets);
        let tools = tools_of(&client, launch, &resolved).await;
        client.close().await;
        Ok((name, tools?))
    };
    let cancelled = async {
        loop {
            call.options.stop_if_cancelled()?;
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listed = runtime.block_on(async {
        tokio::select! { listed = listing => listed, cancelled = cancelled => cancelled }
    });
    // A look-up of a host's name cannot be interrupted.
    runtime.shutdown_background();
    listed
}

pub async fn tools_of(client: &Client, launch: &ServerLaunch, resolved: &Resolved) -> Result<Vec<Tool>> {
    let listed = client.tools().await.map_err(|failure| explain(failure, launch, resolved))?;
    let tools: Vec<_> = listed.into_iter().map(|tool| Tool(hidden_in(tool, &resolved.secrets))).collect();
    // A call goes by name, so it could reach the one that was not approved.
    let mut names = HashSet::new();
    if let Some(twice) = tools.iter().find(|tool| !names.insert(tool.name())) {
        return Err(explain(
            Failure::Invalid(wording!("it lists {tool} twice", tool = twice.name()).quote()),
            launch,
            resolved,
        ));
    }
    Ok(tools)
}

pub fn explain(failure: Failure, launch: &ServerLaunch, resolved: &Resolved) -> Error {
    let server = launches::label_of(launch);
    let clean = |text: &str| hidden(text, &resolved.secrets);
    let cut = |line: &str| line.chars().take(LINE_CHARS).collect::<String>();
    let brief = |mut cause: Quote| {
        cause.rewrite(&|text| cut(&clean(text).split_whitespace().collect::<Vec<_>>().join(" ")));
        cause
    };
    let with_output = |problem: Problem, output: &str| {
        let output = clean(output);
        let lines: Vec<_> = output.trim_end().lines().map(cut).collect();
        let output = lines[lines.len().saturating_sub(OUTPUT_LINES)..].join("\n");
        let detail =
            (!output.is_empty()).then(|| problem!(Code::ErrorOutput, "{output}", "", output = output).note());
        problem.with_details(detail.into_iter().collect())
    };
    match failure {
        Failure::NotStarted(cause) => problem!(
            Code::CommandNotFound,
            "{server} could not be started: {cause}.",
            "Check that its interpreter exists.",
            server = server,
            cause = brief(cause.quote()),
        ),
        Failure::Unreachable(cause) => problem!(
            Code::ServerUnreachable,
            "{server} could not be reached: {cause}.",
            "Check the address, that the server runs, and your proxy settings.",
            server = server,
            cause = brief(cause),
        ),
        Failure::Refused => {
            let hint = if launches::connections_of(launch).is_empty() {
                phrase!("Give it a connection.")
            } else {
                phrase!("The token may have expired, or lack a permission. Connect again.")
            };
            problem!(Code::ServerUnauthorized, "{server} refused the authorisation.", hint, server = server)
        }
        Failure::Crashed { status, output } => {
            let message = phrase!("{server} stopped before it answered ({status}).");
            let hint = phrase!("Check its arguments and variables.");
            with_output(
                problem!(Code::ServerCrashed, message, hint, server = server, status = status),
                &output,
            )
        }
        Failure::TimedOut { seconds, output } => {
            let message = phrase!("{server} did not answer within {seconds} s.");
            let hint =
                phrase!("Check that it is an MCP server. SKILLYARD_FETCH_TIMEOUT sets the seconds to wait.");
            with_output(
                problem!(Code::ServerTimedOut, message, hint, server = server, seconds = seconds),
                &output,
            )
        }
        Failure::Invalid(cause) => problem!(
            Code::ServerInvalidAnswer,
            "{server} did not answer as an MCP server does: {cause}.",
            "Check the command or address. A URL must be for streamable HTTP, which often ends in /mcp.",
            server = server,
            cause = brief(cause),
        ),
    }
    .into()
}

/// Remembers how a contact went. An error that says nothing of the server is passed on.
pub fn record_check(
    library: &Library,
    name: &str,
    definition: &Definition,
    listed: Result<&[Tool]>,
    is_dry_run: bool,
) -> Result<Check> {
    let problem = match listed {
        Ok(tools) => tools_changed(name, definition, tools),
        Err(error) => Some(error.into_problem().about(name)),
    };
    let status = match &problem {
        None => ServerStatus::Ready,
        Some(problem) => match STATUSES.iter().find(|(code, _)| problem.code == *code) {
            Some((_, status)) => *status,
            None => return Err(problem.clone().into()),
        },
    };
    let check = |problem| Check {
        name: name.to_owned(),
        digest: definition.digest(),
        time: (library.config.clock)(),
        status,
        problem,
    };
    // Connections are looked at afresh, and the server was not contacted.
    if !is_dry_run && status != ServerStatus::ConnectionMissing {
        // Error output can hold anything, so it is shown and never stored.
        library.state.put_unlogged(&check(problem.clone().map(|it| it.with_details(Vec::new()))))?;
        noticing::announce(library);
    }
    Ok(check(problem))
}

pub fn tools_changed(name: &str, approved: &Definition, listed: &[Tool]) -> Option<Problem> {
    let count = review_tools(listed, Some(approved)).iter().filter(|tool| tool.change.is_some()).count();
    let message = phrase!("The tools of {name} have changed since they were approved.");
    let hint = phrase!("Until you approve again, agents get only those that are as they were.");
    let request = api::ReviewServer { name: Some(name.to_owned()), ..Default::default() };
    (count > 0).then(|| {
        problem!(Code::ToolsChanged, message, hint, name = name)
            .about(name)
            .with_fix(FixKind::ReviewTools, request)
    })
}
