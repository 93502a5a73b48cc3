//! Codex on one prompt. Its login may be tied to its own folder, so that stays, and options overrule its settings.

use super::{CONFIG, HOME};
use crate::Result;
use crate::agents::Layers;
use crate::agents::headless::{Account, Errand, Headless, Launch, Liberty, OWN_SERVER, sum_of};
use crate::agents::transcript::text;
use serde_json::{Value, json};

pub const HEADLESS: Headless = Headless {
    skills_folder: ".agents/skills",
    launch,
    read,
    limits: || phrase!("Codex runs commands in its sandbox, with no network."),
};

const PROFILE: &str = "skillyard-test";

fn launch(errand: &Errand) -> Result<Launch> {
    let settings = Layers::read([errand.environment.path(HOME, CONFIG.usual_home).join(CONFIG.global)]);
    let servers = settings.get(&[CONFIG.section]).as_object().into_iter().flat_map(|all| all.keys());
    let servers = servers.filter(|name| !errand.with_servers || *name == OWN_SERVER);
    let hidden =
        errand.global_skills.iter().map(|file| json!({ "path": file.to_string_lossy(), "enabled": false }));
    let closed: Value = errand.closed.iter().map(|folder| (folder.to_string_lossy(), "deny")).collect();
    let sandbox = if errand.liberty == Liberty::Work { ":workspace" } else { ":read-only" };
    let mut overrides = vec![
        ("approval_policy", json!("never")),
        ("default_permissions", json!(PROFILE)),
        ("permissions", json!({ PROFILE: { "extends": sandbox, "filesystem": closed } })),
        ("skills.config", hidden.collect()),
        ("skills.bundled.enabled", errand.with_builtins.into()),
        (CONFIG.section, servers.map(|name| (name, json!({ "enabled": false }))).collect()),
        ("notify", json!([])),
        ("features.hooks", false.into()),
        ("features.memories", false.into()),
        ("features.plugins", false.into()),
    ];
    overrides.extend((!errand.with_servers).then(|| ("features.apps", false.into())));
    if errand.liberty == Liberty::Answer {
        overrides.extend([("features.shell_tool", false.into()), ("web_search", json!("disabled"))]);
    }
    let mut arguments = ["exec", "--json", "--ephemeral", "--skip-git-repo-check"].map(String::from).to_vec();
    for (key, value) in overrides {
        arguments
            .push(format!("--config={key}={}", toml::Value::try_from(value).map_err(std::io::Error::other)?));
    }
    Ok(Launch {
        arguments,
        variables: Vec::new(),
        model: settings.get(&["model"]).as_str().map(String::from),
    })
}

fn read(event: &Value, account: &mut Account) {
    let item = &event["item"];
    let id = text(&item["id"]);
    match (text(&event["type"]), text(&item["type"])) {
        ("item.completed", "agent_message") => account.said(text(&item["text"])),
        (stage, kind @ ("command_execution" | "file_change" | "mcp_tool_call" | "web_search")) => {
            let input = ["command", "changes", "arguments", "query"].iter().find_map(|key| item.get(key));
            account.called(id, item["tool"].as_str().unwrap_or(kind), input.unwrap_or(&Value::Null), None);
            if stage == "item.completed" {
                let failed = matches!(text(&item["status"]), "failed" | "declined");
                account.answered(id, text(&item["aggregated_output"]), failed);
                account.refused += usize::from(item["status"] == "declined");
            }
        }
        ("turn.completed", _) => {
            account.is_finished = true;
            account.tokens = Some(sum_of(&event["usage"], &["/input_tokens", "/output_tokens"]));
        }
        ("turn.failed", _) => account.error = Some(text(&event["error"]["message"]).to_owned()),
        _ => {}
    }
}
