#!/usr/bin/env python3
"""List Slack channels, read messages and threads as JSON, or post an approved message. Needs SLACK_TOKEN."""

from __future__ import annotations

import argparse
import html
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from http.client import HTTPException
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

Json = dict[str, Any]

TOKEN = os.environ.get("SLACK_TOKEN", "").strip()
CONNECT = "Ask the user to run `skillyard connect slack`, and to start you with `skillyard run`."
USUAL_SCOPES = ["channels:read", "channels:history", "users:read"]
POST = "chat.postMessage"
TRIES = 4
LONGEST_WAIT = 60  # seconds: some apps may read history only once a minute
LONGEST_TEXT = 40_000  # Slack cuts off the rest
NEXT_STEPS = {
    **dict.fromkeys(["invalid_auth", "not_authed", "token_expired", "token_revoked", "account_inactive"], CONNECT),
    "channel_not_found": "Take its id from `channels --private`.",
    "not_in_channel": "Ask the user to join the channel, or to invite the app to it.",
    "thread_not_found": "Give the `ts` of the thread's first message, as `history` prints it.",
    "is_archived": "Ask the user for another channel.",
}


class Failure(Exception):
    """A cause and a next step."""


class NoRedirects(HTTPRedirectHandler):
    """urllib would take the token along to the new address."""

    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def fetch(method: str, form: Json) -> Json:
    base = os.environ.get("SLACK_API_URL", "https://slack.com/api").rstrip("/")
    is_local = re.fullmatch(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/.*)?", base)
    if not (is_local or base.startswith("https://")):
        raise Failure("SLACK_API_URL must be https, or on this computer. Unset it to use Slack.")
    if not re.fullmatch(r"[!-~]+", TOKEN):
        raise Failure(f"SLACK_TOKEN holds no token. {CONNECT}")
    opener = build_opener(NoRedirects, ProxyHandler({} if is_local else None))
    body = urlencode({key: value for key, value in form.items() if value}).encode()
    request = Request(f"{base}/{method}", body, {"Authorization": f"Bearer {TOKEN}"})
    again = "The message may be posted: read the channel before you try again." if method == POST else "Try again."
    for tries_left in reversed(range(TRIES)):
        try:
            with opener.open(request, timeout=30) as response:
                return dict(json.load(response))
        except HTTPError as error:
            if error.code < 400:
                raise Failure("Slack answered with a redirect, which is not followed. Check SLACK_API_URL.") from None
            if error.code != 429:
                raise Failure(f"Slack answered HTTP {error.code}. {again}") from None
            asked = error.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else 5
            if wait > LONGEST_WAIT or not tries_left:
                break
            time.sleep(wait)
        except (OSError, HTTPException, ValueError, TypeError) as error:
            raise Failure(f"No usable answer from {urlsplit(base).hostname}: {error}. {again}") from None
    raise Failure(f"Slack's rate limit is reached. Wait {max(wait, 1)} seconds, then ask for less.")


def refusal(answer: Json) -> Failure:
    error = answer.get("error", "no reason given")
    if error != "missing_scope":
        return Failure(f"Slack refused: {error}. {NEXT_STEPS.get(error, 'Tell the user, and do not repeat it.')}")
    # `--scope` replaces the earlier scopes, so the command names those too. Slack adds `identify` itself.
    needed = answer.get("needed", "")
    scopes = dict.fromkeys([*USUAL_SCOPES, *answer.get("provided", "").split(","), *needed.split(",")])
    wanted = ",".join(scope for scope in scopes if re.fullmatch(r"[\w.]+:[\w.:]+", scope))
    return Failure(
        f"The token lacks the scope {needed}. Ask the user to add it to their Slack app and run "
        f"`skillyard connect slack --browser --scope {wanted}`, or to reinstall the app and give its new token to "
        "`skillyard connect slack`. Then they must start you again with `skillyard run`."
    )


def call(method: str, **form: object) -> Json:
    answer = fetch(method, form)
    if not answer.get("ok"):
        raise refusal(answer)
    return answer


def pages(method: str, key: str, **form: object) -> Iterator[Json]:
    # A page can be short, or empty, and not be the last: only the cursor tells.
    cursor = ""
    while True:
        answer = call(method, limit=200, cursor=cursor, **form)
        yield from answer[key]
        cursor = answer.get("response_metadata", {}).get("next_cursor")
        if not cursor:
            return


def channels(private: bool) -> Iterator[Json]:
    types = "public_channel,private_channel" if private else "public_channel"
    for channel in pages("conversations.list", "channels", types=types, exclude_archived="true"):
        yield {key: channel.get(key) for key in ["id", "name", "is_private", "is_member", "is_ext_shared"]}


def channel_id(name: str) -> str:
    if re.fullmatch(r"[CDG][A-Z0-9]+", name):
        return name
    for channel in channels(private=False):
        if channel["name"] == name.lstrip("#").lower():
            return str(channel["id"])
    raise Failure(f"No public channel is called {name}. Take its id from `channels --private`.")


