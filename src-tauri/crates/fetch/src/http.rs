//! HTTP downloads that report progress and stop at once when cancelled.

use crate::Code;
use crate::system_proxy::SystemProxy;
use skillyard_skill::{Phrase, Quotable, Quote};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use reqwest::{Certificate, NoProxy, Proxy, StatusCode, redirect};
use url::Url;

use crate::error::{Error, Result, cannot};
use crate::job::{Job, setting};
use crate::secrets;

pub const USER_AGENT: &str = concat!("skillyard/", env!("CARGO_PKG_VERSION"));
pub const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_DOCUMENT_BYTES: usize = 16 << 20;

enum Event {
    Started { url: Url, length: Option<u64> },
    Data(Vec<u8>),
    Ended(Result<()>),
}

pub fn client(job: &Job) -> Result<Client> {
    builder(job)?.build().map_err(|cause| Error::io(cannot::SET_UP, "HTTP", root_cause(&cause)))
}

pub fn builder(job: &Job) -> Result<ClientBuilder> {
    let redirects = redirect::Policy::custom(|attempt| {
        let was_secure = attempt.previous().iter().any(|url| url.scheme() == "https");
        if was_secure && attempt.url().scheme() != "https" {
            attempt.error(BadRedirect(phrase!("it redirects from https to plain http")))
        } else {
            redirect::Policy::default().redirect(attempt)
        }
    });
    // The blocking client applies `timeout` to each read, not to the whole transfer.
    let builder = Client::builder()
        .user_agent(USER_AGENT)
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(job.timeout())
        .redirect(redirects)
        .referer(false)
        .no_proxy()
        .tls_certs_merge(certificates(job.context.env)?);
    Ok(proxies(job.context.env)?.into_iter().fold(builder, ClientBuilder::proxy))
}

pub fn proxies(env: &BTreeMap<String, String>) -> Result<Vec<Proxy>> {
    let either_case = |name: &str| setting(env, name).or_else(|| setting(env, &name.to_uppercase()));
    let mut proxies =
        Vec::from_iter(SystemProxy::read(env).map(|system| Proxy::custom(move |url| system.for_url(url))));
    for name in ["http_proxy", "https_proxy", "all_proxy"] {
        let Some(address) = either_case(name) else { continue };
        let proxy = match name {
            "http_proxy" => Proxy::http(address),
            "https_proxy" => Proxy::https(address),
            _ => Proxy::all(address),
        };
        let proxy =
            proxy.map_err(|_| bad_setting(name, phrase!("a proxy's URL, such as http://host:3128")))?;
        proxies.push(proxy.no_proxy(either_case("no_proxy").and_then(NoProxy::from_string)));
    }
    Ok(proxies)
}

pub fn certificates(env: &BTreeMap<String, String>) -> Result<Vec<Certificate>> {
    certificates_in(env, "SSL_CERT_FILE")
}

pub fn certificates_in(env: &BTreeMap<String, String>, variable: &str) -> Result<Vec<Certificate>> {
    let Some(path) = setting(env, variable) else { return Ok(Vec::new()) };
    let certificates = fs::read(path).ok().and_then(|pem| Certificate::from_pem_bundle(&pem).ok());
    certificates.ok_or_else(|| bad_setting(variable, phrase!("a readable PEM file")))
}

pub fn bad_setting(name: &str, expected: Phrase) -> Error {
    Error::new(
        Code::InvalidSetting,
        wording!("{name} is not {expected}.", name = name, expected = expected),
        phrase!("Correct or unset that variable."),
    )
}

/// A small document, and the URL that it came from after redirects.
pub fn read(url: &Url, job: &Job) -> Result<(Vec<u8>, Url)> {
    let mut body = Vec::new();
    let url = get(url, job, false, |data| {
        body.extend_from_slice(data);
        if body.len() > MAX_DOCUMENT_BYTES {
            Err(Error::too_large(url, phrase!("16 MiB for a listing")))
        } else {
            Ok(())
        }
    })?;
    Ok((body, url))
}

/// `is_all` says that this is the whole fetch, so that its length can be reported as the total.
pub fn save(url: &Url, to: &Path, is_all: bool, job: &Job) -> Result<()> {
    let failed = |cause| Error::io(cannot::WRITE, to.display(), cause);
    let mut file = File::create(to).map_err(failed)?;
    get(url, job, is_all, |data| file.write_all(data).map_err(failed)).map(drop)
}

