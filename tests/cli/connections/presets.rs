//! The presets' departures from the standard, against stand-ins for their providers.

use super::accounts::Accounts;
use crate::support::*;
use serde_json::json;

#[test]
fn github_answers_errors_with_success_and_revokes_in_its_own_way() {
    let accounts = Accounts::with_issuer();
    let github = "github --server ISSUER/github --client-id hub";
    let waiting = accounts.begin(&format!("{github} --device"), None);
    while !accounts.ask("requests").to_string().contains("grant-type:device_code") {
        std::thread::yield_now();
    }
    accounts.answer(waiting, true).exits(0);
    assert_eq!(accounts.listed("github")["account"], "ada");
    // It ends a token only for a client with a secret.
    assert_eq!(each(&accounts.json("connections revoke github --yes")["warnings"], "code"), ["token_alive"]);

    assert_has(accounts.run(&format!("connect {github}")).exits(1).stderr, &["demands", "--with-secret"]);
    let with_secret = format!("{github} --with-secret");
    let wrong = accounts.answer(accounts.begin(&with_secret, Some("Xv73-n0t-the-r1ght-0ne")), true);
    assert_has(wrong.exits(1).stdout, &["GitHub refused the sign-in: incorrect_client_credentials"]);
    accounts.sign_in(&with_secret, Some("hub-s3cret-0f-ours"));
    assert_eq!(accounts.live_tokens(), 2);
    assert_eq!(accounts.json("connections revoke github --yes")["warnings"], json!([]));
    assert_eq!(accounts.live_tokens(), 1);
}

#[test]
fn slack_gives_a_user_token_inside_its_answer() {
    let accounts = Accounts::with_issuer();
    accounts.order("set", json!({ "lifetime": 0 }));
    let slack = "work --provider slack --server ISSUER/slack --client-id 1.2 --port 0";
    assert_eq!(accounts.refused(&format!("connect {slack} --device"))["code"], "no_endpoints");
    accounts.sign_in(slack, None);
    assert_eq!(accounts.listed("work")["variable"], "WORK_TOKEN");
    assert_eq!(accounts.json("connections test work")["account"], "ada");
    assert_has(accounts.ask("requests").to_string(), &["oauth.v2.access refresh_token"]);
    assert_eq!(accounts.live_tokens(), 3);
    assert_eq!(accounts.json("connections revoke work --yes")["warnings"], json!([]));
    assert_eq!(accounts.live_tokens(), 1);
}

#[test]
fn google_is_asked_for_a_refresh_token_and_for_who_the_user_is() {
    let accounts = Accounts::with_issuer();
    let endpoints = "--server ISSUER --authorize-url ISSUER/auth --test-url ISSUER/me";
    let arguments =
        format!("google {endpoints} --client-id confidential --with-secret --scope offline_access");
    let waiting = accounts.begin(&arguments, Some("Zq81-kept/by+the client"));
    assert_has(&waiting.url, &["access_type=offline", "prompt=consent", "scope=offline_access+openid+email"]);
    accounts.answer(waiting, true).exits(0);
    assert_eq!(accounts.listed("google")["account"], "ada@example.org");
}
