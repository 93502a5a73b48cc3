//! The system's keyring: one entry for each connection of each Skillyard home.

use super::keychain::Keychain;
use super::record::Connected;
use crate::api::{Code, Problem, Secret};
use crate::storage::repo;
use crate::{Config, Result};
use keyring::Entry;
use serde::{Deserialize, Serialize};

const SERVICE: &str = "skillyard";

const BUS_VARIABLES: [&str; 2] = ["DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/// All of a connection's secrets. They are one entry, so that a refresh replaces them at once.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Credentials {
    pub token: Secret,
    pub refresh_token: Option<Secret>,
    pub client_secret: Option<Secret>,
    pub expires: Option<i64>,
    /// When to refresh.
    pub stale: Option<i64>,
}

#[derive(Serialize)]
struct Exposed<'a> {
    token: &'a str,
    refresh_token: Option<&'a str>,
    client_secret: Option<&'a str>,
    expires: Option<i64>,
    stale: Option<i64>,
}

impl Credentials {
    pub fn of(token: Secret) -> Self {
        Self { token, refresh_token: None, client_secret: None, expires: None, stale: None }
    }

    pub fn secrets(&self) -> impl Iterator<Item = &Secret> {
        [&self.token].into_iter().chain(&self.refresh_token).chain(&self.client_secret)
    }

    /// When they stop working for good.
    pub fn lapses(&self) -> Option<i64> {
        self.expires.filter(|_| self.refresh_token.is_none())
    }
}

/// One connection's entry.
pub struct Vault {
    entry: Entry,
    /// The same item, as it is reached on macOS.
    keychain: Option<Keychain>,
    variable: String,
}

impl Vault {
    /// Whether this environment leads to a keyring, without contacting one.
    ///
    /// The keyring crate finds its way by the process's environment, and if that names no session bus it
    /// guesses the user's. So a configuration that names none, or not the process's, has no keyring.
    pub fn is_named(config: &Config) -> bool {
        let mut deciding = BUS_VARIABLES.into_iter().chain(["HOME", "USERPROFILE"]);
        let names_a_bus = BUS_VARIABLES.iter().any(|it| config.env.get(*it).is_some_and(|it| !it.is_empty()));
        (names_a_bus || cfg!(any(windows, target_os = "macos")))
            && deciding.all(|name| config.env.get(name) == std::env::var(name).ok().as_ref())
    }

    /// Whether a keyring answers. It need not be unlocked.
    pub fn exists(config: &Config) -> bool {
        Self::is_named(config) && Entry::store_status().is_ok()
    }

    pub fn open(config: &Config, connected: &Connected) -> Result<Self> {
        Self::entry(config, &connected.id, connected.variable())
    }

    /// Fails as a write would, before the user goes through a sign-in for nothing.
    pub fn try_writing(config: &Config, connected: &Connected) -> Result<()> {
        let trial = Self::entry(config, &format!("{} (trial)", connected.id), connected.variable())?;
        trial.put(b"trial")?;
        trial.delete()
    }

    fn entry(config: &Config, name: &str, variable: String) -> Result<Self> {
        if !Self::exists(config) {
            refuse!(
                Code::NoKeyring,
                "No system keyring can be reached, and Skillyard keeps secrets nowhere else.",
                "Put the token in the environment variable {variable}.",
                variable = variable
            );
        }
        let home = repo::hash(config.home.as_os_str().as_encoded_bytes())?;
        let account = format!("{name}@{}", &home[..16]);
        let keychain = cfg!(target_os = "macos").then(|| Keychain {
            program: "/usr/bin/security".into(),
            service: SERVICE,
            account: account.clone(),
        });
        match Entry::new(SERVICE, &account) {
            Ok(entry) => Ok(Self { entry, keychain, variable }),
            Err(cause) => Err(failure(cause, &variable).into()),
        }
    }

    /// None if the entry is gone, or was changed into something else.
    pub fn read(&self) -> Result<Option<Credentials>> {
        match self.keychain.as_ref().map_or_else(|| self.entry.get_secret(), Keychain::read) {
            Ok(bytes) => Ok(serde_json::from_slice(&bytes).ok()),
            Err(keyring::Error::NoEntry) => Ok(None),
            Err(cause) => Err(self.failure(cause).into()),
        }
    }

    pub fn write(&self, credentials: &Credentials) -> Result<()> {
        let Credentials { token, refresh_token, client_secret, expires, stale } = credentials;
        let bytes = serde_json::to_vec(&Exposed {
            token: token.expose(),
            refresh_token: refresh_token.as_ref().map(Secret::expose),
            client_secret: client_secret.as_ref().map(Secret::expose),
            expires: *expires,
            stale: *stale,
        })?;
        self.put(&bytes)
    }

    fn put(&self, bytes: &[u8]) -> Result<()> {
        let done = match self.keychain.as_ref().map(|keychain| keychain.write(bytes)) {
            None | Some(Err(keyring::Error::TooLong(..))) => self.entry.set_secret(bytes),
            Some(done) => done,
        };
        Ok(done.map_err(|cause| self.failure(cause))?)
    }

    pub fn delete(&self) -> Result<()> {
        match self.keychain.as_ref().map_or_else(|| self.entry.delete_credential(), Keychain::delete) {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(self.failure(cause).into()),
        }
    }

    fn failure(&self, cause: keyring::Error) -> Problem {
        failure(cause, &self.variable)
    }
}

fn failure(cause: keyring::Error, variable: &str) -> Problem {
    match cause {
        keyring::Error::NoStorageAccess(_) => problem!(
            Code::KeyringLocked,
            "The system keyring is locked, or has not been set up.",
            "Unlock it and try again, or put the token in the environment variable {variable}.",
            variable = variable
        ),
        _ => problem!(
            Code::KeyringFailed,
            "The system keyring could not be used: {cause}.",
            "Start Skillyard again, or put the token in the environment variable {variable}.",
            cause = cause,
            variable = variable
        ),
    }
}
