use crate::stand_in::{StandIn, TOKEN, ok};
use crate::{SLACK, assert_refused};
use serde_json::{Value, json};

fn page(key: &str, items: Value, cursor: &str) -> Vec<u8> {
    ok(json!({"ok": true, key: items, "response_metadata": {"next_cursor": cursor}}))
}

fn refusal(error: &str) -> Vec<u8> {
    ok(json!({"ok": false, "error": error}))
}

#[test]
fn history_follows_cursors_and_puts_names_for_ids() {
    let newest = json!({"ts": "1741000060.000200", "user": "U1", "reply_count": 2,
        "text": "<@U2> <!here> <#C9|ops>: <https://example.com/?a&amp;b|plan> &amp;lt; 好"});
    let oldest = json!({"ts": "1741000000.000100", "username": "monitor", "text": "",
        "attachments": [{"fallback": format!("Leaked: {TOKEN}")}], "files": [{"name": "log.txt"}]});
    let slack = StandIn::new([
        page("channels", json!([]), "b="),
        page("channels", json!([{"id": "C1", "name": "releases"}]), ""),
        page("messages", json!([newest, {"ts": "1741000030.000100", "user": "U1", "text": "Hi"}]), "c="),
        page("messages", json!([oldest]), ""),
        ok(json!({"ok": true, "user": {"profile": {"display_name": "", "real_name": "Lead"}}})),
        refusal("user_not_found"),
    ]);
    let report = slack.json(SLACK, &["history", "#Releases", "--since", "2025-03-03"]);
    assert_eq!(
        report["messages"][0],
        json!({"ts": "1741000000.000100", "time": "2025-03-03T11:06:40+00:00", "from": "monitor",
               "text": "Leaked: [token]", "files": ["log.txt"]})
    );
    assert_eq!(
        report["messages"][2],
        json!({"ts": "1741000060.000200", "time": "2025-03-03T11:07:40+00:00", "from": "Lead", "user_id": "U1",
               "text": "@U2 @here #ops: plan (https://example.com/?a&b) &lt; 好", "replies": 2})
    );
    assert_eq!(report["truncated"], false);
    let request = &slack.requests()[3];
    assert_eq!(request.line, "POST /conversations.history");
    assert_eq!(request.body, "limit=200&cursor=c%3D&channel=C1&oldest=1740960000.000000");
}

#[test]
fn a_thread_has_its_first_message_once_and_says_when_it_is_cut() {
    let messages = |times: [&str; 2]| times.map(|ts| json!({"ts": ts, "text": ts})).into_iter().collect();
    for (limit, count, truncated) in [("3", 3, false), ("2", 2, true)] {
        let slack = StandIn::new([
            page("messages", messages(["1.1", "2.1"]), "next"),
            page("messages", messages(["1.1", "3.1"]), ""),
        ]);
        let report = slack.json(SLACK, &["thread", "C1", "1.1", "--limit", limit]);
        assert_eq!(report["messages"].as_array().unwrap().len(), count);
        assert_eq!(report["truncated"], truncated);
        assert_eq!(slack.requests()[0].line, "POST /conversations.replies");
    }
}

#[test]
fn only_an_approved_text_is_posted_and_it_cannot_notify_everyone() {
    let slack = StandIn::new([ok(json!({"ok": true, "channel": "C1", "ts": "2.1"})), Vec::new()]);
    slack.scratch.write("text", "<@U1> <!channel>\n");
    let post = ["post", "C1", "--thread", "1.1", "--text-file", "text"];
    let preview = json!({"posted": false, "channel": "C1", "thread": "1.1", "text": "<@U1> <!channel>"});
    assert_eq!(slack.json(SLACK, &post), preview);
    assert!(slack.requests().is_empty());

    let approved = [&post[..], &["--approved"]].concat();
    assert_eq!(slack.json(SLACK, &approved), json!({"posted": true, "channel": "C1", "ts": "2.1"}));
    assert_eq!(
        slack.requests()[0].body,
        "channel=C1&thread_ts=1.1&text=%3C%40U1%3E+%26lt%3B%21channel%26gt%3B&unfurl_links=false"
    );
    // A lost answer is no reason to post twice.
    assert_refused(slack.run(SLACK, &approved), "may be posted");
    slack.scratch.write("text", "\n");
    assert_refused(slack.run(SLACK, &approved), "0 characters");
    assert_eq!(slack.requests().len(), 2);
}

#[test]
fn a_refusal_names_the_next_step() {
    let no_scope = json!({"ok": false, "error": "missing_scope", "needed": "chat:write",
        "provided": "identify,channels:read,groups:read"});
    let connect = "`skillyard connect slack --browser --scope \
                   channels:read,channels:history,users:read,groups:read,chat:write`";
    for (answer, channel, step) in [
        (ok(no_scope), "C1", connect),
        (refusal("token_expired"), "C1", "skillyard run"),
        (refusal("not_in_channel"), "C1", "join the channel"),
        (refusal(TOKEN), "C1", "[token]"),
        (page("channels", json!([]), ""), "plans", "channels --private"),
    ] {
        let slack = StandIn::new([answer]);
        slack.scratch.write("text", "Hi");
        assert_refused(slack.run(SLACK, &["post", channel, "--text-file", "text", "--approved"]), step);
    }
}
