//! Listing, testing and revoking connections.

use super::current::Current;
use super::provider::{self, Verdict};
use super::web::Web;
use crate::Result;
use crate::api::{
    self, Code, Connection, ConnectionMethod, Connections, FixKind, Outcome, Problem, SecretPlace,
    TestedConnection,
};
use crate::deploy::connections::{
    Connected, ConnectionStatus, Needs, PRESETS, Preset, Turn, Vault, needs, normalised,
};
use crate::deploy::folders::Scopes;
use crate::library::valid_name;
use crate::write::{Call, permissions};

pub fn list(call: &Call, request: api::ListConnections) -> Result<Connections> {
    let library = call.library();
    let mut needs = needs(library, &Scopes::load(library)?)?;
    let mut names = normalised(&request.names);
    if request.names.is_empty() {
        names.extend(library.state.all::<Connected>()?.into_iter().map(|connected| connected.id));
        names.extend(needs.keys().cloned());
    }
    let mut connections = Vec::new();
    for name in names {
        let status = ConnectionStatus::of(library, &name)?;
        let (state, place) = status.state();
        let Needs { skills, projects } = needs.remove(&name).unwrap_or_default();
        let ConnectionStatus { connected, is_stored, .. } = status;
        connections.push(Connection {
            name,
            title: connected.title().to_owned(),
            state,
            place,
            method: is_stored.then_some(connected.method),
            variable: connected.variable(),
            revokes_at_provider: provider::revokes_at_provider(&connected),
            account: connected.account.filter(|_| place == Some(SecretPlace::Keyring)),
            setup: connected.setup,
            skills: skills.into_iter().collect(),
            projects: projects.into_iter().collect(),
        });
    }
    let providers = PRESETS.iter().map(Preset::view).collect();
    Ok(Connections { connections, providers, keyring: Vault::exists(&library.config) })
}

pub fn test(call: &Call, request: api::TestConnection) -> Result<TestedConnection> {
    let library = call.library();
    let name = valid_name(&request.name)?;
    let web = Web::new(&library.config, call.options);
    let mut current = Current::of(library, &name, None)?;
    let mut verdict = provider::test(&web, &current.connected, &current.credentials)?;
    if matches!(verdict, Verdict::Refused { .. }) && current.credentials.refresh_token.is_some() {
        current = Current::of(library, &name, Some(&current.credentials.token))?;
        verdict = provider::test(&web, &current.connected, &current.credentials)?;
    }
    let Current { mut connected, credentials, place } = current;
    if place == SecretPlace::Keyring {
        connected.note(library, &Turn::take(&library.config)?, |connected| match &verdict {
            Verdict::Refused { .. } => connected.lapses = Some(web.now()),
            Verdict::Unknown => connected.lapses = credentials.lapses(),
            Verdict::Accepted { account } => {
                (connected.lapses, connected.account) = (credentials.lapses(), account.clone());
            }
        })?;
    }
    match verdict {
        Verdict::Unknown => Ok(TestedConnection { name, verified: false, account: None }),
        Verdict::Accepted { account } => Ok(TestedConnection { name, verified: true, account }),
        Verdict::Refused { cause } => {
            let message = phrase!("{name} does not accept the token: {cause}.");
            Err(ConnectionStatus::of(library, &name)?
                .mendable(Code::TokenRefused, message, "cause", cause)
                .into())
        }
    }
}

pub fn revoke(call: &Call, request: api::RevokeConnection) -> Result<Outcome> {
    let library = call.library();
    permissions::require_permission_early(call)?;
    let name = valid_name(&request.name)?;
    let turn = Turn::take(&library.config)?;
    let status = ConnectionStatus::of(library, &name)?;
    let title = status.connected.title().to_owned();
    let variable = status.connected.variable();
    let still_set = status.in_environment().map(|_| {
        let message = phrase!("The environment variable {variable} supplies {name}.");
        let hint = phrase!("Skillyard cannot take that away. Unset it where you set it.");
        problem!(Code::SetInEnvironment, message, hint, variable = variable, name = title)
    });
    if !status.is_stored {
        let unknown = || problem!(Code::UnknownConnection, "{name} is not connected.", "", name = title);
        return Err(still_set.unwrap_or_else(unknown).into());
    }
    let mut connected = status.connected;
    let mut warnings = Vec::from_iter(still_set);
    if connected.is_in_keyring(&library.config) {
        match end(call, &turn, &mut connected) {
            Ok(warning) => warnings.extend(warning),
            Err(error) if error.problem().code == Code::Cancelled => return Err(error),
            Err(error) => {
                let cause = error.problem().cause();
                if !request.force {
                    let hint = phrase!(
                        "Try again where the keyring is unlocked, or forget the connection and leave its secret."
                    );
                    let force = api::RevokeConnection { name, force: true };
                    let problem = problem!(error.problem().code, "{cause}", hint, cause = cause);
                    return Err(problem.with_fix(FixKind::ForgetConnection, force).into());
                }
                let message = phrase!("The secret of {name} is still in the keyring. {cause}");
                let hint = phrase!("Delete its skillyard entry there, and end the token with the provider.");
                warnings.push(problem!(Code::SecretLeft, message, hint, name = title, cause = cause));
            }
        }
    }
    let wording = wording!("Revoked the connection to {name}", name = title);
    call.commit_irreversible(wording, warnings, |state| state.delete_unlogged(&connected))
}

/// Ends the token at the provider and deletes the secret. Warns if the token itself lives on.
fn end(call: &Call, turn: &Turn, connected: &mut Connected) -> Result<Option<Problem>> {
    let library = call.library();
    let vault = Vault::open(&library.config, connected)?;
    if call.options.dry_run {
        return Ok(None);
    }
    let web = Web::new(&library.config, call.options);
    let credentials = vault.read()?.filter(|_| provider::revokes_at_provider(connected));
    let ended = credentials.map(|credentials| provider::revoke(&web, connected, &credentials));
    call.options.stop_if_cancelled()?;
    // Should the process die next, the record does not claim a secret that is gone.
    connected.note(library, turn, |connected| connected.lapses = Some(0))?;
    vault.delete()?;

    let is_pasted = connected.method == ConnectionMethod::Token;
    let preset = connected.preset().filter(|_| connected.setup.server.is_none());
    let page = preset.map(|preset| if is_pasted { preset.token_page() } else { preset.revoke_page });
    let hint =
        if page.is_some() { phrase!("End it at {page}.") } else { phrase!("End it in your account there.") };
    let message = phrase!("The token is deleted here, but {name} may still accept it.");
    let alive =
        problem!(Code::TokenAlive, message, hint, name = connected.title(), page = page.unwrap_or_default());
    Ok(match ended {
        Some(Ok(())) => None,
        Some(Err(error)) => {
            Some(alive.with_details(vec![Problem { hint: String::new(), ..error.into_problem() }.warning()]))
        }
        None => Some(alive.note()),
    })
}