pub fn get(url: &Url, job: &Job, is_all: bool, mut write: impl FnMut(&[u8]) -> Result<()>) -> Result<Url> {
    job.check_cancelled()?;
    let source = secrets::public(url).to_string();
    let request = job.client()?.get(url.clone());
    let (sender, events) = sync_channel(16);
    // A blocked read cannot be interrupted, so it happens on a thread that a cancel can leave behind.
    // That thread ends at its next send, or when the read times out.
    let shown = source.clone();
    thread::spawn(move || sender.send(Event::Ended(transfer(request, &shown, &sender))).is_ok());
    let mut last_url = url.clone();
    let mut to_come = None;
    loop {
        job.check_cancelled()?;
        match events.recv_timeout(Duration::from_millis(50)) {
            Ok(Event::Started { url, length }) => {
                (last_url, to_come) = (url, length.filter(|_| is_all));
                job.receive(&source, 0, to_come)?;
            }
            Ok(Event::Data(data)) => {
                to_come = to_come.map(|rest: u64| rest.saturating_sub(data.len() as u64));
                job.receive(&source, data.len() as u64, to_come)?;
                write(&data)?;
            }
            Ok(Event::Ended(result)) => return result.map(|()| last_url),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::offline(source, phrase!("the download stopped")));
            }
        }
    }
}

fn transfer(request: RequestBuilder, source: &str, events: &SyncSender<Event>) -> Result<()> {
    let send = |event| events.send(event).map_err(|_| Error::cancelled());
    let mut response = request.send().map_err(|cause| not_sent(source, &cause))?;
    if !response.status().is_success() {
        return Err(refused(source, response.status()));
    }
    send(Event::Started { url: response.url().clone(), length: response.content_length() })?;
    let mut buffer = vec![0; 1 << 16];
    loop {
        match response.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => send(Event::Data(buffer[..count].to_vec()))?,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => {
                return Err(Error::offline(
                    source,
                    wording!("the download broke off: {cause}", cause = root_cause(&cause)).quote(),
                ));
            }
        }
    }
}

fn not_sent(source: &str, error: &reqwest::Error) -> Error {
    let cause = root_cause(error);
    if cause.text.contains("certificate") {
        let hint =
            phrase!("If your organisation signs its own certificates, point SSL_CERT_FILE at its authority.");
        Error::new(
            Code::Certificate,
            wording!("The certificate of {source} is not trusted ({cause}).", source = source, cause = cause),
            hint,
        )
    } else if error.is_redirect() || error.is_builder() {
        let hint = phrase!("Open the address in a browser, and give the one that it ends at.");
        Error::new(
            Code::Server,
            wording!("Could not download {source} ({cause}).", source = source, cause = cause),
            hint,
        )
    } else {
        Error::offline(source, cause)
    }
}

fn refused(source: &str, status: StatusCode) -> Error {
    let (code, hint) = match status.as_u16() {
        401 | 403 => (
            Code::Denied,
            phrase!("Put your login in the URL (https://user:token@host/...), or download it yourself."),
        ),
        407 => (
            Code::Denied,
            phrase!("Put the proxy's login in https_proxy or http_proxy (http://user:password@host:port)."),
        ),
        404 | 410 => (Code::NotFound, phrase!("Check the address.")),
        _ => (Code::Server, phrase!("Try again later.")),
    };
    Error::new(code, wording!("{source} answered {status}.", source = source, status = status), hint)
}

pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> Quote {
    let root = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
    match root.downcast_ref() {
        Some(BadRedirect(cause)) => cause.quote(),
        None => root.quote(),
    }
}

/// Carries our own words through the client's error.
#[derive(Debug)]
pub struct BadRedirect(pub Phrase);

impl std::fmt::Display for BadRedirect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0.english())
    }
}

impl std::error::Error for BadRedirect {}

/// Parses a JSON document as people save it.
pub fn json(bytes: &[u8]) -> serde_json::Result<serde_json::Value> {
    serde_json::from_str(&skillyard_skill::decode(bytes).text)
}
