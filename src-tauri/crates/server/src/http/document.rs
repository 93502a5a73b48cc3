//! The OpenAPI document, made from the routes.

use super::failure::Failure;
use super::route::Route;
use super::shown;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub fn of(url: &str, routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12();
    let mut inputs = settings.clone().with(|it| it.inline_subschemas = true).into_generator();
    let mut answers = settings
        .for_serialize()
        .with(|it| it.definitions_path = "/components/schemas".into())
        .with_transform(RecursiveTransform(shown::trim_schema))
        .into_generator();
    let mut paths = json!({});
    for route in routes {
        paths[route.path][route.method.as_str().to_lowercase()] = operation(route, &mut inputs, &mut answers);
    }
    let failure = json!({ "description": "A refusal or failure", "content": content(answers.subschema_for::<Failure>()) });
    let mut schemas = answers.take_definitions(true);
    drop_unused(&mut schemas, &format!("{paths}{failure}"));
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Skillyard", "version": env!("CARGO_PKG_VERSION") },
        "servers": [{ "url": url }],
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "responses": { "Failure": failure },
            "schemas": schemas,
        },
    })
}

/// Fields that answers leave out leave definitions behind, and those leave others.
fn drop_unused(schemas: &mut Map<String, Value>, users: &str) {
    let text = format!("{users}{}", json!(schemas));
    let count = schemas.len();
    schemas.retain(|name, _| text.contains(&format!("/schemas/{name}\"")));
    if schemas.len() < count {
        drop_unused(schemas, users);
    }
}

fn content(schema: Schema) -> Value {
    json!({ "application/json": { "schema": schema } })
}

fn operation(route: &Route, inputs: &mut SchemaGenerator, answers: &mut SchemaGenerator) -> Value {
    let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')).map(|name| {
        json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string", "minLength": 1 } })
    });
    let failure = json!({ "$ref": "#/components/responses/Failure" });
    let mut operation = json!({
        "operationId": route.id,
        "summary": route.summary,
        "parameters": in_path.chain(in_query((route.query)(inputs).to_value())).collect::<Value>(),
        "responses": {
            route.success.as_str(): { "description": "Done", "content": content((route.answer)(answers)) },
            "4XX": failure,
            "5XX": failure,
        },
    });
    if let Some(body) = route.body.map(|body| body(inputs)).filter(|body| body.get("properties").is_some()) {
        operation["requestBody"] = json!({ "required": body.get("required").or(body.get("minProperties")).is_some(), "content": content(body) });
    }
    operation
}

/// A parameter for each field of an object's schema.
fn in_query(object: Value) -> Vec<Value> {
    let parameter = |(name, schema): (&String, &Value)| {
        let mut schema = Schema::try_from(schema.clone()).unwrap_or_default();
        // A query cannot say null: it leaves the key out.
        if let Some(kind) = schema.get("type").and_then(|kinds| kinds.get(0)).cloned() {
            schema.insert("type".into(), kind);
            schema.remove("default");
            if let Some(Value::Array(choices)) = schema.get_mut("enum") {
                choices.retain(|choice| !choice.is_null());
            }
        }
        let required = object["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let mut parameter = json!({ "name": name, "in": "query", "required": required });
        if let Some(description) = schema.remove("description") {
            parameter["description"] = description;
        }
        parameter["schema"] = schema.to_value();
        parameter
    };
    object["properties"].as_object().into_iter().flatten().map(parameter).collect()
}
