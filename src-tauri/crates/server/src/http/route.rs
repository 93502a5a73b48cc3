//! One route: its handler and its entry in the OpenAPI document come from the same function's types.

use super::failure::Failure;
use super::{MAX_BODY_BYTES, shown};
use crate::input::{self, invalid};
use axum::RequestExt;
use axum::body::Bytes;
use axum::extract::{FromRequest, Query, RawPathParams, Request, State};
use axum::http::{Method, StatusCode};
use axum::routing::{MethodFilter, MethodRouter, on};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use skillyard_core::api::{Code, Consent, OnFlagged};
use skillyard_core::{Error, Options, Result, Runnable, Service};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Shared {
    pub service: Service,
    /// Cancels what has not begun to write.
    pub stopping: Arc<AtomicBool>,
}

pub struct Call {
    shared: Arc<Shared>,
    manner: Manner,
}

impl Call {
    pub async fn run<O: Runnable>(self, request: O) -> Result<O::Output> {
        let mut options = Options::default();
        options.dry_run = self.manner.dry_run;
        options.consent = if self.manner.approve { Consent::All } else { Consent::None };
        options.on_flagged = OnFlagged::Accept;
        options.cancelled = self.shared.stopping.clone();
        self.shared.service.run(request, options).await
    }

    /// A look-up on the way to the operation.
    pub async fn read<O: Runnable>(&self, request: O) -> Result<O::Output> {
        self.shared.service.run(request, Options::default()).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

/// The query of every method but GET. A mistyped key is refused, or it would turn a trial into a change.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Manner {
    /// Answer as the request would, and change nothing.
    #[serde(default)]
    dry_run: bool,
    /// Approve the rights of the versions that this would give to agents, instead of holding them back.
    #[serde(default)]
    approve: bool,
}

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    /// OpenAPI's `operationId`, which names the function in a generated client.
    pub id: &'static str,
    pub summary: &'static str,
    pub success: StatusCode,
    pub query: Describe,
    pub body: Option<Describe>,
    pub answer: Describe,
    pub handler: MethodRouter<Arc<Shared>>,
}

impl Route {
    /// `run` gets the path's one parameter, if it has one, and the query of a GET or else the JSON body. Routes
    /// whose id starts with `create` answer 201.
    pub fn new<I, O, F>(
        (method, path): (Method, &'static str),
        id: &'static str,
        summary: &'static str,
        run: fn(Call, String, I) -> F,
    ) -> Self
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let is_get = method == Method::GET;
        let success = if id.starts_with("create") { StatusCode::CREATED } else { StatusCode::OK };
        let handle = move |State(shared), mut request: Request| async move {
            let found = request.extract_parts::<RawPathParams>().await.map_err(invalid)?;
            let parameter = found.iter().map(|(_, value)| value.to_owned()).next().unwrap_or_default();
            let (manner, input) = if is_get {
                (Manner::default(), query(&request)?)
            } else {
                (query(&request)?, body(request).await?)
            };
            let refused = |error: Error| if is_get { error.into() } else { Failure::of_write(error, path) };
            let answer = run(Call { shared, manner }, parameter, input).await.map_err(refused)?;
            Ok::<_, Failure>(shown::response(success, &answer))
        };
        let filter = MethodFilter::try_from(method.clone()).expect("axum knows the standard methods");
        Self {
            method,
            path,
            id,
            summary,
            success,
            query: if is_get { I::json_schema } else { Manner::json_schema },
            body: (!is_get).then_some(I::json_schema),
            answer: SchemaGenerator::subschema_for::<O>,
            handler: on(filter, handle),
        }
    }
}

fn query<T: DeserializeOwned>(request: &Request) -> Result<T> {
    Ok(Query::try_from_uri(request.uri()).map_err(invalid)?.0)
}

/// Whatever its Content-Type, since `curl -d` sends a wrong one. No body is an empty object.
async fn body<T: DeserializeOwned>(request: Request) -> Result<T, Failure> {
    let bytes = Bytes::from_request(request, &()).await.map_err(|rejection| match rejection.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            let message = format!("The body is larger than {} MiB.", MAX_BODY_BYTES >> 20);
            Failure::new(status, Code::BodyTooLarge, message, "Put large files into the draft's folder.")
        }
        _ => invalid(rejection).into(),
    })?;
    let text =
        skillyard_skill::decode(&bytes).valid().ok_or_else(|| invalid("the body is not UTF-8 text"))?;
    let fields: Map<_, _> = match text.trim_ascii() {
        "" => Map::new(),
        json => serde_json::from_str(json)
            .map_err(|cause| invalid(format!("the body is no JSON object: {cause}")))?,
    };
    Ok(input::parse(Value::Object(fields))?)
}
