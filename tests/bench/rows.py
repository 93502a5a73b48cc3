"""What is measured. Each public method yields rows of work, figure, target and whether that is met."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Optional
from urllib.parse import urlencode

import paths
import records
from corpus import SIZE, Corpus
from timing import RELEASE, ROOT, Home, Took, middle, percentile

Rows = Iterator[tuple[str, str, str, Optional[bool]]]

LARGE = 10_000
HUGE = 100_000
OWN = "rota"

# The words before and after the source.
INSTALL = {
    "skillyard": ("add", "--install --yes"),
    "skills": ("add", "-g -a claude-code codex -s * -y --full-depth"),
    "gh": ("skill install", "--from-local --all --agent claude-code --scope user"),
}


def text(body: str) -> str:
    return f"---\nname: {OWN}\ndescription: Plans a rota. Use for chores.\n---\n" + "List the chores.\n" * 300 + body


def times(one: Took, other: Took) -> float:
    return one.seconds / other.seconds


def publish(home: Home) -> Took:
    with (home.library / "drafts" / OWN / "SKILL.md").open("a") as draft:
        draft.write("One more line.\n")
    return home.skillyard("publish", OWN)


def start_own_skill(home: Home) -> Home:
    home.skillyard("new", OWN)
    (home.library / "drafts" / OWN / "SKILL.md").write_text(text(""))
    publish(home)
    publish(home)
    return home


def megabytes(folder: Path) -> str:
    return f"{sum(it.lstat().st_blocks for it in folder.rglob('*')) * 512 / 1e6:.1f} MB"


class Bench:
    def __init__(self, corpus: Corpus, runs: int) -> None:
        self.corpus, self.runs = corpus, runs
        self.installs: dict[tuple[str, int], tuple[Home, Took]] = {}
        self.libraries: dict[int, Home] = {}

    def _install(self, tool: str, count: int) -> tuple[Home, Took]:
        home, source = Home(self.corpus.work), str(self.corpus.source(count))
        before, after = INSTALL[tool]
        # No run should pay for writing out the files of the one before.
        os.sync()
        took = home.run(tool, *before.split(), source, *after.split())
        home.expect_skills(".claude/skills", count)
        return home, took

    def _installs(self, tool: str, count: int = SIZE) -> tuple[Home, Took]:
        if (tool, count) not in self.installs:
            is_slow = count > SIZE
            done = [self._install(tool, count) for _ in range(min(self.runs, 3) if is_slow else self.runs)]
            self.installs[tool, count] = done[0][0], middle(took for _, took in done)
        return self.installs[tool, count]

    def _library(self, count: int) -> Home:
        if count not in self.libraries:
            self.libraries[count] = start_own_skill(self._install("skillyard", count)[0])
        return self.libraries[count]

    def _repeat(self, home: Home, *command: str) -> Took:
        return middle(home.run(*command) for _ in range(3 * self.runs))

    def add(self) -> Rows:
        # In turns, so that all meet the same machine.
        turns = [[self._install(tool, SIZE) for tool in INSTALL] for _ in range(self.runs)]
        for tool, done in zip(INSTALL, zip(*turns)):
            self.installs[tool, SIZE] = done[0][0], middle(took for _, took in done)
        ours, skills, gh = (self._installs(tool)[1] for tool in INSTALL)
        figure = f"{ours} ({ours.cpu:.2f} s of CPU)"
        work, faster, slower = f"`add --install` of {SIZE}", times(skills, ours), times(ours, gh)
        yield work, f"{figure}; `skills` {skills}: {faster:.1f} times as fast", "10 times as fast", faster >= 10
        yield work, f"{ours}; `gh skill` {gh}: {slower:.2f} times its time", "at most 1.5 times", slower <= 1.5

    def listing(self) -> Rows:
        home, other = self._installs("skillyard")[0], self._installs("gh")[0]
        for command in ["list", "list --json"]:
            turns = [
                (home.skillyard(*command.split()), other.run("gh", "skill", "list", "--scope", "user"))
                for _ in range(3 * self.runs)
            ]
            ours, gh = (middle(runs) for runs in zip(*turns))
            figure = f"{ours}; `gh skill list` {gh}: {times(gh, ours):.1f} times as fast"
            yield f"`{command}` of {SIZE}", figure, "10 times as fast", times(gh, ours) >= 10

    def _one_change(self, small: Home, large: Home, count: int, limit: float) -> Rows:
        os.sync()
        took: dict[tuple[str, Home], list[Took]] = {}
        for _ in range(5 * self.runs):
            for home in [small, large]:
                for command in [f"disable {OWN}", f"enable {OWN}", f"pin {OWN}@1 --global", f"unpin {OWN} --global"]:
                    took.setdefault((command.split()[0], home), []).append(home.skillyard(*command.split()))
                took.setdefault(("publish", home), []).append(publish(home))
        for command in ["enable", "disable", "pin", "publish"]:
            few, many = middle(took[command, small]), middle(took[command, large])
            figure = f"{many}; {few} with 100: {times(many, few):.2f} times"
            yield f"`{command}` with {count:,}", figure, f"at most {limit} times", times(many, few) <= limit

    def one(self) -> Rows:
        yield from self._one_change(self._library(100), self._library(LARGE), LARGE, 1.2)

    def huge(self) -> Rows:
        """With skills of a few lines, since as many of the corpus would take 10 GB."""
        homes = {count: Home(self.corpus.work) for count in [100, HUGE]}
        for count, home in homes.items():
            for first in range(0, count, LARGE):
                source = home.path / f"source-{first}"
                for number in range(first, min(count, first + LARGE)):
                    (source / f"task-{number}").mkdir(parents=True)
                    header = f"---\nname: task-{number}\ndescription: Does task {number}. Use for it.\n---\n"
                    (source / f"task-{number}/SKILL.md").write_text(f"{header}Do it.\n")
                home.skillyard("add", source, "--install", "--yes")
            start_own_skill(home).expect_skills(".claude/skills", count)
        yield from self._one_change(homes[100], homes[HUGE], HUGE, 1.2)

    def match(self) -> Rows:
        request = self.corpus.requests[0]
        for count, home in [(SIZE, self._installs("skillyard")[0]), (LARGE, self._library(LARGE))]:
            home.skillyard("search", "landing page")
            first = home.skillyard("match", request)
            search = self._repeat(home, "skillyard", "search", "landing page")
            match = self._repeat(home, "skillyard", "match", request)
            figure = f"{match}; `search` {search}: {times(match, search):.2f} times; the very first {first}"
            yield f"One `match` among {count:,}", figure, "at most twice", times(match, search) <= 2

    def status(self) -> Rows:
        home = self._library(LARGE)
        git = ["git", f"--git-dir={home.path}/skills.git", f"--work-tree={home.path}/.claude/skills"]
        home.run(*git, "init", "--quiet")
        home.run(*git, "-c", "core.bigFileThreshold=1", "-c", "core.compression=0", "add", "--all")
        home.run(*git, "-c", "user.name=a", "-c", "user.email=a@b", "-c", "gc.auto=0", "commit", "--quiet", "-m", "All")
        os.sync()
        first = home.skillyard("status")
        turns = [(home.skillyard("status"), home.run(*git, "status")) for _ in range(3 * self.runs)]
        ours, theirs = (middle(runs) for runs in zip(*turns))
        figure = f"{ours}; `git status` {theirs}: {times(ours, theirs):.2f} times; the very first {first}"
        yield f"`status` with {LARGE:,} working folders", figure, "at most 1.5 times", times(ours, theirs) <= 1.5

    def edit(self) -> Rows:
        skill = self.corpus.work / "many-files" / OWN
        for number in range(LARGE - 1):
            (skill / f"data/{number // 100}").mkdir(parents=True, exist_ok=True)
            (skill / f"data/{number // 100}/{number}.md").write_text(f"Line {number} of the notes.\n" * 100)
        (skill / "SKILL.md").write_text(text(""))
        turns = []
        for _ in range(self.runs):
            home = Home(self.corpus.work)
            home.skillyard("add", skill)
            os.sync()
            turns.append((home.skillyard("edit", OWN, "--path"), home.run("cp", "-r", skill, "copy")))
        ours, copy = (middle(runs) for runs in zip(*turns))
        figure = f"{ours}; `cp -r` {copy}: {times(ours, copy):.2f} times"
        yield f"`edit` of a skill with {LARGE:,} files", figure, "at most 3 times", times(ours, copy) <= 3

    def large(self) -> Rows:
        small, large = (self._installs("skillyard", count)[1] for count in [SIZE, 10 * SIZE])
        work, ratio = f"Import of {10 * SIZE:,}", times(large, small)
        yield work, f"{large}: {ratio:.1f} times that of {SIZE}", "at most 12 times", ratio <= 12
        yield work, f"{large.megabytes:.0f} MB at the peak", "under 300 MB", large.megabytes < 300

    def find(self) -> Rows:
        home = self._library(LARGE)
        os.sync()
        with home.server() as server:
            for route, texts in [("search", self.corpus.searches()), ("match", self.corpus.requests)]:
                first, *took = (server.call("GET", f"{route}?{urlencode({'text': it, 'limit': 20})}") for it in texts)
                usual, slow = percentile(took, 0.5), percentile(took, 0.95)
                figure = f"{slow} at the 95th percentile; median {usual}; the very first {first}"
                yield f"{route.title()} in {LARGE:,}, running", figure, "about 10 ms", slow.seconds < 0.011

    def start(self) -> Rows:
        home = self._library(LARGE)
        cold = self._repeat(home, "skillyard", "list", "--json")
        with home.server() as server:
            warm = middle(server.call("GET", "skills") for _ in range(3 * self.runs))
        yield f"Listing {LARGE:,}", f"{cold} as `list --json`; {warm} from a running server", "", None

    def versions(self) -> Rows:
        home = start_own_skill(Home(self.corpus.work))
        early = middle(publish(home) for _ in range(self.runs))
        with home.server() as server:
            for number in range(1000):
                server.call("PUT", f"user-skills/{OWN}/file", {"path": "SKILL.md", "text": text(f"Take {number}.\n")})
                server.call("POST", f"user-skills/{OWN}/publish")
        late, history = middle(publish(home) for _ in range(self.runs)), self._repeat(home, "skillyard", "history", OWN)
        yield "1,000 versions", f"`publish` {late} ({early} at first); `history` {history}", "", None

        for number in range(100):
            project = home.path / f"project-{number}"
            home.run("git", "init", "--quiet", project)
            home.skillyard("project", "add", OWN, "--project", project)
        os.sync()
        moving = middle(publish(home) for _ in range(self.runs))
        if len({it.read_text() for it in home.path.glob(f"**/.claude/skills/{OWN}/SKILL.md")}) != 1:
            raise SystemExit("bench: not every project moved to the latest version")
        doctor = self._repeat(home, "skillyard", "doctor")
        yield "100 projects that follow it", f"`publish` {moving}; `doctor` {doctor}", "", None

        before, took = megabytes(home.library), home.skillyard("clean")
        yield "`clean` after that", f"{took}, from {before} to {megabytes(home.library)}", "", None

    def whole(self) -> Rows:
        if not (folder := os.environ.get("SKILLYARD_REPOSITORIES")):
            yield "Dead paths", "not measured: set SKILLYARD_REPOSITORIES", "", None
            return
        sources = sorted(it.resolve() for it in Path(folder).iterdir() if it.is_dir())
        skills, together, alone = paths.measure(self.corpus.work, sources)
        for line in together.dead + alone.dead:
            print(f"bench: dead: {line}", file=sys.stderr)
        dead = len(together.dead) + together.declined
        figure = f"{dead} of {together.alive:,}, of which {together.outward} count on more than their skill's folder"
        yield f"Dead paths in {len(sources)} repositories of {skills} skills", figure, "none", dead == 0
        figure = (
            f"{len(alone.dead)} of {alone.alive:,}; {alone.declined} links to skills that were offered and not ticked"
        )
        yield "The same, each skill installed by itself", figure, "none", not alone.dead

    def usage(self) -> Rows:
        home = start_own_skill(Home(self.corpus.work))
        count = records.write(home, OWN)

        def first_look() -> Took:
            (home.library / "usage.db").unlink(missing_ok=True)
            took = home.skillyard("usage", "--json")
            if json.loads(home.output)["skills"][0]["uses"] != count:
                raise SystemExit(f"bench: {count} uses were not counted as such")
            return took

        os.sync()
        grep = middle(home.run("grep", "-rc", '"Skill"', ".claude/projects") for _ in range(self.runs))
        first = middle(first_look() for _ in range(self.runs))
        later = middle(home.skillyard("usage", "--json") for _ in range(self.runs))
        figure = f"{first}; `grep -c` {grep}: {times(first, grep):.1f} times; {first.megabytes:.0f} MB; later {later}"
        is_met = times(first, grep) <= 3 and first.megabytes <= 100
        yield f"{count:,} uses in 1 GB of records", figure, "3 times; 100 MB", is_met

    def window(self) -> Rows:
        env = {"SKILLYARD_APP": str(RELEASE / "skillyard-app"), "SKILLYARD_BENCH_HOME": str(self._library(LARGE).path)}
        # It prints its own rows.
        subprocess.run(["npm", "--prefix", ROOT / "ui", "run", "--silent", "bench"], env=os.environ | env, check=True)
        yield from ()
