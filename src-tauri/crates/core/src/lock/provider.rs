//! A skill's source as a lock records it: the same on every machine, with no path of this one.

use super::Locked;
use crate::api::Origin;
use crate::catalog::origin_of;
use crate::files::{resolve, with_slashes};
use crate::privacy::purge;
use crate::state::{Entry, Source, Version};
use crate::{Config, Result, Yard};
use serde::{Deserialize, Serialize};
use skillyard_fetch::Location;
use std::path::Path;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Provider {
    Builtin,
    Custom,
    /// Somewhere on the machine of whoever locked it.
    Local,
    /// A folder or file inside the project.
    Project {
        folder: String,
    },
    Git {
        url: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reference: Option<String>,
    },
    Download {
        url: String,
    },
    Index {
        url: String,
    },
    /// A team's library, in git or in a bucket. The tree tells which of its versions.
    Team {
        url: String,
    },
}

/// Outside the user's home, a file:// repository may be on a drive that the team shares.
fn is_local(config: &Config, url: &str) -> bool {
    let path = reqwest::Url::parse(url).ok().filter(|url| url.scheme() == "file");
    let path = path.and_then(|url| url.to_file_path().ok());
    Path::new(url).is_absolute()
        || path.is_some_and(|path| resolve(&path).starts_with(resolve(&config.user_home)))
}

impl Provider {
    pub fn of_team(config: &Config, url: String) -> Self {
        if is_local(config, &url) { Self::Local } else { Self::Team { url } }
    }

    pub fn of(config: &Config, project: &Path, location: Location) -> Self {
        match location {
            Location::Local { path } => match path.strip_prefix(project) {
                Ok(folder) => Self::Project { folder: with_slashes(folder) },
                Err(_) => Self::Local,
            },
            Location::Git { url, .. } if is_local(config, &url) => Self::Local,
            Location::Git { url, reference } => Self::Git { url, reference },
            Location::Download { url } => Self::Download { url },
            Location::Index { url } => Self::Index { url },
        }
    }

    /// None if it cannot be fetched.
    pub fn address(&self, project: &Path) -> Option<String> {
        match self {
            Self::Team { url } => Some(url.clone()),
            _ => self.location(project).as_ref().map(Location::address),
        }
    }

    /// None unless it is a source of imported skills.
    pub fn location(&self, project: &Path) -> Option<Location> {
        match self.clone() {
            Self::Builtin | Self::Custom | Self::Local | Self::Team { .. } => None,
            Self::Project { folder } => {
                let path = resolve(&project.join(folder));
                path.starts_with(project).then_some(Location::Local { path })
            }
            Self::Git { url, reference } => Some(Location::Git { url, reference }),
            Self::Download { url } => Some(Location::Download { url }),
            Self::Index { url } => Some(Location::Index { url }),
        }
    }
}

impl Yard {
    /// The entry that a project's lock would have for a version.
    pub(crate) fn as_locked(&self, project: &Path, version: &Version, pinned: bool) -> Result<Locked> {
        let entry = self.state.get::<Entry>(&version.entry)?;
        let source = entry.as_ref().and_then(|entry| entry.source.as_deref()).unwrap_or_default();
        // A copy that was adopted with edits is not what its source has.
        let location =
            self.state.get::<Source>(source)?.and_then(|it| it.location).filter(|_| version.edited.is_none());
        let source = match origin_of(&version.entry) {
            Origin::Builtin => Provider::Builtin,
            Origin::Custom => Provider::Custom,
            Origin::Team => Provider::Local,
            Origin::Imported => {
                location.map_or(Provider::Local, |it| Provider::of(&self.config, project, it))
            }
        };
        let source = match self.team_provider(version)? {
            Some(team @ Provider::Team { .. }) if matches!(source, Provider::Custom | Provider::Local) => {
                team
            }
            _ => source,
        };
        let entry = entry.filter(|_| source.location(project).is_some());
        let tree = match source {
            Provider::Custom | Provider::Local | Provider::Builtin => version.tree.clone(),
            _ => purge::tree_at_source(self, version)?,
        };
        Ok(Locked {
            version: version.label.clone(),
            pinned,
            tree,
            commit: version.commit.clone().filter(|_| matches!(source, Provider::Git { .. })),
            path: entry.as_ref().and_then(|entry| entry.path.clone()),
            upstream_name: entry.and_then(|entry| entry.upstream_name),
            vendored: None,
            source,
        })
    }
}
