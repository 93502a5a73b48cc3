//! Asking an issuer for its endpoints.

use super::web::Web;
use crate::Result;
use crate::api::{Code, ConnectionSetup};
use crate::deploy::connections::endpoints::{Endpoints, safe_url};
use oauth2::http::Request;
use serde_json::Value;

/// Asks the issuer too, if the setup names one.
pub fn find(web: &Web, setup: &ConnectionSetup) -> Result<Endpoints> {
    match (&setup.provider, &setup.server) {
        (None, Some(issuer)) => Ok(published(web, issuer)?.replaced_by(setup)),
        _ => Ok(Endpoints::given(setup)),
    }
}

/// OpenID Connect puts the document after the issuer's path, and RFC 8414 before it.
fn published(web: &Web, issuer: &str) -> Result<Endpoints> {
    let url = safe_url(issuer)?;
    let origin = url.origin().ascii_serialization();
    let path = url.path().trim_end_matches('/');
    for address in [
        format!("{origin}{path}/.well-known/openid-configuration"),
        format!("{origin}/.well-known/oauth-authorization-server{path}"),
    ] {
        let answer = web.ask(Request::get(address), Vec::new())?;
        if answer.status.is_success() && answer.json["token_endpoint"].is_string() {
            return read(&answer.json);
        }
    }
    refuse!(
        Code::NoEndpoints,
        "{server} publishes no OAuth endpoints.",
        "Check the issuer's address, or give the endpoints one by one.",
        server = issuer
    );
}

fn read(document: &Value) -> Result<Endpoints> {
    let address = |key: &str| document[key].as_str().map(|url| safe_url(url).map(String::from)).transpose();
    let lists =
        |key: &str, item: &str| document[key].as_array().is_some_and(|all| all.contains(&item.into()));
    let methods = "token_endpoint_auth_methods_supported";
    let scopes = ["openid", "email", "offline_access"].into_iter();
    Ok(Endpoints {
        authorize: address("authorization_endpoint")?,
        token: address("token_endpoint")?,
        device: address("device_authorization_endpoint")?,
        revoke: address("revocation_endpoint")?,
        test: address("userinfo_endpoint")?,
        secret_in_body: lists(methods, "client_secret_post") && !lists(methods, "client_secret_basic"),
        scopes: scopes.filter(|scope| lists("scopes_supported", scope)).map(String::from).collect(),
    })
}
