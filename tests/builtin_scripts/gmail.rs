use crate::stand_in::{StandIn, TOKEN, answer, ok};
use crate::{GMAIL, Scratch, assert_refused, assert_warns, skills, succeed};
use serde_json::{Value, json};

fn python(expression: &str, text: &str) -> String {
    let code = format!("import base64, sys; text = sys.argv[1]; sys.stdout.buffer.write({expression})");
    succeed(&mut Scratch::new().command("python3", &["-c", &code, text]))
}

fn message(id: &str, label: &str, mail: &str) -> Value {
    let raw = python("base64.urlsafe_b64encode(text.encode()).rstrip(b'=')", mail);
    json!({"id": id, "threadId": "t1", "labelIds": [label], "raw": raw})
}

fn error(status: u16, reason: &str) -> Vec<u8> {
    let error = json!({"error": {"message": format!("Not with {TOKEN}."), "errors": [{"reason": reason}]}});
    answer(status, &["Retry-After: 0"], error.to_string())
}

#[test]
fn search_follows_pages_and_says_when_there_are_more() {
    let summary = ok(json!({"threadId": "t1", "labelIds": ["UNREAD"], "snippet": "It&#39;s due",
        "payload": {"headers": [{"name": "Subject", "value": "房租"}]}}));
    let gmail = StandIn::new([
        error(403, "userRateLimitExceeded"),
        ok(json!({"messages": [{"id": "m1"}], "nextPageToken": "p2"})),
        ok(json!({"messages": [{"id": "m2"}], "nextPageToken": "p3"})),
        summary.clone(),
        summary,
    ]);
    let found = ["m1", "m2"].map(
        |id| json!({"id": id, "thread": "t1", "subject": "房租", "labels": ["UNREAD"], "snippet": "It's due"}),
    );
    let report = gmail.json(GMAIL, &["search", "is:unread", "--limit", "2"]);
    assert_eq!(report, json!({"messages": found, "truncated": true}));
    assert_eq!(
        gmail.requests()[2].line,
        "GET /gmail/v1/users/me/messages?q=is%3Aunread&maxResults=1&pageToken=p2"
    );
}

#[test]
fn a_thread_is_read_whatever_its_parts_and_charsets() {
    let alternatives = |plain: &str| {
        format!(
            "Content-Type: multipart/alternative; boundary=b\n\n--b\n\
             Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n\n\
             {plain}\n--b\nContent-Type: text/html\n\n<style>p {{}}</style><![odd]><p>Pay\n<b>to</b>day<br>\
             <a href='https://example.net/'>example.com</a><table><tr><td>1<td>2</table>\n--b--\n"
        )
    };
    let gmail = StandIn::new([
        ok(json!({"messages": [{"id": "m1"}, {"id": "m2"}]})),
        ok(message("m1", "INBOX", &alternatives("Caf=E9 =805"))),
        ok(message("m2", "INBOX", &alternatives(""))),
    ]);
    let messages = &gmail.json(GMAIL, &["read", "--thread", "t1"])["messages"];
    assert_eq!(messages[0], json!({"id": "m1", "labels": ["INBOX"], "text": "Café €5"}));
    assert_eq!(messages[1]["text"], "Pay today\nexample.com (https://example.net/)\n1 2");
}

#[test]
fn a_saved_mail_needs_no_token_and_its_charset_is_not_guessed() {
    let scratch = Scratch::new();
    let read =
        |args: &[&str]| scratch.json(GMAIL, &[&["read", "--file"], args].concat())["messages"][0].take();
    let mail = read(&[skills().join("gmail-inbox/evals/files/booking.eml").to_str().unwrap()]);
    assert_eq!(mail["subject"], "Room booking – please confirm");
    assert_eq!(mail["attachments"], json!(["terms.txt"]));
    assert!(mail["text"].as_str().unwrap().contains("青松厅"), "{mail}");

    scratch.write("odd.eml", b"From: a@\nDate: soon\n\nCaf\xe9");
    assert_warns(&read(&["odd.eml"]), "--encoding");
    assert_eq!(read(&["odd.eml", "--encoding", "cp1252"])["text"], "Café");
    assert_refused(scratch.run(GMAIL, &["read", "--file", "absent.eml"]), "absent.eml");
}

