"""The streamed replies of the four agents' model APIs, for the scripts that stand in for a model."""

import json
import shlex
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler
from typing import Any, Union

INPUT_TOKENS, CACHED_TOKENS, OUTPUT_TOKENS = 1000, 200, 30  # of each reply; the cached are part of the input

Json = dict[str, Any]
Call = tuple[str, Json]  # a tool's name and arguments
Reply = Union[Call, str]


def anthropic(reply: Reply, key: str, model: str) -> list[Json]:
    call = None if isinstance(reply, str) else reply
    usage = {"input_tokens": INPUT_TOKENS - CACHED_TOKENS, "cache_read_input_tokens": CACHED_TOKENS}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": model, "content": []}
    block: Json = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": reply}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{key}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT_TOKENS}},
        {"type": "message_stop"},
    ]


def responses(reply: Reply, key: str, model: str) -> list[Json]:
    call = None if isinstance(reply, str) else reply
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": reply}]}
    if call and call[0] == "exec":  # takes JavaScript, not JSON
        item = {"type": "custom_tool_call", "call_id": f"call_{key}", "name": "exec", "input": call[1]["code"]}
    elif call:
        namespace, _, name = call[0].rpartition(".")
        item = {"type": "function_call", "call_id": f"call_{key}", "name": name, "arguments": json.dumps(call[1])}
        item |= {"namespace": namespace} if namespace else {}
    usage = {
        "input_tokens": INPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    return [
        {"type": "response.created", "response": {"id": f"resp_{key}", "model": model}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{key}", "usage": usage}},
    ]


def generate_content(reply: Reply, key: str, model: str) -> list[Json]:
    call = None if isinstance(reply, str) else reply
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": reply}
    usage = {
        "promptTokenCount": INPUT_TOKENS,
        "cachedContentTokenCount": CACHED_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS,
        "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage, "responseId": key}]


def chat(reply: Reply, key: str, model: str) -> list[Json]:
    call = None if isinstance(reply, str) else reply
    delta: Json = {"content": reply}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        delta = {"tool_calls": [{"index": 0, "id": f"call_{key}", "type": "function", "function": function}]}
    usage = {
        "prompt_tokens": INPUT_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
        "completion_tokens": OUTPUT_TOKENS,
    }
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    return [{"id": key, "model": model, "choices": [choice], "usage": usage}]


PROTOCOLS = {"claude": anthropic, "codex": responses, "gemini": generate_content, "opencode": chat}


def send(handler: BaseHTTPRequestHandler, agent: str, reply: Reply, model: str) -> None:
    events = PROTOCOLS[agent](reply, uuid.uuid4().hex[:12], model)
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    body = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events)).encode()
    handler.send_response(200)
    handler.send_header("Content-Type", "text/event-stream")
    handler.send_header("Content-Length", str(len(body)))
    handler.end_headers()
    handler.wfile.write(body)


def codex_shell(command: str) -> Call:
    arguments = json.dumps({"cmd": command, "login": False})
    return "exec", {"code": f"text((await tools.exec_command({arguments})).output);"}


def reading(agent: str, path: str) -> Call:
    calls: dict[str, Call] = {
        "claude": ("Read", {"file_path": path}),
        "codex": codex_shell(f"cat {shlex.quote(path)}"),
        "gemini": ("read_file", {"file_path": path}),
        "opencode": ("read", {"filePath": path}),
    }
    return calls[agent]


def using(agent: str, skill: str, path: str) -> Call:
    calls: dict[str, Call] = {
        "claude": ("Skill", {"skill": skill}),
        "codex": reading(agent, path),  # it has no tool for local skills
        "gemini": ("activate_skill", {"name": skill}),
        "opencode": ("skill", {"name": skill}),
    }
    return calls[agent]


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
