//! Commands that run what they download, or read credentials.

use std::sync::LazyLock;

use regex::{Regex, bytes};

use super::around;

/// ASCII word boundaries keep the regex engine on its fast path in text of any language.
fn pattern(source: &str) -> bytes::Regex {
    let regex = bytes::RegexBuilder::new(source)
        .unicode(false)
        .case_insensitive(true)
        .ignore_whitespace(true)
        .build();
    regex.expect("a fixed pattern is valid")
}

const DOWNLOADERS: [&str; 6] = ["curl", "wget", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"];
const DOWNLOAD_METHOD: &str = "downloadstring";

/// Each of its cases names one of the [`DOWNLOADERS`] as a word, or the [`DOWNLOAD_METHOD`].
static PIPED_DOWNLOAD: LazyLock<bytes::Regex> = LazyLock::new(|| {
    let download = format!(r"(?: {} )\b", DOWNLOADERS.join(" | "));
    let rest = r"(?: [^\n|`] | \\\r?\n )*";
    let gap = r"(?: [\ \t] | \\\r?\n )*";
    pattern(&format!(
        r#"\b{download} [\ \t] {rest} [./$] {rest} (?: \| [^\n|`] {rest} )*? \| (?: \r?\n )? {gap}
            (?: (?: sudo | env ) \ + (?: -\S+ \ + )* )? (?: \w+=\S* \ + )* (?: /[\w/]*/ )?
            (?: (?: (?: ba | z | da | k )? sh | fish | iex | invoke-expression | pwsh | powershell )\b
              # An interpreter that is given a program of its own reads the download as data.
              | (?: python3? | node | perl | ruby | php ) (?: \ +-(?: \s | $ ) | \ * (?: [\r\n`"';&)] | $ ) ) )
        | \b(?: (?: ba | z )? sh | source | eval ) \ + (?: -\w+ \ + )* ["']? [<$]\( \ * {download}
        | \b(?: iex | invoke-expression )\b [\ ("&{{$]+ (?: {download} | new-object [^\n]* {DOWNLOAD_METHOD} )"#
    ))
});

pub(super) fn piped_downloads(text: &str) -> Vec<usize> {
    // Few texts name a download, and compiling the pattern is a tenth of a publish.
    let lower = text.to_ascii_lowercase();
    let has_word = |word: &&str| {
        lower.contains(word)
            && lower
                .match_indices(word)
                .any(|(at, _)| !lower[..at].ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    if !DOWNLOADERS.iter().any(has_word) && !lower.contains(DOWNLOAD_METHOD) {
        return Vec::new();
    }
    PIPED_DOWNLOAD.find_iter(text.as_bytes()).map(|found| found.start()).collect()
}

/// Files that hold nothing but secrets: naming one is enough.
const SECRET_FILES: &str = r"
      \.ssh[/\\]+(?: id_[\w.*-]* | \* ) | \.aws[/\\]+credentials | \.git-credentials | \.netrc\b | \.pgpass\b
    | /etc/shadow\b | \.gnupg[/\\] | gh[/\\]+hosts\.yml | application_default_credentials\.json
    | \.claude[/\\]+\.credentials | \.codex[/\\]+auth\.json | \.gemini[/\\]+oauth_creds
    | Library/Keychains | [/\\]Login\\?\ Data\b | \bwallet\.dat\b
    | security\ (?: find-(?: generic | internet )-password | dump-keychain )";

/// Files that honest set-up notes mention all the time: only a command that dumps one counts.
const DUMPED_FILES: &str = r#"
    (?: \b(?: cat | base64 | xxd | get-content | tar\ +-?\w+\ +\S+ | zip\ +-r\ +\S+ ) \ + | (?: -d | -binary | -data ) \ +["']?@ | =@ )
    ["']? [\w~$./{}-]*
    (?: \.env(?: \.\w+ )? | \.npmrc | \.pypirc | \.kube/config | \.docker/config\.json | \.ssh/? | \.aws/? )
    (?: [\s"'`|;)] | $ )"#;

static CREDENTIAL: LazyLock<bytes::Regex> =
    LazyLock::new(|| pattern(&format!("{SECRET_FILES} | {DUMPED_FILES}")));

/// What precedes a key file that is being made or used, and not read out.
static HANDLING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:ssh-keygen .*|ssh-add |chmod \S+ |IdentityFile |\b(?:ssh|scp|sftp) .*-i |[ >]> ?)\S*$")
        .expect("a fixed pattern is valid")
});

pub(super) fn credential_reads(text: &str) -> Vec<usize> {
    let is_read = |found: &bytes::Match| {
        let name = String::from_utf8_lossy(found.as_bytes());
        let is_public =
            [".pub", ".example", ".sample", ".template"].iter().any(|suffix| name.contains(suffix));
        !is_public && !HANDLING.is_match(around(text, found.start(), 120).0)
    };
    CREDENTIAL.find_iter(text.as_bytes()).filter(is_read).map(|found| found.start()).collect()
}
