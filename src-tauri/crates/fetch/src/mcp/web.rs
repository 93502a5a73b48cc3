//! The streamable HTTP transport.

use skillyard_skill::Quotable;
use std::collections::BTreeMap;

use reqwest::header::{HeaderName, HeaderValue};
use reqwest::{Client, Url, redirect};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use url::Host;

use super::Failure;
use crate::http::{CONNECT_TIMEOUT, USER_AGENT, certificates, proxies};

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

pub fn transport(
    url: &str,
    headers: &BTreeMap<String, String>,
    env: &BTreeMap<String, String>,
) -> Result<StreamableHttpClientTransport<Client>, Failure> {
    let failed = |cause: &dyn std::error::Error| Failure::Unreachable(cause.quote());
    let parsed = Url::parse(url).map_err(|cause| failed(&cause))?;
    let origin = parsed.origin();
    // Any header may hold a secret, and it is for this server alone.
    let redirects = redirect::Policy::custom(move |attempt| {
        if attempt.url().origin() == origin {
            redirect::Policy::default().redirect(attempt)
        } else {
            attempt.error(crate::http::BadRedirect(phrase!("it redirects to another server")))
        }
    });
    let mut builder = Client::builder()
        .user_agent(USER_AGENT)
        .connect_timeout(CONNECT_TIMEOUT)
        .redirect(redirects)
        .referer(false)
        .no_proxy()
        .tls_certs_merge(certificates(env).map_err(|cause| failed(&cause))?);
    if !is_loopback(&parsed) {
        builder = proxies(env)
            .map_err(|cause| failed(&cause))?
            .into_iter()
            .fold(builder, |it, proxy| it.proxy(proxy));
    }
    let mut config = StreamableHttpClientTransportConfig::with_uri(url);
    for (name, value) in headers {
        let mut value = HeaderValue::from_str(value).map_err(|cause| failed(&cause))?;
        value.set_sensitive(true);
        config.custom_headers.insert(HeaderName::try_from(name).map_err(|cause| failed(&cause))?, value);
    }
    Ok(StreamableHttpClientTransport::with_client(builder.build().map_err(|cause| failed(&cause))?, config))
}
