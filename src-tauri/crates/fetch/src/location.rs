use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use url::Url;

/// Where a source is. It is stored for ever, and never holds a password or token.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Location {
    /// An absolute path to a folder, file or archive.
    Local { path: PathBuf },
    /// With no `reference`, the repository's default branch.
    Git { url: String, reference: Option<String> },
    /// An archive or a single file.
    Download { url: String },
    /// A well-known index, by the URL of its `index.json`.
    Index { url: String },
}

/// These have a meaning of their own after the `#` of a source.
const ESCAPED_IN_REFERENCE: &AsciiSet = &CONTROLS.add(b'%').add(b'@').add(b'#');

impl Location {
    pub fn is_on_disk(&self) -> bool {
        matches!(self, Self::Local { .. }) || self.address().starts_with("file:")
    }

    /// A short name for lists, such as `acme/skills`.
    pub fn label(&self) -> String {
        match self {
            Self::Local { path } => {
                path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
            }
            Self::Git { url, .. } => {
                let parts = repository_path(url);
                parts[parts.len().saturating_sub(2)..].join("/")
            }
            Self::Download { url } => {
                let (host, path) = host_and_path(url);
                [host].into_iter().chain(path.last().cloned()).collect::<Vec<_>>().join("/")
            }
            Self::Index { url } => {
                let (host, path) = host_and_path(url);
                let site = path.into_iter().take_while(|part| part != ".well-known" && part != "index.json");
                [host].into_iter().chain(site).collect::<Vec<_>>().join("/")
            }
        }
    }

    /// The full address, which can be fetched again. Equivalent spellings of one source share it.
    pub fn address(&self) -> String {
        match self {
            Self::Local { path } => path.display().to_string(),
            Self::Git { url, reference } => {
                // GitHub ignores case. `url` keeps it, because the user's git configuration does not.
                let on_github = url.starts_with("https://github.com/") || url.starts_with("git@github.com:");
                let url = if on_github { url.to_lowercase() } else { url.clone() };
                match reference {
                    Some(name) => format!("{url}#{}", utf8_percent_encode(name, ESCAPED_IN_REFERENCE)),
                    None => url,
                }
            }
            Self::Download { url } | Self::Index { url } => url.clone(),
        }
    }
}

pub(crate) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The folders of a repository's URL, ending with its name.
pub(crate) fn repository_path(url: &str) -> Vec<String> {
    let path = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').map_or(rest, |(_, path)| path),
        None => url.split_once(':').map_or(url, |(_, path)| path),
    };
    let path = path.strip_suffix(".git").unwrap_or(path);
    path.split('/').filter(|part| !["", "_git"].contains(part)).map(decode).collect()
}

pub(crate) fn host_and_path(url: &str) -> (String, Vec<String>) {
    let Ok(parsed) = Url::parse(url) else { return (url.to_owned(), Vec::new()) };
    let host = parsed.host_str().unwrap_or_default();
    let path = parsed.path().split('/').filter(|part| !part.is_empty()).map(decode).collect();
    (host.strip_prefix("www.").unwrap_or(host).to_owned(), path)
}
