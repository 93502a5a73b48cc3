//! The folders of one run, which end with it.

use crate::Result;
use crate::agents::AgentEnvironment;
use crate::config::paths::resolve;
use crate::storage::files;
use std::path::{Path, PathBuf};

/// It lies outside the home folder and is a repository, since agents look for skills and rules in the folders above.
pub struct Workspace {
    top: PathBuf,
}

impl Workspace {
    /// `fill` makes the folder that the agent works in.
    pub(super) fn new(
        environment: &AgentEnvironment,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Self> {
        let given = environment.variable(if cfg!(windows) { "TEMP" } else { "TMPDIR" });
        let above = given.map_or_else(std::env::temp_dir, PathBuf::from);
        let workspace =
            Self { top: resolve(&tempfile::Builder::new().prefix("work-").tempdir_in(above)?.keep()) };
        files::create_private_folder(&workspace.top.join("run"))?;
        files::create_private_folder(&workspace.private())?;
        fill(&workspace.folder())?;
        git2::Repository::init_opts(
            workspace.folder(),
            git2::RepositoryInitOptions::new().external_template(false),
        )?;
        Ok(workspace)
    }

    /// Where the agent works.
    pub fn folder(&self) -> PathBuf {
        self.top.join("run/project")
    }

    /// For the agent's settings, input and output.
    pub fn private(&self) -> PathBuf {
        self.top.join("private")
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // What stays is in the system's folder for temporary files.
        let _ = files::remove_folder(&self.top);
    }
}
