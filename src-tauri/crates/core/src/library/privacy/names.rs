//! What a file's name says of it.

pub fn is_for_credentials(path: &str) -> bool {
    let name = file_name(path);
    // Most skills have no other files, and are spared compiling the pattern.
    if name.ends_with(".md") {
        return false;
    }
    let by_name = pattern!(
        r"(?ix) ^(
            \.env(\..*|rc)? | .+\.env | \.(netrc|npmrc|pypirc|pgpass|git-credentials)
            | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | .+\.(pem|key|p12|pfx|keystore|token)
            | \.?(.+[._-])?(credentials?|secrets?|token|api[_-]?keys?|cookies)(\.(json|ya?ml|toml|txt|ini|pickle))?
            | (client_secret|service[_-]account).*\.json
        )$"
    );
    by_name.is_match(name)
        && !pattern!(r"(?i-u)[._-](example|sample|template|dist|defaults?)(\.|$)").is_match(name)
}

/// What running a skill leaves: a database or a log.
pub fn is_for_state(path: &str) -> bool {
    pattern!(r"(?i)\.((db|sqlite3?)(-wal|-shm|-journal)?|log)$").is_match(path)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
