#!/usr/bin/env python3
"""Search and read Gmail as JSON, save a draft, or send an approved one. Needs GOOGLE_TOKEN, except for a saved file."""

from __future__ import annotations

import argparse
import base64
import json
import os
import re
import sys
import time
from email import message_from_bytes, policy
from email.message import EmailMessage
from html import unescape
from html.parser import HTMLParser
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

Json = dict[str, Any]

TOKEN = os.environ.get("GOOGLE_TOKEN", "").strip()
READ = "https://www.googleapis.com/auth/gmail.readonly"
COMPOSE = "https://www.googleapis.com/auth/gmail.compose"
TRIES = 4
LONGEST_WAIT = 60  # seconds
# Mail programs give these labels to text in the larger character set.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "us-ascii": "utf-8"}
# How Python's parser fails on a malformed header.
MALFORMED = (ValueError, IndexError, AttributeError, TypeError)


class Failure(Exception):
    """A cause and a next step."""


class NoRedirects(HTTPRedirectHandler):
    """urllib would take the token along to the new address."""

    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


def connect(path: str) -> str:
    # `--scope` replaces the earlier scopes, so the one for reading is always named.
    scopes = f"--scope {READ}" + (f" --scope {COMPOSE}" if path.startswith("drafts") else "")
    return f"Ask the user to run `skillyard connect google --browser {scopes}`, and to start you with `skillyard run`."


def explain(error: HTTPError) -> tuple[str, str]:
    try:
        body = json.load(error)["error"]
        return str(body.get("errors", [{}])[0].get("reason")), str(body["message"]).rstrip(".")
    except (OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError):
        return "", f"HTTP {error.code}"


