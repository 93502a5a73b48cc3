//! Signing in and refreshing, through the oauth2 crate.

use super::loopback::Loopback;
use super::web::{Answer, GLANCE, Web};
use crate::api::{Code, Problem, Secret, SignInStep};
use crate::deploy::connections::endpoints::safe_url;
use crate::deploy::connections::{Connected, Credentials, GOOGLE, Preset, SLACK};
use crate::{Error, Result};
use oauth2::basic::{BasicClient, BasicTokenResponse};
use oauth2::http::StatusCode;
use oauth2::url::Url;
use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, DeviceAuthorizationUrl,
    EndpointNotSet, EndpointSet, ErrorResponse, HttpRequest, HttpResponse, PkceCodeChallenge, RedirectUrl,
    RefreshToken, RequestTokenError, Scope, StandardDeviceAuthorizationResponse, TokenResponse, TokenUrl,
};
use serde_json::{Value, json};
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

type Client = BasicClient<EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

/// One connection's dealings with its provider's OAuth endpoints.
pub struct Flow<'a> {
    web: &'a Web<'a>,
    connected: &'a Connected,
    client_secret: Option<Secret>,
    client: Client,
}

fn endpoint(connected: &Connected, address: &Option<String>, kind: &str) -> Result<Url> {
    let Some(address) = address else {
        refuse!(
            Code::NoEndpoints,
            "{name} has no {kind} endpoint that Skillyard knows.",
            "Give its provider, its server or that endpoint, or connect in another way.",
            name = connected.title(),
            kind = kind
        );
    };
    safe_url(address)
}

impl<'a> Flow<'a> {
    pub fn new(web: &'a Web<'a>, connected: &'a Connected, client_secret: Option<Secret>) -> Result<Self> {
        let Connected { setup, endpoints, .. } = connected;
        let mut client = BasicClient::new(ClientId::new(setup.client_id.clone().unwrap_or_default()))
            .set_token_uri(TokenUrl::from_url(endpoint(connected, &endpoints.token, "token")?))
            .set_auth_type(if endpoints.secret_in_body {
                AuthType::RequestBody
            } else {
                AuthType::BasicAuth
            });
        if let Some(secret) = &client_secret {
            client = client.set_client_secret(ClientSecret::new(secret.expose().to_owned()));
        }
        web.hide(&client_secret);
        Ok(Self { web, connected, client_secret, client })
    }

    fn is(&self, provider: &str) -> bool {
        self.connected.setup.provider.as_deref() == Some(provider)
    }

    fn scopes(&self) -> Vec<String> {
        let Connected { setup, endpoints, .. } = self.connected;
        let mut scopes = setup.scopes.clone();
        // Google's usual scopes only say who the user is, which a test needs.
        if scopes.is_empty() || self.is(GOOGLE) {
            scopes.extend(endpoints.scopes.iter().filter(|scope| !setup.scopes.contains(scope)).cloned());
        }
        scopes
    }

    /// The authorization code flow, with PKCE.
    pub fn in_browser(&self, timeout: Duration) -> Result<Credentials> {
        let Connected { setup, endpoints, .. } = self.connected;
        let preset = self.connected.preset();
        let authorize = AuthUrl::from_url(endpoint(self.connected, &endpoints.authorize, "authorization")?);
        let port = setup.port.or(preset.and_then(|preset| preset.fixed_port));
        let loopback = Loopback::open(Preset::redirect_host(preset), port)?;
        let redirect = RedirectUrl::from_url(safe_url(&loopback.address)?);
        let client = self.client.clone().set_auth_uri(authorize).set_redirect_uri(redirect);

        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let mut request = client.authorize_url(CsrfToken::new_random).set_pkce_challenge(challenge);
        let scopes = self.scopes();
        // Without these, no refresh token comes, or only at the first sign-in.
        if self.is(GOOGLE) {
            request = request.add_extra_param("access_type", "offline");
        }
        if self.is(GOOGLE) || scopes.iter().any(|scope| scope == "offline_access") {
            request = request.add_extra_param("prompt", "consent");
        }
        // At Slack `scope` is for bots, which a desktop may not ask for.
        let (url, state) = if self.is(SLACK) {
            request.add_extra_param("scope", "").add_extra_param("user_scope", scopes.join(",")).url()
        } else {
            request.add_scopes(scopes.into_iter().map(Scope::new)).url()
        };
        self.web.options.report_sign_in(SignInStep { url: url.into(), user_code: None });

        let Some(mut returned) = loopback.wait(state.secret(), timeout, self.web.options)? else {
            return Err(self.timed_out().into());
        };
        let Some(code) = returned.remove("code") else {
            return Err(self.refusal(json!(returned)));
        };
        self.web.hide(&[code.clone().into(), verifier.secret().clone().into()]);
        let request = client.exchange_code(AuthorizationCode::new(code)).set_pkce_verifier(verifier);
        self.credentials(request.request(&|request| self.send(request)).map_err(|it| self.failure(it))?)
    }

