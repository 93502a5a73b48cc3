//! A client for MCP servers, over standard input and output or streamable HTTP.

mod failure;
mod process;
mod web;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use tokio::time::Instant;

use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CancelledNotificationParam, ClientConfig, ClientRequest,
    Implementation, JsonObject, ProgressNotificationParam, ProtocolVersion,
};
use rmcp::service::{
    ClientLifecycleMode, ClientServiceExt, NotificationContext, PeerRequestOptions, RunningService,
};
use rmcp::{ClientHandler, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::sync::{Mutex, broadcast, watch};

pub use failure::Failure;
use process::Process;
pub use web::is_loopback;

/// Cursors are opaque, so only a count can tell that they never end.
const MAX_PAGES: usize = 200;
/// A tool may work in silence for longer than a download stalls.
const CALL_TIMEOUT_SECONDS: u32 = 300;
const FAREWELL: Duration = Duration::from_secs(1);

/// How to reach a server. It holds secrets, so it cannot be printed.
#[derive(Clone, PartialEq)]
pub enum Endpoint {
    /// `variables` are the program's whole environment.
    Command {
        program: PathBuf,
        arguments: Vec<String>,
        variables: BTreeMap<String, String>,
        folder: PathBuf,
    },
    Url {
        url: String,
        headers: BTreeMap<String, String>,
    },
}

struct Listener {
    progress: broadcast::Sender<ProgressNotificationParam>,
    tools_changed: watch::Sender<()>,
}

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(Default::default(), Implementation::new("skillyard", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    // A send fails only if nobody listens.
    async fn on_progress(&self, progress: ProgressNotificationParam, _: NotificationContext<RoleClient>) {
        let _ = self.progress.send(progress);
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.tools_changed.send_replace(());
    }
}

/// Dropping it kills the server's processes.
pub struct Client {
    service: RunningService<RoleClient, Listener>,
    process: Option<Mutex<Process>>,
    patience: Duration,
    call_patience: Duration,
}

impl Client {
    /// `env` has the settings for proxies, certificates and the time limit.
    pub async fn connect(
        endpoint: &Endpoint,
        env: &BTreeMap<String, String>,
        tools_changed: watch::Sender<()>,
    ) -> Result<Self, Failure> {
        let attempt = |lifecycle| Self::attempt(endpoint, env, tools_changed.clone(), lifecycle);
        // Older servers may hang or exit on `server/discover`, while newer ones refuse `initialize` politely.
        match attempt(ClientLifecycleMode::Initialize).await {
            Err(first @ Failure::Invalid(_)) => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                attempt(ClientLifecycleMode::Discover { preferred_versions }).await.map_err(|_| first)
            }
            result => result,
        }
    }

    async fn attempt(
        endpoint: &Endpoint,
        env: &BTreeMap<String, String>,
        tools_changed: watch::Sender<()>,
        lifecycle: ClientLifecycleMode,
    ) -> Result<Self, Failure> {
        let listener = Listener { progress: broadcast::channel(16).0, tools_changed };
        let patience = crate::job::timeout(env);
        let (started, process) = match endpoint {
            Endpoint::Command { program, arguments, variables, folder } => {
                let (process, pipes) = Process::start(program, arguments, variables, folder)?;
                let handshake = listener.serve_with_lifecycle(pipes, lifecycle);
                (tokio::time::timeout(patience, handshake).await, Some(process))
            }
            Endpoint::Url { url, headers } => {
                let handshake = listener.serve_with_lifecycle(web::transport(url, headers, env)?, lifecycle);
                (tokio::time::timeout(patience, handshake).await, None)
            }
        };
        let failure = match started {
            Ok(Ok(service)) => {
                let call_patience = crate::job::timeout_or(env, CALL_TIMEOUT_SECONDS);
                return Ok(Self { service, process: process.map(Mutex::new), patience, call_patience });
            }
            Ok(Err(error)) => Failure::of_handshake(&error),
            Err(_) => Failure::timed_out(patience),
        };
        Err(match process {
            Some(mut process) => process.explain(failure).await,
            None => failure,
        })
    }

    /// What the server calls itself.
    pub fn name(&self) -> String {
        let server = self.service.peer_info().and_then(|info| info.server_info.clone());
        server.map(|server| server.name).unwrap_or_default()
    }

    pub fn is_closed(&self) -> bool {
        self.service.is_transport_closed()
    }

    /// The definitions on all pages, without their icons and `_meta`.
    pub async fn tools(&self) -> Result<Vec<Value>, Failure> {
        if self.service.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
            return Ok(Vec::new());
        }
        let listing = self.service.list_all_tools_with_max_pages(MAX_PAGES);
        let mut tools = match tokio::time::timeout(self.patience, listing).await {
            Ok(Ok(listed)) => listed.items,
            Ok(Err(error)) => return Err(self.explain(Failure::of_request(&error)).await),
            Err(_) => return Err(self.explain(Failure::timed_out(self.patience)).await),
        };
        tools.iter_mut().for_each(|tool| (tool.icons, tool.meta) = (None, None));
        Ok(tools.iter().map(|tool| json!(tool)).collect())
    }

    /// The server's result, or else the JSON-RPC error that it answered with. Each report of progress gives it more time.
    pub async fn call(
        &self,
        tool: &str,
        arguments: Option<JsonObject>,
        progress: impl Fn(Value),
        cancelled: impl Future<Output = ()>,
    ) -> Result<Result<Value, Value>, Failure> {
        let mut parameters = CallToolRequestParams::new(tool.to_owned());
        parameters.arguments = arguments;
        let request = ClientRequest::CallToolRequest(CallToolRequest::new(parameters));
        let mut reports = self.service.service().progress.subscribe();
        let mut is_late = false;
        let answer = async {
            let sent =
                self.service.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
            let id = sent.id.clone();
            let token = sent.progress_token.clone();
            let response = sent.await_response();
            tokio::pin!(response, cancelled);
            let mut deadline = Instant::now() + self.call_patience;
            loop {
                tokio::select! {
                    biased;
                    Ok(report) = reports.recv() => if report.progress_token == token {
                        deadline = Instant::now() + self.call_patience;
                        progress(json!(report));
                    },
                    response = &mut response => return response,
                    () = &mut cancelled => break,
                    () = tokio::time::sleep_until(deadline) => {
                        is_late = true;
                        break;
                    }
                }
            }
            self.service.notify_cancelled(CancelledNotificationParam::new(Some(id), None)).await?;
            Err(ServiceError::Cancelled { reason: None })
        };
        let answer = answer.await;
        match answer {
            Err(_) if is_late => Err(Failure::timed_out(self.call_patience)),
            Ok(result) => Ok(Ok(json!(result))),
            Err(ServiceError::McpError(error)) => Ok(Err(json!(error))),
            Err(error @ ServiceError::Cancelled { .. }) => Err(Failure::of_request(&error)),
            Err(error) => Err(self.explain(Failure::of_request(&error)).await),
        }
    }

    async fn explain(&self, failure: Failure) -> Failure {
        match &self.process {
            Some(process) => process.lock().await.explain(failure).await,
            None => failure,
        }
    }

    /// Ends the session, and gives a command the time to exit by itself.
    pub async fn close(mut self) {
        // The server is going either way.
        let _ = self.service.close_with_timeout(FAREWELL).await;
        if let Some(process) = self.process {
            process.into_inner().stop().await;
        }
    }
}
