//! Tells a secret that was typed into a launch, which is stored and shared, from an ordinary value.

use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

pub static CONNECTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{connection:([^{}]+)\}").expect("the pattern is valid"));

/// Characters that a person who reviews a text does not see.
pub static UNSEEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Default_Ignorable_Code_Point}]").expect("the pattern is valid"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(token|secret|passw(or)?d|api-?key|authorization|cookie|(^|[-_])(key|pass|pwd|pat|sig|credentials?)|(?-i:[a-z](Key|Pass|Pwd|Credentials?)))$",
    )
});

/// Well-known kinds of token, and a password in a URL.
static SECRET_VALUE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(gh[opsur]_|github_pat_|glpat-|xox[abpr]-|sk-|[sr]k_live_|AKIA|AIza|eyJ)[\w-]{16}|(?i:\bbearer )[\w.~+/-]{8}|://[^/\s:@]*:[^/\s@$]+@",
    )
});

/// A name before its value, inside a longer text: `--token=abc`, `?key=abc`, `X-Api-Key: abc`,
/// `{"apiKey": "abc"}`, `["--token", "abc"]`.
static PAIR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([\w-]+)(?:\\?["'])?\s*[=:]\s*|(--[\w-]+)\\?["']\s*,\s*"#));

/// What JSON has in place of a value that could be a secret.
static NO_TEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^((null|true|false)\s*[,}]|\{\s*\\?["'}]|\[\s*\])"#));

/// `name` is the variable, header or option that the value is given for.
pub fn looks_secret(name: &str, value: &str) -> bool {
    let is_named_secret = |name: &str, value: &str| {
        let is_reference = value.starts_with(['/', '.', '~', '-']) || value.contains('$');
        SECRET_NAME.is_match(name) && !value.is_empty() && !is_reference
    };
    // As a shell's variable is, a connection is only a reference to a secret.
    let value = CONNECTION.replace_all(value, "$$");
    is_named_secret(name, &value)
        || SECRET_VALUE.is_match(&value)
        || PAIR.captures_iter(&value).any(|pair| {
            let rest = &value[pair.get_match().end()..];
            let text = rest.trim_start_matches(['[', '\\']);
            let text = text.strip_prefix(['"', '\'']).unwrap_or(text);
            let text = text.split(['&', '"', '\'']).next().unwrap_or(text).trim_end_matches('\\');
            let name = pair.get(1).or(pair.get(2)).map_or("", |name| name.as_str());
            !NO_TEXT.is_match(rest) && is_named_secret(name, text)
        })
}

/// Some services put the key in the path.
pub fn looks_random(segment: &str) -> bool {
    segment.len() >= 32 && segment.bytes().filter(u8::is_ascii_digit).count() >= 3
}

pub fn hidden(text: &str, secrets: &[String]) -> String {
    secrets.iter().filter(|it| !it.is_empty()).fold(text.to_owned(), |text, it| text.replace(it, "[hidden]"))
}

/// For tools and their results. A short password may be an ordinary word in those, so it stays.
pub fn hidden_in(value: Value, secrets: &[String]) -> Value {
    match value {
        Value::String(text) => {
            let long: Vec<_> = secrets.iter().filter(|secret| secret.len() >= 10).cloned().collect();
            hidden(&text, &long).into()
        }
        Value::Array(items) => items.into_iter().map(|item| hidden_in(item, secrets)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(key, value)| (key, hidden_in(value, secrets))).collect()
        }
        other => other,
    }
}
