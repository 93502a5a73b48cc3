//! From object_store's errors to a cause and a next step.

use crate::Code;
use std::error::Error as Cause;

use object_store::client::HttpError;

use crate::error::Error;
use crate::http::root_cause;

const STATUS: &str = "non-2xx status code: ";

/// object_store keeps the status and the body of a refusal only as text.
fn status(text: &str) -> Option<u16> {
    text.split_once(STATUS)?.1.get(..3)?.parse().ok()
}

/// The rest of the body is never shown: it may repeat the request, with its token.
fn element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let value = text.split_once(&format!("<{name}>"))?.1.split_once('<')?.0;
    let is_word = value.len() < 64 && value.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    is_word.then_some(value)
}

pub fn cause(error: &object_store::Error) -> String {
    let text = root_cause(error).text;
    match (element(&text, "Code"), status(&text)) {
        (Some(code), _) => code.to_owned(),
        (None, Some(status)) => format!("status {status}"),
        (None, None) => text,
    }
}

pub fn is_missing_object(error: &object_store::Error) -> bool {
    matches!(error, object_store::Error::NotFound { .. }) && cause(error) == "NoSuchKey"
}

pub fn no_conditional_writes(place: &str) -> Error {
    Error::new(
        Code::NoConditionalWrites,
        wording!(
            "{place} does not honour conditional writes, so publishers could overwrite each other.",
            place = place
        ),
        phrase!("Nothing was shared. Update the store, or use one that honours If-Match and If-None-Match."),
    )
}

/// `verb` is "read" or "write".
pub fn explain(error: &object_store::Error, place: &str, verb: &str) -> Error {
    let text = root_cause(error).text;
    let cause = cause(error);
    let mut chain = std::iter::successors(Some(error as &dyn Cause), |it| (*it).source());
    let is_transport = chain.any(|it| it.is::<HttpError>());
    let (code, what, hint) = match (cause.as_str(), status(&text).unwrap_or_default()) {
        _ if is_transport && text.contains("certificate") => (
            Code::Certificate,
            phrase!("Its certificate is not trusted"),
            phrase!("If your organisation signs its own certificates, point AWS_CA_BUNDLE at its authority."),
        ),
        _ if is_transport => return Error::offline(place, cause),
        (_, 501) if verb == "write" => return no_conditional_writes(place),
        ("NoSuchBucket", _) | (_, 404) => (
            Code::NoSuchBucket,
            phrase!("There is no such bucket"),
            phrase!("Check its name and the endpoint. Skillyard does not create buckets."),
        ),
        ("AuthorizationHeaderMalformed" | "IllegalLocationConstraintException", _) | (_, 300..=399) => {
            return wrong_region(place, element(&text, "Region"));
        }
        _ if text.contains("redirect without LOCATION") => return wrong_region(place, None),
        ("RequestTimeTooSkewed", _) => {
            (Code::Denied, phrase!("This machine's clock is wrong"), phrase!("Set the clock."))
        }
        ("ExpiredToken" | "InvalidToken" | "InvalidAccessKeyId" | "SignatureDoesNotMatch", _) => (
            Code::Denied,
            phrase!("It does not accept your AWS credentials"),
            phrase!("Sign in again, or choose others with AWS_PROFILE."),
        ),
        (_, 401 | 403) => (
            Code::Denied,
            phrase!("Access is denied"),
            phrase!(
                "Reading needs s3:GetObject and s3:ListBucket, and sharing s3:PutObject too. Ask the bucket's owner."
            ),
        ),
        _ => (Code::Server, phrase!("The store failed"), phrase!("Try again later.")),
    };
    let message = match verb {
        "write" => phrase!("Could not write {place}. {reason} ({cause})."),
        _ => phrase!("Could not read {place}. {reason} ({cause})."),
    };
    Error::new(code, wording!(message, place = place, reason = what, cause = cause), hint)
}

fn wrong_region(place: &str, region: Option<&str>) -> Error {
    let hint = wording!(
        "Add the remote with ?region={region} in its address, or set AWS_REGION.",
        region = region.unwrap_or("NAME")
    );
    Error::new(
        Code::WrongRegion,
        wording!("{place} is in another region, or at another endpoint.", place = place),
        hint,
    )
}
