#!/usr/bin/env python3
"""Print a PDF's text page by page as JSON, and name the pages that have none. Needs poppler's pdftotext."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

NO_POPPLER = """pdftotext was not found. It is part of poppler:
  Debian, Ubuntu: sudo apt install poppler-utils
  macOS:          brew install poppler
  Windows:        scoop install poppler"""


def page_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*)(?:-([1-9]\d*))?", text)
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(f"write one page or a range, such as 4 or 2-7, not {text}")
    return int(match[1]), int(match[2] or match[1])


def searchable(text: str) -> str:
    """Line breaks, hyphenation and ligatures come from the layout, so a search ignores them."""
    return re.sub(r"[\s\u00ad-]", "", unicodedata.normalize("NFKC", text)).casefold()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--pages", type=page_range, help="N or N-M, counted from 1")
    parser.add_argument("--layout", action="store_true", help="keep columns aligned, for tables")
    parser.add_argument("--find", default="", help="print only the pages that contain this text")
    args = parser.parse_args()
    if not shutil.which("pdftotext"):
        sys.exit(NO_POPPLER)

    first, last = args.pages or (1, 0)  # pdftotext reads 0 as "to the end"
    command = ["pdftotext", "-enc", "UTF-8", "-eol", "unix", "-f", str(first), "-l", str(last)]
    command += ["-layout"] if args.layout else []
    # An absolute path cannot be taken for an option.
    command += [str(args.file.absolute()), "-"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if result.returncode != 0:
        sys.exit(f"{args.file}: {result.stderr.strip()}\nCheck that it is a whole, unlocked PDF with those pages.")
    sys.stderr.write(result.stderr)

    pages = list(enumerate(result.stdout.split("\f")[:-1], first))
    wanted = searchable(args.find)
    report = {
        "pages_without_text": [page for page, text in pages if not text.strip()],
        "pages": [
            {"page": page, "text": text.strip("\n")}
            for page, text in pages
            if text.strip() and wanted in searchable(text)
        ],
    }
    sys.stdout.buffer.write(f"{json.dumps(report, ensure_ascii=False, indent=1)}\n".encode())


if __name__ == "__main__":
    main()
