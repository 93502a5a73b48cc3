//! Carries the page's calls to the core, and the core's progress and changes back.

use crate::log_file;
use crate::rows::Sent;
use serde::Deserialize;
use serde_json::Value;
use skillyard_core::api::{Consent, OnFlagged, Problem, Progress, SearchIds};
use skillyard_core::{Config, Error, Options, Service};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tauri::ipc::{Channel, JavaScriptChannelId, Response};
use tauri::{AppHandle, Emitter, Manager, State, Webview};

type Cancellable = HashMap<String, Arc<AtomicBool>>;

pub struct Bridge {
    /// A failure is kept as the answer to every call, so that the window can show it.
    service: Result<Service, Problem>,
    running: Mutex<Cancellable>,
    sent: Mutex<Sent>,
}

impl Bridge {
    pub fn start(app: AppHandle, config: Result<Config, Error>) -> Self {
        let service = config.map_err(Error::into_problem).map(|config| {
            // Sending fails only once the window is gone.
            Service::start(config, move |change| drop(app.emit("changed", change)))
        });
        Self { service, running: Mutex::default(), sent: Mutex::default() }
    }

    pub fn service(&self) -> Result<&Service, &Problem> {
        self.service.as_ref()
    }

    fn running(&self) -> MutexGuard<'_, Cancellable> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn sent(&self) -> MutexGuard<'_, Sent> {
        self.sent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Has the core remember the Library before the page asks. The page's own call reports a failure.
pub fn read_ahead(app: AppHandle) {
    tauri::async_runtime::spawn(async move {
        if let Ok(service) = &app.state::<Bridge>().service {
            let _ = service.rows().await;
        }
    });
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CallOptions {
    /// What `cancel` knows this call by.
    id: Option<String>,
    dry_run: bool,
    move_aside: bool,
    consent: Consent,
    on_flagged: OnFlagged,
}

#[tauri::command]
pub async fn call(
    bridge: State<'_, Bridge>,
    webview: Webview,
    name: String,
    request: Value,
    options: Option<CallOptions>,
    progress: Option<JavaScriptChannelId>,
) -> Result<Response, Problem> {
    let service = bridge.service().map_err(Problem::clone)?;
    let CallOptions { id, dry_run, move_aside, consent, on_flagged } = options.unwrap_or_default();
    let mut options = Options::default();
    options.dry_run = dry_run;
    options.move_aside = move_aside;
    options.consent = consent;
    options.on_flagged = on_flagged;
    if let Some(progress) = progress {
        let channel: Channel<Progress> = progress.channel_on(webview);
        options.progress = Some(Arc::new(move |progress| drop(channel.send(progress))));
    }
    if let Some(id) = &id {
        bridge.running().insert(id.clone(), options.cancelled.clone());
    }
    let answer = service.call(name.clone(), request, options).await;
    if let Some(id) = &id {
        bridge.running().remove(id);
    }
    answer.map(Response::new).map_err(Error::into_problem).inspect_err(|it| log_file::failure(&name, it))
}

#[tauri::command]
pub async fn rows(bridge: State<'_, Bridge>, since: Option<u32>) -> Result<Response, Problem> {
    let service = bridge.service().map_err(Problem::clone)?;
    let listed = service.rows().await.map_err(Error::into_problem)?;
    let answer = bridge.sent().next(since, listed);
    answer.map(Response::new).map_err(|cause| Error::from(cause).into_problem())
}

#[tauri::command]
pub async fn search(
    bridge: State<'_, Bridge>,
    text: String,
    since: Option<u32>,
) -> Result<Response, Problem> {
    let service = bridge.service().map_err(Problem::clone)?;
    let ids = service.run(SearchIds { text }, Options::default()).await.map_err(Error::into_problem)?;
    bridge.sent().shortened(since, &ids).map(Response::new).map_err(|cause| Error::from(cause).into_problem())
}

#[tauri::command]
pub fn cancel(bridge: State<'_, Bridge>, id: String) {
    if let Some(cancelled) = bridge.running().get(&id) {
        cancelled.store(true, Ordering::Relaxed);
    }
}
