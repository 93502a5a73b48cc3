"""Running programs in a scratch home, and timing them."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"
TOKEN = "the-token-of-the-benchmark"


@dataclass
class Took:
    seconds: float
    cpu: float = 0
    megabytes: float = 0

    def __str__(self) -> str:
        if self.seconds >= 0.2:
            return f"{self.seconds:.2f} s"
        return f"{self.seconds * 1000:.{1 if self.seconds < 0.03 else 0}f} ms"


def middle(runs: Iterable[Took]) -> Took:
    """The median times, and the highest memory."""
    runs = list(runs)
    return Took(median(it.seconds for it in runs), median(it.cpu for it in runs), max(it.megabytes for it in runs))


def percentile(runs: list[Took], share: float) -> Took:
    return sorted(runs, key=lambda it: it.seconds)[int(share * (len(runs) - 1))]


class Home:
    """A user with nothing but this folder. It is deleted with `work`, since deleting slows the runs that follow."""

    def __init__(self, work: Path) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="home-", dir=work))
        self.library = self.path / ".local/share/skillyard"
        self.env = {"HOME": str(self.path), "PATH": f"{RELEASE}:{ROOT / '.tools/rivals/bin'}:/usr/bin:/bin"}
        self.output = ""

    def run(self, *command: str | Path) -> Took:
        # A child's peak memory starts from this process's, which this resets.
        Path("/proc/self/clear_refs").write_text("5")
        with tempfile.TemporaryFile("w+") as output:
            began = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=self.path, env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            _, status, usage = os.wait4(process.pid, 0)
            took = Took(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
            process.returncode = status
            output.seek(0)
            self.output = output.read()
        if status != 0:
            raise SystemExit(f"bench: {' '.join(map(str, command))} failed:\n{self.output[-2000:]}")
        return took

    def skillyard(self, *words: str | Path) -> Took:
        return self.run("skillyard", *words)

    def expect_skills(self, folder: str, count: int) -> None:
        found = sum((skill / "SKILL.md").is_file() for skill in (self.path / folder).iterdir())
        if found < count:
            raise SystemExit(f"bench: {folder} has {found} skills, not {count}")

    @contextmanager
    def server(self) -> Iterator[Server]:
        command, env = ["skillyard", "serve", "--port", "0", "--json"], {**self.env, "SKILLYARD_TOKEN": TOKEN}
        with subprocess.Popen(command, cwd=self.path, env=env, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                yield Server(json.loads(process.stdout.readline())["url"])
            finally:
                process.terminate()


class Server:
    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(url.removeprefix("http://"))
        self.answer: Any = None

    def call(self, method: str, path: str, body: object = None) -> Took:
        began = time.perf_counter()
        sent = None if body is None else json.dumps(body).encode()
        self.connection.request(method, f"/api/{path}", sent, {"Authorization": f"Bearer {TOKEN}"})
        response = self.connection.getresponse()
        text = response.read()
        took = Took(time.perf_counter() - began)
        self.answer = json.loads(text)
        if response.status >= 300:
            raise SystemExit(f"bench: {method} {path} failed: {self.answer}")
        return took
