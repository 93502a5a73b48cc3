//! The address on this computer that the browser returns to after a sign-in (RFC 8252).

use super::web::GLANCE;
use crate::api::Code;
use crate::deploy::connections::CALLBACK_PATH;
use crate::{Options, Result};
use axum::extract::Query;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::{Router, routing};
use std::collections::HashMap;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::task::JoinSet;

/// For the last page to reach the browser. A connection that it opened and never uses may take all of this.
const FAREWELL: Duration = Duration::from_millis(500);

/// The parameters that the provider sent the browser back with.
pub type Returned = HashMap<String, String>;

pub struct Loopback {
    listeners: Vec<TcpListener>,
    pub address: String,
}

impl Loopback {
    pub fn open(host: &str, port: Option<u16>) -> Result<Self> {
        let wanted = port.unwrap_or(0);
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, wanted)).map_err(|cause| {
            let message = phrase!("The sign-in cannot listen on port {port}: {cause}.");
            let hint = phrase!("End the program or the other sign-in that uses it, or choose another port.");
            problem!(Code::PortTaken, message, hint, port = wanted, cause = cause)
        })?;
        let port = first.local_addr()?.port();
        // A browser may take `localhost` for either address.
        let second = (host == "localhost").then(|| TcpListener::bind((Ipv6Addr::LOCALHOST, port)).ok());
        let listeners: Vec<_> = [first].into_iter().chain(second.flatten()).collect();
        listeners.iter().try_for_each(|listener| listener.set_nonblocking(true))?;
        Ok(Self { listeners, address: format!("http://{host}:{port}{CALLBACK_PATH}") })
    }

    /// None if the time runs out. A visit with another `state` is turned away and ends nothing, since any
    /// web page can make one.
    pub fn wait(&self, state: &str, timeout: Duration, options: &Options) -> Result<Option<Returned>> {
        let (sender, visits) = mpsc::channel();
        let state = state.to_owned();
        let callback = move |Query(returned)| std::future::ready(receive(returned, &state, &sender));
        let elsewhere =
            async || page(StatusCode::NOT_FOUND, "Nothing here", "This address only ends a sign-in.");
        let router = Router::new().route(CALLBACK_PATH, routing::get(callback)).fallback(elsewhere);

        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let _inside = runtime.enter();
        let (stop, stopped) = watch::channel(());
        let mut servers = JoinSet::new();
        for listener in &self.listeners {
            let listener = tokio::net::TcpListener::from_std(listener.try_clone()?)?;
            let mut stopped = stopped.clone();
            let until_stopped = async move { drop(stopped.changed().await) };
            servers.spawn(
                axum::serve(listener, router.clone()).with_graceful_shutdown(until_stopped).into_future(),
            );
        }
        let start = Instant::now();
        let mut returned = None;
        while returned.is_none() && start.elapsed() < timeout {
            options.stop_if_cancelled()?;
            returned = visits.recv_timeout(GLANCE).ok();
        }
        drop(stop);
        let _ = runtime.block_on(tokio::time::timeout(FAREWELL, servers.join_all()));
        Ok(returned)
    }
}

fn receive(returned: Returned, state: &str, sender: &Sender<Returned>) -> Response {
    if returned.get("state").is_none_or(|found| found != state) {
        let text = "Skillyard is waiting for another one. Use the address that it shows now.";
        return page(StatusCode::BAD_REQUEST, "This is not the current sign-in", text);
    }
    let title = if returned.contains_key("code") { "Signed in" } else { "Not signed in" };
    // Nobody listens if the wait has just ended.
    let _ = sender.send(returned);
    page(StatusCode::OK, title, "You can close this page and return to Skillyard.")
}

fn page(status: StatusCode, title: &str, text: &str) -> Response {
    let page = format!(
        "<!doctype html><html lang=en><meta name=color-scheme content='light dark'><title>Skillyard</title>\
         <body style='font:15px system-ui,sans-serif;text-align:center;margin-top:30vh'>\
         <h1 style='font-size:20px'>{title}</h1><p>{text}</p>"
    );
    (status, [(header::CACHE_CONTROL, "no-store")], Html(page)).into_response()
}
