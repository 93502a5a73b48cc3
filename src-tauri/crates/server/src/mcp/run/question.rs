//! `ask_question`: in the client's own dialog if it has one, else in the window or on the command line.

use super::{Answer, Run, Unchecked, conclude};
use crate::mcp::tool::{Effect, Tool, ToolCall};
use rmcp::model::{
    CallToolResponse, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    InputRequest, InputRequiredResult, ProtocolVersion, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use skillyard_core::Result;
use skillyard_core::api::{Code, Problem};
use skillyard_core::run::{LONGEST_WAIT, Reply, USUAL_WAIT};
use std::time::Duration;

const NAME: &str = "ask_question";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Ask {
    /// One question, with what the user needs to answer it. Never ask for a password or a token.
    question: String,
    /// Choices, if the answer must be one of them.
    #[serde(default)]
    options: Vec<String>,
    /// How long to wait for somebody to come to Skillyard: 120 by default, 3600 at most.
    wait_seconds: Option<u64>,
}

pub(super) fn tool(run: &Run) -> Tool {
    let description = "Ask the user one question about the task, and wait for the answer. If `answered` is \
        false, do not ask again: go on with your best judgement, or report the task as blocked.";
    let run = run.clone();
    Tool::new(NAME, "Ask the user", description, Effect::Reads, move |call, it| {
        respond(run.clone(), call, it)
    })
}

async fn respond(run: Run, call: ToolCall, arguments: Unchecked<Ask>) -> Result<CallToolResponse> {
    // From revision 2026-07-28 a server sends no requests: it returns the question, and is called again.
    let first_round = call.request.request_state.as_ref().and_then(|state| state.parse().ok());
    let given = arguments.0.clone();
    let number = run.with(move |it| first_round.map_or_else(|| it.called(NAME, &given), Ok)).await?;
    let ask = match arguments.checked().and_then(Ask::sound) {
        Ok(ask) => ask,
        Err(error) => return run.with(move |it| conclude(it, number, Err(error))).await,
    };
    let elicitation = call.context.client_capabilities().and_then(|it| it.elicitation);
    let elicited = if elicitation.is_none_or(|it| it.form.is_none() && it.url.is_some()) {
        None
    } else if call.context.protocol_version().is_none_or(|it| ProtocolVersion::has_initialize(&it)) {
        elicit(&call, ask.form()?).await
    } else if first_round.is_some() {
        let response = call.request.input_responses.as_ref().and_then(|all| all.get(NAME));
        response.and_then(|it| ElicitResult::deserialize(it).ok())
    } else {
        let requests = [(NAME.to_owned(), InputRequest::Elicitation(ask.form()?))];
        return Ok(InputRequiredResult::new(Some(requests.into()), Some(number.to_string())).into());
    };
    let reply = elicited.and_then(|result| ask.reply_in(result));
    let cancellation = call.context.ct;
    let wait = ask.wait_seconds.map_or(USUAL_WAIT, Duration::from_secs);
    run.with(move |assignment| {
        let in_skillyard =
            || assignment.ask(&ask.question, &ask.options, wait, || cancellation.is_cancelled());
        conclude(assignment, number, reply.map_or_else(in_skillyard, Ok).map(told))
    })
    .await
}

/// None if the client fails to ask, or stops waiting for the tool.
async fn elicit(call: &ToolCall, form: ElicitRequest) -> Option<ElicitResult> {
    let request = ServerRequest::ElicitRequest(form);
    let options = PeerRequestOptions::no_options();
    let mut asking = call.context.peer.send_cancellable_request(request, options).await.ok()?;
    tokio::select! {
        result = &mut asking.rx => {
            return if let Ok(Ok(ClientResult::ElicitResult(result))) = result { Some(result) } else { None };
        }
        () = call.context.ct.cancelled() => {}
        () = tokio::time::sleep(LONGEST_WAIT) => {}
    }
    // So that the client takes its dialog down.
    asking.cancel(None).await.ok().and(None)
}

impl Ask {
    fn sound(self) -> Result<Self> {
        if self.options.iter().chain([&self.question]).any(|text| text.trim().is_empty()) {
            let message = "The question, or one of its options, is empty.";
            return Err(Problem::error(Code::InvalidRequest, message, "Give each some text.").into());
        }
        Ok(self)
    }

    fn form(&self) -> Result<ElicitRequest> {
        let mut field = json!({ "type": "string", "title": "Answer" });
        if !self.options.is_empty() {
            field["enum"] = json!(self.options);
        }
        let schema = json!({ "type": "object", "properties": { "answer": field }, "required": ["answer"] });
        let message = self.question.clone();
        let requested_schema = serde_json::from_value(schema)?;
        Ok(ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message,
            requested_schema,
        }))
    }

    /// None unless the user chose. A client with nobody at it, such as `claude -p`, cancels at once.
    fn reply_in(&self, result: ElicitResult) -> Option<Reply> {
        let answer = result.content.as_ref().and_then(|content| content["answer"].as_str());
        let is_allowed =
            |answer: &&str| self.options.is_empty() || self.options.iter().any(|it| it == answer);
        match result.action {
            ElicitationAction::Accept => answer.filter(is_allowed).map(|it| Reply::Answered(it.to_owned())),
            ElicitationAction::Decline => Some(Reply::Declined),
            _ => None,
        }
    }
}

fn told(reply: Reply) -> Answer {
    let (reason, message) = match reply {
        Reply::Answered(answer) => return json!({ "answered": true, "answer": answer }).into(),
        Reply::Declined => ("declined", "The user chose not to answer."),
        Reply::Unanswered => ("nobody_there", "Nobody answered in time."),
        Reply::Cancelled => ("cancelled", "The call was cancelled, or the run ended."),
    };
    json!({ "answered": false, "reason": reason, "message": message }).into()
}
