#!/usr/bin/env python3
"""Print the tables, links, JSON-LD or repeated elements of a web page or saved HTML file, as JSON or CSV."""

from __future__ import annotations

import argparse
import codecs
import csv
import io
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from html.parser import HTMLParser
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urljoin
from urllib.request import Request, urlopen

Rows = list[list[str]]

TRIES = 4
LONGEST_WAIT = 60  # seconds
MOST_BYTES = 20_000_000
MOST_CELLS = 1_000_000
# Browsers read these labels as the larger character set.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252", "us-ascii": "cp1252"}
VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
BLOCK = re.compile(r"p|div|ul|ol|dl|li|dt|dd|table|h\d|section|article|header|footer|blockquote|pre|hr")
SECTIONS = {"thead", "tbody", "tfoot"}
# HTML lets end tags be left out. A start tag closes these open elements, but none outside the second set.
CLOSES = {
    **dict.fromkeys(["td", "th"], ({"td", "th", "caption"}, {"table"})),
    "tr": ({"tr", "td", "th", "caption"}, {"table"}),
    **dict.fromkeys(SECTIONS, ({*SECTIONS, "tr", "td", "th", "caption", "colgroup"}, {"table"})),
    "li": ({"li"}, {"ul", "ol", "menu", "table"}),
    **dict.fromkeys(["dt", "dd"], ({"dt", "dd"}, {"dl", "table"})),
    "option": ({"option"}, {"select"}),
}


class Failure(Exception):
    """A cause and a next step."""


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str]
    children: list[Element | str] = field(default_factory=list)

    def walk(self, closed: tuple[str, ...] = ()) -> Iterator[Element | str]:
        """What is inside, in order, with a space after each block. No recursion, as unclosed tags nest deeply."""
        stack = self.children[::-1]
        while stack:
            node = stack.pop()
            yield node
            if isinstance(node, Element) and node.tag not in ("template", *closed):
                gap = [" "] if BLOCK.fullmatch(node.tag) or node.tag in ("br", "td", "th") else []
                stack += [*gap, *node.children[::-1], *gap]

    def text(self) -> str:
        return " ".join("".join(node for node in self.walk(("script", "style")) if isinstance(node, str)).split())

    def own(self, *tags: str) -> list[Element]:
        """Those that are not part of a table inside this element."""
        return [node for node in self.walk(("table",)) if isinstance(node, Element) and node.tag in tags]

    def names(self) -> set[str]:
        classes = (f".{name}" for name in self.attributes.get("class", "").split())
        return {self.tag, f"#{self.attributes.get('id', '')}", *classes}

    def select(self, selector: str) -> list[Element]:
        found = [self]
        for step in selector.split():
            if not re.fullmatch(r"[\w-]*([.#][\w-]+)*", step):
                raise Failure(f"Cannot read the selector {selector}. Use tags, .classes, #ids and spaces.")
            wanted = set(re.findall(r"[.#]?[\w-]+", step))
            inside = (node for parent in found for node in parent.walk() if isinstance(node, Element))
            found = list(dict.fromkeys(node for node in inside if wanted <= node.names()))
        return found


class Tree(HTMLParser):
    def __init__(self, markup: str) -> None:
        super().__init__()
        self.root = Element("", {})
        self.open = [self.root]
        # Older Pythons raise an error on a `<![` that they do not know. This makes it a comment.
        self.feed(re.sub(r"<!\[(?!CDATA\[)", "<!-[", markup))
        self.close()

    def end(self, tags: set[str], limits: set[str], *, nearest: bool) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            tag = self.open[depth].tag
            if tag in tags:
                del self.open[depth:]
            if tag in limits or (nearest and tag in tags):
                return

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in CLOSES:
            self.end(*CLOSES[tag], nearest=False)
        if BLOCK.fullmatch(tag):
            self.end({"p"}, {"table", "button"}, nearest=True)
        element = Element(tag, {name: value or "" for name, value in attrs})
        self.open[-1].children.append(element)
        if not VOID.fullmatch(tag):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self.end({tag}, {"table"}, nearest=True)

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def download(url: str) -> tuple[bytes, str | None, str]:
    for attempt in range(1, TRIES + 1):
        try:
            request = Request(quote(url, safe="%/:?#[]@!$&'()*+,;="), headers={"User-Agent": "skillyard-web-extract"})
            with urlopen(request, timeout=30) as response:
                kind = response.headers.get_content_type()
                if "html" not in kind and kind != "text/plain":
                    raise Failure(f"That is {kind}, not a web page. Download it, and read it as what it is.")
                data = response.read(MOST_BYTES + 1)
                if len(data) > MOST_BYTES:
                    raise Failure("The page is larger than 20 MB. Download it, and give the file.")
                if response.length:
                    raise Failure("The page broke off before its end. Try again.")
                return data, response.headers.get_content_charset(), response.url
        except HTTPError as error:
            if error.code != 429:
                step = "Ask the user to save the page from their browser" if error.code in (401, 403) else "Check it"
                raise Failure(f"The address answered HTTP {error.code}. {step}.") from None
            asked = error.headers.get("Retry-After", "")
            wait = int(asked) if asked.isdecimal() else 2**attempt
            if wait > LONGEST_WAIT or attempt == TRIES:
                break
            time.sleep(wait)
        except (OSError, HTTPException, ValueError) as error:
            raise Failure(f"Cannot fetch the page: {error}. Check the address, or give a saved file.") from None
    raise Failure(f"The site's rate limit is reached. Wait at least {max(wait, 1)} seconds.")


