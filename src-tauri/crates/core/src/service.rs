//! The library for a long-running front end: calls off its thread, and word of every change.

use crate::api::Change;
use crate::{Config, Options, Result, Yard, watch};
use serde_json::Value;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Service {
    pool: Arc<Pool>,
    _watch: watch::Watch,
}

/// Each call has a handle to itself, so reading never waits for a long import.
struct Pool {
    config: Config,
    idle: Mutex<Vec<Yard>>,
}

impl Pool {
    fn call(&self, name: &str, request: Value, options: &Options) -> Result<Value> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let yard = reused.map_or_else(|| Yard::open(self.config.clone()), Ok)?;
        let answer = yard.call(name, request, options);
        idle().push(yard);
        answer
    }
}

impl Service {
    /// Returns at once. If the library cannot be opened, each call says why.
    pub fn start(config: Config, on_change: impl Fn(Change) + Send + Sync + 'static) -> Self {
        Self {
            _watch: watch::start(config.clone(), on_change),
            pool: Arc::new(Pool { config, idle: Mutex::default() }),
        }
    }

    /// Runs [`Yard::call`] on tokio's blocking pool.
    pub async fn call(&self, name: String, request: Value, options: Options) -> Result<Value> {
        let pool = Arc::clone(&self.pool);
        match tokio::task::spawn_blocking(move || pool.call(&name, request, &options)).await {
            Ok(answer) => answer,
            Err(cause) => refuse!(
                "internal",
                "Skillyard met a fault of its own: {cause}.",
                "Please report it.",
                cause = cause
            ),
        }
    }
}
