//! The library for a long-running front end: calls off its thread, and word of every change.

use super::yard::Yard;
use super::{Runnable, dispatch, watch};
use crate::api::{Change, Code, Skill};
use crate::{Config, Options, Result};
use serde_json::Value;
use std::sync::{Arc, Mutex, PoisonError};

pub struct Service {
    pool: Arc<Pool>,
    /// Watching ends when this is dropped.
    _watch: Box<dyn Send + Sync>,
}

/// Each call has a handle to itself, so reading never waits for a long import.
struct Pool {
    config: Config,
    idle: Mutex<Vec<Yard>>,
}

impl Pool {
    fn lend<T>(&self, work: impl FnOnce(&Yard) -> Result<T>) -> Result<T> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = idle().pop();
        let yard = reused.map_or_else(|| Yard::open(self.config.clone()), Ok)?;
        let answer = work(&yard);
        idle().push(yard);
        answer
    }
}

impl Service {
    /// Returns at once. If the library cannot be opened, each call says why.
    pub fn start(config: Config, on_change: impl Fn(Change) + Send + Sync + 'static) -> Self {
        Self::with(watch::start(config.clone(), on_change), config)
    }

    /// For a server, which does nothing unless it is called. `on_operation` hears when any process finishes one.
    pub fn passive(config: Config, on_operation: impl Fn() + Send + Sync + 'static) -> Self {
        Self::with(watch::operations(&config, on_operation), config)
    }

    fn with(watch: impl Send + Sync + 'static, config: Config) -> Self {
        Self { _watch: Box::new(watch), pool: Arc::new(Pool { config, idle: Mutex::default() }) }
    }

    /// Runs [`Yard::call`] on tokio's blocking pool. The answer is JSON text, which for a long list is far
    /// quicker to make than a [`Value`].
    pub async fn call(&self, name: String, request: Value, options: Options) -> Result<String> {
        self.off_thread(move |yard| dispatch(yard, &name, request, &options)).await
    }

    /// Runs [`Yard::run_with`] on tokio's blocking pool.
    pub async fn run<O: Runnable>(&self, request: O, options: Options) -> Result<O::Output> {
        self.off_thread(move |yard| yard.run_with(request, &options)).await
    }

    /// Runs [`Yard::rows`] on tokio's blocking pool.
    pub async fn rows(&self) -> Result<Vec<Arc<Skill>>> {
        self.off_thread(Yard::rows).await
    }

    async fn off_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Yard) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = Arc::clone(&self.pool);
        match tokio::task::spawn_blocking(move || pool.lend(work)).await {
            Ok(answer) => answer,
            Err(cause) => refuse!(
                Code::Internal,
                "Skillyard ran into a bug: {cause}.",
                "Please report it.",
                cause = cause
            ),
        }
    }
}
