#!/usr/bin/env python3
"""List, as JSON, the commits written in a period on any branch of some git repositories."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path, PurePosixPath


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), "-c", "log.showSignature=false", *arguments]
    try:
        return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True).stdout
    except FileNotFoundError:
        sys.exit("git was not found. Install it and run this again.")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{repository}: {error.stderr.strip()}\nPass the folder of a git repository.")


def activity(repository: Path, since: date, until: date, authors: list[str]) -> dict[str, object]:
    # Not --all, which includes stashes. Not --since, which goes by commit date: a rebase makes old work look new.
    log = ["log", "--ignore-missing", "HEAD", "--branches", "--remotes", "--no-merges"]
    log += ["--fixed-strings", "--regexp-ignore-case", *(f"--author={author}" for author in authors)]
    in_head = set(git(repository, "rev-list", "--ignore-missing", "HEAD").split())
    entries = [line.split("\0") for line in git(repository, *log, "--format=%aI%x00%H%x00%aN%x00%s").split("\n")[:-1]]

    commits, seen = [], set()
    folders: Counter[str] = Counter()
    for written, commit, author, subject in sorted(entries, key=lambda entry: (entry[0], entry[1] not in in_head)):
        # A rebased or cherry-picked copy keeps its author, time and subject.
        if not str(since) <= written[:10] <= str(until) or (written, author, subject) in seen:
            continue
        seen.add((written, author, subject))
        commits.append(
            {
                "date": written[:10],
                "id": commit[:10],
                "author": author,
                "subject": subject,
                "in_head": commit in in_head,
            }
        )
        paths = git(repository, "diff-tree", "--root", "--no-commit-id", "--name-only", "-r", "-z", commit)
        folders.update({"/".join(PurePosixPath(path).parent.parts[:2]) or "." for path in paths.split("\0") if path})
    return {"path": str(repository), "commits": commits, "commits_by_folder": dict(folders.most_common(10))}


def main() -> None:
    today = datetime.now().astimezone().date()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--since", type=date.fromisoformat, help="YYYY-MM-DD (default: the Monday of --until's week)")
    parser.add_argument("--until", type=date.fromisoformat, default=today, help="YYYY-MM-DD (default: today)")
    parser.add_argument("--author", action="append", default=[], help="part of a name or address; may be repeated")
    args = parser.parse_args()
    since = args.since or args.until - timedelta(days=args.until.weekday())
    if since > args.until:
        parser.error(f"--since {since} is after --until {args.until}")
    repositories = [activity(path, since, args.until, args.author) for path in args.repositories]
    report = {"since": str(since), "until": str(args.until), "repositories": repositories}
    sys.stdout.buffer.write(f"{json.dumps(report, ensure_ascii=False, indent=1)}\n".encode())


if __name__ == "__main__":
    main()
