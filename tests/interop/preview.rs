//! `prompt --agent` beside the real agents: the same names, and the same text.

use crate::support::*;
use crate::tool;
use serde_json::Value;
use std::path::Path;

pub const ALL: [&str; 4] = ["claude", "codex", "gemini", "opencode"];

/// Stands for text that is inside an agent's program.
const UNKNOWN: &str = "[…]";

/// Where and how the agent is started.
#[derive(Default, Clone, Copy)]
pub struct Start<'a> {
    pub project: Option<&'a str>,
    pub model: Option<&'a str>,
    /// `~` in a value is the home folder.
    pub variables: &'a [(&'a str, &'a str)],
}

pub fn within(project: &str) -> Start<'_> {
    Start { project: Some(project), ..Start::default() }
}

impl Start<'_> {
    fn variables(&self, user: &User) -> Vec<(&str, String)> {
        self.variables
            .iter()
            .map(|(name, value)| (*name, value.replace('~', user.home.to_str().unwrap())))
            .collect()
    }

    pub fn preview(&self, user: &User, agent: &str, more: &str) -> Value {
        let mut command = user.program(SKILLYARD, &format!("prompt --json --agent {agent} {more}"));
        command.args(self.project.map_or(vec!["--global"], |project| vec!["--project", project]));
        command.args(self.model.iter().flat_map(|model| ["--model", model]));
        // Gemini CLI's own skills lie beside its program.
        command.env("PATH", tool("agents/bin")).envs(self.variables(user));
        Ran::of(&mut command).exits(0).document()
    }

    pub fn real_listing(&self, user: &User, agent: &str) -> String {
        let mut command = user.program(Path::new(REPOSITORY).join("scripts/agent-sees"), agent);
        command.arg("--text").arg("--bin-dir").arg(tool("agents/bin")).arg("--home").arg(&user.home);
        command.args(self.project.iter().flat_map(|project| ["--cwd", project]));
        command.args(self.model.iter().flat_map(|model| ["--model", model]));
        command.args(self.variables(user).iter().map(|(name, value)| format!("--env={name}={value}")));
        command.env("PATH", format!("{}:/usr/bin:/bin", tool("rivals/bin").display()));
        Ran::of(&mut command).exits(0).stdout
    }

    /// Compares the preview with the agent's real listing, and returns it. The preview is made first, since
    /// an agent's first start changes its home.
    #[track_caller]
    pub fn compare(&self, user: &User, agent: &str) -> Value {
        let preview = self.preview(user, agent, "");
        assert_same(agent, &preview, &self.real_listing(user, agent));
        preview
    }
}

#[track_caller]
pub fn assert_same(agent: &str, preview: &Value, real: &str) {
    let text = preview["text"].as_str().unwrap();
    let (names, texts) = (each(&preview["skills"], "name"), each(&preview["skills"], "text"));
    // So the names and entries are the real ones too if the whole text is.
    let entries = entries(agent, text);
    assert_eq!(entries[entries.len() - texts.len()..], texts, "{agent}: the entries do not add up");
    for (name, text) in names.iter().zip(&texts) {
        let starts = [format!("- {name}"), format!("  <skill>\n    <name>{name}</name>")];
        assert!(starts.iter().any(|start| text.starts_with(start)), "{agent}: {name} is listed as {text}");
    }
    let [ours, real] = [text, real].map(|text| steady(agent, text));
    for (ours, real) in ours.iter().zip(&real) {
        assert!(agrees(ours, real), "{agent} differs\npreview: {ours}\nreal:    {real}");
    }
    assert_eq!(ours.len(), real.len(), "{agent}: {:?}", (ours.last(), real.last()));
}

/// A listing's entries, after the lines that come before them.
fn entries<'a>(agent: &str, text: &'a str) -> Vec<&'a str> {
    let text = text.trim_end_matches("\n</available_skills>");
    let start = if matches!(agent, "claude" | "codex") { "\n- " } else { "\n  <skill>\n" };
    let breaks: Vec<_> = text.match_indices(start).map(|(index, _)| index).collect();
    let starts = [0].into_iter().chain(breaks.iter().map(|index| index + 1));
    starts.zip(breaks.iter().chain([&text.len()])).map(|(start, end)| &text[start..*end]).collect()
}

/// The entries without what the preview says varies: Gemini's order, and which of two same files OpenCode names.
fn steady(agent: &str, text: &str) -> Vec<String> {
    let mut entries: Vec<_> = entries(agent, text).into_iter().map(String::from).collect();
    match agent {
        "gemini" => entries.sort(),
        "opencode" => {
            for entry in &mut entries {
                if let Some((before, path)) = entry.split_once("<location>")
                    && let Some(Ok(file)) = path.split("</location>").next().map(std::fs::read_to_string)
                {
                    *entry = format!("{before}{file}");
                }
            }
        }
        _ => {}
    }
    entries
}

fn agrees(ours: &str, real: &str) -> bool {
    ours == real
        || ours.split_once(UNKNOWN).is_some_and(|(before, after)| {
            real.strip_prefix(before).is_some_and(|rest| rest.len() > after.len() && rest.ends_with(after))
        })
}

/// The names in a preview, without the agent's own skills, sorted.
pub fn users_skills(preview: &Value) -> Vec<&str> {
    let skills = preview["skills"].as_array().unwrap().iter().filter(|skill| skill["agent_builtin"] == false);
    let mut names: Vec<_> = skills.map(|skill| skill["name"].as_str().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn only_a_placeholder_may_differ() {
    assert!(agrees("- a: […] (file)", "- a: Does things (file)"));
    assert!(!agrees("- a: […] (file)", "- a: (file)"));
    assert!(!agrees("- a: […]", "- a"));
    assert!(!agrees("- a: Does", "- a: Does things"));
}
