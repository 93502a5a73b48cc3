//! What stands between an agent and a server: it adds the secrets, and lets only approved tools through.

use super::contact::{explain, record_check, tools_of};
use super::launch::{Resolved, resolve};
use crate::Result;
use crate::api::Code;
use crate::config::paths;
use crate::deploy::folders::Scopes;
use crate::deploy::folders::wanted::{Target, assignments};
use crate::deploy::runs::records::RunRecord;
use crate::deploy::servers::{Definition, Tool, notices};
use crate::library::privacy::hidden_in;
use crate::library::{DRAFT, Library};
use crate::storage::state::Install;
use serde_json::{Map, Value};
use skillyard_fetch::mcp::{Client, Failure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use tokio::sync::{Mutex, watch};

/// Reads the library for each request, so a disable, a pin or an approval holds at once.
pub struct Relay {
    env: BTreeMap<String, String>,
    library: Arc<Mutex<Library>>,
    name: String,
    version: Option<String>,
    folder: PathBuf,
    session: Mutex<Option<Arc<Session>>>,
    tools_changed: watch::Sender<()>,
    /// What was last recorded as the status: each record makes open windows read again.
    recorded: Mutex<Option<Seen>>,
}

/// A definition's digest, and the tools or the error that its server gave.
type Seen = (String, Result<Vec<Tool>, String>);

struct Session {
    resolved: Resolved,
    client: Client,
}

/// Without `version`, that of the nearest project around `folder` that gets the skill, or else the global one.
fn in_use(library: &Library, name: &str, version: Option<&str>, folder: &Path) -> Result<Definition> {
    let mut given = assignments(library, &Scopes::load(library)?, name)?;
    given.retain(|it| {
        !it.places.is_empty() && it.scope.as_ref().is_none_or(|project| folder.starts_with(project))
    });
    let target = match version {
        Some(_) if library.state.get::<Install>(name)?.is_none_or(|install| !install.enabled) => None,
        Some(DRAFT) => Some(Target::Draft),
        Some(label) => Some(Target::Version(library.require_version(&library.find(name)?, label)?.head())),
        None => given.into_iter().max_by(|a, b| a.scope.cmp(&b.scope)).and_then(|it| it.target),
    };
    let Some(target) = target else {
        refuse!(
            Code::ServerOff,
            "Skillyard has no server {name} that is enabled in {folder}, at the stage in use.",
            "`skillyard server list` shows the servers. In a clone, run `skillyard project sync`.",
            name = name,
            folder = folder.display(),
        );
    };
    match Definition::of(library, name, &target)? {
        Some(definition) if definition.is_approved(library, name)? => Ok(definition),
        Some(_) => Err(notices::not_approved(name, target.label()).into()),
        None => refuse!(Code::NotAServer, "{name} is not an MCP server.", "", name = name),
    }
}

impl Relay {
    /// For an agent that works in `project`, by default the working folder. Nothing is started yet.
    pub fn new(
        library: impl Into<Library>,
        name: String,
        version: Option<String>,
        project: Option<PathBuf>,
    ) -> Result<Self> {
        let library = library.into();
        let config = &library.config;
        let folder = paths::resolve(&config.absolute(project.as_ref().unwrap_or(&config.cwd)));
        Ok(Self {
            env: config.env.clone(),
            library: Arc::new(Mutex::new(library)),
            name,
            version,
            folder,
            session: Mutex::default(),
            tools_changed: watch::Sender::new(()),
            recorded: Mutex::default(),
        })
    }

    /// Tells when the server says that its tools have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.tools_changed.subscribe()
    }

    async fn in_library<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Library, &str) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let library = self.library.clone().lock_owned().await;
        let name = self.name.clone();
        let done = tokio::task::spawn_blocking(move || work(&library, &name)).await;
        done.map_err(std::io::Error::from)?
    }

    /// Connects again after a crash, and when the launch or a token has changed.
    async fn connected(&self, definition: &Definition) -> Result<(Arc<Session>, Vec<Tool>)> {
        let launch = definition.launch.clone();
        let folder = self.folder.clone();
        let mut current = self.session.lock().await;
        let resolved = self.in_library(move |library, _| resolve(library, &launch, &folder)).await?;
        let session = match current.take().filter(|it| it.resolved == resolved && !it.client.is_closed()) {
            Some(session) => session,
            None => {
                let client = Client::connect(&resolved.endpoint, &self.env, self.tools_changed.clone()).await;
                let client = client.map_err(|failure| explain(failure, &definition.launch, &resolved))?;
                Arc::new(Session { resolved, client })
            }
        };
        *current = Some(session.clone());
        drop(current);
        let listed = tools_of(&session.client, &definition.launch, &session.resolved).await?;
        Ok((session, listed))
    }

    /// Lists the tools each time, since a server need not say when it changes one.
    async fn offered(&self) -> Result<(Definition, Arc<Session>, Vec<Tool>)> {
        let version = self.version.clone();
        let folder = self.folder.clone();
        let definition =
            self.in_library(move |library, name| in_use(library, name, version.as_deref(), &folder)).await?;
        let connected = self.connected(&definition).await;
        self.record(&definition, connected.clone().map(|(_, listed)| listed)).await?;
        let (session, mut listed) = connected?;
        listed.retain(|tool| definition.tools.contains(tool));
        Ok((definition, session, listed))
    }

    async fn record(&self, definition: &Definition, listed: Result<Vec<Tool>>) -> Result<()> {
        let now = Some((definition.digest(), listed.clone().map_err(|error| error.to_string())));
        if std::mem::replace(&mut *self.recorded.lock().await, now.clone()) == now {
            return Ok(());
        }
        let definition = definition.clone();
        self.in_library(move |library, name| {
            record_check(library, name, &definition, listed.as_deref().map_err(Clone::clone), false).map(drop)
        })
        .await
    }

    /// The definitions of the tools that are approved, and still as they were then. A server that is off has
    /// none and is no fault, since a committed entry is there whatever this machine has enabled.
    pub async fn tools(&self) -> Result<Vec<Value>> {
        match self.offered().await {
            Ok((.., tools)) => Ok(tools.into_iter().map(|tool| tool.0).collect()),
            Err(error) if error.problem().code == Code::ServerOff => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    /// Whether a call of this tool must wait for the user's word, in that run.
    pub async fn is_held(&self, run: i64, tool: &str) -> Result<bool> {
        let (version, folder, tool) = (self.version.clone(), self.folder.clone(), tool.to_owned());
        self.in_library(move |library, name| {
            let writes =
                in_use(library, name, version.as_deref(), &folder)?.tool(&tool).is_some_and(Tool::writes);
            let record = library.state.get::<RunRecord>(&run.to_string())?;
            Ok(writes && record.is_some_and(|record| record.oversight.holds_writes))
        })
        .await
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The server's result, or else the JSON-RPC error that it answered with.
    pub async fn call(
        &self,
        tool: &str,
        arguments: Option<Map<String, Value>>,
        progress: impl Fn(Value),
        cancelled: impl Future<Output = ()>,
    ) -> Result<Result<Value, Value>> {
        let (definition, session, offered) = self.offered().await?;
        let Some(called) = offered.iter().find(|it| it.name() == tool) else {
            refuse!(
                Code::ToolNotApproved,
                "{tool} is not an approved tool of {name}, or has changed since.",
                "The user can review it with `skillyard server update {name}`.",
                tool = tool,
                name = self.name,
            );
        };
        // Agents keep transcripts, and some servers repeat their settings.
        let clean = |value| hidden_in(value, &session.resolved.secrets);
        let report = |report| progress(clean(report));
        let mut cancelled = pin!(cancelled);
        let mut answer = session.client.call(tool, arguments.clone(), report, &mut cancelled).await;
        if called.is_safe_to_repeat() && matches!(answer, Err(Failure::TimedOut { .. })) {
            answer = session.client.call(tool, arguments, report, &mut cancelled).await;
        }
        if let Err(Failure::TimedOut { seconds, .. }) = answer {
            let (message, hint) = match called.is_safe_to_repeat() {
                true => (
                    phrase!("{tool} of {name} timed out twice, after {seconds} s each."),
                    phrase!("Go on without it, or tell the user."),
                ),
                false => (
                    phrase!(
                        "{tool} of {name} timed out after {seconds} s. It writes, so it was not tried again."
                    ),
                    phrase!("It may have taken effect. Check that before you repeat it."),
                ),
            };
            refuse!(Code::ToolTimedOut, message, hint, tool = tool, name = self.name, seconds = seconds);
        }
        let answer = answer.map_err(|failure| explain(failure, &definition.launch, &session.resolved))?;
        Ok(answer.map(clean).map_err(clean))
    }

    pub async fn close(&self) {
        let session = self.session.try_lock().ok().and_then(|mut session| session.take());
        if let Some(session) = session.and_then(Arc::into_inner) {
            session.client.close().await;
        }
    }
}
