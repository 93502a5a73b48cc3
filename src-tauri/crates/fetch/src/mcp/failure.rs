//! Why a server did not answer.

use skillyard_skill::{Quotable, Quote};
use std::error::Error;
use std::time::Duration;

use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::StreamableHttpError;

use crate::http::root_cause;
use crate::secrets::redact;

/// `output` is the end of what a command wrote to standard error. Any text may quote a secret.
#[derive(Debug)]
pub enum Failure {
    NotStarted(String),
    Unreachable(Quote),
    /// HTTP 401 or 403.
    Refused,
    Crashed {
        status: Quote,
        output: String,
    },
    TimedOut {
        seconds: u64,
        output: String,
    },
    /// It answered, but not as the protocol says.
    Invalid(Quote),
}

impl Failure {
    pub(super) fn timed_out(after: Duration) -> Self {
        Self::TimedOut { seconds: after.as_secs(), output: String::new() }
    }

    pub(super) fn of_handshake(error: &ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::TransportError { error, .. } => Self::of_transport(&*error.error),
            ClientInitializeError::ConnectionClosed(_) => Self::closed(),
            ClientInitializeError::JsonRpcError(error) => Self::invalid(&error.message),
            other => Self::invalid(other),
        }
    }

    pub(super) fn of_request(error: &ServiceError) -> Self {
        match error {
            ServiceError::TransportSend(error) => Self::of_transport(&*error.error),
            ServiceError::TransportClosed => Self::closed(),
            ServiceError::McpError(error) => Self::invalid(&error.message),
            other => Self::invalid(other),
        }
    }

    fn of_transport(error: &(dyn Error + Send + Sync + 'static)) -> Self {
        use StreamableHttpError::*;
        match error.downcast_ref::<StreamableHttpError<reqwest::Error>>() {
            Some(AuthRequired(_) | InsufficientScope(_)) => Self::Refused,
            // Without a challenge, rmcp keeps the status only in this text.
            Some(UnexpectedServerResponse(text))
                if text.starts_with("HTTP 401") || text.starts_with("HTTP 403") =>
            {
                Self::Refused
            }
            Some(UnexpectedServerResponse(text)) => Self::invalid(text),
            Some(UnexpectedContentType(Some(kind))) => {
                Self::invalid(wording!("it sent {kind}", kind = kind).quote())
            }
            Some(UnexpectedContentType(None)) => Self::invalid(phrase!("its answer has no content type")),
            Some(Client(cause)) => Self::Unreachable(redacted(root_cause(cause))),
            Some(HttpStatus(status)) => Self::Unreachable(status.quote()),
            Some(TransportChannelClosed) | None => Self::closed(),
            Some(other) => Self::invalid(other),
        }
    }

    fn closed() -> Self {
        Self::Unreachable(phrase!("the connection closed").quote())
    }

    fn invalid(cause: impl Quotable) -> Self {
        Self::Invalid(redacted(cause.quote()))
    }
}

fn redacted(mut cause: Quote) -> Quote {
    cause.rewrite(&redact);
    cause
}
