"""What install writes for a tool, as plain data."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass, field
from typing import Any

SHIM = "silly-memory-hook.sh"


@dataclass(frozen=True)
class Wiring:
    folder: str  # the tool counts as found if this folder exists or `program` is on the PATH
    program: str
    skills: str
    next_step: str
    shim: str = ""  # written from shims/hook.sh; a hook entry whose command names this file is ours
    settings: str = ""  # the JSON file whose "hooks" object takes the entries
    hooks: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)  # top-level keys that the settings file needs
    files: dict[str, str] = field(default_factory=dict)  # path: its template in shims/
    statusline: bool = False  # whether the settings file takes a "statusLine"


def config_folder(variable: str, default: str) -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get(variable) or default))


def grouped_hooks(shim: str, matchers: dict[str, str], timeout: int) -> dict[str, list[dict[str, Any]]]:
    """Entries in the shape that several tools share. The command never changes, so a user's approval of it holds."""
    handler = {"type": "command", "command": shlex.quote(shim), "timeout": timeout}
    return {
        event: [{**({"matcher": matcher} if matcher else {}), "hooks": [dict(handler)]}]
        for event, matcher in matchers.items()
    }
