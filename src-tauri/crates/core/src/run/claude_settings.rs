//! Claude Code reads only the last `--settings`, so the names to hide go into the user's own.

use super::claude::uses_of;
use super::plan::Plan;
use crate::Result;
use crate::files::{decode, resolve};
use crate::pins::{self, Permission};
use serde_json::{Value, json};
use std::path::Path;

/// Takes the user's `--settings` out of the arguments, and gives the value to pass in their place.
pub fn hiding(plan: &mut Plan, shown: &[String]) -> Result<String> {
    let uses = uses_of(&plan.arguments, "--settings");
    let given = uses.last().map_or("{}", |(_, value)| value.trim());
    let file = (!given.starts_with('{')).then(|| resolve(&plan.folder.join(given)));
    let unreadable = |cause: &dyn std::fmt::Display| {
        let message = "The settings in {place} cannot be read: {cause}.";
        let hint = "Mend them. This run adds the skills to hide to them.";
        let place = file.as_ref().map_or("--settings".into(), |file| file.display().to_string());
        problem!("invalid_settings", message, hint, place = place, cause = cause)
    };
    let text = match &file {
        Some(file) => decode(&std::fs::read(file).map_err(|cause| unreadable(&cause))?)
            .ok_or_else(|| unreadable(&"they are not saved as UTF-8"))?,
        None => given.to_owned(),
    };
    let options = jsonc_parser::ParseOptions::default();
    let root = jsonc_parser::cst::CstRootNode::parse(&text, &options).map_err(|cause| unreadable(&cause))?;
    let mut settings = root.to_serde_value().unwrap_or_else(|| json!({}));
    if !settings.is_object() || !matches!(settings["skillOverrides"], Value::Null | Value::Object(_)) {
        return Err(unreadable(&"they, and \"skillOverrides\" in them, must be objects").into());
    }
    for name in shown {
        settings["skillOverrides"][name] = json!("on");
    }
    for name in &plan.hidden {
        settings["skillOverrides"][name] = json!("off");
    }
    let mut all =
        plan.agent.as_ref().map(|agent| pins::settings_in(agent, &plan.project)).unwrap_or_default();
    all.push(settings.clone());
    for (name, listed_as) in plan.skills.iter().filter_map(|it| Some((&it.name, it.listed_as.as_ref()?))) {
        for Permission { list, rule } in pins::carried_over(&all, name, listed_as) {
            if !matches!(settings["permissions"], Value::Null | Value::Object(_)) {
                return Err(unreadable(&"its permissions are not lists").into());
            }
            let mut rules = settings["permissions"][&list].as_array().cloned().unwrap_or_default();
            rules.push(json!(rule));
            settings["permissions"][&list] = json!(rules);
        }
    }
    let mut end = plan.arguments.len();
    for (words, _) in uses.iter().rev() {
        plan.arguments.drain(words.start..words.end.min(end));
        end = words.start;
    }
    let Some(file) = file else { return Ok(settings.to_string()) };
    // A file may hold a key, which must not move to the command line.
    anchor_rules(&mut settings, file.parent().unwrap_or(&file));
    let copy = plan.own_folder().join("settings.json");
    plan.files.push((copy.clone(), settings.to_string()));
    Ok(copy.display().to_string())
}

/// In a rule such as `Read(/secrets/**)`, the path starts at the settings file's folder. `//` starts at the root.
fn anchor_rules(settings: &mut Value, folder: &Path) {
    let folder = folder.to_string_lossy().replace('\\', "/");
    let folder = pattern!(r"\A([A-Za-z]):").replace(&folder, |it: &regex::Captures| it[1].to_lowercase());
    let folder = pattern!(r"[\[\]*?]").replace_all(folder.trim_matches('/'), r"\$0");
    let lists = settings.get_mut("permissions").and_then(Value::as_object_mut).into_iter().flatten();
    for rule in lists.filter_map(|(_, list)| list.as_array_mut()).flatten() {
        let parts = rule.as_str().and_then(|it| pattern!(r"\A(Read|Edit|Write)\(/([^/].*)\z").captures(it));
        if let Some(anchored) = parts.map(|parts| format!("{}(//{folder}/{}", &parts[1], &parts[2])) {
            *rule = json!(anchored);
        }
    }
}
