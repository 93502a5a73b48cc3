//! Claude Code on one prompt. With a folder of its own for settings it finds no global skill, and counts no use.

use super::{FOLDER, HOME, MCP};
use crate::Result;
use crate::agents::headless::{
    Account, Errand, Headless, Launch, Liberty, OWN_SERVER, section, settings_without, sum_of,
};
use crate::agents::transcript::{text, text_of_parts};
use serde_json::{Value, json};
use std::path::Path;

pub const HEADLESS: Headless = Headless {
    skills_folder: ".claude/skills",
    launch,
    read,
    limits: || phrase!("Claude Code runs commands only in its sandbox, or where your own rules allow them."),
};

/// Where its login is, if not beside its settings. Empty, it stands for the usual place.
const LOGIN: &str = "CLAUDE_SECURESTORAGE_CONFIG_DIR";

const LEFT_OUT: [&str; 6] =
    ["hooks", "enabledPlugins", "extraKnownMarketplaces", "skillOverrides", "statusLine", "agent"];

/// These need no permission, and reach beyond the run.
const OUTREACH: &str = "RemoteTrigger,CronCreate,ScheduleWakeup,SendMessage";

fn launch(errand: &Errand) -> Result<Launch> {
    let environment = errand.environment;
    let mut state = settings_without(&environment.path(HOME, "").join(MCP.global), &["projects"])?;
    section(&mut state, "mcpServers").retain(|name, _| errand.with_servers && name != OWN_SERVER);
    fs_err::write(errand.private.join(MCP.global), state.to_string())?;
    let settings = settings_without(&environment.path(HOME, FOLDER).join("settings.json"), &LEFT_OUT)?;
    fs_err::write(errand.private.join("settings.json"), confined(settings, errand).to_string())?;

    let mut arguments =
        vec!["--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"];
    arguments.extend(match errand.liberty {
        Liberty::Answer => ["--permission-mode=dontAsk", "--tools="].as_slice(),
        Liberty::Choose => &["--permission-mode=dontAsk"],
        Liberty::Work => &["--permission-mode=acceptEdits", "--allowed-tools=Skill"],
    });
    arguments.extend((!errand.with_servers).then_some("--strict-mcp-config"));
    let login = environment.env.get(LOGIN).map(String::as_str).or(environment.variable(HOME));
    let mut variables = vec![(HOME, errand.private.into()), (LOGIN, login.unwrap_or_default().into())];
    variables.extend((!errand.with_builtins).then(|| ("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1".into())));
    let arguments = arguments.into_iter().map(String::from).chain([format!("--disallowed-tools={OUTREACH}")]);
    Ok(Launch { arguments: arguments.collect(), variables, model: None })
}

fn confined(mut settings: Value, errand: &Errand) -> Value {
    let is_working = errand.liberty == Liberty::Work;
    let permissions = section(&mut settings, "permissions");
    permissions.retain(|key, _| key == "deny" || key == "ask" || key == "allow" && is_working);
    let mut add = |list: &str, rules: Vec<String>| {
        let mut all = permissions.get(list).and_then(Value::as_array).cloned().unwrap_or_default();
        all.extend(rules.into_iter().map(Value::from));
        permissions.insert(list.to_owned(), all.into());
    };
    add("deny", errand.closed.iter().map(|folder| format!("Read(//{}/**)", from_the_top(folder))).collect());
    if !is_working {
        // Asking for a skill shows the choice. Loading it would run its hooks and commands.
        add("ask", vec!["Skill".to_owned()]);
    }
    let sandbox = section(&mut settings, "sandbox");
    sandbox.insert("enabled".to_owned(), is_working.into());
    // Without it, even a skill's own script is asked about, and so refused.
    sandbox.entry("autoAllowBashIfSandboxed").or_insert(true.into());
    sandbox.insert("allowUnsandboxedCommands".to_owned(), false.into());
    settings["autoMemoryEnabled"] = json!(false);
    settings
}

/// As its rules spell a path on every system.
fn from_the_top(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) {
        path.replacen(':', "", 1).replace('\\', "/")
    } else {
        path.trim_start_matches('/').to_owned()
    }
}

fn read(event: &Value, account: &mut Account) {
    let blocks = event["message"]["content"].as_array().into_iter().flatten();
    let count = |usage: &Value| {
        sum_of(
            usage,
            &["/input_tokens", "/cache_read_input_tokens", "/cache_creation_input_tokens", "/output_tokens"],
        )
    };
    match text(&event["type"]) {
        "system" if event["subtype"] == "init" => account.model = event["model"].as_str().map(String::from),
        "assistant" => {
            // Until the end, only the last reply's count is known.
            account.tokens = Some(count(&event["message"]["usage"]));
            for block in blocks {
                let tool = text(&block["name"]);
                let skill = block["input"]["skill"].as_str().filter(|_| tool == "Skill");
                match text(&block["type"]) {
                    "text" if event["parent_tool_use_id"].is_null() => account.said(text(&block["text"])),
                    "tool_use" => account.called(
                        text(&block["id"]),
                        tool,
                        &block["input"],
                        skill.map(|it| it.trim_start_matches('/')),
                    ),
                    _ => {}
                }
            }
        }
        "user" => {
            for block in blocks {
                account.answered(
                    text(&block["tool_use_id"]),
                    &text_of_parts(&block["content"]),
                    block["is_error"] == true,
                );
            }
        }
        "result" => {
            account.is_finished = true;
            account.tokens = Some(count(&event["usage"]));
            account.refused = event["permission_denials"].as_array().map_or(0, Vec::len);
            if event["is_error"] == true {
                account.error = Some(event["result"].as_str().unwrap_or(text(&event["subtype"])).to_owned());
            }
        }
        _ => {}
    }
}
