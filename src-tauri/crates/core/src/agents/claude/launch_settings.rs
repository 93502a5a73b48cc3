//! Claude Code reads only the last `--settings`, so the names that a run hides go into the user's own.

use super::launch::uses_of;
use super::permissions::{Permission, carried_over};
use crate::api::Code;
use crate::config::paths::resolve;
use crate::{Error, Result};
use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};
use skillyard_skill::Quotable;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Names {
    /// Though a project's settings hide them.
    pub shown: Vec<String>,
    pub hidden: Vec<String>,
    /// Each with the name that it is listed as.
    pub renamed: Vec<(String, String)>,
}

pub struct GivenSettings {
    /// None if they were written on the command line, or there were none.
    file: Option<PathBuf>,
    settings: Value,
}

impl GivenSettings {
    /// Takes each `--settings` out of the arguments. A file's path starts at `folder`.
    pub fn take_from(arguments: &mut Vec<OsString>, folder: &Path) -> Result<Self> {
        let uses = uses_of(arguments, "--settings");
        let mut text = uses.last().map_or("{}", |(_, value)| value.trim()).to_owned();
        let file = (!text.starts_with('{')).then(|| resolve(&folder.join(&text)));
        let mut given = Self { file, settings: Value::Null };
        if let Some(file) = &given.file {
            let bytes = std::fs::read(file).map_err(|cause| given.unreadable(cause))?;
            let decoded = skillyard_skill::decode(&bytes).valid();
            text = decoded.ok_or_else(|| given.unreadable(phrase!("they are not saved as UTF-8")))?;
        }
        let root = CstRootNode::parse(&text, &Default::default()).map_err(|cause| given.unreadable(cause))?;
        given.settings = root.to_serde_value().unwrap_or_else(|| json!({}));
        if !given.settings.is_object()
            || !matches!(given.settings["skillOverrides"], Value::Null | Value::Object(_))
        {
            return Err(given.unreadable(phrase!("they, and \"skillOverrides\" in them, must be objects")));
        }
        let mut end = arguments.len();
        for (words, _) in uses.iter().rev() {
            arguments.drain(words.start..words.end.min(end));
            end = words.start;
        }
        Ok(given)
    }

    /// `in_force` are the settings that hold beside these.
    pub fn with(mut self, names: &Names, mut in_force: Vec<Value>) -> Result<Self> {
        for name in &names.shown {
            self.settings["skillOverrides"][name] = json!("on");
        }
        for name in &names.hidden {
            self.settings["skillOverrides"][name] = json!("off");
        }
        in_force.push(self.settings.clone());
        for (name, listed_as) in &names.renamed {
            for Permission { list, rule } in carried_over(&in_force, name, listed_as) {
                if !matches!(self.settings["permissions"], Value::Null | Value::Object(_)) {
                    return Err(self.unreadable(phrase!("its permissions are not lists")));
                }
                let mut rules = self.settings["permissions"][&list].as_array().cloned().unwrap_or_default();
                rules.push(json!(rule));
                self.settings["permissions"][&list] = json!(rules);
            }
        }
        Ok(self)
    }

    /// A file may hold a key, which must not move to the command line. Then this also gives the text for `copy`.
    pub fn into_option(mut self, copy: &Path) -> (String, Option<String>) {
        let Some(file) = &self.file else { return (format!("--settings={}", self.settings), None) };
        anchor_rules(&mut self.settings, file.parent().unwrap_or(file));
        (format!("--settings={}", copy.display()), Some(self.settings.to_string()))
    }

    fn unreadable(&self, cause: impl Quotable) -> Error {
        let message = phrase!("The settings in {place} cannot be read: {cause}.");
        let hint = phrase!("Fix them. This run adds the skills to hide to them.");
        let place = self.file.as_ref().map_or("--settings".into(), |file| file.display().to_string());
        problem!(Code::InvalidSettings, message, hint, place = place, cause = cause).into()
    }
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
