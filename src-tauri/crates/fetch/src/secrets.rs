//! Keeps passwords and tokens out of what is stored and shown.

use url::Url;

/// A query parameter whose name contains one of these is taken for a credential.
const SECRET_NAMES: [&str; 10] =
    ["token", "key", "sig", "secret", "pass", "pwd", "auth", "credential", "jwt", "x-amz-"];

/// The URL without its login, fragment and secret-looking parameters.
pub fn public(url: &Url) -> Url {
    let mut url = url.clone();
    // Both fail only for URLs that cannot have a login.
    let _ = url.set_password(None);
    if url.scheme() != "ssh" {
        let _ = url.set_username("");
    }
    url.set_fragment(None);
    let is_public = |pair: &&str| {
        let name = pair.split('=').next().unwrap_or_default().to_lowercase();
        !SECRET_NAMES.iter().any(|secret| name.contains(secret))
    };
    let query = url.query().unwrap_or_default().split('&').filter(is_public).collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    url
}

/// The text without the login and query of any URL in it, well formed or not.
pub fn redact(text: &str) -> String {
    text.split_inclusive(char::is_whitespace).map(redact_word).collect()
}

fn redact_word(word: &str) -> String {
    let Some((scheme, rest)) = word.split_once("://") else { return word.to_owned() };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let rest = match authority.rsplit_once('@') {
        Some((user, _)) if scheme.ends_with("ssh") && !user.contains(':') => rest,
        Some((login, _)) => &rest[login.len() + 1..],
        // A password with a slash in it looks like a port that is not a number.
        None if authority.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_err()) => {
            path.rsplit_once('@').map_or(rest, |(_, host)| host)
        }
        None => rest,
    };
    match rest.split_once('?') {
        Some((address, query)) => {
            let end = query.trim_end_matches(|c: char| c.is_whitespace() || "'\").,:".contains(c)).len();
            format!("{scheme}://{address}{}", &query[end..])
        }
        None => format!("{scheme}://{rest}"),
    }
}