def declared_encoding(data: bytes, in_header: str | None) -> str:
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    labels = [in_header]
    for meta in Tree(data[:8192].decode("latin-1")).root.select("meta"):
        labels.append(meta.attributes.get("charset"))
        if meta.attributes.get("http-equiv", "").lower() == "content-type":
            header = Message()
            header["Content-Type"] = meta.attributes.get("content", "")
            labels.append(header.get_content_charset())
    label = next(filter(None, labels), "utf-8").lower()
    return SUPERSETS.get(label, label)


def absolute(base: str, address: str) -> str:
    try:
        return urljoin(base, address.strip())
    except ValueError:  # one broken link must not hide the rest
        return address


def load(args: argparse.Namespace) -> tuple[Element, str]:
    if re.match(r"(?i)https?://", args.page):
        data, charset, url = download(args.page)
    else:
        try:
            data, charset, url = Path(args.page).read_bytes(), None, ""
        except OSError as error:
            raise Failure(f"{args.page}: {error.strerror}. Give an HTML file, or an http or https address.") from None
    encoding = args.encoding or declared_encoding(data, charset)
    try:
        page = Tree(data.decode(encoding)).root
    except (LookupError, ValueError):
        raise Failure(f"The page is not readable as {encoding}. Give --encoding, such as cp1252 or gb18030.") from None
    bases = [base.attributes["href"] for base in page.select("base") if "href" in base.attributes]
    return page, absolute(args.base or url, bases[0] if bases else "")


def span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.attributes.get(name, ""))
    return int(digits[1]) if digits else 1


def table_rows(table: Element, header_rows: int | None) -> Rows:
    """The column names, then the rows. A merged cell is repeated in each place that it covers."""
    rows = table.own("tr")
    section = {row: part for part in table.own(*SECTIONS) for row in part.own("tr")}
    grid: list[dict[int, str]] = [{} for _ in rows]
    cells = 0
    for y, row in enumerate(rows):
        x = 0
        for cell in row.own("td", "th"):
            while x in grid[y]:
                x += 1
            columns = dict.fromkeys(range(x, x + min(span(cell, "colspan") or 1, 1000)), cell.text())
            # A span ends with its section, and 0 means all of it.
            for below in range(y, min(y + (span(cell, "rowspan") or len(rows)), len(rows))):
                if section.get(rows[below]) is not section.get(row):
                    break
                grid[below].update(columns)
                cells += len(columns)
                if cells > MOST_CELLS:
                    raise Failure(f"A table has more than {MOST_CELLS} cells. Take its rows with `items`.")
            x += len(columns)
    width = max((max(line) + 1 for line in grid if line), default=0)
    lines = [[line.get(x, "") for x in range(width)] for line in grid]
    if header_rows is None:
        in_head = [row in section and section[row].tag == "thead" for row in rows]
        is_header = in_head if any(in_head) else [not any(td.text() for td in row.own("td")) for row in rows]
        header_rows = is_header.index(False) if False in is_header else len(rows)
    names: list[str] = []
    for x in range(width):
        name = " / ".join(dict.fromkeys(line[x] for line in lines[:header_rows] if line[x])) or f"column {x + 1}"
        while name in names:
            name += f" ({x + 1})"
        names.append(name)
    return [names, *filter(any, lines[header_rows:])]


