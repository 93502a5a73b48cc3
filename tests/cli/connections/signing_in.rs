//! OAuth, against oidc-provider.

use super::accounts::Accounts;
use crate::support::*;
use serde_json::{Value, json};
use std::net::{TcpListener, TcpStream};

const PUBLIC: &str = "wiki --server ISSUER --client-id public";
const CONFIDENTIAL: &str = "wiki --server ISSUER --client-id confidential --with-secret";
const CLIENT_SECRET: &str = "Zq81-kept/by+the client";

fn code_of(ran: Ran) -> Value {
    ran.exits(1).document()["error"]["code"].clone()
}

fn port_of(url: &str) -> u16 {
    url.split("127.0.0.1%3A").nth(1).unwrap().split('%').next().unwrap().parse().unwrap()
}

#[test]
fn in_a_browser_only_the_right_state_counts() {
    let accounts = Accounts::with_issuer();
    let waiting = accounts.begin(PUBLIC, None);
    assert_has(&waiting.url, &["code_challenge_method=S256", "offline_access"]);
    let port = port_of(&waiting.url);
    let _never_used = TcpStream::connect(("127.0.0.1", port)).unwrap();
    for (path, status) in
        [("callback?code=x&state=wrong", 400), ("callback?error=access_denied", 400), ("icon", 404)]
    {
        let page = accounts.order("browse", json!({ "url": format!("http://127.0.0.1:{port}/{path}") }));
        assert_eq!(page["status"], status);
    }
    assert_eq!(accounts.ask("requests"), json!([]));
    accounts.answer(waiting, true).exits(0);

    let listed = accounts.listed("wiki");
    assert_eq!((&listed["account"], &listed["method"]), (&json!("ada@example.org"), &json!("browser")));
    assert_eq!(accounts.json("connections test wiki")["verified"], true);
    assert_eq!(accounts.ask("requests"), json!(["/token authorization_code", "/me", "/me"]));

    // A sign-in that fails leaves the one before.
    assert_eq!(code_of(accounts.answer(accounts.begin("wiki --browser", None), false)), "sign_in_denied");
    assert_eq!((accounts.live_tokens(), accounts.ask("entries")), (2, json!(1)));
    assert_eq!(accounts.json("connections revoke wiki --yes")["warnings"], json!([]));
    assert_eq!((accounts.live_tokens(), accounts.ask("entries")), (0, json!(0)));
}

#[test]
fn with_a_code_and_a_client_secret() {
    let accounts = Accounts::with_issuer();
    let arguments = format!("{CONFIDENTIAL} --device");
    let wrong = accounts.paste(&format!("connect {arguments} --json"), "Xv73-n0t-the-r1ght-0ne");
    assert_has(wrong.exits(1).stdout, &["sign_in_refused", "invalid_client"]);
    let denied = accounts.answer(accounts.begin(&arguments, Some(CLIENT_SECRET)), false);
    assert_eq!(code_of(denied), "sign_in_denied");
    assert_eq!(accounts.ask("entries"), 0);

    accounts.sign_in(&arguments, Some(CLIENT_SECRET));
    assert_eq!(accounts.json("connections test wiki")["account"], "ada@example.org");
    accounts.ask("withdraw");

    // The client's secret is remembered, but not for another token endpoint.
    let elsewhere = accounts.refused("connect wiki --device --token-url ISSUER/token?other");
    assert_has(elsewhere["message"].as_str().unwrap(), &["refused the sign-in"]);
    accounts.sign_in("wiki --browser", None);
    accounts.json("connections revoke wiki --yes");
    assert_eq!(accounts.live_tokens(), 0);
}

#[test]
fn it_can_be_cancelled_and_times_out() {
    let accounts = Accounts::with_issuer();
    for method in ["--browser", "--device"] {
        let waiting = accounts.begin(&format!("{PUBLIC} {method}"), None);
        Ran::of(&mut accounts.user.program("sh", &format!("-c 'kill -INT {}'", waiting.child.id()))).exits(0);
        assert_eq!(code_of(accounts.end(waiting)), "cancelled");
        assert_eq!(
            accounts.refused(&format!("connect {PUBLIC} {method} --timeout 0"))["code"],
            "sign_in_timed_out"
        );
    }
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    assert_eq!(accounts.refused(&format!("connect {PUBLIC} --port {port}"))["code"], "port_taken");
    assert_eq!(
        accounts.refused("connect wiki --server ISSUER/none --client-id public")["code"],
        "no_endpoints"
    );
    assert_eq!(accounts.refused("connect wiki --server ISSUER --browser")["code"], "client_id_needed");
    assert_eq!((accounts.listed("wiki"), accounts.ask("entries")), (Value::Null, json!(0)));
}

#[test]
fn several_processes_share_a_rotating_refresh_token() {
    let accounts = Accounts::with_issuer();
    accounts.order("set", json!({ "lifetime": 0 }));
    let endpoints = "--authorize-url ISSUER/auth --token-url ISSUER/token --test-url ISSUER/me";
    accounts.sign_in(&format!("wiki --client-id public {endpoints} --scope openid,offline_access"), None);
    let refreshes_of_four_at_once = || {
        accounts.ask("requests");
        let children = [(); 4].map(|()| accounts.start("connections test wiki", ""));
        for child in children {
            accounts.finish(child).exits(0);
        }
        accounts.ask("requests").as_array().unwrap().iter().filter(|it| *it == "/token refresh_token").count()
    };
    assert_eq!(refreshes_of_four_at_once(), 4);
    accounts.order("set", json!({ "lifetime": 3600 }));
    assert_eq!(refreshes_of_four_at_once(), 1);

    accounts.ask("withdraw");
    let ended = accounts.refused("connections test wiki");
    assert_has(ended["message"].as_str().unwrap(), &["The sign-in to wiki has ended: invalid_grant"]);
    assert_eq!(accounts.listed("wiki")["state"], "expired");
    accounts.sign_in("wiki --browser", None);
    assert_eq!(accounts.listed("wiki")["state"], "connected");
}

#[test]
fn a_provider_that_fails_and_echoes_secrets() {
    let accounts = Accounts::with_issuer();
    accounts.order("set", json!({ "lifetime": 0 }));
    accounts.sign_in(CONFIDENTIAL, Some(CLIENT_SECRET));

    accounts.order("set", json!({ "outage": 503 }));
    let failure = accounts.refused("connections test wiki");
    assert_has(failure["message"].as_str().unwrap(), &["You sent Basic [hidden]"]);
    assert_eq!(accounts.listed("wiki")["state"], "connected");
    accounts.order("set", json!({ "outage": null, "lifetime": 3600 }));
    accounts.json("connections test wiki");

    accounts.order("set", json!({ "outage": 400 }));
    assert_has(accounts.run("connections test wiki").exits(1).stderr, &["You sent Bearer [hidden]"]);
    assert_eq!(code_of(accounts.answer(accounts.begin("wiki --browser", None), true)), "sign_in_refused");
    let revoked = accounts.run("connections revoke wiki --yes").exits(0);
    assert_has(revoked.stderr, &["wiki may still accept it", "You sent"]);
    assert_eq!(accounts.ask("entries"), 0);
}
