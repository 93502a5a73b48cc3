#!/usr/bin/env python3
"""Profile a CSV or TSV file as JSON. What is left out or could be read two ways goes in "warnings"."""

from __future__ import annotations

import argparse
import csv
import io
import json
import re
import statistics
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from time import strptime
from typing import TypeVar

Value = TypeVar("Value", Decimal, date)
Row = tuple[int, list[str]]  # line number, cells

MISSING = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt|合计|总计|小计)[:：]?", re.IGNORECASE)
UNIT = re.compile(r"[$€£¥₹%元]|\b(?:USD|EUR|GBP|CNY|JPY|CHF)\b")
TIME = re.compile(r"[T ]\d\d?:\d\d.*")
NAMED_DATES = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y"]
DATE_FORMATS = {"dmy": [*NAMED_DATES, "%d %m %Y", "%d %m %y"], "mdy": [*NAMED_DATES, "%m %d %Y", "%m %d %y"]}


def split_rows(text: str, delimiter: str, strict: bool) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}. Check the quotation marks there.") from error
    return rows


def find_delimiter(text: str) -> str:
    """The one that splits most rows evenly. csv.Sniffer is misled by titles and decimal commas."""

    def even_rows(delimiter: str) -> int:
        widths = Counter(len(cells) for _, cells in split_rows(text[:65536], delimiter, strict=False))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max("\t;|,", key=even_rows)


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def read_table(text: str, args: argparse.Namespace, warnings: list[str]) -> tuple[list[str], list[list[str]]]:
    text = unicodedata.normalize("NFC", text)
    rows = split_rows(text, args.delimiter or find_delimiter(text), strict=True)
    if not rows:
        raise ValueError("the file has no rows. Export it again.")
    usual = statistics.median_high(filled(cells) for _, cells in rows)
    start = args.header_line
    if start is None:
        start = next(line for line, cells in rows if filled(cells) > usual / 2 and not cells[0].startswith("# "))
    header = dict(rows).get(start) if start else [""] * max(len(cells) for _, cells in rows)
    if header is None:
        raise ValueError(f"no row starts on line {start}. Pass another --header-line.")
    if any(number(cell, ".") is not None or day(cell, "dmy") for cell in header):
        warnings.append(f"The header on line {start} looks like data. If there is none, pass --header-line 0.")
    last = max(line for line, cells in rows if filled(cells) > 1) if usual > 2 else rows[-1][0]

    body = []
    for line, cells in rows:
        label = next(filter(None, cells))
        if line == start:
            continue
        if line < start:
            reason = "above the header (see --header-line)"
        elif cells == header:
            reason = "a repeated header"
        elif line > last or (len(cells) == 1 < len(header) and label.startswith("#")):
            reason = "a note"
        elif TOTAL.fullmatch(label):
            reason = "a total"
        elif any(cells[len(header) :]):
            raise ValueError(
                f"line {line} has {len(cells)} cells, but the header on line {start} has {len(header)}. "
                "Quote the cell that holds the delimiter, or pass --delimiter or --header-line."
            )
        else:
            if len(cells) < len(header):
                warnings.append(f"Line {line} has {len(cells)} of {len(header)} cells; the rest count as missing.")
            body.append((cells + [""] * len(header))[: len(header)])
            continue
        warnings.append(f"Left out line {line} as {reason}: {label[:60]}")
    used = [i for i, name in enumerate(header) if name or any(cells[i] for cells in body)]
    return [header[i] or f"column {i + 1}" for i in used], [[cells[i] for i in used] for cells in body]


def number(cell: str, point: str) -> Decimal | None:
    """A leading zero marks an identifier, so 007 is not a number."""
    text = UNIT.sub("", unicodedata.normalize("NFKC", cell)).replace("−", "-").strip()
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text)
    group = "[, '’]" if point == "." else "[. '’]"
    whole = rf"0|[1-9]\d*|[1-9]\d{{0,2}}(?:{group}\d\d)*(?:{group}\d{{3}})+"
    match = re.fullmatch(rf"([-+]?) *({whole})?(?:[{point}](\d+))?([eE][-+]?\d\d?)?", text)
    if not match or not (match[2] or match[3]):
        return None
    sign, digits, fraction, exponent = match.groups("")
    return Decimal(f"{sign}{re.sub(group, '', digits)}.{fraction}{exponent}")


def day(cell: str, order: str) -> date | None:
    parts = re.findall(r"\d+|[A-Za-z]+", TIME.sub("", cell))
    if len(parts) == 3 and parts[2].isdigit():
        for pattern in DATE_FORMATS[order]:
            with suppress(ValueError):
                return date(*strptime(" ".join(parts), pattern)[:3])
    return None


