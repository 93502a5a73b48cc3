//! What `state.db` holds of a connection. It is written past the log: an undo cannot bring back a secret, so
//! it must not bring back a record either.

use super::endpoints::Endpoints;
use super::names::default_variable;
use super::presets::Preset;
use crate::api::{ConnectionMethod, ConnectionSetup};
use crate::library::{Library, noticing};
use crate::storage::state::Record;
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Connected {
    pub id: String,
    pub method: ConnectionMethod,
    pub setup: ConnectionSetup,
    pub endpoints: Endpoints,
    /// The home whose keyring entry has the secret. A copy of that home has none.
    pub home: PathBuf,
    pub has_client_secret: bool,
    pub account: Option<String>,
    /// From when it is known not to work, so that saying so needs no keyring.
    pub lapses: Option<i64>,
}

impl Record for Connected {
    const KIND: &'static str = "connection";

    fn key(&self) -> String {
        self.id.clone()
    }

    fn name(&self) -> &str {
        ""
    }
}

/// Held while a connection changes. A refresh token may work only once, so two processes must not both use it.
pub struct Turn {
    _file: fs_err::File,
}

impl Turn {
    /// Take it before the write lock, never after.
    pub fn take(config: &Config) -> Result<Self> {
        let path = config.home.join("connections.lock");
        let file = fs_err::OpenOptions::new().create(true).append(true).read(true).open(path)?;
        file.file().lock()?;
        Ok(Self { _file: file })
    }
}

impl Connected {
    pub fn new(config: &Config, name: &str, method: ConnectionMethod, setup: ConnectionSetup) -> Self {
        Self {
            id: name.to_owned(),
            method,
            endpoints: Endpoints::given(&setup),
            setup,
            home: config.home.clone(),
            has_client_secret: false,
            account: None,
            lapses: None,
        }
    }

    /// What holds for a name that was never connected: its secret can only be in its variable.
    pub fn implied(config: &Config, name: &str) -> Self {
        let provider = Preset::named(name).map(|preset| preset.id.to_owned());
        Self::new(
            config,
            name,
            ConnectionMethod::Environment,
            ConnectionSetup { provider, ..Default::default() },
        )
    }

    pub fn preset(&self) -> Option<&'static Preset> {
        Preset::of(&self.setup)
    }

    pub fn title(&self) -> &str {
        Preset::named(&self.id).map_or(&self.id, |preset| preset.title)
    }

    pub fn variable(&self) -> String {
        self.setup.variable.clone().unwrap_or_else(|| default_variable(&self.id))
    }

    /// The main one first.
    pub fn variables(&self) -> Vec<String> {
        let preset = Preset::named(&self.id).filter(|_| self.variable() == default_variable(&self.id));
        let others = preset.into_iter().flat_map(|preset| preset.other_variables);
        [self.variable()].into_iter().chain(others.map(|variable| variable.to_string())).collect()
    }

    pub fn is_signed_in(&self) -> bool {
        matches!(self.method, ConnectionMethod::Browser | ConnectionMethod::Device)
    }

    pub fn is_in_keyring(&self, config: &Config) -> bool {
        self.method != ConnectionMethod::Environment && self.home == config.home
    }

    /// Keeps what a use of the connection has shown.
    pub fn note(&mut self, library: &Library, _: &Turn, change: impl FnOnce(&mut Self)) -> Result<()> {
        let before = self.clone();
        change(self);
        if *self != before && library.state.get(&self.id)? == Some(before) {
            library.state.put_unlogged(self)?;
            noticing::announce(library);
        }
        Ok(())
    }
}
