//! A connection's secret for use now, refreshed if need be. Never ask for one under the write lock.

use super::oauth::Flow;
use super::web::Web;
use crate::api::{Code, Problem, Secret, SecretPlace};
use crate::deploy::connections::{Connected, ConnectionStatus, Credentials, Turn, Vault, normalised};
use crate::library::{Library, valid_name};
use crate::{Error, Options, Result};
use skillyard_skill::Phrase;
use std::collections::BTreeMap;

/// What a child process gets of some connections.
#[derive(Debug, Default)]
pub struct Handover {
    pub variables: BTreeMap<String, Secret>,
    /// An error for each connection that could not be had.
    pub problems: Vec<Problem>,
}

pub fn handover(library: &Library, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Handover> {
    let mut handover = Handover::default();
    for name in normalised(names) {
        match Current::of(library, &name, None) {
            Ok(Current { connected, credentials, .. }) => {
                let variables = connected.variables().into_iter();
                handover.variables.extend(variables.map(|variable| (variable, credentials.token.clone())));
            }
            Err(error) => handover.problems.push(error.into_problem()),
        }
    }
    Ok(handover)
}

pub fn token(library: &Library, name: &str) -> Result<Secret> {
    Ok(Current::of(library, &valid_name(name)?, None)?.credentials.token)
}

pub struct Current {
    pub connected: Connected,
    pub credentials: Credentials,
    pub place: SecretPlace,
}

impl Current {
    /// `refused` is a token that the provider has turned down, which is then refreshed whatever its age.
    pub fn of(library: &Library, name: &str, refused: Option<&Secret>) -> Result<Self> {
        let turn = Turn::take(&library.config)?;
        let mut status = ConnectionStatus::of(library, name)?;
        let is_superseded = status.state().1 == Some(SecretPlace::Environment);
        let stored = if status.is_in_reach_in_keyring() && !is_superseded {
            from_keyring(library, &turn, &mut status, refused)
        } else {
            Err(status.absent("").into())
        };
        let (credentials, place) = match (stored, status.in_environment()) {
            (Ok(credentials), _) => (credentials, SecretPlace::Keyring),
            (Err(_), Some(token)) => (Credentials::of(token), SecretPlace::Environment),
            (Err(error), None) => return Err(error),
        };
        Ok(Self { connected: status.connected, credentials, place })
    }
}

fn from_keyring(
    library: &Library,
    turn: &Turn,
    status: &mut ConnectionStatus,
    refused: Option<&Secret>,
) -> Result<Credentials> {
    let now = (library.config.clock)();
    let lapsed = |status: &mut ConnectionStatus, message: Phrase, cause: &str| -> Result<Error> {
        status
            .connected
            .note(library, turn, |it| it.lapses = it.lapses.filter(|at| *at < now).or(Some(now)))?;
        Ok(status.mendable(Code::ConnectionExpired, message, "cause", cause).into())
    };
    let vault = Vault::open(&library.config, &status.connected)?;
    let Some(stored) = vault.read()? else {
        return Err(lapsed(status, phrase!("The secret of {name} is no longer in the keyring."), "")?);
    };
    let is_refused = refused == Some(&stored.token);
    let has_expired = stored.expires.is_some_and(|time| time <= now);
    let is_due = is_refused || stored.stale.is_some_and(|time| time <= now);
    let Some(refresh_token) = stored.refresh_token.as_ref().filter(|_| is_due) else {
        return if has_expired {
            Err(lapsed(status, phrase!("The token of {name} has expired."), "")?)
        } else {
            Ok(stored)
        };
    };
    // It cannot be cancelled: the provider may have replaced the refresh token already.
    let options = Options::default();
    let web = Web::new(&library.config, &options);
    web.hide(stored.secrets());
    let renewed = Flow::new(&web, &status.connected, stored.client_secret.clone())?.refresh(refresh_token);
    match renewed.map_err(Error::into_problem) {
        Ok(renewed) => {
            vault.write(&renewed)?;
            status.connected.note(library, turn, |it| it.lapses = None)?;
            Ok(renewed)
        }
        Err(problem) if problem.code == Code::SignInRefused || problem.code == Code::SignInDenied => {
            let cause = problem.wording.values.get("cause").map_or("access_denied", String::as_str);
            Err(lapsed(status, phrase!("The sign-in to {name} has ended: {cause}."), cause)?)
        }
        Err(problem) if has_expired || is_refused => Err(problem.into()),
        // The provider is out of reach, and the old token has some time left.
        Err(_) => Ok(stored),
    }
}
