//! Tools that find and read skills. A model pays for every word, so answers are short and come in pages.

use super::tool::{Effect, Tool, ToolCall, answer, text};
use rmcp::model::{CallToolResponse, SKILL_MD};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use skillyard_core::Result;
use skillyard_core::api::{self, Code, Problem, Skill};
use std::fmt::Write;

const PAGE: usize = 25;
const LARGEST_PAGE: usize = 100;
const MATCHES: usize = 5;
const DESCRIPTION_CHARACTERS: usize = 240;
/// Well under the 25,000 tokens that Claude Code takes from a tool, even in Chinese.
const FILE_CHARACTERS: usize = 16_000;
const FILES_NAMED: usize = 60;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            "list_skills",
            "List skills",
            "List the skills in the user's Skillyard library, by name. To find skills on a topic, use search_skills.",
            Effect::Reads,
            list,
        ),
        Tool::new(
            "search_skills",
            "Search skills",
            "Find skills by keywords in their names, descriptions and instructions, best first. Covers skills that are not installed too.",
            Effect::Reads,
            search,
        ),
        Tool::new(
            "match_skills",
            "Match skills to a request",
            "Rank skills by how well they suit a task described in a sentence, with the reason for each.",
            Effect::Reads,
            rank,
        ),
        Tool::new(
            "read_skill",
            "Read a skill",
            "Read a skill's SKILL.md with the list of its files, or one of those files.",
            Effect::Reads,
            read,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct List {
    /// Only the installed skills.
    installed: Option<bool>,
    /// Only this category, such as development, data or writing.
    category: Option<String>,
    /// The next_offset of the page before.
    offset: Option<usize>,
    /// Skills on a page: 25 by default, at most 100.
    limit: Option<usize>,
}

async fn list(call: ToolCall, List { installed, category, offset, limit }: List) -> Result<CallToolResponse> {
    let category = category.filter(|category| !category.is_empty());
    let found = call
        .run(api::List { installed: installed.unwrap_or_default(), category, ..Default::default() })
        .await?;
    Ok(page(found.skills, offset, limit))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// One or two keywords, such as "pdf". A skill must have all of them.
    query: String,
    /// The next_offset of the page before.
    offset: Option<usize>,
    /// Skills on a page: 25 by default, at most 100.
    limit: Option<usize>,
}

async fn search(call: ToolCall, Search { query, offset, limit }: Search) -> Result<CallToolResponse> {
    Ok(page(call.run(api::Search { text: query, limit: None }).await?.skills, offset, limit))
}

fn page(mut skills: Vec<Skill>, offset: Option<usize>, limit: Option<usize>) -> CallToolResponse {
    // A name always means the skill that holds it.
    skills.retain(|skill| skill.shadowed_by.is_none());
    let offset = offset.unwrap_or_default();
    let end = offset.saturating_add(limit.unwrap_or(PAGE).clamp(1, LARGEST_PAGE));
    let row = |skill: &Skill| {
        let Skill { name, description, category, .. } = skill;
        json!({ "name": name, "description": clipped(description), "category": category, "status": status(skill) })
    };
    let rows: Value = skills.iter().take(end).skip(offset).map(row).collect();
    let mut page = json!({ "skills": rows, "total": skills.len() });
    if end < skills.len() {
        page["next_offset"] = json!(end);
    }
    answer(page)
}

fn status(skill: &Skill) -> &'static str {
    match skill {
        Skill { version, .. } if version == "draft" => "draft",
        Skill { installed: false, .. } => "not installed",
        Skill { enabled: false, .. } => "disabled",
        Skill { global: false, .. } => "only in projects that declare it",
        _ => "enabled",
    }
}

fn clipped(description: &str) -> String {
    let line = description.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(DESCRIPTION_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Match {
    /// The task, in the user's words.
    request: String,
    /// Leave out the skills that are not enabled.
    enabled_only: Option<bool>,
    /// 5 by default, at most 100.
    limit: Option<usize>,
}

async fn rank(call: ToolCall, Match { request, enabled_only, limit }: Match) -> Result<CallToolResponse> {
    let library = enabled_only != Some(true);
    let limit = limit.unwrap_or(MATCHES).clamp(1, LARGEST_PAGE);
    let found =
        call.run(api::MatchText { text: request, library, limit: Some(limit), words_only: false }).await?;
    let row = |api::Match { name, description, enabled, score, reason, .. }| json!({ "name": name, "description": clipped(&description), "enabled": enabled, "score": score, "reason": reason });
    Ok(answer(json!({ "matches": found.matches.into_iter().map(row).collect::<Value>() })))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Read {
    name: String,
    /// A file of the skill, such as references/forms.md. SKILL.md by default.
    path: Option<String>,
    /// A version, or "draft" for unpublished edits. The latest version by default.
    version: Option<String>,
    /// The character to go on from, in a long file.
    offset: Option<usize>,
}

/// Plain text, since a model reads and quotes that better than an escaped JSON string.
async fn read(call: ToolCall, Read { name, path, version, offset }: Read) -> Result<CallToolResponse> {
    let [path, version] = [path, version].map(|given| given.filter(|text| !text.is_empty()));
    let path = path.unwrap_or_else(|| SKILL_MD.to_owned());
    let offset = offset.unwrap_or_default();
    let shown = call.run(api::Show { skill: name.clone(), version: version.clone() }).await?;
    let file = call.run(api::ReadFile { skill: name, path: path.clone(), version: version.clone() }).await?;
    let Some(content) = file.text else {
        let message = format!("{path} has {} bytes, and is not text or is too large to show.", file.size);
        return Err(Problem::error(Code::NotText, message, "").into());
    };

    let skill = &shown.skill;
    let mut heading = format!("{path} of {}, version {} ({})\n", skill.name, skill.version, status(skill));
    if skill.draft_changed && version.is_none() && skill.version != "draft" {
        heading += "It has unpublished edits: pass version \"draft\" to read those.\n";
    }
    let others: Vec<_> = shown.files.iter().map(String::as_str).filter(|file| *file != SKILL_MD).collect();
    if path == SKILL_MD && offset == 0 && !others.is_empty() {
        let (named, rest) = others.split_at(others.len().min(FILES_NAMED));
        let more = if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) };
        let _ = writeln!(heading, "Other files: {}{more}", named.join(", "));
    }
    let length = content.chars().count();
    let end = offset.saturating_add(FILE_CHARACTERS);
    if end < length {
        let _ = writeln!(heading, "Characters {offset} to {end} of {length}: pass offset {end} for more.");
    }
    Ok(text(heading + "\n" + &content.chars().skip(offset).take(FILE_CHARACTERS).collect::<String>()))
}
