"""Keeps generated sources and folders in the scratch home, and points some requests at real skills."""

import itertools
from pathlib import Path
from typing import Any

import schemathesis

INPUTS = Path.home() / "inputs"
KNOWN = {"name": "rota", "id": "app", "app": "app", "version": "1", "agent": "claude-code"}
SPARE = {"name": "formal-tone"}
turns = itertools.count()


def inside(generated: str) -> str:
    """A local path whatever the text is: with this prefix it is no address, and without dots it cannot climb."""
    return f"{INPUTS}/{generated.replace('.', '_')}"


@schemathesis.hook
def before_call(_context: Any, case: Any, _kwargs: Any) -> None:
    body = case.body if isinstance(case.body, dict) else {}
    is_app = case.operation.path.startswith("/api/apps")
    # Random names would get nothing but 404.
    is_real = next(turns) % 2 == 0
    if is_real:
        known = SPARE if case.method == "DELETE" or case.operation.path == "/api/user-skills" else KNOWN
        body.pop("tree", None)
        for fields in (case.path_parameters or {}, case.query or {}, body):
            fields.update({key: value for key, value in known.items() if isinstance(fields.get(key), str)})
    if isinstance(body.get("source"), str):
        body["source"] = inside("skills" if is_real else body["source"])
    if is_app and isinstance(body.get("path"), str):
        body["path"] = inside("app" if is_real and case.method == "PUT" else body["path"])
