//! Requests that carry secrets: only to safe addresses, never redirected, and never quoted back.

use crate::api::{Code, Problem, Secret, scrubbed};
use crate::config::network::with_network;
use crate::deploy::connections::endpoints::{is_loopback, safe_url};
use crate::{Config, Error, Options, Result};
use oauth2::http::header::{ACCEPT, AUTHORIZATION};
use oauth2::http::{StatusCode, request};
use oauth2::url::Url;
use oauth2::{HttpRequest, HttpResponse};
use serde_json::Value;
use std::cell::RefCell;
use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// How soon a wait notices that it is cancelled.
pub const GLANCE: Duration = Duration::from_millis(50);

pub struct Answer {
    pub status: StatusCode,
    /// Null if the body is not JSON.
    pub json: Value,
}

impl Answer {
    /// GitHub and Slack report errors with status 200.
    pub fn is_good(&self) -> bool {
        self.status.is_success() && !self.json["error"].is_string() && self.json["ok"] != false
    }
}

pub struct Web<'a> {
    config: &'a Config,
    pub options: &'a Options,
    /// What a server may echo.
    secrets: RefCell<Vec<Secret>>,
    max_answer_bytes: u64,
    patience: Option<Duration>,
}

impl<'a> Web<'a> {
    pub fn new(config: &'a Config, options: &'a Options) -> Self {
        Self {
            config,
            options,
            secrets: RefCell::default(),
            max_answer_bytes: MAX_ANSWER_BYTES,
            patience: None,
        }
    }

    pub fn for_slow_answers(self, max_answer_bytes: u64, patience: Duration) -> Self {
        Self { max_answer_bytes, patience: Some(patience), ..self }
    }

    pub fn now(&self) -> i64 {
        (self.config.clock)()
    }

    pub fn hide<'s>(&self, secrets: impl IntoIterator<Item = &'s Secret>) {
        self.secrets.borrow_mut().extend(secrets.into_iter().cloned());
    }

    /// Everything that a server said passes through here before it is shown or stored.
    pub fn quote(&self, text: &str) -> String {
        scrubbed(text, &self.secrets.borrow())
    }

    /// Why a server said no, in its own words if it has any.
    pub fn reason(&self, answer: &Answer) -> String {
        let said = ["error", "error_description", "message"].map(|key| answer.json[key].as_str());
        match said.into_iter().flatten().collect::<Vec<_>>().join(": ").trim_end_matches('.') {
            "" => answer.status.to_string(),
            words => self.quote(words),
        }
    }

    pub fn ask(&self, request: request::Builder, body: Vec<u8>) -> Result<Answer> {
        let Ok(request) = request.header(ACCEPT, "application/json").body(body) else {
            refuse!(Code::InvalidSecret, "The token cannot be sent in a header.", "Connect again.");
        };
        let response = self.send(request)?;
        Ok(Answer {
            status: response.status(),
            json: serde_json::from_slice(response.body()).unwrap_or_default(),
        })
    }

    pub fn send(&self, request: HttpRequest) -> Result<HttpResponse> {
        self.options.stop_if_cancelled()?;
        let url = safe_url(&request.uri().to_string())?;
        let login =
            request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        self.hide(&login.map(|(_, login)| Secret::from(login.to_owned())));
        let builder = with_network(self.config, &Options::default(), skillyard_fetch::client_builder)?;
        // A proxy would be handed the secret in the clear.
        let builder = if is_loopback(&url) { builder.no_proxy() } else { builder };
        let builder = if self.patience.is_some() { builder.timeout(self.patience) } else { builder };
        let limit = self.max_answer_bytes;
        let (sender, answer) = mpsc::channel();
        // A blocked request cannot be interrupted, so it is made on a thread that a cancel can leave behind.
        thread::spawn(move || sender.send(exchange(builder, request, limit)).is_ok());
        loop {
            match answer.recv_timeout(GLANCE) {
                Ok(Ok(response)) => return Ok(response),
                Ok(Err(cause)) => return Err(self.unreachable(&url, &cause).into()),
                Err(RecvTimeoutError::Timeout) => self.options.stop_if_cancelled()?,
                Err(stopped) => return Err(self.unreachable(&url, &stopped.to_string()).into()),
            }
        }
    }

    fn unreachable(&self, url: &Url, cause: &str) -> Problem {
        problem!(
            Code::Offline,
            "{host} could not be reached: {cause}.",
            "Check the address and your network, and try again.",
            host = url.authority(),
            cause = self.quote(cause)
        )
    }

    pub fn refusal(&self, title: &str, answer: &Answer) -> Error {
        let message = phrase!("{name} answered: {cause}.");
        let cause = self.reason(answer);
        problem!(Code::ProviderFailed, message, "Try again later.", name = title, cause = cause).into()
    }
}

fn exchange(
    builder: reqwest::blocking::ClientBuilder,
    request: HttpRequest,
    limit: u64,
) -> Result<HttpResponse, String> {
    let attempt = || -> Result<_, Box<dyn std::error::Error>> {
        let client = builder.redirect(reqwest::redirect::Policy::none()).build()?;
        let received = client.execute(request.try_into()?)?;
        let mut response = HttpResponse::default();
        *response.status_mut() = received.status();
        received.take(limit).read_to_end(response.body_mut())?;
        Ok(response)
    };
    attempt().map_err(|error| {
        std::iter::successors(Some(&*error), |error| error.source()).last().unwrap_or(&*error).to_string()
    })
}
