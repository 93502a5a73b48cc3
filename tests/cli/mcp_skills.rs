//! MCP's Skills extension.

use crate::mcp_client::Client;
use crate::support::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn served(client: &mut Client) -> Vec<Value> {
    let (mut skills, mut params) = (Vec::new(), json!({}));
    loop {
        let page = client.ok("skills/list", params);
        skills.extend(page["skills"].as_array().unwrap().clone());
        let Some(cursor) = page.get("nextCursor") else { return skills };
        params = json!({ "cursor": cursor });
    }
}

#[track_caller]
fn text(client: &mut Client, uri: &str) -> String {
    client.ok("resources/read", json!({ "uri": uri }))["contents"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn an_entry_has_the_whole_header_and_the_digest_of_every_file() {
    let user = User::new();
    let header =
        "name: report\r\ndescription: >\r\n  Writes\r\n  reports.\r\nx-odd: {deep: [1, 2.5, true, ~]}\r\n";
    user.write("report/SKILL.md", format!("---\r\n{header}---\r\nWrite.\r\n"));
    user.write("report/a 周#?%.txt", "\u{feff}Marked.\r\n");
    user.write("report/dot.png", [137, 0, 255]);
    user.ok("add report --install");
    let mut client = Client::of(&user);

    let root = "skill://report";
    let skill = client.ok("skills/get", json!({ "uri": format!("{root}/SKILL.md") }))["skill"].take();
    assert!(served(&mut client).contains(&skill));
    let expected = json!({ "name": "report", "description": "Writes reports.\n", "x-odd": { "deep": [1, 2.5, true, null] } });
    assert_eq!(skill["frontmatter"], expected);
    let uris = ["SKILL.md", "a%20%E5%91%A8%23%3F%25.txt", "dot.png"].map(|file| format!("{root}/{file}"));
    assert_eq!(each(&skill["resources"], "uri"), uris);
    for (at, file) in ["SKILL.md", "a 周#?%.txt"].into_iter().enumerate() {
        let text = text(&mut client, &uris[at]);
        assert_eq!(text, user.read(format!("report/{file}")));
        let digest: String = Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect();
        let expected = json!({ "uri": uris[at], "digest": format!("sha256:{digest}"), "size": text.len() });
        assert_eq!(skill["resources"][at], expected);
    }
    let image = client.ok("resources/read", json!({ "uri": uris[2] }));
    assert_eq!(image["contents"], json!([{ "uri": uris[2], "mimeType": "image/png", "blob": "iQD/" }]));
}

#[test]
fn only_valid_enabled_skills_are_served_and_all_pages_add_up() {
    let user = User::new();
    let mut expected: Vec<_> = (0..60).map(|number| format!("fine-{number:02}")).collect();
    expected.iter().for_each(|name| user.skill("mine", name, "Is fine.", "Fine."));
    user.skill("mine", "recovered", "Use when: the YAML is not strict.", "Odd.");
    user.write("mine/capitals/SKILL.md", "---\nname: Capitals\ndescription: Has capitals.\n---\n");
    user.write("mine/undescribed/SKILL.md", "---\nname: undescribed\n---\nText.\n");
    user.skill("mine", "周报", "Has a name that some hosts refuse.", "Odd.");
    user.skill("mine", "wordy", &"Long. ".repeat(200), "Odd.");
    user.skill("mine", "nested", "Has more than text in its metadata.\nmetadata: {tags: [a]}", "Odd.");
    user.skill("mine", "crowded", "Has too many files.", "Many.");
    (0..512).for_each(|number| user.write(format!("mine/crowded/{number}.txt"), ""));
    user.ok("add mine --install");
    user.ok("disable fine-59");
    expected.pop();
    expected.extend(each(&user.json("list --category core")["skills"], "name").into_iter().map(String::from));
    expected.sort();

    let mut client = Client::of(&user);
    let names: Vec<_> =
        served(&mut client).iter().map(|skill| skill["frontmatter"]["name"].clone()).collect();
    assert_eq!(json!(names), json!(expected));
    assert_eq!(client.ok("resources/list", json!({}))["resources"].as_array().unwrap().len(), 50);
    for name in ["fine-59", "translate", "recovered", "crowded", "nowhere"] {
        let response = client.request("skills/get", json!({ "uri": format!("skill://{name}/SKILL.md") }));
        assert_eq!(response["error"]["code"], -32602, "{name}");
    }
    for uri in [
        "skill://fine-59/SKILL.md",
        "skill://fine-00/../fine-01/SKILL.md",
        "skill://fine-00",
        "file:///SKILL.md",
    ] {
        assert_eq!(client.request("resources/read", json!({ "uri": uri }))["error"]["code"], -32602, "{uri}");
    }
    assert_eq!(client.request("skills/list", json!({ "cursor": "made up" }))["error"]["code"], -32602);
}

#[test]
fn an_agent_in_a_project_gets_the_projects_version() {
    let user = User::new();
    user.ok("new rota --description 'Plans the first rota.'");
    user.ok("publish rota");
    user.project("app");
    user.ok("pin rota@1 --project app");
    user.ok("project add translate --project app");
    user.replace(user.draft("rota"), "first", "second");
    user.ok("publish rota");
    user.write("app/src/main.c", "");

    let mut outside = Client::of(&user);
    let mut inside = Client::start(user.program(SKILLYARD, "mcp").current_dir(user.home.join("app/src")));
    assert_has(text(&mut outside, "skill://rota/SKILL.md"), &["second rota"]);
    assert_has(text(&mut inside, "skill://rota/SKILL.md"), &["first rota"]);
    assert_eq!(served(&mut inside).len(), served(&mut outside).len() + 1);
}
