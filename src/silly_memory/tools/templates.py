"""Filling in the templates in shims/."""

from __future__ import annotations

import json
import re
import shlex

from silly_memory import resources

SKILLS = (
    *("query-memory", "add-memory", "capture-notes-to-memory", "init-memory"),
    *("update-memory-bank", "remove-memory", "prune-memory"),
)


def render(name: str, *, command: str, python: str = "python3", **others: str) -> str:
    """`command` and `python` are paths; `others` go in as they are."""
    # A launcher's shell lines are also a Python string, where a lone backslash would start an escape.
    interpreter = shlex.quote(python).replace("\\", "'\"\\\\\"'")
    values = {"command": shlex.quote(command), "command_json": json.dumps(command), "python": interpreter, **others}
    return re.sub(r"\{\{(\w+)\}\}", lambda found: values[found[1]], resources.read(f"shims/{name}").decode())
