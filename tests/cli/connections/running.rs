//! A secret's whole way, from the keyring to an agent.

use super::accounts::Accounts;
use super::tokens::GOOD;
use crate::support::*;
use serde_json::json;
use std::fs;

#[test]
fn a_run_gets_a_fresh_token_of_each_declared_connection_and_nothing_else() {
    let accounts = Accounts::with_issuer();
    accounts.order("set", json!({ "lifetime": 0 }));
    accounts.sign_in("wiki --server ISSUER --client-id public", None);
    accounts.paste("connect shop", GOOD).exits(0);
    accounts.user.project("app");
    accounts.user.ok("project connect wiki --project app");

    // Outside the home, which must hold no secret.
    let seen = tempfile::NamedTempFile::new().unwrap();
    let run = format!("run --project app -- sh -c 'env > {}'", seen.path().display());
    accounts.run(&run).exits(0);
    let environment = fs::read_to_string(seen.path()).unwrap();
    let issued: Vec<String> = serde_json::from_value(accounts.ask("secrets")).unwrap();
    let [first, first_refresh, fresh, refresh] = &issued[..] else { panic!("{} tokens", issued.len()) };
    assert_has(&environment, &[&format!("WIKI_TOKEN={fresh}\n")]);
    assert!([first, first_refresh, refresh, GOOD].iter().all(|secret| !environment.contains(secret)));

    accounts.ask("withdraw");
    let refused = accounts.run(&run);
    assert_ne!(refused.code, Some(0));
    assert_has(refused.stderr, &["The sign-in to wiki has ended", "skillyard connect wiki"]);
    assert_eq!(fs::read_to_string(seen.path()).unwrap(), environment);
}
