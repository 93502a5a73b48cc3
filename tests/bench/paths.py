"""Counts the paths that lead somewhere in a source, and nowhere once its skills are installed."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from timing import Home

OWN_FOLDER = re.compile(r"\$\{CLAUDE_SKILL_DIR\}|\{baseDir\}|<this skill's folder>")
PLUGIN_ROOT = re.compile(r"^\$\{?CLAUDE_PLUGIN_ROOT\}?")
INSTALLED = re.compile(r"^(~/|\$HOME/)?\.[a-z-]+/skills/")
WORD = re.compile(r"[\w${}~./%:-]*/[\w./%-]+")


@dataclass
class Count:
    alive: int = 0
    # Those that a plain copy of each skill's folder would lose.
    outward: int = 0
    dead: list[str] = field(default_factory=list)
    # Links to skills that the install named, and left to the user.
    declined: int = 0


def targets(line: str, file: Path, skill: Path, source: Path | None) -> list[tuple[Path, bool]]:
    """The files that a line names, each with whether its path counts on more than the skill's folder."""
    found = []
    for word in WORD.findall(OWN_FOLDER.sub(".", line)):
        path = unquote(word.rstrip("."))
        places = [(file.parent / path, False), (skill / path, False)] if not path.startswith("/") else []
        if source and PLUGIN_ROOT.match(path):
            plugin = next((it for it in skill.parents if (it / ".claude-plugin").is_dir()), source)
            places = [(plugin / PLUGIN_ROOT.sub(".", path), True)]
        elif source and INSTALLED.match(path):
            places = [(skill.parent / INSTALLED.sub("", path), True)]
        for place, is_anchored in places:
            target = Path(os.path.normpath(place))
            if os.path.isfile(target) and (source is None or target.is_relative_to(source)):
                found.append((target, is_anchored or not target.is_relative_to(skill)))
                break
    return found


def compare(source: Path, original: Path, installed: Path, count: Count) -> None:
    for file in sorted(original.rglob("*.md")):
        copy = installed / file.relative_to(original)
        # A repaired header may have gained a line, so lines are paired from the end.
        before, after = (it.read_text(errors="replace").rstrip().splitlines()[::-1] for it in [file, copy])
        for old, new in zip(before, after):
            named = targets(old, file, original, source)
            count.alive += len(named)
            count.outward += sum(is_outward for _, is_outward in named)
            lost = len(named) - len(targets(new, copy, installed, None))
            if lost > 0 and all(it.name == "SKILL.md" for it, is_outward in named if is_outward):
                count.declined += lost
            elif lost > 0:
                count.dead += [f"{file}: {old.strip()}"] * lost


def answer(home: Home) -> Any:
    """What is said of progress comes before the document."""
    return json.loads(home.output[home.output.index("{") :])


def install(work: Path, source: Path, chosen: list[str], count: Count) -> None:
    """For Cline, which gets a source's general build."""
    home = Home(work)
    options = [word for path in chosen for word in ["--skill", path]]
    home.skillyard("add", source, *options, "--agent", "cline", "--yes", "--json")
    for skill in answer(home)["skills"]:
        if skill["installed"] and (not chosen or skill["source_path"] in chosen):
            folder = next(home.path.glob(f".*/skills/{skill['name']}"))
            compare(source, source / skill["source_path"], folder, count)


def measure(work: Path, sources: list[Path]) -> tuple[int, Count, Count]:
    """The number of skills, and the paths with each source installed whole and with each skill by itself."""
    skills, together, alone = 0, Count(), Count()
    for source in sources:
        install(work, source, [], together)
        home = Home(work)
        home.skillyard("add", source, "--list", "--json")
        for found in answer(home)["found"]:
            skills += 1
            install(work, source, [found["path"]], alone)
    return skills, together, alone
