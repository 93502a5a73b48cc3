//! Where a connection's secrets may be sent. They are fixed when it is made, so that nothing redirects them.

use super::names::check_variable;
use super::presets::Preset;
use crate::Result;
use crate::api::{Code, ConnectionSetup};
use oauth2::url::{Host, Url};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Endpoints {
    pub authorize: Option<String>,
    pub token: Option<String>,
    pub device: Option<String>,
    pub revoke: Option<String>,
    pub test: Option<String>,
    /// The client secret goes in the form, instead of in a Basic header.
    pub secret_in_body: bool,
    /// What to ask for if the user names no scope.
    pub scopes: Vec<String>,
}

/// Checked, with blank fields emptied and the provider that the name implies.
pub fn checked_setup(mut setup: ConnectionSetup, name: &str) -> Result<ConnectionSetup> {
    let addresses = [
        &mut setup.server,
        &mut setup.authorize_url,
        &mut setup.token_url,
        &mut setup.device_url,
        &mut setup.revoke_url,
        &mut setup.test_url,
    ];
    let tidy = |field: &mut Option<String>| {
        *field = field.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from);
    };
    [&mut setup.provider, &mut setup.variable, &mut setup.client_id].into_iter().for_each(tidy);
    for address in addresses {
        tidy(address);
        address.as_deref().map(safe_url).transpose()?;
    }
    setup.variable.as_deref().map(check_variable).transpose()?;
    setup.server = setup.server.map(|server| server.trim_end_matches('/').to_owned());
    let preset = setup.provider.as_deref().map(Preset::require).transpose()?.or(Preset::named(name));
    setup.provider = preset.map(|preset| preset.id.to_owned());
    let scopes = setup.scopes.iter().flat_map(|scopes| scopes.split([' ', ',']));
    setup.scopes = scopes.filter(|scope| !scope.is_empty()).map(String::from).collect();
    Ok(setup)
}

impl Endpoints {
    /// Those that are known without asking a server.
    pub fn given(setup: &ConnectionSetup) -> Self {
        let preset = Preset::of(setup).map(|preset| Self {
            scopes: preset.scopes.iter().map(|scope| scope.to_string()).collect(),
            ..preset.endpoints(setup.server.as_deref())
        });
        preset.unwrap_or_default().replaced_by(setup)
    }

    pub fn replaced_by(self, setup: &ConnectionSetup) -> Self {
        Self {
            authorize: setup.authorize_url.clone().or(self.authorize),
            token: setup.token_url.clone().or(self.token),
            device: setup.device_url.clone().or(self.device),
            revoke: setup.revoke_url.clone().or(self.revoke),
            test: setup.test_url.clone().or(self.test),
            ..self
        }
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

pub fn safe_url(address: &str) -> Result<Url> {
    // An address that is refused is not quoted, since it may hold a password.
    let Some(url) = Url::parse(address).ok().filter(|it| it.username().is_empty() && it.password().is_none())
    else {
        let hint = phrase!("Give it in full, such as https://example.com/token, with no login in it.");
        refuse!(Code::InvalidUrl, "One of the connection's addresses cannot be used.", hint);
    };
    if url.scheme() != "https" && !(url.scheme() == "http" && is_loopback(&url)) {
        refuse!(
            Code::InsecureUrl,
            "Secrets would go to {host} unencrypted.",
            "Use an https address. Plain http is only for this computer.",
            host = url.host_str().unwrap_or("that address")
        );
    }
    Ok(url)
}