#[test]
fn a_reply_is_saved_in_its_thread_and_not_sent() {
    let id = format!("<{}@example.com>", "long".repeat(25));
    let original = format!(
        "From: a@example.com\nReply-To: b@example.com\nTo: c@example.com\nCc: d@example.com\nSubject: Rent\n\
         Message-ID: {id}\nReferences: <0@example.com>\n\nDue?"
    );
    for (label, to) in [("INBOX", "b@example.com"), ("SENT", "c@example.com")] {
        let gmail = StandIn::new([ok(message("m1", label, &original)), ok(json!({"id": "r-1"}))]);
        gmail.scratch.write("text", "已付");
        assert_eq!(
            gmail.json(GMAIL, &["draft", "--reply", "m1", "--body-file", "text"]),
            json!({"sent": false, "draft": "r-1", "to": to, "subject": "Re: Rent", "text": "已付"})
        );
        let [_, saving] = &gmail.requests()[..] else { panic!("{:?}", gmail.requests()) };
        assert_eq!(saving.line, "POST /gmail/v1/users/me/drafts");
        let saved = &serde_json::from_str::<Value>(&saving.body).unwrap()["message"];
        assert_eq!(saved["threadId"], "t1");
        let mail = python("base64.urlsafe_b64decode(text)", saved["raw"].as_str().unwrap());
        assert!(
            mail.contains(&format!("In-Reply-To: {id}\r\nReferences: <0@example.com>\r\n {id}\r\n")),
            "{mail}"
        );
    }
}

#[test]
fn a_draft_needs_a_recipient_and_takes_no_smuggled_header() {
    let gmail = StandIn::new([]);
    gmail.scratch.write("text", "Hi");
    let draft = |args: &[&str]| gmail.run(GMAIL, &[&["draft", "--body-file", "text"], args].concat());
    assert_refused(draft(&["--subject", "Hi"]), "--to");
    for subject in ["Hi\nBcc: b@example.com", "=?utf-8?q?Hi=0ABcc:_b@example.com?="] {
        assert_refused(draft(&["--to", "a@example.com", "--subject", subject]), "line break");
    }
    assert!(gmail.requests().is_empty());
}

#[test]
fn only_the_approved_revision_is_sent_and_only_once() {
    let draft = ok(json!({"message": message("m2", "DRAFT", "To: a@example.com\nBcc: b@example.com\n\nHi")}));
    let sent = ok(json!({"id": "m3"}));
    let gmail = StandIn::new([draft.clone(), draft.clone(), draft.clone(), sent, draft, Vec::new()]);
    let sendings =
        || gmail.requests().into_iter().filter(|it| it.line.starts_with("POST")).collect::<Vec<_>>();
    assert_eq!(
        gmail.json(GMAIL, &["send", "r-1"]),
        json!({"sent": false, "draft": "r-1", "revision": "m2", "to": "a@example.com", "bcc": "b@example.com",
               "text": "Hi"})
    );
    assert_refused(gmail.run(GMAIL, &["send", "r-1", "--approved", "m1"]), "ask again");
    assert!(sendings().is_empty());

    let approved = ["send", "r-1", "--approved", "m2"];
    assert_eq!(gmail.json(GMAIL, &approved), json!({"sent": true, "id": "m3"}));
    assert_eq!(sendings()[0].line, "POST /gmail/v1/users/me/drafts/send");
    assert_eq!(sendings()[0].body, r#"{"id": "r-1"}"#);
    assert_refused(gmail.run(GMAIL, &approved), "may have gone through");
    assert_eq!(sendings().len(), 2);
}

#[test]
fn a_refusal_names_the_next_step() {
    let scope = "--scope https://www.googleapis.com/auth/gmail";
    let connect = format!("`skillyard connect google --browser {scope}.readonly");
    for (status, reason, command, step) in [
        (403, "insufficientPermissions", "read", &*format!("{connect}`")),
        (403, "insufficientPermissions", "send", &format!("{connect} {scope}.compose`")),
        (403, "accessNotConfigured", "read", "enable the Gmail API"),
        (401, "authError", "read", "lasts an hour"),
        (404, "notFound", "read", "from `search`"),
    ] {
        assert_refused(StandIn::new([error(status, reason)]).run(GMAIL, &[command, "m1"]), step);
    }
}