    /// The device flow: the user types a short code, on any device.
    pub fn with_code(&self, timeout: Duration) -> Result<Credentials> {
        let url = endpoint(self.connected, &self.connected.endpoints.device, "device")?;
        let client = self.client.clone().set_device_authorization_url(DeviceAuthorizationUrl::from_url(url));
        let send = |request| self.send(request);
        let request = client.exchange_device_code().add_scopes(self.scopes().into_iter().map(Scope::new));
        let started: StandardDeviceAuthorizationResponse =
            request.request(&send).map_err(|it| self.failure(it))?;
        self.web.hide(&[started.device_code().secret().clone().into()]);
        self.web.options.report_sign_in(SignInStep {
            url: safe_url(started.verification_uri())?.into(),
            user_code: Some(started.user_code().secret().clone()),
        });

        let start = Instant::now();
        let timeout = timeout.min(started.expires_in());
        let cancelled = &self.web.options.cancelled;
        let is_over = || cancelled.load(Ordering::Relaxed) || start.elapsed() > timeout;
        let sleep = |interval: Duration| {
            let since = Instant::now();
            while since.elapsed() < interval.max(Duration::from_secs(1)) && !is_over() {
                thread::sleep(GLANCE);
            }
        };
        self.web.options.stop_if_cancelled()?;
        // Only its deadline ends the crate's polling, so the clock that it is given leaps past that.
        let clock = || (SystemTime::now() + if is_over() { 2 * DAY } else { Duration::ZERO }).into();
        let poll = client.exchange_device_access_token(&started).set_time_fn(clock);
        let answer = poll.request(&send, sleep, Some(timeout.min(DAY)));
        self.web.options.stop_if_cancelled()?;
        self.credentials(answer.map_err(|error| self.failure(error))?)
    }

    pub fn refresh(&self, refresh_token: &Secret) -> Result<Credentials> {
        self.web.hide([refresh_token]);
        let token = RefreshToken::new(refresh_token.expose().to_owned());
        let answer = self.client.exchange_refresh_token(&token).request(&|request| self.send(request));
        let mut renewed = self.credentials(answer.map_err(|error| self.failure(error))?)?;
        // A provider that does not rotate them sends none.
        renewed.refresh_token.get_or_insert_with(|| refresh_token.clone());
        Ok(renewed)
    }

    /// Sends a request, and brings the answer into the form that the standard gives it.
    fn send(&self, request: HttpRequest) -> Result<HttpResponse> {
        let response = self.web.send(request)?;
        let json = serde_json::from_slice(response.body()).unwrap_or_default();
        let mut answer = Answer { status: response.status(), json };
        let is_passing = answer.status.is_server_error() || answer.status == StatusCode::TOO_MANY_REQUESTS;
        if is_passing || !answer.json.is_object() || !(answer.is_good() || answer.json["error"].is_string()) {
            return Err(self.web.refusal(self.connected.title(), &answer));
        }
        let status = if answer.is_good() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        // Slack puts the user's token beside the bot's.
        if answer.json["authed_user"]["access_token"].is_string() {
            answer.json = answer.json["authed_user"].take();
        }
        answer.json["token_type"] = "bearer".into();
        if let Some(seconds) = answer.json["expires_in"].as_str().and_then(|text| text.parse::<u64>().ok()) {
            answer.json["expires_in"] = seconds.into();
        }
        let mut standard = HttpResponse::new(answer.json.to_string().into_bytes());
        *standard.status_mut() = status;
        Ok(standard)
    }

    fn credentials(&self, response: BasicTokenResponse) -> Result<Credentials> {
        let lifetime = response.expires_in().map(|it| i64::try_from(it.as_secs()).unwrap_or(i64::MAX));
        let credentials = Credentials {
            token: Secret::from(response.access_token().secret().clone())
                .cleaned()
                .map_err(|_| self.garbled())?,
            refresh_token: response.refresh_token().map(|token| token.secret().clone().into()),
            client_secret: self.client_secret.clone(),
            expires: lifetime.map(|lifetime| self.web.now().saturating_add(lifetime)),
            // An agent keeps the token that it starts with, so that must have time left.
            stale: lifetime.map(|lifetime| self.web.now().saturating_add(lifetime / 2)),
        };
        self.web.hide(credentials.secrets());
        Ok(credentials)
    }

    fn failure<E: ErrorResponse>(&self, error: RequestTokenError<Error, E>) -> Error {
        match error {
            RequestTokenError::Request(error) => error,
            RequestTokenError::ServerResponse(said) => self.refusal(json!(said)),
            // The crate's own message quotes the answer.
            _ => self.garbled().into(),
        }
    }

    fn refusal(&self, said: Value) -> Error {
        let name = self.connected.title();
        let problem = match said["error"].as_str() {
            Some("access_denied") => {
                let hint = phrase!("Nothing was changed. Sign in again, and allow access.");
                problem!(Code::SignInDenied, "Access to {name} was denied.", hint, name = name)
            }
            Some("expired_token" | "token_expired") => self.timed_out(),
            Some("temporarily_unavailable" | "server_error" | "internal_error" | "ratelimited") => {
                return self.web.refusal(name, &Answer { status: StatusCode::BAD_REQUEST, json: said });
            }
            _ => problem!(
                Code::SignInRefused,
                "{name} refused the sign-in: {cause}.",
                "Check the client's id, secret, scopes and redirect address with the provider.",
                name = name,
                cause = self.web.reason(&Answer { status: StatusCode::BAD_REQUEST, json: said })
            ),
        };
        problem.into()
    }

    fn timed_out(&self) -> Problem {
        let message = phrase!("The sign-in to {name} was not finished in time.");
        problem!(Code::SignInTimedOut, message, "Start it again.", name = self.connected.title())
    }

    fn garbled(&self) -> Problem {
        let message = phrase!("{name} did not answer as OAuth prescribes.");
        problem!(Code::ProviderFailed, message, "Check the endpoints.", name = self.connected.title())
    }
}