def item_rows(page: Element, base: str, selector: str, fields: list[str]) -> Rows:
    def value(item: Element, path: str) -> str:
        inner, _, attribute = path.partition("@")
        found = item.select(inner)
        if not (found and attribute):
            return found[0].text() if found else ""
        text = found[0].attributes.get(attribute.lower(), "")
        return absolute(base, text) if text and attribute in ("href", "src") else text

    if not all("=" in it for it in fields):
        raise Failure("Write each --field as NAME=SELECTOR, or NAME=SELECTOR@ATTRIBUTE.")
    paths = dict(it.split("=", 1) for it in fields)
    rows = [[value(item, path) for path in paths.values()] for item in page.select(selector)]
    if not rows:
        raise Failure(f"Nothing matches {selector}. See `outline`; if scripts fill the page, ask for a saved copy.")
    for x, name in enumerate(paths):
        if empty := sum(not row[x] for row in rows):
            print(f"Warning: {name} is empty in {empty} of {len(rows)} rows.", file=sys.stderr)
    return [list(paths), *rows]


def json_ld(page: Element) -> list[Any]:
    blocks = []
    for script in page.select("script"):
        if script.attributes.get("type", "").lower().startswith("application/ld+json"):
            try:
                blocks.append(json.loads("".join(map(str, script.children)), strict=False))
            except ValueError as error:
                print(f"Warning: left out a JSON-LD block that is not JSON: {error}.", file=sys.stderr)
    return blocks


def outline(page: Element) -> dict[str, object]:
    tables = []
    for number, table in enumerate(page.select("table"), 1):
        names, *rows = table_rows(table, None)
        caption = " ".join(it.text() for it in table.own("caption"))
        tables.append({"table": number, "caption": caption, "columns": [it[:80] for it in names], "rows": len(rows)})
    elements = (node for node in page.walk() if isinstance(node, Element))
    counts = Counter(it.tag + name for it in elements for name in sorted(it.names()) if re.fullmatch(r"\.[\w-]+", name))
    repeated = [
        {"selector": selector, "count": count, "first": page.select(selector)[0].text()[:80]}
        for selector, count in counts.most_common(30)
        if count > 1
    ]
    return {"tables": tables, "repeated": repeated, "json_ld": len(json_ld(page))}


def extract(args: argparse.Namespace) -> str:
    page, base = load(args)
    if args.command in ("outline", "json-ld"):
        return json.dumps(outline(page) if args.command == "outline" else json_ld(page), ensure_ascii=False) + "\n"
    if args.command == "table":
        tables = page.select("table")
        if not 1 <= args.number <= len(tables):
            raise Failure(f"There is no table {args.number}: the page has {len(tables)}. See `outline`.")
        rows = table_rows(tables[args.number - 1], args.header_rows)
    elif args.command == "links":
        links = (link for link in page.select(f"{args.within} a") if "href" in link.attributes)
        rows = [["text", "url"], *([link.text(), absolute(base, link.attributes["href"])] for link in links)]
    else:
        rows = item_rows(page, base, args.selector, args.field or ["text="])
    if not args.csv:
        return json.dumps([dict(zip(rows[0], row)) for row in rows[1:]], ensure_ascii=False) + "\n"
    # A spreadsheet would run a stranger's cell that starts like a formula. Signed numbers are left alone.
    formula = re.compile(r"\s*(?:[=@]|[+-](?![\d\s.,%$€£¥]*$))")
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if formula.match(cell) else cell for cell in row] for row in rows)
    return text.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, *, has_rows: bool) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose)
        added.add_argument("page", help="an http or https address, or a file")
        added.add_argument("--encoding", help="instead of the one that the page declares")
        added.add_argument("--base", help="the address of a saved page, to complete its links")
        if has_rows:
            added.add_argument("--csv", action="store_true", help="print CSV, not JSON")
        return added

    command("outline", "what the page holds", has_rows=False)
    command("json-ld", "its structured data", has_rows=False)
    table = command("table", "one table", has_rows=True)
    table.add_argument("number", type=int, help="as in the outline")
    table.add_argument("--header-rows", type=int, choices=range(10), metavar="N", help="0 for none")
    command("links", "its links", has_rows=True).add_argument("--within", default="", metavar="SELECTOR")
    items = command("items", "a row for each element that matches", has_rows=True)
    items.add_argument("selector")
    items.add_argument("--field", action="append", metavar="NAME=SELECTOR[@ATTRIBUTE]")
    try:
        sys.stdout.buffer.write(extract(parser.parse_args()).encode(errors="replace"))
    except Failure as failure:
        sys.exit(str(failure))


if __name__ == "__main__":
    main()
