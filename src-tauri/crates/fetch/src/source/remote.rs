//! The address of a repository: one spelling to record, and those to try.

use url::Url;

use crate::secrets;

/// Hosts that take a repository with or without `.git`, and in either form of ssh address.
pub const PUBLIC_HOSTS: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

#[derive(PartialEq)]
pub struct Remote {
    /// Has no login, and ends in `.git` wherever a server may allow that, so that it is known for a repository.
    pub url: String,
    /// What git is given, in order, with any login that the user typed. Never empty.
    pub spellings: Vec<String>,
}

impl Remote {
    /// Refuses whatever git or ssh could take for an option or a remote helper.
    pub fn parse(text: &str) -> Option<Self> {
        if text.starts_with('-') || text.contains(char::is_control) {
            return None;
        }
        if !text.contains("://") {
            return Self::scp_style(text);
        }
        let mut url = Url::parse(text.strip_prefix("git+").unwrap_or(text)).ok()?;
        url.set_query(None);
        url.set_fragment(None);
        if url.scheme() == "file" {
            return Self::on_disk(&url);
        }
        let host = url.host_str()?.to_owned();
        let path = url.path().trim_matches('/').to_owned();
        let is_known_scheme = ["http", "https", "ssh", "git"].contains(&url.scheme());
        if !is_known_scheme || path.is_empty() || host.starts_with('-') || url.username().starts_with('-') {
            return None;
        }
        if url.scheme() == "ssh" {
            url.set_password(None).ok()?;
            if PUBLIC_HOSTS.contains(&host.as_str()) && url.port().is_none_or(|port| port == 22) {
                let user =
                    if url.username().is_empty() { String::new() } else { format!("{}@", url.username()) };
                return Self::scp_style(&format!("{user}{host}:{path}"));
            }
        }
        Some(Self::with_suffix(secrets::public(&url).as_str(), url.as_str(), &host))
    }

    fn scp_style(text: &str) -> Option<Self> {
        let (login, path) = text.split_once(':')?;
        let host = login.rsplit('@').next()?;
        let is_name = |c: char| c.is_alphanumeric() || "._-@".contains(c);
        let is_valid = login.chars().all(is_name)
            && host.len() > 1
            && !host.starts_with('-')
            && !path.trim_matches('/').is_empty()
            // A URL that lacks a slash is not a login to a machine called https.
            && !["http", "https", "ssh", "file"].contains(&login.to_lowercase().as_str())
            && !path.starts_with([':', '-'])
            // `user:password@host` has this shape too.
            && (login.contains('@') || !path.contains('@'));
        is_valid.then(|| Self::with_suffix(text, text, host))
    }

    fn on_disk(url: &Url) -> Option<Self> {
        let path = url.to_file_path().ok()?;
        let with_suffix = || dunce::canonicalize(path.with_added_extension("git"));
        let mut path = dunce::canonicalize(&path).or_else(|_| with_suffix()).unwrap_or(path);
        if path.ends_with(".git") {
            path.pop();
        }
        let url = Url::from_file_path(path).ok()?.to_string();
        Some(Self { spellings: vec![url.clone()], url })
    }

    /// Some servers know a repository only with `.git` and some only without, so both are tried.
    fn with_suffix(public: &str, typed: &str, host: &str) -> Self {
        let public = public.trim_end_matches('/');
        let typed = typed.trim_end_matches('/');
        // Without the suffix, what follows an @ would be read back as a skill.
        let is_azure = public.rsplit_once("/_git/").is_some_and(|(_, name)| !name.contains('@'));
        if is_azure || public.ends_with("/.git") {
            return Self { url: public.to_owned(), spellings: vec![typed.to_owned()] };
        }
        let suffixed = |url: &str| format!("{}.git", url.strip_suffix(".git").unwrap_or(url));
        let spellings = if PUBLIC_HOSTS.contains(&host) {
            vec![suffixed(typed)]
        } else {
            vec![typed.to_owned(), typed.strip_suffix(".git").map_or_else(|| suffixed(typed), str::to_owned)]
        };
        Self { url: suffixed(public), spellings }
    }
}