@cache
def user_name(user: str) -> str:
    answer = fetch("users.info", {"user": user})
    if answer.get("error") in ("user_not_found", "user_not_visible"):  # someone from another workspace
        return user
    if not answer.get("ok"):
        raise refusal(answer)
    profile = answer["user"].get("profile", {})
    return str(profile.get("display_name") or profile.get("real_name") or user)


def readable(text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        target, _, label = match[1].partition("|")
        if target.startswith("@"):
            return f"@{user_name(target[1:])}"
        if target.startswith("#"):
            return f"#{label or target[1:]}"
        if target.startswith("!"):
            return label or f"@{target[1:]}"
        return f"{label} ({target})" if label else target

    return re.sub(r"<([^<>]+)>", replace, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def describe(message: Json) -> Json:
    user = message.get("user")
    # Alerts from apps often have all their words in attachments.
    cards = [card.get("fallback") or card.get("text") for card in message.get("attachments", [])]
    fields = {
        "ts": message["ts"],
        "time": datetime.fromtimestamp(float(message["ts"])).astimezone().isoformat(timespec="seconds"),
        "from": user_name(user) if user else message.get("username") or message.get("bot_id"),
        "user_id": user,
        "subtype": message.get("subtype"),
        "text": readable("\n".join(filter(None, [message.get("text"), *cards]))),
        "replies": message.get("reply_count"),
        "files": [file.get("name") for file in message.get("files", [])],
    }
    return {key: value for key, value in fields.items() if value}


def read(args: argparse.Namespace) -> Json:
    channel = channel_id(args.channel)
    if args.command == "thread":
        found = pages("conversations.replies", "messages", channel=channel, ts=args.ts)
    else:
        found = pages("conversations.history", "messages", channel=channel, oldest=args.since, latest=args.until)
    # Each page of a thread can start with its first message again.
    messages: dict[str, Json] = {}
    for message in found:
        messages[message["ts"]] = message
        if len(messages) > args.limit:
            break
    kept = sorted(islice(messages.values(), args.limit), key=lambda message: float(message["ts"]))
    return {"channel": channel, "messages": list(map(describe, kept)), "truncated": len(messages) > args.limit}


def post(args: argparse.Namespace) -> Json:
    try:
        text = args.text_file.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise Failure(f"{args.text_file}: {error}. Save the message there as UTF-8.") from None
    # Only mentions of one person stay live, so that quoted text cannot notify a channel or disguise a link.
    escaped = re.sub(r"&lt;(@[UW][A-Z0-9]+)&gt;", r"<\1>", html.escape(text, quote=False))
    if not 0 < len(escaped) <= LONGEST_TEXT:
        raise Failure(f"The message has {len(escaped)} characters. Write between 1 and {LONGEST_TEXT}.")
    if not args.approved:
        return {"posted": False, "channel": args.channel, "thread": args.thread, "text": text}
    answer = call(POST, channel=channel_id(args.channel), thread_ts=args.thread, text=escaped, unfurl_links="false")
    return {"posted": True, "channel": answer["channel"], "ts": answer["ts"]}


def moment(text: str) -> str:
    return f"{datetime.fromisoformat(text.replace('Z', '+00:00')).timestamp():.6f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    listing = commands.add_parser("channels", help="list the channels")
    listing.add_argument("--private", action="store_true", help="private ones too")
    history = commands.add_parser("history", help="the newest messages of a channel, without replies")
    thread = commands.add_parser("thread", help="a message and its replies")
    posting = commands.add_parser("post", help="show a message, or with --approved post it")
    for command in (history, thread, posting):
        command.add_argument("channel", help="an id, or the name of a public channel")
    for command in (history, thread):
        command.add_argument("--limit", type=int, default=100, help="most messages to print (default: 100)")
    history.add_argument("--since", type=moment, help="2025-03-03 or 2025-03-03T09:00, in local time")
    history.add_argument("--until", type=moment, help="the same; a date means the start of that day")
    thread.add_argument("ts", help="of the thread's first message")
    posting.add_argument("--text-file", type=Path, required=True)
    posting.add_argument("--thread", metavar="TS", help="reply in this thread")
    posting.add_argument("--approved", action="store_true", help="the user has approved this text and channel")
    args = parser.parse_args()
    if getattr(args, "limit", 1) < 1:
        parser.error("--limit must be at least 1")

    def blanked(text: str) -> str:
        return text.replace(TOKEN, "[token]") if TOKEN else text

    try:
        if args.command == "channels":
            report: Json = {"channels": list(channels(args.private))}
        else:
            report = post(args) if args.command == "post" else read(args)
    except Failure as failure:
        sys.exit(blanked(str(failure)))
    sys.stdout.buffer.write(f"{blanked(json.dumps(report, ensure_ascii=False))}\n".encode(errors="replace"))


if __name__ == "__main__":
    main()
