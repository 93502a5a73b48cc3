//! `generate_image`, against a stand-in for the Gemini API.

use crate::mcp_client::Client;
use crate::run::{self, Running, latest_run};
use crate::run_tools::WAITING;
use crate::servers::{Http, Response};
use crate::support::*;
use serde_json::{Value, json};

const KEY: &str = "key-of-gemini";

fn client_of_run(user: &User) -> Client {
    let mut command = user.program(SKILLYARD, "mcp");
    Client::start(command.env("SKILLYARD_RUN", latest_run(user)["id"].to_string()).env_remove("GEMINI_KEY"))
}

#[test]
fn with_a_key_and_only_then_a_run_makes_images_that_outlast_it() {
    let gemini = Http::start(|request| {
        let image = |data| json!({ "mimeType": "image/png", "data": data });
        let parts =
            json!([{ "thought": true, "inlineData": image("AA==") }, { "inlineData": image("iVBORw==") }]);
        if String::from_utf8_lossy(&request.body).contains("forbidden") {
            let body =
                json!({ "error": { "message": format!("{KEY} may not draw that") } }).to_string().into();
            return Response { body, ..Response::status(400) };
        }
        Response::ok(json!({ "candidates": [{ "content": { "parts": parts } }] }).to_string())
    });
    let mut user = run::user();
    user.set("SKILLYARD_GEMINI_URL", &gemini.url);
    user.set("GEMINI_KEY", KEY);
    let without = Running::start(&user, WAITING);
    assert!(!client_of_run(&user).tools().contains(&"generate_image".to_owned()));
    without.finish("");

    user.ok("connect gemini --from-env --variable GEMINI_KEY");
    let running = Running::start(&user, WAITING);
    let mut client = client_of_run(&user);
    let order = json!({ "prompt": "A bee", "name": "../cover.png", "aspect_ratio": "16:9" });
    client.refused("generate_image", order);
    let made = client
        .call("generate_image", json!({ "prompt": "A bee", "name": "Cover.png", "aspect_ratio": "16:9" }));
    let request = gemini.requests().pop().unwrap();
    assert_eq!(request.path.trim_start_matches('/'), "v1beta/models/gemini-3.1-flash-image:generateContent");
    assert_eq!(request.header("x-goog-api-key"), KEY);
    let body: Value = serde_json::from_slice(&request.body).unwrap();
    assert_eq!(body["contents"][0]["parts"][0]["text"], "A bee");
    assert_eq!(body["generationConfig"]["imageConfig"]["aspectRatio"], "16:9");
    assert_eq!(each(&client.call("get_task", json!({}))["assets"], "name"), ["cover.png"]);

    let refusal = client.refused("generate_image", json!({ "prompt": "forbidden" })).to_string();
    assert!(refusal.contains("may not draw that") && !refusal.contains(KEY), "{refusal}");
    running.finish("");
    assert_eq!(std::fs::read(made["path"].as_str().unwrap()).unwrap(), b"\x89PNG");
}
