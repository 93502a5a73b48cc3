//! The address on this computer that the browser returns to after a sign-in (RFC 8252).

use super::web::GLANCE;
use crate::{Options, Result};
use oauth2::url::Url;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

pub const PATH: &str = "/callback";
const MAX_REQUEST_BYTES: u64 = 64 * 1024;
const PATIENCE_WITH_A_VISITOR: Duration = Duration::from_secs(10);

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
            let message = "The sign-in cannot listen on port {port}: {cause}.";
            let hint = "End the program or the other sign-in that uses it, or choose another port.";
            problem!("port_taken", message, hint, port = wanted, cause = cause)
        })?;
        let port = first.local_addr()?.port();
        // A browser may take `localhost` for either address.
        let second = (host == "localhost").then(|| TcpListener::bind((Ipv6Addr::LOCALHOST, port)).ok());
        let listeners: Vec<_> = [first].into_iter().chain(second.flatten()).collect();
        listeners.iter().try_for_each(|listener| listener.set_nonblocking(true))?;
        Ok(Self { listeners, address: format!("http://{host}:{port}{PATH}") })
    }

    /// None if the time runs out. A visit with another `state` is turned away and ends nothing, since any
    /// web page can make one.
    pub fn wait(&self, state: &str, timeout: Duration, options: &Options) -> Result<Option<Returned>> {
        let (sender, visits) = mpsc::channel();
        let start = Instant::now();
        while start.elapsed() < timeout {
            options.stop_if_cancelled()?;
            for (stream, _) in self.listeners.iter().filter_map(|listener| listener.accept().ok()) {
                let (state, sender) = (state.to_owned(), sender.clone());
                // Browsers open connections that they never use, so none may hold up another.
                thread::spawn(move || receive(&stream, &state, &sender));
            }
            if let Ok(returned) = visits.recv_timeout(GLANCE) {
                return Ok(Some(returned));
            }
        }
        Ok(None)
    }
}

fn receive(stream: &TcpStream, state: &str, sender: &Sender<Returned>) -> io::Result<()> {
    stream.set_nonblocking(false)?;
    stream.set_read_timeout(Some(PATIENCE_WITH_A_VISITOR))?;
    let lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).split(b'\n').map_while(io::Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.trim_ascii().is_empty()).collect();
    let first = String::from_utf8_lossy(head.first().map_or(&[], Vec::as_slice));
    let target = first.strip_prefix("GET /").and_then(|rest| rest.split(' ').next());
    let url = target.and_then(|target| Url::parse(&format!("http://localhost/{target}")).ok());
    let Some(url) = url.filter(|url| url.path() == PATH) else {
        return reply(stream, "404 Not Found", "Nothing here", "This address only ends a sign-in.");
    };
    let returned: Returned = url.query_pairs().into_owned().collect();
    if returned.get("state").is_none_or(|found| found != state) {
        let text = "Skillyard is waiting for another one. Use the address that it shows now.";
        return reply(stream, "400 Bad Request", "This is not the current sign-in", text);
    }
    let title = if returned.contains_key("code") { "Signed in" } else { "Not signed in" };
    let replied = reply(stream, "200 OK", title, "You can close this page and return to Skillyard.");
    // Nobody listens if the wait has just ended.
    let _ = sender.send(returned);
    replied
}

fn reply(mut stream: &TcpStream, status: &str, title: &str, text: &str) -> io::Result<()> {
    let page = format!(
        "<!doctype html><html lang=en><meta name=color-scheme content='light dark'><title>Skillyard</title>\
         <body style='font:15px system-ui,sans-serif;text-align:center;margin-top:30vh'>\
         <h1 style='font-size:20px'>{title}</h1><p>{text}</p>"
    );
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        page.len()
    );
    stream.write_all((head + &page).as_bytes())
}
