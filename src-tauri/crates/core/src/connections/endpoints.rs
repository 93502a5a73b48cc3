//! Where a connection's secrets may be sent. They are fixed when it is made, so that nothing redirects them.

use super::web::{Web, safe_url};
use super::{Preset, check_variable};
use crate::Result;
use crate::api::ConnectionSetup;
use oauth2::http::Request;
use serde::{Deserialize, Serialize};
use serde_json::Value;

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

impl ConnectionSetup {
    /// Checked, with blank fields emptied and the provider that the name implies.
    pub(crate) fn checked(mut self, name: &str) -> Result<Self> {
        let addresses = [
            &mut self.server,
            &mut self.authorize_url,
            &mut self.token_url,
            &mut self.device_url,
            &mut self.revoke_url,
            &mut self.test_url,
        ];
        let tidy = |field: &mut Option<String>| {
            *field = field.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from);
        };
        [&mut self.provider, &mut self.variable, &mut self.client_id].into_iter().for_each(tidy);
        for address in addresses {
            tidy(address);
            address.as_deref().map(safe_url).transpose()?;
        }
        self.variable.as_deref().map(check_variable).transpose()?;
        self.server = self.server.map(|server| server.trim_end_matches('/').to_owned());
        let preset = self.provider.as_deref().map(Preset::require).transpose()?.or(Preset::named(name));
        self.provider = preset.map(|preset| preset.id.to_owned());
        let scopes = self.scopes.iter().flat_map(|scopes| scopes.split([' ', ',']));
        self.scopes = scopes.filter(|scope| !scope.is_empty()).map(String::from).collect();
        Ok(self)
    }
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

    /// Asks the issuer too, if the setup names one.
    pub fn find(web: &Web, setup: &ConnectionSetup) -> Result<Self> {
        match (&setup.provider, &setup.server) {
            (None, Some(issuer)) => Ok(Self::published(web, issuer)?.replaced_by(setup)),
            _ => Ok(Self::given(setup)),
        }
    }

    fn replaced_by(self, setup: &ConnectionSetup) -> Self {
        Self {
            authorize: setup.authorize_url.clone().or(self.authorize),
            token: setup.token_url.clone().or(self.token),
            device: setup.device_url.clone().or(self.device),
            revoke: setup.revoke_url.clone().or(self.revoke),
            test: setup.test_url.clone().or(self.test),
            ..self
        }
    }

    /// OpenID Connect puts the document after the issuer's path, and RFC 8414 before it.
    fn published(web: &Web, issuer: &str) -> Result<Self> {
        let url = safe_url(issuer)?;
        let (origin, path) = (url.origin().ascii_serialization(), url.path().trim_end_matches('/'));
        for address in [
            format!("{origin}{path}/.well-known/openid-configuration"),
            format!("{origin}/.well-known/oauth-authorization-server{path}"),
        ] {
            let answer = web.ask(Request::get(address), Vec::new())?;
            if answer.status.is_success() && answer.json["token_endpoint"].is_string() {
                return Self::read(&answer.json);
            }
        }
        refuse!(
            "no_endpoints",
            "{server} publishes no OAuth endpoints.",
            "Check the issuer's address, or give the endpoints one by one.",
            server = issuer
        );
    }

    fn read(document: &Value) -> Result<Self> {
        let address =
            |key: &str| document[key].as_str().map(|url| safe_url(url).map(String::from)).transpose();
        let lists =
            |key: &str, item: &str| document[key].as_array().is_some_and(|all| all.contains(&item.into()));
        let methods = "token_endpoint_auth_methods_supported";
        let scopes = ["openid", "email", "offline_access"].into_iter();
        Ok(Self {
            authorize: address("authorization_endpoint")?,
            token: address("token_endpoint")?,
            device: address("device_authorization_endpoint")?,
            revoke: address("revocation_endpoint")?,
            test: address("userinfo_endpoint")?,
            secret_in_body: lists(methods, "client_secret_post") && !lists(methods, "client_secret_basic"),
            scopes: scopes.filter(|scope| lists("scopes_supported", scope)).map(String::from).collect(),
        })
    }
}
