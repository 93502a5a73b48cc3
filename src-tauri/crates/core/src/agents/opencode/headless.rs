//! OpenCode on one prompt. It gets a copy of its settings without the skills, and keeps its session in memory.

use super::{MCP, SETTINGS_VARIABLE};
use crate::Result;
use crate::agents::Layers;
use crate::agents::headless::{
    Account, Errand, Headless, Launch, Liberty, OWN_SERVER, mirror, object_in, section, sum_of,
};
use crate::agents::transcript::text;
use crate::storage::jsonc;
use serde_json::{Value, json};

pub const HEADLESS: Headless = Headless {
    skills_folder: ".opencode/skills",
    launch,
    read,
    limits: || {
        phrase!("OpenCode has no sandbox, so it runs commands only if your settings have a rule for bash.")
    },
};

fn launch(errand: &Errand) -> Result<Launch> {
    let environment = errand.environment;
    let configs = environment.path(MCP.home_variable, MCP.usual_home);
    let own = configs.join("opencode");
    // The programs that it starts find their settings by the same variable.
    let copies = errand.private.join("config");
    mirror(&configs, &copies, &["opencode"])?;
    mirror(&own, &copies.join("opencode"), &["skill", "skills", "AGENTS.md"])?;

    let files = ["config.json", "opencode.json", "opencode.jsonc"].map(|name| own.join(name));
    let mut users =
        Layers::read(files.into_iter().chain(environment.variable("OPENCODE_CONFIG").map(Into::into)));
    let given = environment.variable(SETTINGS_VARIABLE).unwrap_or("{}");
    users.add(SETTINGS_VARIABLE.to_owned(), Ok(given.to_owned()));
    let mut settings = jsonc::read(given.as_bytes()).unwrap_or_default();
    object_in(&mut settings).extend([
        ("share".to_owned(), json!("disabled")),
        ("snapshot".to_owned(), json!(false)),
        ("skills".to_owned(), json!({ "paths": [], "urls": [] })),
    ]);
    let servers = users.all(&[MCP.section]).filter_map(|(all, _)| all.as_object()).flat_map(|all| all.keys());
    for name in servers.filter(|name| !errand.with_servers || *name == OWN_SERVER) {
        section(&mut settings, MCP.section).insert(name.clone(), json!({ "enabled": false }));
    }
    section(&mut settings, "permission")
        .extend(permissions(errand, &users).into_iter().map(|(key, it)| (key.to_owned(), it)));

    let variables = vec![
        (MCP.home_variable, copies.into()),
        (SETTINGS_VARIABLE, settings.to_string().into()),
        ("OPENCODE_DB", ":memory:".into()),
        ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1".into()),
        // Nothing else hides the skills in ~/.opencode.
        ("OPENCODE_TEST_HOME", errand.private.into()),
    ];
    // With a title, it spends no call on making one.
    let arguments = ["run", "--format=json", "--title=Skillyard"].map(String::from).into();
    Ok(Launch { arguments, variables, model: users.get(&["model"]).as_str().map(String::from) })
}

/// A rule that asks would end the run, so these deny.
fn permissions(errand: &Errand, users: &Layers) -> Vec<(&'static str, Value)> {
    let mut skills = json!({ errand.skill: "allow" });
    if !errand.with_builtins && errand.skill != super::listing::BUILTIN.name {
        skills[super::listing::BUILTIN.name] = json!("deny");
    }
    let denied: &[&str] = match errand.liberty {
        Liberty::Answer => return vec![("*", json!("deny"))],
        Liberty::Choose => &["external_directory", "bash", "edit", "webfetch", "websearch"],
        Liberty::Work if users.find(&["permission", "bash"]).is_some() => &["external_directory"],
        Liberty::Work => &["external_directory", "bash"],
    };
    denied.iter().map(|key| (*key, json!("deny"))).chain([("skill", skills)]).collect()
}

fn read(event: &Value, account: &mut Account) {
    let part = &event["part"];
    let state = &part["state"];
    match text(&event["type"]) {
        "text" => account.said(text(&part["text"])),
        "tool_use" => {
            let id = text(&part["callID"]);
            let tool = text(&part["tool"]);
            let error = text(&state["error"]);
            account.called(
                id,
                tool,
                &state["input"],
                state["input"]["name"].as_str().filter(|_| tool == "skill"),
            );
            account.answered(id, state["output"].as_str().unwrap_or(error), state["status"] == "error");
            account.refused +=
                usize::from(tool == "invalid" || error.contains("permission") || error.contains("a rule"));
        }
        "step_finish" => {
            let counts = ["/input", "/output", "/reasoning", "/cache/read", "/cache/write"];
            *account.tokens.get_or_insert(0) += sum_of(&part["tokens"], &counts);
            account.is_finished = part["reason"] != "tool-calls";
        }
        "error" => {
            let error = &event["error"];
            account.error =
                Some(error["data"]["message"].as_str().unwrap_or(text(&error["name"])).to_owned());
        }
        _ => {}
    }
}
