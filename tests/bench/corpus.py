"""Sources of any size, made from the corpus."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path

SIZE = 748


class Corpus:
    def __init__(self, archive: Path, work: Path) -> None:
        subprocess.run(["tar", "-xf", archive, "-C", work], check=True)
        self.work = work
        self.skills = sorted((file.parent for file in (work / "corpus").rglob("SKILL.md")), key=lambda it: it.name)
        lines = archive.with_name("requests.jsonl").read_text().splitlines()
        self.requests: list[str] = [json.loads(line)["request"] for line in lines]
        if len(self.skills) != SIZE:
            raise SystemExit(f"bench: {archive} has {len(self.skills)} skills, not {SIZE}")

    def source(self, count: int) -> Path:
        """A folder with this many skills under `skills/`."""
        source = self.work / f"source-{count}"
        if source.exists():
            return source
        for at in range(count):
            copy, skill = at // SIZE, self.skills[at % SIZE]
            name = f"{skill.name[:58].rstrip('-')}-{copy}" if copy else skill.name
            for file in (it for it in skill.rglob("*") if it.is_file()):
                target, content = source / "skills" / name / file.relative_to(skill), file.read_bytes()
                if copy:
                    # Git stores equal files once, which would flatter every figure.
                    content += f"\nCopy {copy}.\n".encode()
                    if file == skill / "SKILL.md":
                        content = re.sub(rb"(?m)^name:.*$", f"name: {name}".encode(), content, count=1)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
        return source

    def searches(self) -> list[str]:
        """What a search box holds while someone types two words of a request, from the first letter on."""
        phrases = [" ".join(re.findall(r"[a-z]{4,}", request.lower())[1:3]) for request in self.requests[::10]]
        return [phrase[:end] for phrase in phrases for end in range(1, len(phrase) + 1)]
