//! Gemini CLI on one prompt. In a home of its own it finds no global skill, and leaves no record in the user's.

use super::HOME;
use crate::Result;
use crate::agents::headless::{
    Account, Errand, Headless, Launch, Liberty, OWN_SERVER, mirror, section, settings_without,
};
use crate::agents::transcript::text;
use serde_json::{Value, json};

pub const HEADLESS: Headless = Headless {
    skills_folder: ".gemini/skills",
    launch,
    read,
    limits: || phrase!("Gemini CLI runs only the commands that your own rules allow."),
};

const SETTINGS: &str = "settings.json";
const LEFT_OUT: [&str; 8] =
    [SETTINGS, "skills", "extensions", "tmp", "history", "projects.json", "GEMINI.md", "agents"];

fn launch(errand: &Errand) -> Result<Launch> {
    let home = errand.environment.path(HOME, "");
    let own = errand.private.join(".gemini");
    let is_working = errand.liberty == Liberty::Work;
    let rules: &[&str] = if is_working { &[] } else { &["policies"] };
    mirror(&home.join(".gemini"), &own, &[&LEFT_OUT, rules].concat())?;
    if home.join(".env").is_file() {
        fs_err::copy(home.join(".env"), errand.private.join(".env"))?;
    }
    let mut settings =
        settings_without(&home.join(".gemini").join(SETTINGS), &["hooks", "skills", "context"])?;
    section(&mut settings, "mcpServers").retain(|name, _| errand.with_servers && name != OWN_SERVER);
    section(&mut settings, "tools").retain(|key, _| is_working || key != "allowed");
    if errand.liberty == Liberty::Answer {
        settings["tools"]["core"] = json!([]);
    }
    if !errand.with_builtins {
        let builtins = super::listing::BUILTIN.iter().map(|it| it.name).filter(|name| *name != errand.skill);
        settings["skills"] = json!({ "disabled": builtins.collect::<Vec<_>>() });
    }
    fs_err::write(own.join(SETTINGS), settings.to_string())?;

    // Its tool for skills is absent unless it is allowed.
    let mut allowed: Vec<_> =
        settings["tools"]["allowed"].as_array().into_iter().flatten().map(text).collect();
    allowed.extend((errand.liberty != Liberty::Answer).then_some("activate_skill"));
    let mut arguments = vec![
        "--output-format=stream-json".to_owned(),
        format!("--approval-mode={}", if is_working { "auto_edit" } else { "default" }),
    ];
    arguments.extend(allowed.iter().map(|tool| format!("--allowed-tools={tool}")));
    // Without trust it passes over the folder's skills. The folder has only what was put there for this run.
    let variables = vec![
        (HOME, errand.private.into()),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true".into()),
        ("GEMINI_CLI_NO_RELAUNCH", "true".into()),
    ];
    Ok(Launch { arguments, variables, model: None })
}

fn read(event: &Value, account: &mut Account) {
    let id = text(&event["tool_id"]);
    let error = &event["error"];
    match text(&event["type"]) {
        "init" => account.model = event["model"].as_str().map(String::from),
        "message" if event["role"] == "assistant" => account.said(text(&event["content"])),
        "tool_use" => {
            let tool = text(&event["tool_name"]);
            let skill = event["parameters"]["name"].as_str().filter(|_| tool == "activate_skill");
            account.called(id, tool, &event["parameters"], skill);
        }
        "tool_result" => {
            account.answered(
                id,
                event["output"].as_str().unwrap_or(text(&error["message"])),
                event["status"] == "error",
            );
            account.refused +=
                usize::from(matches!(text(&error["type"]), "tool_not_registered" | "policy_violation"));
        }
        "result" => {
            account.is_finished = true;
            account.tokens = event["stats"]["total_tokens"].as_u64();
            account.error = (event["status"] != "success").then(|| text(&error["message"]).to_owned());
        }
        _ => {}
    }
}
