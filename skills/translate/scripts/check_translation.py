#!/usr/bin/env python3
"""List, as JSON, the code, addresses, tags and placeholders that a translation lost or added. Exit 1 if any."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

PRINTF = r"%(?:\d+\$|\(\w+\))?\d*(?:\.\d+)?l{0,2}[sdif@]"
PROTECTED = re.compile(
    "|".join(
        [
            r"```[\s\S]*?```",
            r"`[^`\n]+`",
            r"(?<=\]\()[^\s)]+",  # the target of a Markdown link
            r"https?://[\w./?=&%#~+:@-]*[\w/=]",
            r"\{\{[^{}\n]+\}\}",
            r"\$?\{[\w.:]*\}",
            r"</?\w+(?=[^<>\n]*>)",  # only a tag's name, since alt and title are translated
            rf"(?<![\d%]){PRINTF}",
        ]
    ),
    re.ASCII,  # Chinese text follows an address with no space between
)


def protected(path: Path) -> list[str]:
    try:
        data = path.read_bytes()
        return PROTECTED.findall("\n".join(data.decode(json.detect_encoding(data)).splitlines()))
    except (OSError, UnicodeError) as error:
        sys.exit(f"{path}: {error}. Pass a text file saved as UTF-8 or UTF-16.")


def positional(items: list[str]) -> list[str]:
    return [item for item in items if re.fullmatch(PRINTF, item) and "$" not in item and "(" not in item]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("translation", type=Path)
    args = parser.parse_args()
    source, translation = protected(args.source), protected(args.translation)
    before, after = positional(source), positional(translation)
    report = {
        "lost": list((Counter(source) - Counter(translation)).elements()),
        "added": list((Counter(translation) - Counter(source)).elements()),
        "placeholders_reordered": before != after and sorted(before) == sorted(after),
    }
    sys.stdout.buffer.write(f"{json.dumps(report, ensure_ascii=False, indent=1)}\n".encode())
    return int(any(report.values()))


if __name__ == "__main__":
    sys.exit(main())
