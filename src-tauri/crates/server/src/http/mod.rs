//! The HTTP API, for scripts on this computer.

mod apps;
mod document;
mod failure;
mod guard;
mod library;
mod manifest_keys;
mod route;
mod servers;
mod shown;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{Method, StatusCode, Uri};
use failure::Failure;
use guard::Token;
use route::Shared;
use skillyard_core::api::{Code, Problem};
use skillyard_core::{Config, Result, Service};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

/// Twice the largest SKILL.md, which leaves room for JSON's escapes.
const MAX_BODY_BYTES: usize = 4 * 1024 * 1024;
/// How long a caller that has sent half a request can hold up the end.
const GRACE: Duration = Duration::from_secs(3);
const DOCUMENT: &str = "/openapi.json";

#[derive(serde::Serialize)]
pub struct Listening {
    pub url: String,
    /// Only one that was made here, which the user cannot know otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// Serves on loopback until a signal comes. Port 0 is any free one, and without `token` a random one is made.
pub fn serve_http(
    config: Config,
    port: u16,
    token: Option<&str>,
    on_listening: impl FnOnce(&Listening) -> Result<()>,
) -> Result<()> {
    let made = token.is_none();
    let token = token.map_or_else(Token::random, Token::given)?;
    // Dropping the runtime waits for operations that have begun to write.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(|cause| {
            let message = format!("Port {port} cannot be used: {cause}.");
            Problem::error(
                Code::PortUnavailable,
                message,
                "Choose another with --port, or 0 for any free one.",
            )
        })?;
        let signal = signal()?;
        let url = format!("http://{}", listener.local_addr()?);
        let shared = Arc::new(Shared { service: Service::passive(config, || {}), stopping: Arc::default() });
        let app = router(&url, token.clone()).with_state(shared.clone());
        on_listening(&Listening { url, token: made.then(|| token.reveal()) })?;

        let (stop, stopped) = oneshot::channel::<()>();
        let serving = axum::serve(listener, app).with_graceful_shutdown(async { drop(stopped.await) });
        let serving = tokio::spawn(serving.into_future());
        signal.await;
        shared.stopping.store(true, Ordering::Relaxed);
        drop(stop);
        drop(tokio::time::timeout(GRACE, serving).await);
        Ok(())
    })
}

fn router(url: &str, token: Token) -> Router<Arc<Shared>> {
    let routes: Vec<_> =
        [library::routes(), apps::routes(), servers::routes()].into_iter().flatten().collect();
    let document = axum::Json(document::of(url, &routes));
    let unknown = |uri: Uri| async move {
        let message = format!("There is nothing at {}.", uri.path());
        let hint = format!("See {DOCUMENT}.");
        Failure::new(StatusCode::NOT_FOUND, Code::UnknownRoute, message, hint)
    };
    let wrong_method = |method: Method, uri: Uri| async move {
        let message = format!("{} does not take {method}.", uri.path());
        let hint = format!("See {DOCUMENT}.");
        Failure::new(StatusCode::METHOD_NOT_ALLOWED, Code::WrongMethod, message, hint)
    };
    routes
        .into_iter()
        .fold(Router::new(), |router, route| router.route(route.path, route.handler))
        .route(DOCUMENT, axum::routing::get(|| async { document }))
        .fallback(unknown)
        .method_not_allowed_fallback(wrong_method)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(token, guard::check))
}

/// Listens from this call on, not only once it is awaited.
#[cfg(unix)]
fn signal() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signal() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
