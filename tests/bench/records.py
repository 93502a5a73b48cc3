"""A gigabyte of Claude Code's records, as copies of a session that the real program has just written."""

from __future__ import annotations

import re

from timing import ROOT, Home

GIGABYTE = 10**9
ROUNDS_IN_A_SESSION = 10


def write(home: Home, skill: str) -> int:
    """Returns how many uses they hold: one for each copy, of about 150 KB."""
    options = ["--bin-dir", str(ROOT / ".tools/agents/bin"), "--home", str(home.path), "--cwd", str(home.path)]
    home.run(ROOT / "scripts/agent-uses", "claude", "--skill", skill, *options)
    real = next((home.path / ".claude/projects").glob("*/*.jsonl"))
    session = real.read_bytes()
    real.unlink()
    call = re.findall(rb"toolu_\w+", session)[0]
    copies = GIGABYTE // len(session) + 1
    for copy in range(copies):
        with real.with_name(f"{copy // ROUNDS_IN_A_SESSION}.jsonl").open("ab") as record:
            record.write(session.replace(call, b"toolu_%d" % copy))
    return copies
