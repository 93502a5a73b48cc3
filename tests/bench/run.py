"""Usage: run.py [ROW...]. Prints the table of docs/development/performance.md; `make bench` runs it offline."""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from corpus import Corpus
from rows import Bench

ROWS = [
    "add",
    "listing",
    "match",
    "status",
    "edit",
    "one",
    "large",
    "find",
    "start",
    "versions",
    "usage",
    "window",
    # Last, since they leave the disk busy for minutes.
    "whole",
    "huge",
]


def main() -> None:
    chosen, archive = sys.argv[1:] or ROWS, os.environ.get("SKILLYARD_CORPUS")
    if unknown := [name for name in chosen if name not in ROWS]:
        raise SystemExit(f"bench: there is no row {unknown[0]}. Choose from: {' '.join(ROWS)}")
    if not archive or not Path(archive).is_file():
        raise SystemExit("bench: set SKILLYARD_CORPUS to an archive: see docs/development/contributing.md")
    with tempfile.TemporaryDirectory(prefix="skillyard-bench-") as work:
        bench = Bench(Corpus(Path(archive), Path(work)), int(os.environ.get("RUNS", "5")))
        print("| Work | Figure | Target | Met |\n|---|---|---|---|", flush=True)
        for name in chosen:
            for what, figure, target, is_met in getattr(bench, name)():
                verdict = {True: "Yes", False: "**No**", None: ""}[is_met]
                print(f"| {what} | {figure} | {target} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
