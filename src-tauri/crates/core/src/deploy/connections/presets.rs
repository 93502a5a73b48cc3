//! The providers that Skillyard knows.

use super::endpoints::Endpoints;
use crate::Result;
use crate::api::ConnectionMethod::{Browser, Device, Token};
use crate::api::{Code, ConnectionMethod, ConnectionSetup, Provider};

pub const GITHUB: &str = "github";

pub const GOOGLE: &str = "google";

pub const SLACK: &str = "slack";

pub const CALLBACK_PATH: &str = "/callback";

pub struct Preset {
    pub id: &'static str,
    pub title: &'static str,
    /// What its own tools read besides `NAME_TOKEN`.
    pub other_variables: &'static [&'static str],
    pub scopes: &'static [&'static str],
    pub needs_client_secret: &'static [ConnectionMethod],
    /// For a provider that matches the whole redirect address, port included.
    pub fixed_port: Option<u16>,
    /// Where a person ends a token by hand.
    pub revoke_page: &'static str,
    methods: &'static [ConnectionMethod],
    token_page: Option<&'static str>,
    client_page: &'static str,
}

pub const PRESETS: [Preset; 3] = [
    Preset {
        id: GITHUB,
        title: "GitHub",
        other_variables: &["GH_TOKEN"],
        scopes: &["repo", "read:org"],
        needs_client_secret: &[Browser],
        fixed_port: None,
        revoke_page: "https://github.com/settings/applications",
        methods: &[Token, Browser, Device],
        token_page: Some("https://github.com/settings/tokens"),
        client_page: "https://github.com/settings/developers",
    },
    Preset {
        id: GOOGLE,
        title: "Google",
        other_variables: &[],
        scopes: &["openid", "email"],
        needs_client_secret: &[Browser, Device],
        fixed_port: None,
        revoke_page: "https://myaccount.google.com/connections",
        // Its tokens last an hour, so a pasted one is of little use.
        methods: &[Browser, Device, Token],
        token_page: None,
        client_page: "https://console.cloud.google.com/apis/credentials",
    },
    Preset {
        id: SLACK,
        title: "Slack",
        other_variables: &[],
        scopes: &["channels:read", "channels:history", "users:read"],
        needs_client_secret: &[],
        fixed_port: Some(47831),
        revoke_page: "https://slack.com/apps/manage",
        methods: &[Token, Browser],
        token_page: Some("https://api.slack.com/apps"),
        client_page: "https://api.slack.com/apps",
    },
];

impl Preset {
    pub fn named(id: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.id == id)
    }

    pub fn of(setup: &ConnectionSetup) -> Option<&'static Self> {
        Self::named(setup.provider.as_deref()?)
    }

    pub fn require(id: &str) -> Result<&'static Self> {
        let unknown = || {
            let hint = phrase!("The presets are {known}. For any other, give its server or its endpoints.");
            let known = PRESETS.map(|preset| preset.id).join(", ");
            problem!(Code::UnknownProvider, "There is no preset for \"{id}\".", hint, id = id, known = known)
        };
        Ok(Self::named(&id.to_lowercase()).ok_or_else(unknown)?)
    }

    /// Slack counts only `localhost` as a desktop's address. The others prefer the number.
    pub fn redirect_host(preset: Option<&Self>) -> &'static str {
        if preset.is_some_and(|preset| preset.id == SLACK) { "localhost" } else { "127.0.0.1" }
    }

    /// `server` stands in for the provider's own hosts.
    pub fn endpoints(&self, server: Option<&str>) -> Endpoints {
        let at = |host: &str, path: &str| Some(format!("{}{path}", server.unwrap_or(host)));
        let endpoints = match self.id {
            GITHUB => {
                let api = server.map_or("https://api.github.com".to_owned(), |it| format!("{it}/api/v3"));
                Endpoints {
                    authorize: at("https://github.com", "/login/oauth/authorize"),
                    token: at("https://github.com", "/login/oauth/access_token"),
                    device: at("https://github.com", "/login/device/code"),
                    revoke: Some(format!("{api}/applications")),
                    test: Some(format!("{api}/user")),
                    ..Endpoints::default()
                }
            }
            GOOGLE => Endpoints {
                authorize: at("https://accounts.google.com", "/o/oauth2/v2/auth"),
                token: at("https://oauth2.googleapis.com", "/token"),
                device: at("https://oauth2.googleapis.com", "/device/code"),
                revoke: at("https://oauth2.googleapis.com", "/revoke"),
                test: at("https://openidconnect.googleapis.com", "/v1/userinfo"),
                ..Endpoints::default()
            },
            _ => Endpoints {
                authorize: at("https://slack.com", "/oauth/v2/authorize"),
                token: at("https://slack.com", "/api/oauth.v2.access"),
                revoke: at("https://slack.com", "/api/auth.revoke"),
                test: at("https://slack.com", "/api/auth.test"),
                ..Endpoints::default()
            },
        };
        Endpoints { secret_in_body: true, ..endpoints }
    }

    /// Where a person ends a pasted token.
    pub fn token_page(&self) -> &'static str {
        self.token_page.unwrap_or(self.revoke_page)
    }

    pub fn view(&self) -> Provider {
        let port = self.fixed_port.map(|port| format!(":{port}")).unwrap_or_default();
        Provider {
            id: self.id.to_owned(),
            title: self.title.to_owned(),
            token_page: self.token_page.map(String::from),
            client_page: self.client_page.to_owned(),
            redirect: format!("http://{}{port}{}", Self::redirect_host(Some(self)), CALLBACK_PATH),
            scopes: self.scopes.iter().map(|scope| scope.to_string()).collect(),
            methods: self.methods.to_vec(),
            needs_client_secret: self.needs_client_secret.to_vec(),
        }
    }
}