def call(path: str, body: Json | None = None, **query: object) -> Json:
    base = os.environ.get("GMAIL_API_URL", "https://gmail.googleapis.com").rstrip("/")
    is_local = re.fullmatch(r"http://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/.*)?", base)
    if not (is_local or base.startswith("https://")):
        raise Failure("GMAIL_API_URL must be https, or on this computer. Unset it to use Gmail.")
    if not re.fullmatch(r"[!-~]+", TOKEN):
        raise Failure(f"GOOGLE_TOKEN holds no token. {connect(path)}")
    opener = build_opener(NoRedirects, ProxyHandler({} if is_local else None))
    request = Request(
        f"{base}/gmail/v1/users/me/{path}?{urlencode(query, doseq=True)}".rstrip("?"),
        json.dumps(body).encode() if body else None,
        {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"},
    )
    again = "It may have gone through: search in:sent and in:drafts before you try again." if body else "Try again."
    for attempt in range(1, TRIES + 1):
        try:
            with opener.open(request, timeout=30) as response:
                return dict(json.load(response))
        except HTTPError as error:
            if error.code < 400:
                raise Failure("Gmail answered with a redirect, which is not followed. Check GMAIL_API_URL.") from None
            reason, message = explain(error)
            # Google reports some rate limits as 403.
            if error.code != 429 and reason not in ("rateLimitExceeded", "userRateLimitExceeded"):
                steps: dict[object, str] = {
                    "insufficientPermissions": f"The token lacks a Gmail scope. {connect(path)}",
                    "accessNotConfigured": "Ask the user to enable the Gmail API in their OAuth client's project.",
                    401: f"A token lasts an hour, and a new `skillyard run` renews it. If that fails: {connect(path)}",
                    403: "Tell the user, and do not repeat it.",
                    404: "Take the id from `search` or `draft`. A draft is gone once it is sent.",
                }
                other = again if error.code >= 500 else "Check the ids and addresses."
                raise Failure(f"Gmail: {message}. {steps.get(reason) or steps.get(error.code, other)}") from None
            asked = error.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else 2**attempt
            if wait > LONGEST_WAIT or attempt == TRIES:
                break
            time.sleep(wait)
        except (OSError, HTTPException, ValueError, TypeError) as error:
            raise Failure(f"No usable answer from {urlsplit(base).hostname}: {error}. {again}") from None
    raise Failure(f"Gmail's rate limit is reached: {message}. Wait at least {max(wait, 1)} seconds.")


class PlainText(HTMLParser):
    """The words of an HTML mail, with each link's real address after its label."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.link: str | None = None
        self.is_code = False
        # Older Pythons raise an error on a `<![` that they do not know. This makes it a comment.
        self.feed(markup.replace("<![", "<!-["))
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_code = tag in ("script", "style", "title")
        if tag == "a":
            self.link = dict(attrs).get("href")
        self.separate(tag)

    def handle_endtag(self, tag: str) -> None:
        self.is_code = False
        if tag == "a" and self.link:
            self.parts.append(f" ({self.link})")
            self.link = None
        self.separate(tag)

    def separate(self, tag: str) -> None:
        if re.fullmatch(r"p|div|br|tr|li|h\d|blockquote", tag):
            self.parts.append("\n")
        elif tag in ("td", "th"):
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if not self.is_code:
            self.parts.append(re.sub(r"\s+", " ", data))

    def text(self) -> str:
        return "\n".join(" ".join(line.split()) for line in "".join(self.parts).split("\n") if line.strip())


def parse(data: bytes) -> EmailMessage:
    return message_from_bytes(data, EmailMessage, policy=policy.default)


def unpack(message: Json) -> EmailMessage:
    return parse(base64.urlsafe_b64decode(message["raw"] + "=="))  # the padding may be left out


def header(mail: EmailMessage, name: str) -> str:
    try:
        return ", ".join(map(str, mail.get_all(name, [])))
    except MALFORMED:
        return ", ".join(value for key, value in mail.raw_items() if key.lower() == name)


def describe(mail: EmailMessage, encoding: str | None = None) -> Json:
    texts: list[str] = []
    files: list[str] = []
    warnings: list[str] = []

    def visit(part: Any) -> None:
        kind = part.get_content_type()
        if part.is_attachment() or part.get_filename():
            files.append(part.get_filename() or kind)
        elif kind == "multipart/alternative" and part.is_multipart():
            # The first that has words: some senders leave the plain one empty.
            before = len(texts)
            for alternative in part.get_payload():
                if len(texts) == before:
                    visit(alternative)
        elif part.is_multipart():
            for inner in part.get_payload():
                visit(inner)
        elif kind in ("text/plain", "text/html"):
            label = part.get_content_charset("utf-8")
            charset, data = encoding or SUPERSETS.get(label, label), part.get_payload(decode=True)
            try:
                text = data.decode(charset)
            except (LookupError, ValueError):
                text = data.decode(errors="replace")
                warnings.append(f"The text is not readable as {charset}. Read it again with --encoding.")
            text = PlainText(text).text() if kind == "text/html" else text.replace("\r\n", "\n").strip()
            texts.extend([text] if text else [])
        else:
            files.append(kind)

    visit(mail)
    headers = {name: header(mail, name) for name in ["from", "reply-to", "to", "cc", "bcc", "date", "subject"]}
    fields = {**headers, "text": "\n\n".join(texts), "attachments": files, "warnings": warnings}
    return {key: value for key, value in fields.items() if value}


def search(args: argparse.Namespace) -> Json:
    found: list[Json] = []
    page: Json = {}
    while len(found) < args.limit:
        answer = call("messages", q=args.query, maxResults=min(args.limit - len(found), 500), **page)
        found += answer.get("messages", [])
        page = {"pageToken": answer["nextPageToken"]} if answer.get("nextPageToken") else {}
        if not page:
            break

    def summary(id: str) -> Json:
        message = call(f"messages/{id}", format="metadata", metadataHeaders=["From", "To", "Date", "Subject"])
        headers = {field["name"].lower(): field["value"] for field in message["payload"].get("headers", [])}
        rest = {"labels": message.get("labelIds", []), "snippet": unescape(message.get("snippet", ""))}
        return {"id": id, "thread": message["threadId"], **headers, **rest}

    return {"messages": [summary(message["id"]) for message in found], "truncated": bool(page)}


def read(args: argparse.Namespace) -> Json:
    if args.file:
        return {"messages": [describe(parse(args.file.read_bytes()), args.encoding)]}
    listed = call(f"threads/{args.thread}", format="minimal")["messages"] if args.thread else [{"id": args.id}]
    messages = [call(f"messages/{message['id']}", format="raw") for message in listed]
    return {
        "messages": [
            {"id": it["id"], "labels": it.get("labelIds", []), **describe(unpack(it), args.encoding)} for it in messages
        ]
    }


def set_header(mail: EmailMessage, name: str, value: str) -> None:
    try:
        mail[name] = value
        # Setting it decodes encoded words, in which a stranger's subject could hide a line break and a Bcc.
        is_sound = str(mail[name]).splitlines() == [str(mail[name])]
    except MALFORMED:
        is_sound = False
    if not is_sound:
        raise Failure(f"{name} has a line break or a malformed address. Write it yourself, with --to and --subject.")


def draft(args: argparse.Namespace) -> Json:
    headers = {"To": ", ".join(args.to), "Cc": ", ".join(args.cc), "Subject": args.subject}
    mail, thread = EmailMessage(policy.SMTP.clone(refold_source="none")), {}
    mail.set_content(args.body_file.read_text(encoding="utf-8-sig"), cte="base64")
    if args.reply:
        message = call(f"messages/{args.reply}", format="raw")
        original, thread = unpack(message), {"threadId": message["threadId"]}
        sender = header(original, "reply-to") or header(original, "from")
        headers["To"] = headers["To"] or (header(original, "to") if "SENT" in message.get("labelIds", []) else sender)
        # Gmail keeps a reply in its thread only if the subject and the two headers below agree.
        subject = header(original, "subject")
        headers["Subject"] = subject if subject.lower().startswith("re:") else f"Re: {subject}"
        if parent := re.findall(r"<[!-~]+>", header(original, "message-id"))[:1]:
            earlier = re.findall(r"<[!-~]+>", header(original, "references"))
            # Set raw, or Python would fold a long id into encoded words.
            mail.set_raw("In-Reply-To", parent[0])
            mail.set_raw("References", "\n ".join(earlier + parent))
    if not (headers["To"] and headers["Subject"]):
        raise Failure("A draft needs a recipient and a subject. Give --to and --subject, or --reply.")
    for name, value in headers.items():
        if value:
            set_header(mail, name, value)
    saved = call("drafts", {"message": {"raw": base64.urlsafe_b64encode(mail.as_bytes()).decode(), **thread}})
    return {"sent": False, "draft": saved["id"], **describe(mail)}


def send(args: argparse.Namespace) -> Json:
    message = call(f"drafts/{args.draft}", format="raw")["message"]
    # A draft's message gets a new id with each edit, so that id stands for the text that the user saw.
    if not args.approved:
        return {"sent": False, "draft": args.draft, "revision": message["id"], **describe(unpack(message))}
    if args.approved != message["id"]:
        raise Failure("The draft is not the revision that was approved. Run `send` without --approved, and ask again.")
    return {"sent": True, "id": call("drafts/send", {"id": args.draft})["id"]}


def identifier(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", text):
        raise argparse.ArgumentTypeError("give an id that this script printed")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    command = commands.add_parser("search", help="list the messages that match")
    command.add_argument("query", help="as in Gmail's search box")
    command.add_argument("--limit", type=int, default=20, help="most messages to print (default: 20)")
    command = commands.add_parser("read", help="print a message, a thread or a saved .eml file")
    source = command.add_mutually_exclusive_group(required=True)
    source.add_argument("id", nargs="?", type=identifier)
    source.add_argument("--thread", type=identifier)
    source.add_argument("--file", type=Path)
    command.add_argument("--encoding", help="instead of the one that the mail declares")
    command = commands.add_parser("draft", help="save a draft, and send nothing")
    command.add_argument("--body-file", type=Path, required=True)
    command.add_argument("--to", action="append", default=[])
    command.add_argument("--cc", action="append", default=[])
    topic = command.add_mutually_exclusive_group()
    topic.add_argument("--subject", default="")
    topic.add_argument("--reply", type=identifier, metavar="ID", help="the message that this answers")
    command = commands.add_parser("send", help="show a draft, or with --approved send it")
    command.add_argument("draft", type=identifier)
    command.add_argument("--approved", metavar="REVISION", help="the revision that the user has approved")
    args = parser.parse_args()
    if getattr(args, "limit", 1) < 1:
        parser.error("--limit must be at least 1")

    def blanked(text: str) -> str:
        return text.replace(TOKEN, "[token]") if TOKEN else text

    try:
        report = {"search": search, "read": read, "draft": draft, "send": send}[args.command](args)
    except Failure as failure:
        sys.exit(blanked(str(failure)))
    except (OSError, UnicodeError) as error:
        sys.exit(f"Cannot read the file: {error}. Check its path, and save a draft's text as UTF-8.")
    sys.stdout.buffer.write(f"{blanked(json.dumps(report, ensure_ascii=False))}\n".encode(errors="replace"))


if __name__ == "__main__":
    main()
