//! Answers and their schemas, without the fields that only the window can use.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::Schema;
use serde::Serialize;
use serde_json::Value;
use skillyard_core::api::Code;

/// Templates for translation, and calls of operations that have no route.
const LEFT_OUT: [&str; 3] = ["wording", "fixes", "fixable"];

pub fn response(status: StatusCode, answer: &impl Serialize) -> Response {
    match serde_json::to_value(answer) {
        Ok(mut value) => {
            trim(&mut value);
            (status, Json(value)).into_response()
        }
        // A path that is not Unicode.
        Err(cause) => {
            let message = format!("The answer cannot be written as JSON: {cause}.");
            super::Failure::new(StatusCode::INTERNAL_SERVER_ERROR, Code::Internal, message, "")
                .into_response()
        }
    }
}

fn trim(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(trim),
        Value::Object(fields) => {
            // Not by the key alone, which a user's own map may have too.
            if fields.get("wording").is_some_and(|wording| wording["values"].is_object()) {
                fields.retain(|key, _| !LEFT_OUT.contains(&key.as_str()));
            }
            fields.values_mut().for_each(trim);
        }
        _ => {}
    }
}

pub fn trim_schema(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.retain(|key, _| !LEFT_OUT.contains(&key.as_str()));
    }
    if let Some(Value::Array(required)) = schema.get_mut("required") {
        required.retain(|key| !LEFT_OUT.iter().any(|left_out| key == left_out));
    }
}
