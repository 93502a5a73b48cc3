//! Whether a connection is there, judged by its record and the environment. Nothing here opens the keyring.

use super::names::normalised;
use super::record::Connected;
use super::vault::Vault;
use crate::api::{self, Code, ConnectionState, FixKind, Problem, Secret, SecretPlace};
use crate::library::Library;
use crate::{Config, Result};
use skillyard_skill::{Phrase, Quotable};

pub struct ConnectionStatus<'a> {
    config: &'a Config,
    pub connected: Connected,
    pub is_stored: bool,
}

impl<'a> ConnectionStatus<'a> {
    pub fn new(config: &'a Config, connected: Connected) -> Self {
        Self { config, connected, is_stored: true }
    }

    pub fn of(library: &'a Library, name: &str) -> Result<Self> {
        let stored = library.state.get::<Connected>(name)?;
        let is_stored = stored.is_some();
        let connected = stored.unwrap_or_else(|| Connected::implied(&library.config, name));
        Ok(Self { config: &library.config, connected, is_stored })
    }

    pub fn in_environment(&self) -> Option<Secret> {
        let set = |variable: &String| Secret::from(self.config.env.get(variable)?.clone()).cleaned().ok();
        self.connected.variables().iter().find_map(set)
    }

    pub fn is_in_reach_in_keyring(&self) -> bool {
        self.connected.is_in_keyring(self.config) && Vault::is_named(self.config)
    }

    /// The keyring's secret comes first, and the variable serves when that cannot.
    pub fn state(&self) -> (ConnectionState, Option<SecretPlace>) {
        let has_lapsed = self.connected.lapses.is_some_and(|time| time <= (self.config.clock)());
        match (self.is_in_reach_in_keyring(), has_lapsed, self.in_environment()) {
            (true, false, _) => (ConnectionState::Connected, Some(SecretPlace::Keyring)),
            (.., Some(_)) => (ConnectionState::Connected, Some(SecretPlace::Environment)),
            (true, true, None) => (ConnectionState::Expired, None),
            (false, _, None) => (ConnectionState::Missing, None),
        }
    }

    /// Why it cannot be used, naming those who need it.
    pub fn problem(&self, needed_by: &[String]) -> Option<Problem> {
        (self.state().0 != ConnectionState::Connected).then(|| self.absent(&needed_by.join(", ")))
    }

    pub fn absent(&self, users: &str) -> Problem {
        let message = match (self.state().0 == ConnectionState::Expired, users.is_empty()) {
            (false, true) => phrase!("{name} is not connected."),
            (false, false) => phrase!("{name} is not connected, and is needed by {users}."),
            (true, true) => phrase!("The connection to {name} no longer works."),
            (true, false) => phrase!("The connection to {name} no longer works, and is needed by {users}."),
        };
        self.mendable(Code::ConnectionMissing, message, "users", users)
    }

    /// A problem that connecting mends. `message` may use `{name}` and the given slot.
    pub fn mendable(&self, code: Code, message: Phrase, slot: &str, value: impl Quotable) -> Problem {
        let hint = if Vault::is_named(self.config) {
            phrase!("Connect it, or set the environment variable {variable}.")
        } else {
            phrase!("There is no system keyring here, so set the environment variable {variable}.")
        };
        let from_environment = !Vault::is_named(self.config);
        let connect =
            api::Connect { name: self.connected.id.clone(), from_environment, ..Default::default() };
        problem!(code, message, hint, name = self.connected.title(), variable = self.connected.variable())
            .with(slot, value)
            .with_fix(FixKind::Connect, connect)
    }
}

/// An error for each of these connections that is not there.
pub fn missing(library: &Library, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Problem>> {
    let problem = |name: &String| ConnectionStatus::of(library, name).map(|status| status.problem(&[]));
    normalised(names).iter().filter_map(|name| problem(name).transpose()).collect()
}