def readings(cells: Counter[str], parse: Callable[[str, str], Value | None], ways: list[str]) -> list[dict[str, Value]]:
    """The distinct ways to read the most cells: none if most cannot be read, two if the column is ambiguous."""
    found = [{cell: value for cell in cells if (value := parse(cell, way)) is not None} for way in ways]
    scores = [sum(cells[cell] for cell in reading) for reading in found]
    if max(scores) * 2 <= sum(cells.values()):
        return []
    return [one for i, one in enumerate(found) if scores[i] == max(scores) and one not in found[:i]]


def spellings(cells: Counter[str]) -> list[list[str]]:
    """Groups of values that differ only in case, width, spacing or a final full stop."""
    groups: dict[str, list[str]] = {}
    for cell in cells:
        key = "".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")
        groups.setdefault(key, []).append(cell)
    return [group for group in groups.values() if len(group) > 1]


def profile(name: str, column: list[str], args: argparse.Namespace, warnings: list[str]) -> dict[str, object]:
    cells = Counter(cell for cell in column if cell.lower() not in MISSING)
    result: dict[str, object] = {"name": name, "missing": len(column) - sum(cells.values()), "distinct": len(cells)}
    if markers := sorted(set(column) - set(cells) - {""}):
        warnings.append(f"{name}: counted {', '.join(markers)} as missing.")

    def kind(plain: str, found: list[dict[str, Value]], option: str) -> dict[str, object]:
        if len(found) > 1:
            example = next(cell for cell in cells if found[0].get(cell) != found[1].get(cell))
            warnings.append(f"{name}: {example} can be read two ways. Pass {option}.")
            return {"type": "ambiguous"}
        if others := [cell for cell in cells if cell not in found[0]]:
            count = sum(cells[cell] for cell in others)
            warnings.append(f"{name}: its figures leave out {count} cells that are not {plain}s: {others[:5]}")
        return {"type": "mixed" if others else plain}

    figures: Mapping[str, object] = {}
    # One code with a leading zero makes a column of digits a column of codes.
    codes = any(re.fullmatch(r"0\d+", cell) for cell in cells)
    if not codes and (numbers := readings(cells, number, [args.decimal] if args.decimal else [".", ","])):
        result |= kind("number", numbers, "--decimal . or --decimal ,")
        values = sorted(numbers[0][cell] for cell in cells.elements() if cell in numbers[0])
        units = sorted({unit for cell in numbers[0] for unit in UNIT.findall(cell)})
        if re.search(r"date|日期", name, re.IGNORECASE) and 20000 < values[0] <= values[-1] < 60000:
            warnings.append(f"{name}: these look like spreadsheet dates, which count days from 1899-12-30.")
        if len(units) > 1:
            warnings.append(f"{name}: not summed, because it mixes {' and '.join(units)}. Split it by unit.")
        elif len(numbers) == 1:
            total = sum(values, Decimal(0))
            figures = {"min": values[0], "median": statistics.median(values), "max": values[-1], "sum": total}
            result |= {"unit": units[0]} if units else {}
    elif days := readings(cells, day, [args.dates] if args.dates else list(DATE_FORMATS)):
        result |= kind("date", days, "--dates dmy or --dates mdy")
        if len(days) == 1:
            figures = {"min": min(days[0].values()).isoformat(), "max": max(days[0].values()).isoformat()}
    else:
        result["type"] = "text" if cells else "empty"
        if alike := spellings(cells):
            warnings.append(f"{name}: counted apart, but may be one value: {alike[:5]}")
        figures = {"commonest": sorted(cells.items(), key=lambda item: (-item[1], item[0]))[:5]}
    return {**result, **figures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--encoding", help="for a file that is not Unicode, such as cp1252 or gb18030")
    parser.add_argument("--delimiter", choices=[",", ";", "|", "\t", ":", " "])
    parser.add_argument("--header-line", type=int, help="counted from 1; 0 if there is no header")
    parser.add_argument("--decimal", choices=[".", ","])
    parser.add_argument("--dates", choices=list(DATE_FORMATS))
    args = parser.parse_args()
    csv.field_size_limit(2**31 - 1)
    warnings: list[str] = []
    try:
        data = args.file.read_bytes()
        names, rows = read_table(data.decode(args.encoding or json.detect_encoding(data)), args, warnings)
    except UnicodeError as error:
        sys.exit(f"{args.file}: {error}. Pass --encoding (cp1252, gb18030...), or save the sheet as CSV UTF-8.")
    except (OSError, LookupError, ValueError) as error:
        sys.exit(f"{args.file}: {error}")
    columns = [profile(name, [row[i] for row in rows], args, warnings) for i, name in enumerate(names)]
    report = {
        "warnings": warnings
        if len(warnings) <= 50
        else [*warnings[:25], f"({len(warnings) - 50} more)", *warnings[-25:]],
        "rows": len(rows),
        "duplicate_rows": len(rows) - len(set(map(tuple, rows))),
        "columns": columns,
    }
    sys.stdout.buffer.write(f"{json.dumps(report, ensure_ascii=False, indent=1, default=float)}\n".encode())


if __name__ == "__main__":
    main()
