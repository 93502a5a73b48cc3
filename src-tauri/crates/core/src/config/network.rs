//! What a fetch is told of the environment, and how it reports.

use crate::api::Phase;
use crate::{Config, Options, Result};
use skillyard_fetch::Context;

pub fn with_network<T>(
    config: &Config,
    options: &Options,
    work: impl FnOnce(&Context) -> Result<T, skillyard_fetch::Error>,
) -> Result<T> {
    options.report(Phase::Fetching, 0, None);
    Ok(work(&Context {
        home: &config.user_home,
        cwd: &config.cwd,
        env: &config.env,
        scratch: &config.scratch(),
        progress: &|done, total| options.report(Phase::Fetching, done, total),
        cancelled: &options.cancelled,
    })?)
}
