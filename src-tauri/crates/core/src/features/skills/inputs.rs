//! What a skill can be given: its header's arguments, and its MCP tools' parameters.

use crate::api::{Inputs, Parameter, ToolInputs};
use crate::deploy::servers::{Definition, SERVER_FILE, Tool};
use crate::library::Library;
use serde_json::Value;

/// What cannot be read has none, and is among the skill's problems.
pub fn of_version(library: &Library, name: &str, tree: &str, skill_file: &[u8]) -> Inputs {
    let arguments = skillyard_skill::arguments(&skillyard_skill::decode(skill_file).text);
    let bytes = library.repo.root_file(tree, SERVER_FILE).unwrap_or_default();
    let tools = Definition::parse(name, &bytes).unwrap_or_default().map(|it| it.tools).unwrap_or_default();
    Inputs { hint: arguments.hint, arguments: arguments.names, tools: tools.iter().map(of_tool).collect() }
}

fn of_tool(tool: &Tool) -> ToolInputs {
    let schema = &tool.0["inputSchema"];
    let parameter = |(name, about): (&String, &Value)| Parameter {
        name: name.clone(),
        kind: kind_of(about),
        required: schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name)),
        description: about["description"].as_str().unwrap_or_default().to_owned(),
    };
    let parameters = schema["properties"].as_object().into_iter().flatten().map(parameter).collect();
    ToolInputs { name: tool.name().to_owned(), parameters }
}

fn kind_of(schema: &Value) -> String {
    let word = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let either =
        |kinds: Vec<String>| kinds.into_iter().filter(|it| it != "null").collect::<Vec<_>>().join(" | ");
    if let Some(values) = schema["enum"].as_array().or(schema["type"].as_array()) {
        return either(values.iter().map(word).collect());
    }
    if let Some(schemas) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return either(schemas.iter().map(kind_of).collect());
    }
    match schema["type"].as_str() {
        Some("array") if schema["items"].is_object() => format!("[{}]", kind_of(&schema["items"])),
        kind => kind.unwrap_or_default().to_owned(),
    }
}
