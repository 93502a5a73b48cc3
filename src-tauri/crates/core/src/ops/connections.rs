//! Listing, testing and revoking connections.

use crate::api::{self, Connection, ConnectionMethod, Connections, FixKind, Outcome, Problem};
use crate::api::{SecretPlace, TestedConnection};
use crate::connections::provider::{self, Verdict};
use crate::connections::{Connected, Current, Needs, PRESETS, Preset, Standing, Turn, Vault, Web};
use crate::connections::{needs, normalised, valid_name};
use crate::folders::Scopes;
use crate::{Call, Result};

pub fn list(call: &Call, request: api::ListConnections) -> Result<Connections> {
    let mut needs = needs(call, &Scopes::load(call)?)?;
    let mut names = normalised(&request.names);
    if request.names.is_empty() {
        names.extend(call.state.all::<Connected>()?.into_iter().map(|connected| connected.id));
        names.extend(needs.keys().cloned());
    }
    let mut connections = Vec::new();
    for name in names {
        let standing = Standing::of(call, &name)?;
        let (state, place) = standing.state();
        let Needs { skills, projects } = needs.remove(&name).unwrap_or_default();
        let Standing { connected, is_stored, .. } = standing;
        connections.push(Connection {
            name,
            title: connected.title().to_owned(),
            state,
            place,
            method: is_stored.then_some(connected.method),
            variable: connected.variable(),
            revokes_at_provider: connected.revokes_at_provider(),
            account: connected.account.filter(|_| place == Some(SecretPlace::Keyring)),
            setup: connected.setup,
            skills: skills.into_iter().collect(),
            projects: projects.into_iter().collect(),
        });
    }
    let providers = PRESETS.iter().map(Preset::view).collect();
    Ok(Connections { connections, providers, keyring: Vault::exists(&call.config) })
}

pub fn test(call: &Call, request: api::TestConnection) -> Result<TestedConnection> {
    let name = valid_name(&request.name)?;
    let web = Web::new(&call.config, call.options);
    let mut current = Current::of(call, &name, None)?;
    let mut verdict = provider::test(&web, &current.connected, &current.credentials)?;
    if matches!(verdict, Verdict::Refused { .. }) && current.credentials.refresh_token.is_some() {
        current = Current::of(call, &name, Some(&current.credentials.token))?;
        verdict = provider::test(&web, &current.connected, &current.credentials)?;
    }
    let Current { mut connected, credentials, place } = current;
    if place == SecretPlace::Keyring {
        connected.note(call, &Turn::take(&call.config)?, |connected| match &verdict {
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
            let message = "{name} does not accept the token: {cause}.";
            Err(Standing::of(call, &name)?.mendable("token_refused", message, ("cause", &cause)).into())
        }
    }
}

pub fn revoke(call: &Call, request: api::RevokeConnection) -> Result<Outcome> {
    call.require_permission_early()?;
    let name = valid_name(&request.name)?;
    let turn = Turn::take(&call.config)?;
    let standing = Standing::of(call, &name)?;
    let (title, variable) = (standing.connected.title().to_owned(), standing.connected.variable());
    let still_set = standing.in_environment().map(|_| {
        let message = "The environment variable {variable} supplies {name}.";
        let hint = "Skillyard cannot take that away. Unset it where you set it.";
        problem!("set_in_environment", message, hint, variable = variable, name = title)
    });
    if !standing.is_stored {
        let unknown = || problem!("unknown_connection", "{name} is not connected.", "", name = title);
        return Err(still_set.unwrap_or_else(unknown).into());
    }
    let mut connected = standing.connected;
    let mut warnings = Vec::from_iter(still_set);
    if connected.is_in_keyring(&call.config) {
        match end(call, &turn, &mut connected) {
            Ok(warning) => warnings.extend(warning),
            Err(error) if error.problem().code == "cancelled" => return Err(error),
            Err(error) => {
                let cause = error.problem().message.clone();
                if !request.force {
                    let hint = "Try again where the keyring is unlocked, or forget the connection and leave its secret.";
                    let force = api::RevokeConnection { name, force: true };
                    let problem = problem!(&error.problem().code, "{cause}", hint, cause = cause);
                    return Err(problem.with_fix(FixKind::ForgetConnection, force).into());
                }
                let message = "The secret of {name} is still in the keyring. {cause}";
                let hint = "Delete its skillyard entry there, and end the token with the provider.";
                warnings.push(problem!("secret_left", message, hint, name = title, cause = cause));
            }
        }
    }
    let wording = wording!("Revoked the connection to {name}", name = title);
    call.settle(wording, warnings, |state| state.delete_unlogged(&connected))
}

/// Ends the token at the provider and deletes the secret. Warns if the token itself lives on.
fn end(call: &Call, turn: &Turn, connected: &mut Connected) -> Result<Option<Problem>> {
    let vault = Vault::open(&call.config, connected)?;
    if call.options.dry_run {
        return Ok(None);
    }
    let web = Web::new(&call.config, call.options);
    let credentials = vault.read()?.filter(|_| connected.revokes_at_provider());
    let ended = credentials.map(|credentials| provider::revoke(&web, connected, &credentials));
    call.options.stop_if_cancelled()?;
    // Should the process die next, the record does not claim a secret that is gone.
    connected.note(call, turn, |connected| connected.lapses = Some(0))?;
    vault.delete()?;

    let is_pasted = connected.method == ConnectionMethod::Token;
    let preset = connected.preset().filter(|_| connected.setup.server.is_none());
    let page = preset.map(|preset| if is_pasted { preset.token_page() } else { preset.revoke_page });
    let hint = if page.is_some() { "End it at {page}." } else { "End it in your account there." };
    let message = "The token is deleted here, but {name} may still accept it.";
    let alive =
        problem!("token_alive", message, hint, name = connected.title(), page = page.unwrap_or_default());
    Ok(match ended {
        Some(Ok(())) => None,
        Some(Err(error)) => {
            Some(alive.with_details(vec![Problem { hint: String::new(), ..error.into_problem() }.warning()]))
        }
        None => Some(alive.note()),
    })
}
