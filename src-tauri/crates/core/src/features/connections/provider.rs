//! Asking a provider whether a token is good, and telling it to end one.

use super::web::{Answer, Web};
use crate::Result;
use crate::api::Secret;
use crate::deploy::connections::endpoints::safe_url;
use crate::deploy::connections::{Connected, Credentials, GITHUB, SLACK};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use oauth2::http::header::{AUTHORIZATION, CONTENT_TYPE};
use oauth2::http::{Request, StatusCode};
use oauth2::url::form_urlencoded;

/// Where providers say whose token it is, the most telling first.
const ACCOUNT_KEYS: [&str; 7] = ["login", "email", "preferred_username", "username", "user", "name", "sub"];

/// Slack's words for a token that is not good, which come with status 200.
const DEAD_TOKEN: [&str; 5] =
    ["invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive"];

pub enum Verdict {
    /// There is no address to ask at.
    Unknown,
    Accepted {
        account: Option<String>,
    },
    Refused {
        cause: String,
    },
}

fn is_dead(answer: &Answer) -> bool {
    answer.json["error"].as_str().is_some_and(|error| DEAD_TOKEN.contains(&error))
}

pub fn test(web: &Web, connected: &Connected, credentials: &Credentials) -> Result<Verdict> {
    let Some(url) = &connected.endpoints.test else { return Ok(Verdict::Unknown) };
    web.hide(credentials.secrets());
    let request = Request::get(safe_url(url)?.as_str()).header(AUTHORIZATION, bearer(&credentials.token));
    let answer = web.ask(request, Vec::new())?;
    if answer.is_good() {
        let account = ACCOUNT_KEYS.iter().find_map(|key| answer.json[key].as_str());
        Ok(Verdict::Accepted { account: account.map(|account| web.quote(account)) })
    } else if answer.status == StatusCode::UNAUTHORIZED || is_dead(&answer) {
        Ok(Verdict::Refused { cause: web.reason(&answer) })
    } else {
        Err(web.refusal(connected.title(), &answer))
    }
}

/// A pasted token may be in use elsewhere, so only one that Skillyard was issued is ended.
pub fn revokes_at_provider(connected: &Connected) -> bool {
    connected.is_signed_in()
        && connected.endpoints.revoke.is_some()
        && (dialect(connected) != GITHUB || connected.has_client_secret)
}

/// The provider whose own way of revoking applies, if any. An endpoint of the user's follows RFC 7009.
fn dialect(connected: &Connected) -> &str {
    connected.setup.provider.as_deref().filter(|_| connected.setup.revoke_url.is_none()).unwrap_or_default()
}

/// The oauth2 crate's own revocation refuses a server on loopback, and knows neither GitHub's nor Slack's.
pub fn revoke(web: &Web, connected: &Connected, credentials: &Credentials) -> Result<()> {
    let Some(url) = &connected.endpoints.revoke else { return Ok(()) };
    web.hide(credentials.secrets());
    let url = String::from(safe_url(url)?);
    let client_id = connected.setup.client_id.as_deref().unwrap_or_default();
    let client_secret = credentials.client_secret.as_ref().map(Secret::expose);
    let basic = client_secret.map(|secret| {
        format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", encoded(client_id), encoded(secret))))
    });
    let settle = |answer: Answer, is_gone: bool| {
        if answer.is_good() || is_gone { Ok(()) } else { Err(web.refusal(connected.title(), &answer)) }
    };
    if dialect(connected) == GITHUB {
        let request = Request::delete(format!("{url}/{}/token", encoded(client_id)))
            .header(AUTHORIZATION, basic.unwrap_or_default())
            .header(CONTENT_TYPE, "application/json");
        let body = serde_json::json!({ "access_token": credentials.token.expose() });
        return settle(web.ask(request, body.to_string().into_bytes())?, false);
    }
    // The refresh token first: ending it often ends the other too.
    let tokens = credentials.refresh_token.iter().map(|token| (token, "refresh_token"));
    for (token, kind) in tokens.chain([(&credentials.token, "access_token")]) {
        let mut request = Request::post(&url).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("token", token.expose());
        if dialect(connected) != SLACK {
            form.append_pair("token_type_hint", kind);
            match basic.as_ref().filter(|_| !connected.endpoints.secret_in_body) {
                Some(basic) => request = request.header(AUTHORIZATION, basic),
                None => {
                    form.append_pair("client_id", client_id);
                    form.extend_pairs(client_secret.map(|secret| ("client_secret", secret)));
                }
            }
        }
        let answer = web.ask(request, form.finish().into_bytes())?;
        let is_gone = is_dead(&answer) || answer.json["error"] == "invalid_token";
        let is_left_to_expire = answer.json["error"] == "unsupported_token_type"
            && kind == "access_token"
            && credentials.refresh_token.is_some();
        settle(answer, is_gone || is_left_to_expire)?;
    }
    Ok(())
}

fn bearer(token: &Secret) -> String {
    format!("Bearer {}", token.expose())
}

fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
