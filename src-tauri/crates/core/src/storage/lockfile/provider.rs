//! A skill's source as a lock records it: the same on every machine, with no path of this one.

use crate::Config;
use crate::config::paths::{resolve, with_slashes};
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
