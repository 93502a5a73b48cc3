use secrets_scanner::rules::BUNDLED_RULES;
use secrets_scanner::rules::validation::helpers::escape_literal_braces;
use serde_json::{Value, json};
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    // The built-in skills are embedded, and cargo cannot see that by itself.
    println!("cargo:rerun-if-changed=../../../skills");
    let out = std::env::var("OUT_DIR")?;
    Ok(std::fs::write(Path::new(&out).join("token_rules.json"), token_rules()?.to_string())?)
}

/// The patterns of Gitleaks and Kingfisher. Their own scanner compiles all of them at each start, which would take
/// longer than most commands do, so `privacy::rules` compiles those that a text calls for.
fn token_rules() -> Result<Value, Box<dyn Error>> {
    let mut all: Value = toml::from_str(BUNDLED_RULES)?;
    let mut rules = all["rules"].as_array().cloned().ok_or("the rule set has no rules")?;
    rules.retain(|rule| rule.get("path").is_none() && rule.get("regex").is_some());
    // These take any long word near a service's name, and count on asking the service whether it is a token.
    rules.retain(|rule| !rule["regex"].as_str().unwrap_or_default().contains(r"(?:.|[\n\r]){"));
    for rule in &mut rules {
        rule["description"].take();
        let allowlists = rule.get_mut("allowlists").and_then(Value::as_array_mut);
        allowlists.into_iter().flatten().for_each(escape_braces);
    }
    escape_braces(&mut all["allowlist"]);
    // The rule sets know only those of a few databases.
    let address = r#"://[^\s/:@"'`]*:([^\s/@"'`$<>{}]+)@"#;
    rules.push(json!({ "id": "password-in-address", "keywords": ["://"], "regex": address, "entropy": 3 }));
    Ok(json!({ "rules": rules, "allowlist": all["allowlist"] }))
}

/// The patterns are written for Go, which takes a lone brace for itself.
fn escape_braces(allowlist: &mut Value) {
    for pattern in allowlist.get_mut("regexes").and_then(Value::as_array_mut).into_iter().flatten() {
        *pattern = escape_literal_braces(pattern.as_str().unwrap_or_default()).into();
    }
}
