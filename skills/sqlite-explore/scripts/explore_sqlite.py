#!/usr/bin/env python3
"""Describe a SQLite database, or run one query on it, as JSON. The database is never changed."""

import argparse
import json
import sqlite3
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path


def open_read_only(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    # Read-only mode still lets ATTACH and VACUUM INTO write other files.
    db.set_authorizer(lambda action, *_: sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK)
    db.text_factory = lambda data: data.decode(errors="backslashreplace")
    return db


def describe(db: sqlite3.Connection, name: str) -> dict[str, object]:
    def records(sql: str) -> list[dict[str, object]]:
        cursor = db.execute(sql, [name])
        return [{column[0]: row[i] for i, column in enumerate(cursor.description)} for row in cursor]

    quoted = name.replace('"', '""')
    try:
        return {
            "rows": db.execute(f'SELECT count(*) FROM "{quoted}"').fetchone()[0],
            "columns": records('SELECT name, type, "notnull", pk FROM pragma_table_xinfo(?) WHERE hidden <> 1'),
            "foreign_keys": records('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)'),
            "indexes": records(
                "SELECT l.name, l.\"unique\", (SELECT group_concat(coalesce(i.name, '(expression)'))"
                " FROM pragma_index_info(l.name) i) AS columns FROM pragma_index_list(?) l"
            ),
        }
    except sqlite3.OperationalError as error:  # a broken view or missing extension must not hide the rest
        return {"error": str(error)}


def schema(db: sqlite3.Connection) -> dict[str, object]:
    tables = db.execute(
        "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1"
    ).fetchall()
    return {"tables": [{"name": name, "type": kind, **describe(db, name)} for name, kind in tables]}


def query(db: sqlite3.Connection, sql: str, parameters: list[str], limit: int) -> dict[str, object]:
    cursor = db.execute(sql, parameters)
    rows = list(islice(cursor, limit + 1))
    columns = [column[0] for column in cursor.description or []]
    return {"columns": columns, "rows": rows[:limit], "truncated": len(rows) > limit}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--query", help="one SQL statement")
    parser.add_argument("--param", action="append", default=[], help="the value of the next ? in the query")
    parser.add_argument("--limit", type=int, default=100, help="most rows to print (default: 100)")
    args = parser.parse_args()
    if args.limit < 1:
        parser.error("--limit must be at least 1")
    try:
        with closing(open_read_only(args.file)) as db:
            report = query(db, args.query, args.param, args.limit) if args.query else schema(db)
    except (sqlite3.Error, sqlite3.Warning) as error:
        sys.exit(f"{args.file}: {error}. This script takes an unencrypted SQLite file and one statement that reads.")
    text = json.dumps(report, ensure_ascii=False, default=lambda blob: f"<blob, {len(blob)} bytes>")
    sys.stdout.buffer.write(f"{text}\n".encode())


if __name__ == "__main__":
    main()
