//! Who may call: a program on this computer that knows the token, and never a web page.

use super::DOCUMENT;
use super::failure::Failure;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use skillyard_core::Result;
use skillyard_core::api::{Code, Problem};
use std::sync::Arc;

#[derive(Clone)]
pub struct Token(Arc<str>);

impl Token {
    pub fn random() -> Result<Self> {
        let mut bytes = [0_u8; 24];
        getrandom::fill(&mut bytes).map_err(|cause| std::io::Error::other(cause.to_string()))?;
        Ok(Self(bytes.map(|byte| format!("{byte:02x}")).concat().into()))
    }

    pub fn given(text: &str) -> Result<Self> {
        // One read from a file ends in a newline, which no header can carry.
        let text = text.trim();
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            let message = "SKILLYARD_TOKEN cannot be sent in a header.";
            let hint = "Use only ASCII letters, digits and punctuation, or unset it to get a random token.";
            return Err(Problem::error(Code::InvalidToken, message, hint).into());
        }
        Ok(Self(text.into()))
    }

    pub fn reveal(&self) -> String {
        self.0.to_string()
    }

    fn is_in(&self, headers: &HeaderMap) -> bool {
        let sent = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        sent.is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer")
                && constant_time_eq::constant_time_eq(token.trim().as_bytes(), self.0.as_bytes())
        })
    }
}

/// A page can make its own domain resolve to loopback, but its requests still name that domain.
fn is_loopback(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}

fn admit(token: &Token, request: &Request) -> Result<(), Failure> {
    let headers = request.headers();
    let Some(host) = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(|host| is_loopback(host))
    else {
        let message = "The Host header does not name this computer.";
        let hint = "Call 127.0.0.1 or localhost.";
        return Err(Failure::new(StatusCode::FORBIDDEN, Code::WrongHost, message, hint));
    };
    if headers.get_all(ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        let message = "Web pages may not call this API.";
        let hint = "Call it from a program, with no Origin header.";
        return Err(Failure::new(StatusCode::FORBIDDEN, Code::WrongOrigin, message, hint));
    }
    // The document says nothing of the user's, and tools that read one rarely take a token.
    if request.uri().path() != DOCUMENT && !token.is_in(headers) {
        let hint = "Send \"Authorization: Bearer TOKEN\", with SKILLYARD_TOKEN or the token that the server printed.";
        return Err(Failure::new(
            StatusCode::UNAUTHORIZED,
            Code::Unauthorized,
            "The token is missing or wrong.",
            hint,
        ));
    }
    Ok(())
}

/// Comes before routing and before the body is read.
pub async fn check(State(token): State<Token>, request: Request, next: Next) -> Response {
    let mut response = match admit(&token, &request) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
