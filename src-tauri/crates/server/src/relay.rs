//! The MCP server that an agent starts in place of a real one, on standard input and output.

use crate::mcp::Run;
use rmcp::handler::server::common::reject_cursor;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig,
    SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, ServerInitializeError, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillyard_core::api::{Code, Problem};
use skillyard_core::run::Oversight;
use skillyard_core::{Config, Error, Relay, Result};
use std::sync::Arc;
use tokio::sync::mpsc;

type Context = RequestContext<RoleServer>;
type Reply<T> = Result<T, ErrorData>;

struct Front {
    relay: Arc<Relay>,
    run: Option<Run>,
}

impl Front {
    /// In a run whose agent cannot ask, a write waits here for the user.
    async fn cleared(
        &self,
        request: &CallToolRequestParams,
        context: &Context,
    ) -> Result<Option<JsonObject>> {
        let Some(run) = &self.run else { return Ok(request.arguments.clone()) };
        if !self.relay.is_held(run.id(), &request.name).await? {
            return Ok(request.arguments.clone());
        }
        let tool = Oversight::name_of(self.relay.name(), &request.name);
        let arguments = request.arguments.clone().unwrap_or_default();
        let cancellation = context.ct.clone();
        Ok(Some(run.with(move |it| it.clear_write(&tool, arguments, || cancellation.is_cancelled())).await??))
    }
}

/// Serves until the agent closes standard input or sends a signal, and then stops the real server.
pub fn serve_relay(config: Config, relay: Relay) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let relay = Arc::new(relay);
    let serving = async {
        // Before the handshake, so that an agent shows a broken server as failed.
        relay.tools().await?;
        match (Front { relay: relay.clone(), run: Run::around(config) }).serve(rmcp::transport::stdio()).await
        {
            Ok(running) => running.waiting().await.map(drop).map_err(failed),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(cause)),
        }
    };
    let served = runtime.block_on(async {
        let served =
            tokio::select! { biased; signalled = signalled() => signalled, served = serving => served };
        relay.close().await;
        served
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    served
}

async fn signalled() -> Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let [terminate, hang_up, interrupt] =
            [SignalKind::terminate(), SignalKind::hangup(), SignalKind::interrupt()];
        let mut terminate = signal(terminate)?;
        let mut hang_up = signal(hang_up)?;
        let mut interrupt = signal(interrupt)?;
        tokio::select! { _ = terminate.recv() => {}, _ = hang_up.recv() => {}, _ = interrupt.recv() => {} }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await?;
    Ok(())
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Problem::error(
        Code::McpFailed,
        format!("The MCP session failed: {cause}."),
        "This command is for an agent to start.",
    )
    .into()
}

fn typed<T: DeserializeOwned>(value: Value) -> Reply<T> {
    serde_json::from_value(value).map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
}

impl ServerHandler for Front {
    /// The real server's instructions are left out, as nobody approved them.
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("skillyard-relay", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(&self, page: Option<PaginatedRequestParams>, _: Context) -> Reply<ListToolsResult> {
        reject_cursor(page.as_ref())?;
        let tools =
            self.relay.tools().await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(ListToolsResult::with_all_items(typed(tools.into())?))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Reply<CallToolResponse> {
        let (sender, mut reports) = mpsc::unbounded_channel();
        let report = move |progress| drop(sender.send(progress));
        let call = async {
            let arguments = self.cleared(&request, &context).await?;
            self.relay.call(&request.name, arguments, report, context.ct.cancelled()).await
        };
        let forward = async {
            while let Some(mut progress) = reports.recv().await {
                progress["progressToken"] = json!(context.meta.get_progress_token());
                // Without a token from the agent, it does not parse and is not sent.
                if let Ok(progress) = typed::<ProgressNotificationParam>(progress) {
                    drop(context.peer.notify_progress(progress).await);
                }
            }
        };
        match tokio::join!(call, forward).0 {
            Ok(Ok(result)) => Ok(typed::<CallToolResult>(result)?.into()),
            Ok(Err(error)) => Err(typed(error)?),
            // The specification has a protocol error for an unknown tool, and a result for a failed one.
            Err(error) if error.problem().code == Code::ToolNotApproved => {
                Err(ErrorData::invalid_params(error.to_string(), None))
            }
            Err(error) => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()),
        }
    }

    /// Before revision 2026-07-28, a client hears of changes without asking.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.relay.changes();
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        });
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Reply<()> {
        let mut changes = self.relay.changes();
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                Ok(()) = changes.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }
}
