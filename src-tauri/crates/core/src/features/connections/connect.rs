//! Making a connection: with a token, from a variable, or by signing in.

use super::discovery;
use super::oauth::Flow;
use super::provider::{self, Verdict};
use super::web::Web;
use crate::Result;
use crate::api::{self, Code, ConnectionMethod, ConnectionSetup, Outcome, Secret};
use crate::deploy::connections::{Connected, ConnectionStatus, Credentials, PRESETS, Turn, Vault, endpoints};
use crate::library::valid_name;
use crate::write::{Call, permissions};
use std::time::Duration;

const SIGN_IN_SECONDS: u32 = 15 * 60;

pub fn connect(call: &Call, request: api::Connect) -> Result<Outcome> {
    let library = call.library();
    let method =
        if request.from_environment { ConnectionMethod::Environment } else { ConnectionMethod::Token };
    let mut connected = prepare(call, &request.name, method, request.setup)?;
    let token = match (&request.token, request.from_environment) {
        (Some(_), true) => {
            refuse!(Code::Usage, "A token and a variable cannot both supply it.", "Choose one.")
        }
        (None, true) => None,
        (token, false) => {
            Vault::open(&library.config, &connected)?;
            if token.is_none() && !call.options.dry_run {
                refuse!(Code::TokenNeeded, "No token was given.", "Paste one, or sign in.");
            }
            token.as_ref().map(Secret::cleaned).transpose()?
        }
    };
    if !call.options.dry_run {
        connected.endpoints = discovery::find(&Web::new(&library.config, call.options), &connected.setup)?;
    }
    keep(call, connected, token.map(Credentials::of))
}

pub fn sign_in(call: &Call, request: api::SignIn) -> Result<Outcome> {
    let library = call.library();
    let method = if request.device { ConnectionMethod::Device } else { ConnectionMethod::Browser };
    let mut connected = prepare(call, &request.name, method, request.setup)?;
    let vault = Vault::open(&library.config, &connected)?;
    let name = connected.title().to_owned();
    if connected.setup.client_id.is_none() {
        let hint = phrase!("Register a client with the provider, and give its id.");
        refuse!(
            Code::ClientIdNeeded,
            "Signing in to {name} takes an OAuth client of your own.",
            hint,
            name = name
        );
    }
    if call.options.dry_run {
        return keep(call, connected, None);
    }
    let web = Web::new(&library.config, call.options);
    connected.endpoints = discovery::find(&web, &connected.setup)?;
    let mut client_secret = request.client_secret.as_ref().map(Secret::cleaned).transpose()?;
    let earlier = library.state.get::<Connected>(&connected.id)?.filter(|it| it.has_client_secret);
    // A stored client secret goes only where it went before.
    let is_same_client = earlier.is_some_and(|it| {
        it.setup.client_id == connected.setup.client_id && it.endpoints == connected.endpoints
    });
    if client_secret.is_none() && is_same_client {
        client_secret = vault.read()?.and_then(|credentials| credentials.client_secret);
    }
    if client_secret.is_none()
        && connected.preset().is_some_and(|it| it.needs_client_secret.contains(&method))
    {
        let hint = phrase!("It is on the page where you registered the client.");
        refuse!(Code::ClientSecretNeeded, "{name} demands the client's secret too.", hint, name = name);
    }
    Vault::try_writing(&library.config, &connected)?;

    let timeout = Duration::from_secs(request.timeout_seconds.unwrap_or(SIGN_IN_SECONDS).into());
    let flow = Flow::new(&web, &connected, client_secret)?;
    let credentials = if request.device { flow.with_code(timeout) } else { flow.in_browser(timeout) }?;
    // Whose it is, is good to know, but not worth a failure.
    if let Ok(Verdict::Accepted { account }) = provider::test(&web, &connected, &credentials) {
        connected.account = account;
    }
    keep(call, connected, Some(credentials))
}

fn prepare(call: &Call, name: &str, method: ConnectionMethod, setup: ConnectionSetup) -> Result<Connected> {
    let library = call.library();
    permissions::require_permission_early(call)?;
    let name = valid_name(name)?;
    let connected = Connected::new(&library.config, &name, method, endpoints::checked_setup(setup, &name)?);
    let mut others = library.state.all::<Connected>()?;
    for preset in PRESETS {
        others.push(ConnectionStatus::of(library, preset.id)?.connected);
    }
    let variables = connected.variables();
    for other in others.iter().filter(|other| other.id != name) {
        if let Some(variable) = other.variables().into_iter().find(|variable| variables.contains(variable)) {
            let message = phrase!("The variable {variable} belongs to {name}.");
            let hint = phrase!("Choose another variable.");
            refuse!(Code::VariableTaken, message, hint, variable = variable, name = other.title());
        }
    }
    Ok(connected)
}

/// The secret is written first, so that no record claims one that is not there.
fn keep(call: &Call, mut connected: Connected, credentials: Option<Credentials>) -> Result<Outcome> {
    let library = call.library();
    let _turn = Turn::take(&library.config)?;
    call.options.stop_if_cancelled()?;
    let earlier = library.state.get::<Connected>(&connected.id)?;
    if connected.method == ConnectionMethod::Environment
        && earlier.is_some_and(|it| it.is_in_keyring(&library.config))
    {
        let message = phrase!("{name} has a secret in the keyring.");
        let hint = phrase!("Revoke that first.");
        refuse!(Code::AlreadyConnected, message, hint, name = connected.title());
    }
    if let Some(credentials) = credentials.filter(|_| !call.options.dry_run) {
        Vault::open(&library.config, &connected)?.write(&credentials)?;
        connected.has_client_secret = credentials.client_secret.is_some();
        connected.lapses = credentials.lapses();
    }
    let name = connected.title();
    let variable = connected.variable();
    let mut warnings = Vec::new();
    let wording = if connected.method == ConnectionMethod::Environment {
        if ConnectionStatus::new(&library.config, connected.clone()).in_environment().is_none() {
            let hint = phrase!("Set it where you start Skillyard.");
            warnings.push(problem!(
                Code::VariableUnset,
                "{variable} is not set here.",
                hint,
                variable = variable
            ));
        }
        wording!("{name} is now read from {variable}", name = name, variable = variable)
    } else {
        wording!("Connected {name}", name = name)
    };
    call.commit_irreversible(wording, warnings, |state| state.put_unlogged(&connected))
}
