//! Turns what git printed into a cause and a next step.

use crate::Code;
use crate::error::Error;
use skillyard_skill::{Phrase, Quotable};

struct Kind {
    code: Code,
    /// Lower-case fragments of the messages of git, curl, ssh and the large hosts.
    signs: &'static [&'static str],
    message: Phrase,
    hint: Phrase,
}

/// The first match wins, so the more specific kinds come first.
const KINDS: [Kind; 8] = [
    Kind {
        code: Code::HostKey,
        signs: &["host key verification failed"],
        message: phrase!("ssh does not trust the host of {source} ({cause})."),
        hint: phrase!(
            "Connect to it once with ssh in a terminal, check its key and accept it, then try again."
        ),
    },
    Kind {
        code: Code::Denied,
        signs: &["permission denied (", "too many authentication failures"],
        message: phrase!("No ssh key was accepted for {source} ({cause})."),
        hint: phrase!("Load a key that may read it with ssh-add, or use its https address."),
    },
    Kind {
        code: Code::Denied,
        signs: &["error: 407", "response 407", "code 407"],
        message: phrase!("The proxy wants a login before it will reach {source} ({cause})."),
        hint: phrase!("Put the login in https_proxy or git's http.proxy (http://user:password@host:port)."),
    },
    // Hosts ask for a login rather than reveal that a repository does not exist.
    Kind {
        code: Code::Denied,
        signs: &["could not read username", "could not read password", "unable to get password"],
        message: phrase!("Either it is private or there is no repository at {source} ({cause})."),
        hint: phrase!(
            "Check the spelling. If it is private, store a login with a git credential helper \
               (on GitHub: gh auth setup-git), or use its ssh address."
        ),
    },
    Kind {
        code: Code::Denied,
        signs: &["authentication failed", "error: 401", "error: 403", "access denied"],
        message: phrase!("Your login was refused for {source} ({cause})."),
        hint: phrase!(
            "Renew the password or token in your git credential helper, and check that it may read this."
        ),
    },
    Kind {
        code: Code::Certificate,
        signs: &[
            "ssl certificate",
            "certificate verif",
            "certificate subject name",
            "server verification failed",
        ],
        message: phrase!("git does not trust the certificate of {source} ({cause})."),
        hint: phrase!(
            "If your organisation signs its own certificates, point git's http.sslCAInfo at its authority."
        ),
    },
    Kind {
        code: Code::Offline,
        signs: &[
            "could not resolve",
            "unable to look up",
            "failed to connect",
            "couldn't connect",
            "unable to connect",
            "connection refused",
            "connection reset",
            "connect tunnel failed",
            "timed out",
            "network is unreachable",
            "no route to host",
        ],
        message: phrase!("Could not reach {source} ({cause})."),
        hint: phrase!("Check the address, your connection and your proxy settings, then try again."),
    },
    Kind {
        code: Code::NotFound,
        signs: &[
            "' not found",
            "repository not found",
            "could not be found",
            "does not appear to be a git repository",
            "is this a git repository",
            "not exported",
        ],
        message: phrase!("There is no repository that you may read at {source} ({cause})."),
        hint: phrase!(
            "Check the spelling and your access. For a folder on this machine, start the path with ./"
        ),
    },
];

/// These come before the others for a push.
const PUSH_KINDS: [Kind; 3] = [
    Kind {
        code: Code::RemoteBusy,
        signs: &["cannot lock ref", "failed to update ref", "(fetch first)", "(non-fast-forward)"],
        message: phrase!("Someone else is pushing to {source} ({cause})."),
        hint: phrase!("Try again."),
    },
    Kind {
        code: Code::PushRefused,
        signs: &["[remote rejected]"],
        message: phrase!("The push was refused by {source} ({cause})."),
        hint: phrase!("Use a bare or hosted repository whose default branch you may push to."),
    },
    Kind {
        code: Code::Denied,
        signs: &["error: 403", "remote: permission to", "read-only", "read only", "not allowed to push"],
        message: phrase!("You may not push to {source} ({cause})."),
        hint: phrase!("Ask for write access, or use a login or key that has it."),
    },
];

/// Lower-case signs of a connection that broke off. Not "hung up", which a refusal says too.
const CUT: [&str; 5] = ["rpc failed", "early eof", "empty reply", "recv failure", "unexpected disconnect"];

/// In characters.
const LONGEST_REASON: usize = 600;

pub fn explain(source: &str, is_push: bool, stderr: &str) -> Error {
    let lines: Vec<&str> =
        stderr.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    for kind in PUSH_KINDS.iter().filter(|_| is_push).chain(&KINDS) {
        let shows = |line: &&&str| kind.signs.iter().any(|sign| line.to_lowercase().contains(sign));
        if let Some(line) = lines.iter().find(shows) {
            let is_refusal = is_push && [Code::PushRefused, Code::Denied].contains(&kind.code);
            let cause = servers_words(&lines).filter(|_| is_refusal).unwrap_or_else(|| tidy(line));
            return Error::new(kind.code, wording!(kind.message, source = source, cause = cause), kind.hint);
        }
    }
    if let Some(line) = lines.iter().find(|line| CUT.iter().any(|sign| line.to_lowercase().contains(sign))) {
        return Error::offline(source, tidy(line));
    }
    let message = if is_push {
        phrase!("git could not push to {source} ({cause}).")
    } else {
        phrase!("git could not fetch {source} ({cause}).")
    };
    let complaint = lines.iter().find(|line| line.starts_with("fatal:") || line.starts_with("error:"));
    // "Could not read from remote repository" only follows the line that gives the reason.
    let complaint = complaint.filter(|line| !line.contains("Could not read from remote")).or(lines.first());
    Error::new(
        Code::GitFailed,
        wording!(
            message,
            source = source,
            cause = complaint.map_or(phrase!("it gave no reason").quote(), |it| tidy(it).quote())
        ),
        phrase!("Run git clone on it in a terminal to see more."),
    )
}

/// What the server and its hooks said, without progress and decoration. Git's own line only says that they declined.
fn servers_words(lines: &[&str]) -> Option<String> {
    let said = lines.iter().filter_map(|line| Some(line.strip_prefix("remote:")?.trim()));
    let said = said.filter(|text| text.contains(char::is_alphabetic) && !text.contains("% ("));
    let words = tidy(&said.collect::<Vec<_>>().join(" "));
    (!words.is_empty()).then(|| words.chars().take(LONGEST_REASON).collect())
}

/// Drops what git quotes: it repeats the address, or a proxy's, and may include a login.
fn tidy(line: &str) -> String {
    let line = line.strip_prefix("fatal: ").unwrap_or(line);
    let line =
        line.strip_prefix("unable to access '").and_then(|rest| rest.split_once("': ")).map_or(line, |x| x.1);
    let words = line.split(' ').filter(|word| !(word.starts_with('\'') && word.contains('@')));
    let text: String = words.collect::<Vec<_>>().join(" ").chars().filter(|c| !c.is_control()).collect();
    text.trim_end_matches('.').to_owned()
}
